"""The solver of games with secrets, and the policy that it gives back."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction

from deckodds.limits import Pause
from deckodds.model.model import Model, Position
from deckodds.model.policy import Policy, RulesFail
from deckodds.solvers.secrets.equilibrium import Subgames
from deckodds.solvers.secrets.graph import Failed, Frontier, Graph, outcome_at
from deckodds.solvers.secrets.inference import Inference, Outlook
from deckodds.solvers.secrets.sights import PLAYER, RIVAL, SIDES, SPENT, Knowledge, Labels, Mix, Offer, Sight

_APPROXIMATE = (
    "The equilibrium could not be made exact, so the figures are approximate: they are those of play that is "
    "nearly best. The bounds on the value are exact."
)


class SecretPolicy(Policy):
    """Best play by what each side has seen, which may be a mix. Call `solve` first.

    A side does not know the position, so no position has a value or a best option of its own.
    """

    strategies: Sequence[Knowledge]
    """What the player and the rival know at the start."""
    bounds: tuple[Fraction, Fraction]
    """Exact bounds on the value of the game. Unless they meet, play is only near to best."""

    def __init__(self, model: Model, start: Position, labels: Labels, pause: Pause) -> None:
        super().__init__(model, start)
        self.graph = Graph(model, start, labels, pause)
        self._subgames = Subgames(RIVAL if model.goal.minimize else PLAYER, pause)

    @property
    def positions(self) -> int:
        return len(self.graph.states)

    @property
    def has_two_sides(self) -> bool:
        """Whether both have decisions to make, so that best play may be a mix."""
        return all(self.graph.root.active)

    def solve(self) -> "SecretPolicy":
        graph = self.graph
        try:
            graph.explore()
        except Failed as failed:
            raise RulesFail(self, failed.args[0].path()) from None
        self.strategies, self.value, low, high = self._subgames.solve(graph.root)
        self.bounds, self.states = (low, high), len(graph.states)
        self.solver = "equilibrium" if self.has_two_sides else "beliefs"
        self.notices = (_APPROXIMATE,) * (low != high)
        self.outcomes = list(dict.fromkeys(map(outcome_at, graph.endings)))
        self.has_choices = any(state.offer for state in graph.states.values())
        self.has_points = any(move.points for state in graph.states.values() for move in state.moves)
        self._inferences = [
            Inference(graph.root, self._subgames.beliefs[side], self.strategies[1 - side]) for side in SIDES
        ]
        return self

    def mix(self, sights: Sequence[Sight], offer: Offer) -> Mix:
        """How a side chooses after all that it has seen."""
        known = self.strategies[offer.side]
        for sight in sights:
            known = known.seeing(sight)
        return known.mix(offer)

    def outlook(self, sights: Sequence[Sight], offer: Offer) -> Outlook:
        """What each option is worth to a side after all that it has seen."""
        return self._inferences[offer.side].outlook(sights, offer)

    def distribution(self) -> dict[Hashable, Fraction]:
        chances: dict[Hashable, Fraction] = defaultdict(Fraction)
        frontier = Frontier[tuple[Knowledge, Knowledge]]()
        frontier.add(self.graph.root, (self.strategies[PLAYER], self.strategies[RIVAL]), 1)
        for state, arrivals in frontier:
            self.graph.pause()
            if not state.moves:
                chances[outcome_at(state)] += Fraction(sum(arrivals.values()), self.graph.root.scale)
            for known, weight in arrivals.items():
                mix = known[state.offer.side].mix(state.offer) if state.offer else [1] * len(state.moves)
                for move, share in zip(state.moves, mix, strict=True):
                    if share:
                        mine, theirs = (
                            known[side].seeing(move.seen[side]) if move.child.active[side] else SPENT
                            for side in SIDES
                        )
                        frontier.add(move.child, (mine, theirs), weight * move.factor * share)
        return dict(chances)

    def paths(self) -> Iterator[Sequence[Position]]:
        return (ending.path() for ending in self.graph.endings)

    def value_at(self, position: Position) -> Fraction:
        raise TypeError("in a game with secrets, values go by what a side has seen")
