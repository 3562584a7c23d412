"""Lists a game's positions in compiled code, values them, and answers questions about them."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from math import inf

from deckodds.limits import Limits, Pause
from deckodds.model.effects import Choose
from deckodds.model.model import Model, Position
from deckodds.model.policy import Policy, RulesFail
from deckodds.solvers.jit import Longs, bound, ints, longs
from deckodds.solvers.sparse import arrays, hashing, listing, values
from deckodds.solvers.sparse.encoding import Encoding, TooWide
from deckodds.solvers.sparse.kernel import KERNEL, new_listing, new_state
from deckodds.solvers.sparse.ordering import Arrays
from deckodds.solvers.sparse.tables import grown, slots_for, with_room
from deckodds.solvers.vertex import Graph

BATCH = 1 << 15
"""How many branches are tried between two looks at the limits."""
_MOST_QUESTIONS = 1024


class SparsePolicy(Policy):
    """Call `explore` until it is true, and then `evaluate`. May raise `TooWide`."""

    solver = "sparse"

    def __init__(
        self,
        model: Model,
        start: Position,
        limits: Limits,
        pause: Pause,
        solve: Callable[[Position], Policy],
        merges: bool,
    ) -> None:
        """`solve` is for a position that was not listed, since those before it were merged with others."""
        super().__init__(model, start)
        self._solve, self.merges = solve, merges
        self._pause, self._listing = pause, new_listing()
        self._limits, self.notices = limits, KERNEL.load(limits.progress)
        self._encoding = Encoding(model, self._reserve)
        self._graph: Graph | None = None
        """The graph as Python objects, if compiled code cannot value it."""
        self._wanted = ints(0)
        self._look_up: Callable[[], int] | None = None
        """Finds the position in `_wanted`, for as long as the arrays stay where they are."""
        self._number(start)

    @property
    def positions(self) -> int:
        return int(self._listing.counters[arrays.POSITIONS])

    @property
    def branches(self) -> int:
        return int(self._listing.counters[arrays.TRIES])

    def _reserve(self, size: int) -> None:
        self._limits.check("Solving", self.positions, needs=size)

    # Listing

    def explore(self, budget: float = inf) -> bool:
        """False if over `budget` branches."""
        while self.branches <= budget:
            self._make_room()
            status = self._explore_batch()
            if status == arrays.FAILED:
                raise RulesFail(self, list(self._path_back(self._listing.counters[arrays.EXPANDED]))[::-1])
            if status == arrays.TOO_WIDE:
                raise TooWide
            if status == arrays.DONE:
                return True
            self._pause()
        return False

    def _explore_batch(self) -> int:
        encoding, state = self._encoding, self._listing
        go_on, extent = bound(listing.explore, state, self.branches + BATCH), encoding.extent()
        for _ in range(_MOST_QUESTIONS):
            status = go_on()
            if status >= 0:
                return status
            encoding.answer(state, -status)
            if encoding.extent() != extent:
                break
        return arrays.PAUSED

    def _make_room(self) -> None:
        """Grow the arrays so that the next batch cannot fill them, nor wait for ever for room in a table."""
        encoding, state, reserve = self._encoding, self._listing, self._reserve
        partition, counters, width = self.model.partition, state.counters, encoding.widest_row
        encoding.most_branches = max(encoding.most_branches, -2 * counters[arrays.MOST_BRANCHES])
        counters[arrays.MOST_BRANCHES] = encoding.most_branches
        branches = BATCH + encoding.most_branches
        opened = new_state(
            partition.keys + encoding.most_marks, encoding.most_cells, encoding.most_marks, partition.ordered
        )
        widest = max(encoding.widest_deck, len(opened.key), partition.kinds)
        # The hands of one position are all added at once, each with the state that it leaves.
        encoding.decks = with_room(encoding.decks, BATCH + 2 * encoding.most_branches, widest, reserve)
        nodes, positions = with_room(state.nodes, BATCH, width, reserve), self.positions + branches
        sizes = {
            **dict.fromkeys(["positions", "parents", "forks", "first_branch"], positions + 1),
            **dict.fromkeys(["children", "weights", "points"], counters[arrays.BRANCHES] + branches),
            "pending": encoding.most_branches,
            "worlds": widest,
            "node_parts": len(nodes.offsets),
            "edges": counters[arrays.EDGES] + 2 * (branches + partition.kinds * encoding.most_marks),
        }
        if len(state.successors) < len(encoding.decks.records):
            # They only save time, and few of the old ones would be read again.
            state = state._replace(successors=ints(len(encoding.decks.records)))
        self._look_up = None
        self._listing = state._replace(
            **{name: grown(getattr(state, name), size, reserve) for name, size in sizes.items()},
            code=encoding.code,
            decks=encoding.decks,
            answers=with_room(state.answers, BATCH, width, reserve),
            nodes=nodes,
            slots=self._slots_for(positions),
            scratch=ints(3, width),
            state=opened,
            has_keys=bool(partition.keys),
            merges=self.merges,
        )

    def _slots_for(self, positions: int) -> Longs:
        if 3 * positions < 2 * len(self._listing.slots):
            return self._listing.slots
        self._reserve(16 * slots_for(positions))
        slots = longs(slots_for(positions), 2)
        hashing.fill_slots(slots, self._listing.positions, self.positions)
        return slots

    def _number(self, position: Position) -> int:
        position = self.merged(position)
        node, deck = self._encoding.key_of(position[0]), self._encoding.deck_number(*position[1:])
        if not self.positions or self._listing.code is not self._encoding.code:
            self._make_room()
        if self._look_up is None or len(self._wanted) < len(node) + 2:
            self._wanted = ints(self._encoding.widest_row + 2)
            self._look_up = bound(listing.position_number, self._listing, self._wanted)
        self._wanted[: len(node) + 2] = array("i", [deck, len(node), *node])
        return self._look_up()

    def _position(self, number: int) -> Position:
        return self._encoding.position(self._listing, number)

    def _path_back(self, number: int) -> Iterator[Position]:
        yield self._position(number)
        while number:
            number = self._listing.parents[number]
            yield self._position(number)

    def last_path(self) -> Iterator[Position]:
        """The way back from the latest position found."""
        return self._path_back(self.positions - 1)

    def paths(self) -> Iterator[Sequence[Position]]:
        return (list(self._path_back(number))[::-1] for number in self._encoding.endings)

    # Valuing

    def evaluate(self) -> None:
        state, encoding, count = self._listing, self._encoding, self.positions
        endings, points, effects = encoding.endings, encoding.points.items, encoding.steps.values()
        self.outcomes = dict.fromkeys(end.outcome for end in endings.values())
        self.states, self.has_points = count - len(endings), bool(state.counters[arrays.HAS_POINTS])
        self.has_choices = any(type(step.effect) is Choose and step.effect.options > 1 for step in effects)
        payoffs = {number: self.model.goal.payoff(end) or 0 for number, end in endings.items()}
        totals = memoryview(array("q", [max(total, 1) for total in encoding.forks.items]))
        branches = state.first_branch, state.first_branch[1:], state.children, state.weights, state.points
        graph = Arrays(state.forks, *branches, totals, ints(count))
        if compiled := values.in_compiled_code(graph, points, payoffs, self._reserve):
            self._values = compiled
        else:
            self._graph = values.in_python(graph, points, payoffs, self._position, self._pause)
            self.notices += self._graph.notices
        self.value = self._value(0)

    # Answers

    def _value(self, number: int) -> Fraction:
        return self._graph.vertices[number].value if self._graph else self._values.value(number)

    def value_at(self, position: Position) -> Fraction:
        number = self._number(position)
        return self._solve(position).value if number < 0 else self._value(number)

    def choice(self, position: Position) -> int:
        number = self._number(position)
        if number < 0:
            return self._solve(position).choice(position)
        return self._graph.vertices[number].best if self._graph else int(self._values.best[number])

    @property
    def can_stall(self) -> bool:
        return self._graph is not None and self._graph.can_stall

    def best(self, position: Position) -> list[int]:
        return [self.choice(position)] if self.can_stall else super().best(position)

    def distribution(self) -> dict[Hashable, Fraction]:
        if self._graph:
            return self._graph.distribution(self._graph.vertices[0])
        found: dict[Hashable, Fraction] = defaultdict(Fraction)
        endings = self._encoding.endings
        for end, chance in zip(endings.values(), self._values.chances(endings), strict=True):
            found[end.outcome] += chance
        return found
