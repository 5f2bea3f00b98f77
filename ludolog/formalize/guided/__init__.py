"""The guided method: a model reads the story into a short Python script, and code writes the Prolog."""
