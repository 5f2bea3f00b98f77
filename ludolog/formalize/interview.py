"""Settles what a reading left open, by one short question to the user at a time."""

from dataclasses import replace
from fractions import Fraction

from ludolog.errors import InputError
from ludolog.formalize.draft import MOST_MISSING, Draft, Question, Script
from ludolog.formalize.guided.drafting import draft_from_script
from ludolog.formalize.guided.evidence import StoryNumbers
from ludolog.formalize.guided.python.values import ScriptError
from ludolog.formalize.guided.scripts import with_timing, with_value, with_watchers
from ludolog.game import History, exact

YES, NO = "Yes", "No"


class Interview:
    """`draft` is the game so far. Without one, the questions begin with who plays."""

    def __init__(self, story: str, draft: Draft | None) -> None:
        self.draft = draft
        self._numbers = StoryNumbers(story)
        self._players: list[str] = []
        self._options: list[list[str]] = []
        self._supplied: dict[tuple[History, int], Fraction] = {}
        self._watchers: dict[str, list[str]] = {}
        self._waiting = self._open(draft) if draft else [Question("players", "Who are the players?")]
        self._skipped: set[str] = set()

    @property
    def question(self) -> Question | None:
        return self._waiting[0] if self._waiting else None

    @property
    def remaining(self) -> int:
        return len(self._waiting)

    def skip(self) -> None:
        """The question's doubt stays."""
        self._skipped.add(self._waiting.pop(0).doubt)

    def answer(self, text: str) -> None:
        """Raise `InputError`, and change nothing, if `text` does not answer the question."""
        question = self._waiting[0]
        if question.kind in ("players", "options"):
            self._take_names(question, text)
        elif question.kind == "payoff":
            self._take_payoff(question, text)
        else:
            self._rebuild(self._changed_script(question, text))
        self._waiting.pop(0)
        if self.draft and question.doubt not in {*self._skipped, *(other.doubt for other in self._waiting)}:
            doubts = tuple(doubt for doubt in self.draft.doubts if doubt != question.doubt)
            self.draft = replace(self.draft, doubts=doubts)

    def _open(self, draft: Draft) -> list[Question]:
        missing = draft.missing if len(draft.missing) <= MOST_MISSING else ()
        return [*draft.questions, *(q for history in missing for q in draft.payoff_questions(history))]

    def _take_names(self, question: Question, text: str) -> None:
        names = [name.strip() for name in text.split(",") if name.strip()]
        if len({name.casefold() for name in names}) != len(names) or len(names) < 2:
            raise InputError("Give at least two different names, with commas between them.")
        if question.kind == "players":
            self._players = names
            self._waiting += [Question("options", f"What can {name} choose?") for name in names]
            return
        if len(self._options) + 1 == len(self._players):
            lists = zip(self._players, [*self._options, names], strict=True)
            moves = [f"    choose_secretly({player!r}, {options!r})" for player, options in lists]
            self._rebuild(Script("\n".join([f"players = {self._players!r}", "def play():", *moves])))
            assert self.draft
            first, second = self._players[:2]
            self._waiting += [
                Question("timing", f"Does {second} see {first}'s move?"),
                *self._open(self.draft),
            ]
        self._options.append(names)

    def _take_payoff(self, question: Question, text: str) -> None:
        assert self.draft
        self._supplied[question.history, question.player] = payoff = exact(text)
        self.draft = self.draft.with_payoff(question.history, question.player, payoff)

    def _changed_script(self, question: Question, text: str) -> Script:
        assert self.draft and self.draft.script
        script, yes = self.draft.script, text == YES
        if question.kind == "sign":
            return replace(script, negated=yes)
        if question.kind == "timing":
            return replace(script, text=with_timing(script.text, seen=yes))
        if question.kind == "parameter":
            return replace(script, text=with_value(script.text, question.name, exact(text)))
        watchers = self._watchers.setdefault(question.name, [])
        watchers += [self.draft.game.players[question.player]] * yes
        return replace(script, text=with_watchers(script.text, question.name, watchers))

    def _rebuild(self, script: Script) -> None:
        try:
            draft, _ = draft_from_script(script, self._numbers)
        except ScriptError as error:
            raise InputError(f"With that answer the game {error}. Give another.") from error
        before = self.draft
        if before and before.game.outcome_count != draft.game.outcome_count:  # the outcomes are others now
            self._supplied.clear()
            self._waiting[1:] = [question for question in self._waiting[1:] if question.kind != "payoff"]
        for place, payoff in self._supplied.items():
            draft = draft.with_payoff(*place, payoff)
        # Rules that did not play out to their game were dropped once, and must not come back unchecked.
        draft = draft if before and before.rules else replace(draft, rules="")
        self.draft = replace(draft, doubts=before.doubts if before else ())
