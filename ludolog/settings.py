"""The user's settings, in one TOML file. Keys are never among them: they live in the system keyring."""

import time
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ludolog import paths
from ludolog.errors import InputError
from ludolog.tasks import Listener, Notice, ignore
from ludolog.textfiles import decode, write_atomically

VERSION = 2
MAX_TEMPERATURE = 2.0
MAX_REPLY_TOKENS = 1_000_000


@dataclass(frozen=True)
class LocalOptions:
    """How GGUF models run. None means automatic."""

    threads: int | None = None
    context: int | None = None
    gpu_layers: int | None = None
    thinking: bool = False


@dataclass(frozen=True)
class SamplingOptions:
    """How one back end writes. None leaves it to the method, or for `thinking` to the back end."""

    temperature: float | None = None
    max_tokens: int | None = None
    """For the answer. Thoughts get room of their own."""
    thinking: bool | None = None

    def chosen(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


@dataclass(frozen=True)
class SavedBackend:
    """A hosted model or a server, under a name of the user's choosing."""

    name: str
    model: str
    api_base: str | None = None


@dataclass(frozen=True)
class Settings:
    model: str | None = None
    """The model last picked in the window."""
    local: LocalOptions = field(default_factory=LocalOptions)
    backends: tuple[SavedBackend, ...] = ()
    model_paths: tuple[str, ...] = ()
    """GGUF files and folders of them, which stay where they are."""
    sampling: Mapping[str, SamplingOptions] = field(default_factory=dict)
    """By the name of the back end."""

    def with_sampling(self, name: str, options: SamplingOptions) -> "Settings":
        sampling = {**self.sampling, name: options}
        return replace(self, sampling={name: kept for name, kept in sampling.items() if kept.chosen()})


def settings_path() -> Path:
    return paths.config_dir() / "settings.toml"


def load_settings(on_event: Listener = ignore) -> Settings:
    """Damaged settings are set aside and the defaults used; those of a newer Ludolog are left alone."""
    try:
        return _load(on_event)
    except InputError as error:
        on_event(Notice(f"{error} The default settings are used."))
        return Settings()


def update_settings(change: Callable[[Settings], Settings]) -> Settings:
    """Apply `change` to what is on disk now, so that what another window has saved is kept."""
    import tomlkit

    settings = change(_load(ignore))
    write_atomically(settings_path(), tomlkit.dumps({"version": VERSION, **_without_none(asdict(settings))}))
    return settings


def _load(on_event: Listener) -> Settings:
    path = settings_path()
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    try:
        table = tomllib.loads(decode(data, "it"))
        if (_number(table, "version", 1) or VERSION) <= VERSION:
            return _parse(table)
    except (ValueError, InputError, RecursionError) as error:
        kept = path.with_name(f"settings-damaged-{time.strftime('%Y%m%d-%H%M%S')}.toml")
        with suppress(OSError):
            path = path.rename(kept)
        on_event(Notice(f"The settings could not be read ({error}), so the defaults are used. See {path}."))
        return Settings()
    raise InputError(f"{path} was written by a newer Ludolog. Update Ludolog to use or change it.")


def _parse(table: Mapping[str, Any]) -> Settings:
    local = _value(table, "local", dict) or {}
    sampling = _value(table, "sampling", dict) or {}
    return Settings(
        _value(table, "model", str),
        LocalOptions(
            _number(local, "threads", 1),
            _number(local, "context", 1),
            _number(local, "gpu_layers", 0),
            bool(_value(local, "thinking", bool)),
        ),
        tuple(_saved_backend(entry) for entry in _items(table, "backends", dict)),
        tuple(_items(table, "model_paths", str)),
        {name: _sampling(_value(sampling, name, dict)) for name in sampling},
    )


def _sampling(entry: Mapping[str, Any]) -> SamplingOptions:
    temperature = entry.get("temperature")
    if temperature is not None and not (
        type(temperature) in (int, float) and 0 <= temperature <= MAX_TEMPERATURE
    ):
        raise ValueError(f"`temperature` must be from 0 to {MAX_TEMPERATURE:g}")
    return SamplingOptions(temperature, _number(entry, "max_tokens", 1), _value(entry, "thinking", bool))


def _saved_backend(entry: Mapping[str, Any]) -> SavedBackend:
    name, model = _value(entry, "name", str), _value(entry, "model", str)
    if not name or not model:
        raise ValueError("each of `backends` needs a name and a model")
    return SavedBackend(name, model, _value(entry, "api_base", str))


def _value(table: Mapping[str, Any], key: str, kind: type) -> Any:
    value = table.get(key)
    if value is not None and type(value) is not kind:
        raise ValueError(f"`{key}` has the wrong kind of value")
    return value


def _number(table: Mapping[str, Any], key: str, least: int) -> int | None:
    value: int | None = _value(table, key, int)
    if value is not None and not least <= value < 2**31:
        raise ValueError(f"`{key}` is out of range")
    return value


def _items(table: Mapping[str, Any], key: str, kind: type) -> list[Any]:
    return [_value({key: item}, key, kind) for item in _value(table, key, list) or []]


def _without_none(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _without_none(item) for key, item in value.items() if item is not None}
    return [_without_none(item) for item in value] if isinstance(value, tuple) else value
