"""The value and the distribution of a formula, by going through its stages with batches of deals.

All arithmetic is on integers. The value of a stage is a numerator over that stage's own denominator, which is
the same in every deal, times a `scale` that makes every payoff whole.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from math import comb, factorial, lcm
from typing import Any, NamedTuple, TypeVar

import numpy as np

from deckodds.model.formulas import (
    Branch,
    Chance,
    Choice,
    Deal,
    Ending,
    Formula,
    Return,
    Stage,
    Term,
    Unsuited,
    Value,
)
from deckodds.solvers.hands.listing import WORD, Array, Listing, completions, most_ways
from deckodds.solvers.hands.memo import distinct
from deckodds.solvers.hands.shapes import Shapes, list_by_shape
from deckodds.solvers.hands.symmetry import NO_SUITS, holds, likely_suits
from deckodds.solvers.hands.terms import Deals, Evaluator, Table
from deckodds.solvers.hands.totals import Totals, inclusions

T = TypeVar("T")

MOST_DEALS = 5e9
"""More would take hours."""
_MOST_EXAMPLES = 100
_MANY_DEALS, _DEALS_FOR_A_ROOT = 100_000, 20_000
"""Looking for a symmetry takes as long as listing so many deals, and so many more for each root."""
_MOST_DISCARDS = 12
_MOST_FOR_ONE_DEAL = 10_000_000


class Example(NamedTuple):
    stage: Stage
    cards: Sequence[Value]


class _Rescale(Exception):
    """A payoff came up that the integers in use cannot hold."""


class Solver:
    def __init__(
        self,
        formula: Formula,
        payoff: Callable[[Hashable], Fraction | None],
        minimize: bool,
        pause: Callable[[], None],
        *,
        symmetry: bool | None = None,
        shapes: bool | None = None,
        subset_sums: bool = True,
    ) -> None:
        self.formula, self._payoff, self._minimize = formula, payoff, minimize
        self.deals = 0
        """How many were listed."""
        self.endings: dict[Value, Ending] = {}
        self.evaluator = Evaluator(formula, pause)
        self._pause, self._subset_sums = pause, subset_sums
        self._size = sum(formula.deck.values())
        self._symmetry = symmetry
        """Whether to look for suits that can be renamed; by default, if there are many deals."""
        self._wants_shapes = shapes
        """The same for listing hands by their shapes."""
        self.suits = NO_SUITS
        self._likely_suits = cache(lambda: likely_suits(Evaluator(formula, pause)))
        self.shapes: dict[Stage, Shapes] = {}
        self.examples: dict[Value, Example] = {}
        """A deal for each value that the game was seen to end with."""
        self._seen: dict[Stage, int] = {}
        self._listings: dict[tuple[int, int], Listing] = {}
        self._worths: dict[Table, Array] = {}
        self._totals: dict[Term, Totals] = {}
        self._denominators: dict[Stage, int] = {}
        self._openings: dict[Stage, Array] = {}
        """The values of the options of each choice that comes before any card."""
        self._summed: dict[Stage, Term] = {}
        self._is_first_deal = False
        self._scale = 1
        self._dtype: Any = np.int64
        self._prepare(formula.start, 0)
        self._longest = max((len(term.slots) for term in self._summed.values()), default=0)
        self._largest = max(self._denominators[formula.start], most_ways(self._size, self._longest))
        """The most that a payoff is ever multiplied by."""
        self._totals, self._dtype = {}, np.int64 if self._largest < WORD else object

    def value(self, stage: Stage, cards: Sequence[Value]) -> Fraction:
        """What a stage is worth once these cards are dealt, with all the points of the game."""
        numerator = self._surely(stage, cards, lambda: self._values(stage, self._deal_of(cards))[0])
        return Fraction(int(numerator), self._denominators[stage] * self._scale)

    def worths(self, choice: Choice, cards: Sequence[Value]) -> list[Fraction]:
        """The same for each option of a choice."""
        # Subset sums serve every deal, and take several times as long as listing the draws of just one.
        self._is_first_deal = not self.deals and self.formula.count_deals(choice) < _MOST_FOR_ONE_DEAL
        try:
            numerators = self._surely(
                choice, cards, lambda: self._options(choice, self._deal_of(cards))[:, 0]
            )
        finally:
            self._is_first_deal = False
        return [Fraction(int(one), self._denominators[choice] * self._scale) for one in numerators]

    def chances(self) -> dict[Ending, Fraction]:
        """The chance of each ending under best play."""
        return self._surely(self.formula.start, (), self._chances)

    def worth(self, ending: Ending) -> Fraction:
        return Fraction(ending.points + (self._payoff(ending.outcome) or 0))

    def _deal_of(self, cards: Sequence[Value]) -> Deals:
        kinds = [self.evaluator.kind_of[card] for card in cards]
        return Deals(np.array(kinds, np.min_scalar_type(len(self.evaluator.copies))).reshape(-1, 1), 1)

    def _surely(self, stage: Stage, cards: Sequence[Value], task: Callable[[], T]) -> T:
        """Do a task, and again if what it took for granted about the payoffs or the suits was not so."""
        if not cards and self._wants_shapes is not False:
            self.shapes = list_by_shape(
                self.formula, self._pause, self._likely_suits, always=bool(self._wants_shapes)
            )
            self._wants_shapes = False
        work = self.formula.count_deals(stage, self._summed.keys() | self.shapes.keys())
        if any(shapes.count > MOST_DEALS for shapes in self.shapes.values()):
            raise Unsuited("there are too many deals")
        is_long = work > _MANY_DEALS + _DEALS_FOR_A_ROOT * len(self.formula.roots)
        if not cards and (is_long if self._symmetry is None else self._symmetry):
            self._symmetry, self.suits = False, self._likely_suits()
        while True:
            if work / factorial(0 if cards else len(self.suits)) > MOST_DEALS:
                raise Unsuited("there are too many deals")
            try:
                result = task()
            except _Rescale:
                self._worths, self._totals, self._openings = {}, {}, {}
                continue
            if cards or not len(self.suits) or holds(self.evaluator, self.suits):
                return result
            self.suits, self.deals, self._openings = NO_SUITS, 0, {}

    def _prepare(self, stage: Stage, dealt: int) -> int:
        """Find the denominators, and where subset sums apply."""
        size = stage.size if isinstance(stage, Deal) else 0
        if isinstance(stage, Deal) and self._subset_sums and (term := self._summed_term(stage, dealt)):
            self._summed[stage] = term
        denominator = lcm(*(self._prepare(after, dealt + size) for after in stage.after))
        denominator *= sum(stage.weights) if isinstance(stage, Chance) else comb(self._size - dealt, size)
        self._denominators[stage] = denominator
        return denominator

    def _factors(self, stage: Stage) -> list[int]:
        """What the numerator of each next stage counts for in that of this one."""
        weights = stage.weights if isinstance(stage, Chance) else [1] * len(stage.after)
        common = lcm(*(self._denominators[after] for after in stage.after))
        return [
            w * common // self._denominators[after] for w, after in zip(weights, stage.after, strict=True)
        ]

    # Values, from the end backwards

    def _values(self, stage: Stage, deals: Deals) -> Array:
        if isinstance(stage, Return):
            return self._worth(self.evaluator.table(stage.term), self._results(stage, deals))
        if isinstance(stage, Choice | Chance):
            options = self._options(stage, deals)
            if isinstance(stage, Chance):
                return options.sum(axis=0)  # type: ignore[no-any-return]
            return options.max(axis=0) if stage.rival == self._minimize else options.min(axis=0)  # type: ignore[no-any-return]
        values = np.zeros(deals.count, self._dtype)
        if isinstance(stage, Branch):
            for after, factor, places in self._split(stage, self._taken(stage, deals)):
                values[places] = self._values(after, deals.some(places)) * factor
        elif (term := self._summed.get(stage)) and not self._is_first_deal:
            totals = self._totals_of(term)
            for slots, sign in inclusions(term, len(deals.cards)):
                key = totals, totals.alike(slots)
                if key not in deals.known:
                    deals.known[key] = totals.total(deals.cards[list(slots)])
                values += deals.known[key] * sign
        else:
            for column, ways, more in self._dealt(stage, deals):
                np.add.at(values, column, ways * self._values(stage.after[0], more))
        return values

    def _options(self, stage: Stage, deals: Deals) -> Array:
        if stage in self._openings:
            return self._openings[stage]
        given = zip(stage.after, self._factors(stage), strict=True)
        options = np.array([self._values(after, deals) * factor for after, factor in given])
        if not len(deals.cards):
            self._openings[stage] = options
        return options

    def _worth(self, table: Table, places: Array) -> Array:
        if len(self._worths.get(table, ())) < len(table.values):
            worths = [self.worth(self._ending(value)) for value in table.values]
            scale = lcm(self._scale, *(worth.denominator for worth in worths))
            is_large = max(Fraction(1), *map(abs, worths)) * scale * self._largest >= WORD
            if scale != self._scale or (is_large and self._dtype is not object):
                self._scale, self._dtype = scale, object if is_large else self._dtype
                raise _Rescale
            self._worths[table] = np.array([int(worth * scale) for worth in worths], self._dtype)
        return self._worths[table].take(places)

    def _ending(self, value: Value) -> Ending:
        if value not in self.endings:
            self.endings[value] = self.formula.ending(value)
        return self.endings[value]

    # Chances, from the start forwards

    def _chances(self) -> dict[Ending, Fraction]:
        start, counts = self.formula.start, Counter[Value]()
        dtype = np.int64 if self._largest * factorial(self._longest) < WORD else object
        for totals in self._totals.values():
            totals.owed.clear()
        self._spread(start, self._deal_of(()), np.ones(1, dtype), counts)
        for term, totals in self._totals.items():
            owed = Counter[Value]()
            for places, weights in totals.settle():
                self._count(term, places, weights, owed)
            counts.update({value: count // factorial(len(term.slots)) for value, count in owed.items()})
        chances: dict[Ending, Fraction] = {}
        for value, count in counts.items():
            if count:
                ending = self._ending(value)
                chances[ending] = chances.get(ending, 0) + Fraction(count, self._denominators[start])
        return chances

    def _spread(self, stage: Stage, deals: Deals, weights: Array, counts: Counter[Value]) -> None:
        if isinstance(stage, Return):
            self._count(stage.term, self._results(stage, deals), weights, counts)
        elif isinstance(stage, Chance):
            for after, factor in zip(stage.after, self._factors(stage), strict=True):
                self._spread(after, deals, weights * factor, counts)
        elif isinstance(stage, Branch | Choice):
            for after, factor, places in self._split(stage, self._taken(stage, deals)):
                self._spread(after, deals.some(places), weights[places] * factor, counts)
        elif term := self._summed.get(stage):
            totals = self._totals_of(term)
            for slots, sign in inclusions(term, len(deals.cards)):
                totals.owe(deals.cards[list(slots)], weights * sign)
        else:
            for column, ways, more in self._dealt(stage, deals):
                self._spread(stage.after[0], more, weights.take(column) * ways, counts)

    def _count(self, term: Term, places: Array, weights: Array, counts: Counter[Value]) -> None:
        values = self.evaluator.table(term).values
        sums = np.zeros(len(values), weights.dtype)
        np.add.at(sums, places, weights)
        counts.update({values[place]: int(sums[place]) for place in np.flatnonzero(sums)})

    # From a stage to the next

    def _taken(self, stage: Branch | Choice, deals: Deals) -> Array:
        """The number of the stage that each deal goes on to."""
        if isinstance(stage, Choice):
            options = self._options(stage, deals)
            return options.argmax(axis=0) if stage.rival == self._minimize else options.argmin(axis=0)  # type: ignore[no-any-return]
        places = self._results(stage, deals)
        taken = np.take(self.evaluator.table(stage.term).values, places)
        if taken.max() >= len(stage.after):
            raise Unsuited("the rules may fail, or depend on the order of a hand")
        return taken

    def _results(self, stage: Branch | Return, deals: Deals) -> Array:
        """The value of a stage's term in each deal. An example is kept of each that is new."""
        places, values = self.evaluator.values(stage.term, deals), self.evaluator.table(stage.term).values
        if self._seen.get(stage, 0) < len(values) and len(self.examples) < _MOST_EXAMPLES:
            self._seen[stage] = len(values)
            for at in distinct(places)[0]:
                cards = [self.evaluator.card_of(kind) for kind in deals.cards[:, at]]
                self.examples.setdefault(values[places[at]], Example(stage, cards))
        return places

    def _split(self, stage: Stage, taken: Array) -> Iterator[tuple[Stage, int, Array]]:
        for number, (after, factor) in enumerate(zip(stage.after, self._factors(stage), strict=True)):
            if len(places := np.flatnonzero(taken == number)):
                yield after, factor, places

    def _dealt(self, stage: Stage, deals: Deals) -> Iterator[tuple[Array, Array, Deals]]:
        """The deals with more cards, and for each the deal that it came from and its number of ways."""
        assert isinstance(stage, Deal)
        copies, is_first = self.evaluator.copies, not len(deals.cards)
        suits = self.suits if is_first else NO_SUITS
        expected = deals.expected * self.formula.labels.count_hands(stage.size) / factorial(len(suits))
        if most_ways(self._size, stage.size) >= WORD:
            raise Unsuited("there are too many deals")
        listing = self._listings.setdefault((stage.size, len(suits)), Listing(copies, stage.size, suits))
        shapes = self.shapes.get(stage)
        expected = shapes.count if shapes else expected
        for hands in shapes or listing:
            batches = [(np.zeros(len(hands.ways), np.intp), hands)]
            for column, more in batches if is_first else completions(copies, deals.cards, hands):
                self.deals += len(column)
                self._pause()
                yield column, more.ways, Deals(more.cards, expected)

    def _summed_term(self, stage: Deal, dealt: int) -> Term | None:
        """The term to take subset sums of, if this deal ends the game and some earlier cards are not read."""
        last = stage.after[0]
        if not isinstance(last, Return) or not set(range(dealt, dealt + stage.size)) <= set(last.term.slots):
            return None
        discards = dealt + stage.size - len(last.term.slots)
        return last.term if 0 < discards <= _MOST_DISCARDS and self._totals_of(last.term).fits() else None

    def _totals_of(self, term: Term) -> Totals:
        standard = self.formula.terms.standard(term)
        if standard not in self._totals:
            worth = partial(self._worth, self.evaluator.table(standard))
            self._totals[standard] = Totals(self.evaluator, standard, worth, self._dtype)
        return self._totals[standard]
