"""The Help menu."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from ludolog import __version__, paths
from ludolog.errors import LudologError
from ludolog.files.desktop import install_desktop_entry
from ludolog.gui.state.actions import MENUS, RUN_KEY, STOP_RUN_KEY, Actions, MenuEntry
from ludolog.gui.widgets.basic import message_box, show_error
from ludolog.gui.widgets.controls import button_box


def show_manual(parent: QWidget) -> None:
    """It stays open beside the window, and keeps its page."""
    from ludolog.gui.app.manual import ManualWindow

    manual = parent.findChild(ManualWindow) or ManualWindow(parent)
    manual.show()
    manual.raise_()
    manual.activateWindow()


def show_shortcuts(parent: QWidget, actions: Actions) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Keyboard shortcuts")
    dialog.resize(480, 560)
    table = QTreeWidget(columnCount=2)
    table.setHeaderHidden(True)
    table.setAccessibleName("Keyboard shortcuts")
    for menu in MENUS:
        entries = [entry for entry in menu.entries if isinstance(entry, MenuEntry) and entry.keys]
        if entries:
            heading = QTreeWidgetItem(table, [menu.text.replace("&", "")])
            for entry in entries:
                QTreeWidgetItem(heading, [entry.text.replace("&", "").rstrip("…"), actions.keys(entry.name)])
    runs = QTreeWidgetItem(table, ["Compare, Benchmark, Arena"])
    QTreeWidgetItem(runs, ["Start the run", RUN_KEY])
    QTreeWidgetItem(runs, ["Stop it", STOP_RUN_KEY])
    table.expandAll()
    table.resizeColumnToContents(0)
    buttons = button_box(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(table)
    layout.addWidget(buttons)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def show_about(parent: QWidget) -> None:
    _inform(
        parent,
        "About Ludolog",
        f"Ludolog {__version__}\n\n"
        "Turns an English story into a Prolog game, plays it out, and shows the game it really defines.\n\n"
        f"MIT licence.\nSettings: {paths.config_dir()}\nLogs: {paths.log_dir()}",
    )


def add_desktop_entry(parent: QWidget) -> None:
    try:
        path = install_desktop_entry()
    except LudologError as error:
        show_error(parent, "Not added", error)
    else:
        _inform(parent, "Added", f"Ludolog is now in the applications menu. To take it out, delete {path}.")


def _inform(parent: QWidget, title: str, text: str) -> None:
    box = message_box(parent, title, text)
    box.setIconPixmap(parent.windowIcon().pixmap(56))
    box.finished.connect(box.deleteLater)
    box.open()
