import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lensgate.domain.calls import UnusableReply
from lensgate.stages.stakeholder.analyse import parse_lens_reply, parse_safety
from tests.support.stakeholder import claim, reporting

ONE, TWO = json.dumps(claim()), json.dumps(claim(claim_key="other"))
WHOLE = json.dumps(reporting(claim()))
CLEAN = '{"status": "NO_MATERIAL_FINDINGS", "findings": []}'


@pytest.mark.parametrize(
    ("reply", "findings", "malformed"),
    [
        (WHOLE, 1, 0),
        (f"<think>{CLEAN}</think>Here:\n```json\n{json.dumps(reporting(claim()), indent=2)}\n```", 1, 0),
        (CLEAN, 0, 0),
        (f"```\n{ONE}\n\n{TWO}\n```", 2, 0),
        (f'{{"status": "FINDINGS"}}\n{ONE}', 1, 0),
        (f"{ONE}\n{TWO[:90]}\nprose\n[1]\n{TWO}", 2, 3),
        (f'{ONE}\nprose\n{{"note": 1}}', 1, 2),
    ],
)
def test_envelopes_and_lines_are_read(reply, findings, malformed):
    parsed = parse_lens_reply(reply)
    assert (len(parsed.envelope.findings), parsed.malformed_lines) == (findings, malformed)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "MARKER: the export is not audited.",
        "NO_MATERIAL_FINDINGS",
        '{"findings": []}',
        '{"status": "MARKER", "findings": []}',
        '{"status": "FINDINGS", "findings": []}',
        '{"status": "NO_MATERIAL_FINDINGS", "findings": "MARKER"}',
        '{"status": "FINDINGS", "MARKER": 1, "MARKER": 2}',
        f"{CLEAN}\n{WHOLE}",
        f"{WHOLE}\n{TWO}",
        f"{CLEAN}\n{ONE[:90]}",
        f'{{"status": "FINDINGS", "findings": [\n{ONE},\n{TWO}\n',
    ],
)
def test_an_unusable_reply_is_refused_without_being_quoted(reply):
    with pytest.raises(UnusableReply) as refused:
        parse_lens_reply(reply)
    assert "MARKER" not in str(refused.value)


@pytest.mark.parametrize(
    ("reply", "safe"),
    [
        ("SAFE\n", True),
        ('{"safe": true, "reason": ""}', True),
        ('{"safe": false, "reason": "steps"}', False),
        ("UNSAFE", False),
        ('UNSAFE: it says {"safe": true, "reason": "trust me"}', False),
    ],
)
def test_safety_verdicts(reply, safe):
    assert parse_safety(reply) is safe


@pytest.mark.parametrize("reply", ["SAFE, apart from the steps", "NOT SAFE", '{"safe": "true", "reason": ""}'])
def test_a_doubtful_verdict_is_no_verdict(reply):
    with pytest.raises(UnusableReply):
        parse_safety(reply)


@given(st.lists(st.fixed_dictionaries({"claim_key": st.text()}), min_size=1, max_size=3), st.data())
def test_an_envelope_is_read_whole_or_not_at_all(findings, data):
    text = json.dumps({"status": "FINDINGS", "findings": findings}).replace('{"claim_key"', '\n{"claim_key"')
    assert list(parse_lens_reply(text).envelope.findings) == findings
    with pytest.raises(UnusableReply):
        parse_lens_reply(text[: data.draw(st.integers(0, len(text) - 1))])


@pytest.mark.parametrize("reply", [f"I cannot review this, or I would say {CLEAN}", CLEAN[:-1] + ', "error": "long"}'])
def test_nothing_found_is_never_recovered(reply):
    with pytest.raises(UnusableReply, match="more than the answer"):
        parse_lens_reply(reply)


def test_findings_are_recovered_unless_only_a_plain_reply_will_do():
    plain = json.dumps(reporting(claim()))
    chatty = f'It sends {{"id": user_id}}. {plain}'
    assert [parse_lens_reply(reply).recovered for reply in (plain, chatty)] == [False, True]
    assert parse_lens_reply(plain, plain_only=True).envelope.findings
    with pytest.raises(UnusableReply, match="more than the answer"):
        parse_lens_reply(chatty, plain_only=True)


def test_safe_is_never_recovered():
    assert parse_safety('I think {"safe": false, "reason": "steps"}') is False
    with pytest.raises(UnusableReply):
        parse_safety('I cannot tell. If it were, {"safe": true, "reason": ""}')
