"""Making, growing and reading the compiled code's arrays and hash tables."""

from array import array
from collections.abc import Callable
from typing import Any

from deckodds.solvers.jit import ints, longs, zeros
from deckodds.solvers.sparse import hashing
from deckodds.solvers.sparse.hashing import FACTORS, GOLDEN, Table

Reserve = Callable[[int], None]
"""Told of so many bytes before they are used."""

_SMALL_BYTES, _FEW_ITEMS = 1 << 25, 1 << 17
_FACTORS = memoryview(array("q", [pow(GOLDEN, power + 1, 2**63 - 25) | 1 for power in range(FACTORS)]))


def grown(old: Any, size: int, reserve: Reserve) -> Any:
    """The array, or a longer copy that ends in zeros, with at least `size` items."""
    if size <= len(old):
        return old
    reserve(size * old.strides[0])
    # Only the pages in use cost anything, so a small array can afford to grow by much.
    return padded(old, 8 * size if size * old.strides[0] < _SMALL_BYTES else 3 * size // 2)


def padded(old: Any, length: int) -> Any:
    """A copy of an array, with zeros after it up to `length` items."""
    longer = zeros(old.format, length, *old.shape[1:])
    longer.cast("B")[: old.nbytes] = old.cast("B")
    return longer


def slots_for(items: int) -> int:
    """The length of a hash table for so many items. Filling it again is slow, so a small one gets more."""
    return 1 << (items * (3 if items < _FEW_ITEMS else 2) - 1).bit_length()


def new_table() -> Table:
    return Table(longs(16), ints(16), longs(8), memoryview(array("q", [0, 1])), _FACTORS)


def with_room(table: Table, records: int, width: int, reserve: Reserve) -> Table:
    """The table, or a larger one, with room for one key of some width, and so many of the usual width."""
    count, used = table.sizes
    more = width + 2 + min(records * (used // max(count, 1) + 1), used + 64 * records)
    table = table._replace(records=grown(table.records, used + more, reserve))
    if count + records > len(table.offsets):
        slots = slots_for(count + records)
        reserve(8 * (slots + count))
        offsets = longs(2 * slots // 3)
        offsets[:count] = table.offsets[:count]
        table = table._replace(slots=longs(slots), offsets=offsets)
        hashing.rehash(table)
    return table


def key_at(table: Table, offset: int) -> list[int]:
    key: list[int] = table.records[offset + 2 : offset + 2 + table.records[offset]].tolist()
    return key


def key_of(table: Table, number: int) -> list[int]:
    return key_at(table, table.offsets[number])
