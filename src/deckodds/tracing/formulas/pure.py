"""Pieces of the rules, compiled to functions that have no effects and that respect `Unordered`.

Only what is on the lists here is allowed. Anything else raises `Unsuited`.
"""

import ast
import builtins
import dataclasses
import itertools
import math
import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any

from deckodds.cards.card import Card
from deckodds.cards.hand import Hand
from deckodds.compiler import scopes
from deckodds.compiler.game import Rules
from deckodds.compiler.source import Definition, clone, compiled, definition
from deckodds.model.formulas import Unsuited
from deckodds.tracing.formulas.lowering import FITS, fits, lowered
from deckodds.tracing.formulas.ownership import changed_by, free_names, owned_by
from deckodds.tracing.formulas.spelling import READ_WHOLE, check_spelling, name_called
from deckodds.tracing.formulas.unordered import LIBRARY, Unordered, comprehension, refuse_iterators
from deckodds.tracing.formulas.values import OURS, PURE_FILE, Code, Lending, Values

_HARMLESS = [
    abs, bool, divmod, enumerate, float, int, len, next, pow, range, reversed, round, str, zip, Card,
    Fraction, Hand, itertools.chain, itertools.groupby, itertools.pairwise, itertools.product,
    operator.attrgetter, operator.itemgetter, fits, *filter(callable, vars(math).values()),
]  # fmt: skip
_STAND_INS = {id(function): function for function in _HARMLESS} | {
    id(old): new for old, new in LIBRARY.items()
}
_KNOWN_METHODS = {name for kind in (str, list, set, Counter, int, Fraction, Hand) for name in dir(kind)}
_REFUSED = (
    ast.Global, ast.Nonlocal, ast.Try, ast.TryStar, ast.With, ast.Import, ast.ImportFrom, ast.ClassDef,
    ast.Match, ast.Yield, ast.YieldFrom, ast.Await, ast.AsyncFunctionDef, ast.NamedExpr,
)  # fmt: skip
_IN_PLACE = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.BitOr: "or", ast.BitAnd: "and", ast.BitXor: "xor",
    ast.LShift: "lshift", ast.RShift: "rshift", ast.MatMult: "matmul",
}  # fmt: skip
_MOST_ROUNDS = 100_000
_Cached = type(lru_cache(len))


def users_function(value: Any) -> FunctionType | None:
    """The function that is run when this is called, if it is the user's own."""
    value = value.function if type(value) is Rules else value.__wrapped__ if type(value) is _Cached else value
    if type(value) is not FunctionType or value.__code__.co_filename == PURE_FILE:
        return None
    package, _, module = (value.__module__ or "").partition(".")
    return None if package == "deckodds" and not module.startswith("games") else value


class Source:
    """A function of the user's: its syntax, and the values of the names around it."""

    def __init__(self, function: FunctionType) -> None:
        tree = definition(function)
        if tree is None:
            raise Unsuited(f"the source of {function.__name__} is missing")
        self.tree, self.function = lowered(tree), function
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        try:
            around = {name: cell.cell_contents for name, cell in cells}
        except ValueError:
            raise Unsuited("a variable has no value yet") from None
        self.acting: dict[ast.AST, bool] = {}
        """Whether each part seems to have effects."""
        self.outside = vars(builtins) | function.__globals__ | around | {FITS: fits}
        check_spelling(self.tree, self.outside)


