"""Arena runs: many negotiations, plays or matches as recorded trials, and their reports.

`plan_deals`, `plan_meta_game`, `plan_plays` and `plan_tournament` each give a `Plan`, which `run_plan` runs.
"""
