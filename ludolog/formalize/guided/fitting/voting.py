"""Stories in which the choices together settle on one option, and only that is paid."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from ludolog.formalize.guided.fitting.script import Script
from ludolog.formalize.guided.reader.vocabulary import COUNTS

_VOTING = re.compile(r"\b(vot\w+|ballots?|majority|unanim\w+|whichever \w+( \w+)? (gets|has|receives))\b")
_UNANIMOUS = re.compile(r"\b(unanim\w+|(only if|needs|requires|takes|unless) (all|every\w*|they all))\b")
_VETO = re.compile(r"\b(a single|any one|even one|just one|one \w+ is enough|at least one)\b")


def voting_rule(script: Script) -> Callable[[Sequence[int]], int] | None:
    """From everyone's option to the one that is carried."""
    said = script.said(0, len(script.tokens))
    if not _VOTING.search(said) or len(script.cast.decisions[0].options) != 2:
        return None
    for at in range(len(script.tokens)):
        words = script.said(at, at + 4)
        needed = script.size if _UNANIMOUS.match(words) else 1 if _VETO.match(words) else 0
        spoken = [m for m in script.mentions if m.first in script.sentence_of[at] and not script.is_listed(m)]
        if needed and spoken:
            option = min(spoken, key=lambda mention: abs(mention.first - at - 3)).targets[0][1]
            return lambda options: option if options.count(option) >= needed else 1 - option
    if script.size % 2 and script.size in COUNTS.values():
        return lambda options: Counter(options).most_common(1)[0][0]
    return None
