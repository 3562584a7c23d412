"""Natural wordings find the small state space."""

import subprocess
import sys
from collections import Counter
from fractions import Fraction
from math import comb, factorial

import pytest
from referee import referee

from deckodds import Deck, choose, game, solve
from deckodds.games import built_in
from deckodds.solving.solve import solve_with

# J. K. Haugland, OEIS A144188.
BUS = Fraction(20019326242862470911447393848949816661341105097321861660622744, factorial(52))


@game
def clock_with_for():
    deck, kings = Deck.standard(), 0
    for turned in range(1, 53):
        kings += deck.draw().rank == 13
        if kings == 4:
            return turned == 52
    return None


def turn_until_king(deck):
    while deck.draw().rank not in {13}:
        pass


@game
def clock_with_helpers():
    deck = Deck.standard()
    for _ in range(4):
        turn_until_king(deck)
    return len(deck) == 0


@game
def clock_with_count():
    deck = Deck.standard()
    while deck.count(rank=13):
        deck.draw()
    return not deck


NAMES = {11: "jack", 12: "queen", 13: "king"}


@game
def clock_with_a_table():
    deck, kings = Deck.standard(), []
    while len(kings) < 4:
        if NAMES.get(deck.draw().rank, "pip") == "king":
            kings.append("king")
    return not deck


@pytest.mark.parametrize(
    "rules", [built_in("clock"), clock_with_for, clock_with_helpers, clock_with_count, clock_with_a_table]
)
def test_clock(rules):
    solution = solve(rules)
    assert solution.value == Fraction(1, 13)
    assert solution.states < 1000


def test_clock_lasts_as_long_as_the_last_of_four_kings_takes():
    solution = solve(built_in("clock"))
    turned = solution.distribution.map("turned")
    assert turned == {x: Fraction(comb(x - 1, 3), comb(52, 4)) for x in range(4, 53)}
    assert (turned.mean(), turned.variance()) == (Fraction(212, 5), Fraction(1696, 25))
    assert solution.reductions == "suits never matter; ranks matter only as king or not"


def is_right(call, old, new):
    return new > old if call == "higher" else new < old


def one_call(deck, card):
    call = choose(["higher", "lower"])
    new = deck.draw()
    return new if is_right(call, card, new) else None


@game
def bus_with_helpers():
    deck = Deck(range(52))
    card = deck.draw()
    for _ in range(51):
        card = one_call(deck, card)
        if card is None:
            return False
    return True


@game
def bus_with_count():
    deck = Deck(range(52))
    card = deck.draw()
    while deck:
        go_higher = 2 * deck.count(lambda other: other > card) >= len(deck)  # noqa: B023
        card, last = deck.draw(), card
        if (card > last) != go_higher:
            return False
    return True


@pytest.mark.parametrize("rules", [built_in("ride-the-bus"), bus_with_helpers, bus_with_count])
def test_ride_the_bus(rules):
    solution = solve(rules)
    assert solution.value == BUS
    assert solution.states < 10_000
    assert solution.reductions == "cards matter only by their order"


def test_founding_games_import_nothing_heavy():
    script = """
import sys
from deckodds import solve
from deckodds.games import built_in
from deckodds.solving.solve import solve_with
for name in "clock", "ride-the-bus":
    solve(built_in(name)).distribution
print(*sorted({"numba", "numpy", "flint", "rich", "matplotlib"} & set(sys.modules)))
"""
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
    )


POINTS = {1: 4, 13: 3, 12: 2, 11: 1}


@game
def points_by_sum():
    return sum(max(0, card.rank - 10) for card in Deck.standard(ace_high=True).draw(13))


@game
def points_by_loop():
    total = 0
    for card in Deck.standard().draw(13):
        total += POINTS.get(card.rank, 0)
    return total


@game
def points_by_sorting():
    return sum(sorted([POINTS.get(card.rank, 0) for card in Deck.standard().draw(13)]))


@pytest.mark.parametrize("rules", [points_by_sum, points_by_loop, points_by_sorting])
def test_high_card_points_are_a_small_problem(rules):
    solution = solve_with(rules, solver="plain")
    assert solution.value == 10
    assert solution.distribution[0] == Fraction(comb(36, 13), comb(52, 13))
    assert solution.engine.abstraction.kinds == 5


