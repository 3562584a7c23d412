"""Compiled code that gives a position its branches, each with its answer and its weight."""

from math import gcd

from deckodds.solvers.jit import Ints, inner, long
from deckodds.solvers.sparse import arrays, states
from deckodds.solvers.sparse.arrays import (
    ASKED,
    DATA,
    DONE,
    FIRST_CELL,
    KINDS,
    MOST_WEIGHT,
    NUMBER,
    PAUSED,
    PENDING,
    TOO_WIDE,
    Listing,
)
from deckodds.solvers.sparse.hashing import number_in
from deckodds.solvers.sparse.states import COLUMNS, COUNTS, HALF_BITS, NO_KEY, WORLD, start_of

_HALF = (1 << HALF_BITS) - 1


@inner
def _add_branch(listing: Listing, answer: int, weight: int, deck: int, cell: int) -> None:
    """`deck` is the state after the branch, but for a card that is still to be taken from `cell`."""
    row = listing.pending[listing.counters[PENDING]]
    row[0], row[1], row[2], row[3], row[4] = answer, weight, deck, cell, -1
    listing.counters[PENDING] += 1


@inner
def less(listing: Listing, deck: int, cell: int) -> int:
    """A state with one card fewer in a cell that has no keys. It is -1 if there is no room for it."""
    first, key = start_of(listing.decks, deck), listing.state.key
    at = first + COUNTS + cell
    if listing.successors[at] <= 0:
        size = long(listing.decks.records[first - 2])
        states.copy(listing.decks.records, first, key, long(0), size)
        key[COUNTS + cell] -= 1
        listing.successors[at] = number_in(listing.decks, key, size)
    return long(listing.successors[at])


@inner
def _cards(listing: Listing, step: int, deck: int) -> None:
    code, state, first = listing.code, listing.state, listing.code[step + FIRST_CELL]
    kinds, columns, marks = code[step + KINDS], state.sizes[COLUMNS], state.sizes[states.MARKS]
    for kind in range(kinds):
        cell, is_keyed = first + kind, code[code[step + DATA] + kind]
        if state.rows[0, cell] and not (is_keyed and columns):
            _add_branch(listing, kind + kinds * is_keyed, long(state.rows[0, cell]), deck, cell)
            continue
        is_repeat = False
        for column in range(columns if is_keyed else 0):
            # Columns that are alike, and have no mark, make one branch.
            is_free = not state.is_ordered and states.mark_at(state, 2 * column + 1, marks) < 0
            copies = long(state.rows[column + 1, cell])
            if (
                copies
                and is_repeat
                and is_free
                and states.is_like(state, column, state.rows[column], long(0))
            ):
                listing.pending[listing.counters[PENDING] - 1, arrays.WEIGHT] += copies
            elif copies:
                answer = kind + kinds * (states.region_of(state, column) - NO_KEY)
                _add_branch(listing, answer, copies, deck, cell)
                listing.pending[listing.counters[PENDING] - 1, arrays.COLUMN] = column
            is_repeat = is_free


@inner
def _next_hand(counts: Ints, taken: Ints, kinds: int, size: int) -> bool:
    """Go on to the next way to take so many cards. With a `size` it starts afresh."""
    start = 0
    if not size:
        room, start = 0, kinds
        while start and not (taken[start - 1] and room > size):
            start -= 1
            room, size = room + counts[start], size + taken[start]
        if not start:
            return False
        taken[start - 1] -= 1
        size += 1
    for kind in range(start, kinds):
        taken[kind] = min(counts[kind], size)
        size -= taken[kind]
    return True


@inner
def _digits(taken: Ints, kinds: int) -> int:
    """A hand as a number whose digits are its kinds."""
    number = 0
    for kind in range(kinds):
        for _ in range(taken[kind]):
            number = number * kinds + kind
    return number


@inner
def _hands(listing: Listing, step: int, deck: int) -> int:
    code, state, decks, taken = listing.code, listing.state, listing.decks, listing.worlds
    first, kinds, size = code[step + FIRST_CELL], code[step + KINDS], code[code[step + DATA]]
    counts, hands = decks.records[start_of(decks, deck) + COUNTS + first :], 0
    while _next_hand(counts, taken, kinds, long(0) if hands else size):
        if hands == listing.counters[arrays.MOST_BRANCHES]:
            listing.counters[arrays.MOST_BRANCHES] = -hands
            return PAUSED
        hands, ways = hands + 1, long(1)
        for kind in range(kinds):
            state.rows[0, first + kind] = counts[kind] - taken[kind]
            for card in range(min(taken[kind], counts[kind] - taken[kind])):
                if float(ways) * counts[kind] > 2.0**62:
                    return TOO_WIDE
                ways *= counts[kind] - card
                ways = ways // (card + 1) if card else ways
        if ways > MOST_WEIGHT:
            return TOO_WIDE
        answer = _digits(taken, kinds) if code[step + arrays.ANSWERS] else number_in(decks, taken, kinds)
        after = states.close_state(state, decks)
        if min(answer, after) < 0:
            return PAUSED
        _add_branch(listing, answer, ways, after, long(-1))
    return DONE


