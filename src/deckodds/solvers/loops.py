"""Positions that can come round again: exact linear systems, and policy iteration over the choices."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial

from flint import fmpq, fmpq_mat

from deckodds.errors import ENDLESS_REMEDY
from deckodds.limits import Pause
from deckodds.model.policy import NeverEnds
from deckodds.solvers.vertex import LEAST, MOST, Vertex

Terms = Mapping[Vertex, Sequence[tuple[fmpq, Vertex]]]
Options = Callable[[Vertex], Iterable[int]]

# About the least that a solve takes, with the copies that FLINT makes of the matrix.
_BYTES_PER_ENTRY = 48

_STAND_OFF = "The game may never end: the two players can keep it going for ever."
_UNBOUNDED = "The value is unbounded: a player gains by going round a loop for ever."


def solve_loop(loop: list[Vertex], pause: Pause) -> bool:
    """Value a strongly connected set of positions. True if a player could stall in it at no cost."""
    if steer_out(loop, any_option):
        raise never_ends("The game may never end: it can reach a loop that has no way out.", loop)
    movers = {vertex.mover for vertex in loop if len(set(vertex.children)) > 1} & {MOST, LEAST}
    can_collude = len(movers) == 2 and bool(trap_in(loop, any_option))
    while True:
        pause()
        _evaluate(loop, pause)
        # One side must be at its best before the other changes, or the two could circle each other.
        if not (_improve(loop, LEAST) or _improve(loop, MOST)):
            break
        if endless := steer_out(loop, lambda vertex: [vertex.best]):
            raise never_ends(_STAND_OFF if can_collude else _UNBOUNDED, endless)
    ties = {vertex: _best_options(vertex) for vertex in loop if vertex.mover}
    if can_collude:
        _settle_between_two(loop, ties)
        return False
    trap = trap_in(loop, ties.__getitem__)
    if any(vertex.mover * vertex.numerator < 0 and vertex.mover in movers for vertex in trap):
        raise never_ends(
            "The game may never end: a player does better to stall for ever than to finish.", trap
        )
    for vertex, options in ties.items():
        vertex.best = options[0]
    steer_out(steer_out(loop, lambda vertex: [vertex.best]), ties.__getitem__)
    return bool(trap)


def never_ends(problem: str, vertices: Iterable[Vertex], remedy: str = ENDLESS_REMEDY) -> NeverEnds:
    return NeverEnds(problem, (vertex.node.step.place for vertex in vertices), remedy)


def _settle_between_two(loop: list[Vertex], ties: Mapping[Vertex, list[int]]) -> None:
    """If each side's best play ends the game whatever the other does, endless play need have no value."""
    for vertex, options in ties.items():
        vertex.best = options[0]
    for side in (MOST, LEAST):
        if trap := trap_in(loop, partial(best_of, side)):
            raise never_ends(_STAND_OFF, trap)


def best_of(side: int, vertex: Vertex) -> Iterable[int]:
    """The options open if one side keeps to its best, and the other may do anything."""
    return [vertex.best] if vertex.mover == side else any_option(vertex)


def visits(
    loop: list[Vertex], entering: Mapping[Vertex, tuple[int, int]], pause: Pause
) -> dict[Vertex, tuple[int, int]]:
    """How often each position of a loop is met, on average, given the chances of entering at each."""
    if not entering:
        return {}
    terms: dict[Vertex, list[tuple[fmpq, Vertex]]] = {vertex: [] for vertex in loop}
    for vertex in loop:
        for weight, child in vertex.played():
            if child in terms:
                terms[child].append((fmpq(weight, vertex.total), vertex))
    counts = solve_linear(terms, {vertex: fmpq(*entering.get(vertex, (0, 1))) for vertex in loop}, pause)
    return {vertex: (int(count.p), int(count.q)) for vertex, count in counts.items() if count}


def any_option(vertex: Vertex) -> Iterable[int]:
    return range(len(vertex.children))


def ways(vertex: Vertex, options: Options) -> Iterator[tuple[int, Vertex]]:
    return ((way, vertex.children[way]) for way in (options if vertex.mover else any_option)(vertex))


def steer_out(vertices: list[Vertex], options: Options) -> list[Vertex]:
    """Set each choice to one of `options` that can lead out of `vertices`. Gives those that have none."""
    stuck = dict.fromkeys(vertices)
    parents: dict[Vertex, list[tuple[Vertex, int]]] = defaultdict(list)
    for vertex in vertices:
        for way, child in ways(vertex, options):
            parents[child].append((vertex, way))
    free = [child for child in parents if child not in stuck]
    for child in free:
        for vertex, way in parents[child]:
            if vertex in stuck:
                del stuck[vertex]
                vertex.best = way
                free.append(vertex)
    return list(stuck)


