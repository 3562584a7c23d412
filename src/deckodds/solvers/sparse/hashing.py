"""Compiled hash tables: one of records of any length, and one of single integers."""

from typing import NamedTuple

from deckodds.solvers.jit import Ints, Longs, inner, long, outer, unsigned

_OFFSET = (1 << 40) - 1
GOLDEN = 0x9E3779B97F4A7C15
FACTORS = 64


class Table(NamedTuple):
    """A hash table of records. A record is its length, a value, and then its key."""

    slots: Longs
    """The top bits of a record's hash, and its offset; or 0."""
    records: Ints
    offsets: Longs
    """Of the records, in the order in which they were added."""
    sizes: Longs
    """How many records there are, and how much of `records` they fill."""
    factors: Longs
    """Unrelated odd numbers, for the terms of a hash."""


@inner
def _mix(bits: int) -> int:
    bits *= unsigned(GOLDEN)
    return bits ^ bits >> unsigned(32)


@inner
def _hash(table: Table, key: Ints, start: int, size: int) -> int:
    mixed = unsigned(size)
    for first in range(0, size, FACTORS):
        # The terms do not wait for each other, so several are worked out at once.
        for at in range(min(size - first, FACTORS)):
            mixed += unsigned(table.factors[at]) * unsigned(key[start + first + at])
        mixed = _mix(mixed)
    return long(_mix(mixed) >> unsigned(1))


@inner
def find(table: Table, key: Ints, size: int, value: int) -> int:
    """The offset of the record with this key. If there is none, one is added, and its offset is negated."""
    slots, records = table.slots, table.records
    hashed, mask = _hash(table, key, long(0), size), len(slots) - 1
    slot, tag = hashed & mask, hashed & ~_OFFSET
    while slots[slot]:
        offset = slots[slot] & _OFFSET
        if slots[slot] - offset == tag and records[offset] == size:
            difference = 0
            for at in range(size):
                difference |= records[offset + 2 + at] ^ key[at]
            if not difference:
                return offset
        slot = (slot + 1) & mask
    offset = table.sizes[1]
    records[offset], records[offset + 1] = size, value
    for at in range(size):
        records[offset + 2 + at] = key[at]
    slots[slot], table.offsets[table.sizes[0]] = tag + offset, offset
    table.sizes[0] += 1
    table.sizes[1] += size + 2
    return -offset


@inner
def has_room(table: Table, size: int) -> bool:
    """Whether a key of this size may be added. `with_room` keeps the slots well ahead of the offsets."""
    return bool(table.sizes[0] < len(table.offsets) and table.sizes[1] + size + 2 <= len(table.records))


@inner
def number_in(table: Table, key: Ints, size: int) -> int:
    """The number of a record, which is added if it is new; or -1 if there is no room to add one."""
    return (
        long(table.records[abs(find(table, key, size, table.sizes[0])) + 1]) if has_room(table, size) else -1
    )


@outer
def number_of(table: Table, key: Ints) -> int:
    return number_in(table, key, len(key))


@outer
def rehash(table: Table) -> None:
    """Fill new, empty slots."""
    mask = len(table.slots) - 1
    for number in range(table.sizes[0]):
        offset = table.offsets[number]
        hashed = _hash(table, table.records, offset + 2, long(table.records[offset]))
        slot = hashed & mask
        while table.slots[slot]:
            slot = (slot + 1) & mask
        table.slots[slot] = (hashed & ~_OFFSET) + offset


@inner
def first_slot(slots: Longs, key: int) -> int:
    return long(_mix(_mix(unsigned(key))) >> unsigned(1)) & len(slots) - 1


@inner
def slot_of(slots: Longs, key: int) -> int:
    """The row that has this key, or the empty one where it belongs. A row is a key and 1 + its number."""
    slot, mask = first_slot(slots, key), len(slots) - 1
    while slots[slot, 1] and slots[slot, 0] != key:
        slot = (slot + 1) & mask
    return slot


@outer
def fill_slots(slots: Longs, keys: Longs, count: int) -> None:
    for number in range(count):
        slot = slot_of(slots, keys[number])
        slots[slot, 0], slots[slot, 1] = keys[number], number + 1
