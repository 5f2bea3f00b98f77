"""The guided method."""
