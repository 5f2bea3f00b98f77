"""Reads what a GGUF file says about itself, without loading it.

The `gguf` package's reader builds an array for every token, which takes seconds a file; this skips them.
"""

import glob
import mmap
import re
import struct
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ludolog.errors import BackendError

_FORMATS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIif?Qqd", strict=True))
_STRING, _ARRAY = 8, 9
_LONGEST_KEPT_ARRAY = 1024
_TYPICAL_CONTEXT = 4096
_OVERHEAD_BYTES = 300 * 2**20
_LENGTH = struct.Struct("<Q")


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

    @property
    def memory(self) -> int:
        return memory_needed(self.size, self.bytes_per_token, self.context)


def memory_needed(size: int, bytes_per_token: int, context: int) -> int:
    """Roughly what a model takes to run, in bytes."""
    return size + bytes_per_token * min(context, _TYPICAL_CONTEXT) + _OVERHEAD_BYTES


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


def read_header(path: Path) -> Header:
    """Raise a `BackendError` that says what is wrong with a file that is not a whole GGUF model."""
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
def _read(path: Path, size: int, _modified: int) -> Header:
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise BackendError(
                f"{path.name} is not a GGUF model, whatever its name says. Download the model file itself.",
                "bad-file",
            )
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            try:
                fields, parameters, end = _parse(_Reader(data))
                header = _describe(fields, parameters, size + _later_parts(path))
            except (struct.error, OverflowError):
                end = size + 1
            except (KeyError, ValueError, TypeError, ZeroDivisionError) as error:
                raise BackendError(
                    f"{path.name} is damaged, or in a GGUF version that is not known. Download it again.",
                    "bad-file",
                ) from error
    if end > size:
        raise BackendError(
            f"{path.name} is cut off: it ends after {size:,} bytes, too early. Download it again.",
            "bad-file",
        )
    return header


def _parse(reader: _Reader) -> tuple[dict[str, Any], int, int]:
    """The metadata, the number of parameters, and the offset at which the last tensor ends."""
    if reader.number("I") not in (2, 3):
        raise ValueError("version")
    tensor_count, field_count = reader.number("Q"), reader.number("Q")
    fields = {reader.text(): reader.value(reader.number("I")) for _ in range(field_count)}
    end = parameters = 0
    for _ in range(tensor_count):
        reader.text()
        elements = 1
        for _ in range(min(reader.number("I"), 4)):
            elements *= reader.number("Q")
        kind, offset = reader.number("I"), reader.number("Q")
        parameters += elements
        end = max(end, offset + _tensor_bytes(kind, elements))
    alignment = int(fields.get("general.alignment", 32))
    return fields, parameters, (reader.at + -reader.at % alignment + end) if tensor_count else reader.at


def _tensor_bytes(kind: int, elements: int) -> int:
    from gguf.constants import GGML_QUANT_SIZES

    block, block_bytes = GGML_QUANT_SIZES.get(kind, (1, 0))  # a newer type is llama.cpp's to judge
    return int(elements // block * block_bytes)


def _later_parts(path: Path) -> int:
    """The size of the other files of a split model."""
    split = re.fullmatch(r"(.*)-00001-of-(\d{5})\.gguf", path.name)
    parts = path.parent.glob(f"{glob.escape(split[1])}-*-of-{split[2]}.gguf") if split else ()
    return sum(part.stat().st_size for part in parts if part != path)


def _describe(fields: dict[str, Any], parameters: int, size: int) -> Header:
    from gguf.constants import LlamaFileType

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
        size,
        4 * number("block_count") * (number("attention.head_count_kv") or heads) * head_size,
        is_chat_model=fields.get("general.type", "model") == "model"
        and "tokenizer.ggml.model" in fields
        and not fields.get("split.no")
        and not number("pooling_type")
        and bool(fields.get(f"{architecture}.attention.causal", True)),
        thinks="enable_thinking" in template or "<think>" in template.rpartition("add_generation_prompt")[2],
        parameters=parameters * int(fields.get("split.count") or 1),
    )
