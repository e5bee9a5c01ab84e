"""Ages such as `90m` or `3d`, as `--since` takes them."""

import re
from datetime import timedelta

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def parse_age(text: str) -> timedelta | None:
    match = re.fullmatch(r"(\d{1,8})\s*([smhdw])", text.strip().lower())
    return timedelta(**{_UNITS[match[2]]: int(match[1])}) if match else None
