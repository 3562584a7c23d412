"""Routing every operation of the rules through a hook, in a copy of their syntax.

`hand.count(card) > 1` becomes `compare(gt, callee(attribute(hand, "count"))(card), 1)`. On real values a hook
does just what the original did. Nothing is left to Python that could look inside a value, so the hooks alone
decide what may be done to a stand-in.
"""

import ast
from collections.abc import Sequence
from typing import Any

from deckodds.compiler.commuting import commuting_loop
from deckodds.compiler.hooking import hook, is_hook
from deckodds.compiler.scopes import COMPREHENSIONS, bound_names, may_keep, own_nodes
from deckodds.compiler.source import clone

_COMPREHENSION_KINDS = {ast.ListComp: "list", ast.SetComp: "set", ast.DictComp: "dict"}
_MAKERS = {"set", "dict", "list", "Counter", "defaultdict", "fromkeys"}
_TAKE_A_KEY = {"add", "discard", "remove", "get", "pop", "setdefault"}


def _name(operator: ast.AST) -> ast.Constant:
    return ast.Constant(type(operator).__name__)


def _lambda(parameters: Sequence[str], body: ast.expr) -> ast.Lambda:
    return ast.Lambda(ast.arguments([], [ast.arg(name) for name in parameters], None, [], [], None, []), body)


def _load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _shape(target: ast.expr) -> Any:
    """How a target unpacks its value: `None` if it does not, and else a shape for each part."""
    if isinstance(target, ast.Starred):
        return "*" if _shape(target.value) is None else "?"
    return tuple(map(_shape, target.elts)) if isinstance(target, ast.Tuple | ast.List) else None


def _as_key(node: ast.expr) -> ast.expr:
    """A tuple such as `(card.rank, card.color)` as one reading of the card, so that it can be a key."""
    parts = node.elts if isinstance(node, ast.Tuple) else []
    read = [part for part in parts if isinstance(part, ast.Attribute) and isinstance(part.value, ast.Name)]
    if len(parts) < 2 or read != parts or len({ast.unparse(part.value) for part in read}) > 1:
        return node
    names: Any = tuple([part.attr for part in read])
    return ast.copy_location(hook("attributes", read[0].value, ast.Constant(names)), node)


