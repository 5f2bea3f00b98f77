"""Ludolog: from an English story to a checked Prolog game."""

__version__ = "0.1.0"
