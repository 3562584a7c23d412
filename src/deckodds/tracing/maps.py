"""Sets, dicts and lists that are keyed by stand-ins, as `seen.add(card.rank)` and `piles[card.rank]` need.

They do the few things that games mostly want. Asked for anything else, they have their site make real ones.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from copy import copy
from typing import Any, NoReturn

from deckodds.cards.deck import Deck
from deckodds.cards.hand import Hand
from deckodds.model.effects import Entries, Get, MarkKey, NewMap, Put
from deckodds.tracing.abstraction import Origin, Site
from deckodds.tracing.foreign import real
from deckodds.tracing.order import Pending, is_fit_key
from deckodds.tracing.piles import Pool, TracedPile
from deckodds.tracing.run import Run, Unlisted, current
from deckodds.tracing.standin import Mark, StandIn, View, lift
from deckodds.tracing.values import is_plain

MISSING: Any = object()
MAP_TYPES = (set, dict, Counter, defaultdict, list)
_COLLECTIONS = (list, set, Hand)


class Map(Unlisted):
    """A set is a map whose values are all `True`."""

    __slots__ = ("factory", "kind", "origin")

    def __init__(self, kind: type, origin: Origin, factory: type = int) -> None:
        self.kind, self.origin = kind, origin
        self.factory = factory
        """What makes the missing values of a `defaultdict` or a `Counter`."""

    def get(self, key: Any) -> Any:
        """The value of a key, or `MISSING`."""
        raise NotImplementedError

    def put(self, key: Any, value: Any) -> None:
        """Set the value of a key. `MISSING` takes the key out."""
        raise NotImplementedError

    def size(self) -> int:
        raise NotImplementedError

    def values(self) -> list[Any]:
        raise NotImplementedError

    def held(self) -> "HeldMap":
        """The map, for something that needs to have its keys at hand."""
        run: Run = current()
        run.abstraction.hold_map(self.origin[1])

    def give_up(self, *_: Any) -> NoReturn:
        run: Run = current()
        run.keep_order(self.origin)

    __hash__ = __eq__ = give_up

    def __bool__(self) -> bool:
        return self.size() > 0

    def item(self, key: Any) -> Any:
        """`self[key]`."""
        value = self.give_up() if self.kind in (set, frozenset) else self.get(key)
        if value is not MISSING:
            return value
        if self.kind is dict:
            raise self.missing(key)
        value = self.give_up() if self.kind is list else self.factory()
        if self.kind is defaultdict:
            self.put(key, value)
        return value

    def pop(self, key: Any, default: Any = MISSING, /) -> Any:
        value = self.get(key)
        if value is MISSING and default is MISSING:
            raise self.missing(key)
        self.put(key, MISSING)
        return default if value is MISSING else value

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        if (value := self.get(key)) is MISSING:
            self.put(key, value := default)
        return value

    def missing(self, key: Any) -> KeyError:
        """The error for a key that is absent. Rules that catch it could read the key from it."""
        error = KeyError(key)
        if type(key) is StandIn:
            current().views.last_error = error, key.view
        return error

    def _check(self, key: Any) -> None:
        if not is_fit_key(key):
            self.give_up()


class MapValues(Unlisted):
    """What `values()` gives, which follows later changes."""

    __slots__ = ("map", "origin")

    def __init__(self, map: Map) -> None:
        self.map, self.origin = map, map.origin

    def parts(self) -> list[Any]:
        return [self.map]

    def items_in_any_order(self) -> list[Any]:
        return self.map.values()

    def __bool__(self) -> bool:
        return bool(self.map)


class MapKeys(MapValues):
    """What `keys()` gives."""

    __slots__ = ()

    def items_in_any_order(self) -> list[Any]:
        return self.map.items_in_any_order()


class MapItems(MapValues):
    """What `items()` gives."""

    __slots__ = ()

    def items_in_any_order(self) -> list[Any]:
        return list(zip(self.map.items_in_any_order(), self.map.values(), strict=True))


class HeldMap(Map):
    """A map that holds its stand-ins itself, and compares them.

    It is made by `set(…)` or `Counter(…)`, or for a dict or a list of piles that the rules fill.
    """

    __slots__ = ("contents", "fixed_keys", "keys")

    def __init__(self, kind: type, site: Site | None = None, factory: type = int) -> None:
        super().__init__(kind, ("map", site), factory)
        self.keys: list[Any] = []
        self.contents: list[Any] = []
        self.fixed_keys: frozenset[Any] = frozenset()
        """If it began with an empty list for each of some keys, those. Each is made when asked for."""

    @classmethod
    def like(cls, container: Any, site: Site) -> "HeldMap":
        """One for a container that is new, and empty or made of new empty lists."""
        made = cls(type(container), site, getattr(container, "default_factory", int))
        items = dict(enumerate(container)) if made.kind is list else container
        is_blank = site[3] and all(type(value) is list and not value for value in items.values())
        if made.factory not in (int, *_COLLECTIONS) or (items and not is_blank):
            made.give_up()
        for key in items:
            made._check(key)
        made.fixed_keys = frozenset(items)
        return made

    @classmethod
    def of(cls, kind: type, items: Iterable[Any]) -> "HeldMap":
        made = cls(kind)
        for item in items:
            made.put(item, made.item(item) + 1 if kind is Counter else True)
        return made

    def parts(self) -> list[Any]:
        return [self.keys, self.contents]

    def held(self) -> "HeldMap":
        return self.give_up() if self.fixed_keys else self

    def clear(self) -> None:
        self.keys.clear()
        self.contents.clear()

    def copy(self) -> "HeldMap":
        made = HeldMap(self.kind, self.origin[1], self.factory)
        made.keys, made.contents = list(self.keys), list(self.contents)
        return made

    def _find(self, key: Any) -> int | None:
        self._check(key)
        return next((place for place, held in enumerate(self.keys) if held == key), None)

    def get(self, key: Any) -> Any:
        place = self._find(key)
        if place is None and self._is_fixed(key):
            self.put(key, [])
            place = -1
        return MISSING if place is None else self.contents[place]

    def _is_fixed(self, key: Any) -> bool:
        if type(key) is StandIn and self.fixed_keys:
            return bool(lift(key, self.fixed_keys.__contains__, self.fixed_keys))
        return bool(self.fixed_keys) and key in self.fixed_keys

    def put(self, key: Any, value: Any) -> None:
        place = self._find(key)
        if (self.fixed_keys or self.kind is list) and (value is MISSING or not self._is_fixed(key)):
            self.give_up()
        if place is None:
            self.keys += [key] * (value is not MISSING)
            self.contents += [value] * (value is not MISSING)
        elif value is MISSING:
            del self.keys[place], self.contents[place]
        else:
            self.contents[place] = value

    def size(self) -> int:
        return len(self.fixed_keys or self.keys)

    def values(self) -> list[Any]:
        return self.contents + [Unmade(self)] * (self.size() - len(self.keys))

    def items_in_any_order(self) -> list[Any]:
        return self.values() if self.kind is list else list(self.held().keys)


class Unmade(Map):
    """One of the empty lists that a map has still to make. It can be read only until the map makes one."""

    __slots__ = ("_made", "_owner")

    def __init__(self, owner: HeldMap) -> None:
        super().__init__(list, owner.origin)
        self._owner, self._made = owner, len(owner.keys)

    get = put = Map.give_up  # type: ignore[assignment]

    def parts(self) -> list[Any]:
        return []

    def size(self) -> int:
        return len(self.items_in_any_order())

    def items_in_any_order(self) -> list[Any]:
        return [] if len(self._owner.keys) == self._made else self.give_up()


class ColumnMap(Map):
    """A map whose entries lie in the columns of the decks, so that the canonical form sorts them too."""

    __slots__ = ("others", "pool", "source")

    def __init__(self, kind: type, site: Site, pool: Pool, source: Pool | None) -> None:
        super().__init__(kind, ("map", site))
        self.pool = pool
        self.source = source
        """If the values are face-down piles, the pool that they came from. The entries are their sizes."""
        self.others: dict[Any, Any] = {}
        """The items whose keys have no column."""

    @classmethod
    def of(cls, run: Run, container: Any, site: Site) -> "ColumnMap":
        kind, origin = type(container), ("map", site)
        if getattr(container, "default_factory", int) is not int:
            run.abstraction.hold_map(site)
        items = (
            dict(enumerate(container))
            if kind is list
            else dict.fromkeys(container, True)
            if kind is set
            else dict(container)
        )
        piles = [value._pile for value in items.values() if type(value) is Deck]
        source = piles[0].pool if piles and isinstance(piles[0], TracedPile) else None
        are_piles = site[3] and all(type(pile) is TracedPile and pile.pool is source for pile in piles)
        if (piles and not are_piles) or run.flag_of(container):
            run.keep_order(origin)  # type: ignore[arg-type]
        made = cls(kind, site, Pool(run.pools), source)
        entries = [0] * len(run.abstraction.key_numbers)
        value: Any
        for key, value in items.items():
            made._check(key)
            if key in run.abstraction.key_numbers:
                entries[run.abstraction.key_numbers[key]] = made._entry(
                    value._pile.dealt if source else value
                )
            else:
                made.others[key] = value
        run.ask(NewMap(tuple(entries) if any(entries) else ()))
        run.new_pool()
        return made

    def parts(self) -> list[Any]:
        return [self.others]

    def _entry(self, value: Any) -> int:
        if value is MISSING or self.kind is set:
            return int(value is not MISSING)
        if type(value) in _COLLECTIONS:
            current().abstraction.hold_map(self.origin[1])
        return int(current().tracer.entry_of(value)) if is_plain(real(value)) else self.give_up()

    def _value(self, entry: int, key: Any) -> Any:
        if not entry or self.kind is set:
            return True if entry else MISSING
        value = current().tracer.entry_values[entry - 1]
        if self.source is None:
            return value
        deck = Deck.__new__(Deck)
        deck._pile = PileInMap(self, key, value)
        return deck

    def _mark(self, key: Any) -> Mark | None:
        """The mark of a key, if it has a column."""
        run: Run = current()
        self._check(key)
        if type(key) is StandIn:
            if not key.view.is_key:
                run.abstraction.compare(key.view.by_card, {}, ordered=False)
            return key.mark
        if key not in run.abstraction.key_numbers:
            return None
        mark = run.mark(run.ask(MarkKey(run.abstraction.key_numbers[key])))
        run.number_marks()
        return mark

    def _cannot_hold(self, view: View) -> bool:
        """Such values need not become keys just to be looked for."""
        keys = view.abstraction.key_numbers
        return not view.is_key and not any(value in keys or value in self.others for value in view.values)

    def entry_at(self, mark: Mark) -> int:
        run: Run = current()
        if mark not in run.marks:
            # The test of a count is asking about a card that was not drawn.
            self.give_up()
        if (self.pool, mark) not in run.entries:
            run.entries[self.pool, mark] = run.ask(Get(self.pool.number, int(mark.index)))
        return run.entries[self.pool, mark]

    def put_at(self, mark: Mark, value: Any) -> None:
        run, entry = current(), self._entry(value)
        if mark not in run.marks:
            self.give_up()
        run.ask(Put(self.pool.number, int(mark.index), entry))
        run.entries[self.pool, mark] = entry

    def get(self, key: Any) -> Any:
        if type(key) is StandIn and key.view.is_inert and self._cannot_hold(key.view):
            return MISSING
        mark = self._mark(key)
        return self.others.get(key, MISSING) if mark is None else self._value(self.entry_at(mark), mark)

    def put(self, key: Any, value: Any) -> None:
        if self.source or (self.kind is list and (value is MISSING or self.get(key) is MISSING)):
            self.give_up()
        if mark := self._mark(key):
            self.put_at(mark, value)
        elif value is MISSING:
            self.others.pop(key, None)
        else:
            self.others[key] = value

    def item(self, key: Any) -> Any:
        if type(key) is not slice or self.kind is not list or self.source:
            return super().item(key)
        # A slice such as `counts[1:]` can be taken if it leaves out no place that has a column.
        run, places = current(), range(self.size())
        left_out = set(places).difference(places[key])
        if not left_out <= self.others.keys():
            self.give_up()
        others = [value for place, value in self.others.items() if place not in left_out]
        return run.unordered(others + self.values()[len(self.others) :], self.origin)

    def size(self) -> int:
        return len(self.others) + int(current().ask(Entries(self.pool.number, only_count=True)))

    def values(self, each_once: bool = False) -> list[Any]:
        entries = current().ask(Entries(self.pool.number, False, each_once))
        return [*self.others.values(), *(self._value(entry, None) for entry in entries)]

    def items_in_any_order(self) -> list[Any]:
        return self.values() if self.kind is list else self.held().keys


class _DistinctValues(MapValues):
    __slots__ = ()
    map: ColumnMap

    def items_in_any_order(self) -> list[Any]:
        return self.map.values(each_once=True)


def without_repeats(items: Any) -> Any:
    """The items for a reader such as `any` or `max`. Far fewer positions differ in which values a map has
    than in how often it has each. A comprehension may come between, since it is checked to change nothing.
    """
    if type(items) is Pending and (source := without_repeats(items.source)) is not items.source:
        items = copy(items)
        items.source = source
    elif type(items) is MapValues and type(items.map) is ColumnMap:
        return _DistinctValues(items.map)
    elif type(items) is ColumnMap and items.kind is list:
        return _DistinctValues(items)
    return items


class PileInMap(TracedPile):
    """A face-down pile whose size is an entry of a map. One without a mark can only be measured."""

    def __init__(self, map: ColumnMap, mark: Mark | None, size: int) -> None:
        assert map.source is not None
        self.run, self.pool, self.origin = current(), map.source, map.origin
        self.map, self.mark, self._size, self._acts = map, mark, size, current().acts

    @property
    def dealt(self) -> int:
        if self.mark is None:
            return self._size if self._acts == self.run.acts else self.map.give_up()
        return int(self.run.tracer.entry_values[self.map.entry_at(self.mark) - 1])

    @dealt.setter
    def dealt(self, size: int) -> None:
        self.map.put_at(self.mark or self.map.give_up(), size)

    def _isolate(self) -> None:
        self.map.give_up()


def make_map(container: Any, key: StandIn) -> NoReturn:
    """A real container is about to be keyed by a stand-in. Have its site make maps, or else use real keys."""
    run: Run = current()
    abstraction, site, view = run.abstraction, run.site_of(container), key.view
    is_settled = site in abstraction.real_maps or site in abstraction.maps or site in abstraction.held_maps
    if site is None or is_settled or run.traversing:
        view.tell_apart()
    if not view.is_inert or abstraction.reductions != "all":
        view.tell_apart()
    if not view.is_key:
        abstraction.compare(view.by_card, {}, ordered=False)
    abstraction.maps[site] = type(container)
    abstraction.changed()


def dealing_for(owner: Any, site: Site) -> Any:
    """What a container's items are dealt from. Only a deck's own `deal` is sure to make a new pile."""
    run: Run = current()
    is_deck = isinstance(owner, Deck) and type(owner).deal is Deck.deal
    if not is_deck and site not in run.abstraction.real_maps:
        run.keep_order(("map", site))
    return owner


def made(container: Any, site: Site, maker: Any = list) -> Any:
    """A container that has just been made for a variable. If `maker` is the user's, it may not be new."""
    is_new = maker in MAP_TYPES or getattr(maker, "__self__", None) is dict
    if not is_new or type(container) not in MAP_TYPES:
        return container
    run: Run = current()
    if run.abstraction.key_numbers and not run.foreign:
        if site in run.abstraction.maps:
            return ColumnMap.of(run, container, site)
        if site in run.abstraction.held_maps:
            return HeldMap.like(container, site)
    run.sites[id(container)] = site, container
    return container
