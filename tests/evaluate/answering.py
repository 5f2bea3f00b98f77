"""Stand-in models that answer the shipped stories rightly, or wrongly in a chosen way."""

from ludolog.files.story_sets.sets import SHIPPED_SETS, load_story_set
from ludolog.game.nested import game_from_label
from ludolog.solver import write_program

STORIES = {story.id: story for name in SHIPPED_SETS for story in load_story_set(name).stories}


def story_in(texts):
    prompt = "\n".join(texts)
    return next(story for story in STORIES.values() if story.text in prompt)


def program_for(story, **changes):
    return f"```prolog\n{write_program(game_from_label({**story.fields, **changes}))}\n```"


def right(story):
    return "NO GAME: it is none." if story.fields["kind"] == "refuse" else program_for(story)


def one_cell_wrong(story):
    (first, *rest), *rows = story.fields["payoffs"]
    return program_for(story, payoffs=[[[-999, first[1]], *rest], *rows])


def scripted(answer):
    """`answer` takes the story."""
    return lambda request: answer(story_in(message.content for message in request.messages))


def served(answer):
    return lambda body: answer(story_in(message["content"] for message in body["messages"]))
