"""Changes the game from its matrix and its tree, by menu, by key or in words."""

from ludolog.gui.pages.edit.structure.bar import ChangeBar

__all__ = ["ChangeBar"]
