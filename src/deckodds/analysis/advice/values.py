"""The exact value of each option, solved from the position and not from the start."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from deckodds.analysis.advice.history import History, Seen, as_key
from deckodds.analysis.advice.situation import Situation, Step, StepError, Wanted, lasting, replay
from deckodds.errors import DeckOddsError, RulesError
from deckodds.solving.engine import Engine
from deckodds.solving.payoffs import Payoffs
from deckodds.solving.seeing import what_sides_see
from deckodds.tracing.tracker import Tracker

if TYPE_CHECKING:
    from deckodds.solving.hands import Hands


class Rated(NamedTuple):
    option: Any
    value: Fraction
    """The objective's expectation for the whole game, if best play follows."""
    place: int
    """Its index among the options."""
    bias: Fraction = Fraction(0)
    """In the long run, the points that it leads to over and above the mean. Often only this differs."""
    share: Fraction | None = None
    """How often best play takes it, where a rival and secrets may call for a mix."""


@dataclass(frozen=True)
class Advice:
    situation: Situation
    options: Sequence[Rated]
    """The best for whoever chooses comes first."""
    is_chance: bool
    notices: tuple[str, ...]
    sees: str = ""
    """What each side sees, in words."""

    @property
    def is_rivals(self) -> bool:
        return self.situation.wanted is not None and self.situation.wanted.what == "rival"

    def cost(self, rated: Rated) -> Fraction:
        """What an option gives up against the best."""
        return abs(self.options[0].value - rated.value)

    def cost_once(self, rated: Rated) -> Fraction:
        """The points lost in all by an option that leaves the long-run mean as it is."""
        return Fraction(0) if self.cost(rated) else abs(self.options[0].bias - rated.bias)

    def distinct(self) -> dict[Hashable, Rated]:
        """The options, with equal ones listed once."""
        found: dict[Hashable, Rated] = {}
        for rated in self.options:
            found.setdefault(as_key(rated.option), rated)
        return found


def advise(engine: Engine, seen: Seen, *, seed: int | None = None, rival: bool = False) -> Advice:
    """Value each option of the choice that a history leads to. For `seed`, see `follow`.

    In a game with secrets, the history is what the player has seen, or else the `rival`.
    """
    seen = lasting(seen)

    def task() -> Advice | DeckOddsError:
        if engine.model.has_secrets:
            from deckodds.analysis.secrets import advice

            return advice.advise(engine, History(seen), seed, rival)
        situation = replay(engine, seen, seed)
        if isinstance(situation, StepError):
            return situation
        if situation.wanted is None or not situation.wanted.is_choice:
            return _no_choice(situation)
        return _rate(engine, situation)

    found = engine.run(task)
    if isinstance(found, DeckOddsError):
        raise found
    return found


def _no_choice(situation: Situation) -> DeckOddsError:
    when = f"after step {len(situation.steps)}" if situation.steps else "at the start"
    if situation.wanted is not None:
        hint = " Add that count to what was seen: 0 if there was no such card." * (
            situation.wanted.what == "count"
        )
        return DeckOddsError(f"No choice is due {when}: the game waits for {situation.wanted}.{hint}")
    ending = "" if situation.outcome is None else f", with the result {situation.outcome}"
    return DeckOddsError(f"No choice is due {when}: the game is over{ending}.")


def _rate(engine: Engine, situation: Situation) -> Advice:
    tracker, wanted, objective = situation.tracker, situation.wanted, engine.objective
    assert wanted is not None and tracker is not None
    found = engine.large_hands.attempt(lambda hands: _by_hands(hands, situation.steps, wanted))
    options, outcomes, scored, notices = found or _by_positions(engine, tracker, wanted)
    options.sort(
        key=lambda rated: (rated.value, rated.bias), reverse=(wanted.what == "rival") == objective.minimize
    )
    payoffs = Payoffs.of(objective, outcomes, scored)
    if not payoffs.has_value:
        raise RulesError(
            f"There is nothing to play for: the rules return {payoffs.no_numbers[0]!r}, which is no number. "
            "Say what to maximize."
        )
    return Advice(situation, options, payoffs.is_chance, tuple(notices), what_sides_see(engine))


class _Ratings(NamedTuple):
    """The options, and what was met in valuing them."""

    options: list[Rated]
    outcomes: Sequence[Hashable]
    scored: bool
    notices: Iterable[str] = ()


def _by_hands(hands: "Hands", steps: Sequence[Step], wanted: Wanted) -> _Ratings:
    follower = hands.follower()
    for step in steps:
        if step.what == "card":
            follower.card(step.value)
        elif step.what != "count":
            follower.take(step.value, step.place)
    worths = hands.worths(follower, wanted.values)
    options = [Rated(option, worths[place], place) for place, option in enumerate(wanted.values)]
    return _Ratings(options, hands.outcomes, hands.has_points)


def _by_positions(engine: Engine, tracker: Tracker, wanted: Wanted) -> _Ratings:
    position = tracker.position()
    children = [(child, points) for _, _, child, points in engine.model.branches(position)]
    outcomes: list[Hashable] = []
    worths, biases, scored, notices = [], [], bool(tracker.points), dict.fromkeys(engine.notices)
    can_stall = engine.game.rules.may_never_end
    for child, points in children:
        policy = engine.policy(child)
        worths.append(policy.value + (0 if engine.game.rules.long_run else tracker.points + points))
        biases.append(policy.bias(child))
        outcomes += policy.outcomes
        scored |= policy.has_points or bool(points)
        notices |= dict.fromkeys(policy.notices)
        can_stall |= policy.can_stall
    numbers = [tracker.option(wanted.values, place) for place in range(len(wanted.values))]
    options = [
        Rated(wanted.values[place], worths[number], place, biases[number])
        for place, number in enumerate(numbers)
    ]
    if can_stall:
        # Of equal options, some may only put off what must be done.
        first = engine.policy(position).best(position)[0]
        options.sort(key=lambda rated: numbers[rated.place] != first)
    return _Ratings(options, outcomes, scored, notices)
