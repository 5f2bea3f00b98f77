"""One package for each of the window's pages."""
