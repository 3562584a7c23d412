"""The things that a decision might depend on, named as a player would."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain, combinations
from typing import Any, NamedTuple

from deckodds.analysis.strategy.counts import Counts
from deckodds.analysis.strategy.summaries import measures_of, spelled_out
from deckodds.analysis.strategy.words import (
    UNKNOWN,
    Cell,
    Words,
    as_known,
    is_number,
    items_of,
    named_parts,
    rounds_left,
)
from deckodds.cards.deck import Deck
from deckodds.cards.hand import Hand
from deckodds.compiler.survey import cell_contents
from deckodds.model.decks import DeckState
from deckodds.model.effects import Choose, Draw, DrawHand, Roll
from deckodds.model.model import Position
from deckodds.model.tables import Node
from deckodds.tracing.frames import Frame
from deckodds.tracing.piles import TracedPile
from deckodds.tracing.run import Run
from deckodds.tracing.standin import StandIn
from deckodds.tracing.summary import Summary
from deckodds.tracing.tracer import Tracer

_UNBOUND: Any = object()
_ROUNDS = "rounds to come"
_MOST_PAIRED = 8
_FEW_OPTIONS = 5


class Feature(NamedTuple):
    name: str
    family: str = ""
    """Features of one family count like things, so their differences mean something."""
    is_basic: bool = True
    """Whether it is part of saying what the position is, and is not worked out from other features."""
    is_brief: bool = True
    """Whether it can head a column of a short table."""


class Site(NamedTuple):
    """A `choose` in the rules, as one chain of calls reaches it."""

    lines: tuple[tuple[str, int], ...]
    rival: bool
    key: Hashable


class Scene(NamedTuple):
    """All that the rules hold at a choice."""

    site: Site
    values: Mapping[str, Any]
    options: Sequence[Any]
    piles: Mapping[str, TracedPile]
    cards: Mapping[str, Any]
    so_far: str


class Reading(NamedTuple):
    site: Site
    features: Mapping[Feature, Cell]
    names: Sequence[Sequence[str]]
    """For each option, its own name, and then others that it has here, such as a variable that holds it."""


class Reader:
    def __init__(self, tracer: Tracer) -> None:
        self._tracer, self._abstraction, self._counts = tracer, tracer.abstraction, Counts(tracer.abstraction)
        self._scenes: dict[Node, Scene] = {}
        self._held: dict[Hashable, Reading] = {}

    def read(self, position: Position) -> Reading:
        node, decks, places = position
        scene = self._scenes.get(node) or self._scenes.setdefault(node, self._scene(node))
        # Until a key is used up, the columns of a position are those of the abstraction.
        knows_keys = self._abstraction.ordered and len(getattr(decks, "columns", ())) == len(
            self._abstraction.key_numbers
        )
        columns = tuple(place // 2 if knows_keys and place % 2 else None for place in places)
        if (node, columns) not in self._held:
            self._held[node, columns] = _held(scene, Words(self._abstraction, columns), self._counts)
        site, features, names = self._held[node, columns]
        if len(scene.piles) == 1:
            (pile,) = scene.piles.values()
            left = self._counts.of_options([each[0] for each in names], decks, pile.pool.number)
            names = [[*each, *_extremes(left, place)] for place, each in enumerate(names)]
        return Reading(site, {**features, **dict(self._of_decks(scene, position))}, names)

    def _scene(self, node: Node) -> Scene:
        assert isinstance(node.effect, Choose)
        frames, run = self._tracer.halted(node)
        options = [as_known(run, option) for option in run.offered]
        values = dict(_variables(run, frames))
        piles = {name: deck._pile for name, deck in values.items() if type(deck) is Deck}
        watched = {id(pile): (name, pile) for name, pile in piles.items() if isinstance(pile, TracedPile)}
        cards = {
            name: value for name, value in values.items() if self._is_card(value) and _ROUNDS not in name
        }
        # A frame that waits for a call is at the step after it.
        steps = dict.fromkeys((frame.routine, frame.number - (frame is not frames[-1])) for frame in frames)
        lines = tuple((routine.filename, routine.statements[number].line) for routine, number in steps)
        earlier = sum(type(effect) is Choose for effect, _ in node.step.source.script) if frames else 0
        site = Site(lines, node.effect.rival, (*steps, earlier))
        return Scene(site, values, options, dict(watched.values()), cards, _so_far(node, self._counts.names))

    def _is_card(self, value: Any) -> bool:
        if is_number(value) and self._abstraction.reductions == "all" and not self._abstraction.ordered:
            # The rules do not rank cards against each other, so this is more likely a bet or a total.
            return False
        return self._counts.kind_of(value) is not None or (type(value) is StandIn and value.view.is_key)

    def _of_decks(self, scene: Scene, position: Position) -> Iterator[tuple[Feature, Cell]]:
        counts, (_, decks, places) = self._counts, position
        # Nobody at a table works out the mean counts of face-down cards.
        exact = isinstance(decks, DeckState)
        for deck, pile in scene.piles.items():
            where, pool = f" in {deck}" * (len(scene.piles) > 1), pile.pool.number
            unseen = counts.of_kinds(decks, pool)
            size = sum(unseen) - pile.pool.away if pile.dealt is None else pile.dealt
            yield Feature(f"cards left{where}"), (size,)
            if pile.dealt is not None and any(other.pool is pile.pool for other in _undealt(scene)):
                continue
            for attribute, groups in counts.groups.items():
                for name, kinds in groups.items():
                    count = sum([unseen[kind] for kind in kinds])
                    yield (
                        Feature(f"{name} left{where}", f"{deck}.{attribute}", not attribute, exact),
                        (count,),
                    )
            for name, card in scene.cards.items():
                sides = counts.against(card, decks, places, pool) or ()
                for side, count in zip(counts.sides, sides, strict=False):
                    family = f"{name}{where}" * (side != counts.sides[-1])
                    yield (
                        Feature(f"cards {side} {name}{where}", family, type(card) is StandIn, exact),
                        (count,),
                    )
            for name, cell in counts.by_key(decks, pool):
                yield Feature(f"{name} left{where}, by value", is_brief=False), cell


def _extremes(left: Sequence[Any], place: int) -> Iterator[str]:
    if left and left[place] == max(left):
        yield "one with most cards left"
    if left and left[place] == min(left):
        yield "one with fewest cards left"


def _undealt(scene: Scene) -> Iterator[TracedPile]:
    return (pile for pile in scene.piles.values() if pile.dealt is None)


def _variables(run: Run, frames: Sequence[Frame]) -> Iterator[tuple[str, Any]]:
    """The user's own names first, and then what a loop or a half-finished expression holds."""
    taken: set[str] = set()
    cells = [
        (frame, *pair) for frame in frames for pair in zip(frame.routine.variables, frame.cells, strict=True)
    ]
    for frame, name, cell in sorted(cells, key=lambda each: each[1].startswith("$")):
        value = cell_contents(cell, _UNBOUND)
        if name.startswith("$"):
            left = rounds_left(value)
            name, value = ("pending value", value) if left is None else (_ROUNDS, left)
        if value is not _UNBOUND:
            if name in taken and name.isidentifier():
                name += f" in {frame.routine.name.lstrip('$')}"
            while name in taken:
                name += "'"
            taken.add(name)
            yield from named_parts(run, name, value)


