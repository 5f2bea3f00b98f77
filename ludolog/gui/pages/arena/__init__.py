"""The Arena page: choose a game and agents, watch them, or take a seat."""

from ludolog.gui.pages.arena.page import ArenaPage

__all__ = ["ArenaPage"]
