"""Tallies: variables that are only added to and returned, as `rolls` is by `rolls += 1`."""

import ast

from deckodds.compiler.names import Names
from deckodds.compiler.scopes import bound_names, own_nodes


def find_tallies(tree: ast.FunctionDef, names: Names) -> tuple[set[str], str | None]:
    """A function's tallies, and the one that every `return` gives as it is, if there is one."""
    nodes = list(own_nodes(tree))
    returned = [node.value for node in nodes if isinstance(node, ast.Return)]
    updates = [name for node in nodes for name in _updated(node)]
    allowed = {*updates, *_opening_targets(tree)}
    allowed |= {part for value in returned if value and not names.may_wait(value) for part in ast.walk(value)}
    others = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in allowed}
    others.update(bound_names(node for node in nodes if not isinstance(node, ast.Name | ast.arg)))
    tallies = {name.id for name in updates} - others
    results = {getattr(value, "id", None) for value in returned}
    return tallies, results.pop() if len(results) == 1 and _always_returns(tree.body) else None


def counts_in_a_loop(tree: ast.FunctionDef) -> set[str]:
    """The variables that start from a constant in a function with a `while`.

    Only such a tally of a helper is a sign of an endless game. Any other may differ from one call to the
    next, as `square` does in `move(square)`.
    """
    if not any(isinstance(node, ast.While) for node in own_nodes(tree)):
        return set()
    settings = [part for part in tree.body if isinstance(part, ast.Assign | ast.AnnAssign)]
    constant = [part for part in settings if isinstance(part.value, ast.Constant)]
    return set(bound_names(node for part in constant for node in ast.walk(part)))


def _updated(node: ast.AST) -> list[ast.Name]:
    """The mentions of x in `x += …` or `x = x + …`."""
    match node:
        case ast.AugAssign(ast.Name() as target, ast.Add() | ast.Sub()):
            return [target]
        case ast.Assign([ast.Name() as target], ast.BinOp(ast.Name() as old, ast.Add() | ast.Sub())):
            return [target, old] if target.id == old.id else []
    return []


def _opening_targets(tree: ast.FunctionDef) -> list[ast.AST]:
    """Where variables are first given a value, on every path."""
    seen = {node.arg for node in ast.walk(tree.args) if isinstance(node, ast.arg)}
    targets: list[ast.AST] = []
    for statement in tree.body:
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            targets += [name for name in names if isinstance(name.ctx, ast.Store) and name.id not in seen]
        seen |= {name.id for name in names}
    return targets


def _always_returns(body: list[ast.stmt]) -> bool:
    match body[-1:]:
        case [ast.While(ast.Constant(True), inside)]:
            return not any(map(_can_break, inside))
        case [ast.If(_, first, second)]:
            return _always_returns(first) and _always_returns(second)
        case [ast.Return()]:
            return True
    return False


def _can_break(node: ast.AST) -> bool:
    """Whether a statement can break out of the loop around it."""
    parts = node.orelse if isinstance(node, ast.For | ast.While) else ast.iter_child_nodes(node)
    return isinstance(node, ast.Break) or any(map(_can_break, parts))
