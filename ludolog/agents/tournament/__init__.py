"""Repeated two-player matrix games, and their Prolog strategies."""
