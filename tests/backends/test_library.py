"""Headers, adding folders, and finding other applications' models."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ludolog import paths
from ludolog.backends import available_backends, open_backend
from ludolog.backends.hardware import fit
from ludolog.backends.hosted.model_table import lasting_model
from ludolog.backends.model_store.header import read_header
from ludolog.backends.model_store.local_models import add_models, list_models, remove_model
from ludolog.cli import cli
from ludolog.errors import BackendError, InputError
from tests.backends.gguf_files import write_gguf

pytestmark = pytest.mark.usefixtures("other_applications")


def installed():
    return {model.name: model.source for model in list_models() if model.installed}


def test_a_header_tells_size_quantization_and_context(tmp_path):
    header = read_header(write_gguf(tmp_path / "m.gguf", template="{% if enable_thinking %}{% endif %}"))
    assert (header.architecture, header.quantization, header.context) == ("llama", "Q4_K_M", 2048)
    assert (header.parameters, header.bytes_per_token, header.thinks) == (192, 256, True)
    assert [fit(needed, 10) for needed in (5, 8, 10)] == ["fits", "tight", "too large"]


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_any_damage_gives_a_header_or_our_own_error(tmp_path, data):
    whole = tmp_path / "whole.gguf"
    content = bytearray((whole if whole.exists() else write_gguf(whole)).read_bytes())
    for _ in range(data.draw(st.integers(0, 4))):
        content[data.draw(st.integers(0, 600))] = data.draw(st.integers(0, 255))
    path = tmp_path / f"{len(list(tmp_path.iterdir()))}.gguf"
    path.write_bytes(content[: data.draw(st.sampled_from([None, 0, 3, 30, 300, 900]))])
    try:
        assert read_header(path).size == path.stat().st_size
    except BackendError as error:
        assert path.name in str(error)


def test_a_folder_gives_each_usable_model_once_and_nothing_is_copied(tmp_path, home):
    folder = tmp_path / "mes modèles"
    first = write_gguf(folder / "a" / "deep" / "First.GGUF")
    write_gguf(folder / "b" / "first.gguf")
    write_gguf(folder / "a" / "mmproj-first.gguf", "clip", tokenizer=False)
    (folder / "notes.gguf").write_text("no model")
    (folder / "b" / "link.gguf").symlink_to(first)
    (folder / "b" / "loop").symlink_to(folder)
    (folder / "b" / "dangling.gguf").symlink_to(folder / "gone")
    assert [model.name for model in add_models(folder)] == ["first", "first-2"]
    add_models(first)
    assert installed() == {"first": "Added", "first-2": "Added"}
    assert not list(home.rglob("*.gguf"))
    assert {"first-2", lasting_model(), "smollm2-1.7b"} <= {choice.name for choice in available_backends()}
    assert open_backend("First").path == first
    remove_model(next(model for model in list_models() if model.name == "first"))
    assert (installed(), first.exists()) == ({}, True)


def test_what_cannot_be_added_says_why(tmp_path):
    projector = write_gguf(tmp_path / "mmproj.gguf", "clip", tokenizer=False)
    for path, words in (
        (projector, "projector"),
        (tmp_path, "no usable"),
        (tmp_path / "x.gguf", "Cannot read"),
    ):
        with pytest.raises(InputError, match=words):
            add_models(path)
    with pytest.raises(InputError, match="no model file"):
        open_backend(str(tmp_path / "x.gguf"))


def test_other_applications_models_are_found(other_applications):
    user = other_applications
    write_gguf(user / ".lmstudio" / "models" / "maker" / "Studio-GGUF" / "Studio-Q4.gguf")
    blob = write_gguf(user / "ollama" / "blobs" / "sha256-abc")
    manifest = user / "ollama" / "manifests" / "registry" / "library" / "qwen3" / "4b"
    manifest.parent.mkdir(parents=True)
    layer = {"mediaType": "application/vnd.ollama.image.model", "digest": "sha256:abc"}
    manifest.write_text(json.dumps({"layers": [{"mediaType": "template"}, layer]}))
    manifest.with_name("broken").write_text("{")
    snapshot = user / "hub" / "models--maker--m" / "snapshots" / "1234"
    snapshot.mkdir(parents=True)
    (snapshot / "cached.gguf").symlink_to(write_gguf(user / "hub" / "models--maker--m" / "blobs" / "f00"))
    assert installed() == {"studio-q4": "LM Studio", "qwen3:4b": "Ollama", "cached": "Hugging Face cache"}
    assert open_backend("qwen3:4b").path == blob


def test_the_command_lists_adds_and_gets(tmp_path):
    run = CliRunner().invoke
    path = write_gguf(paths.models_dir() / "smollm2-1.7b.gguf")
    assert "[bold]mine" in run(cli, ["models", "add", str(write_gguf(tmp_path / "[bold]mine.gguf"))]).stdout
    listing = json.loads(run(cli, ["models", "list", "--json"]).stdout)
    assert (listing["default"], listing["models"][-1]["fit"]) == ("smollm2-1.7b", "fits")
    assert [model["name"] for model in listing["models"] if model["installed"]] == [
        "smollm2-1.7b",
        "[bold]mine",
    ]
    assert "Not downloaded" in run(cli, ["models", "list"]).stdout
    assert run(cli, ["models", "get", "smollm2-1.7b"]).stdout == f"{path}\n"
    assert run(cli, ["models", "get", "nonesuch"]).exit_code == 2


@pytest.mark.gguf
def test_the_default_local_model_runs_with_no_connection_and_no_litellm(tiny_gguf):
    paths.models_dir().mkdir(parents=True)
    (paths.models_dir() / "smollm2-1.7b.gguf").symlink_to(tiny_gguf)
    script = """
import sys
def forbid(event, _):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(forbid)
from ludolog.backends import Message, Request, open_backend
print(open_backend().complete(Request((Message("user", "Hi"),), max_tokens=1)).model)
print([name for name in ("litellm", "httpx", "llama_cpp", "keyring") if name in sys.modules])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["smollm2-1.7b", "[]"]
