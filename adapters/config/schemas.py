"""JSON Schemas for editors, made from the models that check the files."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from lensgate.adapters.config.config_file import ConfigFile
from lensgate.adapters.config.fields import ConfigSection
from lensgate.adapters.config.project_files import DecisionsFile, LensPolicyFile, ProductContextFile
from lensgate.domain.errors import UsageError
from lensgate.domain.text import suggest

SCHEMAS: dict[str, type[ConfigSection]] = {
    "config": ConfigFile,
    "lens-policy": LensPolicyFile,
    "product-context": ProductContextFile,
    "decisions": DecisionsFile,
}


class _ForEditors(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> dict[str, Any]:
        result = super().default_schema(schema)
        # An empty default only means "inherited", and an editor would offer it as a value.
        if result.get("default") in ("", [], {}, None):
            result.pop("default", None)
        return result


def json_schema(name: str) -> str:
    if name not in SCHEMAS:
        raise UsageError(f"There is no schema named {name!r}.", suggest(name, SCHEMAS))
    schema = SCHEMAS[name].model_json_schema(schema_generator=_ForEditors)
    # A file that holds only comments is null.
    heading = {"$schema": _ForEditors.schema_dialect, "title": f"{name}.yaml", "type": ["object", "null"]}
    return json.dumps(heading | schema | heading, indent=2, ensure_ascii=False) + "\n"
