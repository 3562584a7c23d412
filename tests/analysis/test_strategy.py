"""Each table is read back from its printed text, and played by code that shares nothing with its maker."""

import csv
import io
import re
import runpy
import sys
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import permutations
from pathlib import Path

import pytest
from referee import Odometer, referee

from benchmarks.baselines import turns as by_hand
from benchmarks.cases.turns import banker
from deckodds import Card, Deck, DeckOddsError, choose, game, roll, score, solve
from deckodds.cards.deck import contents
from deckodds.games.flip_seven import flip_seven
from deckodds.games.four_calls_casino import four_calls_casino
from deckodds.games.guess_the_card import guess_the_card
from deckodds.games.higher_lower import higher_lower
from deckodds.games.red_black import red_black
from deckodds.games.ride_the_bus import ride_the_bus
from deckodds.show.strategy import Playbook
from deckodds.show.tables import Format
from deckodds.solving.solve import solve_with

EXAMPLES = Path(__file__).parents[2] / "examples"
RANKS = "A23456789TJQK"


class Printed:
    def __init__(self, text):
        self.title, *lines = text.splitlines()
        # A long heading starts on a line of its own, above its column.
        last = next(number for number, line in enumerate(lines) if line.endswith("  choose"))
        headings = {}
        for line in lines[: last + 1]:
            for part in re.finditer(r"\S+( \S+)*", line):
                headings[part.start()] = f"{headings.get(part.start(), '')} {part[0]}".strip()
        self.features = [headings[start].replace(", compared with", " −") for start in sorted(headings)][:-1]
        self.rows = [re.split(r"  +", line.strip()) for line in lines[last + 1 :]]

    def choose(self, look_up):
        (option,) = [
            row[-1]
            for row in self.rows
            if all(
                cell in ("any", "always") or holds(cell, look_up(feature))
                for feature, cell in zip(self.features, row, strict=False)
            )
        ]
        return option


def holds(cell, value):
    if set(signs := cell.split(" or ")) <= {"less", "the same", "more"}:
        return ("less" if value < 0 else "more" if value else "the same") in signs
    if found := re.fullmatch(r"(?:up|(-?\d+)) to (-?\d+)", cell):
        return int(found[1] or value) <= value <= int(found[2])
    if found := re.fullmatch(r"from (-?\d+)", cell):
        return value >= int(found[1])
    return str(value) in cell.split(" or ")


def printed(played):
    book = Playbook.of(solve(played))
    assert book.note == ""
    return [Printed(text) for text in book.render().split("\n\n")]


def test_bank_before_the_joker_is_stop_from_28():
    rules = runpy.run_path(str(EXAMPLES / "bank_before_the_joker.py"))["bank_before_the_joker"]
    (table,) = printed(rules)
    assert (table.features, table.rows) == (["total"], [["up to 27", "draw"], ["from 28", "bank"]])

    @cache
    def worth(left):
        total = 55 - sum(left)
        if table.choose({"total": total}.get) == "bank":
            return total
        return Fraction(sum(worth(left - {card}) for card in left), len(left) + 1)

    assert worth(frozenset(range(1, 11))) == Fraction(10709, 693)


def test_red_black_is_a_boundary():
    (table,) = printed(red_black)
    assert len(table.rows) <= 12

    @cache
    def worth(red, black):
        seen = {"gain": black - red, "red left": red, "black left": black, "cards left": red + black}
        if not red + black or table.choose(seen.get) == "stop":
            return black - red
        after = (red and red * worth(red - 1, black)) + (black and black * worth(red, black - 1))
        return Fraction(after, red + black)

    assert worth(26, 26) == Fraction(41984711742427, 15997372030584)


def test_the_casino_game_goes_by_the_first_card_and_the_gap():
    colour, leave_1, side, leave_2, between, leave_3, suit = printed(four_calls_casino)
    gap = "gap between first.rank and second.rank"
    assert leave_1.features == side.features == ["first.rank"]
    assert leave_2.features == between.features == [gap]
    assert (colour.choose(None), leave_3.choose(None)) == ("red", "go on")
    assert suit.choose(None) == "one with most cards left"
    ranks = [rank for rank in range(2, 15) for _ in range(4)]

    @cache
    def worth(first, second):
        if leave_1.choose({"first.rank": first}.get) == "cash out":
            return 2
        if (second >= first) != (side.choose({"first.rank": first}.get) == "higher"):
            return 0
        if leave_2.choose({gap: abs(first - second)}.get) == "cash out":
            return 3
        inside = 4 * (abs(first - second) + 1) - 2
        right = inside if between.choose({gap: abs(first - second)}.get) == "inside" else 50 - inside
        # Three cards leave a whole suit among the other 49.
        return Fraction(right, 50) * 20 * Fraction(13, 49)

    total = sum(worth(first, second) for first, second in permutations(ranks, 2))
    assert total / (52 * 51) / 2 == Fraction(18019, 12495)


