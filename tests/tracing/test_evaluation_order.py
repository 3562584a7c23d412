"""Rules whose answer turns on when Python runs each part."""

from collections import Counter
from itertools import combinations, product

import pytest
from each_way import case, cases_in, check_each_way, drawn, five, six, with_a_formula

from deckodds import Deck, choose, score

# Sorting, and picking the best


@case
def key_that_counts_the_list_being_sorted():
    ranks = [card + 0 for card in five().draw(3)]
    ranks.sort(key=lambda rank: (ranks.count(rank), rank))
    return ranks[0]


@case
def named_key_that_measures_the_list_being_sorted():
    ranks = sorted(five().draw(3))

    def key(rank):
        return -rank if ranks else rank

    ranks.sort(key=key)
    return ranks[0]


@case
def sort_that_fails_half_way():
    cards = [*drawn(Deck([3, 2, 1]), 3), None]
    try:
        cards.sort()
    except TypeError:
        return cards[0]


@case
def key_that_shortens_the_list():
    cards = drawn(Deck([1, 2, 3]), 3)
    return max(cards, key=lambda card: cards.pop() * 0 + card)


def hit(cards, deck):
    cards.append(deck.draw())
    return cards


@case
def least_of_lists_that_grow():
    deck, mine, yours = Deck([1, 1, 1, 2]), [], []
    return len(min(hit(cards, deck) for cards in (mine, yours, mine)))


@case
def greatest_of_lists_that_grow():
    deck, mine, yours = Deck([1, 1, 1, 2]), [], []
    return len(max((hit(cards, deck) for cards in (mine, yours, mine)), default=()))


# Readers that fail half way


def cards_left_after(reader, odd_card):
    deck = Deck([1, 2, odd_card, 3])
    try:
        return reader(deck) and 0
    except TypeError:
        return len(deck)


@case
def sum_that_fails():
    return cards_left_after(lambda deck: sum(deck.draw() for _ in range(4)), "joker")


@case
def max_that_fails():
    return cards_left_after(lambda deck: max(deck.draw() for _ in range(4)), None)


@case
def set_that_fails():
    return cards_left_after(lambda deck: {(1, deck.draw() or []) for _ in range(4)}, 0)


@case
def dict_that_fails():
    return cards_left_after(lambda deck: {deck.draw() or []: at for at in range(4)}, 0)


@case
def product_that_reads_nothing():
    deck = five()
    return len(list(product((deck.draw() for _ in range(2)), [1], repeat=0))) + len(deck)


# Generators that read what they fill


@case
def list_without_repeats():
    cards, seen = drawn(five(), 3), []
    seen.extend(card for card in cards if card not in seen)
    return len(seen)


@case
def hand_without_repeats():
    hand, seen = five().draw(3), []
    seen.extend(card for card in hand if card not in seen)
    return len(seen)


def count_distinct(ranks):
    seen = []
    seen += filter(lambda rank: rank not in seen, ranks)
    return len(seen)


@case
def without_repeats_in_a_helper():
    return count_distinct(sorted(card + 0 for card in five().draw(3)))


@case
def list_that_extends_itself():
    cards = drawn(Deck([1, 2, 3, 4]), 2)
    cards.extend(card + 1 for card in cards if card < 3)
    return sum(cards)


@case
def counter_without_repeats():
    cards, counts = drawn(five(), 3), Counter()
    counts.update(card for card in cards if counts[card] < 1)
    return counts.total()


@case
def counter_of_its_own_values():
    counts = Counter({1: 2, 2: 1})
    counts.update(counts.values())
    return counts[1] + five().draw()


@case
def counter_from_its_own_items():
    counts = Counter({1: 1, 2: 1})
    counts[Deck([1, 1, 2, 2]).draw()] += 1
    counts.update(3 - card for card, copies in counts.items() if copies > 1)
    return counts.total()


@case
def set_that_shrinks_as_it_is_read():
    cards = set(Deck([1, 2, 3, 4]).draw(2))
    try:
        cards.difference_update(card for card in cards if card > 2)
    except RuntimeError:
        return -1
    return len(cards)


@case
def loop_that_raises_the_bar():
    hand, best, records = five().draw(3), 0, 0
    for card in (card for card in sorted(hand) if card > best):
        best, records = card, records + 1
    return records


@case
def filter_that_is_kept():
    hand, bar = five().draw(3), 0

    def beats(card):
        return card > bar

    better = enumerate(filter(beats, sorted(hand)))
    bar = 1
    return len(list(better))


def after_the_first_high(ranks):
    rest = iter(ranks)
    next((rank for rank in rest if rank > 1), 0)
    return sum(rest)


@case
def iterator_that_is_left_part_read():
    return after_the_first_high(sorted(card + 0 for card in five().draw(3)))


@with_a_formula
def name_bound_again_after_its_generator():
    cards = five().draw(3)
    cards = [2 * card for card in map(abs, cards)]
    return sum(cards)


# Effects that come later, or not at all


@case
def draw_that_any_skips():
    deck = Deck([1, 2, 3, 4])
    any(deck.draw() < 4 for _ in range(2))
    return choose([1, 2, 3, 4]) == deck.draw()


@case
def score_that_all_skips():
    return all(score(1) for _ in five().draw(2))


@case
def score_that_a_map_skips():
    return all(map(score, five().draw(2)))


