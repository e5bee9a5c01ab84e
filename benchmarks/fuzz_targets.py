"""What benchmarks/fuzz.py holds each parser to, and the inputs that it starts from. Files go in the working folder."""

import difflib
import json
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import yaml
from pydantic import BaseModel

from lensgate.adapters.config.load import builtin_config, load_local
from lensgate.adapters.config.yaml_file import load_yaml
from lensgate.adapters.contract.file import read_contract
from lensgate.adapters.models.provider import mask_reply
from lensgate.adapters.sarif import read_candidates
from lensgate.domain.binary import classify
from lensgate.domain.calls import UnusableReply
from lensgate.domain.change import Change, Origin
from lensgate.domain.contract import checklist  # noqa: F401 - imported here so that it is instrumented
from lensgate.domain.diff.apply import apply_patch, patch_fits
from lensgate.domain.diff.parser import parse_diff
from lensgate.domain.diff.patch import to_file_change
from lensgate.domain.diff.series import squash
from lensgate.domain.errors import UsageError
from lensgate.domain.globs import matches
from lensgate.domain.job import Job
from lensgate.domain.masking import mask
from lensgate.domain.replies import parse_reply
from lensgate.domain.stakeholder.findings import Synthesis
from lensgate.domain.text import decode, decode_path, encode_path, split_lines
from lensgate.stages.contract.judge import Verdict
from lensgate.stages.stakeholder.analyse import parse_lens_reply, parse_safety
from lensgate.stages.stakeholder.filter_findings import filter_findings
from lensgate.stages.voting.find import Proposals
from lensgate.stages.voting.vote import VoteReply
from tests.domain.diff.test_parser import FORMS
from tests.domain.test_masking import BEGIN, END, PIECES, ROWS
from tests.support import reviews, samples
from tests.support.script import HARMLESS

BUILT_IN = builtin_config()
NOTHING = Change(origin=Origin(source="diff"), files=())
SMALL = BUILT_IN.model_copy(update={"profiles": {}, "stakeholder_lenses": {}})
NEXT_FILE = b"\n#FILE "


def storable(value: BaseModel) -> None:
    assert type(value).model_validate_json(value.model_dump_json()) == value, "it changes when it is stored"


def in_a_job(**parts: object) -> None:
    usual = {"change": NOTHING, "config": SMALL}
    storable(Job(run_id="fuzz", project="fuzz", created_at=datetime.now(UTC), **usual | parts))


def diff(data: bytes) -> None:
    text = decode(data)
    with suppress(UsageError):
        files = tuple(to_file_change(patch, ()) for patch in squash(parse_diff(text, "x.diff")))
        paths = [file.path for file in files]
        assert all(paths), "a file has no name"
        assert paths == sorted(set(paths)), "paths repeat, or are out of order"
        assert all(min(line.number, line.old_number) > 0 for file in files for line in file.lines()), "no such line"
        in_a_job(change=NOTHING.model_copy(update={"files": files}))
    _series([text[start:60:step].replace("\n", " ").replace("\r", " ") for start, step in ((0, 2), (1, 2), (0, 3))])


def _series(versions: list[str]) -> None:
    """With a character for a line: the folded diffs must lead from the first version to the last."""
    steps = (
        difflib.unified_diff(old, new, "a/x", "b/x", n=len(old) % 3, lineterm="") for old, new in pairwise(versions)
    )
    for patch in squash(parse_diff("".join(f"{row}\n" for step in steps for row in step), "x.diff")):
        assert patch_fits(patch, "-", list(versions[0]))
        assert apply_patch(patch, list(versions[0])) == list(versions[-1])


def text(data: bytes) -> None:
    decoded = decode(data)
    decoded.encode()
    assert "\n".join(split_lines(decoded)) == decoded.removesuffix("\n")
    assert encode_path(decode_path(data)) == data
    assert classify(["x.py"], data) != "binary"
    assert classify(["x.png"], b"#!" + data) != "binary"
    if b"\0" not in data and data.isascii():
        assert decoded == data.decode()


