"""The guided method from end to end: read the story into a script, check that, and write its program."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from ludolog.backends.protocol import Reply
from ludolog.diagnostics import Diagnostic, Span
from ludolog.english import readable
from ludolog.errors import BackendError
from ludolog.formalize.conversation import Conversation
from ludolog.formalize.draft import Draft, Script
from ludolog.formalize.extract import extract
from ludolog.formalize.finishing import NO_GAME, finished, unread
from ludolog.formalize.guided.candidates import Candidate, mended, weighed, with_second_opinion
from ludolog.formalize.guided.doubts import with_open_points
from ludolog.formalize.guided.drafting import draft_from_script
from ludolog.formalize.guided.evidence import StoryNumbers
from ludolog.formalize.guided.one_call import ScriptWriter, script_in
from ludolog.formalize.guided.python.values import ScriptError
from ludolog.formalize.guided.readings import LedReader
from ludolog.formalize.guided.scripts import names_no_players, with_play
from ludolog.formalize.loop import cut_off, refusal_in
from ludolog.formalize.result import AttemptStarted, FormalizeResult
from ludolog.formalize.rules.method import read_by_rules
from ludolog.game import as_matrix
from ludolog.solver import Solver
from ludolog.tasks import Text

DEFAULT_SCRIPTS = 3
_SECOND_TEMPERATURE = 0.7


class _NoScript(Exception):
    """The model answered as it would the repair method: with Prolog, or with a refusal."""

    def __init__(self, program: str, refusal: str | None) -> None:
        self.program, self.refusal = program, refusal


class GuidedReading:
    """With `afresh`, the story is read in another way than by default, and by the model alone."""

    def __init__(self, story: str, conversation: Conversation, *, afresh: bool = False) -> None:
        self.candidates: list[Candidate] = []
        self.no_game = False
        self.cut_off: Reply | None = None
        self._story, self._conversation, self._afresh = story, conversation, afresh
        self._numbers = StoryNumbers(story)
        self._reader = LedReader(conversation, self._numbers, afresh)

    @property
    def failure(self) -> str:
        return f"The model's script {self._reader.failure}." if self._reader.failure else ""

    def read(self, limit: int) -> tuple[Draft, str] | None:
        """The best draft, and the method that made it. Only a failed check costs another script."""
        backend = self._conversation.backend
        scripts = self._reader.scripts() if backend.local else self._written_scripts()
        for number, script in enumerate(scripts, 1):
            self._weigh(script)
            if not self.failure and (text := mended(script.text, self.candidates[-1])):
                self._weigh(replace(script, text=text))
            if number == limit or any(candidate.is_clean for candidate in self.candidates):
                break
            if self._second_opinion and self._second_opinion[0].agrees:
                break
            self._conversation.on_event(Text("\n# That did not pass the checks. Trying again.\n"))
        best = min(self.candidates, key=lambda each: (each.cost, each.unaccounted), default=None)
        opinion = self._second_opinion
        if backend.local and not (best and best.agrees) and not (opinion and opinion[0].agrees):
            self.no_game = self._reader.is_no_game(suspect=not (best and best.is_clean))
        return None if self.no_game else self._chosen(best)

    def _weigh(self, script: Script) -> None:
        cancel = self._conversation.cancel
        try:
            draft, faults = draft_from_script(script, self._numbers, cancel)
        except ScriptError as error:
            self._reader.failure = error
        else:
            self._reader.failure = None
            self.candidates.append(weighed(draft, faults, "guided", self._story, cancel))

    def _written_scripts(self) -> Iterator[Script]:
        temperature = _SECOND_TEMPERATURE * self._afresh
        writer = ScriptWriter(self._conversation, readable(self._story).strip(), temperature)
        for mending in (False, True):
            try:
                reply = writer.write()
            except BackendError as error:
                if not (self.candidates and error.of_one_request):
                    raise
                break
            text = script_in(reply.text)
            if "def " not in text:
                program, refusal = extract(reply.text).program, refusal_in(reply)
                if program or refusal:
                    raise _NoScript(program, refusal)
            self.cut_off = reply if reply.finish_reason == "length" else None
            self.no_game = names_no_players(text) and not self.candidates
            if names_no_players(text) or self.cut_off:
                return
            try:
                yield Script(with_play(text), ranked=self._reader.ranked)
            except ScriptError as error:
                self._reader.failure = error
            last = None if self.failure else self.candidates[-1]
            if last and last.draft.missing and "None" in text:  # it says that the story leaves them out
                return
            faults = [*(fault.message for fault in last.faults), *last.findings] if last else [self.failure]
            if not mending:
                writer.object_to(text, faults)
                found = Diagnostic("error", "script", Span(0, 0), " ".join(faults[:3]))
                self._conversation.as_attempt(FormalizeResult("", None, "guided"), (found,))
                self._conversation.on_event(AttemptStarted(2, 2, ()))
        if not any(candidate.agrees for candidate in self.candidates):
            yield from self._reader.from_tables()

    def _chosen(self, best: Candidate | None) -> tuple[Draft, str] | None:
        cancel, ranked = self._conversation.cancel, self._reader.ranked
        opinion = self._second_opinion
        chosen, other = best, opinion[0] if opinion else None
        if opinion and (best is None or self._prefers(opinion, best)):
            chosen, other = other, best
        if chosen is None:
            return None
        draft = with_second_opinion(chosen, other, ranked, cancel) if other else chosen.draft
        led = self._conversation.backend.local and not (chosen.agrees or draft.confirmed)
        tabular = bool(draft.script and draft.script.tabular)
        draft = with_open_points(
            draft,
            [fault.message for fault in chosen.faults if not (chosen.agrees or draft.missing)]
            + self._reader.ask.doubts * tabular,
            timing=led and draft.script is not None and not tabular and self._reader.timing_is_unsure,
            sign=led and bool(draft.script and draft.script.negated),
            agrees=chosen.agrees or not led,
        )
        return draft, chosen.method

    @cached_property
    def _second_opinion(self) -> tuple[Candidate, bool] | None:
        """The hand-written reader's, and whether the story is of the plain kind that it reads well."""
        if self._afresh or not self._conversation.backend.local:
            return None
        found = read_by_rules(self._story, self._conversation)
        if found is None:
            return None
        return weighed(found.draft, (), "rules", self._story, self._conversation.cancel), found.is_plain

    def _prefers(self, opinion: tuple[Candidate, bool], best: Candidate) -> bool:
        rules, is_plain = opinion
        if rules.draft.missing:  # a gap is real if the model could only fill it with a number of its own
            return not best.is_clean and len(rules.draft.missing) == 1
        alike = with_second_opinion(best, rules, self._reader.ranked, self._conversation.cancel).confirmed
        # A matrix that took the model three tries is no better founded than the rules' one of that size.
        games = rules.draft.game, best.draft.game
        same_size = all(map(as_matrix, games)) and games[0].outcome_count == games[1].outcome_count
        wins_ties = is_plain or (same_size and any(best is late for late in self.candidates[2:]))
        return not alike and (rules.cost < best.cost or (wins_ties and rules.cost == best.cost))


def formalize_guided(
    story: str, conversation: Conversation, solver: Solver, limit: int | None = None, *, afresh: bool = False
) -> FormalizeResult:
    """At most `limit` scripts are weighed."""
    reading = GuidedReading(story, conversation, afresh=afresh)
    try:
        found = reading.read(limit or DEFAULT_SCRIPTS)
    except _NoScript as said:
        check = solver.check(said.program, cancel=conversation.cancel) if said.program else None
        if said.refusal and not (check and check.playable):
            return conversation.as_attempt(FormalizeResult("", None, "guided", refusal=said.refusal))
        return conversation.as_attempt(FormalizeResult(said.program, check, "guided"))
    if found:
        return conversation.as_attempt(finished(*found, solver, conversation.cancel))
    if reading.no_game:
        return conversation.as_attempt(FormalizeResult("", None, "guided", refusal=NO_GAME))
    why = cut_off("", False) if reading.cut_off else unread(reading.failure)
    return conversation.as_attempt(FormalizeResult("", None, "guided"), (why,))
