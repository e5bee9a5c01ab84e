from datetime import UTC, date, datetime

import pytest

from lensgate.adapters.config.load import builtin_config
from lensgate.domain.globs import matches
from lensgate.domain.voting.profile import Thresholds
from tests.support.config import RULE, configure, problems, write_user_config

QUESTION = "---\nlens: %s\npanel: %s\nsummary: Ours.\n---\nIs it so?\n"


def test_the_built_ins():
    config = builtin_config()
    assert {name: profile.fail_on for name, profile in config.profiles.items()} == {
        "security": "high",
        "bugs": "none",
        "performance": "none",
    }
    assert all(profile.policy == Thresholds(high=3, medium=2, low=None) for profile in config.profiles.values())
    assert [lens.id for lens in config.contract.lenses] == [
        "correctness",
        "security",
        "regression",
        "quality",
        "simplicity",
    ]
    assert (config.models, config.contract.veto, config.lens_policy.mandatory_lenses) == ({}, (), {})
    assert matches("web/yarn.lock", config.exclude)


def test_precedence(repo, monkeypatch):
    write_user_config(
        "models: {default: a/user, safety: a/user}\n"
        "limits: {concurrency: 1, max_findings: 1, max_tokens: 1, deadline_s: 1}"
    )
    files = {"config.yaml": "models: {default: a/repo}\nlimits: {max_findings: 2, max_tokens: 2, deadline_s: 2}"}
    assert configure(repo, files)[0].models == {"default": "a/repo", "safety": "a/user"}
    for name, value in {"MAX_TOKENS": "3", "DEADLINE_S": "3", "MODEL": "a/variable", "CONCURRENCY": ""}.items():
        monkeypatch.setenv(f"LENSGATE_{name}", value)
    assert configure(repo, files)[0].models["default"] == "a/variable"
    config, _ = configure(repo, files, model="a/flag", limits={"deadline_s": 4})
    limits = config.limits
    assert (limits.concurrency, limits.max_findings, limits.max_tokens, limits.deadline_s) == (1, 2, 3, 4)
    assert config.models["default"] == "a/flag"


@pytest.mark.parametrize("value", ["lots", "0", "-1", "nan", "inf", "1,5"])
def test_an_unparsable_variable_is_an_error(repo, monkeypatch, value):
    monkeypatch.setenv("LENSGATE_MAX_COST_USD", value)
    (problem,) = problems(repo, {})
    assert problem.startswith("LENSGATE_MAX_COST_USD: ")


def test_a_misspelt_variable_gets_a_notice(repo, monkeypatch):
    monkeypatch.setenv("LENSGATE_MAX_TOKEN", "5")
    assert configure(repo, {})[1] == ["LENSGATE_MAX_TOKEN has no effect. Did you mean LENSGATE_MAX_TOKENS?"]


def test_a_project_overrides_single_keys_and_adds_profiles(repo):
    text = """
        profiles:
          security: {fail_on: MEDIUM, lenses: [reachability, impact, defenses, ours]}
          tenancy: {brief: Leaks., categories: [leak], lenses: ours}
    """
    config, notices = configure(repo, {"config.yaml": text, "lenses/ours.md": QUESTION % ("ours", "voting")})
    security, tenancy = config.profiles["security"], config.profiles["tenancy"]
    assert (security.fail_on, security.policy) == ("medium", Thresholds(high=4, medium=3, low=None))
    assert security.brief == builtin_config().profiles["security"].brief
    assert (tenancy.fail_on, list(tenancy.categories), tenancy.lenses[0].question) == (
        "none",
        ["leak", "other"],
        "Is it so?",
    )
    assert "Profile tenancy: high and medium both need 1 vote" in notices[-1]


def test_a_ratio_is_exact_to_its_last_written_digit(repo):
    text = "profiles: {bugs: {policy: {high: {minRatio: 0.33333333333333333334}, medium: any, low: off}}}"
    assert configure(repo, {"config.yaml": text})[0].profiles["bugs"].policy.high == 2


def test_excludes_add_up_and_the_default_can_go(repo):
    write_user_config("exclude: '*.log'")
    config, _ = configure(repo, {"config.yaml": "exclude: [gen/]"})
    assert all(matches(path, config.exclude) for path in ("uv.lock", "a/x.log", "gen/x.py"))
    assert configure(repo, {"config.yaml": "exclude_lock_files: no"})[0].exclude == ("**/*.log",)


