"""One module for each way of finding Nash equilibria. `analysis.nash` chooses among them.

Those that need NumPy or HiGHS are imported on first use, so that a small game never waits for them.
"""
