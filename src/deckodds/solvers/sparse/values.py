"""The values of a listed game: worked out in compiled code where they can be, and else in Python."""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm, prod
from typing import Any

from deckodds.limits import Pause
from deckodds.model.effects import Points
from deckodds.model.model import Position
from deckodds.solvers import vertex
from deckodds.solvers.jit import Longs, ints, longs
from deckodds.solvers.sparse import arrays, valuing
from deckodds.solvers.sparse.tables import Reserve, key_of, new_table, with_room
from deckodds.solvers.sparse.valuing import Arrays

_MOST_PRIMES = 128
_MOVERS = {arrays.MOST: vertex.MOST, arrays.LEAST: vertex.LEAST}


def denominator_and_depth(graph: Arrays, reserve: Reserve) -> tuple[int, int] | None:
    """A multiple of the product of the totals along any path, and the length of the longest.

    It is `None` if the graph has loops, or totals that are too unruly.
    """
    count, totals = len(graph.order), graph.totals.tolist()
    if len(totals) > 64 * _MOST_PRIMES or max(totals) > arrays.MOST_WEIGHT:
        return None
    factors = [_factors(total) for total in totals]
    primes = sorted({prime for each in factors for prime in each})
    reserve(12 * count)
    if len(primes) > _MOST_PRIMES or not valuing.put_in_order(graph, ints(count), ints(count)):
        return None
    # The last column counts the steps.
    table = _rows("i", [[*(each[prime] for prime in primes), 1] for each in factors])
    bounds, numbers, own, done = new_table(), ints(count), ints(len(primes) + 1), 0
    while done < count:
        bounds = with_room(bounds, 1024 + bounds.sizes[0], len(own), reserve)
        done = valuing.bound_denominators(graph, table, bounds, numbers, own, done)
    *powers, depth = key_of(bounds, numbers[0])
    return prod(map(pow, primes, powers)), depth


class Values:
    """Those of all the positions, as rows of limbs over one denominator."""

    def __init__(
        self,
        graph: Arrays,
        points: Sequence[Points],
        payoffs: Mapping[int, Points],
        bound: tuple[int, int],
        reserve: Reserve,
    ) -> None:
        amounts, (denominator, depth) = [*points, *payoffs.values()], bound
        self._graph, self._reserve = graph, reserve
        self._denominator = denominator * lcm(*(amount.denominator for amount in amounts))
        largest = 1 + (depth + 1) * max(abs(Fraction(amount)) for amount in amounts)
        self._bits = 61 - max(graph.totals).bit_length()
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
    positions: Iterable[tuple[Position, int]],
    pause: Pause,
) -> vertex.Graph:
    """The graph as Python objects, valued. `positions` has each with the number of its parent."""
    made = vertex.Graph(pause)
    vertices = made.vertices
    for position, parent in positions:
        vertices.append(vertex.Vertex(position, vertices[parent] if vertices else None))
        if not len(vertices) % 4096:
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
