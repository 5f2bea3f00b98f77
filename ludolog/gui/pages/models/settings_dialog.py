"""Settings: keys, saved back ends, and how local models run."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTabWidget, QVBoxLayout, QWidget

from ludolog.backends import default_model, keys
from ludolog.errors import LudologError
from ludolog.gui.jobs import Job
from ludolog.gui.pages.models.servers_tab import ServersTab
from ludolog.gui.pages.models.settings_tabs import KeysTab, LocalTab
from ludolog.gui.state.context import AppContext
from ludolog.gui.widgets.basic import Banner
from ludolog.gui.widgets.controls import dialog_buttons
from ludolog.settings import Settings, load_settings, update_settings
from ludolog.tasks import Event, Notice


class SettingsDialog(QDialog):
    """Nothing is changed until Save. If saving fails, the dialog stays open with all that was typed."""

    def __init__(self, context: AppContext, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._pool = context.backends
        self._reading, self._saving = Job(self), Job(self)
        self.banner = Banner()
        self._before = load_settings(self._tell)
        self.keys, self.servers = KeysTab(), ServersTab(self._before.backends)
        self.local = LocalTab(self._before.local)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Settings")
        for tab, title in ((self.keys, "Keys"), (self.servers, "Back ends"), (self.local, "Local models")):
            self.tabs.addTab(tab, title)
        self._buttons = dialog_buttons(self, "Save", self.save)
        layout = QVBoxLayout(self)
        for widget in (self.tabs, self.banner, self._buttons):
            layout.addWidget(widget)
        self.resize(760, 480)
        # A keyring may take seconds to start, or ask for its password.
        self._reading.start(
            lambda *_: {provider for provider in keys.PROVIDERS if keys.stored_key(provider)},
            on_done=self.keys.show_stored,
            on_error=self._fail,
        )

    def add_server(self) -> None:
        self.tabs.setCurrentWidget(self.servers)
        self.servers.add_button.click()

    def edit_server(self, name: str) -> None:
        self.tabs.setCurrentWidget(self.servers)
        self.servers.select(name)

    def save(self) -> None:
        try:
            backends = self.servers.backends()
        except LudologError as error:
            self.tabs.setCurrentWidget(self.servers)
            self._fail(error)
            return
        local, new_keys, moved = self.local.options(), self.keys.changes(), self.servers.renamed()
        gone = {saved.name for saved in self._before.backends} - {saved.name for saved in backends}
        typed = self.servers.typed_keys()

        def write() -> None:
            own = dict.fromkeys(gone, "") | {
                new: keys.stored_key(keys.account_of(old)) or "" for old, new in moved.items()
            }
            own_keys = {keys.account_of(name): key for name, key in (own | typed).items()}
            for account, key in (new_keys | own_keys).items():
                keys.store_key(account, key)
            update_settings(changed)

        def changed(old: Settings) -> Settings:
            sampling = {
                moved.get(n, n): kept for n, kept in old.sampling.items() if n in moved or n not in gone
            }
            return replace(old, backends=backends, local=local, sampling=sampling)

        def saved(_: None) -> None:
            if self._pool.current in gone:
                self._pool.select(moved.get(self._pool.current) or default_model())
            self._pool.reload(keep_local=local == self._before.local)
            self.accept()

        self._buttons.setEnabled(False)
        self._saving.start(lambda *_: write(), on_done=saved, on_error=self._fail)

    def done(self, result: int) -> None:
        self._reading.abandon()
        self._saving.abandon()
        self.servers.stop_listing()
        super().done(result)

    def _fail(self, error: LudologError) -> None:
        self._buttons.setEnabled(True)
        self.banner.say(str(error), "error")

    def _tell(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.banner.say(event.message, "warning")
