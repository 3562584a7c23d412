"""`match` and `:=`, reworded as `if` and `=`. What has no simple rewording stays, and is refused later."""

import ast
from functools import cache
from typing import Any, NamedTuple

from deckodds.compiler.source import Definition, clone
from deckodds.tracing.formulas.unordered import Unordered

FITS = "_deckodds_fits"
"""The name by which reworded code calls `fits`."""
_FIRST_TO_RUN = {
    ast.If: "test", ast.Assign: "value", ast.Return: "value", ast.Compare: "left", ast.BinOp: "left",
    ast.UnaryOp: "operand", ast.IfExp: "test", ast.Attribute: "value", ast.Subscript: "value",
}  # fmt: skip


def fits(value: Any, items: int, has_star: bool) -> bool:
    """Whether a value has the type and the length that a sequence pattern asks for."""
    match value.inner if type(value) is Unordered and type(value.inner) in (list, tuple) else value:
        case [*held]:
            return len(held) >= items if has_star else len(held) == items
    return False


@cache
def lowered(tree: Definition) -> Definition:
    if not any(isinstance(node, ast.Match | ast.NamedExpr) for node in ast.walk(tree)):
        return tree
    return ast.fix_missing_locations(_Lowering().visit(clone(tree)))


class _Pattern(NamedTuple):
    tests: list[ast.expr]
    captures: list[ast.stmt]


class _Intricate(Exception):
    pass


class _Lowering(ast.NodeTransformer):
    def visit_If(self, node: ast.stmt) -> list[ast.stmt]:
        """A `:=` that runs before anything else in its statement can go on a line of its own."""
        self.generic_visit(node)
        holder: Any = node
        while isinstance(holder, ast.BoolOp) or type(holder) in _FIRST_TO_RUN:
            parts: Any = holder.values if isinstance(holder, ast.BoolOp) else vars(holder)
            key = _FIRST_TO_RUN.get(type(holder), 0)
            holder = parts[key]
            if isinstance(holder, ast.NamedExpr):
                parts[key] = ast.Name(holder.target.id, ast.Load())
                return [ast.Assign([holder.target], holder.value), node]
        return [node]

    visit_Assign = visit_Return = visit_If

    def visit_Match(self, node: ast.Match) -> list[ast.stmt]:
        self.generic_visit(node)
        name, rest = f"_subject{node.lineno}_", list[ast.stmt]()
        try:
            patterns = [_pattern(case.pattern, ast.Name(name, ast.Load())) for case in node.cases]
        except _Intricate:
            return [node]
        for case, (tests, captures) in zip(node.cases[::-1], patterns[::-1], strict=True):
            if case.guard and captures:
                body = [*captures, ast.If(case.guard, case.body, list(map(clone, rest)))]
            else:
                tests, body = [*tests, case.guard] if case.guard else tests, captures + case.body
            rest = [ast.If(_joined(ast.And(), tests), body, rest)] if tests else body
        return [_assign(name, node.subject), *rest]


def _pattern(pattern: ast.pattern, subject: ast.expr) -> _Pattern:
    match pattern:
        case ast.MatchValue(value):
            return _Pattern([ast.Compare(clone(subject), [ast.Eq()], [value])], [])
        case ast.MatchSingleton(value):
            return _Pattern([ast.Compare(clone(subject), [ast.Is()], [ast.Constant(value)])], [])
        case ast.MatchAs(inner, name):
            tests, captures = _pattern(inner, subject) if inner else _Pattern([], [])
            return _Pattern(tests, [*captures, _assign(name, clone(subject))] if name else captures)
        case ast.MatchOr(options):
            found = [_pattern(option, subject) for option in options]
            if not any(captures for _, captures in found):
                return _Pattern([_joined(ast.Or(), [_joined(ast.And(), tests) for tests, _ in found])], [])
        case ast.MatchSequence(parts):
            return _sequence(parts, ast.unparse(subject))
    raise _Intricate


def _sequence(parts: list[ast.pattern], subject: str) -> _Pattern:
    has_star, passed_star = any(isinstance(part, ast.MatchStar) for part in parts), False
    whole = _Pattern([_parsed(f"{FITS}({subject}, {len(parts) - has_star}, {has_star})")], [])
    for place, part in enumerate(parts):
        if not isinstance(part, ast.MatchStar):
            tests, captures = _pattern(part, _parsed(f"{subject}[{place - len(parts) * passed_star}]"))
            whole = _Pattern(whole.tests + tests, whole.captures + captures)
            continue
        passed_star, end = True, place + 1 - len(parts) or ""
        if part.name:
            whole.captures.append(_assign(part.name, _parsed(f"[*{subject}][{place}:{end}]")))
    return whole


def _joined(operator: ast.boolop, tests: list[ast.expr]) -> ast.expr:
    return ast.BoolOp(operator, tests) if tests[1:] else tests[0] if tests else ast.Constant(True)


def _assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def _parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body
