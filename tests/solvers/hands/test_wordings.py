"""Common ways to write a hand's rules, at full size, against counts that are known in closed form."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import comb

import pytest

from deckodds import Deck, game, solve
from deckodds.cards.numbers import exact
from deckodds.games import built_in
from deckodds.solvers.hands.solver import Solver
from deckodds.tracing.formulas.tracing import Tracing

# Five of a suit, or else four of a rank. No seven cards have both.
FLUSHES = 4 * sum(comb(13, length) * comb(39, 7 - length) for length in (5, 6, 7))
QUADS = 13 * comb(48, 3)


def has_quads(cards):
    return 4 in Counter(card.rank for card in cards).values()


def by_grouping(cards):
    by_suit = defaultdict(list)
    for card in cards:
        by_suit[card.suit].append(card)
    return any(len(some) >= 5 for some in by_suit.values())


def by_the_suits_held(cards):
    for suit in {card.suit for card in cards}:
        ranks = [card.rank for card in cards if card.suit == suit]
        if len(ranks) >= 5:
            return max(ranks)
    return None


def by_a_counter(cards):
    counts = Counter(card.suit for card in cards)
    return any(sum(card.suit == suit for card in cards) == count >= 5 for suit, count in counts.items())


@pytest.mark.parametrize("has_flush", [by_grouping, by_the_suits_held, by_a_counter])
def test_a_flush_in_seven_cards(has_flush):
    @game
    def rules():
        hand = Deck.standard().draw(7)
        return bool(has_flush(hand)) or has_quads(hand)

    solution = solve(rules())
    assert (solution.solver, solution.value) == ("hands", Fraction(FLUSHES + QUADS, comb(52, 7)))


def like_the_first(cards):
    return all(card.suit == cards[0].suit for card in cards)


def like_any_one(cards):
    suit = next(iter(cards)).suit
    return not [card.rank for card in cards if card.suit != suit]


def by_a_count(cards):
    suits = [card.suit for card in cards]
    return suits.count(suits[0]) == 5


@pytest.mark.parametrize("is_flush", [like_the_first, like_any_one, by_a_count])
def test_a_flush_in_five_cards_that_are_dealt_one_by_one(is_flush):
    @game
    def rules():
        deck, cards = Deck.standard(), []
        for _ in range(5):
            cards.append(deck.draw())
        return is_flush(cards) or has_quads(cards)

    solution = solve(rules())
    assert (solution.solver, solution.value) == ("hands", Fraction(4 * comb(13, 5) + 13 * 48, comb(52, 5)))


def test_the_order_of_cards_dealt_one_by_one_still_counts():
    @game
    def rules():
        deck = Deck.standard()
        cards = [deck.draw() for _ in range(3)]
        return cards[0].rank < cards[1].rank < cards[2].rank and len({card.suit for card in cards}) == 1

    assert solve(rules()).value == Fraction(4 * comb(13, 3), 52 * 51 * 50)


def test_ranks_spread_into_a_tuple():
    @game
    def rules():
        hand = Deck.standard().draw(5)
        counts = sorted(Counter(card.rank for card in hand).values(), reverse=True)
        return (len({card.suit for card in hand}) == 1, *counts) == (False, 3, 2)

    solution = solve(rules())
    assert (solution.solver, solution.value) == ("hands", Fraction(13 * 4 * 12 * 6, comb(52, 5)))


def by_patterns(hand):
    ranks = sorted(card.rank for card in hand)
    match sorted(Counter(ranks).values(), reverse=True), len({card.suit for card in hand}) == 1:
        case [4, _] | [3, 2], _:
            return "quads or a full house"
        case [most, *others], False if most + len(others) == 5 and most > 1:
            return f"{most} alike"
        case _, True:
            return "one suit"
    if (gap := ranks[-1] - ranks[0]) == 4 and len(set(ranks)) == 5:
        return f"a run over {gap}"
    return "other"


def test_patterns_and_named_expressions():
    @game
    def rules():
        return by_patterns(Deck.standard().draw(5))

    solution = solve(rules())
    counts = {"quads or a full house": 624 + 3744, "3 alike": 54912, "2 alike": 1098240}
    counts |= {"one suit": 4 * comb(13, 5), "a run over 4": 9 * (4**5 - 4)}
    counts["other"] = comb(52, 5) - sum(counts.values())
    assert solution.solver == "hands"
    assert {name: chance * comb(52, 5) for name, chance in solution.distribution.items()} == counts


def test_a_counter_is_read_by_its_counts_and_by_its_keys():
    @game
    def rules():
        counts = Counter(card.rank for card in Deck.standard().draw(7))
        if max(counts.values()) == 4:
            return 1 in counts
        return False

    solution = solve(rules())
    # Four aces, or four of another rank with an ace among the other three.
    wins = comb(48, 3) + 12 * (comb(48, 3) - comb(44, 3))
    assert (solution.solver, solution.value) == ("hands", Fraction(wins, comb(52, 7)))


def test_advice_is_the_same_by_listing_and_by_subset_sums():
    formula = Tracing(built_in("video-poker")(ranks=5, suits=3), lambda: None).formula
    solver, choice, cards = (
        Solver(formula, exact, False, lambda: None),
        formula.start.after[0],
        [*formula.deck][3:8],
    )
    by_listing, listed = solver.worths(choice, cards), solver.deals
    assert solver.worths(choice, cards) == by_listing
    assert solver.deals == listed > 0
