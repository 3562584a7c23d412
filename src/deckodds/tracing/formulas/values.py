"""The values of terms, by number, and the functions of terms."""

import dataclasses
import operator
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import pairwise, product, starmap
from types import BuiltinMethodType, FunctionType, NoneType
from typing import Any

from deckodds.cards.card import Card
from deckodds.cards.hand import Hand, cards_in
from deckodds.cards.likeness import strict
from deckodds.model.formulas import Function, Reads, Unsuited, Value
from deckodds.tracing.formulas.unordered import (
    PLAIN,
    NeedsOrder,
    Piles,
    Tally,
    Unordered,
    View,
    in_every_order,
    sort_key,
)

FALSE, TRUE, NOTHING, FAILED = range(4)
"""`NOTHING` is an item that a filter left out. `FAILED` is the value of code that raises."""

PURE_FILE = "<pure>"
"""The file name of code that was checked to have no effects."""

OURS = "_deckodds_"
"""The start of each name that we add to the user's code."""

_MOST_VALUES = 4_000_000
_ATOMS = (
    bool,
    NoneType,
    float,
    Fraction,
    Decimal,
    range,
    Card,
    Enum,
    operator.itemgetter,
    operator.attrgetter,
)
_INT, _DICTS = frozenset([int]), frozenset([dict, Counter, Tally, Piles])
_CONTAINERS = _DICTS | {list, tuple, View, set, frozenset}
_SEQUENCES = frozenset([list, set, frozenset, type({}.keys()), type({}.values()), type({}.items())])


class Values:
    """Numbers the values that come up. Two get one number only if no pure code can tell them apart."""

    def __init__(self) -> None:
        self.reals: list[Any] = [False, True, None, None]
        self.eithers: dict[Value, Collection[Value]] = {}
        """Some values stand for any of a few others, depending on the order of a hand."""
        self.doubtful = {FAILED}
        """Those, and `FAILED`."""
        self.trusted: dict[int, object] = {}
        """The functions, classes and cards that never change, by their `id`."""
        self._lent: set[Value] = set()
        self._numbers: dict[Hashable, Value] = {strict(False): FALSE, strict(True): TRUE}

    def number(self, real: Any) -> Value:
        kind = type(real)
        if kind is bool:
            return int(real)
        if kind is set or kind is frozenset:
            kind, real = Unordered, Unordered(real)
        key = self._unordered_key(real.inner) if kind is Unordered else self._key(real)
        return self._numbers.get(key) or self._numbered(key, real)

    def lent(self, function: Any) -> Value:
        """A nested function, with the values that its variables have now. It may be called, but not kept."""
        self._lent.add(number := self._numbered((Lending, id(function)), function))
        return number

    def either(self, options: Iterable[Any]) -> Value:
        found = frozenset(value for option in options for value in self.eithers.get(option, [option]))
        if FAILED in found or len(found) == 1:
            return FAILED if FAILED in found else min(found)
        number = self._numbered(found, None)
        self.eithers[number] = found
        self.doubtful.add(number)
        return number

    def gathered(self, kind: type, items: list[Value]) -> Value:
        reals = kind(map(self.reals.__getitem__, items))
        if Unordered in map(type, reals) and any(isinstance(real, list | tuple) for real in reals):
            return FAILED
        return self._numbered((Gather, kind, *items), Unordered(reals))

    def is_plain(self, value: Value) -> bool:
        return value != NOTHING and value not in self.doubtful and value not in self._lent

    def _numbered(self, key: Hashable, real: Any) -> Value:
        number = self._numbers.setdefault(key, len(self.reals))
        if number == len(self.reals):
            if number > _MOST_VALUES:
                raise Unsuited("the rules tell too many hands apart")
            self.reals.append(real)
        return number

    def _key(self, real: Any) -> Any:
        kind = type(real)
        if kind in PLAIN:
            return real
        if kind is Unordered:
            if isinstance(real.inner, list | tuple):
                raise TypeError("a list in no order would seem equal to any with the same items")
            return self._unordered_key(real.inner)
        if kind in _SEQUENCES or isinstance(real, tuple):
            return kind, *self._keys(real)
        if kind in _DICTS:
            return kind, *self._keys(real), *self._keys(real.values())
        if isinstance(real, _ATOMS):
            return strict(real)
        if kind is Hand:
            return kind, *self._keys(cards_in(real))
        if dataclasses.is_dataclass(kind) and kind.__dataclass_params__.frozen:  # type: ignore[attr-defined]
            return kind, *self._keys([getattr(real, field.name) for field in dataclasses.fields(real)])
        if id(real) in self.trusted:
            return None, id(real)
        if kind is FunctionType and real.__code__.co_filename == PURE_FILE:
            # Only the variables of a helper that has returned can no longer change.
            if real.__closure__ and OURS not in real.__qualname__:
                raise Unsuited("a nested function is kept for later")
            return None, id(real), *self._keys([cell.cell_contents for cell in real.__closure__ or ()])
        if kind is BuiltinMethodType and real.__name__ in ("get", "count", "index"):
            return kind, real.__name__, self._key(real.__self__)
        raise Unsuited(f"a {kind.__name__} may change")

    def _keys(self, items: Collection[Any]) -> Iterable[Hashable]:
        return items if PLAIN.issuperset(map(type, items)) else map(self._key, items)

    def _unordered_key(self, inner: Any) -> Any:
        kind = type(inner)
        if kind not in _CONTAINERS:
            raise Unsuited("an iterator changes as it is read")
        if _INT.issuperset(map(type, inner)):
            items = sorted(inner)
            if kind in _DICTS:
                items += self._keys(list(map(inner.__getitem__, items)))
            return Unordered, kind, *items
        if kind in _DICTS:
            return Unordered, kind, frozenset(zip(self._keys(inner), self._keys(inner.values()), strict=True))
        return Unordered, kind, frozenset(Counter(self._keys(inner)).items())


