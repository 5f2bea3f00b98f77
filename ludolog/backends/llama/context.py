"""The model's working memory: which tokens it has read, so that none is read twice."""

import ctypes
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import llama_cpp as native
import numpy as np
from numpy.typing import NDArray

from ludolog.backends.llama.model import LlamaModel
from ludolog.backends.llama.tokens import TokenPath, common_length
from ludolog.errors import BackendError, Cancelled
from ludolog.tasks import NEVER, CancelToken

Logits = NDArray[np.float32]

BATCH = 256
"""The most tokens in one evaluation."""
MAX_OUTPUTS = 64
"""The most rows of logits from one evaluation."""
_MAX_BRANCHES = 32
_ABORTED = 2
_WORTH_KEEPING = 32
_WORTH_RESUMING = 16
"""Both in tokens: copying a whole state costs about as much as reading a few."""
_MOST_SET_ASIDE = 400 * 2**20


@dataclass(frozen=True)
class _Snapshot:
    tokens: TokenPath
    state: "ctypes.Array[ctypes.c_uint8]"


@dataclass(frozen=True)
class _Entry:
    token: int
    position: int
    sequences: Sequence[int]
    wants_logits: bool


class LlamaContext:
    """Sequence 0 holds `tokens`. The other sequences are borrowed while branches are scored."""

    def __init__(self, model: LlamaModel, size: int, threads: int) -> None:
        self.tokens: list[int] = []
        self.cancel: CancelToken = NEVER
        self.on_read: Callable[[int, int], None] = lambda _done, _total: None
        self.evaluated = 0
        self.max_branches = _MAX_BRANCHES if model.can_rewind else 1
        self._model = model
        self._threads = threads
        self._set_aside: list[_Snapshot] = []
        self._should_abort = native.ggml_abort_callback(lambda _: self.cancel.cancelled)
        self._batch = native.llama_batch_init(BATCH + MAX_OUTPUTS, 0, self.max_branches)
        self._open(size)

    def _open(self, size: int) -> None:
        parameters = native.llama_context_default_params()
        parameters.n_ctx = size
        parameters.n_batch = parameters.n_ubatch = BATCH + MAX_OUTPUTS
        parameters.n_outputs_max = MAX_OUTPUTS
        parameters.n_seq_max = self.max_branches
        parameters.kv_unified = True  # branches share the prompt's cells
        parameters.swa_full = True  # or a sliding-window model could not be rewound
        parameters.n_threads = parameters.n_threads_batch = self._threads
        if self._model.device == "CPU":  # where it slows the short batches that a led reading is made of
            parameters.flash_attn_type = native.LLAMA_FLASH_ATTN_TYPE_DISABLED
        parameters.abort_callback = self._should_abort
        self._pointer: Any = native.llama_init_from_model(self._model.pointer, parameters)
        self.size = size if self._pointer else 0
        if not self._pointer:
            raise BackendError(
                f"There is not enough memory for a context of {size:,} tokens. "
                "Close other programs, or choose a smaller model.",
                "memory",
            )
        self._memory = native.llama_get_memory(self._pointer)

    def close(self) -> None:
        native.llama_free(self._pointer)
        native.llama_batch_free(self._batch)

    def grow(self, size: int) -> None:
        """Make room for `size` tokens, keeping what has been read."""
        held = self._snapshot()
        native.llama_free(self._pointer)
        self._open(size)
        self._resume(held)

    def turn_to(self, prompt: Sequence[int]) -> None:
        """Hold the best start for `prompt`. A conversation that is left is set aside for its next turn."""
        shared = self.reusable(prompt)
        leaves = len(self.tokens) - shared > max(shared, _WORTH_KEEPING)
        best = max(self._set_aside, key=lambda held: common_length(held.tokens, prompt), default=None)
        returns = best is not None and common_length(best.tokens, prompt) > shared + _WORTH_RESUMING
        if not self._model.can_rewind or not (leaves or returns):
            return
        others = [held for held in self._set_aside if not (returns and held is best)]
        self._set_aside = [*others, self._snapshot()] if leaves else others
        while sum(len(held.state) for held in self._set_aside) > _MOST_SET_ASIDE:
            del self._set_aside[0]
        if best and returns:
            self._resume(best)

    def _snapshot(self) -> _Snapshot:
        length = native.llama_state_seq_get_size(self._pointer, 0)
        state = (ctypes.c_uint8 * length)()
        native.llama_state_seq_get_data(self._pointer, state, length, 0)
        return _Snapshot(tuple(self.tokens), state)

    def _resume(self, held: _Snapshot) -> None:
        self.rewind(0)
        if held.tokens and native.llama_state_seq_set_data(self._pointer, held.state, len(held.state), 0):
            self.tokens = list(held.tokens)

    def rewind(self, length: int) -> None:
        """Forget all but the first `length` tokens. A recurrent model can only forget everything."""
        if length and length >= len(self.tokens):
            return
        if length and self._model.can_rewind and native.llama_memory_seq_rm(self._memory, 0, length, -1):
            del self.tokens[length:]
        else:
            native.llama_memory_clear(self._memory, False)
            self.tokens = []

    def reusable(self, tokens: Sequence[int]) -> int:
        """How many of `tokens` need not be read again."""
        shared = common_length(self.tokens, tokens)
        return shared if self._model.can_rewind or shared == len(self.tokens) else 0

    def read(self, tokens: Sequence[int], leave: int = 0) -> None:
        """Hold a prefix of `tokens`, with at most `leave` of them still to be read."""
        self.rewind(self.reusable(tokens))
        first = len(self.tokens)
        while len(tokens) - len(self.tokens) > leave:
            start = len(self.tokens)
            self.on_read(start - first, len(tokens) - first)
            piece = tokens[start : start + BATCH]
            self._evaluate([_Entry(token, start + i, (0,), False) for i, token in enumerate(piece)])
            self.tokens += piece

    def predict(
        self, prompt: Sequence[int], branches: Sequence[TokenPath] = ((),)
    ) -> dict[TokenPath, Logits]:
        """The logits after `prompt`, and after each prefix of each branch, from a single pass.

        The prompt and the first branch stay in the context. The arrays last until the next evaluation.
        """
        self.read(prompt[:-1], leave=BATCH)
        start, everyone = len(self.tokens), range(len(branches))
        passing: dict[TokenPath, list[int]] = {}
        for sequence, branch in enumerate(branches):
            for length in range(1, len(branch) + 1):
                passing.setdefault(branch[:length], []).append(sequence)
        paths = sorted(passing, key=len)
        entries = [_Entry(prompt[i], i, everyone, i == len(prompt) - 1) for i in range(start, len(prompt))]
        first_row = len(entries) - 1
        entries += [_Entry(path[-1], len(prompt) + len(path) - 1, passing[path], True) for path in paths]
        for sequence in everyone[1:]:
            native.llama_memory_seq_cp(self._memory, 0, sequence, -1, -1)
        try:
            self._evaluate(entries)
        finally:
            if len(branches) > 1:
                native.llama_memory_seq_keep(self._memory, 0)
        self.tokens += [*prompt[start:], *branches[0]]
        return {path: self._logits(first_row + row) for row, path in enumerate([(), *paths])}

    def save(self, path: Path) -> bool:
        tokens = (native.llama_token * len(self.tokens))(*self.tokens)
        return bool(
            native.llama_state_seq_save_file(self._pointer, os.fsencode(path), 0, tokens, len(tokens))
        )

    def restore(self, path: Path, expected: Sequence[int]) -> bool:
        self.rewind(0)
        tokens, count = (native.llama_token * len(expected))(), ctypes.c_size_t()
        loaded = native.llama_state_seq_load_file(
            self._pointer, os.fsencode(path), 0, tokens, len(tokens), ctypes.byref(count)
        )
        if loaded and tokens[: count.value] == list(expected):
            self.tokens = list(expected)
            return True
        self.rewind(0)
        return False

    def _evaluate(self, entries: Sequence[_Entry]) -> None:
        self.cancel.check()
        batch = self._batch
        batch.n_tokens = len(entries)
        for index, entry in enumerate(entries):
            batch.token[index], batch.pos[index] = entry.token, entry.position
            batch.logits[index], batch.n_seq_id[index] = entry.wants_logits, len(entry.sequences)
            for slot, sequence in enumerate(entry.sequences):
                batch.seq_id[index][slot] = sequence
        status = native.llama_decode(self._pointer, batch)
        if not status:
            self.evaluated += len(entries)
            return
        held = len(self.tokens)
        self.tokens += [entry.token for entry in entries]  # some may have got in
        self.rewind(held)
        if status == _ABORTED:
            raise Cancelled
        raise BackendError(f"llama.cpp could not evaluate the prompt (code {status}). Try a smaller model.")

    def _logits(self, row: int) -> Logits:
        pointer = native.llama_get_logits_ith(self._pointer, row)
        return np.ctypeslib.as_array(pointer, (self._model.vocabulary.size,))