def test_a_list_that_is_only_summed_is_known_by_its_sum():
    (table,) = printed(banker)
    assert "sum(mine)" in table.features
    full = (4,) * 7

    @cache
    def bank(deck, mine, total):
        if total >= 17:
            return 1 if total > 21 or mine > total else -1
        return mean_after_a_draw(deck, lambda left, rank: bank(left, mine, total + rank))

    @cache
    def play(deck, mine):
        seen = {"sum(mine)": mine, "cards left": sum(deck)}
        seen |= {f"rank {rank} left": copies for rank, copies in enumerate(deck, 1)}
        if mine > 21:
            return -1
        if mine and table.choose(seen.get) == "stick":
            return bank(deck, mine, 0)
        return mean_after_a_draw(deck, lambda left, rank: play(left, mine + rank))

    assert play(full, 0) == by_hand.banker()


def mean_after_a_draw(deck, worth):
    total = sum(n * worth(by_hand.less(deck, kind), kind + 1) for kind, n in enumerate(deck) if n)
    return Fraction(total, sum(deck))


@game
def one_pile_of_cards():
    deck, mine = Deck.standard(suits=1), []
    while choose(["stop", "draw"]) == "draw":
        mine.append(deck.draw())
        if sum(min(card.rank, 10) for card in mine) > 30:
            return 0
    return len(mine) + max((card.rank for card in mine), default=0) + any(card.rank == 1 for card in mine)


def test_each_measure_of_a_list_is_a_column():
    rows = list(csv.DictReader(io.StringIO(Playbook.of(solve(one_pile_of_cards)).render(Format.CSV))))
    for row in rows:
        held = [rank for rank in range(1, 14) if row.get(f"{Card.named(RANKS[rank - 1] + 'S')} left") == "0"]
        assert int(row["len(mine)"]) == len(held)
        assert int(row["sum of rank in mine (rank 11 to 13 as 10)"]) == sum(min(rank, 10) for rank in held)
        assert row["has A♠ in mine"] == str(1 in held)
    assert len(rows) > 500


def test_a_hand_that_its_measures_spell_out_is_listed():
    rows = list(csv.DictReader(io.StringIO(Playbook.of(solve(flip_seven(highest=9))).render(Format.CSV))))
    for row in rows:
        held = [number for number in range(10) if int(row[f"{number} left"]) < max(number, 1)]
        assert (row["hand"], row["sum(hand)"]) == (", ".join(map(str, held)) or "none", str(sum(held)))
    assert len(rows) > 500


class Reader(Odometer):
    """Chooses by the tables, from the variables of the running rules."""

    def __init__(self, turns, tables):
        super().__init__(turns)
        self.tables = tables

    def choose(self, options, rival):
        frame = sys._getframe(2)
        (table,) = [table for table in self.tables if f"line {frame.f_lineno}:" in table.title]
        variables = frame.f_locals
        name = table.choose(lambda feature: look_up(feature, variables))
        if name.startswith("one with"):
            left = [contents(variables["deck"]).get(option, 0) for option in options]
            return left.index((max if "most" in name else min)(left))
        if name in variables and name not in options:
            return options.index(variables[name])
        return [str(option) for option in options].index(name)


def look_up(feature, variables):
    if " − " in feature:
        first, second = feature.split(" − ")
        return look_up(first, variables) - look_up(second, variables)
    if found := re.fullmatch("gap between (.*) and (.*)", feature):
        return abs(look_up(f"{found[1]} − {found[2]}", variables))
    if feature == "rounds to come":
        return variables["rounds"] - 1 - variables["done"]
    if found := re.fullmatch(r"(\w+) in (\w+)", feature):
        return [str(card) for card in variables[found[2]]].count(found[1])
    if " " not in feature:
        return eval(feature, {}, variables)
    cards = [card for card, copies in contents(variables["deck"]).items() for _ in range(copies)]
    if found := re.fullmatch(r"cards (higher than|lower than|level with) (\w+)", feature):
        held = variables[found[2]]
        sides = [
            "higher than" if card > held else "lower than" if card < held else "level with" for card in cards
        ]
        return sides.count(found[1])
    name = feature.removesuffix(" left")
    return sum(name in ("cards", str(card), f"rank {getattr(card, 'rank', '')}") for card in cards)


def replay(played, tables):
    total, turns = 0, []
    while True:
        dealer = Reader(turns, tables)
        outcome = played.play(dealer)
        total += dealer.chance * (dealer.scored + played.rules.objective.payoff(outcome))
        while turns and turns[-1] + 1 == dealer.widths[len(turns) - 1]:
            turns.pop()
        if not turns:
            return total
        turns[-1] += 1


@game
def reroll(rounds=3):
    for done in range(rounds):  # noqa: B007
        die = roll(6)
        if choose(["keep", "again"]) == "keep":
            return die
    return 0


@game
def keep_one():
    deck = Deck(range(1, 7))
    first, second = deck.draw(), deck.draw()
    kept = choose([first, second])
    return kept > deck.draw()


@game(minimize=True)
def duel():
    deck = Deck([1, 2, 2, 3])
    card = deck.draw()
    stake = choose([1, 2])
    if choose(["swap", "stay"], rival=True) == "swap":
        card = deck.draw()
    score(stake * (card - Fraction(5, 2)))


