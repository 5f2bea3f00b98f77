"""Chat templates and the reading of replies. None of it needs a model."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludolog.backends.llama.chat import CHATML, ChatTemplate
from ludolog.backends.reply_parsing import json_in, match_option, without_thoughts
from ludolog.errors import BackendError

TURNS = [{"role": "system", "content": "Rules"}, {"role": "user", "content": "Story"}]


def template(source):
    return ChatTemplate(source, bos="<s>", eos="</s>", escape=str)


def test_the_opening_ends_where_the_first_free_message_begins():
    chat = template(CHATML)
    assert chat.opening(TURNS, 1) == "<|im_start|>system\nRules<|im_end|>\n<|im_start|>user\n"
    assert chat.prompt(TURNS) == chat.opening(TURNS, 1) + "Story<|im_end|>\n<|im_start|>assistant\n"


def test_a_template_that_silently_drops_the_system_message_gets_it_in_the_first_turn():
    chat = template("{% for m in messages if m.role != 'system' %}[{{ m.content }}]{% endfor %}")
    assert (chat.prompt(TURNS), chat.opening(TURNS, 1)) == ("[Rules\n\nStory][", "[Rules\n\n")


def test_a_template_without_a_system_role_gets_it_in_the_first_turn():
    chat = template(
        "{% if messages[0].role == 'system' %}{{ raise_exception('no system') }}{% endif %}"
        "{{ bos_token }}{% for m in messages %}"
        "{% generation %}[{{ m.content }}]{% endgeneration %}{% endfor %}{{ '[' if add_generation_prompt }}"
    )
    assert chat.prompt(TURNS) == "<s>[Rules\n\nStory]["
    assert chat.opening(TURNS, 1) == "<s>[Rules\n\n"


def test_thinking_is_off_unless_asked_for():
    assert template("{{ enable_thinking }}").prompt(TURNS) == "False"
    always = template("A: <think>\n\n")
    assert always.prompt(TURNS) == "A: <think>\n\n</think>\n\n"
    assert always.prompt(TURNS, think=True) == "A: <think>\n"


def test_a_model_with_channels_is_started_in_that_of_its_answer():
    chat = template(
        "{% for m in messages %}<{{ m.role }}>{{ '<final>' if m.role == 'assistant' }}{{ m.content }}"
        "{% endfor %}{{ '<assistant>' if add_generation_prompt }}"
    )
    assert chat.prompt(TURNS) == "<system>Rules<user>Story<assistant><final>"
    assert chat.prompt(TURNS, think=True).endswith("Story<assistant>")


@pytest.mark.parametrize("source", ["{{ messages.__class__.__mro__ }}", "{% if", "{{ 1 / 0 }}"])
def test_a_bad_template_is_our_own_error(source):
    with pytest.raises(BackendError, match="chat template"):
        template(source).prompt(TURNS)


@pytest.mark.parametrize(
    ("reply", "options", "expected"),
    [
        ('"Hold".', (" hold", " yield"), " hold"),
        ("I would go straight on.", ("go", "go straight"), "go straight"),
        ("Hold is safe, yield is not.\nAnswer: yield", ("hold", "yield"), "yield"),
        ("<think>hold?</think>yield", ("hold", "yield"), "yield"),
        ("It is −1.", ("1", "-1"), "-1"),
        ("It is 10.", ("1", "0"), None),
        ("That is a hard one.", ("A", "B"), None),
        ("(A)", ("A", "B"), "A"),
        ("I would not hold.", ("hold", "yield"), None),
        ("", ("?", "!"), None),
    ],
)
def test_an_option_is_matched_with_tolerance_but_never_guessed(reply, options, expected):
    assert match_option(reply, options) == expected


@pytest.mark.parametrize(
    ("reply", "expected"), [("<think>a</think>b", "b"), ("a</think>b", "b"), ("b<think>a", "b"), ("b", "b")]
)
def test_thoughts_are_removed(reply, expected):
    assert without_thoughts(reply) == expected


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["```", "json", "\n", "{", "}", "[", '"', "<think>", "</think>", "a", " "])))
def test_any_reply_can_be_read(pieces):
    reply = "".join(pieces)
    assert json_in(reply) in without_thoughts(reply)
    assert match_option(reply, ("a", "b")) in ("a", None)
