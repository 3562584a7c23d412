"""However a set or a Counter of ranks is filled, the ranks can still change places."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from math import comb, perm

import pytest
from referee import referee

from deckodds import Deck, choose, game, roll, solve
from deckodds.solving.solve import solve_with

RANKS = 10
ALL = set(range(1, RANKS + 1))


def with_rank(seen, card):
    return seen | {card.rank}


def with_rank_in_place(seen, card):
    seen |= {card.rank}
    return seen


def updated(seen, card):
    seen.update(each.rank for each in [card])
    return seen


def united(seen, card):
    return seen.union([card.rank])


def flipped_if_absent(seen, card):
    seen ^= {card.rank} - seen
    return seen


def added_to_a_copy(seen, card):
    seen = seen.copy()
    seen.add(card.rank)
    return seen


@game
def all_ranks_seen(add):
    deck, seen = Deck.standard(ranks=RANKS), set()
    while seen != ALL:
        seen = add(seen, deck.draw())
    return 4 * RANKS - len(deck)


@game
def from_a_hand():
    deck = Deck.standard(ranks=RANKS)
    seen = {card.rank for card in deck.draw(3)}
    while len(seen) < RANKS:
        seen.update(card.rank for card in deck.draw(1))
    return 4 * RANKS - len(deck)


@game
def in_a_list():
    deck, seen = Deck.standard(ranks=RANKS), []
    while len(seen) < RANKS:
        if (rank := deck.draw().rank) not in seen:
            seen.append(rank)
    return 4 * RANKS - len(deck)


@game
def crossed_off():
    deck, missing = Deck.standard(ranks=RANKS), set(range(1, RANKS + 1))
    while missing:
        missing -= {deck.draw().rank}
    return 4 * RANKS - len(deck)


@game
def counted(in_place):
    deck, seen = Deck.standard(ranks=RANKS), Counter()
    while len(seen) < RANKS:
        if in_place:
            seen += Counter([deck.draw().rank])
        else:
            seen.update(card.rank for card in deck.draw(1))
    return seen.total()


@dataclass
class Player:
    seen: set = field(default_factory=set)


@game
def in_an_object():
    deck, me = Deck.standard(ranks=RANKS), Player()
    while len(me.seen) < RANKS:
        me.seen.add(deck.draw().rank)
    return 4 * RANKS - len(deck)


@game
def one_of_several():
    deck, hands = Deck.standard(ranks=RANKS), [{} for _ in range(2)]
    while len(hands[1].keys()) < RANKS:
        hands[1][deck.draw().rank] = "seen"
    return 4 * RANKS - len(deck)


@game
def ticked_after_the_first():
    deck = Deck.standard(ranks=RANKS)
    first, seen = deck.draw(), [False] * (RANKS + 1)
    seen[first.rank] = True
    while not all(seen[1:]):
        seen[deck.draw().rank] = True
    return 4 * RANKS - len(deck)


WAYS_TO_ADD = with_rank, with_rank_in_place, updated, united, flipped_if_absent, added_to_a_copy
COLLECTORS = [*map(all_ranks_seen, WAYS_TO_ADD), from_a_hand, in_a_list, crossed_off, counted(0), counted(1)]
COLLECTORS += in_an_object, one_of_several, ticked_after_the_first


@pytest.mark.parametrize("rules", COLLECTORS)
def test_every_wording_of_the_collector_is_small(rules):
    # The first of 4j given cards is expected at place (n + 1) / (4j + 1). Include and exclude.
    firsts = (comb(RANKS, j) * Fraction(4 * RANKS + 1, 4 * j + 1) for j in range(1, RANKS + 1))
    solution = solve(rules)
    assert solution.value == sum((-1) ** j * first for j, first in enumerate(firsts))
    # A position is how many ranks have 0, 1, 2, 3 and 4 cards left.
    assert solution.states <= comb(RANKS + 4, 4)


@game
def shared_birthday(people):
    days = set()
    for _ in range(people):
        days.add(Deck(range(365)).draw())
    return len(days) < people


def test_a_fresh_deck_keeps_the_symmetry():
    solution = solve(shared_birthday(23))
    assert solution.value == 1 - Fraction(perm(365, 23), 365**23)
    assert solution.states < 23 * 23


@game
def ranks_in_common(cards):
    deck, mine, yours = Deck.standard(), set(), set()
    for _ in range(cards):
        mine.add(deck.draw().rank)
        yours.add(deck.draw().rank)
    return len(mine & yours)


def test_two_sets_that_share_ranks():
    solution = solve(ranks_in_common(6))
    lacks_a_rank, both_lack_it = Fraction(comb(48, 6), comb(52, 6)), Fraction(comb(48, 12), comb(52, 12))
    assert solution.value == 13 * (1 - 2 * lacks_a_rank + both_lack_it)
    assert solution.states < 1500


@game
def name_a_rank_seen():
    deck, seen = Deck({1: 1, 2: 2, 3: 3}), []
    for _ in range(3):
        if (card := deck.draw()) not in seen:
            seen.append(card)
    return choose(seen) == deck.draw()


@pytest.mark.parametrize("solver", ["plain", "sparse"])
def test_advice_names_the_real_key_among_those_that_change_places(solver):
    solution = solve_with(name_a_rank_seen, solver=solver)
    assert solution.value == referee(name_a_rank_seen()).value
    for cards in ("1 2 3", "3 2 1", "2 3 1"):
        assert solution.advise(cards) == {1: 0, 2: Fraction(1, 3), 3: Fraction(2, 3)}


@game
def faces_shown(dice):
    return len({roll(6) for _ in range(dice)})


@game
def faces_counted(dice):
    return len(Counter(roll(6) for _ in range(dice)))


@game
def faces_sorted(dice):
    return len(set(sorted((roll(6) for _ in range(dice)), reverse=True)[:dice]))


@pytest.mark.parametrize("rules", [faces_shown, faces_counted, faces_sorted])
def test_dice_that_are_gathered_merge_in_any_order(rules):
    solution = solve(rules(8))
    assert solution.value == 6 * (1 - Fraction(5, 6) ** 8)
    assert solution.states <= comb(7 + 6, 6)
