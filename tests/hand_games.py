"""Small games of hands, each written in a way of its own. The referee can play them all out."""

import itertools
import math
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum, IntEnum
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from deckodds import Card, Deck, Hand, choose, game, roll, score

SUITS = ["spades", "hearts", "diamonds"]
POINTS = {1: 4, 3: 1}
TAKEN, REFUSED = [], []


def taken(rules):
    TAKEN.append(game(rules))
    return TAKEN[-1]


def refused(rules):
    """For rules that depend on the order of a hand, that fail, or that do what no formula can."""
    REFUSED.append(game(rules))
    return REFUSED[-1]


def small():
    return Deck.standard(ranks=3, suits=3)


def strength(cards):
    counts = Counter(card.rank for card in cards)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    if len({card.suit for card in cards}) == 1:
        return 3, ranks
    return max(counts.values()), ranks


@taken
def best_subset():
    return max(strength(pair) for pair in small().draw(4).subsets(2))


@taken
def best_subset_by_key():
    best = max(small().draw(3).subsets(2), key=strength)
    return strength(best)[0], sorted(card.rank for card in best)


@taken
def combinations_of_a_list():
    cards = list(small().draw(3))
    return min(map(strength, itertools.combinations(cards, 2)))


@taken
def one_from_each():
    deck = small()
    hole, board = deck.draw(2), deck.draw(2)
    return max(strength([*a, *b]) for a, b in product(combinations(hole, 1), combinations(board, 2)))


@taken
def pairs_unpacked():
    hand = small().draw(4)
    total = sum(2 for a, b in combinations(hand, 2) if a.rank == b.rank)
    for a, b in combinations(hand, 2):
        if a.suit == b.suit:
            total += a.rank + b.rank
    return total


@taken
def sorted_cards():
    cards = sorted(small().draw(3), key=lambda card: card.rank, reverse=True)
    ranks = [card.rank for card in cards]
    return ranks[0] - cards[-1].rank, len({card.suit for card in cards}), cards[1].rank


@taken
def sorted_and_unpacked():
    low, middle, high = sorted(small().draw(3))
    return low.rank + 10 * middle.rank + 100 * high.rank


@taken
def highest_card():
    hand = small().draw(3)
    return max(hand).rank - min(hand, key=lambda card: card.rank % 3).rank


@taken
def totals_in_a_loop():
    counts, seen, ranks, suits, tally = Counter(), set(), [], {}, [0] * 4
    total, best, has_ace = 0, None, False
    for card in small().draw(3):
        worth = POINTS.get(card.rank, 0)
        total += worth
        counts[card.rank] += 1
        tally[card.rank] += 2
        suits[card.suit] = suits.get(card.suit, 0) + 1
        if card.rank == 1:
            has_ace = True
            continue
        seen.add(card.color)
        ranks.append(card.rank)
        if best is None or card.rank > best:
            best = card.rank
    ranks.sort()
    return total, counts, len(seen), ranks, max(suits.values()), tally, best, has_ace


@taken
def counted_by_default():
    hand = small().draw(3)
    counts = defaultdict(int)
    for card in hand:
        counts[card.rank] += 1
    return sorted(counts.values())


def has_rank(hand, rank):
    for card in hand:  # noqa: SIM110
        if card.rank == rank:
            return True
    return False


@taken
def early_return():
    hand = small().draw(3)
    for rank in (3, 2):
        if has_rank(hand, rank):
            return rank
    return 0


@taken
def wild_cards():
    hand = Deck.standard(ranks=3, suits=2, jokers=2).draw(4)
    plain = [card for card in hand if card.rank]
    wild = len(hand) - len(plain)
    most = max(Counter(card.rank for card in plain).values(), default=0)
    return most + wild, len({card.suit for card in plain}) <= 1, len(list(combinations(plain, 2)))


@taken
def wild_ranks_popped():
    hand = small().draw(4)
    counts = Counter(card.rank for card in hand)
    wild = counts.pop(2, 0)
    return wild + max(counts.values())


@taken
def longest_suit():
    hand = small().draw(4)
    suit, length = Counter(card.suit for card in hand).most_common(1)[0]
    return sum(card.rank for card in hand if card.suit == suit) if length >= 3 else -length


@taken
def points_and_shape():
    hand = small().draw(4)
    shape = sorted(hand.count(suit=suit) for suit in SUITS)
    return sum(POINTS.get(card.rank, 0) for card in hand), shape, hand.count(lambda card: card.rank > 1)


