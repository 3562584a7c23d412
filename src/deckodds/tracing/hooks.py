"""All that the compiled rules call. See `compiler/instrument.py` for where each is used."""

# ruff: noqa: F401

import sys
from collections.abc import Sequence
from typing import Any

from deckodds.model.effects import Lap
from deckodds.tracing import order
from deckodds.tracing.attributes import Target, attribute, attributes, read_attribute, read_item, write_back
from deckodds.tracing.calls import consumer
from deckodds.tracing.foreign import foreign, real
from deckodds.tracing.library import computed
from deckodds.tracing.maps import dealing_for, made
from deckodds.tracing.operators import (
    Link,
    binary,
    callee,
    compare,
    compared_with_literals,
    item,
    settled,
    tested,
    unary,
    unmasked,
    update,
)
from deckodds.tracing.order import (
    Pending,
    adds_exactly,
    each_unpacked,
    in_order,
    iterate,
    unpacked,
)
from deckodds.tracing.readers import collected, comprehend, mapped
from deckodds.tracing.run import MOST_ROUNDS, Run, current
from deckodds.tracing.signals import Interruption, Refusal
from deckodds.tracing.standin import StandIn
from deckodds.tracing.summary import Summary

_ROUNDS_BEFORE_LAPS = 5_000


def tick() -> None:
    run = current()
    run.tick()
    if run.rounds >= _ROUNDS_BEFORE_LAPS and run.tracer.program.game.rules.has_endless:
        if run.rounds == MOST_ROUNDS:
            raise Refusal(
                "A loop that may never end runs where the engine cannot follow it. Make it a `while` loop, "
                "outside any `try`, `with`, generator or comprehension."
            )
        if run.rounds in (_ROUNDS_BEFORE_LAPS, 2 * _ROUNDS_BEFORE_LAPS):
            # Waiting in the loop has its function cut, and then each round is a lap.
            lap()


def lap() -> None:
    current().ask(Lap())


def in_any_order(items: Any, watched: Any, totals: Any, ways: Sequence[str]) -> Any:
    cells = totals.__closure__ or ()
    if type(items) is Summary and len(cells) == len(ways) and {*ways} <= {"sum", "difference"}:
        return items.rounds(watched, cells)
    return order.in_any_order(items, watched, totals, ways)


def make_slice(*parts: Any) -> slice:
    return slice(*real(parts))


def make_set(items: list[Any]) -> Any:
    return collected(set, items)


def spread(mapping: Any) -> Any:
    """What `**` is applied to."""
    return in_order(mapping) if type(mapping) is dict else real(mapping)


def add_to_sum(total: Any, term: Any) -> Any:
    """One round of a `sum` whose items are drawn. Since Python 3.12 it rounds floats better than `+` does."""
    if type(total) is _Terms:
        return _Terms((*total, term))
    kinds = [each.view.type if type(each) is StandIn else type(each) for each in (total, term)]
    if float in kinds and not (adds_exactly(total) and adds_exactly(term)):
        return _Terms((total, term))
    return binary("Add", total, term)


def keep_best(name: str, best: tuple[Any, ...], new: Any) -> tuple[Any]:
    """One round of a `min` or a `max` whose items are drawn. `best` holds the best so far, if any."""
    return (callee(min if name == "min" else max)(*best, new) if best else new,)


def finish_sum(total: Any) -> Any:
    return foreign(sum, total) if type(total) is _Terms else total


class _Terms(tuple[Any, ...]):
    """The terms of a sum that is put off."""


def caught() -> None:
    """The rules are about to go on from an error, which must not say more than they may know."""
    error, run = sys.exception(), current()
    if isinstance(error, Interruption | KeyboardInterrupt) or type(run) is not Run:
        raise error  # type: ignore[misc]
    if run.traversing:
        # In another order, other items would have been dealt with first.
        run.keep_order(run.traversing[0])
    if type(error) is RuntimeError and isinstance(error.__cause__, StopIteration):
        # A compiled comprehension is a generator, which cannot let `StopIteration` through.
        run.abstraction.replay_each_game()
    if run.views.last_error[0] is error:
        run.views.last_error[1].tell_apart()


def unwinding() -> None:
    """A `finally` clause is starting."""
    if sys.exception() is not None:
        caught()


class Managed:
    """A context manager, whose code is foreign."""

    def __init__(self, manager: Any) -> None:
        self._manager = manager

    def __enter__(self) -> Any:
        return foreign(type(self._manager).__enter__, self._manager)

    def __exit__(self, *error: Any) -> Any:
        if error[0] is not None:
            caught()
        run: Run = current()
        real(self._manager)
        run.foreign += 1
        try:
            return self._manager.__exit__(*error)
        finally:
            run.foreign -= 1
