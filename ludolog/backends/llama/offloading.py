"""How many of a model's layers go on the GPU."""

from collections.abc import Sequence

from ludolog.backends.llama.devices import Device
from ludolog.backends.model_store.catalog import size_text
from ludolog.backends.model_store.header import OVERHEAD_BYTES, TYPICAL_CONTEXT, Header
from ludolog.tasks import Listener, Notice

ALL_LAYERS = -1


def layers_that_fit(header: Header, free: int, context: int | None) -> int:
    """llama.cpp counts the output layer as one, and moves it first; then the others from the last down."""
    tokens = context or min(header.context, TYPICAL_CONTEXT)
    context_share = header.bytes_per_token * tokens // max(len(header.layer_sizes), 1)
    output = header.size - sum(header.layer_sizes)
    room = free - OVERHEAD_BYTES
    for count, size in enumerate([output, *(size + context_share for size in reversed(header.layer_sizes))]):
        room -= size
        if room < 0:
            return count if count > 1 else 0  # the output layer alone gains nothing
    return ALL_LAYERS


def choose_layers(
    header: Header, wanted: int | None, context: int | None, api: str, gpus: Sequence[Device], tell: Listener
) -> int:
    """`wanted` is the user's setting, and `api` what llama.cpp was built for."""
    if not gpus:
        if api != "CPU":
            tell(
                Notice(
                    f"llama.cpp is built for {api}, but finds no {api} GPU, so the model runs on the CPU. "
                    "If there is one, check its driver."
                )
            )
        return 0
    if wanted is not None:
        return wanted
    if not any(gpu.total for gpu in gpus):  # some drivers do not say
        return ALL_LAYERS
    free = sum(gpu.free for gpu in gpus)
    layers = layers_that_fit(header, free - OVERHEAD_BYTES * (len(gpus) - 1), context)
    if layers != ALL_LAYERS:
        held = f"{layers} of the model's {len(header.layer_sizes) + 1} layers" if layers else "too little"
        tell(
            Notice(
                f"{gpus[0].name} has {size_text(free)} free, which holds {held}"
                + (". The rest runs on the CPU." if layers else " of the model. It runs on the CPU.")
            )
        )
    return layers
