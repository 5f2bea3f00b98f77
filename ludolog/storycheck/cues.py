"""The words that show what a sentence is about. They are searched for, and nothing is parsed."""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b".replace(" ", r"\s+"), re.IGNORECASE)


_LEARN = (
    r"(?:know|see|observ|learn|hear|tell|reveal|distinguish)(?:s|e|es|ed|n|ing)?|told|shown|aware|informed"
)

SIMULTANEOUS = _cue(r"simultaneous(?:ly)?|at the same (?:time|moment|instant)|sealed")
HIDDEN = _cue(
    r"independently|at once|privately|private|secret(?:ly)?|unseen|unaware|hid(?:e|es|den)"
    r"|separate(?:ly| rooms)|but not (?:whether|which)"
    rf"|(?:without|before|neither|nobody|cannot|no|not|never"
    rf"|\w+n't)(?: \w+){{0,3}}? (?:{_LEARN}|communicat\w+)"
)
LEARNING = _cue(_LEARN)
FIRST = _cue(
    r"(?:mov|go|choos|decid|act|play|pick|announc|produc|set|bid)\w* (?:\w+ ){0,2}?first"
    r"|first,? (?:\w+ ){0,2}?(?:moves|chooses|decides|picks|announces|sets|offers)"
)
MAYBE_FIRST = _cue(r"first(?=[,.:;])")
IN_TURNS = _cue(
    r"takes? turns|taking turns|in turn|alternat(?:e|es|ely|ing)|sequential(?:ly)?|responds?|follower"
)
LATER = _cue(r"then|after|afterwards|next|later|(?<!at\s)once|before|earlier")
REPLY = _cue(r"(?:if|when|given)\b[^.,]*,[^.,]{0,45}?\b(?:can|may|must|chooses|decides|picks|either)")
"""A choice that only comes up in some case."""
CHANCE = _cue(
    r"probabilit(?:y|ies)|chances?|(?<!matched\sat\s)(?<!paired\sat\s)random|likely|lottery|dealt|dice"
    r"|nature (?:\w+s)|toss\w*|flip\w*|fair coin|times? (?:in|out of) (?:\d+|two|three|four"
    r"|five|ten|twenty)|of the time"
)
TIE = _cue(r"ties?|tied|tie-?break\w*")
DRAWING = _cue(r"draws (?:an?|one)|(?:is|are) drawn|deck|shuffle[ds]?")
CARDS = _cue(r"cards?|dice|die|coin")
POT = _cue(r"pot|kitty|ante[sd]?|showdown")
BETTING = _cue(r"bets?|betting|raises?|folds?")
EVEN_ODDS = _cue(r"equal(?:ly)?|fair|even|coin|uniform(?:ly)?|random")
REPEATED = _cue(
    r"discount(?:s|ed)? (?:factor|rate|the future|future)|(?:infinitely|finitely) repeated"
    r"|forever|indefinitely"
    r"|(?:played|repeated|play (?:it|this(?: game)?)) (?:twice|again|repeatedly"
    r"|(?:for )?\w+ (?:times|rounds))"
)
RECURRING = _cue(r"again|repeat\w*|rounds|periods|every (?:day|week|month|year|round|period)")
RULE = _cue(
    r"plus|minus (?:the|its|his|her|their|your)|less (?:the|its|his|her|their|your|any)|times"
    r"|twice|half|halved"
    r"|(?:doubl|tripl)e[ds]?|(?<!-)sum|difference|multipli\w+|divided?|subtract\w*|deduct\w*|add(?:s"
    r"|ed)?|additional"
    r"|extra|on top|in addition|for (?:each|every) (?:unit|point)|as (?:much"
    r"|many)(?! (?:\w+ )?as (?:possible|\w+ can))"
)
CONSTANT_SUM = _cue(
    r"(?<!not\sa\s)(?<!not\s)(?<!non-)(?:zero|constant)(?:-| )sum"
    r"|(?:gains?|wins)(?: is|,)? the \w+(?:'s)? los(?:s|es)"
)
ALIKE = _cue(
    r"symmetric\w*|vice versa|other way a?round|same (?:applies|position|holds|goes|is true)|parallel"
)
KEY = _cue(
    r"table|matrix|matrices|figure|figures|cells?|entry|entries|rows?|columns?|pairs?|numbers"
    r"|as follows|below"
    r"|following|triples|payoffs|utilities|(?:payoff|profit|number|utility"
    r"|score)s? (?:\w+ ){0,2}first|'s first"
)
TASK = re.compile(
    r"^\W*(?:\w{1,2}\W+)?(?:find|solve|show|write|draw|determine|compute|calculate|explain"
    r"|identify|derive|use"
    r"|construct|obtain|discuss|compare|model|represent|set (?:this|it|up)|is|does|what|which"
    r"|how|why|hint|please|ask)\b"
    r"|\?\W*$",
    re.IGNORECASE,
)
THEORY = _cue(r"equilibri\w+|domina\w+|nash|pareto|dilemma|best res\w+|saddle|induction|chapter|section")
GOAL = _cue(r"maximi[sz]\w+|minimi[sz]\w+|wants?|aims?|cares? only|as possible|rational")
OPTION = _cue(r"may|can|could|must|either|options?|choos\w+|decid\w+|allowed")
CONDITION = _cue(r"if|unless|when(?:ever)?|whoever|otherwise|except|provided")
PERMISSION = _cue(r"may|allowed to|option (?:to|of)|can also|is free to")
LESS = _cue(
    r"minimi[sz]\w+|(?:lower|less|fewer|smaller) (?:\w+ )?(?:is|are) better|as (?:little|few|low|small)"
)
TIME = _cue(r"years|months|days|hours|minutes")
SHARED = _cue(r"they|both|each|we|everyone")
SHARE = re.compile(r"%|\b(?:percent\w*|probabilit\w+|chances?|share)\b", re.IGNORECASE)
COMMON = _cue(r"same (?:payoffs?|reward|utility)|common|identical|symmetric\w*|team game")
THE_PLAYERS = _cue(r"they|both|neither|nobody|players?|you|simultaneous(?:ly)?|each")
ANYONE = _cue(
    r"they|them|their|he|she|you|we|each|either|both|neither|one|\w+one|\w+body|players?|choices?|game"
)
PAYOFF = _cue(r"payoffs?|utility|points?|profits?")
MOVE = _cue(r"others?|rival|opponent|choices?|chose\w*|moves?|decisions?|did|earlier|\w+ing (?:it|this|that)")
