"""Recognising, in code, an artifact that nobody wrote down."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from lensgate.domain.surroundings import is_test


class Signature(NamedTuple):
    names: tuple[str, ...]
    """What such a definition tends to be called."""
    members: frozenset[str]
    """Words that its body tends to hold. Two of them make it more than a name."""


def _signature(names: str, members: str) -> Signature:
    return Signature(tuple(names.split()), frozenset(members.split()))


SIGNATURES = {
    "privileged_role_model": _signature(
        "Role Roles ROLES roles UserRole StaffRole AdminRole user_role ROLE_PERMISSIONS ROLE_CHOICES rolePermissions",
        "admin administrator superuser superadmin staff support operator ops owner moderator manager member viewer "
        "editor user guest customer auditor billing finance analyst agent engineer developer reader writer",
    ),
    "audit_log_schema": _signature(
        "AuditLog AuditEvent AuditEntry AuditRecord audit_log audit_logs audit_events",
        "actor action target subject resource timestamp reason user created",
    ),
    "state_transition_model": _signature(
        "TRANSITIONS ALLOWED_TRANSITIONS STATES SubscriptionStatus SubscriptionState OrderStatus OrderState "
        "PaymentStatus RefundStatus ReferralStatus AccountStatus",
        "pending active trial trialing paid cancelled canceled refunded expired approved rejected suspended completed",
    ),
}

_MAX_LINES = 60
_KEYWORDS = r"class|enum|type|struct|interface|record|model|(?i:table|type|exists)"
_MODIFIERS = r"(?:export|pub|public|static|final|const|var|let|val)[ ]"
_NOT_OURS = frozenset({"examples", "fixtures", "node_modules", "third_party", "vendor"})
_REMARK = re.compile(r"(?:#|//|/\*|--|\"\"\"|^\s*\*).*")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def is_product_code(path: str) -> bool:
    return not is_test(path) and _NOT_OURS.isdisjoint(path.split("/"))


def defines(signature: Signature, line: str) -> bool:
    """A declaration anywhere, or an assignment at the top level. A use or an import is neither."""
    names = "|".join(signature.names)
    return bool(re.search(rf"\b(?:{_KEYWORDS}) (?:{names})\b|^(?:{_MODIFIERS})*(?:{names}) ?[:=]", line[:200]))


def definition(signature: Signature, lines: Sequence[str], start: int, added: Container[int]) -> str | None:
    """The block that opens at line `start`, if it has members that were there before the change."""
    indent = _indent(lines[start - 1])
    block = [lines[start - 1]]
    for line in lines[start : start + _MAX_LINES]:
        if line.strip() and _indent(line) <= indent and line.lstrip()[0] not in "{}])-|":
            break
        block.append(line)
    settled = (_REMARK.sub("", line) for number, line in enumerate(block, start) if number not in added)
    body = re.sub(rf"\b(?:{'|'.join(signature.names)})\b", "", "\n".join(settled))
    members = signature.members.intersection(word.lower() for word in _WORD.findall(body))
    return "\n".join(block).rstrip() if len(members) >= 2 else None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
