"""What is kept of a collection that the rules only measure, as they do a hand that is read by its total.

A *measure* gives each item a weight, and adds the weights up or takes the greatest. `len`, `sum`, `count`,
`in`, `any` and `max` are measures. Each can be brought up to date as items come, so the items need not be
kept. A variable's *scheme* starts with no measure, and gains one whenever the rules need it.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from deckodds.cards.likeness import strict
from deckodds.compiler.routine import Routine
from deckodds.tracing.thaw import Constant
from deckodds.tracing.values import has_usual_equality, is_plain

if TYPE_CHECKING:
    from deckodds.tracing.abstraction import Abstraction, Origin

Fold = Callable[[int, int], int]
"""`operator.add`, or `max` for weights that are not negative."""
Holder = tuple[Routine, int, tuple[str | None, ...]]
"""A function, the slot of a variable in it, and a way in: names of attributes, and `None` for any item."""

# Past these, a summary would save little.
_MOST_ITEMS, _MOST_MEASURES, _LONGEST_END = 250, 64, 12


class Measure(NamedTuple):
    fold: Fold
    weights: tuple[int, ...]
    """For each item of a scheme."""


class Scheme:
    """Whatever changes a scheme raises `Refine`."""

    def __init__(self, abstraction: "Abstraction", holder: Holder) -> None:
        self._abstraction = abstraction
        self.origin: Origin = "summary", holder
        self.items: list[Any] = []
        """Every real value that the collection may hold."""
        self.measures: dict[Measure, int] = {}
        """With the place of each among the totals."""
        self.first = self.last = 0
        """How many items at each end are kept as they are."""
        self.shrinks = False
        """Whether items are ever taken out. Then only measures that add up will do."""
        self.is_listed = False
        """Whether the rules ever go through all the items."""
        self.images: dict[Hashable, Constant] = {}
        """What comprehensions have made of the items."""
        self.weights: dict[Hashable, tuple[int, ...]] = {}
        """Those that have been worked out, by name."""
        self._numbers: dict[Hashable, int] = {}

    @classmethod
    def of(cls, abstraction: "Abstraction", holder: Holder, items: list[Any]) -> "Scheme | None":
        """One for items that are already known, if they are fit for it."""
        made, distinct = cls(abstraction, holder), {id(item): item for item in items}.values()
        if not all(map(_is_fit, distinct)):
            return None
        known = {made.identity(item): item for item in distinct}
        made.items, made._numbers = list(known.values()), {key: at for at, key in enumerate(known)}
        return made if len(known) <= _MOST_ITEMS else None

    def give_up(self) -> NoReturn:
        self._abstraction.keep_order(self.origin)

    def identity(self, item: Any) -> Hashable:
        """It is equal for two items only if nothing could tell them apart."""
        if type(item) is int or type(item) is str:
            return item
        if not _is_fit(item):
            self.give_up()
        return strict(item), id(item) if id(item) in self._abstraction.known else None

    def numbers(self, items: Iterable[Any]) -> list[int]:
        """The place of each item in `items`. New ones have no weights, so the measures start over."""
        known, numbers = len(self.items), []
        for item in items:
            numbers.append(self._numbers.setdefault(self.identity(item), len(self.items)))
            if numbers[-1] == len(self.items):
                self.items.append(item)
        if len(self.items) > known:
            self.measures, self.images, self.weights = {}, {}, {}
            self._changed(len(self.items) <= _MOST_ITEMS)
        return numbers

    def place(self, measure: Measure) -> int:
        if measure not in self.measures:
            self.measures[measure] = len(self.measures)
            self._changed(len(self.measures) <= _MOST_MEASURES)
        return self.measures[measure]

    def keep_ends(self, first: int, last: int) -> None:
        if first > self.first or last > self.last:
            self.first, self.last = max(first, self.first), max(last, self.last)
            self._changed(max(first, last) <= _LONGEST_END and not self.shrinks)

    def allow_removal(self) -> None:
        if not self.shrinks:
            self.shrinks, self.measures = True, {}
            self._changed(not (self.first or self.last))

    def _changed(self, is_workable: bool) -> NoReturn:
        if is_workable:
            self._abstraction.changed()
        self.give_up()


def _is_fit(item: Any) -> bool:
    return is_plain(item) and has_usual_equality(item)
