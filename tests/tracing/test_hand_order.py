"""Rules whose answer may turn on the order in which a hand was dealt."""

from collections import Counter
from dataclasses import dataclass

import pytest
from each_way import case, cases_in, check_each_way, five, six, with_a_formula

from deckodds import Deck, choose, roll, score


@case
def score_two_nested_functions_deep():
    def pay():
        score(1)

    def wins(card):
        pay()
        return card > 1

    for card in five().draw(3):
        if wins(card):
            return 1
    return 0


def guess(card, deck):
    return card * (choose([1, 2, 3, 4, 5]) == deck.draw())


@case
def turn_given_as_a_parameter(turn=guess):
    deck, total = Deck([1, 2, 3, 4, 5]), 0
    for card in deck.draw(2):
        total += turn(card, deck)
    return total


@case
def swap_each_card_while_the_deck_lasts():
    deck = Deck([1, 2, 3, 4])
    return sum([deck.draw() if deck else card for card in deck.draw(3)])


@case
def deck_size_for_each_sorted_card():
    deck = Deck([1, 2, 3, 4, 5])
    return sum([card * len(deck) + deck.draw() for card in sorted(deck.draw(2), reverse=True)])


def weighted(counts):
    weights = iter([3, 2, 1])
    return sum([count * next(weights) for count in counts])


@case
def comprehension_that_takes_the_next_weight():
    return weighted(Counter(five().draw(3)).values())


@dataclass(frozen=True)
class Unit:
    name: str
    power: int

    def __repr__(self):
        return self.name


@case
def last_of_two_cards_that_print_alike():
    hand = Deck([Unit("orc", 1), Unit("orc", 2), Unit("elf", 5)]).draw(2)
    by_name = {unit.name: unit for unit in hand}
    return sum(unit.power for unit in by_name.values())


@case
def same_test_of_two_places():
    cards = list(five().draw(2))
    if cards[0] > 1:
        if cards[1] > 1:
            return 0
        return 1
    return 0


@case
def same_test_of_two_drawn_cards():
    deck = six()
    cards = [deck.draw() for _ in range(3)]
    if cards[0].rank == 1:
        return 0 if cards[1].rank == 1 else 1
    return 0


@case
def match_on_the_suits_of_a_hand():
    match [c.suit for c in six().draw(2)]:
        case ["spades", "spades"]:
            return 0
        case ["spades", _] | [_, "spades"]:
            return 1
        case _:
            return 0


@case
def keep_or_reroll_each_card():
    return (
        sum([c if choose(["keep", "roll"]) == "keep" else roll(4) for c in Deck([1, 2, 3, 4]).draw(2)]) == 6
    )


@case
def choice_for_each_card():
    deck = Deck([1, 2, 3, 4, 5])
    return sum([card * (choose([1, 2, 3, 4, 5]) == deck.draw()) for card in deck.draw(2)])


@case
def rival_and_player_for_each_card():
    return sum([card * choose([1, 2]) + choose([0, 1], rival=True) for card in five().draw(2)]) % 4


@case
def keep_or_swap_each_sorted_card():
    deck = Deck([1, 2, 3, 4, 5])
    return (
        sum(
            [
                c if choose(["keep", "swap"]) == "keep" else deck.draw()
                for c in sorted(deck.draw(2), reverse=True)
            ]
        )
        == 6
    )


@case
def counts_in_a_list_made_from_the_hand():
    hand = five().draw(3)
    counts = [0 for _ in hand]
    for card in hand:
        counts[card - 1] += 1
    return max(counts)


@with_a_formula
def choices_with_nothing_between_them():
    deck = five()
    kept = [card for card in deck.draw(2) if choose([True, False])]
    return sum(kept) + deck.draw() == 4


@case
def trump_rolled_from_a_set():
    hand = Deck.standard(ranks=3, suits=2).draw(2)
    return hand.count(suit=roll({"spades", "hearts"}))


@case
def iterator_added_to_a_hand():
    wild = map(int, "12")
    return len(five().draw(2) + wild)


@with_a_formula
def choice_for_each_card_of_two_draws():
    deck = five()
    return sum([card for card in deck.draw(2) + deck.draw() if choose([True, False])]) == 4


@with_a_formula
def generator_that_a_set_reads_at_once():
    ranks = set(five().draw(3))
    for low in (2, 1):
        if ranks.issuperset(low + step for step in range(2)):
            return low
    return 0


@pytest.mark.parametrize(("rules", "has_formula"), cases_in(globals()))
def test_rules_mean_what_they_do_in_python(rules, has_formula):
    check_each_way(rules, has_formula)
