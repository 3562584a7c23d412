"""Our versions of the methods of lists, sets and dicts, and of the maps that take their place."""

import operator
from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from deckodds.cards.hand import Hand
from deckodds.tracing import algebra, operators, ranking
from deckodds.tracing.algebra import SETS
from deckodds.tracing.foreign import are_transparent, foreign, real
from deckodds.tracing.maps import (
    MISSING,
    ColumnMap,
    HeldMap,
    Map,
    MapItems,
    MapKeys,
    MapValues,
    make_map,
)
from deckodds.tracing.operators import DICTS
from deckodds.tracing.order import Pending, are_keys, as_written, in_order, listed, tied
from deckodds.tracing.readers import collected, has_counts, total, type_of
from deckodds.tracing.run import Run, current
from deckodds.tracing.standin import StandIn, lift
from deckodds.tracing.values import is_plain

Function = Callable[..., Any]


def _unseen(method: Any, /, *args: Any) -> Any:
    """A method that moves items without looking at them, or at their order."""
    return method(*args)


def _by_place(method: Any, /, *args: Any) -> Any:
    """A method that moves items by their places, without looking at them."""
    if origin := current().origin_of(method.__self__):
        current().keep_order(origin)
    return method(*real(args[:1]), *args[1:])


def _extend(method: Any, more: Any) -> None:
    operators.extended(method.__self__, more)


def _copy(method: Any) -> Any:
    run, made = current(), method()
    if type(made) is not list and (site := run.site_of(method.__self__)):
        # If the copy comes to be keyed by stand-ins, the original must be a map.
        run.sites[id(made)] = site, made
    return run.unordered(made, run.flag_of(method.__self__))


def _searched(method: Any, item: Any, /, *args: Any) -> Any:
    """`count`, `index` and `remove`."""
    run, items, name = current(), method.__self__, method.__name__
    if args or (name == "index" and run.origin_of(items)):
        return foreign(method, item, *args)
    if type(item) is StandIn and name != "remove" and is_plain(tuple(items)):
        return lift(item, method)
    if name == "remove" and run.origin_of(items) and len(set(map(type_of, items))) == 1:
        place = operators.place_of(items, item)
        if place is not None and (is_plain(items[place]) or type(items[place]) is StandIn):
            del items[place]
            return None
    if are_transparent(item, *items) and not (name == "remove" and run.origin_of(items)):
        return method(item)
    return foreign(method, item)


def _keyed(method: Any, key: Any, /, *args: Any) -> Any:
    """A method of a set or a dict that takes one key."""
    if type(key) is StandIn and method.__name__ == "get" and all(map(is_plain, args)):
        is_lasting = id(method.__self__) in current().tracer.lasting
        return lift(key, lambda value: method(value, *args), (method, repr(args)) if is_lasting else None)
    if type(key) is StandIn:
        make_map(method.__self__, key)
    return method(real(key, only_equality=True), *args)


def _between_sets(method: Any, /, *others: Any) -> Any:
    run, owner, name = current(), method.__self__, method.__name__
    if name in algebra.READING and len(others) == 1:
        has_stand_ins = type(others[0]) in (list, tuple, Hand) and StandIn in map(type, listed(others[0])[0])
        if algebra.are_sets(owner, other := collected(set, others[0]) if has_stand_ins else others[0]):
            return algebra.method(name, owner, other)
    if others and type(others[0]) is Pending:
        others = algebra.arriving(owner, others[0]), *others[1:]
    origin = run.flag_of(owner) or next(filter(None, map(run.origin_of, others)), None)
    result = method(*(_members(owner if name in algebra.UPDATING else None, items) for items in others))
    if type(result) is not bool and run.abstraction.ordered_sets:
        run.unordered(owner if result is None else result, origin)
    return result


def _members(target: Any, items: Any) -> Any:
    """An argument of a set's method, which may stop early in an iterator, or change what it gives."""

    def member(item: Any) -> Any:
        return make_map(target, item) if type(item) is StandIn else real(item, only_equality=True)

    if isinstance(items, Iterator):
        return map(member, in_order(items))
    found, origin = listed(items)
    found = list(map(member, found))
    if type(items) in SETS | DICTS:
        return items
    return current().keep_order(origin) if origin and not are_keys(found) else found


