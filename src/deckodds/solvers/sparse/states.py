"""Deck states in compiled code. Each function does what its namesake in `model/` does.

A state is stored as a record of the table of decks:

    plain   cells, columns, marks, whether it is aligned, the number of a record that has all the columns,
            the counts, and the place of each mark
    belief  BELIEF, then for each world, in the order of their numbers: that number, and its weight in halves

To be changed, a plain one is opened into a `State`.
"""

from typing import NamedTuple

from deckodds.solvers.jit import Ints, Longs, inner, long
from deckodds.solvers.sparse.hashing import Table, number_in

CELLS, COLUMNS, MARKS, ALIGNED, ALL_COLUMNS, COUNTS = range(6)
BELIEF = -1
WORLD = 3
"""How many integers a world takes."""
HALF_BITS = 31
NO_KEY = -1


class State(NamedTuple):
    sizes: Longs
    """The integers of the record that come before the counts."""
    rows: Ints
    """The counts, and then each column."""
    places: Ints
    key: Ints
    """Room for a record, and for rows while they are sorted."""
    is_ordered: int


@inner
def start_of(decks: Table, deck: int) -> int:
    return decks.offsets[deck] + 2


@inner
def is_belief(decks: Table, deck: int) -> bool:
    return decks.records[start_of(decks, deck)] == BELIEF


@inner
def copy(source: Ints, start: int, target: Ints, to: int, count: int) -> None:
    for at in range(count):
        target[to + at] = source[start + at]


@inner
def open_state(state: State, decks: Table, deck: int) -> None:
    records, at = decks.records, start_of(decks, deck)
    for size in range(COUNTS):
        state.sizes[size] = records[at + size]
    cells, columns = state.sizes[CELLS], start_of(decks, state.sizes[ALL_COLUMNS])
    copy(records, at + COUNTS, state.rows[0], long(0), cells)
    copy(records, at + COUNTS + cells, state.places, long(0), state.sizes[MARKS])
    for column in range(state.sizes[COLUMNS]):
        copy(records, columns + column * cells, state.rows[column + 1], long(0), cells)


@inner
def close_state(state: State, decks: Table) -> int:
    """The state's number, or -1 if there is no room for it."""
    key, cells, columns = state.key, state.sizes[CELLS], state.sizes[COLUMNS]
    for column in range(columns):
        copy(state.rows[column + 1], long(0), key, column * cells, cells)
    state.sizes[ALL_COLUMNS] = number_in(decks, key, columns * cells) if columns else 0
    if state.sizes[ALL_COLUMNS] < 0:
        return -1
    for size in range(COUNTS):
        key[size] = state.sizes[size]
    copy(state.rows[0], long(0), key, long(COUNTS), cells)
    copy(state.places, long(0), key, COUNTS + cells, state.sizes[MARKS])
    return number_in(decks, key, COUNTS + cells + state.sizes[MARKS])


@inner
def sort_rows(items: Ints, first: int, count: int, width: int) -> None:
    """Shell sort, of rows that lie one after another. It is quick on rows that are nearly in order."""
    gap = long(1)
    while 9 * gap < count // 2:
        gap = 3 * gap + 1
    while gap:
        for row in range(gap, count):
            high = first + row * width
            while high - gap * width >= first:
                low, at = high - gap * width, 0
                while at < width - 1 and items[low + at] == items[high + at]:
                    at += 1
                if items[low + at] <= items[high + at]:
                    break
                for at in range(width):
                    items[low + at], items[high + at] = items[high + at], items[low + at]
                high = low
        gap //= 3


@inner
def _is_empty(state: State, column: int) -> bool:
    cell = 0
    while cell < state.sizes[CELLS] and not state.rows[column + 1, cell]:
        cell += 1
    return bool(cell == state.sizes[CELLS])


@inner
def is_like(state: State, column: int, items: Ints, first: int) -> bool:
    cell = 0
    while cell < state.sizes[CELLS] and state.rows[column + 1, cell] == items[first + cell]:
        cell += 1
    return bool(cell == state.sizes[CELLS])


