"""A game of whole hands as a formula: a tree of deals and choices, with terms over the cards dealt.

The cards of a play fill numbered *slots*, in the order of their dealing. A *term* is the card in a slot, or a
function of other terms. So `sorted(card.rank for card in deck.draw(3))` is

    sorted(bag(rank(slot 0), rank(slot 1), rank(slot 2)))

where `bag` is *symmetric*: the order of its arguments means nothing. Values go by number, and functions are
tables that fill as they are read. A function never raises: a failure is a value like any other.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Any, Literal, NamedTuple

Value = int
Reads = Literal["all", "set", "shape"]
"""What matters of some values: everything, only which of them occur, or only how often each does."""


class Unsuited(BaseException):
    """The game has no formula, or none that can be solved. It is no `Exception`, lest the rules catch it."""


class Function(ABC):
    symmetric = False
    reads: Reads = "all"
    """Of its arguments. It is less than all only if it is symmetric."""

    def __init__(self) -> None:
        self.at: Callable[..., Value] = cache(self.work_out)
        """Its value for some arguments."""

    @abstractmethod
    def work_out(self, *arguments: Value) -> Value: ...

    def precedence(self, values: Sequence[Value]) -> Sequence[Value] | None:
        """The values in such an order that the function gives the last of its arguments, if there is one."""
        return None

    def takes(self, first: Value) -> int | None:
        """The place of the argument that it gives back, if its first argument settles that."""
        return None


class Constant(Function):
    def __init__(self, value: Value) -> None:
        super().__init__()
        self.value = value

    def work_out(self, *arguments: Value) -> Value:
        return self.value


@dataclass(frozen=True, eq=False, slots=True)
class Term:
    function: Function | None
    """`None` for the card in a slot."""
    arguments: tuple["Term", ...]
    slots: tuple[int, ...]
    """The slots that it reads, ascending."""
    number: int
    depth: int = 0

    @property
    def constant(self) -> Value:
        """The value of a term that reads no slot."""
        assert isinstance(self.function, Constant)
        return self.function.value


def evaluate(term: Term, cards: Sequence[Value]) -> Value:
    """The value of a term in one deal."""

    @cache
    def value(term: Term) -> Value:
        return term.function.at(*map(value, term.arguments)) if term.function else cards[term.slots[0]]

    return value(term)


class Terms:
    """Keeps one of each term, so that terms compare by identity."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Term] = {}
        self._renamed: dict[tuple[Term, tuple[int, ...]], Term] = {}
        self.constant: Callable[[Value], Term] = cache(lambda value: self.apply(Constant(value), ()))

    def __len__(self) -> int:
        return len(self._made)

    def slot(self, slot: int) -> Term:
        return self._made.setdefault(slot, Term(None, (), (slot,), len(self._made)))

    def apply(self, function: Function, arguments: Sequence[Term]) -> Term:
        given = tuple(sorted(arguments, key=lambda term: term.number) if function.symmetric else arguments)
        if (function, given) not in self._made:
            slots = tuple(sorted({slot for term in given for slot in term.slots}))
            depth = 1 + max((term.depth for term in given), default=0)
            self._made[function, given] = Term(function, given, slots, len(self._made), depth)
        return self._made[function, given]

    def renamed(self, term: Term, names: Mapping[int, int]) -> Term:
        """The same term over other slots."""
        slots = tuple([names.get(slot, slot) for slot in term.slots])
        if slots == term.slots:
            return term
        if term.function is None:
            return self.slot(slots[0])
        if (term, slots) not in self._renamed:
            arguments = [self.renamed(argument, names) for argument in term.arguments]
            self._renamed[term, slots] = self.apply(term.function, arguments)
        return self._renamed[term, slots]

    def standard(self, term: Term) -> Term:
        """The same term over the slots from 0 up."""
        return self.renamed(term, {slot: place for place, slot in enumerate(term.slots)})

    def can_swap(self, term: Term, first: int, second: int) -> bool:
        return self.renamed(term, {first: second, second: first}) is term

    def groups(self, term: Term) -> list[list[int]]:
        """The slots of a term, in groups whose cards can change places without changing it."""
        groups: list[list[int]] = []
        for slot in term.slots:
            for group in groups:
                if self.can_swap(term, slot, group[0]):
                    group.append(slot)
                    break
            else:
                groups.append([slot])
        return groups


