"""The Edit page: the story, its program, and the game that the program really plays."""
