"""Rules whose answer turns on when Python runs each part, or on which object it changes.

Each meets the referee as it is, with summaries, and as a formula of hands if it has one.
"""

import weakref
from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, product

import pytest
from cross_check import unaided
from referee import referee

from deckodds import Card, Deck, Hand, choose, game, roll, score
from deckodds.cards.numbers import exact
from deckodds.model.formulas import Unsuited
from deckodds.solvers.hands.solver import Solver
from deckodds.solving.solve import solve_with
from deckodds.solving.summarising import summarise
from deckodds.tracing.formulas.tracing import Tracing

CASES, WITH_A_FORMULA = [], []


def case(function):
    CASES.append(game(function))
    return function


def with_a_formula(function):
    WITH_A_FORMULA.append(function.__name__)
    return case(function)


def five():
    return Deck([1, 1, 2, 2, 3])


def six():
    return Deck.standard(ranks=3, suits=2)


def drawn(deck, count):
    cards = []
    for _ in range(count):
        cards.append(deck.draw())
    return cards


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


# The order of a hand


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


@pytest.mark.parametrize("rules", CASES, ids=lambda rules: rules.__name__)
def test_rules_mean_what_they_do_in_python(rules):
    verdict = referee(rules())
    with unaided("plain"):
        assert solve_with(rules(), solver="plain").value == verdict.value
    for reductions in ("all", "kinds"):
        with unaided("plain", "summaries", lambda engine, policy: summarise(engine.tracer)):
            assert solve_with(rules(), solver="plain", reductions=reductions).value == verdict.value
    for brief in (True, False):
        try:
            solver = Solver(Tracing(rules(), lambda: None, brief).formula, exact, False, lambda: None)
            assert solver.value(solver.formula.start, ()) == verdict.value
        except Unsuited:
            assert brief or rules.__name__ not in WITH_A_FORMULA
