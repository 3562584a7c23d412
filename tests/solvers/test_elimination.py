"""Loops in the sparse solver. Each position's value must meet its equation, which has one solution."""

from array import array
from fractions import Fraction
from itertools import accumulate
from random import Random

import pytest

from deckodds import Deck, DeckOddsError, choose, game, roll, score
from deckodds.solvers.jit import ints
from deckodds.solvers.sparse import values
from deckodds.solvers.sparse.arrays import ENDS, LEAST, MOST
from deckodds.solvers.sparse.kernel import KERNEL
from deckodds.solvers.sparse.ordering import Arrays
from deckodds.solving.solve import solve_with

POINTS = [0, 1, Fraction(-7, 3), 10**30]
CHANCE = LEAST + 1


def random_graph(seed):
    """For each position, its fork and its branches as (child, weight, row of points). The last two end."""
    random = Random(seed)
    count, heaviest = random.randint(3, 14), random.choice([1, 3, 50, 10**6])
    positions = []
    for position in range(count - 2):
        fork = random.choice([MOST, LEAST, *[CHANCE] * 10])
        others = [random.randrange(max(position - 3, 0), count) for _ in range(random.randrange(4))]
        rows = [random.choice([0, 0, random.randrange(len(POINTS))]) for _ in range(6)]
        children = [position + 1, *others, *[count - 1] * (position == count - 3)]
        most = heaviest if fork == CHANCE else 1
        positions.append((fork, [(child, random.randint(1, most), rows.pop()) for child in children]))
    return [*positions, (ENDS, []), (ENDS, [])]


def valued(positions, points, payoffs):
    KERNEL.load(None)
    forks = [CHANCE + at if fork == CHANCE else fork for at, (fork, _) in enumerate(positions)]
    totals = [1] * CHANCE + [sum(weight for _, weight, _ in branches) or 1 for _, branches in positions]
    bounds = [*accumulate((len(branches) for _, branches in positions), initial=0)]
    columns = zip(*(branch for _, branches in positions for branch in branches), strict=True)
    parts = map(array, "iqqiqiq", [forks, bounds, bounds[1:], *columns, totals])
    graph = Arrays(*map(memoryview, parts), ints(len(positions)))
    return values.in_compiled_code(graph, points, payoffs, lambda size: None)


def test_every_position_meets_its_equation():
    loops = 0
    for seed in range(400):
        positions = random_graph(seed)
        last = len(positions) - 1
        if not (found := valued(positions, POINTS, {last - 1: Fraction(1, 2), last: -3})):
            continue
        loops += any(child <= at for at, (_, branches) in enumerate(positions) for child, _, _ in branches)
        for at, (fork, branches) in enumerate(positions[:-2]):
            worths = [found.value(child) + POINTS[row] for child, _, row in branches]
            weights = [weight for _, weight, _ in branches]
            mean = sum(map(Fraction.__mul__, worths, weights)) / sum(weights)
            assert found.value(at) == {MOST: max(worths), LEAST: min(worths), CHANCE: mean}[fork], seed
        chances = found.chances([last - 1, last])
        assert sum(chances) == 1
        if all(fork not in (MOST, LEAST) for fork, _ in positions):
            assert chances[1] == valued(positions, [0] * len(POINTS), {last - 1: 0, last: 1}).value(0), seed
    assert loops > 130


@pytest.fixture
def only_compiled(monkeypatch):
    monkeypatch.delattr(values, "in_python")


@game
def higher_die():
    while (mine := roll(6)) == (yours := roll(4)):
        pass
    return mine > yours


def test_a_tie_is_rolled_again(only_compiled):
    assert solve_with(higher_die(), solver="sparse").distribution[True] == Fraction(14, 20)


@game
def draws_until_no_joker():
    deck = Deck({"joker": 2, "plain": 5})
    for _ in range(choose([1, 2])):
        score(1)
        while deck.draw() == "joker":
            deck.add("joker")
            score(1)


def test_points_are_scored_each_time_round(only_compiled):
    assert solve_with(draws_until_no_joker(), solver="sparse").value == Fraction(7, 5) + Fraction(6, 4)


@game
def ruin(goal):
    money = 1
    while 0 < money < goal:
        money += roll({1: 18, -1: 19})
    return money == goal


@pytest.mark.parametrize("goal", range(8, 17))
def test_a_loop_on_either_side_of_the_largest_weight(goal):
    assert solve_with(ruin(goal), solver="sparse").value == Fraction(1, 18) / (Fraction(19, 18) ** goal - 1)


@game
def trapped():
    if roll(6) == 1:
        while roll(6) < 7:
            pass
    return True


def test_a_loop_with_no_way_out():
    with pytest.raises(DeckOddsError, match="no way out"):
        solve_with(trapped(), solver="sparse")
