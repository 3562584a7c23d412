"""Telling apart values that are equal but not alike, as 1, 1.0 and True are."""

from collections.abc import Collection, Hashable, Iterable
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from deckodds.cards.card import Card
from deckodds.errors import RulesError


def strict(value: Any) -> Hashable:
    """A key that is equal only for values that are alike all the way down."""
    kind: Any = type(value)
    if kind is int or kind is str:
        return value  # type: ignore[no-any-return]
    if kind is Card:
        return value._strict or _remember(value)
    if issubclass(kind, tuple):
        return kind, *map(strict, value)
    if kind is frozenset:
        return kind, frozenset(map(strict, value))
    if kind is float or kind is Decimal:
        return kind, repr(value)
    if issubclass(kind, Enum):
        return kind, id(value), value
    if hasattr(kind, "__dataclass_fields__") or has_own_equality(kind):
        parts = [part for _, part in state_of(value) if is_hashable(part)]
        return kind, value, *map(strict, parts)
    return kind, value


@lru_cache(maxsize=256)
def has_own_equality(kind: type) -> bool:
    """Whether someone wrote the `==` of a class, which then need not mean that two values are the same."""
    if kind in (Card, Fraction):
        return False
    codes = [getattr(getattr(kind, name), "__code__", None) for name in ("__eq__", "__ne__")]
    return any(code and not code.co_filename.startswith("<string>") for code in codes)


def _remember(card: Card) -> Hashable:
    key = Card, frozenset([(name, strict(value)) for name, value in vars(card).items()])
    object.__setattr__(card, "_strict", key)
    return key


def is_hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def false_copy(first: Any, second: Any) -> str | None:
    """Why two equal cards cannot count as copies of one card, if they cannot."""
    if strict(first) == strict(second) and (type(first) is Card or state_of(first) == state_of(second)):
        return None
    return (
        f"{first!r} and {second!r} are equal but not alike, and a deck takes equal cards for copies of one. "
        "Write both the same way, or make == compare every attribute and compare ranks as `a.rank == b.rank`."
    )


def check_unchanged(cards: Iterable[tuple[Any, object]]) -> None:
    """Of cards, each with its earlier `state_of`."""
    for card, state in cards:
        if state_of(card) != state:
            raise RulesError(
                f"The rules change a {type(card).__name__}, which is a card and must stay as it is. "
                "Keep what changes in a variable, or make a new card."
            )


def state_of(card: Any) -> list[tuple[str, Any]]:
    """The attributes of an object."""
    slots = [name for base in type(card).__mro__ for name in vars(base).get("__slots__", ())]
    named = [(name, getattr(card, name, None)) for name in slots if not name.startswith("__")]
    named += sorted(getattr(card, "__dict__", {}).items())
    return [pair for pair in named if not isinstance(getattr(type(card), pair[0], None), cached_property)]


def are_alike_if_equal(values: Collection[Any]) -> bool:
    """`(1,)` and `(1.0,)` are not."""
    return len(set(values)) == len(set(map(strict, values)))
