"""The value of a term in each of many deals at once.

A function is run once for each different list of arguments. And a term that can tell few deals apart, such as
one that reads only ranks, or five cards out of seven, is looked up by the multiset of its labels.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import count, islice, starmap
from math import prod
from typing import NamedTuple

import numpy as np

from deckodds.model.formulas import Formula, Function, Term, Value
from deckodds.solvers.hands.listing import Array
from deckodds.solvers.hands.memo import (
    MOST_KEYS,
    Memo,
    ascending,
    by_card,
    count_multisets,
    distinct,
    multiset_keys,
    plainest,
    tuple_keys,
)

_MOST_TABLE_KEYS = 1 << 20
_FEW_DEALS, _FEW_ARGUMENTS = 2000, 4
_LEAST_USES = 2
"""A memo is kept if each of its cells will be read this often, on average."""
_EMPTY: Array = np.zeros(0, np.int32)


class Deals:
    """A batch of deals: for each slot, a row of kinds."""

    def __init__(self, cards: Array, expected: float) -> None:
        self.cards, self.count = cards, cards.shape[1]
        self.expected = expected
        """About how many deals there are in all the batches, which decides what is worth remembering."""
        self.known: dict[Hashable, Array] = {}

    def some(self, places: Array) -> "Deals":
        return Deals(self.cards.take(places, axis=1), self.expected)


class Table:
    """The values that terms of one shape have had, whatever their slots. Arrays hold places in `values`."""

    def __init__(self, function: Function | None, sources: Sequence["Table"]) -> None:
        self.function, self.sources = function, sources
        """With no function, it is a label, or else it pools the values of its sources."""
        self.values: list[Value] = []
        self.entries: list[tuple[Value, ...]] = []
        """The arguments that the function was given, some of them more than once."""
        self.by_kind = _EMPTY
        self._places: dict[Value, int] = {}
        self._memo: tuple[list[int], Memo] | None = None
        self._pooled: dict[Table, Array] = {}
        self._precedence: tuple[int, Array, Array] | None = None
        self._may_have_precedence = True

    def place(self, value: Value) -> int:
        place = self._places.setdefault(value, len(self.values))
        if place == len(self.values):
            self.values.append(value)
        return place

    def places(self, values: Iterable[Value]) -> Array:
        places = self._places
        found = [places.setdefault(value, len(places)) for value in values]
        self.values += reversed(list(islice(reversed(places), len(places) - len(self.values))))
        return np.array(found, np.int32)

    def pooled(self, source: "Table", row: Array) -> Array:
        if source is self:
            return row
        known = self._pooled.get(source, _EMPTY)
        if len(known) < len(source.values):
            self._pooled[source] = np.concatenate([known, self.places(source.values[len(known) :])])
        return self._pooled[source].take(row)

    def look_up(self, rows: Sequence[Array]) -> Array:
        assert self.function
        function, symmetric = self.function, self.function.symmetric
        if symmetric and self._may_have_precedence and (found := self._by_precedence(rows)) is not None:
            return found
        if function.reads != "all":
            rows = plainest(rows, function.reads)
        sources = [self.sources[0]] * len(rows) if symmetric else self.sources

        def compute(places: Array) -> Array:
            some = [row[places] for row in rows]
            given = zip(sources, ascending(some) if symmetric else some, strict=True)
            values = [map(source.values.__getitem__, row.tolist()) for source, row in given]
            entries = list(zip(*values, strict=True))
            self.entries += entries
            return self.places(starmap(function.at, entries))

        bases = list(map(room_for, sources))
        span = count_multisets(bases[0], len(rows)) if symmetric else prod(bases)
        if span > _MOST_TABLE_KEYS:
            places, numbers = distinct(tuple_keys(ascending(rows) if symmetric else rows, bases))
            return compute(places).take(numbers)
        if self._memo is None or self._memo[0] != bases:
            self._memo = bases, Memo(span)
        keys = multiset_keys(rows, bases[0]) if symmetric else tuple_keys(rows, bases)
        return self._memo[1].get(keys, compute)

    @property
    def has_precedence(self) -> bool:
        return self._precedence is not None

    def _by_precedence(self, rows: Sequence[Array]) -> Array | None:
        """For a function like `max`, which need not be run once its values are in order."""
        assert self.function
        pool = self.sources[0]
        if self._precedence is None or self._precedence[0] < len(pool.values):
            order = self.function.precedence(pool.values)
            if order is None:
                self._may_have_precedence = False
                return None
            self._precedence = len(order), np.argsort(pool.places(order)).astype(np.int32), self.places(order)
        _, heights, results = self._precedence
        highest = heights.take(rows[0])
        for row in rows[1:]:
            np.maximum(highest, heights.take(row), out=highest)
        return results.take(highest)


def room_for(table: Table) -> int:
    """A bound on a table's places that seldom changes, since each change makes some memo start afresh."""
    return 1 << (len(table.values) - 1).bit_length()


