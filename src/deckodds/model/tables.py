"""The rules as tables, which fill as they are read.

The live variables are a *row* of small integers: one *register* for each variable, or for each group of
variables that share an object, holding the number of its value. A *step* reads a few registers. Its table
says, for each combination of their values, what is written and which step is next. So `total += worth(card)`
has one entry for each total and card, whatever else is live.

A *node* is a row at a step that waits for an effect. It knows nothing of what the decks hold, so one node
serves every position that shares it.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count, islice
from operator import itemgetter
from typing import Any, NamedTuple, Protocol

from deckodds.model.effects import Effect, Place, Points

Row = tuple[int, ...]

MOST_STEPS = 1_000_000
"""More steps than this, with nothing left to chance or choice, are taken for an endless loop."""
_MOST_ROWS_LOOKED_AT = 50_000


def picker(indexes: Sequence[int]) -> Callable[[Row], Row]:
    """A function that gives the items at these indexes, as a tuple."""
    if len(indexes) > 1:
        return itemgetter(*indexes)
    return itemgetter(slice(indexes[0], indexes[0] + 1) if indexes else slice(0))


class Step:
    """A point in the rules, with one layout of registers."""

    __slots__ = (
        "effect",
        "first_alike",
        "key",
        "marks",
        "nodes",
        "place",
        "pools",
        "reads",
        "source",
        "table",
    )

    def __init__(
        self,
        reads: Sequence[int] = (),
        effect: Effect | None = None,
        marks: int = 0,
        pools: int = 0,
        place: Place | None = None,
        source: Any = None,
    ) -> None:
        self.reads, self.key = reads, picker(reads)
        self.effect = effect
        """What the step waits for. One that waits for nothing just computes."""
        self.marks, self.pools, self.place = marks, pools, place
        self.first_alike: tuple[int, ...] = ()
        """If some marks can change places, for each the first that it can do so with. They are neighbours."""
        self.source = source
        """Whatever it takes to run the step. Only the filler of the tables looks at this."""
        self.table: dict[Hashable, Entry] = {}
        """By the values read; for a step that waits, by those and the answer."""
        self.nodes: dict[Row, Node] = {}

    def values_met(self) -> dict[int, set[int]]:
        """For some registers, the values that they have had here. Of very many, only the first."""
        keys: Iterable[Any] = self.table if self.effect is None else self.nodes
        columns = zip(*islice(keys, _MOST_ROWS_LOOKED_AT), strict=True)
        return dict(zip(self.reads if self.effect is None else count(), map(set, columns), strict=False))


class Jump:
    """The way from one step to the next."""

    __slots__ = ("marks", "pick", "points", "pools", "sources", "step")

    def __init__(
        self,
        step: Step,
        sources: Sequence[int],
        marks: tuple[int, ...] | None = None,
        pools: tuple[int, ...] | None = None,
        points: Points = 0,
    ) -> None:
        self.step, self.points = step, points
        self.sources, self.pick = sources, picker(sources)
        """For each register of the next row, its index in the old row followed by the values written."""
        self.marks, self.pools = marks, pools
        """The old numbers of those that are kept, in their new order; `None` if nothing changes."""


Entry = tuple[Jump, Row]
"""A jump, and the values written."""


class Edge(NamedTuple):
    """Where an answer leads, and what is still remembered there."""

    node: "Node"
    marks: tuple[int, ...]
    """For each mark of `node`, its number just after the answer."""
    pools: tuple[int, ...]
    """For each pool of `node`, its number just after the answer."""
    points: Points
    """What was scored on the way."""

    @classmethod
    def into(cls, node: "Node") -> "Edge":
        """An edge that changes nothing."""
        return cls(node, tuple(range(node.step.marks)), tuple(range(node.step.pools)), 0)


class Node:
    __slots__ = ("edges", "effect", "row", "step")

    def __init__(self, step: Step, row: Row) -> None:
        assert step.effect is not None
        self.step, self.row, self.effect = step, row, step.effect
        self.edges: dict[Hashable, Edge] = {}
        """The answers that were followed so far."""


class Filler(Protocol):
    """Runs the rules, to make the entries that a table lacks."""

    first: Step

    def entry(self, step: Step, values: Row, answer: Hashable) -> Entry: ...

    def labels(self, step: Step, values: Row) -> Sequence[Hashable]:
        """The options of a choice or the faces of a roll. Labels are equal if the things look the same."""

    def endless(self, step: Step) -> Step:
        """The failure of a loop that goes round through this step for ever."""


class Tables:
    def __init__(self, filler: Filler) -> None:
        self.filler = filler
        self.root = self._run(filler.first, (), None)
        """The edge from the start of the rules to their first effect."""

    def entry(self, step: Step, values: Row, answer: Hashable = None) -> Entry:
        key = values if step.effect is None else (values, answer)
        found = step.table.get(key)
        if found is None:
            found = step.table[key] = self.filler.entry(step, values, answer)
        return found

    def labels(self, node: Node) -> Sequence[Hashable]:
        return self.filler.labels(node.step, node.step.key(node.row))

    def follow(self, node: Node, answer: Hashable) -> Edge:
        edge = node.edges.get(answer)
        if edge is None:
            edge = node.edges[answer] = self._run(node.step, node.row, answer)
        return edge

    def endless(self, step: Step) -> Node:
        return node_at(self.filler.endless(step), ())

    def _run(self, step: Step, row: Row, answer: Hashable) -> Edge:
        """Go from table to table, up to the next effect."""
        jump, written = self.entry(step, step.key(row), answer)
        marks = pools = None
        points: Points = 0
        for _ in range(MOST_STEPS):
            step, row = jump.step, jump.pick(row + written)
            if jump.marks is not None:
                marks = jump.marks if marks is None else tuple([marks[mark] for mark in jump.marks])
            if jump.pools is not None:
                pools = jump.pools if pools is None else tuple([pools[pool] for pool in jump.pools])
            if jump.points:
                points += jump.points
            if step.effect is not None:
                break
            values = step.key(row)
            jump, written = step.table.get(values) or self.entry(step, values)
        else:
            return Edge(self.endless(step), (), (), 0)
        return Edge(
            step.nodes.get(row) or node_at(step, row),
            tuple(range(step.marks)) if marks is None else marks,
            tuple(range(step.pools)) if pools is None else pools,
            points,
        )


def node_at(step: Step, row: Row) -> Node:
    """The one node with this row."""
    return step.nodes.get(row) or step.nodes.setdefault(row, Node(step, row))