@inner
def make_canonical(state: State) -> None:
    cells, places, kept, size = state.sizes[CELLS], state.places, state.key, long(0)
    for column in range(state.sizes[COLUMNS]):
        if not _is_empty(state, column):
            copy(state.rows[column + 1], long(0), kept, size * cells, cells)
            size += 1
    if not state.is_ordered:
        sort_rows(kept, long(0), size, cells)
    for mark in range(state.sizes[MARKS]):
        place, moved = places[mark], 0
        if state.is_ordered:
            for column in range(min((place + 1) // 2, state.sizes[COLUMNS])):
                moved += 0 if _is_empty(state, column) else min(2, place - 2 * column)
        elif place % 2 and not _is_empty(state, place // 2):
            # Of columns that are alike, the marks take the first.
            moved = 1
            while (
                not is_like(state, place // 2, kept, moved // 2 * cells) or mark_at(state, moved, mark) >= 0
            ):
                moved += 2
        places[mark] = moved
    for column in range(size):
        copy(kept, column * cells, state.rows[column + 1], long(0), cells)
    state.sizes[COLUMNS], state.sizes[ALIGNED] = size, 0


@inner
def sort_marks(state: State, code: Longs, first_alike: int) -> None:
    """In a canonical state, put the marks that can change places in the order of their columns."""
    places = state.places
    for mark in range(state.sizes[MARKS]):
        at = mark
        while at > code[first_alike + mark] and places[at - 1] > places[at]:
            places[at - 1], places[at] = places[at], places[at - 1]
            at -= 1


@inner
def _move(state: State, row: int, cell: int, to_row: int, to_cell: int) -> None:
    cards, state.rows[row, cell] = state.rows[row, cell], 0
    state.rows[to_row, to_cell] += cards


@inner
def merge(state: State, code: Longs, merging: int) -> None:
    kinds, first = code[merging], long(0)
    spent = code[merging + kinds + 2 : merging + kinds + 2 + code[merging + kinds + 1]]
    for row in range(1, state.sizes[COLUMNS] + 1 if len(spent) else 0):
        is_in_all = True
        for pool in spent:
            is_in_all &= state.rows[row, pool * kinds] != 0
        first = first or row * is_in_all
        for cell in range(state.sizes[CELLS] * is_in_all):
            is_entry = False
            for pool in spent:
                is_entry |= cell // kinds == pool
            if not is_entry:
                _move(state, row, cell, first, cell)
    for row in range(state.sizes[COLUMNS] + 1):
        for pool in range(0, state.sizes[CELLS], kinds):
            for kind in range(kinds):
                _move(state, long(row), pool + kind, long(row), pool + code[merging + 1 + kind])


@inner
def mark_at(state: State, place: int, marks: int) -> int:
    """Which of the first so many marks is at a place, or -1."""
    mark = marks - 1
    while mark >= 0 and state.places[mark] != place:
        mark -= 1
    return mark


@inner
def region_of(state: State, column: int) -> int:
    place, marks = 2 * column + 1, state.sizes[MARKS]
    mark = mark_at(state, place, marks)
    if mark >= 0:
        return 2 * mark + 1
    below = 0
    for mark in range(marks):
        below += state.places[mark] < place or not state.is_ordered
    return 2 * below


@inner
def take(state: State, cell: int, column: int, region: int) -> None:
    """Take a card out, and mark its key. Once keys no longer matter, a card has a region and no column."""
    state.rows[0, cell] -= 1
    if column >= 0:
        state.rows[column + 1, cell] -= 1
    if region != NO_KEY and not region % 2:
        for mark in range(state.sizes[MARKS], region // 2, -1):
            state.places[mark] = state.places[mark - 1]
        state.places[region // 2] = max(0, 2 * column + 1)
        state.sizes[MARKS] += 1


@inner
def cross(state: State, code: Longs, crossing: int) -> None:
    """`code` has how many cells are kept, and which, and then the same for marks. A count of -1 keeps all."""
    kept, cells = state.key, code[crossing]
    if cells >= 0:
        for row in range(state.sizes[COLUMNS] + 1):
            for cell in range(cells):
                kept[cell] = state.rows[row, code[crossing + 1 + cell]]
            for cell in range(cells):
                state.rows[row, cell] = kept[cell]
        state.sizes[CELLS] = cells
    crossing += 1 + max(cells, 0)
    if code[crossing] >= 0:
        for mark in range(code[crossing]):
            kept[mark] = state.places[code[crossing + 1 + mark]]
        for mark in range(code[crossing]):
            state.places[mark] = kept[mark]
        state.sizes[MARKS] = code[crossing]
    if not cells and not state.sizes[ALIGNED]:
        state.sizes[COLUMNS] = 0
        for mark in range(state.sizes[MARKS]):
            state.places[mark] = 0


@inner
def copies(state: State, cell: int, region: int) -> int:
    if region == NO_KEY or not state.sizes[MARKS]:
        return long(state.rows[0, cell])
    count = long(0)
    for column in range(state.sizes[COLUMNS]):
        if region_of(state, column) == region:
            count += state.rows[column + 1, cell]
    return count


@inner
def column_of(state: State, mark: int) -> int:
    """A mark's key gets its column back, if it was used up."""
    places, columns = state.places, state.sizes[COLUMNS]
    if not places[mark] % 2:
        at = places[mark] // 2 if state.is_ordered else columns
        for cell in range(state.sizes[CELLS]):
            for row in range(columns + 1, at + 1, -1):
                state.rows[row, cell] = state.rows[row - 1, cell]
            state.rows[at + 1, cell] = 0
        for later in range(mark + 1, state.sizes[MARKS] if state.is_ordered else 0):
            places[later] += 2
        places[mark], state.sizes[COLUMNS] = 2 * at + 1, columns + 1
    return long(places[mark] // 2)


@inner
def list_entries(state: State, cell: int, each_once: bool) -> int:
    """Put the entries of a map in `key`, sorted, and say how many there are."""
    count = long(0)
    for row in range(1, state.sizes[COLUMNS] + 1):
        state.key[count] = state.rows[row, cell]
        count += state.rows[row, cell] != 0
    sort_rows(state.key, long(0), count, long(1))
    kept = long(0)
    for at in range(count):
        if not (each_once and kept and state.key[kept - 1] == state.key[at]):
            state.key[kept] = state.key[at]
            kept += 1
    return kept
