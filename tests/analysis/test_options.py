"""Each real option gets its own value and name, though the model may hold the options in another order."""

import pickle
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

import pytest

from deckodds import Deck, choose, game, roll, solve
from deckodds.analysis.advice import advise
from deckodds.show.strategy import Playbook

CASES = []


def worth(history, worths):
    """`worths` are in the order in which the real rules offer the options."""
    return lambda rules: CASES.append(pytest.param(game(rules), history, worths, id=rules.__name__))


def six():
    return Deck.standard(ranks=3, suits=2)


@dataclass
class Play:
    card: object


@worth("AS 3H 2S", [1, 3, 2])
def dataclass_for_each_card():
    return choose([Play(card) for card in six().draw(3)]).card.rank


@worth("AS 3H 2S", [1, 3, 2])
def dict_for_each_card():
    return choose([{"play": card} for card in six().draw(3)])["play"].rank


@worth("AS 3H 2S", [4, 3, 5])
def set_for_each_pair():
    return sum(card.rank for card in choose([set(pair) for pair in combinations(six().draw(3), 2)]))


@worth("3H 2S AS", [1, 2])
def ranks_held_in_each_suit():
    by_suit = defaultdict(set)
    for card in six().draw(3):
        by_suit[card.suit].add(card.rank)
    return len(choose(by_suit.values()))


@worth("AS 3H", [2, 3, 2, 2])
def true_beside_one():
    deck = six()
    taken = choose([card.rank > 1 for card in deck.draw(2)] + [1, 0])
    return (taken is True) + deck.draw().rank


@worth("AS KS KH", [1, 1, 13])
def lowest_of_each_pair():
    pairs = Deck.standard().draw(3).subsets(2)
    return choose([min(pair, key=lambda card: card.rank) for pair in pairs]).rank


@worth("19 2 3", [0, 1])
def choice_for_each_sorted_card():
    hand = sorted(Deck(range(1, 21)).draw(3))
    return sum([card for card in hand if choose(["keep", "drop"]) == "keep"]) == 19


@worth("20 3 9 4 1 1", [1, Fraction(1, 2)])
def roll_for_each_sorted_card():
    hits = [roll(4) >= card for card in sorted(Deck(range(1, 21)).draw(3))]
    return any(hits) if choose(["bank", "sell"]) == "bank" else 0.5


@worth("1 30 5", [0, 1, 0, 0, 0, 0])
def pair_played_upwards_or_downwards():
    pairs = Deck(range(1, 31)).draw(3).subsets(2)
    first, second = choose([sorted(pair, reverse=down) for pair in pairs for down in (False, True)])
    return first == 30 and second == 1


class Lead:
    def __init__(self, card):
        self.card = card


@worth("AS 3H 2S", [1, 3, 2])
def object_for_each_card():
    return choose([Lead(card) for card in six().draw(3)]).card.rank


@pytest.mark.parametrize(("rules", "history", "worths"), CASES)
def test_each_option_gets_its_own_value(rules, history, worths, no_real_deals):
    options = advise(solve(rules).engine, history).options
    assert [rated.value for rated in sorted(options, key=lambda rated: rated.place)] == worths


def test_a_table_names_no_place_in_a_list_whose_order_is_not_held():
    @game
    def swap_the_lower():
        deck = Deck(range(1, 7))
        hand = [deck.draw() for _ in range(2)]
        if choose(["keep", "swap"]) == "swap":
            hand.remove(min(hand))
            hand.append(deck.draw())
        return sum(hand)

    table = Playbook.of(solve(swap_the_lower)).render()
    assert "sum(hand)" in table
    assert "hand[" not in table


def test_best_play_does_not_wait_for_ever():
    @game
    def wait_or_go():
        deck = Deck([1, 2, 3])
        card = deck.draw()
        while choose(["wait", "go"]) == "wait":
            pass
        return card > deck.draw()

    assert solve(wait_or_go).mix("3") == {"go": 1}


@dataclass
class Pass:
    card: object


@game
def play_or_pass():
    return Play(1) if roll(3) == 1 else Pass(1)


def test_results_of_two_classes_stay_apart():
    distribution = dict(solve(play_or_pass).distribution)
    assert sorted(distribution.values()) == [Fraction(1, 3), Fraction(2, 3)]
    assert all(outcome == {"card": 1} for outcome in distribution)
    assert pickle.loads(pickle.dumps(distribution)) == distribution


@pytest.mark.parametrize("test", [lambda result: isinstance(result, Play), lambda result: result == Play(1)])
def test_an_objective_can_tell_the_class_of_a_result(test):
    assert solve(play_or_pass, maximize=test).value == Fraction(1, 3)
