"""Freezing and thawing values that hold cards: stand-ins, decks, maps, and containers in no known order."""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from types import CellType
from typing import Any, ClassVar

from deckodds.cards.deck import Deck
from deckodds.cards.hand import Hand
from deckodds.tracing.abstraction import Origin, Site
from deckodds.tracing.freeze import Freezer, UnfreezableError, is_constant
from deckodds.tracing.maps import ColumnMap, HeldMap, MapItems, MapKeys, MapValues, PileInMap, Unmade
from deckodds.tracing.order import Tied
from deckodds.tracing.piles import Pool, TracedPile
from deckodds.tracing.run import Run
from deckodds.tracing.schemes import Scheme
from deckodds.tracing.standin import Mark, StandIn, View
from deckodds.tracing.summary import Summary
from deckodds.tracing.thaw import Frozen, Thawer
from deckodds.tracing.values import ATOMS, is_plain

_IMMUTABLE = (Hand, tuple, frozenset)


class CardFreezer(Freezer):
    def __init__(self, run: Run, order: Sequence[Mark] | None = None) -> None:
        """Marks that nothing else tells apart are met in this `order`, or if it is empty by their numbers.

        Without one, items with marks are left unsorted. That will do for finding what a value can reach.
        """
        super().__init__(run.tracer.constants)
        self._run, self._order = run, order
        self.marks: dict[Mark, int] = {}
        """The marks met, numbered in that order."""
        self.pools: list[int] = []
        self.roles: dict[Mark, list[Any]] = defaultdict(list)
        """For each mark, the collections in no order that have it, each with the items that it is in."""
        self._collections = 0

    def fresh(self) -> Freezer:
        return CardFreezer(self._run, ())

    def contents_of(self, cells: Sequence[CellType]) -> Frozen:
        return self.each(cells), self.cell_contents()

    def _sorted(self, items: Sequence[Any]) -> tuple[Frozen, ...] | None:
        """The items frozen in a canonical order, if they are simple enough to have one."""
        if ATOMS.issuperset(map(type, items)):
            return tuple(sorted(self.each(items), key=self.constants.ranks.__getitem__))
        if all(type(item) is StandIn for item in items):
            parts = [(item,) for item in items]
        else:
            parts = [
                item if type(item) is tuple and StandIn in map(type, item) else (item,) for item in items
            ]
            if not all(type(part) is StandIn or self._is_constant(part) for each in parts for part in each):
                return None
        return self.each([items[place] for place in self._placed(parts)])

    def _placed(self, items: Sequence[tuple[Any, ...]]) -> Sequence[int]:
        """The places of some items in a canonical order. Each is made of stand-ins and constants."""
        ranks, last = self.constants.ranks, len(self.numbers) + len(self.marks)
        by_mark: dict[Mark | None, list[tuple[list[int], int, int]]] = defaultdict(list)
        for place, item in enumerate(items):
            mark, shape = None, []
            for part in item:
                mark = mark or (part.mark if type(part) is StandIn else None)
                shape.append(part.view.number if type(part) is StandIn else ~ranks[self.freeze(part)])
            if mark and self._order is None:
                return range(len(items))
            by_mark[mark].append((shape, self.numbers.get(id(item[0]), last), place))
        self._collections += 1
        keys: dict[Mark | None, tuple[Any, ...]] = {None: (-1,)}
        for mark, held in by_mark.items():
            held.sort()
            if mark and self._run.abstraction.ordered:
                keys[mark] = (mark.index,)
            elif mark:
                # Keys in no order go by the items that they have here, whichever was drawn first.
                self.roles[mark].append(role := (self._collections, -len(held), [each[0] for each in held]))
                keys[mark] = (
                    self.marks.get(mark, last),
                    role,
                    self._order.index(mark) if self._order else mark.index,
                )
        return [each[2] for mark in sorted(by_mark, key=keys.__getitem__) for each in by_mark[mark]]

    def _is_constant(self, value: Any) -> bool:
        return is_plain(value) or id(value) in self.constants.by_id

    def _items(
        self, value: Any, origin: Origin | None, would_be: Origin | None
    ) -> tuple[Frozen, Origin | None]:
        """A container's items, and why their order is unknown, or `would_be` if they are sorted."""
        items = list(value)
        if len(items) < 2:
            return self.each(items), None
        if (origin or would_be) and (parts := self._sorted(items)) is not None:
            return parts, would_be or origin
        return self.each(items), origin

    def _site_origin(self, value: Any, site: Site | None) -> Origin | None:
        abstraction = self._run.abstraction
        is_kept = (
            abstraction.keeps_order or site in abstraction.ordered_sites or id(value) in self._run.iterated
        )
        return None if site is None or is_kept else ("site", site)

    def _list(self, value: list[Any]) -> Frozen:
        if id(value) in self._run.summaries:
            return self.freeze(self._run.summaries[id(value)])
        self.remember(value)
        site = self._run.site_of(value)
        return (
            CardThawer.filled,
            list,
            site,
            *self._items(value, self._run.flag_of(value), self._site_origin(value, site)),
        )

    def _dict(self, value: dict[Any, Any]) -> Frozen:
        if getattr(value, "__dict__", None):
            return self._instance(value)
        self.remember(value)
        site, origin = self._run.site_of(value), self._run.flag_of(value)
        keys, would_be = list(value), self._site_origin(value, site)
        if len(keys) > 1 and (origin or would_be) and all(map(self._is_constant, keys)):
            keys.sort(key=lambda key: self.constants.ranks[self.freeze(key)])
            origin = would_be or origin
        factory = self.each([value.default_factory] if type(value) is defaultdict else [])
        contents = self.each(keys), self.each(map(value.__getitem__, keys))
        return CardThawer.mapping, type(value), site, origin if len(keys) > 1 else None, factory, *contents

    def _set(self, value: set[Any] | frozenset[Any]) -> Frozen:
        if id(value) in self._run.summaries:
            return self.freeze(self._run.summaries[id(value)])
        run, origin = self._run, self._run.origin_of(value)
        if run.abstraction.ordered_sets and not origin and not self._can_be_refilled(value):
            raise UnfreezableError("a set whose order it reads")
        if type(value) is set:
            self.remember(value)
        parts, origin = self._items(value, origin, None)
        frozen = (
            CardThawer.filled,
            type(value),
            run.site_of(value),
            parts,
            origin if run.abstraction.ordered_sets else None,
        )
        return self._immutable(frozen)

    def _can_be_refilled(self, value: set[Any] | frozenset[Any]) -> bool:
        """Whether a set that is filled with the same items is laid out just as this one is.

        That is so if each item is in the slot that its hash names, and none has ever been taken out.
        """
        twin = type(value)(list(value))
        extra = sys.getsizeof(value) - sys.getsizeof(type(value)())
        slots = [hash(item) % (extra // (2 * tuple.__itemsize__) or 8) for item in value]
        may_have_shrunk = type(value) is set and self._run.tracer.program.may_shrink_sets
        is_tidy = slots == sorted(set(slots)) and all(map(is_plain, value)) and not may_have_shrunk
        return is_tidy and sys.getsizeof(twin) == sys.getsizeof(value) and list(twin) == list(value)

    def _hand(self, hand: Hand) -> Frozen:
        would_be: Any = ("hand", len(hand)) if len(hand) > self._run.abstraction.in_order else None
        return self._immutable(
            (CardThawer.filled, Hand, None, *self._items(hand, self._run.flag_of(hand), would_be))
        )

    def _plain_tuple(self, value: tuple[Any, ...]) -> Frozen:
        origin = self._run.origin_of(value)
        if origin is None:
            return self._tuple(value)
        return self._immutable((CardThawer.filled, tuple, None, *self._items(value, origin, None)))

    def _immutable(self, frozen: Frozen) -> Frozen:
        """A constant in place of the frozen form of a container, if neither it nor its items can change."""
        _, kind, _, parts, origin = frozen
        if kind not in _IMMUTABLE or not all(map(is_constant, parts)):
            return frozen
        if not self.constants.has(frozen):
            made = self.constants.equal(frozen, kind(Thawer().each(parts))).value
            if origin:
                self.constants.origins[id(made)] = origin
        return self.constants.equal(frozen, None)

    def _unordered_iterator(self, iterator: Any) -> Frozen:
        if origin := self._run.flag_of(iterator):
            self._run.keep_order(origin)
        return self._list_iterator(iterator)

    def _mark(self, mark: Mark | None) -> int | None:
        return mark and self.marks.setdefault(mark, len(self.marks))  # type: ignore[return-value]

    def _stand_in(self, value: StandIn) -> Frozen:
        if value.view.is_card:
            self.remember(value)
        return CardThawer.stand_in, value.view, self._mark(value.mark)

    def _tied(self, value: Tied) -> Frozen:
        return CardThawer.tied, self._sorted(value.candidates) or self.each(value.candidates), value.origin

    def _held_map(self, value: HeldMap) -> Frozen:
        self.remember(value)
        leads_to = [self.constants.ranks[self.fresh().freeze(each)] for each in value.contents]
        places = self._placed(list(zip(value.keys, leads_to, strict=True)))
        parts = (self.each([held[place] for place in places]) for held in (value.keys, value.contents))
        return CardThawer.held_map, value.kind, value.origin[1], value.factory, value.fixed_keys, *parts

    def _column_map(self, value: ColumnMap) -> Frozen:
        self.remember(value)
        pools = self.each((value.pool, value.source))
        keys = sorted(value.others, key=lambda key: self.constants.ranks[self.freeze(key)])
        others = self.each(keys), self.each(map(value.others.get, keys))
        return CardThawer.column_map, value.kind, value.origin[1], pools, *others

    def _summary(self, value: Summary) -> Frozen:
        self.remember(value)
        ends = self.each(value.head), self.each(value.tail)
        frozen = CardThawer.summary, value.scheme, value.kind, value.images, *ends, value.totals()
        self._run.frozen_summaries[id(frozen)] = frozen, value
        return frozen

    def _map_values(self, value: MapValues) -> Frozen:
        return Thawer.call, self.freeze(type(value)), (self.freeze(value.map),)

    def _deck(self, deck: Deck) -> Frozen:
        self.remember(deck)
        return CardThawer.deck, self.freeze(deck._pile)

    def _pool(self, pool: Pool) -> Frozen:
        self.remember(pool)
        self.pools.append(pool.number)
        return CardThawer.pool, pool.away

    def _pile(self, pile: TracedPile) -> Frozen:
        return CardThawer.pile, self.freeze(pile.pool), pile.dealt

    def _pile_in_map(self, pile: PileInMap) -> Frozen:
        return CardThawer.pile_in_map, self.freeze(pile.map), self._mark(pile.mark or pile.map.give_up())

    handlers: ClassVar[dict[Any, Any]] = {
        **Freezer.handlers,
        list: _list,
        dict: _dict,
        Counter: _dict,
        defaultdict: _dict,
        set: _set,
        frozenset: _set,
        tuple: _plain_tuple,
        type(iter([])): _unordered_iterator,
        Hand: _hand,
        StandIn: _stand_in,
        Tied: _tied,
        HeldMap: _held_map,
        ColumnMap: _column_map,
        MapValues: _map_values,
        MapKeys: _map_values,
        MapItems: _map_values,
        Unmade: lambda _, unmade: unmade.give_up(),
        Summary: _summary,
        Deck: _deck,
        Pool: _pool,
        TracedPile: _pile,
        PileInMap: _pile_in_map,
    }


class CardThawer(Thawer):
    def __init__(self, run: Run, marks: Sequence[Mark], first_pool: int) -> None:
        super().__init__()
        self._run, self._marks, self._next_pool = run, marks, first_pool

    def iterated(self, container: Any) -> Any:
        if origin := self._run.origin_of(container):
            self._run.keep_order(origin)
        self._run.iterated[id(container)] = container
        return container

    def _noted(self, made: Any, site: Site | None, origin: Origin | None) -> Any:
        if site:
            self._run.sites[id(made)] = site, made
        return self._run.unordered(made, origin) if origin else made

    def filled(self, kind: type, site: Site | None, parts: Frozen, origin: Origin | None) -> Any:
        if kind in _IMMUTABLE:
            return self._noted(kind(self.each(parts)), site, origin)
        made = self._noted(self.remember(kind()), site, origin)
        (made.extend if kind is list else made.update)(self.each(parts))
        return made

    def mapping(
        self, kind: type, site: Site, origin: Origin, factory: Frozen, keys: Frozen, values: Frozen
    ) -> Any:
        made = self._noted(self.remember(kind()), site, origin)
        for each in factory:
            made.default_factory = self.thaw(each)
        dict.update(made, zip(self.each(keys), self.each(values), strict=True))
        return made

    def stand_in(self, view: View, mark: int | None) -> Any:
        made = StandIn(view, None if mark is None else self._marks[mark])
        return self.remember(made) if view.is_card else made

    def tied(self, candidates: Frozen, origin: Origin) -> Tied:
        return Tied(self.each(candidates), origin)

    def held_map(
        self, kind: type, site: Site, factory: type, fixed_keys: Any, keys: Frozen, contents: Frozen
    ) -> Any:
        made = self.remember(HeldMap(kind, site, factory))
        made.fixed_keys, made.keys, made.contents = fixed_keys, self.each(keys), self.each(contents)
        return made

    def column_map(self, kind: type, site: Site, pools: Frozen, keys: Frozen, values: Frozen) -> Any:
        made = self.remember(ColumnMap(kind, site, Pool(0), None))
        made.pool, made.source = self.each(pools)
        made.others = dict(zip(self.each(keys), self.each(values), strict=True))
        return made

    def summary(
        self, scheme: Scheme, kind: type, images: Any, head: Frozen, tail: Frozen, totals: tuple[int, ...]
    ) -> Any:
        made = self.remember(Summary(scheme, kind, images))
        made.head, made.tail, made.base = self.each(head), self.each(tail), totals
        return made

    def deck(self, pile: Frozen) -> Any:
        made = self.remember(Deck.__new__(Deck))
        made._pile = self.thaw(pile)
        return made

    def pile(self, pool: Frozen, dealt: int | None) -> TracedPile:
        return TracedPile(self._run, self.thaw(pool), dealt)

    def pile_in_map(self, map: Frozen, mark: int) -> PileInMap:
        return PileInMap(self.thaw(map), self._marks[mark], 0)

    def pool(self, away: int) -> Any:
        self._next_pool += 1
        return self.remember(Pool(self._next_pool - 1, away))
