"""The sparse solver's compiled functions, and empty arrays of the types that they take."""

from typing import Any

from deckodds.solvers.jit import Kernel, ints, longs
from deckodds.solvers.sparse import arrays, elimination, hashing, listing, ordering, valuing
from deckodds.solvers.sparse.arrays import Listing
from deckodds.solvers.sparse.states import COUNTS, State
from deckodds.solvers.sparse.tables import new_table


def new_listing() -> Listing:
    parts: dict[str, Any] = {name: new_table() for name in ("answers", "decks", "nodes")}
    parts |= {name: ints(1) for name in ("successors", "parents", "forks", "children", "points", "worlds")}
    parts |= {name: longs(1) for name in ("code", "positions", "first_branch", "weights")}
    return Listing(
        node_parts=longs(1, 3),
        edges=ints(1, 3),
        slots=longs(1, 2),
        pending=longs(1, arrays.POINTS + 1),
        counters=longs(arrays.COUNTERS),
        scratch=ints(1, 1),
        state=new_state(0, 0, 0, False),
        has_keys=0,
        merges=0,
        **parts,
    )


def new_state(columns: int, cells: int, marks: int, is_ordered: bool) -> State:
    key = ints(COUNTS + (columns + 1) * cells + marks + columns)
    return State(longs(COUNTS), ints(columns + 1, cells), ints(marks), key, is_ordered)


def _kernel() -> Kernel:
    row, long_row, rows, long_rows = ints(1), longs(1), ints(1, 1), longs(1, 1)
    graph = ordering.Arrays(row, long_row, long_row, row, long_row, row, long_row, row)
    table, empty = new_table(), new_listing()
    examples: dict[Any, tuple[Any, ...]] = {
        listing.explore: (empty, 0),
        listing.position_number: (empty, row),
        hashing.number_of: (table, row),
        hashing.rehash: (table,),
        hashing.fill_slots: (long_rows, long_row, 0),
        ordering.put_in_order: (graph, row, rows, row),
        elimination.eliminate: (graph, elimination.Workspace(row, long_row, long_row, table, row, long_row)),
        valuing.bound_denominators: (graph, rows, table, row, row, row, 0),
        valuing.find_values: (graph, long_rows, long_rows, row, 0, long_row),
        valuing.find_chances: (graph, long_rows, row, 0),
    }
    return Kernel(examples, has_long_loops=False)


KERNEL = _kernel()
