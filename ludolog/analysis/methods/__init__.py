"""One module for each way of finding Nash equilibria. `analysis.listing` and `nash` choose among them.

Those that need NumPy or HiGHS are imported on first use, so that a small game never waits for them.
"""
