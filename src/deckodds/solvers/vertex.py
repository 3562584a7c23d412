"""A game as a graph of Python objects, and its exact values."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from math import gcd
from operator import mul
from typing import Any

from deckodds.limits import Pause
from deckodds.model.effects import Points
from deckodds.model.model import Position

CHANCE, MOST, LEAST = 0, 1, -1


class Vertex:
    """Its value is `numerator / denominator`, never reduced: siblings then tend to share a denominator."""

    __slots__ = (
        "best",
        "children",
        "denominator",
        "key",
        "mover",
        "numerator",
        "parent",
        "points",
        "total",
        "weights",
    )

    def __init__(self, key: Any, parent: "Vertex | None") -> None:
        self.key, self.parent = key, parent
        self.mover = CHANCE
        self.children: Sequence[Vertex] = ()
        self.weights: Sequence[int] = ()
        self.total = 1
        self.points: Any = 0
        """By chance, the weighted sum of the points on the way; by choice, those of each option, or 0."""
        self.numerator = self.denominator = self.best = 0

    @property
    def value(self) -> Fraction:
        return Fraction(self.numerator, self.denominator)

    @property
    def node(self) -> Any:
        return self.key[0]

    def path_back(self) -> Iterator[Position]:
        """The positions on a way from the start to here, last first."""
        vertex: Vertex | None = self
        while vertex is not None:
            yield vertex.key
            vertex = vertex.parent

    def by_chance(
        self, children: Sequence["Vertex"], weights: Sequence[int], points: Sequence[Points]
    ) -> None:
        merged: dict[Vertex, int] = {}
        for child, weight in zip(children, weights, strict=True):
            merged[child] = merged.get(child, 0) + weight
        self.children, self.weights, self.total = tuple(merged), tuple(merged.values()), sum(weights)
        self.points = sum(map(mul, weights, points)) if any(points) else 0

    def evaluate(self) -> bool:
        """Work out the value from the children's, if they all have one."""
        if self.mover:
            return self._choose()
        numerator, denominator = 0, 1
        for weight, child in zip(self.weights, self.children, strict=True):
            if child.denominator == denominator:
                numerator += weight * child.numerator
            elif not child.denominator:
                return False
            elif child.numerator:
                numerator, denominator = add(
                    numerator, denominator, weight * child.numerator, child.denominator
                )
        if self.points:
            numerator, denominator = add(
                numerator, denominator, self.points.numerator, self.points.denominator
            )
        self.numerator, self.denominator = numerator, denominator * self.total
        return True

    def _choose(self) -> bool:
        best = numerator = denominator = 0
        for option, child in enumerate(self.children):
            top, bottom = child.numerator, child.denominator
            if not bottom:
                return False
            if self.points and (points := self.points[option]):
                top, bottom = add(top, bottom, points.numerator, points.denominator)
            gain = top - numerator if bottom == denominator else top * denominator - numerator * bottom
            if not option or gain * self.mover > 0:
                best, numerator, denominator = option, top, bottom
        self.best, self.numerator, self.denominator = best, numerator, denominator
        return True

    def played(self) -> Iterable[tuple[int, "Vertex"]]:
        """The children that best play leads to, with weights out of `total`."""
        return (
            [(1, self.children[self.best])] if self.mover else zip(self.weights, self.children, strict=True)
        )


class Graph:
    """Vertices, and the order in which they were valued."""

    def __init__(self, pause: Pause) -> None:
        self.vertices: list[Vertex] = []
        self.can_stall = False
        self._pause, self._valued = pause, 0
        self._order: list[Vertex | list[Vertex]] = []
        """Vertices and loops, each after all that it leads to."""

    @property
    def notices(self) -> tuple[str, ...]:
        stall = (
            "A player could stall for ever at no cost. The answer is for best play that ends the game, "
            "in a finite number of moves on average."
        )
        return (stall,) * self.can_stall

    def evaluate(self) -> None:
        waiting: dict[Vertex, None] = {}
        stack = self.vertices[self._valued :]
        while stack:
            vertex = stack.pop()
            if vertex.denominator:
                continue
            if vertex.evaluate():
                self._order.append(vertex)
                if not len(self._order) % 256:
                    self._pause()
            elif vertex not in waiting:
                # It gets one more try, after its children. If that fails too, it is in or above a loop.
                waiting[vertex] = None
                stack += [vertex, *(child for child in vertex.children if child not in waiting)]
        for component in components(waiting):
            self._pause()
            if len(component) == 1 and component[0].evaluate():
                self._order.append(component[0])
            else:
                from deckodds.solvers.loops import solve_loop

                self.can_stall |= solve_loop(component, self._pause)
                self._order.append(component)
        self._valued = len(self.vertices)

    def distribution(self, start: Vertex) -> dict[Hashable, Fraction]:
        """Push the chance of reaching each position forward along best play."""
        reach: dict[Vertex, tuple[int, int]] = {start: (1, 1)}
        chances: dict[Hashable, Fraction] = {}
        for entry in reversed(self._order):
            self._pause()
            if type(entry) is list:
                from deckodds.solvers.loops import visits

                leaving = visits(
                    entry, {vertex: reach.pop(vertex) for vertex in entry if vertex in reach}, self._pause
                )
            elif entry in reach:
                leaving = {entry: reach.pop(entry)}
            else:
                continue
            for vertex, (top, bottom) in leaving.items():
                if not vertex.children:
                    outcome = vertex.node.effect.outcome
                    chances[outcome] = chances.get(outcome, 0) + Fraction(top, bottom)
                bottom *= vertex.total
                for weight, child in vertex.played():
                    reach[child] = add(*reach.get(child, (0, 1)), weight * top, bottom)
        return chances


def add(top: int, bottom: int, other_top: int, other_bottom: int) -> tuple[int, int]:
    if bottom == other_bottom:
        return top + other_top, bottom
    if not top:
        return other_top, other_bottom
    common = gcd(bottom, other_bottom)
    return top * (other_bottom // common) + other_top * (bottom // common), bottom // common * other_bottom


def components(vertices: Iterable[Vertex]) -> Iterator[list[Vertex]]:
    """The strongly connected components of the vertices that have no value yet, children first."""
    number: dict[Vertex, int] = {}
    open_: list[Vertex] = []
    bounds: list[int] = []
    for root in vertices:
        path: list[tuple[Vertex | None, Iterator[Vertex]]] = [(None, iter([root]))]
        while path:
            vertex, children = path[-1]
            for child in children:
                if child.denominator:
                    continue
                if child not in number:
                    number[child] = len(open_)
                    bounds.append(len(open_))
                    open_.append(child)
                    path.append((child, iter(child.children)))
                    break
                while bounds[-1] > number[child]:
                    bounds.pop()
            else:
                path.pop()
                if vertex is not None and bounds[-1] == number[vertex]:
                    # The caller gives these their values before we go on.
                    yield open_[bounds[-1] :]
                    del open_[bounds.pop() :]
