"""What this machine has to run a model on, and what the installed llama.cpp can use of it."""

import importlib.util
import os
import platform
import shutil
import subprocess
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from ludolog.backends.background_setup import setup_progress, wait_for_setup
from ludolog.errors import BackendError, LudologError
from ludolog.tasks import CancelToken, Listener
from ludolog.worker import Worker, python_command

Fit = Literal["fits", "tight", "too large"]

HOW_TO_INSTALL_LLAMA = (
    "Run `./run setup` in a checkout, or else, with a C++ compiler, `pip install llama-cpp-python`."
)

_PCI_VENDORS = {"0x10de": "NVIDIA", "0x1002": "AMD", "0x8086": "Intel"}
_CONTAINER_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")
# A thread that spins while it waits takes the core from the one that it waits for, on a busy machine.
_WORKER_ENVIRONMENT = {"GOMP_SPINCOUNT": "500", "KMP_BLOCKTIME": "1", "OPENBLAS_NUM_THREADS": "1"}
_NO_GPUS = {"CUDA_VISIBLE_DEVICES": "-1", "GGML_VK_VISIBLE_DEVICES": ",", "VK_LOADER_DRIVERS_DISABLE": "*"}


@dataclass(frozen=True)
class Gpu:
    name: str
    api: Literal["CUDA", "Metal", "Vulkan"]
    """What llama.cpp should be built with to use it."""


@dataclass(frozen=True)
class LlamaBuild:
    version: str
    gpu: bool
    """Whether it can put layers on a GPU of this machine."""
    api: str = "CPU"
    """What it was built for, such as "CUDA"."""
    gpu_name: str = ""
    gpu_memory: int = 0
    """In bytes. Graphics that borrow the processor's memory, and are hardly faster, count as none."""


def llama_installed() -> bool:
    importlib.invalidate_caches()  # the background set-up may have just added it
    return importlib.util.find_spec("llama_cpp") is not None


def require_llama() -> None:
    """Pass if it is installed, or soon will be."""
    if not llama_installed() and not setup_progress():
        raise BackendError(
            f"Local models need llama-cpp-python, which is not installed. {HOW_TO_INSTALL_LLAMA} "
            "Or choose a hosted model.",
            "setup",
        )


def wait_for_llama(cancel: CancelToken, on_event: Listener) -> None:
    wait_for_setup(cancel, on_event)
    require_llama()


def llama_worker(*, gpu: bool = True) -> Worker:
    """Without `gpu`, the cards are hidden from it, so that a faulty driver cannot stop it."""
    environment = {name: os.environ.get(name, value) for name, value in _WORKER_ENVIRONMENT.items()}
    return Worker(
        "The local model",
        python_command("ludolog.backends.llama.server"),
        environment=environment if gpu else environment | _NO_GPUS,
        cancel_grace=1.2,
    )


def llama_build() -> LlamaBuild | None:
    """None if llama-cpp-python is missing, is still being set up, or does not start."""
    return _probed_once() if llama_installed() and not setup_progress() else None


def probe_llama() -> LlamaBuild | None:
    """Ask llama-cpp-python, in a child process."""
    for gpu in (True, False):
        with closing(llama_worker(gpu=gpu)) as worker, suppress(LudologError):
            answer = worker.request({"probe": True}, timeout=60)
            return LlamaBuild(**answer) if "version" in answer else None
    return None


_probed_once = cache(probe_llama)


def find_gpu() -> Gpu | None:
    if platform.system() == "Darwin":
        return Gpu("Apple silicon", "Metal") if platform.machine() == "arm64" else None
    if name := _first_line("nvidia-smi", "--query-gpu=name", "--format=csv,noheader"):
        return Gpu(name, "CUDA")
    if platform.system() == "Windows":
        name = _first_line(
            "powershell", "-NoProfile", "-Command", "(Get-CimInstance Win32_VideoController).Name"
        )
        return Gpu(name, "Vulkan") if any(maker in name for maker in _PCI_VENDORS.values()) else None
    for vendor in sorted(Path("/sys/class/drm").glob("renderD*/device/vendor")):
        with suppress(OSError, KeyError):
            return Gpu(f"{_PCI_VENDORS[vendor.read_text('ascii').strip()]} graphics", "Vulkan")
    return None


def _first_line(program: str, *arguments: str) -> str:
    if path := shutil.which(program):
        with suppress(OSError, subprocess.SubprocessError):
            output = subprocess.run(
                [path, *arguments],
                capture_output=True,
                timeout=10,
                check=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            ).stdout
            return output.decode("utf-8", "replace").strip().partition("\n")[0].strip()
    return ""


def default_threads() -> int:
    """One for each physical core that this process may use: more only get in each other's way."""
    import psutil

    process, logical = psutil.Process(), os.cpu_count() or 1
    usable = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else logical  # not on macOS
    with suppress(OSError, ValueError):  # with no quota, the file says "max"
        quota, period = map(int, _CONTAINER_QUOTA.read_text("ascii").split())
        usable = min(usable, max(quota // period, 1))
    physical = psutil.cpu_count(logical=False) or logical
    return max(min(physical, usable, 16), min(usable, 2))


def total_memory() -> int:
    import psutil

    total = int(psutil.virtual_memory().total)
    with suppress(OSError, ValueError):  # with no limit, the file says "max"
        return min(total, int(_CONTAINER_MEMORY.read_text("ascii")))
    return total


def fit(needed: int, total: int) -> Fit:
    """Judged by the whole memory, not by what is free now: the model that is loaded would count twice."""
    if needed <= 0.6 * total:
        return "fits"
    return "tight" if needed <= 0.9 * total else "too large"
