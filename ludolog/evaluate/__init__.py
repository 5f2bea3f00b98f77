"""Scoring, and the plans of `bench`, `reason` and the arena. Import from the modules."""
