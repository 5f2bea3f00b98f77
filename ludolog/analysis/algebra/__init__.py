"""Exact answers to linear and polynomial problems. Nothing here knows of games."""
