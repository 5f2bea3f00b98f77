"""Models and code that reason, play and negotiate. `ludolog.evaluate` runs and scores them.

A referee owns the rules, and hands each agent only its own view.
"""
