import asyncio
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lensgate.commands.dry_run import preview_lenses
from lensgate.domain.stakeholder.bundle import MAX_BUNDLE_BYTES
from lensgate.stages.stakeholder.analyse import lens_call
from lensgate.stages.stakeholder.bundle import build_bundles
from tests.support.script import http_error
from tests.support.scripted import ScriptedProvider
from tests.support.stakeholder import (
    CONTEXT,
    EXPORT,
    INSIDER,
    NO_CODE,
    added,
    change,
    claim,
    config,
    job_for,
    lens,
    model_endpoint,
    panel,
    reporting,
)

SMALL = model_endpoint(context_tokens=8192)


def long_file(path, count):
    return added(path, *(f"value_{number} = compute({number})" for number in range(1, count + 1)))


async def test_a_small_change_fits_the_embedded_model_with_room_to_spare():
    [call] = preview_lenses(await job_for(change(long_file(EXPORT, 60)), endpoints=[SMALL]), NO_CODE)[0].calls
    assert "60 + value_60" in call.request.user
    assert call.request.input_tokens <= 5500


async def test_the_schema_is_closed_and_the_lens_s_own():
    [call] = preview_lenses(await job_for(), NO_CODE)[0].calls
    text = json.dumps(call.request.json_schema)
    fields = call.request.json_schema["properties"]["findings"]["items"]["properties"]
    assert text.count('"type": "object"') == text.count('"additionalProperties": false') == 4
    assert text.count("anyOf") == 6
    assert tuple(fields["severity"]["enum"]) == lens().severity
    assert tuple(fields["middle_fields"]["required"]) == lens().middle_fields
    assert tuple(fields["evidence"]["properties"]["kind"]["enum"]) == lens().allowed_evidence_kinds


FILES = st.lists(
    st.tuples(st.sampled_from(["admin", "rbac", "src"]), st.sampled_from(["x", "é", '"', "\x01", "😀"]),
              st.sampled_from([(0, 0), (3, 40), (400, 30), (1, 40_000), (2000, 20)])),
    max_size=4,
)  # fmt: skip


@settings(max_examples=25, deadline=None, database=None)
@given(FILES, st.sampled_from([16_000, 32_768, 1_000_000]), st.sampled_from([0, 500]))
def test_every_bundle_fits_and_every_file_is_shown_or_listed(shapes, window, tiny):
    files = [added(EXPORT, "x"), *(added(f"many/{'é' * 30}{n}.py", "x") for n in range(tiny))]
    files += [added(f"{top}/{n}.py", *[text * width] * count) for n, (top, text, (count, width)) in enumerate(shapes)]
    endpoint = model_endpoint(context_tokens=window)
    job = asyncio.run(job_for(change(*files, description="why " * 5000), endpoints=[endpoint]))
    [selection] = job.stakeholder.selections
    evidence = build_bundles(job, selection, job.stakeholder.context, endpoint, NO_CODE)
    for bundle in evidence.bundles:
        assert len(bundle.model_dump_json().encode()) <= MAX_BUNDLE_BYTES
        assert lens_call(selection, bundle, endpoint, again=True).request.room(endpoint) >= 0
    items = [item for bundle in evidence.bundles for item in bundle.evidence]
    omitted = {each.path for each in evidence.omissions}
    for file in files:
        shown = "\n".join(item.content for item in items if item.path == file.path)
        text = "".join(re.findall(r"^\d+ \+ (.*)$", shown, re.MULTILINE)).replace(" [line continues]", "")
        whole = bool(shown) and text == "".join(line.text for line in file.lines())
        assert whole is (evidence.read.get(file.path) == "reviewed") is (file.path not in omitted)
        assert whole or file.path not in selection.mandated_files


async def test_findings_from_other_bundles_gate_when_one_fails_and_a_retry_asks_only_that_one():
    def reply(seen):
        return reporting(claim()) if "part 1 of" in seen.user else http_error(400) if "part 2 of" in seen.user else None

    job = await job_for(change(long_file(EXPORT, 15_000)))
    result, account, records = await panel(job, ScriptedProvider().on("lens_findings", reply))
    [run] = result.lenses
    assert (run.status, run.bundles, [each.gating for each in result.findings]) == ("CALL_FAILED", 4, [True])
    assert (run.detail.startswith("Bundle 2 of 4"), account.gaps[0].mandatory, account.read) == (True, True, {})
    assert [each.name for each in records if each.failure] == [f"lens:{INSIDER}:2"]

    retry = ScriptedProvider()
    result, account, _ = await panel(job, retry, read_cache=False)
    assert (len(retry.requests), result.lenses[0].status, account.read) == (1, "FINDINGS", {EXPORT: "reviewed"})


async def test_a_line_from_another_bundle_cannot_be_cited():
    job = await job_for(change(long_file(EXPORT, 6000)))
    result, _, _ = await panel(job, ScriptedProvider().on("lens_findings", reporting(claim())))
    assert (result.lenses[0].bundles, result.lenses[0].rejected, len(result.findings)) == (2, 1, 1)


async def test_an_optional_lens_gets_triggering_files_first_and_lists_the_rest():
    files = [long_file("a.py", 9000), long_file("b.py", 9000), long_file("z/rbac/roles.py", 4000)]
    job, model = await job_for(change(*files), names=(INSIDER,)), ScriptedProvider()
    result, account, _ = await panel(job, model)
    assert account.read == {"z/rbac/roles.py": "reviewed", "a.py": "partial"}
    assert [each.path for each in result.lenses[0].omissions] == ["a.py", "b.py"]
    assert [(gap.reason, gap.gating) for gap in account.gaps] == [("evidence-omitted", False)]
    assert "b.py: did not fit" in model.requests[0].user


async def test_a_mandated_binary_file_is_named_to_the_lens():
    model = ScriptedProvider()
    files = (added("admin/data", content="binary"), added("admin/load.py", "load('data')"))
    result, account, _ = await panel(await job_for(change(*files)), model)
    assert "admin/data (added, binary: content not shown)" in model.requests[0].user
    assert (result.mandatory_policy, account.gaps, account.read) == ("satisfied", (), {"admin/load.py": "reviewed"})


@pytest.mark.parametrize(
    ("file", "roles", "failures"),
    [
        (added("admin/secret.py", content="withheld"), "Admins do all.", ()),
        (added("admin/secret.py", content="excluded"), "Admins do all.", ()),
        (long_file(EXPORT, 20_000), "Admins do all.", ("too_large",)),
        (long_file(EXPORT, 1), "Admins do all. " * 1000, ("too_large",)),
    ],
    ids=["withheld", "excluded and not read", "too many bundles", "artifact too large"],
)
async def test_what_must_be_seen_and_cannot_be_is_insufficient_evidence(file, roles, failures):
    settings, model = config(context=CONTEXT | {"privileged_role_model": roles}), ScriptedProvider()
    result, account, _ = await panel(
        await job_for(change(file, added("x.py", "x")), settings, endpoints=[SMALL]), model
    )
    [gap] = account.gaps
    assert (result.lenses[0].status, model.requests) == ("INSUFFICIENT_EVIDENCE", [])
    assert (gap.mandatory, gap.retryable, gap.failures) == (True, False, failures)
