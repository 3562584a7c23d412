"""Games that can return to a position. The referee cannot finish these, so closed forms stand in."""

from fractions import Fraction

import pytest

from deckodds import Deck, DeckOddsError, choose, game, roll, score, solve


@game
def ruin(start=3, goal=10):
    while 0 < start < goal:
        start += roll({1: 2, -1: 3})
    return start == goal


def test_gamblers_ruin():
    chance = (1 - Fraction(3, 2) ** 3) / (1 - Fraction(3, 2) ** 10)
    assert solve(ruin).distribution == {True: chance, False: 1 - chance}


@game
def craps():
    point = roll(6) + roll(6)
    if point in (2, 3, 7, 11, 12):
        return point in (7, 11)
    while (total := roll(6) + roll(6)) not in (7, point):
        pass
    return total == point


def test_craps():
    assert solve(craps).value == Fraction(244, 495)


@game
def collector():
    deck, seen, draws = Deck(range(6)), set(), 0
    while len(seen) < 6:
        card = deck.draw()
        deck.add(card)
        seen.add(card)
        draws = draws + 1
    return draws


def test_a_count_without_limit_has_a_mean_and_no_distribution():
    solution = solve(collector)
    assert solution.value == sum(Fraction(6, k) for k in range(1, 7))
    with pytest.raises(DeckOddsError, match="`draws` has no limit"):
        _ = solution.distribution


def test_a_count_without_limit_that_is_not_the_result_is_named():
    @game
    def rules():
        rolls = 1
        while roll(6) != 6:
            rolls += 1
        return rolls**2

    with pytest.raises(DeckOddsError, match=r"(?s)`rolls` can grow without limit.*while roll.*score"):
        solve(rules)


@game
def redraw(cost):
    while True:
        card = Deck(range(1, 7)).draw()
        if choose(["again", "keep"]) == "keep":
            return card
        score(-cost)


def test_policy_iteration():
    # Keeping k or more is worth (k + 6) / 2 less the cost of (k - 1) / (7 - k) redraws.
    for cost in (Fraction(1, 10), Fraction(1, 2), 2):
        best = max(Fraction(k + 6, 2) - cost * Fraction(k - 1, 7 - k) for k in range(1, 7))
        assert solve(redraw(cost)).value == best


def test_a_free_stall_is_played_to_an_end_and_noted():
    solution = solve(redraw(0))
    assert (solution.value, solution.distribution) == (6, {6: 1})
    assert "stall" in solution.notices[0]


def again():
    card = Deck("ABC").draw()
    return again() if card == "C" else card == "A"


def test_starting_over_by_recursion():
    assert solve(game(again)).value == Fraction(1, 2)


@game
def duel():
    while True:
        if roll({True: 1, False: choose([1, 3])}):
            return 1
        if roll({True: 1, False: choose([5, 2], rival=True)}):
            return 0


def test_both_sides_choose_inside_a_loop():
    assert solve(duel).value == Fraction(1, 2) / (1 - Fraction(1, 2) * Fraction(2, 3))


@game
def trapped():
    if roll(2) == 1:
        while roll(6) < 7:
            pass
    return 1


@game
def stalling():
    while choose(["pay", "wait"]) == "wait":
        pass
    return -1


@game
def stand_off():
    while choose([True, False]) and choose([True, False], rival=True):
        pass
    return 1


@pytest.mark.parametrize(
    ("played", "message"),
    [
        (trapped(), "may never end: it can reach a loop"),
        (stalling(), "may never end: a player does better to stall"),
        (stand_off(), "may never end: the two players"),
        (redraw(-1), "unbounded"),
    ],
)
def test_refused(played, message):
    with pytest.raises(DeckOddsError, match=rf"(?s){message}.*test_loops.py, line"):
        solve(played)


def test_a_count_that_is_set_twice_is_not_moved_into_the_score():
    @game
    def rules():
        total = 10
        if roll(2) == 1:
            total = 20
        while roll(2) == 1:
            total += 1
        return total

    with pytest.raises(DeckOddsError, match="`total`"):
        solve(rules)


def test_a_count_that_a_helper_adds_to():
    def pair():
        return roll(2) + roll(2)

    @game
    def rules():
        total = 0
        while roll(3) != 3:
            total += pair()
        return total

    assert solve(rules).value == 2 * 3


@game
def pig(may_pass):
    scores, who = [0, 0], 0
    while True:
        turn = 0
        while scores[who] + turn < 7:
            if (turn or may_pass) and choose(["roll", "hold"], rival=who == 1) == "hold":
                break
            die = roll(4)
            turn = 0 if die == 1 else turn + die
            if die == 1:
                break
        scores[who] += turn
        if scores[who] >= 7:
            return who == 0
        who = 1 - who


def test_two_players_who_could_both_pass_and_would_not():
    wins = {(mine, yours, turn): 0.5 for mine in range(7) for yours in range(7) for turn in range(7 - mine)}
    for _ in range(200):
        for mine, yours, turn in wins:
            rolled = sum(wins.get((mine, yours, turn + die), 1) for die in (2, 3, 4))
            rolling = (1 - wins[yours, mine, 0] + rolled) / 4
            wins[mine, yours, turn] = max(rolling, 1 - wins[yours, mine + turn, 0])
    assert solve(pig(True)).value == solve(pig(False)).value == pytest.approx(wins[0, 0, 0])


def bet(money):
    money += roll([-1, 1])
    return money


def test_a_helper_that_adds_to_its_parameter_is_no_endless_count():
    @game
    def ruin():
        money = 100
        while 0 < money < 300:
            money = bet(money)
        return money == 300

    assert solve(ruin).value == Fraction(1, 3)


def test_a_count_is_scored_whatever_inner_loops_do():
    @game
    def rounds_to_a_six():
        rounds = 0
        while True:
            rounds += 1
            for _ in range(3):
                if (die := roll(6)) == 6:
                    break
            if die == 6:
                return rounds

    assert solve(rounds_to_a_six).value == 1 / (1 - Fraction(5, 6) ** 3)


def test_a_name_that_a_pattern_binds_is_no_tally():
    @game
    def count_that_starts_again():
        total = 0
        while roll(2) == 1:
            total += 1
            match roll({"go on": 999, 0: 1}):
                case "go on":
                    pass
                case total:
                    pass
        return total

    # As a tally it would come to 1. It is worth 999/1001, and has endless positions.
    with pytest.raises(DeckOddsError, match="gone round"):
        solve(count_that_starts_again)
