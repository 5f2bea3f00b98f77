"""Turns the phrases of a listing into options with short, distinct names."""

from ludolog.english import related
from ludolog.english.words import DETERMINERS, NEGATIONS, PREPOSITIONS, PRONOUNS, word_set
from ludolog.formalize.rules.cast import Option, keys_of
from ludolog.formalize.rules.story import Story, Token, Tokens
from ludolog.formalize.rules.vocabulary import LIGHT_VERBS

_LONGEST_NAME = 4
_UNSAID = DETERMINERS | PRONOUNS | word_set("\" ' all")


def _distinctive(tokens: Tokens, others: Tokens) -> list[Token]:
    return [t for t in tokens if t.is_content and not any(related(t.text, other.text) for other in others)]


def _goes_with_rival(story: Story, word: Token, own: Tokens, rivals: Tokens) -> bool:
    """Whether `word` elsewhere stands next to another option, as "harvest" does in "a late harvest"."""
    rival_words = _distinctive(rivals, own)
    for sentence in story.sentences:
        kept = [t for t in sentence if t.is_content or t.text not in DETERMINERS | {"to", "for"}]
        for index, token in enumerate(kept):
            if token is not word and related(token.text, word.text):
                near = kept[max(0, index - 1) : index + 2]
                if any(related(t.text, rival.text) for t in near for rival in rival_words):
                    return True
    return False


def _recurs(story: Story, word: Token) -> bool:
    return any(t.start > word.end and related(t.text, word.text) for s in story.sentences for t in s)


def without_strays(story: Story, phrases: list[Tokens]) -> list[Tokens]:
    """Drop first items that never come up again where the rest do: they only led into the list."""
    recurs = [
        any(t.is_content and t.text not in LIGHT_VERBS and _recurs(story, t) for t in phrase)
        for phrase in phrases
    ]
    strays = recurs.index(True) if True in recurs else 0
    return phrases[strays:] if all(recurs[strays:]) and len(phrases) - strays > 1 else phrases


def _echoes(story: Story, tokens: Tokens, rivals: Tokens) -> int:
    """How often the most used of these words comes up again."""
    later = [
        token for sentence in story.sentences for token in sentence if tokens and token.start > tokens[-1].end
    ]
    return max(
        (sum(related(t.text, word.text) for t in later) for word in _distinctive(tokens, rivals)), default=0
    )


def _shortened(story: Story, kept: list[Token], rivals: Tokens) -> list[Token]:
    """Keep what comes before a preposition, or after it if the story goes on to use that."""
    for index, token in enumerate(kept[:-1]):
        said = [t for t in kept[:index] if t.is_content and t.text not in LIGHT_VERBS]
        if said and (token.text in (PREPOSITIONS - {"with"}) | {"and"} or len(said) >= _LONGEST_NAME):
            head, tail = kept[:index], kept[index + 1 :]
            kept = (
                tail
                if token.text in ("for", "on", "of")
                and _echoes(story, tail, rivals) > _echoes(story, head, rivals)
                else head
            )
            break
    recurring = [
        index for index, token in enumerate(kept) if _distinctive([token], rivals) and _recurs(story, token)
    ]
    if recurring and len(kept) > 2 and not any(token.text in NEGATIONS | {"-", "with"} for token in kept):
        return kept[recurring[0] : recurring[-1] + 1]
    return kept


def _name(story: Story, tokens: Tokens, whole: bool, rivals: Tokens) -> str:
    kept = [token for token in tokens if token.is_content or token.text not in _UNSAID]
    while len(kept) > 1 and kept[0].text in PREPOSITIONS | word_set("focus focuses going"):
        kept = kept[1:]
    kept = kept if whole else _shortened(story, kept, rivals)
    name = ""
    for previous, token in zip([None, *kept], kept, strict=False):
        gap = "" if previous is None or previous.end == token.start else " "
        name += gap + story.text[token.start : token.end]
    opens_sentence = bool(kept) and any(sentence[0] is kept[0] for sentence in story.sentences if sentence)
    return name.lower() if opens_sentence else name


def option_from(story: Story, phrase: Tokens, *, whole: bool = False, rivals: Tokens = ()) -> Option:
    return Option(_name(story, phrase, whole, rivals), keys_of(phrase))


def denial(option: Option) -> Option:
    return Option(f"not {option.name}", tuple((word, not affirmed) for word, affirmed in option.keys))


def _without_common_words(story: Story, phrase: Tokens, rivals: Tokens) -> Tokens:
    """A word at either end of one option may belong to all: "harvest early or late"."""
    for at, token in reversed(list(enumerate(phrase))[1:-1]):
        before, after = _echoes(story, phrase[:at], rivals), _echoes(story, phrase[at + 1 :], rivals)
        if token.text == "for" and after >= before > 0:  # "a vote for grey or yellow"
            phrase = phrase[at + 1 :]
            break
    for edge in (0, -1, 0, -1):
        own = _distinctive(phrase, rivals)
        content = [token for token in phrase if token.is_content]
        if len(own) > 1 and own[edge] is content[edge] and _goes_with_rival(story, own[edge], phrase, rivals):
            at = phrase.index(own[edge])
            phrase = phrase[at + 1 :] if edge == 0 else phrase[:at]
    return phrase


def options_from(story: Story, listed: list[Tokens]) -> tuple[Option, ...]:
    """One option for each phrase, or none if they cannot be told apart."""
    rivals = [[token for other in listed if other is not phrase for token in other] for phrase in listed]
    phrases = [
        _without_common_words(story, phrase, others) for phrase, others in zip(listed, rivals, strict=True)
    ]
    for whole in (False, True):
        options = [
            option_from(story, p, whole=whole, rivals=others)
            for p, others in zip(phrases, rivals, strict=True)
        ]
        if len(options) == 2 and not options[1].keys and any(t.text in NEGATIONS for t in phrases[1]):
            options[1] = denial(options[0])
        if all(option.keys for option in options) and len({o.name for o in options}) == len(options):
            return tuple(options)
    return ()