class Compiler:
    def __init__(self, values: Values) -> None:
        self.values = values
        self._sources: dict[FunctionType, Source] = {}
        self._copies: dict[FunctionType, Any] = {}
        self._pieces: dict[object, Code] = {}

    def source(self, function: FunctionType) -> Source:
        if function not in self._sources:
            self._sources[function] = Source(function)
        return self._sources[function]

    def has_source(self, function: FunctionType) -> bool:
        return function in self._sources or definition(function) is not None

    def safe(self, value: Any) -> Any:
        """What pure code uses in place of a value from outside it."""
        if function := users_function(value):
            return self._copy_of(function)
        if isinstance(value, ModuleType):
            value = _Module(value, self)
        elif id(value) in _STAND_INS:
            value = _STAND_INS[id(value)]
        elif not _is_plain_class(value):
            self.values.number(value)
            return Unordered(value) if type(value) in (set, frozenset) else value
        self.values.trusted[id(value)] = value
        return value

    def template(self, text: str, arguments: int) -> Code:
        """An expression of ours in `_0`, `_1` and so on."""
        if (text, arguments) not in self._pieces:
            body: list[ast.stmt] = [ast.Return(ast.parse(text, mode="eval").body)]
            names = [f"_{place}" for place in range(arguments)]
            self._pieces[text, arguments] = Code(self.values, self._function(names, body, vars(builtins)))
        return self._pieces[text, arguments]

    def piece(
        self,
        source: Source,
        node: ast.AST,
        names: Sequence[str],
        owned: frozenset[str],
        unset: frozenset[str],
    ) -> Code:
        """Some code as a function of the variables `names`. Those that are `unset` have no value yet.

        An expression or a definition gives its value. Any other statement gives whether it returned, and then
        either the value returned or a dict of the variables.
        """
        key = source, node, tuple(names)
        if key not in self._pieces:
            if isinstance(node, ast.expr):
                body: list[ast.stmt] = [ast.Return(node)]
            elif isinstance(node, ast.FunctionDef):
                body = [node, ast.Return(ast.Name(node.name, ast.Load()))]
            else:
                body = _with_results(node, [name for name in names if name in owned])
            outside = {
                name: source.outside[name] for name in (free_names(node) - unset) & source.outside.keys()
            }
            kind = Lending if isinstance(node, Definition) else Code
            self._pieces[key] = kind(self.values, self._function(names, body, outside, owned))
        return self._pieces[key]

    def _function(
        self,
        names: Sequence[str],
        body: list[ast.stmt],
        outside: dict[str, Any],
        owned: frozenset[str] = frozenset(),
    ) -> Any:
        made = scopes.function("_piece", names, body)
        namespace = {"__builtins__": {}, **_HELPERS}
        for name in free_names(made) & outside.keys() - _HELPERS.keys():
            namespace[name] = self.safe(outside[name])
        made = scopes.function("_piece", names, [_Rewriter(owned).visit(clone(part)) for part in body])
        exec(compiled([made], PURE_FILE), namespace)
        return namespace["_piece"]

    def _copy_of(self, function: FunctionType) -> Any:
        if function in self._copies:
            return self._copies[function]
        made: Any = None
        # This stands in where a function calls itself.
        early = self._copies[function] = lambda *given, **named: made(*given, **named)
        self.values.trusted[id(early)] = early
        try:
            source = self.source(function)
            made = self.piece(source, _without_defaults(source.tree), [], frozenset(), frozenset()).run()
        finally:
            del self._copies[function]
        made.__defaults__ = tuple(map(self.safe, function.__defaults__ or ()))
        made.__kwdefaults__ = {
            name: self.safe(value) for name, value in (function.__kwdefaults__ or {}).items()
        }
        self._copies[function] = made
        return made


def _without_defaults(tree: Definition) -> Definition:
    bare = copy(tree)
    bare.args = copy(tree.args)
    bare.args.defaults, bare.args.kw_defaults = [], [None] * len(tree.args.kwonlyargs)
    if isinstance(bare, ast.FunctionDef):
        bare.decorator_list, bare.name = [], OURS
    return bare


def _with_results(statement: Any, owned: Sequence[str]) -> list[ast.stmt]:
    statement = clone(statement)
    for node in [statement, *scopes.own_nodes(statement)]:
        if isinstance(node, ast.Return):
            node.value = ast.Tuple([ast.Constant(True), node.value or ast.Constant(None)], ast.Load())
    copies = ast.parse("\n".join(f"{name} = {OURS}copy_of({name})" for name in owned)).body
    ending = f"return False, {OURS}only({OURS}locals(), {written_by(statement)})"
    return [*copies, statement, *ast.parse(ending).body]


def written_by(statement: ast.stmt) -> list[str]:
    """The variables that a statement may bind, or whose containers it may change."""
    nodes = [statement, *scopes.own_nodes(statement)]
    changed = [container.id for container in map(changed_by, nodes) if isinstance(container, ast.Name)]
    return sorted({*scopes.bound_names(nodes), *changed})


def _is_plain_class(value: Any) -> bool:
    if not isinstance(value, type):
        return False
    is_frozen = dataclasses.is_dataclass(value) and value.__dataclass_params__.frozen  # type: ignore[attr-defined]
    return is_frozen or issubclass(value, Enum | BaseException) or hasattr(value, "_fields")


class _Module:
    def __init__(self, module: ModuleType, compiler: Compiler) -> None:
        self._module, self._compiler = module, compiler

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, self._compiler.safe(getattr(self._module, name)))


def _helper(name: str) -> ast.Name:
    return ast.Name(OURS + name, ast.Load())


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(_helper(name), list(arguments), [])


