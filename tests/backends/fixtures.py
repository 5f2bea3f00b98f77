"""Fixtures that tests in several folders use; tests/conftest.py loads them."""

import os
from unittest import mock

import pytest

from ludolog import paths
from ludolog.errors import BackendError

_REAL_MODELS = paths.models_dir()  # taken before any test moves the home


@pytest.fixture(scope="session")
def tiny_gguf():
    """The path of the real SmolLM2 135M. It is fetched once, and kept with the user's models."""
    from ludolog.backends.hardware import llama_installed
    from ludolog.backends.model_store.fetch import get_model

    if not llama_installed():
        pytest.skip("llama-cpp-python is not installed")
    try:
        with mock.patch.object(paths, "models_dir", lambda: _REAL_MODELS):
            return get_model("smollm2-135m")
    except BackendError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture
def keyring_in_memory(monkeypatch):
    import keyring

    held = {}
    monkeypatch.setattr(keyring, "get_password", lambda _, account: held.get(account))
    monkeypatch.setattr(keyring, "set_password", lambda _, account, key: held.update({account: key}))
    monkeypatch.setattr(keyring, "delete_password", lambda _, account: held.pop(account))
    return held


@pytest.fixture
def other_applications(tmp_path, monkeypatch):
    """An empty home for LM Studio, Ollama and the Hugging Face cache, in place of the user's own."""
    folder = tmp_path / "user"
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("OLLAMA_MODELS", str(folder / "ollama"))
    monkeypatch.setenv("HF_HUB_CACHE", str(folder / "hub"))
    return folder
