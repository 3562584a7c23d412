"""What a player can say about the values that the rules hold, some of which are stand-ins."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from fractions import Fraction
from types import ModuleType
from typing import Any

from deckodds.analysis.advice.history import name_of
from deckodds.cards.card import Card
from deckodds.cards.deck import Deck
from deckodds.cards.hand import Hand, cards_in
from deckodds.compiler.objective import fields_of
from deckodds.tracing.abstraction import Abstraction
from deckodds.tracing.maps import HeldMap, Map
from deckodds.tracing.order import Tied
from deckodds.tracing.run import Run
from deckodds.tracing.standin import StandIn
from deckodds.tracing.summary import Summary
from deckodds.tracing.values import is_plain

Cell = tuple[Any, ...]
"""All that a feature may be at one position, in order: numbers, or else text."""

UNKNOWN = "?"
"""In text, a card of which the position knows only how it compares."""

_MOST_PARTS = 8
_DEEPEST = 3


def is_number(value: Any) -> bool:
    return type(value) in (int, Fraction, float)


def cell_of(values: Iterable[Any]) -> Cell:
    values = list(values)
    return tuple(sorted(set(values if all(map(is_number, values)) else map(name_of, values))))


def attributes_of(card: Any) -> Mapping[str, Any]:
    return vars(card) if type(card) is Card else fields_of(card)


def either(cell: Cell) -> str:
    """Such as "hearts/spades" or "2 to 9"."""
    if len(cell) > 2 and all(type(value) is int for value in cell) and cell[-1] - cell[0] + 1 == len(cell):
        return f"{cell[0]} to {cell[-1]}"
    return "/".join(map(str, cell))


def name_of_cards(cards: Sequence[Any], among: Sequence[Any]) -> str:
    """Some of all the cards, by the attribute that sets them apart if one does."""
    if len(cards) > 1:
        for name in attributes_of(cards[0]):
            values = {attributes_of(card).get(name) for card in cards}
            if sum(attributes_of(card).get(name) in values for card in among) == len(cards):
                is_word = all(type(value) is str for value in values)
                return f"{name} " * (not is_word) + either(cell_of(values))
    return either(cell_of(cards))


class Words:
    """Reads values without asking a stand-in anything, which would refine the abstraction."""

    def __init__(self, abstraction: Abstraction, columns: Sequence[int | None]) -> None:
        self._abstraction, self._columns = abstraction, columns
        """For each mark, its column in the abstraction, if the position still knows it."""

    def possible(self, value: Any) -> Sequence[Any] | None:
        """The real values that a stand-in or a plain value may be."""
        if type(value) is not StandIn:
            return [value] if is_plain(value) else None
        if value.mark is None:
            return value.view.values
        column, key_of = self._columns[value.mark.index], self._abstraction.key_of
        found = [real for card, real in value.view.by_card.items() if key_of.get(card) == column]
        return None if column is None else found

    def text(self, value: Any) -> str:
        if type(value) is StandIn:
            possible = self.possible(value)
            if possible is None:
                return f"{UNKNOWN}{value.mark.index + 1}"
            return (
                name_of_cards(possible, self._abstraction.cards)
                if value.view.is_card
                else either(cell_of(possible))
            )
        if (bag := _bag(value)) is not None:
            return ", ".join(sorted(map(self.text, bag), key=lambda text: (len(text), text))) or "none"
        if issubclass(type(value), tuple | list):
            return f"({', '.join(map(self.text, value))})"
        if (pairs := _pairs(value)) is not None:
            return ", ".join(f"{self.text(key)}: {self.text(part)}" for key, part in pairs) or "none"
        if type(value) is Tied:
            return "/".join(sorted(set(map(self.text, value.candidates))))
        if is_plain(value) or callable(value):
            return name_of(value)
        fields = fields_of(value) if is_dataclass(type(value)) else None
        return f"{type(value).__name__}({', '.join(map(self.text, fields.values()))})" if fields else UNKNOWN

    def features(self, name: str, value: Any) -> Iterator[tuple[str, Cell]]:
        """What there is to say of one value, leaving its parts aside."""
        possible = None if _bag(value) is not None or type(value) is tuple else self.possible(value)
        if possible is not None and (attributes := attributes_of(possible[0])):
            for key in attributes:
                yield f"{name}.{key}", cell_of(attributes_of(each).get(key) for each in possible)
        elif possible is not None:
            yield name, cell_of(possible)
        elif type(value) is StandIn:
            yield name, (self.text(value),)
        elif (items := items_of(value)) is not None:
            yield f"len({name})", (len(items),)
            yield from self._totals(name, items)
            yield name, (self.text(value),)

    def _totals(self, name: str, items: Sequence[Any]) -> Iterator[tuple[str, Cell]]:
        cells = [cell_of(self.possible(item) or [UNKNOWN]) for item in items]
        if all(len(cell) == 1 and is_number(cell[0]) for cell in cells):
            yield f"sum({name})", (sum(cell[0] for cell in cells),)


def as_known(run: Run, value: Any) -> Any:
    """A value with a `Hand` in place of each list whose order the position does not hold."""
    if type(value) is dict:
        return {key: as_known(run, part) for key, part in value.items()}
    if type(value) not in (list, tuple):
        return value
    return (Hand if run.origin_of(value) else type(value))([as_known(run, part) for part in value])


def named_parts(run: Run, name: str, value: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """A variable and the values within it, each by the expression that gives it."""
    value = as_known(run, value)
    yield name, value
    if (
        depth == _DEEPEST
        or type(value) in (StandIn, Card, Deck)
        or callable(value)
        or (isinstance(value, Map) and _pairs(value) is None)
        or type(value) is ModuleType
    ):
        return
    parts: Mapping[str, Any] = {}
    if type(value) in (list, tuple):
        parts = {f"[{index}]": part for index, part in enumerate(value)}
    elif type(value) is Summary:
        ends = [*enumerate(value.head), *enumerate(value.tail, -len(value.tail))]
        parts = {f"[{index}]": part for index, part in ends}
    elif (pairs := _pairs(value)) is not None:
        parts = {f"[{key!r}]": part for key, part in pairs if is_plain(key)}
    elif _bag(value) is None and not is_plain(value):
        fields = fields_of(value) or getattr(value, "__dict__", {})
        parts = {f".{key}": part for key, part in fields.items()}
    if len(parts) <= _MOST_PARTS:
        for suffix, part in parts.items():
            yield from named_parts(run, name + suffix, part, depth + 1)


def rounds_left(value: Any) -> int | None:
    """For the iterator of a `for` loop, how many rounds follow this one."""
    left = operator.length_hint(value, -1) if hasattr(type(value), "__next__") else -1
    return None if left < 0 else left


def _bag(value: Any) -> Sequence[Any] | None:
    if type(value) is Hand:
        return cards_in(value)
    if type(value) is HeldMap and value.kind in (set, frozenset):
        return value.keys
    return list(value) if type(value) in (set, frozenset) else None


def _pairs(value: Any) -> Iterable[tuple[Any, Any]] | None:
    if type(value) is HeldMap and issubclass(value.kind, dict) and not value.fixed_keys:
        return zip(value.keys, value.contents, strict=True)
    return value.items() if issubclass(type(value), dict) else None


def items_of(value: Any) -> Sequence[Any] | None:
    """What a loop over a value would give, in some order."""
    if (pairs := _pairs(value)) is not None:
        return [key for key, _ in pairs]
    return list(value) if type(value) in (list, tuple) else _bag(value)
