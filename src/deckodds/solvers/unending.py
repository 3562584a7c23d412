"""The solver for `@game(endless=X)` and `@game(long_run=True)`: the plain one, valuing loops otherwise."""

from collections.abc import Hashable, Mapping
from fractions import Fraction
from functools import partial
from math import lcm

from flint import fmpq

from deckodds.errors import RulesError
from deckodds.limits import Pause
from deckodds.model.effects import End, Lap
from deckodds.model.model import Model, Position
from deckodds.model.tables import Node, Step
from deckodds.solvers.loops import any_option, best_of, exact, never_ends, steer_out, trap_in, ways
from deckodds.solvers.plain import PlainPolicy
from deckodds.solvers.series import BIAS, GAIN, ZERO, Series, Term, mean_points, option_worth, strong_parts
from deckodds.solvers.vertex import LEAST, MOST, Graph, Vertex, components

_SCORES_FOR_EVER = "Best play can go on scoring for ever, so the points have no total."
_USE_LONG_RUN = "For the mean points for each call of score, write @game(long_run=True) in place of endless."
_RETURNS = "The rules can return, and with long_run=True they must go on for ever."
_START_AGAIN = "Start the next round in a `while True` loop, or leave long_run out."
_NEVER_SCORES = "The game can reach a loop that never calls score, so it has no long-run mean."
_STAND_OFF = "The two players can keep the game going without a call of score, so it has no long-run mean."
_SCORE_EACH_ROUND = "Call score once in each round, with 0 if the round earns nothing."


class UnendingPolicy(PlainPolicy):
    graph: "UnendingGraph"

    def __init__(self, model: Model, start: Position, pause: Pause) -> None:
        if model.has_secrets:
            raise RulesError(
                "A game with secrets must end, so it cannot be marked endless or long_run. "
                "Give it a limit on its rounds, or leave out seen_by and reveal."
            )
        super().__init__(model, start, pause)
        endless = model.goal.endless
        self.graph = (
            EndlessGraph(pause, endless, model.goal.payoff(endless) or 0) if endless else LongRunGraph(pause)
        )
        self.graph.vertices = self.vertices
        self.has_points = model.goal.long_run

    def starting_at(self, start: Position) -> PlainPolicy:
        super().starting_at(start)
        endless = self.model.goal.endless
        # Rules that only score return `None`, which beside a number would make them seem to have no value.
        if endless and self.graph.can_settle and not (self.has_points and None in self.outcomes):
            self.outcomes[endless.outcome] = None
        return self

    def best(self, position: Position) -> list[int]:
        # An option of equal value may only put off what must be done.
        return [self.choice(position)]

    def bias(self, position: Position) -> Fraction:
        return _fraction(self.graph.biases.get(self._solved(position), ZERO))


class UnendingGraph(Graph):
    def __init__(self, pause: Pause) -> None:
        super().__init__(pause)
        self.biases: Term = {}
        self.can_settle = False
        """Whether best play from some position never ends."""

    def evaluate(self) -> None:
        for part in components(self.vertices[self._valued :]):
            self._pause()
            if len(part) == 1 and part[0] not in part[0].children:
                self._value_one(part[0])
                self._order.append(part[0])
            else:
                self._value_loop(part)
                self._order.append(part)
        self._valued = len(self.vertices)

    def _value_one(self, vertex: Vertex) -> None:
        vertex.evaluate()

    def _value_loop(self, loop: list[Vertex]) -> None:
        raise NotImplementedError

    def _close(self, closed: Term, weights: Mapping[Hashable, int]) -> None:
        """Lead a set that play never leaves to these outcomes, so that `distribution` counts it as them.

        Play that enters the set is sure to come to its first vertex, whose children are no longer needed.
        """
        endings = [Vertex((Node(Step(effect=End(outcome)), ()), None, ()), None) for outcome in weights]
        first = next(iter(closed))
        if first.mover:
            first.children = endings * len(first.children)
        else:
            first.by_chance(endings, list(weights.values()), ())
        self._order += endings
        self.can_settle = True


