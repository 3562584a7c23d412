"""Policy iteration where play need not end. It serves both `@game(endless=X)` and `@game(long_run=True)`.

Some positions are *counted*: every position with `endless`, and each call
of `score` with `long_run`. Suppose that a counted position stops the game, with odds of r to 1, and that the
game then returns X. Every play now ends, so policy iteration is sound. For small r a policy is worth

    gain / r + bias + (a third term) * r + ...

The *gain* is the long-run mean of the points for each counted position. Where it is 0, the *bias* is the
total of the points, with X for a play that never ends. Comparing these series term by term finds a policy
that is best for every small r, whichever closed sets of positions play can settle into. This is Miller and
Veinott's method for one player. With a rival, one side replies in full before the other improves.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

from flint import fmpq

from deckodds.limits import Pause
from deckodds.solvers.loops import any_option, exact, solve_linear
from deckodds.solvers.vertex import LEAST, MOST, Vertex, components

Term = dict[Vertex, fmpq]
"""One term of the series, for each position."""

GAIN, BIAS = 0, 1
# A policy that three terms cannot improve has the best gain and bias. The side that replies needs a fourth,
# so that its opponent's three are those of its true best reply, and the two cannot circle each other.
_TERMS = 3
ZERO = fmpq(0)


class Chain:
    """A set of positions with every choice fixed, which makes it a Markov chain."""

    def __init__(self, loop: list[Vertex], pause: Pause) -> None:
        self._pause, inside = pause, set(loop)
        self.steps = {
            vertex: [(fmpq(weight, vertex.total), child) for weight, child in vertex.played()]
            for vertex in loop
        }
        self.closed_sets: list[Term] = []
        """The sets that play never leaves, with how often each position comes up against the set's first."""
        following = {vertex: [child for _, child in steps] for vertex, steps in self.steps.items()}
        for part in strong_parts(following):
            members = set(part)
            entries = Counter(child for vertex in part for child in following[vertex])
            if entries.keys() <= members:
                # Sums are cut at the first position. Most cycles pass through one with many ways in.
                part.sort(key=entries.__getitem__, reverse=True)
                self.closed_sets.append(self._frequencies(part))
        self._can_leave = not all(inside.issuperset(children) for children in following.values())
        self._anchors = {next(iter(closed)) for closed in self.closed_sets}
        self._inner = {
            vertex: [step for step in steps if step[1] in inside and vertex not in self._anchors]
            for vertex, steps in self.steps.items()
        }

    def _frequencies(self, closed: list[Vertex]) -> Term:
        sources: dict[Vertex, list[tuple[fmpq, Vertex]]] = {vertex: [] for vertex in closed}
        for vertex in closed:
            for chance, child in self.steps[vertex]:
                if child is not closed[0]:
                    sources[child].append((chance, vertex))
        found = solve_linear(
            sources, {vertex: fmpq(int(vertex is closed[0])) for vertex in closed}, self._pause
        )
        return {vertex: found[vertex] for vertex in closed}

    def totals(self, amounts: Term) -> Term:
        """The expected sum of the amounts met, until play leaves or is at the first of a closed set."""
        return self._spread({vertex: amounts[vertex] for vertex in amounts.keys() - self._anchors})

    def settling(self, worths: list[fmpq]) -> Term:
        """The expected worth of the closed set that play settles into; 0 if it leaves."""
        if len(worths) == 1 and not self._can_leave:
            return dict.fromkeys(self.steps, worths[0])
        return self._spread(
            {next(iter(each)): worth for each, worth in zip(self.closed_sets, worths, strict=True)}
        )

    def _spread(self, amounts: Term) -> Term:
        constants = dict.fromkeys(self.steps, ZERO) | amounts
        return solve_linear(self._inner, constants, self._pause) if any(amounts.values()) else constants


