"""A GGUF model as a back end: the parent's side of the llama.cpp worker."""

import time
from dataclasses import asdict
from pathlib import Path

from ludolog import paths
from ludolog.backends.hardware import (
    default_threads,
    llama_build,
    llama_worker,
    wait_for_llama,
)
from ludolog.backends.model_store.discovery import is_ollama_file
from ludolog.backends.model_store.header import read_header
from ludolog.backends.model_store.local_models import only_for_ollama, require_chat_model
from ludolog.backends.protocol import Choices, Grammar, JsonSchema, Reply, Request, Usage
from ludolog.errors import BackendError
from ludolog.settings import LocalOptions
from ludolog.tasks import NEVER, CancelToken, Event, Listener, Notice, Progress, Text, ignore
from ludolog.worker import Json, WorkerCrashed

_EVENTS: dict[str, type[Event]] = {kind.__name__: kind for kind in (Notice, Progress, Text)}


class LlamaBackend:
    """Loads its model on first use, and keeps it until `close()`."""

    local = True

    def __init__(self, name: str, path: Path, options: LocalOptions | None = None) -> None:
        self.name = name
        self.path = path
        self.device = ""
        """Where the model runs, once it has been loaded."""
        self.evaluated_tokens = 0
        """How many tokens the last call had to evaluate; the rest of its prompt was remembered."""
        options = options or LocalOptions()
        self._setup: Json = {
            "path": str(path.absolute()),
            "states": str(paths.cache_dir() / "prompt-states"),
            "threads": options.threads or default_threads(),
            "context": options.context,
            "gpu_layers": options.gpu_layers,
            "thinking": options.thinking,
        }
        self._worker = llama_worker(gpu=options.gpu_layers != 0)

    @property
    def pid(self) -> int | None:
        return self._worker.pid

    @property
    def parameters(self) -> int:
        return read_header(self.path).parameters

    def load(self, *, cancel: CancelToken = NEVER, on_event: Listener = ignore) -> None:
        """Load the model now, so that the first call need not."""
        self._ask({}, cancel, on_event)

    def complete(
        self, request: Request, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
    ) -> Reply:
        if self.pid is None:
            self.load(cancel=cancel, on_event=on_event)
        started = time.perf_counter()
        result = self._ask({"request": _as_json(request)}, cancel, on_event)
        self.evaluated_tokens = result["evaluated"]
        return Reply(
            result["text"],
            result["finish"],
            Usage(result["prompt_tokens"], result["tokens"], 0.0, time.perf_counter() - started),
            self.name,
            scores=tuple(result["scores"]) if "scores" in result else None,
            temperature=request.temperature,
            device=self.device,
            tokens_per_second=result.get("speed"),
        )

    def close(self) -> None:
        self._worker.close()

    def _ask(self, message: Json, cancel: CancelToken, on_event: Listener) -> Json:
        try:
            return self._ask_once(message, cancel, on_event)
        except BackendError as error:
            if error.kind not in ("memory", "crashed") or self.device == "CPU" or not self._uses_gpu():
                raise
        on_event(Notice(f"{self.name} does not fit on the GPU, or failed there. It runs on the CPU instead."))
        self._setup["gpu_layers"] = 0
        self._worker = llama_worker(gpu=False)
        return self._ask_once(message, cancel, on_event)

    def _uses_gpu(self) -> bool:
        build = llama_build() if self._setup["gpu_layers"] != 0 else None
        return bool(build and build.api != "CPU")

    def _ask_once(self, message: Json, cancel: CancelToken, on_event: Listener) -> Json:
        if self.pid is None:
            require_chat_model(self.path)  # a damaged file gets its own message, and no crash
            wait_for_llama(cancel, on_event)
            on_event(Progress(f"Loading {self.name}"))
        try:
            result = self._worker.request(
                {"setup": self._setup, **message},
                timeout=None,
                cancel=cancel,
                on_event=lambda event: on_event(_EVENTS[event["kind"]](**event["fields"])),
            )
        except WorkerCrashed as error:
            last_words = error.log.strip().rpartition("\n")[2][:200]
            raise BackendError(
                f"llama.cpp stopped while running {self.name}{f' ({last_words})' if last_words else ''}. "
                "It may have run out of memory. Try again, or choose a smaller model.",
                "crashed",
            ) from error
        if "error" in result:
            if result["kind"] not in ("context", "bad-request"):
                self.close()
            if result["kind"] in ("architecture", "bad-file") and is_ollama_file(self.path):
                raise only_for_ollama(self.name)
            raise BackendError(result["error"], result["kind"])
        self.device = result["device"]
        return result


def _as_json(request: Request) -> Json:
    constraint = request.constraint
    if isinstance(constraint, Choices) and not constraint.options:
        raise BackendError("There are no options to choose from.", "bad-request")
    return {
        "messages": [asdict(message) for message in request.messages],
        "temperature": request.temperature,
        "max_tokens": request.max_tokens,
        "seed": request.seed,
        "stop": request.stop,
        "prefill": request.prefill,
        "fixed_messages": request.fixed_messages,
        "copies_prompt": request.copies_prompt,
        "expected": request.expected,
        "options": constraint.options if isinstance(constraint, Choices) else None,
        "gbnf": constraint.gbnf if isinstance(constraint, Grammar) else None,
        "schema": dict(constraint.schema) if isinstance(constraint, JsonSchema) else None,
    }
