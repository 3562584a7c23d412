"""Positions, and the positions that each leads to: the tables and the decks together."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from deckodds.model import tables
from deckodds.model.decks import Decks, DeckState, Partition, Places
from deckodds.model.effects import (
    Choose,
    Count,
    Draw,
    DrawHand,
    Effect,
    End,
    Failure,
    Lap,
    Points,
    Reveal,
    Roll,
)
from deckodds.model.foresight import Foresight
from deckodds.model.moves import Moves
from deckodds.model.tables import Edge, Node, Tables

Position = tuple[Node, Decks, Places]
"""A node, the decks in canonical form, and where the node's marks are in them."""

Branch = tuple[Hashable, int, Position, Points]
"""An answer, its weight, the position that it leads to, and the points scored on the way."""

_FORKS = frozenset([Draw, DrawHand, Choose, Roll, Lap, End, Failure])


@dataclass(frozen=True)
class Goal:
    """What the player plays for. A rival plays against it."""

    payoff: Callable[[End], Fraction | None]
    """What an ending is worth; `None` if it is no number. May raise a `RulesError`."""
    minimize: bool = False
    endless: End | None = None
    """What a play that never ends counts as, if the rules say."""
    long_run: bool = False
    """Whether the value is the mean points for each `Lap`, in a game without an end."""


class Model:
    def __init__(
        self,
        tables: Tables,
        partition: Partition,
        goal: Goal,
        pause: Callable[[], None],
        has_secrets: bool = False,
    ) -> None:
        self.tables, self.partition, self.goal = tables, partition, goal
        self.has_secrets = has_secrets
        """Whether some event is not seen by both sides. Then every event that is seen is a position."""
        self.moves = Moves(partition, pause)
        self.forms = self.moves.forms
        self._without_keys: dict[Hashable, dict[Hashable, tuple[Position, Points] | None]] = {}
        """By a node and the cards of each kind, where each answer leads if that is so whatever the keys."""
        self._all_pools = cache(lambda cells: tuple(range(cells // max(partition.kinds, 1))))
        self.foresight = Foresight(tables, partition, self.forms)

    def start(self) -> tuple[Position, Points]:
        return self.arrive(self.tables.root, self.forms.empty, ())

    def branches(self, position: Position) -> Iterator[Branch]:
        """The ways on from a position. With keys, several may have the same answer."""
        node, decks, places = position
        effect, edges, follow, arrive = node.effect, node.edges, self.tables.follow, self.arrive
        has_keys = type(decks) is DeckState and decks.columns
        if type(effect) is Draw and has_keys and not self.moves.is_short(effect, decks):
            yield from self._keyed_draws(effect.pool, *position)
            return
        for answer, weight, after in self.moves.of(effect, decks, places):
            edge = edges.get(answer) or follow(node, answer)
            child, points = arrive(edge, *after()) if edge.pools else arrive(edge, None, ())
            yield answer, weight, child, points

    def _keyed_draws(self, pool: int, node: Node, state: Any, places: Places) -> Iterator[Branch]:
        """The keys of one answer make one branch, if no key will be looked at again."""
        moves, known = self.moves, self._without_keys.setdefault((node, state.counts), {})
        for answer, cell, weight, groups in moves.sorts(pool, state, places):
            if answer not in known:
                edge, known[answer] = self.tables.follow(node, answer), None
                if not edge.pools or (not edge.marks and self.foresight.is_done_with_keys(edge.node)):
                    known[answer] = self.arrive(
                        edge, self.forms.less(self.forms.intern(state.counts), cell), ()
                    )
            if found := known[answer]:
                yield answer, weight, found[0], found[1]
                continue
            for column, copies in moves.spread(state, cell, groups):
                child, points = self.arrive(
                    node.edges[answer], *moves.without(state, places, [(cell, column)])
                )
                yield answer, copies, child, points

    def arrive(self, edge: Edge, decks: Any, places: Places) -> tuple[Position, Points]:
        """Cross an edge, and go on to the next position that can have more than one way out."""
        points: Points = 0
        for _ in range(tables.MOST_STEPS):
            node = edge.node
            if edge.points:
                points += edge.points
            decks, places = self.cross(edge, decks, places)
            effect = node.effect
            if type(effect) in _FORKS or (self.has_secrets and is_seen(effect)):
                break
            if type(decks) is DeckState:
                answer, (decks, places) = self.moves.certain(effect, decks, places)
            else:
                (answer, _, after), *others = self.moves.of(effect, decks, places)
                if others:
                    break
                decks, places = after()
            edge = node.edges.get(answer) or self.tables.follow(node, answer)
        else:
            return (self.tables.endless(node.step), self.forms.empty, ()), 0
        if type(decks) is DeckState:
            if decks.columns and not places and self.foresight.is_done_with_keys(node):
                decks = self.forms.intern(decks.counts)
            elif not decks.is_canonical or (places and not self.partition.ordered):
                decks, places = self.forms.of(decks, places)
        return (node, decks, places), points

    def cross(self, edge: Edge, decks: Any, places: Places) -> tuple[Any, Places]:
        """Forget the pools and marks that an edge drops, and put marks that can change places in order."""
        node, marks, pools, _ = edge
        if not pools and not (decks and getattr(decks, "aligned", False)):
            return self.forms.empty, (0,) * len(marks)
        if type(decks) is not DeckState or pools != self._all_pools(len(decks.counts)):
            decks = self.forms.keep(decks, pools)
        places = tuple([places[mark] for mark in marks]) if marks else ()
        if node.step.first_alike and decks.columns:
            columns = [decks.columns[place // 2] if place % 2 else () for place in places]
            places = tuple(
                [each[2] for each in sorted(zip(node.step.first_alike, columns, places, strict=True))]
            )
        return decks, places

    def wants_more(self, choice: Choose) -> bool:
        """Whether the side that makes a choice wants the value to be high."""
        return choice.rival == self.goal.minimize


def is_seen(effect: Effect) -> bool:
    """Whether an effect with one answer still tells a side something."""
    return type(effect) is Reveal or (type(effect) is Count and effect.shown)
