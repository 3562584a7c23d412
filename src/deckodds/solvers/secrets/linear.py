"""The linear program of a sequence form, and exact elimination on sparse rows of whole numbers.

One side, the *maximizer*, picks a plan x. The other's best reply to it is a linear program too, and the dual
of that has a variable q[k] for each of its information sets, the worth of play from there, and q[0] for the
whole game. So the maximizer solves:

    maximize q[0], where x >= 0,
    x[0] = 1, and the options of each of its own information sets add up to the sequence before it,
    and for each sequence j of the other: q[the set of j] - q[the sets just after j] - payoffs(x, j) <= 0.

The dual values of the last rows are the other side's plan.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from heapq import heapify, heappop, heappush
from math import gcd

from deckodds.limits import Pause
from deckodds.model.effects import Points
from deckodds.solvers.secrets.graph import in_whole_numbers
from deckodds.solvers.secrets.sequence_form import SequenceForm
from deckodds.solvers.secrets.sights import Side

Row = dict[int, int]
"""The coefficients that are not 0, by column."""

TOTAL = -1
"""The column of a row's right-hand side."""

Plans = tuple[list[Points], list[Points]]
"""The maximizer's and the other's, each up to a positive multiple."""


class Program:
    """The columns are x and then q. The rows are the inequalities and then the equations."""

    def __init__(self, form: SequenceForm, maximizer: Side) -> None:
        self.own, self.other = own, other = form.sides[maximizer], form.sides[1 - maximizer]
        self.objective = own.sequences
        """The column of q[0]."""
        self.columns = own.sequences + 1 + len(other.sets)
        self.rows: list[Row] = [{} for _ in range(other.sequences)]
        self.rows[0][self.objective] = 1
        for column, (history, _, sequences) in enumerate(other.sets, self.objective + 1):
            self.rows[history.sequence][column] = -1
            for sequence in sequences:
                self.rows[sequence][column] = 1
        payoffs, _ = in_whole_numbers(list(form.payoffs.values()))
        common = gcd(*payoffs)
        for cell, payoff in zip(form.payoffs, payoffs, strict=True):
            if payoff:
                self.rows[cell[1 - maximizer]][cell[maximizer]] = -payoff // common
        self.rows.append({0: 1, TOTAL: 1})
        for history, _, sequences in own.sets:
            self.rows.append({history.sequence: -1} | dict.fromkeys(sequences, 1))


def eliminate(row: Row, pivot: Row, column: int) -> Row:
    """A positive multiple of `row`, plus the multiple of `pivot` that clears a column, in lowest terms."""
    common = gcd(row[column], pivot[column])
    keep, take = pivot[column] // common, row[column] // common
    if keep < 0:
        keep, take = -keep, -take
    result = dict(row) if keep == 1 else {at: keep * value for at, value in row.items()}
    for at, value in pivot.items():
        if left := result.get(at, 0) - take * value:
            result[at] = left
        else:
            del result[at]
    common = gcd(*result.values())
    return result if common <= 1 else {at: value // common for at, value in result.items()}


def solve_equations(equations: Iterable[Row], pause: Pause) -> dict[int, Points]:
    """The unknowns of a square system that are not 0. One that the equations leave open is taken as 0.

    The shortest row goes first, on its rarest column, which keeps the rows sparse.
    """
    rows = dict(enumerate(equations))
    holders: dict[int, set[int]] = defaultdict(set)
    for index, row in rows.items():
        for column in row:
            holders[column].add(index)
    heap = [(len(row), index) for index, row in rows.items()]
    heapify(heap)
    pivots: list[tuple[int, Row]] = []
    while heap:
        length, index = heappop(heap)
        if index not in rows or len(rows[index]) != length:
            continue
        pivot = rows.pop(index)
        for column in pivot:
            holders[column].discard(index)
        if unknowns := pivot.keys() - {TOTAL}:
            pause()
            column = min(unknowns, key=lambda each: len(holders[each]))
            pivots.append((column, pivot))
            for other in list(holders[column]):
                row = rows[other] = _without(rows[other], pivot, column)
                for each in pivot:
                    (holders[each].add if each in row else holders[each].discard)(other)
                heappush(heap, (len(row), other))
    return _substitute(pivots)


def _without(row: Row, pivot: Row, column: int) -> Row:
    if len(pivot) > 1:
        return eliminate(row, pivot, column)
    # Most unknowns are simply 0, and their rows need not be copied.
    del row[column]
    return row


def _substitute(pivots: list[tuple[int, Row]]) -> dict[int, Points]:
    values: dict[int, Points] = {}
    for column, row in reversed(pivots):
        if left := row.get(TOTAL, 0) - sum([value * values[at] for at, value in row.items() if at in values]):
            value = Fraction(left, row[column])
            values[column] = value.numerator if value.denominator == 1 else value
    return values
