"""`lensgate schema`."""

from typing import Annotated

import typer


def schema(
    file: Annotated[str, typer.Argument(help="config, lens-policy, product-context or decisions.")] = "config",
) -> None:
    """Print the JSON Schema of a configuration file, for your editor."""
    from lensgate.adapters.config.schemas import json_schema
    from lensgate.cli.console import emit

    emit(json_schema(file.removesuffix(".yaml")))
