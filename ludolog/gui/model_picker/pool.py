"""The window's back ends: which one is chosen, and one local model kept warm for every page."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ludolog.backends import Backend, BackendChoice, Reply, available_backends, default_model, open_backend
from ludolog.backends.model_store.catalog import CATALOG, DEFAULTS, installed_default
from ludolog.backends.sharing import ModelSlot, SharedBackend
from ludolog.errors import Cancelled, LudologError
from ludolog.gui.jobs import Job
from ludolog.settings import load_settings, update_settings
from ludolog.tasks import NEVER, CancelToken, Event, Listener, Notice, ignore


def short_name(name: str) -> str:
    return Path(name).name if name.lower().endswith(".gguf") else name


class BackendPool(QObject):
    """`open` is for a job's thread. Everything else is for the window's."""

    current_changed = Signal(str)
    choices_changed = Signal()
    status_changed = Signal(str)
    """`status` is new: "smollm2-1.7b, CPU, 14 tokens/s", for the status bar."""
    noticed = Signal(str)
    """Something to tell the user that came up in the background, such as a model that does not load."""
    _replied = Signal(str, object)
    _downloaded = Signal(str, str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._early_notices: list[Event] = []
        self.current: str = load_settings(self._early_notices.append).model or default_model()
        self.choices: list[BackendChoice] = available_backends(search=False)
        self.status = ""
        self._slot = ModelSlot()
        self._open: dict[str, SharedBackend] = {}
        self._speeds: dict[str, float] = {}
        self._warming, self._searching = Job(self), Job(self)
        self._closed = False
        self._replied.connect(self._show_reply)
        self._downloaded.connect(self._after_download)

    def open(
        self, name: str | None = None, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
    ) -> Backend:
        """The back end of this name, or the current one. Closing it is harmless, and not needed."""
        return self._shared(name or self.current, cancel, on_event)

    def needs_download(self, name: str | None = None) -> bool:
        return any(c.name == (name or self.current) and c.needs_download for c in self.choices)

    def select(self, name: str) -> None:
        """Make `name` the window's model, remember that, and load it in the background."""
        if name == self.current:
            return
        self.current = name
        try:
            update_settings(lambda settings: replace(settings, model=name))
        except LudologError as error:
            self.noticed.emit(str(error))
        self.current_changed.emit(name)
        self.warm()

    def warm(self) -> None:
        """Get the current model ready in the background. It never downloads."""
        while self._early_notices:
            self._pass_on(self._early_notices.pop(0))
        if self._closed:
            return
        name = self.current
        self.refresh()
        if self.needs_download(name):
            self._warming.cancel()
            self._set_status(name, "not downloaded")
            return
        self._set_status(name, "loading")
        self._warming.start(
            lambda cancel, listener: self._load(name, cancel, listener),
            on_done=lambda device: self._set_status(name, device),
            on_error=lambda error: self._warming_failed(name, error),
            on_event=self._pass_on,
        )

    def refresh(self) -> None:
        """Look again for models, in the background."""
        if not self._closed:
            self._searching.start(
                lambda *_: available_backends(), on_done=self._set_choices, on_error=_nothing
            )

    def reload(self, *, keep_local: bool = False) -> None:
        """After a change of settings or files. Work in progress keeps the back end that it has."""
        self._open = {
            name: shared for name, shared in self._open.copy().items() if keep_local and shared.local
        }
        if not keep_local:
            self._speeds.clear()
            self._slot.free_if_idle()
        known = {choice.name: choice for choice in self.choices if choice.local}
        self._set_choices(list({**known, **{c.name: c for c in available_backends(search=False)}}.values()))
        self.warm()

    def unload(self) -> None:
        """Let go of the loaded model's file, unless a call is using it."""
        self._warming.cancel()
        self._slot.free_if_idle()

    def shut_down(self) -> None:
        self._closed = True
        self._warming.cancel()
        self._slot.close()
        self._warming.shut_down()
        self._searching.shut_down()

    def _load(self, name: str, cancel: CancelToken, on_event: Listener) -> str:
        from ludolog.backends.model_store.header import read_header

        if offer := CATALOG.get(name.lower()):
            read_header(offer.path)  # or a damaged file would be downloaded again, unasked
        return self._shared(name, cancel, on_event).warm(cancel, on_event)

    def _shared(self, name: str, cancel: CancelToken, on_event: Listener) -> SharedBackend:
        opened = self._open
        if name in opened:
            return opened[name]
        # With no model yet, asking for the default lets its stand-in be fetched where it cannot be.
        any_default = name == DEFAULTS[0] and installed_default() is None
        backend = open_backend(None if any_default else name, cancel=cancel, on_event=on_event)
        if self.needs_download(name) and not self._closed:
            self._downloaded.emit(name, backend.name)
        key = backend.name if any_default else name
        return opened.setdefault(
            key, SharedBackend(backend, self._slot, lambda _, reply: self._post_reply(key, reply))
        )

    def _post_reply(self, name: str, reply: Reply) -> None:
        if not self._closed:
            self._replied.emit(name, reply)

    def _show_reply(self, name: str, reply: Reply) -> None:
        if reply.tokens_per_second:
            self._speeds[name] = reply.tokens_per_second
        speed = self._speeds.get(name)
        self._set_status(name, reply.device, f"{speed:.{0 if speed >= 10 else 1}f} tokens/s" if speed else "")

    def _after_download(self, asked: str, got: str) -> None:
        self._set_choices([replace(c, needs_download=False) if c.name == got else c for c in self.choices])
        if self.current == asked != got:
            self.current = got
            self.current_changed.emit(got)
            self._set_status(got)

    def _set_choices(self, choices: list[BackendChoice]) -> None:
        if choices != self.choices:
            self.choices = choices
            self.choices_changed.emit()

    def _set_status(self, name: str, *details: str) -> None:
        if name != self.current:  # a model of another page, or one that was chosen earlier
            return
        self.status = ", ".join(filter(None, (short_name(name), *details)))
        self.status_changed.emit(self.status)

    def _warming_failed(self, name: str, error: LudologError) -> None:
        if not isinstance(error, Cancelled):
            self._set_status(name, "not available")
            self.noticed.emit(str(error))

    def _pass_on(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.noticed.emit(event.message)


def _nothing(error: LudologError) -> None:
    """A search that fails leaves the list as it was."""
