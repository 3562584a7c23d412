"""Compiled code that lists every position that can be reached, by following each branch to its position.

An edge is found once, by looking up table entries until a step waits for an effect.
"""

from deckodds.solvers.jit import Ints, Longs, inner, long, outer
from deckodds.solvers.sparse import arrays, states
from deckodds.solvers.sparse.arrays import (
    ANSWERS,
    ASKED,
    BRANCHES,
    CHILD,
    COMPUTE,
    DATA,
    DECK_BITS,
    DONE,
    EDGES,
    EXPANDED,
    FOLLOWED,
    KEEP_ALL,
    KEEP_NONE,
    KINDS,
    MOST_WEIGHT,
    NUMBER,
    OPERATION,
    PAUSED,
    PENDING,
    POSITIONS,
    READS,
    TOO_WIDE,
    Listing,
    ask,
    ask_about,
)
from deckodds.solvers.sparse.branching import any_world, expand, less
from deckodds.solvers.sparse.hashing import find, first_slot, has_room, number_in, slot_of
from deckodds.solvers.sparse.states import COLUMNS, MARKS, NO_KEY, State, close_state, is_belief, open_state

_MOST_STEPS = 100_000
_OPEN = -2
"""In place of the number of a deck state, while that is in `Listing.state`."""


@inner
def _sum(listing: Listing, points: int, more: int) -> int:
    """The number of the sum of two amounts of points, or `ASKED`."""
    if not points or not more:
        return points + more
    found = ask_about(listing, long(arrays.SUM), points, more)
    return ASKED if found == ASKED else listing.code[found]


@inner
def _node(listing: Listing, key: Ints, size: int) -> int:
    """The number of the node with this step and row, or -1 if there is no room for another."""
    nodes, counters, answers = listing.nodes, listing.counters, listing.code[key[0] + ANSWERS]
    if not has_room(nodes, size) or counters[EDGES] + answers >= len(listing.edges):
        return -1
    offset = find(nodes, key, size, nodes.sizes[0])
    node = nodes.records[abs(offset) + 1]
    if offset < 0:
        listing.node_parts[node, 0], listing.node_parts[node, 1] = key[0], counters[EDGES]
        counters[EDGES] += answers
    return node


@inner
def _find_edge(listing: Listing, node: int, answer: int, edge: int) -> int:
    """Go from table to table, up to an effect or a second crossing, and fill a row of `edges`."""
    code, row, other, key = listing.code, listing.scratch[0], listing.scratch[1], listing.scratch[2]
    records, offset = listing.nodes.records, listing.nodes.offsets[node]
    step, size = long(records[offset + 2]), long(records[offset] - 1)
    points, crossing = long(0), long(KEEP_ALL)
    for at in range(size):
        row[at] = records[offset + 3 + at]
    for _ in range(_MOST_STEPS):
        key[0], key[1] = step, answer
        for at in range(code[step + READS]):
            key[2 + at] = row[code[step + READS + 1 + at]]
        entry = ask(listing, key, 2 + code[step + READS])
        if entry == ASKED:
            return PAUSED
        jump = code[entry]
        if crossing != KEEP_ALL and code[jump + 2] != KEEP_ALL:
            break
        for at in range(code[jump + 3]):
            source = code[jump + 4 + at]
            other[at] = row[source] if source < size else code[entry + 1 + source - size]
        row, other, step, size, answer = other, row, code[jump], code[jump + 3], long(0)
        points, crossing = _sum(listing, points, code[jump + 1]), crossing or code[jump + 2]
        if points == ASKED:
            return PAUSED
        if code[step + OPERATION] != COMPUTE:
            break
    else:
        return TOO_WIDE
    key[0] = step
    for at in range(size):
        key[1 + at] = row[at]
    found = listing.edges[edge]
    found[0], found[1], found[2] = 1 + _node(listing, key, size + 1), points, crossing
    return DONE if found[0] else PAUSED


@inner
def _other_edge(listing: Listing, node: int, answer: int) -> int:
    """The row of `edges` for an answer that the node set none aside for, or -1 if there is no room."""
    key, counters, answers = listing.scratch[2], listing.counters, listing.answers
    if counters[EDGES] >= len(listing.edges) or not has_room(answers, long(3)):
        return -1
    key[0], key[1], key[2] = arrays.EDGE, node, answer
    offset = find(answers, key, long(3), counters[EDGES])
    counters[EDGES] += offset < 0
    return long(answers.records[abs(offset) + 1])


@inner
def _position(listing: Listing, key: int, parent: int) -> int:
    """The number of a position, which is added if it is new."""
    slots = listing.slots
    slot = slot_of(slots, key)
    if not slots[slot, 1]:
        number = listing.counters[POSITIONS]
        listing.positions[number], listing.parents[number] = key, parent
        listing.counters[POSITIONS] = slots[slot, 1] = number + 1
        slots[slot, 0] = key
    return slots[slot, 1] - 1


