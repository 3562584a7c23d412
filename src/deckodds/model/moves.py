"""What each effect can be answered with, how likely that is, and what it does to the decks."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from deckodds.model.decks import (
    Belief,
    CanonicalForms,
    Decks,
    DeckState,
    Partition,
    Places,
    plus,
    worlds_of,
)
from deckodds.model.effects import (
    NO_KEY,
    SHORT,
    Adjust,
    Choose,
    Count,
    Draw,
    DrawHand,
    Effect,
    Entries,
    Get,
    Lap,
    MarkKey,
    Merge,
    NewMap,
    NewPool,
    Put,
    Reveal,
    Roll,
    Separate,
    Sort,
)
from deckodds.model.picks import Kinds, Taken, keyed_picks, picks

After = tuple[Any, Places]
Move = tuple[Hashable, int, Callable[[], After]]
"""An answer, its weight, and a way to get the decks and places after it, which often are not needed."""
Groups = list[list[int]]
"""Columns, in groups that nothing tells apart."""

_MOVES_BETWEEN_PAUSES = 256


class Unaligned(Exception):
    """An effect, the argument, needs to know which key is which, and the position has forgotten."""


class Moves:
    def __init__(self, partition: Partition, pause: Callable[[], None]) -> None:
        self.partition, self.kinds, self.pause = partition, partition.kinds, pause
        self.forms = CanonicalForms(partition)
        # Once keys no longer matter, every key counts as a new one.
        self._keyless_answers = [(kind, 0 if keyed else NO_KEY) for kind, keyed in enumerate(partition.keyed)]
        self.unseen_refills: set[Effect] = set()
        """The effects that added cards to a deck whose contents were not known."""

    def of(self, effect: Effect, decks: Decks, places: Places) -> Iterable[Move]:
        if isinstance(effect, Choose | Roll):
            weights = effect.weights if isinstance(effect, Roll) else [1] * effect.options
            return ((index, weight, lambda: (decks, places)) for index, weight in enumerate(weights))
        if isinstance(effect, Lap):
            return [(None, 1, lambda: (decks, places))]
        if isinstance(decks, Belief):
            return self._of_belief(effect, decks)
        if isinstance(effect, Draw | DrawHand):
            if self.is_short(effect, decks):
                return [(SHORT, 1, lambda: (decks, places))]
            if isinstance(effect, Draw):
                return self._cards(effect.pool, decks, places)
            return self._hands(effect, decks, places)
        answer, after = self.certain(effect, decks, places)
        return [(answer, 1, lambda: after)]

    def size(self, state: DeckState, pool: int) -> int:
        return sum(state.counts[pool * self.kinds : (pool + 1) * self.kinds])

    # Draws

    def is_short(self, effect: Draw | DrawHand, decks: Decks) -> bool:
        state = decks if type(decks) is DeckState else next(iter(worlds_of(decks)))
        return self.size(state, effect.pool) - effect.reserve < (1 if type(effect) is Draw else effect.size)  # type: ignore[union-attr]

    def _cards(self, pool: int, state: DeckState, places: Places) -> Iterator[Move]:
        if state.columns:
            for answer, cell, _, groups in self.sorts(pool, state, places):
                for column, copies in self.spread(state, cell, groups):
                    yield answer, copies, partial(self.without, state, places, [(cell, column)])
            return
        for cell, answer in enumerate(self._keyless_answers, pool * self.kinds):
            if state.counts[cell]:
                yield answer, state.counts[cell], partial(self._less, state, places, cell)

    def sorts(self, pool: int, state: DeckState, places: Places) -> Iterator[tuple[Sort, int, int, Groups]]:
        """The answers to a draw, each with its cell, its weight, and the columns that it may be from."""
        regions = []
        for region, groups in self._regions(state, places):
            columns = [state.columns[at] for group in groups for at in group]
            regions.append((region, groups, [*map(sum, zip(*columns, strict=True))]))
        for kind, keyed in enumerate(self.partition.keyed):
            cell = pool * self.kinds + kind
            if keyed:
                for region, groups, copies in regions:
                    if copies[cell]:
                        yield (kind, region), cell, copies[cell], groups
            elif state.counts[cell]:
                yield (kind, NO_KEY), cell, state.counts[cell], []

    def spread(self, state: DeckState, cell: int, groups: Groups) -> list[tuple[int | None, int]]:
        """One column of each group that has cards in a cell, with the cards of the whole group."""
        if not groups:
            return [(None, state.counts[cell])]
        return [
            (group[0], len(group) * copies) for group in groups if (copies := state.columns[group[0]][cell])
        ]

    def _regions(self, state: DeckState, places: Places) -> list[tuple[int, Groups]]:
        groups = self._alike(state, places)
        if self.partition.ordered:
            # Region i runs from bound i to the next. A used-up key has none of the columns.
            bounds = [
                0,
                *[bound for place in places for bound in (place // 2, (place + 1) // 2)],
                len(groups),
            ]
            return [
                (region, groups[low:high])
                for region, (low, high) in enumerate(pairwise(bounds))
                if low < high
            ]
        regions: dict[int, Groups] = {}
        for group in groups:
            regions.setdefault(self.region(places, group[0]), []).append(group)
        return list(regions.items())

    def _hands(self, effect: DrawHand, state: DeckState, places: Places) -> Iterator[Move]:
        cells = slice(effect.pool * self.kinds, (effect.pool + 1) * self.kinds)
        keyless = [
            0 if keyed else count
            for count, keyed in zip(state.counts[cells], self.partition.keyed, strict=True)
        ]
        columns, alike = [column[cells] for column in state.columns], self._alike(state, places)
        for keyed_size in range(effect.size + 1 if columns else 1):
            for kinds, ways in picks(keyless, effect.size - keyed_size):
                self.pause()
                for taken, more in keyed_picks(columns, alike, keyed_size):
                    answer, after = self.take(effect, state, places, kinds, taken)
                    yield answer, ways * more, after

    def take(
        self, effect: Draw | DrawHand, state: DeckState, places: Places, keyless: Kinds, taken: Taken
    ) -> tuple[Hashable, Callable[[], After]]:
        """The answer that these cards make, and what is left without them."""
        found = [(self.region(places, column), kinds, column) for column, kinds in taken]
        found.sort(key=(lambda entry: entry[2]) if self.partition.ordered else None)
        first = effect.pool * self.kinds
        cards: list[tuple[int, int | None]] = [(first + kind, None) for kind in keyless]
        cards += [(first + kind, column) for _, kinds, column in found for kind in kinds]
        after = partial(self.without, state, places, cards)
        if isinstance(effect, DrawHand):
            return (keyless, tuple([entry[:2] for entry in found])), after
        return (keyless[0], NO_KEY) if keyless else (found[0][1][0], found[0][0]), after

    def _alike(self, state: DeckState, places: Places) -> Groups:
        if self.partition.ordered:
            return [[index] for index in range(len(state.columns))]
        groups: dict[Hashable, list[int]] = {}
        for index, column in enumerate(state.columns):
            groups.setdefault(index if 2 * index + 1 in places else column, []).append(index)
        return list(groups.values())

    def region(self, places: Places, column: int) -> int:
        place = 2 * column + 1
        if place in places:
            return 2 * places.index(place) + 1
        return 2 * (sum([other < place for other in places]) if self.partition.ordered else len(places))

    def _less(self, state: DeckState, places: Places, cell: int) -> After:
        if state.is_canonical and not state.columns:
            return self.forms.less(state, cell), places
        return self.without(state, places, [(cell, None)])

    def without(self, state: DeckState, places: Places, cards: Sequence[tuple[int, int | None]]) -> After:
        """Cards, each a cell and perhaps a column, are taken out, and their keys are marked."""
        for _, column in cards:
            if column is not None:
                places = self._marked(places, column)
        return state.plus([(cell, column, -1) for cell, column in cards]), places

    def _marked(self, places: Places, column: int) -> Places:
        if 2 * column + 1 in places:
            return places
        places = (*places, 2 * column + 1)
        return tuple(sorted(places)) if self.partition.ordered else places

    # Face-down cards

    def _of_belief(self, effect: Effect, belief: Belief) -> Iterator[Move]:
        """The moves in each world, gathered by their answers."""
        if isinstance(effect, Merge) or (isinstance(effect, Adjust) and effect.changes[0][1] > 0):
            self.unseen_refills.add(effect)
        worlds: dict[Hashable, list[tuple[DeckState, int]]] = {}
        for done, (world, prior) in enumerate(belief.worlds.items(), 1):
            if not done % _MOVES_BETWEEN_PAUSES:
                self.pause()
            if isinstance(effect, Separate):
                worlds.setdefault(None, []).extend(self._separations(effect, world, prior))
                continue
            for answer, weight, after in self.of(effect, world, ()):
                worlds.setdefault(answer, []).append((after()[0], prior * weight))
        for answer, found in worlds.items():
            yield answer, sum([weight for _, weight in found]), partial(self._believed, found)

    def _believed(self, worlds: Iterable[tuple[DeckState, int]]) -> After:
        return self.forms.believe(worlds), ()

    def _separations(self, effect: Separate, state: DeckState, prior: int) -> Iterator[tuple[DeckState, int]]:
        if self.partition.keys:
            raise Unaligned(effect)
        first = effect.pool * self.kinds
        for taken, ways in picks(state.counts[first : first + self.kinds], effect.size):
            self.pause()
            counts = [*state.counts, *[0] * self.kinds]
            for kind in taken:
                counts[first + kind] -= 1
                counts[len(state.counts) + kind] += 1
            yield DeckState(tuple(counts)), prior * ways

    # Effects with one answer

    def certain(self, effect: Effect, state: DeckState, places: Places) -> tuple[Hashable, After]:
        """The one answer to an effect that leaves nothing to chance."""
        return self._CERTAIN[type(effect)](self, effect, state, places)

    def _count(self, effect: Count, state: DeckState, places: Places) -> tuple[Hashable, After]:
        if effect.sorts is None:
            count = self.size(state, effect.pool)
        else:
            count = sum([self._copies(state, places, effect.pool, sort) for sort in effect.sorts])
        return count if effect.over is None else count > effect.over, (state, places)

    def _copies(self, state: DeckState, places: Places, pool: int, sort: Sort) -> int:
        kind, region = sort
        cell, columns, mark = pool * self.kinds + kind, state.columns, region // 2
        if region == NO_KEY or not places:
            return state.counts[cell]
        if region % 2:
            return columns[places[mark] // 2][cell] if places[mark] % 2 else 0
        if not self.partition.ordered:
            return state.counts[cell] - sum([columns[place // 2][cell] for place in places if place % 2])
        first = (places[mark - 1] + 1) // 2 if mark else 0
        end = places[mark] // 2 if mark < len(places) else len(columns)
        return sum([column[cell] for column in columns[first:end]])

    def _new_pool(self, effect: NewPool | NewMap, state: DeckState, places: Places) -> tuple[Hashable, After]:
        partition = self.partition
        cards, entries = (effect.cards, ()) if isinstance(effect, NewPool) else ((), effect.entries)
        counts, *by_key = ([0] * self.kinds for _ in range(1 + partition.keys))
        for card, copies in cards:
            counts[partition.kind_of[card]] += copies
            if card in partition.key_of:
                by_key[partition.key_of[card]][partition.kind_of[card]] += copies
        for key, entry in enumerate(entries):
            by_key[key][0] = entry
        aligned = state.aligned or not (state.columns or places)
        if not aligned and any(map(any, by_key)):
            # Which key is which can stay forgotten only if they all get the same.
            if partition.ordered or by_key.count(by_key[0]) < partition.keys:
                raise Unaligned(effect)
            for mark in range(len(places)):
                state, places = self._with_column(state, places, mark)
        used_up = partition.keys - len(state.columns) if aligned or any(map(any, by_key)) else 0
        old = *state.columns, *[(0,) * len(state.counts)] * used_up
        columns = tuple([(*column, *new) for column, new in zip(old, by_key[: len(old)], strict=True)])
        return None, (DeckState((*state.counts, *counts), columns, aligned), places)

    def _adjust(self, effect: Adjust, state: DeckState, places: Places) -> tuple[Hashable, After]:
        for (kind, region), copies in effect.changes:
            column = None
            if region != NO_KEY:
                state, places = self._with_column(state, places, region // 2)
                column = places[region // 2] // 2
            state = state.plus([(effect.pool * self.kinds + kind, column, copies)])
        return None, (state, places)

    def _with_column(self, state: DeckState, places: Places, mark: int) -> tuple[DeckState, Places]:
        """Give a mark's key its column back, if it was used up."""
        if places[mark] % 2:
            return state, places
        ordered = self.partition.ordered
        at = places[mark] // 2 if ordered else len(state.columns)
        moved = [place + 2 * (ordered and other > mark) for other, place in enumerate(places)]
        moved[mark] = 2 * at + 1
        columns = (*state.columns[:at], (0,) * len(state.counts), *state.columns[at:])
        return DeckState(state.counts, columns), tuple(moved)

    def _merge(self, effect: Merge, state: DeckState, places: Places) -> tuple[Hashable, After]:
        counts, *columns = map(list, (state.counts, *state.columns))
        for row in (counts, *columns):
            for kind in range(self.kinds):
                row[effect.pool * self.kinds + kind] += row[effect.source * self.kinds + kind]
                row[effect.source * self.kinds + kind] = 0
        return None, (DeckState(tuple(counts), tuple(map(tuple, columns)), state.aligned), places)

    def _separate(self, effect: Separate, state: DeckState, places: Places) -> tuple[Hashable, After]:
        return None, self._believed(self._separations(effect, state, 1))

    def _get(self, effect: Get, state: DeckState, places: Places) -> tuple[Hashable, After]:
        place = places[effect.mark]
        return state.columns[place // 2][effect.pool * self.kinds] if place % 2 else 0, (state, places)

    def _put(self, effect: Put, state: DeckState, places: Places) -> tuple[Hashable, After]:
        state, places = self._with_column(state, places, effect.mark)
        columns, at, cell = list(state.columns), places[effect.mark] // 2, effect.pool * self.kinds
        columns[at] = plus(columns[at], cell, effect.entry - columns[at][cell])
        return None, (DeckState(state.counts, tuple(columns), state.aligned), places)

    def _entries(self, effect: Entries, state: DeckState, places: Places) -> tuple[Hashable, After]:
        cell = effect.pool * self.kinds
        entries = [column[cell] for column in state.columns if column[cell]]
        listed = tuple(sorted(set(entries) if effect.each_once else entries))
        return len(listed) if effect.only_count else listed, (state, places)

    def _mark_key(self, effect: MarkKey, state: DeckState, places: Places) -> tuple[Hashable, After]:
        if not state.aligned:
            raise Unaligned(effect)
        return self.region(places, effect.key), (state, self._marked(places, effect.key))

    def _reveal(self, effect: Reveal, state: DeckState, places: Places) -> tuple[Hashable, After]:
        return None, (state, places)

    _CERTAIN: dict[type, Callable[..., tuple[Hashable, After]]] = {  # noqa: RUF012
        Count: _count,
        NewPool: _new_pool,
        NewMap: _new_pool,
        Adjust: _adjust,
        Merge: _merge,
        Separate: _separate,
        Get: _get,
        Put: _put,
        Entries: _entries,
        MarkKey: _mark_key,
        Reveal: _reveal,
    }
