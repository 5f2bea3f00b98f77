"""Leads a local model through a game with turns or chance."""

from collections.abc import Iterator, Sequence

from ludolog.formalize.conversation import Conversation
from ludolog.formalize.guided.examples import Kind
from ludolog.formalize.guided.scripts import with_draws_compared
from ludolog.formalize.guided.skeleton import Skeleton, quoted

_QUOTE = r'" # \"" [^\n]{1,300} "\n"'
# It must not open a table of outcomes, whose keys it would then offer as moves.
_FIRST_LINE = r'" " ([^\n{#]{1,200} | word " = " ("draw(" | "{" [^(\n]) [^\n]{1,200}) "\n"'
_FIRST_DRAW = r'" " word " = draw(" [^\n]{1,200} "\n"'


def written_script(conversation: Conversation, story: str) -> str:
    """The model writes `play` as it would any function. Held to a stricter form, it writes nonsense.

    It quotes the story above each step, which helps it with turns and misleads it with chance.
    """
    skeleton = _opened(conversation, "turns", story)
    skeleton.write("", _QUOTE, limit=200)
    skeleton.write("   ", _FIRST_LINE, limit=200)
    return _completed(skeleton)


def unquoted_script(conversation: Conversation, story: str) -> str:
    """Another reading of a game in turns, after the examples with chance."""
    return next(chance_scripts(conversation, story, only_if_first=False))


def chance_scripts(conversation: Conversation, story: str, *, only_if_first: bool) -> Iterator[str]:
    """With `only_if_first`, there is none unless the model puts something before the first move."""
    skeleton = _opened(conversation, "chance", story)
    opening = skeleton.text
    if "choose" in skeleton.write("", _FIRST_LINE, limit=200) and only_if_first:
        return
    script = _completed(skeleton)
    yield script
    if "draw(" not in script:
        skeleton.text = opening
        skeleton.write("", _FIRST_DRAW, limit=200)
        yield _completed(skeleton)


def drawn_state(conversation: Conversation, story: str, players: Sequence[str], chances: str) -> str:
    """The line that draws one of `chances`. Asked in words who sees it, a small model says that all do."""
    skeleton = Skeleton(conversation, "chance", story)
    start = f"state = draw({{{chances}}}, seen_by=["
    groups = [f"{quoted(group)[1:]})\n" for group in ([], players, *([name] for name in players))]
    opening = f"players = {quoted(players)}\ndef play():\n    "
    return start + groups[skeleton.pick(opening + start, groups)].rstrip()


def _opened(conversation: Conversation, kind: Kind, story: str) -> Skeleton:
    skeleton = Skeleton(conversation, kind, story)
    skeleton.players()
    skeleton.add("def play():\n   ")
    return skeleton


def _completed(skeleton: Skeleton) -> str:
    skeleton.write("", stop=("```", "\n\n\n", "\ndef ", "\nprint", "\n#"), limit=800)
    skeleton.give_letters_values()
    return with_draws_compared(skeleton.text)
