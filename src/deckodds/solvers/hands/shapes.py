"""The hands of a deal that ends the game, with one to stand for all that must end alike.

A *shape* is the number of cards in each suit. Given the shape, the game's term leaves a residue that reads
less. Suits whose cards can change places in that residue are a *pool*. Different pools share no cards, so the
hands are the product of what each pool may hold, and holdings that the residue reads alike are merged.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate, chain
from math import comb, factorial, prod
from typing import NamedTuple

import numpy as np

from deckodds.model.formulas import Deal, Formula, Return, Stage, Term, count_hands
from deckodds.solvers.hands.listing import (
    WORD,
    Array,
    Hands,
    all_hands,
    batched,
    joined,
    most_ways,
    product,
    repeats_in,
)
from deckodds.solvers.hands.memo import (
    MOST_KEYS,
    ascending,
    count_multisets,
    distinct,
    multiset_keys,
    tuple_keys,
)
from deckodds.solvers.hands.residue import Residues, possible_suits
from deckodds.solvers.hands.terms import Deals, Evaluator

_MOST_SHAPES, _MOST_TRIES = 2500, 2
_MANY_HANDS, _MOST_HOLDINGS = 50_000, 4_000_000


class _TooMany(Exception):
    pass


class Pool(NamedTuple):
    suits: tuple[tuple[int, int], ...]
    """Each suit and its length."""
    labels: frozenset[Term]
    """All that is read of its cards."""
    summaries: tuple[Term, ...]
    """The largest terms that read all of its cards, in any order, and no others."""
    leaks: frozenset[Term]
    """The labels that are read apart from those."""


def list_by_shape(
    formula: Formula, pause: Callable[[], None], suits: Callable[[], Array], always: bool
) -> dict[Stage, "Shapes"]:
    """A listing for each deal that is the only one of its play, if it beats a symmetry of the `suits`."""
    trial, listings = Evaluator(formula, pause), dict[Stage, Shapes]()
    partings = cache(lambda: possible_suits(trial))
    for deal, term in _only_deals(formula.start):
        hands = formula.labels.count_hands(deal.size)
        if (hands < _MANY_HANDS and not always) or most_ways(sum(formula.deck.values()), deal.size) >= WORD:
            continue
        enough = max(_MANY_HANDS, hands // factorial(4))
        shapes = _shortest(trial, term, deal.size, partings(), enough)
        if shapes and (always or shapes.count <= enough or shapes.count < hands / factorial(len(suits()))):
            listings[deal] = shapes
    return listings


def _only_deals(stage: Stage) -> Iterator[tuple[Deal, Term]]:
    if not isinstance(stage, Deal):
        for after in stage.after:
            yield from _only_deals(after)
    elif isinstance(stage.after[0], Return):
        yield stage, stage.after[0].term


def _shortest(
    evaluator: Evaluator, term: Term, size: int, partings: Sequence[Array], enough: int
) -> "Shapes | None":
    """The shortest listing that is found, or the first with no more than `enough` hands."""
    found = []
    possible = [one for one in partings if comb(one.max() + size, size) <= _MOST_SHAPES]
    for suit_of in possible[:_MOST_TRIES]:
        with suppress(_TooMany):
            found.append(Shapes(evaluator, term, size, suit_of))
            if found[-1].count <= enough:
                break
    return min(found, key=lambda shapes: shapes.count, default=None)


class Shapes:
    def __init__(self, evaluator: Evaluator, term: Term, size: int, suit_of: Array) -> None:
        self._evaluator, self._terms, self._suit_of = evaluator, evaluator.terms, suit_of
        self._holdings, self._by_labels = cache(self._holdings_of), cache(self._by_labels_of)
        self._profile, self._pools = cache(self._profile_of), cache(self._pools_of)
        residues = Residues(evaluator, suit_of)
        cases: dict[Term, dict[Hashable, list[list[Pool]]]] = {}
        for shape in self._shapes(size):
            evaluator.pause()
            residue = residues.of(term, [suit for suit, length in shape for _ in range(length)])
            pools = [
                pool._replace(suits=tuple(shape[place] for place in places))
                for places, pool in self._pools(residue, tuple(length for _, length in shape))
            ]
            # Shapes that differ only in suits that are read alike give the same endings as often.
            cases.setdefault(residue, {}).setdefault(tuple(map(self._likeness, pools)), []).append(pools)
        self._products = [parts for alike in cases.values() for parts in self._parts(list(alike.values()))]
        self.count = sum(prod(len(part.ways) for part in parts) for parts in self._products)

    def __iter__(self) -> Iterator[Hands]:
        return batched(chain.from_iterable(map(product, self._products)))

    def _parts(self, cases: Sequence[Sequence[list[Pool]]]) -> Iterator[list[Hands]]:
        """The factors of each product, for the shapes that leave one residue."""
        whole = []
        for alike in cases:
            first, *others = alike[0]
            cards, ways = self._holdings(first) if others else self._by_labels(first.suits, first.labels)
            if others:
                yield [Hands(cards, ways * len(alike)), *map(self._holdings, others)]
            else:
                whole.append(Hands(cards, ways * len(alike)))
                labels = first.labels
        if whole:
            yield [self._merged(joined(whole), labels)]

    def _shapes(self, size: int) -> Iterator[list[tuple[int, int]]]:
        """Each suit that has cards, with its length. The longest comes first, and fills the first slots."""
        sizes = np.bincount(self._suit_of, self._evaluator.copies).astype(int)
        for suits in all_hands(sizes, size).cards.T.tolist():
            yield Counter(suits).most_common()

    def _pools_of(self, residue: Term, lengths: Sequence[int]) -> list[tuple[list[int], Pool]]:
        """For each pool, the places in the shape of its suits, and what is read of it."""
        starts = [0, *accumulate(lengths)]
        pools: list[list[int]] = []
        for place, start in enumerate(starts[:-1]):
            for pool in pools:
                if self._terms.can_swap(residue, start, starts[pool[0]]):
                    pool.append(place)
                    break
            else:
                pools.append([place])
        slots = [tuple(chain(*(range(starts[at], starts[at + 1]) for at in pool))) for pool in pools]
        return [(pool, self._reading(residue, own)) for pool, own in zip(pools, slots, strict=True)]

    def _reading(self, residue: Term, slots: tuple[int, ...]) -> Pool:
        summaries, leaks, terms, own = [], set(), [residue], set(slots)
        seen = {residue}
        for term in terms:
            standard = self._terms.standard(term) if own.issuperset(term.slots) else term
            if term.slots == slots and term is not residue and len(self._evaluator.readings(standard)) == 1:
                summaries.append(standard)
            elif len(term.slots) == 1:
                leaks.add(standard)
            else:
                terms += [one for one in term.arguments if one not in seen and not own.isdisjoint(one.slots)]
                seen.update(term.arguments)
        labels = frozenset(label for slot, label in self._evaluator.read_by(residue) if slot in own)
        return Pool((), labels, tuple(summaries), frozenset(leaks) & labels)

    def _likeness(self, pool: Pool) -> Hashable:
        return tuple(sorted((length, self._profile(suit, pool.labels)) for suit, length in pool.suits))

    def _profile_of(self, suit: int, labels: frozenset[Term]) -> tuple[int, ...]:
        """How many cards a suit has of each sort that some labels tell apart."""
        classes, copies = self._evaluator.classes(labels), self._evaluator.copies
        return tuple(np.bincount(classes, copies * (self._suit_of == suit)).astype(int).tolist())

    def _holdings_of(self, pool: Pool) -> Hands:
        hands, evaluator = self._by_labels(pool.suits, pool.labels), self._evaluator
        if evaluator.classes(pool.leaks).max() == evaluator.classes(pool.labels).max():
            return hands
        deals = Deals(hands.cards, len(hands.ways))
        return self._merged(hands, pool.leaks, [evaluator.values(one, deals) for one in pool.summaries])

    def _by_labels_of(self, suits: tuple[tuple[int, int], ...], labels: frozenset[Term]) -> Hands:
        """What some suits may hold together, as far as the labels tell."""
        if len(suits) > 1:
            parts = [self._by_labels(suits[:-1], labels), self._by_labels(suits[-1:], labels)]
            _check(prod(len(part.ways) for part in parts))
            return self._merged(joined(list(product(parts))), labels)
        [(suit, length)] = suits
        copies, classes = np.array(self._profile(suit, labels)), self._evaluator.classes(labels)
        _check(count_hands(copies.tolist(), length))
        sorts, ways = all_hands(copies, length)
        # Different cards of a sort are taken, so that the hand can really be dealt.
        kinds = np.argsort(classes, kind="stable").astype(np.min_scalar_type(len(classes)))
        cards = np.repeat(kinds, (self._evaluator.copies * (self._suit_of == suit))[kinds])
        return Hands(cards[(np.cumsum(copies) - copies)[sorts] + repeats_in(sorts) - 1], ways)

    def _merged(self, hands: Hands, labels: frozenset[Term], more: Sequence[Array] = ()) -> Hands:
        """One hand for all that have the same multiset of labels, and the same in each row of `more`."""
        self._evaluator.pause()
        classes = self._evaluator.classes(labels)
        rows, sorts = list(classes.take(hands.cards)), int(classes.max()) + 1
        is_short = count_multisets(sorts, len(rows)) <= MOST_KEYS
        rows = [*([multiset_keys(rows, sorts)] if is_short else ascending(rows)), *more]
        places, numbers = distinct(tuple_keys(rows, [int(row.max()) + 1 for row in rows]))
        ways = np.zeros(len(places), np.int64)
        np.add.at(ways, numbers, hands.ways)
        return Hands(hands.cards[:, places], ways)


def _check(holdings: int) -> None:
    if holdings > _MOST_HOLDINGS:
        raise _TooMany