class Instrumenter(ast.NodeTransformer):
    def __init__(self, function: ast.AST, filename: str) -> None:
        self._functions, self._filename = [function], filename
        """The functions being rewritten, as they were written. The innermost is last."""

    def visit(self, node: ast.AST) -> Any:
        new = super().visit(node)
        return ast.copy_location(new, node) if new is not node and hasattr(node, "lineno") else new

    def _each(self, nodes: Sequence[Any]) -> list[Any]:
        return [self.visit(node) for node in nodes]

    # Functions

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.Lambda) -> ast.AST:
        self._functions.append(clone(node))
        node.args.defaults = self._each(node.args.defaults)
        node.args.kw_defaults = [default and self.visit(default) for default in node.args.kw_defaults]
        if isinstance(node, ast.Lambda):
            node.body = self.visit(node.body)
        else:
            node.body = self._each(node.body)
            node.decorator_list = [
                ast.copy_location(hook("callee", self.visit(each)), each) for each in node.decorator_list
            ]
        self._functions.pop()
        return node

    visit_Lambda = visit_FunctionDef

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if is_hook(node):
            node.args = self._each(node.args)
            return node
        if isinstance(node.func, ast.Name) and node.func.id == "super" and not node.args:
            parameters = self._functions[-1].args  # type: ignore[attr-defined]
            first = [*parameters.posonlyargs, *parameters.args][0].arg
            return ast.Call(node.func, [_load("__class__"), hook("unmasked", _load(first))], [])
        if node.args and getattr(node.func, "attr", None) in _TAKE_A_KEY:
            node.args[0] = _as_key(node.args[0])
        first_argument = node.args and self._pending(node.args[0])
        arguments = [first_argument, *self._each(node.args[1:])] if first_argument else self._each(node.args)
        for word in node.keywords:
            word.value = self.visit(word.value) if word.arg else hook("spread", self.visit(word.value))
        callee = hook("consumer" if first_argument else "callee", self.visit(node.func))
        return ast.Call(ast.copy_location(callee, node), arguments, node.keywords)

    def _pending(self, node: ast.expr) -> ast.expr | None:
        """A generator or a `map` that is passed straight to a call, which may not mind its order."""
        match node:
            case ast.GeneratorExp() if not _needs_order(node):
                return ast.copy_location(hook("Pending", *self._generator(node, node.elt)), node)
            case ast.Call(ast.Name("map" | "filter") as maker, [function, items], []):
                if not isinstance(function, ast.Starred) and not isinstance(items, ast.Starred):
                    return ast.copy_location(hook("mapped", maker, *self._each([function, items])), node)
        return None

    # Operators

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return hook("binary", _name(node.op), self.visit(node.left), self.visit(node.right))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if isinstance(node.op, ast.Not):
            return ast.UnaryOp(node.op, self._test(node.operand))
        if isinstance(node.operand, ast.Constant):
            return node
        return hook("unary", _name(node.op), self.visit(node.operand))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        match node:
            case ast.Compare(ast.Name("$number")):
                return node
            case ast.Compare(left, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
                node.left = hook("settled", self.visit(left))
                return node
            case ast.Compare(left, [operator], [right]):
                left = _as_key(left) if isinstance(operator, ast.In | ast.NotIn) else left
                return hook("compare", _name(operator), self.visit(left), self.visit(right))
        # Python keeps the short circuit of `a < b < c`, and each link calls back.
        operators = [*map(_name, node.ops), ast.Constant(None)]
        operands = self._each([node.left, *node.comparators])
        first, *others = (hook("Link", *pair) for pair in zip(operands, operators, strict=True))
        return ast.Compare(first, [ast.Lt() for _ in others], list(others))

    def _test(self, node: ast.expr) -> ast.expr:
        is_plain = isinstance(node, ast.Compare | ast.Constant | ast.BoolOp) or isinstance(
            getattr(node, "op", None), ast.Not
        )
        return self.visit(node) if is_plain else hook("tested", self.visit(node))

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        return ast.BoolOp(node.op, [self._test(value) for value in node.values])

    def visit_If(self, node: ast.If | ast.IfExp | ast.While | ast.Assert) -> ast.AST:
        test, node.test = self._test(node.test), ast.Constant(None)
        self.generic_visit(node)
        node.test = test
        if isinstance(node, ast.While):
            node.body.insert(0, ast.copy_location(ast.Expr(hook("tick")), node))
        elif isinstance(node, ast.Assert) and node.msg:
            node.msg = hook("real", node.msg)
        return node

    visit_IfExp = visit_While = visit_Assert = visit_If

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        self.generic_visit(node)
        node.value = hook("real", node.value)
        return node

    # Parts of objects

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.ctx, ast.Load):
            return hook("attribute", self.visit(node.value), ast.Constant(node.attr))
        return ast.Attribute(hook("Target", self.visit(node.value)), node.attr, node.ctx)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        node.slice = _as_key(node.slice)
        if isinstance(node.ctx, ast.Load):
            return hook("item", self.visit(node.value), self.visit(node.slice))
        return ast.Subscript(hook("Target", self.visit(node.value)), self.visit(node.slice), node.ctx)

    def visit_Slice(self, node: ast.Slice) -> ast.AST:
        parts = [part or ast.Constant(None) for part in (node.lower, node.upper, node.step)]
        return hook("make_slice", *self._each(parts))

    def visit_Starred(self, node: ast.Starred) -> ast.AST:
        value = self.visit(node.value)
        return ast.Starred(hook("in_order", value) if isinstance(node.ctx, ast.Load) else value, node.ctx)

    def visit_YieldFrom(self, node: ast.YieldFrom) -> ast.AST:
        return ast.YieldFrom(hook("in_order", self.visit(node.value)))

    # Assignments

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        value = self._assigned(_as_key(node.value) if isinstance(node.targets[0], ast.Name) else node.value)
        shapes = [shape for target in node.targets if (shape := _shape(target)) is not None]
        if len(node.targets) == 1 and shapes:
            value = hook("unpacked", value, ast.Constant(shapes[0]))
        elif shapes:
            value = hook("real", value)
        return ast.Assign(self._each(node.targets), value)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return self.visit_Assign(ast.Assign([node.target], node.value)) if node.value else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        target, operator, value = node.target, _name(node.op), self.visit(node.value)
        if isinstance(target, ast.Name):
            return ast.Assign([target], hook("update", operator, _load(target.id), value))
        if isinstance(target, ast.Attribute):
            begun = hook("read_attribute", self.visit(target.value), ast.Constant(target.attr))
        else:
            assert isinstance(target, ast.Subscript)
            begun = hook("read_item", self.visit(target.value), self.visit(_as_key(target.slice)))
        return ast.Expr(hook("write_back", begun, operator, value))

    def _assigned(self, node: ast.expr) -> ast.expr:
        """A value for a variable. A new container is told where it was made, which may decide its form."""
        site = self._site(node)
        match node:
            case ast.Tuple(parts) | ast.List(parts):
                node.elts = [self._assigned(part) for part in parts]
                if isinstance(node, ast.Tuple):
                    return node
                new: ast.expr = node
            case ast.Dict() | ast.Set() | ast.ListComp() | ast.SetComp() | ast.DictComp():
                self._site_items(node, site)
                new = self.visit(node)
            case ast.BinOp(ast.List(), ast.Mult()):
                new = self.visit(node)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in _MAKERS:
                callee = clone(node.func)
                if not all(
                    isinstance(part, ast.Name | ast.Attribute | ast.Load) for part in ast.walk(callee)
                ):
                    return self.visit(node)  # type: ignore[no-any-return]
                return hook("made", self.visit(node), site, self.visit(callee))
            case _:
                return self.visit(node)  # type: ignore[no-any-return]
        return hook("made", new, site)

    def _site_items(self, node: ast.expr, site: ast.Constant) -> None:
        """Empty containers inside a new one are told their sites too, as in `[set() for _ in players]`."""

        def sited(item: ast.expr) -> ast.expr:
            match item:
                case ast.List([]) | ast.Dict([]):
                    return hook("made", item, self._site(item))
                case ast.Call(ast.Name(name) as maker, [], []) if name in _MAKERS:
                    return hook("made", item, self._site(item), clone(maker))
                case ast.Call(ast.Attribute(owner, "deal") as method):
                    method.value = hook("dealing_for", owner, site)
            return item

        match node:
            case ast.Dict(_, values):
                node.values = list(map(sited, values))
            case ast.DictComp(_, value):
                node.value = sited(value)
            case ast.ListComp(item):
                node.elt = sited(item)

    def _site(self, node: ast.expr) -> ast.Constant:
        """Where a container is made, and whether its items are piles, dealt or empty, made just for it."""
        item = getattr(node, "elt", None) or getattr(node, "value", None)
        deals = isinstance(item, ast.Call) and getattr(item.func, "attr", "") == "deal"
        has_piles = deals or (isinstance(item, ast.List) and not item.elts)
        site: Any = self._filename, getattr(node, "lineno", 0), getattr(node, "col_offset", 0), has_piles
        return ast.Constant(site)

    # Displays and comprehensions

    def visit_Set(self, node: ast.Set) -> ast.AST:
        if all(isinstance(item, ast.Constant) for item in node.elts):
            return node
        return hook("make_set", ast.List(self._each(node.elts), ast.Load()))

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        keys: list[ast.expr | None] = [
            key if key is None or isinstance(key, ast.Constant) else hook("real", self.visit(key))
            for key in node.keys
        ]
        values = self._each(node.values)
        pairs = zip(keys, values, strict=True)
        return ast.Dict(keys, [value if key else hook("spread", value) for key, value in pairs])

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> ast.AST:
        assert isinstance(node, COMPREHENSIONS)
        item = ast.Tuple([node.key, node.value], ast.Load()) if isinstance(node, ast.DictComp) else node.elt
        kind = _COMPREHENSION_KINDS.get(type(node))
        if kind and not _needs_order(node):
            return hook("comprehend", ast.Constant(kind), hook("Pending", *self._generator(node, item)))
        for loop in node.generators:
            self._clause(loop, hook("in_order", self.visit(loop.iter)))
        if kind is None:
            return ast.GeneratorExp(self.visit(item), node.generators)
        return hook("comprehend", ast.Constant(kind), ast.ListComp(self.visit(item), node.generators))

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def _generator(self, node: Any, item: ast.expr) -> list[ast.expr]:
        """A function that makes a comprehension's generator, and the first iterable, which is read now."""
        first = self.visit(node.generators[0].iter)
        for place, loop in enumerate(node.generators):
            items = self.visit(loop.iter) if place else _load("$items")
            self._clause(loop, ast.Call(_load("$each"), [items], []))
        make = _lambda(["$each", "$items"], ast.GeneratorExp(self.visit(item), node.generators))
        return [make, first, ast.Constant(_shape(node.generators[0].target) is not None)]

    def _clause(self, loop: ast.comprehension, items: ast.expr) -> None:
        loop.iter, loop.ifs = _unpacking(items, loop.target), [self._test(test) for test in loop.ifs]
        loop.target = self.visit(loop.target)

    # Statements

    def visit_For(self, node: ast.For) -> ast.AST:
        is_step = isinstance(node.iter, ast.Name) and node.iter.id.startswith("$") and not node.orelse
        is_step &= len(node.body) == 1 and isinstance(node.body[0], ast.Return)
        is_counted = isinstance(node.iter, ast.Call) and getattr(node.iter.func, "id", "") == "range"
        commuting = None if is_step or is_counted else commuting_loop(node, self._functions[-1])
        self.generic_visit(node)
        if commuting:
            watched, totals = (
                _lambda([], ast.Tuple([_load(name) for name in names], ast.Load())) for names in commuting
            )
            operators: Any = tuple(commuting.totals.values())
            items = hook("in_any_order", node.iter, watched, totals, ast.Constant(operators))
        else:
            items = hook("in_order", node.iter)
        node.iter = ast.copy_location(_unpacking(items, node.target), node)
        if not (is_step or is_counted):
            node.body.insert(0, ast.copy_location(ast.Expr(hook("tick")), node))
        return node

    def visit_With(self, node: ast.With) -> ast.AST:
        self.generic_visit(node)
        for item in node.items:
            item.context_expr = hook("Managed", item.context_expr)
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(hook("caught")))
        return node

    def visit_Try(self, node: ast.Try) -> ast.AST:
        self.generic_visit(node)
        if node.finalbody:
            node.finalbody.insert(0, ast.Expr(hook("unwinding")))
        return node

    def visit_Match(self, node: ast.Match) -> ast.AST:
        patterns = [part for case in node.cases for part in ast.walk(case.pattern)]
        only_literals = all(
            isinstance(part, ast.MatchValue | ast.MatchOr | ast.MatchAs | ast.Constant) for part in patterns
        )
        node.subject = hook("compared_with_literals" if only_literals else "real", self.visit(node.subject))
        for case in node.cases:
            case.guard, case.body = case.guard and self._test(case.guard), self._each(case.body)
        return node


def _unpacking(items: ast.expr, target: ast.expr) -> ast.expr:
    shape = _shape(target)
    return items if shape is None else hook("each_unpacked", items, ast.Constant(shape))


def _needs_order(node: Any) -> bool:
    """Whether a comprehension's last round can be read afterwards, through `:=` or a closure."""
    own = bound_names(part for loop in node.generators for part in ast.walk(loop.target))
    items = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    has_walrus = any(isinstance(part, ast.NamedExpr) for part in own_nodes(node))
    return has_walrus or any(may_keep(item, own) for item in items)
