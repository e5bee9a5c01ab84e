import json
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from lensgate.domain.calls import UnusableReply
from lensgate.domain.replies import closed_schema, parse_reply


class Vote(BaseModel):
    reasoning: str
    keep: bool


YES = '{"reasoning": "r", "keep": true}'
NO = '{"reasoning": "r", "keep": false}'

quick = settings(max_examples=60, deadline=None, database=None)
votes = st.builds(Vote, reasoning=st.text() | st.sampled_from([NO, "</think>", "```", "<think>"]), keep=st.booleans())


@pytest.mark.parametrize(
    "reply",
    [
        YES,
        f"\ufeff{YES}\r\n",
        f"Here it is:\n```json\n{YES}\n```\nDone.",
        f"<think>Maybe {NO}</think>{YES}",
        f"{YES}\nAgain: {YES}",
        f'The code builds {{"user": 1}} and `if (x) {{ y }}`. {YES}',
        '{"reasoning": "r", "keep": true, "confidence": "high"}',
    ],
)
def test_one_answer_may_be_wrapped(reply):
    assert parse_reply(reply, Vote) == Vote(reasoning="r", keep=True)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        " \n",
        "Nothing found.",
        "{}",
        f"{YES}\n{NO}",
        f"<think>{YES}",
        f"<think>{YES}</think>",
        f'{{"answer": {YES}',
        f'{YES} {{"reasoning": "but',
        '{"reasoning": "r", "keep": "false"}',
        '{"reasoning": "r", "keep": 0}',
        '{"reasoning": "r"}',
        '{"reasoning": "r", "keep": true, "keep": false}',
        '{"reasoning": "r", "keep": true, "n": NaN}',
        '{"reasoning": "\\ud800", "keep": true}',
        pytest.param('{"keep":' * 5000, id="deep"),
        pytest.param('{"reasoning": "r", "keep": true, "x": ' + "[" * 900 + "]" * 900 + "}", id="nested"),
        pytest.param('{"keep": ' + "9" * 5000 + "}", id="huge-number"),
    ],
)
def test_anything_else_is_unusable(reply):
    with pytest.raises(UnusableReply):
        parse_reply(reply, Vote)


@quick
@given(votes, st.text("abc `\n}[]"), st.sampled_from([None, 2]))
def test_any_answer_survives_wrapping(vote, prose, indent):
    assert parse_reply(prose + json.dumps(vote.model_dump(), indent=indent) + prose, Vote) == vote


@quick
@given(votes, st.data())
def test_no_cut_off_answer_is_accepted(vote, data):
    text = vote.model_dump_json()
    with pytest.raises(UnusableReply):
        parse_reply(text[: data.draw(st.integers(0, len(text) - 1))], Vote)


@quick
@given(st.lists(st.sampled_from([*'{}[]":,\\ ', '"keep"', "true", "<think>", "</think>", YES])).map("".join))
def test_noise_never_crashes_or_invents_an_answer(text):
    with suppress(UnusableReply):
        parse_reply(text, Vote)
        assert YES in text


def test_a_closed_schema_is_inlined_and_requires_everything():
    class Panel(BaseModel):
        votes: list[Vote] = []
        title: str | None = None

    schema = closed_schema(Panel)
    assert (schema["required"], schema["additionalProperties"]) == (["votes", "title"], False)
    assert schema["properties"]["votes"]["items"] == closed_schema(Vote)
    assert schema["properties"]["title"] == {"anyOf": [{"type": "string"}, {"type": "null"}]}


def test_no_depth_of_nesting_overflows_the_stack():
    def nested(depth):
        return YES.replace("{", '{"notes": ' + "[" * depth + "]" * depth + ", ", 1)

    assert parse_reply(nested(49), Vote).keep
    for depth in range(50, sys.getrecursionlimit() + 10):
        with pytest.raises(UnusableReply, match="deeper than 50 levels"):
            parse_reply(nested(depth), Vote)


def test_a_reply_cut_off_while_thinking_says_so():
    with pytest.raises(UnusableReply, match="ends inside its think block"):
        parse_reply(f"<think>{YES}", Vote)
