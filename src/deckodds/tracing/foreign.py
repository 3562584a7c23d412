"""The border between the compiled rules and all other code: libraries, C, and methods that Python calls.

Such code is given only real values in their real order. Whatever else it could reach is a refinement.
"""

import gc
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

from deckodds.cards.deck import Deck
from deckodds.cards.hand import Hand
from deckodds.tracing.abstraction import SETS
from deckodds.tracing.piles import TracedPile
from deckodds.tracing.run import Run, Unlisted, current
from deckodds.tracing.standin import StandIn
from deckodds.tracing.values import ATOMS, is_inanimate, is_inert

# Two of these are equal or not whatever their order.
_UNORDERED = frozenset([Hand, set, frozenset, dict, Counter, defaultdict])
_CONTAINERS = _UNORDERED | {list, tuple, deque}


def real(value: Any, only_equality: bool = False) -> Any:
    """The value, once all that it can reach is real. A result is used `only_equality`."""
    if type(value) in ATOMS:
        return value
    run: Run = current()
    if type(value) is tuple and ATOMS.issuperset(map(type, value)) and not run.flag_of(value):
        return value
    for part in _reachable(run, value):
        if type(part) is StandIn:
            part.view.tell_apart()
        if (origin := _origin(run, part)) and not (only_equality and type(part) in _UNORDERED):
            run.keep_order(origin)
        if not only_equality and isinstance(part, list | dict):
            run.iterated[id(part)] = part
    return value


def is_real(values: tuple[Any, ...]) -> bool:
    """Whether these are real already, and lead to no deck or function."""
    run: Run = current()
    return not any(
        isinstance(part, StandIn | Deck | FunctionType) or _origin(run, part)
        for part in _reachable(run, values)
    )


def unknown_parts(value: Any) -> Iterator[Any]:
    """The stand-ins that a value leads to, and the engine's own collections."""
    return (part for part in _reachable(current(), value) if isinstance(part, StandIn | Unlisted))


def holds_nothing_unknown(value: Any) -> bool:
    return next(unknown_parts(value), None) is None


def reaches(value: Any, target: Any) -> bool:
    return any(part is target for part in _reachable(current(), value))


def _origin(run: Run, value: Any) -> Any:
    if type(value) is set and run.tracer.program.may_shrink_sets and not run.abstraction.ordered_sets:
        # However small it is, what it once held decides where the next item goes.
        return SETS
    return getattr(value._pile, "origin", None) if isinstance(value, Deck) else run.origin_of(value)


def _reachable(run: Run, value: Any) -> Iterator[Any]:
    seen, waiting, lasting = set(), [value], run.tracer.lasting
    while waiting:
        value = waiting.pop()
        kind: Any = type(value)
        if kind in ATOMS or id(value) in seen or id(value) in lasting or is_inanimate(value):
            continue
        if isinstance(value, TracedPile | Run):
            continue
        seen.add(id(value))
        yield value
        if kind is FunctionType:
            waiting += [value.__closure__, value.__defaults__, value.__kwdefaults__]
        else:
            waiting += gc.get_referents(value)


def foreign(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call code that was not compiled."""
    run: Run = current()
    real((function, args, kwargs))
    run.foreign += 1
    try:
        return function(*args, **kwargs)
    finally:
        run.foreign -= 1


def foreign_items(items: Any) -> Iterator[Any]:
    """Go through a foreign iterator. Between its items, the rules may change what it can reach."""
    iterator, done = foreign(iter, items), object()
    while (item := foreign(next, iterator, done)) is not done:
        yield item


def are_transparent(*values: Any) -> bool:
    """Whether Python can compare these by itself, with no code but its own and the stand-ins'."""
    run: Run = current()
    seen, waiting = set(), list(values)
    while waiting:
        value = waiting.pop()
        kind: Any = type(value)
        if kind in ATOMS or id(value) in seen:
            continue
        seen.add(id(value))
        if kind is StandIn:
            if not value.view.is_inert:
                return False
        elif isinstance(value, Unlisted | Deck):
            return False
        elif kind in _CONTAINERS or is_inert(kind):
            if kind not in _UNORDERED and (origin := run.origin_of(value)):
                run.keep_order(origin)
            if not is_inanimate(value):
                waiting += [part for part in gc.get_referents(value) if not isinstance(part, type)]
        else:
            return False
    return True
