"""The contract panel's keys: `contract` and `checks`."""

from collections.abc import Mapping, Sequence

from lensgate.adapters.config.layers import Layer, Setting, strongest, values
from lensgate.adapters.config.library import DEFAULT_JUDGES, Library
from lensgate.domain.contract.terms import Check, ContractSettings
from lensgate.domain.spelling import suggest


def contract_settings(layers: Sequence[Layer], models: Mapping[str, Setting], library: Library) -> ContractSettings:
    given = strongest(layers, "contract.", lambda file: file.contract.given())
    known = [*library.contract, *library.unreadable]
    judges = values(given).get("lenses", DEFAULT_JUDGES)
    veto = values(given).get("veto", [])
    for key, names in (("lenses", judges), ("veto", veto)):
        for name in names:
            if name not in known:
                given[key].fault(f"`{name}` is not a contract lens.", suggest(name, library.contract))
            elif name not in judges:
                given[key].fault(f"`{name}` has a veto but is not a judge.", "Add it to contract.lenses.")
    for role, model in models.items():
        if role not in ("default", *known):
            model.fault("This is neither `default` nor a contract lens.", suggest(role, ["default", *library.contract]))
    lenses = tuple(library.contract[name] for name in judges if name in library.contract)
    return ContractSettings(lenses=lenses, veto=tuple(veto), models=values(models))


def checks(given: Setting | None) -> tuple[Check, ...]:
    if given is None:
        return ()
    found: dict[str, Check] = {}
    for section in given.value:
        if section.name in found:
            given.fault(f"Two checks are named `{section.name}`.", "Rename one.")
        found[section.name] = Check(**section.given())
    return tuple(found.values())
