"""Numbering the columns of arrays, and remembering a result for each number."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from math import comb
from typing import Any

import numpy as np

from deckodds.model.formulas import Reads
from deckodds.solvers.hands.listing import Array

MOST_KEYS = 1 << 24
"""The longest memo."""
_LONGEST_NETWORK = 16
_DENSE_KEYS = 8
"""With no more possible keys than this for each one given, counting is quicker than sorting."""


class Memo:
    def __init__(self, keys: int, dtype: Any = np.int32) -> None:
        self._unknown = np.iinfo(np.int64 if dtype is object else dtype).min
        self._results = np.full(keys, self._unknown, dtype)

    def get(self, keys: Array, compute: Callable[[Array], Array]) -> Array:
        """The result for each key. `compute` is given one place in `keys` for each that is new."""
        results = self._results
        found = results.take(keys)
        if found.min() > self._unknown:
            return found
        places = np.flatnonzero(found <= self._unknown)
        new = keys[places]
        # Of the places that write to one cell, one is left standing.
        results[new] = places
        chosen = places[results[new] == places]
        results[new] = self._unknown
        results[keys[chosen]] = compute(chosen)
        return results.take(keys)


def by_card(table: Array, row: Array) -> Array:
    """`table[row]`, where the table has a cell for each sort of card. A check of bounds is as slow again."""
    return table.take(row, mode="wrap")


def ascending(rows: Sequence[Array]) -> list[Array]:
    """With each column sorted. For short columns, a network of comparisons is quicker than `np.sort`."""
    if len(rows) > _LONGEST_NETWORK:
        return list(np.sort(rows, axis=0))
    rows = list(rows)
    for end in range(1, len(rows)):
        for at in range(end, 0, -1):
            rows[at - 1], rows[at] = np.minimum(rows[at - 1], rows[at]), np.maximum(rows[at - 1], rows[at])
    return rows


def plainest(rows: Sequence[Array], reads: Reads) -> list[Array]:
    """For each column, one that stands for all with the same set of items, or the same runs of equal ones."""
    rows = ascending(rows)
    if reads == "set":
        return [rows[0], *(np.where(row == before, rows[0], row) for before, row in pairwise(rows))]
    return list(accumulate((row != before for before, row in pairwise(rows)), initial=np.zeros_like(rows[0])))


def count_multisets(values: int, size: int) -> int:
    return comb(values + size - 1, size)


def multiset_keys(rows: Sequence[Array], values: int) -> Array:
    """The place of each column among all multisets, by the combinatorial number system."""
    first, *others = ascending([row.astype(np.min_scalar_type(values), copy=False) for row in rows])
    keys = first.astype(np.int32)
    for size, row in enumerate(others, 2):
        keys += by_card(_binomials(values, size), row)
    return keys


@lru_cache(maxsize=256)
def _binomials(values: int, size: int) -> Array:
    return np.array([count_multisets(value, size) for value in range(values)], np.int32)


def tuple_keys(rows: Sequence[Array], bases: Sequence[int]) -> Array:
    """Each column read as the digits of a number. Equal keys mean equal columns, even past 64 bits."""
    keys, span = rows[0], bases[0]
    for row, base in zip(rows[1:], bases[1:], strict=True):
        if span * base >= 1 << 63:
            keys, span = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, span = np.multiply(keys, base, dtype=np.int64), span * base
        keys += row
    return keys


def distinct(keys: Array) -> tuple[Array, Array]:
    """A place of each different key, and for every key the number of its own among those."""
    if len(keys) and keys.max() < _DENSE_KEYS * len(keys):
        numbers = (np.cumsum(np.bincount(keys) > 0) - 1).take(keys)
    else:
        numbers = np.unique(keys, return_inverse=True)[1]
    places = np.empty(numbers.max(initial=-1) + 1, np.intp)
    places[numbers] = np.arange(len(keys))
    return places, numbers
