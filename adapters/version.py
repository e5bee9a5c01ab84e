"""The installed version of lensgate."""

from functools import cache


@cache
def version() -> str:
    from importlib import metadata

    return metadata.version("lensgate")
