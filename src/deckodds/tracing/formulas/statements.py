"""Statements, traced to terms.

A branch on the deal is traced both ways. If neither way can leave its block, the variables are merged after
it. If one can, each goes on to the end of the function, and the results are merged.
"""

import ast
from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, partial
from typing import Any, NamedTuple

from deckodds.cards.hand import Hand
from deckodds.compiler.scopes import own_nodes
from deckodds.model.formulas import Term, Unsuited
from deckodds.tracing.formulas.dealing import at_once
from deckodds.tracing.formulas.expressions import Closure, Expressions
from deckodds.tracing.formulas.loops import AddItem, Gathering, gathering
from deckodds.tracing.formulas.ownership import changed_by, owned_by
from deckodds.tracing.formulas.pure import in_place, written_by
from deckodds.tracing.formulas.symbols import Bindings, Held, as_held, is_real
from deckodds.tracing.formulas.syntax import over_items, seems_iterator

Then = Callable[[], Any]
"""Traces all that follows, and gives the result."""

_MOST_ROUNDS = 10_000


class Exits(NamedTuple):
    on_break: Then | None = None
    on_continue: Then | None = None


class Frame(Expressions):
    """One call of a function."""

    def result(self) -> Any:
        if _has(self.tree, (ast.Global, ast.Nonlocal, ast.ClassDef, ast.Yield, ast.YieldFrom), anywhere=True):
            raise Unsuited("a function does more than work out its result")
        if isinstance(self.tree, ast.Lambda):
            return self.kept(self.value(self.tree.body), in_container=True)
        return self._block(self.tree.body, lambda: None, Exits())

    @property
    def _owned(self) -> frozenset[str]:
        return owned_by(self.tree)

    def _block(self, statements: Sequence[ast.stmt], then: Then, exits: Exits) -> Any:
        for place, statement in enumerate(statements):
            if _can_leave(statement):
                return self._leaving(
                    statement, partial(self._block, statements[place + 1 :], then, exits), exits
                )
            self._statement(statement)
        return then()

    def _from_here(self, trace: Then) -> Then:
        """One side of a branch, which starts from the variables as they are now."""
        before = self.variables

        def side() -> Any:
            self.variables = Bindings(before)
            return trace()

        return side

    def _now(self) -> Bindings:
        return self.variables

    def _branch(self, condition: Any, yes: Then, no: Then) -> Any:
        if type(condition) is bool:
            return yes() if condition else no()
        return self.play.branch(condition, self._from_here(yes), self._from_here(no))

    def _statement(self, node: ast.stmt) -> None:
        """A statement that always goes on to the next."""
        match node:
            case ast.FunctionDef(name) as tree:
                self.variables[name] = self.closure(tree)
            case ast.Assign([ast.Name(name)], ast.Lambda() as tree):
                self.variables[name] = self.closure(tree)
            case _ if self.builder.is_setting_up and not self.acts(node):
                self.really(node)
            case AddItem(name=name, item=item):
                held = self.variables[name]
                self.variables[name] = Held(list, held.items + self._one(item).items, True)
            case ast.Pass() | ast.AnnAssign(value=None):
                pass
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "sort"), [], options)) if self._is_own_list(
                name
            ):
                named = {option.arg or "**": self.value(option.value) for option in options}
                self.variables[name] = self.call(sorted, self.variables[name], **named)
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" as method), [item], [])
            ) if self._is_own_list(name):
                self._extend(
                    name, self._one(item) if method == "append" else self.iterable(item, is_read_whole=True)
                )
            case ast.AugAssign(ast.Name(name), ast.Add(), more) if self._is_own_list(name):
                self._add_to_list(
                    name, self.iterable(more, True) if seems_iterator(more) else self.value(more)
                )
            case ast.For() if self.play.deals_at_once and (whole := at_once(node)):
                self._statement(whole)
                self._forget([ast.unparse(node.target)])
            case ast.If() | ast.For() | ast.While():
                self.variables = self._leaving(node, self._now, Exits())
            case _ if _changes_a_container(node):
                self._native(node, self._now)
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([ast.Tuple() as target], ast.GeneratorExp() as items):
                self.assign(target, self.iterable(items, is_read_whole=True))
            case ast.Assign(targets, value):
                self._assign_all(targets, self.value(value))
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.value(value))
            case ast.AugAssign(ast.Name(name)):
                self._augment(name, node)
            case ast.Raise():
                self.builder.fail()
            case ast.Assert(test):
                self.run("1 // _0", self.truth(self.value(test)))
            case _:
                self._native(node, self._now)

    def _assign_all(self, targets: Sequence[ast.expr], value: Any) -> None:
        for target in targets:
            self.assign(target, value)

    def _is_own_list(self, name: str) -> bool:
        held = as_held(self.variables.get(name))
        return name in self._owned and held is not None and held.kind is list

    def _extend(self, name: str, more: Any) -> None:
        held = as_held(more)
        more = Held(list, held.items, held.ordered) if held else self.run("list(_0)", more)
        joined = self.library.add(self.variables[name], more)
        self.variables[name] = (
            self.run("_0 + _1", self.variables[name], more) if joined is NotImplemented else joined
        )

    def _add_to_list(self, name: str, more: Any) -> None:
        """`+=` extends a list, unless it is given a hand. Then Python makes a new hand."""
        old, held = self.variables[name], as_held(more)
        if held is None:
            self.variables[name] = self.builder.apply(self.builder.code(in_place), "add", True, old, more)
        elif held.kind is Hand:
            self.variables[name] = self.library.add(old, more)
        else:
            self._extend(name, more)

    def _augment(self, name: str, node: ast.AugAssign) -> None:
        old, whole = self.variables[name], _as_operation(node)
        if name not in self._owned:
            # Others may hold the same container, and would see it change.
            if type(old) is Held and old.kind is list:
                raise Unsuited("a shared list is changed")
            if type(old) is not Held:
                self.variables[name] = self.builder.unshared(old)
        self.variables[name] = self.value(whole)

    def _leaving(self, node: ast.stmt, then: Then, exits: Exits) -> Any:
        match node:
            case ast.Return(value):
                return None if value is None else self.kept(self.value(value), in_container=True)
            case ast.Break() if exits.on_break:
                return exits.on_break()
            case ast.Continue() if exits.on_continue:
                return exits.on_continue()
            case ast.If(test, body, orelse):
                condition = self.truth(self.value(test))
                return self._branch(
                    condition, *(partial(self._block, side, then, exits) for side in (body, orelse))
                )
            case ast.For():
                return self._for(node, then, exits)
            case ast.While(orelse=[]):
                return self._while(node, then)
        return self._native(node, then)

    def _native(self, node: ast.stmt, then: Then, items: Any = None) -> Any:
        """Leave a statement to Python."""
        closures = [value for value in self.reads(node).values() if type(value) is Closure]
        if any(closure.names().intersection(written_by(node)) for closure in closures):
            raise Unsuited("a nested function reads a variable that changes while Python runs a statement")
        result = self.native(node, self._owned, items)

        def go_on() -> Any:
            for name in written_by(node):
                # The variable may have no value, which is no failure unless it is read.
                self.variables[name] = self.builder.unchecked(partial(self.run, f"_0[1][{name!r}]", result))
            return then()

        if not _has(node, (ast.Return,)):
            return go_on()
        return self._branch(self.truth(self.run("_0[0]", result)), partial(self.run, "_0[1]", result), go_on)

    # Loops

    def _for(self, node: ast.For, then: Then, exits: Exits) -> Any:
        items = self.iterable(node.iter)
        held = self.items_for(ast.Module(node.body, []), node.target, items)
        plan = gathering(node)
        if held and held.ordered and not (plan and plan.groups_cards):
            return self._rounds(node, held, 0, then, exits)
        if held and plan and not self.acts(ast.Module(node.body, [])):
            return self._gather(node, plan, held, then)
        return self._native(over_items(node), then, items)

    def _rounds(self, node: ast.For, held: Held, start: int, then: Then, exits: Exits) -> Any:
        def one_round(item: Any, after: Then) -> Any:
            self.assign(node.target, item)
            return self._block(node.body, after, Exits(then, after))

        for place, (item, present, _) in enumerate(held.items[start:], start):
            if _ends_early(node):
                after = partial(self._rounds, node, held, place + 1, then, exits)
                return self._branch(present, partial(one_round, item, after), after)
            self.variables = self._branch(present, partial(one_round, item, self._now), self._now)
        return self._block(node.orelse, then, exits)

    def _gather(self, node: ast.For, plan: Gathering, held: Held, then: Then) -> Any:
        """A loop whose rounds only add to totals, so that their order means nothing."""
        totals = {name: self.variables.pop(name) for name in plan.ways if name in self.variables}
        none = Held(list, (), True)

        def body() -> list[Held]:
            self.variables |= {plan.list_for(name): none for name in plan.ways}
            self.variables = self._block(plan.body, self._now, Exits(None, self._now))
            self._forget(plan.scratch)
            return [self.variables.pop(plan.list_for(name)) for name in plan.ways]

        def one_round(item: Any) -> Any:
            return Bindings(zip(plan.ways, self.lists_for(node.target, item, body), strict=True))

        self._forget(plan.scratch)
        nothing = partial(Bindings, dict.fromkeys(plan.ways, none))
        with self.play.on_trial():
            rounds = [
                self.play.branch(there, partial(one_round, item), nothing) for item, there, _ in held.items
            ]
        gathered = {
            name: Held(list, tuple(item for one in rounds for item in one[name].items), False)
            for name in plan.ways
        }
        for name, total in totals.items():
            self.variables[name] = plan.total(self, name, total, gathered[name], name in self._owned)
        if "return" not in gathered:
            return then()
        return self._branch(
            self.truth(gathered["return"]), partial(self.builder.any_of, gathered["return"]), then
        )

    def _forget(self, names: Sequence[str]) -> None:
        for name in names:
            self.variables.pop(name, None)

    def _while(self, node: ast.While, then: Then) -> Any:
        for _ in range(_MOST_ROUNDS):
            if not self.acts(node) and not all(map(is_real, self.reads(node).values())):
                return self._native(node, then)
            condition = self.truth(self.value(node.test))
            if type(condition) is Term or _ends_early(node):
                again = partial(self._while, node, then)
                return self._branch(
                    condition, partial(self._block, node.body, again, Exits(then, again)), then
                )
            if not condition:
                return then()
            self.variables = self._block(node.body, self._now, Exits(None, self._now))
        raise Unsuited("a loop is too long")


@cache
def _has(node: ast.AST, kinds: tuple[type, ...], anywhere: bool = False) -> bool:
    return any(isinstance(part, kinds) for part in (ast.walk(node) if anywhere else [node, *own_nodes(node)]))


def _jumps(statements: Sequence[ast.AST], kinds: tuple[type, ...]) -> bool:
    """Whether statements hold a `break` or a `continue` of the loop around them."""
    for node in statements:
        inside = node.orelse if isinstance(node, ast.For | ast.While) else list(ast.iter_child_nodes(node))
        if isinstance(node, kinds) or _jumps(inside, kinds):
            return True
    return False


@cache
def _can_leave(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):
        return False
    return _has(node, (ast.Return,)) or _jumps([node], (ast.Break, ast.Continue))


@cache
def _ends_early(loop: ast.For | ast.While) -> bool:
    return _has(loop, (ast.Return,)) or _jumps(loop.body, (ast.Break,))


@cache
def _changes_a_container(node: ast.stmt) -> bool:
    return any(changed_by(part) for part in own_nodes(node))


@cache
def _as_operation(node: ast.AugAssign) -> ast.expr:
    old = copy(node.target)
    old.ctx = ast.Load()
    return ast.BinOp(old, node.op, node.value)
