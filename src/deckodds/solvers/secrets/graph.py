"""Every position of a game with secrets, and what each side sees on each way out of it.

Chances are kept in whole numbers. Each state has a `scale`, a common denominator of all that can follow it,
and a *weight* w on the state stands for a chance in proportion to w * scale. A move multiplies a weight by
its `factor`, and earns that weight times its `gain`.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count
from math import lcm
from typing import Any, Generic, TypeVar

from deckodds.limits import Pause
from deckodds.model.effects import End, Failure, Points
from deckodds.model.model import Model, Position
from deckodds.model.policy import NeverEnds
from deckodds.solvers.secrets.sights import Labels, Offer, Seen, Side, Sight, Sights

T = TypeVar("T")

LONGEST_PLAY = 10_000
"""A play of more events than this is taken to go on for ever."""

_heights = count()


@dataclass(eq=False, slots=True)
class Move:
    child: "State"
    weight: int
    points: Points
    seen: Seen
    factor: int = 0
    gain: Points = 0
    """The points scored, and all the worth of the child if no decision is left there."""


class State:
    __slots__ = ("active", "chooser", "height", "moves", "offer", "parent", "position", "scale", "worth")

    def __init__(self, position: Position, parent: "State | None" = None) -> None:
        self.position, self.parent = position, parent
        self.moves: list[Move] = []
        self.offer: Offer | None = None
        self.chooser: Side | None = None
        """Who decides here. An offer with one option is no decision."""
        self.active = (False, False)
        """For each side, whether it may yet have a decision to make."""
        self.height = -1
        """Greater than that of any state that can follow."""
        self.scale = 1
        self.worth: Points = 0
        """Where no decision is left, the value times the scale."""

    @property
    def is_open(self) -> bool:
        return True in self.active

    def finish(self) -> None:
        """Work out all that follows from the children, which are finished."""
        moves, self.height = self.moves, next(_heights)
        if not moves:
            return
        if self.offer and len(moves) > 1:
            self.chooser = self.offer.side
        common = lcm(*[move.child.scale for move in moves])
        self.scale = common if self.offer else common * sum([move.weight for move in moves])
        player, rival = self.chooser == 0, self.chooser == 1
        for move in moves:
            child = move.child
            move.factor = move.weight * (common // child.scale)
            move.gain = move.factor * (child.scale * move.points + child.worth)
            player, rival = player or child.active[0], rival or child.active[1]
        self.active = player, rival
        if not self.is_open:
            self.worth = sum([move.gain for move in moves])

    def path(self) -> list[Position]:
        """A way here from the start."""
        states: list[State] = [self]
        while parent := states[-1].parent:
            states.append(parent)
        return [state.position for state in reversed(states)]


class Failed(Exception):
    """The rules raise at a state, which is the argument."""


class Graph:
    def __init__(self, model: Model, start: Position, labels: Labels, pause: Pause) -> None:
        self.model, self.pause, self.sights = model, pause, Sights(labels)
        self.root = State(start)
        self.states = {start: self.root}
        self.endings: list[State] = []
        self.is_explored = False

    def explore(self) -> None:
        finished = list(self._children_first())
        _drop_copies([state for state in finished if state.offer])
        for state in finished:
            state.finish()
        self.is_explored = True

    def _children_first(self) -> Iterator[State]:
        path = {self.root: self._expand(self.root)}
        while path:
            state = next(reversed(path))
            child = next(path[state], None)
            if child is None:
                state.height = 0
                yield path.popitem()[0]
            elif child in path or len(path) > LONGEST_PLAY:
                raise _endless(child, list(path))
            elif child.height < 0:
                path[child] = self._expand(child)

    def _expand(self, state: State) -> Iterator[State]:
        """Give a state its moves, and yield their children."""
        node = state.position[0]
        if type(node.effect) is Failure:
            raise Failed(state)
        if type(node.effect) is End:
            state.worth = _whole(self.model.goal.payoff(node.effect) or 0)
            self.endings.append(state)
            return
        state.offer = self.sights.offer(node)
        for answer, weight, position, points in self.model.branches(state.position):
            self.pause()
            child = self.states.get(position) or self.states.setdefault(position, State(position, state))
            state.moves.append(Move(child, weight, _whole(points), self.sights.of(node, answer)))
        # The last comes first here, so that the first is the highest, and is met first from then on.
        yield from (move.child for move in reversed(state.moves))


def _whole(number: Points) -> Points:
    return number.numerator if number.denominator == 1 else number


def in_whole_numbers(numbers: Sequence[Points]) -> tuple[list[int], int]:
    """The numerators over a common denominator, and that denominator."""
    common = lcm(*{number.denominator for number in numbers})
    return [number.numerator * (common // number.denominator) for number in numbers], common


def _endless(state: State, path: list[State]) -> NeverEnds:
    how = "return to the same position" if state in path else f"go on for more than {LONGEST_PLAY:,} events"
    loop = path[path.index(state) :] if state in path else reversed(path)
    return NeverEnds(
        f"This game has secrets, and play can {how}. A game with secrets is solved only if every play ends.",
        (each.position[0].step.place for each in loop),
    )


def _drop_copies(choices: list[State]) -> None:
    """Keep one of the options that look the same and, wherever they are offered, do the same."""
    for state in choices:
        assert state.offer
        first, moves = state.offer.first, state.moves
        for index, move in enumerate(moves):
            if (move.child, move.points) != (moves[first[index]].child, moves[first[index]].points):
                first[index] = index
    for state in choices:
        assert state.offer
        state.moves = [move for index, move in enumerate(state.moves) if state.offer.first[index] == index]


class Frontier(Generic[T]):
    """Amounts that wait at states. Each state comes out once, after all that lead to it."""

    def __init__(self) -> None:
        self._waiting: dict[State, dict[T, Any]] = {}
        self._heap: list[tuple[int, State]] = []

    def at(self, state: State) -> dict[T, Any]:
        amounts = self._waiting.get(state)
        if amounts is None:
            amounts = self._waiting[state] = {}
            heappush(self._heap, (-state.height, state))
        return amounts

    def add(self, state: State, key: T, amount: int | Fraction) -> None:
        amounts = self.at(state)
        amounts[key] = amounts.get(key, 0) + amount

    def __iter__(self) -> Iterator[tuple[State, dict[T, Any]]]:
        while self._heap:
            state = heappop(self._heap)[1]
            yield state, self._waiting.pop(state)


def unseen_from(states: Iterable[State], side: Side) -> list[State]:
    """These states, and all that they lead to with nothing seen by a side, parents first."""
    found = set(states)
    waiting = list(found)
    while waiting:
        for move in waiting.pop().moves:
            if move.seen[side] is None and move.child not in found:
                found.add(move.child)
                waiting.append(move.child)
    return sorted(found, key=lambda state: -state.height)


def next_sights(states: Iterable[State], side: Side) -> dict[Sight, set[State]]:
    """Each thing that a side may see next, and the states that it may then be in."""
    ahead: dict[Sight, set[State]] = {}
    for state in unseen_from(states, side):
        for move in state.moves:
            if sight := move.seen[side]:
                ahead.setdefault(sight, set()).add(move.child)
    return ahead


def outcome_at(state: State) -> Hashable:
    ending = state.position[0].effect
    assert isinstance(ending, End)
    return ending.outcome