@inner
def _cards_of_belief(listing: Listing, step: int, belief: int) -> int:
    decks, found, first = listing.decks, listing.worlds, start_of(listing.decks, belief) + 1
    for kind in range(listing.code[step + KINDS]):
        cell, size, total, common = listing.code[step + FIRST_CELL] + kind, long(1), long(0), long(0)
        for at in range(first, first + decks.records[first - 3] - 1, WORLD):
            world, prior = long(decks.records[at]), long(decks.records[at + 1]) << HALF_BITS
            prior += decks.records[at + 2]
            copies = decks.records[start_of(decks, world) + COUNTS + cell]
            if copies:
                if prior > (MOST_WEIGHT - total) // copies:
                    return TOO_WIDE
                weight = prior * copies
                found[size], found[size + 1] = less(listing, world, cell), weight >> HALF_BITS
                found[size + 2] = weight & _HALF
                if found[size] < 0:
                    return PAUSED
                size, total, common = size + WORLD, total + weight, gcd(common, weight)
        for at in range(1, size, WORLD):
            weight = ((long(found[at + 1]) << HALF_BITS) + found[at + 2]) // common
            found[at + 1], found[at + 2] = weight >> HALF_BITS, weight & _HALF
        if total:
            found[0] = states.BELIEF
            states.sort_rows(found, long(1), size // WORLD, long(WORLD))
            after = long(found[1]) if size == 1 + WORLD else number_in(decks, found, size)
            if after < 0:
                return PAUSED
            _add_branch(listing, kind, total, after, long(-1))
    return DONE


@inner
def any_world(listing: Listing, deck: int) -> int:
    """A state with pools of the same sizes."""
    is_belief = states.is_belief(listing.decks, deck)
    return long(listing.decks.records[start_of(listing.decks, deck) + 1]) if is_belief else deck


@inner
def _branches(listing: Listing, step: int, deck: int) -> int:
    code, state, operation = listing.code, listing.state, listing.code[step + arrays.OPERATION]
    if operation in (arrays.CHOOSE, arrays.ROLL):
        for answer in range(code[step + NUMBER]):
            weight = code[code[step + DATA] + answer] if operation == arrays.ROLL else long(1)
            _add_branch(listing, answer, weight, deck, long(-1))
        return DONE
    if operation in (arrays.DRAW, arrays.HAND):
        world = any_world(listing, deck)
        states.open_state(state, listing.decks, world)
        cards = -code[step + NUMBER]
        for kind in range(code[step + KINDS]):
            cards += state.rows[0, code[step + FIRST_CELL] + kind]
        if operation == arrays.DRAW and cards > 0:
            if world != deck:
                return _cards_of_belief(listing, step, deck)
            _cards(listing, step, deck)
            return DONE
        has_keys = state.sizes[COLUMNS] or state.sizes[states.MARKS]
        if operation == arrays.HAND and cards >= code[code[step + DATA]] and world == deck and not has_keys:
            return _hands(listing, step, deck)
    found = arrays.ask_about(listing, long(arrays.MOVES), code[step + arrays.EFFECT], deck)
    if found == arrays.ASKED:
        return PAUSED
    for move in range(found + 1, found + 1 + 3 * code[found], 3):
        _add_branch(listing, code[move], code[move + 1], code[move + 2], long(-1))
    return DONE


@inner
def _fork(listing: Listing, step: int) -> int:
    """The fork of the pending branches, or `ASKED`."""
    code, total = listing.code, long(0)
    if code[step + arrays.OPERATION] == arrays.CHOOSE:
        return long(code[code[step + DATA]])
    for row in range(listing.counters[PENDING]):
        total = min(total + listing.pending[row, arrays.WEIGHT], MOST_WEIGHT + 1)
    found = arrays.ask_about(listing, long(arrays.TOTAL), total >> HALF_BITS, total & _HALF)
    return found if found == ASKED else code[found]


@inner
def expand(listing: Listing, position: int) -> int:
    """Make the branches of a position the pending ones: all of them, or none."""
    counters = listing.counters
    node, deck = divmod(listing.positions[position], 1 << arrays.DECK_BITS)
    step = listing.node_parts[node, 0]
    counters[PENDING] = counters[arrays.FOLLOWED] = 0
    listing.first_branch[position + 1] = counters[arrays.BRANCHES]
    if listing.code[step + arrays.OPERATION] == arrays.FAIL:
        return arrays.FAILED
    if listing.code[step + arrays.OPERATION] == arrays.END:
        return PAUSED if arrays.ask_about(listing, long(arrays.ENDING), position, step) == ASKED else DONE
    status = _branches(listing, step, deck)
    if status == DONE:
        listing.forks[position] = _fork(listing, step)
        status = PAUSED if listing.forks[position] == ASKED else DONE
    if status != DONE:
        counters[PENDING] = 0
    return status
