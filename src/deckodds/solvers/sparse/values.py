"""The values of a listed game: worked out in compiled code where they can be, and else in Python."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm, prod
from typing import Any, NamedTuple

from deckodds.limits import Pause
from deckodds.model.effects import Points
from deckodds.model.model import Position
from deckodds.model.tables import Node
from deckodds.solvers import vertex
from deckodds.solvers.jit import Longs, ints, longs
from deckodds.solvers.sparse import arrays, ordering, valuing
from deckodds.solvers.sparse.elimination import without_loops
from deckodds.solvers.sparse.ordering import Arrays
from deckodds.solvers.sparse.tables import Reserve, new_table, with_room

_MOST_PRIMES = 128
# Python reduces each fraction as it solves a loop, which does better than so long a common denominator.
_MOST_BITS_WITH_LOOPS = 4096
_MOVERS = {arrays.MOST: vertex.MOST, arrays.LEAST: vertex.LEAST}


def in_compiled_code(
    graph: Arrays, points: Sequence[Points], payoffs: Mapping[int, Points], reserve: Reserve
) -> "Values | None":
    """It is `None` if the graph has loops that cannot be taken out, or totals that are too unruly."""
    count, heaviest = len(graph.order), max(graph.totals)
    reserve(12 * count)
    components = ints(count)
    has_loops = ordering.put_in_order(graph, components, ints(count, ordering.PATH_COLUMNS), ints(count))
    if has_loops:
        if not (changed := without_loops(graph, components, len(points), reserve)):
            return None
        graph, heaviest = changed[0], max(heaviest, changed[1])
    if not (found := _denominator_and_depth(graph, reserve)):
        return None
    denominator, depth = found
    if has_loops and denominator.bit_length() > _MOST_BITS_WITH_LOOPS:
        return None
    # A branch out of a loop carries the points of every time round.
    most_scores = depth * heaviest if has_loops else depth
    return Values(graph, points, payoffs, Bounds(denominator, most_scores, heaviest), reserve)


def _denominator_and_depth(graph: Arrays, reserve: Reserve) -> tuple[int, int] | None:
    """A multiple of the product of the totals along any path, and the length of the longest."""
    count, totals = len(graph.order), graph.totals.tolist()
    if len(totals) > arrays.MOST_FORKS or max(totals) > arrays.MOST_WEIGHT:
        return None
    factors = [_factors(total) for total in totals]
    primes = sorted({prime for each in factors for prime in each})
    if len(primes) > _MOST_PRIMES:
        return None
    # The last column counts the steps.
    table = _rows("i", [[*(each[prime] for prime in primes), 1] for each in factors])
    bounds, numbers, done = new_table(), ints(count), 0
    own, most = ints(len(primes) + 1), ints(len(primes) + 1)
    while done < count:
        bounds = with_room(bounds, 1024 + bounds.sizes[0], len(own), reserve)
        done = valuing.bound_denominators(graph, table, bounds, numbers, own, most, done)
    *powers, depth = most
    return prod(map(pow, primes, powers)), depth


class Bounds(NamedTuple):
    denominator: int
    """A multiple of the denominator of every chance."""
    scores: int
    """At least how many times points are scored from any position on, on average."""
    weight: int
    """At least the sum of the weights of any position's branches."""


class Values:
    """Those of all the positions, as rows of limbs over one denominator."""

    def __init__(
        self,
        graph: Arrays,
        points: Sequence[Points],
        payoffs: Mapping[int, Points],
        bounds: Bounds,
        reserve: Reserve,
    ) -> None:
        amounts = [*points, *payoffs.values()]
        self._graph, self._reserve = graph, reserve
        self._denominator = bounds.denominator * lcm(*(amount.denominator for amount in amounts))
        largest = 1 + (bounds.scores + 1) * max(abs(Fraction(amount)) for amount in amounts)
        self._bits = 61 - bounds.weight.bit_length()
        self._limbs = int(largest * self._denominator).bit_length() // self._bits + 1
        self._values, self.best = self._numbers(payoffs), ints(len(graph.order))
        scored = _rows("q", [self._as_limbs(amount) for amount in points])
        valuing.find_values(graph, scored, self._values, self.best, self._bits, longs(self._limbs))

    def value(self, position: int) -> Fraction:
        return self._as_fraction(self._values, position)

    def chances(self, endings: Iterable[int]) -> list[Fraction]:
        chances = self._numbers({0: 1})
        valuing.find_chances(self._graph, chances, self.best, self._bits)
        return [self._as_fraction(chances, ending) for ending in endings]

    def _numbers(self, known: Mapping[int, Points]) -> Longs:
        self._reserve(8 * len(self._graph.order) * self._limbs)
        numbers = longs(len(self._graph.order), self._limbs)
        for position, number in known.items():
            for at, limb in enumerate(self._as_limbs(number)):
                numbers[position, at] = limb
        return numbers

    def _as_limbs(self, number: Points) -> list[int]:
        whole, bits = int(number * self._denominator), self._bits
        lower = [whole >> bits * limb & (1 << bits) - 1 for limb in range(self._limbs - 1)]
        return [*lower, whole >> bits * (self._limbs - 1)]

    def _as_fraction(self, numbers: Longs, position: int) -> Fraction:
        whole = sum(numbers[position, at] << self._bits * at for at in range(self._limbs))
        return Fraction(whole, self._denominator)


def in_python(
    graph: Arrays,
    points: Sequence[Points],
    payoffs: Mapping[int, Points],
    position_of: Callable[[int], Position],
    pause: Pause,
) -> vertex.Graph:
    """The graph as Python objects, valued."""

    class Numbered(vertex.Vertex):
        __slots__ = ()

        @property
        def node(self) -> Node:
            return position_of(self.key)[0]

    made = vertex.Graph(pause)
    vertices = made.vertices
    for number in range(len(graph.order)):
        vertices.append(Numbered(number, None))
        if not number % 4096:
            pause()
    for number, each in enumerate(vertices):
        span, fork = slice(*graph.first_branch[number : number + 2]), graph.forks[number]
        children = [vertices[child] for child in graph.children[span]]
        scored = [points[row] for row in graph.points[span]]
        if fork == arrays.ENDS:
            each.points = payoffs[number]
        elif fork in _MOVERS:
            each.mover, each.children, each.points = _MOVERS[fork], children, scored if any(scored) else 0
        else:
            each.by_chance(children, graph.weights[span].tolist(), scored)
        if not number % 4096:
            pause()
    made.evaluate()
    return made


def _rows(kind: Any, rows: Sequence[Sequence[int]]) -> Any:
    flat = array(kind, [item for row in rows for item in row])
    return memoryview(flat).cast("B").cast(kind, [len(rows), len(rows[0])])


def _factors(number: int) -> Counter[int]:
    """The small prime factors of a number, and what is left of it, which serves as well as a prime."""
    factors, prime = Counter[int](), 2
    while prime < 1000 and prime * prime <= number:
        if number % prime:
            prime += 1
        else:
            factors[prime] += 1
            number //= prime
    return factors + Counter([number] * (number > 1))
