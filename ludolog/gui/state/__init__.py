"""What the pages share: the context, the menu actions and the preferences."""