class Series:
    """The series of a strongly connected set of positions, given the gain and bias of those beyond it."""

    def __init__(
        self,
        loop: list[Vertex],
        is_counted: Callable[[Vertex], bool],
        on_stopping: Fraction | int,
        beyond: Callable[[Vertex], tuple[fmpq, fmpq]],
        pause: Pause,
    ) -> None:
        self._pause = pause
        self.loop, self.counted, self.on_stopping = loop, set(filter(is_counted, loop)), exact(on_stopping)
        exits = {child for vertex in loop for child in vertex.children}.difference(loop)
        self.exits = {vertex: (*beyond(vertex), ZERO, ZERO) for vertex in exits}
        self._evaluate()

    def _evaluate(self) -> None:
        self.chain = Chain(self.loop, self._pause)
        self._terms: list[Term] = []

    def term(self, order: int) -> Term:
        """A term under the present choices, for the loop and its exits. Each is found from the last."""
        while len(self._terms) <= order:
            self._terms.append(self._next_term(len(self._terms)))
        return self._terms[order]

    def _next_term(self, order: int) -> Term:
        chain, exits = self.chain, {vertex: terms[order] for vertex, terms in self.exits.items()}
        amounts = {
            vertex: self._amount(vertex, order, self._terms[-1] if order else {}) for vertex in self.loop
        }
        for vertex, steps in chain.steps.items() if exits else ():
            amounts[vertex] += sum([chance * exits[child] for chance, child in steps if child in exits])
        totals = chain.totals(amounts)
        # That leaves a constant open in each closed set. The next term's amounts must average 0 there.
        constants = [
            sum([often * self._amount(vertex, order + 1, totals) for vertex, often in closed.items()], ZERO)
            / sum([often for vertex, often in closed.items() if vertex in self.counted], ZERO)
            for closed in chain.closed_sets
        ]
        return {vertex: totals[vertex] + more for vertex, more in chain.settling(constants).items()} | exits

    def _amount(self, vertex: Vertex, order: int, previous: Term) -> fmpq:
        """What a position adds to a term, over the mean of that term at the positions that follow it."""
        amount = mean_points(vertex) if order == BIAS else ZERO
        if order == GAIN or vertex not in self.counted:
            return amount
        return amount - previous[vertex] + (self.on_stopping if order == BIAS + 1 else 0)

    def optimise(self) -> None:
        has_rival = {MOST, LEAST} <= {vertex.mover for vertex in self.loop}
        while self._improve(LEAST, _TERMS + has_rival) or self._improve(MOST, _TERMS):
            self._pause()
            self._evaluate()

    def _improve(self, side: int, terms: int) -> bool:
        """Change the side's choices that the earliest possible term shows to be worse than another."""
        tied = {vertex: list(any_option(vertex)) for vertex in self.loop if vertex.mover == side}
        for order in range(terms):
            tied = {vertex: options for vertex, options in tied.items() if len(options) > 1}
            for vertex, options in tied.items():
                worths = [side * option_worth(vertex, option, self.term(order), order) for option in options]
                most = max(worths)
                options[:] = [option for option, worth in zip(options, worths, strict=True) if worth == most]
            if worse := [vertex for vertex, options in tied.items() if vertex.best not in options]:
                for vertex in worse:
                    vertex.best = tied[vertex][0]
                return True
        return False


def mean_points(vertex: Vertex) -> fmpq:
    """What is scored on leaving a position, on average, with the present choice."""
    if not vertex.points:
        return ZERO
    return exact(vertex.points[vertex.best]) if vertex.mover else exact(vertex.points) / vertex.total


def option_worth(vertex: Vertex, option: int, term: Term, order: int) -> fmpq:
    points = vertex.points[option] if order == BIAS and vertex.points else 0
    return term[vertex.children[option]] + exact(points)


def strong_parts(following: Mapping[Vertex, list[Vertex]]) -> Iterator[list[Vertex]]:
    """The strongly connected components that these edges make among their sources."""
    copies = {vertex: Vertex(vertex, None) for vertex in following}
    for vertex, copy in copies.items():
        copy.children = [copies[child] for child in following[vertex] if child in copies]
    for part in components(copies.values()):
        for copy in part:
            copy.denominator = 1
        yield [copy.key for copy in part]
