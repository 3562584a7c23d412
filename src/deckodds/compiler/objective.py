"""What the player is playing for."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from deckodds.cards.likeness import is_hashable
from deckodds.cards.numbers import exact
from deckodds.errors import DeckOddsError, RulesError, nearest

Field = str | bool | Callable[[Any], Any]
"""The name of a field of the result, a function of the result, or `True` for the result itself."""


@dataclasses.dataclass(frozen=True)
class Objective:
    field: Field = True
    minimize: bool = False

    @classmethod
    def of(cls, maximize: Field | None, minimize: Field | None) -> "Objective | None":
        """The objective that these arguments name, if they name one."""
        named = [cls(field, least) for field, least in ((maximize, False), (minimize, True)) if field]
        if len(named) > 1:
            raise DeckOddsError("Give maximize or minimize, not both.")
        if named and not is_field(named[0].field):
            raise DeckOddsError("An objective is the name of a field, a function of the result, or True.")
        return named[0] if named else None

    @property
    def name(self) -> str:
        if isinstance(self.field, str):
            return self.field
        return "result" if self.field is True else getattr(self.field, "__name__", "objective").strip("<>")

    def payoff(self, result: Any) -> Fraction | None:
        """The worth of a result; `None` if it is no number and no field of it was named."""
        if self.field is True:
            return exact(result)
        part = part_of(result, self.field)
        number = exact(part)
        if number is None:
            raise RulesError(f"The objective {self.name!r} must be a number, and is {part!r}.")
        return number


def is_field(field: object) -> bool:
    return field is True or isinstance(field, str) or callable(field)


def part_of(result: Any, field: Field) -> Any:
    """A named field, or a function, of a result."""
    if callable(field):
        try:
            return field(result)
        except Exception as error:
            raise RulesError(f"The function failed on the result {result!r}: {error!r}") from error
    if not isinstance(field, str) or result is None:
        return result
    fields = fields_of(result)
    if field in fields:
        return fields[field]
    if isinstance(result, Record) and result._default:
        return result[field]
    if hasattr(result, field):
        return getattr(result, field)
    raise RulesError(f"The result {result!r} has no field {field!r}. {nearest(field, fields)}")


def fields_of(result: Any) -> dict[str, Any]:
    """The named parts of a result: none, unless it is a named tuple, a dataclass or a dict."""
    if isinstance(result, Mapping):
        return {str(name): value for name, value in result.items()}
    if dataclasses.is_dataclass(result):
        return {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    return {name: getattr(result, name) for name in getattr(result, "_fields", ())}


class Record(Mapping[Any, Any]):
    """A dict or a changeable object that the rules returned, made hashable."""

    def __init__(self, fields: Mapping[Any, Any], kind: type | None = None) -> None:
        self._kind, self._kind_name = kind, kind and kind.__qualname__
        """The dataclass that it was made from, if any. The rules may define that anew in each game."""
        factory = int if isinstance(fields, Counter) else getattr(fields, "default_factory", None)
        self._default = () if factory is None else (outcome_of(factory()),)
        """What a missing name reads as, if the dict would have had something for it."""
        self._items = {name: outcome_of(value) for name, value in fields.items()}

    def __getitem__(self, name: Any) -> Any:
        return self._items.get(name, *self._default) if self._default else self._items[name]

    def __contains__(self, name: Any) -> bool:
        return name in self._items

    def get(self, name: Any, default: Any = None, /) -> Any:
        return self._items.get(name, default)

    def __getattr__(self, name: str) -> Any:
        if name not in self.__dict__.get("_items", ()):
            raise AttributeError(name)
        return self._items[name]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that an objective may ask `isinstance(result, Win)`."""
        return self._kind or Record

    def __reduce__(self) -> tuple[Any, ...]:
        return Record, ({},), vars(self) | {"_kind": None}

    def __eq__(self, other: object) -> bool:
        if type(other) is Record:
            return (self._kind_name, self._items) == (other._kind_name, other._items)
        return self == outcome_of(other) if type(other) is self._kind else super().__eq__(other)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)


def outcome_of(result: Any) -> Hashable:
    """A result as a key of a distribution: lists become tuples, sets frozen, and dicts records."""
    kind: Any = type(result)
    if issubclass(kind, list | tuple):
        parts = map(outcome_of, result)
        return kind._make(parts) if hasattr(kind, "_make") else tuple(parts)
    if issubclass(kind, set):
        return frozenset(result)
    if issubclass(kind, dict):
        return Record(result)
    if dataclasses.is_dataclass(result) and not is_hashable(result):
        return Record(fields_of(result), kind)
    if result is not None and kind.__hash__ in (None, object.__hash__):
        raise RulesError(
            f"The rules returned a {kind.__name__}, which cannot be compared with another game's. "
            "Return a number, a string, a tuple, a NamedTuple, a dataclass or a dict."
        )
    hash(result)
    return result  # type: ignore[no-any-return]