@taken
def one_suit_is_trumps():
    hand = small().draw(3)
    return len({card.suit for card in hand}) + sum(card.rank for card in hand if card.suit == "hearts")


@taken
def a_rare_exception_to_the_symmetry():
    hand = Deck.standard(ranks=5, suits=2).draw(3)
    suits = {card.suit for card in hand}
    return 100 if sum(card.rank for card in hand) == 12 and suits == {"hearts"} else len(suits)


@taken
def colours():
    hand = Deck.standard(ranks=2, suits=4).draw(3)
    return len({card.color for card in hand}), len({card.suit for card in hand}), max(c.rank for c in hand)


@taken
def named_cards():
    deck, mine = small(), Hand([Card.named("AS"), Card.named("2S")])
    for card in mine:
        deck.remove(card)
    board = deck.draw(2)
    return max(strength(some) for some in (mine + board).subsets(3)), Card.named("3H") in board


@taken
def two_hands():
    deck = small()
    mine, theirs = strength(deck.draw(2)), strength(deck.draw(2))
    return (mine > theirs) - (mine < theirs) + (mine == theirs) / 4


@taken
def hold_and_draw():
    deck = Deck.standard(ranks=3, suits=2)
    hand = deck.draw(3)
    held = choose([some for n in range(1, 4) for some in hand.subsets(n)])
    kind, ranks = strength(held + deck.draw(3 - len(held)))
    return kind * kind + Fraction(ranks[0], 7)


@taken
def discard_with_copies():
    deck = Deck({1: 3, 2: 2, 5: 2})
    hand = deck.draw(3)
    hand -= choose(hand.subsets(2))
    hand += deck.draw(2)
    return sum(hand) * len(set(hand)) % 7


@taken
def discard_then_cut():
    deck = Deck.standard(ranks=3, suits=2)
    hand = deck.draw(3)
    hand = hand - choose(list(hand), rival=True)
    starter = deck.draw()
    return sum(card.rank for card in hand if card.suit == starter.suit) + starter.rank


@taken
def raise_or_fold():
    score(-1)
    deck = small()
    hand = deck.draw(2)
    if choose(["fold", "play"]) == "fold":
        return 0
    deck.deal(1)
    theirs = deck.draw(1)
    if strength(hand)[0] >= 2:
        score(Fraction(1, 3))
    return 2 if max(card.rank for card in hand) > max(card.rank for card in theirs) else -1


@taken
def draw_only_if_needed():
    deck = small()
    hand = deck.draw(2)
    if strength(hand)[0] == 1:
        hand = hand + deck.draw()
    if roll({True: 1, False: 2}):
        return -1
    return strength(hand)[0]


@taken
def flop_and_turn():
    deck = Deck.standard(ranks=3, suits=2)
    dealer = deck.deal(2)
    board = deck.draw(2) + dealer.draw()
    return strength(board), len(deck), len(dealer)


@taken
def a_list_of_single_cards():
    deck = small()
    cards = []
    for _ in range(3):
        cards.append(deck.draw())
    return sum(place * card.rank for place, card in enumerate(cards)), cards[0].suit == cards[2].suit


@taken
def counts_that_repeat():
    hand = small().draw(4)
    return sum(count * (count - 1) for count in Counter(card.rank for card in hand).values())


@refused
def groups_that_another_name_shares():
    by_rank = defaultdict(list)
    same = by_rank
    for card in small().draw(3):
        by_rank[card.rank].append(card)
    return len(same)


@refused
def groups_that_a_look_up_adds_to():
    by_rank = defaultdict(list)
    for card in small().draw(3):
        by_rank[card.rank].append(card)
    return len(by_rank[1]) + len(by_rank)


@refused
def a_generator_that_is_read_twice():
    ranks = [card.rank for card in small().draw(3)]
    counts = Counter(ranks)
    pairs = (rank for rank in counts if ranks.count(rank) == 2)
    return sum(pairs) + sum(pairs)


@taken
def nested_helpers():
    hand = small().draw(3)
    ranks = {card.rank for card in hand}

    def run_from(low):
        length = 0
        while low + length in ranks:
            length += 1
        return length

    return max(run_from(low) for low in range(1, 4))


@cache
def ways_to_make(total, values):
    if not values:
        return int(total == 0)
    return ways_to_make(total, values[1:]) + ways_to_make(total - values[0], values[1:])


@taken
def recursion():
    return ways_to_make(4, tuple(sorted(card.rank for card in small().draw(4))))


@taken
def loop_over_counts():
    counts = Counter(card.rank for card in small().draw(4))
    total = 0
    for rank, count in counts.items():
        if count == 3:
            return rank
        total += math.comb(count, 2) * rank
    return -total


