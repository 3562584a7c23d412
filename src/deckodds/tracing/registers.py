"""Live variables as the registers of a row.

Most variables have a register each. Variables that can reach one changeable object, or that hold marks,
share a register. So a step can change nothing in a register that it did not load.
"""

from collections.abc import Hashable, Iterator, Sequence
from gc import get_referents
from itertools import count
from types import CellType
from typing import NamedTuple

from deckodds.cards.hand import Hand
from deckodds.compiler.routine import Routine
from deckodds.compiler.survey import cell_contents
from deckodds.tracing.frames import Frame, is_empty
from deckodds.tracing.freeze import Constants
from deckodds.tracing.holders import summarise_held
from deckodds.tracing.maps import HeldMap
from deckodds.tracing.marks import Numbered, numbered
from deckodds.tracing.run import Run
from deckodds.tracing.saving import CardFreezer, CardThawer
from deckodds.tracing.standin import Mark
from deckodds.tracing.summary import Summary
from deckodds.tracing.thaw import Constant, Frozen

Variable = tuple[int, int]
"""The depth of a frame, and a slot in it."""

_MARKS = 0
"""Stands for all the marks among the ids of the objects that a variable reaches."""


class Register(NamedTuple):
    variables: tuple[Variable, ...]
    is_shared: bool = False
    """Whether it holds the cells of its variables, and not just the value of one."""
    pools: int = 0
    marks: tuple[int, ...] = ()
    """The number of each mark, in the order in which they are met."""
    is_always_loaded: bool = False
    """Whether it holds marks, which a draw renumbers, or cells, which code can reach unseen."""
    first_alike: tuple[int, ...] = ()
    """If some marks can change places, for each the first that it can do so with."""


class Call(NamedTuple):
    """A frame, without its variables."""

    routine: Routine
    number: int
    namespace: Constant
    is_first: bool
    """Whether this is the call that began the game."""


Saved = int | Variable | tuple[Register, tuple[int, ...], tuple[int, ...]]
"""What a register is after a run: the index that it had, if it was not loaded; a variable that holds no pool
and shares nothing; or any other register, with the numbers that its pools and marks had in the run."""


class Unloaded(Exception):
    """A variable has changed or died in a shared register that was not loaded. The argument is its index."""


class Values:
    """Numbers the frozen values."""

    def __init__(self) -> None:
        self.frozen: list[Frozen] = []
        self.numberings: dict[Frozen, Numbered] = {}
        """By the form that variables with several marks were first frozen in, the one that is kept."""
        self._numbers: dict[Hashable, int] = {}

    def number(self, frozen: Frozen) -> int:
        number = self._numbers.setdefault(frozen, len(self.frozen))
        if number == len(self.frozen):
            self.frozen.append(frozen)
        return number


def load(
    run: Run, calls: Sequence[Call], registers: Sequence[Register], values: dict[int, int]
) -> list[Frame]:
    """The frames, with the registers thawed that `values` has."""
    frames = []
    for routine, number, namespace, is_first in calls:
        frames.append(
            frame := Frame(routine, namespace.value, number, [CellType() for _ in routine.variables])
        )
        if is_first:
            run.tracer.fix_parameters(frame)
    first_pool, forms = 0, run.tracer.values.frozen
    for index, (variables, is_shared, pools, marks, _, _) in enumerate(registers):
        depth, slot = variables[0]
        if index not in values:
            for depth, slot in variables:
                frames[depth].unloaded[slot] = index
        elif type(frozen := forms[values[index]]) is not tuple:
            frames[depth].cells[slot].cell_contents = frozen.value if type(frozen) is Constant else frozen
        elif not is_shared:
            value = frames[depth].cells[slot].cell_contents = CardThawer(run, (), first_pool).thaw(frozen)
            if type(value) is Summary:
                value.source = index
        else:
            if marks:
                run.marks = [Mark(number) for number in range(len(marks))]
            thawer = CardThawer(run, [run.marks[number] for number in marks], first_pool)
            for (depth, slot), cell in zip(variables, thawer.each(frozen[0]), strict=True):
                frames[depth].cells[slot] = cell
            thawer.fill_cells(frozen[1])
        first_pool += pools
    return frames


def save(run: Run, frames: list[Frame]) -> tuple[tuple[Saved, ...], tuple[int, ...]]:
    """The registers of the variables that are still live, and the values of those that were loaded.

    A shared register that was not loaded comes once for each variable. May raise `UnfreezableError`.
    """
    saved: dict[Variable, Saved] = {}
    forms: dict[Variable, Frozen] = {}
    reaching: dict[Variable, CardFreezer] = {}
    constants = run.tracer.constants.by_id
    has_closures = False
    if run.abstraction.schemes:
        summarise_held(run, frames)
    for depth, frame in enumerate(frames):
        has_closures |= bool(frame.routine.free)
        for slot in frame.routine.live[frame.number]:
            held = get_referents(frame.cells[slot])
            if not held:
                if slot in frame.unloaded:
                    saved[depth, slot] = frame.unloaded[slot]
            elif slot not in frame.fixed:
                value, variable = held[0], (depth, slot)
                saved[variable] = variable
                if type(value) is int or type(value) is str:
                    forms[variable] = value
                elif id(value) in constants:
                    forms[variable] = constants[id(value)]
                else:
                    freezer = reaching[variable] = CardFreezer(run)
                    forms[variable] = freezer.freeze(value)
                    has_closures |= bool(freezer.cells)
                    if freezer.pools:
                        register = Register((variable,), False, len(freezer.pools))
                        saved[variable] = register, tuple(freezer.pools), ()
    if has_closures or (reaching and _may_share(list(reaching.values()))):
        for group, holds_cells in _groups(run, frames, reaching):
            for variable in group:
                if isinstance(was := saved.pop(variable, None), int):
                    raise Unloaded(was)
                forms.pop(variable, None)
            saved[min(group)], forms[min(group)] = _shared(run, frames, group, holds_cells)
        saved, forms = dict(sorted(saved.items())), dict(sorted(forms.items()))
    run.written = list(forms.values())
    return tuple(saved.values()), tuple(map(run.tracer.values.number, run.written))


