import re
from importlib.resources import files

import pytest

from tests.support.config import RULE, configure, problems

BUILT_IN = files("lensgate.lenses").joinpath("stakeholder/insider-abuse.md").read_text(encoding="utf-8")
OURS = BUILT_IN.replace("insider-abuse", "ours").replace("malicious-insider", "mine")


def with_key(key, value):
    return re.sub(rf"(?m)^{key}:.*", f"{key}: {value}", OURS)


def with_prose(prose):
    return OURS.replace("## Objective\n", f"## Objective\n{prose}\n")


def test_a_project_adds_a_lens_and_may_mandate_it(repo):
    config, _ = configure(repo, {"lenses/ours.md": OURS, "lens-policy.yaml": RULE.replace("insider-abuse", "mine")})
    assert config.stakeholder_lenses["ours"].prompt == config.stakeholder_lenses["insider-abuse"].prompt
    assert config.lens_policy.mandatory_lenses["exports"].lenses == ("ours",)


def test_a_project_overrides_a_lens_of_each_panel(repo):
    lenses = {
        "lenses/insider-abuse.md": BUILT_IN.replace("status: READY", "status: DRAFT"),
        "lenses/real.md": "---\nlens: real\npanel: voting\n---\nReally?",
        "lenses/contract/quality.md": "---\nlens: quality\npanel: Contract\n---\nTidy?",
    }
    config, _ = configure(repo, lenses)
    assert config.stakeholder_lenses["insider-abuse"].status == "DRAFT"
    assert config.profiles["bugs"].lenses[0].question == "Really?"
    assert config.contract.lenses[3].focus == "Tidy?"


REFUSED = {
    "already names the lens insider-abuse": with_key("cli_aliases", "[malicious-insider]"),
    "`recommended` is reserved": with_key("cli_aliases", "[recommended]"),
    "its file is named `ours`": with_key("lens", "theirs"),
    "Did you mean `file_line`": with_key("allowed_evidence_kinds", "[file_lines]"),
    "not a kind of trigger": OURS.replace("pr_label=", "label="),
    "not a context field": with_key("required_context", "[mood]"),
    "markers are missing": OURS.replace("PROMPT END", "PROMPT"),
    '"Pretend you are" casts': with_prose("Pretend you\nare an auditor."),
    '"act as" casts': with_prose("Now act as a regulator."),
    '"Assume you are" casts': with_prose("Assume you are the buyer."),
    '"You are a CTO reviewing" casts': with_prose("You are a CTO reviewing this."),
    "Nothing fills": with_prose("{{company}}"),
    "to support `review`": with_key("primary_skill", "[plan]"),
    "exactly five severities": with_key("severity", "[A, B]"),
    "needs `ask_always`": with_key("autofix_policy", "auto"),
    "the section `Search strategy`": OURS.replace("## Search strategy", "## Searching"),
    "ours.md:4: status": with_key("status", "LIVE"),
    "no frontmatter": "Is it so?",
    "panel: This key is required": "---\nlens: ours\n---\nIs it so?",
    "has no text": "---\nlens: ours\npanel: voting\n---\n",
}


@pytest.mark.parametrize("said", REFUSED)
def test_validation(repo, said):
    (problem,) = problems(repo, {"lenses/ours.md": REFUSED[said]})
    assert problem.startswith(".lensgate/lenses/ours.md")
    assert said in problem


def test_a_draft_need_not_be_complete_and_ordinary_prose_is_no_persona(repo):
    draft = with_prose("Rate the impact as high.").replace("READY", "DRAFT").replace("## Search strategy", "")
    assert configure(repo, {"lenses/ours.md": draft})[0].stakeholder_lenses["ours"].status == "DRAFT"
