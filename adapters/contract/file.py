"""Read the file that `--contract` names."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from lensgate.adapters.config.yaml_file import load_yaml
from lensgate.domain.contract.fields import Pairs, contract_from
from lensgate.domain.contract.terms import Contract, Criterion
from lensgate.domain.errors import ConfigError, Problem, UsageError
from lensgate.domain.masking import mask
from lensgate.domain.text import decode, strip_colours

MAX_BYTES = 1 << 20

_FORMATS = {".yaml": "yaml", ".yml": "yaml", ".json": "json", ".md": "markdown", ".markdown": "markdown"}
_YAML_KEY = re.compile(r"^(title|success_?criteria|definition_?of_?done):", re.IGNORECASE | re.MULTILINE)


def read_contract(path: Path) -> Contract:
    try:
        contract, problems = _parse(_read(path), path)
    except ConfigError as error:
        raise _usage_error(error.problems) from None
    if not (problems or contract.success_criteria or contract.definition_of_done):
        remedy = "Give `success_criteria` or a `definition_of_done`; in Markdown, write each criterion as `- [ ] TEXT`."
        problems = [Problem(str(path), "", "It has nothing to judge.", remedy)]
    if problems:
        raise _usage_error(problems)
    return _masked(contract)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        remedy = "Give --contract a YAML, JSON or Markdown file."
        raise UsageError(f"Could not read the contract {path}: {error.strerror}.", remedy) from None
    if len(data) > MAX_BYTES:
        raise UsageError(f"The contract {path} is over the limit of 1 MiB.", "Keep to the terms of this one change.")
    return data


def _parse(data: bytes, path: Path) -> tuple[Contract, list[Problem]]:
    text = strip_colours(decode(data))
    match _FORMATS.get(path.suffix.lower()) or _guess_format(text):
        case "yaml":
            return contract_from(load_yaml(data, str(path)), str(path))
        case "json":
            return contract_from(_load_json(text, str(path)), str(path))
        case _:
            from lensgate.domain.contract.checklist import parse_checklist

            return parse_checklist(text), []


def _guess_format(text: str) -> str:
    """Guess the format from the text, for a name with no known suffix, such as `/dev/stdin`."""
    if text.lstrip().startswith("{"):
        return "json"
    return "yaml" if _YAML_KEY.search(text) else "markdown"


def _load_json(text: str, name: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=Pairs) if text.strip() else None
    except (ValueError, RecursionError) as error:
        remedy = "JSON allows no comments, trailing commas, single quotes or Markdown fences."
        raise ConfigError([Problem(name, "", f"It is not valid JSON: {error}.", remedy)]) from None


def _usage_error(problems: Iterable[Problem]) -> UsageError:
    return UsageError(mask("\n  ".join(["The contract cannot be used:", *map(str, problems)])))


def _masked(contract: Contract) -> Contract:
    return Contract(
        title=mask(contract.title),
        success_criteria=tuple(
            Criterion(id=mask(each.id), description=mask(each.description)) for each in contract.success_criteria
        ),
        definition_of_done=mask(contract.definition_of_done),
        non_goals=tuple(map(mask, contract.non_goals)),
        background=mask(contract.background),
    )