def update_counter(counter: Any, items: Any = None, /, **counts: Any) -> None:
    if counts or items is None or type(counter) not in (Counter, HeldMap, ColumnMap) or has_counts(items):
        foreign(Counter.update, counter, as_written(items), **counts)
        return
    run: Run = current()
    found = algebra.arriving(counter, items)
    for key in found:
        algebra.count_into(counter, key if type(key) is StandIn else real(key, only_equality=True))
    if type(counter) is Counter:
        run.unordered(counter, run.origin_of(found))


def most_common(counter: Any, n: Any = None) -> list[tuple[Any, Any]]:
    keys, origin = listed(counter)
    counts = real(counter.values() if isinstance(counter, Map) else list(counter.values()))
    pairs = sorted(zip(keys, counts, strict=True), key=operator.itemgetter(1), reverse=True)
    if origin:
        pairs = [(tied([key for key, other in pairs if other == count], origin), count) for _, count in pairs]
    return pairs if real(n) is None else pairs[: max(n, 0)]


def counter_total(counter: Any) -> Any:
    return total(sum, "Add", 0, MapValues(counter) if isinstance(counter, Map) else counter.values())


def _get(map: Map, key: Any, default: Any = None) -> Any:
    value = map.get(key)
    return default if value is MISSING else value


def _remove(map: Map, key: Any) -> None:
    map.pop(key)


def map_method(map: Map, name: str) -> Function:
    is_set, is_dict = map.kind is set, map.kind in DICTS
    if (map.kind in SETS and name in algebra.READING) or (is_set and name in algebra.UPDATING):
        return partial(algebra.method, name)
    known: dict[str, tuple[bool, Function]] = {
        "add": (is_set, _add),
        "discard": (is_set, _discard),
        "remove": (is_set, _remove),
        "update": (map.kind is Counter, update_counter),
        "clear": (is_set or is_dict, _clear),
        "copy": (is_set or is_dict, _copy_of_map),
        "get": (is_dict, _get),
        "pop": (is_dict, Map.pop),
        "setdefault": (is_dict, Map.setdefault),
        "values": (is_dict, MapValues),
        "keys": (is_dict, MapKeys),
        "items": (is_dict, MapItems),
        "total": (map.kind is Counter, counter_total),
        "most_common": (map.kind is Counter, most_common),
    }
    applies, method = known.get(name, (False, print))
    return method if applies else map.give_up()


def _add(map: Map, key: Any) -> None:
    map.put(key, True)


def _discard(map: Map, key: Any) -> None:
    map.put(key, MISSING)


def _clear(map: Map) -> None:
    map.held().clear()


def _copy_of_map(map: Map) -> Map:
    return map.held().copy()


MAP_READERS = algebra.method, update_counter
"""The methods of maps that may be given a comprehension that is `Pending`."""
OF_MAPS: tuple[Any, ...] = (
    *MAP_READERS,
    _add,
    _discard,
    _remove,
    _clear,
    _copy_of_map,
    _get,
    Map.pop,
    Map.setdefault,
    MapValues,
    MapKeys,
    MapItems,
    counter_total,
    most_common,
)

BUILT_IN: dict[tuple[type, str], Function] = {
    **{(list, name): _unseen for name in ("append", "clear")},
    **{(list, name): _by_place for name in ("pop", "insert", "reverse")},
    **{(deque, name): _unseen for name in ("append", "appendleft", "pop", "popleft", "clear")},
    **{(kind, name): _searched for kind in (list, tuple) for name in ("count", "index", "remove")},
    **{(kind, "copy"): _copy for kind in (list, dict, set)},
    **{(kind, name): _unseen for kind in DICTS for name in ("keys", "values", "items", "clear")},
    **{(kind, name): _keyed for kind in DICTS for name in ("get", "pop", "setdefault")},
    **{(set, name): _keyed for name in ("add", "discard", "remove")},
    **{(kind, name): _between_sets for kind in SETS for name in (*algebra.READING, *algebra.UPDATING)},
    (set, "clear"): _unseen,
    (list, "extend"): _extend,
    (deque, "extend"): lambda method, more: method(in_order(more)),
    (list, "sort"): lambda method, **kwargs: ranking.sort_in_place(method.__self__, **kwargs),
}
"""For built-in methods. Each is given the bound method, and then its arguments."""
