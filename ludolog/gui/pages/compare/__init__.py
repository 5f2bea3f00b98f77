"""The Compare page: one story, several answers side by side."""

from ludolog.gui.pages.compare.page import ComparePage

__all__ = ["ComparePage"]
