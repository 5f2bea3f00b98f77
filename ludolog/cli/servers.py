"""The commands of `ludolog models` that save, set and test back ends."""

from contextlib import closing
from dataclasses import replace

import click

from ludolog.backends import keys, open_backend
from ludolog.backends.hosted.servers import PRESETS, check_address, provider_key, served_models
from ludolog.backends.sampling import describe_sampling
from ludolog.backends.trial_call import try_backend, works_sentence
from ludolog.cli.output import json_option, print_json, progress_listener, say
from ludolog.cli.sampling import sampling_options
from ludolog.errors import BackendError, InputError
from ludolog.settings import SamplingOptions, SavedBackend, Settings, update_settings


@click.command("test")
@click.argument("name", metavar="M")
@click.option("--api-base", metavar="URL", help="The model's server.")
@json_option
def test_command(name: str, api_base: str | None, as_json: bool) -> None:
    """Make one small call, and say what is wrong. The exit status is 0 if it works, and 3 if it fails."""
    try:
        with (
            progress_listener() as listener,
            closing(open_backend(name, api_base=api_base, on_event=listener)) as backend,
        ):
            reply = try_backend(backend, on_event=listener)
    except BackendError as error:
        if as_json:
            print_json({"model": name, "works": False, "error": str(error), "error_kind": error.kind})
        raise
    if as_json:
        facts = {"answering_model": reply.model, "seconds": reply.usage.seconds}
        print_json({"model": name, "works": True, **facts, "adjustments": list(reply.adjustments)})
    else:
        click.echo(works_sentence(backend.name, reply))


@click.command("add-server")
@click.argument("name")
@click.option(
    "--preset", type=click.Choice(list(PRESETS)), help="The kind of server, with its usual address."
)
@click.option("--api-base", metavar="URL", help="The server's address.")
@click.option("--model", metavar="SERVED", help="One of the server's models. Not needed if it has only one.")
def add_server(name: str, preset: str | None, api_base: str | None, model: str | None) -> None:
    """List a server's models, and save one of them as the back end NAME."""
    name = name.strip()
    if not name or not (preset or api_base):
        raise click.UsageError("Give a name, and --preset or --api-base.")
    provider = PRESETS[preset].provider if preset else "openai"
    address = check_address(api_base or PRESETS[str(preset)].address)
    try:
        served = served_models(
            address, keys.stored_key(keys.account_of(name)) or provider_key(provider, address)
        )
    except BackendError as error:
        if not model:
            raise
        say(str(error))
        served = [model]
    if not served:
        raise BackendError(f"{address} has no models. Load or pull one there first.", "not-found")
    if (model and model not in served) or (not model and len(served) > 1):
        click.echo("\n".join(served))
        raise InputError("Nothing was saved. Add --model with one of these names.")
    saved = SavedBackend(name, f"{provider}/{model or served[0]}", address)
    update_settings(lambda old: replace(old, backends=(*_others(old, name), saved)))
    click.echo(f"{name} is {model or served[0]} at {address}")
    say(f"`ludolog models test {name}` tries it.")


@click.command("remove-server")
@click.argument("name")
def remove_server(name: str) -> None:
    """Forget a saved back end, with its key and its sampling settings."""

    def without(old: Settings) -> Settings:
        if _others(old, name) == old.backends:
            raise InputError(f"No back end is saved as {name!r}. `ludolog models list` shows them.")
        return replace(old, backends=_others(old, name)).with_sampling(name, SamplingOptions())

    update_settings(without)
    keys.store_key(keys.account_of(name), "")


@click.command("set")
@click.argument("name", metavar="M")
@sampling_options
@click.option("--reset", is_flag=True, help="First forget what was set.")
def set_command(
    name: str, temperature: float | None, max_tokens: int | None, thinking: bool | None, reset: bool
) -> None:
    """Set a back end's temperature, reply length and thinking, for every command and the window."""
    name = name.strip()
    chosen = SamplingOptions(temperature, max_tokens, thinking).chosen()

    def change(old: Settings) -> Settings:
        kept = SamplingOptions() if reset else old.sampling.get(name, SamplingOptions())
        return old.with_sampling(name, replace(kept, **chosen))

    options = update_settings(change).sampling.get(name, SamplingOptions())
    click.echo(f"{name}: {describe_sampling(options) or 'nothing is set'}")


def _others(settings: Settings, name: str) -> tuple[SavedBackend, ...]:
    return tuple(saved for saved in settings.backends if saved.name != name)
