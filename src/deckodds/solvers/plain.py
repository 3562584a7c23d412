"""The plain solver: lists the positions that can be reached, and values them from the end back.

It uses only the standard library, takes every game of perfect information, and is the others' reference.
"""

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from math import inf
from typing import NoReturn

from deckodds.limits import Pause
from deckodds.model.effects import Choose, End, Failure
from deckodds.model.model import Model, Position
from deckodds.model.policy import Policy, RulesFail
from deckodds.solvers.vertex import LEAST, MOST, Graph, Vertex

_BRANCHES_BETWEEN_PAUSES = 256


class PlainPolicy(Policy):
    """It grows as it is asked about positions that it has not met."""

    solver = "plain"

    def __init__(self, model: Model, start: Position, pause: Pause, merges: bool = False) -> None:
        super().__init__(model, start)
        self.merges = merges
        self.graph, self._pause = Graph(pause), pause
        self.vertices = self.graph.vertices
        self.outcomes: dict[Hashable, None] = {}
        self.states = self.branches = self.expanded = 0
        self._by_position: dict[Position, Vertex] = {}
        self._endings: list[Vertex] = []
        self.vertex(start)

    @property
    def positions(self) -> int:
        return len(self.vertices)

    def starting_at(self, start: Position) -> "PlainPolicy":
        """Finish solving, and answer for this start from now on."""
        self.start, self.value = start, self.value_at(start)
        self.notices = self.graph.notices
        return self

    def value_at(self, position: Position) -> Fraction:
        return self._solved(position).value

    @property
    def can_stall(self) -> bool:
        return self.graph.can_stall

    def best(self, position: Position) -> list[int]:
        # Where a player could stall, an equally good option may be no way to end the game.
        first = self.choice(position)
        return [first] if self.can_stall else super().best(position)

    def choice(self, position: Position) -> int:
        return self._solved(position).best

    def distribution(self) -> dict[Hashable, Fraction]:
        return self.graph.distribution(self._solved(self.start))

    def paths(self) -> Iterator[Sequence[Position]]:
        return (list(ending.path_back())[::-1] for ending in self._endings)

    def last_path(self) -> Iterator[Position]:
        """The way back from the latest position found."""
        return self.vertices[-1].path_back()

    def vertex(self, position: Position) -> Vertex:
        position = self.merged(position)
        return self._by_position.get(position) or self._add(position, None)

    def _solved(self, position: Position) -> Vertex:
        vertex = self.vertex(position)
        if not vertex.denominator:
            self.explore(inf)
            self.graph.evaluate()
        return vertex

    def _add(self, position: Position, parent: Vertex | None) -> Vertex:
        vertex = self._by_position[position] = Vertex(position, parent)
        self.vertices.append(vertex)
        return vertex

    def explore(self, budget: float) -> bool:
        """Breadth first, so that an error is met by a shortest path. False if over `budget` branches."""
        vertices = self.vertices
        while self.expanded < len(vertices):
            if self.branches > budget:
                return False
            self._expand(vertices[self.expanded])
            self.expanded += 1
        return True

    def find_failure(self) -> NoReturn:
        """Raise for an error known to lie ahead. It may be near or deep, so look both ways by turns."""
        deep = [self.vertex(self.start)]
        descended: set[Vertex] = set()
        for near in self.vertices:
            far = deep.pop() if deep else near
            for vertex in (near, far):
                if not vertex.children:
                    self._expand(vertex)
            deep += [child for child in far.children if child not in descended]
            descended.update(far.children)
        raise AssertionError("there is no error ahead")

    def _expand(self, vertex: Vertex) -> None:
        effect = vertex.key[0].effect
        if type(effect) is Failure:
            raise RulesFail(self, list(vertex.path_back())[::-1])
        if type(effect) is End:
            self.outcomes[effect.outcome] = None
            self._endings.append(vertex)
            vertex.points = self.model.goal.payoff(effect) or 0
            return
        self.states += 1
        children, weights, points = self._children(vertex)
        self.has_points |= any(points)
        if type(effect) is Choose:
            vertex.mover = MOST if self.model.wants_more(effect) else LEAST
            vertex.children, vertex.points = children, points if any(points) else 0
            self.has_choices |= len(children) > 1
        else:
            vertex.by_chance(children, weights, points)

    def _children(self, vertex: Vertex) -> tuple[list[Vertex], list[int], list[Fraction | int]]:
        known, children, weights, points = self._by_position, [], [], []
        for _, weight, position, scored in self.model.branches(vertex.key):
            if self.merges:
                position = self.merged(position)
            children.append(known.get(position) or self._add(position, vertex))
            weights.append(weight)
            points.append(scored)
            self.branches += 1
            if not self.branches % _BRANCHES_BETWEEN_PAUSES:
                self._pause()
        return children, weights, points
