"""What the engine is ignoring so far.

At first all cards are of one kind, and hands, sets, and the lists and dicts in variables have no order.
When the rules do anything that could tell the difference, the abstraction is refined and the work starts
again. So an answer comes only from tables in which nothing ignored was ever looked at.
"""

import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal, NoReturn

from deckodds.cards.likeness import (
    are_alike_if_equal,
    check_unchanged,
    false_copy,
    is_hashable,
    state_of,
    strict,
)
from deckodds.cards.real import unhashable
from deckodds.compiler.blame import current_place
from deckodds.model.decks import Partition
from deckodds.model.effects import Place
from deckodds.tracing.schemes import Holder, Scheme
from deckodds.tracing.signals import Refine, Refusal
from deckodds.tracing.values import is_equal_only_to_itself, is_plain, is_totally_ordered

Reductions = Literal["all", "kinds", "none"]
Kind = tuple[int, ...]
Site = tuple[str, int, int, bool]
"""Where a container is made: a file, a line and a column, and whether its items are new piles."""

Origin = tuple[Literal["hand", "site", "sets", "map", "summary"], Any]
"""Why an order is unknown: hands of some size, containers from a site, all sets, a map from a site, or the
summary in a variable."""
SETS: Origin = "sets", None

_MOST_BATCHES = 1000


