import json

import pytest
from click.testing import CliRunner

from ludolog.cli import cli
from ludolog.settings import SamplingOptions, SavedBackend, load_settings
from tests.loopback import Failure, Loopback, Raw

pytestmark = pytest.mark.usefixtures("other_applications")


def models(*words):
    return CliRunner().invoke(cli, ["models", *words], catch_exceptions=False)


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        ("Ready.", 0, "openai/m works"),
        (Failure(401), 3, "wants a key"),
        (Failure(404), 3, "It serves big, small"),
        (Raw("<html>Sign in</html>"), 3, "Check the address"),
    ],
)
def test_a_test_says_what_is_wrong(answer, status, words):
    with Loopback(answer, models=["small", "big"]) as server:
        result = models("test", "openai/m", "--api-base", server.url)
    assert (result.exit_code, words in result.output) == (status, True)


def test_a_server_is_listed_saved_set_and_removed():
    with Loopback(models=["org/big", "small"]) as server:
        add = ("add-server", "lab", "--preset", "vllm", "--api-base", server.url)
        undecided = models(*add)
        assert (undecided.exit_code, undecided.stdout.split()) == (2, ["org/big", "small"])
        assert (models(*add, "--model", "huge").exit_code, load_settings().backends) == (2, ())
        assert models(*add, "--model", "org/big").exit_code == 0
        models("set", "lab", "--temperature", "0.5")
        assert models("set", "lab", "--max-tokens", "9").stdout == "lab: temperature 0.5, 9 tokens\n"
        assert json.loads(models("test", "lab", "--json").stdout)["works"]
    assert [server.requests[0][name] for name in ("model", "temperature", "max_tokens")] == [
        "org/big",
        0.5,
        9,
    ]
    assert load_settings().backends == (SavedBackend("lab", "hosted_vllm/org/big", server.url),)
    assert json.loads(models("list", "--json").stdout)["backends"][0]["name"] == "lab"
    assert models("set", "lab", "--temperature", "nan").exit_code == 2
    assert load_settings().sampling == {"lab": SamplingOptions(0.5, 9)}
    assert [models("remove-server", "lab").exit_code for _ in range(2)] == [0, 2]
    assert (load_settings().backends, load_settings().sampling) == ((), {})


def test_a_server_that_lists_nothing_is_saved_only_with_a_named_model():
    with Loopback() as server:
        assert models("add-server", "lab", "--api-base", server.url).exit_code == 3
        assert models("add-server", "lab", "--api-base", server.url, "--model", "m").exit_code == 0
    assert load_settings().backends[0].model == "openai/m"
