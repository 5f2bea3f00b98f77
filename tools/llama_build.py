"""Gets llama-cpp-python for this machine's GPU or CPU: compiled here, or as its makers publish it."""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ludolog.backends.hardware import find_gpu, probe_llama
from ludolog.errors import LudologError, SetupError
from ludolog.tasks import Listener, Notice, Progress
from tools.set_up import PIP, ROOT, extra
from tools.short_source import fetch_source

PUBLISHED_WHEELS = "https://abetlen.github.io/llama-cpp-python/whl"
_GPU_COMPILERS = {"CUDA": "nvcc", "Vulkan": "glslc", "Metal": "clang"}
_STEP = re.compile(r"\[ *(\d+)(?:/(\d+)|%)\]")


@dataclass(frozen=True)
class Recipe:
    api: str
    """A key of `_GPU_COMPILERS`, or "CPU"."""
    published: bool = False
    portable: bool = False
    """Whether it must run on other processors and cards than this machine's."""


def _succeeds(*command: str | Path) -> bool:
    """And prints something."""
    with suppress(OSError, subprocess.CalledProcessError):
        return bool(subprocess.run(command, capture_output=True, check=True).stdout.strip())
    return False


def has_compiler() -> bool:
    if os.environ.get("CXX"):
        return True
    if platform.system() == "Darwin":  # its clang++ is there even without the tools, and opens a dialog
        return _succeeds("xcode-select", "--print-path")
    installer = Path(os.environ.get("PROGRAMFILES(X86)", os.devnull), "Microsoft Visual Studio", "Installer")
    tools = "Microsoft.VisualStudio.Component.VC.Tools.x86.x64"
    return any(map(shutil.which, ("c++", "g++", "clang++", "cl"))) or _succeeds(
        installer / "vswhere.exe", "-products", "*", "-requires", tools, "-property", "installationPath"
    )


def recipes() -> list[Recipe]:
    """What to try, best first. LUDOLOG_GPU overrides the search."""
    gpu, compiler = find_gpu(), has_compiler()
    if chosen := os.environ.get("LUDOLOG_GPU", "").strip().lower():
        if chosen not in ("cpu", *map(str.lower, _GPU_COMPILERS)):
            raise SetupError(f"LUDOLOG_GPU is {chosen!r}. Make it cuda, metal, vulkan or cpu, or unset it.")
        compiled = wanted = [api for api in _GPU_COMPILERS if api.lower() == chosen]
    else:
        apis = list(dict.fromkeys([gpu.api, "Vulkan"] if gpu else []))
        compiled = [api for api in apis if shutil.which(_GPU_COMPILERS[api])]
        # Graphics that only Vulkan drives are often integrated, and slower than the processor.
        wanted = {"CUDA": ["Vulkan"], "Metal": ["Metal"]}.get(gpu.api if gpu else "", [])
    return [
        *(Recipe(api, portable=api == "CUDA" and gpu is None) for api in compiled if compiler),
        # The published CUDA wheels need the toolkit too, and then it can be compiled.
        *(Recipe(api, published=True) for api in wanted if api != "CUDA"),
        *([Recipe("CPU")] if compiler else []),
        Recipe("CPU", published=True),
    ]


def _wheel_folder(recipe: Recipe) -> Path:
    """pip's own cache ignores build options, and a build uses every instruction of this processor."""
    processor = platform.processor()
    with suppress(OSError):
        processor = "".join(
            re.findall(r"^(?:flags|Features).*", Path("/proc/cpuinfo").read_text(), re.MULTILINE)[:1]
        )
    inputs = (*extra("local"), recipe.api, sysconfig.get_platform(), processor, os.environ.get("CMAKE_ARGS"))
    key = hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]
    name = recipe.api.lower() + "-published" * recipe.published + "-portable" * recipe.portable
    return platformdirs.user_cache_path("ludolog", appauthor=False) / "llama-builds" / f"{name}-{key}"


def _cmake_options(recipe: Recipe) -> list[str]:
    defines = {"LLAVA_BUILD": "OFF", "CMAKE_PROJECT_INCLUDE": (ROOT / "tools/llama-trim.cmake").as_posix()}
    if recipe.api != "CPU":
        defines[f"GGML_{recipe.api.upper()}"] = "ON"
    if recipe.api == "CUDA":
        defines["GGML_CUDA_NO_VMM"] = "ON"  # or it would not even start where NVIDIA's driver is absent
    if recipe.portable:
        defines["GGML_NATIVE"] = "OFF"
    return [f"--config-settings=cmake.define.{name}={value}" for name, value in defines.items()]


def _pip_arguments(recipe: Recipe, scratch: Path, on_event: Listener) -> list[str | Path]:
    (requirement,) = extra("local")
    if recipe.published:
        on_event(Notice(f"Downloading llama.cpp for {recipe.api}, as its Python package's makers built it."))
        on_event(Progress("Downloading llama.cpp"))
        index = os.environ.get("LUDOLOG_LLAMA_WHEELS", PUBLISHED_WHEELS).rstrip("/")
        return ["--only-binary=:all:", f"--index-url={index}/{recipe.api.lower()}", requirement]
    on_event(Notice(f"Compiling llama.cpp for {recipe.api}. It takes some minutes, once."))
    on_event(Progress("Compiling llama.cpp"))
    source = fetch_source(requirement, scratch) if platform.system() == "Windows" else requirement
    return [*_cmake_options(recipe), source]


def _make_wheel(recipe: Recipe, folder: Path, on_event: Listener) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        tempfile.TemporaryDirectory(dir=folder) as draft,
        (folder / "build.log").open("w", encoding="utf-8") as log,
    ):
        try:
            arguments = _pip_arguments(recipe, Path(scratch), on_event)
        except LudologError as error:
            log.write(f"{error}\n")
            return
        with subprocess.Popen(
            [*PIP, "wheel", "--verbose", "--no-deps", "--no-cache-dir", "-w", draft, *arguments],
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


def wheel_for(recipe: Recipe, on_event: Listener) -> Path | None:
    """From the cache if it is there."""
    folder = _wheel_folder(recipe)
    if not any(folder.glob("*.whl")):
        _make_wheel(recipe, folder, on_event)
    wheel = next(folder.glob("*.whl"), None)
    if wheel is None:
        verb = "downloaded" if recipe.published else "compiled"
        log = folder / "build.log"
        on_event(Notice(f"llama.cpp could not be {verb} for {recipe.api}. The cause is in {log}."))
    return wheel


def _install(wheel: Path) -> None:
    for options in (["--force-reinstall", "--no-deps"], []):
        subprocess.run([*PIP, "install", *options, wheel], capture_output=True, check=False)


def install_llama(on_event: Listener) -> None:
    record = Path(sys.prefix) / "llama-build.txt"
    for recipe in recipes():
        name = _wheel_folder(recipe).name
        if record.exists() and record.read_text("utf-8") == name and probe_llama():
            return
        if wheel := wheel_for(recipe, on_event):
            on_event(Progress("Installing llama.cpp"))
            record.unlink(missing_ok=True)
            _install(wheel)
            if probe_llama():
                record.write_text(name, "utf-8")
                return
            on_event(Notice(f"The {recipe.api} build of llama.cpp does not start on this machine."))
    way_out = "Mend the cause" if has_compiler() else "Check the network, or install a C++ compiler"
    on_event(Notice(f"Local models are off; everything else works. {way_out}, then run `./run setup`."))
