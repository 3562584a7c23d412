"""Expressions, traced to terms. As much as can be is left to Python, in pieces that read few variables."""

import ast
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from types import ModuleType
from typing import Any

from deckodds.cards import effects
from deckodds.cards.deck import Deck
from deckodds.cards.hand import Hand
from deckodds.compiler.source import Definition
from deckodds.model.formulas import Term, Unsuited
from deckodds.tracing.formulas.counters import reduced, what_is_read
from deckodds.tracing.formulas.dealing import at_once
from deckodds.tracing.formulas.groups import READERS, Groups
from deckodds.tracing.formulas.library import Library, OneOf, converted
from deckodds.tracing.formulas.ownership import free_names, variables_of
from deckodds.tracing.formulas.play import FaceDown, Play, impatience
from deckodds.tracing.formulas.pure import Source, users_function
from deckodds.tracing.formulas.spelling import READ_WHOLE, name_called
from deckodds.tracing.formulas.symbols import (
    Bindings,
    Held,
    Item,
    Symbol,
    as_held,
    container,
    is_card,
    is_real,
)
from deckodds.tracing.formulas.syntax import (
    ITEMS,
    as_list,
    call_text,
    code_of,
    has_star,
    over_items,
    pair_of,
    picks_in,
    seems_iterator,
    signature_of,
    template_of,
    with_name_for,
)

_EFFECTS = (effects.choose, effects.roll, effects.score)
_MOST_UNPACKED = 3
_OPERATIONS = (ast.BoolOp, ast.IfExp, ast.Compare, ast.BinOp, ast.UnaryOp, ast.Tuple, ast.List)
"""These are taken apart when they read several terms, since the parts have smaller tables than the whole."""


@dataclass(eq=False)
class Closure(Symbol):
    """A function that the rules define as they go."""

    tree: Definition
    frame: "Expressions"

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        return self.frame.call(self, *arguments, **named)

    def as_term(self) -> Any:
        return self.frame.native(self.tree)

    def names(self) -> set[str]:
        """Those that it reads, itself or through other nested functions."""
        closures = [self]
        for closure in closures:
            read = closure.frame.reads(closure.tree).values()
            closures += [one for one in read if type(one) is Closure and one not in closures]
        return {name for closure in closures for name in free_names(closure.tree)}


