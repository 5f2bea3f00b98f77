from dataclasses import replace
from pathlib import Path

import pytest

from ludolog.errors import InputError
from ludolog.settings import (
    LocalOptions,
    SamplingOptions,
    SavedBackend,
    Settings,
    load_settings,
    settings_path,
    update_settings,
)
from ludolog.textfiles import write_atomically

SAMPLES = Path(__file__).parents[1] / "samples"
SAMPLE = (SAMPLES / "settings-v1.toml").read_text("utf-8")
SAVED = SavedBackend("lab", "openai/big", "http://localhost:8080/v1")
EXPECTED = Settings("lab", LocalOptions(4, 4096, 0, True), (SAVED,), ("/data/modèles",))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_version_1_is_read(encoding):
    write_atomically(settings_path(), SAMPLE.replace("\n", "\r\n").encode(encoding))
    assert load_settings() == EXPECTED


def test_version_2_is_read_and_written():
    write_atomically(settings_path(), (SAMPLES / "settings-v2.toml").read_bytes())
    expected = EXPECTED.with_sampling("lab", SamplingOptions(0.2, 2000, False))
    expected = expected.with_sampling("ollama/qwen3.5", SamplingOptions(thinking=True))
    assert load_settings() == expected == update_settings(lambda old: old) == load_settings()


def test_a_change_keeps_the_rest():
    odd = 'C:\\models\\"new"\n.gguf'
    update_settings(lambda _: EXPECTED)
    update_settings(lambda settings: replace(settings, model=odd))
    assert load_settings() == replace(EXPECTED, model=odd)


@pytest.mark.parametrize(
    "content", [b"model = ", b"\0\1\2", b"model = 3", b"[local]\nthreads = 0", b"backends = [{name = 'x'}]"]
)
def test_damaged_settings_are_set_aside(content):
    write_atomically(settings_path(), content)
    events = []
    assert load_settings(events.append) == Settings()
    (kept,) = settings_path().parent.iterdir()
    assert (kept.read_bytes(), str(kept) in events[0].message) == (content, True)
    assert update_settings(lambda _: EXPECTED) == load_settings()


def test_newer_settings_are_left_alone():
    write_atomically(settings_path(), "version = 3\nmodel = [1]")
    events = []
    assert (load_settings(events.append), "newer" in events[0].message) == (Settings(), True)
    with pytest.raises(InputError, match="newer Ludolog"):
        update_settings(lambda _: EXPECTED)
    assert settings_path().read_text() == "version = 3\nmodel = [1]"
