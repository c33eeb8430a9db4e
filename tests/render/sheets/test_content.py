import html
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewplan.render.sheets.content import content_html
from reviewplan.render.sheets.text import Turn, chat_turns
from reviewplan.review.sheet import Content

HELLO = [{"role": "user", "content": "Hello"}]


@pytest.mark.parametrize(
    "value",
    [
        HELLO,
        json.dumps(HELLO),
        [{"role": "user", "content": [{"type": "text", "text": "Hello"}], "id": "m1", "tool_calls": None}],
        [{"role": "user", "parts": [{"text": "Hello"}]}],
        [{"from": "user", "value": "Hello"}],
    ],
)
def test_the_usual_shapes_of_a_conversation(value):
    assert chat_turns(value) == [Turn("user", "Hello")]


@pytest.mark.parametrize(
    "value", [[], ["a"], [*HELLO, 3], '[{"role": ', [{"role": "admin"}], {"role": "user"}]
)
def test_other_values_are_no_conversation(value):
    assert chat_turns(value) is None


def test_a_turn_keeps_its_tool_calls_and_other_parts():
    message = {
        "role": "assistant",
        "content": [{"type": "reasoning", "reasoning": "Hm"}],
        "tool_calls": ["find"],
    }
    (turn,) = chat_turns([message])
    assert "Hm" in turn.text
    assert "find" in turn.text


@given(
    st.lists(st.sampled_from(["```", "```py", "~~~~", "\n", "  ", "a", "<b>", "&amp;", "{}"])).map("".join)
)
def test_no_visible_character_is_lost_or_becomes_markup(text):
    markup = str(content_html(Content({"": "x" + text})))
    assert "".join(html.unescape(re.sub("<[^>]*>", "", markup)).split()) == "".join(("x" + text).split())


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("Run:\n```\nmake\n```\nDone", ["prose", "code", "prose"]),
        ("Cut off:\n```\nmake", ["prose", "code"]),
        ("Error\n    at a.js:1\n    at b.js:2", ["code"]),
        ("Steps:\n  - one\n  - two\n  1. three", ["prose"]),
    ],
)
def test_code_is_set_apart(text, blocks):
    assert re.findall('class="(prose|code)"', content_html(Content({"reply": text}))) == blocks
