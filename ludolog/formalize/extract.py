"""Finds a game's program in a reply."""

from ludolog.backends.extraction import Extraction, extract_prolog

_GAME_PREDICATES = ("initial", "initially", "legal", "effect", "abnormal", "final", "finally")


def extract(reply: str) -> Extraction:
    return extract_prolog(reply, _GAME_PREDICATES)
