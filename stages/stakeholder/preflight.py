"""Preflight: gathering the context that the selected lenses need, and noting what is still missing."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.git.snapshot import Snapshot
from lensgate.domain.change import Change
from lensgate.domain.code_format import format_path
from lensgate.domain.stakeholder import context
from lensgate.domain.stakeholder.lens import ProductContext
from lensgate.domain.stakeholder.plan import ContextItem, Selection
from lensgate.domain.surrounding_code import is_test
from lensgate.domain.text import split_lines

_MAX_LINES = 60
_KEYWORDS = r"class|enum|type|struct|interface|record|model|(?i:table|type|exists)"
_MODIFIERS = r"(?:export|pub|public|static|final|const|var|let|val)[ ]"
_NON_PRODUCT_FOLDERS = frozenset({"examples", "fixtures", "node_modules", "third_party", "vendor"})
_COMMENT = re.compile(r"(?:#|//|/\*|--|\"\"\"|^\s*\*).*")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_MOST_CANDIDATES = 50
_MOST_DEFINITIONS = 2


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


def is_product_code(path: str) -> bool:
    return not is_test(path) and _NON_PRODUCT_FOLDERS.isdisjoint(path.split("/"))


def defines(signature: Signature, line: str) -> bool:
    """Tell whether the line declares one of the names, or assigns it at the top level. Uses and imports do not."""
    names = "|".join(signature.names)
    return bool(re.search(rf"\b(?:{_KEYWORDS}) (?:{names})\b|^(?:{_MODIFIERS})*(?:{names}) ?[:=]", line[:200]))


def definition(signature: Signature, lines: Sequence[str], start: int, added: Container[int]) -> str | None:
    """Return the block that opens at line `start`, if it has members that were there before the change."""
    indent = _indent(lines[start - 1])
    block = [lines[start - 1]]
    for line in lines[start : start + _MAX_LINES]:
        if line.strip() and _indent(line) <= indent and line.lstrip()[0] not in "{}])-|":
            break
        block.append(line)
    settled = (_COMMENT.sub("", line) for number, line in enumerate(block, start) if number not in added)
    body = re.sub(rf"\b(?:{'|'.join(signature.names)})\b", "", "\n".join(settled))
    members = signature.members.intersection(word.lower() for word in _WORD.findall(body))
    return "\n".join(block).rstrip() if len(members) >= 2 else None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


@dataclass(frozen=True)
class Preflight:
    selections: tuple[Selection, ...]
    """With `missing` filled in."""
    context: tuple[ContextItem, ...]
    notices: tuple[str, ...]


def preflight(
    selections: Sequence[Selection], typed: Mapping[str, str], product: ProductContext, change: Change, code: CodeReader
) -> Preflight:
    """Take each item from the first source that has it: what was typed, the configuration, then the code."""
    sources = (_typed(typed, code), context.configured_items(product))
    found: list[ContextItem] = []
    notices = []
    # A diff that does not apply here may be another project's, or its added lines may be in the code already.
    searchable = change.revision is not None or change.origin.source == "plan"
    wanted = (context.required_items(each.lens) + context.optional_items(each.lens) for each in selections)
    for name in sorted(set(chain.from_iterable(wanted))):
        for item in (source[name] for source in sources if name in source):
            if context.has_substance(name, item.text):
                found.append(item)
                break
            notices.append(_does_not_count(item, typed=item is sources[0].get(name)))
        else:
            found += _inferred(name, change, code.snapshot) if code.snapshot and searchable else []
    have = {item.name for item in found}
    checked = []
    for each in selections:
        missing = tuple(name for name in context.required_items(each.lens) if name not in have)
        checked.append(each.model_copy(update={"missing": missing}))
    return Preflight(tuple(checked), tuple(found), tuple(notices))


def answer_problem(code: CodeReader, name: str, answer: str) -> str | None:
    item = _typed({name: answer}, code)[name]
    return None if context.has_substance(name, item.text) else _does_not_count(item, typed=True)


def _typed(values: Mapping[str, str], code: CodeReader) -> dict[str, ContextItem]:
    return context.typed_items(values, lambda path: code.snapshot.read(path) if code.snapshot else None)


def _does_not_count(item: ContextItem, *, typed: bool) -> str:
    where = f"The file {format_path(item.path)} is absent," if item.path else "The value is"
    notice = f"{where} empty or a placeholder, so it does not count as {item.name}."
    if typed and item.path and not item.text:
        notice += " Name a tracked file that is not excluded, by its path from the repository's root, or give the text."
    return notice


def _inferred(name: str, change: Change, snapshot: Snapshot) -> list[ContextItem]:
    """Search the code for an item. Added lines do not count, so a change cannot supply its own evidence."""
    if not (signature := SIGNATURES.get(name)):
        return []
    hits = [hit for hit in snapshot.grep(signature.names) if is_product_code(hit.path) and defines(signature, hit.text)]
    hits = sorted(hits, key=lambda hit: hit.path.count("/"))[:_MOST_CANDIDATES]
    sources = {path: split_lines(text) for path, text in snapshot.read_many(hit.path for hit in hits).items()}
    changed = (file for file in change.files if file.path in sources)
    added = {file.path: {line.number for line in file.lines() if line.sign == "+"} for file in changed}
    found = [
        ContextItem(name=name, provenance="code_inferred", path=hit.path, start=hit.line, text=text)
        for hit in hits
        if hit.path in sources and (text := definition(signature, sources[hit.path], hit.line, added.get(hit.path, ())))
    ]
    return found[:_MOST_DEFINITIONS]
