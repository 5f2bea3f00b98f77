"""How a game's equilibria change as one parameter varies."""
