"""Makes a GGUF file smaller with llama.cpp's own quantizer, which the `gguf` package lacks."""

import os
from contextlib import closing
from pathlib import Path

from ludolog.backends.hardware import llama_worker
from ludolog.errors import BackendError
from ludolog.tasks import CancelToken
from ludolog.worker import Json, WorkerCrashed


def quantize(source: Path, target: Path, quantization: str, cancel: CancelToken) -> None:
    job = {"source": str(source), "target": str(target), "quantization": quantization}
    try:
        with closing(llama_worker(gpu=False)) as worker:
            result = worker.request({"quantize": job}, timeout=None, cancel=cancel)
    except WorkerCrashed as error:
        raise BackendError(
            "llama.cpp stopped while compressing it; memory may be short", "crashed"
        ) from error
    if "error" in result:
        raise BackendError(result["error"], result["kind"])


def quantize_in_worker(job: Json) -> Json:
    import llama_cpp as native

    parameters = native.llama_model_quantize_default_params()
    parameters.ftype = getattr(native, f"LLAMA_FTYPE_MOSTLY_{job['quantization']}")
    parameters.allow_requantize = True
    if native.llama_model_quantize(os.fsencode(job["source"]), os.fsencode(job["target"]), parameters):
        raise BackendError("llama.cpp could not write the smaller file; the disk may be full", "disk")
    return {}
