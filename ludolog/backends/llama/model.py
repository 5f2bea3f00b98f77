"""Loads the weights, on the GPU where there is one."""

import ctypes
import platform
import re
from collections import deque
from pathlib import Path
from typing import Any

import llama_cpp as native

from ludolog.backends.llama.chat import CHATML, ChatTemplate
from ludolog.backends.llama.vocabulary import Vocabulary
from ludolog.errors import BackendError
from ludolog.tasks import CancelToken, Listener, Notice


class Log:
    """Keeps what llama.cpp prints: it is the only account of why a file did not load, and of the device."""

    def __init__(self) -> None:
        self._lines: deque[bytes] = deque(maxlen=4000)
        self._callback = native.llama_log_callback(lambda _level, text, _data: self._lines.append(text))
        native.llama_log_set(self._callback, None)

    def take(self) -> str:
        text = b"".join(self._lines).decode("utf-8", "replace")
        self._lines.clear()
        return text


class LlamaModel:
    def __init__(self, path: Path, gpu_layers: int, log: Log, cancel: CancelToken, tell: Listener) -> None:
        self.path = path
        self.pointer = _load(path, gpu_layers, cancel)
        printed = log.take()
        if not self.pointer:
            cancel.check()
            raise _load_failure(path, printed)
        self.device = device_in(printed) if gpu_layers else "CPU"
        self.trained_context: int = native.llama_model_n_ctx_train(self.pointer)
        self.can_rewind = not (
            native.llama_model_is_recurrent(self.pointer) or native.llama_model_is_hybrid(self.pointer)
        )
        self.vocabulary = vocabulary = Vocabulary(self.pointer)
        source = native.llama_model_chat_template(self.pointer, None)
        if not source:
            tell(
                Notice(f"{path.name} has no chat template, so ChatML is used. An instruct model does better.")
            )
        self.template = ChatTemplate(
            source.decode("utf-8", "replace") if source else CHATML,
            bos=vocabulary.spelling(vocabulary.bos),
            eos=vocabulary.spelling(vocabulary.eos),
            escape=vocabulary.escape,
        )

    def close(self) -> None:
        native.llama_model_free(self.pointer)


def _load(path: Path, gpu_layers: int, cancel: CancelToken) -> Any:
    parameters = native.llama_model_default_params()
    parameters.n_gpu_layers = gpu_layers
    if platform.machine() in ("x86_64", "AMD64"):
        # Repacking doubles the memory, and its x86 kernels read a prompt more slowly than the plain ones.
        parameters.use_extra_bufts = False
    no_devices = (ctypes.c_void_p * 1)()
    if not gpu_layers:  # or long prompts would still be sent to the GPU
        parameters.devices = ctypes.addressof(no_devices)
    keep_going = native.llama_progress_callback(lambda _done, _data: not cancel.cancelled)
    parameters.progress_callback = keep_going
    return native.llama_model_load_from_file(str(path).encode("utf-8", "surrogateescape"), parameters)


def device_in(log: str) -> str:
    offloaded = re.search(r"offloaded ([1-9]\d*)/(\d+) layers to GPU", log)
    device = re.search(r"using device \S+ \((.+?)\)(?: \(| -)", log)
    if not offloaded or not device:
        return "CPU"
    return device[1] if offloaded[1] == offloaded[2] else f"{device[1]} and CPU"


def _load_failure(path: Path, log: str) -> BackendError:
    if architecture := re.search(r"unknown model architecture: '(.*?)'", log):
        return BackendError(
            f"{path.name} has the architecture '{architecture[1]}', which this llama.cpp does not know. "
            "Update llama-cpp-python, or choose another model.",
            "architecture",
        )
    if re.search(r"(failed|unable) to allocate|out of memory", log, re.IGNORECASE):
        return BackendError(f"{path.name} does not fit in memory. Choose a smaller model.", "memory")
    reason = re.search(r"error loading model:? (.*)", log)
    return BackendError(
        f"llama.cpp cannot load {path.name}{f' ({reason[1].strip()})' if reason else ''}. "
        "Download it again, or choose another model.",
        "bad-file",
    )
