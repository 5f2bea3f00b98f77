"""Small widgets that know nothing of games."""
