"""How many layers go on a GPU, and which model is recommended. No GPU is needed."""

import pytest

from ludolog.backends.llama.devices import Device
from ludolog.backends.llama.offloading import ALL_LAYERS, choose_layers
from ludolog.backends.model_store.header import OVERHEAD_BYTES, Header
from ludolog.backends.model_store.recommending import best_that_fits

MB, GB = 10**6, 2**30
# Ten layers of 100 MB, each with 10 MB of context at 1,000 tokens, and 200 MB of output layer.
MODEL = Header("llama", "Q8_0", 1000, 1200 * MB, 100_000, True, False, 0, (100 * MB,) * 10, False)


def choose(*free, wanted=None, context=None, api="CUDA"):
    said = []
    gpus = [Device("A card", OVERHEAD_BYTES + room * MB, 8 * GB, integrated=False) for room in free]
    return choose_layers(MODEL, wanted, context, api, gpus, said.append), "".join(n.message for n in said)


@pytest.mark.parametrize(("free", "layers"), [(1300, ALL_LAYERS), (1299, 10), (530, 4), (309, 0), (0, 0)])
def test_the_layers_follow_the_free_memory(free, layers):
    chosen, said = choose(free)
    assert (chosen, "CPU" in said) == (layers, layers != ALL_LAYERS)


def test_a_longer_context_and_a_second_card_count():
    layers, said = choose(1300, context=10_000)
    assert (layers, "6 of the model's 11 layers" in said) == (6, True)
    assert [choose(650, 650)[0], choose(650, 649)[0]] == [ALL_LAYERS, 10]


def test_the_users_setting_wins():
    assert choose(0, wanted=7) == (7, "")


def test_only_a_gpu_build_complains_of_a_missing_card():
    assert choose(api="CPU") == (0, "")
    layers, said = choose(wanted=7)
    assert (layers, "finds no CUDA GPU" in said) == (0, True)


@pytest.mark.parametrize(
    ("memory", "gpu", "name"),
    [
        (32, 24, "mistral-small-24b"),
        (16, 8, "qwen3-8b"),
        (16, 4, "qwen3-4b"),
        (128, 0, "qwen3-4b"),
        (4, 0, "smollm3-3b"),
        (0.5, 0, "smollm2-360m"),
    ],
)
def test_the_best_model_that_fits_is_recommended(memory, gpu, name):
    assert best_that_fits(memory * GB, gpu * GB).name == name
