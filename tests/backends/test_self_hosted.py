import pytest

from ludolog.backends import is_self_hosted, open_backend
from ludolog.backends.metering import MeteredBackend
from ludolog.backends.sharing import ModelSlot, SharedBackend

OWN = "http://127.0.0.1:8080/v1"


@pytest.mark.parametrize(
    ("name", "address", "expected"),
    [
        ("ollama/qwen3", None, True),
        ("lm_studio/qwen3", None, True),
        ("openai/qwen3", OWN, True),
        ("gpt-4o", None, False),
        ("gpt-4o", OWN, False),
        ("azure/mine", OWN, False),
        ("openai/qwen3", "https://openrouter.ai/api/v1", False),
        ("openai/qwen3", "https://api.groq.com/openai/v1", False),
    ],
)
def test_a_server_of_ones_own_is_told_from_a_provider_through_any_wrapper(name, address, expected):
    backend = open_backend(name, api_base=address)
    assert is_self_hosted(MeteredBackend(SharedBackend(backend, ModelSlot(), print))) == expected
