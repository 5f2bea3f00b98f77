"""Which model of the catalog suits this machine."""

from ludolog.backends.hardware import fit, llama_build, total_memory
from ludolog.backends.model_store.catalog import CATALOG, CatalogEntry

_NEED_A_GPU = ("mistral-small-24b", "qwen3-8b")
"""Best first. A processor takes too long over them, whatever its memory."""
_FOR_ANY_MACHINE = ("qwen3-4b", "smollm3-3b", "smollm2-1.7b-q4", "smollm2-360m")


def best_that_fits(memory: int, gpu_memory: int) -> CatalogEntry:
    """A large model must fit on the GPU whole. The last one is named even where nothing fits."""
    fitting = [name for name in _NEED_A_GPU if fit(CATALOG[name].memory, gpu_memory) != "too large"]
    fitting += [name for name in _FOR_ANY_MACHINE if fit(CATALOG[name].memory, memory) == "fits"]
    return CATALOG[next(iter(fitting), _FOR_ANY_MACHINE[-1])]


def recommended_model() -> CatalogEntry:
    """It asks llama.cpp for its GPUs in a child process, so keep it off the window's thread."""
    build = llama_build()
    return best_that_fits(total_memory(), build.gpu_memory if build else 0)
