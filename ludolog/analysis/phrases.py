"""Names, moves and payoffs as English phrases. All of it is plain text, never markup."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from ludolog.english.words import word_set
from ludolog.game import Game, History, Move, Outcome, Payoffs, show

# An action is read as a verb ("Ann holds") only if all its alternatives start with one of these.
_VERBS = word_set(
    "abstain accept accommodate acquiesce admit advertise agree arm ask attack audit back bargain bet "
    "betray bid block bluff boycott brake bribe build buy call carry charge cheat check choose claim "
    "collaborate collude come compete comply compromise concede confess conserve continue contribute "
    "cooperate cut decline defect defend demand deny disarm dive divide donate drive drop enter escalate "
    "evade exit expand fight flee fold follow forage give go grab guard help hide hire hold honor honour "
    "hunt ignore insist inspect invade invest join keep launch leave lend lie lower maintain make "
    "negotiate obey offer pass patrol pay pick play pollute press propose punish push quit raise refuse "
    "reject remain repay report resist respect retaliate retreat return reveal run save sell send serve "
    "settle share shirk shoot sign speak split stand stay steal stop strike study submit sue surrender "
    "swerve switch take talk tell testify trade trust turn undercut use volunteer vote wait walk withdraw "
    "withhold work yield "
)


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def action_name(name: str) -> str:
    return " ".join(name.replace("_", " ").split()) or "(unnamed)"


def player_name(name: str) -> str:
    """`firm_a` is Firm A, and `1` is Player 1."""
    if name.isdigit():
        return f"Player {name}"
    words = action_name(name).split()
    return " ".join(w[0].upper() + w[1:] if i == 0 or len(w) == 1 else w for i, w in enumerate(words))


def does(player: str, verb: str) -> str:
    """The player as the subject of `verb`: "Ann gets", but "you get"."""
    if player.lower() in ("you", "we", "they"):
        return f"{player.lower()} {verb}"
    if player.lower() in ("i", "me"):
        return f"I {verb}"
    if verb.endswith(("s", "sh", "ch", "x", "o")):
        return f"{player_name(player)} {verb}es"
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return f"{player_name(player)} {verb[:-1]}ies"
    return f"{player_name(player)} {verb}s"


def whose(player: str) -> str:
    """ "Ann's", but "Your"."""
    pronouns = {"you": "Your", "we": "Our", "they": "Their", "i": "My", "me": "My"}
    return pronouns.get(player.lower(), f"{player_name(player)}'s")


def move_phrase(player: str, action: str, alternatives: Sequence[str] = ()) -> str:
    """ "Ann stays silent", or "Ann chooses opera" where the actions are not verbs."""
    if all(
        action_name(name).split()[0].lower() in _VERBS and "/" not in name for name in (action, *alternatives)
    ):
        verb, *rest = action_name(action).split()
        return " ".join([does(player, verb.lower()), *rest])
    return f"{does(player, 'choose')} {action_name(action)}"


def move_phrases(game: Game, history: History) -> list[str]:
    phrases, node = [], game.root
    for index, move in zip(history, game.moves(history), strict=True):
        assert not isinstance(node, Outcome)
        phrases.append(_phrase(game, move, node.actions))
        node = node.children[index]
    return phrases


def _phrase(game: Game, move: Move, alternatives: Sequence[str]) -> str:
    if move.player is None:
        return f"chance picks {action_name(move.action)}"
    return move_phrase(game.players[move.player], move.action, alternatives)


def history_phrase(game: Game, history: History) -> str:
    """ "Ann holds and Bo yields"."""
    return listed(move_phrases(game, history))


def payoff_phrase(players: Sequence[str], payoffs: Payoffs, number: Callable[[Fraction], str] = show) -> str:
    """ "Ann gets 1 and Bo gets -1"."""
    return listed(
        [f"{does(name, 'get')} {number(paid)}" for name, paid in zip(players, payoffs, strict=True)]
    )


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
