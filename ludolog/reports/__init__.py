"""A report as tables, charts and cases, with intervals, and its file formats."""
