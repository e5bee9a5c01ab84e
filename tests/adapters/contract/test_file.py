import pytest

from lensgate.adapters.contract.file import read_contract
from lensgate.domain.contract.terms import Contract, Criterion
from lensgate.domain.errors import UsageError

CLEAN = Contract(
    title="Café resets",
    success_criteria=(Criterion(id="1", description="A sixth gets 429"),),
    definition_of_done="With tests.",
    non_goals=("CAPTCHA",),
)
YAML = """title: Café resets
success_criteria:
  - {id: 1, description: A sixth gets 429}
definition_of_done: With tests.
non_goals: [CAPTCHA]
"""
LOOSE_YAML = (
    "Title: Café resets\nsuccess-criteria: A sixth gets 429\ndefinitionOfDone: [With tests.]\nnon_goals: CAPTCHA"
)
JSON = """{
\t"title": "Café resets",
\t"successCriteria": [{"criterionId": "1", "description": "A sixth gets 429"}],
\t"definitionOfDone": "With tests.", "nonGoals": ["CAPTCHA"]
}"""
MARKDOWN = "# Café resets\n\n- [ ] A sixth gets 429\n\n## Definition of done\nWith tests.\n\n## Non-goals\n- CAPTCHA\n"


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_contract(path)

    return read


@pytest.mark.parametrize(
    ("suffix", "text"), [(".yaml", YAML), (".YML", LOOSE_YAML), (".json", JSON), (".md", MARKDOWN)]
)
def test_every_spelling_gives_the_same_contract(read, suffix, text):
    assert read(f"contract{suffix}", text) == read("contract", text) == CLEAN


def coloured(text):
    return "".join(f"\x1b[1;34m{line}\x1b[0m\n" for line in text.splitlines())


@pytest.mark.parametrize(("suffix", "text"), [(".json", JSON), (".md", MARKDOWN)])
def test_colours_from_a_terminal_change_nothing(read, suffix, text):
    assert read(f"contract{suffix}", coloured(text)) == read("contract", coloured(text)) == CLEAN


@pytest.mark.parametrize("name", ["contract.yaml", "contract"])
def test_coloured_yaml_is_refused_and_never_taken_for_a_checklist(read, name):
    with pytest.raises(UsageError, match="control character"):
        read(name, coloured(YAML))


def test_all_faults_are_reported_together(read):
    text = """{"titel": "x", "non_goals": [], "nonGoals": [], "definition_of_done": "a", "definition_of_done": "b",
      "success_criteria": [{"id": "a", "description": "x"}, {"id": "a", "descripton": "y"}, [1]]}"""
    with pytest.raises(UsageError) as caught:
        read("c.json", text)
    for fault in (
        "titel: Unknown key. Did you mean `title`?",
        "nonGoals: `non_goals` is given twice",
        "`definition_of_done` is given twice",
        "success_criteria[1].descripton: Unknown key. Did you mean `description`?",
        "success_criteria[1]: It has no description",
        "success_criteria[2].description: Expected text",
        "2 criteria have the id `a`",
    ):
        assert fault in str(caught.value)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("c.yaml", "", "nothing to judge"),
        ("c.yaml", "title: x\nnon_goals: [y]\n", "nothing to judge"),
        ("c.json", "{}", "nothing to judge"),
        ("c.md", "# Title\n\nJust prose.\n", "nothing to judge"),
        ("c.yaml", "- [a]\n", "not a mapping"),
        ("c.yaml", "definition_of_done: a\ndefinition_of_done: b\n", "definition_of_done"),
        ("c.yaml", "success_criteria:\n  - Status: 429\n", "in quotes if it holds a colon"),
        ("c.json", '{"title": "x",}', "not valid JSON.*line 1"),
        pytest.param("c.json", "[" * 100_000, "not valid JSON", id="deep"),
        pytest.param("c.md", "".join("  " * n + "- x\n" for n in range(70)), "Flatten", id="nested"),
        pytest.param("c.md", "- x\n" * 300_000, "1 MiB", id="large"),
    ],
)
def test_an_unusable_contract_is_refused_with_its_cause(read, name, text, cause):
    with pytest.raises(UsageError, match=cause):
        read(name, text)


def test_a_missing_file_or_a_folder_is_a_usage_error(tmp_path):
    for path in (tmp_path / "absent.yaml", tmp_path):
        with pytest.raises(UsageError, match="Could not read the contract"):
            read_contract(path)


def test_secrets_are_masked_however_they_are_spelled(read):
    key = "AKIA" + "Q7R2M4X9T1B5N8C3"
    contract = read("c.json", f'{{"title": "{key}", "successCriteria": "Use \\u0041{key[1:]} \\ud83d"}}')
    assert key not in contract.model_dump_json()
    assert "[MASKED:" in contract.success_criteria[0].description