@game
def different_ranks():
    return len({card.rank for card in Deck.standard().draw(13)})


@game
def longest_suit():
    return max(Counter(card.suit for card in Deck.standard().draw(13)).values())


def test_sets_and_counters_keep_the_symmetry():
    ranks, suits = (solve_with(rules, solver="plain") for rules in (different_ranks, longest_suit))
    assert ranks.value == 13 * (1 - Fraction(comb(48, 13), comb(52, 13)))
    assert ranks.reductions == "suits never matter; ranks matter only as same or different"
    assert suits.distribution[13] == Fraction(4, comb(52, 13))
    assert suits.reductions == "ranks never matter; suits matter only as same or different"


@game
def matches(jokers=2):
    deck = Deck.standard(jokers=jokers)
    one, other = deck.draw(), deck.draw()
    return 0 in (one.rank, other.rank) or one.rank == other.rank or one.suit == other.suit


def test_rank_and_suit_both_compared_with_wild_cards():
    solution = solve(matches)
    assert solution.value == 1 - Fraction(52 * 36, 54 * 53)
    assert "same or different" in solution.reductions


@game
def treize_in_one_line():
    deck = Deck(range(13))
    return any(deck.draw() == count for count in range(13))


def test_a_comprehension_that_draws_merges_like_a_loop():
    solution = solve(treize_in_one_line)
    assert solution.value == 1 - sum(Fraction((-1) ** k, factorial(k)) for k in range(14))
    assert solution.states < 2**13


@game
def discard_one_of_the_playable():
    hand = Deck({"land": 24, "spell": 30, "bomb": 6}).draw(7)
    playable = [card for card in hand if card != "bomb"]
    return (hand - choose(playable)).count("land") > 0 if playable else False


def test_options_listed_from_a_hand_do_not_cost_its_orders():
    solution = solve(discard_one_of_the_playable)
    no_land, only_bombs_beside_one = comb(36, 7), 24 * comb(6, 6)
    assert solution.value == 1 - Fraction(no_land + only_bombs_beside_one, comb(60, 7))
    assert solution.states < 40


@game
def reds_in_a_list():
    return len([card.rank == 1 for card in Deck.standard().draw(13) if card.color == "red"])


def test_a_list_made_from_a_hand_has_no_order_either():
    solution = solve(reds_in_a_list)
    assert (solution.value, solution.notices) == (Fraction(13, 2), ())


def test_a_returned_total_moves_into_the_score_and_keeps_its_distribution(monkeypatch):
    monkeypatch.setattr("deckodds.solving.picking.SMALL", 10)
    played = built_in("red-black")(red=4, black=3)
    solution = solve(played)
    assert solution.engine.abstraction.scored_tally == "gain"
    assert (solution.value, solution.distribution) == referee(played)
    assert solution.advise("draw red")["stop"] == 1


@game
def king_beside_a_queen():
    deck = Deck.standard(suits=1)
    last = deck.draw()
    while deck:
        card = deck.draw()
        if {last.rank, card.rank} == {12, 13}:
            return True
        last = card
    return False


def test_comparing_sets_does_not_tell_all_ranks_apart():
    solution = solve(king_beside_a_queen)
    assert solution.value == Fraction(2, 13)
    assert solution.states < 100


@game
def until_a_twin():
    deck, seen = Deck.standard(), set()
    while True:
        card = deck.draw()
        if (card.rank, card.color) in seen:
            return len(seen)
        seen.add((card.rank, card.color))


def test_two_attributes_make_one_key():
    solution = solve(until_a_twin)
    all_differ = [Fraction(comb(26, cards) * 2**cards, comb(52, cards)) for cards in range(1, 27)]
    assert (solution.value, solution.states) == (sum(all_differ), 27)


@game
def two_of_a_suit_by_rank():
    deck, held = Deck.standard(ranks=2, suits=4), []
    while len(held) < 4:
        card = deck.draw()
        if any(other.suit == card.suit for other in held):
            return 0
        held.append(card)
    return sum(card.rank for card in held)


def test_cards_with_different_keys_merge_in_any_order():
    solution = solve(two_of_a_suit_by_rank)
    # Each way to hold up to three cards of two ranks is one position.
    assert (solution.value, solution.states) == (6 * Fraction(2**4, comb(8, 4)), 1 + 2 + 3 + 4)
