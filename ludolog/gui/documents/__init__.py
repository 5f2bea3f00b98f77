"""The work that the window holds, and its life as a file: opening, saving, exporting and restoring."""
