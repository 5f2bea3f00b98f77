"""One slice of a payoff table, for Qt's table view and for screen readers."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from ludolog.analysis.phrases import action_name, player_name
from ludolog.files.table import PayoffTable
from ludolog.game import History, Profile
from ludolog.gui.views.marks import Marks, payoffs_as_typed, payoffs_in_words
from ludolog.gui.widgets.basic import tooltip

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_NO_PARENT = QModelIndex()


class MatrixModel(QAbstractTableModel):
    typed = Signal(object, str)
    """The user typed this text for this `History`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table: PayoffTable | None = None
        self.rest: Profile = ()
        self.marks = Marks()

    def show(self, table: PayoffTable | None, rest: Profile) -> None:
        """With the same players and actions only the numbers change, so an edit under way is not lost."""
        old = self.table
        same = old and table and (old.matrix.actions, self.rest) == (table.matrix.actions, rest)
        if not same:
            self.beginResetModel()
        self.table, self.rest = table, rest
        if not same:
            self.endResetModel()

    def profile(self, index: Index) -> Profile:
        return self.table.profile(index.row(), index.column(), self.rest) if self.table else ()

    def history(self, index: Index) -> History | None:
        return self.table.histories.get(self.profile(index)) if self.table and index.isValid() else None

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return len(self.table.rows) if self.table and not parent.isValid() else 0

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return len(self.table.columns) if self.table and not parent.isValid() else 0

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self.history(index) in self.marks.editable else flags

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if self.table is None or role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        names = self.table.rows if orientation == Qt.Orientation.Vertical else self.table.columns
        name = action_name(names[section]) if 0 <= section < len(names) and names[section] else ""
        return name if role == _Role.DisplayRole else tooltip(name)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if self.table is None or not index.isValid():
            return None
        if role == _Role.EditRole:
            return self.marks.to_edit(self.history(index), self.table.matrix.payoffs[self.profile(index)])
        if role == _Role.DisplayRole:
            return payoffs_as_typed(self.table.matrix.payoffs[self.profile(index)])
        if role in (_Role.ToolTipRole, _Role.AccessibleTextRole):
            words = "\n".join(self._description(self.table, index))
            return tooltip(words) if role == _Role.ToolTipRole else words
        return None

    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        history = self.history(index)
        if history is not None:
            self.typed.emit(history, str(value))
        return history is not None

    def _description(self, table: PayoffTable, index: Index) -> list[str]:
        profile, players = self.profile(index), [player_name(name) for name in table.matrix.players]
        moves = zip(players, table.matrix.actions, profile, strict=True)
        lines = [
            ", ".join(f"{player}: {action_name(actions[chosen])}" for player, actions, chosen in moves),
            payoffs_in_words(players, table.matrix.payoffs[profile]),
        ]
        content = [name for name, best in zip(players, table.best, strict=True) if profile in best]
        if profile in table.equilibria:
            lines.append("A Nash equilibrium: nobody gains by changing alone.")
        elif content:
            lines.append(f"A best response for {' and '.join(content)}.")
        return [*lines, *self.marks.lines(self.history(index))]
