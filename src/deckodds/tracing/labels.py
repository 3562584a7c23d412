"""Labels of options, by which one is known again when they come in another order or as real cards."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from deckodds.cards.hand import Hand
from deckodds.cards.likeness import is_hashable
from deckodds.tracing.instances import attributes_in, base_of
from deckodds.tracing.order import Tied
from deckodds.tracing.run import Run
from deckodds.tracing.standin import StandIn
from deckodds.tracing.values import ATOMS, is_plain

# Objects may lead to each other.
_DEEPEST = 2


def label(run: Run, value: Any, depth: int = 0) -> Hashable:
    kind = type(value)
    if kind is str or kind is int:
        return value
    if kind is StandIn:
        return StandIn, value.view, value.mark and value.mark.index
    if kind is Hand or (kind in (tuple, list) and run.origin_of(value)):
        return Hand, frozenset(Counter(label(run, part, depth) for part in value).items())
    if issubclass(kind, tuple | list):
        return Sequence, tuple([label(run, part, depth) for part in value])
    if kind is Tied:
        return Tied, frozenset(label(run, each, depth) for each in value.candidates)
    if _is_its_own_label(run, value):
        return value
    if depth < _DEEPEST and _is_object(value):
        return object, kind.__qualname__, label(run, _fields(value), depth + 1)
    return ...


def has_label(run: Run, value: Any, depth: int = 0) -> bool:
    """Whether an option could be told from the others without its place among them."""
    kind = type(value)
    if kind is StandIn or kind in ATOMS:
        return True
    if kind is Hand or issubclass(kind, tuple | list):
        return all(has_label(run, part, depth) for part in value)
    if kind is Tied:
        return has_label(run, value.candidates, depth)
    if _is_its_own_label(run, value):
        return True
    return depth < _DEEPEST and _is_object(value) and has_label(run, _fields(value), depth + 1)


def _is_its_own_label(run: Run, value: Any) -> bool:
    is_lasting = id(value) in run.tracer.lasting and is_hashable(value)
    return is_lasting or is_plain(value)


def _is_object(value: Any) -> bool:
    """Whether it is of one of the user's classes, and holds nothing but its attributes."""
    kind: Any = type(value)
    return base_of(kind) is object and not kind.__module__.startswith("deckodds.")


def _fields(value: Any) -> list[Any]:
    attributes = attributes_in(object.__getstate__(value))
    return [(name, attributes[name]) for name in sorted(attributes)]


def _is_same(first: Any, second: Any) -> bool:
    return type(first) is type(second) and bool(first == second)


def fits(outline: Any, real: Any, columns: Mapping[int, int]) -> bool:
    """Whether a real value could have this outline, given the column of each mark."""
    if type(outline) is not tuple:
        return outline is ... or _is_same(outline, real)
    if outline[0] is Tied:
        return any(fits(each, real, columns) for each in outline[1])
    if outline[0] is object:
        return type(real).__qualname__ == outline[1] and fits(outline[2], _fields(real), columns)
    if outline[0] is StandIn:
        _, view, mark = outline
        key_of = view.abstraction.key_of
        return any(
            _is_same(value, real) and (mark is None or key_of[card] == columns[mark])
            for card, value in view.by_card.items()
        )
    if outline[0] is Sequence:
        alike = isinstance(real, tuple | list) and len(real) == len(outline[1])
        return alike and all(fits(*pair, columns) for pair in zip(outline[1], real, strict=True))
    parts = list(Counter(dict(outline[1])).elements())
    return type(real) in (Hand, tuple, list) and _pair_off(parts, list(real), columns)


def _pair_off(outlines: list[Any], cards: Sequence[Any], columns: Mapping[int, int]) -> bool:
    if len(outlines) != len(cards):
        return False
    if not cards:
        return True
    for outline in dict.fromkeys(outlines):
        if fits(outline, cards[0], columns):
            rest = list(outlines)
            rest.remove(outline)
            if _pair_off(rest, cards[1:], columns):
                return True
    return False
