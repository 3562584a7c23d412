"""The integers of compiled code, and arrays of them.

The arrays are plain memory, because importing NumPy takes as long as listing some 500,000 branches.
"""

import mmap
from contextlib import suppress
from math import prod
from struct import calcsize
from typing import Any, TypeAlias

# Python has each as a `memoryview`, and compiled code as a NumPy array that takes no negative index.
Ints: TypeAlias = Any
Longs: TypeAlias = Any

_LARGE_PAGE = 1 << 21


def long(number: Any) -> int:
    """A cast to 64 bits. Without it, Numba compiles a function again for each constant that it is given."""
    return int(number)


def unsigned(number: Any) -> int:
    """A cast to 64 bits without a sign."""
    return int(number) % (1 << 64)


def ints(*shape: int) -> Ints:
    return zeros("i", *shape)


def longs(*shape: int) -> Longs:
    return zeros("q", *shape)


def zeros(kind: Any, *shape: int) -> Any:
    """An array with at least one item each way. Its pages cost nothing until they are used."""
    lengths = [max(length, 1) for length in shape]
    try:
        memory = mmap.mmap(-1, calcsize(kind) * prod(lengths), access=mmap.ACCESS_COPY)
    except OSError:
        raise MemoryError from None
    # Large pages are much quicker to get and to read at random. Only Linux offers them.
    with suppress(AttributeError, OSError, ValueError):
        memory.madvise(mmap.MADV_HUGEPAGE, _LARGE_PAGE)
    return memoryview(memory).cast(kind, lengths)
