"""Random small graphs, against trying every pair of policies with sums worked out another way."""

import random
from fractions import Fraction
from itertools import product

import pytest

from deckodds.model.effects import End, Lap, Roll
from deckodds.model.policy import NeverEnds
from deckodds.model.tables import Node, Step
from deckodds.solvers.unending import EndlessGraph, LongRunGraph
from deckodds.solvers.vertex import CHANCE, LEAST, MOST, Vertex


def position(effect):
    return Node(Step(effect=effect), ()), None, ()


def solve_graph(solver, graph):
    """Solves it, checks each vertex's distribution against its value, and puts back the edges as given."""
    given = [(vertex.children, vertex.weights, vertex.total, vertex.points) for vertex in graph]
    solver.vertices = graph
    try:
        solver.evaluate()
        for vertex in graph:
            chances = solver.distribution(vertex)
            assert sum(chances.values()) == 1
            assert sum(outcome * chance for outcome, chance in chances.items()) == vertex.value
    finally:
        for vertex, edges in zip(graph, given, strict=True):
            vertex.children, vertex.weights, vertex.total, vertex.points = edges


def random_graph(generator, movers, endings):
    """Edges mostly lead on or a little back, so that there are often several closed sets."""
    size = generator.randint(3, 7)
    graph = [Vertex(position(Roll(())), None) for _ in range(size)]
    for number, vertex in enumerate(graph):
        if number and generator.random() < endings:
            vertex.points = generator.randint(-3, 3)
            vertex.key = position(End(vertex.points))
            continue
        near = graph if generator.random() < 0.4 else graph[max(0, number - 1) : number + 2]
        vertex.mover = generator.choice([CHANCE, *movers])
        vertex.children = generator.choices(near, k=2 if vertex.mover else generator.randint(1, 2))
        if not vertex.mover:
            vertex.weights = [generator.randint(1, 3) for _ in vertex.children]
            vertex.total = sum(vertex.weights)
    return graph


def policies(graph, side):
    own = [vertex for vertex in graph if vertex.mover == side]
    return [dict(zip(own, picks, strict=True)) for picks in product((0, 1), repeat=len(own))]


def limit(graph, policy, amounts):
    """The mean of the amounts in the long run, from each vertex, by eliminating one vertex after another.

    `amounts` gives a vertex's points and calls. An ending keeps giving its own. The mean is `None` where
    play may come to make no more calls.
    """
    rows, sums = {}, {vertex: list(map(Fraction, amounts(vertex))) for vertex in graph}
    for vertex in graph:
        ways = [(1, vertex.children[policy[vertex]])] if vertex.mover else vertex.played()
        rows[vertex] = dict.fromkeys(graph, Fraction(0)) | ({} if vertex.children else {vertex: 1})
        for weight, child in ways:
            rows[vertex][child] += Fraction(weight, vertex.total)
    for vertex in graph:
        if (stay := rows[vertex][vertex]) == 1:
            continue
        rows[vertex] = {other: chance / (1 - stay) for other, chance in rows[vertex].items()} | {vertex: 0}
        sums[vertex] = [each / (1 - stay) for each in sums[vertex]]
        for source in graph:
            via, rows[source][vertex] = rows[source][vertex], 0
            rows[source] = {other: rows[source][other] + via * rows[vertex][other] for other in graph}
            sums[source] = [own + via * more for own, more in zip(sums[source], sums[vertex], strict=True)]
    settled = {vertex: [(p, *sums[end]) for end, p in rows[vertex].items() if p] for vertex in graph}
    return {
        vertex: sum(p * points / calls for p, points, calls in ends) if all(end[2] for end in ends) else None
        for vertex, ends in settled.items()
    }


def assert_best(graph, amounts):
    """Each vertex has the value of the policies found, and neither side has any policy that does better."""
    found = {vertex: vertex.best for vertex in graph}
    assert limit(graph, found, amounts) == {vertex: vertex.value for vertex in graph}
    for side in (MOST, LEAST):
        for policy in policies(graph, side):
            for vertex, value in limit(graph, found | policy, amounts).items():
                assert value is None or side * value <= side * vertex.value


SIDES = [(), (MOST,), (LEAST,), (MOST, LEAST)]


@pytest.mark.parametrize("movers", SIDES)
def test_endless_play_has_its_worth(movers):
    generator, never_ending = random.Random(1), 0
    for _ in range(100):
        graph, worth = random_graph(generator, movers, endings=0.3), Fraction(generator.randint(-5, 5), 2)
        solver = EndlessGraph(lambda needs=0: None, End(worth), worth)
        solve_graph(solver, graph)
        never_ending += solver.can_settle
        assert_best(graph, lambda vertex, worth=worth: (worth if vertex.children else vertex.points, 1))
    assert never_ending > 10


@pytest.mark.parametrize("movers", SIDES)
def test_the_long_run_mean(movers):
    generator, solved, multichain = random.Random(2), 0, 0
    for _ in range(250):
        graph = random_graph(generator, movers, endings=0)
        scores = {vertex for vertex in graph if not vertex.mover and generator.random() < 0.7}
        for vertex in filter(scores.__contains__, graph):
            vertex.key, vertex.points = position(Lap()), generator.randint(-3, 3)
            vertex.children, vertex.weights, vertex.total = vertex.children[:1], [1], 1

        def amounts(vertex, scores=scores):
            return Fraction(vertex.points, vertex.total), vertex in scores

        try:
            solve_graph(LongRunGraph(lambda needs=0: None), graph)
        except NeverEnds:
            pairs = product(policies(graph, MOST), policies(graph, LEAST))
            assert any(None in limit(graph, mine | theirs, amounts).values() for mine, theirs in pairs)
            continue
        assert_best(graph, amounts)
        solved += 1
        multichain += len({vertex.value for vertex in graph}) > 1
    assert solved > 40
    assert multichain > 5
