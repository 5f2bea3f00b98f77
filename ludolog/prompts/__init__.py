"""Prompt templates, grammars and worked examples."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import jinja2


@cache
def _environment() -> "jinja2.Environment":
    import jinja2

    return jinja2.Environment(
        loader=jinja2.PackageLoader("ludolog", "prompts"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def render(template: str, /, **values: object) -> str:
    """Fill `template`, a path below this folder such as "formalize/repair.j2"."""
    return _environment().get_template(template).render(**values).strip()