def test_the_contract_keys(repo):
    text = """
        contract: {lenses: [correctness, docs], veto: docs, models: {default: a/b}}
        checks: [{name: tests, command: make test}, {name: nap, command: [sleep, 1], required: false, timeout: 5}]
    """
    config, _ = configure(repo, {"config.yaml": text, "lenses/docs.md": QUESTION % ("docs", "contract")})
    assert ([lens.id for lens in config.contract.lenses], config.contract.veto) == (["correctness", "docs"], ("docs",))
    assert [(check.command, check.required, check.timeout) for check in config.checks] == [
        ("make test", True, 600),
        (("sleep", "1"), False, 5),
    ]
    assert config.judge_model("docs") == "a/b"


def test_a_lens_that_nothing_asks_gets_a_notice(repo):
    assert "never asked" in configure(repo, {"lenses/docs.md": QUESTION % ("docs", "contract")})[1][-1]


def test_aliases_resolve_to_names(repo):
    files = {
        "lens-policy.yml": RULE.replace("[insider-abuse]", "malicious-insider"),
        "config.yaml": "models: {competitor: a/b}",
    }
    config, _ = configure(repo, files)
    assert config.lens_policy.mandatory_lenses["exports"].lenses == ("insider-abuse",)
    assert config.models == {"competitive-durability": "a/b"}


def test_guidelines_and_context_are_masked(repo):
    key = "AKIA" + "Q7RZ2MXW4KPL9TBN"
    files = {
        "guidelines.md": key,
        "config.yaml": f"profiles: {{bugs: {{guidelines: {key}}}}}",
        "product-context.yaml": f"deployment_model: {key}\nartifacts: {{audit_log_schema: {{text: {key}}}}}",
    }
    dumped = configure(repo, files)[0].model_dump_json()
    assert key not in dumped
    assert dumped.count("[MASKED:") == builtin_config().model_dump_json().count("[MASKED:") + 4


def test_shared_decisions(repo):
    entry = (
        "{finding: 12345678, decision: dismiss, code_digest: 12e34, decided_at: 2026-01-02T03:04:05, until: 2027-01-01}"
    )
    (decision,) = configure(repo, {"decisions.yaml": f"version: 1\ndecisions: [{entry}]"})[0].decisions
    assert (decision.finding, decision.code_digest, decision.source) == ("12345678", "12e34", "shared")
    assert (decision.decided_at, decision.until) == (datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC), date(2027, 1, 1))


