"""What the rest of a game can no longer tell apart.

From a node, every answer that any decks could give is followed. If that closes after a few nodes, the whole
future is known, and some differences between cards can be seen never to matter again.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from deckodds.model.decks import CanonicalForms, DeckState, Partition
from deckodds.model.effects import NO_KEY, SHORT, Choose, Count, Draw, End, Entries, Failure, Get, Put, Roll
from deckodds.model.tables import Edge, Node, Step, Tables

Future = dict[Node, dict[Hashable, Edge]]

_MOST_NODES_WITHOUT_KEYS = 64
_MOST_EDGES = 2_000


class Merging(NamedTuple):
    """What may be merged from some node on."""

    first_alike: tuple[int, ...]
    """For each kind, the first that behaves as it does."""
    spent: tuple[int, ...]
    """The pools of sets that only grow. Keys that are in all of them all behave alike."""


class Foresight:
    def __init__(self, tables: Tables, partition: Partition, forms: CanonicalForms) -> None:
        self._tables, self._partition, self._forms = tables, partition, forms
        self._done_with_keys: dict[Node, bool] = {}
        self._mergings: dict[Node, Merging | None] = {}
        self._merged: dict[tuple[Merging, DeckState], DeckState] = {}
        self._unforeseeable: set[Step] = set()

    def is_done_with_keys(self, start: Node) -> bool:
        """Whether keys will never be compared again, so that the columns can go."""
        if start not in self._done_with_keys:
            nodes = self._future_without_marks(start)
            self._done_with_keys |= dict.fromkeys(nodes, True) if nodes else {start: False}
        return self._done_with_keys[start]

    def _future_without_marks(self, start: Node) -> list[Node] | None:
        """The nodes from here on, if they are few and none holds a mark. The nearest are tried first."""
        nodes, seen = [start], {start}
        for node in nodes:
            answers = None if isinstance(node.effect, Entries) else self._answers(node)
            if answers is None:
                return None
            for answer in answers:
                after, marks, pools, _ = self._tables.follow(node, answer)
                if pools and after not in seen:
                    seen.add(after)
                    nodes.append(after)
                if (pools and marks) or len(nodes) > _MOST_NODES_WITHOUT_KEYS:
                    return None
        return nodes

    def merging(self, node: Node) -> Merging | None:
        if node not in self._mergings:
            self._look_ahead(node)
        return self._mergings[node]

    def merged(self, node: Node, state: DeckState) -> DeckState:
        """A canonical state with the same future, in which cards that behave alike are counted together."""
        merging = self.merging(node)
        if merging is None:
            return state
        if (merging, state) not in self._merged:
            self._merged[merging, state] = self._merge(merging, state)
        return self._merged[merging, state]

    def _merge(self, merging: Merging, state: DeckState) -> DeckState:
        kinds, columns = self._partition.kinds, [list(column) for column in state.columns]
        if merging.spent:
            _gather(
                [column for column in columns if all(column[pool * kinds] for pool in merging.spent)],
                merging,
                kinds,
            )
        counts = list(state.counts)
        for kind, first in enumerate(merging.first_alike):
            for row in (counts, *columns) if first != kind else ():
                for cell in range(kind, len(row), kinds):
                    row[cell - kind + first] += row[cell]
                    row[cell] = 0
        return self._forms.of(DeckState(tuple(counts), tuple(map(tuple, columns))), ())[0]

    def _answers(self, node: Node) -> Sequence[Hashable] | None:
        """All the answers that any decks could give, if they are few."""
        marks = node.step.marks
        match node.effect:
            case End() | Failure():
                return ()
            case Choose(options):
                return range(options)
            case Roll(weights):
                return range(len(weights))
            case Draw() if not marks:
                keyed = self._partition.keyed
                return [SHORT, *((kind, 0 if keyed[kind] else NO_KEY) for kind in range(len(keyed)))]
            case Count(_, None, int()):
                return False, True
            case Entries(_, only_count=True):
                return range(self._partition.keys + 1)
            case Get() if self._partition.maps_are_sets:
                return 0, 1
            case Put(_, _, 1):
                return [None]
        return None

    def _look_ahead(self, start: Node) -> None:
        future = None if start.step in self._unforeseeable else self._future(start)
        if future is None:
            self._unforeseeable.add(start.step)
            self._mergings[start] = None
            return
        classes = _bisimulation(future)
        looks = {node: self._looks(node, edges, classes) for node, edges in future.items()}
        # Two kinds are alike at a node if they are there and at every node after it.
        changed = True
        while changed:
            changed = False
            for node, edges in reversed(future.items()):
                later = {looks[edge.node] for edge in edges.values()} - {looks[node]}
                finer = _firsts(zip(looks[node], *later, strict=True))
                changed |= finer != looks[node]
                looks[node] = finer
        only_sets = self._partition.has_maps and self._partition.maps_are_sets and not self._partition.ordered
        for node in future:
            spent = self._sets(node, future) if only_sets else ()
            merges = spent or looks[node] != tuple(range(self._partition.kinds))
            self._mergings[node] = Merging(looks[node], spent) if merges and not node.step.marks else None

    def _future(self, start: Node) -> Future | None:
        future: Future = {}
        waiting, edges = [start], 0
        for node in waiting:
            if node in future:
                continue
            answers = self._answers(node)
            edges += len(answers or ())
            if answers is None or edges > _MOST_EDGES or node.step.marks > 1:
                self._unforeseeable.update(node.step for node in future if answers is not None)
                return None
            future[node] = {answer: self._tables.follow(node, answer) for answer in answers}
            waiting += [edge.node for edge in future[node].values()]
        return future

    def _looks(self, node: Node, edges: dict[Hashable, Edge], classes: dict[Node, int]) -> tuple[int, ...]:
        """For each kind, the first that this one node treats as it."""
        keyed = self._partition.keyed
        if not isinstance(node.effect, Draw):
            return _firsts(keyed)
        drawn = (edges[kind, 0 if keyed[kind] else NO_KEY] for kind in range(len(keyed)))
        return _firsts((keyed[kind], classes[edge.node], *edge[1:]) for kind, edge in enumerate(drawn))

    def _sets(self, start: Node, future: Future) -> tuple[int, ...]:
        """The pools, as the start numbers them, that are read or written as sets from there on."""
        found: set[int] = set()
        waiting = [(start, tuple(range(start.step.pools)))]
        seen = set(waiting)
        for node, pools in waiting:
            if isinstance(node.effect, Get | Put | Entries):
                found.add(pools[node.effect.pool])
            for edge in future[node].values():
                after = edge.node, tuple([pools[pool] for pool in edge.pools])
                if after not in seen:
                    seen.add(after)
                    waiting.append(after)
        return tuple(sorted(found))


def _gather(columns: list[list[int]], merging: Merging, kinds: int) -> None:
    """Move the cards of these columns to the first. The others keep their entries."""
    for column in columns[1:]:
        for cell, copies in enumerate(column):
            if cell // kinds not in merging.spent:
                columns[0][cell] += copies
                column[cell] = 0


def _firsts(labels: Iterable[Hashable]) -> tuple[int, ...]:
    """For each label, the index of the first that equals it."""
    first: dict[Hashable, int] = {}
    return tuple([first.setdefault(label, index) for index, label in enumerate(labels)])


def _bisimulation(future: Future) -> dict[Node, int]:
    """Classes of nodes that wait for the same effect, and whose answers lead to the same classes."""
    classes = _firsts(node.step if isinstance(node.effect, End | Failure) else node.effect for node in future)
    while True:
        of = dict(zip(future, classes, strict=True))
        finer = _firsts(
            (of[node], *((of[edge.node], *edge[1:]) for edge in edges.values()))
            for node, edges in future.items()
        )
        if finer == classes:
            return of
        classes = finer
