import json
import sys

import pytest

from lensgate.adapters.models import local_files
from lensgate.adapters.models.catalog import PREFERRED_MODEL, default_model, endpoint_problem, resolve_endpoint
from lensgate.domain.calls import Price, cost_usd
from lensgate.domain.errors import UsageError
from lensgate.domain.settings import Config, ModelSettings


def resolved(model, **settings):
    return resolve_endpoint(model, {model: ModelSettings(**settings)})[0]


@pytest.mark.parametrize(
    ("model", "provider", "window"),
    [
        (PREFERRED_MODEL, "anthropic", 1_000_000),
        ("claude-sonnet-5-5", "anthropic", 1_000_000),
        ("anthropic/claude-sonnet-latest", "anthropic", 1_000_000),
        ("openai/gpt-6.2-sol", "litellm", 922_000),
        ("gemini/gemini-3.8-flash", "litellm", 1_048_576),
        ("bedrock/us.anthropic.claude-sonnet-5-5", "litellm", 1_000_000),
    ],
)
def test_known_models(model, provider, window):
    endpoint, notices = resolve_endpoint(model, {})
    assert (endpoint.provider, endpoint.context_tokens, notices) == (provider, window, [])
    assert endpoint.price.output > endpoint.price.input > 0


@pytest.mark.parametrize("model", ["anthropic/claude-unheard-of", "openai/claude-sonnet-5-5", "command/mine"])
def test_an_unknown_model_has_an_assumed_window_and_no_price(model):
    endpoint, (notice,) = resolve_endpoint(model, {})
    assert (endpoint.context_tokens, endpoint.price) == (32_768, None)
    assert "context_tokens" in notice


def test_a_listed_price_of_zero_is_no_price():
    endpoint = resolved("gemini/gemma-3-27b-it")
    assert (endpoint.context_tokens, endpoint.price) == (131_072, None)
    assert cost_usd(endpoint.price, 10, 10) is None


def test_settings_win():
    endpoint = resolved(PREFERRED_MODEL, context_tokens=9000, max_output_tokens=50, price=Price(input=1, output=4))
    assert (endpoint.context_tokens, endpoint.max_output_tokens) == (9000, 50)
    assert cost_usd(endpoint.price, 2_000_000, 1_000_000, cache_read_tokens=500) == 6


@pytest.mark.parametrize("model", ["", "sonnet", "openai/", "/x", "openai//x", "open ai/x", "openai/x\n", "local/"])
def test_malformed_names(model):
    with pytest.raises(UsageError, match="PROVIDER/NAME"):
        resolve_endpoint(model, {})


def test_a_misspelt_provider_gets_a_suggestion():
    with pytest.raises(UsageError, match="Did you mean anthropic/x"):
        resolve_endpoint("antropic/x", {})


def test_the_first_key_found_picks_the_model(monkeypatch):
    assert default_model(Config()) is None
    for vendor in ("gemini", "openai", "anthropic"):
        monkeypatch.setenv(f"{vendor.upper()}_API_KEY", "k")
        assert default_model(Config()).startswith(vendor)


def test_key_and_endpoint_problems(monkeypatch):
    assert "Set OPENAI_API_KEY" in endpoint_problem(resolved("openai/x"))
    monkeypatch.setenv("OPENAI_BASE_URL", "127.0.0.1:1")
    assert "OPENAI_BASE_URL" in endpoint_problem(resolved("openai/x"))
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1")
    assert endpoint_problem(resolved("openai/x")) is None
    assert "Set TEAM_KEY" in endpoint_problem(resolved("openai/x", api_key_env="TEAM_KEY"))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "“quoted”")
    assert "Copy the key again" in endpoint_problem(resolved(PREFERRED_MODEL))


def test_an_endpoint_holds_no_credentials(monkeypatch):
    url = "http://me:" + "plum@127.0.0.1:1/v1"
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    assert "plum" not in resolved("openai/x").model_dump_json()
    with pytest.raises(UsageError, match="api_key_env"):
        resolved("openai/x", api_base=url)


def test_command_problems():
    assert "has no program" in endpoint_problem(resolved("command/x"))
    assert "missing" in endpoint_problem(resolved("command/x", command=("no-such-program",)))
    assert "full path" in endpoint_problem(resolved("command/x", command=("./ask",)))
    endpoint = resolved("command/x", command=(sys.executable,))
    assert (endpoint_problem(endpoint), endpoint.isolation) == (None, "behavioral")


def test_an_embedded_model_s_window(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    assert resolved("local/HuggingFaceTB/SmolLM2-135M-Instruct").context_tokens == 8192
    assert resolved("local/org/m").context_tokens == 32_768
    folder = tmp_path / "models--org--m" / "snapshots" / "abc"
    folder.mkdir(parents=True)
    (folder / "config.json").write_text(json.dumps({"max_position_embeddings": 4096}))
    (folder.parents[1] / "refs").mkdir()
    (folder.parents[1] / "refs" / "main").write_text("abc")
    assert resolved("local/org/m").context_tokens == resolved(f"local/{folder}").context_tokens == 4096


def test_a_folder_in_the_reviewed_repository_cannot_shadow_a_hub_id(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "org" / "m").mkdir(parents=True)
    assert resolved("local/org/m").api_base is None
    assert resolved("local/./org/m").api_base == str(tmp_path.resolve() / "org" / "m")


@pytest.mark.parametrize(
    ("mark", "command"),
    [
        ("pyvenv.cfg", "pip install"),
        ("pipx_metadata.json", "pipx install --force"),
        ("uv-receipt.toml", "uv tool install"),
    ],
)
def test_a_missing_extra_gives_the_install_command_for_this_environment(monkeypatch, tmp_path, mark, command):
    monkeypatch.setattr(local_files, "find_spec", lambda _: None)
    monkeypatch.setattr("sys.prefix", str(tmp_path))
    (tmp_path / mark).touch()
    problem = endpoint_problem(resolved("local/org/m"))
    assert f"Run: {command} '.[local]'" in problem or f"Run: {command} 'lensgate[local] @ " in problem


def test_a_folder_without_a_model_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(local_files, "find_spec", lambda _: True)
    assert "holds no model" in endpoint_problem(resolved(f"local/{tmp_path}"))
    (tmp_path / "config.json").write_text("{}")
    assert endpoint_problem(resolved(f"local/{tmp_path}")) is None
