"""Compiled code for the exact values of a graph without loops, and for the chances of its endings.

Every value is held times one denominator, which is a multiple of the product of the totals along any path.
So all are whole numbers, and each division by a total is exact. A number is a row of *limbs* of so many bits,
the least first; the last is signed.
"""

from deckodds.solvers.jit import Ints, Longs, inner, long, outer, unsigned
from deckodds.solvers.sparse.arrays import LEAST, MOST
from deckodds.solvers.sparse.hashing import Table, number_in
from deckodds.solvers.sparse.ordering import Arrays


@outer
def bound_denominators(
    graph: Arrays, factors: Ints, bounds: Table, numbers: Ints, own: Ints, most: Ints, done: int
) -> int:
    """Find the most that a path from each position has of each prime, given the `factors` of each fork.

    Few positions differ in that, so each gets the number of a record of `bounds`. The `most` of all need not
    be the start's, since taking out a loop can leave a position that nothing leads to. It goes on from the
    first `done` positions, and says how many are done when it has finished or has run out of room.
    """
    for position in graph.order[done:]:
        for prime in range(len(own)):
            own[prime] = 0
        last = -1
        for branch in range(graph.first_branch[position], graph.end_branch[position]):
            number = numbers[graph.children[branch]]
            if number != last:
                below, last = bounds.records[bounds.offsets[number] + 2 :], number
                for prime in range(len(own)):
                    own[prime] = max(own[prime], below[prime])
        for prime in range(len(own)):
            own[prime] += factors[graph.forks[position], prime]
            most[prime] = max(most[prime], own[prime])
        numbers[position] = number_in(bounds, own, len(own))
        if numbers[position] < 0:
            break
        done += 1
    return done


@inner
def _carry(number: Longs, bits: int) -> None:
    for limb in range(len(number) - 1):
        number[limb + 1] += number[limb] >> bits
        number[limb] &= (1 << bits) - 1


@inner
def _divide(number: Longs, divisor: int, bits: int) -> None:
    """Divide exactly, and carry. A division is slow, so it multiplies by an inverse, from the lowest limb."""
    twos, mask, carried, top = 0, (1 << bits) - 1, 0, len(number) - 1
    while not divisor >> twos & 1:
        twos += 1
    odd = inverse = divisor >> twos
    for _ in range(5):
        # Newton's method doubles the bits that are right.
        inverse = long(unsigned(inverse) * (unsigned(2) - unsigned(odd) * unsigned(inverse)))
    for limb in range(top + 1):
        part = number[limb] + carried
        number[limb] = long(unsigned(part) * unsigned(inverse)) & (mask if limb < top else -1)
        carried = part - number[limb] * odd >> bits
    while twos:
        shift = min(twos, bits)
        for limb in range(top):
            number[limb] = number[limb] >> shift | number[limb + 1] << bits - shift & mask
        number[top] >>= shift
        twos -= shift


@inner
def _difference(first: Longs, second: Longs) -> int:
    """A number with the sign of first - second."""
    for limb in range(len(first) - 1, -1, -1):
        if first[limb] != second[limb]:
            return first[limb] - second[limb]
    return 0


@inner
def _add(number: Longs, other: Longs, times: int) -> None:
    for limb in range(len(number)):
        number[limb] += times * other[limb]


@outer
def find_values(graph: Arrays, points: Longs, values: Longs, best: Ints, bits: int, spare: Longs) -> None:
    """Fill `values`, which has those of the endings already, and the `best` option of each choice."""
    for position in graph.order:
        own, first, fork = values[position], graph.first_branch[position], graph.forks[position]
        for branch in range(first, graph.end_branch[position]):
            below, scored = values[graph.children[branch]], graph.points[branch]
            if fork > LEAST:
                _add(own, below, graph.weights[branch])
                if scored:
                    _add(own, points[scored], graph.weights[branch])
                continue
            for limb in range(len(own)):
                spare[limb] = below[limb] + points[scored, limb]
            _carry(spare, bits)
            if branch == first or _difference(spare, own) * (1 if fork == MOST else -1) > 0:
                best[position] = branch - first
                for limb in range(len(own)):
                    own[limb] = spare[limb]
        if fork > LEAST:
            _divide(own, graph.totals[fork], bits)


@outer
def find_chances(graph: Arrays, chances: Longs, best: Ints, bits: int) -> None:
    """Push the chance of each position forward along best play. Only those of endings are left whole."""
    for done in range(len(graph.order) - 1, -1, -1):
        position = graph.order[done]
        own, first, fork = chances[position], graph.first_branch[position], graph.forks[position]
        _divide(own, graph.totals[fork], bits)
        for branch in range(first, graph.end_branch[position]):
            if fork > LEAST or branch - first == best[position]:
                below = chances[graph.children[branch]]
                _add(below, own, graph.weights[branch])
                _carry(below, bits)
