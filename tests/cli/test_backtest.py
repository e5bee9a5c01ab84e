import json
import re
from types import SimpleNamespace

import pytest

from lensgate.adapters.corpus import read_corpus
from lensgate.commands.backtest.case_file import read_cases
from lensgate.commands.backtest.mine import mine
from lensgate.commands.backtest.target import BacktestOptions, prepare_backtest
from lensgate.domain.errors import UsageError
from lensgate.flows.prepare import open_repository
from tests.support.reviews import INJECTABLE, SAFE, findings, proposal, vote
from tests.support.script import http_error
from tests.test_docs import ROOT

SECRET = "AKIA" + "Q7MZ4TW2XK9PL3VD"
REAL, WRONG = "The name reaches the query.", "The query <b>is</b> slow."


@pytest.fixture
def past(repo):
    repo.commit({"app/db.py": SAFE, ".lensgate/guidelines.md": "Old advice."})
    culprit = repo.commit({"app/db.py": INJECTABLE, ".lensgate/guidelines.md": "Own advice."}, "Inline the name")
    control = repo.commit({"app/sum.py": "def total(items):\n    return sum(items)\n"}, "Add totals")
    later = {
        "app/db.py": f'{SAFE}HINDSIGHT = "{SECRET}"\n',
        "app/hindsight.py": "from app.db import find\n\nfind(None, 'hindsight')\n",
        ".lensgate/guidelines.md": "Hindsight.",
        ".lensgate/config.yaml": "profiles:\n  security:\n    guidelines: Hindsight.\n",
    }
    fix = repo.commit(later, f"Bind the name, in hindsight\n\nFixes: {culprit[:12]}")
    return SimpleNamespace(repo=repo, culprit=culprit, control=control, fix=fix)


def is_judge(seen):
    return "<fix-diff-" in seen.user


def judge(seen):
    return {"explanation": "Injection.", "catches": [int(n) for n in re.findall(rf"(\d+)\. \S+ {REAL}", seen.user)]}


@pytest.fixture
def panel(models):
    """Proposes a catch and a wrong finding on the culprit, and votes the wrong one out."""
    proposals = findings(proposal(), proposal(line=1, quote="def find", category="other", summary=WRONG))
    models.on("findings", lambda seen: proposals if "app/db.py" in seen.user else None)
    models.on("vote", lambda seen: vote(WRONG not in seen.user))
    return models.on("*", lambda seen: judge(seen) if is_judge(seen) else {"bugs": []})


@pytest.fixture
def backtest(cli, past):
    return lambda *flags, profile="security": cli("backtest", "--repo", past.repo.path, "--profile", profile, *flags)


def counts(report, side="bugs"):
    return {rule: (score[side]["count"], score[side]["sample"]) for rule, score in report["scores"].items()}


def listing(tmp_path, *cases):
    (tmp_path / "cases.yaml").write_text(json.dumps({"cases": cases}))
    return tmp_path / "cases.yaml"


def test_a_mined_bug_is_reviewed_as_it_was_judged_and_resumed(backtest, past, panel, tmp_path):
    def files():
        return {path: path.read_bytes() for path in past.repo.path.rglob("*") if path.is_file()}

    before = files()
    done = backtest("--format", "json", "--output", "html=page.html", "--output", "text=report.txt")

    bug, control = done.json["cases"]
    assert (done.code, bug["commit"], bug["fix"], control["commit"]) == (0, past.culprit, past.fix, past.control)
    assert (bug["outcome"], control["outcome"]) == ("blocked", "passed")
    fates = [(each["summary"], each["verdict"], each["catch"], each["blocks"]) for each in bug["findings"]]
    assert fates == [(REAL, "kept", True, True), (WRONG, "discarded", False, False)]
    assert [each["count"] for each in done.json["discarded"].values()] == [0, 1, 0]
    headline = "Of 1 escaped bug, 1 found and 1 blocked; 0 of 1 ordinary commit blocked; $"
    assert (tmp_path / "report.txt").read_text().startswith(headline)
    assert all(text in (tmp_path / "page.html").read_text() for text in (headline, "&lt;b&gt;is"))
    assert files() == before

    (ruling,) = filter(is_judge, panel.requests)
    reviews = [seen.system + seen.user for seen in panel.requests if not is_judge(seen)]
    assert not any("hindsight" in text.lower() for text in reviews)
    assert all("Old advice." in text for text in reviews if "db.execute(f" in text)
    assert all(text in ruling.user for text in ("in hindsight", REAL, WRONG, "[MASKED:"))
    assert not any(text in ruling.user for text in (SECRET, "kept", "discarded"))

    asked, again = len(panel.requests), backtest("--format", "json").json
    assert (len(panel.requests), again["spent"]["calls"]) == (asked, 0)
    assert (again["scores"], again["per_review"]) == (done.json["scores"], done.json["per_review"])


