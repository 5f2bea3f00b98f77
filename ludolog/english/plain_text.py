"""A story without its markup, and with its numbers written plainly."""

import re
import unicodedata
from functools import lru_cache

from ludolog.english.latex import without_latex
from ludolog.english.markup import without_html, without_markdown
from ludolog.english.number_forms import with_plain_numbers
from ludolog.english.rewriting import Rewritten
from ludolog.english.words import plain

_INVISIBLE = "[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff\ufdd0-\ufdef\x00-\x08\x0e-\x1f]"
_THIN_GROUPS = r"(?<![\d.,])\d{1,3}(?:[\xa0\u202f\u2009]\d{3})+(?!\d)"


@lru_cache(maxsize=32)
def plain_text(story: str) -> Rewritten:
    """`readable`, with the way back to the story's own offsets."""
    text = Rewritten.of(story).sub(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]", "\n")
    text = text.sub(r"(\s{200})\s+", r"\1")
    text = without_html(text).sub(_INVISIBLE, "")
    text = text.sub(r"\w[\u0300-\u036f]+|[ﬀ-ﬆ]", lambda found: unicodedata.normalize("NFKC", found[0]))
    text = text.sub(_THIN_GROUPS, lambda found: re.sub(r"\D", "", found[0]))
    text = without_markdown(without_latex(text))
    text = with_plain_numbers(Rewritten(plain(text.text), text.starts, text.ends))
    return text.sub(r"(?<! ) +$", "").sub(r"(?<=\n\n)\n+", "").sub(r"\A\n+|\n+\Z", "")


def readable(story: str) -> str:
    """The story for a model to read: no markup, comments or links; formulas and numbers in plain notation.

    Lists keep their indentation. Tables in LaTeX or HTML are redrawn with bars.
    """
    return plain_text(story).text