class _Rewriter(ast.NodeTransformer):
    def __init__(self, owned: frozenset[str]) -> None:
        self.owned = owned

    def visit(self, node: Any) -> Any:
        changed = changed_by(node)
        if isinstance(node, _REFUSED) or (changed and getattr(changed, "id", None) not in self.owned):
            raise Unsuited(f"`{ast.unparse(node)}` may have effects")
        is_kept = not isinstance(node, ast.Call | ast.comprehension | ast.For | ast.Starred)
        if is_kept and any(isinstance(child, ast.GeneratorExp) for child in ast.iter_child_nodes(node)):
            raise Unsuited("a generator is kept for later")
        return super().visit(node)

    def visit_FunctionDef(self, node: Any) -> Any:
        if getattr(node, "decorator_list", None):
            raise Unsuited("a nested function is decorated")
        node.returns = None
        return _Rewriter(owned_by(node) if isinstance(node, ast.FunctionDef) else frozenset()).generic_visit(
            node
        )

    visit_Lambda = visit_FunctionDef

    def visit_arg(self, node: ast.arg) -> Any:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return self.visit(ast.Assign([node.target], node.value)) if node.value else ast.Pass()

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if not isinstance(node.ctx, ast.Load) or (node.attr.startswith("_") and node.attr != "_replace"):
            raise Unsuited(f"`{ast.unparse(node)}` may have effects")
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        match node.args:
            case [ast.GeneratorExp(item, loops), *_] if name_called(node) in (*READ_WHOLE, "max", "min"):
                node.args[0] = ast.ListComp(item, loops)
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr not in _KNOWN_METHODS:
            node.args[:0] = [node.func.value, ast.Constant(node.func.attr)]
            node.func = _helper("method")
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        self.generic_visit(node)
        if not any(isinstance(operation, ast.Is | ast.IsNot) for operation in node.ops):
            return node
        if len(node.ops) > 1:
            raise Unsuited("`is` is chained")
        return ast.Compare(_call("is", node.left, *node.comparators), node.ops, [ast.Constant(True)])

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if isinstance(node.target, ast.Subscript) and not isinstance(node.target.slice, ast.Name | ast.Slice):
            # The key is worked out once.
            first = ast.Assign([ast.Name(f"{OURS}key", ast.Store())], node.target.slice)
            node.target.slice = _helper("key")
            return self.visit(ast.If(ast.Constant(True), [first, node], []))
        if isinstance(getattr(node.target, "slice", None), ast.Slice):
            raise Unsuited("a slice is added to")
        old = clone(node.target)
        old.ctx = ast.Load()
        is_owned = ast.Constant(getattr(old, "id", None) in self.owned)
        new = _call("in_place", ast.Constant(_IN_PLACE[type(node.op)]), is_owned, old, node.value)
        return self.visit(ast.Assign([node.target], new))

    def visit_Expr(self, node: ast.Expr) -> Any:
        self.generic_visit(node)
        match node.value:
            case ast.Call(ast.Attribute(ast.Name(name) as items, "sort"), [], options):
                result = ast.Call(_helper("sorted"), [items], options)
                return ast.Assign([ast.Name(name, ast.Store())], result)
        return node

    def visit_While(self, node: ast.While) -> Any:
        """Code is also run on values that a condition keeps from it, and might never end on those."""
        if node.orelse:
            raise Unsuited("a `while` has an `else`")
        self.generic_visit(node)
        stop = ast.If(ast.UnaryOp(ast.Not(), node.test), [ast.Break()], [])
        return ast.For(ast.Name(OURS, ast.Store()), _call("rounds"), [stop, *node.body], [])

    def visit_ListComp(self, node: Any) -> Any:
        _Rewriter(frozenset()).generic_visit(node)
        for loop in node.generators:
            loop.iter = _call("through", loop.iter)
        item = ast.Tuple([node.key, node.value], ast.Load()) if isinstance(node, ast.DictComp) else node.elt
        listed: Any = ast.parse(f"lambda {OURS}through: 0", mode="eval").body
        listed.body = ast.ListComp(item, node.generators)
        if isinstance(node, ast.GeneratorExp):
            return _call("generator", listed)
        return _call("comprehension", _helper(type(node).__name__), listed)

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp


def is_changeable(value: Any) -> bool:
    return isinstance(value.inner if type(value) is Unordered else value, list | set | dict)


def refuse_changeable(value: Any) -> None:
    if is_changeable(value):
        raise TypeError("a shared container is changed")


def _generator(listed: Any) -> Any:
    """It is worked out at once."""
    refuse_iterators(listed)
    return comprehension(LIBRARY[iter], listed)


def in_place(name: str, is_owned: bool, old: Any, other: Any) -> Any:
    if not is_owned:
        refuse_changeable(old)
    elif name == "add" and isinstance(old, list) and not hasattr(other.__class__, "__radd__"):
        other = LIBRARY[list](other)
    return getattr(operator, f"__{name}__")(old, other)


def _method(owner: Any, name: str, /, *arguments: Any, **named: Any) -> Any:
    """Call a method that we know nothing of, if it has nothing to change."""
    if type(owner) not in (_Module, Unordered) and name != "_replace":
        hash((*arguments, *named.values()))
    return getattr(owner, name)(*arguments, **named)


def _is(first: Any, second: Any) -> bool:
    if not any(one is None or isinstance(one, bool | Enum) for one in (first, second)):
        raise TypeError("equal values may or may not be one object")
    return first is second


def _rounds() -> Iterator[int]:
    yield from range(_MOST_ROUNDS)
    raise OverflowError("a loop goes on too long")


_HELPERS: dict[str, Any] = {
    f"{OURS}comprehension": comprehension,
    f"{OURS}ListComp": lambda items: items,
    f"{OURS}SetComp": LIBRARY[set],
    f"{OURS}DictComp": LIBRARY[dict],
    f"{OURS}generator": _generator,
    f"{OURS}sorted": LIBRARY[sorted],
    f"{OURS}copy_of": lambda value: copy(value) if is_changeable(value) else value,
    f"{OURS}locals": locals,
    f"{OURS}only": lambda variables, names: {name: variables[name] for name in names if name in variables},
    f"{OURS}in_place": in_place,
    f"{OURS}method": _method,
    f"{OURS}is": _is,
    f"{OURS}rounds": _rounds,
}
