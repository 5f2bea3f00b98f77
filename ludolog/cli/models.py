"""`ludolog models`: the library of local models, and saved back ends."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from ludolog.backends import default_model
from ludolog.backends.hardware import fit, total_memory
from ludolog.backends.model_store.catalog import size_text
from ludolog.backends.model_store.fetch import get_model
from ludolog.backends.model_store.local_models import LocalModel, add_models, list_models
from ludolog.backends.model_store.recommending import recommended_model
from ludolog.backends.sampling import describe_sampling
from ludolog.cli.output import json_option, print_json, print_table, progress_listener, say
from ludolog.cli.servers import add_server, remove_server, set_command, test_command
from ludolog.settings import load_settings


@click.group()
def command() -> None:
    """List, download, add, set and test models and servers."""


for subcommand in (add_server, remove_server, set_command, test_command):
    command.add_command(subcommand)


@command.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """Show the library, with what LM Studio, Ollama and the Hugging Face cache hold."""
    with progress_listener() as listener:
        settings = load_settings(listener)
    models = list_models(settings)
    if as_json:
        print_json(
            {
                "default": default_model(),
                "recommended": recommended_model().name,
                "models": [_as_json(model) for model in models],
                "backends": [asdict(saved) for saved in settings.backends],
                "sampling": {name: options.chosen() for name, options in settings.sampling.items()},
            }
        )
        return
    _print(models)
    if settings.backends:
        rows = [(saved.name, saved.model, saved.api_base or "") for saved in settings.backends]
        print_table(("Saved back end", "Model", "Address"), rows)
    if settings.sampling:
        chosen = [(name, describe_sampling(options)) for name, options in settings.sampling.items()]
        print_table(("Back end", "Sampling"), chosen)
    best = recommended_model().name
    say(f"The default is {default_model()}, and the best that fits this machine is {best}.")
    say("`ludolog models get NAME` downloads a model.")


@command.command()
@click.argument("name")
def get(name: str) -> None:
    """Download a model of the library, or go on with a stopped download. Prints its path."""
    with progress_listener() as listener:
        path = get_model(name, on_event=listener)
    click.echo(path)


@command.command()
@click.argument("path", type=click.Path(path_type=Path))
def add(path: Path) -> None:
    """Add a .gguf file, or every model below a folder. Nothing is copied."""
    _print(add_models(path))


def _print(models: Sequence[LocalModel]) -> None:
    total = total_memory()
    print_table(
        ("Name", "Where", "Size", "Quantization", "Context", "Memory"),
        (
            (
                model.name,
                model.source,
                size_text(model.size),
                model.quantization,
                f"{model.context:,}",
                f"{size_text(model.memory)}, {fit(model.memory, total)}",
            )
            for model in models
        ),
    )


def _as_json(model: LocalModel) -> dict[str, object]:
    return {
        "name": model.name,
        "installed": model.installed,
        "path": model.path and str(model.path),
        "source": model.source,
        "size": model.size,
        "quantization": model.quantization,
        "context": model.context,
        "memory": model.memory,
        "fit": fit(model.memory, total_memory()),
        "thinks": model.thinks,
    }
