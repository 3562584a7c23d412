"""Lifting calls out of expressions, in Python's order, so that each is a step of its own.

A step then reads few variables, so its table is small: `total(mine) > total(theirs)` runs once for each
hand, and not for each pair of hands. It also lets a helper be cut like the rules themselves. A draw that is
left inside an expression is still right: the step is replayed from its start, with the cards so far.
"""

import ast
from collections.abc import Collection
from itertools import count
from typing import Any

from deckodds.compiler.hooking import HOOKS, hook
from deckodds.compiler.names import Names
from deckodds.compiler.scopes import COMPREHENSIONS, function
from deckodds.compiler.steps import Label, Steps

# The loop that each builtin runs over a generator: before it, for each item, and after it.
_LOOPS = {
    "list": ("made = []", "made.append(item)", "return made"),
    "sum": ("made = 0", f"made = {HOOKS!r}.add_to_sum(made, item)", f"return {HOOKS!r}.finish_sum(made)"),
    "any": ("pass", "if item: return True", "return False"),
    "all": ("pass", "if not item: return False", "return True"),
}
_READ_TO_THE_END = {"list", "tuple", "sorted", "min", "max", "set", "frozenset", "Counter"}
# Of all the items, these need only the best. It is found as they come, since a later round may change one.
_BEST = {
    name: ("made = ()", f"made = {HOOKS!r}.keep_best({name!r}, made, item)", "return made")
    for name in ("min", "max")
}
_serial_numbers = count()


def packed(call: ast.Call) -> ast.Return:
    """The statement that hands a call to the interpreter."""
    names: list[ast.expr | None] = [ast.Constant(word.arg) if word.arg else None for word in call.keywords]
    kwargs = ast.Dict(names, [word.value for word in call.keywords])
    return ast.Return(ast.Tuple([call.func, ast.Tuple(call.args, ast.Load()), kwargs], ast.Load()))


