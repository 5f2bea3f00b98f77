"""Has a model fill in the whole form, and gives it one chance to mend what is found wrong."""

from dataclasses import replace

from ludolog.backends.protocol import JsonSchema, Message, Request
from ludolog.errors import InputError
from ludolog.formalize.guided.conversation import Conversation
from ludolog.formalize.guided.draft import Draft, Undrafted
from ludolog.formalize.guided.form import Form, draft_from_form, parse_form
from ludolog.prompts import render
from ludolog.storycheck import check_story

_MOST_TOKENS = 4096


def read_at_once(
    story: str, conversation: Conversation, *, tries: int = 2, max_tokens: int = _MOST_TOKENS
) -> Draft | Undrafted:
    messages = [Message("system", render("guided/whole_form.j2")), Message("user", f"Story: {story}")]
    schema = JsonSchema(Form.model_json_schema())
    drafts: list[Draft] = []
    for _ in range(tries):
        reply = conversation.call(
            Request(tuple(messages), max_tokens=max_tokens, constraint=schema, fixed_messages=1)
        )
        if reply.finish_reason == "length":
            break
        try:
            form = parse_form(reply.text)
            if form.kind in ("not_a_game", "other"):
                return Undrafted.NO_GAME if form.kind == "not_a_game" else Undrafted.OUTSIDE_THE_FORMS
            draft = draft_from_form(story, form)
        except InputError as error:
            problems = [str(error)]
        else:
            if draft.missing:
                return draft
            problems = [
                finding.message
                for finding in check_story(story, draft.game, cancel=conversation.cancel).findings
            ]
            if not problems:
                return draft
            drafts.append(replace(draft, doubts=(*draft.doubts, *problems[:3])))
        messages += [
            Message("assistant", reply.text),
            Message("user", render("guided/mend.j2", problems=problems[:8])),
        ]
    return drafts[-1] if drafts else Undrafted.OUTSIDE_THE_FORMS
