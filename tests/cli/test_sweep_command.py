import csv
import html
import json
import os
import re
import subprocess
import sys
import time
from base64 import b64decode
from pathlib import Path

import pytest

DERANGEMENTS = """
from deckodds import Deck, game

@game
def no_match(cards: int = 4):
    deck = Deck(range(cards))
    for place in range(cards):
        if deck.draw() == place:
            return False
    return True
"""


def test_two_parameters_to_csv(run):
    lines = run("sweep clock ranks=1..2 suits=1,4 --format csv").out.splitlines()
    assert [line.rsplit(",", 1)[0] for line in lines] == [
        "ranks,suits,value,decimal",
        "1,1,1,1.0",
        "1,4,1,1.0",
        "2,1,1/2,0.5",
        "2,4,1/2,0.5",
    ]


def test_text_names_what_was_held_fixed(run):
    text = run("sweep clock ranks=2..3").out
    assert text.splitlines()[2].split() == ["3", "33.33%", "1/3"]
    assert "clock with suits=4" in text
    assert r"$3$ & 33.33\% & $\frac{1}{3}$" in run("sweep clock ranks=2..3 --format latex").out


def test_counts_are_the_derangement_numbers(run):
    Path("match.py").write_text(DERANGEMENTS)
    answer = run("sweep match.py cards=1..7 --counts --json").json
    assert [row["count"] for row in answer["rows"]] == ["0", "1", "2", "9", "44", "265", "1854"]
    assert answer["rows"][-1]["shuffles"] == "5040"


def test_fit_finds_the_recurrence_for_derangements(run):
    Path("match.py").write_text(DERANGEMENTS)
    assert (
        "u(n) = (n - 1) u(n - 1) + (n - 1) u(n - 2)" in run("sweep match.py cards=1..12 --counts --fit").out
    )


def test_fit_finds_one_over_n_for_each_number_of_suits(run):
    text = run("sweep clock suits=1,2 ranks=1..8 --fit").out
    assert text.count("conjecture u(n) = 1/n") == 2
    assert "With n = ranks, suits=2" in text


def test_fit_finds_nothing_for_ride_the_bus(run):
    [fit] = run("sweep ride-the-bus cards=1..16 --counts --fit --json").json["fits"]
    assert (fit["terms"], fit["rational"], fit["recurrence"]) == (16, None, None)


def test_a_sweep_that_fails_still_gives_its_finished_rows(run):
    done = run("sweep higher-lower ranks=2 suits=1 calls=0..3 --format csv")
    assert (done.status, len(done.out.splitlines())) == (2, 3)
    assert "calls=2" in done.err and "calls must be from 0 to 1" in done.err


def test_a_killed_sweep_is_resumed_by_the_same_command(run):
    line = "sweep clock ranks=1..24 suits=2 -o out.csv"
    partial = Path("out.csv.partial")
    with subprocess.Popen(
        [sys.executable, "-m", "deckodds", *line.split()], stdout=subprocess.PIPE
    ) as process:
        while process.poll() is None and not (partial.exists() and partial.read_text().count("\n") > 2):
            time.sleep(0.001)
        process.kill()
        # The pipe closes once the supervised process has gone too.
        process.communicate()
    assert not Path("out.csv").exists()
    # Marking a saved row shows that it is read back, not solved again.
    heading, first, rest = partial.read_text().split("\n", 2)
    partial.write_text("\n".join([heading, json.dumps(json.loads(first) | {"states": -1}), rest]))
    assert run(line).status == 0
    rows = [row.split(",") for row in Path("out.csv").read_text().splitlines()[1:]]
    assert [row[:2] for row in rows] == [["1", "1"], *([str(n), f"1/{n}"] for n in range(2, 25))]
    assert rows[0][-1] == "-1"
    assert not partial.exists()


