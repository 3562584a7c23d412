"""How the solvers' functions become machine code.

    functions  marks them, and calls them once they are loaded
    compiling  has Numba compile one, which happens once for each installation
    integers   casts, and arrays
    indexing   how compiled code reads those arrays
    packing    how compiled code reads its arguments
    cache      keeps the machine code on disk

Numba takes longer to import than most games take to solve, so later runs load the code without it.
"""

from deckodds.solvers.jit.functions import Kernel, bound, inner, outer
from deckodds.solvers.jit.integers import Ints, Longs, ints, long, longs, unsigned, zeros

__all__ = ["Ints", "Kernel", "Longs", "bound", "inner", "ints", "long", "longs", "outer", "unsigned", "zeros"]
