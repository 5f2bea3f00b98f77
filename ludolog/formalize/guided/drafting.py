"""From a script to a draft: its game, where each payoff came from, and what code can hold against it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ludolog.formalize.draft import MOST_MISSING, Draft, Question, Script, Source
from ludolog.formalize.guided.evidence import StoryNumbers, constants
from ludolog.formalize.guided.playing import Played, Run, TooManyOutcomes, play_script
from ludolog.formalize.guided.python.values import Formula
from ludolog.formalize.guided.rule_program import has_rules, write_rules
from ludolog.formalize.guided.scripts import numbers_in
from ludolog.formalize.writing import source_comment
from ludolog.game import History, show
from ludolog.storycheck import cues
from ludolog.tasks import NEVER, CancelToken
from ludolog.wording import listed

_GRIDS = (0, 21, 6)
_MOST_SOURCES = 1_500
_FEW_STAKES = 3


@dataclass(frozen=True)
class Fault:
    """Something that a right reading would seldom have. The weights only serve to rank readings."""

    message: str
    weight: float


def draft_from_script(
    script: Script, numbers: StoryNumbers, cancel: CancelToken = NEVER
) -> tuple[Draft, list[Fault]]:
    played, grid = _played(script, cancel)
    if error := next(filter(None, played.unpaid.values()), None):
        raise error
    if script.ranked and any(
        isinstance(t, Formula) and t.leaves("input") for r in played.runs.values() for t in r.terms
    ):
        script = replace(script, ranked=False)  # its payoffs are worked out from the moves
    sources = _sources(played, numbers, script.ranked)
    notes = {name: _parameter_note(value, numbers) for name, value in played.parameters.items()}
    questions = [
        Question(
            "parameter",
            f"What is the value of “{name}”?",
            f"The story gives no value for “{name}”: {show(value)} is assumed.",
            name=name,
            suggested=show(value),
        )
        for name, value in played.parameters.items()
        if value and not numbers.has(value) and not script.ranked
    ]
    assumptions = [*(question.doubt for question in questions), *_assumed_choices(played, numbers, grid)]

    def describe(outcomes: Sequence[History]) -> str:
        said = Counter(source_comment(sources[history]) for history in outcomes if history in sources)
        return said.most_common(1)[0][0] if said else ""

    draft = Draft(
        played.game,
        sources,
        missing=tuple(played.unpaid),
        doubts=tuple(assumptions),
        questions=tuple(questions),
        script=script,
        rules=write_rules(played, notes, describe)
        if has_rules(played, numbers.story) and not played.unpaid
        else "",
    )
    return draft, list(_faults(played, script, numbers))


def _played(script: Script, cancel: CancelToken) -> tuple[Played, int]:
    for grid in _GRIDS[:-1]:
        try:
            return play_script(script, grid=grid, cancel=cancel), grid
        except TooManyOutcomes:
            continue
    return play_script(script, grid=_GRIDS[-1], cancel=cancel), _GRIDS[-1]


def _ends(played: Played) -> dict[History, Run]:
    return {history: run for history, run in played.runs.items() if run.payoffs}


def _sources(played: Played, numbers: StoryNumbers, ranked: bool) -> dict[History, tuple[Source, ...]]:
    def source(run: Run, player: int) -> Source:
        span = numbers.source(played, run, player)
        term = run.terms[player]
        unsure = not ranked and isinstance(term, Fraction) and bool(term) and not numbers.has(term)
        words = " ".join(span.of(numbers.story).split()) if span else ""
        return Source(span, words, assumed=ranked, unsure=unsure and not played.parameters and is_listed)

    ends = _ends(played)
    paid = {abs(payoff) for run in ends.values() for payoff in run.payoffs or ()}
    is_listed = 2 * sum(map(numbers.has, paid)) > len(paid)
    step = len(ends) // _MOST_SOURCES + 1
    players = range(len(played.game.players))
    found = {h: tuple(source(run, player) for player in players) for h, run in list(ends.items())[::step]}
    for history in list(played.unpaid)[:MOST_MISSING]:
        known = played.runs[history].partial or (None,) * len(players)
        found[history] = tuple(Source(unsure=True) if x is None else _quoting(x, numbers) for x in known)
    return found


def _quoting(value: Fraction, numbers: StoryNumbers) -> Source:
    span = numbers.sentence_with(value)
    return Source(span, " ".join(span.of(numbers.story).split()) if span else "Worked out by the model.")


def _parameter_note(value: Fraction, numbers: StoryNumbers) -> str:
    span = numbers.sentence_with(value)
    words = " ".join(span.of(numbers.story).split()) if span else ""
    return source_comment([Source(span, words, assumed=not numbers.has(value))])


def _assumed_choices(played: Played, numbers: StoryNumbers, grid: int) -> list[str]:
    ranges = {
        (turn.names[0], turn.names[1], turn.names[-1]): None
        for run in played.runs.values()
        if (turn := run.turn) and turn.range_terms and len(turn.options) > 2
        if grid or (isinstance(turn.range_terms[1], Fraction) and not numbers.has(turn.options[-1]))
    }
    return [f"The choices {first}, {second}, ..., {last} are assumed." for first, second, last in ranges][:2]


def _faults(played: Played, script: Script, numbers: StoryNumbers) -> Iterator[Fault]:
    game, ends = played.game, _ends(played)
    if played.unpaid:
        yield Fault("An outcome has no payoff.", 3 + 6 * len(played.unpaid) / game.outcome_count)
    movers = {run.turn.player for run in played.runs.values() if run.turn and len(run.turn.options) > 1}
    for index, player in enumerate(game.players):
        if index not in movers:
            yield Fault(f"{player} has no choice to make.", 2)
        elif len({run.payoffs[index] for run in ends.values() if run.payoffs}) == 1:
            yield Fault(f"{player} gets the same whatever happens.", 3)
    if script.ranked or script.tabular:
        return
    written = numbers_in(script.text)
    terms = {term for run in ends.values() for term in (*run.terms, *dict(run.conditions))}
    in_use = {value for term in terms for value in constants(term, played)}
    in_use |= {abs(value) for value in played.parameters.values()} | (written - played.idle_numbers)
    offered = {
        o for run in played.runs.values() if run.turn for o in run.turn.options if isinstance(o, Fraction)
    }
    paid = {abs(payoff) for run in ends.values() for payoff in run.payoffs or ()}
    # A story of betting names the pot, which is two stakes together and nobody's payoff.
    zero_sum = all(not sum(run.payoffs or ()) for run in ends.values())
    has_a_pot = zero_sum and len(paid) <= _FEW_STAKES and cues.POT.search(numbers.story)
    pots = {one + two for one in paid for two in paid} if has_a_pot else set()
    if unused := numbers.unused(in_use | offered | paid | pots):
        shown = listed([amount.span.of(numbers.story) for amount in unused[:4]])
        yield Fault(f"The game makes no use of the story's {shown}.", min(len(unused), 4))
    ends_of_ranges = {value + 1 for value in offered}
    if invented := numbers.invented(written - offered - ends_of_ranges - set(played.parameters.values())):
        yield Fault(
            f"The story does not give {listed([show(v) for v in invented[:4]])}.", min(len(invented), 4)
        )
