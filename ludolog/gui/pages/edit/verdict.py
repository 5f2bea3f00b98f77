"""The verdict, level by level. No level speaks for the next: a playable game may still be the wrong one."""

from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from ludolog.analysis.phrases import counted
from ludolog.files import Provenance
from ludolog.gui import theme
from ludolog.gui.pages.edit.checker import Checker
from ludolog.gui.pages.edit.formalizer import Formalizer
from ludolog.gui.pages.edit.reference import Reference
from ludolog.gui.widgets.basic import caption, tooltip
from ludolog.gui.widgets.icons import severity_icon
from ludolog.solver import ProgramCheck

LEVELS = ("extracted", "loads", "playable", "story", "reference")
CONFIRMED = (
    "A second reading of the story gave the same game, and a heuristic check found nothing against it."
)


@dataclass(frozen=True)
class VerdictLevel:
    state: Literal["success", "warning", "error", "note", "unknown"]
    text: str
    explanation: str


def verdict(
    checker: Checker, formalizer: Formalizer, reference: Reference, provenance: Provenance
) -> dict[str, VerdictLevel]:
    if formalizer.running:
        return {"extracted": VerdictLevel("unknown", "Formalizing…", "The model is working on the story.")}
    if formalizer.refusal:
        return {"extracted": VerdictLevel("error", "No program for this story", formalizer.refusal)}
    if formalizer.cut_off:
        return {"extracted": VerdictLevel("error", "The reply was cut off", formalizer.cut_off)}
    if checker.failure:
        return {"loads": VerdictLevel("error", "Not checked", checker.failure)}
    check = checker.check
    if check is None:
        return {"loads": VerdictLevel("unknown", "Checking…", "The program is being read and played out.")}
    if checker.going_on:
        why = "It is large, so this goes on in the background."
        return {"loads": _loads(check), "playable": VerdictLevel("unknown", "Playing the game out…", why)}
    if not check.program.strip():
        return {"loads": VerdictLevel("unknown", "No program yet", "Formalize a story, or write a program.")}
    levels = {}
    if provenance.model:
        levels["extracted"] = VerdictLevel("success", "Extracted", f"{provenance.model} gave a program.")
    levels |= {"loads": _loads(check), "playable": _playable(check)}
    if check.game:
        levels |= {"story": _story(checker, formalizer), "reference": _reference(reference)}
    return levels


def _loads(check: ProgramCheck) -> VerdictLevel:
    if not check.loads:
        return VerdictLevel(
            "error", f"Does not load: {counted(len(check.errors), 'error')}", check.errors[0].message
        )
    return VerdictLevel("success", "Loads", "The text is Prolog that is safe to load.")


def _playable(check: ProgramCheck) -> VerdictLevel:
    if check.game:
        size = f"{counted(len(check.game.players), 'player')}, {counted(check.game.outcome_count, 'outcome')}"
        explanation = "Every play ends, and pays each player once. It may still not be the story's game."
        return VerdictLevel("success", f"Playable: {size}", explanation)
    if not check.loads:
        return VerdictLevel("unknown", "Not played", "The program must load first.")
    return VerdictLevel(
        "error", f"Not playable: {counted(len(check.errors), 'error')}", check.errors[0].message
    )


def _story(checker: Checker, formalizer: Formalizer) -> VerdictLevel:
    story = checker.story
    if story is None:
        if checker.story_failure:
            return VerdictLevel("unknown", "Story not compared", checker.story_failure)
        if checker.settled:
            return VerdictLevel("unknown", "No story", "With a story, the game is compared with it.")
        return VerdictLevel("unknown", "Reading the story…", "The game is being compared with the story.")
    if story.findings:
        return VerdictLevel("warning", f"Story: {counted(len(story.findings), 'warning')}", story.summary)
    if formalizer.doubts:
        return VerdictLevel(
            "warning", f"Unsure: {counted(len(formalizer.doubts), 'point')}", formalizer.doubts[0]
        )
    if story.earns_tick(formalizer.confirmed):
        why = story.summary if story.earns_tick() else CONFIRMED
        return VerdictLevel("success", "Seems to agree with the story", why)
    texts = {"partly": "Story partly compared", "assumed": "Payoffs assumed"}
    state: Literal["note", "unknown"] = "note" if story.verdict in texts else "unknown"
    return VerdictLevel(state, texts.get(story.verdict, "Story not compared"), story.summary)


def _reference(reference: Reference) -> VerdictLevel:
    if reference.path is None:
        advice = "Only a reference can show that the game is right. Click to choose a game's file as one."
        return VerdictLevel("unknown", "No reference", advice)
    name, comparison = reference.path.name, reference.comparison
    if comparison is None:
        return VerdictLevel(
            "unknown", "Reference not compared" if reference.failure else "Comparing…", reference.failure
        )
    if comparison.relation == "same":
        return VerdictLevel(
            "success", "Matches the reference", f"It is the game of {name}, up to names and order."
        )
    if comparison.relation == "same_order":
        explanation = f"Each player ranks the outcomes as in {name}, with other numbers."
        return VerdictLevel("note", "Ranked as the reference", explanation)
    if not comparison.certain:
        explanation = f"No match with {name} was found, but the games are too large to try every way."
        return VerdictLevel("warning", "May differ from the reference", explanation)
    return VerdictLevel(
        "warning", "Differs from the reference", f"Problems lists where it differs from {name}."
    )


class VerdictBar(QWidget):
    level_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.levels: dict[str, VerdictLevel] = {}
        self._chips = {name: QToolButton() for name in LEVELS}
        layout = QHBoxLayout(self)
        layout.setContentsMargins(4, 0, 0, 0)
        layout.setSpacing(2)
        for name, chip in self._chips.items():
            chip.setAutoRaise(True)
            chip.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            chip.clicked.connect(lambda _=False, name=name: self.level_clicked.emit(name))
            chip.hide()
            layout.addWidget(chip)
        theme.signals().changed.connect(self._fill)

    def text(self) -> str:
        return " · ".join(level.text for level in self.levels.values())

    def set_levels(self, levels: dict[str, VerdictLevel]) -> None:
        if levels != self.levels:
            self.levels = levels
            self._fill()

    def _fill(self) -> None:
        self.setAccessibleName(f"Verdict: {self.text()}")
        for name, chip in self._chips.items():
            if level := self.levels.get(name):
                chip.setIcon(severity_icon(level.state))
                chip.setText(caption(level.text))
                chip.setToolTip(tooltip(level.explanation))
                chip.setAccessibleDescription(level.explanation)
            chip.setVisible(level is not None)
