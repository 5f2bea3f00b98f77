"""The Python that a model writes: parsed, interpreted with exact numbers, and never run as Python.

A value may be `Traced`: it then remembers the formula that gave it, and each branch taken on it is noted.
One run thus gives one rule, which `prolog` writes as a clause.
"""