class Layout(NamedTuple):
    """How the registers after a run come from those before it."""

    registers: tuple[Register, ...]
    sources: tuple[int, ...]
    """For each, its index among the old registers followed by the values written."""
    pools: tuple[int, ...]
    marks: tuple[int, ...]
    """The numbers that they had in the run, in their new order."""


def lay_out(saved: Sequence[Saved], before: Sequence[Register]) -> Layout:
    """May raise `Unloaded`."""
    registers: dict[int, Register] = {}
    pools: list[int] = []
    marks: tuple[int, ...] = ()
    written = count(len(before))
    for each in saved:
        if isinstance(each, int):
            if saved.count(each) < len(before[each].variables):
                raise Unloaded(each)
            if each not in registers:
                registers[each], first = before[each], sum(other.pools for other in before[:each])
                pools += range(first, first + before[each].pools)
        elif len(each) == 2:
            registers[next(written)] = Register((each,))
        else:
            registers[next(written)] = each[0]
            pools += each[1]
            marks = marks or each[2]
    return Layout(tuple(registers.values()), tuple(registers), tuple(pools), marks)


def _may_share(freezers: list[CardFreezer]) -> bool:
    if any(freezer.marks for freezer in freezers):
        return True
    reached = [key for freezer in freezers for key in freezer.numbers] if len(freezers) > 1 else []
    return len(set(reached)) < len(reached)


def _groups(
    run: Run, frames: list[Frame], reaching: dict[Variable, CardFreezer]
) -> list[tuple[list[Variable], bool]]:
    """The variables that must share a register, and whether it holds marks or the cells of closures."""
    reached: dict[Variable, set[int]] = {}
    for variable, freezer in reaching.items():
        freezer.cell_contents()
        reached[variable] = {*freezer.numbers, *[_MARKS] * bool(freezer.marks)}
    must_share = {variable for variable, objects in reached.items() if _MARKS in objects}
    # A dead variable is still tied to whatever else holds its cell, for it may be assigned again.
    cells = dict(_closure_cells(frames))
    borrowed = {
        (depth, frame.routine.slots[name])
        for depth, frame in enumerate(frames)
        for name in frame.routine.free
    }
    held = {id(cells[variable]) for variable in borrowed}.union(*reached.values())
    while tied := [variable for variable, cell in cells.items() if id(cell) in held]:
        for variable in tied:
            freezer = CardFreezer(run)
            freezer.freeze(cells.pop(variable))
            freezer.cell_contents()
            reached[variable] = {*freezer.numbers, *[_MARKS] * bool(freezer.marks)}
            held |= reached[variable]
        must_share.update(tied)
    groups: list[tuple[list[Variable], set[int]]] = []
    for variable, objects in reached.items():
        touching = [group for group in groups if not group[1].isdisjoint(objects)]
        groups = [group for group in groups if group[1].isdisjoint(objects)]
        groups.append(
            (
                [variable, *(other for group in touching for other in group[0])],
                objects.union(*(group[1] for group in touching)),
            )
        )
    return [
        (variables, not must_share.isdisjoint(variables))
        for variables, _ in groups
        if len(variables) > 1 or variables[0] in must_share
    ]


def _closure_cells(frames: list[Frame]) -> Iterator[tuple[Variable, CellType]]:
    for depth, frame in enumerate(frames):
        yield from (
            ((depth, slot), frame.cells[slot]) for slot in frame.routine.shared if slot not in frame.fixed
        )


def _shared(
    run: Run, frames: list[Frame], variables: list[Variable], holds_cells: bool
) -> tuple[Saved, Frozen]:
    def place(variable: Variable) -> tuple[int, Variable]:
        # Small hands go first, so that a card picked from a hand is numbered the same whichever it was.
        value = cell_contents(frames[variable[0]].cells[variable[1]])
        items = value.keys if type(value) is HeldMap else value
        return len(items) + 1 if type(items) in (Hand, list) else 0, variable

    variables, freezer = sorted(variables, key=place), CardFreezer(run, ())
    cells = [frames[depth].cells[slot] for depth, slot in variables]
    frozen = freezer.contents_of(cells)
    met, first_alike = [int(mark.index) for mark in freezer.marks], tuple[int, ...]()
    if len(freezer.roles) > 1:
        known = run.tracer.values.numberings
        frozen, order, first_alike = known.get(frozen) or known.setdefault(
            frozen, numbered(run, cells, frozen, freezer)
        )
        met = [met[number] for number in order]
    kept = sorted(met) if run.abstraction.ordered else met
    marks = tuple(map(kept.index, met))
    register = Register(tuple(variables), True, len(freezer.pools), marks, holds_cells, first_alike)
    return (register, tuple(freezer.pools), tuple(kept)), frozen


def calls_of(constants: Constants, frames: list[Frame]) -> tuple[Call, ...]:
    return tuple(
        [
            Call(frame.routine, frame.number, constants.same(frame.namespace), frame.is_first)
            for frame in frames
        ]
    )


def lacks_a_value(frame: Frame) -> bool:
    """Whether the next statement reads a variable that was not loaded."""
    for slot in frame.routine.reads[frame.number]:
        if slot in frame.unloaded and is_empty(frame.cells[slot]):
            return True
    return False
