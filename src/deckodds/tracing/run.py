"""One run of the rules in the engine: its dealer answers from a script, and stops them where that ends."""

import gc
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from deckodds.cards.dealer import DEALER, Copies, Dealer, Pile
from deckodds.cards.hand import Hand, cards_in
from deckodds.cards.likeness import strict
from deckodds.model.effects import Choose, Count, Effect, Entries, Get, Lap, Points, Reveal, Roll
from deckodds.tracing.abstraction import SETS, Origin, Site
from deckodds.tracing.piles import Pool, TracedPile
from deckodds.tracing.signals import Endless, Strayed, Waiting
from deckodds.tracing.standin import Mark, StandIn
from deckodds.tracing.values import DICT_VIEWS, is_plain

if TYPE_CHECKING:
    from deckodds.tracing.tracer import Tracer

Script = tuple[tuple[Effect, Hashable], ...]
"""The effects of a step so far, with their answers."""

MOST_ROUNDS = 3_000_000
_EMPTY = ()


class Unlisted:
    """A value of the engine's own whose order or identity is unknown. Only hooks may look into one."""

    __slots__ = ()
    origin: Origin

    def items_in_any_order(self) -> list[Any]:
        raise NotImplementedError


class Run(Dealer):
    def __init__(self, tracer: "Tracer", script: Script, pools: int) -> None:
        self.tracer, self.abstraction, self.views = tracer, tracer.abstraction, tracer.views
        self.checked_names = tracer.checked_names
        self.marks: list[Mark] = []
        self.pools = pools
        """How many pools there are."""
        self.points: Points = 0
        self.unanswered = list(reversed(script))
        self.waiting_for: Effect | None = None
        self.offered: Sequence[Any] = ()
        """The options or faces of the latest choice or roll."""
        self.acts = self.rounds = 0
        """How many things were done to the game, and how many rounds of loops since the last answer."""
        self.foreign = 0
        """How many calls are under way to code that must be given real values."""
        self.traversing: list[Origin] = []
        """The unordered containers that are being gone through."""
        self.entries: dict[tuple[Pool, Mark], int] = {}
        self.consulted: dict[tuple[int, int, int | None], None] = {}
        """The totals of summaries that were read: a register, a place in its totals and, if the rules asked
        only whether the total is over some number, that number."""
        self.summaries: dict[int, Any] = {}
        """By id, the lists and sets that are to be saved as summaries."""
        self.frozen_summaries: dict[int, tuple[Any, Any]] = {}
        """By id, the frozen form of each summary that was saved, with that summary."""
        self.written: Sequence[Any] = ()
        """The frozen forms that the run ended by writing."""
        self.sites: dict[int, tuple[Site, Any]] = {}
        """Where containers were made, by their ids. Like `_unordered`, it keeps them alive."""
        self._unordered: dict[int, tuple[Origin, Any]] = {}
        self.iterated: dict[int, Any] = {}
        """The containers that an iterator may be going through, and that must keep their order."""
        self.passed: dict[int, Any] = {}
        """The same for comprehensions, which are over by the time that variables are saved."""

    def ask(self, effect: Effect) -> Any:
        self.acts += type(effect) not in (Count, Get, Entries) or getattr(effect, "shown", False)
        if not self.unanswered:
            # A `finally` clause may ask again on the way out.
            self.waiting_for = self.waiting_for or effect
            raise Waiting
        recorded, answer = self.unanswered.pop()
        if recorded != effect:
            raise Strayed
        # What was scored before this answer belongs to the edge before.
        self.points = 0
        return answer

    def tick(self) -> None:
        self.rounds += 1
        if not self.rounds % 65_536:
            self.tracer.pause()
        if self.rounds > MOST_ROUNDS:
            raise Endless

    # Order

    def origin_of(self, value: Any) -> Origin | None:
        """Why the order of a container's items is unknown, if it is."""
        kind = type(value)
        if kind in DICT_VIEWS:
            return self.origin_of(gc.get_referents(value)[0])
        if isinstance(value, Unlisted):
            return value.origin
        origin = self.flag_of(value)
        if origin is None and (kind is set or kind is frozenset) and not self.abstraction.ordered_sets:
            origin = None if id(value) in self.tracer.lasting else SETS
        return None if origin is None or (hasattr(kind, "__len__") and len(value) < 2) else origin

    def flag_of(self, value: Any) -> Origin | None:
        flagged = self._unordered.get(id(value))
        return flagged[0] if flagged else self.tracer.constants.origins.get(id(value))

    def unordered(self, value: Any, origin: Origin | None) -> Any:
        """Note that the order of a container is unknown, unless `origin` is `None`."""
        if origin is not None and value is not _EMPTY:
            if id(value) in self.iterated or id(value) in self.passed or id(value) in self.tracer.lasting:
                self.keep_order(origin)
            self._unordered[id(value)] = origin, value
        return value

    def sorted(self, value: list[Any]) -> None:
        self._unordered.pop(id(value), None)

    def keep_order(self, origin: Origin) -> NoReturn:
        self.abstraction.keep_order(origin)

    def site_of(self, value: Any) -> Site | None:
        return self.sites.get(id(value), (None,))[0]

    # Effects

    def pile(self, cards: Copies) -> Pile:
        return TracedPile.of(self, cards)

    def new_pool(self) -> Pool:
        self.pools += 1
        return Pool(self.pools - 1)

    def mark(self, region: int) -> Mark:
        """The mark of a region, which is new if the region is even. `number_marks` must follow."""
        if region % 2:
            return self.marks[region // 2]
        self.marks.append(Mark(region / 2 - 0.5))
        return self.marks[-1]

    def number_marks(self) -> None:
        self.marks.sort(key=lambda mark: mark.index)
        for index, mark in enumerate(self.marks):
            mark.index = index

    def viewer(self) -> Any:
        if self.seen_by != "both":
            self.abstraction.keep_secrets()
        return self.seen_by

    def choose(self, options: Sequence[Any], rival: bool) -> int:
        # Options that are alike, as the subsets of a hand often are, are offered once.
        # With secrets all are offered, since a side knows how many it had.
        keys = [None if self.abstraction.has_secrets else self._likeness(option) for option in options]
        firsts: dict[Hashable, int] = {}
        for place, key in enumerate(range(len(keys)) if None in keys else keys):
            firsts.setdefault(key, place)
        places = list(firsts.values())
        self.offered = [options[place] for place in places]
        return places[self.ask(Choose(len(places), rival, self.viewer()))]

    def _likeness(self, option: Any) -> Hashable:
        if type(option) is str or type(option) is int:
            return option if self.abstraction.merges else None
        if type(option) is not Hand or StandIn in map(type, cards := cards_in(option)):
            return None
        if not all(map(is_plain, cards)) or not (len(cards) < 2 or self.origin_of(option)):
            return None
        return frozenset(Counter(map(strict, cards)).items()) if self.abstraction.merges else None

    def roll(self, faces: Sequence[Any], weights: Sequence[int]) -> int:
        self.offered = faces
        return self.ask(Roll(tuple(weights), self.viewer()))

    def reveal(self, value: Hashable) -> None:
        self.abstraction.keep_secrets()
        self.ask(Reveal(value, self.seen_by))

    def score(self, points: Points) -> None:
        self.acts += 1
        if self.tracer.program.game.rules.long_run:
            self.ask(Lap())
        if not self.waiting_for:
            self.points += points.numerator if points.denominator == 1 else points

    def known_cards(self) -> Iterable[Any]:
        return self.abstraction.cards


current: Any = DEALER.get
"""The run in progress."""
