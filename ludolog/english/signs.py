"""Whether the wording makes a number a gain or a loss."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ludolog.english.words import DETERMINERS, PREPOSITIONS, Word, plain, text_at, word_set

LOSS_NOUNS = word_set(
    "loss losses cost costs fine fines penalty penalties debt deficit damage damages bill bills fee fees "
    "delay delays expense expenses toll prison jail sentence"
)
LOSS_WORDS = LOSS_NOUNS | word_set(
    "lose loses losing lost costing fined penalised penalized owe owes owing spend spends spending serve "
    "serves serving forfeit forfeits forfeiting waste wastes wasting suffer suffers suffering incur "
    "incurs incurring drop drops dropping charged docked delayed sentenced jailed"
)
GAIN_WORDS = word_set(
    "get gets getting got gain gains gaining earn earns earning receive receives receiving win wins winning "
    "make makes making score scores scoring payoff payoffs profit profits reward rewards utility bonus "
    "collect collects collecting keep keeps keeping net nets netting clear clears pocket pockets save saves "
    "saving yield yields yielding bring brings bringing give gives giving benefit revenue paid value values "
    "return "
    "returns fetch fetches generate generates"
)
_PLAIN_GAINS = word_set("gain gains gaining save saves saving win wins winning earn earns earning")
_LEAVING = word_set("leave leaves leaving worth earnings")
PAYING = word_set("pay pays paying")
_PADDING = word_set("only just of total about out up flat further full")
_LOSS_AFTER = word_set("lost wasted worse poorer down")
_TIME_UNITS = word_set("year years month months week weeks day days hour hours minute minutes min seconds")
_LESS_IS_BETTER = re.compile(
    r"as (?:low|few|little|small|short|cheap\w*|quick\w*|brief\w*|soon|fast)\b[^.]{0,40}as (?:possible"
    r"|\w+ can)"
    r"|minimi[sz]|\b(?:wants?|after|for|prefers?|seeks?) the (?:fewest|shortest|lowest|smallest|least)\b"
    r"|\b(?:fewest|shortest|lowest|smallest) possible|\bkeep\w* [^.]{0,30}(?:costs?|bills?|delays?"
    r"|loss(?:es)?|time) (?:down|low)\b"
    r"|(?:lower|less|fewer|smaller|shorter)\b[^.]{0,25}\b(?:is|are|being|the) better"
    r"|(?:numbers|figures|entries|cells|amounts|table|cell)\b[^.]{0,25}\b(?:costs|losses|penalties|fines)\b",
    re.IGNORECASE,
)
_LOSS_BEHIND = re.compile(r"(\w+ )?(out of pocket|in the red|worse off|in debt)")
_LOSS_AHEAD = re.compile(
    r"\b(giv\w+ up|(shrink|reduc|lower|cut|declin|decreas|dip|slump|plung|plummet|erod|slash|fall"
    r"|drop)\w*( \S+){0,5} by|(down|worse off|poorer|falls?|drops?) by|(is|are) out)$"
)
_UNWANTED_TIME = re.compile(
    r"\b(?:prison|jail|sentence|confess|delay|wait|commut|queue|travel)", re.IGNORECASE
)


def less_is_better(story: str) -> bool:
    """Whether the story says that its numbers are to be kept low."""
    return bool(_LESS_IS_BETTER.search(" ".join(plain(story).split())))


def time_is_unwanted(story: str) -> bool:
    return bool(_UNWANTED_TIME.search(story))


def _pays_out(before: Sequence[Word], verb: int) -> bool:
    """ "Ann pays 3" is her loss; "sharing pays Ann 3" and "it pays 3" are gains."""
    between = takewhile(lambda word: word.text.isalpha(), before[verb + 1 :])
    has_object = any(word.text not in DETERMINERS | LOSS_NOUNS | _PADDING for word in between)
    subject = before[verb - 1].text if verb else ""
    if subject == "it" and verb > 1 and before[verb - 2].text in PREPOSITIONS:  # "whoever is on it pays"
        return not has_object
    clause = list(takewhile(lambda word: word.text.isalpha(), reversed(before[:verb])))[::-1]
    opening = next((word.text for word in clause if word.text not in ("both", "and", "but", "while")), "")
    is_an_action = subject.endswith("ing") or (opening.endswith("ing") and len(opening) > 5)
    return not has_object and subject not in ("it", "this", "which", "that") and not is_an_action


def _is_state(before: Sequence[Word], index: int) -> bool:
    """ "She is down 3, and Bo 4", unlike "backing down"."""
    return index > 0 and before[index - 1].text in ("is", "are", "'s", "up", "ends")


def reads_as_loss(before: Sequence[Word], after: Sequence[Word], *, minimising: bool, bad_time: bool) -> bool:
    """Judge an unsigned number by the words of its sentence `before` and `after` it."""
    following = []
    for word in after[:4]:
        if not (word.text.isalpha() or word.text == "-") or word.text in ("and", "while", "but", "each"):
            break
        if word.text in (PREPOSITIONS - {"in", "of"}) | {"because", "due", "if", "when"}:
            break
        following.append(word.text)
    if before and before[-1].text in ("down", "back") and before[-2:][0].text not in ("get", "gets"):
        return True
    if _LOSS_BEHIND.match(" ".join(word.text for word in after)) or _LOSS_AHEAD.search(
        " ".join(word.text for word in before[-7:])
    ):
        return True
    if any(word.text in _PLAIN_GAINS for word in before[-2:]):
        return False
    if (LOSS_NOUNS | _LOSS_AFTER).intersection(following) or (
        bad_time and _TIME_UNITS.intersection(following)
    ):
        return True
    for index in reversed(range(len(before))):
        text = before[index].text
        if (
            text == "down"
            and index + 2 < len(before)
            and not before[index + 1].text.isalpha()
            and _is_state(before, index)
        ):
            return True
        if text in PAYING:
            to_all = " ".join(word.text for word in after).startswith(("to each", "to both", "to every"))
            return minimising or (_pays_out(before, index) and not to_all)
        if text in GAIN_WORDS or (text in _LEAVING and text_at(before, index - 1) not in LOSS_NOUNS):
            return minimising
        if text in LOSS_WORDS:
            # "Ann loses the sale, ending with 3": a loss in an earlier clause does not reach the number.
            between = before[index + 1 :]
            nearest = takewhile(lambda word: not word.text[0].isdigit(), between)
            ends_clause = any(word.text in (",", ";", "(", "with", "for", "at", "to") for word in nearest)
            marks = [word.text for word in between if word.text in (":", ",")]
            in_a_list = index > 0 and before[index - 1].text == ","
            names_heading = marks[:1] == [":"] and text in LOSS_NOUNS and not in_a_list
            ends_clause = ends_clause or marks[:1] == [":"]
            return minimising or names_heading or not ends_clause
    return minimising
