"""A game of two sides as a matrix: the sequence form of Koller, Megiddo and von Stengel.

An *information set* is a decision as a side knows it: all that it has seen, and the options. A *sequence* is
an option of an information set; as a side forgets nothing, that implies all its earlier choices. Sequence 0
is the empty one. A *plan* gives each sequence the chance that the side plays all of it. The value of two
plans x and y is then the sum of x[i] * payoffs[i, j] * y[j].

Where both sides know the state, and know that both do, the past no longer matters. The rest of the game is
then a *subgame*, which is solved once, however it is reached.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from deckodds.limits import Pause
from deckodds.model.effects import Points
from deckodds.solvers.secrets.graph import Frontier, Move, State, in_whole_numbers, next_sights
from deckodds.solvers.secrets.sights import (
    PLAYER,
    RIVAL,
    SIDES,
    Knowledge,
    Mix,
    Offer,
    Side,
    Sight,
    check_hands,
)

Payoffs = dict[tuple[int, int], Points]
"""By the sequences of the player and of the rival."""


class Support:
    """The states that a side may be in, among those where it still has a decision to make."""

    def __init__(self, states: frozenset[State]) -> None:
        self.states = states
        self.only = next(iter(states)) if len(states) == 1 else None
        self.after: dict[Sight, Support] | None = None


class Supports:
    def __init__(self, side: Side) -> None:
        self.side = side
        self._known: dict[frozenset[State], Support] = {}

    def of(self, states: set[State]) -> Support:
        key = frozenset([self._past_certainties(state) for state in states if state.active[self.side]])
        return self._known.get(key) or self._known.setdefault(key, Support(key))

    def after(self, support: Support, sight: Sight) -> Support:
        if support.after is None:
            ahead = next_sights(support.states, self.side)
            support.after = {each: self.of(states) for each, states in ahead.items()}
            check_hands(each for each, later in support.after.items() if later.states)
        return support.after[sight]

    def _past_certainties(self, state: State) -> State:
        """Skip what the side does not see and need not guess, such as a value revealed to the other."""
        while len(state.moves) == 1 and state.moves[0].seen[self.side] is None:
            state = state.moves[0].child
        return state


class History(Knowledge):
    """All that a side has seen. One that has no more decisions to make keeps only its sequence."""

    __slots__ = ("firsts", "sequence", "support")

    def __init__(self, sequence: int, support: Support | None) -> None:
        super().__init__()
        self.sequence, self.support = sequence, support
        self.firsts: dict[Offer, int] = {}
        """The sequence of the first option of each offer that may come next."""


Histories = tuple[History, History]


class InformationSet(NamedTuple):
    history: History
    offer: Offer
    sequences: range


class Decisions:
    """The information sets of one side. Each comes after those that lead to it."""

    def __init__(self, root: State, supports: Supports) -> None:
        self.side, self._supports = supports.side, supports
        self.root = History(0, supports.of({root}))
        self.sets: list[InformationSet] = []
        self.sequences = 1
        self._spent: dict[int, History] = {}

    def after(self, history: History, state: State, option: int, move: Move) -> History:
        sequence, sight = history.sequence, move.seen[self.side]
        if state.chooser == self.side:
            sequence = self._first(history, state) + option
        if not move.child.active[self.side]:
            return self._spent.get(sequence) or self._spent.setdefault(sequence, History(sequence, None))
        if sight is None:
            return history
        longer = history.after.get(sight)
        if not isinstance(longer, History):
            assert history.support
            longer = history.after[sight] = History(sequence, self._supports.after(history.support, sight))
        return longer

    def _first(self, history: History, state: State) -> int:
        assert state.offer
        first = history.firsts.get(state.offer)
        if first is None:
            first = history.firsts[state.offer] = self.sequences
            self.sequences += len(state.moves)
            self.sets.append(InformationSet(history, state.offer, range(first, self.sequences)))
        return first

    def plan(self, mixes: Sequence[Mix]) -> tuple[list[int], int]:
        """The plan with a mix for each information set, in whole numbers over a common denominator."""
        plan: list[Points] = [0] * self.sequences
        plan[0] = 1
        for (history, _, sequences), mix in zip(self.sets, mixes, strict=True):
            if reach := plan[history.sequence]:
                for sequence, chance in zip(sequences, mix, strict=True):
                    plan[sequence] = reach * chance if chance else 0
        return in_whole_numbers(plan)

    def best_reply(self, earnings: Sequence[Points], wants_more: bool) -> tuple[Points, list[int]]:
        """Given what each sequence earns: the total of the best plan, and its option at each set."""
        totals, options = list(earnings), []
        for history, _, sequences in reversed(self.sets):
            worths = totals[sequences.start : sequences.stop]
            best = max(worths) if wants_more else min(worths)
            totals[history.sequence] += best
            options.append(worths.index(best))
        return totals[0], options[::-1]


class SequenceForm:
    """The game from one state, down to its endings and its subgames."""

    def __init__(self, root: State, supports: Sequence[Supports], pause: Pause) -> None:
        self.root = root
        self.sides = [Decisions(root, each) for each in supports]
        self.payoffs: Payoffs = {}
        """In units of the root's scale. They lack the subgames until those are included."""
        self.subgames: dict[State, dict[Histories, int]] = {}
        """The weight with which each pair of histories enters each."""
        frontier = Frontier[Histories]()
        frontier.add(root, (self.sides[PLAYER].root, self.sides[RIVAL].root), 1)
        for state, arrivals in frontier:
            if state is not root and (entering := _common_knowledge(state, arrivals)):
                self.subgames[state] = {pair: arrivals.pop(pair) for pair in entering}
            for option, move in enumerate(state.moves if arrivals else ()):
                pause()
                self._follow(state, option, move, arrivals, frontier)

    def _follow(
        self,
        state: State,
        option: int,
        move: Move,
        arrivals: dict[Histories, int],
        frontier: Frontier[Histories],
    ) -> None:
        player, rival = self.sides
        payoffs, gain, factor = self.payoffs, move.gain, move.factor
        ahead = frontier.at(move.child) if move.child.is_open else None
        for (mine, theirs), weight in arrivals.items():
            pair = player.after(mine, state, option, move), rival.after(theirs, state, option, move)
            if gain:
                cell = pair[PLAYER].sequence, pair[RIVAL].sequence
                payoffs[cell] = payoffs.get(cell, 0) + weight * gain
            if ahead is not None:
                ahead[pair] = ahead.get(pair, 0) + weight * factor

    def include(self, state: State, value: Fraction, strategies: Sequence[Knowledge]) -> None:
        """Put in the value of a subgame, and let each side play on as it does there."""
        for pair, weight in self.subgames[state].items():
            cell = pair[PLAYER].sequence, pair[RIVAL].sequence
            self.payoffs[cell] = self.payoffs.get(cell, 0) + weight * state.scale * value
            for side in SIDES:
                if state.active[side]:
                    pair[side].after, pair[side].mixes = strategies[side].after, strategies[side].mixes

    def earnings(self, side: Side, other: Sequence[int]) -> list[Points]:
        """What each sequence of a side earns against the other's plan."""
        earned: list[Points] = [0] * self.sides[side].sequences
        for cell, payoff in self.payoffs.items():
            if chance := other[cell[1 - side]]:
                earned[cell[side]] += chance * payoff
        return earned


def _common_knowledge(state: State, arrivals: dict[Histories, int]) -> list[Histories]:
    """The pairs in which each side that has a decision left knows the state, knows that the other does, …"""
    sides = [side for side in SIDES if state.active[side]]
    sure = list(arrivals)
    for side in sides:
        sure = [pair for pair in sure if (support := pair[side].support) and support.only is state]
    while sure:
        doubtful = {pair[side] for pair in arrivals.keys() - sure for side in sides}
        still = [pair for pair in sure if doubtful.isdisjoint(pair)]
        if len(still) == len(sure):
            break
        sure = still
    return sure
