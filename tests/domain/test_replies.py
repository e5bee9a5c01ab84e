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


def parse(reply, stricter=lambda vote: vote.keep):
    return parse_reply(reply, Vote, stricter)


@pytest.mark.parametrize("form", ["@", "\ufeff@\r\n", "```json\n@\n```\n", "```\n@```", f"<think>Maybe {YES}</think>@"])
def test_a_plain_answer_counts_either_way(form):
    assert [parse(form.replace("@", answer)).keep for answer in (YES, NO)] == [True, False]


@pytest.mark.parametrize(
    "form",
    [
        "Here it is:\n```json\n@}\n```\nDone.",
        "```\nNot reviewed.\n```\n@}\n```",
        "I cannot review this. If it were so I would answer @}.",
        "@}\nAgain: @}",
        "[@}]",
        'The code builds {"user": 1} and `if (x) { y }`. @}',
        'It sends {"id": user_id} and {"to": {"id": f"{x}"}, "n": n}.\n```json\n@}\n```',
        '@, "confidence": "high"}',
        '@, "error": "diff too long"}',
    ],
)
def test_a_recovered_answer_counts_only_if_it_is_stricter(form):
    assert parse(form.replace("@", YES[:-1])) == Vote(reasoning="r", keep=True)
    with pytest.raises(UnusableReply, match="more than the answer"):
        parse(form.replace("@", NO[:-1]))


def test_by_default_nothing_is_recovered():
    with pytest.raises(UnusableReply):
        parse_reply(f"So: {YES}", Vote)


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
        pytest.param('{"a": b}' * 100_000 + YES, id="many-quotes"),
        pytest.param('{"reasoning": "r", "keep": true, "x": ' + "[" * 900 + "]" * 900 + "}", id="nested"),
        pytest.param('{"keep": ' + "9" * 5000 + "}", id="huge-number"),
    ],
)
def test_anything_else_is_unusable(reply):
    with pytest.raises(UnusableReply):
        parse(reply, lambda _: True)


@quick
@given(votes, st.text("abc `\n}[]"), st.sampled_from([None, 2]))
def test_any_answer_survives_wrapping(vote, prose, indent):
    assert parse(prose + json.dumps(vote.model_dump(), indent=indent) + prose, lambda _: True) == vote


@quick
@given(votes, st.data())
def test_no_cut_off_answer_is_accepted(vote, data):
    text = vote.model_dump_json()
    with pytest.raises(UnusableReply):
        parse(text[: data.draw(st.integers(0, len(text) - 1))], lambda _: True)


@quick
@given(st.lists(st.sampled_from([*'{}[]":,\\ ', '"keep"', "true", "<think>", "</think>", YES])).map("".join))
def test_noise_never_crashes_or_invents_an_answer(text):
    with suppress(UnusableReply):
        parse(text)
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

    assert parse(nested(49)).keep
    for depth in range(50, sys.getrecursionlimit() + 10):
        with pytest.raises(UnusableReply, match="deeper than 50 levels"):
            parse_reply(nested(depth), Vote)


def test_a_reply_cut_off_while_thinking_says_so():
    with pytest.raises(UnusableReply, match="ends inside its think block"):
        parse_reply(f"<think>{YES}", Vote)
