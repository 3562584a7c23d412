"""Entries that follow from an earlier run, because they differ only in totals that it did not read.

`if card in hand` reads one total of the hand's summary. So it runs twice for each card, and not once for
each hand. The runs of a step form a tree, which forks at each total that was read.
"""

from collections.abc import Hashable
from typing import Any, NamedTuple

from deckodds.model.tables import Entry, Jump, Row, Step
from deckodds.tracing.registers import Values
from deckodds.tracing.run import Run
from deckodds.tracing.saving import CardThawer
from deckodds.tracing.schemes import Fold

Totals = tuple[int, ...]


class _Fork(NamedTuple):
    read: int
    """Which of the values that the step reads."""
    place: int
    over: int | None
    """If it is a number, the ways are for whether the total is over it."""
    ways: dict[int, Any]


class _Grown(NamedTuple):
    """A summary that is written: one that was read, with changes to some of its totals."""

    read: int
    shell: tuple[Any, ...]
    """Its frozen form, up to the totals. It is empty if the summary is just as it was read."""
    changes: list[tuple[int, Fold, int]]


class _Leaf(NamedTuple):
    jump: Jump
    written: list[int | _Grown]


class Recall:
    def __init__(self, values: Values) -> None:
        self._values = values
        self._trees: dict[Hashable, _Fork | _Leaf] = {}
        self._shells: list[int] = []
        """For each value, a number that is the same for summaries that differ only in their totals."""
        self._shell_numbers: dict[Hashable, int] = {}

    def _key(self, step: Step, values: Row, answer: Hashable) -> Hashable:
        shells, frozen = self._shells, self._values.frozen
        while (number := len(shells)) < len(frozen):
            is_summary = type(frozen[number]) is tuple and frozen[number][:1] == (CardThawer.summary,)
            shells.append(
                self._shell_numbers.setdefault(frozen[number][:-1], number) if is_summary else number
            )
        return step, answer, *map(shells.__getitem__, values)

    def find(self, step: Step, values: Row, answer: Hashable) -> Entry | None:
        found, frozen = self._trees.get(self._key(step, values, answer)), self._values.frozen
        while type(found) is _Fork:
            read, place, over, ways = found
            total = frozen[values[read]][-1][place]
            found = ways.get(total if over is None else total > over)
        if type(found) is not _Leaf:
            return None
        written = []
        for each in found.written:
            if isinstance(each, int):
                written.append(each)
            else:
                written.append(self._grown(each, values) if each.shell else values[each.read])
        return found.jump, tuple(written)

    def _grown(self, grown: _Grown, values: Row) -> int:
        read, shell, changes = grown
        totals = list(self._values.frozen[values[read]][-1])
        for place, fold, amount in changes:
            totals[place] = fold(totals[place], amount)
        return self._values.number((*shell, tuple(totals)))

    def learn(self, step: Step, values: Row, answer: Hashable, entry: Entry, run: Run) -> None:
        reads = {register: read for read, register in enumerate(step.reads)}
        written: list[int | _Grown] = list(entry[1])
        summaries = dict(run.frozen_summaries)
        for at, frozen in enumerate(run.written if written else ()):
            _, summary = summaries.pop(id(frozen), (None, None))
            if summary is not None and summary.source is not None:
                amounts = enumerate(zip(summary.scheme.measures, summary.added, strict=True))
                changes = [(place, measure.fold, amount) for place, (measure, amount) in amounts if amount]
                read = reads[summary.source]
                is_same = not changes and frozen[:-1] == self._values.frozen[values[read]][:-1]
                written[at] = _Grown(read, () if is_same else frozen[:-1], changes)
        consulted = dict(run.consulted)
        # One that was saved inside another value has all its totals in that value.
        for _, summary in summaries.values():
            if summary.source is not None:
                consulted |= dict.fromkeys(
                    (summary.source, place, None) for place in range(len(summary.base))
                )
        unasked = {(reads[register], place, over): None for register, place, over in consulted}
        ways: dict[Any, Any] = self._trees
        way: Hashable = self._key(step, values, answer)
        while way in ways or unasked:
            fork = ways.get(way) or ways.setdefault(way, _Fork(*next(iter(unasked)), {}))
            unasked.pop(fork[:3], None)
            total = self._values.frozen[values[fork.read]][-1][fork.place]
            ways, way = fork.ways, total if fork.over is None else total > fork.over
        ways[way] = _Leaf(entry[0], written)
