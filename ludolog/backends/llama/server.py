"""The worker that holds one GGUF model. A crash of llama.cpp ends this process and no other."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ludolog.backends.hardware import LlamaBuild
from ludolog.backends.llama.devices import built_for, usable_gpus
from ludolog.backends.llama.offloading import choose_layers
from ludolog.backends.model_store.header import read_header
from ludolog.backends.model_store.quantizing import quantize_in_worker
from ludolog.errors import BackendError
from ludolog.tasks import CancelToken, Event, Listener
from ludolog.worker import Json, serve

if TYPE_CHECKING:
    from ludolog.backends.llama.engine import LlamaEngine


class _Server:
    def __init__(self) -> None:
        self._engine: LlamaEngine | None = None

    def handle(self, message: Json, emit: Callable[[Json], None], cancel: CancelToken) -> Json:
        def tell(event: Event) -> None:
            emit({"kind": type(event).__name__, "fields": asdict(event)})

        try:
            if "probe" in message:
                return _probe()
            if "quantize" in message:
                _start_library()
                return quantize_in_worker(message["quantize"])
            engine = self._engine = self._engine or self._load(message["setup"], cancel, tell)
            result = engine.complete(message["request"], cancel, tell) if "request" in message else {}
        except BackendError as error:
            return {"error": str(error), "kind": error.kind}
        return {**result, "device": engine.model.device}

    def _load(self, setup: Json, cancel: CancelToken, tell: Listener) -> "LlamaEngine":
        _start_library()
        from ludolog.backends.llama.engine import LlamaEngine
        from ludolog.backends.llama.model import Log

        self._log = Log()  # llama.cpp holds a bare pointer to its callback
        layers = setup["gpu_layers"]
        if layers != 0:
            header = read_header(Path(setup["path"]))
            layers = choose_layers(header, layers, setup["context"], built_for(), usable_gpus(), tell)
        return LlamaEngine({**setup, "gpu_layers": layers}, self._log, cancel, tell)


def _start_library() -> None:
    try:
        import llama_cpp
    except (ImportError, OSError, RuntimeError) as error:
        raise BackendError(
            f"llama-cpp-python is installed but does not start ({error}). Run `ludolog doctor`.", "setup"
        ) from error
    llama_cpp.llama_backend_init()


def _probe() -> Json:
    _start_library()
    import llama_cpp

    gpus = usable_gpus()
    names = " and ".join(dict.fromkeys(gpu.name for gpu in gpus))
    memory = sum(gpu.total for gpu in gpus if not gpu.integrated)
    return asdict(LlamaBuild(llama_cpp.__version__, bool(gpus), built_for(), names, memory))


if __name__ == "__main__":
    serve(_Server().handle)
