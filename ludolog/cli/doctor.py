"""`ludolog doctor`: what is there, what is missing, and the command that mends it."""

import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Literal

import click

from ludolog import __version__, paths
from ludolog.backends import hardware, keys
from ludolog.backends.background_setup import setup_progress
from ludolog.backends.model_store.catalog import size_text
from ludolog.backends.model_store.local_models import list_models
from ludolog.backends.model_store.recommending import recommended_model
from ludolog.cli.output import json_option, print_json
from ludolog.errors import LudologError
from ludolog.gui.app import preflight
from ludolog.solver import Solver
from ludolog.solver.runtime import can_fetch, find_swipl, how_to_install

_BUILD_NEEDS = {"CUDA": "the CUDA toolkit", "Vulkan": "the Vulkan SDK", "Metal": "Xcode's command line tools"}


@dataclass(frozen=True)
class HealthCheck:
    """`missing` leaves one feature off; `broken` stops Ludolog's main job."""

    status: Literal["ok", "missing", "broken"]
    detail: str
    fix: str = ""


def _prolog() -> HealthCheck:
    swipl = find_swipl()
    if swipl is None and not can_fetch():
        return HealthCheck("broken", "not found", how_to_install())
    if swipl is None:
        return HealthCheck(
            "missing",
            "not found",
            f'It is fetched on first use. To fetch it now: "{sys.executable}" -m ludolog.solver.runtime',
        )
    with Solver() as solver:
        return HealthCheck("ok", f"{solver.start()} at {swipl}")


def _window() -> HealthCheck:
    probe = subprocess.run(
        [sys.executable, "-P", "-c", "import PySide6.QtWidgets"],
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if probe.returncode:
        return HealthCheck(
            "missing",
            "Qt does not load",
            preflight.explain_load_failure(probe.stderr.strip().rpartition("\n")[2]),
        )
    try:
        preflight.require_display()
    except LudologError as error:
        return HealthCheck("missing", "Qt loads, but there is no display", str(error))
    return HealthCheck("ok", "Qt loads, and a display is set")


def _llama() -> HealthCheck:
    if progress := setup_progress():
        share = f" ({progress.done / progress.total:.0%})" if progress.total else ""
        return HealthCheck(
            "missing",
            f"being set up in the background: {progress.message}{share}",
            "Commands that need a local model wait for it.",
        )
    build = hardware.llama_build()
    if build is None:
        return HealthCheck(
            "missing",
            "llama-cpp-python is not installed, or does not start",
            hardware.HOW_TO_INSTALL_LLAMA,
        )
    return HealthCheck(
        "ok", f"llama-cpp-python {build.version} for {build.api}, {hardware.default_threads()} threads"
    )


def _gpu() -> HealthCheck:
    gpu, build = hardware.find_gpu(), hardware.llama_build()
    if build and build.gpu:
        memory = f", with {size_text(build.gpu_memory)}," if build.gpu_memory else ""
        return HealthCheck("ok", f"{build.gpu_name}{memory} is used")
    if build and build.api != "CPU":
        return HealthCheck(
            "missing",
            f"llama.cpp is built for {build.api}, but finds no such GPU; local models run on the CPU",
            "If this machine has one, install or update its driver.",
        )
    if gpu is None:
        return HealthCheck("ok", "none found; local models run on the CPU")
    build_with = f'CMAKE_ARGS="-DGGML_{gpu.api.upper()}=ON"'
    rebuild = f"{build_with} pip install --force-reinstall --no-cache-dir llama-cpp-python"
    return HealthCheck(
        "missing",
        f"{gpu.name} is present but unused",
        f"In a checkout, run: LUDOLOG_GPU={'metal' if gpu.api == 'Metal' else 'vulkan'} ./run setup\n"
        f"Or install {_BUILD_NEEDS[gpu.api]}, then run `./run setup`, or else: {rebuild}",
    )


def _models() -> HealthCheck:
    names = [model.name for model in list_models() if model.installed]
    if names:
        return HealthCheck("ok", ", ".join(names))
    best = recommended_model().name
    return HealthCheck(
        "missing", "none yet", f"The best that fits is {best}: run `ludolog models get {best}`."
    )


def _keys() -> HealthCheck:
    found = [
        name
        for provider, name in keys.PROVIDERS.items()
        if keys.environment_key(provider) or keys.stored_key(provider)
    ]
    if not found:
        return HealthCheck(
            "missing",
            "none found",
            "For a hosted model, set OPENAI_API_KEY (or the like), or enter a key in Settings.",
        )
    return HealthCheck("ok", ", ".join(found))


def _folder() -> HealthCheck:
    folder = paths.data_dir()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return HealthCheck(
            "broken", f"{folder}: {error.strerror}", "Set LUDOLOG_HOME to a folder that you can write to."
        )
    return HealthCheck("ok", str(folder))


_CHECKS: dict[str, Callable[[], HealthCheck]] = {
    "SWI-Prolog": _prolog,
    "Window": _window,
    "llama.cpp": _llama,
    "GPU": _gpu,
    "Local models": _models,
    "Keys": _keys,
    "Data folder": _folder,
}


def _examine(check: Callable[[], HealthCheck]) -> HealthCheck:
    try:
        return check()
    except (LudologError, OSError) as error:
        return HealthCheck("broken", str(error))


@click.command("doctor")
@json_option
def command(as_json: bool) -> None:
    """Say what is installed, what is missing, and how to mend it."""
    findings = {name: _examine(check) for name, check in _CHECKS.items()}
    ok = all(finding.status != "broken" for finding in findings.values())
    if as_json:
        print_json(
            {"ok": ok, "checks": [{"name": name, **asdict(finding)} for name, finding in findings.items()]}
        )
    else:
        system = f"{platform.system()} {platform.machine()}"
        click.echo(f"Ludolog {__version__}, Python {platform.python_version()}, {system}")
        for name, finding in findings.items():
            click.echo(f"  {finding.status:8} {name:13} {finding.detail}")
            for line in finding.fix.splitlines():
                click.echo(f"{'':25}{line}")
    raise SystemExit(0 if ok else 2)
