"""Reads what a GGUF file says about itself, without loading it.

The `gguf` package's reader builds an array for every token, which takes seconds a file; this skips them.
"""

import math
import mmap
import os
import re
import struct
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ludolog.errors import BackendError

_FORMATS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIif?Qqd", strict=True))
_STRING, _ARRAY = 8, 9
_LONGEST_KEPT_ARRAY = 1024
_LENGTH = struct.Struct("<Q")
_SPLIT = re.compile(r"(.*)-00001-of-(\d{5})(\.gguf)", re.IGNORECASE)
_LAYER = re.compile(r"blk\.(\d+)\.")

TYPICAL_CONTEXT = 4096
OVERHEAD_BYTES = 300 * 2**20
"""What llama.cpp computes in, beside the weights and the context."""


@dataclass(frozen=True)
class Header:
    architecture: str
    quantization: str
    context: int
    size: int
    """Of its files, in bytes."""
    bytes_per_token: int
    """What one token of context takes in memory."""
    is_chat_model: bool
    """False for a vision projector, an adapter, an embedding model or a later part of a split file."""
    thinks: bool
    parameters: int
    layer_sizes: tuple[int, ...]
    """The weights of each repeated layer, in bytes."""
    needs_ollama: bool
    """Ollama writes some models in a form that only its own engine loads."""

    @property
    def memory(self) -> int:
        return memory_needed(self.size, self.bytes_per_token, self.context)


def memory_needed(size: int, bytes_per_token: int, context: int) -> int:
    """Roughly what a model takes to run, in bytes."""
    return size + bytes_per_token * min(context, TYPICAL_CONTEXT) + OVERHEAD_BYTES


@dataclass(frozen=True)
class _TensorInfo:
    name: str
    elements: int
    size: int


@dataclass(frozen=True)
class _File:
    fields: dict[str, Any]
    tensors: list[_TensorInfo]
    size: int


class _Reader:
    def __init__(self, data: mmap.mmap) -> None:
        self.data, self.at = data, 4

    def number(self, code: str) -> Any:
        (value,) = struct.unpack_from("<" + code, self.data, self.at)
        self.at += struct.calcsize(code)
        return value

    def text(self) -> str:
        length = self.number("Q")
        self.at += length
        if self.at > len(self.data):
            raise struct.error
        return self.data[self.at - length : self.at][: 2**20].decode("utf-8", "replace")

    def value(self, kind: int) -> Any:
        if kind != _ARRAY:
            return self.text() if kind == _STRING else self.number(_FORMATS[kind])
        kind, count = self.number("I"), self.number("Q")
        if kind == _STRING:
            at, data, length_at = self.at, self.data, _LENGTH.unpack_from
            for _ in range(count):  # ends with the file, at the latest
                at += 8 + length_at(data, at)[0]
            self.at = at
        elif count <= _LONGEST_KEPT_ARRAY:
            return [self.number(_FORMATS[kind]) for _ in range(count)]
        else:
            self.at += count * struct.calcsize(_FORMATS[kind])
        return []


def model_files(path: Path) -> list[Path]:
    """`path`, and the other parts if it is the first of a split model."""
    split = _SPLIT.fullmatch(path.name)
    later = range(2, int(split[2]) + 1) if split else ()
    return [path, *(path.with_name(f"{split[1]}-{n:05}-of-{split[2]}{split[3]}") for n in later if split)]


def read_header(path: Path) -> Header:
    """Raise a `BackendError` that says what is wrong with a file that is not a whole GGUF model."""
    first, *later = model_files(path)
    files = [_read_file(first)]
    for part in later:
        if not os.path.exists(part):  # noqa: PTH110 (it must not raise)
            raise BackendError(
                f"{path.name} is one of {len(later) + 1} parts, and {part.name} is missing. "
                "Download every part into one folder.",
                "bad-file",
            )
        files.append(_read_file(part))
    try:
        if int(files[0].fields.get("split.count", 1)) > len(files) and not files[0].fields.get("split.no"):
            raise BackendError(
                f"{path.name} is the first part of a split model, and has been renamed. "
                "Give the parts their names back, such as NAME-00001-of-00003.gguf.",
                "bad-file",
            )
        return _describe(files)
    except (ValueError, TypeError, ZeroDivisionError) as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> BackendError:
    return BackendError(
        f"{path.name} is damaged, or in a GGUF version that is not known. Download it again.", "bad-file"
    )


