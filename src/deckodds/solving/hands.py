"""Games of large hands, which are solved from a formula and not position by position."""

import gc
import random
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from deckodds.cards.real import Event, Pick, Shuffler
from deckodds.compiler import blame
from deckodds.compiler.objective import outcome_of
from deckodds.errors import DeckOddsError
from deckodds.model.formulas import (
    Branch,
    Choice,
    Deal,
    Ending,
    Fork,
    Return,
    Stage,
    Unsuited,
    Value,
    evaluate,
)
from deckodds.model.model import Position
from deckodds.model.policy import Policy
from deckodds.solvers.hands.solver import Example, Solver
from deckodds.tracing.formulas.play import impatience
from deckodds.tracing.formulas.tracing import Tracing

if TYPE_CHECKING:
    from deckodds.solving.engine import Engine

T = TypeVar("T")

_RANDOM_DEALS = 8
_MOST_UNCOUNTED = 1_000_000
_uncounted = 0
"""Objects that were made old without the collector's knowing, which would never go looking for them."""


@contextmanager
def fatal() -> Iterator[None]:
    """For work after the game is solved, when it is too late to give the formula up."""
    try:
        yield
    except Unsuited as reason:
        raise DeckOddsError(f"This cannot be worked out for a game of large hands: {reason}.") from None


@contextmanager
def _no_collection() -> Iterator[None]:
    """Tables are very many small objects that all stay, so looking for garbage among them is wasted."""
    global _uncounted
    if _uncounted > _MOST_UNCOUNTED:
        _uncounted = 0
        gc.collect()
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            # This makes them all old at once, which spares them the next collections too.
            _uncounted += gc.get_count()[0]
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()


class Hands:
    """A game's formula and its solver. Anything here may raise `Unsuited`."""

    def __init__(self, engine: "Engine", tracing: Tracing) -> None:
        self._engine, self.tracing, objective = engine, tracing, engine.objective
        self.solver = Solver(tracing.formula, objective.payoff, objective.minimize, engine.pause)
        self.has_choices = any(isinstance(stage, Choice) for stage in tracing.formula.start.walk())
        self._replayed: set[Value] = set()
        generator = random.Random(0)
        for _ in range(_RANDOM_DEALS):
            self._replay(_Checker(tracing, generator))

    @cached_property
    @_no_collection()
    def chances(self) -> dict[Ending, Fraction]:
        return self._checked(self.solver.chances)

    @cached_property
    @_no_collection()
    def value(self) -> Fraction:
        if self.has_choices:
            return self._checked(lambda: self.solver.value(self.tracing.formula.start, ()))
        return sum(
            (chance * self.solver.worth(ending) for ending, chance in self.chances.items()), Fraction(0)
        )

    @property
    def outcomes(self) -> list[Hashable]:
        return list(dict.fromkeys(ending.outcome for ending in self.solver.endings.values()))

    @property
    def has_points(self) -> bool:
        return any(ending.points for ending in self.solver.endings.values())

    def worths(self, follower: "Follower", options: Sequence[Any]) -> list[Fraction]:
        """The value of each real option of the choice that is due, with all the points of the game."""
        ways, choice = [follower.way_for(one, place) for place, one in enumerate(options)], follower.stage
        if not isinstance(choice, Choice):
            raise Unsuited("the formula and the rules differ")
        worths = self._checked(lambda: self.solver.worths(choice, follower.cards))
        return [worths[way] for way in ways]

    def policy(self) -> Policy:
        return HandsPolicy(self._engine, self)

    def dealers(self) -> Callable[[random.Random], Shuffler]:
        self._check_order()
        return partial(BestDealer, self, self._engine.objective.minimize)

    def follower(self) -> "Follower":
        self._check_order()
        return Follower(self.tracing)

    def _check_order(self) -> None:
        if self.has_choices and not self.tracing.is_in_real_order:
            raise Unsuited(
                "the rules draw, roll or choose for each card, in an order that depends on the deal"
            )

    def _checked(self, task: Callable[[], T]) -> T:
        """Solve, and play the untouched rules to each ending that was met.

        No reduction rests on that. It is a last check, and where the rules fail it raises their own error.
        """
        try:
            result = task()
        except Unsuited:
            self._replay_examples()
            raise
        self._replay_examples()
        return result

    def _replay_examples(self) -> None:
        for value, example in self.solver.examples.items():
            if value not in self._replayed:
                self._replayed.add(value)
                self._replay(_Checker(self.tracing, random.Random(0), example, self.solver.evaluator.kind_of))

    def _replay(self, checker: "_Checker") -> None:
        try:
            with impatience():
                outcome = outcome_of(self._engine.game.play(checker))
        except (Exception, SystemExit) as error:
            raise blame.explain(error, checker.events) from error
        self._engine.program.survey.check_unchanged()
        stage, cards = checker.follower.stage, checker.follower.cards
        ending = (
            self.tracing.formula.ending(evaluate(stage.term, cards)) if isinstance(stage, Return) else None
        )
        if ending != (outcome, checker.scored):
            raise Unsuited("the formula and the rules differ")


