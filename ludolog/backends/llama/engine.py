"""Answers one request with a loaded model."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

import llama_cpp as native
import numpy as np
from llama_cpp.llama_grammar import json_schema_to_gbnf

from ludolog.backends.llama.chat import THINK, opens_thought
from ludolog.backends.llama.context import MAX_OUTPUTS, LlamaContext
from ludolog.backends.llama.drafts import Drafter
from ludolog.backends.llama.generation import ReplyText, generate
from ludolog.backends.llama.model import LlamaModel, Log
from ludolog.backends.llama.sampling import Sampler, draw
from ludolog.backends.llama.scoring import score
from ludolog.backends.llama.states import StateStore
from ludolog.backends.llama.tokens import common_length
from ludolog.errors import BackendError
from ludolog.tasks import CancelToken, Listener, Progress, Text
from ludolog.worker import Json

_FIRST_CONTEXT = 2048
_CONTEXT_STEP = 512
_THINKING_TOKENS = 4096
_STATE_LAYOUT = 2
"""Raised when the context's parameters change, so that no state saved under the old ones is loaded."""


class LlamaEngine:
    def __init__(self, setup: Json, log: Log, cancel: CancelToken, tell: Listener) -> None:
        path = Path(setup["path"])
        self.model = model = LlamaModel(path, setup["gpu_layers"], log, cancel, tell)
        self._thinking: bool = setup["thinking"]
        self._fixed_size: int | None = setup["context"]
        self._largest: int = self._fixed_size or model.trained_context or _FIRST_CONTEXT
        self._context = LlamaContext(
            model, self._fixed_size or min(_FIRST_CONTEXT, self._largest), setup["threads"]
        )
        status = path.stat()
        identity = (
            path.resolve(),
            status.st_size,
            status.st_mtime_ns,
            native.__version__,
            model.device,
            _STATE_LAYOUT,
        )
        self._states = StateStore(Path(setup["states"]), repr(identity))

    def complete(self, request: Json, cancel: CancelToken, tell: Listener) -> Json:
        context = self._context
        context.cancel, context.evaluated = cancel, 0
        context.on_read = lambda done, total: tell(Progress("Reading the prompt", done, total))
        constrained = any(request[kind] is not None for kind in ("options", "gbnf", "schema"))
        think = self._thinking and not constrained and not request["prefill"]
        vocabulary = self.model.vocabulary
        text = self.model.template.prompt(request["messages"], think=think)
        text += vocabulary.escape(request["prefill"])
        prompt = vocabulary.tokenize(text)
        random = np.random.default_rng(None if request["seed"] is None else request["seed"] % 2**64)
        if request["options"] is not None:
            result = self._choose(request, text, prompt, random, tell)
        else:
            limit = request["max_tokens"]
            self._make_room(len(prompt), limit)
            if think:
                limit = min(limit + _THINKING_TOKENS, self._largest - len(prompt))
                self._make_room(len(prompt), limit)
            self._bring_opening(request, prompt, think)
            reply = ReplyText(request["stop"], tell)
            if think and opens_thought(text):
                reply.add(f"{THINK}\n".encode())
            result = self._write(request, prompt, limit, reply, random)
        return {**result, "prompt_tokens": len(prompt), "evaluated": context.evaluated}

    def _choose(
        self, request: Json, text: str, prompt: Sequence[int], random: np.random.Generator, tell: Listener
    ) -> Json:
        vocabulary, options = self.model.vocabulary, request["options"]
        completed = [vocabulary.tokenize(text + vocabulary.escape(option)) for option in options]
        lengths = [max(len(tokens) - len(prompt), 1) for tokens in completed]
        self._make_room(len(prompt), max(*lengths, min(sum(lengths) + len(lengths), MAX_OUTPUTS)))
        self._bring_opening(request, prompt, think=False)
        scores = score(self._context, prompt, completed)
        chosen = draw(scores, request["temperature"], random, floor=0)
        tell(Text(options[chosen]))
        return {"text": options[chosen], "finish": "stop", "tokens": lengths[chosen], "scores": scores}

    def _write(
        self, request: Json, prompt: Sequence[int], limit: int, reply: ReplyText, random: np.random.Generator
    ) -> Json:
        vocabulary = self.model.vocabulary
        sampler = Sampler(vocabulary, request["temperature"], random, _grammar(request))
        expected = list(map(vocabulary.tokenize_plain, request["expected"]))
        drafter = Drafter(prompt, expected) if request["copies_prompt"] and self.model.can_rewind else None
        finish, count, first_at = "length", 0, 0.0
        try:
            for token in generate(self._context, sampler, prompt, limit, drafter):
                count += 1
                first_at = first_at or time.perf_counter()
                ends = vocabulary.ends_reply(token)
                if not ends:
                    reply.add(vocabulary.piece(token))
                if ends or reply.stopped or sampler.finished():
                    finish = "stop"
                    break
        finally:
            sampler.close()
        reply.flush()
        speed = (count - 1) / (time.perf_counter() - first_at) if count > 1 else None
        return {"text": reply.text, "finish": finish, "tokens": count, "speed": speed}

    def _bring_opening(self, request: Json, prompt: Sequence[int], think: bool) -> None:
        self._context.turn_to(prompt)
        if request["fixed_messages"]:
            text = self.model.template.opening(request["messages"], request["fixed_messages"], think=think)
            length = common_length(self.model.vocabulary.tokenize(text), prompt[:-1])
            self._states.bring(self._context, prompt[:length])

    def _make_room(self, prompt: int, reply: int) -> None:
        needed = prompt + reply
        if needed > self._largest:
            cause, way_out = (
                ("the context is set to", "Raise it in the settings, or leave it on automatic.")
                if self._fixed_size
                else (
                    "this model reads at most",
                    "Shorten the text, or choose a model with a longer context.",
                )
            )
            raise BackendError(
                f"This request needs {needed} tokens ({prompt} for the prompt, {reply} for the reply), "
                f"but {cause} {self._largest}. {way_out}",
                "context",
            )
        if needed > self._context.size:
            self._context.grow(min(-(-needed // _CONTEXT_STEP) * _CONTEXT_STEP, self._largest))


def _grammar(request: Json) -> str | None:
    gbnf: str | None = request["gbnf"]
    if request["schema"] is None:
        return gbnf
    try:
        return str(json_schema_to_gbnf(json.dumps(request["schema"]), _property_order(request["schema"])))
    except Exception as error:  # the converter asserts, and raises whatever it meets
        raise BackendError(
            f"The reply's JSON schema cannot be made a grammar: {error}", "bad-request"
        ) from error


def _property_order(schema: Json) -> list[str]:
    return list(schema.get("properties", ()))
