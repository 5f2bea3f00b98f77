"""What stays open after a story has been read, as doubts and as questions for the user."""

from collections.abc import Iterator
from dataclasses import replace

from ludolog.formalize.draft import Draft, Question
from ludolog.formalize.guided.scripts import draws_in
from ludolog.game import Decision

_MOST_UNSURE_PAYOFFS = 6


def with_open_points(draft: Draft, faults: list[str], *, timing: bool, sign: bool, agrees: bool) -> Draft:
    """`timing` and `sign` say that the model was unsure of those; `agrees`, that the rest is settled."""
    questions = [
        *_timing_question(draft) * timing,
        *_sign_question(draft) * sign,
        *([] if agrees else _sight_questions(draft)),
        *draft.questions,
    ]
    doubts = [*(question.doubt for question in questions), *draft.doubts, *faults]
    unsure = [
        question
        for history, sources in draft.sources.items()
        if history not in draft.missing and any(source.unsure for source in sources)
        for question in draft.payoff_questions(history)
        if sources[question.player].unsure
    ]
    questions += unsure * (len(unsure) <= _MOST_UNSURE_PAYOFFS and not agrees)
    return replace(draft, doubts=tuple(dict.fromkeys(filter(None, doubts))), questions=tuple(questions))


def _timing_question(draft: Draft) -> list[Question]:
    players = draft.game.players
    for node in reversed(draft.game.nodes):
        for child in node.children if isinstance(node, Decision) else ():
            if isinstance(node, Decision) and isinstance(child, Decision) and child.player != node.player:
                first, second = players[node.player], players[child.player]
                doubt = f"It is unclear whether {second} sees {first}'s move."
                return [Question("timing", f"Does {second} see {first}'s move?", doubt)]
    return []


def _sign_question(draft: Draft) -> list[Question]:
    doubt = "It is unclear whether the story's numbers are gains or costs."
    return [Question("sign", "Are the story's numbers costs, so that less is better?", doubt)] * bool(
        draft.script
    )


def _sight_questions(draft: Draft) -> Iterator[Question]:
    for name in draws_in(draft.script.text) if draft.script else ():
        for index, player in enumerate(draft.game.players):
            text = f"Does {player} see the result of the random event “{name.replace('_', ' ')}”?"
            yield Question("sight", text, "Who sees each random event was not checked.", index, name)
