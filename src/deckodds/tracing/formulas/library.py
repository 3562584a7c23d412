"""What can be done with a `Held` while its items stay apart.

A function here gives `NotImplemented` to leave the work to Python, which gets the container as one value.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from math import comb
from typing import Any

from deckodds.cards.hand import Hand
from deckodds.cards.matching import ANY_CARD, CardTest, matches
from deckodds.model.formulas import Unsuited
from deckodds.tracing.formulas.counters import counted
from deckodds.tracing.formulas.play import Play
from deckodds.tracing.formulas.symbols import Held, Item, Symbol, as_held, container, is_card, is_real
from deckodds.tracing.formulas.unordered import LIBRARY, sort_key

_MOST_SUBSETS = 2000


@dataclass(eq=False)
class OneOf(Symbol):
    """One of the items of a container, such as the best by some key. Which it is depends on the deal."""

    held: Held
    pick: Callable[[Held], Any]
    """Given a result for each item, it gives the one for this."""

    def as_term(self) -> Any:
        return self.pick(replace(self.held, kind=list))


def converted(held: Held, kind: type) -> Any:
    if held.descending is None:
        return container(kind, held.items, held.ordered)
    return replace(held, kind=kind, descending=None if kind is Hand else held.descending)


class Library:
    def __init__(self, play: Play, call: Callable[..., Any]) -> None:
        self._play, self._builder, self._call = play, play.builder, call
        self.functions: dict[Any, Callable[..., Any]] = {
            **{kind: partial(self._convert, kind) for kind in (list, tuple, Hand)},
            iter: partial(self._convert, Iterator),
            **{read: partial(self._read, read) for read in (sum, any, all, set, frozenset, Counter)},
            **{best: partial(self._extreme, best) for best in (max, min)},
            sorted: self._sorted,
            len: lambda held: self._builder.length(held),
            enumerate: lambda held, start=0: self._zip(range(start, start + len(held.items)), held),
            zip: self._zip,
            next: self._next,
            itertools.product: self._product,
            map: self._map,
            filter: self._filter,
            itertools.combinations: partial(self._subsets, Iterator, tuple),
        }
        self.methods: dict[str, Callable[..., Any]] = {
            "subsets": partial(self._subsets, list, Hand),
            "count": partial(self._count, True),
        }

    def each(self, held: Held, items_for: Callable[[Any], Held]) -> Held:
        """The lists that a function gives for the items, joined."""
        none = Held(list, (), True)
        with nullcontext() if held.ordered else self._play.in_no_order(held):
            parts = [
                self._play.branch(present, partial(items_for, value), lambda: none)
                for value, present, _ in held.items
            ]
        items = tuple(
            new._replace(key=old.key)
            for old, part in zip(held.items, parts, strict=True)
            for new in part.items
        )
        descending = held.descending if all(len(part.items) < 2 for part in parts) else None
        return Held(list, items, held.ordered and all(part.ordered for part in parts), descending)

    def one(self, value: Any, condition: Any = True) -> Held:
        present = self._builder.truth(condition)
        return Held(list, () if present is False else (Item(value, present),), True)

    def _convert(self, kind: type, held: Any) -> Any:
        return converted(held, kind) if type(held) is Held else NotImplemented

    def _read(self, read: Any, held: Any, *others: Any, **named: Any) -> Any:
        """Call a function that only goes through the items, whatever holds them."""
        if type(held) is not Held:
            return NotImplemented
        items = self._builder.gathered(Held(list, held.items, held.ordered))
        if others or named:
            return self._call(read, items, *others, **named)
        result = self._builder.apply(self._builder.code(LIBRARY[read]), items)
        if counted(self._play, result):
            # It cannot fail, so it need not be worked out just to check that.
            self._builder.pending[-1][result] = False
        return result

    def _next(self, held: Any, *default: Any) -> Any:
        if type(held) is not Held or held.kind is not Iterator:
            return NotImplemented
        if not default and not held.ordered:
            return self.item(replace(held, kind=list), 0)
        return self._builder.run(
            "next(iter(_0), *_1)", replace(held, kind=list), container(list, list(map(Item, default)), True)
        )

    def _sorted(self, held: Any, *, key: Any = None, reverse: Any = False) -> Any:
        """Cards stay apart, each with its key, so that only what is read of them later is put in order."""
        if type(held) is not Held or held.ordered or not held.has_cards or type(reverse) is not bool:
            return self._read(sorted, held, key=key, reverse=reverse)
        keys = self._keys(held, key)
        items = [item._replace(key=by.value) for item, by in zip(held.items, keys.items, strict=True)]
        return Held(list, tuple(items), False, reverse)

    def _keys(self, held: Held, key: Any) -> Held:
        builder = self._builder
        by = builder.code(sort_key)
        return self.each(
            held, lambda item: self.one(builder.apply(by, self._call(key, item) if key else item))
        )

    def item(self, held: Held, index: int) -> Any:
        if held.kind not in (list, tuple):
            return NotImplemented
        if held.ordered and held.is_certain:
            return held.items[index].value
        if held.ordered:
            return NotImplemented
        self._builder.run("range(_0)[_1]", self._builder.length(held), index)
        if held.descending is None:
            return OneOf(held, self._builder.any_of)
        keys = Held(list, tuple(Item(key, present) for _, present, key in held.items), False)
        return self._with_key(
            held, keys, self._builder.run("sorted(_0, reverse=_1)[_2]", keys, held.descending, index)
        )

    def for_each_case(self, trace: Callable[..., Any], values: Sequence[Any]) -> Any:
        """Trace something on values, one of which is a `OneOf`."""
        at = [type(value) for value in values].index(OneOf)

        def result(item: Any) -> Held:
            found = trace(*values[:at], item, *values[at + 1 :])
            return self.one(
                replace(found, kind=list) if type(found) is Held and found.kind is Iterator else found
            )

        with self._play.on_trial():
            return values[at].pick(self.each(values[at].held, result))

    def in_any_order(self, pair: Held, trace: Callable[[Held], Sequence[Held]]) -> list[Held]:
        """Trace something on each order of a few items. Each list that it gives has at most one item."""
        builder, joined = self._builder, []
        with self._play.on_trial():
            orders = [trace(Held(pair.kind, items, True)) for items in itertools.permutations(pair.items)]
        for lists in zip(*orders, strict=True):
            if any(len(held.items) > 1 for held in lists):
                raise Unsuited("the order of a subset may matter")
            whole = builder.any_of(
                Held(list, tuple(Item(Held(list, held.items, True)) for held in lists), False)
            )
            joined.append(self.one(builder.unchecked(partial(builder.run, "_0[0]", whole)), whole))
        return joined

    def _zip(self, *lists: Any, strict: Any = False) -> Any:
        helds = [held for held in map(as_held, lists) if held and held.ordered and held.is_certain]
        if len(helds) < len(lists) or type(strict) is not bool:
            return NotImplemented
        rows = zip(*(held.items for held in helds), strict=strict)
        return Held(Iterator, tuple(Item(container(tuple, row, True)) for row in rows), True)

    def _product(self, *lists: Any) -> Any:
        helds = [held for held in map(as_held, lists) if held and held.is_certain]
        if len(helds) < len(lists):
            return NotImplemented
        rows = itertools.product(*(held.items for held in helds))
        return Held(
            Iterator,
            tuple(Item(container(tuple, row, True)) for row in rows),
            all(held.ordered for held in helds),
        )

    def _map(self, function: Any, held: Any, *others: Any) -> Any:
        if type(held) is not Held or others:
            return NotImplemented
        with self._play.on_trial():
            return replace(self.each(held, lambda item: self.one(self._call(function, item))), kind=Iterator)

    def _filter(self, function: Any, held: Any) -> Any:
        if type(held) is not Held:
            return NotImplemented
        with self._play.on_trial():
            kept = self.each(held, lambda item: self.one(item, self._call(function or bool, item)))
        return replace(kept, kind=Iterator)

    def _extreme(self, best: Any, held: Any, *others: Any, **named: Any) -> Any:
        if type(held) is not Held or others:
            return NotImplemented
        builder = self._builder
        if "key" not in named and not held.has_cards:
            return self._call(best, builder.extreme(best, held), **named)
        has_lists = any(type(value) is Held and value.kind is list for value, *_ in held.items)
        if held.ordered or not (held.has_cards or has_lists) or "default" in named:
            return self._read(best, held, **named)
        keys = self._keys(held, named.get("key"))
        return self._with_key(held, keys, builder.run("_0[0]", builder.extreme(best, keys)))

    def _with_key(self, held: Held, keys: Held, wanted: Any) -> OneOf:
        """Any of the items that have some key."""
        builder = self._builder

        def pick(results: Held) -> Any:
            tied = []
            for result, key in zip(results.items, keys.items, strict=True):
                has_it = self._play.branch(
                    key.present, partial(builder.run, "_0 == _1", key.value, wanted), lambda: False
                )
                tied.append(Item(result.value, has_it))
            return builder.any_of(Held(list, tuple(tied), False))

        return OneOf(held, pick)

    def _subsets(self, outer: type, inner: type, held: Any, size: Any) -> Any:
        if type(held) is not Held or type(size) is not int or (inner is Hand and held.kind is not Hand):
            return NotImplemented
        if comb(len(held.items), size) > _MOST_SUBSETS:
            raise Unsuited("there are too many subsets")
        subsets = []
        for items in itertools.combinations(held.items, size):
            conditions = Held(
                list, tuple(Item(present) for _, present, _ in items if present is not True), False
            )
            subset = container(inner, [Item(value) for value, *_ in items], held.ordered or not items)
            present = self._builder.run("bool(_0)", self._call(all, conditions)) if conditions.items else True
            subsets.append(Item(subset, present))
        return container(outer, subsets, held.ordered)

    def copies(self, held: Held, wanted: Any) -> Any:
        """What `in` counts. It takes a function for a card like any other."""
        return self._count(False, held, wanted)

    def _count(self, may_test: bool, held: Held, wanted: Any = ANY_CARD, /, **attributes: Any) -> Any:
        if held.kind is Iterator or (held.kind is not Hand and (attributes or wanted is ANY_CARD)):
            return NotImplemented
        run, play = self._builder.run, self._play
        if type(wanted) is OneOf and not wanted.held.has_cards:
            wanted = wanted.as_term()
        if play.is_ambiguous(wanted):
            return play.in_each_case(wanted, partial(self._count, may_test, held, **attributes))
        if name := next((name for name, value in attributes.items() if play.is_ambiguous(value)), None):
            return play.in_each_case(
                attributes[name],
                lambda case: self._count(may_test, held, wanted, **attributes | {name: case}),
            )

        def test(item: Any) -> Any:
            if held.kind is not Hand:
                return run("[_0].count(_1)", item, wanted)
            if may_test and (isinstance(wanted, Symbol) or callable(wanted)):
                return self._call(wanted, item)
            code = self._builder.code(_passes if may_test else matches)
            return wanted is ANY_CARD or self._builder.apply(code, item, wanted)

        def passing(item: Any) -> Held:
            passes = self._builder.truth(test(item))
            for name, value in attributes.items():
                has = partial(run, f"bool(_0.{name} == _1)", item, value)
                passes = self._play.branch(passes, has, lambda: False)
            return self.one(0, passes)

        return self._builder.length(self.each(held, passing))

    def add(self, left: Any, right: Any) -> Any:
        kinds = {_kind_of(left), _kind_of(right)}
        if Hand in kinds:
            first, second = _cards_of(left), _cards_of(right)
        else:
            first, second = (as_held(left), as_held(right)) if kinds in ({list}, {tuple}) else (None, None)
        if not (first and second):
            return NotImplemented
        kind = Hand if Hand in kinds else first.kind
        return container(kind, first.items + second.items, first.ordered and second.ordered)

    def subtract(self, left: Any, right: Any) -> Any:
        """Cards that were drawn are taken out of a hand by their slots."""
        hand, gone = as_held(left), _cards_of(right)
        if not (hand and hand.kind is Hand and gone and gone.is_certain):
            return NotImplemented
        items = list(hand.items)
        for card, *_ in gone.items:
            places = [at for at, item in enumerate(items) if item.value is card and item.present is True]
            if not places:
                return NotImplemented
            del items[places[0]]
        # Of equal cards the real hand may lose another, which changes only its order.
        return container(Hand, items, ordered=not items)


def _passes(card: Any, wanted: Any) -> Any:
    return CardTest(wanted, is_function=callable(wanted))(card)


def _kind_of(value: Any) -> type:
    return value.kind if type(value) is Held else value.__class__


def _cards_of(value: Any) -> Held | None:
    """What `+` and `-` on a hand take a value for."""
    if _kind_of(value) in (Hand, list, Iterator):
        return as_held(value)
    if is_card(value) or (is_real(value) and value.__class__.__hash__ and not hasattr(value, "__next__")):
        return Held(Hand, (Item(value),), True)
    return None
