"""One way through the rules: what is dealt and decided along it. Every way together makes the formula."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from types import FrameType
from typing import Any, Literal, NoReturn

from deckodds.cards import effects
from deckodds.cards.dealer import DEALER
from deckodds.cards.deck import Deck, contents
from deckodds.cards.hand import Hand
from deckodds.cards.numbers import whole
from deckodds.cards.real import RealDealer
from deckodds.model.formulas import Branch, Chance, Choice, Stage, Term, Unsuited
from deckodds.tracing.formulas.cases import Cases
from deckodds.tracing.formulas.symbols import (
    Builder,
    Condition,
    Held,
    Item,
    Symbol,
    as_held,
    container,
    is_real,
)
from deckodds.tracing.formulas.unordered import Unordered

_MOST_STEPS = 1_000_000
_MOST_BRANCHES = 10_000
_FEW_DRAWS, _MOST_DRAWS = 3, 20

MakeStage = Callable[[tuple[Stage, ...]], Stage]


class Undecided(BaseException):
    """The play has come to a decision that its path does not cover."""

    def __init__(self, ways: int, make: MakeStage) -> None:
        self.ways, self.make = ways, make


class Split(BaseException):
    """An effect happens only under a condition, the argument. So plays must part there."""


@contextmanager
def impatience() -> Iterator[None]:
    """Give up on untouched rules that run on and on. The model can tell whether they would ever end."""
    steps_left, before = _MOST_STEPS, sys.gettrace()

    def count(frame: FrameType, event: str, _: object) -> Any:
        nonlocal steps_left
        steps_left -= 1
        if steps_left < 0:
            raise Unsuited("the rules run on too long")
        return count

    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(before)


class FaceDown(Symbol):
    """Cards dealt face down. Since nobody looks at them, they may as well stay in the deck until drawn."""

    def __init__(self, size: int) -> None:
        self.size = size


class _SetUpDealer(RealDealer):
    """Lets the rules make and change decks, and leaves nothing to chance."""

    def pick(self, *given: Any, **named: Any) -> NoReturn:
        raise Unsuited("an effect was not foreseen")

    choose = score = reveal = pick


class _Die(_SetUpDealer):
    def roll(self, faces: Sequence[Any], weights: Sequence[int]) -> int:
        self.faces, self.weights = faces, weights
        return 0


class Play:
    def __init__(self, builder: Builder, path: Sequence[int], splits: set[Term], is_brief: bool) -> None:
        self.builder, self._path, self._splits = builder, list(path), splits
        self._draws_left = _FEW_DRAWS if is_brief else _MOST_DRAWS
        self.deals_at_once = is_brief
        """Whether a loop that deals a hand counts as one draw. If its order matters, that fails."""
        self.is_first = not path
        self.is_in_real_order = True
        """Whether a real game's draws, rolls and choices are sure to come in the order that was traced."""
        self.since: list[int | Term] = []
        """Since the last decision: the size of each deal, and each check."""
        self.deck: dict[Any, int] = {}
        self.points: Any = 0
        self.slots = 0
        self._main: tuple[Deck, FaceDown] | None = None
        self._conditions: list[tuple[Term, bool]] = []
        self._decided: dict[Term, bool] = {}
        self._is_on_trial = False
        self._events: list[Literal["chance", "player", "rival", "size"]] = []
        """Who made each move so far, and when a pile was measured."""
        self._hands: list[tuple[Item, ...]] = []
        """The items of each hand, as it was dealt."""
        self._branches = 0

    @contextmanager
    def active(self) -> Iterator[None]:
        token = DEALER.set(_SetUpDealer())
        self.builder.pending, self.builder.is_setting_up = [{}], True
        try:
            yield
        finally:
            DEALER.reset(token)

    @property
    def cases(self) -> Cases:
        if not self.deck:
            raise Unsuited("nothing is drawn yet")
        cases: Cases = self.builder.cases or Cases(self.builder, self.deck)
        self.builder.cases = cases
        return cases

    def is_ambiguous(self, value: Any) -> bool:
        return type(value) is Term and self.cases.is_ambiguous(value, tuple(self._conditions))

    def in_each_case(self, term: Term, trace: Callable[[Any], Any]) -> Any:
        with self.on_trial():
            return self.cases.each(term, self.branch, trace)

    def branch(self, condition: Condition, yes: Callable[[], Any], no: Callable[[], Any]) -> Any:
        if (
            type(condition) is Term
            and condition in self._splits - self._decided.keys()
            and not self._conditions
        ):
            self._decided[condition] = bool(self._decide(2, partial(Branch, term=condition)))
        # To be inside a branch on the same term settles nothing: `cards[0]` and `cards[1]` may be one term.
        if type(condition) is bool or condition in self._decided:
            return yes() if self._decided.get(condition, condition) else no()  # type: ignore[arg-type]
        assert type(condition) is Term
        self._branches += 1
        if self._branches > _MOST_BRANCHES:
            raise Unsuited("there are too many ways through a function")
        self.builder.pause()

        def side(holds: bool, trace: Callable[[], Any]) -> Any:
            self._conditions.append((condition, holds))
            try:
                return trace()
            finally:
                self._conditions.pop()

        return self.builder.either(condition, partial(side, True, yes), partial(side, False, no))

    @contextmanager
    def on_trial(self) -> Iterator[None]:
        """For code that Python may run later, or less often, than it is traced. It must have no effects."""
        was_on_trial, self._is_on_trial = self._is_on_trial, True
        try:
            yield
        finally:
            self._is_on_trial = was_on_trial

    @contextmanager
    def in_no_order(self, held: Held) -> Iterator[None]:
        """For a round for each item. They are traced in one order only, that of the slots."""
        before = len(self._events)
        yield
        events = set(self._events[before:])
        if len(events) > 1:
            raise Unsuited("the order of a hand decides what is known or left in each round")
        if events - {"size"} and not any(held.items is hand for hand in self._hands):
            self.is_in_real_order = False

    @property
    def events(self) -> int:
        return len(self._events)

    def _check_in_turn(self) -> None:
        if self._is_on_trial:
            raise Unsuited("an effect may come later, or not at all")

    def _effect(self) -> None:
        self._check_in_turn()
        if self._conditions:
            raise Split(self._conditions[0][0])
        self.builder.is_setting_up = False
        if (check := self.builder.settle()) is not False:
            self.since.append(check)

    def _decide(self, ways: int, make: MakeStage) -> int:
        self._effect()
        if not self._path:
            raise Undecided(ways, make)
        self.since.clear()
        return self._path.pop(0)

    # The effects, as the rules call them

    def draw(self, pile: Deck | FaceDown, n: Any = None) -> Any:
        self._draws_left -= 1
        if self._draws_left < 0:
            raise Unsuited("there are too many draws")
        size = self._take(pile, 1 if n is None else n)
        cards = [self.builder.terms.slot(self.slots + place) for place in range(size)]
        self.slots += size
        self.since += [size] * (size > 0)
        self._hands.append(tuple(map(Item, cards)))
        return cards[0] if n is None else container(Hand, self._hands[-1], ordered=not cards)

    def deal(self, pile: Deck | FaceDown, n: Any) -> FaceDown:
        return FaceDown(self._take(pile, n))

    def size(self, pile: Deck | FaceDown) -> int:
        self._check_in_turn()
        self._events.append("size")
        return self._pile(pile).size if self._main else len(pile)  # type: ignore[arg-type]

    def _take(self, pile: Deck | FaceDown, n: Any) -> int:
        self._effect()
        self._events.append("chance")
        if not is_real(n) or whole(n, "The number of cards") > self._pile(pile).size:
            raise Unsuited("the number of cards depends on the deal, or is too large")
        self._pile(pile).size -= int(n)
        return int(n)

    def _pile(self, pile: Deck | FaceDown) -> FaceDown:
        if isinstance(pile, FaceDown):
            return pile
        if self._main is None:
            if not isinstance(pile._pile._owner, _SetUpDealer):  # type: ignore[attr-defined]
                raise Unsuited("the deck was made outside the rules")
            self.deck, self._main = contents(pile), (pile, FaceDown(len(pile)))
            if Hand in map(type, self.deck):
                raise Unsuited("a card is itself a hand")
            self.builder.values.trusted |= {id(card): card for card in self.deck}
        if pile is not self._main[0]:
            raise Unsuited("cards come from two decks")
        return self._main[1]

    def choose(self, options: Any, *, rival: Any = False) -> Any:
        held = as_held(options)
        if not (held and held.items and held.is_certain and is_real(rival)):
            raise Unsuited("the options depend on the deal")
        self._events.append("rival" if rival else "player")
        return held.items[
            self._decide(len(held.items), partial(Choice, options=held, rival=bool(rival)))
        ].value

    def roll(self, faces: Any) -> Any:
        if not is_real(faces) or type(faces) is Unordered:
            raise Unsuited("the faces depend on the deal")
        self._effect()
        self._events.append("chance")
        die = _Die()
        token = DEALER.set(die)
        effects.roll(faces)
        DEALER.reset(token)
        return die.faces[
            self._decide(
                len(die.faces), partial(Chance, options=as_held(list(die.faces)), weights=tuple(die.weights))
            )
        ]

    def score(self, points: Any) -> None:
        self._check_in_turn()
        builder = self.builder
        if is_real(points):
            points = effects.points_of(points)
        else:
            points = builder.apply(builder.code(effects.points_of), points)
        for condition, holds in reversed(self._conditions):
            points = builder.select(condition, *((points, 0) if holds else (0, points)))
        is_known = is_real(points) and is_real(self.points)
        self.points = self.points + points if is_known else builder.run("_0 + _1", self.points, points)
