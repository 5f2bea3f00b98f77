"""A typed name as a program would have it, where that is shown just as it was typed."""

import re


def action_as_written(typed: str) -> str:
    """`stay out` becomes `stay_out`, which needs no quotes."""
    words = typed.split()
    return "_".join(words) if re.fullmatch(r"[a-z][a-z0-9_ ]*", " ".join(words)) else " ".join(words)


def player_as_written(typed: str) -> str:
    """`Firm A` becomes `firm_a`."""
    words = [
        word[0].lower() + word[1:] if at == 0 or len(word) == 1 else word
        for at, word in enumerate(typed.split())
    ]
    return "_".join(words) if re.fullmatch(r"[a-z][a-z0-9_ ]*", " ".join(words)) else " ".join(typed.split())