def _read_file(path: Path) -> _File:
    try:
        status = path.stat()
        if not path.is_file():
            raise BackendError(f"{path} is not a file. Choose a .gguf file.", "bad-file")
        return _read(path, status.st_size, status.st_mtime_ns)
    except OSError as error:
        raise BackendError(
            f"Cannot read {path}: {error.strerror}. Choose the model again.", "bad-file"
        ) from error


@lru_cache(maxsize=256)
def _read(path: Path, size: int, _modified: int) -> _File:
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise BackendError(
                f"{path.name} is not a GGUF model, whatever its name says. Download the model file itself.",
                "bad-file",
            )
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            try:
                fields, tensors, end = _parse(_Reader(data))
            except (struct.error, OverflowError):
                end = size + 1
            except (KeyError, ValueError, TypeError, ZeroDivisionError) as error:
                raise _damaged(path) from error
    if end > size:
        raise BackendError(
            f"{path.name} is cut off: it ends after {size:,} bytes, too early. Download it again.",
            "bad-file",
        )
    return _File(fields, tensors, size)


def _parse(reader: _Reader) -> tuple[dict[str, Any], list[_TensorInfo], int]:
    """The metadata, the tensors, and the offset at which the last one ends."""
    if reader.number("I") not in (2, 3):
        raise ValueError("version")
    tensor_count, field_count = reader.number("Q"), reader.number("Q")
    fields = {reader.text(): reader.value(reader.number("I")) for _ in range(field_count)}
    tensors, end = [], 0
    for _ in range(tensor_count):
        name = reader.text()
        elements = math.prod(reader.number("Q") for _ in range(min(reader.number("I"), 4)))
        kind, offset = reader.number("I"), reader.number("Q")
        tensors.append(_TensorInfo(name, elements, _tensor_bytes(kind, elements)))
        end = max(end, offset + tensors[-1].size)
    alignment = int(fields.get("general.alignment", 32))
    return fields, tensors, (reader.at + -reader.at % alignment + end) if tensor_count else reader.at


def _tensor_bytes(kind: int, elements: int) -> int:
    from gguf.constants import GGML_QUANT_SIZES

    block, block_bytes = GGML_QUANT_SIZES.get(kind, (1, 0))  # a newer type is llama.cpp's to judge
    return int(elements // block * block_bytes)


def _describe(files: list[_File]) -> Header:
    from gguf.constants import LlamaFileType

    fields = files[0].fields
    tensors = [tensor for file in files for tensor in file.tensors]
    layers: Counter[int] = Counter()
    for tensor in tensors:
        if layer := _LAYER.match(tensor.name):
            layers[int(layer[1])] += tensor.size
    architecture = str(fields.get("general.architecture", ""))

    def number(key: str) -> int:
        value = fields.get(f"{architecture}.{key}", 0)
        return int(max(value, default=0) if isinstance(value, list) else value)

    heads = number("attention.head_count")
    head_size = number("attention.key_length") or (number("embedding_length") // heads if heads else 0)
    kinds = {kind.value: kind.name.partition("_")[2] for kind in LlamaFileType}
    template = str(fields.get("tokenizer.chat_template", ""))
    return Header(
        architecture,
        kinds.get(fields.get("general.file_type"), ""),
        number("context_length"),
        sum(file.size for file in files),
        4 * number("block_count") * (number("attention.head_count_kv") or heads) * head_size,
        is_chat_model=fields.get("general.type", "model") == "model"
        and "tokenizer.ggml.model" in fields
        and not fields.get("split.no")
        and not number("pooling_type")
        and bool(fields.get(f"{architecture}.attention.causal", True)),
        thinks="enable_thinking" in template or "<think>" in template.rpartition("add_generation_prompt")[2],
        parameters=sum(tensor.elements for tensor in tensors),
        layer_sizes=tuple(size for _, size in sorted(layers.items())),
        # llama.cpp spells the first "gpt-oss", and wants a model's vision in a file of its own.
        needs_ollama=architecture == "gptoss"
        or (bool(layers) and any(tensor.name.startswith("v.") for tensor in tensors)),
    )