class Hoister:
    def __init__(self, out: Steps, steady: Collection[str], names: Names) -> None:
        self._out, self._steady, self._names = out, steady, names

    def is_steady(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in self._steady

    def expression(self, node: ast.expr) -> ast.expr:
        """Write the steps for the calls in `node`, and give what is left to evaluate."""
        if not self.needed(node):
            return node
        node = self.operands(node)
        if isinstance(node, ast.Call) and self._names.is_helper_call(node):
            result = self._out.temporary()
            self._out.end(packed(node), call_into=result)
            return ast.Name(result, ast.Load())
        return node

    def operand(self, node: ast.expr) -> ast.expr:
        """Like `expression`, and an effect gets a step of its own too."""
        node = self.expression(node)
        return self.save(node) if self._names.is_effect(node) else node

    def operands(self, node: ast.expr) -> ast.expr:
        """Like `expression`, but a call at the very top is left for the caller to write."""
        match node:
            case ast.BoolOp():
                return self._short_circuit(node)
            case ast.IfExp():
                return self._conditional(node)
            case ast.ListComp() if self._is_loop(node):
                return self._loop("list", node)
            case ast.SetComp() if self._is_loop(node):
                made = self.expression(ast.copy_location(ast.ListComp(node.elt, node.generators), node))
                return ast.copy_location(hook("make_set", made), node)
            case ast.Call(callee, [ast.GeneratorExp() as items]) if self._is_loop(items):
                if (name := self._names.builtin(callee)) in _LOOPS and not node.keywords:
                    return self._loop(name, items)
                if name in _BEST and self._reads_to_the_end(node):
                    node.args[0] = self._loop(name, items)
                elif self._reads_to_the_end(node):
                    node.args[0] = ast.copy_location(ast.ListComp(items.elt, items.generators), items)
        parts = _operands(node)
        last = max((index for index, part in enumerate(parts) if self.needed(part)), default=-1)
        if self._names.is_effect(node):
            # An effect is run again for each answer, so its arguments are worked out beforehand.
            last = max([last, *(index for index, part in enumerate(parts) if index and self._is_heavy(part))])
        replaced = {}
        for index, part in enumerate(parts[: last + 1]):
            left = self.operand(part)
            is_left = index == last and not (self._names.is_effect(node) and self._is_heavy(left))
            replaced[id(part)] = left if is_left else self.save(left)
        for holder in (node, *getattr(node, "keywords", ())):
            for field, value in ast.iter_fields(holder):
                if isinstance(value, list):
                    value[:] = [replaced.get(id(part), part) for part in value]
                else:
                    setattr(holder, field, replaced.get(id(value), value))
        return node

    def needed(self, node: ast.expr) -> bool:
        match node:
            case ast.ListComp() | ast.SetComp():
                return self._is_loop(node)
            case ast.Call(callee, [ast.GeneratorExp() as items]) if self._is_loop(items):
                is_read = self._names.builtin(callee) in _LOOPS or self._reads_to_the_end(node)
                return is_read or self._names.is_helper_call(node)
            case ast.BoolOp() | ast.IfExp():
                parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
                return any(map(self.needed, parts))
        is_call = self._names.is_helper_call(node) or self._names.is_effect(node)
        return is_call or any(map(self.needed, _operands(node)))

    def _reads_to_the_end(self, call: ast.Call) -> bool:
        """Whether a list would do as well as the generator that a call is given."""
        are_constants = all(isinstance(word.value, ast.Constant) for word in call.keywords)
        return are_constants and self._names.builtin(call.func) in _READ_TO_THE_END

    def _is_heavy(self, node: ast.expr) -> bool:
        """Whether an expression goes through some collection."""
        return not isinstance(node, ast.GeneratorExp) and any(
            isinstance(part, COMPREHENSIONS) for part in ast.walk(node)
        )

    def _is_loop(self, node: ast.expr) -> bool:
        """Whether a comprehension is to be cut, as one that draws for each item must be."""
        assert isinstance(node, COMPREHENSIONS)
        first, *others = node.generators
        repeated = [*list(ast.iter_child_nodes(node))[: -len(node.generators)], *first.ifs, *others]
        has_walrus = any(isinstance(part, ast.NamedExpr) for part in ast.walk(node))
        return any(map(self._names.may_wait, repeated)) and not has_walrus

    def save(self, node: ast.expr) -> ast.expr:
        """Evaluate now what a helper called later could change."""
        if isinstance(node, ast.Constant) or self._names.is_outside(node) or self.is_steady(node):
            return node
        if self._names.is_plain_method(node) and self.is_steady(node.value):  # type: ignore[attr-defined]
            return node
        return self._out.assign(self._out.temporary(), node)

    def _short_circuit(self, node: ast.BoolOp) -> ast.expr:
        result, end = self._out.temporary(), Label()
        for value in node.values:
            left = self._out.assign(result, self.expression(value))
            if value is not node.values[-1]:
                self._out.unless(left if isinstance(node.op, ast.And) else ast.UnaryOp(ast.Not(), left), end)
        self._out.place(end)
        return ast.Name(result, ast.Load())

    def _conditional(self, node: ast.IfExp) -> ast.expr:
        result, otherwise, end = self._out.temporary(), Label(), Label()
        self._out.unless(self.expression(node.test), otherwise)
        self._out.assign(result, self.expression(node.body))
        self._out.go(end)
        self._out.place(otherwise)
        self._out.assign(result, self.expression(node.orelse))
        self._out.place(end)
        return ast.Name(result, ast.Load())

    def _loop(self, builtin: str, node: ast.ListComp | ast.GeneratorExp) -> ast.Call:
        """A comprehension that may draw, as a call to a helper with the same loop."""
        first = self.save(self.expression(node.generators[0].iter))
        node.generators[0].iter = ast.Name("$items", ast.Load())
        texts = (_LOOPS | _BEST)[builtin]
        before, each, after = (_Template(node.elt).visit(ast.parse(text).body[0]) for text in texts)
        for loop in reversed(node.generators):
            for test in reversed(loop.ifs):
                each = ast.If(test, [each], [])
            each = ast.For(loop.target, loop.iter, [each], [])
        helper = function(f"$comprehension{next(_serial_numbers)}", ["$items"], [before, each, after])
        self._out.temporaries.append(helper.name)
        self._out.add(ast.fix_missing_locations(ast.copy_location(helper, node)))
        return ast.Call(ast.Name(helper.name, ast.Load()), [first], [])


class _Template(ast.NodeTransformer):
    def __init__(self, item: ast.expr) -> None:
        self._item = item

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Name):
            return self._item if node.id == "item" else ast.Name(f"${node.id}", node.ctx)
        for position in node._attributes:
            delattr(node, position)
        return self.generic_visit(node)


def _operands(node: ast.expr) -> list[ast.expr]:
    """The parts of `node` that are always evaluated, in order; none where that is not simple."""
    parts: list[ast.expr]
    match node:
        case ast.Subscript(value, ast.Slice()):
            parts = [value]
        case ast.BinOp(left, _, right) | ast.Compare(left, [_], [right]) | ast.Subscript(left, right):
            parts = [left, right]
        case ast.UnaryOp(_, value) | ast.Attribute(value) | ast.NamedExpr(_, value):
            parts = [value]
        case ast.Tuple(items) | ast.List(items):
            parts = items
        case ast.Dict(keys, values) if None not in keys:
            parts = [part for pair in zip(keys, values, strict=True) for part in pair if part]
        case ast.Call(callee, args, keywords) if all(word.arg for word in keywords):
            parts = [callee, *args, *(word.value for word in keywords)]
        case _:
            parts = []
    return [] if any(isinstance(part, ast.Starred | ast.Slice) for part in parts) else parts
