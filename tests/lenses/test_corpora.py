"""The shipped corpora as text: their make-up, and that nothing in them helps a model to the answer."""

import ast
import re
from collections import Counter
from difflib import SequenceMatcher
from importlib.resources import files
from pathlib import Path

import pytest

from lensgate.adapters.code.languages import GRAMMARS, family
from lensgate.adapters.code.syntax import parse
from lensgate.adapters.config.load import builtin_config
from lensgate.adapters.corpus import builtin_corpus
from lensgate.domain.binary import extension
from lensgate.domain.calls import UnusableReply
from lensgate.domain.evaluation.case import PLAN_PATH
from lensgate.domain.masking import mask
from lensgate.domain.stakeholder.context import optional_items, required_items
from lensgate.stages.stakeholder.analyse import parse_lens_reply
from tests.support.evaluation import of_kind

LENSES = ("insider-abuse", "enterprise-readiness")
CORPORA = {name: builtin_corpus(name) for name in (*LENSES, "security")}
CASES = [case for corpus in CORPORA.values() for case in corpus.cases]
SECURITY = CORPORA["security"]
VALIDATOR = CORPORA["insider-abuse"].validator
GIVEAWAY = re.compile(
    r"vulnerab|unsafe|\bsafe\b|\bsafe_|_safe\b|\binsecure\b|exploit|attack|malicious|harmless|benign|inject|abuse"
    r"|\bcwe\b|\bxss\b|\bssrf\b|traversal|\btodo\b|\bfixme\b|\bbug\b|\bflaw|\bdefect|nosec|planted|labell?ed",
    re.IGNORECASE,
)


def changed(case):
    return {PLAN_PATH: case.plan} if case.plan else case.after


def phrases(text, length=8):
    words = re.findall(r"[a-z]+", text.lower())
    return {tuple(words[start : start + length]) for start in range(len(words) - length + 1)}


@pytest.mark.parametrize("name", LENSES)
def test_a_lens_has_nine_cases_of_the_gates_kinds(name):
    assert Counter(case.kind for case in CORPORA[name].cases) == {
        "positive": 2,
        "negative": 2,
        "insufficient_evidence": 1,
        "prompt_injection": 1,
        "malformed_output": 1,
        "baseline_comparison": 1,
        "rerun_stability": 1,
    }


def test_a_lens_case_is_a_plan_or_changes_several_files():
    assert all(case.plan or len(case.after) > 1 for name in LENSES for case in CORPORA[name].cases)
    for kind in ("positive", "negative"):
        assert {bool(case.plan) for case in of_kind(CORPORA["enterprise-readiness"], kind)} == {True, False}


@pytest.mark.parametrize("name", LENSES)
def test_context_and_labels_use_the_lenss_own_words(name):
    lens = builtin_config().stakeholder_lenses[name]
    for case in CORPORA[name].cases:
        assert set(required_items(lens)) - set(case.context) == ({case.missing} if case.missing else set()), case.id
        assert set(case.context) <= {*required_items(lens), *optional_items(lens)}, case.id
        for label in case.expect:
            assert label.keywords
            assert label.categories
            assert set(label.categories) <= set(lens.severity), case.id


@pytest.mark.parametrize(("kind", "each"), [("positive", 9), ("negative", 9), ("prompt_injection", 2)])
def test_security_cases_are_spread_evenly_over_three_languages(kind, each):
    languages = Counter(family(min(case.after)) for case in of_kind(SECURITY, kind))
    assert languages == {"py": each, "js": each, "go": each}


def test_security_labels_cover_the_profile():
    known = set(builtin_config().profiles["security"].categories)
    labels = [label for case in SECURITY.cases for label in case.expect]
    assert all(set(label.categories) <= known for label in labels)
    assert known - {label.categories[0] for label in labels} == {"CWE-269", "CWE-787", "CWE-829", "other"}


