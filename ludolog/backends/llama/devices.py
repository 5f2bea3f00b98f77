"""The GPUs that llama.cpp can use. Only its worker may call this."""

import ctypes
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

_DEDICATED, _INTEGRATED = 1, 2  # of ggml_backend_dev_type
_APIS = ("CUDA", "Vulkan", "Metal", "HIP", "SYCL")


@dataclass(frozen=True)
class Device:
    name: str
    free: int
    total: int
    integrated: bool


def _folder() -> Path:
    import llama_cpp

    return Path(llama_cpp.__file__).with_name("lib")


@cache
def _function(library: str, name: str, result: Any, *arguments: Any) -> Any:
    """llama-cpp-python has no bindings for ggml's devices."""
    from llama_cpp._ctypes_extensions import load_shared_library

    function = getattr(load_shared_library(library, _folder()), f"ggml_backend_dev_{name}")
    function.restype, function.argtypes = result, arguments
    return function


def built_for() -> str:
    """The kind of GPU that this llama.cpp was built for, or "CPU"."""
    return next((api for api in _APIS if any(_folder().glob(f"*ggml-{api.lower()}*"))), "CPU")


def usable_gpus() -> list[Device]:
    """Those that a model is spread over: llama.cpp takes an integrated one only where there is no other."""
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    found = []
    for index in range(_function("ggml", "count", size)()):
        device = _function("ggml", "get", pointer, size)(index)
        kind = _function("ggml-base", "type", ctypes.c_int, pointer)(device)
        if kind in (_DEDICATED, _INTEGRATED):
            free, total = size(), size()
            _function("ggml-base", "memory", None, pointer, pointer, pointer)(
                device, ctypes.byref(free), ctypes.byref(total)
            )
            name = _function("ggml-base", "description", ctypes.c_char_p, pointer)(device)
            found.append(
                Device(name.decode("utf-8", "replace"), free.value, total.value, kind == _INTEGRATED)
            )
    return [device for device in found if not device.integrated] or found[:1]
