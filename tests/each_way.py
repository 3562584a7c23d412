"""Holds small rules to the referee as they are, with summaries, and as a formula if they have one."""

import pytest
from cross_check import unaided
from referee import referee

from deckodds import Deck, game
from deckodds.cards.numbers import exact
from deckodds.model.formulas import Unsuited
from deckodds.solvers.hands.solver import Solver
from deckodds.solving.solve import solve_with
from deckodds.solving.summarising import summarise
from deckodds.tracing.formulas.tracing import Tracing


def case(function):
    function.has_formula = False
    return function


def with_a_formula(function):
    function.has_formula = True
    return function


def cases_in(names):
    """A parameter for each function among `names` that is marked as a case."""
    marked = [each for each in names.values() if hasattr(each, "has_formula")]
    return [pytest.param(game(each), each.has_formula, id=each.__name__) for each in marked]


def five():
    return Deck([1, 1, 2, 2, 3])


def six():
    return Deck.standard(ranks=3, suits=2)


def drawn(deck, count):
    cards = []
    for _ in range(count):
        cards.append(deck.draw())
    return cards


def check_each_way(rules, has_formula):
    verdict = referee(rules())
    with unaided("plain"):
        assert solve_with(rules(), solver="plain").value == verdict.value
    for reductions in ("all", "kinds"):
        with unaided("plain", "summaries", lambda engine, policy: summarise(engine.tracer)):
            assert solve_with(rules(), solver="plain", reductions=reductions).value == verdict.value
    for brief in (True, False):
        try:
            solver = Solver(Tracing(rules(), lambda: None, brief).formula, exact, False, lambda: None)
            assert solver.value(solver.formula.start, ()) == verdict.value
        except Unsuited:
            assert brief or not has_formula
