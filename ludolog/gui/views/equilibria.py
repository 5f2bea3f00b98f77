"""The Equilibria view: the current game, solved in the background and put into its own words."""

import time
from html import escape

from PySide6.QtCore import QTimer, QUrl, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QStackedLayout, QTextBrowser, QWidget

from ludolog.analysis import solve
from ludolog.analysis.report import Section, sections
from ludolog.errors import Cancelled, LudologError
from ludolog.game import Game
from ludolog.gui import theme
from ludolog.gui.jobs import Job
from ludolog.gui.widgets.basic import EmptyState
from ludolog.tasks import CancelToken

_PAGE_LINES = 24
"""How much of a section is shown at first, and added by each "Show more": laying out text takes time."""
_QUIET_MS = 120
"""Most games solve sooner than this, and then the text changes without a flash of "Solving"."""
_WORK_SECONDS = 0.0005


class _Yielding(CancelToken):
    """A token whose `check` also hands the interpreter over, so that the window never queues behind it."""

    def __init__(self, token: CancelToken) -> None:
        super().__init__()
        self._token = token
        self._rested = time.perf_counter()

    def check(self) -> None:
        if time.perf_counter() - self._rested > _WORK_SECONDS:
            time.sleep(_WORK_SECONDS / 10)
            self._rested = time.perf_counter()
        self._token.check()


def _analyse(game: Game, cancel: CancelToken) -> tuple[Section, ...]:
    return sections(solve(game, cancel=cancel), cancel=cancel)


class EquilibriaView(QWidget):
    """Give it a game with `set_game`. It solves only while it can be seen."""

    outcomes_selected = Signal(object)
    """The histories of the outcomes behind a result that the user picked."""
    solved = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._game: Game | None = None
        self._pending = False
        self._sections: tuple[Section, ...] = ()
        self._pages: dict[int, int] = {}
        self._job = Job(self)
        self._slow = QTimer(self, singleShot=True, interval=_QUIET_MS)

        self.empty = EmptyState("No game to solve", "Formalize a story, or mend the program's errors.")
        self.busy = EmptyState("Solving…", "You can go on editing meanwhile.", ("Stop", self._job.cancel))
        self.stopped = EmptyState("", "", ("Solve again", self._solve))
        self.browser = QTextBrowser(openLinks=False)
        self.browser.setAccessibleName("Equilibria and analysis of the game")
        self.browser.setFrameShape(QFrame.Shape.NoFrame)
        self.browser.document().setDocumentMargin(14)
        self._stack = QStackedLayout(self)
        for page in (self.empty, self.busy, self.stopped, self.browser):
            self._stack.addWidget(page)
        self.setFocusProxy(self.browser)

        self._slow.timeout.connect(self._show_busy)
        self.browser.anchorClicked.connect(self._follow)
        theme.signals().changed.connect(self._render)

    def set_game(self, game: Game | None) -> None:
        if game is self._game:
            return
        self._game, self._pending, self._sections = game, game is not None, ()
        self._pages.clear()
        self._slow.stop()
        if game is not None and self.isVisible():
            self._solve()
        else:
            self._job.cancel()
            self.browser.clear()
            self._stack.setCurrentWidget(self.browser if game else self.empty)

    def shut_down(self) -> None:
        self._slow.stop()
        self._job.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._pending:
            self._solve()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self._job.running and self._game is not None:
            self._pending = True
            self._job.cancel()

    def _solve(self) -> None:
        game = self._game
        if game is None:
            return
        self._pending = False
        self._slow.start()
        self._job.start(
            lambda cancel, _: _analyse(game, _Yielding(cancel)),
            on_done=lambda found: self._show(game, found),
            on_error=lambda error: self._fail(game, error),
        )

    def _show_busy(self) -> None:
        self._stack.setCurrentWidget(self.busy)

    def _show(self, game: Game, found: tuple[Section, ...]) -> None:
        if game is self._game:
            self._slow.stop()
            self._sections, self._pending = found, False
            self._render()
            self._stack.setCurrentWidget(self.browser)
            self.solved.emit()

    def _fail(self, game: Game, error: LudologError) -> None:
        if game is self._game:
            self._slow.stop()
            if isinstance(error, Cancelled):
                self.stopped.set_text("Stopped", "The game was not solved.")
            else:
                self.stopped.set_text("The game could not be solved", str(error))
            self._stack.setCurrentWidget(self.stopped)

    def _follow(self, link: QUrl) -> None:
        section, _, entry = link.path().partition("/")
        if int(section) >= len(self._sections):  # the text is of a game that has just been replaced
            return
        if entry:
            self.outcomes_selected.emit(self._sections[int(section)].entries[int(entry)].outcomes)
        else:
            self._pages[int(section)] = self._pages.get(int(section), 1) + 1
            self._render()

    def _render(self) -> None:
        position = self.browser.verticalScrollBar().value()
        parts = (_html(section, i, self._pages.get(i, 1)) for i, section in enumerate(self._sections))
        self.browser.setHtml("".join(parts))
        self.browser.verticalScrollBar().setValue(position)


def _html(section: Section, index: int, pages: int) -> str:
    colors = theme.colors()
    count = escape(section.heading.removeprefix(section.title))
    parts = [
        f'<p style="margin: {16 if index else 0}px 0 2px 0"><b>{escape(section.title)}</b>'
        f'<span style="color: {colors.muted if section.complete else colors.warning}">{count}</span></p>',
        f'<p style="margin: 0 0 2px 0; color: {colors.muted}">{escape(section.note)}</p>',
    ]
    room = pages * _PAGE_LINES
    for number, entry in enumerate(section.entries):
        if room <= 0:
            rest = len(section.entries) - number
            return (
                "".join(parts)
                + f'<p style="margin: 4px 0 0 12px"><a href="more:{index}">Show more ({rest})</a></p>'
            )
        room -= 1 + len(entry.details)
        text = escape(entry.text)
        if entry.outcomes:
            style = f"color: {colors.text}; text-decoration: none"
            text = f'<a href="entry:{index}/{number}" style="{style}">{text}</a>'
        parts.append(f'<ul style="margin: 5px 0 0 16px; -qt-list-indent: 0"><li>{text}</li></ul>')
        parts += [
            f'<p style="margin: 1px 0 0 28px; color: {colors.muted}">{escape(d)}</p>' for d in entry.details
        ]
    if section.left_out:
        parts.append(f'<p style="margin: 4px 0 0 12px; color: {colors.muted}">{escape(section.left_out)}</p>')
    return "".join(parts)
