"""Going through containers, whose order may be unknown.

Going through one in order refines the abstraction, so that the order is kept. But a comprehension that
changes nothing gives the same items in any order, so its result is merely unordered too.
"""

import gc
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product
from operator import itemgetter
from types import GeneratorType
from typing import Any, NoReturn

from deckodds.cards.hand import Hand
from deckodds.cards.likeness import are_alike_if_equal, strict
from deckodds.tracing.abstraction import Origin
from deckodds.tracing.foreign import foreign, foreign_items, reaches, real
from deckodds.tracing.purity import changes_watched
from deckodds.tracing.run import Run, Unlisted, current
from deckodds.tracing.signals import Interruption
from deckodds.tracing.standin import StandIn, lift
from deckodds.tracing.values import ATOMS, DICT_VIEWS, has_usual_equality, is_plain

_SAMPLES: tuple[Any, ...] = ([], (), "", "é", range(0), set(), deque(), {}, {}.values(), {}.items())
_ITERATORS: set[Any] = {*(type(iter(sample)) for sample in _SAMPLES), type(reversed([])), reversed}
# These copy their items when they are made.
_ITERATORS |= {combinations, permutations, product}
_CONTAINERS = {*map(type, _SAMPLES), *DICT_VIEWS, frozenset, Hand, Counter, defaultdict, OrderedDict}
_MOST_PERMUTED = 4


def in_order(items: Any, is_brief: bool = False) -> Any:
    """Something for Python to go through, in its real order. A brief pass ends with its statement."""
    kind = type(items)
    if kind is range or kind is str:
        return items
    if kind is StandIn:
        return _parts(items)
    run: Run = current()
    if origin := run.origin_of(items):
        run.keep_order(origin)
    if kind in _CONTAINERS:
        held = gc.get_referents(items)[0] if kind in DICT_VIEWS else items
        (run.passed if is_brief else run.iterated)[id(held)] = held
        return items
    return items if _is_ours(run, items) else foreign_items(items)


def _parts(stand_in: StandIn) -> Sequence[Any]:
    """The items of a card that is a tuple or a string."""
    if stand_in.view.type is frozenset:
        stand_in.view.tell_apart()
    whole = lift(stand_in, tuple, tuple)
    if type(whole) is not StandIn:
        return whole
    size = real(lift(whole, len, len))
    return [lift(whole, itemgetter(index), (itemgetter, index)) for index in range(size)]


def _is_ours(run: Run, items: Any) -> bool:
    """Whether going through this runs no code but Python's own and the compiled rules."""
    kind = type(items)
    if kind is GeneratorType:
        return id(items.gi_code) in run.tracer.program.codes
    if kind is enumerate or kind is zip:
        held = [
            part for each in gc.get_referents(items) for part in (each if type(each) is tuple else [each])
        ]
        return all(_is_ours(run, part) for part in held if hasattr(type(part), "__next__"))
    if kind is reversed:
        return all(type(part) in _CONTAINERS for part in gc.get_referents(items))
    return kind in _ITERATORS or (isinstance(items, tuple) and kind.__iter__ is tuple.__iter__)


def iterate(items: Any) -> Any:
    """The iterator of a `for` loop that is cut. It is saved with the variables, so it is not wrapped."""
    ordered = in_order(items)
    return iter(ordered) if ordered is items or type(items) is StandIn else iter(real(items))


def listed(items: Any) -> tuple[list[Any], Origin | None]:
    """All the items, for a reader that does not mind their order, and why that is unknown if it is."""
    if type(items) is Pending:
        traversal = Traversal()
        return list(traversal.each(items)), traversal.origin
    run: Run = current()
    origin = run.origin_of(items)
    if origin is None:
        return list(items if type(items) in _CONTAINERS else in_order(items)), None
    if isinstance(items, Unlisted):
        return items.items_in_any_order(), origin
    found = list(items)
    if not found and not hasattr(items, "__len__"):
        # An iterator is read to its end here, where the rules might have left some of it.
        run.keep_order(origin)
    return found, origin


def is_lazy(items: Any) -> bool:
    """Whether code may run between one item and the next."""
    return type(items) in (Pending, GeneratorType, map, filter, zip, enumerate)


def listed_in_turn(items: Any, take: Callable[[list[Any]], None]) -> tuple[list[Any], Origin | None]:
    """Like `listed`, for a reader that may fail at an item, or run code on it, before the next is made.

    While their order is known, `take` is shown the items so far each time that one comes.
    """
    if not is_lazy(items):
        return listed(items)
    traversal, found = Traversal(), []
    for item in traversal.each(items):
        found.append(item)
        if traversal.origin is None and type(item) is not int:
            take(found)
    return found, traversal.origin