class EndlessGraph(UnendingGraph):
    def __init__(self, pause: Pause, ending: End, worth: Fraction | int) -> None:
        super().__init__(pause)
        self._outcome, self._worth = ending.outcome, worth

    @property
    def notices(self) -> tuple[str, ...]:
        return (f"A play that never ends counts as returning {self._outcome}.",)

    def _value_loop(self, loop: list[Vertex]) -> None:
        steer_out(loop, any_option)
        series = Series(
            loop, lambda _: True, self._worth, lambda vertex: (ZERO, exact(vertex.value)), self._pause
        )
        series.optimise()
        for closed in series.chain.closed_sets:
            if any(map(mean_points, closed)):
                raise never_ends(_SCORES_FOR_EVER, closed, _USE_LONG_RUN)
        for vertex in loop:
            _set_value(vertex, series.term(BIAS)[vertex])
        for closed in series.chain.closed_sets:
            self._close(closed, {self._outcome: 1})


class LongRunGraph(UnendingGraph):
    """A vertex's value is its gain. `can_stall` says whether a player could go on without scoring."""

    def __init__(self, pause: Pause) -> None:
        super().__init__(pause)
        self._gains: Term = {}

    @property
    def notices(self) -> tuple[str, ...]:
        stall = "A player could stall for ever without scoring. The answer is for best play that goes on."
        return "The mean is of the points for each call of score, in the long run.", *[stall] * self.can_stall

    def _value_one(self, vertex: Vertex) -> None:
        gains, biases = self._gains, self.biases
        if not vertex.children:
            raise never_ends(_RETURNS, [vertex], _START_AGAIN)
        if vertex.mover:
            terms = (gains, GAIN), (biases, BIAS)
            vertex.best = max(
                any_option(vertex),
                key=lambda way: [vertex.mover * option_worth(vertex, way, *each) for each in terms],
            )
        for term in (gains, biases):
            term[vertex] = (
                sum([weight * term[child] for weight, child in vertex.played()], ZERO) / vertex.total
            )
        biases[vertex] += mean_points(vertex) - (gains[vertex] if _is_score(vertex) else 0)
        _set_value(vertex, gains[vertex])

    def _value_loop(self, loop: list[Vertex]) -> None:
        silent = [vertex for vertex in loop if not _is_score(vertex)]
        # A policy that starts by heading for a score is never improved into one that avoids them all.
        if stuck := steer_out(silent, any_option):
            raise never_ends(_NEVER_SCORES, stuck, _SCORE_EACH_ROUND)
        series = Series(
            loop, _is_score, 0, lambda vertex: (self._gains[vertex], self.biases[vertex]), self._pause
        )
        series.optimise()
        if trap_in(silent, any_option):
            self.can_stall = True
            _refuse_stand_off(silent, MOST)
            _refuse_stand_off(silent, LEAST)
        self._gains.update(series.term(GAIN))
        self.biases.update(series.term(BIAS))
        for vertex in loop:
            _set_value(vertex, self._gains[vertex])
        for closed in series.chain.closed_sets:
            scores = {vertex: often for vertex, often in closed.items() if _is_score(vertex)}
            self._close(scores, _weights_of_points(scores))


def _is_score(vertex: Vertex) -> bool:
    return type(vertex.key[0].effect) is Lap


def _weights_of_points(scores: Term) -> dict[Hashable, int]:
    """How often each number of points is scored, in whole numbers."""
    totals: dict[Hashable, fmpq] = {}
    for vertex, often in scores.items():
        points = vertex.points.numerator if vertex.points.denominator == 1 else vertex.points
        totals[points] = totals.get(points, ZERO) + often
    scale = lcm(*(int(total.q) for total in totals.values()))
    return {points: int((total * scale).p) for points, total in totals.items()}


def _refuse_stand_off(silent: list[Vertex], side: int) -> None:
    """Refuse if the opponent can bring a side's best play back to one of its choices for ever, unscored.

    The answer would then depend on which of the two has to give way.
    """
    options = partial(best_of, side)
    following = {vertex: [child for _, child in ways(vertex, options)] for vertex in trap_in(silent, options)}
    for part in strong_parts(following):
        if len(part) > 1 and any(vertex.mover == side and len(set(vertex.children)) > 1 for vertex in part):
            raise never_ends(_STAND_OFF, part, _SCORE_EACH_ROUND)


def _set_value(vertex: Vertex, value: fmpq) -> None:
    vertex.numerator, vertex.denominator = int(value.p), int(value.q)


def _fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))
