"""`sorted`, `min` and `max`. Of items in an unknown order, they are certain but for ties."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from deckodds.tracing.abstraction import Origin
from deckodds.tracing.foreign import foreign, reaches
from deckodds.tracing.maps import without_repeats
from deckodds.tracing.operators import callee, compare, tested
from deckodds.tracing.order import Traversal, is_lazy, listed, tied
from deckodds.tracing.run import Run, current
from deckodds.tracing.standin import StandIn, applied
from deckodds.tracing.summary import Summary
from deckodds.tracing.values import ATOMS

_NO_DEFAULT: Any = object()


class _Key:
    """A sort key that is compared through the hooks."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    def __lt__(self, other: "_Key") -> bool:
        return bool(tested(compare("Lt", self.value, other.value)))

    def __gt__(self, other: "_Key") -> bool:
        return bool(tested(compare("Gt", self.value, other.value)))


def _is_simple(key: Any) -> bool:
    """Whether such keys are totally ordered, if they can be compared at all."""
    kind = type(key)
    if kind is tuple or kind is list:
        return all(map(_is_simple, key)) and not current().origin_of(key)
    return kind is int or kind is str or kind is bool


def _keys(items: list[Any], origin: Origin | None, key: Any) -> tuple[list[Any], bool]:
    """Something to compare for each item, and whether Python can do so by itself."""
    if key is not None:
        function = callee(key)
        items = [function(item) for item in (Traversal(key).through(items, origin) if origin else items)]
    are_simple = all(map(_is_simple, items))
    return items if are_simple else list(map(_Key, items)), are_simple


def _ties(keys: Sequence[Any], are_simple: bool, origin: Origin) -> list[list[int]]:
    """The places of the keys, in ascending groups that are level."""
    run: Run = current()
    try:
        groups: list[list[int]] = []
        for place in sorted(range(len(keys)), key=keys.__getitem__):
            if groups and not keys[groups[-1][0]] < keys[place]:
                groups[-1].append(place)
            else:
                groups.append([place])
        levels = (
            []
            if are_simple
            else [(level, keys[place]) for level, group in enumerate(groups) for place in group]
        )
        # Keys such as sets, or those of a user's own class, need not be in any one order.
        is_ranking = all(
            (key < other) == (level < other_level) == (other > key)
            for level, key in levels
            for other_level, other in levels
            if key is not other
        )
    except Exception:
        is_ranking = False
    return groups if is_ranking else run.keep_order(origin)


def ranked(items: list[Any], origin: Origin | None, key: Any = None, reverse: Any = False) -> list[Any]:
    if key is None and set(map(type, items)) in ({int}, {str}):
        return sorted(items, reverse=bool(reverse))
    keys, are_simple = _keys(items, origin, key)
    if origin is None:
        return [
            items[place] for place in sorted(range(len(items)), key=keys.__getitem__, reverse=bool(reverse))
        ]
    groups = _ties(keys, are_simple, origin)[:: -1 if reverse else 1]
    return [tied([items[place] for place in group], origin) for group in groups for _ in group]


def sort(items: Any, /, *, key: Any = None, reverse: Any = False) -> list[Any]:
    return ranked(*listed(items), key, reverse)


def sort_in_place(items: list[Any], /, *, key: Any = None, reverse: Any = False) -> None:
    """Python's list is empty while it is sorted, and is left part sorted if a comparison fails."""
    found, origin = listed(items)
    if reaches((key, *found), items):
        foreign(items.sort, key=key, reverse=reverse)
    elif origin:
        items[:] = ranked(found, origin, key, reverse)
    else:
        keys = iter(_keys(found, None, key)[0])
        items.sort(key=lambda _: next(keys), reverse=bool(reverse))
    current().sorted(items)


def _contenders(pick: Callable[..., Any], items: Any, key: Any) -> tuple[list[Any], list[Any], Origin | None]:
    """The items that may be picked, their keys, and why their order is unknown if it is.

    Python works out each key and compares it before it makes the next item, as shows if one draws or fails.
    """
    traversal, function = Traversal(key), key is not None and callee(key)
    found, keys = [], []
    for item in traversal.each(items):
        found.append(item)
        keys.append(function(item) if function else item)
        if traversal.origin is None and len(keys) == 2:
            loser = 1 - pick((0, 1), key=_keys(keys, None, None)[0].__getitem__)
            del found[loser], keys[loser]
    return found, keys, traversal.origin


def _extreme(pick: Callable[..., Any], /, *args: Any, key: Any = None, default: Any = _NO_DEFAULT) -> Any:
    kinds = [type(argument) for argument in args]
    if (
        len(args) > 1
        and key is None
        and kinds.count(StandIn) == 1
        and ATOMS.issuperset(set(kinds) - {StandIn})
    ):
        return applied(pick, *args)
    if kinds == [Summary] and key is None:
        return args[0].extreme(pick) if args[0] else _extreme(pick, [], default=default)
    source = args[0] if len(args) == 1 else args
    if key is None and not is_lazy(source := without_repeats(source)):
        items, origin = listed(source)
        keys = items
    else:
        items, keys, origin = _contenders(pick, source, key)
    if not items:
        return pick(items) if default is _NO_DEFAULT else default
    if key is None and set(map(type, items)) == {int}:
        return pick(items)
    keys, are_simple = _keys(keys, origin, None)
    if origin is None:
        return items[pick(range(len(items)), key=keys.__getitem__)]
    group = _ties(keys, are_simple, origin)[-1 if pick is max else 0]
    return tied([items[place] for place in group], origin)


greatest, least = partial(_extreme, max), partial(_extreme, min)
