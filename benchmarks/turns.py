"""Turn-by-turn games in the rule book's wording, beside recursions that were reduced by hand."""

from statistics import geometric_mean
from time import perf_counter
from typing import TYPE_CHECKING, Any

from benchmarks.cases.turns import GAMES
from benchmarks.measure import Call, Run
from benchmarks.report import Ratio, figure, memory, positions, seconds
from deckodds import solve

if TYPE_CHECKING:
    from benchmarks.sections import Bench

_SECONDS_ALWAYS_ALLOWED = 1
_SLOW_RECURSION_SECONDS = 0.5
_MEAN_SPEED_UP = 3
_MOST_MEMORY = 2 * 10**9
# Parameters that give some games about ten times the positions.
_LARGER = {
    "banker": {"ranks": 10, "target": 27, "stands": 22},
    "deck_builder": {"turns": 14, "goal": 10},
    "penney": {"each": 47},
}

Settings = tuple[tuple[str, Any], ...]


def parameters(name: str, small: bool) -> dict[str, Any]:
    return GAMES[name][1] if small else {}


def by_rules(name: str, settings: Settings) -> Run:
    """The whole `solve` call is timed, with any loading of compiled code that it does."""
    game = GAMES[name][0](**dict(settings))
    started = perf_counter()
    solution = solve(game)
    return Run(solution.value, perf_counter() - started, solution.states, solution.solver)


def turns(bench: "Bench") -> None:
    columns = "Game|Solver|Positions:|Time:|Memory:|By hand:|Its memory:|By hand ÷ ours:|Answer|Target"
    bench.report.table("Turn-by-turn games, the `solve` call", columns)
    runs = {name: _compare(bench, name) for name in GAMES}
    ratios = {name: Ratio.of(*pair) for name, pair in runs.items()}
    slow = [ratios[name] for name, (theirs, _) in runs.items() if theirs.seconds > _SLOW_RECURSION_SECONDS]
    if slow:
        mean = mean_of(slow)
        target = bench.target("turns", f"at least {_MEAN_SPEED_UP}×", mean.at_least(_MEAN_SPEED_UP))
        title = f"Geometric mean of the {len(slow)} that take over {_SLOW_RECURSION_SECONDS} s by hand"
        bench.report.row(title, *[""] * 6, str(mean), "", target)
    worst = min(ratios, key=lambda name: ratios[name].high)
    bench.report.row(f"Worst: {worst}", *[""] * 6, str(ratios[worst]), "", "")
    if not bench.quick:
        _growth(bench, {name: ours for name, (_, ours) in runs.items()})


def _growth(bench: "Bench", usual: dict[str, Run]) -> None:
    columns = "Game|Positions:|Times as many:|Time:|Memory:|By hand ÷ ours:|Cost of a position:|Answer|Target"
    bench.report.table("The same games, larger", columns)
    for name, larger in _LARGER.items():
        theirs, ours, verdict = _run_both(bench, name, larger)
        times = ours.states / usual[name].states if ours.states and usual[name].states else 1
        cost = Ratio.of(ours, Run(seconds=usual[name].seconds * times))
        target = bench.target(f"{name}, larger", "at most 1×", cost.at_most(1))
        measures = positions(ours), figure(times), seconds(ours), memory(ours), str(Ratio.of(theirs, ours))
        bench.report.row(name, *measures, str(cost), verdict, target)


def _run_both(bench: "Bench", name: str, given: dict[str, Any]) -> tuple[Run, Run, str]:
    """The recursion's run, ours, and whether they agree."""
    settings = (*given.items(),)
    recursion = Call(f"benchmarks.baselines.turns:{name}", keywords=settings)
    theirs, _ = bench.run(f"the recursion for {name}", recursion, None)
    return theirs, *bench.run(name, Call("benchmarks.turns:by_rules", (name, settings)), theirs.answer)


def mean_of(ratios: list[Ratio]) -> Ratio:
    """The geometric mean, which is only a bound if any of the ratios is."""
    lows = [ratio.low for ratio in ratios]
    return Ratio(geometric_mean(lows) if all(lows) else 0, geometric_mean(ratio.high for ratio in ratios))


def _compare(bench: "Bench", name: str) -> tuple[Run, Run]:
    """Prints a game's row, and returns the recursion's run and ours."""
    theirs, ours, verdict = _run_both(bench, name, parameters(name, bench.quick))
    allowed = theirs if theirs.seconds > _SECONDS_ALWAYS_ALLOWED else Run(seconds=_SECONDS_ALWAYS_ALLOWED)
    targets = [
        bench.target(name, f"within {seconds(allowed)}", Ratio.of(ours, allowed).at_most(1)),
        bench.target(name, "in 2 GB", Ratio.of(ours, Run(memory=_MOST_MEMORY), "memory").at_most(1)),
    ]
    measures = positions(ours), seconds(ours), memory(ours), seconds(theirs), memory(theirs)
    ratio = str(Ratio.of(theirs, ours))
    bench.report.row(name, ours.solver, *measures, ratio, verdict, "; ".join(filter(None, targets)))
    return theirs, ours