def test_an_advisory_profile_blocks_only_as_if_it_gated(backtest, panel):
    report = backtest("--format", "json", profile="bugs").json
    assert counts(report)["at_critical"] == (1, 1), "a vote with no severity counts as critical"
    assert counts(report)["blocked"] == (0, 1)


def test_every_block_at_is_scored_on_the_same_votes(backtest, panel):
    panel.on("vote", {"explanation": "It is wrong.", "keep": True, "severity": "major"})
    bugs = {rule: found for rule, (found, _) in counts(backtest("--format", "json", profile="bugs").json).items()}
    assert bugs == {"proposed": 1, "found": 1, "at_minor": 1, "at_major": 1, "at_critical": 0, "blocked": 0}


def test_a_finding_on_the_fixed_line_is_no_catch_unless_the_judge_or_a_person_says_so(backtest, past, panel, tmp_path):
    panel.on("*", {"explanation": "Neither.", "catches": []})
    bug = backtest("--format", "json", "--save-cases", "saved.yaml").json["cases"][0]
    assert bug["outcome"] == "missed"

    saved, discarded = tmp_path / "saved.yaml", bug["findings"][1]["id"]
    correction = f"evidence: named\n  severity: major\n  overrule: {{{discarded}: true, gone: true}}"
    saved.write_text(saved.read_text().replace("evidence: named", correction))
    report = backtest("--format", "json", "--cases", saved).json
    assert (report["cases"][0]["outcome"], report["cases"][0]["findings"][1]["overruled"]) == ("voted out", True)
    assert [rate["count"] for rate in report["splits"]["severity: major"].values()] == [1, 0, 0, 0, 0, 0]
    assert "overrules gone" in report["notices"][0]
    assert "Give --save-cases a new" in backtest("--save-cases", saved).err


