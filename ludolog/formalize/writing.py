"""Writes a draft as a Prolog program whose comments say where each payoff came from."""

import textwrap
from collections.abc import Sequence

from ludolog.formalize.draft import Draft, Source
from ludolog.solver import write_program
from ludolog.solver.terms import comment

_WIDTH = 62


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _WIDTH, break_on_hyphens=False)


def source_comment(sources: Sequence[Source]) -> str:
    said = (f'"{source.words}"' if source.span else source.words for source in sources if source.words)
    quotes = " / ".join(dict.fromkeys(said))
    marks = ["Assumed."] * any(source.assumed for source in sources) + ["Unsure."] * any(
        s.unsure for s in sources
    )
    return _wrapped(" ".join([*marks, quotes]).strip())


def missing_payoffs(draft: Draft) -> str:
    shown = "; or when ".join(draft.describe(history) for history in draft.missing[:3])
    more = f"; nor for {len(draft.missing) - 3} more outcomes" if len(draft.missing) > 3 else ""
    return f"A payoff is missing: none was found for when {shown}{more}. Add it to the story."


def emit(draft: Draft, method: str | None = "guided") -> str:
    """The draft's program; with no `method`, a user gave it all. A missing payoff is 0, and says so."""
    header = [f"Read from the story by the {method} method." if method else "Written from your answers."]
    if any(source.assumed for sources in draft.sources.values() for source in sources):
        header.append("Payoffs marked as assumed only keep the story's order of better and worse.")
    heading = "\n".join(map(_wrapped, [*header, *draft.doubts]))
    if draft.rules:
        return f"{comment(heading)}\n\n{draft.rules}\n"
    comments = {history: source_comment(sources) for history, sources in draft.sources.items()}
    comments |= dict.fromkeys(draft.missing, "Not given yet: 0 stands in.")
    return write_program(draft.game, header=heading, comments=comments)
