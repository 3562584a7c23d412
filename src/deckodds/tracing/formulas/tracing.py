"""The formula of a game, made of every way through its rules."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import is_dataclass
from typing import Any

from deckodds.compiler.game import Game
from deckodds.compiler.objective import fields_of, outcome_of
from deckodds.errors import TooLargeError
from deckodds.model.formulas import (
    Branch,
    Deal,
    Ending,
    Fork,
    Formula,
    Return,
    Stage,
    Term,
    Unsuited,
    Value,
    evaluate,
)
from deckodds.tracing.formulas.play import Play, Split, Undecided
from deckodds.tracing.formulas.statements import Frame
from deckodds.tracing.formulas.symbols import Bindings, Builder, Held, as_held
from deckodds.tracing.formulas.unordered import NeedsOrder, Unordered

_FEW_PLAYS, _MOST_PLAYS = 150, 1000
_MOST_SPLITS = 16


class Tracing:
    """The formula of a game. Raises `Unsuited` if it has none or, being `brief`, no short one."""

    def __init__(self, game: Game, pause: Callable[[], None], brief: bool = False) -> None:
        self._game, self._builder = game, Builder(pause)
        self.is_in_real_order = True
        """If not, the formula has the right value, but cannot tell what a real choice is about."""
        self._splits: set[Term] = set()
        self._deck: dict[Value, int] = {}
        self._plays_left, self._is_brief = _FEW_PLAYS if brief else _MOST_PLAYS, brief
        start = None
        while start is None:
            try:
                start = self._stage(())
            except Split as split:
                self._splits.add(split.args[0])
                if brief or len(self._splits) > _MOST_SPLITS:
                    raise Unsuited("what is drawn depends too much on the deal") from None
        if not self._deck:
            raise Unsuited("no card is drawn")
        self.formula = Formula(start, self._builder.terms, self._deck, self._ending)

    def number(self, card: Any) -> Value:
        return self._builder.values.number(card)

    def card(self, number: Value) -> Any:
        return self._builder.values.reals[number]

    def way_for(self, fork: Fork, option: Any, place: int | None, cards: Sequence[Value]) -> int:
        """The way that a real option or face takes. Those made from a hand may come in another order."""
        held: Held = fork.options
        if held.ordered and place is not None:
            return place
        for way, item in enumerate(held.items):
            if self._fits(item.value, option, cards):
                return way
        raise Unsuited("a real option is not among those traced")

    def _fits(self, traced: Any, real: Any, cards: Sequence[Value]) -> bool:
        if type(traced) is Term:
            return evaluate(traced, cards) == self.number(real)
        if type(traced) is not Held:
            return bool(type(traced) is type(real) and traced == real)
        if traced.descending is not None and type(real) is traced.kind:
            value = evaluate(self._builder.term(traced), cards)
            return self.number(real) in self._builder.values.eithers.get(value, [value])
        held = as_held(real)
        if held is None or held.kind is not traced.kind:
            return False
        left = [item.value for item in held.items]
        for value, present, _ in traced.items:
            if present is True or evaluate(self._builder.term(present), cards):
                fitting = [
                    at
                    for at, part in enumerate(left[:1] if traced.ordered else left)
                    if self._fits(value, part, cards)
                ]
                if not fitting:
                    return False
                del left[fitting[0]]
        return not left

    def _ending(self, value: Value) -> Ending:
        if not self._builder.values.is_plain(value):
            raise Unsuited("the rules may fail, or depend on the order of a hand")
        result, points = self._builder.values.reals[value]
        return Ending(outcome_of(result), points)

    def _stage(self, path: tuple[int, ...]) -> Stage:
        """The stage after these decisions."""
        self._plays_left -= 1
        self._builder.pause()
        if self._plays_left < 0:
            raise Unsuited("there are too many ways through the rules")
        play = Play(self._builder, path, self._splits, self._is_brief)
        try:
            stage: Stage = Return((), self._trace(play))
        except Undecided as fork:
            stage = fork.make(tuple(self._stage((*path, way)) for way in range(fork.ways)))
        self.is_in_real_order &= play.is_in_real_order
        deck = {self.number(card): copies for card, copies in play.deck.items()}
        if deck and self._deck not in ({}, deck):
            raise Unsuited("the deck depends on the play")
        self._deck = self._deck or deck
        dealt = play.slots
        for step in reversed(play.since):
            stage = Branch((stage,), step) if type(step) is Term else self._deal(step, dealt, stage)
            dealt -= step if type(step) is int else 0
        return stage

    def _deal(self, size: Any, dealt: int, after: Stage) -> Stage:
        """A deal that ends at slot `dealt`. It is one with the next, if nothing tells their cards apart."""
        terms = [stage.term for stage in after.walk() if isinstance(stage, Branch | Return)]
        swap = {dealt - 1: dealt, dealt: dealt - 1}
        if isinstance(after, Deal) and all(self._builder.terms.renamed(term, swap) is term for term in terms):
            return Deal(after.after, size + after.size)
        return Deal((after,), size)

    def _trace(self, play: Play) -> Term:
        builder = self._builder
        try:
            with play.active():
                source = builder.compiler.source(self._game.rules.function)
                arguments, named = self._game.arguments()
                frame = Frame(play, source, source.tree, Bindings(), frozenset())
                result = frame.enter(self._game.rules.function, *arguments, **named)
                return builder.term(
                    builder.finished(builder.apply(builder.code(_ended), result, play.points))
                )
        except (TooLargeError, MemoryError):
            raise
        except (Exception, NeedsOrder) as error:
            raise Unsuited(f"the rules raise {error!r}") from error


def _ended(result: Any, points: Any) -> tuple[Any, Any]:
    return _settled(result), points


def _settled(value: Any) -> Any:
    """A result with no `Unordered` in it. The order of a set or a dict is no part of an outcome."""
    if type(value) is Unordered:
        value = value.inner if isinstance(value.inner, set | frozenset | dict) else value.in_order()
    if type(value) in (dict, Counter):
        return {key: _settled(part) for key, part in sorted(value.items(), key=lambda pair: repr(pair[0]))}
    if type(value) in (set, frozenset):
        return type(value)(map(_settled, value))
    if is_dataclass(type(value)):
        value = copy(value)
        for name, part in fields_of(value).items():
            object.__setattr__(value, name, _settled(part))
    if isinstance(value, list | tuple):
        parts = map(_settled, value)
        return value._make(parts) if hasattr(value, "_make") else tuple(parts)
    return value
