"""All that one reading of a story has settled before it goes through the sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from ludolog.formalize.rules.asking import Asker
from ludolog.formalize.rules.cast import Cast, Key
from ludolog.formalize.rules.referents import Referents
from ludolog.formalize.rules.story import Story


@dataclass(frozen=True)
class Scene:
    story: Story
    cast: Cast
    ask: Asker
    referents: Referents
    option_words: Sequence[Sequence[Key]]
    """Where options are shared: all the words that the story uses for each."""
    order: tuple[int, ...]
    """The order of the players in a bare list of payoffs."""

    @property
    def size(self) -> int:
        return len(self.cast.players)
