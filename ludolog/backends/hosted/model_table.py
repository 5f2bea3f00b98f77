"""What litellm's table says of hosted models. The file is read by itself, since litellm is slow to import."""

import difflib
import importlib.util
import json
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from typing import Any

_PAPERS_MODEL = "gpt-4o"
_WARNING_TIME = timedelta(days=365)
_MOST_SUCCESSORS = 10


@cache
def _table() -> Mapping[str, Mapping[str, Any]]:
    package = importlib.util.find_spec("litellm")
    assert package and package.origin
    path = Path(package.origin).with_name("model_prices_and_context_window_backup.json")
    table: dict[str, Mapping[str, Any]] = json.loads(path.read_bytes())
    return table


def facts_of(model: str) -> Mapping[str, Any]:
    """The model's row, which is empty for most servers."""
    return _table().get(model) or _table().get(model.partition("/")[2]) or {}


def price(model: str, prompt_tokens: int, completion_tokens: int) -> float | None:
    facts = facts_of(model)
    rates = facts.get("input_cost_per_token"), facts.get("output_cost_per_token")
    if rates[0] is None or rates[1] is None:
        return None
    return float(prompt_tokens * rates[0] + completion_tokens * rates[1])


def similar_names(model: str, others: Sequence[str]) -> list[str]:
    known = [name for name, facts in _table().items() if facts.get("mode") == "chat"]
    return difflib.get_close_matches(model.lower(), [*others, *known], 1, 0.75)


def lasting_model(model: str = _PAPERS_MODEL) -> str:
    """The model or, if it has a date of retirement, the successor that the table names in the end."""
    for _ in range(_MOST_SUCCESSORS):
        facts = facts_of(model)
        if not facts.get("deprecation_date") or not facts.get("successor_model"):
            break
        model = facts["successor_model"]
    return model


def retirement_warning(model: str, today: date | None = None) -> str | None:
    """For a model that is retired, or will be within a year."""
    today = today or date.today()
    day = facts_of(model).get("deprecation_date")
    if not day or day > (today + _WARNING_TIME).isoformat():
        return None
    successor = lasting_model(model)
    advice = f"Its successor is {successor}." if successor != model else "Choose another for lasting work."
    return f"{model} {'retires' if day > today.isoformat() else 'was due to retire'} on {day}. {advice}"
