"""One game and one objective: builds its model, and builds it again whenever the abstraction changes."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from math import inf
from typing import TypeVar

from deckodds.compiler.blame import quote, with_line
from deckodds.compiler.game import Game
from deckodds.compiler.objective import Objective
from deckodds.compiler.program import Program
from deckodds.errors import RulesError, TooLargeError
from deckodds.limits import Limits
from deckodds.model.effects import Adjust, Choose, End, MarkKey, Merge, NewMap, NewPool
from deckodds.model.model import Goal, Model, Position
from deckodds.model.moves import Unaligned
from deckodds.model.policy import NeverEnds, Policy, RulesFail
from deckodds.model.tables import Tables
from deckodds.solving import replay
from deckodds.solving.growth import explain_growth
from deckodds.solving.large_hands import LargeHands
from deckodds.solving.picking import Picker, Solver
from deckodds.tracing import hooks
from deckodds.tracing.abstraction import Abstraction, Reductions
from deckodds.tracing.signals import Refine
from deckodds.tracing.tracer import Tracer
from deckodds.tracing.tracker import OffTrackError, Tracker

T = TypeVar("T")

_BYTES_WITHOUT_A_CHECK = 10**6
_SECONDS_BETWEEN_CHECKS = 0.02


class Engine:
    """`tracer` and `model` are for use inside `run`."""

    tracer: Tracer
    model: Model

    def __init__(
        self,
        game: Game,
        objective: Objective,
        limits: Limits,
        *,
        reductions: Reductions = "all",
        solver: Solver = "auto",
        most_positions: float = inf,
        may_score_tally: bool = True,
    ) -> None:
        self.game, self.objective, self.limits = game, objective, limits
        self.solver, self.most_positions = solver, most_positions
        self.program = Program(game, hooks)
        self.abstraction = Abstraction(
            reductions if self.program.survey.complete else "none", self.program.survey.objects
        )
        self.abstraction.may_score_tally = may_score_tally
        game.rules.check_objective(objective)
        if game.rules.may_never_end:
            # A play that never ends does not return its tally.
            self.abstraction.may_score_tally = self.abstraction.is_tally_exact = False
        self.large_hands = LargeHands(self)
        self._picker: Picker | None = None
        self._next_check = 0.0

    def run(self, task: Callable[[], T]) -> T:
        """Do a task, again from the start each time that it refines the abstraction."""
        with _rare_collection():
            while True:
                try:
                    return self._attempt(task)
                except Refine:
                    self._picker = None
                except BaseException:
                    self._picker = None
                    raise

    def policy(self, position: Position, everywhere: bool = False) -> Policy:
        """Solve from a position. Ask for `everywhere` if the policy will be asked about many others."""
        assert self._picker is not None
        policy = self._picker.solve(position, everywhere)
        self._check_knowledge()
        return policy

    def forget(self) -> None:
        """Let go of the model and all that was solved, to free their memory."""
        self._picker = None
        for name in ("tracer", "model"):
            vars(self).pop(name, None)

    def tracker(self) -> Tracker:
        self.large_hands.need_model()
        return Tracker(self.model, self.abstraction)

    @property
    def notices(self) -> tuple[str, ...]:
        slow = (
            "The rules depend on something that the engine cannot save, so each game is played out in full."
        )
        is_replayed = not (self.abstraction.merges or self.program.notices)
        return *self.program.notices, *self.tracer.notices, *[slow] * is_replayed

    def pause(self, needs: int = 0) -> None:
        """Called often, so that a limit can stop the work, also before it takes `needs` more bytes."""
        positions = self._picker.positions if self._picker else 0
        if needs > _BYTES_WITHOUT_A_CHECK or time.monotonic() > self._next_check:
            self._next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS
            self.limits.check("Solving", positions, needs=needs)
        if positions > self.most_positions and not self._is_going_quickly(positions):
            raise TooLargeError(f"The game has more than {self.most_positions:,} positions.")
        if self._picker and self.tracer.runs > self.most_positions:
            raise TooLargeError(f"The game takes more than {self.most_positions:,} runs of its rules.")

    def _is_going_quickly(self, positions: int) -> bool:
        """Compiled code may list many more positions than Python, as long as it seldom runs the rules."""
        is_compiled = self._picker is not None and self._picker.is_compiled
        return is_compiled and max(positions // 10, 2 * self.tracer.runs) < self.most_positions

    def _attempt(self, task: Callable[[], T]) -> T:
        try:
            if self._picker is None:
                self._build()
            return task()
        except OffTrackError:
            replay.distrust(self)
        except Unaligned as unaligned:
            self._realign(unaligned)
            raise
        except RulesFail as failure:
            replay.report_failure(self, failure)
        except NeverEnds as endless:
            raise RulesError(f"{endless}{quote(endless.place)}\n{endless.remedy}") from None
        except (TooLargeError, MemoryError) as error:
            picker, self._picker = self._picker, None
            problem = str(error) or "The game needs more memory than there is."
            if picker and picker.positions:
                problem += f" It was stopped after listing {picker.positions:,} positions."
            raise TooLargeError(
                f"{problem}\n{explain_growth(self, picker.dense_positions if picker else 0)}"
            ) from None

    def _build(self) -> None:
        abstraction = self.abstraction
        self.tracer = Tracer(self.program, abstraction, self.pause)
        rules = self.game.rules
        endless = End(rules.endless) if rules.has_endless else None
        goal = Goal(self._payoff, self.objective.minimize, endless, rules.long_run)
        self.model = Model(
            Tables(self.tracer), abstraction.partition(), goal, self.pause, abstraction.has_secrets
        )
        # A few real games find most refinements, and most errors, before any real work.
        if not self.large_hands.spares_model():
            replay.check_random_deals(self)
        self._picker = Picker(self)

    def _payoff(self, end: End) -> Fraction | None:
        try:
            return self.objective.payoff(end.outcome)
        except RulesError as error:
            raise RulesError(with_line(error, end.place)) from error.__cause__

    def _realign(self, unaligned: Unaligned) -> None:
        """The rules name keys that the positions have forgotten."""
        match unaligned.args[0]:
            case MarkKey(key):
                self.abstraction.single_out(key)
            case NewMap():
                self.abstraction.keep_order(("map", next(iter(self.abstraction.maps))))
        self.abstraction.drop_keys()

    def _check_knowledge(self) -> None:
        """Refine if a player could learn more from the very card drawn than from its kind.

        That is so after an unseen refill: a card that may be the one put in says less of the rest.
        """
        if self.abstraction.has_secrets and not self._has_one_untouched_deck():
            self.abstraction.tell_all_apart()
        later = [
            step
            for step in self.tracer.steps.values()
            if step.source and step.effect in self.model.moves.unseen_refills
        ]
        seen = set(later)
        for step in later if self.abstraction.kinds < len(self.abstraction.cards) else ():
            if type(step.effect) is Choose:
                self.abstraction.tell_all_apart()
            new = {jump.step for jump, _ in step.table.values()} - seen
            seen |= new
            later += new

    def _has_one_untouched_deck(self) -> bool:
        """If not, the very card drawn can also say which deck it came from, or who has put it back."""
        effects = [step.effect for step in self.tracer.steps.values()]
        is_refilled = any(
            type(effect) is Merge or (type(effect) is Adjust and effect.changes[0][1] > 0)
            for effect in effects
        )
        return (
            not is_refilled
            and not self.tracer.has_later_decks
            and sum(type(effect) is NewPool for effect in effects) <= 1
        )


@contextmanager
def _rare_collection() -> Iterator[None]:
    """The graph is millions of live objects, which the collector would go over again and again."""
    threshold = gc.get_threshold()
    gc.set_threshold(200_000, 20, 10)
    try:
        yield
    finally:
        gc.set_threshold(*threshold)