class HandsPolicy(Policy):
    solver = "hands"

    def __init__(self, engine: "Engine", hands: Hands) -> None:
        start, points = engine.model.start()
        super().__init__(engine.model, start)
        self._engine, self._hands = engine, hands
        self.value, self.states = hands.value - points, hands.solver.deals
        self.outcomes, self.has_choices, self.has_points = hands.outcomes, hands.has_choices, hands.has_points
        kinds, suits = len(hands.solver.evaluator.copies), len(hands.solver.suits)
        self.reductions = f"whole hands are listed, from {kinds:,} kinds of card"
        self.reductions += "; given their shape, the rules read less" * bool(hands.solver.shapes)
        self.reductions += f"; {suits} suits, or the like, can change places" * (suits > 1)

    def value_at(self, position: Position) -> Fraction:
        return self.value if position == self.start else self._engine.policy(position).value

    def distribution(self) -> dict[Hashable, Fraction]:
        chances: dict[Hashable, Fraction] = {}
        with fatal():
            endings = self._hands.chances
        for (outcome, _), chance in endings.items():
            chances[outcome] = chances.get(outcome, 0) + chance
        return chances


class Follower:
    """Follows a real game through the stages of a formula."""

    def __init__(self, tracing: Tracing) -> None:
        self._tracing, self._dealt = tracing, 0
        self.stage = tracing.formula.start
        self.cards: list[Value] = []
        self._go(self.stage)

    def card(self, card: Any) -> None:
        self.cards.append(self._tracing.number(card))
        if not isinstance(self.stage, Deal) or self.cards[-1] not in self._tracing.formula.deck:
            raise Unsuited("the formula and the rules differ")
        if len(self.cards) == self._dealt + self.stage.size:
            self._dealt = len(self.cards)
            self._go(self.stage.after[0])

    def take(self, option: Any, place: int | None) -> None:
        """An option or a face, with its index if that is known."""
        self._go(self.stage.after[self.way_for(option, place)])

    def way_for(self, option: Any, place: int | None) -> int:
        if not isinstance(self.stage, Fork) or (place or 0) >= len(self.stage.after):
            raise Unsuited("the formula and the rules differ")
        return self._tracing.way_for(self.stage, option, place, self.cards)

    def see(self, event: Event, value: Any) -> None:
        if event == "card":
            self.card(value)
        elif event in ("roll", "choice"):
            self.take(value.among[value.place], value.place)

    def _go(self, stage: Stage) -> None:
        # At a failure it stays, and so fits nothing that comes next.
        while isinstance(stage, Branch) and (way := evaluate(stage.term, self.cards)) < len(stage.after):
            stage = stage.after[way]
        self.stage = stage


class BestDealer(Shuffler):
    """Deals by luck, and makes the best choices."""

    def __init__(self, hands: Hands, minimize: bool, generator: random.Random) -> None:
        super().__init__(generator)
        self._hands, self._minimize, self._follower = hands, minimize, hands.follower()

    def notice(self, event: Event, value: Any) -> None:
        with fatal():
            self._follower.see(event, value)

    def choose(self, options: Sequence[Any], rival: bool) -> int:
        with fatal():
            worths = self._hands.worths(self._follower, options)
            place = worths.index(max(worths) if rival == self._minimize else min(worths))
            self._follower.take(options[place], place)
        return place


class _Checker(Shuffler):
    """Deals real cards, by luck or as in an example. Face-down cards are always left to luck."""

    def __init__(
        self,
        tracing: Tracing,
        generator: random.Random,
        example: Example | None = None,
        kind_of: dict[Value, int] | None = None,
    ) -> None:
        super().__init__(generator)
        self._tracing, self._goal, self._kind_of = tracing, example and example.stage, kind_of or {}
        self._wishes = deque(map(self._kind_of.get, example.cards if example else ()))
        self.follower = Follower(tracing)
        self.events: list[tuple[Event, Any]] = []

    def notice(self, event: Event, value: Any) -> None:
        self.events.append((event, value))
        self.follower.see(event, value)

    def pick_card(self, cards: dict[Any, int], event: Event) -> Any:
        if event == "card" and self._wishes:
            wish = self._wishes.popleft()
            for card in cards:
                if self._kind_of.get(self._tracing.number(card)) == wish:
                    return card
        return super().pick_card(cards, event)

    def roll(self, faces: Sequence[Any], weights: Sequence[int]) -> int:
        return self._decide("roll", faces)

    def choose(self, options: Sequence[Any], rival: bool) -> int:
        return self._decide("choice", options)

    def _decide(self, event: Event, among: Sequence[Any]) -> int:
        place, follower = self.generator.randrange(len(among)), self.follower
        for way, after in enumerate(follower.stage.after):
            if self._goal and self._goal in after.walk():
                place = next((at for at, one in enumerate(among) if follower.way_for(one, at) == way), place)
        self.notice(event, Pick.of(among, place))
        return place
