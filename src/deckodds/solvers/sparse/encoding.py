"""The model as arrays of integers for the compiled code, and the answers to that code's questions."""

from array import array
from collections.abc import Hashable, Sequence
from itertools import chain
from typing import Any, Generic, TypeVar

from deckodds.model import effects
from deckodds.model.decks import Belief, Decks, DeckState, Places
from deckodds.model.effects import NO_KEY, Points
from deckodds.model.model import Model, Position
from deckodds.model.tables import Jump, Node, Step, node_at
from deckodds.solvers.jit import longs
from deckodds.solvers.sparse import arrays, hashing, states
from deckodds.solvers.sparse.arrays import MOST_WEIGHT, Listing
from deckodds.solvers.sparse.tables import Reserve, grown, key_at, key_of, new_table, with_room

T = TypeVar("T", bound=Hashable)

_SMALL_HAND, _MOST_SET_ASIDE = 8, 256
_OPERATIONS: dict[type, int] = {
    type(None): arrays.COMPUTE,
    effects.Count: arrays.COUNT,
    effects.Get: arrays.GET,
    effects.Put: arrays.PUT,
    effects.Entries: arrays.ENTRIES,
    effects.Adjust: arrays.ADJUST,
    effects.Choose: arrays.CHOOSE,
    effects.Roll: arrays.ROLL,
    effects.Draw: arrays.DRAW,
    effects.DrawHand: arrays.HAND,
    effects.End: arrays.END,
    effects.Failure: arrays.FAIL,
}


class TooWide(Exception):
    """Some number does not fit the compiled code's integers."""


class Numbering(Generic[T]):
    def __init__(self, *first: T) -> None:
        self.items = list(first)
        self._numbers = {item: number for number, item in enumerate(first)}

    def number(self, item: T) -> int:
        number = self._numbers.setdefault(item, len(self.items))
        if number == len(self.items):
            self.items.append(item)
        return number


