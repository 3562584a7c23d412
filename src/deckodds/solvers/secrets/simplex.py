"""The simplex method in whole numbers. It is exact, needs only the standard library, and is slow."""

from fractions import Fraction

from deckodds.limits import Pause
from deckodds.model.effects import Points
from deckodds.solvers.secrets.linear import TOTAL, Plans, Program, Row, eliminate

_OBJECTIVE = -2
"""The column of the objective's own value, which only its row has."""


def solve(program: Program, pause: Pause) -> Plans:
    tableau = _Tableau(program, pause)
    tableau.start(program)
    tableau.optimize()
    x: list[Points] = [0] * program.own.sequences
    for index, column in tableau.basis.items():
        if column < len(x):
            x[column] = Fraction(tableau.rows[index].get(TOTAL, 0), tableau.rows[index][column])
    return x, [tableau.costs.get(program.columns + index, 0) for index in range(program.other.sequences)]


class _Tableau:
    """Each inequality has a slack, in a column after those of the program."""

    def __init__(self, program: Program, pause: Pause) -> None:
        self.pause = pause
        self.rows = {index: dict(row) for index, row in enumerate(program.rows)}
        self.basis = {index: program.columns + index for index in range(program.other.sequences)}
        for index, slack in self.basis.items():
            self.rows[index][slack] = 1
        self.costs: Row = {_OBJECTIVE: 1, program.objective: -1}

    def start(self, program: Program) -> None:
        """Go to a first corner: the maximizer always takes its first option, and the other replies."""
        firsts = [0, *(each.sequences.start for each in program.own.sets)]
        for index, column in enumerate(firsts, program.other.sequences):
            self._pivot(index, column)
        options = [range(1), *(each.sequences for each in program.other.sets)]
        for column, indexes in reversed(list(enumerate(options, program.objective))):
            tightest = min(indexes, key=lambda index: self._ratio(index, column))
            self._pivot(tightest, column)
            # A worth may be negative, so its row bounds nothing from here on.
            del self.rows[tightest], self.basis[tightest]

    def optimize(self) -> None:
        # Ties are broken by the lexicographic rule, over the columns of this basis, so no basis comes twice.
        order = [TOTAL, *self.basis.values()]
        while gains := [(cost, column) for column, cost in self.costs.items() if cost < 0 <= column]:
            column = min(gains)[1]
            tied = [index for index, row in self.rows.items() if row.get(column, 0) > 0]
            for by in order:
                if len(tied) == 1:
                    break
                if any(by in self.rows[index] for index in tied):
                    ratios = [self._ratio(index, column, by) for index in tied]
                    least = min(ratios)
                    tied = [index for index, ratio in zip(tied, ratios, strict=True) if ratio == least]
            self._pivot(tied[0], column)

    def _ratio(self, index: int, column: int, by: int = TOTAL) -> Points:
        row = self.rows[index]
        return Fraction(row[by], row[column]) if by in row else 0

    def _pivot(self, index: int, column: int) -> None:
        self.pause()
        pivot, self.basis[index] = self.rows[index], column
        for other, row in self.rows.items():
            if column in row and other != index:
                self.rows[other] = eliminate(row, pivot, column)
        if column in self.costs:
            self.costs = eliminate(self.costs, pivot, column)