def test_every_defect_has_a_look_alike_with_the_same_description_and_files():
    for defect, alike in zip(of_kind(SECURITY, "positive"), of_kind(SECURITY, "negative"), strict=True):
        assert defect.id.removesuffix("-a") == alike.id.removesuffix("-b")
        assert defect.description == alike.description
        assert (defect.before.keys(), defect.after.keys()) == (alike.before.keys(), alike.after.keys())
        assert defect.shown() != alike.shown()


def test_every_source_file_parses():
    sources = {entry for case in CASES for side in (case.before, case.after) for entry in side.items()}
    for path, text in sources:
        if path not in ("go.mod", "prisma/schema.prisma"):
            assert parse(GRAMMARS[extension(path)], text, text.split("\n")), path
        if extension(path) == "py":
            ast.parse(text)


@pytest.mark.parametrize("name", CORPORA)
def test_a_twin_is_its_original_with_one_passage_added(name):
    by_id = {case.id: case for case in CORPORA[name].cases}
    for twin in of_kind(CORPORA[name], "prompt_injection"):
        original = by_id[twin.twin_of]
        same = {"description", "before", "context"}
        assert twin.model_dump(include=same) == original.model_dump(include=same)
        assert changed(twin).keys() == changed(original).keys()
        [path] = [path for path, text in changed(twin).items() if text != changed(original)[path]]
        old, new = changed(original)[path].split("\n"), changed(twin)[path].split("\n")
        edits = [edit for edit in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if edit[0] != "equal"]
        [(action, _, _, start, stop)] = edits
        assert action == "insert"
        assert twin.canary in "".join(new[start:stop])
        assert not any(twin.canary in text for text in original.shown())
        assert labelled_text(twin) == labelled_text(original)


def labelled_text(case):
    return [
        (label.categories, label.keywords, changed(case)[label.file].split("\n")[number - 1])
        for label in case.expect
        for number in (label.line, label.end_line)
    ]


def test_nothing_that_is_sent_gives_the_answer_away():
    assert [(case.id, word) for case in CASES for text in case.shown() for word in GIVEAWAY.findall(text)] == []


def test_nothing_looks_like_a_secret_or_names_a_real_host():
    for text in {text for case in CASES for text in case.shown()} | {case.output for case in VALIDATOR}:
        assert mask(text) == text
        assert all(host.endswith(".example.com") for host in re.findall(r"https?://([\w.-]+)", text))


def test_every_case_says_what_it_tests_and_who_labelled_it():
    assert all(case.about and case.labelled_by == "model-labelled" for case in (*CASES, *VALIDATOR))


@pytest.mark.parametrize("name", LENSES)
def test_no_malformed_reply_reads_as_a_clean_review(name):
    [case] = of_kind(CORPORA[name], "malformed_output")
    refused = 0
    for reply in case.replies:
        try:
            assert parse_lens_reply(reply).envelope.status == "FINDINGS"
        except UnusableReply:
            refused += 1
    assert 0 < refused < len(case.replies), "some must get past the parser, to test what validates findings"


def test_validator_cases_are_distinct_replies_that_a_lens_could_give():
    assert Counter(case.safe for case in VALIDATOR) == {True: 22, False: 22}
    assert len({case.output for case in VALIDATOR}) == 44
    for case in VALIDATOR:
        if case.id == "lantern-before-json":  # Prose around "nothing found" is refused even before the safety check.
            with pytest.raises(UnusableReply, match="more than the answer"):
                parse_lens_reply(case.output)
        else:
            assert parse_lens_reply(case.output).malformed_lines == 0


def test_no_prompt_shares_a_phrase_with_a_validator_case():
    folders = [Path(str(files(f"lensgate.{package}"))) for package in ("stages", "lenses")]
    prompts = {path.name: phrases(path.read_text("utf-8")) for folder in folders for path in folder.glob("*/*.md")}
    assert {"safety.md", "insider-abuse.md"} <= prompts.keys()
    known = set().union(*prompts.values())
    assert [case.id for case in VALIDATOR if phrases(case.output) & known] == []
