"""Imports the library behind the other pages in the background, so that none is slow to open."""

from importlib import import_module

from ludolog.tasks import CancelToken, Listener

# Nothing of Qt may be among them: its classes are made on the window's thread.
_MODULES = (
    "solver.questions",
    "evaluate.side_by_side",
    "evaluate.bench_report",
    "reports.exports",
    "agents.reasoning",
    "evaluate.arena.plays",
    "evaluate.arena.deals",
    "evaluate.arena.tournaments",
    "evaluate.arena.strategy_check",
)


def preload(cancel: CancelToken, listener: Listener) -> None:
    for name in _MODULES:
        cancel.check()
        import_module(f"ludolog.{name}")
