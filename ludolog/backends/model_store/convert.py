"""Turns a SmolLM checkpoint (safetensors) into a GGUF file, a tensor at a time."""

import json
import os
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from ludolog.backends.hardware import wait_for_llama
from ludolog.backends.model_store.catalog import WRITTEN_BY_GGUF
from ludolog.backends.model_store.quantizing import quantize
from ludolog.errors import BackendError
from ludolog.tasks import NEVER, CancelToken, Listener, Progress, ignore

_STORED_TYPES = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
_PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "smaug-bpe"}


@dataclass(frozen=True)
class _Tensor:
    name: str
    """Its name in the GGUF file."""
    stored_type: str
    shape: tuple[int, ...]
    file: Path
    offset: int


def convert(
    source: Path, target: Path, quantization: str, *, cancel: CancelToken = NEVER, on_event: Listener = ignore
) -> None:
    """Write `target` whole or not at all. `quantization` is llama.cpp's name for it, such as "Q4_K_M"."""
    if quantization in WRITTEN_BY_GGUF:
        _write(source, target, quantization, cancel, on_event)
        return
    eight_bits = source / "eight-bits" / target.name
    eight_bits.parent.mkdir(exist_ok=True)
    draft = target.with_name(target.name + ".part")
    try:
        _write(source, eight_bits, "Q8_0", cancel, on_event)
        wait_for_llama(cancel, on_event)
        on_event(Progress(f"Compressing {target.stem} to {quantization}"))
        quantize(eight_bits, draft, quantization, cancel)
        draft.replace(target)
    finally:
        eight_bits.unlink(missing_ok=True)
        draft.unlink(missing_ok=True)


def _write(source: Path, target: Path, quantization: str, cancel: CancelToken, on_event: Listener) -> None:
    draft = target.with_name(target.name + ".part")
    try:
        config = _read_json(source / "config.json")
        files = sorted(source.glob("*.safetensors"))
        tensors = [tensor for file in files for tensor in _list_tensors(file, config["num_hidden_layers"])]
        writer = gguf.GGUFWriter(draft, config.get("model_type", "llama"))
        with closing(writer):
            writer.add_name(target.stem)
            writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantization}"])
            _add_shape(writer, config)
            _add_tokenizer(writer, source, config)
            for tensor in tensors:
                _declare(writer, tensor, _type_of(tensor, quantization))
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_ti_data_to_file()
            for done, tensor in enumerate(tensors):
                cancel.check()
                on_event(Progress(f"Converting {target.stem}", done, len(tensors)))
                weights = _in_llama_order(tensor.name, _read(tensor), config)
                writer.write_tensor_data(gguf.quants.quantize(weights, _type_of(tensor, quantization)))
            writer.flush()
            os.fsync(writer.fout[0].fileno())
        draft.replace(target)
    except (KeyError, ValueError, TypeError, AttributeError) as error:
        raise BackendError(
            f"The files of {target.stem} are damaged ({error}). Delete {source} and get it again.", "bad-file"
        ) from error
    finally:
        draft.unlink(missing_ok=True)


def _read_json(path: Path) -> Any:
    return json.loads(path.read_text("utf-8"))


def _list_tensors(path: Path, layers: int) -> list[_Tensor]:
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(min(header_size, 2**26)))
    header.pop("__metadata__", None)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    return [
        _Tensor(
            names[name.removesuffix(".weight")] + ".weight",
            entry["dtype"],
            tuple(entry["shape"]),
            path,
            8 + header_size + entry["data_offsets"][0],
        )
        for name, entry in header.items()
    ]


def _type_of(tensor: _Tensor, quantization: str) -> Any:
    if len(tensor.shape) == 1:
        return gguf.GGMLQuantizationType.F32
    # The embedding doubles as the output layer, where four bits cost much accuracy and save little.
    is_vocabulary = tensor.name in ("token_embd.weight", "output.weight")
    return gguf.GGMLQuantizationType["Q8_0" if is_vocabulary else quantization]


def _declare(writer: Any, tensor: _Tensor, kind: Any) -> None:
    byte_shape = gguf.quant_shape_to_byte_shape(tensor.shape, kind)
    writer.add_tensor_info(tensor.name, byte_shape, np.dtype(np.uint8), int(np.prod(byte_shape)), kind)


def _read(tensor: _Tensor) -> NDArray[np.float32]:
    count = int(np.prod(tensor.shape))
    stored = np.fromfile(tensor.file, _STORED_TYPES[tensor.stored_type], count, offset=tensor.offset)
    if tensor.stored_type == "BF16":  # the upper half of a 32-bit float
        stored = np.left_shift(stored, 16, dtype=np.uint32).view(np.float32)
    return stored.astype(np.float32, copy=False).reshape(tensor.shape)


def _in_llama_order(name: str, weights: NDArray[np.float32], config: dict[str, Any]) -> NDArray[np.float32]:
    """Transformers keeps each head's rotary pairs in two halves; llama.cpp wants them side by side."""
    if ".attn_q." in name:
        heads = config["num_attention_heads"]
    elif ".attn_k." in name:
        heads = config["num_key_value_heads"]
    else:
        return weights
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _add_shape(writer: Any, config: dict[str, Any]) -> None:
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _add_tokenizer(writer: Any, source: Path, config: dict[str, Any]) -> None:
    tokenizer = _read_json(source / "tokenizer.json")
    texts = {number: text for text, number in tokenizer["model"]["vocab"].items()}
    texts |= {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    kinds = {
        token["id"]: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for token in tokenizer["added_tokens"]
    }
    numbers = range(config["vocab_size"])
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[writer.arch])
    writer.add_token_list([texts[number] for number in numbers])
    writer.add_token_types([kinds.get(number, gguf.TokenType.NORMAL) for number in numbers])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    template = source / "chat_template.jinja"
    writer.add_chat_template(
        template.read_text("utf-8")
        if template.exists()
        else _read_json(source / "tokenizer_config.json")["chat_template"]
    )
