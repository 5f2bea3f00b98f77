"""The game as a payoff matrix. A tree shows as its reduced strategic form."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QHeaderView, QVBoxLayout, QWidget

from ludolog.analysis.phrases import action_name, player_name
from ludolog.errors import Cancelled, LudologError
from ludolog.files.table import PayoffTable, payoff_table
from ludolog.game import Game, History, Profile, as_matrix
from ludolog.game.layout import leaf_counts, shortened
from ludolog.gui import theme
from ludolog.gui.jobs import Job
from ludolog.gui.views.base import DrawnView, colored
from ludolog.gui.views.marks import BADGES
from ludolog.gui.views.matrix_headers import NAME_THICKNESS, PlayerName
from ludolog.gui.views.matrix_model import MatrixModel
from ludolog.gui.views.matrix_table import STAR, MatrixTable
from ludolog.gui.widgets.basic import label
from ludolog.gui.widgets.controls import DropDown

# Up to these sizes a table takes a few milliseconds, and is made at once instead of in the background.
_QUICK_CELLS = 256
_QUICK_TREE_OUTCOMES = 12
_MARGIN = 8


class MatrixView(DrawnView):
    rename_wanted = Signal(int, bool)
    """A double click on this player's name, or (with True) on the heading of their selected action."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.model = MatrixModel(self)
        self.table = MatrixTable(self.model)
        self.slice_boxes: list[DropDown] = []
        self._job = Job(self)
        self._stale = False
        self._following = False
        self._build()
        self.model.typed.connect(self._typed, Qt.ConnectionType.QueuedConnection)
        self.table.selectionModel().selectionChanged.connect(self._cell_picked)
        self.table.picked_again.connect(self._cell_picked)
        self.table.edit_wanted.connect(self._edit)
        self.table.key_wanted.connect(self.key_wanted)
        self._connect_headings()
        self.setFocusProxy(self.table)
        self.setAccessibleName("Matrix view")

    def _build(self) -> None:
        self._plans_note = label(role="muted", wrap=True)
        self._plans_note.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._slices = QFormLayout()
        self._slices.setHorizontalSpacing(8)
        self._slices.setVerticalSpacing(4)
        centred = QHBoxLayout()
        centred.addStretch()
        centred.addLayout(self._slices)
        centred.addStretch()
        top = QVBoxLayout()
        top.setContentsMargins(_MARGIN, _MARGIN, _MARGIN, 0)
        top.addWidget(self._plans_note)
        top.addLayout(centred)
        self._stage = QWidget()
        self._stage.setMinimumSize(160, 110)
        self._stage.installEventFilter(self)
        self._names = (PlayerName(0), PlayerName(1))
        for widget in (*self._names, self.table):
            widget.setParent(self._stage)
        self._column.insertLayout(0, top)
        self._column.insertWidget(1, self._stage, 1)

    def _connect_headings(self) -> None:
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._want_menu)
        for player, header in enumerate((self.table.verticalHeader(), self.table.horizontalHeader())):
            header.sectionPressed.disconnect()  # the table would try to select the whole line
            header.sectionPressed.connect(partial(self._pick_line, player))
            header.sectionDoubleClicked.connect(
                lambda _, player=player: self.rename_wanted.emit(player, True)
            )
            header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            header.customContextMenuRequested.connect(partial(self._want_menu_of_line, player, header))
            self._names[player].double_clicked.connect(partial(self.rename_wanted.emit, player, False))

    @property
    def up_to_date(self) -> bool:
        """False while the table is still that of the last game."""
        return not self._stale

    def selected_cell(self) -> Profile | None:
        return next(map(self.model.profile, self.table.selectedIndexes()), None)

    def edit_selected(self) -> None:
        self._edit(self.table.currentIndex())

    def set_highlighted(self, histories: Iterable[History]) -> None:
        super().set_highlighted(histories)
        self._turn_to_highlights()

    def shut_down(self) -> None:
        self._job.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self._make_in_background()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _game_changed(self) -> None:
        self._job.cancel()
        self._stale = self.game is not None and not _is_quick(self.game)
        self.model.marks = self.marks
        old = self.model.table
        if self.game is None:
            self._clear(*self._placeholder)
        elif not self._stale:
            self._present(payoff_table(self.game))
        else:
            # While its successor is made, the last table of the same game stays, and keeps the keyboard.
            if old is None or old.matrix.players != self.game.players or not self.isVisible():
                self._clear("Making the matrix…", "")
            if self.isVisible():
                self._make_in_background()

    def _make_in_background(self) -> None:
        game = self.game
        if game is None:
            return

        def done(table: PayoffTable) -> None:
            if game is self.game:
                self._present(table)

        def failed(error: LudologError) -> None:
            if game is self.game and not isinstance(error, Cancelled):
                self._stale = False
                self._clear("No matrix for this game", str(error))

        self._job.start(lambda cancel, _: payoff_table(game, cancel=cancel), on_done=done, on_error=failed)

    def _clear(self, title: str, advice: str) -> None:
        self.model.show(None, ())
        self._show_words(title, advice)

    def _present(self, table: PayoffTable) -> None:
        old, self._stale = self.model.table, False
        same_slices = old and (old.matrix.players, old.matrix.actions) == (
            table.matrix.players,
            table.matrix.actions,
        )
        self.model.show(table, self.model.rest if same_slices else (0,) * (len(table.matrix.players) - 2))
        if not same_slices:
            self._make_slice_boxes(table)
        self._label_slices(table)
        self._plans_note.setVisible(table.of_plans)
        averaged = len(table.histories) < len(table.matrix.payoffs)
        self._plans_note.setText(
            "Each row and column is a whole plan for the tree."
            + " Payoffs are averages over chance." * averaged
        )
        self._show_picture()
        self._arrange()
        self._turn_to_highlights()
        self._selection_changed()
        self.table.viewport().update()

    def _make_slice_boxes(self, table: PayoffTable) -> None:
        for _ in self.slice_boxes:
            self._slices.removeRow(0)
        self.slice_boxes = []
        for name, actions in zip(table.matrix.players[2:], table.matrix.actions[2:], strict=True):
            box = DropDown(f"Action of {name}")
            box.addItems(actions)
            box.setMinimumWidth(130)
            box.currentIndexChanged.connect(self._slice_picked)
            self._slices.addRow(label(f"{shortened(player_name(name))} plays", "heading"), box)
            self.slice_boxes.append(box)

    def _label_slices(self, table: PayoffTable) -> None:
        """Mark the actions with an equilibrium or a warning, so that none hides in another slice."""
        if not self.slice_boxes:
            return
        warned = [table.cell_of.get(h) for h in self.marks.notes if self.marks.badge(h) == "warning"]
        for player, box in enumerate(self.slice_boxes, 2):
            starred = {profile[player] for profile in table.equilibria}
            flagged = {profile[player] for profile in warned if profile}
            for index, action in enumerate(map(action_name, table.matrix.actions[player])):
                signs = f"  {STAR}" * (index in starred) + f"  {BADGES['warning']}" * (index in flagged)
                box.setItemText(index, action + signs)

    def _arrange(self) -> None:
        table = self.model.table
        if table is None:
            return
        edge = NAME_THICKNESS
        room = self._stage.size() - QSize(edge + 2 * _MARGIN, edge + _MARGIN)
        wanted = self.table.fit(table, room)
        bar = self.table.verticalScrollBar().sizeHint().width()
        bars = QSize(bar * (wanted.height() > room.height()), bar * (wanted.width() > room.width()))
        size = (wanted + bars).boundedTo(room)
        for policy, needed in (
            (self.table.setVerticalScrollBarPolicy, bars.width()),
            (self.table.setHorizontalScrollBarPolicy, bars.height()),
        ):
            policy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn if needed else Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        x = (self._stage.width() - size.width() + edge) // 2
        y = edge + (room.height() - size.height()) * 2 // 5
        self.table.setGeometry(x, y, size.width(), size.height())
        players = [player_name(name) for name in table.matrix.players]
        self._names[0].setGeometry(x - edge, y, edge, size.height())
        self._names[0].set_name(players[0], self.table.horizontalHeader().height())
        self._names[1].setGeometry(x, y - edge, size.width(), edge)
        self._names[1].set_name(players[:2][-1], self.table.verticalHeader().width())
        self._names[1].setVisible(len(players) > 1)

    def _legend_entries(self) -> list[str]:
        table, star = self.model.table, colored(STAR, theme.colors().success)
        found = table is not None and table.equilibria
        return [
            "<b><u>3</u></b>&nbsp;best&nbsp;response",
            f"{star}&nbsp;Nash&nbsp;equilibrium" if found else "no&nbsp;pure&nbsp;equilibrium",
        ]

    def _marks_changed(self) -> None:
        self.model.marks = self.marks
        if self.model.table:
            self._label_slices(self.model.table)
        self._update_legend()
        self.table.viewport().update()

    def _turn_to_highlights(self) -> None:
        table = self.model.table
        if table is None or not self.slice_boxes:
            return
        slices = {table.cell_of[h][2:] for h in self.marks.highlighted if h in table.cell_of}
        if slices and self.model.rest not in slices and self.selected is None:
            self._turn_to(min(slices))

    def _turn_to(self, rest: Profile) -> None:
        self.model.show(self.model.table, rest)
        for box, action in zip(self.slice_boxes, rest, strict=True):
            box.blockSignals(True)
            box.setCurrentIndex(action)
            box.blockSignals(False)

    def _selection_changed(self) -> None:
        table, chosen = self.model.table, self.table.selectedIndexes()
        if table is None or (chosen and self.model.history(chosen[0]) == self.selected):
            return
        self._following = True
        profile = None if self.selected is None else table.cell_of.get(self.selected)
        if profile is None:
            self.table.clearSelection()
        else:
            self._turn_to(profile[2:])
            self.table.setCurrentIndex(self.model.index(profile[0], profile[1] if len(profile) > 1 else 0))
        self._following = False

    def _pick_line(self, player: int, section: int) -> None:
        row, column, *_ = (*(self.selected_cell() or ()), 0, 0)
        self.table.setCurrentIndex(
            self.model.index(row, section) if player else self.model.index(section, column)
        )
        self.table.setFocus()

    def _want_menu(self, point: QPoint) -> None:
        self.menu_wanted.emit(self.mapToGlobal(point))

    def _want_menu_of_line(self, player: int, header: QHeaderView, point: QPoint) -> None:
        if (section := header.logicalIndexAt(point)) >= 0:
            self._pick_line(player, section)
        self.menu_wanted.emit(header.mapToGlobal(point))

    def _slice_picked(self) -> None:
        chosen = [(index.row(), index.column()) for index in self.table.selectedIndexes()]
        self._turn_to(tuple(box.currentIndex() for box in self.slice_boxes))
        if chosen:
            self.table.setCurrentIndex(self.model.index(*chosen[0]))

    def _cell_picked(self) -> None:
        chosen = self.table.selectedIndexes()
        if not chosen or self._following or self._stale:
            return
        self.selected = self.model.history(chosen[0])
        if self.selected is not None:
            self._picked(self.selected)

    def _edit(self, index: QModelIndex) -> None:
        if self._stale or not index.isValid():
            return
        history = self.model.history(index)
        if history in self.marks.editable:
            self.table.edit(index)
        elif history is None and self.marks.takes_edits:
            self.refuse("This cell is an average over several outcomes. Edit those in the tree.")
        else:
            self._refuse_read_only()


def _is_quick(game: Game) -> bool:
    counts = leaf_counts(game.root, 2 * _QUICK_CELLS)
    if counts is None or counts[game.root] > _QUICK_CELLS:
        return False
    return counts[game.root] <= _QUICK_TREE_OUTCOMES or as_matrix(game) is not None