class _Drained(Interruption):
    """The last unordered container that was under way has been gone through."""


class Traversal:
    """Gives a comprehension its items, and checks that it changes nothing while their order is unknown."""

    def __init__(self, *watched: Any) -> None:
        self.origin: Origin | None = None
        self._watched, self._depth, self._is_draining = list(watched), 0, False

    def __call__(self, items: Any) -> Any:
        if type(items) is range:
            return items
        if current().origin_of(items) is None:
            if not self._depth:
                self._watched.append(items)
            return in_order(items, is_brief=True)
        if not isinstance(items, Iterator):
            self._watched.append(items)
        return self.through(*listed(items))

    def each(self, items: Any) -> Any:
        """The items one at a time, for a reader that acts between them. They may be `Pending`."""
        if type(items) is Pending:
            self._watched.append(items)
            return items.results(self)
        is_at_hand = type(items) in (list, dict, Counter, defaultdict) and not current().origin_of(items)
        return list(items) if is_at_hand and not reaches(self._watched, items) else self(items)

    def through(self, items: list[Any], origin: Any) -> Iterator[Any]:
        run: Run = current()
        self.origin = origin
        has_changed = changes_watched(run, [*self._watched, *items]) or run.keep_order(origin)
        run.traversing.append(origin)
        self._depth += 1
        for item in items:
            yield item
            if has_changed():
                run.keep_order(origin)
        self._depth -= 1
        run.traversing.pop()
        if self._is_draining and not self._depth:
            raise _Drained

    def drain(self, rest: Iterator[Any]) -> None:
        """Show that stopping here was harmless: in another order, later items would have come first."""
        self._is_draining = True
        try:
            while self._depth:
                next(rest)
        except _Drained:
            pass
        except Exception:
            current().keep_order(self.origin)


class Pending:
    """A comprehension that has not run yet."""

    __slots__ = ("_lazy", "_unpacks", "make", "source")

    def __init__(
        self, make: Callable[[Any, Any], Iterator[Any]], items: Any, unpacks: bool = False, lazy: Any = None
    ) -> None:
        self.make, self.source, self._unpacks = make, items, unpacks
        self._lazy = lazy
        """If it was written as a `map` or a `filter`, which of them, and its function."""

    def parts(self) -> list[Any]:
        return [self.make]

    def generator(self) -> Iterator[Any]:
        """The generator that was written, for a reader that may mind the order."""
        return foreign(*self._lazy, self.source) if self._lazy else self.make(in_order, self.source)

    def results(self, traversal: Traversal) -> Iterator[Any]:
        if self._unpacks and current().origin_of(self.source):
            return self._symmetric(traversal)
        return self.make(traversal, self.source)

    def _symmetric(self, traversal: Traversal) -> Iterator[Any]:
        """In `for a, b in combinations(hand, 2)`, each pair must give the same both ways round."""
        for item in traversal(self.source):
            origin = current().origin_of(item) if type(item) in (tuple, Hand) else None
            orders = permutations(item) if origin and len(item) <= _MOST_PERMUTED else [item]
            first, *others = (list(self.make(traversal, (order,))) for order in orders)
            if not all(len(other) == len(first) and all(map(are_alike, other, first)) for other in others):
                current().keep_order(origin)
            yield from first


def as_written(value: Any) -> Any:
    """An argument for code that may mind its order. One that is `Pending` becomes its generator."""
    return value.generator() if type(value) is Pending else value


class Tied(Unlisted):
    """One of several items, as `max(hand)` is between two kings. Which one depends on an unknown order."""

    __slots__ = ("candidates", "origin")

    def __init__(self, candidates: list[Any], origin: Origin) -> None:
        self.candidates, self.origin = candidates, origin

    def parts(self) -> list[Any]:
        return list(self.candidates)

    def map(self, function: Callable[[Any], Any], *watched: Any) -> Any:
        try:
            results = [function(each) for each in Traversal(*watched).through(self.candidates, self.origin)]
        except Exception:
            self.settle()
        return tied(results, self.origin)

    def settle(self, *_: Any) -> NoReturn:
        run: Run = current()
        run.keep_order(self.origin)

    items_in_any_order = __bool__ = __hash__ = __eq__ = __lt__ = __gt__ = __le__ = __ge__ = settle


def tied(candidates: list[Any], origin: Origin) -> Any:
    """Any one of these."""
    candidates = [each for one in candidates for each in (one.candidates if type(one) is Tied else [one])]
    is_settled = all(are_alike(candidates[0], other) for other in candidates[1:])
    if not is_settled and current().foreign:
        current().keep_order(origin)
    return candidates[0] if is_settled else Tied(candidates, origin)


