"""Counters of a hand's ranks or suits, where code reads only their counts or only their keys.

Seven cards have 49,205 multisets of ranks, but only 5,811 sets of them, and 64 ways to be equal or not.
"""

import ast
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any

from deckodds.model.formulas import Reads, Term, evaluate
from deckodds.tracing.formulas.play import Play
from deckodds.tracing.formulas.unordered import LIBRARY, PLAIN
from deckodds.tracing.formulas.values import Gather

_KEY_READERS = {function.__name__: function for function in (set, frozenset, len, sorted, min, max)}


def counted(play: Play, value: Any) -> tuple[Term, ...]:
    """If a value is a Counter of whole numbers or strings, each read off one card, the terms of those."""
    builder = play.builder
    if type(value) is not Term or value.function is not builder.code(LIBRARY[Counter]):
        return ()
    (gathered,) = value.arguments
    if type(gathered.function) is not Gather or any(len(item.slots) > 1 for item in gathered.arguments):
        return ()
    labels = set(map(builder.terms.standard, gathered.arguments))
    for label in labels - builder.plain_labels:
        numbers = {evaluate(label, [builder.values.number(card)]) for card in play.deck}
        if not PLAIN.issuperset(type(builder.values.reals[number]) for number in numbers):
            return ()
        builder.plain_labels.add(label)
    return gathered.arguments


def reduced(play: Play, value: Any, reads: Reads) -> Any:
    """A value that looks the same to code that reads so little of it, and has fewer cases if it can."""
    builder, items = play.builder, () if reads == "all" else counted(play, value)
    return builder.apply(value.function, builder.apply(builder.sketch(reads), *items)) if items else value


def what_is_read(node: ast.AST, variable: str, meaning: Callable[[str], Any]) -> Reads:
    """How much an expression reads of a Counter. `meaning` gives what a global name stands for."""
    reads, readers = _uses(node, variable)
    return reads if all(meaning(reader) is _KEY_READERS[reader] for reader in readers) else "all"


@cache
def _uses(node: ast.AST, variable: str) -> tuple[Reads, set[str]]:
    uses, found, readers, bound = 0, list[Reads](), set(), set()
    for part in ast.walk(node):
        uses += isinstance(part, ast.Name) and part.id == variable
        match part:
            case ast.Name(name, ast.Store()) | ast.arg(name):
                bound.add(name)
            case ast.Call(ast.Attribute(ast.Name(name), "values"), [], []) if name == variable:
                found.append("shape")
            case ast.Call(ast.Name(reader), [ast.Name(name)], []) if (
                name == variable and reader in _KEY_READERS
            ):
                found.append("set")
                readers.add(reader)
            case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Name(name)]) if name == variable:
                found.append("set")
    is_narrow = len(found) == uses and len(set(found)) == 1 and readers.isdisjoint(bound)
    return found[0] if is_narrow and isinstance(node, ast.expr) else "all", readers
