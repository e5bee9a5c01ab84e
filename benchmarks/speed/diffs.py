"""Generated changes. Every added line holds a marker, so that a request can be searched for it."""

import re
from collections.abc import Iterable

_MARKER = re.compile(r"\bv\d+_\d+\b")


def added_line(file: int, line: int) -> str:
    return f"    v{file}_{line} = lookup(order.items[{line}], region) or default_rate"


def generate(files: int, lines: int, *, edited: int | None = None) -> str:
    """Return a diff that adds `lines` lines to `files` existing files. `edited` gives one file different content."""
    sections = []
    for file in range(files):
        count = lines // files + (file < lines % files)
        added = [f"+{added_line(file, line)}" for line in range(count)]
        if file == edited:
            added[0] += " + surcharge"
        path = f"src/package_{file % 20}/module_{file}.py"
        header = [f"diff --git a/{path} b/{path}", f"--- a/{path}", f"+++ b/{path}", f"@@ -1,2 +1,{count + 2} @@"]
        sections += [*header, " def price(order, region):", *added, "     return order.total"]
    return "\n".join(sections) + "\n"


def lines_in(texts: Iterable[str]) -> int:
    return len({marker for text in texts for marker in _MARKER.findall(text)})
