"""A collection that is only measured costs no more than its measures, and any other use is still exact."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import comb

import pytest
from cross_check import SUMMARIES, unaided
from referee import referee

from deckodds import Deck, Hand, choose, game, roll, solve
from deckodds.solving.solve import solve_with
from deckodds.solving.summarising import summarise


@game
def rolls_until(goal):
    rolls = []
    while sum(rolls) < goal:
        rolls.append(roll(6))
    return len(rolls)


@cache
def mean_rolls(goal):
    return 0 if goal <= 0 else 1 + Fraction(sum(mean_rolls(goal - face) for face in range(1, 7)), 6)


def test_a_list_read_by_its_sum_and_length():
    solution = solve(rolls_until(70))
    assert solution.value == mean_rolls(70)
    assert solution.states < 70 * 70


@dataclass
class Player:
    rolls: list = field(default_factory=list)
    hand: Hand = field(default_factory=Hand)


@game
def rolls_in_an_object(goal):
    table = {"players": [Player()]}
    while sum(table["players"][0].rolls) < goal:
        for player in table["players"]:
            player.rolls.append(face := roll(6))
            player.hand += face
    return len(table["players"][0].hand)


def test_collections_inside_other_values():
    solution = solve(rolls_in_an_object(40))
    assert solution.value == mean_rolls(40)
    assert solution.states < 40 * 40


@game
def highest_of(rolls):
    seen = []
    for _ in range(rolls):
        seen.append(roll(20))
    return max(seen)


def test_a_list_read_by_its_greatest():
    solution = solve(highest_of(30))
    assert solution.value == sum(1 - Fraction(face, 20) ** 30 for face in range(20))
    assert solution.states <= 20 * 30


@game
def no_two_reds_running(each):
    deck, turned = Deck({"R": each, "B": each}), ""
    while deck:
        turned += deck.draw()
        if turned.endswith("RR"):
            return False
    return True


@game
def ends_alike(each):
    deck, turned = Deck({"R": each, "B": each}), []
    while deck:
        turned.append(deck.draw())
    return turned[0] == turned[-1]


def test_a_sequence_read_at_its_ends():
    assert solve(no_two_reds_running(26)).value == Fraction(27, comb(52, 26))
    assert solve(ends_alike(26)).value == Fraction(25, 51)


@game
def read_on_a_rare_deal(reading):
    deck, mine = Deck([1, 2, 2, 3, 5]), []
    while sum(mine) < 8 and choose([True, False]):
        mine.append(deck.draw())
    return sum(mine) + (100 * reading(mine) if len(mine) == 4 and 5 in mine else 0)


def without_a_two(mine):
    if 2 in mine:
        mine.remove(2)
    return mine.count(2) + max(mine)


READINGS = {
    "the middle": lambda mine: mine[1] - mine[2],
    "a place": lambda mine: mine.index(5),
    "its text": lambda mine: str(mine).startswith("[2"),
    "equality": lambda mine: mine == [2, 2, 3, 5],
    "sorted": lambda mine: sorted(mine)[1],
    "pairs": lambda mine: sum(a < b for a, b in pairwise(mine)),
    "a set": lambda mine: len(set(mine)),
    "a filter": lambda mine: sum(card for card in mine if card % 2),
    "a removal": without_a_two,
}


@pytest.mark.parametrize("name", READINGS)
def test_any_reading_of_a_summary_is_exact(name):
    rules = read_on_a_rare_deal(READINGS[name])
    solver, reductions, shortcut = SUMMARIES
    with unaided(solver, shortcut, lambda engine, policy: summarise(engine.tracer)):
        assert solve_with(rules, solver=solver, reductions=reductions).value == referee(rules).value


@game
def halves_until(goal):
    steps = []
    while sum(steps) < goal:
        steps.append(roll([0.5, 1, 1.5, 2, 2.5, 3]))
    return len(steps)


def test_a_list_of_halves_is_read_by_its_sum():
    solution = solve(halves_until(30))
    assert solution.value == mean_rolls(60)
    assert solution.states < 2 * 60 * 60


@game
def harbour():
    """Stop before a second ship of one colour, and score the people."""
    deck = Deck({**{("ship", colour): 4 for colour in "rgby"}, ("person", 1): 12, ("person", 2): 8})
    shown = []
    while deck and choose(["go", "stop"]) == "go":
        card = deck.draw()
        if card[0] == "ship" and card in shown:
            return 0
        shown.append(card)
    return sum(card[1] for card in shown if card[0] == "person")


def test_a_list_that_is_searched_for_one_of_a_few_keys():
    @cache
    def worth(ones, twos, ships):
        stop = 12 - ones + 2 * (8 - twos)
        go = ones and ones * worth(ones - 1, twos, ships)
        go += twos and twos * worth(ones, twos - 1, ships)
        go += ships < 4 and 4 * (4 - ships) * worth(ones, twos, ships + 1)
        return max(stop, Fraction(go, ones + twos + 16 - ships))

    solution = solve(harbour)
    assert solution.value == worth(12, 8, 0)
    assert solution.engine.tracer.runs < 2000


@game
def suits_must_differ(ranks):
    deck, row = Deck.standard(ranks=ranks), []
    while len(row) < 4:
        card = deck.draw()
        if any(other.suit == card.suit for other in row):
            return 0
        row.append(card)
    return sum(card.rank for card in row)


def test_a_list_that_is_searched_by_suit_and_summed_by_rank():
    solution = solve(suits_must_differ(13))
    assert solution.value == 4 * 7 * Fraction(13**4, comb(52, 4))
    assert solution.engine.tracer.runs < 2000


@game
def united_with_itself():
    deck, seen = Deck([1, 1, 2, 3]), set()
    for _ in range(3):
        seen.add(deck.draw())
    twin = seen
    roll(2)
    return len(seen | twin)


@game
def extended_until_an_error():
    deck, held = Deck([1, 2, 3]), []
    for _ in range(2):
        held.append(deck.draw())
    try:
        held.extend(6 // part for part in (3, 0))
    except ZeroDivisionError:
        return sum(held)


@pytest.mark.parametrize(
    ("rules", "value"), [(united_with_itself, Fraction(5, 2)), (extended_until_an_error, 6)]
)
def test_a_summary_grows_just_as_its_collection_would(rules, value):
    with unaided("plain", "summaries", lambda engine, policy: summarise(engine.tracer)):
        assert solve_with(rules, solver="plain", reductions="kinds").value == value
