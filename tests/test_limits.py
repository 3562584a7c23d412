import signal
import subprocess
import sys

import pytest

from deckodds import Deck, DeckOddsError, game
from deckodds.games import built_in
from deckodds.limits import Limits, memory_available, parse_size
from deckodds.solving.solve import solve_with

HOARDER = """
from deckodds import Deck, DeckOddsError, game, solve

@game
def hoarder():
    deck, pile = Deck(range(40)), []
    while deck:
        pile.append(deck.draw() + len(deck) * sum(pile))
    return pile[-1]
"""


def run(tail):
    return subprocess.Popen([sys.executable, "-u", str(tail)], stdout=subprocess.PIPE, text=True)


def script(tmp_path, tail):
    path = tmp_path / "script.py"
    path.write_text(HOARDER + tail)
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from Linux")
def test_stops_under_a_memory_cap_and_names_the_variable(tmp_path):
    tail = """
try:
    solve(hoarder, max_memory="60MB")
except DeckOddsError as error:
    print(error)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    *message, peak = run(script(tmp_path, tail)).communicate()[0].splitlines()
    assert "60 MB" in message[0]
    assert "The variable `pile`" in message[1]
    assert "simulate" in message[-1]
    assert int(peak) * 1024 < 66e6


@pytest.mark.parametrize("options", ["", "endless=False", "long_run=True"])
def test_a_loop_too_large_for_memory_is_refused_before_its_matrix_is_made(tmp_path, options):
    tail = f"""
from deckodds import roll, score

@game({options})
def walk():
    x = y = 0
    while {"True" if "long_run" in options else "(x, y) != (50, 50)"}:
        dx, dy = roll([(1, 0), (-1, 0), (0, 1), (0, -1)])
        x, y = (x + dx) % 100, (y + dy) % 100
        {"score(x)" if "long_run" in options else "pass"}
    return True

try:
    solve(walk, max_memory="500MB")
except DeckOddsError as error:
    print(error)
"""
    process = run(script(tmp_path, tail))
    try:
        assert "more than the 500 MB" in process.communicate(timeout=60)[0]
    finally:
        process.kill()


@game
def pip_sums():
    deck, total = Deck(range(40)), 0
    for _ in range(20):
        total = (total + deck.draw()) % 2
        deck.count(lambda card: hash(card) < 0)
    return total


def test_timeout_names_the_deck():
    with pytest.raises(DeckOddsError, match=r"(?s)limit of 1 seconds.*The deck .*simulate"):
        solve_with(pip_sums, solver="plain", limits=Limits(timeout=1))


def test_interrupt_ends_a_solve(tmp_path):
    tail = """
try:
    solve(hoarder, progress=lambda *_: print("working"))
except KeyboardInterrupt:
    print("stopped")
"""
    process = run(script(tmp_path, tail))
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[0].endswith("stopped\n")


@pytest.mark.parametrize(
    ("group", "files"),
    [
        (
            "0::/jobs/one",
            {"jobs/memory.max": "900", "jobs/memory.current": "500", "jobs/one/memory.max": "max"},
        ),
        ("4:memory:/", {"memory/memory.limit_in_bytes": "900", "memory/memory.usage_in_bytes": "500"}),
    ],
)
def test_a_containers_limit_counts(tmp_path, group, files):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {**files, "proc/self/cgroup": group, "proc/meminfo": "MemAvailable: 8 kB"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert memory_available(tmp_path) == 400


def test_sizes():
    assert [parse_size(size) for size in (5, "2kb", "1.5 GiB", "3G")] == [5, 2000, 3 * 2**29, 3 * 10**9]
    with pytest.raises(DeckOddsError, match="such as 500MB"):
        parse_size("lots")


def test_a_hopeless_game_is_refused_without_filling_memory():
    with pytest.raises(DeckOddsError, match=r"(?s)far too large.*The deck makes.*simulate"):
        solve_with(built_in("higher-lower")(ranks=40))


def test_the_clock_is_not_set_back_during_a_solve(monkeypatch):
    limits, restarts = Limits(timeout=1000), []
    monkeypatch.setattr(limits, "restart", lambda: restarts.append(None))
    solve_with(built_in("four-calls")(ranks=3), limits=limits)
    assert not restarts