def test_all_problems_come_together_with_their_places(repo):
    files = {
        "config.yaml": "exclud: [a]\nlimits: {concurrency: true}\nprofiles:\n  bugs:\n    fail_on: hihg\n"
        "    policy:\n      high: any\n      medium: unanimous\n      low: off\n      low: off\n",
        "lens-policy.yaml": RULE.replace("insider-abuse", "enterprise-buyer"),
        "product-context.yaml": "a: [",
    }
    assert sorted(problem.split(": ")[0].removeprefix(".lensgate/") for problem in problems(repo, files)) == [
        *(f"config.yaml:{line}" for line in (1, 10, 2, 5, 8)),
        "lens-policy.yaml:4",
        "product-context.yaml:2",
    ]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        (
            "config.yaml",
            "profiles: {security: {failOn: low}}",
            "security.failOn: This key is unknown. Did you mean `fail_on`",
        ),
        ("config.yaml", "profiles: {securty: {fail_on: low}}", "Did you mean `security`"),
        ("config.yaml", "profiles: {security: {fail_on: }}", "not a possible value"),
        ("config.yaml", "profiles: {none: {brief: x, lenses: real}}", "cannot name a profile"),
        ("config.yaml", "profiles: {bugs: {lenses: []}}", "empty"),
        ("config.yaml", "profiles: {bugs: {lenses: [real, real]}}", "listed twice"),
        ("config.yaml", "profiles: {bugs: {lenses: [reall]}}", "Did you mean `real`"),
        ("config.yaml", "profiles: {bugs: {models: {impact: a/b}}}", "neither `finder` nor"),
        ("config.yaml", "profiles: {bugs: {policy: {high: any, low: off}}}", "bugs.policy.medium: This level has no"),
        ("config.yaml", "profiles: {bugs: {policy: {high: off, medium: off, low: off}}}", "bugs.policy: All three"),
        ("config.yaml", "profiles: {bugs: {vote_template: '{{lens.question}} {{votes}}'}}", "`{{votes}}` is not"),
        ("config.yaml", "profiles: {bugs: {vote_template: Keep it}}", "never asks"),
        ("config.yaml", "default_profiles: [bug]", "Did you mean `bugs`"),
        ("config.yaml", "models: {safty: a/b}", "Did you mean `safety`"),
        ("config.yaml", "models: {impact: a/b}", "profiles.NAME.models.impact"),
        ("config.yaml", "models: {default: no such thing}", "not a model's name"),
        ("config.yaml", "exclude: ['a\\b']", "exclude[0]: A pattern cannot hold a backslash"),
        ("config.yaml", "contract: {lenses: [quality], veto: [security]}", "not a judge"),
        ("config.yaml", "contract: {lenses: [qualty]}", "Did you mean `quality`"),
        ("config.yaml", "contract: {models: {real: a/b}}", "nor a contract lens"),
        ("config.yaml", "checks: [{name: a}]", "checks[0].command: This key is required"),
        ("config.yaml", "checks: [{name: a, command: x}, {name: a, command: y}]", "Two checks"),
        ("config.yaml", "version: 2\nnovelty: 1", "Upgrade lensgate"),
        ("config.yaml", "forbid_models: openai/*, gemini/*", "can match no model"),
        ("config.yaml", "- a", "must be a mapping"),
        ("lens-policy.yaml", RULE.replace("insider-abuse", "competitor"), "is DEFERRED"),
        ("lens-policy.yaml", RULE.replace("insider-abuse", "insider"), "Did you mean `insider-abuse`"),
        ("lens-policy.yaml", RULE.replace('["**/admin/**"]', ""), "surface_globs: This is empty"),
        ("product-context.yaml", "artifacts: {privileged_role_modle: {text: x}}", "Did you mean"),
        ("product-context.yaml", "artifacts: {audit_log_schema: {}}", "exactly one of"),
        ("lens_policy.yaml", RULE, "Did you mean `lens-policy.yaml`"),
        ("Config.yaml", "", "Did you mean `config.yaml`"),
        ("config.yaml.txt", "", "Did you mean `config.yaml`"),
        ("lens/ours.md", "", "Did you mean `lenses/ours.md`"),
        ("lenses/ours.yaml", "", "Did you mean `lenses/ours.md`"),
    ],
)
def test_one_mistake_gives_one_problem(repo, name, text, said):
    (problem,) = problems(repo, {name: text})
    assert problem.startswith(f".lensgate/{name}")
    assert said in problem


def test_both_spellings_of_a_file_are_an_error(repo):
    assert "exists too" in problems(repo, {"config.yaml": "", "config.yml": ""})[0]


def test_a_users_file_that_is_named_must_exist(repo, monkeypatch, tmp_path):
    monkeypatch.setenv("LENSGATE_USER_CONFIG", str(typo := tmp_path / "confg.yaml"))
    assert problems(repo, {}) == [f"LENSGATE_USER_CONFIG: {typo} does not exist. Correct it, or unset it."]


def test_other_files_are_left_alone(repo, monkeypatch, tmp_path):
    monkeypatch.delenv("LENSGATE_USER_CONFIG")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    names = ("README.md", "notes.txt", "config.yaml.bak", ".DS_Store", "lenses/README.md", "lenses/corpora/a.diff")
    assert configure(repo, dict.fromkeys(names, "{")) == (builtin_config(), [])


@pytest.mark.parametrize("row", ["key{}: 1\n", "version: 1\n"])
def test_checking_stops_at_a_hundred_problems(repo, row):
    found = problems(repo, {"config.yaml": "".join(map(row.format, range(500)))})
    assert len(found) == 101
    assert "Checking stopped here" in found[-1]


@pytest.mark.parametrize(
    "globs", ["admin/** billing/**", "admin/**,billing/**", "admin/;billing/", "a/**\n      - b/**"]
)
def test_two_patterns_typed_as_one_do_not_disable_a_rule(repo, globs):
    (problem,) = problems(repo, {"lens-policy.yaml": RULE.replace('["**/admin/**"]', globs)})
    assert "several patterns in one" in problem
