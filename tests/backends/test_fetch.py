"""Downloads and conversion, from a hub of our own."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import gguf
import numpy as np
import pytest

from ludolog import paths
from ludolog.backends.model_store.catalog import CATALOG
from ludolog.backends.model_store.fetch import get_default, get_model
from ludolog.errors import BackendError, Cancelled
from ludolog.tasks import CancelToken, Notice, Progress
from tests.backends.gguf_files import write_gguf
from tests.backends.hub import serve_hub

QWEN = CATALOG["qwen3-4b"]


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with serve_hub(
        monkeypatch, {QWEN.file: write_gguf(tmp_path / "m.gguf").read_bytes() + bytes(100_000)}
    ) as hub:
        yield hub


def checkpoint():
    """One query matrix, whose row number is in every cell, in bfloat16."""
    rows = np.repeat(np.arange(32, dtype=np.float32), 32)
    weights = (rows.view(np.uint32) >> 16).astype("<u2").tobytes()
    entry = {"dtype": "BF16", "shape": [32, 32], "data_offsets": [0, len(weights)]}
    header = json.dumps({"model.layers.0.self_attn.q_proj.weight": entry}).encode()
    config = dict.fromkeys(("num_hidden_layers", "rope_theta", "bos_token_id", "eos_token_id"), 1)
    config |= dict.fromkeys(("hidden_size", "intermediate_size", "max_position_embeddings"), 32)
    config |= {"num_attention_heads": 4, "num_key_value_heads": 4, "rms_norm_eps": 0.1, "vocab_size": 2}
    tokenizer = {"model": {"vocab": {"a": 0, "b": 1}, "merges": [["a", "b"]]}, "added_tokens": []}
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "tokenizer_config.json": b'{"chat_template": "x"}',
        "model.safetensors": len(header).to_bytes(8, "little") + header + weights,
    }


def test_the_size_is_said_first_and_a_model_is_fetched_once(hub):
    events = []
    assert get_default(on_event=events.append).path.read_bytes() == hub.files[QWEN.file]
    assert isinstance(events[0], Notice) and "1 MB" in events[0].message
    assert events[-1].done == events[-1].total
    get_default()
    assert hub.starts == [0]


@pytest.mark.parametrize(("ranges", "second"), [(True, 40_000), (False, 0)])
def test_a_broken_connection_is_resumed(hub, ranges, second):
    hub.limits, hub.ranges = [40_000], ranges
    assert get_model("qwen3-4b").read_bytes() == hub.files[QWEN.file]
    assert hub.starts == [0, second]


def test_a_stalled_download_can_be_stopped_and_goes_on_later(hub):
    hub.limits, hub.stall, cancel = [40_000], True, CancelToken()
    with pytest.raises(Cancelled):
        get_model("qwen3-4b", cancel=cancel, on_event=lambda e: isinstance(e, Progress) and cancel.cancel())
    assert not QWEN.installed
    assert get_model("qwen3-4b").read_bytes() == hub.files[QWEN.file]
    assert hub.starts[1] > 0


def test_a_killed_download_leaves_no_model_and_no_lock(hub):
    hub.limits, hub.stall = [40_000], True
    command = [sys.executable, "-m", "ludolog", "models", "get", "qwen3-4b"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("%" in line for line in process.stderr)
        process.kill()
    assert not QWEN.installed
    assert get_model("qwen3-4b").read_bytes() == hub.files[QWEN.file]


def test_a_damaged_download_is_not_kept(hub):
    hub.checksum = "0" * 64
    with pytest.raises(BackendError, match="damaged"):
        get_model("qwen3-4b")
    assert not list(paths.models_dir().rglob("*.gguf*"))


def test_a_full_disk_is_found_before_the_download(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10))
    with pytest.raises(BackendError, match="of disk"):
        get_model("qwen3-4b")
    assert hub.starts == []


def test_the_stand_in_is_fetched_and_converted_when_the_default_is_refused(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**10))
    hub.files, events = checkpoint(), []
    files = tuple(hub.files)  # too small for llama.cpp's own quantizer, which has its own test
    monkeypatch.setitem(
        CATALOG, "smollm3-3b", replace(CATALOG["smollm3-3b"], quantization="Q8_0", checkpoint=files)
    )
    offer = get_default(on_event=events.append)
    assert offer.name == "smollm3-3b"
    assert "qwen3-4b, cannot be fetched" in events[0].message and "403" in events[0].message
    (tensor,) = gguf.GGUFReader(offer.path).tensors
    rows = gguf.quants.dequantize(tensor.data, tensor.tensor_type)[:8, 0]
    assert (tensor.name, rows.round().tolist()) == ("blk.0.attn_q.weight", [0, 4, 1, 5, 2, 6, 3, 7])
    assert not list(paths.models_dir().rglob("*.safetensors*"))
