"""The solver of hands against the referee, with each reduction on and off."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb

import hand_games
import numpy as np
import pytest
from random_hands import random_game
from referee import referee

from deckodds import Deck, DeckOddsError, choose, game, simulate, solve
from deckodds.cards.numbers import exact
from deckodds.errors import RulesError
from deckodds.games import built_in
from deckodds.model.formulas import Choice, Unsuited
from deckodds.solvers.hands import listing, memo, terms
from deckodds.solvers.hands.solver import Solver
from deckodds.solving.solve import solve_with
from deckodds.tracing.formulas.tracing import Tracing

judge = cache(referee)


def solver_of(game, **reductions):
    return Solver(Tracing(game, lambda: None).formula, exact, False, lambda: None, **reductions)


def check(game, simulate, solver):
    value, chances = solver.value(solver.formula.start, ()), solver.chances()
    assert value == judge(game).value == sum(solver.worth(end) * chance for end, chance in chances.items())
    assert sum(chances.values()) == 1
    # Where options tie, best play may end in more than one way.
    if not any(isinstance(stage, Choice) for stage in solver.formula.start.walk()):
        distribution = Counter()
        for ending, chance in chances.items():
            distribution[ending.outcome] += chance
        assert distribution == judge(game).distribution


def check_each_way(game, monkeypatch):
    """Returns the solver that had every reduction on."""
    for symmetry, shapes, subset_sums, memos in [(0, 0, 0, 0), *np.eye(4, dtype=int), (1, 1, 1, 1)]:
        with monkeypatch.context() as patch:
            patch.setattr(terms, "_FEW_DEALS", 0 if memos else 10**9)
            patch.setattr(terms, "_LEAST_USES", 0.001 if memos else 10**30)
            patch.setattr(listing, "BATCH", 40 if memos else 10**6)
            solver = solver_of(
                game, symmetry=bool(symmetry), shapes=bool(shapes), subset_sums=bool(subset_sums)
            )
            check(game, simulate, solver)
    return solver


@pytest.mark.parametrize("rules", hand_games.TAKEN, ids=lambda rules: rules.__name__)
def test_natural_rules_meet_the_referee(rules, monkeypatch):
    game = rules()
    check_each_way(game, monkeypatch)
    solution = solve_with(game, solver="hands")
    assert solution.solver == "hands"
    assert not solution.has_value or solution.value == judge(game).value


@pytest.mark.parametrize("rules", hand_games.REFUSED, ids=lambda rules: rules.__name__)
def test_what_cannot_be_shown_right_is_refused(rules):
    with pytest.raises(Unsuited):
        solver_of(rules()).chances()


def test_random_games_meet_the_referee_or_are_refused(monkeypatch):
    solvers = []
    for seed in range(72):
        game = random_game(seed)
        try:
            solvers.append(check_each_way(game, monkeypatch))
        except Unsuited:
            continue
    assert len(solvers) >= 48
    assert sum(len(solver.suits) > 0 for solver in solvers) >= 6


@pytest.mark.parametrize(
    ("rules", "suits"),
    [
        (hand_games.best_subset, 3),
        (hand_games.longest_suit, 3),
        (hand_games.one_suit_is_trumps, 2),
        (hand_games.a_rare_exception_to_the_symmetry, 0),
    ],
)
def test_suits_change_places_only_where_the_tables_show_that_they_can(rules, suits):
    solver = solver_of(rules(), symmetry=True)
    solver.chances()
    assert len(solver.suits) == suits


def test_a_symmetry_that_the_trial_wrongly_passes_is_dropped(monkeypatch):
    game = hand_games.a_rare_exception_to_the_symmetry()
    guess = np.array([[0, 2, 4, 6, 8], [1, 3, 5, 7, 9]])
    monkeypatch.setattr("deckodds.solvers.hands.solver.likely_suits", lambda _: guess)
    check(game, simulate, solver_of(game, symmetry=True))


@pytest.mark.parametrize(("size", "suits"), list(product([0, 1, 4, 7], [[], [[0, 1], [2, 3], [4, 5]]])))
def test_a_listing_counts_every_hand_once(size, suits):
    copies = np.array([1, 2, 1, 2, 1, 2, 3, 1])
    grid = np.array(suits, int).reshape(len(suits), 2)

    def form(hand):
        held = Counter(map(int, hand))
        return tuple(sorted(tuple(held.pop(kind, 0) for kind in suit) for suit in suits)), *sorted(
            held.items()
        )

    listed = [
        (form(hand), ways)
        for hands in listing.Listing(copies, size, grid)
        for hand, ways in zip(hands.cards.T, hands.ways, strict=True)
    ]
    assert sorted(listed) == sorted(
        Counter(map(form, combinations(np.repeat(range(8), copies), size))).items()
    )


def test_keys_tell_columns_apart_past_64_bits():
    rows = np.random.default_rng(0).integers(0, 2, (12, 3000))
    keys = memo.tuple_keys(list(rows), [2**20] * 12)
    assert len(set(keys)) == len(set(zip(keys, *rows, strict=True))) == len(set(zip(*rows, strict=True)))


@game
def bridge_points():
    hand = Deck.standard(ace_high=True).draw(13)
    shape = sorted(Counter(card.suit for card in hand).values())
    return sum(max(card.rank - 10, 0) for card in hand), shape == [3, 3, 3, 4]


def test_thirteen_cards_by_points_and_shape():
    solution = solve(bridge_points())
    assert solution.solver == "hands"
    hands = comb(52, 13)
    assert solution.distribution.map(lambda end: end[1])[True] * hands == 4 * comb(13, 4) * comb(13, 3) ** 3
    assert solution.distribution[0, True] * hands == 4 * comb(9, 4) * comb(9, 3) ** 3
    # All the aces, kings and queens, and any jack.
    assert solution.distribution[37, True] * hands == 4


def test_small_hands_are_left_to_the_plain_solver():
    assert solve(hand_games.counted_by_default()).solver == "plain"


def test_rules_with_no_formula_are_solved_all_the_same():
    @game
    def put_back():
        deck = Deck(range(15))
        hand = deck.draw(3)
        deck.extend(hand)
        return sum(hand) + deck.draw()

    solution = solve(put_back())
    assert (solution.value, solution.solver) == (28, "plain")


def test_a_rare_failure_is_shown_with_its_cards():
    @game
    def fails_on_quads():
        counts = Counter(card.rank for card in Deck.standard().draw(4))
        return 1 / (len(counts) - 1)

    with pytest.raises(RulesError, match="ZeroDivisionError"):
        solve(fails_on_quads())


def test_a_loop_without_end_is_not_run():
    @game
    def stuck():
        deck, rounds = Deck.standard(), 0
        while deck:
            rounds = 1
        return sum(card.rank for card in deck.draw(5)) + rounds

    with pytest.raises(RulesError, match=r"for ever|never end|endless"):
        solve(stuck())


def test_a_slip_in_a_suit_is_noticed():
    @game
    def hearts():
        return sum(card.rank + (card.suit == "Hearts") for card in Deck.standard().draw(5))

    solution = solve(hearts())
    assert solution.solver == "hands"
    assert "Did you mean 'hearts'?" in " ".join(solution.notices)


def test_simulation_plays_the_best_discard():
    game = built_in("cribbage")(ranks=6)
    solution, estimate = solve(game), simulate(game, games=200, seed=1)
    low, high = estimate.interval
    assert (solution.solver, estimate.fallback) == ("hands", None)
    assert abs(estimate.value - solution.value) <= high - low
    assert "the player sees" in solution.sees


def test_advice_on_a_video_poker_hand():
    worths = solve(built_in("video-poker")(ranks=5, lowest_pair=5)).advise("2S 3S 4S 5S 5H")
    by_name = {str(hand): worth for hand, worth in worths.items()}
    assert len(by_name) == 32
    # Of the 15 cards left, one six makes a straight flush, three a straight, and two fives a pair.
    assert by_name["2♠ 3♠ 4♠ 5♠"] == Fraction(50 + 3 * 4 + 2, 15) == max(by_name.values())


def test_advice_after_an_earlier_choice_meets_the_plain_solver():
    @game
    def two_choices():
        deck = Deck.standard(ranks=3, suits=2)
        hand = choose(deck.draw(3).subsets(2)) + deck.draw()
        hand = choose(sorted(hand, key=lambda card: (card.rank, card.suit))) + deck.draw(1)
        return sum(card.rank for card in hand) * len({card.suit for card in hand})

    seen = "3H AS 2S #2 2H"
    ours, plain = (solve_with(two_choices(), solver=solver).advise(seen) for solver in ("hands", "plain"))
    assert ours == plain


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("holdem", {"hands": "AH AS, AH KD"}, "A♥ is given twice"),
        ("holdem", {"board": "2C 3C kd"}, "K♦ is given twice"),
        ("holdem", {"hands": "AH AS, KD"}, "pairs of cards"),
        ("holdem", {"board": "2C 3C 4C 5C 6C 7C"}, "at most five"),
        ("holdem", {"board": "2C 3X"}, "'3X' is not a playing card"),
        ("video-poker", {"dealt": "2S 3S 4S 5S KH", "ranks": 5}, "K♥ is not in the deck"),
        ("cribbage", {"dealt": "2S 3S"}, "must be 6 cards"),
    ],
)
def test_typed_cards_that_cannot_be_are_named(name, parameters, message):
    with pytest.raises(DeckOddsError, match=message):
        solve(built_in(name)(**parameters))


def test_a_function_with_very_many_ways_through_it_is_left_to_the_model():
    @game
    def has_neighbours():
        hand = Deck(range(1, 31)).draw(2)
        for number in range(1, 30):
            if number in hand:  # noqa: SIM102
                if number + 1 in hand:
                    return True
        return False

    assert solve(has_neighbours).value == Fraction(29, comb(30, 2))


def test_a_very_long_sum_is_left_to_the_model():
    @game
    def numbers_above():
        hand, above = Deck(range(1, 13)).draw(4), 0
        for number in range(200):
            above += number > sum(hand)
        return above

    assert solve(numbers_above).value == 199 - 4 * 6.5


@dataclass(frozen=True)
class Shown:
    ranks: frozenset


def test_a_result_holds_real_containers():
    @game
    def ranks_shown():
        return Shown(frozenset(card.rank for card in Deck.standard().draw(5)))

    solution = solve(ranks_shown)
    assert solution.solver == "hands"
    assert solution.distribution[Shown(frozenset([1, 2]))] == Fraction(comb(8, 5), comb(52, 5))
