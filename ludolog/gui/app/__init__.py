"""Starting the application, and its main window."""
