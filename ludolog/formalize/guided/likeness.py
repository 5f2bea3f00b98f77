"""How like a story some texts are, by the words that they share."""

import math
from collections import Counter
from collections.abc import Sequence

from ludolog.english import stem, words

_IN_EVERY_GAME = {stem(word) for word in ("game", "play", "player", "choose", "decide", "get", "payoff")}
_TOPIC_WEIGHT = 3


def likeness(story: str, examples: Sequence[tuple[str, str]]) -> list[float]:
    """For each of `examples`, its topics and its text: the cosine of the stems, where rarer count more."""
    texts = [_stems(topics) * _TOPIC_WEIGHT + _stems(text) for topics, text in examples]
    spread = Counter(found for text in texts for found in set(text))

    def unit_vector(text: Sequence[str]) -> dict[str, float]:
        weights = {
            found: math.sqrt(count) * math.log(1 + (len(texts) / spread[found] if found in spread else 1))
            for found, count in Counter(text).items()
        }
        length = math.hypot(*weights.values())
        return {found: weight / length for found, weight in weights.items()}

    own = unit_vector(_stems(story))
    return [sum(own.get(found, 0) * weight for found, weight in unit_vector(text).items()) for text in texts]


def _stems(text: str) -> list[str]:
    stems = (stem(word.text) for word in words(text) if word.is_content and word.text.isalpha())
    return [found for found in stems if len(found) > 1 and found not in _IN_EVERY_GAME]
