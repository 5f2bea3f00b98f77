"""The Compare page: one story, several answers side by side."""

from ludolog.gui.compare.page import ComparePage

__all__ = ["ComparePage"]
