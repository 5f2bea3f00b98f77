"""Each job once, for the command line, the window and the library to call."""
