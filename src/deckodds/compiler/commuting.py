"""Loops whose rounds may be taken in any order, as in `for card in hand: total += worth(card)`.

The syntax shows that a round only adds to some totals. The hooks check the
rest as the loop runs: that the totals add exactly, and that nothing else changes.
"""

import ast
from typing import NamedTuple

from deckodds.compiler.scopes import FUNCTIONS, bound_names, may_keep, names_read, own_nodes


class Commuting(NamedTuple):
    watched: list[str]
    """The names that a round reads, whose values must not change."""
    totals: dict[str, str]
    """For each total, how it grows: by "sum", "difference", "entries", "add" or "append"."""


def commuting_loop(loop: ast.For, function: ast.AST) -> Commuting | None:
    parts = _Parts()
    if not parts.block(loop.body, set(bound_names(ast.walk(loop.target)))):
        return None
    own = set(bound_names(node for part in (loop.target, *loop.body) for node in own_nodes(ast.Expr(part))))  # type: ignore[arg-type]
    own -= parts.totals
    read = {name for expression in parts.expressions for name in names_read(expression)}
    ways = {
        (total, way) for total, way in parts.ways if way != "sum" or (total, "difference") not in parts.ways
    }
    is_plain_target = all(
        isinstance(node, ast.Name | ast.Tuple | ast.Store) for node in ast.walk(loop.target)
    )
    if (
        not is_plain_target
        or parts.totals & (read | parts.assigned | set(bound_names(ast.walk(loop.target))))
        or parts.early & own
        or any(may_keep(expression, own) for expression in parts.expressions)
        or len(ways) > len(parts.totals)
        or own & _read_outside(function, loop)
    ):
        return None
    return Commuting(sorted(read - own), dict(sorted(ways)))


class _Parts:
    def __init__(self) -> None:
        self.expressions: list[ast.expr] = []
        self.totals: set[str] = set()
        self.ways: set[tuple[str, str]] = set()
        """Each total with the way in which it grows. Two ways need not commute."""
        self.assigned: set[str] = set()
        self.early: set[str] = set()
        """The names that are read before the round has set them."""

    def block(self, statements: list[ast.stmt], set_so_far: set[str]) -> bool:
        return all(self._statement(statement, set_so_far) for statement in statements)

    def _statement(self, node: ast.stmt, set_so_far: set[str]) -> bool:
        match node:
            case ast.If(test, body, orelse):
                return (
                    self._read(set_so_far, test)
                    and self.block(body, set(set_so_far))
                    and self.block(orelse, set(set_so_far))
                )
            case ast.AugAssign(ast.Name(total), ast.Add() | ast.Sub() as sign, amount):
                return self._add(
                    total, "sum" if isinstance(sign, ast.Add) else "difference", set_so_far, amount
                )
            case ast.AugAssign(ast.Subscript(ast.Name(total), key), ast.Add() | ast.Sub(), amount):
                return self._add(total, "entries", set_so_far, key, amount)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(total), "add" | "append" as way), [item], [])):
                return self._add(total, way, set_so_far, item)
            case ast.Assign([ast.Name(total)], ast.BinOp(ast.Name(old), ast.Add(), amount)) if total == old:
                return self._add(total, "sum", set_so_far, amount)
            case ast.Assign([ast.Name(name)], value):
                is_plain = self._read(set_so_far, value)
                self.assigned.add(name)
                set_so_far.add(name)
                return is_plain
        return isinstance(node, ast.Pass | ast.Continue)

    def _add(self, total: str, way: str, set_so_far: set[str], *expressions: ast.expr) -> bool:
        self.totals.add(total)
        self.ways.add((total, way))
        return self._read(set_so_far, *expressions)

    def _read(self, set_so_far: set[str], *expressions: ast.expr) -> bool:
        self.expressions += expressions
        self.early |= {name for expression in expressions for name in names_read(expression)} - set_so_far
        nodes = (node for expression in expressions for node in ast.walk(expression))
        return not any(isinstance(node, ast.NamedExpr | ast.Yield | ast.YieldFrom) for node in nodes)


def _read_outside(function: ast.AST, loop: ast.For) -> set[str]:
    """The names that code outside the loop may read as the loop left them."""
    names: set[str] = set()

    def walk(node: ast.AST, hidden: frozenset[str]) -> None:
        if isinstance(node, ast.For):
            # The body of another loop sees that loop's variable, unless this loop is inside it.
            is_around = any(_is_at(inner, loop) for inner in ast.walk(node))
            inside = hidden if is_around else hidden | set(bound_names(ast.walk(node.target)))
            for part in () if _is_at(node, loop) else node.body:
                walk(part, inside)
            for other in (node.iter, *node.orelse):
                walk(other, hidden)
        elif isinstance(node, ast.expr):
            names.update(name for name in names_read(node) if name not in hidden or may_keep(node, [name]))
        else:
            # A function may be called after the loop that it was made in.
            hidden = frozenset() if isinstance(node, FUNCTIONS) else hidden
            if isinstance(node, ast.AugAssign):
                names.update(names_read(node) - hidden)
            names.update(node.names if isinstance(node, ast.Nonlocal | ast.Global) else ())
            for child in ast.iter_child_nodes(node):
                walk(child, hidden)

    walk(function, frozenset())
    return names


def _is_at(node: ast.AST, loop: ast.For) -> bool:
    return isinstance(node, ast.For) and (node.lineno, node.col_offset) == (loop.lineno, loop.col_offset)
