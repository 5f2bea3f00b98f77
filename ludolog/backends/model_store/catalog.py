"""The models that Ludolog can fetch by name."""

from dataclasses import dataclass
from pathlib import Path

from ludolog import paths


@dataclass(frozen=True)
class Offer:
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

    @property
    def path(self) -> Path:
        return paths.models_dir() / f"{self.name}.gguf"

    @property
    def installed(self) -> bool:
        return self.path.is_file()


_SMOLLM2 = "HuggingFaceTB/SmolLM2-{}-Instruct"

CATALOG = {
    offer.name: offer
    for offer in (
        Offer(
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
        Offer(
            "smollm2-1.7b",
            "SmolLM2 1.7B Instruct: small; use it with the guided method",
            _SMOLLM2.format("1.7B"),
            None,
            "Q8_0",
            download_size=3_425_000_000,
            size=1_820_000_000,
            context=8192,
            bytes_per_token=196_608,
        ),
        Offer(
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
        Offer(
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
        Offer(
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

DEFAULTS = ("qwen3-4b", "smollm2-1.7b")
"""The default model, and the one that stands in where it cannot be fetched."""


def installed_default() -> Offer | None:
    return next((CATALOG[name] for name in DEFAULTS if CATALOG[name].installed), None)


def size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 999_500_000 else f"{max(size / 1e6, 1):.0f} MB"
