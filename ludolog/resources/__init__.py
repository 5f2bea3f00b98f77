"""Example games, story sets, strategies and icons."""
