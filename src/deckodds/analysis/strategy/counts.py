"""What a player who counts cards knows about a deck."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

from deckodds.analysis.strategy.words import Cell, attributes_of, is_number, name_of_cards
from deckodds.cards.names import face_of
from deckodds.model.decks import Decks, DeckState, Places
from deckodds.tracing.abstraction import Abstraction
from deckodds.tracing.standin import StandIn
from deckodds.tracing.values import is_plain

_SIDES = ("higher than", "lower than", "level with")


class Counts:
    def __init__(self, abstraction: Abstraction) -> None:
        self._abstraction = abstraction
        self.names = [self._name([kind]) for kind in range(abstraction.kinds)]
        self.groups: dict[str, dict[str, list[int]]] = {}
        """For each attribute, the kinds that each of its values stands for."""
        for attribute in dict.fromkeys(name for card in abstraction.cards for name in attributes_of(card)):
            if len(groups := self._grouped(attribute)) > 1:
                self.groups[attribute] = {self._name(kinds): kinds for kinds in groups}
        self.groups[""] = {name: [kind] for kind, name in enumerate(self.names)}
        ranks = {number: getattr(card, "rank", card) for number, card in enumerate(abstraction.cards)}
        self._keys = (
            abstraction.keys
            if abstraction.ordered
            else {card: at for card, at in ranks.items() if is_number(at)}
        )
        self._spans = [self._span(members) for members in abstraction.members]
        self.sides = _sides(abstraction)

    def _name(self, kinds: list[int]) -> str:
        abstraction = self._abstraction
        return name_of_cards(
            [abstraction.cards[card] for kind in kinds for card in abstraction.members[kind]],
            abstraction.cards,
        )

    def _grouped(self, attribute: str) -> list[list[int]]:
        """The kinds by their values of an attribute; none, if those overlap."""
        abstraction, groups = self._abstraction, dict[frozenset[Any], list[int]]()
        for kind, members in enumerate(abstraction.members):
            values = frozenset(attributes_of(abstraction.cards[card]).get(attribute) for card in members)
            groups.setdefault(values, []).append(kind)
        return list(groups.values()) if sum(map(len, groups)) == len(frozenset().union(*groups)) else []

    def _span(self, cards: Any) -> tuple[Any, Any] | None:
        keys = [self._keys[card] for card in cards if card in self._keys]
        return (min(keys), max(keys)) if len(keys) == len(cards) else None

    def of_kinds(self, decks: Decks, pool: int) -> list[Any]:
        """The unseen cards of each kind; on average, if the player cannot know."""
        cells = range(pool * self._abstraction.kinds, (pool + 1) * self._abstraction.kinds)
        if isinstance(decks, DeckState):
            return [decks.counts[cell] for cell in cells]
        worlds, total = decks.worlds.items(), sum(decks.worlds.values())
        return [Fraction(sum(world.counts[cell] * odds for world, odds in worlds), total) for cell in cells]

    def in_hand(self, cards: Sequence[Any]) -> dict[str, int]:
        """How many of each group some cards hold; nothing, unless they all are cards."""
        kinds = [self.kind_of(card) for card in cards]
        groups = () if None in kinds else self.groups.values()
        return {name: sum(map(kinds.count, group)) for each in groups for name, group in each.items()}

    def kind_of(self, value: Any) -> int | None:
        """`None` for what is no card."""
        if type(value) is StandIn:
            return value.view.kind if value.view.is_card else None
        number = self._abstraction.number(value) if is_plain(value) else None
        return None if number is None else self._abstraction.kind_of[number]

    def of_options(self, names: Sequence[str], decks: Decks, pool: int) -> list[Any]:
        """The unseen cards that each option names, as "red" or "7" may; nothing, unless they all do."""
        for attribute, groups in self.groups.items():
            named = [groups.get(name) or groups.get(f"{attribute} {name}", []) for name in names]
            if all(named):
                unseen = self.of_kinds(decks, pool)
                return [sum(unseen[kind] for kind in kinds) for kinds in named]
        return []

    def by_key(self, decks: Decks, pool: int) -> Iterator[tuple[str, Cell]]:
        """For each kind that has keys, the copies of each key that is not used up."""
        if isinstance(decks, DeckState) and decks.columns:
            for kind, keyed in enumerate(self._abstraction.keyed):
                if keyed:
                    copies = (str(column[pool * self._abstraction.kinds + kind]) for column in decks.columns)
                    yield self.names[kind], (" ".join(copies),)

    def against(self, held: Any, decks: Decks, places: Places, pool: int) -> list[Any] | None:
        """The unseen cards on each of the `sides` of a held one, if the position knows."""
        abstraction, sides = self._abstraction, [0, 0, 0]
        is_stand_in = type(held) is StandIn
        span = self._span(held.view.by_card if is_stand_in else [abstraction.number(held)])
        place = places[held.mark.index] if is_stand_in and held.mark else None
        for kind, count in enumerate(self.of_kinds(decks, pool)):
            theirs = self._spans[kind]
            if not count:
                continue
            if (
                place is not None
                and abstraction.keyed[kind]
                and abstraction.ordered
                and isinstance(decks, DeckState)
            ):
                below = list(
                    accumulate(
                        (column[pool * abstraction.kinds + kind] for column in decks.columns), initial=0
                    )
                )
                lower, no_higher = below[place // 2], below[(place + 1) // 2]
                sides = [sides[0] + count - no_higher, sides[1] + lower, sides[2] + no_higher - lower]
            elif span is None:
                return None
            elif theirs is not None:
                tests = theirs[0] > span[1], theirs[1] < span[0], len({*theirs, *span}) == 1
                if not any(tests):
                    return None
                sides[tests.index(True)] += count
            elif any(card in self._keys for card in abstraction.members[kind]):
                return None
        return sides if span else None


def _sides(abstraction: Abstraction) -> tuple[str, str, str]:
    """The rules may rank cards in an order of their own, and then "higher" could be read either way."""
    if not abstraction.ordered:
        has_aces = any(
            getattr(card, "rank", None) == 1 and hasattr(card, "suit") for card in abstraction.cards
        )
        return _sides_by("(ace low)") if has_aces else _SIDES
    keys, cards = zip(*sorted((key, card) for card, key in abstraction.keys.items()), strict=True)
    real = [abstraction.cards[card] for card in cards]
    ranks = [face_of(card)[0] for card in real]
    scales = [ranks, [14 if rank == 1 else rank for rank in ranks], real]
    if any(_rises_with(scale, keys) for scale in scales):
        return _SIDES
    for name in attributes_of(real[0]):
        if _rises_with([attributes_of(card).get(name) for card in real], keys):
            return _sides_by(f"in {name}")
    top, bottom = (
        name_of_cards([card for card, key in zip(real, keys, strict=True) if key == end], abstraction.cards)
        for end in (keys[-1], keys[0])
    )
    return f"towards {top} from", f"towards {bottom} from", _SIDES[-1]


def _sides_by(scale: str) -> tuple[str, str, str]:
    return f"higher {scale} than", f"lower {scale} than", _SIDES[-1]


def _rises_with(scale: Sequence[Any], keys: Sequence[Any]) -> bool:
    if not all(map(is_number, scale)):
        return False
    ascending = [number for _, number in sorted(zip(keys, scale, strict=True))]
    return ascending == sorted(scale) and ascending[0] < ascending[-1]
