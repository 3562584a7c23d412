"""Best play for a side that is the only one with decisions to make.

Its *belief* is a weight for each state that it may be in. Nothing else about the past bears on the future,
so histories that leave the same belief are solved once.
"""

from collections.abc import Mapping
from fractions import Fraction
from math import gcd

from deckodds.limits import Pause
from deckodds.model.effects import Points
from deckodds.solvers.secrets.graph import State, unseen_from
from deckodds.solvers.secrets.sights import Knowledge, Side, Sight, always, check_hands


class Belief(Knowledge):
    __slots__ = ("gains", "height", "multiples", "value", "weights")

    def __init__(self, weights: Mapping[State, int]) -> None:
        super().__init__()
        self.weights = weights
        """In lowest terms. The value is in the same units."""
        self.height = max([state.height for state in weights])
        self.value: Points = 0
        self.gains: dict[Sight | None, Points] = {}
        """What is earned on the way to each next sight, or with none."""
        self.multiples: dict[Sight, int] = {}
        """What the weights after each sight were divided by, to make the belief there."""

    def worth(self, sight: Sight | None) -> Points:
        """All that is earned by way of a sight."""
        after = self.after.get(sight) if sight else None
        ahead = self.multiples[sight] * after.value if sight and isinstance(after, Belief) else 0
        return self.gains[sight] + ahead


class Beliefs:
    def __init__(self, side: Side, wants_more: bool, pause: Pause) -> None:
        self.side, self.pause = side, pause
        self._best = max if wants_more else min
        self._solved: dict[frozenset[tuple[State, int]], Belief] = {}

    def at(self, state: State) -> tuple[Belief, Fraction]:
        """The belief of a side that knows the state, and the value there."""
        belief = self.solve({state: 1})[0]
        return belief, Fraction(belief.value) / state.scale

    def solve(self, weights: Mapping[State, int]) -> tuple[Belief, int]:
        """The belief with these weights, and what they were divided by."""
        new: dict[frozenset[tuple[State, int]], Belief] = {}
        waiting: list[Belief] = []

        def find(weights: Mapping[State, int]) -> tuple[Belief, int]:
            common = gcd(*weights.values())
            lowest = {state: weight // common for state, weight in weights.items()}
            key = frozenset(lowest.items())
            belief = self._solved.get(key) or new.get(key)
            if belief is None:
                belief = new[key] = Belief(lowest)
                waiting.append(belief)
            return belief, common

        found = find(weights)
        while waiting:
            belief = waiting.pop()
            for sight, ahead in self._advance(belief).items():
                belief.after[sight], belief.multiples[sight] = find(ahead)
        for belief in sorted(new.values(), key=lambda belief: belief.height):
            self._decide(belief)
        self._solved |= new
        return found

    def _advance(self, belief: Belief) -> dict[Sight, dict[State, int]]:
        """Follow unseen events up to each next sight. Gives the weights there, where a decision is left."""
        self.pause()
        side, gains, weights = self.side, belief.gains, dict(belief.weights)
        ahead: dict[Sight, dict[State, int]] = {}
        for state in unseen_from(weights, side):
            weight = weights.get(state, 0)
            for move in state.moves if weight else ():
                sight, child = move.seen[side], move.child
                gains[sight] = gains.get(sight, 0) + weight * move.gain
                if child.active[side]:
                    into = weights if sight is None else ahead.setdefault(sight, {})
                    into[child] = into.get(child, 0) + weight * move.factor
        check_hands(ahead)
        return ahead

    def _decide(self, belief: Belief) -> None:
        for sight in belief.gains:
            offer = sight.offer if sight else None
            if offer is None:
                belief.value += belief.worth(sight)
            elif offer not in belief.mixes:
                worths = [belief.worth(offer.sights[option]) for option in offer.options]
                best = self._best(worths)
                belief.mixes[offer] = always(worths.index(best), len(worths))
                belief.value += best
