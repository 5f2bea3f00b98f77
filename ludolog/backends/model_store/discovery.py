"""Finds the GGUF files that are already on this machine. Nothing is copied, and nothing is changed."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

Found = tuple[str, Path]
"""A name for a model, and its file."""

MAX_FOLDERS = 20_000
_OLLAMA_WEIGHTS = "application/vnd.ollama.image.model"
_FIRST_PART = re.compile(r"-00001-of-\d{5}$")


def in_place(path: Path) -> Iterator[Found]:
    """The file `path`, or each .gguf file anywhere below that folder."""
    files = (
        (file for file in _files_below(path) if file.suffix.lower() == ".gguf") if path.is_dir() else [path]
    )
    for file in files:
        yield _FIRST_PART.sub("", file.stem if file.suffix.lower() == ".gguf" else file.name).lower(), file


def _files_below(root: Path) -> Iterator[Path]:
    """Links are followed, each folder once."""
    seen: set[str] = set()
    for folder, subfolders, names in islice(os.walk(root, followlinks=True), MAX_FOLDERS):
        real = os.path.realpath(folder)
        subfolders[:] = (
            [] if real in seen else sorted(name for name in subfolders if not name.startswith("."))
        )
        if real not in seen:
            files = [Path(folder, name) for name in sorted(names)]
            yield from sorted(files, key=os.path.islink)  # a model is named after its file, not a link to it
        seen.add(real)


def in_lm_studio() -> Iterator[Found]:
    for home in (Path.home() / ".lmstudio", Path.home() / ".cache" / "lm-studio"):
        folders = [home / "models"]
        with suppress(OSError, ValueError, KeyError, TypeError):
            folders.append(Path(json.loads((home / "settings.json").read_bytes())["downloadsFolder"]))
        for folder in folders:
            if folder.is_absolute() and os.path.isdir(folder):  # noqa: PTH112 (it must not raise)
                yield from in_place(folder)


def in_ollama() -> Iterator[Found]:
    moved = os.environ.get("OLLAMA_MODELS")
    standard = (Path.home() / ".ollama" / "models", Path("/usr/share/ollama/.ollama/models"))
    for root in (Path(moved),) if moved else standard:
        for manifest in _files_below(root / "manifests"):
            with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
                for layer in json.loads(manifest.read_bytes())["layers"]:
                    if layer["mediaType"] == _OLLAMA_WEIGHTS:
                        name = f"{manifest.parent.name}:{manifest.name}".lower()
                        yield name, root / "blobs" / layer["digest"].replace(":", "-")


def is_ollama_file(path: Path) -> bool:
    return path.parent.name == "blobs" and path.name.startswith("sha256-")


def in_hugging_face_cache() -> Iterator[Found]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    home = Path(os.environ.get("HF_HOME") or cache / "huggingface")
    hub = Path(os.environ.get("HF_HUB_CACHE") or home / "hub").expanduser()
    with suppress(OSError):
        for snapshots in sorted(hub.glob("models--*/snapshots")):
            yield from in_place(snapshots)


APPLICATIONS = {"LM Studio": in_lm_studio, "Ollama": in_ollama, "Hugging Face cache": in_hugging_face_cache}
