"""Dealers of real cards that make the best choices."""

import random
from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

from deckodds.analysis.secrets.dealer import SecretDealer
from deckodds.analysis.secrets.view import Solved
from deckodds.analysis.unending import Enough
from deckodds.cards.real import Event, Shuffler
from deckodds.compiler import blame
from deckodds.compiler.game import Game
from deckodds.compiler.objective import Objective
from deckodds.limits import Limits
from deckodds.model.effects import Choose
from deckodds.model.model import Position
from deckodds.model.policy import Policy
from deckodds.solving.engine import Engine
from deckodds.solving.payoffs import Payoffs
from deckodds.solving.seeing import what_sides_see
from deckodds.solving.solution import Solution
from deckodds.tracing.tracker import OffTrackError, Tracker

if TYPE_CHECKING:
    from deckodds.solving.hands import Hands

# A count and not a time, so that a seed gives the same games on every machine.
_MOST_POSITIONS = 600_000


def best_dealers(
    game: Game, objective: Objective, limits: Limits
) -> tuple[Callable[[random.Random], Shuffler], str]:
    """Solve the game, unless it is too large to keep every choice of, and make dealers that follow.

    Also says what each side sees.
    """
    engine = Engine(game, objective, limits, most_positions=_MOST_POSITIONS)

    def by_hands(hands: "Hands") -> Callable[[random.Random], Shuffler]:
        dealers = hands.dealers()
        engine.most_positions = inf
        Solution(engine)
        return dealers

    if dealers := engine.run(lambda: engine.large_hands.attempt(by_hands)):
        return dealers, what_sides_see(engine)

    def task() -> tuple[Policy, Tracker]:
        policy = engine.policy(engine.model.start()[0], everywhere=True)
        if not Payoffs.of(objective, policy.outcomes, policy.has_points).has_value:
            Solution(engine)
        return policy, engine.tracker()

    policy, start = engine.run(task)
    if engine.model.has_secrets:
        return partial(SecretDealer, engine.run(lambda: Solved(engine))), what_sides_see(engine)
    return lambda generator: _BestPlayer(generator, policy, copy(start)), what_sides_see(engine)


class _BestPlayer(Shuffler):
    def __init__(self, generator: random.Random, policy: Policy, tracker: Tracker) -> None:
        super().__init__(generator)
        self._policy, self._tracker = policy, tracker
        self._unread: list[tuple[Event, Any]] = []
        self._since_luck: set[Position] = set()

    def notice(self, event: Event, value: Any) -> None:
        self._unread.append((event, value))
        if event != "count":
            self._since_luck.clear()

    def choose(self, options: Sequence[Any], rival: bool) -> int:
        tracker = self._tracker
        try:
            for event in self._unread:
                tracker.see(*event)
            self._unread.clear()
            if not isinstance(tracker.node.effect, Choose):
                raise OffTrackError
            position = tracker.position()
            if position in self._since_luck and self._policy.model.goal.endless:
                raise Enough
            self._since_luck.add(position)
            best = self._policy.choice(position)
            index = tracker.real_option(options, best)
        except OffTrackError:
            raise blame.unsteady() from None
        tracker.answer(best)
        return index
