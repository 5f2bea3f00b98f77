"""Nash equilibria of any game, by the most thorough method that its size and kind allow."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ludolog.analysis.budget import StepBudget
from ludolog.analysis.dominance import Dominance
from ludolog.analysis.equilibrium import Equilibria, NashEquilibrium, StrategyChoice
from ludolog.analysis.listing import EquilibriumList, list_equilibria, list_pure
from ludolog.analysis.phrases import listed, player_name
from ludolog.analysis.sequence_form import SequenceForm, sequence_form
from ludolog.analysis.strategic import StrategicForm
from ludolog.analysis.unfolding import Behaviour, Unfolded, average
from ludolog.errors import TooLargeError
from ludolog.game import History, Payoffs
from ludolog.tasks import CancelToken

MAX_ACTIONS_TRACED = 800
MAX_STEPS_TRACED = 200_000_000
MAX_REGRET = Fraction(1, 10**7)
"""Of an inexact equilibrium, as a share of the widest gap between one player's payoffs."""
MAX_STEPS_LEARNED = 60_000_000
MAX_REGRET_LEARNED = Fraction(1, 1_000)

TOO_LARGE = "The game is too large to list its equilibria."


@dataclass(frozen=True)
class Found:
    """`regrets` has one for each behaviour, and is zero for an exact one. With `blends`, or where the list
    is not `complete`, there may be equilibria that pay something else."""

    behaviours: Sequence[Behaviour]
    regrets: Sequence[Fraction]
    complete: bool
    note: str
    blends: bool = False


def search(
    tree: Unfolded,
    payoffs: Sequence[Payoffs],
    form: StrategicForm | None,
    cancel: CancelToken,
    dominance: Dominance | None = None,
) -> Found:
    """Equilibria of `tree` when its plays pay `payoffs`; at least one, with perfect recall.

    `form` is its strategic form, or None if that is too large. Give its `dominance` if that is known.
    """
    if tree.absent_minded:
        return Found(
            [], [], False, _recall_note(tree, "No equilibrium is listed: the usual methods do not hold.")
        )
    if form is None:
        listing = EquilibriumList([], False, TOO_LARGE)
    elif tree.forgetful:
        listing = list_pure(form.matrix, "Only pure equilibria are searched for.", cancel)
    else:
        listing = list_equilibria(form.matrix, dominance, cancel)
    behaviours = []
    for mixes in listing.profiles:
        assert form is not None
        cancel.check()
        behaviours.append(form.behaviour(mixes))
    regrets = [Fraction(0)] * len(behaviours)
    if tree.forgetful:
        return Found(behaviours, regrets, False, _recall_note(tree, listing.note))

    if not behaviours:
        sequences = sequence_form(tree, payoffs, cancel)
        try:
            behaviour = one_equilibrium(sequences, cancel)
        except TooLargeError:
            return Found([], [], False, TOO_LARGE)
        start = "There is no pure equilibrium. Here is a mixed one" if form else f"{TOO_LARGE} Here is one"
        return Found([behaviour], [sequences.regret(behaviour)], False, f"{start}; there may be others.")
    doubtful = [
        i for i, mixes in enumerate(listing.profiles) if listing.rounded and not all(1 in m for m in mixes)
    ]
    if doubtful:
        sequences = sequence_form(tree, payoffs, cancel)
        for index in doubtful:
            regrets[index] = sequences.regret(behaviours[index])
    return Found(behaviours, regrets, listing.complete, listing.note, listing.blends)


def one_equilibrium(form: SequenceForm, cancel: CancelToken) -> Behaviour:
    """By the most exact method that the game's kind and size allow. Raises `TooLargeError`."""
    from ludolog.analysis.methods.agent_form import AgentForm
    from ludolog.analysis.methods.logit import logit_candidates
    from ludolog.analysis.methods.regret_matching import learned_profiles

    choosers = form.choosers()
    if len(choosers) <= 1:
        return form.best_alone()
    if len(choosers) == 2:
        from ludolog.analysis.methods.lemke import lemke_equilibrium
        from ludolog.analysis.methods.zero_sum import is_strictly_competitive, minimax

        first, second = choosers
        with suppress(TooLargeError):
            if is_strictly_competitive(form, first, second):
                return minimax(form, first, second, cancel).behaviour
            return lemke_equilibrium(form, choosers, cancel)
    gap = form.widest_gap()
    with suppress(TooLargeError):
        budget = StepBudget(MAX_STEPS_TRACED, cancel, "trace")
        for mixes in logit_candidates(AgentForm.of(form), budget) if form.size <= MAX_ACTIONS_TRACED else ():
            if form.regret(mixes) <= MAX_REGRET * gap:
                return mixes
    nearest, least = None, MAX_REGRET_LEARNED * gap
    with suppress(TooLargeError):
        for mixes in learned_profiles(form, StepBudget(MAX_STEPS_LEARNED, cancel, "learn")):
            if (regret := form.regret(mixes)) <= least:
                nearest, least = mixes, regret
            if least <= MAX_REGRET * gap:
                break
    if nearest is None:
        raise TooLargeError(TOO_LARGE)
    return nearest


def nash_equilibria(
    tree: Unfolded, form: StrategicForm | None, dominance: Dominance | None, cancel: CancelToken
) -> Equilibria:
    found = search(tree, tree.leaf_payoffs(), form, cancel, dominance)
    pairs = zip(found.behaviours, found.regrets, strict=True)
    equilibria = tuple(equilibrium_of(tree, behaviour, cancel, regret) for behaviour, regret in pairs)
    return Equilibria(equilibria, found.complete, found.note)


def equilibrium_of(
    tree: Unfolded, behaviour: Behaviour, cancel: CancelToken, regret: Fraction = Fraction(0)
) -> NashEquilibrium:
    reached = [(tree.plays[index], probability) for index, probability in tree.reached(behaviour, cancel)]
    plays = tuple((play.history, probability) for play, probability in reached)
    paid = average([(probability, play.payoffs) for play, probability in reached])
    return NashEquilibrium(paid, choices_in(tree, behaviour), plays, regret=regret)


def choices_in(tree: Unfolded, behaviour: Behaviour, start: History = ()) -> tuple[StrategyChoice, ...]:
    """`start` is the way to the tree's root, if it is a subgame."""
    return tuple(
        StrategyChoice(at.node.player, start + at.history, at.node.information_set, at.node.actions, mix)
        for at, mix in zip(tree.sets, behaviour, strict=True)
        if mix is not None
    )


def _recall_note(tree: Unfolded, consequence: str) -> str:
    names = listed([player_name(tree.players[player]) for player in sorted(tree.forgetful)])
    return f"The game has imperfect recall: {names} can forget an earlier move or sight. {consequence}"