@dataclass(frozen=True, eq=False)
class Stage:
    after: tuple["Stage", ...]
    """The stages that may come next."""

    def walk(self) -> Iterator["Stage"]:
        yield self
        for stage in self.after:
            yield from stage.walk()


@dataclass(frozen=True, eq=False)
class Deal(Stage):
    """Fills the next slots. Nothing after it depends on the order of these cards."""

    size: int


@dataclass(frozen=True, eq=False)
class Fork(Stage):
    options: Any
    """The options or the faces. Only the tracing looks at this."""


@dataclass(frozen=True, eq=False)
class Choice(Fork):
    rival: bool


@dataclass(frozen=True, eq=False)
class Chance(Fork):
    weights: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Branch(Stage):
    """Goes on to the stage that the term's value numbers. Any other value is a failure."""

    term: Term


@dataclass(frozen=True, eq=False)
class Return(Stage):
    term: Term


class Ending(NamedTuple):
    outcome: Hashable
    points: Fraction | int


@dataclass(frozen=True)
class Formula:
    start: Stage
    terms: Terms
    deck: Mapping[Value, int]
    """The copies of each card, before the first deal."""
    ending: Callable[[Value], Ending]
    """What the value of a `Return` stands for. Raises `Unsuited` for a failure."""

    @cached_property
    def roots(self) -> list[Term]:
        return [stage.term for stage in self.start.walk() if isinstance(stage, Branch | Return)]

    @cached_property
    def labels(self) -> "Labels":
        return Labels(self)

    def count_deals(self, stage: Stage, without: Container[Stage] = ()) -> int:
        """About how many deals must be listed to value a stage, if some of the deals in it need none."""
        counts = [self.count_deals(after, without) for after in stage.after] or [1]
        if isinstance(stage, Deal) and stage not in without:
            return self.labels.count_hands(stage.size) * counts[0]
        return max(counts) if isinstance(stage, Branch) else sum(counts)


class Labels:
    """A *label* is a term that reads one card. Cards with the same labels throughout are of one *kind*."""

    def __init__(self, formula: Formula) -> None:
        self._terms, self._cards = formula.terms, list(formula.deck)
        self.read_by, self.on_each_card = cache(self._read_by), cache(self._on_each_card)
        self.all = list(dict.fromkeys(label for root in formula.roots for _, label in self.read_by(root)))
        kinds: dict[tuple[Value, ...], int] = {}
        looks = zip(self._cards, *map(self.on_each_card, self.all), strict=True)
        self.kind_of = {look[0]: kinds.setdefault(look[1:], len(kinds)) for look in looks}
        self.copies = [0] * len(kinds)
        for card, kind in self.kind_of.items():
            self.copies[kind] += formula.deck[card]
        self.count_hands = cache(partial(count_hands, self.copies))

    def _read_by(self, term: Term) -> dict[tuple[int, Term], None]:
        """The labels under a term, each in standard form and with its slot."""
        if len(term.slots) == 1:
            return {(term.slots[0], self._terms.standard(term)): None}
        return {found: None for argument in term.arguments for found in self.read_by(argument)}

    def _on_each_card(self, label: Term) -> Sequence[Value]:
        if label.function is None:
            return self._cards
        if not label.arguments:
            return [label.function.at()] * len(self._cards)
        return list(map(label.function.at, *map(self.on_each_card, label.arguments)))


def count_hands(copies: Sequence[int], size: int) -> int:
    """How many different hands there are."""
    counts = [1] + [0] * size
    for most in copies:
        counts = [sum(counts[max(0, total - most) : total + 1]) for total in range(size + 1)]
    return counts[size]
