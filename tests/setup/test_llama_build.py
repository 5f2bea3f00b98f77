"""Which build of llama.cpp the set-up chooses, and how it gets it. Nothing is compiled."""

import hashlib
import io
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import platformdirs
import pytest

from ludolog.backends.hardware import Gpu
from ludolog.errors import SetupError
from ludolog.tasks import Notice
from tools import llama_build
from tools.llama_build import Recipe
from tools.short_source import LONGEST_PATH, fetch_source


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.delenv("LUDOLOG_GPU", raising=False)
    monkeypatch.delenv("CXX", raising=False)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "cache")


def install():
    events = []
    llama_build.install_llama(events.append)
    return " ".join(event.message for event in events if isinstance(event, Notice))


@pytest.fixture
def set_up(monkeypatch):
    """Runs the set-up on a pretended machine, and gives the builds that it tried and what it said."""
    installed = []

    def run(api, compilers, working, failing_to_start=""):
        tried = []

        def make_wheel(recipe, folder, on_event):
            tried.append(recipe.api + "*" * recipe.published)
            if tried[-1] in working.split():
                folder.mkdir(parents=True, exist_ok=True)
                (folder / f"{recipe.api}.whl").touch()

        monkeypatch.setattr(llama_build, "find_gpu", lambda: api and Gpu("A card", api))
        monkeypatch.setattr(shutil, "which", lambda name: name in compilers.split())
        monkeypatch.setattr(llama_build, "has_compiler", lambda: "c++" in compilers)
        monkeypatch.setattr(llama_build, "_make_wheel", make_wheel)
        monkeypatch.setattr(llama_build, "probe_llama", lambda: installed[-1].stem != failing_to_start)
        said = install()
        return " ".join(tried), said

    monkeypatch.setattr(llama_build, "_install", installed.append)
    return run


@pytest.mark.parametrize(
    ("api", "compilers", "working", "tried"),  # a star marks a published wheel
    [
        (None, "c++ nvcc glslc", "CPU", "CPU"),
        ("CUDA", "c++ nvcc glslc", "CUDA", "CUDA"),
        ("CUDA", "c++ glslc", "Vulkan", "Vulkan"),
        ("CUDA", "c++ nvcc glslc", "CPU*", "CUDA Vulkan Vulkan* CPU CPU*"),
        ("Metal", "c++ clang", "Metal", "Metal"),
        ("Vulkan", "c++ nvcc", "CPU", "CPU"),
        (None, "", "CPU*", "CPU*"),
        ("CUDA", "nvcc", "Vulkan*", "Vulkan*"),
        ("Metal", "clang", "Metal*", "Metal*"),
    ],
)
def test_the_best_build_that_works_is_taken(set_up, api, compilers, working, tried):
    assert set_up(api, compilers, working)[0] == tried


def test_a_build_that_does_not_start_gives_way_to_the_next(set_up):
    tried, said = set_up("CUDA", "", "Vulkan* CPU*", failing_to_start="Vulkan")
    assert (tried, said) == ("Vulkan* CPU*", "The Vulkan build of llama.cpp does not start on this machine.")


def test_a_toolkit_that_comes_later_is_used_and_nothing_is_built_twice(set_up):
    assert set_up("CUDA", "c++", "CPU")[0] == "Vulkan* CPU"
    assert set_up("CUDA", "c++ nvcc", "CUDA")[0] == "CUDA"
    assert set_up("CUDA", "c++ nvcc", "CUDA")[0] == ""


def test_the_search_can_be_overridden(set_up, monkeypatch):
    monkeypatch.setenv("LUDOLOG_GPU", "vulkan")
    assert set_up("CUDA", "c++ nvcc", "Vulkan")[0] == "Vulkan"
    monkeypatch.setenv("LUDOLOG_GPU", "nvidia")
    with pytest.raises(SetupError, match="Make it cuda"):
        install()


@pytest.mark.parametrize("compilers", ["", "c++"])
def test_when_nothing_works_the_compiler_is_blamed_only_if_it_is_absent(set_up, compilers):
    said = set_up(None, compilers, "")[1]
    assert "build.log" in said and "everything else works" in said
    assert ("install a C++ compiler" in said) == (not compilers)


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts a file in a package index on the loopback address, which is the only one that pip knows."""
    site = tmp_path / "site"
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site))
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
    monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}/simple")
    monkeypatch.setenv("LUDOLOG_LLAMA_WHEELS", f"http://127.0.0.1:{server.server_port}/whl/")

    def add(index, name, content):
        folder = site / index / "llama-cpp-python"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        with (folder / "index.html").open("a") as page:
            page.write(f'<a href="{name}#sha256={hashlib.sha256(content).hexdigest()}">{name}</a>')
        return folder / name

    yield add
    server.shutdown()
    server.server_close()


def wheel(version):
    content, about = io.BytesIO(), f"llama_cpp_python-{version}.dist-info"
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(
            f"{about}/METADATA", f"Metadata-Version: 2.1\nName: llama-cpp-python\nVersion: {version}"
        )
        archive.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any")
    return f"llama_cpp_python-{version}-py3-none-any.whl", content.getvalue()


def source(version, files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name in files:
            member = tarfile.TarInfo(f"llama_cpp_python-{version}/{name}")
            member.size = len(version)
            archive.addfile(member, io.BytesIO(version.encode()))
    return f"llama_cpp_python-{version}.tar.gz", content.getvalue()


def test_with_no_compiler_the_makers_wheel_is_downloaded(publish, monkeypatch, tmp_path):
    name = publish("whl/cpu", *wheel("0.9.0")).name
    publish("whl/cpu", *source("0.9.1", ["pyproject.toml"]))
    installed = []
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PROGRAMFILES(X86)", str(tmp_path))
    monkeypatch.setattr(llama_build, "find_gpu", lambda: Gpu("A card", "CUDA"))
    monkeypatch.setattr(llama_build, "_install", installed.append)
    monkeypatch.setattr(llama_build, "probe_llama", lambda: True)
    assert "could not be downloaded for Vulkan" in install()
    assert [path.name for path in installed] == [name]


def test_on_windows_pip_builds_from_a_source_whose_paths_are_short(publish, monkeypatch):
    too_long = "web/" + "folder/" * 35 + "page.svelte"
    for version in ("0.9.0", "0.10.0", "0.11.0rc1"):
        publish("simple", *source(version, ["src/llama.cpp", too_long, "../outside.txt"]))
    popen, seen = subprocess.Popen, {}

    def look_instead_of_building(command, **options):
        if "wheel" in command:
            files = [path for path in command[-1].rglob("*") if path.is_file()]
            seen.update({path.relative_to(command[-1]).as_posix(): path.read_text() for path in files})
            assert len(str(command[-1])) + len(too_long) > LONGEST_PATH
            assert not command[-1].with_name("outside.txt").exists()
            command = [sys.executable, "-c", ""]
        return popen(command, **options)

    monkeypatch.setattr(platform, "system", lambda: "Windows")
    monkeypatch.setattr(subprocess, "Popen", look_instead_of_building)
    llama_build.wheel_for(Recipe("CPU"), lambda event: None)
    assert seen == {"src/llama.cpp": "0.10.0"}


def test_a_source_that_is_damaged_or_too_old_is_refused(publish, tmp_path):
    publish("simple", *source("0.9.0", ["a"])).write_bytes(source("0.9.0", ["b"])[1])
    for requirement, cause in (
        ("llama-cpp-python", "arrived damaged"),
        ("llama-cpp-python>=1", "no such version"),
    ):
        with pytest.raises(SetupError, match=cause):
            fetch_source(requirement, tmp_path)
