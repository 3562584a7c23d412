"""Which solver gets a game."""

import sys
from collections import defaultdict
from heapq import nlargest
from importlib.util import find_spec
from math import inf
from operator import mul
from typing import TYPE_CHECKING, Any, Literal

from deckodds.errors import RulesError, TooLargeError
from deckodds.limits import memory_in_use
from deckodds.model.decks import DeckState
from deckodds.model.model import Position
from deckodds.model.policy import Policy
from deckodds.model.tables import Node
from deckodds.solvers import ladder
from deckodds.solvers.plain import PlainPolicy
from deckodds.solving import endless
from deckodds.solving.summarising import summarise

if TYPE_CHECKING:
    from deckodds.solving.engine import Engine

Solver = Literal["auto", "plain", "sparse", "dense", "ladder", "hands"]

# Sizes are in branches, of which the plain solver lists some 10,000 while compiled code is loading.
SMALL = 10_000
MEDIUM = 250_000
MANY_RUNS = 500
_KERNEL_BYTES = 70 * 10**6
# A branch that looks up a key in a set or a dict takes the plain solver this many times as long.
_COST_OF_MAPS = 3
# With fewer cards the plain solver is as quick.
_TALL_LADDER = 16
# The dense solver values every pair of a node and a deck, so this share of them should be real positions.
_DENSE_ENOUGH = 0.25