class Expressions(ABC):
    """One call of a function, as far as its expressions go."""

    def __init__(
        self, play: Play, source: Source, tree: Definition, variables: Bindings, local: frozenset[str]
    ) -> None:
        self.play, self.builder, self.source, self.tree = play, play.builder, source, tree
        self.variables, self.local = variables, local | variables_of(tree)
        self.library, self.run = Library(play, self.call), play.builder.run

    @abstractmethod
    def result(self) -> Any:
        """Trace the body."""

    def value(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Constant | ast.Name | ast.Lambda):
            return self._leaf(node)
        if not self.acts(node):
            if self.builder.is_setting_up:
                return self.really(node)
            if self._is_native(node):
                return self.native(node)
        return getattr(self, f"_{type(node).__name__}", self._operation)(node)

    def _leaf(self, node: ast.Constant | ast.Name | ast.Lambda) -> Any:
        if isinstance(node, ast.Name):
            return self.variables[node.id] if node.id in self.local else self.source.outside[node.id]
        return node.value if isinstance(node, ast.Constant) else self.closure(node)

    def closure(self, tree: Definition) -> Closure:
        defaults = [*tree.args.defaults, *filter(None, tree.args.kw_defaults)]
        if getattr(tree, "decorator_list", None) or not all(
            isinstance(one, ast.Constant) for one in defaults
        ):
            raise Unsuited("a nested function has a decorator, or a default that is worked out")
        return Closure(tree, self)

    def reads(self, node: ast.AST) -> dict[str, Any]:
        return {name: self.variables[name] for name in sorted(free_names(node)) if name in self.variables}

    def acts(self, node: ast.AST) -> bool:
        """Whether code seems to have an effect. One that is missed here gives the formula up later."""
        closures = [value for value in self.reads(node).values() if type(value) is Closure]
        if any(_acts(self.builder.compiler, one.frame.source, one.tree) for one in closures):
            return True
        return _acts(self.builder.compiler, self.source, node)

    def _is_native(self, node: ast.expr) -> bool:
        reads = self.reads(node).values()
        if any(type(value) in (Held, Deck) or isinstance(value, Symbol) for value in reads):
            return False
        terms = {value for value in reads if type(value) is Term}
        if len(terms) > 1 and (isinstance(node, _OPERATIONS) or any(map(is_card, terms))):
            return False
        if terms and isinstance(node, (*_OPERATIONS, ast.Call)):
            # Many values may give a helper the same arguments.
            return not any(
                users_function(self.source.outside.get(name)) for name in free_names(node) - self.local
            )
        return not (isinstance(node, ast.Tuple | ast.List) and any(map(is_card, terms)))

    def native(self, node: ast.AST, owned: frozenset[str] = frozenset(), items: Any = None) -> Any:
        """Apply a piece of code to the variables that it reads. For `items`, see `over_items`."""
        reads = self.reads(node) | ({ITEMS: items} if ITEMS in free_names(node) else {})
        unset = (free_names(node) & self.local) - reads.keys()
        if isinstance(node, ast.FunctionDef):
            reads.pop(node.name, None)
        piece = self.builder.compiler.piece(self.source, node, list(reads), owned, unset)
        narrowed = [
            reduced(self.play, value, what_is_read(node, name, self._global)) for name, value in reads.items()
        ]
        return self.builder.apply(piece, *narrowed)

    def _global(self, name: str) -> Any:
        return None if name in self.local else self.source.outside.get(name)

    def really(self, node: ast.expr | ast.stmt) -> Any:
        """Run code as it stands, with all that it may do."""
        self.variables["__builtins__"] = self.source.outside
        # Every later play sets up just as the first did.
        with impatience() if self.play.is_first else nullcontext():
            value = eval(code_of(node), self.variables)
        del self.variables["__builtins__"]
        if not self.builder.is_setting_up:
            raise Unsuited("an effect was not foreseen")
        return value

    def test(self, node: ast.expr, yes: Callable[[], Any], no: Callable[[], Any]) -> Any:
        return self.play.branch(self.truth(self.value(node)), yes, no)

    def truth(self, value: Any) -> Any:
        if type(value) in (Deck, FaceDown):
            return self.play.size(value) > 0
        return bool(value) if is_real(value) else self.builder.truth(value)

    def iterable(self, node: ast.expr, is_read_whole: bool = False) -> Any:
        """The value of something that is about to be gone through, with a list in place of an iterator."""
        if isinstance(node, ast.Call | ast.GeneratorExp) and not self.acts(node):
            if self.builder.is_setting_up:
                value = self.really(node)
                return _listed(value) if isinstance(value, Iterator) else value
            if self._is_native(node):
                return self.native(as_list(node))
        if not isinstance(node, ast.GeneratorExp):
            return self.value(node)
        return self._ListComp(node) if is_read_whole else self._ahead(node)

    def _ahead(self, node: ast.GeneratorExp) -> Any:
        """All the items of a generator, for a reader that may stop early, or act between them."""
        items = self.iterable(node.generators[0].iter)
        with self.play.on_trial():
            return self._comprehension(node, items)

    # The forms of expression

    def _operation(self, node: ast.expr) -> Any:
        text, parts = template_of(node)
        # Python leaves off a chain of comparisons at the first that fails.
        sure = 2 if isinstance(node, ast.Compare) and len(node.ops) > 1 else len(parts)
        if isinstance(node, ast.Dict) and not all(isinstance(key, ast.Constant) for key in node.keys):
            # Python works out each key with its value, and here the keys come first.
            sure = 0
        values = [self.value(part) for part in parts[:sure]]
        with self.play.on_trial():
            values += [self.value(part) for part in parts[sure:]]
        return self._operate(node, text, values)

    def _operate(self, node: ast.expr, text: str, values: Sequence[Any]) -> Any:
        if OneOf in map(type, values):
            return self.library.for_each_case(lambda *case: self._operate(node, text, case), values)
        result: Any = NotImplemented
        if not all(map(is_real, values)) or any(type(value) is Deck for value in values):
            match node, values:
                case ast.BinOp(op=ast.Add()), _:
                    result = self.library.add(*values)
                case ast.BinOp(op=ast.Sub()), _:
                    result = self.library.subtract(*values)
                case ast.UnaryOp(ast.Not()), [operand]:
                    values = [self.truth(operand)]
                case ast.Compare(ops=[ast.In() | ast.NotIn() as op]), [item, Held() as held] if (
                    held.has_cards
                ):
                    result = self.run(
                        "_0 > 0" if isinstance(op, ast.In) else "_0 == 0", self.library.copies(held, item)
                    )
                case ast.Subscript(), [Groups() as groups, key] if text == "_0[_1]":
                    result = groups.item(key)
                case ast.Subscript(), [Held() as held, int() as index] if text == "_0[_1]":
                    result = self.library.item(held, index)
        return self.run(text, *values) if result is NotImplemented else result

    def _BoolOp(self, node: ast.BoolOp, start: int = 0) -> Any:
        first = self.value(node.values[start])
        if start + 1 == len(node.values):
            return first
        sides: list[Callable[[], Any]] = [partial(self._BoolOp, node, start + 1), lambda: first]
        return self.play.branch(self.truth(first), *(sides if isinstance(node.op, ast.And) else sides[::-1]))

    def _IfExp(self, node: ast.IfExp) -> Any:
        return self.test(node.test, partial(self.value, node.body), partial(self.value, node.orelse))

    def _List(self, node: ast.List | ast.Tuple) -> Any:
        kind = list if isinstance(node, ast.List) else tuple
        parts = [
            self.iterable(part.value, is_read_whole=True)
            if isinstance(part, ast.Starred)
            else self._one(part)
            for part in node.elts
        ]
        helds = [held for held in map(as_held, parts) if held]
        if len(helds) < len(parts):
            spread = ", ".join(f"*_{place}" for place in range(len(parts)))
            return self.run(f"{kind.__name__}([{spread}])", *parts)
        items = [item for held in helds for item in held.items]
        return container(kind, items, all(held.ordered for held in helds))

    _Tuple = _List

    def _one(self, node: ast.expr) -> Held:
        return self.library.one(self.kept(self.value(node), in_container=True))

    def kept(self, value: Any, in_container: bool = False) -> Any:
        """A value that the rules hold on to."""
        if (type(value) is Held and value.kind is Iterator) or (in_container and type(value) is Closure):
            raise Unsuited("an iterator or a nested function is kept for later")
        return value

    def _ListComp(self, node: Any) -> Any:
        if hand := self.play.deals_at_once and at_once(node):
            return self.value(hand)
        return self._comprehension(node, self.iterable(node.generators[0].iter))

    _SetComp = _DictComp = _ListComp

    def _GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        if type(held := self._ahead(node)) is not Held:
            raise Unsuited("a generator may be read twice")
        return held

    def _comprehension(self, node: Any, items: Any) -> Any:
        if type(items) is OneOf:
            return self.library.for_each_case(partial(self._comprehension, node), [items])
        first = self.items_for(over_items(node), node.generators[0].target, items)
        if first is None:
            return self.native(over_items(node), items=items)
        for pick in picks_in(node):
            value = self.builder.unchecked(partial(self._picked, pick))
            if self.play.is_ambiguous(value):
                return self.play.in_each_case(value, partial(self._case, node, first, pick))
        inner = copy(self)
        inner.variables = Bindings(self.variables)
        inner.local = self.local.union(*(free_names(loop.target) for loop in node.generators))
        held = inner._generate(node, 0, first)
        if isinstance(node, ast.GeneratorExp):
            return replace(held, kind=Iterator)
        if isinstance(node, ast.ListComp):
            return converted(held, list)
        return self.run(
            "set(_0)" if isinstance(node, ast.SetComp) else "dict(_0)", replace(held, descending=None)
        )

    def items_for(self, loop: ast.AST, target: ast.expr, items: Any) -> Held | None:
        """What a loop goes through. `None` if that is better left to Python, with the loop."""
        reads = self.reads(loop).values()
        if type(items) is Term and any(type(one) is Groups or getattr(one, "has_cards", 0) for one in reads):
            return self.play.cases.items(items, are_pairs=not isinstance(target, ast.Name))
        return as_held(items)

    def _picked(self, pick: ast.expr) -> Any:
        """The value of a part such as `cards[0].suit`, if it is of a container in no order or of a term."""
        (root,) = map(self.variables.get, free_names(pick))
        is_open = type(root) in (Term, OneOf) or (type(root) is Held and not root.ordered and root.items)
        value = self.value(pick) if is_open else None
        return value.as_term() if type(value) is OneOf and not value.held.has_cards else value

    def _case(self, node: Any, items: Held, pick: ast.expr, value: Any) -> Any:
        inner, name = copy(self), f"_case{len(self.local)}_"
        inner.variables, inner.local = Bindings(self.variables | {name: value}), self.local | {name}
        result = inner._comprehension(with_name_for(node, pick, name), items)
        is_generator = type(result) is Held and result.kind is Iterator
        return Held(list, result.items, result.ordered) if is_generator else result

    def _generate(self, node: Any, depth: int, held: Held | None) -> Held:
        if held is None:
            raise Unsuited("an inner loop goes through what depends on the deal")
        loop = node.generators[depth]

        def after(tests: Sequence[ast.expr]) -> Any:
            if tests:
                return self.test(tests[0], partial(after, tests[1:]), lambda: Held(list, (), True))
            if depth + 1 < len(node.generators):
                inner = node.generators[depth + 1]
                items = self.items_for(node, inner.target, self.iterable(inner.iter))
                return self._generate(node, depth + 1, items)
            return self._one(pair_of(node) if isinstance(node, ast.DictComp) else node.elt)

        return self.library.each(
            held, lambda item: self.lists_for(loop.target, item, lambda: [after(loop.ifs)])[0]
        )

    def lists_for(self, target: ast.expr, item: Any, trace: Callable[[], list[Held]]) -> list[Held]:
        """Trace one round of a loop. A pair in no order, as in `for a, b in pairs`, is tried both ways."""
        is_unpacked = type(item) is Held and not isinstance(target, ast.Name)
        if is_unpacked and not item.ordered and item.is_certain and len(item.items) <= _MOST_UNPACKED:
            return self.library.in_any_order(item, lambda ordered: self.lists_for(target, ordered, trace))
        self.assign(target, item)
        return trace()

    def assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self.variables[target.id] = self.kept(value)
            return
        if not isinstance(target, ast.Tuple | ast.List):
            raise Unsuited("an item or an attribute is assigned")
        held, size = as_held(value), len(target.elts)
        is_lined_up = held and (held.ordered or held.descending is not None) and held.is_certain
        if held and is_lined_up and len(held.items) == size and not has_star(target):
            parts = [self.library.item(replace(held, kind=list), place) for place in range(size)]
        else:
            names = [
                f"{'*' * isinstance(part, ast.Starred)}v{place}" for place, part in enumerate(target.elts)
            ]
            plain = ", ".join(name.lstrip("*") for name in names)
            listed = replace(value, kind=list) if type(value) is Held else value
            whole = self.run(f"[({plain},) for {', '.join(names)}, in [_0]][0]", listed)
            parts = [self.run(f"_0[{place}]", whole) for place in range(size)]
        for part, item in zip(target.elts, parts, strict=True):
            self.assign(part.value if isinstance(part, ast.Starred) else part, item)

    # Calls

    def _Call(self, node: ast.Call) -> Any:
        owner = self.value(node.func.value) if isinstance(node.func, ast.Attribute) else self.value(node.func)
        name = node.func.attr if isinstance(node.func, ast.Attribute) else None
        if name and isinstance(owner, ModuleType):
            owner, name = getattr(owner, name), None
        goes_through = name == "join" or (
            not name and owner is not next and _among(owner, [effects.choose, *self.library.functions])
        )
        is_read_whole = name_called(node) in READ_WHOLE or (_among(owner, (max, min)) and not node.keywords)
        if any(isinstance(part, ast.Starred) for part in node.args):
            raise Unsuited("`*` spreads arguments")

        def argument(part: ast.expr) -> Any:
            is_iterator = goes_through and seems_iterator(part)
            return self.iterable(part, is_read_whole) if is_iterator else self.value(part)

        before = self.play.events
        arguments = list(map(argument, node.args[:1]))
        # Python runs a generator after the arguments that follow it.
        is_ahead = self.play.events > before and seems_iterator(node.args[0])
        with self.play.on_trial() if is_ahead else nullcontext():
            arguments += map(argument, node.args[1:])
            named = {keyword.arg or "**": self.value(keyword.value) for keyword in node.keywords}
        if name is None:
            return self.call(owner, *arguments, **named)
        return self._method(name, named, owner, *arguments)

    def _method(self, name: str, named: dict[str, Any], owner: Any, *arguments: Any) -> Any:
        if type(owner) is OneOf:
            return self.library.for_each_case(partial(self._method, name, named), [owner, *arguments])
        if name == "values":
            owner = reduced(self.play, owner, "shape")
        if name == "join":
            arguments = tuple(replace(one, kind=list) if type(one) is Held else one for one in arguments)
        result: Any = NotImplemented
        if type(owner) is Groups:
            result = owner.method(name, [*arguments, *named])
        elif type(owner) in (Deck, FaceDown) and name in ("draw", "deal"):
            result = getattr(self.play, name)(owner, *arguments, **named)
        elif name in self.library.methods and (
            type(owner) is Held or (type(owner) is Hand and not all(map(is_real, arguments)))
        ):
            result = self.library.methods[name](as_held(owner), *arguments, **named)
        if result is NotImplemented:
            return self.run(
                call_text(f"_0.{name}", len(arguments), named), owner, *arguments, *named.values()
            )
        return result

    def call(self, function: Any, /, *arguments: Any, **named: Any) -> Any:
        if OneOf in map(type, arguments) and not _among(function, _EFFECTS):
            return self.library.for_each_case(lambda *case: self.call(function, *case, **named), arguments)
        if arguments and type(arguments[0]) is Groups and _among(function, READERS):
            arguments = (arguments[0].as_held(), *arguments[1:])
        given = [*arguments, *named.values()]
        result: Any = NotImplemented
        if _among(function, _EFFECTS):
            result = getattr(self.play, function.__name__)(*arguments, **named)
        elif function is len and type(arguments[0]) in (Deck, FaceDown):
            result = self.play.size(arguments[0])
        elif _among(function, self.library.functions) and any(type(value) is Held for value in arguments):
            result = self.library.functions[function](*arguments, **named)
        elif type(function) is Closure:
            around = function.frame
            variables = Bindings(around.reads(function.tree))
            result = self._enter(
                around.source,
                function.tree,
                variables,
                around.local,
                signature_of(function.tree).bind(*arguments, **named),
            )
        elif (own := users_function(function)) and not self._is_left_to_python(function, given):
            result = self.enter(own, *arguments, **named)
        return (
            self.run(call_text("_0", len(arguments), named), function, *given)
            if result is NotImplemented
            else result
        )

    def _is_left_to_python(self, function: Any, given: Sequence[Any]) -> bool:
        terms = [value for value in given if type(value) is Term]
        if any(type(value) in (Held, Deck) or isinstance(value, Symbol) for value in given):
            return False
        try:
            self.builder.compiler.safe(function)
        except Unsuited:
            return False
        return len(terms) < 2 or not any(map(is_card, terms))

    def enter(self, function: Any, /, *arguments: Any, **named: Any) -> Any:
        source, bound = (
            self.builder.compiler.source(function),
            signature_of(function).bind(*arguments, **named),
        )
        return self._enter(source, source.tree, Bindings(), frozenset(), bound)

    def _enter(
        self,
        source: Source,
        tree: Definition,
        variables: Bindings,
        local: frozenset[str],
        bound: inspect.BoundArguments,
    ) -> Any:
        bound.apply_defaults()
        for name, value in bound.arguments.items():
            kind = bound.signature.parameters[name].kind
            if kind is inspect.Parameter.VAR_POSITIONAL:
                value = container(tuple, list(map(Item, value)), True)
            variables[name] = self.kept(value)
        return self.builder.checked(type(self)(self.play, source, tree, variables, local).result)


def _among(value: Any, functions: Any) -> bool:
    return any(value is function for function in functions)


def _acts(compiler: Any, source: Source, node: ast.AST) -> bool:
    known = source.acting
    if node not in known:
        known[node] = False
        names = [getattr(part.func, "attr", None) for part in ast.walk(node) if isinstance(part, ast.Call)]
        used = [source.outside.get(name) for name in free_names(node)]
        helpers = [
            compiler.source(own) for own in map(users_function, used) if own and compiler.has_source(own)
        ]
        known[node] = (
            not {"draw", "deal", "choose", "roll", "score"}.isdisjoint(names)
            or any(_among(value, _EFFECTS) for value in used)
            or any(_acts(compiler, helper, helper.tree) for helper in helpers)
        )
    return known[node]


def _listed(items: Iterator[Any]) -> list[Any]:
    listed = [item for _, item in zip(range(10_001), items, strict=False)]
    if listed[10_000:]:
        raise Unsuited("a loop is too long")
    return listed
