"""The linear program by HiGHS, in floats. Its final basis says which equations give the exact answer."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate
from typing import Any

import highspy

from deckodds.limits import Pause
from deckodds.model.effects import Points
from deckodds.solvers.secrets.linear import TOTAL, Plans, Program, Row, solve_equations

# The least that HiGHS allows. The tighter they are, the likelier its basis is to be the exact optimum.
_OPTIONS = {
    "output_flag": False,
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
    "small_matrix_value": 1e-12,
}
_ROUNDED_TO = 2**40


def solve(program: Program, pause: Pause) -> Iterator[Plans]:
    """The plans at the final basis, exactly; and then, in case those will not do, the floats, rounded."""
    highs: Any = highspy.Highs()  # type: ignore[no-untyped-call, unused-ignore]
    for option in _OPTIONS.items():
        highs.setOptionValue(*option)
    highs.passModel(_in_floats(program))
    _run(highs, pause)
    basis, solution = highs.getBasis(), highs.getSolution()
    if basis.valid:
        basic = highspy.HighsBasisStatus.kBasic
        columns = {column for column, status in enumerate(basis.col_status) if status == basic}
        rows = [index for index, status in enumerate(basis.row_status) if status != basic]
        yield _at_basis(program, columns, rows, pause)
    if solution.value_valid and solution.dual_valid:
        x, y = solution.col_value[: program.own.sequences], solution.row_dual[: program.other.sequences]
        yield _rounded(x), _rounded(y)


def _in_floats(program: Program) -> Any:
    """With the payoffs scaled to at most 1, which scales q alone."""
    plan, inequalities, infinity = program.own.sequences, program.other.sequences, highspy.kHighsInf
    payoffs = (abs(value) for row in program.rows[:inequalities] for at, value in row.items() if at < plan)
    largest = max(payoffs, default=1)
    rows = [
        {at: value / largest if at < plan else value for at, value in row.items()}
        for row in program.rows[:inequalities]
    ]
    rows += [{at: value for at, value in row.items() if at != TOTAL} for row in program.rows[inequalities:]]
    totals = [row.get(TOTAL, 0) for row in program.rows]
    lp: Any = highspy.HighsLp()
    lp.num_col_, lp.num_row_, lp.sense_ = program.columns, len(rows), highspy.ObjSense.kMaximize
    lp.col_cost_ = [float(column == program.objective) for column in range(program.columns)]
    lp.col_lower_ = [0] * plan + [-infinity] * (program.columns - plan)
    lp.col_upper_ = [infinity] * program.columns
    lp.row_lower_, lp.row_upper_ = [-infinity] * inequalities + totals[inequalities:], totals
    lp.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
    lp.a_matrix_.start_ = list(accumulate(map(len, rows), initial=0))
    lp.a_matrix_.index_ = [at for row in rows for at in row]
    lp.a_matrix_.value_ = [value for row in rows for value in row.values()]
    return lp


def _run(highs: Any, pause: Pause) -> None:
    """Solve, with pauses. An exception from one cannot pass through HiGHS, so it is raised afterwards."""
    stopped: list[BaseException] = []

    def between_steps(event: Any) -> None:
        try:
            pause()
        except BaseException as reason:
            stopped.append(reason)
            event.interrupt()

    highs.cbSimplexInterrupt.subscribe(between_steps)
    highs.cbIpmInterrupt.subscribe(between_steps)
    highs.run()
    if stopped:
        raise stopped[0]


def _at_basis(program: Program, columns: set[int], tight: list[int], pause: Pause) -> Plans:
    """The tight rows fix the basic columns, and their transpose fixes the dual values."""
    rows = {
        index: {at: value for at, value in program.rows[index].items() if at in columns or at == TOTAL}
        for index in tight
    }
    transposed: dict[int, Row] = defaultdict(dict, {program.objective: {TOTAL: 1}})
    for index, row in rows.items():
        for at in row.keys() - {TOTAL}:
            transposed[at][index] = row[at]
    x, y = solve_equations(rows.values(), pause), solve_equations(transposed.values(), pause)
    return (
        [x.get(sequence, 0) for sequence in range(program.own.sequences)],
        [y.get(sequence, 0) for sequence in range(program.other.sequences)],
    )


def _rounded(plan: list[float]) -> list[Points]:
    return [Fraction(round(chance * _ROUNDED_TO), _ROUNDED_TO) for chance in plan]
