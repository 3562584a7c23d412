"""Fills the model's tables: runs the rules from one step to the next, with only the values that it reads."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from types import CellType
from typing import Any, NamedTuple

from deckodds.cards.dealer import DEALER
from deckodds.cards.likeness import strict
from deckodds.compiler import blame
from deckodds.compiler.objective import outcome_of
from deckodds.compiler.program import Program
from deckodds.compiler.routine import Routine
from deckodds.errors import TooLargeError
from deckodds.model.effects import (
    Adjust,
    Choose,
    Count,
    Draw,
    DrawHand,
    Effect,
    End,
    Failure,
    Lap,
    NewPool,
    Points,
    Roll,
)
from deckodds.model.tables import Entry, Jump, Node, Row, Step
from deckodds.tracing import frames as framing
from deckodds.tracing import methods, registers
from deckodds.tracing.abstraction import Abstraction
from deckodds.tracing.calls import Calls
from deckodds.tracing.foreign import real
from deckodds.tracing.frames import Frame
from deckodds.tracing.freeze import Constants, UnfreezableError
from deckodds.tracing.labels import label
from deckodds.tracing.order import adds_exactly
from deckodds.tracing.recall import Recall
from deckodds.tracing.registers import Call, Register, Values
from deckodds.tracing.run import Run, Script
from deckodds.tracing.signals import Again, Endless, Refine, Refusal, Strayed, Waiting
from deckodds.tracing.standin import Views
from deckodds.tracing.thaw import Constant, Frozen
from deckodds.tracing.values import is_plain

_FORKS = Draw | DrawHand | Choose | Roll
_LONGEST_REPLAY = 100
_ROUNDS_BEFORE_TABLES = 20_000


class Point(NamedTuple):
    """Where a step is in the rules."""

    calls: tuple[Call, ...] = ()
    registers: tuple[Register, ...] = ()
    script: Script = ()
    also_loads: frozenset[int] = frozenset()
    """The registers that are loaded though the first statement does not read them."""


class Tracer:
    def __init__(self, program: Program, abstraction: Abstraction, pause: Callable[[], None]) -> None:
        self.program, self.abstraction, self.pause = program, abstraction, pause
        self.views, self.values = Views(abstraction), Values()
        self.lasting = dict(program.survey.objects)
        """The objects that are the same in every game, by id."""
        self._cards = {id(card): card for card in abstraction.cards}
        self.constants = Constants(self.lasting | self._cards)
        self.callee, self.map_method = Calls(program).callee, methods.map_method
        self.checked_names: set[str] = set()
        self.entry_values: list[Any] = []
        """The values that maps hold. An entry is an index into this, from 1."""
        self.notices: dict[str, None] = {}
        self.steps: dict[Hashable, Step] = {}
        self.first = Step(source=Point())
        self.runs = 0
        self._version = abstraction.version
        self._recall = Recall(self.values)
        self._entries: dict[Hashable, int] = {}
        self._jumps: dict[Hashable, Jump] = {}
        self._stops: dict[Hashable, Jump] = {}
        self._labels: dict[Hashable, Sequence[Hashable]] = {}
        self._waits: set[tuple[Routine, int]] = set()
        """The statements that have been seen to need an answer. Each begins a step."""
        self._fixed: dict[int, CellType] | None = None
        self._suppliers: dict[int, set[Hashable]] = {}
        self._twins: set[int] = set()
        self._relied_on: set[int] = set()
        self._has_forked = self.has_later_decks = False

    # What the tables ask for

    def entry(self, step: Step, values: Row, answer: Hashable) -> Entry:
        if self.abstraction.schemes and (found := self._recall.find(step, values, answer)):
            return found
        self.pause()
        self.runs += 1
        point: Point = step.source
        script = point.script if step.effect is None else (*point.script, (step.effect, answer))
        if len(script) > _LONGEST_REPLAY and _renewals(script) > _LONGEST_REPLAY:
            raise blame.uncut_loop(step.place, [*self.program.notices, *self.notices])
        while True:
            try:
                entry, run, _ = self._run(step, dict(zip(step.reads, values, strict=True)), script)
            except Again:
                continue
            if self.abstraction.schemes:
                self._recall.learn(step, values, answer, entry, run)
            return entry

    def labels(self, step: Step, values: Row) -> Sequence[Hashable]:
        if (step, values) not in self._labels:
            loaded = dict(zip(step.reads, values, strict=True))
            _, run, _ = self._run(step, loaded, step.source.script, may_stop=False)
            self._labels[step, values] = [label(run, option) for option in run.offered]
        return self._labels[step, values]

    def endless(self, step: Step) -> Step:
        return Step(effect=Failure(blame.EndlessError(step.place)), place=step.place)

    def halted(self, node: Node) -> tuple[list[Frame], Run]:
        """The frames of the rules as they wait at a node, and their run."""
        _, run, frames = self._run(
            node.step, dict(enumerate(node.row)), node.step.source.script, may_stop=False
        )
        return frames, run

    def variables(self, node: Node) -> Iterator[tuple[tuple[Call, str], Frozen]]:
        """The frozen value of each live variable. Those that share a register show the whole of it."""
        for register, value in zip(node.step.source.registers if node.row else (), node.row, strict=True):
            for depth, slot in register.variables:
                call = node.step.source.calls[depth]
                yield (call, call.routine.variables[slot]), self.values.frozen[value]

    # Running

    def _run(
        self, step: Step, loaded: dict[int, int], script: Script, may_stop: bool = True
    ) -> tuple[Entry, Run, list[Frame]]:
        point: Point = step.source
        run = Run(self, script, sum([register.pools for register in point.registers]))
        frames: list[Frame] = []
        token = DEALER.set(run)
        try:
            frames += registers.load(run, point.calls, point.registers, loaded)
            entry = self._play(run, step, frames, script, may_stop)
        except Waiting:
            entry = None
        except Strayed:
            raise blame.unsteady() from None
        except Endless as loop:
            entry = self._ending(Failure(blame.EndlessError(blame.place_of(loop) or frames[-1].place())), run)
        except Refusal as refusal:
            run.waiting_for = None
            entry = self._ending(
                Failure(blame.RefusedError(f"{refusal}{blame.quote(blame.place_of(refusal))}")), run
            )
        except (MemoryError, TooLargeError):
            raise
        except (Exception, SystemExit) as error:
            for origin in run.traversing:
                if origin[0] == "summary":
                    # It may come from an item that the summary does not hold.
                    run.keep_order(origin)
            entry = self._ending(Failure(error), run)
        finally:
            DEALER.reset(token)
            # The rules may have swallowed the signal.
            if self.abstraction.version != self._version:
                raise Refine
        self.program.survey.check_unchanged()
        self.abstraction.check_unchanged()
        if run.waiting_for or entry is None:
            return self._waiting(run, step, script, frames), run, frames
        if run.unanswered:
            raise blame.unsteady()
        return entry, run, frames

    def _play(self, run: Run, step: Step, frames: list[Frame], script: Script, may_stop: bool) -> Entry:
        point: Point = step.source
        result = None if point.calls else self._begin(run, frames)
        is_new = not point.calls and not script
        statement, previous = None, -1
        while result is None:
            frame = frames[-1]
            statement = frame.routine, frame.number
            if is_new and may_stop and (statement in self._waits or _should_stop(run, frame, point)):
                try:
                    return self._stop(run, step, frames)
                except registers.Unloaded as unloaded:
                    return self._loading(run, point, script, unloaded.args)
                except (UnfreezableError, RecursionError) as error:
                    # The step runs on past the variables that cannot be saved, and may read any register.
                    if len(step.reads) < len(point.registers):
                        return self._loading(run, point, script, range(len(point.registers)))
                    if statement in self._waits:
                        self._cannot_save(frame, error)
            if frame.number <= previous:
                run.tick()
                if run.marks and run.rounds > _ROUNDS_BEFORE_TABLES:
                    # Stand-ins are slow. If the loop goes round in a circle, its table will do so quickly.
                    self._waits.add(statement)
            previous = frame.number
            try:
                result = framing.advance(run, frames)
            finally:
                if run.waiting_for and is_new and may_stop and statement not in self._waits:
                    self._waits.add(statement)
                    raise Again
            if run.waiting_for:
                raise Waiting
            is_new = not run.unanswered
        if run.waiting_for:
            raise Waiting
        outcome = outcome_of(real(result[0], only_equality=True) if self.abstraction.merges else result[0])
        return self._ending(End(outcome, statement and statement[0].place(statement[1])), run)

    def _begin(self, run: Run, frames: list[Frame]) -> tuple[Any] | None:
        game = self.program.game
        args, kwargs = game.arguments()
        copy = self.program.copy_of(game.rules.function)
        if copy is None or not self.abstraction.merges:
            self.abstraction.replay_each_game()
            return (game.rules.function(*args, **kwargs),)
        self.program.routine(copy)
        result = framing.call(run, frames, game.rules, args, kwargs)
        if frames:
            self.fix_parameters(frames[0])
        return result

    def fix_parameters(self, frame: Frame) -> None:
        """Give the first frame the game's parameters that never change."""
        if self._fixed is None:
            cells = {
                slot: frame.cells[slot]
                for slot in map(frame.routine.slots.__getitem__, frame.routine.unchanged)
            }
            self._fixed = {slot: cell for slot, cell in cells.items() if is_plain(cell.cell_contents)}
            for each in (*self._fixed.values(), *(cell.cell_contents for cell in self._fixed.values())):
                self.lasting[id(each)] = each
            self.constants.by_id |= {id(cell): Constant(cell) for cell in self._fixed.values()}
        frame.is_first, frame.fixed = True, self._fixed
        for slot, cell in self._fixed.items():
            frame.cells[slot] = cell

    def _cannot_save(self, frame: Frame, error: BaseException) -> None:
        what = error if isinstance(error, UnfreezableError) else "a deeply nested value"
        slow = "so games cannot be merged there and it is solved the slow way"
        self.notices[f"{frame.routine.name} holds {what} while it draws, {slow}."] = None

    # Entries

    def _stop(self, run: Run, step: Step, frames: list[Frame]) -> Entry:
        tally, points = self.abstraction.scored_tally and self._tally_cell(frames[0]), run.points
        if tally:
            amount, tally.cell_contents = tally.cell_contents, 0
        try:
            saved, written = registers.save(run, frames)
        finally:
            if tally:
                tally.cell_contents = amount
        if tally:
            points += self._tally_points(amount)
        calls = [(frame.routine, frame.number, id(frame.namespace), frame.is_first) for frame in frames]
        key = step, saved, points, run.pools, len(run.marks), *calls
        if key not in self._stops:
            kept, sources, pools, marks = registers.lay_out(saved, step.source.registers)
            after = self._step(
                Point(registers.calls_of(self.constants, frames), kept), None, len(marks), len(pools)
            )
            kept_marks = None if marks == tuple(range(len(run.marks))) else marks
            kept_pools = None if pools == tuple(range(run.pools)) else pools
            self._stops[key] = self._jump(after, sources, kept_marks, kept_pools, points)
        return self._stops[key], written

    def _loading(self, run: Run, point: Point, script: Script, more: Iterable[int]) -> Entry:
        """The entry that has the step run again, with more registers."""
        return self._stay(
            point._replace(script=script, also_loads=point.also_loads.union(more)), None, run
        ), ()

    def _tally_cell(self, frame: Frame) -> CellType | None:
        """The variable that is kept in the score, if it was loaded. It is saved as 0."""
        name = self.abstraction.scored_tally
        slot = frame.routine.slots.get(name) if name and frame.is_first else None
        if (
            slot is None
            or slot not in frame.routine.live[frame.number]
            or framing.is_empty(frame.cells[slot])
        ):
            return None
        return frame.cells[slot]

    def _tally_points(self, amount: Any) -> Points:
        if type(amount) is bool or not adds_exactly(real(amount)):
            self.abstraction.scored_tally = None
            self.abstraction.may_score_tally = self.abstraction.is_tally_exact = False
            self.abstraction.changed()
        return amount if type(amount) is int else Fraction(amount)

    def _waiting(self, run: Run, step: Step, script: Script, frames: list[Frame]) -> Entry:
        effect = run.waiting_for
        if effect is None:
            raise blame.unsteady()
        self._has_forked |= isinstance(effect, _FORKS)
        return self._stay(step.source._replace(script=script), effect, run, run.points), ()

    def _stay(self, point: Point, effect: Effect | None, run: Run, points: Points = 0) -> Jump:
        """The jump to a step with the same row."""
        step = self._step(point, effect, len(run.marks), run.pools)
        return self._jump(step, tuple(range(len(point.registers))), None, None, points)

    def _ending(self, ending: End | Failure, run: Run) -> Entry:
        step = Step(effect=ending, place=getattr(ending, "place", None))
        if isinstance(ending, End):
            step = self.steps.setdefault((End, strict(ending.outcome)), step)
        return self._jump(step, (), (), (), run.points), ()

    def _step(self, point: Point, effect: Effect | None, marks: int, pools: int) -> Step:
        step = self.steps.get((point, effect))
        if step is None:
            place, reads = None, []
            if point.calls:
                routine, number = point.calls[-1][:2]
                place = routine.place(number)
                read = {(len(point.calls) - 1, slot) for slot in routine.reads[number]}
                reads = [
                    index
                    for index, register in enumerate(point.registers)
                    if index in point.also_loads
                    or register.is_always_loaded
                    or read.intersection(register.variables)
                ]
            step = self.steps[point, effect] = Step(reads, effect, marks, pools, place, point)
            if isinstance(effect, _FORKS) and _only_sizes(point.script):
                step.first_alike = max([each.first_alike for each in point.registers], default=())
        return step

    def _jump(self, *parts: Any) -> Jump:
        return self._jumps.get(parts) or self._jumps.setdefault(parts, Jump(*parts))

    # What runs share

    def entry_of(self, value: Any) -> int:
        """The number by which a value goes in a map."""
        entry = self._entries.setdefault(strict(value), len(self.entry_values) + 1)
        if entry > len(self.entry_values):
            self.entry_values.append(value)
        return entry

    def numbers(self, run: Run, cards: Sequence[Any]) -> list[int]:
        """The numbers of cards for a deck. Equal cards become one object, which `is` must not show."""
        numbers = self.abstraction.numbers(cards)
        if not run.unanswered:
            self.has_later_decks |= self._has_forked
            for number, card in zip(numbers, cards, strict=True):
                if card is not self.abstraction.cards[number] or not self._has_forked:
                    suppliers = self._suppliers.setdefault(number, set())
                    suppliers.update([None, ...] if self._has_forked else [(run.pools, run.acts)])
                    if len(suppliers) > 1 and card is not self.abstraction.cards[number]:
                        self._twins.add(number)
            if not self._relied_on.isdisjoint(self._twins):
                self.abstraction.replay_each_game()
        return numbers

    def is_card(self, value: Any) -> bool:
        return id(value) in self._cards

    def is_unique(self, value: Any) -> bool:
        """Whether this is a card, and all the cards that equal it are one object."""
        number = (
            self.abstraction.number(value) if self.is_card(value) and type(value) not in (int, str) else None
        )
        if number is None or number in self._twins:
            return False
        self._relied_on.add(number)
        return True


def _should_stop(run: Run, frame: Frame, point: Point) -> bool:
    """Whether the next statement is to be a step of its own. It must be if it reads more registers."""
    if len(point.also_loads) == len(point.registers) > 0:
        return False
    return not (run.marks or frame.routine.is_light[frame.number]) or registers.lacks_a_value(frame)


def _only_sizes(script: Script) -> bool:
    """Any answer but the size of a deck may have told the marks apart."""
    return all(type(effect) is Count and effect.sorts is None for effect, _ in script)


def _renewals(script: Script) -> int:
    """How many of a script's effects could go on for ever, as draws from a deck cannot."""
    return sum(type(effect) in (Roll, NewPool, Adjust, Lap) for effect, _ in script)
