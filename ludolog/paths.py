"""Where Ludolog keeps things. `LUDOLOG_HOME` moves them all. Nothing here creates a folder."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs


def _folder(name: str, standard: Callable[..., Path]) -> Path:
    home = os.environ.get("LUDOLOG_HOME")
    return Path(home).expanduser().absolute() / name if home else standard("ludolog", appauthor=False)


def config_dir() -> Path:
    return _folder("config", platformdirs.user_config_path)


def data_dir() -> Path:
    return _folder("data", platformdirs.user_data_path)


def cache_dir() -> Path:
    return _folder("cache", platformdirs.user_cache_path)


def log_dir() -> Path:
    return _folder("logs", platformdirs.user_log_path)


def models_dir() -> Path:
    return data_dir() / "models"
