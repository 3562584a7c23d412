"""Reading and rewording pieces of the rules' syntax, for the tracing of expressions."""

import ast
import inspect
from copy import copy
from functools import cache
from types import CodeType
from typing import Any

from deckodds.compiler.scopes import bound_names
from deckodds.compiler.source import Definition, clone, compiled
from deckodds.tracing.formulas.ownership import free_names

ITEMS = "$items"


def seems_iterator(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Name(name)) | ast.Call(ast.Attribute(_, name)):
            return name in ("zip", "map", "filter", "enumerate", "reversed", "combinations", "product")
    return isinstance(node, ast.GeneratorExp)


def has_star(target: ast.Tuple | ast.List) -> bool:
    return any(isinstance(part, ast.Starred) for part in target.elts)


def call_text(callee: str, count: int, named: dict[str, Any]) -> str:
    labels = [""] * count + ["**" if name == "**" else f"{name}=" for name in named]
    return f"{callee}({', '.join(f'{label}_{place}' for place, label in enumerate(labels, 1))})"


@cache
def signature_of(function: Any) -> inspect.Signature:
    if isinstance(function, Definition):
        bare = copy(function.args)
        for part in ("posonlyargs", "args", "kwonlyargs"):
            setattr(bare, part, [ast.arg(one.arg) for one in getattr(bare, part)])
        function = eval(f"lambda {ast.unparse(bare)}: 0")
    return inspect.signature(function, follow_wrapped=False)


@cache
def code_of(node: ast.expr | ast.stmt) -> CodeType:
    if isinstance(node, ast.stmt):
        return compiled([node], "<set-up>")
    return compile(ast.Expression(node), "<set-up>", "eval")


@cache
def as_list(node: ast.expr) -> ast.expr:
    item = ast.Name("item", ast.Load())
    return ast.ListComp(item, [ast.comprehension(ast.Name("item", ast.Store()), node, [], 0)])


@cache
def over_items(node: Any) -> Any:
    """A loop or a comprehension whose first iterable was traced already. A generator becomes a list."""
    loop = copy(node if isinstance(node, ast.For) else node.generators[0])
    loop.iter = ast.Name(ITEMS, ast.Load())
    if isinstance(node, ast.For):
        return loop
    made = ast.ListComp(node.elt, []) if isinstance(node, ast.GeneratorExp) else copy(node)
    made.generators = [loop, *node.generators[1:]]
    return made


def _is_pick(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(inner) | ast.Subscript(inner, ast.Constant() | ast.UnaryOp(_, ast.Constant())):
            return _is_pick(inner)
    return isinstance(node, ast.Name)


@cache
def picks_in(node: Any) -> list[Any]:
    """The parts of a comprehension, such as `cards[0].suit`, that are the same in every round."""
    bound = set(bound_names(ast.walk(node)))
    picks, parts = [], list(ast.iter_child_nodes(node))
    for part in parts:
        if _is_pick(part):
            picks += [part] * bound.isdisjoint(free_names(part))
        elif isinstance(part, ast.Call):
            parts += [*part.args, *part.keywords]
        elif part is node.generators[0]:
            parts += part.ifs
        else:
            parts += ast.iter_child_nodes(part)
    return picks


@cache
def with_name_for(node: Any, pick: ast.expr, name: str) -> Any:
    class Replace(ast.NodeTransformer):
        def visit(self, part: Any) -> Any:
            return (
                ast.Name(name, ast.Load()) if ast.dump(part) == ast.dump(pick) else self.generic_visit(part)
            )

    return Replace().visit(clone(node))


@cache
def pair_of(node: ast.DictComp) -> ast.expr:
    return ast.Tuple([node.key, node.value], ast.Load())


@cache
def template_of(node: ast.expr) -> tuple[str, list[ast.expr]]:
    """An expression as text in `_0`, `_1` and so on, and the parts that those stand for."""
    parts: list[ast.expr] = []

    class Hollow(ast.NodeTransformer):
        def visit(self, part: Any) -> Any:
            if not isinstance(part, ast.expr):
                return part
            if isinstance(part, ast.Slice | ast.Starred | ast.FormattedValue | ast.JoinedStr) or part is node:
                hollow = copy(part)
                vars(hollow).update(
                    {name: copy(value) for name, value in ast.iter_fields(part) if type(value) is list}
                )
                return self.generic_visit(hollow)
            if isinstance(part, ast.Constant) and isinstance(part.value, str):
                return part
            parts.append(part)
            return ast.Name(f"_{len(parts) - 1}", ast.Load())

    return ast.unparse(Hollow().visit(node)), parts
