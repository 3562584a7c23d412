"""A listed game as a graph, and compiled code that puts its positions in an order for valuing."""

from typing import NamedTuple

from deckodds.solvers.jit import Ints, Longs, outer

_POSITION, _TRIED, _LOW = range(3)
PATH_COLUMNS = 3


class Arrays(NamedTuple):
    """The graph."""

    forks: Ints
    first_branch: Longs
    end_branch: Longs
    children: Ints
    weights: Longs
    points: Ints
    """For each branch, a row of the table of points."""
    totals: Longs
    """The total weight of each fork."""
    order: Ints
    """The positions, each after all that it leads to, but for those in a loop with it."""


@outer
def put_in_order(graph: Arrays, components: Ints, path: Ints, waiting: Ints) -> bool:
    """Fill `order` by Tarjan's search from position 0. True if it finds a loop.

    In the end, positions that lead to each other have the same negative number in `components`. Until then
    a position has 0 if it was not met, and else 1 + its place in `waiting`. For each position on the `path`,
    `_LOW` is the least of those numbers that it was seen to lead to.
    """
    depth, done, waits, has_loops = 0, 0, 1, False
    components[0], path[0, _LOW] = 1, 2
    while depth >= 0:
        position, low = path[depth, _POSITION], path[depth, _LOW]
        first, end = graph.first_branch[position], graph.end_branch[position]
        branch = first + path[depth, _TRIED]
        while branch < end and components[graph.children[branch]]:
            if components[graph.children[branch]] > 0:
                low = min(low, components[graph.children[branch]])
            branch += 1
        if branch < end:
            child, path[depth, _TRIED], path[depth, _LOW] = graph.children[branch], branch + 1 - first, low
            waiting[waits] = child
            depth, waits = depth + 1, waits + 1
            components[child] = waits
            path[depth, _POSITION], path[depth, _TRIED], path[depth, _LOW] = child, 0, waits + 1
            continue
        depth, own = depth - 1, components[position]
        if low < own:
            path[depth, _LOW] = min(path[depth, _LOW], low)
            continue
        for member in waiting[own - 1 : waits]:
            graph.order[done], components[member] = member, ~position
            done += 1
        waits, has_loops = own - 1, has_loops or low == own
    return has_loops
