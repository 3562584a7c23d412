"""Which collections are worth keeping as summaries: those that have come to many values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from deckodds.cards.dealer import DEALER
from deckodds.compiler.routine import Routine
from deckodds.model.tables import Step
from deckodds.tracing import registers
from deckodds.tracing.holders import collections_in
from deckodds.tracing.run import Run
from deckodds.tracing.schemes import Holder, Scheme
from deckodds.tracing.standin import StandIn
from deckodds.tracing.tracer import Tracer

MANY_VALUES = 30
# A string or a tuple that never grows, such as a name or a pair, is seldom just measured.
FEWEST_SIZES = 3
_MOST_LOOKED_AT = 100

Variable = tuple[Routine, int]
Sighting = tuple[Step, int]
"""A step, and one of its registers."""


def summarise(tracer: Tracer) -> None:
    """Refine, if some collection that has not been tried as a summary is worth it."""
    abstraction, items_by_holder = tracer.abstraction, {}
    for variable, values in _values_held(tracer).items() if abstraction.may_summarise else ():
        for holder, held in _sample(tracer, variable, values).items() if len(values) > MANY_VALUES else ():
            is_tried = (
                holder in abstraction.schemes or abstraction.unsummarised.get(holder) == abstraction.kinds
            )
            if not is_tried and _varies(held):
                items_by_holder[holder] = [value for each in held for value in _real_items(each)]
    for holder, items in items_by_holder.items():
        if scheme := Scheme.of(abstraction, holder, items):
            abstraction.schemes[holder] = scheme
        else:
            abstraction.unsummarised[holder] = abstraction.kinds
    if not items_by_holder.keys().isdisjoint(abstraction.schemes):
        abstraction.changed()


def _varies(collections: list[Any]) -> bool:
    if type(collections[0]) in (str, tuple) and len(set(map(len, collections))) < FEWEST_SIZES:
        return False
    return len({tuple(map(id, _real_items(each))) for each in collections}) > MANY_VALUES // 5


def _values_held(tracer: Tracer) -> dict[Variable, dict[int, Sighting]]:
    """For each variable, the values that its register has had, and where."""
    found: dict[Variable, dict[int, Sighting]] = defaultdict(dict)
    for step in tracer.steps.values():
        for index, values in step.values_met().items() if step.source else ():
            for depth, slot in step.source.registers[index].variables:
                found[step.source.calls[depth].routine, slot] |= dict.fromkeys(values, (step, index))
    return found


def _sample(tracer: Tracer, variable: Variable, values: dict[int, Sighting]) -> dict[Holder, list[Any]]:
    """The collections in some of a variable's values."""
    found, (routine, slot) = defaultdict(list), variable
    for value, (step, index) in islice(values.items(), 0, None, len(values) // _MOST_LOOKED_AT + 1):
        token = DEALER.set(run := Run(tracer, (), 0))
        try:
            for frame in registers.load(run, step.source.calls, step.source.registers, {index: value}):
                for held in collections_in(run, frame, slot) if frame.routine is routine else ():
                    found[held.holder].append(held.collection)
        finally:
            DEALER.reset(token)
    return found


def _real_items(collection: Iterable[Any]) -> Iterator[Any]:
    for item in collection:
        yield from item.view.values if type(item) is StandIn else [item]
