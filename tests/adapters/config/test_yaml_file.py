import pytest

from lensgate.adapters.config.yaml_file import Document, load_yaml
from lensgate.domain.errors import ConfigError

CLEAN = "name: café\nrules: [off, no, true, 3, 0.5, 007, ~, '4']\ntext: |\n  a\n  b\n"
VALUE = {"name": "café", "rules": ["off", "no", True, 3, 0.5, "007", None, "4"], "text": "a\nb\n"}
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 30))
TOWER = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    "data",
    [CLEAN.encode(), f"---\n# nothing\n---\n{CLEAN}---\n".encode()],
)
def test_scalars_are_read_as_yaml_1_2_and_empty_documents_are_nothing(data):
    assert load_yaml(data, "f.yaml") == VALUE


def test_items_do_not_each_hold_a_copy_of_a_huge_key():
    document = Document(f"{{{'k' * 100}: " * 40 + "[" + "1," * 1000 + "]" + "}" * 40, "f.yaml")
    assert sum(map(len, document.lines)) < 10_000


def test_anchors_and_merges():
    assert load_yaml(b"a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}", "f.yaml")["b"] == {"x": 1, "y": 3}


def test_fifty_levels_are_allowed():
    assert str(load_yaml(b"[" * 50 + b"]" * 50, "f.yaml")).count("[") == 50


REFUSED = {
    "f.yaml:3: a.b: This key is a duplicate of the one on line 2": b"a:\n  b: 1\n  b: 2\n",
    "f.yaml:2: YAML does not allow a tab": b"a:\n\tb: 1\n",
    "second YAML document": b"a: 1\n---\nb: 2\n",
    "Put quotes round": b"exclude:\n  - *.snap\n",
    "`!keep` as a tag": b"exclude:\n  - !keep\n",
    "A key must be plain text": b"template: {{lens.question}}\n",
    "no finished anchor": b"a: &a [*a]\n",
    "f.yaml:2: This line is not UTF-8": b"a: 1\nb: caf\xe9\n",
    "Markdown fence": b"```yaml\na: 1\n```\n",
    "f.yaml:2: The YAML is invalid, and this line has a no-break space": "a: 1\nb:\xa02\nc: 3\n".encode(),
    "f.yaml:2: a: This line has a no-break space": "a:\n  b:\xa02\n".encode(),
    "f.yaml:2: checks: This line has a no-break space": "checks:\n  -\xa0test\n".encode(),
    "f.yaml:2: This line has a no-break space": "a:\n\xa0\xa0b: 2\n".encode(),
    "control character": b"a: \x07\n",
    "larger than the limit of 1 MiB": b"#" * (2**20 + 1),
    "limit of 50 levels": b"[" * 100_000,
    "nests deeper": TOWER.encode(),
    "Aliases expand": BOMB.encode(),
}


@pytest.mark.parametrize("said", REFUSED)
def test_a_refusal_names_its_cause(said):
    with pytest.raises(ConfigError) as caught:
        load_yaml(REFUSED[said], "f.yaml")
    assert said in str(caught.value)
