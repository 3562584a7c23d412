import random
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise, permutations
from math import comb, inf
from multiprocessing import get_context

import pytest
from referee import referee

from deckodds import Deck, DeckOddsError, choose, game, roll, score
from deckodds.analysis import simulate as simulating
from deckodds.analysis.estimate import wilson_interval
from deckodds.analysis.simulate import simulate
from deckodds.games.clock import clock
from deckodds.games.ride_the_bus import ride_the_bus


def holds(estimate, value):
    low, high = estimate.interval
    return low < value < high


@game
def die():
    return roll(6)


def test_wilson_intervals_cover_about_95_percent_even_of_rare_events():
    for chance in (0.01, 0.1, 0.5):
        covering = (
            k for k in range(201) if wilson_interval(k, 200)[0] <= chance <= wilson_interval(k, 200)[1]
        )
        assert 0.93 < sum(comb(200, k) * chance**k * (1 - chance) ** (200 - k) for k in covering) < 0.97
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


@pytest.mark.parametrize(("games", "student"), [(2, 12.706), (6, 2.571), (30, 2.045), (1000, 1.962)])
def test_the_interval_of_a_mean_is_students(games, student):
    half = games // 2
    estimate = replace(simulate(die, games=games), points={Fraction(-1): half, Fraction(1): half})
    assert estimate.interval[1] * (games - 1) ** 0.5 == pytest.approx(student, abs=1e-3)


def test_scores_count_and_make_it_a_mean():
    @game
    def scoring():
        score(roll(6))
        return True

    estimate = simulate(scoring, games=2000, seed=1)
    assert holds(estimate, 4.5) and not estimate.is_chance and not estimate.notices


def test_a_rare_jackpot_gives_no_false_confidence():
    @game
    def lottery(tickets):
        return roll({0: tickets - 1, tickets: 1})

    assert simulate(lottery(10**9), games=100, seed=1).interval == (-inf, inf)
    assert "too narrow" in simulate(lottery(200), games=1000, seed=1).notices[0]


def test_results_that_are_no_numbers_are_counted():
    estimate = simulate(game(lambda: Deck("ab").draw()), games=50, seed=1)
    assert set(estimate.outcomes) == {"a", "b"} and not estimate.has_value
    with pytest.raises(DeckOddsError, match="no number"):
        _ = estimate.value


def test_a_score_is_the_value_of_rules_that_return_names_even_where_it_is_zero():
    @game
    def named():
        card = Deck("ab").draw()
        score(4 * (card == "a"))
        return card

    assert holds(simulate(named, games=400, seed=1), 2)


def halfway(options, cards):
    return "higher" if cards[-1] <= 2 else "lower"


def suits_halfway(order):
    return all((new > card) == (card <= 2) for card, new in pairwise(order))


@pytest.mark.parametrize(
    ("choices", "value"),
    [
        ("best", referee(ride_the_bus(4)).value),
        ("random", Fraction(1, 8)),
        ("first", Fraction(1, 24)),
        (halfway, Fraction(sum(map(suits_halfway, permutations([1, 2, 3, 4]))), 24)),
    ],
)
def test_ways_of_choosing(choices, value):
    assert holds(simulate(ride_the_bus(4), games=2000, seed=2, choices=choices), value)


def test_best_play_follows_the_objective():
    pick = game(lambda: choose([1, 2, 3]))
    assert (simulate(pick, games=5).value, simulate(pick, games=5, minimize=True).value) == (3, 1)


def test_best_play_is_looked_for_only_when_a_choice_comes_up(monkeypatch):
    @game
    def rarely():
        return choose([0, 1]) if roll(400) == 1 else 1

    estimate = simulate(rarely, games=4000, seed=1)
    assert (estimate.choices, estimate.value) == ("best", 1)
    monkeypatch.delattr(simulating, "best_dealers")
    assert simulate(clock(2), games=5).choices == "none"


def test_a_game_too_large_even_for_search_is_played_at_random_and_says_so():
    estimate = simulate(ride_the_bus(300), games=20, max_memory="1MB")
    assert estimate.choices == "random" and "out of reach" in estimate.notices[0]
    assert "at random" in repr(estimate)


def test_a_seed_gives_the_same_result_for_any_workers():
    @dataclass(frozen=True)
    class Result:
        total: int

    @game(maximize="total")
    def stick_or_twist():
        first = roll(6)
        return Result(first if choose(["stick", "twist"]) == "stick" else roll(6))

    alone = simulate(stick_or_twist, games=1700, seed=3)
    assert holds(alone, 4.25) and alone.games == 1700
    assert simulate(stick_or_twist, games=1700, seed=4).outcomes != alone.outcomes
    for executor in (ThreadPoolExecutor(3), ProcessPoolExecutor(2, get_context("spawn"))):
        with executor:
            assert simulate(stick_or_twist, games=1700, seed=3, executor=executor).outcomes == alone.outcomes


@pytest.mark.parametrize("step", [lambda: None, lambda: roll(2)])
def test_a_game_that_never_ends_is_refused(step):
    @game
    def endless():
        while True:
            try:
                step()
            except Exception:
                continue

    with pytest.raises(DeckOddsError, match=r"never end\.\n.*test_simulate\.py, line"):
        simulate(endless, timeout=0.1)


def test_an_error_shows_the_line_and_what_led_there():
    @game
    def greedy():
        deck = Deck(["ace"])
        choose(["again"])
        return deck.draw(), deck.draw()

    with pytest.raises(DeckOddsError, match=r"(?s)empty.*return deck.draw\(\), .*chose again, drew ace"):
        simulate(greedy, choices="first")


def test_rules_that_a_seed_would_not_repeat_are_refused():
    seen = []
    with pytest.raises(DeckOddsError, match="random"):
        simulate(game(lambda: random.random() < 0.5))
    with pytest.raises(DeckOddsError, match="seen"):
        simulate(game(lambda: seen.append(1)))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"games": 1e3}, "whole number"),
        ({"choices": "rando"}, "Did you mean 'random'"),
        ({"choices": lambda options, cards: "up"}, "not among"),
        ({"executor": 4}, "Executor"),
        ({"timeout": 0}, "positive"),
    ],
)
def test_mistakes(arguments, words):
    with pytest.raises(DeckOddsError, match=words):
        simulate(ride_the_bus(3), **{"choices": "first"} | arguments)


def test_a_rounded_result_is_refused_at_its_line():
    @game
    def mean(attacks=3):
        total = Deck([1, 2]).draw()
        if not total:
            return 0
        return total / attacks

    with pytest.raises(DeckOddsError, match=r"return total / attacks\nWrite `Fraction\(total, attacks\)`"):
        simulate(mean, games=10, seed=1)


def test_best_play_after_a_roll_for_each_sorted_card():
    @game
    def bank_or_sell():
        hits = [roll(4) >= card for card in sorted(Deck(range(1, 21)).draw(3))]
        return any(hits) if choose(["bank", "sell"]) == "bank" else 0.5

    # Best play banks every hit and sells every miss, so it never ends with nothing.
    assert set(simulate(bank_or_sell, games=300, seed=1).outcomes) == {True, 0.5}
