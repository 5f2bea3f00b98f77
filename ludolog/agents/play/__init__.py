"""Playing a game of complete information, with or without talk (Hua et al. 2024)."""
