"""The paths that a plan names. They stand in for changed paths when lenses are recommended."""

import re

from lensgate.domain.globs import matches

_URL = re.compile(r"\b\w{1,20}://\S*")
_WORD = re.compile(r"[\w@+./\\-]+")
_PATH = re.compile(r"/|\.[A-Za-z]")
_LONGEST = 1024


def named_paths(text: str, globs: tuple[str, ...]) -> tuple[str, ...]:
    """Return the named files and folders that match, in order. They need not exist, as a plan may propose them."""
    words = (word.replace("\\_", "_").replace("\\", "/").rstrip(".") for word in _WORD.findall(_URL.sub(" ", text)))
    paths = dict.fromkeys(word.removeprefix("./").strip("/") for word in words if _PATH.search(word))
    usable = (path for path in paths if 0 < len(path) <= _LONGEST)
    return tuple(path for path in usable if matches(path, globs) or matches(f"{path}/_", globs))