def masking(data: bytes) -> None:
    original = decode(data)
    masked = mask(original)
    assert masked.count("\n") == original.count("\n"), "a line moved"
    assert mask(masked) == masked, "masking twice changes more"
    if 0 < len(original) <= 40:  # At this size, anything quadratic is past the time limit.
        mask(original * (60_000 // len(original)))


def replies(data: bytes) -> None:
    reply = mask_reply(decode(data))
    reply.encode()
    for shape in (VoteReply, Proposals, Verdict, Synthesis):
        with suppress(UnusableReply):
            storable(answer := parse_reply(reply, shape, stricter=lambda _: True))
            assert parse_reply(answer.model_dump_json(), shape) == answer
    with suppress(UnusableReply):
        parse_safety(reply)
    with suppress(UnusableReply):
        proposed, lens = parse_lens_reply(reply).envelope.findings, BUILT_IN.stakeholder_lenses["insider-abuse"]
        for finding in filter_findings(proposed, lens, {"admin/export.py": {1: ["1 + export()"]}}).findings:
            storable(finding)


def yaml_file(data: bytes) -> None:
    with suppress(UsageError):
        value = load_yaml(data, "x.yaml")
        json.dumps(value, ensure_ascii=False).encode()
        written = yaml.dump(value, Dumper=_Quoting, width=10**6)
        # What PyYAML can write only with a tag is refused, which is our own error.
        assert load_yaml(written.encode(), "x.yaml") == value, "it reads back as something else"


class _Quoting(yaml.SafeDumper):
    """Strings go in quotes, as PyYAML's idea of a plain one is YAML 1.1's."""


_Quoting.add_representer(str, lambda dumper, value: dumper.represent_scalar("tag:yaml.org,2002:str", value, '"'))
_Quoting.add_multi_representer(
    float, lambda dumper, value: dumper.represent_scalar("tag:yaml.org,2002:float", str(value))
)


def _configured(files: Mapping[str, bytes]) -> None:
    root = Path("rules")
    shutil.rmtree(root, ignore_errors=True)
    (root / "lenses").mkdir(parents=True)
    for name, content in files.items():
        (root / name).write_bytes(content)
    with suppress(UsageError):
        config = load_local(None, root)
        in_a_job(config=config, profiles=tuple(config.profiles.values()))
        globs = [rule.surface_globs for rule in config.lens_policy.mandatory_lenses.values()]
        assert all(globs), "a mandatory rule can match nothing"
        globs += [lens.invocation_triggers.path_globs for lens in config.stakeholder_lenses.values()]
        for patterns in (config.exclude, *globs):
            matches("a/b.c", patterns)


def folder(data: bytes) -> None:
    """The input is several files, each after a line `#FILE NAME`."""
    parts = (part.partition(b"\n") for part in data.split(NEXT_FILE))
    _configured({decode(name): content for name, _, content in parts if decode(name) in samples.FOLDER})


def lens(data: bytes) -> None:
    name = next((name for name in ("staff-misuse", "documented") if name.encode() in data), "cross-tenant")
    _configured({f"lenses/{name}.md": data})


def contract(data: bytes) -> None:
    for name in (*samples.CONTRACTS, "contract"):
        Path(name).write_bytes(data)
        with suppress(UsageError):
            read = read_contract(Path(name))
            assert read.success_criteria or read.definition_of_done
            assert len({each.id for each in read.success_criteria}) == len(read.success_criteria), "ids repeat"
            in_a_job(contract=read)


def sarif(data: bytes) -> None:
    Path("x.sarif").write_bytes(data)
    with suppress(UsageError):
        found = read_candidates(Path("x.sarif"), Path.cwd())
        assert all(each.file and 1 <= each.line <= each.end_line for each in found)
        in_a_job(candidates=tuple(found))


def _joined(*names: str) -> bytes:
    return b"".join(NEXT_FILE + f"{name}\n{samples.FOLDER[name]}".encode() for name in names)


def _encoded(*texts: str) -> list[bytes]:
    return [each.encode() for each in texts]


_GIT = "diff --git a/x.py b/{0}\n{1}\n"
_DIFFS = (
    *FORMS.values(),
    FORMS["git"] + FORMS["git"].replace("+new", "+newer").replace("-old", "-new"),
    FORMS["git"] + _GIT.format("y.py", "similarity index 100%\nrename from x.py\nrename to y.py"),
    _GIT.format("x.py", "deleted file mode 100644\n--- a/x.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-old"),
    _GIT.format("x.py", "new file mode 100644\n--- /dev/null\n+++ b/x.py\n@@ -0,0 +1 @@\n+new"),
    _GIT.format("x.py", "index 1111111..2222222\nGIT binary patch\nliteral 1\nIcmZPo000310RR91\n\nliteral 0\n"),
    '--- "a/caf\\303\\251"\n+++ "b/caf\\303\\251"\n@@ -1 +1 @@\n-a\n+b\n',
    "Binary files a/x.png and b/x.png differ\nOnly in a/b: c\nSubmodule s 1111111..2222222:\n",
)
_ANSWERS = [
    json.dumps(answer)
    for answer in (
        *HARMLESS.values(),
        reviews.findings(reviews.proposal()),
        reviews.lens_findings(),
        *reviews.lens_findings()["findings"],
    )
]
_LENSES = [name for name in samples.FOLDER if name.startswith("lenses/")]

TARGETS: dict[str, tuple[Callable[[bytes], None], list[bytes]]] = {
    "diff": (diff, _encoded(*_DIFFS)),
    "text": (text, [samples.PLAN.encode(codec) for codec in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "latin-1")]),
    "masking": (masking, _encoded(*PIECES, "\n".join([BEGIN, *ROWS, END]))),
    "replies": (replies, _encoded(*_ANSWERS, f"<think>No.</think>\n```json\n{_ANSWERS[1]}\n```\n", "UNSAFE: steps")),
    "yaml": (
        yaml_file,
        _encoded(samples.CONFIG, samples.PRODUCT_CONTEXT, "a: &a {x: [1, .5]}\nb: {<<: *a, ? y : ~}\n"),
    ),
    "folder": (
        folder,
        [
            _joined("config.yaml", "lenses/cross-tenant.md", "lenses/documented.md"),
            _joined("product-context.yaml", "guidelines.md"),
            _joined("decisions.yaml"),
            NEXT_FILE + f"lens-policy.yaml\n{samples.LENS_POLICY}".encode(),
        ],
    ),
    "lens": (lens, _encoded(*(samples.FOLDER[name] for name in _LENSES))),
    "contract": (
        contract,
        _encoded(*samples.CONTRACTS.values(), "It must:\n> 1. a\n>    - [ ] b\n\n**Notes:** <!-- c -->"),
    ),
    "sarif": (sarif, _encoded(samples.SARIF)),
}
