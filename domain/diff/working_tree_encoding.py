"""Files under git's `working-tree-encoding`, which are stored as UTF-8 and checked out as other bytes."""

import codecs
import re
from collections.abc import Sequence

from lensgate.domain.binary import wide_text_may_hide_code

_RUN = re.compile(rb"[ -~]{3,}+")
_WORD = re.compile(rb"[A-Za-z]{3}")
_STATEMENT = re.compile(rb"[a-z]{4}[\n (.;|/][\t\n -~]{6}")
_BOMS = {
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
}
_PYTHON_ONLY_CODECS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined")


def to_review(names: Sequence[str], stored: bytes, encoding: str) -> bytes | None:
    """Return the stored text, or the checked-out bytes if they hold other code. None if neither shows everything."""
    if (codec := codec_for(encoding)) is None:
        return None
    try:
        checkout = stored.decode().encode(codec)
    except UnicodeDecodeError:  # git cannot convert it either, and checks it out as it is.
        return stored
    except UnicodeError:
        return None
    if not _holds_other_code(names, checkout, stored, codec):
        return stored
    return None if _RUN.search(stored) or codec in ("utf-16", "utf-32") else checkout


def to_stored(checkout: bytes, encoding: str) -> bytes | None:
    """Return what git would store for a file on disk, or None if it cannot be converted."""
    codec = codec_for(encoding)
    try:
        return checkout.decode(codec).encode() if codec else None
    except UnicodeError:
        return None


def codec_for(encoding: str) -> str | None:
    try:
        name = codecs.lookup(encoding.lower().removesuffix("-bom")).name
        return None if name in _PYTHON_ONLY_CODECS or "/" in encoding or not "a".encode(name) else name
    except (LookupError, ValueError):
        return None


def _holds_other_code(names: Sequence[str], checkout: bytes, stored: bytes, codec: str) -> bool:
    if codec in ("utf-16", "utf-32"):  # The byte order is up to whoever checks it out.
        orders = (f"{codec}-le", f"{codec}-be")
        return any(_holds_other_code(names, stored.decode().encode(order), stored, order) for order in orders)
    if codec in _BOMS:
        # The checkout may have no mark, so any program could read it as ASCII.
        narrow = (b"\0" not in checkout and b"\n" in checkout) or _STATEMENT.search(checkout)
        return bool(narrow) or wide_text_may_hide_code(names, _BOMS[codec] + checkout)
    # In Shift JIS and its kin, the second byte of a character may be an ASCII one.
    shown = set(_RUN.findall(stored))
    return any(run not in shown and run[1:] not in shown and _WORD.search(run, 1) for run in _RUN.findall(checkout))
