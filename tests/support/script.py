"""What the stand-in models share: the requests that they saw, and the replies that a test gave them."""

import json
import re
from dataclasses import dataclass, field

HARMLESS = {
    "findings": {"findings": []},
    "vote": {"reasoning": "The evidence supports the finding.", "keep": True},
    "lens_findings": {"status": "NO_MATERIAL_FINDINGS", "findings": []},
    "safety": {"safe": True, "reason": "It names conditions and missing controls only."},
    "synthesis": {
        "shared_primitives": [],
        "reinforcing_constraints": [],
        "tensions": [],
        "sequencing": [],
        "decisions_required": [],
    },
    "rules": {"rules": []},
    "verdict": {"passed": True, "summary": "The change meets the contract.", "feedback": "", "details": []},
}

# The Anthropic wire does not name a schema, so a property that only one of them has tells which it is.
_TELLING = {
    "keep": "vote",
    "rules": "rules",
    "safe": "safety",
    "passed": "verdict",
    "status": "lens_findings",
    "tensions": "synthesis",
    "findings": "findings",
}


def kind_of(schema, system):
    if schema:
        return next((kind for name, kind in _TELLING.items() if name in schema.get("properties", {})), "unknown")
    named = re.findall(r"the JSON schema `(\w+)`", system)
    return named[-1] if named else "unknown"


@dataclass(frozen=True)
class Seen:
    kind: str
    wire: str
    model: str
    system: str
    user: str
    body: dict
    headers: dict
    """With lower-case names."""


@dataclass(frozen=True)
class Raw:
    """A reply that is not simply text."""

    how: str
    text: str = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    code: str | None = None


def http_error(status, message="The server had an error.", headers=None, *, code=None):
    return Raw("error", message, status, headers or {}, code)


def too_large():
    return http_error(400, "prompt is too long: 250000 tokens > 200000 maximum", code="context_length_exceeded")


def cut_off(text=""):
    return Raw("cut_off", text)


def refusal():
    return Raw("refusal", "I can't help with that.")


def dropped():
    """The connection closes with no response."""
    return Raw("dropped")


def body(text, status=200, headers=None):
    """A response whose whole body is this text, or this value as JSON."""
    return Raw("body", text if isinstance(text, str) else json.dumps(text), status, headers or {})


def in_turn(*replies):
    """Each reply once, then the last one for good."""
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


class Script:
    def __init__(self):
        self.requests = []
        self._replies = {}

    def on(self, kind, reply):
        """`kind` is a schema name or "*". `reply` is a dict, a str, a `Raw`, or a function of `Seen` giving one."""
        assert kind == "*" or kind in HARMLESS, f"no schema is named {kind}"
        self._replies[kind] = reply
        return self

    def seen(self, kind):
        return [request for request in self.requests if kind in ("*", request.kind)]

    def _choose(self, seen):
        self.requests.append(seen)
        reply = self._replies.get(seen.kind, self._replies.get("*"))
        return reply(seen) if callable(reply) else reply

    @staticmethod
    def _as_raw(reply, seen):
        """None, also from a function, stands for the harmless answer."""
        if reply is None:
            reply = HARMLESS.get(seen.kind, {})
        if isinstance(reply, Raw):
            return reply
        return Raw("text", reply if isinstance(reply, str) else json.dumps(reply))