@outer
def position_number(listing: Listing, wanted: Ints) -> int:
    """The number of a position, or -1 if it was not listed. The first to be asked for is the start.

    `wanted` has its deck state, and then the length of its node's key, and that key.
    """
    node, deck = long(_node(listing, wanted[2:], long(wanted[1]))), wanted[0]
    if not listing.counters[POSITIONS]:
        return _position(listing, (node << DECK_BITS) + deck, long(0))
    return -1 if node < 0 else listing.slots[slot_of(listing.slots, (node << DECK_BITS) + deck), 1] - 1


@inner
def _count(state: State, code: Longs, step: int) -> int:
    """A number of cards, or whether that is over the step's number."""
    data, cards = code[step + DATA], 0
    for sort in range(data + 2, data + 2 + 2 * code[data + 1], 2):
        cards += states.copies(state, code[step + arrays.FIRST_CELL] + code[sort], code[sort + 1])
    return cards if code[step + NUMBER] < 0 else long(cards > code[step + NUMBER])


@inner
def _certain(listing: Listing, step: int) -> int:
    """Do an effect to the open state, and give its one answer. That is negative if it does not fit."""
    code, state = listing.code, listing.state
    operation, cell, number = code[step + OPERATION], code[step + arrays.FIRST_CELL], code[step + NUMBER]
    data = code[step + DATA]
    if operation == arrays.COUNT:
        return _count(state, code, step)
    if operation == arrays.GET:
        return long(state.rows[state.places[number] // 2 + 1, cell]) if state.places[number] % 2 else 0
    if operation == arrays.ENTRIES:
        count = states.list_entries(state, cell, code[data] > 0)
        return count if number else number_in(listing.decks, state.key, count)
    if operation == arrays.PUT:
        state.rows[states.column_of(state, number) + 1, cell] = code[data]
    for change in range(data, data + 3 * number * (operation == arrays.ADJUST), 3):
        if state.rows[0, cell + code[change]] + code[change + 2] > arrays.MOST_COPIES:
            return -TOO_WIDE
        state.rows[0, cell + code[change]] += code[change + 2]
        if code[change + 1] != NO_KEY:
            column = states.column_of(state, code[change + 1] // 2)
            state.rows[column + 1, cell + code[change]] += code[change + 2]
    return 0


@inner
def _opened(listing: Listing, deck: int) -> int:
    if deck != _OPEN:
        open_state(listing.state, listing.decks, deck)
    return _OPEN


@inner
def _closed(listing: Listing, deck: int) -> int:
    return close_state(listing.state, listing.decks) if deck == _OPEN else deck


@inner
def _drawn(listing: Listing, step: int, answer: int, deck: int, cell: int, column: int) -> int:
    """The state without the card of a branch."""
    if answer < listing.code[step + KINDS]:
        return less(listing, deck, cell)
    open_state(listing.state, listing.decks, deck)
    states.take(listing.state, cell, column, answer // listing.code[step + KINDS] + NO_KEY)
    return _OPEN


@inner
def _crossed(listing: Listing, crossing: int, deck: int) -> int:
    if deck == _OPEN or not is_belief(listing.decks, deck):
        deck = _opened(listing, deck)
        states.cross(listing.state, listing.code, crossing)
        return deck
    found = ask_about(listing, long(arrays.CROSSING), crossing, deck)
    return found if found == ASKED else listing.code[found]


@inner
def _canonical(listing: Listing, node: int, deck: int, is_sorted: bool) -> int:
    """The state as a position has it: sorted, and with no more in it than the rest of the game can tell."""
    code, state, records = listing.code, listing.state, listing.decks.records
    if not (listing.has_keys or listing.merges) or (deck != _OPEN and is_belief(listing.decks, deck)):
        return _closed(listing, deck)
    first = 0 if deck == _OPEN else states.start_of(listing.decks, deck)
    columns = state.sizes[COLUMNS] if deck == _OPEN else records[first + COLUMNS]
    marks = state.sizes[MARKS] if deck == _OPEN else records[first + MARKS]
    if not marks and (columns or listing.merges):
        if listing.node_parts[node, 2] <= 0:
            listing.node_parts[node, 2] = ask_about(listing, long(arrays.FORESIGHT), node, long(0))
        foresight = listing.node_parts[node, 2]
        if foresight == ASKED:
            return ASKED
        if (code[foresight] and columns) or code[foresight + 1]:
            deck = _opened(listing, deck)
            if code[foresight]:
                state.sizes[COLUMNS] = 0
            if code[foresight + 1]:
                states.make_canonical(state)
                states.merge(state, code, foresight + 1)
    alike = code[listing.node_parts[node, 0] + arrays.ALIKE]
    if deck == _OPEN or not is_sorted or alike:
        deck = _opened(listing, deck)
        states.make_canonical(state)
        if alike:
            states.sort_marks(state, code, alike)
    return _closed(listing, deck)


@inner
def _record(listing: Listing, position: int) -> None:
    """Number the children of a position. Neighbouring branches of chance that are alike are made one."""
    pending, counters, slots = listing.pending, listing.counters, listing.slots
    # Reading all the slots first lets the waits for memory overlap.
    read = 0
    for row in range(counters[PENDING]):
        read += slots[first_slot(slots, pending[row, CHILD]), 1]
    is_chance, branch, weight = listing.forks[position] > arrays.LEAST, counters[BRANCHES], 0
    for row in range(counters[PENDING]):
        child, points = pending[row, CHILD], pending[row, arrays.POINTS]
        weight += pending[row, arrays.WEIGHT]
        is_repeated = row + 1 < counters[PENDING] and pending[row + 1, CHILD] == child
        if is_chance and is_repeated and pending[row + 1, arrays.POINTS] == points and weight < MOST_WEIGHT:
            continue
        listing.children[branch] = _position(listing, child, position)
        listing.weights[branch], listing.points[branch] = weight, points
        counters[arrays.HAS_POINTS] |= points
        branch, weight = branch + 1, 0
    listing.first_branch[position + 1] = counters[BRANCHES] = branch
    counters[arrays.TRIES] += counters[PENDING]
    counters[PENDING], counters[arrays.SPARE] = 0, read


@inner
def _follow(listing: Listing, position: int, branch: Longs) -> int:
    """Follow a branch to its position. A deck state of -1 means no room, or no answer yet."""
    code, edges, parts = listing.code, listing.edges, listing.node_parts
    answer, deck, cell = branch[arrays.ANSWER], branch[arrays.DECK], branch[arrays.CELL]
    node, points = listing.positions[position] >> DECK_BITS, long(0)
    is_sorted = deck == listing.positions[position] % (1 << DECK_BITS)
    for _ in range(_MOST_STEPS):
        step = parts[node, 0]
        edge = (
            parts[node, 1] + answer
            if 0 <= answer < code[step + ANSWERS]
            else _other_edge(listing, node, answer)
        )
        status = PAUSED if edge < 0 else DONE if edges[edge, 0] else _find_edge(listing, node, answer, edge)
        if status != DONE:
            return status
        node, crossing = long(edges[edge, 0] - 1), long(edges[edge, 2])
        if crossing == KEEP_NONE:
            deck = long(0)
        elif cell >= 0:
            deck = _drawn(listing, step, answer, deck, cell, branch[arrays.COLUMN])
        if crossing > KEEP_NONE and deck != -1:
            deck = _crossed(listing, crossing, deck)
        step, points = parts[node, 0], _sum(listing, points, long(edges[edge, 1]))
        operation, answer, cell = code[step + OPERATION], long(0), long(-1)
        if points == ASKED or deck == -1:
            return PAUSED
        if operation >= arrays.CHOOSE:
            break
        if operation == COMPUTE:
            continue
        is_plain = deck == _OPEN or not is_belief(listing.decks, deck)
        if operation == arrays.COUNT and deck != _OPEN and (is_plain or code[code[step + DATA]]):
            open_state(listing.state, listing.decks, any_world(listing, deck))
            answer = _count(listing.state, code, step)
        elif is_plain and operation != arrays.OTHER:
            deck = _opened(listing, deck)
            answer = _certain(listing, step)
            if answer < 0:
                return TOO_WIDE if answer == -TOO_WIDE else PAUSED
        else:
            deck = _closed(listing, deck)
            if deck < 0:
                return PAUSED
            found = ask_about(listing, long(arrays.MOVES), code[step + arrays.EFFECT], deck)
            if found == ASKED:
                return PAUSED
            if code[found] > 1:
                break
            answer, deck, is_sorted = code[found + 1], code[found + 3], False
    else:
        return TOO_WIDE
    deck = _canonical(listing, node, deck, is_sorted)
    if deck < 0:
        return PAUSED
    branch[CHILD], branch[arrays.POINTS] = (node << DECK_BITS) + deck, points
    return DONE


@outer
def explore(listing: Listing, most_tries: int) -> int:
    """Go on, breadth first, until so many branches in all have been followed.

    It gives the reason for stopping or, if that is a question, minus the offset of its record.
    """
    counters, status = listing.counters, DONE
    counters[arrays.QUESTION] = 0
    while status == DONE and counters[arrays.TRIES] < most_tries:
        if counters[FOLLOWED] < counters[PENDING]:
            status = _follow(listing, counters[EXPANDED] - 1, listing.pending[counters[FOLLOWED]])
            counters[FOLLOWED] += status == DONE
        elif counters[PENDING]:
            _record(listing, counters[EXPANDED] - 1)
        elif counters[EXPANDED] < counters[POSITIONS]:
            status = expand(listing, counters[EXPANDED])
            counters[EXPANDED] += status == DONE
        else:
            return DONE
    return PAUSED if status == DONE else -counters[arrays.QUESTION] or status
