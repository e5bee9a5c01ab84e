"""Build an outline with tree-sitter, visiting only the nodes on the path to a position."""

import re
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from lensgate.adapters.code.languages import LAST_CHILD, Grammar
from lensgate.adapters.code.outline import Definition, Kind, Token

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Tree

_MAX_DEPTH = 100
_ROUTE = re.compile(r"""["'`]((?:[A-Z]+ )?/[^"'`\n]{0,80})["'`]""")


@cache
def _language(loader: str) -> "Language":
    from tree_sitter import Language

    module, function = loader.split(":")
    return Language(getattr(import_module(module), function)())


def parse(grammar: Grammar, text: str, lines: Sequence[str]) -> "SyntaxOutline | None":
    """Parse a file, or return None on a syntax error: error recovery can put a line in the wrong function."""
    from tree_sitter import Parser

    tree = Parser(_language(grammar.loader)).parse(text.encode())
    return None if tree.root_node.has_error or grammar.opening not in text else SyntaxOutline(grammar, tree, lines)


class SyntaxOutline:
    def __init__(self, grammar: Grammar, tree: "Tree", lines: Sequence[str]) -> None:
        self._grammar, self._root, self._lines = grammar, tree.root_node, lines

    def scopes(self, line: int, column: int) -> list[Definition]:
        found: list[Definition] = []
        local = False
        for node in self._descent(line, column):
            definition = self._definition(node, local)
            # A wrapper and the node inside it are one definition.
            if definition and not (found and found[-1].declares(definition.name, definition.name_line)):
                found.append(definition)
            local = local or node.type in self._grammar.functions or node.type in self._grammar.lambdas
        return found

    def statement(self, line: int, column: int) -> tuple[int, int]:
        nodes = self._descent(line, column)
        return (_first_line(nodes[0]), _last_line(nodes[0])) if nodes else (line, line)

    def token(self, line: int, column: int) -> Token:
        leaf = self._leaf(line, column)
        kind = leaf.type
        if "identifier" in kind or kind in self._grammar.names:
            return "other" if _is_php_local(leaf) else "name"
        return "text" if "string" in kind or "comment" in kind or kind == "jsx_text" else "other"

    def _leaf(self, line: int, column: int) -> "Node":
        offset = len(self._lines[line - 1][:column].encode())
        return self._root.descendant_for_point_range((line - 1, offset), (line - 1, offset + 1)) or self._root

    def _descent(self, line: int, column: int) -> "list[Node]":
        leaf, node = self._leaf(line, column), self._root
        nodes: list[Node] = []
        while node != leaf and len(nodes) < _MAX_DEPTH and (child := node.child_with_descendant(leaf)):
            nodes.append(node := child)
        return nodes

    def _definition(self, outer: "Node", local: bool) -> Definition | None:
        grammar = self._grammar
        while (outer.type in grammar.prefixes or "comment" in outer.type) and (after := outer.next_named_sibling):
            # A comment between two definitions belongs to neither, but one below an attribute is inside.
            if "comment" in outer.type and self._start(after) > _first_line(outer):
                return None
            outer = after
        node = self._unwrap(outer)
        end = _last_line(outer)
        if route := self._route(node):
            return Definition("route", route, _first_line(outer), end, _first_line(node), _first_line(node))
        kind = self._kind(node, local)
        if not kind or not (name := self._name(node)):
            return None
        body = node.child_by_field_name("body")
        before = body.prev_sibling if body else None
        head_end = max(_first_line(name), _last_line(before) if before else 0)
        return Definition(
            kind, _text(name).lstrip("#$").rstrip("?!") or "!", self._start(outer), end, _first_line(name), head_end
        )

    def _unwrap(self, node: "Node") -> "Node":
        while node.type in self._grammar.wrappers:
            if (field := self._grammar.wrappers[node.type]) == LAST_CHILD:
                inner: Node | None = node.named_children[-1]
            elif field:
                inner = node.child_by_field_name(field)
            else:
                inner = node.named_child(0) if node.named_child_count == 1 else None
            if not inner:
                break
            node = inner
        return node

    def _kind(self, node: "Node", local: bool) -> Kind | None:
        if node.type in self._grammar.functions:
            return "function"
        if node.type in self._grammar.types:
            # In C, `struct name` with no body only refers to a type.
            return None if node.type.endswith("_specifier") and not node.child_by_field_name("body") else "type"
        if node.type not in self._grammar.values or _is_prototype(node):
            return None
        value = node.child_by_field_name("value") or node.child_by_field_name("right")
        if value and value.type in self._grammar.lambdas:
            return "function"
        return None if local or node.type == "pair" else "value"

    def _name(self, node: "Node") -> "Node | None":
        while inner := self._towards_name(node):
            node = inner
        return node if self._is_name(node) else None

    def _towards_name(self, node: "Node") -> "Node | None":
        holders = self._grammar.name_holders
        inner = next(filter(None, map(node.child_by_field_name, self._grammar.name_fields)), None)
        if inner or node.type not in holders:
            return inner
        children = node.named_children
        return next((n for n in children if self._is_name(n) or n.type in holders or "declarator" in n.type), None)

    def _is_name(self, node: "Node") -> bool:
        return node.type.endswith("identifier") or node.type in self._grammar.names

    def _start(self, node: "Node") -> int:
        start = _first_line(node)
        while (before := node.prev_named_sibling) and self._grammar.prefixes:
            if before.type in self._grammar.prefixes:
                start = _first_line(before)
            elif "comment" not in before.type or start - _first_line(before) > _MAX_DEPTH:
                break
            node = before
        return start

    def _route(self, node: "Node") -> str | None:
        """Return the path in a call such as `app.get("/x", auth, (req, res) => ...)`, whose handler has no name."""
        arguments = node.child_by_field_name("arguments")
        if not arguments or arguments.named_child_count < 2:
            return None
        first, *rest = arguments.named_children
        path = _ROUTE.fullmatch(_text(first)) if "string" in first.type else None
        return path[1] if path and any(map(self._is_handler, rest)) else None

    def _is_handler(self, node: "Node") -> bool:
        arguments = node.child_by_field_name("arguments")
        return any(each.type in self._grammar.lambdas for each in (node, *(arguments.children if arguments else ())))


def _is_prototype(node: "Node") -> bool:
    """Return whether a C declaration announces a function. One that declares a pointer to a function does not."""
    inner = node.child_by_field_name("declarator") if node.type == "declaration" else None
    while inner and inner.type != "function_declarator":
        inner = inner.child_by_field_name("declarator")
    return inner is not None and inner.children[0].type != "parenthesized_declarator"


def _is_php_local(leaf: "Node") -> bool:
    """Return whether this is a `$variable`, which never means a function or a property of the same name."""
    if leaf.type != "name" or not (variable := leaf.parent) or variable.type != "variable_name":
        return False
    return variable.parent is not None and "property" not in variable.parent.type


def _first_line(node: "Node") -> int:
    return node.start_point[0] + 1


def _last_line(node: "Node") -> int:
    row, column = node.end_point
    return max(row + (column > 0), _first_line(node))


def _text(node: "Node") -> str:
    return (node.text or b"").decode()
