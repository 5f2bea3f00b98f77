"""The workflows for games of complete information. The model answers every step, and nothing corrects it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ludolog.agents.model_client import ModelClient
from ludolog.agents.play.model_player import MAX_MODEL_OUTCOMES, Advice, opening_for, said_so_far
from ludolog.agents.play.referee import View, describe_moves
from ludolog.agents.transcript import Seat, Unreadable
from ludolog.analysis import best_replies, strategic_form
from ludolog.errors import TooLargeError
from ludolog.game import (
    Chance,
    Decision,
    Game,
    History,
    Matrix,
    Outcome,
    Payoffs,
    Profile,
    as_matrix,
    show,
    with_action,
)
from ludolog.prompts import render

Replies = Mapping[Profile, Sequence[int]]
"""One player's best replies, keyed by the others' actions with 0 in the player's own place."""

_NONE = "no action"
_UNSURE = "anything"


@dataclass(frozen=True)
class _Analysis:
    """What follows from the payoffs alone, and so is worked out once."""

    steps: tuple[str, ...]
    dominant: int | None = None
    equilibria: tuple[Profile, ...] = ()


class Workflow:
    """One player's analysis of one game."""

    def __init__(self, client: ModelClient, seat: Seat) -> None:
        self._client, self._seat = client, seat
        self._complaint = ""
        self._induced: dict[History, tuple[int, Payoffs]] = {}
        self._analysis: _Analysis | None = None
        self._aims: dict[tuple[Profile, ...], Profile] = {}

    def advise(self, view: View) -> Advice:
        self._complaint = view.complaint
        try:
            return self._advise(view)
        except Unreadable:
            if view.positions:
                raise
            return Advice()  # talk can go on without it, and the move will ask again

    def _advise(self, view: View) -> Advice:
        game = view.game
        if _all_moves_are_seen(game):
            return self._by_induction(view)
        # Hidden moves leave no single node to look ahead from, so whole plans are compared instead.
        form = strategic_form(game)
        if len(form.matrix.payoffs) > MAX_MODEL_OUTCOMES:
            raise TooLargeError(
                f"The workflow would compare more than {MAX_MODEL_OUTCOMES} combinations of plans. "
                "Use a smaller game, or a raw agent."
            )
        self._analysis = self._analysis or self._by_replies(form.matrix, view.player)
        steps, plan = self._analysis.steps, self._analysis.dominant
        if equilibria := self._analysis.equilibria:
            expected = self._expected_of_others(view, form.matrix) if len(equilibria) > 1 else {}
            steps += tuple(_expecting(form.matrix, other, action) for other, action in expected.items())
            fitting = tuple(e for e in equilibria if all(e[p] == action for p, action in expected.items()))
            plan = self._aim(form.matrix, view.player, fitting or equilibria)[view.player]
        if plan is None:
            return Advice(steps)
        if as_matrix(game):
            return Advice(steps, form.matrix.actions[view.player][plan])
        for index, action in form.strategies[view.player][plan].items():
            if form.tree.sets[index].history in view.positions:
                return Advice(steps, view.node.actions[action])
        return Advice(steps)

    def _by_induction(self, view: View) -> Advice:
        here = view.positions[0] if view.positions else ()
        game, node = view.game, view.game.node_at(here)
        self._value(game, here)
        if not isinstance(node, Decision) or node.player != view.player:
            return Advice()
        ahead = ", ".join(
            f"{action} pays you {show(self._value(game, (*here, index))[view.player])}"
            for index, action in enumerate(node.actions)
        )
        return Advice((f"Looking ahead, {ahead}.",), node.actions[self._induced[here][0]])

    def _value(self, game: Game, history: History) -> Payoffs:
        """The payoffs that the model expects from `history` on. `describable` bounds the work."""
        node = game.node_at(history)
        if isinstance(node, Outcome):
            return node.payoffs
        if history not in self._induced:
            values = [self._value(game, (*history, index)) for index in range(len(node.actions))]
            if isinstance(node, Chance):
                return _expected(node.probabilities, values)
            situation = f"After {describe_moves(game, game.moves(history))}" if history else "At the start"
            own = [payoffs[node.player] for payoffs in values]
            chosen = self._best(situation, game.players[node.player], node.actions, own)[0]
            self._induced[history] = chosen, values[chosen]
        return self._induced[history][1]

    def _by_replies(self, matrix: Matrix, me: int) -> _Analysis:
        players = range(len(matrix.players))
        replies = [self._replies(matrix, player) for player in players]
        dominant = [self._dominant(matrix, player, replies[player]) for player in players]
        steps = tuple(
            f"{matrix.actions[player][action]} is always best for {matrix.players[player]}."
            for player, action in enumerate(dominant)
            if action is not None
        )
        if dominant[me] is not None:
            return _Analysis(steps, dominant[me])
        stable = [
            profile
            for profile in matrix.profiles()
            if all(
                profile[player] in replies[player][with_action(profile, player, 0)]
                if dominant[player] is None
                else profile[player] == dominant[player]
                for player in players
            )
        ]
        names = "; ".join(_profile_name(matrix, profile) for profile in stable)
        found = f"Everyone plays a best response at: {names}." if names else "No choice is stable."
        self._seat.think(found)
        return _Analysis((*steps, found), equilibria=tuple(stable))

    def _expected_of_others(self, view: View, matrix: Matrix) -> dict[int, int]:
        """What the model makes of each speaker's words. It is asked in character, so a stance counts."""
        expected = {}
        for other in dict.fromkeys(remark.player for remark in view.talk if remark.player != view.player):
            question, _, lead = render(
                "arena/play_expectation.j2",
                talk=said_so_far(view),
                me=matrix.players[view.player],
                other=matrix.players[other],
                actions=matrix.actions[other],
                unsure=_UNSURE,
            ).rpartition("\n")
            opening, options = opening_for(self._client, view.game), (*matrix.actions[other], _UNSURE)
            answer = self._client.choose(
                opening, question, lead, options, complaint=self._complaint, sample=False
            )
            self._seat.think(f"I expect {matrix.players[other]} to play {options[answer]}.")
            if answer < len(matrix.actions[other]):
                expected[other] = answer
        return expected

    def _aim(self, matrix: Matrix, me: int, equilibria: tuple[Profile, ...]) -> Profile:
        if equilibria not in self._aims:
            names = [_profile_name(matrix, profile) for profile in equilibria]
            payoffs = [matrix.payoff(me, profile) for profile in equilibria]
            best = self._best("Among the equilibria", matrix.players[me], names, payoffs)
            self._aims[equilibria] = equilibria[best[0]]
        return self._aims[equilibria]

    def _replies(self, matrix: Matrix, player: int) -> Replies:
        found = {}
        for row in best_replies(matrix, player):  # only for the payoffs in each row; `row.best` is not read
            others = " and ".join(
                f"{name} plays {matrix.actions[other][row.against[other]]}"
                for other, name in enumerate(matrix.players)
                if other != player
            )
            situation = f"If {others}" if others else "Alone"
            found[row.against] = self._best(
                situation, matrix.players[player], matrix.actions[player], row.payoffs
            )
        return found

    def _best(
        self, situation: str, player: str, actions: Sequence[str], payoffs: Sequence[Fraction]
    ) -> list[int]:
        """The actions that pay what the model says is most."""
        if len(set(payoffs)) == 1:
            return list(range(len(actions)))
        shown = [show(payoff) for payoff in payoffs]
        options = list(dict.fromkeys(shown))
        listed = list(zip(actions, shown, strict=True))
        most = options[self._ask("best", options, situation=situation, player=player, payoffs=listed)]
        best = [index for index, payoff in enumerate(shown) if payoff == most]
        self._seat.think(
            f"{situation}, {player} does best with {' or '.join(actions[i] for i in best)} ({most})."
        )
        return best

    def _dominant(self, matrix: Matrix, player: int, replies: Replies) -> int | None:
        name, actions = matrix.players[player], matrix.actions[player]
        listed = [" or ".join(actions[index] for index in best) for best in replies.values()]
        answer = self._ask("dominant", (*actions, _NONE), player=name, replies=listed)
        self._seat.think(f"Best for {name} every time: {(*actions, _NONE)[answer]}.")
        return answer if answer < len(actions) else None

    def _ask(self, step: str, options: Sequence[str], **values: object) -> int:
        question, _, lead = render("arena/play_step.j2", step=step, **values).rpartition("\n")
        opening = self._client.opening("arena/play_workflow.j2")
        return self._client.choose(opening, question, lead, options, complaint=self._complaint, sample=False)


def _profile_name(matrix: Matrix, profile: Profile) -> str:
    return " and ".join(actions[index] for actions, index in zip(matrix.actions, profile, strict=True))


def _expecting(matrix: Matrix, other: int, action: int) -> str:
    return f"You expect {matrix.players[other]} to play {matrix.actions[other][action]}."


def _all_moves_are_seen(game: Game) -> bool:
    keys = [
        (node.player, node.information_set)
        for _, node in game.walk()
        if isinstance(node, Decision) and node.information_set is not None
    ]
    return len(set(keys)) == len(keys)


def _expected(probabilities: Sequence[Fraction], values: Sequence[Payoffs]) -> Payoffs:
    return tuple(
        sum((p * payoff for p, payoff in zip(probabilities, own, strict=True)), Fraction(0))
        for own in zip(*values, strict=True)
    )
