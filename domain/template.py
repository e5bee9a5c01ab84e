"""`{{name}}` substitution and nothing more: a template from a repository must not be able to run code."""

import re
from collections.abc import Mapping

_VARIABLE = re.compile(r"\{\{([^{}]*)\}\}")


def variables(template: str) -> set[str]:
    return {name.strip() for name in _VARIABLE.findall(template)}


def fill(template: str, values: Mapping[str, str]) -> str:
    """Substitute in one pass, so that a value is never read as a template."""
    return _VARIABLE.sub(lambda match: values[match[1].strip()], template)