def _so_far(node: Node, kinds: Sequence[str]) -> str:
    """What came up since the last checkpoint, which is all there is to go on if the rules are not cut."""
    words = []
    for effect, answer in node.step.source.script:
        if isinstance(effect, Draw) and isinstance(answer, tuple):
            words.append(kinds[answer[0]])
        elif isinstance(effect, Choose | Roll) and isinstance(answer, int):
            words.append(f"#{answer + 1}")
        elif isinstance(effect, DrawHand) and isinstance(answer, tuple):
            words += [kinds[kind] for kind in chain(answer[0], *(keyed for _, keyed in answer[1]))]
    return ", ".join(words)


def _held(scene: Scene, words: Words, counts: Counts) -> Reading:
    features: dict[Feature, Cell] = {}
    for name, value in scene.values.items():
        if type(value) is Summary:
            measures, value = measures_of(name, value), spelled_out(value)
            features |= {Feature(measure, is_basic=value is None): cell for measure, cell in measures}
            if value is None:
                continue
        items = items_of(value)
        in_hand = {} if items is None else counts.in_hand(items)
        for feature, cell in words.features(name, value):
            family = "." + feature.removeprefix(name) if feature.startswith(name) else ""
            features[Feature(feature, family, is_brief=feature != name or type(value) is not Hand)] = cell
        for group, count in in_hand.items():
            features[Feature(f"{group} in {name}", is_basic=False)] = (count,)
    own = [words.text(option) for option in scene.options]
    own = [f"#{place}" if text in (UNKNOWN, "<lambda>") else text for place, text in enumerate(own, 1)]
    features[Feature("so far", is_brief=False)] = (scene.so_far,)
    features[Feature("options", is_brief=len(own) <= _FEW_OPTIONS)] = ("; ".join(sorted(set(own))),)
    names = [
        [text, *(name for name, card in scene.cards.items() if _is_same(card, option))]
        for text, option in zip(own, scene.options, strict=True)
    ]
    return Reading(scene.site, features, names)


def _is_same(card: Any, option: Any) -> bool:
    if StandIn in (type(card), type(option)):
        return card is option
    return type(card) is type(option) and bool(card == option)


def columns_of(readings: Sequence[Mapping[Feature, Cell]]) -> dict[str, list[Cell]]:
    """The features that every position has, with differences, and the most natural first."""
    columns = {
        feature: [reading[feature] for reading in readings]
        for feature in readings[0]
        if feature.is_brief and all(feature in reading for reading in readings)
    }
    columns = {feature: cells for feature, cells in columns.items() if _tells_apart(set(cells))}
    families: dict[str, list[Feature]] = {}
    for feature, cells in columns.items():
        if feature.family and all(len(cell) == 1 and is_number(cell[0]) for cell in cells):
            families.setdefault(feature.family, []).append(feature)
    found = {feature.name: cells for feature, cells in columns.items()}
    for family, members in families.items():
        for first, second in combinations(members if len(members) <= _MOST_PAIRED else (), 2):
            leads = [one[0] - other[0] for one, other in zip(columns[first], columns[second], strict=True)]
            if family.startswith("."):
                found[f"gap between {first.name} and {second.name}"] = [(abs(lead),) for lead in leads]
            found[f"{first.name} − {second.name}"] = [(lead,) for lead in leads]
    return found


def _tells_apart(cells: set[Cell]) -> bool:
    """Whether a feature varies, and a player who knows its real value can tell which cell that is in."""
    values = [value for cell in cells for value in cell]
    is_vague = any(type(value) is str and UNKNOWN in value for value in values)
    return len(cells) > 1 and len(set(values)) == len(values) and not is_vague
