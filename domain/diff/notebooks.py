"""Leave a Jupyter notebook's outputs out. It stays JSON and no line moves, so a finding cites a line of the file."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from lensgate.domain.diff.patch import Patch, RawHunk

LEFT_OUT = '"[outputs left out]"'
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{}]')
_IMAGE = re.compile(r'^([-+ ]? *"image/(?:png|jpeg|gif)": )"(?:[A-Za-z0-9+/=]++|\\n)++"(?=,?\r?$)', re.MULTILINE)


def is_notebook(names: Sequence[str], *, executable: bool = False) -> bool:
    return not executable and all(name.endswith(".ipynb") for name in names)


def changes_notebook(patch: Patch) -> bool:
    return is_notebook([patch.path, *patch.links], executable=patch.new_mode == "100755")


def strip_outputs(text: str) -> str:
    """Empty each cell's `outputs`, and drop attached images. Text that is not JSON is returned whole."""
    try:
        json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return text
    kept, keys, key, done, start = [], [], "", 0, 0
    for token in _TOKEN.finditer(text):
        if token[0] in "[{":
            keys.append(key if token[0] == "[" else "")
            start = token.end() if len(keys) == 4 else start
        elif token[0] in "]}":
            if keys == ["", '"cells"', "", '"outputs"'] and (outputs := text[start : token.start()]).strip():
                kept += [text[done:start], LEFT_OUT, "\n" * outputs.count("\n")]
                done = token.start()
            keys.pop()
        key = token[0]
    return _without_images("".join([*kept, text[done:]]))


def without_outputs(patch: Patch) -> Patch:
    """Return the patch as a model sees it. In the hunks of a partly known notebook, only images can be told apart."""
    if patch.without_outputs:
        return replace(patch, hunks=_hunks(*patch.without_outputs))
    if not changes_notebook(patch):
        return patch
    if patch.kind in ("added", "deleted"):
        old = "\n".join(line for hunk in patch.hunks for line in hunk.side("-"))
        return replace(patch, hunks=_hunks(strip_outputs(old), strip_outputs(patch.new_text())))
    return replace(patch, hunks=[hunk._replace(rows=list(map(_without_images, hunk.rows))) for hunk in patch.hunks])


def _without_images(text: str) -> str:
    return _IMAGE.sub(rf"\1{LEFT_OUT}", text)


def _hunks(old: str, new: str) -> list[RawHunk]:
    """Compare the lines that are not empty, and start a hunk wherever empty ones were passed over."""
    (old_at, before), (new_at, after) = _numbered(old), _numbered(new)
    hunks: list[RawHunk] = []
    follows = None
    for group in SequenceMatcher(None, before, after).get_grouped_opcodes():
        for tag, i, i_end, j, j_end in group:
            if tag == "equal":
                rows = [(" " + before[i + n], old_at[i + n], new_at[j + n]) for n in range(i_end - i)]
            else:
                rows = [("-" + before[n], old_at[n], new_at[j]) for n in range(i, i_end)]
                rows += [("+" + after[n], old_at[i_end], new_at[n]) for n in range(j, j_end)]
            for row, old_number, new_number in rows:
                if (old_number, new_number) != follows:
                    hunks.append(RawHunk(old_number, new_number, "", []))
                hunks[-1].rows.append(row)
                follows = old_number + (row[0] != "+"), new_number + (row[0] != "-")
    return [hunk for hunk in hunks if any(row[0] != " " for row in hunk.rows)]


def _numbered(text: str) -> tuple[list[int], list[str]]:
    """Return the lines that are not empty, after their numbers and the number that follows the last."""
    lines = {number: line for number, line in enumerate(text.replace("\r\n", "\n").split("\n"), 1) if line}
    return [*lines, max(lines, default=0) + 1], list(lines.values())