@pytest.mark.parametrize(
    ("kind", "reply", "controls"),
    [("findings", http_error(401), 0), ("vote", http_error(401), 1), ("*", {"explanation": "", "catches": [3]}, 1)],
)
def test_a_failed_call_is_neither_a_miss_nor_a_pass(backtest, panel, tmp_path, kind, reply, controls):
    panel.on(kind, reply)
    done = backtest("--output", "json=report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert (done.code, report["cases"][0]["outcome"]) == (4, "not measured")
    assert (counts(report)["found"], counts(report, "controls")["found"]) == ((0, 0), (0, controls))
    assert done.out.startswith("INCOMPLETE")
    assert "run the same command again" in " ".join(done.out.split())


def test_one_cost_limit_holds_for_all_the_reviews(backtest, models, tmp_path):
    (tmp_path / "own").mkdir()
    price = "{price: {input: 0, output: 1000000}, max_output_tokens: 100}"
    (tmp_path / "own" / "config.yaml").write_text(f"model_settings:\n  openai/gpt-4o: {price}\n")
    done = backtest("--format", "json", "--config", "own", "--model", "openai/gpt-4o", "--max-cost-usd", "101")
    assert (done.code, len(models.requests)) == (4, 1)
    assert [failure["kind"] for case in done.json["cases"] for failure in case["failures"]] == ["limit"]


def test_the_baseline_is_one_request_for_each_case_over_several_bare_clones(cli, past, models, tmp_path):
    for name in ("a/one", "b/two"):
        past.repo.git("clone", "-q", "--bare", ".", tmp_path / "clones" / name)
    cases = listing(
        tmp_path,
        {"repository": "a/one", "commit": past.culprit, "fix": past.fix, "half": "tune", "label": "My label."},
        {"repository": "b/two", "commit": past.control, "half": "Tune"},
        {"repository": "c/absent", "commit": past.control, "half": "score"},
    )
    bugs = {"bugs": [{"file": "app/db.py", "line": 2, "summary": REAL}]}
    models.on("*", lambda seen: judge(seen) if is_judge(seen) else bugs)

    done = cli("backtest", "--cases", cases, "--clones", "clones", "--half", "tune", "--plain", "--format", "json")

    assert (counts(done.json), counts(done.json, "controls")) == ({"found": (1, 1)}, {"found": (1, 1)})
    blocks = sorted(re.findall(r"^<([a-z-]+)-\w{16}>$", seen.user, re.MULTILINE) for seen in models.requests)
    assert blocks == [["diff"], ["diff"], ["fix-message", "fix-diff", "label", "findings"]]


def test_a_dry_run_needs_no_key_and_can_save_a_corpus(backtest, past, tmp_path):
    done = backtest("--dry-run", "--save-corpus", "corpus")
    assert done.out.startswith("1 escaped bug and 1 ordinary commit would be reviewed.")
    assert f"fixed by {past.fix[:10]} (names it)" in done.out
    saved = {case.kind: case for case in read_corpus(tmp_path / "corpus").cases}
    assert [(label.file, label.line) for label in saved["positive"].expect] == [("app/db.py", 2)]
    assert saved["negative"].id == past.control[:10]


def test_the_job_has_the_commits_own_message_and_the_judge_has_its_own_model(past, models):
    past.repo.commit({".lensgate/config.yaml": "models: {catch: anthropic/claude-haiku-4-5}\n"})
    target = prepare_backtest(BacktestOptions(repo=past.repo.path))
    assert [each.text for each in target.cases[0].job.change.commits] == ["Inline the name"]
    assert target.setup.judges == ("anthropic/claude-haiku-4-5",) != target.setup.models


def test_blame_makes_up_for_a_fix_that_names_nothing(repo):
    repo.commit({"app/db.py": SAFE})
    culprit = repo.commit({"app/db.py": INJECTABLE})
    with pytest.raises(UsageError, match="No escaped bug was found in 2 commits"):
        mine(open_repository(repo.path), limit=5)
    fix = repo.commit({"app/db.py": SAFE}, "Fix an injection\n\nFixes #1")
    cases = mine(open_repository(repo.path), limit=5)
    assert [(case.commit, case.fix, case.evidence) for case in cases] == [(culprit, fix, "blame")]


def test_a_shallow_clone_and_a_late_since_are_explained(past, tmp_path):
    past.repo.git("clone", "-q", "--depth=1", past.repo.path.as_uri(), tmp_path / "shallow")
    with pytest.raises(UsageError, match="git fetch --unshallow"):
        prepare_backtest(BacktestOptions(repo=tmp_path / "shallow", dry_run=True))
    with pytest.raises(UsageError, match="Give an earlier --since"):
        prepare_backtest(BacktestOptions(repo=past.repo.path, since="2999-01-01", dry_run=True))


@pytest.mark.parametrize(
    ("cases", "words"),
    [
        ([], "This is empty"),
        ([{"commit": "HEAD", "lable": "x"}], "Did you mean `label`"),
        ([{"commit": "HEAD", "label": "x"}], "is a control"),
        ([{"commit": "HEAD", "repository": "../x"}], "OWNER/NAME"),
        ([{"commit": "HEAD", "repository": "a/b"}], "Give --clones"),
        ([{"commit": "nowhere"}], "is not a commit"),
        ([{"commit": "HEAD~3"}], "has no parent"),
        ([{"commit": "HEAD"}, {"commit": "main"}], "listed twice"),
        ([{"commit": "HEAD", "fix": "HEAD~2"}], "does not come after"),
    ],
)
def test_a_bad_list_is_refused(past, tmp_path, cases, words):
    with pytest.raises(UsageError, match=words):
        prepare_backtest(BacktestOptions(repo=past.repo.path, cases=listing(tmp_path, *cases), dry_run=True))


@pytest.mark.parametrize("half", ["tune", "score", "score-large", "tune-mixed", "score-mixed"])
def test_each_half_of_our_benchmark_has_bugs_and_controls(half):
    fixed = [bool(case.fix) for case in read_cases(ROOT / "benchmarks" / "real_bugs" / "cases.yaml", half)]
    assert min(fixed.count(True), fixed.count(False)) >= 20
