"""Build a contract from parsed YAML or JSON, collecting every problem."""

import re
from collections import Counter
from dataclasses import dataclass, field

from lensgate.domain.contract.terms import Contract, Criterion
from lensgate.domain.errors import Problem
from lensgate.domain.text import LOOSE_CUTOFF, suggest

_KEYS = {name: name for name in ("title", "success_criteria", "definition_of_done", "non_goals", "background")}
_CRITERION_KEYS = {"id": "id", "criterion_id": "id", "description": "description"}


class Pairs(tuple[tuple[object, object], ...]):
    """A mapping as it was written, so that a repeated key can be reported beside the other faults."""


def contract_from(value: object, file: str) -> tuple[Contract, list[Problem]]:
    reader = _Reader(file)
    return reader.contract(value), reader.problems


def _normalise_key(key: str) -> str:
    """Normalise a key, so that `non_goals`, `nonGoals` and `Non-goals` are equal."""
    return re.sub(r"[-_ ]", "", key).lower()


def _pairs(value: object) -> Pairs | None:
    if isinstance(value, dict):
        return Pairs(value.items())
    return value if isinstance(value, Pairs) else None


def _items(value: object) -> list[object]:
    if isinstance(value, list):
        return value
    return [] if value is None or value == "" else [value]


@dataclass
class _Reader:
    file: str
    problems: list[Problem] = field(default_factory=list)

    def fault(self, key: str, message: str, remedy: str) -> None:
        self.problems.append(Problem(self.file, key, message, remedy))

    def contract(self, value: object) -> Contract:
        pairs = _pairs({} if value is None else value)
        if pairs is None:
            remedy = "Put the criteria under `success_criteria`, or name the file .md if it is a checklist."
            self.fault("", "It is not a mapping of keys to values.", remedy)
            return Contract()
        found = self.fields(pairs, _KEYS, "")
        return Contract(
            title=self.text(found.get("title"), "title"),
            success_criteria=self.criteria(found.get("success_criteria")),
            definition_of_done="\n".join(self.texts(found.get("definition_of_done"), "definition_of_done")),
            non_goals=self.texts(found.get("non_goals"), "non_goals"),
            background="\n".join(self.texts(found.get("background"), "background")),
        )

    def fields(self, pairs: Pairs, known: dict[str, str], prefix: str) -> dict[str, object]:
        names = {_normalise_key(spelling): name for spelling, name in known.items()}
        found: dict[str, object] = {}
        for key, value in pairs:
            name = names.get(_normalise_key(str(key)))
            if name is None:
                keys = dict.fromkeys(names.values())
                remedy = suggest(str(key), keys, f"The keys here are: {', '.join(keys)}.", LOOSE_CUTOFF)
                self.fault(f"{prefix}{key}", "Unknown key.", remedy)
            elif name in found:
                self.fault(f"{prefix}{key}", f"`{name}` is given twice.", "Keep one.")
            else:
                found[name] = value
        return found

    def text(self, value: object, key: str) -> str:
        if isinstance(value, str | int | float) and not isinstance(value, bool):
            # JSON can spell half a character, which nothing downstream could encode.
            return str(value).encode(errors="replace").decode().strip()
        if value is not None:
            self.fault(key, "Expected text.", "Put it in quotes, above all if it holds a colon.")
        return ""

    def texts(self, value: object, key: str) -> tuple[str, ...]:
        texts = (self.text(item, f"{key}[{index}]") for index, item in enumerate(_items(value)))
        return tuple(filter(None, texts))

    def criteria(self, value: object) -> tuple[Criterion, ...]:
        criteria = tuple(self.criterion(item, index) for index, item in enumerate(_items(value)))
        for name, count in Counter(criterion.id for criterion in criteria).items():
            if count > 1:
                remedy = "Give each its own. A criterion without an id takes its position."
                self.fault("success_criteria", f"{count} criteria have the id `{name}`.", remedy)
        return criteria

    def criterion(self, value: object, index: int) -> Criterion:
        key = f"success_criteria[{index}]"
        pairs = _pairs(value)
        found = {"description": value} if pairs is None else self.fields(pairs, _CRITERION_KEYS, f"{key}.")
        faults = len(self.problems)
        description = self.text(found.get("description"), f"{key}.description")
        if not description and len(self.problems) == faults:
            remedy = "Write `{id: NAME, description: TEXT}`, or the text alone, in quotes if it holds a colon."
            self.fault(key, "It has no description.", remedy)
        return Criterion(id=self.text(found.get("id"), f"{key}.id") or str(index + 1), description=description)