def are_alike(first: Any, second: Any) -> bool:
    """Whether nothing could tell which of two values the rules were given."""
    if first is second:
        return True
    if type(first) is not type(second):
        return False
    if type(first) is StandIn:
        view = first.view
        return view is second.view and first.mark is second.mark and view.is_key and not view.is_card
    return is_plain(first) and is_plain(second) and strict(first) == strict(second)


def unpacked(value: Any, shape: tuple[Any, ...]) -> Any:
    """A value that Python is about to unpack. A shape has `None` for a name, and a shape for each tuple."""
    if type(value) is Tied and all(
        type(each) is tuple and len(each) == len(shape) for each in value.candidates
    ):
        value = tuple([value.map(lambda each, at=at: in_order(each)[at]) for at in range(len(shape))])  # type: ignore[misc]
    if all(part is None or part == "*" for part in shape):
        return in_order(value)
    if type(value) not in (tuple, list, StandIn) or "*" in shape or "?" in shape:
        return real(value)
    parts = list(in_order(value))
    pairs = zip(parts, shape, strict=False)
    return (
        parts
        if len(parts) != len(shape)
        else [unpacked(part, inner) if inner is not None else part for part, inner in pairs]
    )


def each_unpacked(items: Iterable[Any], shape: tuple[Any, ...]) -> Iterator[Any]:
    return (unpacked(item, shape) for item in items)


def adds_exactly(number: Any) -> bool:
    """Whether sums of such numbers come out the same in any order. Halves and the like do, as floats."""
    kind = type(number)
    if kind is StandIn:
        return bool(lift(number, adds_exactly, adds_exactly))
    if kind not in (int, bool, Fraction, float):
        return False
    is_short = abs(number) < 2**32 and not number * 2**10 % 1
    if (kind is float) == is_short:
        current().abstraction.note_term(is_float=is_short)
    return kind is not float or (is_short and current().abstraction.floats_add_exactly)


def in_any_order(items: Any, watched: Any, totals: Callable[[], tuple[Any, ...]], ways: Sequence[str]) -> Any:
    """The items for a loop that only adds to some totals."""
    if (origin := current().origin_of(items)) is None:
        return in_order(items)
    return _adding_up(items, origin, watched, totals, ways)


def _adding_up(
    items: Any, origin: Any, watched: Any, totals: Callable[[], tuple[Any, ...]], ways: Sequence[str]
) -> Iterator[Any]:
    run: Run = current()

    def checked() -> tuple[Any, ...]:
        try:
            found = totals()
        except NameError:
            run.keep_order(origin)
        return found if all(map(_commutes, found, ways)) else run.keep_order(origin)

    sizes = [0 if type(total) in ATOMS or type(total) is StandIn else len(total) for total in checked()]
    for item in Traversal(watched)(items):
        yield item
        checked()
    for total, size in zip(checked(), sizes, strict=True):
        if type(total) in _CONTAINERS and len(total) > size:
            run.unordered(total, origin)


def _commutes(total: Any, way: str) -> bool:
    kind = type(total)
    match way:
        case "sum":
            return kind is Hand or kind is list or adds_exactly(total)
        case "difference":
            return adds_exactly(total)
        case "entries" if kind is list:
            return all(map(adds_exactly, total))
        case "entries":
            return (
                kind in (dict, Counter, defaultdict)
                and all(map(adds_exactly, total.values()))
                and are_keys(total)
            )
    return kind is list if way == "append" else kind is set and are_keys(total)


def is_fit_key(key: Any) -> bool:
    return key.view.is_inert if type(key) is StandIn else is_plain(key) and has_usual_equality(key)


def are_of_one_type(items: Collection[Any]) -> bool:
    """If not, two may be equal and yet differ, as 1 and `True` do. Then it matters which a set keeps."""
    kinds = {item.view.type if type(item) is StandIn else type(item) for item in items}
    if len(kinds - {str, type(None)}) > 1:
        return False
    if kinds <= ATOMS - {float}:
        return True
    values = [value for item in items for value in (item.view.values if type(item) is StandIn else [item])]
    return are_alike_if_equal(list(filter(is_fit_key, values)))


def are_keys(items: Collection[Any]) -> bool:
    """Whether a real set of these is the same in any order."""
    kinds = set(map(type, items))
    are_fit = kinds <= ATOMS - {float} or (StandIn not in kinds and all(map(is_fit_key, items)))
    return are_fit and are_of_one_type(items)
