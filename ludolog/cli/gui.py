"""`ludolog gui`: the window."""

from pathlib import Path

import click


@click.command("gui")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path | None) -> None:
    """Open the window, on FILE (a project, program, Gambit file or story) or on an example."""
    from ludolog.cli.prolog_offer import offer_to_install_prolog
    from ludolog.gui.app.launch import launch

    offer_to_install_prolog()
    raise SystemExit(launch(file))
