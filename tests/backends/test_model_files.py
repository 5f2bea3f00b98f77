"""Split files, files that only Ollama loads, and llama.cpp's quantizer."""

import json
import shutil
from contextlib import closing
from dataclasses import replace

import gguf
import pytest

from ludolog import paths
from ludolog.backends import Message, Request, open_backend
from ludolog.backends.model_store.header import read_header
from ludolog.backends.model_store.local_models import add_models, list_models, remove_model
from ludolog.backends.model_store.quantizing import quantize
from ludolog.errors import BackendError, InputError
from ludolog.tasks import NEVER
from tests.backends.gguf_files import write_gguf

pytestmark = pytest.mark.usefixtures("other_applications")


def answer(model):
    with closing(open_backend(str(model))) as backend:
        return backend.complete(
            Request((Message("user", "What is the capital of France?"),), max_tokens=7)
        ).text


@pytest.fixture(scope="module")
def parts(tiny_gguf, tmp_path_factory):
    """The real model in four files, of which the first holds no weights."""
    reader = gguf.GGUFReader(tiny_gguf)
    target = tmp_path_factory.mktemp("split") / "tiny [é].gguf"
    writer = gguf.GGUFWriter(target, "llama", split_max_tensors=100, small_first_shard=True)
    for name, field in reader.fields.items():
        if not name.startswith(("GGUF.", "general.architecture")):
            writer.add_key_value(name, field.contents(), *field.types)
    for tensor in reader.tensors:
        writer.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.tensor_type)
    with closing(writer):
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    return sorted(target.parent.iterdir())


@pytest.mark.gguf
def test_a_split_model_is_listed_once_and_answers_as_the_whole_one(parts, tiny_gguf):
    (model,) = add_models(parts[0].parent)
    assert (model.name, model.size) == ("tiny [é]", sum(part.stat().st_size for part in parts))
    assert replace(read_header(parts[0]), size=0) == replace(read_header(tiny_gguf), size=0)
    assert answer(model.name) == "The capital of France is Paris."


@pytest.mark.gguf
def test_what_is_wrong_with_a_split_model_is_named_and_removal_takes_every_part(parts):
    folder = shutil.copytree(parts[0].parent, paths.models_dir())
    first, second, *_, last = (folder / part.name for part in parts)
    with pytest.raises(InputError, match="later part"):
        add_models(second)
    with pytest.raises(InputError, match="has been renamed"):
        add_models(shutil.copy(first, folder.with_name("renamed.gguf")))
    (model,) = (model for model in list_models() if model.installed)
    with last.open("r+b") as file:
        file.truncate(100_000)
    with pytest.raises(BackendError, match=r"00004-of-00004\.gguf is cut off"):
        answer(first)
    last.unlink()
    with pytest.raises(BackendError, match=r"00004-of-00004\.gguf is missing"):
        answer(first)
    remove_model(model)
    assert list(folder.iterdir()) == []


@pytest.mark.gguf
def test_the_quantizer_makes_a_smaller_model_that_still_answers(tiny_gguf, tmp_path):
    smaller = tmp_path / "smaller é.gguf"
    quantize(tiny_gguf, smaller, "Q4_K_M", NEVER)
    before, after = read_header(tiny_gguf), read_header(smaller)
    assert (after.quantization, after.parameters) == ("Q4_K_M", before.parameters)
    assert after.size < 0.8 * before.size
    assert "Paris" in answer(smaller)
    with pytest.raises(BackendError, match="could not write"):
        quantize(tiny_gguf, tmp_path / "absent" / "smaller.gguf", "Q4_K_M", NEVER)


@pytest.mark.parametrize(
    ("architecture", "tensors", "listed"),
    [
        ("gptoss", (), False),
        ("gemma3", ("blk.0.attn_q.weight", "v.blk.0.attn_q.weight"), False),
        pytest.param("newer", (), True, marks=pytest.mark.gguf),
    ],
)
def test_a_file_that_only_ollama_loads_points_to_ollama(
    other_applications, request, architecture, tensors, listed
):
    if listed:
        request.getfixturevalue("tiny_gguf")  # only llama.cpp can tell
    root = other_applications / "ollama"
    write_gguf(root / "blobs" / "sha256-1", architecture, tensors=tensors)
    manifest = root / "manifests/registry/library/own/4b"
    manifest.parent.mkdir(parents=True)
    layer = {"mediaType": "application/vnd.ollama.image.model", "digest": "sha256:1"}
    manifest.write_text(json.dumps({"layers": [layer]}))
    assert any(model.installed for model in list_models()) == listed
    with pytest.raises(BackendError, match="choose the model ollama/own:4b"):
        answer("own:4b")
