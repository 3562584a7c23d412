"""A list, hand, set, tuple or string of which only the measures of a scheme are kept.

It does what those measures allow. Asked for anything else, it has its variable keep real ones.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from math import lcm
from operator import add, sub
from types import CellType, MethodType
from typing import Any, NoReturn

from deckodds.cards.card import Card
from deckodds.cards.hand import Hand
from deckodds.tracing.foreign import holds_nothing_unknown, reaches, unknown_parts
from deckodds.tracing.frames import is_empty
from deckodds.tracing.order import Pending, Traversal, adds_exactly, are_keys, listed
from deckodds.tracing.run import Run, Unlisted, current
from deckodds.tracing.schemes import Fold, Measure, Scheme
from deckodds.tracing.standin import StandIn
from deckodds.tracing.thaw import Constant
from deckodds.tracing.values import is_inanimate

KINDS = frozenset([list, Hand, set, frozenset, tuple, str])
_FEW_KEYS = 5
_SEQUENCES = (list, tuple, str)
_METHODS: dict[type, Sequence[str]] = {
    list: ("append", "extend", "count", "remove", "clear", "copy"),
    tuple: ("count",),
    set: ("add", "update", "discard", "remove", "clear", "copy"),
    str: ("startswith", "endswith"),
}


class Summary(Unlisted):
    def __init__(self, scheme: Scheme, kind: type, images: Constant | None = None) -> None:
        self.scheme, self.origin, self.kind = scheme, scheme.origin, kind
        self.images = images
        """If a comprehension made it, what that gave for each item of the scheme."""
        self.base = self.added = (0,) * len(scheme.measures)
        """The totals that it was loaded with, and those of the items that have come since."""
        self.source: int | None = None
        """The register that `base` is from. The run notes which of those totals are read."""
        self.head: list[Any] = []
        self.tail: list[Any] = []
        self._edits: list[None] = []

    @classmethod
    def of(cls, scheme: Scheme, collection: Any) -> "Summary":
        made = cls(scheme, type(collection))
        made.extend(collection)
        return made

    def give_up(self, *_: Any) -> NoReturn:
        self.scheme.give_up()

    __hash__ = __eq__ = __getattr__ = give_up

    def parts(self) -> list[Any]:
        return [self._edits]

    def method(self, name: str) -> Any:
        if self.kind is Hand and name == "count":
            return MethodType(Hand.count, self)
        return getattr(self, name) if name in _METHODS.get(self.kind, ()) else self.give_up()

    def copy(self, kind: type | None = None) -> "Summary":
        made = Summary(self.scheme, kind or self.kind, self.images)
        made.base, made.added, made.source = self.base, self.added, self.source
        made.head, made.tail = self.head, self.tail
        # A list that is made from a set does not have the order in which the items came.
        return made.mapped(lambda item: [item], made.kind) if kind and self.kind in (set, frozenset) else made

    # Measuring

    def totals(self) -> tuple[int, ...]:
        parts = zip(self.scheme.measures, self.base, self.added, strict=True)
        return tuple([measure.fold(base, added) for measure, base, added in parts])

    def _all_images(self) -> Sequence[Sequence[Any]]:
        return self.images.value if self.images else [(item,) for item in self.scheme.items]

    def _possible(self) -> list[Any]:
        """Each item that it may hold."""
        images = self._all_images()
        return list({self.scheme.identity(item): item for image in images for item in image}.values())

    def measure(self, fold: Fold, weigh: Callable[[Any], int], name: Hashable = None) -> int:
        """A `name` says that the weights are the same whenever they have it."""
        weights = self.scheme.weights.get((name, self.images)) if name else None
        if not weights:
            weights = tuple([int(reduce(fold, map(weigh, image), 0)) for image in self._all_images()])
            self.scheme.weights[name, self.images] = weights
        if not any(weights):
            return 0
        if fold is max and self.scheme.shrinks:
            for level in sorted(set(weights) - {0}, reverse=True):
                if self._has_any(tuple([int(each == level) for each in weights])):
                    return int(level)
            return 0
        return self._read(fold, weights)

    def _read(self, fold: Fold, weights: tuple[int, ...]) -> int:
        place = self.scheme.place(Measure(fold, weights))
        if self.source is not None:
            current().consulted[self.source, place, None] = None
        return fold(self.base[place], self.added[place])

    def _has_any(self, weights: tuple[int, ...]) -> bool:
        place = self.scheme.place(Measure(add, weights))
        if self.source is not None:
            current().consulted[self.source, place, -self.added[place]] = None
        return self.base[place] > -self.added[place]

    def any(self, test: Callable[[Any], Any], name: Hashable = None) -> bool:
        return bool(self.measure(max, lambda item: bool(test(item)), name))

    def __bool__(self) -> bool:
        return self.any(lambda _: True, bool)

    def size(self) -> int:
        return self.measure(add, lambda _: 1, len)

    def sum(self) -> Any:
        """Halves and the like are counted in their smallest part. The sum has their type if any is held."""
        if (sum, self.images) in self.scheme.weights:
            return self.measure(add, int, sum)
        items = self._possible()
        kinds = set(map(type, items)) - {int, bool}
        if not kinds:
            return self.measure(add, int, sum)
        kind = kinds.pop()
        if kinds or not all(map(adds_exactly, items)):
            self.give_up()
        parts = lcm(*(Fraction(item).denominator for item in items))
        total = Fraction(self.measure(add, lambda item: int(item * parts), (sum, parts)), parts)
        return kind(total) if self.any(lambda item: type(item) is kind, kind) else int(total)

    def extreme(self, pick: Any) -> Any:
        """`min` or `max`, of a summary that is not empty."""
        items = self._possible()
        if set(map(type, items)) != {int}:
            self.give_up()
        items.sort(reverse=pick is min)
        return items[self.measure(max, lambda item: items.index(item) + 1) - 1]

    def _sought(self, wanted: Any) -> Hashable:
        _drop_few_keys(wanted)
        return self.scheme.identity(wanted)

    def holds(self, wanted: Any) -> bool:
        name = "in", self.kind, self._sought(wanted)
        return (
            self.give_up() if self.kind is str else self.any(lambda item: wanted in self.kind([item]), name)
        )

    def count(self, wanted: Any) -> int:
        return self.measure(add, lambda item: bool(item == wanted), ("count", self._sought(wanted)))

    def items_in_any_order(self) -> list[Any]:
        self.scheme.is_listed = True
        return [item for item in self._possible() for _ in range(self._copies(item))]

    def _copies(self, item: Any) -> int:
        identity, wanted = self.scheme.identity, self.scheme.identity(item)
        return self.measure(add, lambda each: identity(each) == wanted, ("copies", wanted))

    # Comprehensions

    def mapped(
        self, results: Callable[[Any], Iterable[Any]], kind: type = list, name: Hashable = None
    ) -> "Summary":
        """What a function gives for each item. A `name` says that it gives the same whenever it has it."""
        known = self.scheme.images
        images = name and known.get((name, self.images))
        if not images:
            for unknown in unknown_parts(results):
                _drop_few_keys(unknown)
                self.give_up()
            # It is tried on every item, held or not, so it must leave no trace.
            try:
                made = [
                    tuple([each for item in image for each in results(item)])
                    for image in Traversal(results).through(list(self._all_images()), self.origin)
                ]
            except Exception:
                self.give_up()
            key = tuple([tuple(map(self.scheme.identity, image)) for image in made])
            images = known[name, self.images] = known.setdefault(key, Constant(made))
        mapped = Summary(self.scheme, kind, images)  # type: ignore[arg-type]
        mapped.base, mapped.added, mapped.source = self.base, self.added, self.source
        return mapped

    def rounds(self, watched: Any, cells: Sequence[CellType]) -> Iterator[Any]:
        """The items for a loop that only adds to the numbers in some cells.

        It gets each possible item once, to show what that adds. The cells are then set to the true sums.
        """
        identity, gains = self.scheme.identity, {}

        def numbers() -> list[int]:
            held = [None if is_empty(cell) else cell.cell_contents for cell in cells]
            return held if set(map(type, held)) == {int} else self.give_up()  # type: ignore[return-value]

        start = before = numbers() if holds_nothing_unknown(watched) else self.give_up()
        for item in Traversal(watched).through(self._possible(), self.origin):
            yield item
            now = numbers()
            gains[identity(item)], before = list(map(sub, now, before)), now
        for at, cell in enumerate(cells):
            cell.cell_contents = start[at] + self.measure(add, lambda item, at=at: gains[identity(item)][at])  # type: ignore[misc]

    # The ends

    def _ends(self, first: int, last: int) -> tuple[list[Any], list[Any]]:
        if first or last:
            if self.images or self.kind not in _SEQUENCES:
                self.give_up()
            self.scheme.keep_ends(first, last)
        return self.head, self.tail

    def item(self, key: Any) -> Any:
        """`self[key]`, for a place or a slice near one end."""
        start, stop, step = (key.start, key.stop, key.step) if type(key) is slice else (key, None, None)
        if step is not None or not all(type(part) is int or part is None for part in (start, stop)):
            self.give_up()
        if type(key) is int and key >= 0:
            stop = key + 1
        if start is not None and start < 0 and (stop is None or stop <= 0):
            items = self._ends(0, -start)[1]
        elif stop is not None and stop > 0 and (start is None or start >= 0):
            items = self._ends(stop, 0)[0]
        else:
            self.give_up()
        if self.kind is not str:
            return self.kind(items)[key]
        return self.give_up() if StandIn in map(type, items) else "".join(items)[key]

    def startswith(self, text: Any, *bounds: Any) -> bool:
        return self.give_up() if bounds or type(text) is not str else self.item(slice(len(text))) == text

    def endswith(self, text: Any, *bounds: Any) -> bool:
        if bounds or type(text) is not str or not text:
            self.give_up()
        return bool(self.item(slice(-len(text), None)) == text)

    # Changing

    def _weights(self, item: Any) -> list[int]:
        """A stand-in will do if all its values weigh the same, or once its kind is split by their weights."""
        numbers = self.scheme.numbers(item.view.values if type(item) is StandIn else [item])
        measures, (first, *others) = self.scheme.measures, numbers
        if any(weights[other] != weights[first] for _, weights in measures for other in others):
            # A real collection may keep a symmetry, or never look at what a listing would tell apart.
            if item.mark or self.scheme.is_listed:
                self.give_up()
            labels = [tuple([weights[number] for _, weights in measures]) for number in numbers]
            item.view.abstraction.split(item.view.kind, labels)
        return [weights[first] for _, weights in measures]

    def _grow(self, amounts: Iterable[int], head: list[Any], tail: list[Any]) -> None:
        if self.images:
            self.give_up()
        scheme = self.scheme
        self.added = tuple(
            [m.fold(*pair) for m, *pair in zip(scheme.measures, self.added, amounts, strict=True)]
        )
        self.head = (self.head + head)[: scheme.first]
        self.tail = (self.tail + tail)[-scheme.last :] if scheme.last else []
        self._edits.append(None)

    def append(self, item: Any) -> None:
        self._grow(self._weights(item), [item], [item])

    def extend(self, more: Any) -> None:
        scheme, is_set = self.scheme, self.kind in (set, frozenset)
        if type(more) is Summary and not is_set:
            scheme.numbers(more._possible())
            amounts = [
                more.measure(fold, lambda item, weights=weights: weights[scheme.numbers([item])[0]])  # type: ignore[misc]
                for fold, weights in list(scheme.measures)
            ]
            return self._grow(amounts, *more._ends(scheme.first, scheme.last))
        if type(more) is not Pending and type(more) not in (*KINDS, Summary, StandIn):
            self.give_up()
        # A comprehension that reads this very summary would have seen it grow.
        if type(more) is Pending and (more.source is self or not holds_nothing_unknown(more.make)):
            self.give_up()
        try:
            items, origin = listed(more)
        except Exception:
            # A real collection would have the items that came before the error.
            self.give_up()
        if origin and (scheme.first or scheme.last or (is_set and not are_keys(items))):
            self.give_up()
        for item in items:
            (self.add if is_set else self.append)(item)
        return None

    def add(self, item: Any) -> None:
        if not self.holds(item):
            self.append(item)

    def update(self, *others: Any) -> None:
        for other in others:
            self.extend(other)

    def discard(self, wanted: Any) -> None:
        self._take(wanted)

    def remove(self, wanted: Any) -> None:
        if not self._take(wanted):
            # The real error is raised by a real collection.
            self.kind() - wanted if self.kind is Hand else self.kind().remove(wanted)

    def _take(self, wanted: Any) -> bool:
        self.scheme.identity(wanted)
        self.scheme.allow_removal()
        items = self.scheme.items
        alike = [item for item in items if item == wanted]
        if self.images or len(alike) > 1 or (type(wanted) is str and Card in map(type, items)):
            self.give_up()
        if is_held := self.any(lambda item: item == wanted, ("equals", self.scheme.identity(wanted))):
            self._grow([-weight for weight in self._weights(alike[0])], [], [])
        return is_held

    def clear(self) -> None:
        self.base = self.added = (0,) * len(self.base)
        self.head, self.tail, self.source, self.images = [], [], None, None
        self._edits.append(None)


def _drop_few_keys(value: Any) -> None:
    """A few keys that are told apart cost less than a collection that is kept whole."""
    if type(value) is StandIn and value.mark and len(value.view.abstraction.key_numbers) <= _FEW_KEYS:
        value.view.abstraction.drop_keys()


METHODS: set[Any] = {getattr(Summary, name) for names in _METHODS.values() for name in names}


def over_summary(items: Any, target: Any = None) -> Any:
    """A comprehension over a summary, as a summary. Anything else is left as it is."""
    if type(items) is not Pending or type(items.source) is not Summary:
        return items
    if target is not None and not is_inanimate(target) and reaches(items, target):
        # It reads the container that it fills, and so sees that grow.
        return items
    run: Run = current()
    held = [cell.cell_contents for cell in items.make.__closure__ or () if not is_empty(cell)]
    is_steady = all(type(each) in (int, str) or id(each) in run.tracer.lasting for each in held)
    name = (items.make.__code__, *(each if type(each) in (int, str) else (id(each),) for each in held))
    make = items.make
    return items.source.mapped(lambda item: make(Traversal(), [item]), name=name if is_steady else None)