class Abstraction:
    def __init__(self, reductions: Reductions, known: Mapping[int, Any]) -> None:
        self.reductions = reductions
        self.cards: list[Any] = []
        """Every card that has been in a deck. Elsewhere they go by their numbers in this list."""
        self.members: list[Kind] = []
        self.keys: dict[int, Any] = {}
        """For each card, the value that the rules compare between cards."""
        self.ordered = False
        self.maps: dict[Site, type] = {}
        """The sites whose sets, dicts or lists are keyed by keys, and are kept beside the decks."""
        self.held_maps: set[Site] = set()
        """Those that cannot be kept there, since their values are collections or their keys are read."""
        self.real_maps: set[Site | None] = set()
        """The sites that must not make maps. `None` stands for those made straight from stand-ins."""
        self.schemes: dict[Holder, Scheme] = {}
        """The variables whose collections are kept as summaries."""
        self.unsummarised: dict[Holder, int] = {}
        """Those that could not be, each with how many kinds there were. With more, it is tried again."""
        self.may_summarise = reductions != "none"
        self.keeps_order = reductions == "none"
        self.in_order = sys.maxsize if self.keeps_order else 1
        """Hands of up to this many cards keep the order in which they were drawn."""
        self.order_read_at: Place | None = None
        self.ordered_sites: set[Site] = set()
        self.ordered_sets = self.keeps_order
        self.merges = True
        """Whether games that come to the same variables may be treated as one. If not, each is replayed."""
        self.has_secrets = False
        self.scored_tally: str | None = None
        """A count that the rules return, and that is kept in the score."""
        self.tally_has_limit = self.may_score_tally = self.is_tally_exact = True
        self.texts: set[tuple[str, bool]] = set()
        """The texts that cards were compared with, each with whether that was the whole card."""
        self.floats_add_exactly = True
        """Whether halves and the like, as floats, have met no number that would be rounded to add to them."""
        self._has_terms: set[bool] = set()
        self.version = 0
        self.known = known
        self._numbers: dict[Hashable, int] = {}
        self._batches = 0
        self._changeable: list[tuple[Any, Any]] = []
        self._firm: list[Kind] = []
        """The kinds to go back to if the present key turns out to be of no use."""
        self._index()

    def _index(self) -> None:
        self.kinds = len(self.members)
        self.kind_of = {card: kind for kind, members in enumerate(self.members) for card in members}
        self.keyed = tuple(len({self.keys.get(card) for card in members}) > 1 for members in self.members)
        keys = {card: key for card, key in self.keys.items() if self.keyed[self.kind_of[card]]}
        values: list[Any] = sorted(set(keys.values())) if self.ordered else list(dict.fromkeys(keys.values()))
        self.key_numbers = {value: number for number, value in enumerate(values)}
        self.key_of = {card: self.key_numbers[key] for card, key in keys.items()}

    def partition(self) -> Partition:
        keys, only_sets = len(self.key_numbers), set(self.maps.values()) == {set}
        has_maps = bool(self.maps and keys)
        return Partition(self.kind_of, self.key_of, self.keyed, keys, self.ordered, has_maps, only_sets)

    def changed(self) -> NoReturn:
        self.version += 1
        self._index()
        if self.keys and 2 * len(self.key_numbers) <= len(set(self.keys.values())):
            # Most of its values are told apart anyway. Other keys that gave way to it get another chance.
            self.members = self._firm = _divided(self._firm, self.keys)
            self._set_keys({}, ordered=False)
            self._index()
        raise Refine

    def _set_keys(self, keys: dict[int, Any], ordered: bool) -> None:
        self.keys, self.ordered, self.maps, self.held_maps = keys, ordered, {}, set()

    # The cards

    def number(self, card: Any) -> int | None:
        return self._numbers.get(strict(card))

    def numbers(self, cards: Sequence[Any]) -> list[int]:
        """The number of each card. Cards not met before become a new kind."""
        try:
            keys = [strict(card) for card in cards]
            hash(tuple(keys))
        except TypeError:
            raise unhashable(next(card for card in cards if not is_hashable(card))) from None
        twins: dict[Any, Any] = {}
        for card, key in zip(cards, keys, strict=True):
            if key not in self._numbers:
                self._check_lasting(card)
            _check_copy(twins.setdefault(card, card), card)
        first, numbers = len(self.cards), []
        for card, key in zip(cards, keys, strict=True):
            numbers.append(self._numbers.setdefault(key, len(self.cards)))
            if numbers[-1] < len(self.cards):
                _check_copy(self.cards[numbers[-1]], card)
                continue
            self.cards.append(card)
            if not is_plain(card):
                self._changeable.append((card, state_of(card)))
        if len(self.cards) > first:
            self._batches += 1
            new = range(first, len(self.cards))
            kinds = [(card,) for card in new] if self.reductions == "none" else [tuple(new)]
            self.members, self._firm = self.members + kinds, self._firm + kinds
            self.changed()
        return numbers

    def _check_lasting(self, card: Any) -> None:
        if self._batches >= _MOST_BATCHES:
            raise Refusal("The decks keep getting cards that were never seen before, without end.")
        if card is None or id(card) in self.known:
            return
        kind = type(card)
        if is_equal_only_to_itself(card):
            raise Refusal(
                f"A {kind.__name__} is equal only to itself, so it cannot be a card. "
                "Use Card(...), a NamedTuple or @dataclass(frozen=True)."
            )
        if self._batches > 3 and id(kind) not in self.known and kind.__module__ != "builtins":
            twins = {type(other) for other in self.cards if type(other).__qualname__ == kind.__qualname__}
            if len(twins - {kind}) > 2:
                raise Refusal(f"The class {kind.__name__} is made anew in each game. Define it outside.")

    def check_unchanged(self) -> None:
        if self._changeable:
            check_unchanged(self._changeable)

    # Refinements. Each raises `Refine`.

    def split(self, kind: int, labels: Iterable[Hashable]) -> NoReturn:
        """Tell apart the cards of a kind that have different labels."""
        self.divide(dict(zip(self.members[kind], labels, strict=True)))

    def divide(self, labels: Mapping[int, Hashable]) -> NoReturn:
        divided = _divided(self.members, labels)
        assert len(divided) > len(self.members)
        self.members = divided
        self.changed()

    def drop_keys(self) -> NoReturn:
        self.divide(self.keys)

    def single_out(self, key: int) -> NoReturn:
        """Tell the cards with one key from the rest."""
        self.divide({card: True for card, other in self.key_of.items() if other == key})

    def compare(self, first: Mapping[int, Any], second: Mapping[int, Any], ordered: bool) -> NoReturn:
        """Make it possible to compare these values of some cards with those of others."""
        both = {**first, **second}
        # Values such as 0.0 and -0.0 would be one key, and yet the rules could tell them apart.
        are_keys = self.reductions == "all" and _agree(first, second) and are_alike_if_equal(both.values())
        if are_keys and (not ordered or _sortable(both)):
            merged = self.keys | both
            if _agree(self.keys, both) and (not (ordered or self.ordered) or _sortable(merged)):
                self.keys, self.ordered = merged, ordered or self.ordered
                self.changed()
            if len(set(both.values())) > len(set(self.keys.values())):
                # There is one key only, and the one with more values saves more.
                self.members = _divided(self.members, self.keys)
                self._set_keys(both, ordered)
                self.changed()
        self.divide({card: (strict(first.get(card)), strict(second.get(card))) for card in both})

    def hold_map(self, site: Site) -> NoReturn:
        """Keep the maps from a site among the variables."""
        self.maps.pop(site, None)
        self.held_maps.add(site)
        self.changed()

    def do_without_keys(self) -> None:
        """Allow kinds alone from now on."""
        if self.reductions == "all":
            self.reductions = "kinds"
            if self.keys:
                self.members = self._firm = _divided(self.members, self.keys)
                self._set_keys({}, ordered=False)
                self.changed()

    def do_without_summaries(self) -> None:
        """Keep the items of every collection from now on."""
        self.may_summarise = False
        if self.schemes:
            self.schemes = {}
            self.changed()

    def tell_all_apart(self) -> None:
        """Give the rules real cards from now on."""
        was_reduced, self.reductions = self.kinds < len(self.cards), "none"
        if was_reduced:
            self.members = self._firm = [(card,) for card in range(len(self.cards))]
            self._set_keys({}, ordered=False)
            self.changed()

    def keep_order(self, origin: Origin) -> NoReturn:
        """The rules read an order that was being ignored."""
        match origin:
            case "hand", size:
                self.in_order, self.order_read_at = size, current_place()
            case "site", site:
                self.ordered_sites.add(site)
            case "map", site:
                self.real_maps.add(site)
                self.maps.pop(site, None)
                self.held_maps.discard(site)
            case "summary", holder:
                self.unsummarised[holder] = self.kinds
                self.schemes.pop(holder, None)
            case _:
                self.ordered_sets = True
        self.changed()

    def note_term(self, is_float: bool) -> None:
        """A sum has a float that adds exactly, or else a number that no such float can hold, like a third."""
        self._has_terms.add(is_float)
        if len(self._has_terms) == 2 and self.floats_add_exactly:
            self.floats_add_exactly = False
            self.changed()

    def keep_secrets(self) -> None:
        """Some event is not seen by both sides. A mark would tell a side how hidden cards compare."""
        self.do_without_summaries()
        if not self.has_secrets:
            self.has_secrets = True
            self.do_without_keys()
            self.changed()

    def replay_each_game(self) -> None:
        """Give up every shortcut: each sequence of real cards is played from the start."""
        self.do_without_summaries()
        if self.merges:
            self.merges, self.keeps_order, self.in_order, self.scored_tally = False, True, sys.maxsize, None
            self.tell_all_apart()
            self.changed()

    def trust_less(self) -> None:
        """Give up one more shortcut, if there is one left."""
        self.do_without_summaries()
        if not self.keeps_order:
            self.keeps_order = self.ordered_sets = True
            self.in_order = sys.maxsize
            self.changed()
        self.tell_all_apart()
        self.replay_each_game()


def _check_copy(first: Any, second: Any) -> None:
    if first is not second and (problem := false_copy(first, second)):
        raise Refusal(problem)


def _divided(kinds: list[Kind], labels: Mapping[int, Hashable]) -> list[Kind]:
    parts: dict[Hashable, list[int]] = {}
    for kind, members in enumerate(kinds):
        for card in members:
            parts.setdefault((kind, card in labels, labels.get(card)), []).append(card)
    return sorted(map(tuple, parts.values()))


def _agree(first: Mapping[int, Any], second: Mapping[int, Any]) -> bool:
    return all(first[card] == second[card] for card in first.keys() & second.keys())


def _sortable(keys: Mapping[int, Any]) -> bool:
    try:
        return all(map(is_totally_ordered, sorted(keys.values())))
    except (TypeError, AttributeError):
        return False
