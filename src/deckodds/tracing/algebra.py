"""What is done to two sets, or two `Counter`s, when one of them at least is keyed by stand-ins."""

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from deckodds.cards.hand import Hand
from deckodds.tracing.foreign import foreign, reaches
from deckodds.tracing.maps import MISSING, HeldMap, Map, MapValues, make_map, without_repeats
from deckodds.tracing.order import Pending, are_of_one_type, in_order, is_fit_key, listed
from deckodds.tracing.run import Run, current
from deckodds.tracing.standin import StandIn, lift

SETS = frozenset([set, frozenset])
OPERATORS = ("BitOr", "BitAnd", "BitXor", "Sub")


def _is_set(value: Any) -> bool:
    return _kind(value) in SETS


def _kind(value: Any) -> type:
    return value.kind if isinstance(value, Map) else type(value)


def are_sets(left: Any, right: Any) -> bool:
    """Whether both are sets, and one at least is a map."""
    return (isinstance(left, Map) or isinstance(right, Map)) and _is_set(left) and _is_set(right)


def combined(name: str, left: Any, right: Any, in_place: bool = False) -> Any:
    """`|`, `&`, `^` or `-`."""
    items = _members(right, left)
    if not (in_place and _kind(left) is set):
        left = _new_set(_kind(left), _members(left, right), _the_map(left, right))
    elif not isinstance(left, Map) and current().abstraction.ordered_sets:
        # The order of a real set depends on just how it was filled.
        right.give_up()
    if name == "BitAnd":
        mine = _members(left, right)
        if not are_of_one_type(mine + items):
            _the_map(right, left).give_up()
        items = [item for item in mine if not _has(right, item)]
    for item in items:
        _put(left, item, name == "BitOr" or (name == "BitXor" and not _has(left, item)))
    return left


def compared(comparison: Callable[[int, int], bool], left: Any, right: Any) -> bool:
    """If one set is within the other, they compare as their sizes do. If not, only `!=` holds."""
    sizes = [each.size() if isinstance(each, Map) else len(each) for each in (left, right)]
    if_unrelated = comparison is operator.ne
    if comparison(*sizes) == if_unrelated or _in_common(left, right) == min(sizes):
        return comparison(*sizes)
    return if_unrelated


def _in_common(left: Any, right: Any) -> int:
    """Stand-ins are looked up in the other set, since looking up a real key would tell it from the rest."""
    if type(right) is HeldMap or not isinstance(left, Map):
        left, right = right, left
    if not isinstance(right, Map):
        _members(right, left)
    return sum([_has(right, item) for item in _members(left, right)])


_METHODS: dict[str, Callable[[Any, Any], Any]] = {
    "union": partial(combined, "BitOr"),
    "intersection": partial(combined, "BitAnd"),
    "difference": partial(combined, "Sub"),
    "symmetric_difference": partial(combined, "BitXor"),
    "issubset": partial(compared, operator.le),
    "issuperset": partial(compared, operator.ge),
    "isdisjoint": lambda left, right: not _in_common(left, right),
}
READING, UPDATING = tuple(_METHODS), ("update", "difference_update")
"""The methods of a set that take any collection."""


def method(name: str, owner: Any, /, *others: Any) -> Any:
    """One of those, if the set or else its one argument is a map."""
    if name in UPDATING:
        for items in others:
            for item in arriving(owner, items):
                _put(owner, item, name == "update")
        return None
    (items,) = others if len(others) == 1 else owner.give_up()
    if not _is_set(items):
        found = arriving(owner, items)
        # The method might not read an iterator to its end.
        items = owner.give_up() if isinstance(found, Iterator) else _new_set(set, found, owner)
    return _METHODS[name](owner, items)


def arriving(target: Any, items: Any) -> Any:
    """The items for a method of `target`: an iterator if they are made one by one, and else a list."""
    run: Run = current()
    origin = run.origin_of(items.source if type(items) is Pending else items)
    follows_target = items is not target and type(items) not in (list, tuple, Hand) and reaches(items, target)
    if type(items) is Pending and (origin is None or follows_target):
        return items.generator()
    if follows_target or (origin is None and not hasattr(items, "__len__")):
        return iter(in_order(items))
    try:
        found, origin = listed(items)
    except Exception:
        if origin is None:
            raise
        # Some items would have arrived before the error.
        run.keep_order(origin)
    if origin and not are_of_one_type(found):
        run.keep_order(origin)
    return run.unordered(found, origin)


def count_into(counter: Any, key: Any, copies: int = 1) -> None:
    if isinstance(counter, Map):
        counter.put(key, _whole(counter, counter.item(key)) + copies)
    elif type(key) is StandIn:
        make_map(counter, key)
    else:
        held = counter[key]
        counter[key] = held + copies if type(held) is int else foreign(operator.add, held, copies)


def add_counts(left: Any, right: Any) -> Any:
    """`+=`, which would drop the counts that are not positive."""
    keys = _members(right, left)
    if not isinstance(left, Map):
        return make_map(left, keys[0]) if keys and type(keys[0]) is StandIn else right.give_up()
    counts = right.values() if isinstance(right, Map) else [right[key] for key in keys]
    for key, copies in zip(keys, counts, strict=True):
        count_into(left, key, _whole(left, copies))
    if any(_whole(left, count) <= 0 for count in listed(without_repeats(MapValues(left)))[0]):
        left.give_up()
    return left


def _whole(counter: Map, count: Any) -> int:
    return count if type(count) is int else counter.give_up()


def _the_map(first: Any, second: Any) -> Any:
    return first if isinstance(first, Map) else second


def _members(items: Any, other: Any) -> list[Any]:
    found = listed(items)[0]
    return found if all(map(is_fit_key, found)) else _the_map(items, other).give_up()


def _has(items: Any, item: Any) -> bool:
    if isinstance(items, Map):
        return items.get(item) is not MISSING
    return bool(lift(item, items.__contains__)) if type(item) is StandIn else item in items


def _put(target: Any, item: Any, is_member: bool) -> None:
    if isinstance(target, Map):
        target.put(item, True if is_member else MISSING)
    elif type(item) is StandIn:
        make_map(target, item)
    else:
        (target.add if is_member else target.discard)(item)


def _new_set(kind: type, items: Iterable[Any], source: Map) -> HeldMap:
    run: Run = current()
    return source.give_up() if run.foreign or None in run.abstraction.real_maps else HeldMap.of(kind, items)