def test_a_cluster_runs_a_users_file_and_outlasts_a_worker(run):
    from distributed import LocalCluster, WorkerPlugin

    line = "sweep match.py cards=1..6 --json"
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        cluster.get_client() as client,
    ):
        Path("match.py").write_text(DERANGEMENTS)
        alone = run(line).json
        command = [sys.executable, "-m", "deckodds", *line.split(), "--cluster", cluster.scheduler_address]

        class Saboteur(WorkerPlugin):
            """Ends the first worker as it starts its second task, and takes the file away from the rest."""

            started = 0

            def setup(self, worker):
                self.doomed = worker.name == 0

            def transition(self, key, start, finish, **_):
                if finish == "executing":
                    (folder / "match.py").unlink(missing_ok=True)
                    self.started += 1
                    if self.doomed and self.started == 2 and not (folder / "stopped").exists():
                        (folder / "stopped").touch()
                        os._exit(1)

        folder = Path.cwd()
        client.register_plugin(Saboteur())
        assert json.loads(subprocess.check_output(command, timeout=120)) == alone
        assert Path("stopped").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "Give a parameter"),
        ("ranks=1..3 --fit", "Too few terms"),
        ("ranks=1..99999999999", "at most 100,000"),
        ("ranks=1..3 -o no/out.csv", "no folder"),
        ("ranks=1..3 --resume no/rows", "Cannot keep rows"),
        ("ranks=1..3 --resume x -o x", "different files"),
        ("ranks=-1..3 -o out.csv", "ranks=-1"),
    ],
)
def test_mistakes_leave_no_file(run, arguments, words):
    assert words in run(f"sweep clock {arguments}").refusal
    assert not list(Path().iterdir())


FIRST_ACE = """
from deckodds import Deck, game

@game(maximize="on_top")
def first_ace(other_cards: int = 1, face_up: bool = False):
    deck, turned = Deck({"ace": 1, "other": other_cards}), 1
    while deck.draw() != "ace":
        turned += 1
    return {"on_top": turned == 1, "cards_turned": turned, "is_last": not deck, "name": "<b>ace</b>"}
"""


def test_other_fields_are_shown_in_each_format(run):
    """The ace is equally likely to be in each of the n + 1 places."""
    Path("ace.py").write_text(FIRST_ACE)
    command = "sweep ace.py other_cards=1..3 --show cards_turned,is_last"
    heading, _, row, *_ = run(command).out.splitlines()
    assert "mean (cards_turned)  exactly  chance (is_last)" in heading
    assert row.split() == ["2", "33.33%", "1/3", "2", "2", "33.33%", "1/3"]
    rows = list(csv.DictReader(run(f"{command} --format csv").out.splitlines()))
    assert [row["cards_turned_value"] for row in rows] == ["3/2", "2", "5/2"]
    rows = run(f"{command} --json --jobs 2").json["rows"]
    assert [row["means"]["is_last"]["value"] for row in rows] == ["1/2", "1/3", "1/4"]
    assert "Did you mean 'is_last'" in run("sweep ace.py other_cards=1..3 --show islast").refusal
    assert "has no mean" in run("sweep ace.py other_cards=1..3 --show name").refusal


def test_a_saved_row_is_solved_again_only_for_a_field_that_it_lacks(run):
    Path("ace.py").write_text(FIRST_ACE)

    def saved_after(options):
        rows = run(f"sweep ace.py other_cards=1..2 --resume rows.jsonl --json {options}").json["rows"]
        return rows[-1].get("means", {}), len(Path("rows.jsonl").read_text().splitlines()) - 1

    turned = {"cards_turned": {"value": "2", "decimal": 2.0}}
    assert saved_after("") == ({}, 2)
    assert saved_after("--show cards_turned") == (turned, 4)
    assert saved_after("--show is_last")[1] == 6
    assert saved_after("--show cards_turned") == (turned, 6)
    assert saved_after("") == ({}, 6)


def test_a_report_is_in_words_and_its_command_makes_it_again(run):
    Path("ace.py").write_text(FIRST_ACE)
    command = "sweep ace.py other_cards=1..8 --show cards_turned --fit --report page.html"
    assert run(command).status == 0
    page = Path("page.html").read_text("utf-8")
    text = html.unescape(re.sub("<[^>]*>", "", page))
    assert all(words in text for words in ("First ace", "Mean (cards turned) by other cards", "Face upno"))
    assert "u(n) = 1/(n + 1)" in text
    assert f"deckodds {command}" in text
    [download] = re.findall('href="data:text/csv;base64,([^"]*)"', page)
    assert b64decode(download).decode() == run(f"{command} --format csv").out
    assert "ends in .html" in run("sweep ace.py other_cards=1..8 --report ace.py").refusal