class Encoding:
    def __init__(self, model: Model, reserve: Reserve) -> None:
        self.model, self._reserve, self._kinds = model, reserve, model.partition.kinds
        self.code, self._used = longs(1024), arrays.KEEP_NONE + 1
        self.decks = new_table()
        self.steps: dict[int, Step] = {}
        self.points = Numbering[Points](0)
        self.forks = Numbering[int](~arrays.ENDS, ~arrays.MOST, ~arrays.LEAST)
        """The total weight of each fork of chance. The others come first, and have none."""
        self.endings: dict[int, Any] = {}
        """The `End` at each position that has one."""
        self.widest_row = self.widest_deck = self.most_branches = self.most_cells = self.most_marks = 4
        """The largest so far. Branches are those of one position."""
        self._offsets: dict[Hashable, int] = {}
        self._effects, self._answers = Numbering[Any](), Numbering[Hashable]()
        self._pools_kept: dict[int, tuple[int, ...]] = {}
        self._deck_numbers: dict[tuple[Decks, Places], int] = {}
        self.deck_number(model.forms.empty, ())

    def extent(self) -> Hashable:
        """Once this has changed, the listing must have new arrays before it goes on."""
        lengths = len(self.code), len(self.decks.records), len(self.decks.offsets)
        return (
            lengths,
            self.widest_row,
            self.widest_deck,
            self.most_branches,
            self.most_cells,
            self.most_marks,
        )

    def key_of(self, node: Node) -> list[int]:
        self.widest_row = max(self.widest_row, len(node.row) + 2)
        return [self._step(node.step), *node.row]

    def node(self, listing: Listing, number: int) -> Node:
        step, *row = key_of(listing.nodes, number)
        return node_at(self.steps[step], tuple(row))

    def position(self, listing: Listing, number: int) -> Position:
        node, deck = divmod(listing.positions[number], 1 << arrays.DECK_BITS)
        decks, places = self._deck(deck)
        if type(decks) is DeckState:
            decks = self.model.forms.intern(decks.counts, decks.columns)
        return self.node(listing, node), decks, places

    # Deck states

    def deck_number(self, decks: Decks, places: Places) -> int:
        is_lasting = type(decks) is not DeckState or decks.is_canonical
        number = self._deck_numbers.get((decks, places), -1) if is_lasting else -1
        if number < 0:
            number = self._stored(self._record(decks, places))
            if is_lasting:
                self._deck_numbers[decks, places] = number
        return number

    def _stored(self, record: list[int]) -> int:
        self.widest_deck = max(self.widest_deck, len(record))
        key = memoryview(array("i", record))
        while (number := hashing.number_of(self.decks, key)) < 0:
            self.decks = with_room(self.decks, 512, len(key), self._reserve)
        return number

    def _record(self, decks: Decks, places: Places) -> list[int]:
        if isinstance(decks, Belief):
            if max(decks.worlds.values()) > MOST_WEIGHT:
                raise TooWide
            worlds = sorted((self.deck_number(world, ()), weight) for world, weight in decks.worlds.items())
            parts = ((world, *divmod(weight, 1 << states.HALF_BITS)) for world, weight in worlds)
            return [states.BELIEF, *chain.from_iterable(parts)]
        if max(decks.counts, default=0) > arrays.MOST_COPIES:
            raise TooWide
        self.most_cells = max(self.most_cells, len(decks.counts))
        self.most_marks = max(self.most_marks, len(places))
        sizes = len(decks.counts), len(decks.columns), len(places), decks.aligned and bool(decks.columns)
        columns = self._stored([*chain.from_iterable(decks.columns)]) if decks.columns else 0
        return [*sizes, columns, *decks.counts, *places]

    def _deck(self, number: int) -> tuple[Decks, Places]:
        key = key_of(self.decks, number)
        if key[0] == states.BELIEF:
            worlds = (key[at : at + states.WORLD] for at in range(1, len(key), states.WORLD))
            weighed: Any = (
                (self._deck(world)[0], (high << states.HALF_BITS) + low) for world, high, low in worlds
            )
            return self.model.forms.believe(weighed), ()
        cells, columns, _, aligned, all_columns, *rest = key
        flat = key_of(self.decks, all_columns)
        rows = tuple([tuple(flat[column * cells : (column + 1) * cells]) for column in range(columns)])
        return DeckState(tuple(rest[:cells]), rows, bool(aligned)), tuple(rest[cells:])

    # Questions

    def _write(self, *numbers: int) -> int:
        offset, self._used = self._used, self._used + len(numbers)
        if self._used > len(self.code):
            self.code = grown(self.code, self._used, self._reserve)
        self.code[offset : self._used] = array("q", numbers)
        return offset

    def answer(self, listing: Listing, offset: int) -> None:
        """Answer the question whose record is at this offset."""
        about, first, *others = key_at(listing.answers, offset)
        if about >= 0:
            step = self.steps[about]
            answer = None if step.effect is None else self._answer(step.effect, first)
            jump, written = self.model.tables.entry(step, tuple(others), answer)
            numbers = [self._offsets.get(jump) or self._jump(jump), *written]
        elif about == arrays.MOVES:
            numbers = self._moves(self._effects.items[first], *self._deck(others[0]))
        elif about == arrays.CROSSING:
            kept = self.model.forms.keep(self._deck(others[0])[0], self._pools_kept[first])
            numbers = [self.deck_number(kept, ())]
        elif about == arrays.FORESIGHT:
            numbers = self._foresight(self.node(listing, first), bool(listing.merges))
        elif about == arrays.TOTAL:
            numbers = [self.forks.number((first << states.HALF_BITS) + others[0])]
        elif about == arrays.ENDING:
            numbers, self.endings[first] = [], self.steps[others[0]].effect
        else:
            numbers = [self.points.number(self.points.items[first] + self.points.items[others[0]])]
        listing.answers.records[offset + 1] = self._write(*numbers)

    def _answer(self, effect: Any, number: int) -> Hashable:
        """What the compiled code means by a number. Answers that only Python gives are negative."""
        if number < 0:
            return self._answers.items[~number]
        match effect:
            case effects.Put() | effects.Adjust():
                return None
            case effects.Draw():
                return number % self._kinds, number // self._kinds + NO_KEY
            case effects.DrawHand(_, _, size) if self._hands_set_aside(size):
                return tuple([number // self._kinds**place % self._kinds for place in range(size)][::-1]), ()
            case effects.DrawHand():
                taken = key_of(self.decks, number)
                return tuple([kind for kind, copies in enumerate(taken) for _ in range(copies)]), ()
            case effects.Entries(only_count=False):
                return tuple(key_of(self.decks, number))
        return number if type(effect) in _OPERATIONS else None

    def _foresight(self, node: Node, merges: bool) -> list[int]:
        foresight = self.model.foresight
        is_done = bool(self.model.partition.keys) and foresight.is_done_with_keys(node)
        kinds, spent = (merges and node.step.pools and foresight.merging(node)) or ((), ())
        return [is_done, len(kinds), *kinds, len(spent), *spent]

    def _moves(self, effect: Any, decks: Decks, places: Places) -> list[int]:
        numbers = [0]
        for answer, weight, after in self.model.moves.of(effect, decks, places):
            if weight > MOST_WEIGHT:
                raise TooWide
            numbers += [
                0 if answer is None else ~self._answers.number(answer),
                weight,
                self.deck_number(*after()),
            ]
        numbers[0] = len(numbers) // 3
        self.most_branches = max(self.most_branches, numbers[0])
        return numbers

    # Steps

    def _jump(self, jump: Jump) -> int:
        self.widest_row = max(self.widest_row, len(jump.sources) + 2)
        heading = self._step(jump.step), self.points.number(jump.points), self._crossing(jump)
        self._offsets[jump] = self._write(*heading, len(jump.sources), *jump.sources)
        return self._offsets[jump]

    def _crossing(self, jump: Jump) -> int:
        pools, marks = jump.pools, jump.marks
        if pools is None and marks is None:
            return arrays.KEEP_ALL
        if pools == () and not jump.step.marks:
            return arrays.KEEP_NONE
        if (pools, marks) not in self._offsets:
            cells = pools and [pool * self._kinds + kind for pool in pools for kind in range(self._kinds)]
            lists = ([-1] if kept is None else [len(kept), *kept] for kept in (cells, marks))
            self._offsets[pools, marks] = self._write(*chain.from_iterable(lists))
            self._pools_kept[self._offsets[pools, marks]] = pools or ()
        return self._offsets[pools, marks]

    def _step(self, step: Step) -> int:
        if step not in self._offsets:
            effect = step.effect
            number, answers, data = self._details(effect, step.marks)
            operation = _OPERATIONS.get(type(effect), arrays.OTHER)
            heading = operation, self._effects.number(effect) if step.source else 0
            cells = getattr(effect, "pool", 0) * self._kinds, self._kinds
            alike = self._write(*step.first_alike) if step.first_alike else 0
            details = number, self._write(*data), answers, alike
            offset = self._write(*heading, *cells, *details, len(step.reads), *step.reads)
            self._offsets[step], self.steps[offset] = offset, step
            ways = self._kinds * (self.model.partition.keys or 1) if operation == arrays.DRAW else answers
            self.most_branches = max(self.most_branches, ways)
            self.most_marks = max(self.most_marks, step.marks + 1)
        return self._offsets[step]

    def _details(self, effect: Any, marks: int) -> tuple[int, int, Sequence[int]]:
        """A step's number, how many answers have an edge set aside, and its data."""
        partition = self.model.partition
        match effect:
            case effects.Choose(options):
                return options, options, [arrays.MOST if self.model.wants_more(effect) else arrays.LEAST]
            case effects.Roll(weights):
                if sum(weights) > MOST_WEIGHT:
                    raise TooWide
                return len(weights), len(weights), weights
            case effects.Draw(_, reserve):
                return reserve, self._kinds * (2 * marks + 2 if partition.keys else 1), partition.keyed
            case effects.DrawHand(_, reserve, size):
                return reserve, self._hands_set_aside(size), [size]
            case effects.Count(_, sorts, over):
                # First comes whether the answer is the same in every world.
                counted = [(kind, NO_KEY) for kind in range(self._kinds)] if sorts is None else sorts
                return -1 if over is None else over, 2, [sorts is None, len(counted), *chain(*counted)]
            case effects.Get(_, mark):
                return mark, 4, ()
            case effects.Put(_, mark, entry):
                return mark, 1, [entry]
            case effects.Entries(_, only_count, each_once):
                return only_count, 0, [each_once]
            case effects.Adjust(_, changes):
                return len(changes), 1, [part for sort, copies in changes for part in (*sort, copies)]
        return 0, 1, ()

    def _hands_set_aside(self, size: int) -> int:
        """A small hand goes by a number whose digits are its kinds, and any other by a record."""
        return self._kinds**size if size <= _SMALL_HAND and self._kinds**size <= _MOST_SET_ASIDE else 0
