"""Which build of llama.cpp the set-up chooses. Nothing is compiled."""

import shutil
import sys

import pytest

from ludolog.backends.hardware import Gpu
from tools import llama_build


@pytest.fixture
def set_up(tmp_path, monkeypatch):
    """Runs the set-up on a pretended machine, and gives the builds that it tried and what it said."""

    def run(api, compilers, working):
        tried, said = [], []

        def build(target, folder, on_event):
            tried.append(target)
            if target in working:
                folder.mkdir(exist_ok=True)
                (folder / "llama.whl").touch()

        monkeypatch.setattr(llama_build, "find_gpu", lambda: api and Gpu("A card", api))
        monkeypatch.setattr(shutil, "which", lambda name: name in compilers)
        monkeypatch.setattr(llama_build, "_build", build)
        llama_build.install_llama(lambda event: said.append(event.message))
        return tried, " ".join(said)

    monkeypatch.delenv("LUDOLOG_GPU", raising=False)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(llama_build, "_wheel_folder", lambda target: tmp_path / target)
    monkeypatch.setattr(llama_build, "_installed", lambda wheel: True)
    monkeypatch.setattr(llama_build, "llama_build", lambda: True)
    return run


@pytest.mark.parametrize(
    ("api", "compilers", "working", "tried"),
    [
        (None, ["nvcc", "glslc"], ["CPU"], ["CPU"]),
        ("CUDA", ["nvcc", "glslc"], ["CUDA"], ["CUDA"]),
        ("CUDA", ["glslc"], ["Vulkan"], ["Vulkan"]),
        ("CUDA", ["nvcc", "glslc"], ["CPU"], ["CUDA", "Vulkan", "CPU"]),
        ("Metal", ["clang"], ["Metal"], ["Metal"]),
        ("Vulkan", ["nvcc"], ["CPU"], ["CPU"]),
    ],
)
def test_the_best_build_that_works_is_taken(set_up, api, compilers, working, tried):
    assert set_up(api, compilers, working)[0] == tried


def test_a_toolkit_that_comes_later_is_used_and_nothing_is_built_twice(set_up):
    assert set_up("CUDA", [], ["CPU"])[0] == ["CPU"]
    assert set_up("CUDA", ["nvcc"], ["CUDA"])[0] == ["CUDA"]
    assert set_up("CUDA", ["nvcc"], ["CUDA"])[0] == []


def test_the_search_can_be_overridden(set_up, monkeypatch):
    monkeypatch.setenv("LUDOLOG_GPU", "vulkan")
    assert set_up("CUDA", ["nvcc"], ["Vulkan"])[0] == ["Vulkan"]


def test_with_no_compiler_the_rest_still_works(set_up):
    said = set_up(None, [], [])[1]
    assert "build.log" in said and "everything else works" in said