def trap_in(loop: list[Vertex], options: Options) -> list[Vertex]:
    """The positions from which choices among `options` can surely keep play inside the loop."""
    parents: dict[Vertex, list[Vertex]] = defaultdict(list)
    lives = {}
    for vertex in loop:
        children = [child for _, child in ways(vertex, options)]
        lives[vertex] = len(children) if vertex.mover else 1
        for child in children:
            parents[child].append(vertex)
    escaped = [child for child in parents if child not in lives]
    for child in escaped:
        for vertex in parents[child]:
            lives[vertex] -= 1
            if not lives[vertex]:
                escaped.append(vertex)
    return [vertex for vertex in loop if lives[vertex] > 0]


def exact(number: Fraction | int) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def _best_options(vertex: Vertex) -> list[int]:
    worths = [fmpq(child.numerator, child.denominator) * vertex.mover for child in vertex.children]
    if vertex.points:
        worths = [
            worth + exact(points) * vertex.mover for worth, points in zip(worths, vertex.points, strict=True)
        ]
    most = max(worths)
    return [option for option, worth in enumerate(worths) if worth == most]


def _improve(loop: list[Vertex], mover: int) -> bool:
    improved = False
    for vertex in loop:
        if vertex.mover == mover and vertex.best not in (options := _best_options(vertex)):
            vertex.best, improved = options[0], True
    return improved


def _evaluate(loop: list[Vertex], pause: Pause) -> None:
    terms: dict[Vertex, list[tuple[fmpq, Vertex]]] = {vertex: [] for vertex in loop}
    constants = {}
    for vertex in loop:
        constant = exact(vertex.points[vertex.best] if vertex.mover and vertex.points else vertex.points)
        for weight, child in vertex.played():
            if child in terms:
                terms[vertex].append((fmpq(weight, vertex.total), child))
            elif child.numerator:
                constant += fmpq(weight * child.numerator, child.denominator)
        constants[vertex] = constant / vertex.total
    for vertex, value in solve_linear(terms, constants, pause).items():
        vertex.numerator, vertex.denominator = int(value.p), int(value.q)


def solve_linear(terms: Terms, constants: Mapping[Vertex, fmpq], pause: Pause) -> dict[Vertex, fmpq]:
    """The x with x[v] = constants[v] + the sum of c * x[u] over the (c, u) in terms[v].

    Only vertices that close a cycle are unknowns of the matrix. The rest are sums of those.
    """
    order, unknowns = _depth_first(terms)
    size = len(unknowns)
    # FLINT aborts the whole process if it cannot have the memory that it asks for.
    pause(needs=size * size * _BYTES_PER_ENTRY)
    matrix, right = fmpq_mat(size, size), fmpq_mat(size, 1)
    sums: dict[Vertex, dict[int, fmpq]] = {vertex: {row: fmpq(1)} for vertex, row in unknowns.items()}
    for vertex in order:
        total = {size: constants[vertex]}
        for factor, other in terms[vertex]:
            for column, part in sums[other].items():
                total[column] = total[column] + factor * part if column in total else factor * part
        if vertex not in unknowns:
            sums[vertex] = total
            continue
        row = unknowns[vertex]
        right[row, 0], matrix[row, row] = total.pop(size), 1
        for column, part in total.items():
            matrix[row, column] -= part
    known = [*(matrix.solve(right).entries() if size else ()), fmpq(1)]
    return {
        vertex: sum([known[column] * part for column, part in total.items()], fmpq(0))
        for vertex, total in sums.items()
    }


def _depth_first(terms: Terms) -> tuple[list[Vertex], dict[Vertex, int]]:
    """Vertices in the order in which a search finishes them, and a number for each that it came back to."""
    finished: dict[Vertex, bool] = {}
    order: list[Vertex] = []
    again: dict[Vertex, int] = {}
    for root in terms:
        if root in finished:
            continue
        finished[root] = False
        path = [(root, iter(terms[root]))]
        while path:
            for _, other in path[-1][1]:
                if other not in finished:
                    finished[other] = False
                    path.append((other, iter(terms[other])))
                    break
                if not finished[other]:
                    again.setdefault(other, len(again))
            else:
                order.append(path.pop()[0])
                finished[order[-1]] = True
    return order, again
