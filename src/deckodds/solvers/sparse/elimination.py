"""Takes the loops of chance out of a graph, in compiled code, and leaves every value as it was.

This is Gaussian elimination on the weights. Each position of a loop gets new branches, in turn. A branch to
one that has had its turn is replaced by that one's branches. A branch back to the position itself is dropped,
since to try again is the same as never to have tried.

Points that are scored on the way go on branches of their own, to a *sink*. That is an extra ending, the last
position, which is worth nothing. Those branches are left out of the total weight.
"""

from array import array
from typing import NamedTuple

from deckodds.solvers.jit import Ints, Longs, inner, ints, long, longs, outer
from deckodds.solvers.sparse.arrays import LEAST, MOST_FORKS, MOST_WEIGHT
from deckodds.solvers.sparse.hashing import Table, number_in
from deckodds.solvers.sparse.ordering import Arrays
from deckodds.solvers.sparse.tables import Reserve, key_of, new_table, padded, with_room

HALF_BITS = 26
_SPARE_BRANCHES = 1 << 18
# What `counters` holds. The branches from FIRST to END are the new ones of the position in hand.
FIRST, END, SUM, HEAVIEST, STEPS_LEFT, COUNTERS = range(6)


class Workspace(NamedTuple):
    components: Ints
    totals: Longs
    """For each position that has had its turn, its new total weight. For any other, 0."""
    latest: Longs
    """The last branch that was made to each position, and then to the sink for each row of points."""
    forks: Table
    """Numbers the new totals, each given as two halves."""
    key: Ints
    counters: Longs


@inner
def _gcd(first: int, second: int) -> int:
    while second:
        first, second = second, first % second
    return first


@inner
def _add(graph: Arrays, work: Workspace, child: int, points: int, weight: int) -> bool:
    """Add weight to a new branch. False if there is no room, or the weights grow too large."""
    counters = work.counters
    branch = work.latest[child + points]
    if branch < counters[FIRST] or not graph.weights[branch]:
        branch = work.latest[child + points] = counters[END]
        if branch == len(graph.children):
            return False
        graph.children[branch], graph.points[branch], graph.weights[branch] = child, points, 0
        counters[END] += 1
    graph.weights[branch] += weight
    counters[SUM] += weight
    counters[STEPS_LEFT] -= 1
    return bool(counters[SUM] <= MOST_WEIGHT and counters[STEPS_LEFT] > 0)


@inner
def _replace(graph: Arrays, work: Workspace, branch: int) -> bool:
    """Put the branches of a branch's child in its place."""
    counters, child, weight = work.counters, graph.children[branch], graph.weights[branch]
    common = _gcd(weight, work.totals[child])
    scale, times = work.totals[child] // common, weight // common
    if counters[SUM] > MOST_WEIGHT // scale:
        return False
    graph.weights[branch], counters[SUM] = 0, (counters[SUM] - weight) * scale
    for other in range(counters[FIRST], counters[END] if scale > 1 else 0):
        graph.weights[other] *= scale
    for other in range(graph.first_branch[child], graph.end_branch[child]):
        below, points = long(graph.children[other]), long(graph.points[other])
        if graph.weights[other] > MOST_WEIGHT // times:
            return False
        if not _add(graph, work, below, points, times * graph.weights[other]):
            return False
    return True


@inner
def _finish(graph: Arrays, work: Workspace, position: int) -> bool:
    """Give a position its new branches, in lowest terms. False if it has no way out."""
    counters, end, common, total = work.counters, work.counters[FIRST], long(0), 0
    for branch in range(counters[FIRST], counters[END]):
        if graph.children[branch] == position:
            graph.weights[branch] = 0
        common = _gcd(graph.weights[branch], common)
    for branch in range(counters[FIRST], counters[END]):
        if graph.weights[branch]:
            graph.children[end], graph.points[end] = graph.children[branch], graph.points[branch]
            graph.weights[end] = graph.weights[branch] // common
            total += 0 if graph.points[end] else graph.weights[end]
            end += 1
    work.key[0], work.key[1] = total >> HALF_BITS, total % (1 << HALF_BITS)
    fork = number_in(work.forks, work.key, long(2))
    graph.forks[position], work.totals[position] = len(graph.totals) + fork, total
    graph.first_branch[position], graph.end_branch[position] = counters[FIRST], end
    counters[HEAVIEST] = max(counters[HEAVIEST], counters[SUM] // max(common, 1))
    # Branches have moved, so `latest` must not find them again.
    counters[FIRST], counters[SUM] = counters[END], 0
    return total > 0 and fork >= 0


@inner
def _take_turn(graph: Arrays, work: Workspace, position: int) -> bool:
    sink = len(graph.order)
    for branch in range(graph.first_branch[position], graph.end_branch[position]):
        weight, points = graph.weights[branch], long(graph.points[branch])
        if not _add(graph, work, long(graph.children[branch]), long(0), weight):
            return False
        if points and not _add(graph, work, sink, points, weight):
            return False
    branch = work.counters[FIRST]
    while branch < work.counters[END]:
        child = graph.children[branch]
        is_done = work.totals[child] and work.components[child] == work.components[position]
        if is_done and not _replace(graph, work, branch):
            return False
        branch += 1
    return _finish(graph, work, position)


@outer
def eliminate(graph: Arrays, work: Workspace) -> bool:
    """False if some loop has a choice in it or no way out, or needs too much room, time or weight.

    Turns go against the `order`, so that new branches lead only to positions that come earlier in it.
    """
    for turn in range(len(graph.order)):
        position, is_in_loop = graph.order[len(graph.order) - 1 - turn], False
        for branch in range(graph.first_branch[position], graph.end_branch[position]):
            is_in_loop |= work.components[graph.children[branch]] == work.components[position]
        if is_in_loop and (graph.forks[position] <= LEAST or not _take_turn(graph, work, long(position))):
            return False
    return True


def without_loops(
    graph: Arrays, components: Ints, points: int, reserve: Reserve
) -> tuple[Arrays, int] | None:
    """A new graph with a sink, and the most that the new branches of one position weigh together.

    `points` is the number of rows of points.
    """
    count = len(graph.order)
    branches = graph.end_branch[count - 1]
    room = 4 * branches + _SPARE_BRANCHES
    reserve(44 * count + 32 * branches)
    by_position = graph.forks, graph.first_branch, graph.end_branch
    by_branch = graph.children, graph.weights, graph.points
    copies = [padded(each[:count], count + 1) for each in by_position]
    copies += [padded(each[:branches], room) for each in by_branch]
    new = Arrays._make([*copies, graph.totals, graph.order])
    forks, counters = with_room(new_table(), MOST_FORKS, 4 * MOST_FORKS, reserve), longs(COUNTERS)
    counters[FIRST], counters[END], counters[STEPS_LEFT] = branches, branches, 8 * room
    components, latest = padded(components, count + 1), longs(count + points)
    if not eliminate(new, Workspace(components, longs(count + 1), latest, forks, ints(2), counters)):
        return None
    halves = (key_of(forks, fork) for fork in range(forks.sizes[0]))
    totals = array("q", [*graph.totals, *((high << HALF_BITS) + low for high, low in halves)])
    order = ints(count + 1)
    order[0], order[1:] = count, graph.order
    return new._replace(totals=memoryview(totals), order=order), counters[HEAVIEST]