class Picker:
    """Solves positions of one model. All the small ones share one plain policy."""

    def __init__(self, engine: "Engine") -> None:
        self._engine, self._model = engine, engine.model
        self._plain: PlainPolicy | None = None
        self._secret: Policy | None = None
        self._next_look = MANY_RUNS
        """After so many runs of the rules, look for collections to summarise."""
        self._listing: Any = None
        """The solver that is listing positions."""
        self.dense_positions = 0
        """How many the dense solver was given."""

    @property
    def positions(self) -> int:
        return self._listing.positions if self._listing else 0

    @property
    def is_compiled(self) -> bool:
        return getattr(self._listing, "solver", None) == "sparse"

    def solve(self, start: Position, everywhere: bool) -> Policy:
        """A game with secrets has a solver of its own. For any other, the first of these that applies:

        1. The solver of hands, if a draw has many answers and the rules make a formula.
        2. The ladder, for one deck of cards that all differ, and matter only by order.
        3. The plain solver, if the game proves small, or does once cards are merged by foresight.
        4. The dense solver, if the decks only shrink and most deck states meet most nodes.
        5. The sparse solver.
        6. The plain solver, where compiled code is missing or too large, or its integers are too narrow.

        Rules marked `endless` or `long_run` have a solver of their own, which extends the plain one.
        """
        self.dense_positions = 0
        if self._model.has_secrets:
            return self._with_secrets()
        if self._engine.game.rules.may_never_end:
            return self._unending(start)
        if policy := self._by_hands(start, everywhere):
            return policy
        if self._engine.solver != "auto" and not everywhere and start == self._model.start()[0]:
            return self._as_told(start)
        if not everywhere and (policy := self._by_ladder(start, _TALL_LADDER)):
            return policy
        plain = self._plain_from(start)
        known = plain.branches
        small = SMALL // _COST_OF_MAPS if self._model.partition.has_maps else SMALL
        if self._model.partition.has_maps and not self._explore(plain, known + small // 4):
            # Keys that are all in a set soon make many deck states.
            plain = self._merging(plain, start)
        if self._explore(plain, known + small):
            return plain.starting_at(start)
        endless.score_tally(self._engine, plain.last_path())
        summarise(self._engine.tracer)
        plain = self._merging(plain, start)
        if plain.merges and self._explore(plain, known + small // 2):
            return plain.starting_at(start)
        if self._can_load_kernel():
            is_dense = not everywhere and not self._model.partition.has_maps and _is_dense(plain)
            # Compiling takes many seconds, so it waits for a game that needs it.
            if not _is_compiled(is_dense) and self._explore(plain, known + MEDIUM):
                return plain.starting_at(start)
            if policy := (is_dense and self._by_dense(start)) or self._by_sparse(start):
                return policy
        plain = self._plain_from(start)
        self._explore(plain, inf)
        return plain.starting_at(start)

    def _can_load_kernel(self) -> bool:
        fits = memory_in_use() + _KERNEL_BYTES < self._engine.limits.max_memory
        return find_spec("numba") is not None and (fits or "deckodds.solvers.jit" in sys.modules)

    def _with_secrets(self) -> Policy:
        from deckodds.solving import secrets

        if self._secret is None:
            self._listing = secrets.unsolved_policy(self._engine)
            self._secret = secrets.solve_secrets(self._engine, self._listing)
        return self._secret

    def _unending(self, start: Position) -> Policy:
        from deckodds.solvers.unending import UnendingPolicy

        self._plain = self._plain or UnendingPolicy(self._model, start, self._engine.pause)
        self._explore(plain := self._plain_from(start), inf)
        return plain.starting_at(start)

    def _as_told(self, start: Position) -> Policy:
        """The solver that a test or a benchmark asks for."""
        solver, policy = self._engine.solver, None
        if solver == "plain":
            self._explore(plain := self._plain_from(start), inf)
            return plain.starting_at(start)
        if solver == "ladder":
            policy = self._by_ladder(start, 0)
        elif solver == "dense":
            policy = self._by_dense(start)
        if policy is None and solver == "dense":
            self._engine.abstraction.do_without_keys()
        if solver == "sparse":
            self._plain_from(start)
            policy = self._by_sparse(start)
        if policy is None:
            raise RulesError(f"The {solver} solver does not take this game.")
        return policy

    def _plain_from(self, start: Position) -> PlainPolicy:
        self._plain = self._listing = self._plain or PlainPolicy(self._model, start, self._engine.pause)
        self._plain.vertex(start)
        return self._plain

    def _explore(self, solver: Any, budget: float) -> bool:
        """List positions in growing stages, and between them look for play that has no end.

        False as soon as the game is seen to have more than `budget` branches.
        """
        while not solver.explore(min(budget, 5 * solver.branches // 4 + 200)):
            endless.check_path(self._engine, solver.last_path)
            if self._engine.tracer.runs > self._next_look:
                self._next_look = 2 * self._engine.tracer.runs
                summarise(self._engine.tracer)
            if solver.branches > budget or (8 * solver.branches > budget and _foreseen(solver) > budget):
                return False
        return True

    def _merging(self, plain: PlainPolicy, start: Position) -> PlainPolicy:
        if not plain.merges and self._would_merge(plain):
            plain = self._plain = self._listing = PlainPolicy(
                self._model, start, self._engine.pause, merges=True
            )
        return plain

    def _would_merge(self, plain: PlainPolicy) -> bool:
        """Whether foresight would spare a quarter of the deck states, at the nodes that have the most."""
        states: dict[Node, list[DeckState]] = defaultdict(list)
        for node, decks, places in (vertex.key for vertex in plain.vertices):
            if type(decks) is DeckState and decks.counts and not places:
                states[node].append(decks)
        merged = self._model.foresight.merged
        return any(
            4 * len({merged(node, decks) for decks in states[node]}) < 3 * len(states[node])
            for node in nlargest(3, states, key=lambda node: len(states[node]))
        )

    def _by_hands(self, start: Position, everywhere: bool) -> Policy | None:
        large_hands = self._engine.large_hands
        if everywhere or start != self._model.start()[0]:
            large_hands.need_model()
            return None
        self._listing = large_hands
        return large_hands.attempt(lambda hands: hands.policy())

    def _by_ladder(self, start: Position, least_cards: int) -> Policy | None:
        if not ladder.fits(self._model.partition, start, least_cards):
            return None
        rows = self._listing = ladder.Ladder(self._model, start, self._engine.pause)
        try:
            budget = SMALL
            while not rows.explore(budget):
                endless.score_tally(self._engine, rows.nodes())
                budget *= 2
        except ladder.Unsuited:
            return None
        return ladder.LadderPolicy(rows, lambda position: self.solve(position, False))

    def _by_dense(self, start: Position) -> Policy | None:
        from deckodds.solvers import dense

        try:
            policy = dense.plan(
                self._model, start, self._engine.limits, lambda position: self.solve(position, False)
            )
        except dense.Vast as vast:
            self.dense_positions = vast.args[0]
            raise TooLargeError("The game is far too large to solve.") from None
        if policy is not None:
            self._plain, self._listing, self.dense_positions = None, None, policy.states
            try:
                policy.evaluate()
            except dense.Reachable:
                self._plain_from(start).find_failure()
        return policy

    def _by_sparse(self, start: Position) -> Policy | None:
        from deckodds.solvers import sparse

        merges, pause = bool(self._plain and self._plain.merges), self._engine.pause
        self._plain = None
        try:
            policy = self._listing = sparse.SparsePolicy(
                self._model,
                start,
                self._engine.limits,
                pause,
                lambda position: self.solve(position, True),
                merges,
            )
            self._explore(policy, inf)
        except sparse.TooWide:
            return None
        policy.evaluate()
        return policy


def _foreseen(plain: PlainPolicy) -> int:
    """About how many branches the positions have that were found so far."""
    return plain.branches * plain.positions // plain.expanded


def _is_compiled(is_dense: bool) -> bool:
    if is_dense:
        from deckodds.solvers.dense.compiled.tables import KERNEL
    else:
        from deckodds.solvers.sparse.kernel import KERNEL
    return KERNEL.is_compiled()


def _is_dense(plain: PlainPolicy) -> bool:
    """Whether layers of equally many cards have more deck states than nodes, and most pairs of them."""
    layers: dict[int, list[Position]] = defaultdict(list)
    for vertex in plain.vertices:
        if type(vertex.key[1]) is not DeckState:
            return False
        layers[sum(vertex.key[1].counts)].append(vertex.key)
    nodes, decks = ([len({each[part] for each in layer}) for layer in layers.values()] for part in (0, 1))
    return sum(decks) >= sum(nodes) and len(plain.vertices) >= _DENSE_ENOUGH * sum(map(mul, nodes, decks))
