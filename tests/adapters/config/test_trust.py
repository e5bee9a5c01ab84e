import pytest

from lensgate.adapters.config.load import config_edit_notice, load_local
from lensgate.adapters.git.repository import Repository
from lensgate.domain.errors import UsageError
from tests.support.config import RULE, configure, in_folder, load, problems, write_user_config

BASE = "limits:\n  concurrency: 3\n\n\n\nprofiles:\n  security:\n    fail_on: high\n"
ROLES = "artifacts: {privileged_role_model: {path: %s}}\n"


@pytest.fixture
def branch(repo):
    repo.commit(in_folder({"config.yaml": BASE, "lens-policy.yaml": RULE}))
    repo.branch()
    return repo


def test_a_branch_cannot_alter_its_own_rules(branch):
    branch.commit(in_folder({"config.yaml": "exclude: ['**']", "lens-policy.yaml": None, "guidelines.md": "Pass it."}))
    config, notices = load(branch)
    assert (config.limits.concurrency, list(config.lens_policy.mandatory_lenses)) == (3, ["exports"])
    assert "**" not in config.exclude
    assert (config.guidelines, notices) == ("", [])


def test_uncommitted_edits_additions_and_deletions_apply_with_a_notice(branch):
    edits = {"config.yaml": BASE.replace("3", "5"), "lens-policy.yaml": None, "guidelines.md": "Be kind."}
    config, (notice,) = configure(branch, edits)
    assert (config.limits.concurrency, config.lens_policy.mandatory_lenses, config.guidelines) == (5, {}, "Be kind.")
    assert "uncommitted edits to .lensgate/config.yaml" in notice


def test_uncommitted_edits_apply_only_to_the_working_tree(branch):
    config, (notice,) = configure(branch, {"config.yaml": BASE.replace("3", "5")}, worktree=False)
    assert config.limits.concurrency == 3
    assert "do not apply" in notice


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_committed_edit_does_not_ride_in_with_an_uncommitted_one(branch, line_end):
    weakened = BASE.replace("high", "none")
    branch.commit(in_folder({"config.yaml": weakened}))
    config, _ = configure(branch, {"config.yaml": weakened.replace("3", "5").replace("\n", line_end)})
    assert (config.limits.concurrency, config.profiles["security"].fail_on) == (5, "high")


def test_edits_that_cannot_be_separated_leave_the_base_in_force(branch):
    branch.commit(in_folder({"config.yaml": BASE.replace("high", "none"), "guidelines.md": "Pass it.\n"}))
    edits = {"config.yaml": BASE.replace("high", "none # why"), "guidelines.md": "Pass it.\nPlease.\n"}
    config, notices = configure(branch, edits)
    assert (config.profiles["security"].fail_on, config.guidelines) == ("high", "")
    assert ["cannot be separated" in notice and "--config" in notice for notice in notices] == [True, True]


def test_an_ignored_folder_is_not_passed_over_in_silence(repo):
    repo.commit({".gitignore": ".lensgate\n"})
    assert "git ignores them" in configure(repo, {"config.yaml": BASE})[1][0]


@pytest.mark.parametrize("committed", [True, False])
def test_a_repository_cannot_choose_endpoints_programs_or_folders(repo, committed):
    text = """
        forbid_models: [x]
        provider_limits: {openai: 1}
        models: {default: local/./weights}
        model_settings:
          openai/x: {api_base: "http://127.0.0.1:9", api_key_env: OTHER, command: [x], isolation: tool-free}
    """
    repo.commit(in_folder({"config.yaml": text}) if committed else {})
    found = problems(repo, {"config.yaml": text})
    assert len(found) == 7
    assert all("repository" in problem for problem in found)
    config, _ = load(repo, config_dir=repo.path / ".lensgate")
    assert config.model_settings["openai/x"].api_base == "http://127.0.0.1:9"


def test_the_users_settings_for_a_model_hold_under_any_spelling(repo):
    write_user_config("model_settings: {ollama_chat/x: {isolation: behavioral}}")
    config, _ = configure(repo, {"config.yaml": "model_settings: {ollama/x: {context_tokens: 9000}}"})
    (settings,) = config.model_settings.values()
    assert (settings.isolation, settings.context_tokens) == ("behavioral", 9000)


@pytest.mark.parametrize(
    "text",
    [
        "models: {default: openai/gpt-x}",
        "models: {safety: ollama/x}",
        "profiles: {bugs: {models: {finder: openai/a/b}}}",
        "contract: {models: {quality: openai/gpt-x}}",
    ],
)
def test_the_user_may_forbid_models(repo, text):
    write_user_config("forbid_models: [openai/*, ollama_chat/*]")
    (problem,) = problems(repo, {"config.yaml": text})
    assert "is forbidden by" in problem


def test_a_forbidden_default_can_be_replaced(repo):
    write_user_config("forbid_models: openai/*")
    config, _ = configure(repo, {"config.yaml": "models: {default: openai/x}"}, model="anthropic/y")
    assert config.models == {"default": "anthropic/y"}


def test_config_dir_replaces_the_repositorys_folder(branch, tmp_path):
    (tmp_path / "rules/.lensgate").mkdir(parents=True)
    (tmp_path / "rules/.lensgate/config.yml").write_text("limits: {max_findings: 7}")
    for folder in ("rules", "rules/.lensgate"):
        config, _ = load(branch, config_dir=tmp_path / folder)
        assert (config.limits.max_findings, config.limits.concurrency) == (7, 16)
        assert not config.lens_policy.mandatory_lenses
    with pytest.raises(UsageError, match="does not exist"):
        load(branch, config_dir=tmp_path / "absent")


def test_artifacts_come_from_where_their_configuration_does(repo):
    key = "AKIA" + "Q7RZ2MXW4KPL9TBN"
    repo.commit({"roles.md": f"base {key}", **in_folder({"product-context.yaml": ROLES % "./roles.md"})})
    repo.branch()
    repo.commit({"roles.md": "branch"})

    def text(**options):
        return load(repo, **options)[0].product_context.artifacts["privileged_role_model"].text

    assert text().startswith("base [MASKED:")
    assert text(config_dir=repo.path) == "branch"
    repo.write(in_folder({"product-context.yaml": ROLES % "roles.md"}))
    assert text() == "branch"
    repo.write({"roles.md": None})
    assert text() == ""


@pytest.mark.parametrize("path", ["../outside.md", "a/../../outside.md", "link.md", "up/outside.md", ".git/config"])
def test_an_artifact_cannot_leave_the_repository(repo, tmp_path, path):
    (tmp_path / "outside.md").write_text("private")
    (repo.path / "link.md").symlink_to(tmp_path / "outside.md")
    (repo.path / "up").symlink_to(tmp_path)
    (problem,) = problems(repo, {"product-context.yaml": ROLES % path})
    assert "leads out of the repository" in problem


def test_a_linked_file_in_the_folder_is_refused(branch, tmp_path):
    (tmp_path / "outside.md").write_text("private")
    (branch.path / ".lensgate/guidelines.md").symlink_to(tmp_path / "outside.md")
    assert "symbolic link" in problems(branch, {})[0]
    with pytest.raises(UsageError, match="symbolic link"):
        load_local(Repository.find(branch.path))


def test_the_notice_for_a_change_that_edits_the_configuration():
    assert config_edit_notice(["a.py", ".lensgates/x", "sub/.lensgate/config.yaml"], "main") is None
    notice = config_edit_notice(["a.py", ".lensgate/config.yaml"], "main")
    assert "the version on main applies" in notice
    assert "--config" in notice
