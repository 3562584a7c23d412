"""Numbering the marks that variables hold, where keys have no order, and finding which can change places.

A set of three ranks has three marks, and which rank has which mark is an accident of the deal. Left to that
accident, each state of the deck would make up to six positions.
"""

from collections.abc import Sequence
from types import CellType
from typing import NamedTuple

from deckodds.tracing.run import Run
from deckodds.tracing.saving import CardFreezer
from deckodds.tracing.standin import Mark
from deckodds.tracing.thaw import Frozen


class Numbered(NamedTuple):
    frozen: Frozen
    marks: Sequence[int]
    """For each of its marks, the number that it had in the form that was given."""
    first_alike: tuple[int, ...]
    """For each, the first that it can change places with. It is empty if none can."""


def numbered(run: Run, cells: Sequence[CellType], frozen: Frozen, freezer: CardFreezer) -> Numbered:
    """The form of some cells that does not depend on which key was drawn first. `freezer` made `frozen`."""

    def refrozen(order: list[Mark]) -> tuple[Frozen, list[Mark]]:
        again = CardFreezer(run, order)
        form = again.contents_of(cells)
        return (form, list(again.marks)) if again.pools == freezer.pools else (frozen, met)

    met, roles = list(freezer.marks), freezer.roles
    # The first collection leaves ties between marks that a later one can break.
    form, marks = refrozen(sorted(met, key=roles.__getitem__))
    first_alike = list(range(len(marks)))
    for at in range(1, len(marks)):
        swapped = [*marks[: at - 1], marks[at], marks[at - 1], *marks[at + 1 :]]
        if roles[marks[at]] == roles[marks[at - 1]] and refrozen(swapped) == (form, swapped):
            first_alike[at] = first_alike[at - 1]
    are_all_different = len(set(first_alike)) == len(marks)
    return Numbered(form, [met.index(mark) for mark in marks], () if are_all_different else (*first_alike,))
