"""The arrays of a listing, and the meaning of the integers in them.

A node is a step and a row, and a position is the numbers of a node and of a deck state. An entry that is
missing is a *question*. The listing stops, Python answers, and the listing tries the same branch again.

`code` holds all that Python supplies, and things go by their offsets in it:

    step      operation, effect, first cell, kinds, number, where its data is, answers, where its
              `first_alike` is or else 0, reads, those registers
    jump      step, points, crossing, size of the row, the source of each register
    entry     jump, the values written
    moves     how many, then for each its answer, its weight and the deck state after it
    foresight whether keys are done with; how many kinds, or 0 if none merge; the first alike of each; how
              many pools are spent, and which
"""

from typing import NamedTuple

from deckodds.solvers.jit import Ints, Longs, inner, long
from deckodds.solvers.sparse.hashing import Table, find, has_room
from deckodds.solvers.sparse.states import State

# The operations of steps. Python does the `OTHER` ones. From CHOOSE on, a step is a position.
COMPUTE, COUNT, GET, PUT, ENTRIES, ADJUST, OTHER, CHOOSE, ROLL, DRAW, HAND, END, FAIL = range(13)
OPERATION, EFFECT, FIRST_CELL, KINDS, NUMBER, DATA, ANSWERS, ALIKE, READS = range(9)
# The first item of a question that is not about a step's table.
MOVES, CROSSING, SUM, FORESIGHT, TOTAL, ENDING, EDGE = range(-1, -8, -1)
KEEP_ALL, KEEP_NONE = 0, 1
"""Crossings that are not in `code`. Deck state 0 is the empty one."""
ENDS, MOST, LEAST = range(3)
"""The forks that are not left to chance: an ending, and a side that chooses."""
# Why work stopped.
PAUSED, DONE, FAILED, TOO_WIDE = range(4)
# What `counters` holds. MOST_BRANCHES is negated once a position needs room for more.
POSITIONS, EXPANDED, BRANCHES, TRIES, EDGES, PENDING, FOLLOWED, QUESTION, MOST_BRANCHES = range(9)
HAS_POINTS, SPARE, COUNTERS = range(9, 12)
# What a row of `pending` holds. The last two are filled in when the branch has been followed.
ANSWER, WEIGHT, DECK, CELL, COLUMN, CHILD, POINTS = range(7)

ASKED = -1
DECK_BITS = 32
MOST_WEIGHT, MOST_COPIES, MOST_FORKS = 1 << 50, 1 << 30, 1 << 13


class Listing(NamedTuple):
    code: Longs
    answers: Table
    """The value of a record is where its answer is in `code`, or `ASKED`."""
    decks: Table
    """Deck states, their columns, and answers that are lists."""
    nodes: Table
    """In these two, the value of a record is its number."""
    successors: Ints
    """Beside each count in the records of `decks`, the deck state with one card fewer there, or 0."""
    node_parts: Longs
    """For each node, its step, its first edge, and where its foresight is once that is known."""
    edges: Ints
    """Rows of 1 + a node or else 0, points and a crossing."""
    positions: Longs
    slots: Longs
    """The hash table of `positions`."""
    parents: Ints
    forks: Ints
    """For each position, `ENDS`, `MOST` or `LEAST`; or for chance, the number of its total weight."""
    first_branch: Longs
    """A position's branches end where those of the next begin."""
    children: Ints
    weights: Longs
    points: Ints
    pending: Longs
    """The branches of the position in hand. The first so many have been followed."""
    counters: Longs
    scratch: Ints
    """Room for two rows and a key."""
    state: State
    worlds: Ints
    """Room for a belief."""
    has_keys: int
    merges: int
    """Whether cards that no later step can tell apart are counted together."""


@inner
def ask(listing: Listing, key: Ints, size: int) -> int:
    """Where in `code` the answer to a question is, or `ASKED`."""
    if not has_room(listing.answers, size):
        return ASKED
    offset = abs(find(listing.answers, key, size, long(ASKED)))
    answer = long(listing.answers.records[offset + 1])
    if answer == ASKED:
        listing.counters[QUESTION] = offset
    return answer


@inner
def ask_about(listing: Listing, about: int, first: int, second: int) -> int:
    key = listing.scratch[2]
    key[0], key[1], key[2] = about, first, second
    return ask(listing, key, long(3))
