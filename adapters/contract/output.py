"""A check's output: both ends of it, in bounded memory, fit to show."""

import re
from collections.abc import Mapping

from lensgate.domain.masking import mask

HEAD_CHARS = 2000
TAIL_CHARS = 6000

# Far more is held than is shown, so that a secret is masked whole before any cut can split it.
_HELD_BYTES = 64 * 1024
_ESCAPE = re.compile(r"\x1b\[[0-?]{0,64}[ -/]{0,8}[@-~]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


class Output:
    def __init__(self) -> None:
        self.size = 0
        self._head = bytearray()
        self._tail = bytearray()

    def add(self, data: bytes) -> None:
        self.size += len(data)
        room = _HELD_BYTES - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        del self._tail[:-_HELD_BYTES]

    def text(self, replacements: Mapping[str, str]) -> str:
        if self.size > 2 * _HELD_BYTES:
            head, tail = _clean(self._head, replacements), _clean(self._tail, replacements)
        else:
            head = tail = _clean(self._head + self._tail, replacements)
            if len(head) <= HEAD_CHARS + TAIL_CHARS:
                return head
        return f"{head[:HEAD_CHARS]}\n[… the middle of the output is left out …]\n{tail[-TAIL_CHARS:]}"


def _clean(data: bytearray, replacements: Mapping[str, str]) -> str:
    text = _ESCAPE.sub("", data.decode(errors="replace"))
    for old, new in replacements.items():
        text = text.replace(old, new)
    return mask(_CONTROL.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))).strip("\n")
