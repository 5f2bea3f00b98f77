"""Sets of labelled stories, as JSONL, CSV or a folder."""
