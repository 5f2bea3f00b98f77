"""The resumable run engine: describe each `Trial`, call `run_trials`, and read `Run.results()`."""
