"""Ludolog: from an English story to a checked Prolog game.

The names in `__all__` are the public interface, described in docs/library.md. Every submodule is internal.
"""

from typing import TYPE_CHECKING

__version__ = "0.1.0"

# No name here may be a submodule's: importing the submodule would replace it. Hence `Model.formalize`.
__all__ = [
    "Answers",
    "BackendError",
    "Belief",
    "Check",
    "Choice",
    "Comparison",
    "Diagnostic",
    "Equilibrium",
    "Formalization",
    "InputError",
    "LudologError",
    "Model",
    "Outcome",
    "Project",
    "Revision",
    "SetupError",
    "Solution",
    "Sweep",
    "TooLargeError",
    "check",
    "compare",
    "convert",
    "example",
    "load",
    "query",
    "solve",
    "sweep",
]

if TYPE_CHECKING:
    from ludolog.api.files import convert, example, load
    from ludolog.api.games import check, compare, query, solve, sweep
    from ludolog.api.models import Model
    from ludolog.api.results import (
        Answers,
        Belief,
        Check,
        Choice,
        Comparison,
        Diagnostic,
        Equilibrium,
        Formalization,
        Outcome,
        Project,
        Revision,
        Solution,
        Sweep,
    )
    from ludolog.errors import BackendError, InputError, LudologError, SetupError, TooLargeError
else:

    def __getattr__(name):
        # On first use, since every command and every child process imports this package.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        homes = ("errors", "api.results", "api.games", "api.files", "api.models")
        modules = (import_module(f"ludolog.{home}") for home in homes)
        return next(getattr(module, name) for module in modules if hasattr(module, name))

    def __dir__():
        return [*__all__, "__version__"]
