"""Loops over a hand that only add to totals, as in `for card in hand: counts[card.rank] += 1`.

Such a loop is rewritten to list what each round adds. The totals are then worked out from those lists.
"""

import ast
from collections import defaultdict
from copy import copy
from functools import cache, reduce
from numbers import Real
from operator import add
from typing import Any, NamedTuple

from deckodds.compiler.scopes import bound_names, own_nodes
from deckodds.model.formulas import Unsuited
from deckodds.tracing.formulas.expressions import Expressions
from deckodds.tracing.formulas.groups import Groups
from deckodds.tracing.formulas.ownership import free_names
from deckodds.tracing.formulas.symbols import Held
from deckodds.tracing.formulas.unordered import LIBRARY, Piles, Tally, Unordered

_GROUPING = ("group", "setdefault")


class AddItem(ast.stmt):
    """The statement that adds an item to the list for a total."""

    _fields = ("name", "item")

    def __init__(self, name: str, item: ast.expr) -> None:
        self.name, self.item = name, item


class Gathering(NamedTuple):
    body: list[ast.stmt]
    ways: dict[str, str]
    """How each total grows. What the rounds return is the total called "return"."""
    scratch: list[str]
    """The variables that a round sets for itself."""

    @property
    def groups_cards(self) -> bool:
        return any(way in _GROUPING for way in self.ways.values())

    @staticmethod
    def list_for(name: str) -> str:
        return f"${name}"

    def total(self, frame: Expressions, name: str, old: Any, items: Held, is_owned: bool) -> Any:
        way, builder = self.ways[name], frame.builder
        if way in ("append", "add", "count", "get", *_GROUPING) and not is_owned:
            raise Unsuited("a shared container is changed")
        if way in _GROUPING:
            has_default = type(old) is Piles or (type(old) is defaultdict and old.default_factory is list)
            if not (has_default or (type(old) is dict and way == "setdefault")) or old:
                raise Unsuited("cards are grouped in a dict that is not empty")
            return Groups(frame.play, frame.library, items, has_default)
        if way == "append":
            joined = frame.library.add(old, items)
            return builder.run("_0 + _1", old, items) if joined is NotImplemented else joined
        if way in ("count", "get"):
            return builder.apply(builder.code(_counted), old, items, way == "get")
        if way in ("max", "min", "first max", "first min"):
            found = builder.extreme(max if way.endswith("max") else min, items)
            text = f"{way[-3:]}([_0, *_1])"
            return builder.run(
                f"(_1 or [None])[0] if _0 is None else {text}" if "first" in way else text, old, found
            )
        if way == "sum":
            return builder.apply(builder.code(_added), old, items)
        return builder.run("_0 | set(_1)" if way == "add" else "_1[0] if _1 else _0", old, items)


def _added(old: Any, amounts: Any) -> Any:
    if not isinstance(old, Real):
        raise TypeError("the order of the rounds may matter")
    if float in map(type, [old, *(amounts.inner if type(amounts) is Unordered else amounts)]):
        # Since Python 3.12, `sum` rounds floats better than a loop does.
        return reduce(add, amounts, old)
    return LIBRARY[sum](amounts, old)


def _counted(old: Any, pairs: Any, may_be_new: bool) -> Any:
    old = old.in_order() if type(old) is Unordered and not isinstance(old.inner, dict) else old
    counts = copy(old.inner if type(old) is Unordered else old)
    for key, amount in pairs.take() if type(pairs) is Unordered else pairs:
        if type(key) not in (int, str) or type(amount) is not int or (type(counts) is list and may_be_new):
            raise TypeError("the order of the rounds may matter")
        counts[key] = (counts.get(key, 0) if may_be_new or type(counts) is Tally else counts[key]) + amount
    is_ordered = type(old) is not Unordered and len(counts) == len(old)
    return counts if is_ordered else Unordered(counts)


