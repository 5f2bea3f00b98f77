"""Benchmarks, scores and reports. Import from the modules, so that each command loads only what it needs.

Every kind of run shares these:

- `trials`, `runner`: describe each `Trial`, call `run_trials`, read `Run.results()`. Calls are recorded,
  capped, and replayed on resuming.
- `stats`: `Rate`, `Mean` and `paired_difference`, with 95% intervals.
- `report`, `charts`, `exports`: a `Report` of tables, charts and cases, and its four file formats.
"""
