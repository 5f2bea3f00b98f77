"""The models that Ludolog can fetch by name."""

from dataclasses import dataclass
from pathlib import Path

from ludolog import paths
from ludolog.backends.model_store.header import memory_needed

WRITTEN_BY_GGUF = ("Q8_0", "Q4_0")
"""The quantizations that the `gguf` package can write."""


@dataclass(frozen=True)
class CatalogEntry:
    name: str
    summary: str
    repository: str
    """On Hugging Face."""
    file: str | None
    """The GGUF file in it; None where the safetensors are fetched and converted."""
    quantization: str
    download_size: int
    size: int
    context: int
    bytes_per_token: int
    licence: str = "Apache-2.0"
    checkpoint: tuple[str, ...] = (
        "config.json",
        "tokenizer.json",
        "tokenizer_config.json",
        "model.safetensors",
    )
    """The files to convert, where there is no `file`."""

    @property
    def needs_quantizer(self) -> bool:
        """Whether it is converted to a form that only llama.cpp can write, by way of an eight-bit copy."""
        return self.file is None and self.quantization not in WRITTEN_BY_GGUF

    @property
    def path(self) -> Path:
        return paths.models_dir() / f"{self.name}.gguf"

    @property
    def memory(self) -> int:
        return memory_needed(self.size, self.bytes_per_token, self.context)

    @property
    def installed(self) -> bool:
        return self.path.is_file()


_SMOLLM2 = "HuggingFaceTB/SmolLM2-{}-Instruct"

CATALOG = {
    entry.name: entry
    for entry in (
        CatalogEntry(
            "qwen3-4b",
            "Qwen3 4B Instruct 2507: the default",
            "unsloth/Qwen3-4B-Instruct-2507-GGUF",
            "Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
            "Q4_K_M",
            download_size=2_500_000_000,
            size=2_500_000_000,
            context=262_144,
            bytes_per_token=147_456,
        ),
        CatalogEntry(
            "smollm3-3b",
            "SmolLM3 3B: the stand-in for the default; it can think first",
            "HuggingFaceTB/SmolLM3-3B",
            None,
            "Q4_K_M",
            download_size=6_168_000_000,
            size=1_915_000_000,
            context=65_536,
            bytes_per_token=73_728,
            checkpoint=(
                "config.json",
                "tokenizer.json",
                "chat_template.jinja",
                "model-00001-of-00002.safetensors",
                "model-00002-of-00002.safetensors",
            ),
        ),
        CatalogEntry(
            "qwen3-8b",
            "Qwen3 8B: for a GPU with 8 GB; not measured with Ludolog",
            "Qwen/Qwen3-8B-GGUF",
            "Qwen3-8B-Q4_K_M.gguf",
            "Q4_K_M",
            download_size=5_028_000_000,
            size=5_028_000_000,
            context=40_960,
            bytes_per_token=147_456,
        ),
        CatalogEntry(
            "mistral-small-24b",
            "Mistral Small 3.2 24B: for a GPU with over 16 GB; not measured with Ludolog",
            "unsloth/Mistral-Small-3.2-24B-Instruct-2506-GGUF",
            "Mistral-Small-3.2-24B-Instruct-2506-Q4_K_M.gguf",
            "Q4_K_M",
            download_size=14_300_000_000,
            size=14_300_000_000,
            context=131_072,
            bytes_per_token=163_840,
        ),
        CatalogEntry(
            "smollm2-1.7b",
            "SmolLM2 1.7B Instruct: small; it misreads many stories",
            _SMOLLM2.format("1.7B"),
            None,
            "Q8_0",
            download_size=3_425_000_000,
            size=1_820_000_000,
            context=8192,
            bytes_per_token=196_608,
        ),
        CatalogEntry(
            "smollm2-1.7b-q4",
            "SmolLM2 1.7B Instruct in four bits: quicker, with coarser weights",
            _SMOLLM2.format("1.7B"),
            None,
            "Q4_0",
            download_size=3_425_000_000,
            size=1_015_000_000,
            context=8192,
            bytes_per_token=196_608,
        ),
        CatalogEntry(
            "smollm2-360m",
            "SmolLM2 360M Instruct: for machines with little memory",
            _SMOLLM2.format("360M"),
            None,
            "Q8_0",
            download_size=726_000_000,
            size=386_000_000,
            context=8192,
            bytes_per_token=40_960,
        ),
        CatalogEntry(
            "smollm2-135m",
            "SmolLM2 135M Instruct: for tests; too small to read a story well",
            _SMOLLM2.format("135M"),
            None,
            "Q8_0",
            download_size=271_000_000,
            size=145_000_000,
            context=8192,
            bytes_per_token=23_040,
        ),
    )
}

DEFAULTS = ("qwen3-4b", "smollm3-3b")
"""The default model, and the one that stands in where it cannot be fetched."""


def installed_default() -> CatalogEntry | None:
    """The former stand-in counts too, so that a machine that has only that one still works offline."""
    return next((CATALOG[name] for name in (*DEFAULTS, "smollm2-1.7b") if CATALOG[name].installed), None)


def size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 999_500_000 else f"{max(size / 1e6, 1):.0f} MB"
