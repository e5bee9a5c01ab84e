import pytest

from lensgate.domain.contract.checklist import parse_checklist


def criteria(text):
    return [each.description for each in parse_checklist(text).success_criteria]


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] One thing\n- [x] Two\n",
        "* [X] One thing\n* [ ] Two",
        "+ One thing\n+ Two",
        "1. One thing\n2. Two",
        "1) [ ] One thing\n1) [ ] Two",
        "• One thing\n• Two",
        "-[ ] One thing\n-[ ] Two",
        "[ ] One thing\n[x] Two",
        "-\t[ ] One thing\n-\t[\xa0] Two",
        "    - [ ] One thing\n    - [ ] Two",
        "It needs these.\n\t- One thing\n\t- Two",
        "- [ ] One\n  thing\n\n- [ ] Two",
        "- [ ] One\nthing\n- [ ] Two\n- [ ]\n",
        "- [ ] One thing\r- [ ] Two\r",
        "> - [ ] One thing\n> - [ ] Two",
        "<!--\n- [ ] Example\n-->\n- [ ] One thing\n- [ ] Two\n```\n- [ ] code\n```",
        "---\ntags:\n  - api\n---\n- [ ] One thing\n- [ ] Two",
        "Title\n=====\nAcceptance criteria:\n- One thing\n- Two",
        "# Title\n## Definition of Done\n- [ ] One thing\n- [ ] Two",
        "Context: resets.\n- One thing\nNote: see the design.\n- Two",
        "- One thing\n- Two\n## Notes\n- See the design",
    ],
)
def test_lists_as_people_write_them(text):
    assert criteria(text) == ["One thing", "Two"]


@pytest.mark.parametrize(
    "heading",
    [
        "## Non-goals\n- ",
        "### Out of scope (for now):\n- [ ] ",
        "**Non-goals:**\n- ",
        "**Non goals**\n* ",
        "Non-goals: ",
    ],
)
def test_a_non_goal_never_becomes_a_criterion(heading):
    contract = parse_checklist(f"- [ ] Limit\n{heading}CAPTCHA\n")
    assert ([each.description for each in contract.success_criteria], contract.non_goals) == (["Limit"], ("CAPTCHA",))


def test_items_keep_the_words_that_they_depend_on():
    text = (
        "# T\n## API\n- [ ] Limits apply to:\n  - email\n  - SMS\n- [ ] Logs\n  - [ ] as JSON\n\nIt must never:\n- leak"
    )
    assert criteria(text) == [
        "API: Limits apply to: email",
        "API: Limits apply to: SMS",
        "API: Logs",
        "API: Logs: as JSON",
        "API: It must never: leak",
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Only their own.\n\nWith a header.", ["Only their own.", "With a header."]),
        ("### API\nIt must never:\n\n```\nleak\n```", ["API: It must never: leak"]),
        ("| Id | Rule |\n|---|---|\n| 1 | Own only |", ["| Id | Rule | |---|---| | 1 | Own only |"]),
        ("It must:\n- work", ["It must: work"]),
    ],
)
def test_whatever_stands_under_a_heading_of_criteria_is_demanded(body, expected):
    assert criteria(f"# T\nWhy.\n## Acceptance criteria\n{body}\n## Definition of done\nTests.") == expected


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        ("## Must not\n- leak\n## Must\n- work", "", ["Must not: leak", "Must: work"]),
        ("## T\n- work\n### API\n- answer\n## Non-goals\n- fly", "T", ["work", "API: answer"]),
        ("# T\n- work\n# API\n- answer", "T", ["work", "API: answer"]),
    ],
)
def test_the_first_of_several_topics_is_not_the_title(text, title, expected):
    assert (parse_checklist(text).title, criteria(text)) == (title, expected)


def test_a_subheading_stays_in_its_section():
    contract = parse_checklist("# T\n## Non-goals\n### Web\n- CAPTCHA\n## Criteria\n- Limit")
    assert (contract.non_goals, len(contract.success_criteria)) == (("Web: CAPTCHA",), 1)


def test_prose_is_kept():
    contract = parse_checklist("# T\nResets are abused.\n\n- [ ] Limit\n\n## Definition of done\nWith tests.")
    assert (contract.title, contract.background, contract.definition_of_done) == (
        "T",
        "Resets are abused.",
        "With tests.",
    )