class _Join(Function):
    """Numbers the different lists of arguments."""

    def __init__(self) -> None:
        super().__init__()
        self._numbers = count()

    def work_out(self, *arguments: Value) -> Value:
        return next(self._numbers)


class Reading(NamedTuple):
    """What a term reads of some slots whose cards can change places."""

    slots: Sequence[int]
    labels: frozenset[Term]
    classes: int
    """How many sorts of card those labels tell apart."""


class Evaluator:
    def __init__(self, formula: Formula, pause: Callable[[], None]) -> None:
        self.terms, self.pause = formula.terms, pause
        self.roots = formula.roots
        self.tables: dict[Hashable, Table] = {}
        """Each comes after its sources."""
        self._memos: dict[Term, Memo] = {}
        self._uses = Counter[Term]()
        self.table, self.readings = cache(self._table), cache(self._readings)
        self.read_by, self.classes = formula.labels.read_by, cache(self._classes_of)
        self._plan, self._inputs = cache(self._plan_for), cache(self._inputs_of)
        self._join = _Join()
        self._by_bases: dict[Hashable, tuple[list[int], Memo]] = {}
        self.labels, self.kind_of = formula.labels.all, formula.labels.kind_of
        self.copies = np.array(formula.labels.copies)
        self._deck, self._on_cards = list(formula.deck), formula.labels.on_each_card
        self._samples = list({kind: at for at, kind in enumerate(self.kind_of.values())}.values())
        """For each kind, the place of one of its cards in the deck."""

    def card_of(self, kind: int) -> Value:
        return self._deck[self._samples[kind]]

    def on_each_kind(self, label: Term) -> list[Value]:
        values = self._on_cards(self.terms.standard(label))
        return [values[sample] for sample in self._samples]

    def values(self, term: Term, deals: Deals) -> Array:
        """The term's value in each deal, as a place in its table."""
        if term not in deals.known:
            if len(term.slots) > 1:
                deals.known[term] = self._remembered(term, deals)
            else:
                kinds = deals.cards[term.slots[0]] if term.slots else np.zeros(deals.count, np.intp)
                deals.known[term] = by_card(self.table(term).by_kind, kinds)
        return deals.known[term]

    def _remembered(self, term: Term, deals: Deals) -> Array:
        standard, readings, span = self._plan(term)
        if not self._is_small(term, deals.expected):
            return self._by_inputs(term, deals)
        if standard not in self._memos:
            self._memos[standard] = Memo(span)
        return self._memos[standard].get(
            self.keys(readings, deals),
            lambda places: self._computed(
                standard, Deals(deals.cards[np.ix_(np.array(term.slots), places)], span)
            ),
        )

    def _is_small(self, term: Term, expected: float) -> bool:
        if len(term.slots) <= 1:
            return True
        standard, readings, span = self._plan(term)
        # One that only sets a card against something else is quicker to work out than to look up.
        if readings[1:] and any(len(argument.slots) == 1 for argument in term.arguments):
            return False
        return span <= min(MOST_KEYS, expected * self._uses[standard] / _LEAST_USES)

    def _by_inputs(self, term: Term, deals: Deals) -> Array:
        """A large term often has small ones under it with few values, such as a hand's shape and its suits.

        It is then looked up by those, and what lies between is worked out only when they are new.
        """
        inputs = self._inputs(term, deals.expected) if deals.count > _FEW_DEALS else []
        rows = [self.values(one, deals) for one in inputs]
        bases = [room_for(self.table(one)) for one in inputs]
        if not inputs or prod(bases) > _MOST_TABLE_KEYS:
            return self._computed(term, deals)
        key = term, deals.expected
        if key not in self._by_bases or self._by_bases[key][0] != bases:
            self._by_bases[key] = bases, Memo(prod(bases))
        return self._by_bases[key][1].get(
            tuple_keys(rows, bases), lambda places: self._computed(term, deals.some(places))
        )

    def _inputs_of(self, term: Term, expected: float) -> list[Term]:
        """The nearest terms under this one that are small or symmetric. Those that read alike are joined."""
        groups: dict[Hashable, list[Term]] = {}
        between = [term]
        for above in between:
            assert above.function
            if above.function.symmetric and above is term:
                return []
            for one in above.arguments:
                if len(one.slots) > 1 and self._is_small(one, expected):
                    groups.setdefault(tuple(self._plan(one)[1]), []).append(one)
                elif len(one.slots) == 1 or (
                    one.slots
                    and one.function
                    and one.function.symmetric
                    and len(one.arguments) > _FEW_ARGUMENTS
                ):
                    groups[one] = [one]
                elif one.slots and one not in between:
                    between.append(one)
        joined = [list(dict.fromkeys(group)) for group in groups.values()]
        return [self.terms.apply(self._join, group) if group[1:] else group[0] for group in joined] * (
            len(between) > 1
        )

    def _computed(self, term: Term, deals: Deals) -> Array:
        assert term.function
        table, rows = self.table(term), [self.values(argument, deals) for argument in term.arguments]
        if term.function.symmetric:
            given = zip(term.arguments, rows, strict=True)
            rows = [table.sources[0].pooled(self.table(argument), row) for argument, row in given]
        self.pause()
        return table.look_up(rows)

    def keys(self, readings: Sequence[Reading], deals: Deals) -> Array:
        """A number for each deal, below the `span` of the readings. Deals that read the same get the same."""
        for reading in readings:
            if reading not in deals.known:
                rows = [self._class_row(reading.labels, slot, deals) for slot in reading.slots]
                deals.known[reading] = multiset_keys(rows, reading.classes)
        return tuple_keys([deals.known[reading] for reading in readings], [span([one]) for one in readings])

    def _class_row(self, labels: frozenset[Term], slot: int, deals: Deals) -> Array:
        classes = self.classes(labels)
        if classes[-1] == len(classes) - 1:
            return deals.cards[slot]  # type: ignore[no-any-return]
        if (labels, slot) not in deals.known:
            deals.known[labels, slot] = by_card(classes, deals.cards[slot])
        return deals.known[labels, slot]

    def _table(self, term: Term) -> Table:
        if len(term.slots) <= 1:
            label = self.terms.standard(term)
            table = self.tables.setdefault(label, Table(None, ()))
            table.by_kind = table.places(self.on_each_kind(label))
            return table
        assert term.function
        sources = tuple(map(self.table, term.arguments))
        if not term.function.symmetric:
            return self.tables.setdefault((term.function, sources), Table(term.function, sources))
        pool, *others = dict.fromkeys(sources)
        if others:
            pool = self.tables.setdefault(frozenset(sources), Table(None, [pool, *others]))
        return self.tables.setdefault((term.function, pool, len(sources)), Table(term.function, [pool]))

    def _classes_of(self, labels: frozenset[Term]) -> Array:
        """For each kind, a number that it shares with the kinds that have the same labels."""
        looks = zip([0] * len(self.copies), *map(self.on_each_kind, labels), strict=True)
        numbers: dict[tuple[int, ...], int] = {}
        classes = [numbers.setdefault(look, len(numbers)) for look in looks]
        return np.array(classes, np.min_scalar_type(len(classes)))

    def _readings(self, standard: Term) -> list[Reading]:
        readings = []
        for group in self.terms.groups(standard):
            labels = frozenset(label for slot, label in self.read_by(standard) if slot == group[0])
            readings.append(Reading(tuple(group), labels, int(self.classes(labels).max()) + 1))
        return readings

    def _plan_for(self, term: Term) -> tuple[Term, list[Reading], int]:
        standard = self.terms.standard(term)
        self._uses[standard] += 1
        readings = [
            reading._replace(slots=tuple([term.slots[slot] for slot in reading.slots]))
            for reading in self.readings(standard)
        ]
        return standard, readings, span(readings)


def span(readings: Iterable[Reading]) -> int:
    return prod(count_multisets(reading.classes, len(reading.slots)) for reading in readings)