class Suit(Enum):
    CUPS, COINS = 1, 2


class Kind(IntEnum):
    MIXED, PURE = 0, 1


@dataclass(frozen=True)
class Tile:
    value: int
    suit: Suit

    @property
    def worth(self):
        return self.value**2

    def follows(self, other):
        return self.suit is other.suit


class Result(NamedTuple):
    kind: Kind
    worth: int


@taken
def own_classes():
    deck = Deck(Tile(value, suit) for value in (1, 2, 3) for suit in Suit)
    hand, lead = deck.draw(2), deck.draw()
    is_pure = all(tile.follows(lead) for tile in hand) or any(tile.suit is Suit.CUPS for tile in hand)
    return Result(Kind.PURE if is_pure else Kind.MIXED, sum(tile.worth for tile in hand))


@taken
def cards_as_text():
    hand = Deck(rank + suit for rank in "AKQ" for suit in "shd").draw(3)
    ranks = "".join(sorted(card[0] for card in hand))
    return f"{ranks} in {len(set(card[1] for card in hand))} suits"  # noqa: C401


@taken
def guarded_failure():
    counts = sorted(Counter(card.rank for card in small().draw(3)).values())
    if len(counts) > 1:
        second = counts[1]
    elif counts == [3]:
        second = 0
    else:
        raise ValueError("three cards make no other shape")
    assert second < 3
    return second


@taken
def huge_payoffs():
    deck = Deck([1, 2, 3, 4, 5])
    hand = choose(deck.draw(2).subsets(1)) + deck.draw(2)
    return 10 ** (3 * sum(hand)) + Fraction(1, max(hand))


@refused
def first_card():
    return next(iter(small().draw(3))).rank


@refused
def ranks_as_they_come():
    return [card.rank for card in small().draw(3)] == [1, 2, 3]


@refused
def two_lists_with_the_same_items():
    deck = small()
    first, second = [card.rank for card in deck.draw(2)], [card.rank for card in deck.draw(2)]
    return (first, 0) == (second, 0)


@refused
def tie_for_the_longest_suit():
    hand = small().draw(4)
    suit = Counter(card.suit for card in hand).most_common(1)[0][0]
    return sum(card.rank for card in hand if card.suit == suit)


@refused
def tie_for_the_highest_card():
    return max(small().draw(3)).suit


@refused
def tie_in_a_sort():
    return [card.suit for card in sorted(small().draw(3))]


@refused
def last_card_of_a_loop():
    for card in small().draw(3):
        last = card.rank
    return last


@refused
def running_total():
    total = 0
    for card in small().draw(3):
        total += card.rank * total + 1
    return total


@refused
def pairs_in_order():
    return sum(a.rank - b.rank for a, b in combinations(small().draw(3), 2))


def floats_summed():
    return sum(Deck([0.1, 0.2, 0.3, 1e16, -1e16]).draw(4))


# Since Python 3.12, `sum` rounds these alike in every order. A loop does not.
if sys.version_info < (3, 12):
    refused(floats_summed)


@refused
def floats_added():
    total = 0
    for card in Deck([0.1, 0.2, 0.3, 1e16, -1e16]).draw(4):
        total += card
    return total


@refused
def equal_but_not_alike():
    return str(max(card.rank if card.suit == "hearts" else float(card.rank) for card in small().draw(2)))


@refused
def unused_failure():
    hand = small().draw(3)
    _ = 1 / sum(card.rank - 1 for card in hand)
    return len({card.suit for card in hand})


@refused
def unused_failure_in_a_branch():
    hand = small().draw(3)
    if len({card.suit for card in hand}) == 1:
        len([1 / (card.rank - 3) for card in hand])
    return 0


@refused
def rare_raise():
    hand = small().draw(3)
    if all(card.rank == 3 for card in hand):
        raise ValueError
    return 0


def drop_lowest(ranks):
    ranks.pop(0)


@refused
def changed_by_a_helper():
    ranks = sorted(card.rank for card in small().draw(3))
    drop_lowest(ranks)
    return sum(ranks)


@refused
def changed_through_an_alias():
    ranks = sorted(card.rank for card in small().draw(3))
    same = ranks
    same += [5]
    return sum(ranks)


@refused
def generator_read_twice():
    ranks = (card.rank for card in small().draw(3))
    return sum(ranks) + sum(ranks)


@refused
def cards_put_back():
    deck = small()
    hand = deck.draw(2)
    deck.extend(hand)
    return sum(card.rank for card in hand + deck.draw())