@cache
def gathering(loop: ast.For) -> Gathering | None:
    rewriter = _Rewriter(loop)
    try:
        body = [part for statement in loop.body for part in rewriter.rewritten(statement)]
    except Unsuited:
        return None
    module = ast.Module(body, [])
    names = bound_names([*ast.walk(loop.target), *own_nodes(module)])
    if loop.orelse or rewriter.ways.keys() & (
        free_names(module) | free_names(loop.target) | free_names(loop.iter)
    ):
        return None
    return Gathering(body, rewriter.ways, names)


def _is_written(node: ast.expr, text: str) -> bool:
    return ast.unparse(node) == ast.unparse(ast.parse(text))


class _Rewriter:
    def __init__(self, loop: ast.For) -> None:
        self.ways: dict[str, str] = {}
        self._read = {
            node.id
            for node in ast.walk(loop)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
        }

    def rewritten(self, node: ast.stmt) -> list[ast.stmt]:
        if found := self._addition(node):
            name, way, item = found
            if self.ways.setdefault(name, way) != way:
                raise Unsuited("a total grows in two ways")
            listed = Gathering.list_for(name)
            return [AddItem(name=listed, item=item), *[ast.Continue()] * (name == "return")]
        if isinstance(node, ast.If):
            body, orelse = (
                [new for old in side for new in self.rewritten(old)] for side in (node.body, node.orelse)
            )
            return [ast.If(node.test, body, orelse)]
        is_plain = isinstance(node, ast.Assign) and not any(
            isinstance(part, ast.Subscript) for target in node.targets for part in ast.walk(target)
        )
        if not (is_plain or isinstance(node, ast.Pass | ast.Continue)):
            raise Unsuited("a round does more than add")
        return [node]

    def _addition(self, node: ast.stmt) -> tuple[str, str, ast.expr] | None:
        """The total that a statement adds to, the way in which it does, and what it adds."""
        match node:
            case ast.AugAssign(ast.Name(name), ast.Add(), ast.List([item])):
                return name, "append", item
            case ast.AugAssign(target, ast.Add() | ast.Sub() as op, amount):
                amount = ast.UnaryOp(ast.USub(), amount) if isinstance(op, ast.Sub) else amount
                match target:
                    case ast.Name(name):
                        return name, "sum", amount
                    case ast.Subscript(ast.Name(name), key):
                        return name, "count", ast.Tuple([key, amount], ast.Load())
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "add" as way), [item], [])):
                return name, way, item
            case ast.Expr(ast.Call(ast.Attribute(group, "append"), [item], [])):
                match group:
                    case ast.Subscript(ast.Name(name), key):
                        return name, "group", ast.Tuple([key, item], ast.Load())
                    case ast.Call(ast.Attribute(ast.Name(name), "setdefault"), [key, ast.List([])], []):
                        return name, "setdefault", ast.Tuple([key, item], ast.Load())
            case ast.Assign([ast.Subscript(ast.Name(name), key)], ast.BinOp(old, ast.Add(), amount)):
                if not isinstance(key, ast.Slice) and _is_written(
                    old, f"{name}.get(({ast.unparse(key)}), 0)"
                ):
                    return name, "get", ast.Tuple([key, amount], ast.Load())
            case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(old), ast.Add(), amount)) if old == name:
                return name, "sum", amount
            case ast.Assign(
                [ast.Name(name)], ast.Call(ast.Name("max" | "min" as way), [ast.Name(old), item], [])
            ) if old == name:
                return name, way, item
            case ast.Assign([ast.Name(name)], value) if name not in self._read:
                return name, "set", value
            case ast.If(test, [ast.Assign([ast.Name(name)], item)], []):
                for sign, way in ((">", "max"), ("<", "min")):
                    better = f"({ast.unparse(item)}) {sign} {name}"
                    if _is_written(test, better):
                        return name, way, item
                    if _is_written(test, f"{name} is None or {better}"):
                        return name, f"first {way}", item
            case ast.Return(value):
                return "return", "set", value or ast.Constant(None)
        return None
