"""Checks that a function means what a formula takes it to mean.

A formula knows some library functions by their names, works a generator out at once, and sorts a copy.
"""

import ast
import builtins
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from deckodds.cards.hand import Hand
from deckodds.compiler.scopes import bound_names
from deckodds.compiler.source import Definition
from deckodds.model.formulas import Unsuited
from deckodds.tracing.formulas.ownership import changed_by, free_names

READ_WHOLE = frozenset(["list", "tuple", "set", "frozenset", "dict", "sorted", "sum", "Counter", "Hand"])
"""The functions that read all the items, and run none of the rules until they have."""
_READ_NOW = READ_WHOLE | {"max", "min", "any", "all", "next"}
_READERS = {"prod", "join", "union", "intersection", "difference", "issubset", "issuperset", "isdisjoint"}
_KNOWN = {name: getattr(builtins, name, None) for name in (*_READ_NOW, "len", "range", "map", "filter")}
_KNOWN |= {"Counter": Counter, "defaultdict": defaultdict, "Hand": Hand}


def check_spelling(tree: Definition, outside: Mapping[str, Any]) -> None:
    parents = dict(_with_parents(tree))
    own = bound_names(node for node in parents if not isinstance(node, ast.alias) or node.asname)
    for node in parents:
        name = name_called(node)
        if name in _KNOWN and (name in own or outside.get(name, _KNOWN[name]) is not _KNOWN[name]):
            raise Unsuited(f"`{name}` is not the library's")
        if isinstance(node, ast.GeneratorExp) or name in ("map", "filter"):
            _check_generator(node, parents)
        match node:
            case ast.Call(ast.Attribute(ast.Name(items), "sort"), _, options):
                if items in _read_by(options, parents):
                    raise Unsuited(
                        "a key reads the list that is being sorted, which Python empties meanwhile"
                    )


def name_called(node: ast.AST) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def _with_parents(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """The nodes under this one, in the order in which they are written."""
    for child in ast.iter_child_nodes(node):
        yield child, node
        yield from _with_parents(child)


def _check_generator(lazy: ast.AST, parents: Mapping[ast.AST, ast.AST]) -> None:
    if meanwhile := _meanwhile(lazy, parents):
        # What it goes through is looked up at once, so to bind that name again does no harm.
        match lazy:
            case ast.GeneratorExp(item, [first, *others]):
                later: Sequence[ast.AST] = [item, *first.ifs, *others]
            case ast.Call(_, arguments):
                later = arguments[:1]
        rebound = _read_by(later, parents).intersection(bound_names(meanwhile))
        changed = [node.target if isinstance(node, ast.AugAssign) else changed_by(node) for node in meanwhile]
        if _read_by([lazy], parents) & (rebound | {getattr(node, "id", "") for node in changed}):
            raise Unsuited("a generator reads a variable that changes while it runs")


def _meanwhile(lazy: ast.AST, parents: Mapping[ast.AST, ast.AST]) -> list[ast.AST]:
    """The code that may run before a generator has given its last item."""
    around = [lazy]
    while around[-1] in parents:
        around.append(parents[around[-1]])
    at = next(at for at, node in enumerate(around) if isinstance(node, ast.stmt | ast.Lambda))
    reader = name_called(around[1]) or getattr(getattr(around[1], "func", None), "attr", "")
    is_tested = isinstance(around[at], ast.If | ast.While) and not any(
        map(changed_by, ast.walk(around[at - 1]))
    )
    if reader in _READ_NOW | _READERS or isinstance(around[1], ast.Starred) or is_tested:
        return []
    if isinstance(around[at], ast.For | ast.AugAssign) or any(map(_uses_up, around[1:at])):
        return list(ast.walk(around[at]))
    # It may be kept, and read at any later time.
    nodes, loops = list(parents), [node for node in around if isinstance(node, ast.For | ast.While)]
    first = loops[-1] if loops else around[at]
    return nodes[nodes.index(first) :] if first in parents else nodes


def _uses_up(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(_, name)):
            return name in ("extend", "update")
    return name_called(node) in _READ_NOW or isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp)


def _read_by(parts: Sequence[ast.AST], nodes: Mapping[ast.AST, ast.AST]) -> set[str]:
    """The names that some code uses, with those of the nested functions that it may call."""
    bodies: list[tuple[str, ast.AST]] = []
    for node in nodes:
        match node:
            case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
                bodies.append((name, node))
    names = {name for part in parts for name in free_names(part)}
    while more := {read for name, body in bodies if name in names for read in free_names(body)} - names:
        names |= more
    return names
