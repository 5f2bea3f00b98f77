"""Offers to install SWI-Prolog with the system's package manager, where Ludolog cannot fetch it."""

import subprocess
import sys

import click

from ludolog.solver import runtime
from ludolog.solver.system_prolog import install_command


def offer_to_install_prolog() -> None:
    """Ask only at a terminal. Whoever next needs SWI-Prolog finds it, or says how to get it."""
    if runtime.can_fetch() or not (sys.stdin and sys.stdin.isatty()) or runtime.find_swipl():
        return
    command = install_command()
    question = f"Ludolog needs SWI-Prolog. This command installs it:\n\n    {command}\n\nRun it now?"
    if command and click.confirm(question, default=True, err=True):
        subprocess.run(command, shell=True, check=False)
        runtime.swipl_version.cache_clear()  # an old one may have been replaced