@game
def mulligan():
    deck = Deck({"land": 3, "spell": 4})
    hand = deck.draw(3)
    if choose(["keep", "mulligan"]) == "mulligan":
        hand = deck.draw(2)
    return hand.count("land") * hand.count("spell") + deck.count("land") * Fraction(1, 10)


@pytest.mark.parametrize(
    "played",
    [
        ride_the_bus(cards=5),
        higher_lower(ranks=3, suits=2, ties="pass", calls=4),
        guess_the_card(symbols=2, copies=3),
        reroll(),
        keep_one(),
        duel(),
        mulligan(),
    ],
    ids=lambda played: played.rules.__name__,
)
def test_a_printed_table_plays_as_well_as_the_referee(played):
    assert replay(played, printed(played)) == referee(played).value


def test_positions_that_know_only_how_cards_compare_still_make_a_table():
    (table,) = printed(ride_the_bus(cards=30))
    assert table.features == ["cards higher than card − cards lower than card"]
    assert table.rows == [["less", "lower"], ["the same or more", "higher"]]


def test_a_table_never_stalls():
    @game
    def dawdle():
        while choose(["wait", "go"]) == "wait":
            pass
        return 1

    assert printed(dawdle)[0].rows == [["always", "go"]]


def test_the_kernel_s_games_have_tables_too(monkeypatch):
    by_kernel, general = (solve_with(red_black(4, 4), solver=solver) for solver in ("dense", "plain"))
    assert Playbook.of(by_kernel).render() == Playbook.of(general).render()
    monkeypatch.setattr("deckodds.analysis.strategy.choices._MOST_DECISIONS", 5)
    assert "too large to list" in Playbook.of(by_kernel).render()


def test_rules_without_source_list_what_came_up():
    names = {"Deck": Deck, "choose": choose}
    exec("def rules():\n    return Deck(range(120)).draw() % 2 == choose([0, 1])", names)
    rows = Playbook.of(solve(game(names["rules"]))).full().records()
    assert {row["so far"]: row["best"] for row in rows} == {str(n): str(n % 2) for n in range(120)}


def test_where_no_short_table_exists_the_full_one_is_offered():
    @game
    def parity():
        number = roll(120)
        return choose([0, 1]) == number % 2

    book = Playbook.of(solve(parity))
    assert book.tables == []
    assert re.fullmatch("No short table .* --format csv lists all 120 decisions.", book.render())
    rows = list(csv.DictReader(io.StringIO(book.render(Format.CSV))))
    assert {int(row["number"]): int(row["best"]) for row in rows} == {n: n % 2 for n in range(1, 121)}
    assert {row["value"] for row in rows} == {"1"}


def test_a_game_without_choices_says_so():
    book = Playbook.of(solve(higher_lower(ranks=2, suits=1, play="majority")))
    assert book.render() == "There are no choices to make."
    with pytest.raises(DeckOddsError, match="no choices"):
        book.full()


def test_other_formats_keep_options_as_text():
    @game
    def marked():
        return (choose(["*a*", "\x1b[2J"]) == "*a*") == (roll(3) > 1)

    book = Playbook.of(solve(marked))
    assert "\x1b" not in book.render()
    assert r"| always | \*a\* |" in book.render(Format.MARKDOWN)
    assert book.as_json()["choices"][0]["rows"] == [{"when": {}, "choose": "*a*"}]


def calling_by(strength):
    @game
    def calls():
        deck = Deck("AKQJT98765432")
        card = deck.draw()
        for _ in range(4):
            call = choose(["stronger", "weaker"])
            new = deck.draw()
            if (strength.index(new) > strength.index(card)) != (call == "stronger"):
                return False
            card = new
        return True

    (table,) = printed(calls)
    return table.features, table.rows[-1][-1]


def test_higher_is_said_only_where_the_rules_rank_cards_the_usual_way():
    assert calling_by("23456789TJQKA") == (["cards higher than card − cards lower than card"], "stronger")
    assert calling_by("AKQJT98765432") == (
        ["cards towards 2 from card − cards towards A from card"],
        "stronger",
    )


def test_the_length_of_a_counter_is_its_number_of_keys():
    @game
    def cash_or_swap():
        deck = Deck.standard(ranks=4)
        counts = Counter([deck.draw().rank for _ in range(3)])
        return len(counts) if choose(["cash", "swap"]) == "cash" else 2.5

    (table,) = printed(cash_or_swap)
    assert (table.features, table.rows) == (["len(counts)"], [["up to 2", "swap"], ["3", "cash"]])


def test_higher_says_by_what_if_that_is_not_rank():
    @game
    def dearer():
        deck = Deck(Card(rank=rank, cost=cost) for rank, cost in enumerate([3, 1, 5, 2, 4, 7, 6], 1))
        card = deck.draw()
        while deck:
            up = choose([True, False])
            new = deck.draw()
            score((new.cost > card.cost) == up)
            card = new

    (table,) = printed(dearer)
    assert table.features == ["cards higher in cost than card − cards lower in cost than card"]
