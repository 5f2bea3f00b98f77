"""Whether two games mean the same."""
