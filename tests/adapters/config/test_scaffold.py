import json
import re
from pathlib import Path

import jsonschema
import pytest

from lensgate.adapters.config.load import builtin_config
from lensgate.adapters.config.scaffold import starter_files, write_new
from lensgate.adapters.config.schemas import SCHEMAS, json_schema
from lensgate.adapters.config.yaml_file import load_yaml
from lensgate.domain.errors import UsageError
from tests.support.config import configure, load

DOCS = Path(__file__).parents[3] / "docs"
STARTERS = {Path(path).name: data.decode() for path, data in starter_files().items()}
EXAMPLES = [(name, block) for name, text in STARTERS.items() for block in re.findall(r"(?m)(?:^# .*\n)+", text)]


def uncommented(text):
    return re.sub(r"(?m)^# ", "", text)


def settings(config):
    return config.model_copy(update={"sources": ()})


def as_written():
    config = settings(builtin_config())
    bugs = config.profiles["bugs"].model_copy(update={"block_at": "critical"})
    contract = config.contract.model_copy(update={"veto": ("correctness",)})
    return config.model_copy(update={"profiles": config.profiles | {"bugs": bugs}, "contract": contract})


def test_the_starter_files_switch_on_only_the_gate_for_critical_bugs_and_the_correctness_veto(repo):
    assert all(written for _, written in write_new(repo.path, starter_files()))
    repo.commit()
    config, notices = load(repo)
    assert (settings(config), notices) == (as_written(), [])


@pytest.mark.parametrize(("name", "block"), EXAMPLES, ids=[block.split()[1] for _, block in EXAMPLES])
def test_each_example_loads_and_has_an_effect(repo, name, block):
    config, notices = configure(repo, {name: STARTERS[name].replace(block, uncommented(block))})
    assert settings(config) != as_written()
    assert notices == [f"Your uncommitted edits to .lensgate/{name} apply to this review."]


def test_all_examples_load_together_and_fit_the_schemas(repo):
    files = {name: uncommented(text) for name, text in STARTERS.items()}
    assert configure(repo, files)[0].house_rules is False
    for name, text in [*files.items(), *STARTERS.items()]:
        jsonschema.validate(load_yaml(text.encode(), name), json.loads(json_schema(Path(name).stem)))


@pytest.mark.parametrize("value", [{"exclud": []}, {"limits": {"concurrency": 0}}, {"profiles": {"a": {"policy": {}}}}])
def test_the_schema_refuses_mistakes(value):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(value, json.loads(json_schema("config")))


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_published_schemas_are_fresh(name):
    path = f"schema/{name}.schema.json"
    assert (DOCS / path).read_text(encoding="utf-8") == json_schema(name), f"Run: lensgate schema {name} > docs/{path}"


def test_the_manuals_examples_load(repo):
    page = (DOCS / "configuration.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"```yaml\n# \.lensgate/(\S+)\n(.*?)```", page, re.DOTALL))
    files["lenses/cross-tenant.md"] = re.search(r"```markdown\n(.*?)```", page, re.DOTALL)[1]
    config, _ = configure(repo, files)
    assert config.profiles["tenancy"].lenses[-1].id == "cross-tenant"
    assert config.lens_policy.mandatory_lenses


def test_nothing_is_written_through_a_link(repo, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (repo.path / ".lensgate").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(UsageError, match="not an ordinary folder"):
        list(write_new(repo.path, starter_files()))
    assert not list((tmp_path / "elsewhere").iterdir())