class Code(Function):
    """Pure Python code, run on real values."""

    def __init__(self, values: Values, run: Callable[..., Any]) -> None:
        super().__init__()
        self.values, self.run = values, run

    def work_out(self, *arguments: Value) -> Value:
        values = self.values
        if not values.doubtful.isdisjoint(arguments):
            cases = product(*(values.eithers.get(one, [one]) for one in arguments))
            return FAILED if FAILED in arguments else values.either(starmap(self.at, cases))
        if len(arguments) == 1 and arguments[0] != NOTHING:
            reals = [values.reals[arguments[0]]]
        else:
            reals = [values.reals[argument] for argument in arguments if argument != NOTHING]
            # Two lists with the same items may differ in order, so they must not be one object.
            reals = [Unordered(real.inner) if type(real) is Unordered else real for real in reals]
        try:
            try:
                return self._number(self.run(*reals))
            except NeedsOrder:
                return values.either(in_every_order(lambda: self._number(self.run(*reals))))
        except MemoryError:
            raise
        except Exception:
            return FAILED

    def _number(self, result: Any) -> Value:
        return self.values.number(result)


class Lending(Code):
    """Makes a nested function, for code that is about to call it."""

    def _number(self, result: Any) -> Value:
        return self.values.lent(result)


class Gather(Function):
    """A list or tuple of the arguments, in no order."""

    symmetric = True

    def __init__(self, values: Values, kind: type) -> None:
        super().__init__()
        self._values, self._kind = values, kind

    def work_out(self, *arguments: Value) -> Value:
        values, items = self._values, sorted(arguments)
        # Items that depend on the order of a hand would make very many lists.
        if not values.doubtful.isdisjoint(items):
            return FAILED
        if NOTHING in items:
            items = [item for item in items if item != NOTHING]
        return values.gathered(self._kind, items)


class Sketch(Function):
    """A list with the same set of items as the arguments, or else with the same counts."""

    symmetric = True

    def __init__(self, values: Values, reads: Reads) -> None:
        super().__init__()
        self._values, self.reads = values, reads

    def work_out(self, *arguments: Value) -> Value:
        if self.reads == "set":
            return self._values.gathered(list, sorted(set(arguments)))
        counts = enumerate(sorted(Counter(arguments).values()))
        return self._values.gathered(list, [self._values.number(at) for at, n in counts for _ in range(n)])


class Extreme(Function):
    """`max` or `min` of the arguments. It fails if there are none."""

    symmetric = True

    def __init__(self, values: Values, best: Callable[..., Any], is_max: bool) -> None:
        super().__init__()
        self._values, self._is_max = values, is_max
        self._keys: dict[Value, Any] = {}
        self._code = Code(values, lambda *items: best(Unordered(items)))

    def work_out(self, *arguments: Value) -> Value:
        return self._code.at(*sorted(set(arguments))) if set(arguments) - {NOTHING} else NOTHING

    def precedence(self, values: Sequence[Value]) -> Sequence[Value] | None:
        if not self._values.eithers.keys().isdisjoint(values):
            return None
        try:
            keys = self._keys
            keys |= {
                new: sort_key(self._values.reals[new])
                for new in set(values) - keys.keys() - {NOTHING, FAILED}
            }
            order = sorted(keys.keys() & values, key=keys.__getitem__, reverse=not self._is_max)
        except (TypeError, AttributeError):
            return None
        if any(keys[first] == keys[second] for first, second in pairwise(order)):
            return None
        return [NOTHING] * (NOTHING in values) + order + [FAILED] * (FAILED in values)


class AnyOf(Function):
    """Any of the arguments, depending on the order of a hand. It fails if there are none."""

    symmetric = True

    def __init__(self, values: Values) -> None:
        super().__init__()
        self._values = values

    def work_out(self, *arguments: Value) -> Value:
        return self._values.either(set(arguments) - {NOTHING} or [FAILED])


class MayBe(Function):
    """Whether the first argument is the second, in some order of a hand."""

    def __init__(self, values: Values) -> None:
        super().__init__()
        self._values = values

    def work_out(self, *arguments: Value) -> Value:
        value, case = arguments
        return FAILED if value == FAILED else int(case in self._values.eithers.get(value, [value]))


class Select(Function):
    """`yes if condition else no`. The one that is not taken may fail."""

    def __init__(self, values: Values) -> None:
        super().__init__()
        self._values = values

    def work_out(self, *arguments: Value) -> Value:
        condition, yes, no = arguments
        if condition in (TRUE, FALSE):
            return yes if condition else no
        return FAILED if condition == FAILED else self._values.either([yes, no])

    def takes(self, first: Value) -> int | None:
        return {TRUE: 1, FALSE: 2}.get(first)


class Check(Function):
    """`FAILED` if any argument is, and otherwise `FALSE`."""

    def __init__(self, symmetric: bool) -> None:
        super().__init__()
        self.symmetric = symmetric

    def work_out(self, *arguments: Value) -> Value:
        return FAILED if FAILED in arguments else FALSE

    def precedence(self, values: Sequence[Value]) -> Sequence[Value] | None:
        return sorted(values) if {FALSE, FAILED}.issuperset(values) else None


class Checked(Function):
    """The first argument, unless the second is `FAILED`."""

    def work_out(self, *arguments: Value) -> Value:
        return FAILED if arguments[1] == FAILED else arguments[0]
