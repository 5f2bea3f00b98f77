"""Builds llama-cpp-python for this machine's GPU or CPU, without the parts that Ludolog does not use."""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from contextlib import suppress
from pathlib import Path

import platformdirs

from ludolog.backends.hardware import find_gpu, llama_build
from ludolog.tasks import Listener, Notice, Progress

_TOOLS = Path(__file__).resolve().parent
_COMPILERS = {"CUDA": "nvcc", "Vulkan": "glslc", "Metal": "clang"}
_STEP = re.compile(r"\[ *(\d+)(?:/(\d+)|%)\]")


def _requirement() -> str:
    project = tomllib.loads((_TOOLS.parent / "pyproject.toml").read_text("utf-8"))["project"]
    return str(project["optional-dependencies"]["local"][0])


def _targets() -> list[str]:
    """What to build for, best first. LUDOLOG_GPU overrides the search."""
    if chosen := os.environ.get("LUDOLOG_GPU"):
        return list(dict.fromkeys([*(api for api in _COMPILERS if api.lower() == chosen.lower()), "CPU"]))
    gpu = find_gpu()
    apis = dict.fromkeys([gpu.api, "Vulkan"] if gpu else [])
    return [*(api for api in apis if shutil.which(_COMPILERS[api])), "CPU"]


def _wheel_folder(target: str) -> Path:
    """pip's own cache ignores build options, and a build uses every instruction of this processor."""
    processor = platform.processor()
    with suppress(OSError):
        processor = "".join(
            re.findall(r"^(?:flags|Features).*", Path("/proc/cpuinfo").read_text(), re.MULTILINE)[:1]
        )
    recipe = (_requirement(), target, sysconfig.get_platform(), processor, os.environ.get("CMAKE_ARGS"))
    key = hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]
    return (
        platformdirs.user_cache_path("ludolog", appauthor=False) / "llama-builds" / f"{target.lower()}-{key}"
    )


def _build(target: str, folder: Path, on_event: Listener) -> None:
    defines = {"LLAVA_BUILD": "OFF", "CMAKE_PROJECT_INCLUDE": (_TOOLS / "llama-trim.cmake").as_posix()}
    defines |= {} if target == "CPU" else {f"GGML_{target.upper()}": "ON"}
    settings = [f"--config-settings=cmake.define.{name}={value}" for name, value in defines.items()]
    on_event(Notice(f"Compiling llama.cpp for {target}. It takes some minutes, once."))
    folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=folder) as draft,
        (folder / "build.log").open("w", encoding="utf-8") as log,
    ):
        command = [
            sys.executable,
            "-m",
            "pip",
            "wheel",
            "--verbose",
            "--no-deps",
            "--no-cache-dir",
            "-w",
            draft,
        ]
        with subprocess.Popen(
            [*command, *settings, _requirement()],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            env={"CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 1), **os.environ},
        ) as process:
            for line in process.stdout or ():
                log.write(line)
                if step := _STEP.match(line.strip()):
                    on_event(Progress("Compiling llama.cpp", int(step[1]), int(step[2] or 100)))
        for wheel in Path(draft).glob("*.whl") if process.returncode == 0 else ():
            wheel.replace(folder / wheel.name)


def _installed(wheel: Path) -> bool:
    for options in (["--force-reinstall", "--no-deps"], []):
        subprocess.run(
            [sys.executable, "-m", "pip", "install", *options, wheel], capture_output=True, check=False
        )
    llama_build.cache_clear()
    return llama_build() is not None


def install_llama(on_event: Listener) -> None:
    record = Path(sys.prefix) / "llama-build.txt"
    for target in _targets():
        folder = _wheel_folder(target)
        if record.exists() and record.read_text("utf-8") == folder.name and llama_build():
            return
        if not any(folder.glob("*.whl")):
            _build(target, folder, on_event)
        if any(_installed(wheel) for wheel in folder.glob("*.whl")):
            record.write_text(folder.name, "utf-8")
            return
        on_event(
            Notice(f"llama.cpp could not be built for {target}. The cause is in {folder / 'build.log'}.")
        )
    on_event(
        Notice("Local models are off; everything else works. Install a C++ compiler, then run `./run setup`.")
    )
