"""Code and values that look like something which the engine has a short way with, and are not."""

import weakref
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import pytest
from each_way import case, cases_in, check_each_way, drawn, five, with_a_formula

from deckodds import Card, Deck, Hand, roll

# `+=` with a hand makes a new hand


@with_a_formula
def list_that_becomes_a_hand():
    cards = []
    cards += Deck.standard(ranks=2, suits=2).draw(2)
    return cards.count("A")


def with_a_ten(cards):
    cards += Hand([10])
    return sum(cards)


@case
def list_that_a_helper_leaves_alone():
    cards = drawn(five(), 3)
    return with_a_ten(cards) + sum(cards)


@case
def other_name_that_keeps_the_list():
    deck, hand = five(), Hand()
    for _ in range(3):
        hand += deck.draw()
    same = cards = []
    cards += hand
    return len(same) + sum(cards)


class Jokers:
    def __iter__(self):
        return iter([0, 0])

    def __radd__(self, cards):
        return [*cards, 0]


@case
def own_class_that_adds_from_the_right():
    cards = drawn(five(), 2)
    cards += Jokers()
    return len(cards) + sum(cards)


# Code that only looks like something else


@case
def own_function_called_max():
    def max(first, second):
        return first + second

    best = 0
    for card in five().draw(3):
        best = max(best, card)
    return best


@case
def no_running_maximum():
    best = 0
    for card in Deck([0, 1, 2, 3]).draw(3):
        if card % 2 or card > best:
            best = card % 2 or card
    return best


class Table:
    def __init__(self, piles):
        self.piles = piles

    def deal(self, place):
        return self.piles[place]


@case
def own_deal_that_shares_a_list():
    deck, table = Deck([0, 1, 2] * 2), Table([[]])
    piles = [table.deal(0) for _ in range(3)]
    piles[deck.draw()].append(1)
    piles[deck.draw()].append(1)
    return max(map(len, piles))


@case
def own_deal_that_shares_its_piles():
    deck = Deck([0, 1] * 3)
    table = Table([deck.deal(1), deck.deal(1)])
    piles = [table.deal(place) for place in range(2)]
    piles[deck.draw()].draw()
    return len(table.piles[0]) + len(table.piles[1])


@case
def pile_kept_in_a_variable():
    deck = Deck([0, 1] * 2)
    piles = [deck.deal(2) for _ in range(2)]
    pile = piles[piles[0].draw()]
    pile.draw()
    return len(pile) + roll(2)


# Numbers that are equal, or nearly


@case
def float_among_fractions():
    return sum(Deck([0.5, Fraction(1, 10), Fraction(2, 10)]).draw(3)) < 0.8


@case
def sum_of_floats_that_round():
    return sum(Deck([0.1, 0.2, 0.3, 1e16, -1e16]).draw(4)) > 0.25


@case
def float_among_huge_numbers():
    total = 0
    for card in Deck([0.5, 2**60, -(2**60)]).draw(3):
        total += card
    return total


@case
def tenths_added_in_a_loop():
    total = 0
    for _ in Deck([1] * 11).draw(10):
        total += 0.1
    return total == 1


@case
def keys_that_are_equal_inside():
    return len(str({(1 if card == 1 else 1.0,) for card in Deck([1, 2, 3]).draw(2)}))


@case
def zero_stake_on_cards_of_both_signs():
    deck = Deck([-1, 1, 2])
    return deck.draw() * 0.0 == deck.draw() * 0.0


@case
def equal_prices_written_two_ways():
    deck = Deck([Card(name="a", price=Decimal("1.5")), Card(name="b", price=Decimal("1.50"))])
    return deck.draw().price == deck.draw().price


# Several cards that come as one value


@case
def best_pair_added_to_a_hand():
    deck = Deck([1, 1, 1, 1, 2])
    keep = max(deck.draw(3).subsets(2), key=min)
    return len(deck.draw(1) + keep)


@case
def better_of_two_hands_added_to_a_hand():
    deck, hands = five(), []
    for _ in range(2):
        hands.append(deck.draw(2))
    return len(deck.draw(1) + max(hands, key=sum))


@case
def longest_suit_added_to_a_hand():
    deck, by_suit = Deck.standard(ranks=3, suits=2), defaultdict(list)
    for _ in range(4):
        card = deck.draw()
        by_suit[card.suit].append(card)
    return len(deck.draw(1) + max(by_suit.values(), key=len))


@case
def pack_added_to_a_hand():
    hand = Hand()
    hand += Deck([Hand([1, 2]), Hand([3, 4])]).draw()
    return len(hand)


# Two ways to one attribute


class State(dict):
    def __init__(self, **fields):
        super().__init__(**fields)
        self.__dict__ = self


@case
def dict_that_is_its_own_attributes():
    deck, state = five(), State(total=0)
    for _ in range(2):
        state.total += deck.draw()
    return state["total"]


class Player:
    def __init__(self):
        self.total = 0


@case
def attributes_kept_in_a_variable():
    deck, player = five(), Player()
    fields = player.__dict__
    for _ in range(2):
        player.total += deck.draw()
    return fields["total"]


def fields_of(player):
    return vars(player)


@case
def attributes_from_a_helper():
    player, deck = Player(), five()
    fields = fields_of(player)
    for _ in range(2):
        fields["total"] += deck.draw()
    return player.total


@case
def weak_proxy_of_a_player():
    deck, player = five(), Player()
    proxy = weakref.proxy(player)
    player.total += deck.draw()
    player.total += deck.draw()
    return proxy.total + player.total


# `super()` in a method of a card


@dataclass(frozen=True)
class Plain:
    cost: int

    def price(self):
        return self.cost


@dataclass(frozen=True)
class Spell(Plain):
    def price(self):
        return super().price() + 1


@case
def super_in_a_card_inside_try():
    try:
        return Deck([Spell(1), Spell(2)]).draw().price()
    except TypeError:
        return -1


@pytest.mark.parametrize(("rules", "has_formula"), cases_in(globals()))
def test_rules_mean_what_they_do_in_python(rules, has_formula):
    check_each_way(rules, has_formula)
