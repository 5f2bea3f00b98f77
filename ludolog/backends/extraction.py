"""Finds the Prolog program in a reply. It removes what surrounds the program, and never mends it."""

import re
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ludolog.backends.reply_parsing import fenced_blocks, without_thoughts

_OTHER_LANGUAGES = {"bash", "sh", "shell", "console", "python", "json", "markdown", "md", "latex"}
_HEAD = re.compile(
    r"(?:^|(?<=\.[ \t]))[ \t]{0,40}([a-z]\w{0,80})(?:\([^\n]{0,2000}?\))?[ \t]{0,9}(?::-|\.(?=\s|%|\Z))", re.M
)
_CLAUSE_START = re.compile(r"\s*([a-z]\w*(\(|\s*:-)|:-|%|/\*|//)")
_CLAUSE_END = re.compile(r"\.\s*(%.*|//.*)?$")
_PROSE = re.compile(r"\s*([A-Z][\w'’]*[,!:]?( [\w'’\"`(]|$)|#|\*\*|[-*] |\d+\. |\?-|-{3})")
# A mark stands at the start or end of a line, or beside a clause; `@<` and the like are comparisons.
_MARK = re.compile(r"^[ \t]{0,40}@+(?![<>=@])[ \t]?|(?<![=\\@])@+[ \t]*$", re.M)
_INLINE_MARK = re.compile(r"(?<=\s)@(?= ?(?:[a-z]\w{0,80}\(|:-|%))|(?<=\)\.) ?@")


@dataclass(frozen=True)
class Extraction:
    program: str
    """Empty if the reply holds none."""
    closed: bool = False
    """A fence ended it, so it is whole even if the reply was cut off later."""


def extract_prolog(reply: str, wanted: Collection[str]) -> Extraction:
    """`wanted` names the predicates that the program is expected to define."""
    text = without_thoughts(reply.replace("\r\n", "\n"))
    blocks = [block for block in fenced_blocks(text) if block.language not in _OTHER_LANGUAGES]
    codes = [textwrap.dedent(_MARK.sub("", textwrap.dedent(block.text))).strip() for block in blocks]
    programs = [code for code in codes if _heads(code)]
    labelled = [code for code, block in zip(codes, blocks, strict=True) if block.language == "prolog"]
    if programs:
        program = _assemble(programs, wanted)
    elif loose := _unfenced(text):
        return Extraction(loose + "\n")
    else:  # no clause can be made out, but the solver can say what is wrong with it
        program = max(labelled, key=len, default="")
    return Extraction(program and program + "\n", bool(program) and all(block.closed for block in blocks))


def _heads(code: str) -> set[str]:
    lines = (line for line in code.splitlines() if not line.lstrip().startswith(("?-", "%")))
    heads: set[str] = set()
    in_clause = False
    for line in lines:
        if not in_clause:
            heads.update(_HEAD.findall(line))
        in_clause = line.partition("%")[0].rstrip().endswith((":-", ",", ";", "->"))
    return heads - {"true", "false", "yes", "no"}


def _assemble(codes: Sequence[str], wanted: Collection[str]) -> str:
    """Several blocks are one program in parts, or a whole program beside drafts, excerpts and examples."""
    heads = [_heads(code) for code in codes]
    core = set(wanted) & set().union(*heads)
    whole = [index for index, defined in enumerate(heads) if core <= defined]
    if whole:
        most = max(len(heads[index]) for index in whole)
        # A later whole program is a correction, unless it is much the smaller and so only an excerpt.
        main = max(index for index in whole if len(heads[index]) * 3 >= most * 2)
        others = [index for index, defined in enumerate(heads) if not defined & heads[main]]
        parts = [main]
    else:
        parts = [index for index, defined in enumerate(heads) if defined & core]
        others = [index for index in range(len(codes)) if index not in parts]
    called = set(re.findall(r"[a-z]\w*", "\n".join(codes[index] for index in parts)))
    parts += [index for index in others if heads[index] & called - {"game", "holds"}]
    return "\n\n".join(dict.fromkeys(codes[index] for index in sorted(parts)))


def _unfenced(text: str) -> str:
    kept: list[str] = []
    in_clause = in_comment = False
    for line in _MARK.sub("", _INLINE_MARK.sub("\n", text)).splitlines():
        if line.lstrip().startswith(("```", "~~~")):
            continue
        starts = _CLAUSE_START.match(line)
        is_prose = _PROSE.match(line) and not (in_clause and line[:1].isspace())
        if in_comment or starts or (kept and not is_prose):
            kept.append(line)
        in_comment = (in_comment or "/*" in line) and "*/" not in line
        if line.strip() and not line.lstrip().startswith("%"):
            in_clause = bool(starts or in_clause) and not _CLAUSE_END.search(line)
    program = textwrap.dedent("\n".join(kept)).strip()
    return program if _heads(program) else ""
