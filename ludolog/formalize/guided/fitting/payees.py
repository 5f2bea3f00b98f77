"""Who might be paid each number of a statement, and at what cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations, takewhile

from ludolog.english.words import DETERMINERS, word_set
from ludolog.formalize.guided.fitting.script import Script
from ludolog.formalize.guided.reader.vocabulary import (
    CLAUSE_BREAKS,
    CONDITION_OPENERS,
    EVERYONE,
    PAYOFF_WORDS,
    RIVALS,
)

UNSUPPORTED = 2.5
_GLUE = word_set(", / and ; | - %")
_PLURAL = EVERYONE | word_set("they them their we us either every")
_POSSESSIVES = word_set("his her hers its my mine our ours your yours their theirs")
_PAYS = word_set("pays pay paying owes owe hands transfers transferring")
_TAKES = word_set("wins win takes take collects collect gets receives")


@dataclass(frozen=True)
class Payees:
    players: tuple[int, ...]
    """One for each number; or all of them, for one number."""
    cost: float
    transfer: bool = False
    """One number, which the first player gains and the second loses."""
    carried: bool = False
    """No word names the payee, so it is cheaper if they were also paid the number before."""


class PayeeReader:
    def __init__(self, script: Script, order: Sequence[int]) -> None:
        self._script, self._order = script, tuple(order)
        self.behind = {number: self._behind(number) for number in script.numbers}
        self._costs = {number: self._costs_of(number) for number in script.numbers}

    def _behind(self, number: int) -> range:
        """The words that name a payee after the number: "3 points for the old firm", "3 each"."""
        script, at = self._script, number + 1
        stop = script.sentence_of[number].stop
        while at < min(stop, number + 5) and not script.who[at] and not script.tokens[at].amount:
            text = script.text(at)
            if text == "apiece" or not (script.tokens[at].is_content or text in ("of", "%", "in")):
                break
            at += 1
        if script.text(at) in ("each", "apiece"):
            return range(at, at + 1)
        if script.text(at - 1) == "of" and script.text(at) in _POSSESSIVES:  # "6 hours of his time"
            return range(at, at + 1)
        if (
            script.text(at) == "at"
            and at + 1 < stop
            and (script.named[at + 1] is not None or script.text(at + 1) == "each")
        ):
            return range(at, at + 2)
        if script.text(at) not in ("for", "to"):
            return range(at, at)
        end = (
            at + 1 + (script.text(at + 1) in DETERMINERS and script.tokens[min(at + 2, stop - 1)].is_content)
        )
        while (
            end < stop and not script.tokens[end].amount and script.text(end) not in CLAUSE_BREAKS | {"and"}
        ):
            end += 1
            if script.who[end - 1] and script.text(end - 1) not in DETERMINERS - {"her"}:
                break
        while end < stop and script.named[end] is not None and script.named[end] == script.named[end - 1]:
            end += 1
        opens_next = any(token.amount for token in script.tokens[end : end + 1 + (script.text(end) == "'s")])
        return range(at, at if opens_next else end)  # "40 to Bo's 60"

    def window(self, number: int) -> range:
        """The words since the number before, less those that name that one's payee."""
        script = self._script
        earlier = [self.behind[n].stop if self.behind[n] else n + 1 for n in script.numbers if n < number]
        return range(max([script.sentence_of[number].start, *earlier[-1:]]), number)

    def clause(self, number: int) -> range:
        window = self.window(number)
        breaks = [at for at in window[:-1] if self._script.text(at) in CLAUSE_BREAKS - {"(", ":"}]
        return range(breaks[-1] + 1 if breaks else window.start, number)

    def _only_acts(self, at: int, number: int) -> bool:
        """ "... 3 if Bo leaves and 4 if not": Bo is in the condition of the number before."""
        script = self._script
        opened = CONDITION_OPENERS.intersection(map(script.text, range(at - 2, at)))
        paid = any(script.text(between) in PAYOFF_WORDS for between in range(at, number))
        return bool(opened) and not paid and self.window(number).start > script.sentence_of[number].start

    def _costs_of(self, number: int) -> dict[int, float]:
        script = self._script
        costs: dict[int, float] = {}

        def suggest(at: int, cost: float) -> None:
            for player, doubt in script.who[at].items() if not self._only_acts(at, number) else ():
                costs[player] = min(costs.get(player, UNSUPPORTED), cost + doubt)

        named_behind = [at for at in self.behind[number] if script.who[at]]
        if named_behind:
            suggest(named_behind[-1], 0.0)
            return costs
        in_clause = [at for at in self.clause(number) if script.who[at]]
        if in_clause:
            between = range(in_clause[-1] + 1, number)
            acts = any(mention.first in between for mention in script.mentions)
            paid = len(between) < 2 or any(script.text(at) in PAYOFF_WORDS for at in between)
            suggest(in_clause[-1], 0.0 if paid and not acts else 0.4)
            suggest(in_clause[0], 0.8 if len(between) < 3 else 0.3)
        for at in self.window(number):
            suggest(at, 1.3 if in_clause else 0.8)
        return costs

    def everyone(self, number: int) -> float:
        script = self._script
        if _PLURAL.intersection(map(script.text, self.behind[number])) or script.text(number + 1) == "all":
            return 0.0
        clause = [script.text(at) for at in self.clause(number)]
        if "each" in clause or (
            _PLURAL.intersection(clause[-6:]) and min(self._costs[number].values(), default=1) > 0.2
        ):
            return 0.1
        if any(script.who[at] for at in self.behind[number]) or 0 in self._costs[number].values():
            return 2 * UNSUPPORTED
        return UNSUPPORTED if self._costs[number] else 1.2

    def _transfers(self, number: int) -> Iterator[Payees]:
        """ "Ann pays Bo 3", "Bo wins 3 from Ann"."""
        script = self._script
        verb = next((at for at in reversed(self.clause(number)) if script.text(at) in _PAYS | _TAKES), None)
        if verb is None or script.size != 2:
            return
        links = [at for at in range(number + 1, number + 4) if script.text(at) in ("to", "from")]
        objects = [*range(verb + 1, number), *(link + step for link in links[:1] for step in (1, 2))]
        subjects = [at for at in range(self.window(number).start, verb) if script.who[at]][-1:]
        pays = script.text(verb) in _PAYS
        for at in (at for at in objects if at < len(script.tokens)):
            for other, doubt in script.who[at].items():
                own = script.who[subjects[0]].get(1 - other) if subjects else None
                if own is not None and (pays or script.text(links[0] if links else 0) == "from"):
                    gains = pays and not (at > number and script.text(links[0]) == "from")
                    yield Payees(
                        (other, 1 - other) if gains else (1 - other, other), doubt + own, transfer=True
                    )

    def _several(self, number: int) -> Iterator[Payees]:
        """Some of three or more: "0 to both Ann and Bo", "Ann and Bo get 2 each"."""
        script = self._script
        stop = next((n for n in script.numbers if n > number), script.sentence_of[number].stop)
        after = takewhile(lambda at: script.text(at) not in CLAUSE_BREAKS, range(number, stop))
        for extent in (after, self.clause(number)) if script.size > 2 else ():
            named = tuple(dict.fromkeys(p for at in extent if (p := script.named[at]) is not None))
            if 1 < len(named) < script.size:
                yield Payees(named, 0.3)
        if script.size == 3 and "other two" in script.said(self.window(number).start, stop):
            yield from (Payees(pair, 0.3) for pair in combinations(range(3), 2))

    def _listed_order(self, numbers: Sequence[int]) -> tuple[int, ...]:
        """ "Ann and Bo get 3 and 4", "3 and 4 for Bo and Ann"."""
        script = self._script
        after = range(numbers[-1], script.sentence_of[numbers[-1]].stop) if self.behind[numbers[-1]] else ()
        for extent in (after, self.clause(numbers[0])):
            places = [at for at in extent if script.named[at] is not None]
            named = tuple(dict.fromkeys(p for at in places if (p := script.named[at]) is not None))
            acts = bool(places) and any(places[0] < m.first < places[-1] for m in script.mentions)
            if len(named) == script.size and not acts:
                return named
        return self._order

    def follows_on(self, number: int) -> bool:
        """Only "and" stands between this number and the one before."""
        return self._script.said(self.window(number).start, number) == "and" and not self.behind[number]

    def _lists_all(self, number: int) -> bool:
        return len({self._script.named[at] for at in self.clause(number)} - {None}) == self._script.size

    def _is_a_bare_list(self, numbers: Sequence[int]) -> bool:
        script = self._script
        between = [at for at in range(numbers[0], numbers[-1]) if not script.tokens[at].amount]
        unit = {script.text(numbers[-1] + 1)} - DETERMINERS
        return all(script.text(at) in _GLUE | unit and not script.who[at] for at in between)

    def _cost(self, number: int, player: int) -> float:
        costs = self._costs[number]
        rival = RIVALS.intersection(map(self._script.text, (*self.clause(number), *self.behind[number])))
        script = self._script
        acting = [m for m in script.mentions if script.sentence_of[number].start <= m.first < number]
        movers = [{script.cast.decisions[d].player for d, _ in mention.targets} for mention in acting]
        cost = costs.get(player, UNSUPPORTED if costs else 1.0 - 0.1 * (movers[:1] == [{player}]))
        no_subject = not any(script.who[at] for at in self.clause(number))
        if no_subject and not self.behind[number] and movers[-1:] == [{player}]:  # "can stay, making 3"
            cost = min(cost, 0.6)
        return min(cost, 0.3 if rival else UNSUPPORTED)

    def candidates(self, numbers: Sequence[int]) -> list[Payees]:
        script, first = self._script, numbers[0]
        everyone = tuple(range(script.size))
        if len(numbers) == 1:
            single = [Payees((p,), self._cost(first, p), carried=not self._costs[first]) for p in everyone]
            return [
                *single,
                Payees(everyone, self.everyone(first)),
                *self._transfers(first),
                *self._several(first),
            ]
        found = [
            Payees(players, sum(map(self._cost, numbers, players)))
            for players in permutations(everyone, len(numbers))
        ]
        if len(numbers) == script.size and self._is_a_bare_list(numbers):
            spoken_of = {tuple(script.who[at]) for at in self.clause(first)[-2:] if script.who[at]}
            restated = {"these", "those"}.intersection(map(script.text, self.clause(first)))
            for_one = (len(spoken_of) == 1 and not self._lists_all(first)) or bool(restated)
            return [Payees(self._listed_order(numbers), 2.0 * for_one)]
        return sorted(found, key=lambda payees: payees.cost)[:2]
