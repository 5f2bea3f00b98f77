"""Asks the model for the players and their options, in words that the story uses."""

import json

from ludolog.backends.protocol import Grammar, Message, Request
from ludolog.formalize.guided.conversation import Conversation
from ludolog.formalize.guided.reader import Story, read_story
from ludolog.formalize.guided.reader.cast import Cast, Decision, Listing, Option, Player, keys_of
from ludolog.formalize.guided.reader.casting import casts_for, in_player_order, nameless_players, shared_by
from ludolog.formalize.guided.reader.vocabulary import FIRST_PERSON, SECOND_PERSON
from ludolog.prompts import render

_LONGEST_STORY = 1500
_GRAMMAR = r"""
root ::= line{1,5} "\n"
line ::= phrase ": " phrase (" | " phrase){1,5} "\n"
phrase ::= word (" " word){0,3}
word ::= """


def _grammar(story: Story) -> Grammar:
    written = {
        story.quote([token]) for sentence in story.sentences for token in sentence if token.text[-1].isalnum()
    }
    allowed = sorted(written | {word.lower() for word in written} | {"each", "not"})
    return Grammar(_GRAMMAR + " | ".join(json.dumps(word, ensure_ascii=False) for word in allowed))


def _player(name: str) -> Player:
    for person in (FIRST_PERSON, SECOND_PERSON):
        if name.lower() in person:
            return Player(name, tuple(sorted(person)), salience=1)
    return Player(name, tuple(word for word, _ in keys_of(read_story(name).sentences[0])), salience=1)


def casts_from(story: Story, answer: str) -> list[Cast]:
    lines = []
    for line in answer.splitlines():
        name, _, listed = (part.strip() for part in line.partition(":"))
        names = dict.fromkeys(option.strip() for option in listed.split("|") if option.strip())
        options = tuple(Option(text, keys_of(read_story(text).sentences[0])) for text in names)
        if name and len(options) > 1 and all(option.keys for option in options):
            lines.append((name, options))
    names = dict.fromkeys(name for name, _ in lines)
    casts = [shared_by(nameless_players(story), Listing(options, (), 0, 0, 0)) for _, options in lines[:1]]
    if len(names) > 1:
        players = tuple(map(_player, names))
        decisions = tuple(Decision(list(names).index(name), options) for name, options in lines)
        casts += [in_player_order(Cast(players, decisions)), *casts_for(story, players)]
    return casts


def model_casts(story: Story, conversation: Conversation) -> list[Cast]:
    text = " ".join(story.text.split())[:_LONGEST_STORY]
    instructions = (Message("user", render("guided/cast.j2")),)
    request = Request(
        instructions, max_tokens=60, constraint=_grammar(story), prefill=f"Story: {text}\n", fixed_messages=1
    )
    return casts_from(story, conversation.call(request).text)