@case
def choice_between_the_draws_of_a_generator():
    deck, right, guess = Deck([1, 2, 3]), 0, 0
    for card in (deck.draw() for _ in range(2)):
        right += guess == card
        guess = choose([1, 2, 3])
    return right


@case
def choice_and_draw_for_each_card():
    deck = Deck([1, 2, 3, 4, 5])
    return sum([card * (choose([2, 4]) > deck.draw()) for card in deck.draw(2)])


@case
def draw_that_a_chain_skips():
    deck = Deck([1, 2, 3, 4])
    return (2 < deck.draw() < deck.draw()) + len(deck)


@with_a_formula
def hands_dealt_by_a_generator():
    deck = five()
    mine, yours = (deck.draw(2) for _ in range(2))
    return sum(mine) > sum(yours)


def cards_left(ranks):
    stack, counts = list(ranks), [0] * 5
    counts[stack.pop()] += 1
    return len(stack)


@with_a_formula
def key_that_pops():
    return cards_left(sorted(card + 0 for card in five().draw(3)))


@case
def deck_size_in_generator():
    deck, total = five(), 0
    deck.draw(2)
    for left in (len(deck) for _ in range(2)):
        total += left * deck.draw()
    return total


def pay(card):
    score(card.rank)


@case
def helper_scores_the_best_card():
    pay(max(six().draw(3)))
    return 0


@case
def score_for_each_of_best_subset():
    best = max(six().draw(3).subsets(2), key=lambda h: sum(c.rank for c in h))
    return len([score(c.rank) for c in best])


@case
def nested_helper_chooses_for_best():
    deck = Deck([1, 2, 3, 4, 5])
    hand = deck.draw(2)

    def guess(card):
        return card * (choose([1, 2, 3, 4, 5]) == deck.draw())

    return guess(max(hand))


@case
def score_in_a_comprehension_that_reads_the_first_card():
    cards = list(six().draw(2))
    return len([score(1) for c in cards if c.suit == c.suit or cards[0].suit])


def pay_pair(a, b):
    score(2 if a.rank == b.rank else 0)
    return 1


@case
def helper_scores_each_pair():
    return sum(pay_pair(a, b) for a, b in combinations(six().draw(3), 2))


@case
def sort_whose_direction_is_chosen_before_the_draws():
    deck = five()
    return sorted((deck.draw() for _ in range(2)), reverse=choose([True, False]))[0] == 2


@case
def dict_of_calls_and_cards():
    deck = Deck([1, 2, 3])
    calls = {choose([1, 2, 3]): deck.draw(), choose([1, 2, 3]) + 10: deck.draw()}
    return sum(call % 10 == card for call, card in calls.items())


# Functions as values


def is_odd(card):
    return card % 2 == 1


def is_high(card):
    return card > 2


@with_a_formula
def count_of_a_test_picked_by_the_deal():
    deck = five()
    trump = deck.draw()
    return deck.draw(2).count(is_odd if trump > 1 else is_high)


@with_a_formula
def function_sought_as_a_card():
    return is_odd in five().draw(2)


@case
def lambda_in_a_dict_reads_the_latest_value():
    hand, bonus = five().draw(2), 0
    worth = {"plain": lambda card: card + bonus}
    bonus = 5
    return sum(worth["plain"](card) for card in hand)


@case
def lambda_that_is_picked_reads_the_latest_value():
    hand, bonus = five().draw(2), 0
    worth = (lambda card: card + bonus) if sum(hand) > 3 else (lambda card: card - bonus)
    bonus = 10
    return sum(worth(card) for card in hand)


def wrapped(function):
    return lambda card: function(card)


@case
def wrapped_lambda_reads_the_latest_value():
    hand = five().draw(2)
    bonus = sum(hand)
    worths = [wrapped(lambda card: card + bonus) for _ in range(bonus)]
    bonus = 10
    return worths[0](1)


def nearest_to(goal):
    return lambda rank: (abs(rank - goal), rank)


@with_a_formula
def key_made_by_a_helper():
    deck = five()
    key = nearest_to(deck.draw() + 0)
    return min(sorted(card + 0 for card in deck.draw(2)), key=key)


@case
def helper_reads_the_total_in_a_while():
    total = sum(five().draw(2))
    aces = 2

    def is_bust():
        return total > 3

    while aces and is_bust():
        total -= 2
        aces -= 1
    return total


@case
def helper_reads_list_that_loop_fills():
    ranks, kept = sorted(card.rank for card in six().draw(3)), []

    def is_new(rank):
        return rank not in kept

    for rank in ranks:
        if is_new(rank):
            kept.append(rank)
    return len(kept)


@case
def helper_reads_the_loop_variable():
    ranks = sorted(card.rank for card in six().draw(3))
    rank, total = 0, 0

    def worth():
        return rank * 2

    for rank in ranks:  # noqa: B007
        total += worth()
    return total


@case
def helper_reads_what_the_statement_pops():
    ranks = sorted(c.rank for c in six().draw(3))

    def left():
        return len(ranks)

    points = ranks.pop() * left()
    return points + 1


@case
def closure_from_another_loop():
    for card in [0]:
        last = lambda: card  # noqa: B023, E731
    total = 0
    for card in five().draw(2):
        total += card
    return total * 10 + last()


@pytest.mark.parametrize(("rules", "has_formula"), cases_in(globals()))
def test_rules_mean_what_they_do_in_python(rules, has_formula):
    check_each_way(rules, has_formula)
