"""Ask a model: puts the open game to one or more back ends, and checks their reasoning."""

from ludolog.gui.pages.edit.ask.panel import AskPanel

__all__ = ["AskPanel"]
