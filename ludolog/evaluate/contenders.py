"""A model with a method: which method `auto` means in a comparison, and what a column is called."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ludolog.backends.protocol import Backend
from ludolog.errors import Cancelled, LudologError
from ludolog.formalize.methods import resolve_method

AUTO = "auto"


@dataclass(frozen=True)
class Contender:
    model: str
    method: str = AUTO


class OpenedOnce:
    """Opens each back end at most once, and repeats the error of one that cannot be opened."""

    def __init__(self, open_backend: Callable[[str], Backend]) -> None:
        self._open = open_backend
        self._opened: dict[str, Backend | LudologError] = {}

    def __call__(self, name: str) -> Backend:
        found = self._attempt(name)
        if isinstance(found, LudologError):
            raise found
        return found

    def usable(self, names: Iterable[str]) -> dict[str, Backend]:
        attempts = ((name, self._attempt(name)) for name in names)
        return {name: found for name, found in attempts if not isinstance(found, LudologError)}

    def _attempt(self, name: str) -> Backend | LudologError:
        if name not in self._opened:
            try:
                self._opened[name] = self._open(name)
            except Cancelled:
                raise
            except LudologError as error:
                self._opened[name] = error
        return self._opened[name]


def with_one_method(contenders: Sequence[Contender], backends: OpenedOnce) -> list[Contender]:
    """Every `auto` becomes the same method: `guided` if any of the models needs it, since all can use it."""
    undecided = backends.usable(who.model for who in contenders if who.method == AUTO)
    method = (
        "guided" if any(resolve_method(AUTO, found) == "guided" for found in undecided.values()) else "repair"
    )
    return [replace(who, method=method) if who.method == AUTO else who for who in contenders]


def main_method(contender: Contender, methods_used: Mapping[str, int]) -> str:
    """The planned method, unless another made every answer."""
    if methods_used and contender.method not in methods_used:
        return max(methods_used, key=methods_used.__getitem__)
    return "unknown" if contender.method == AUTO else contender.method


def column_title(contender: Contender, methods_used: Mapping[str, int], without_model: int) -> str:
    """ "smollm2-135m, guided (3 by repair, 29 without a model)": what really ran, whatever was planned."""
    method = main_method(contender, methods_used)
    remarks = [f"{count} by {other}" for other, count in methods_used.items() if other != method]
    remarks += [f"{without_model} without a model"] * bool(without_model)
    title = f"{contender.model}, {method}"
    return f"{title} ({', '.join(remarks)})" if remarks else title


def methods_remark(methods_by_model: Mapping[str, set[str]]) -> str | None:
    """A warning, if the answers were not all made by one method."""
    known = {model: sorted(methods) for model, methods in methods_by_model.items() if methods}
    distinct = set(map(tuple, known.values()))
    if len(distinct) < 2:
        shared = next(iter(distinct), ())
        return (
            f"The methods differ: {' and '.join(shared)}. Each column names its own." if shared[1:] else None
        )
    listed = "; ".join(f"{model} ran {' and '.join(methods)}" for model, methods in known.items())
    return f"The methods differ: {listed}. A gap may come from the method, and not from the model."
