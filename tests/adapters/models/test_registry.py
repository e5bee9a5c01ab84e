import pkgutil

import pytest

from lensgate.adapters import models
from lensgate.adapters.models.catalog import endpoint_problem, resolve_endpoint
from lensgate.adapters.models.registry import PROVIDERS, ProviderSpec
from lensgate.domain.calls import FailureKind, ModelEndpoint
from lensgate.domain.errors import UsageError
from tests.support.calls import gateway, outcome, vote

MODULE = """
from lensgate.adapters.models.provider import Reply

class ParrotProvider:
    async def complete(self, endpoint, request, timeout_s):
        return Reply('{"reasoning": "%s", "keep": true}' % endpoint.name)

    async def aclose(self):
        pass
"""
ENTRY = {
    "prefix": "parrot",
    "class_path": "via_parrot:ParrotProvider",
    "find_problem": lambda endpoint: "It is asleep. Wake it." if endpoint.name == "asleep" else None,
}


async def test_a_provider_is_one_module_and_one_entry(tmp_path, monkeypatch):
    (tmp_path / "via_parrot.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(PROVIDERS, "parrot", ProviderSpec(**ENTRY, isolation="behavioral"))

    endpoint, _ = resolve_endpoint("parrot/polly", {})
    assert (endpoint.provider, endpoint.isolation) == ("parrot", "behavioral")
    assert ModelEndpoint.model_validate_json(endpoint.model_dump_json(by_alias=True)) == endpoint
    async with gateway() as gate:
        assert (await gate.ask(vote(endpoint=endpoint))).value.reasoning == "polly"
        failure = await outcome(gate, vote(endpoint=resolve_endpoint("parrot/asleep", {})[0]))
    assert (failure.kind, failure.detail) == (FailureKind.PERMANENT, "It is asleep. Wake it.")
    with pytest.raises(UsageError, match="Did you mean parrot/polly"):
        resolve_endpoint("parot/polly", {})


def test_an_entry_must_declare_its_isolation():
    with pytest.raises(TypeError, match="isolation"):
        ProviderSpec(**ENTRY)


def test_every_provider_module_has_an_entry_with_a_prefix_of_its_own():
    modules = {each.name for each in pkgutil.iter_modules(models.__path__, f"{models.__name__}.")}
    registered = {spec.class_path.partition(":")[0] for spec in PROVIDERS.values()}
    assert registered == {name for name in modules if ".via_" in name}
    assert len({spec.prefix for spec in PROVIDERS.values()}) == len(PROVIDERS)


def test_a_stored_endpoint_of_an_unknown_provider_is_refused():
    endpoint = ModelEndpoint(model="new/x", provider="new", context_tokens=1000, max_output_tokens=100)
    assert "Upgrade lensgate" in endpoint_problem(endpoint)
