"""The sparse solver: the plain solver's work in compiled code, for large games.

    arrays       what the compiled code works on, and how it asks Python for what it lacks
    states       deck states, and what effects do to them
    branching    the branches of a position
    listing      follows branches through the model's tables, and numbers the positions
    ordering     puts the positions in order, and finds the loops
    elimination  takes out the loops of chance
    valuing      exact values and chances, as long integers over one denominator
    values       runs those three, or values the graph in Python
    encoding     the model as integers, filled in when the listing asks
    kernel       loads the compiled code
    policy       runs all these, and answers questions

`hashing` and `tables` are the hash tables, as compiled code and as Python sees them.
"""

from deckodds.solvers.sparse.encoding import TooWide
from deckodds.solvers.sparse.policy import SparsePolicy

__all__ = ["SparsePolicy", "TooWide"]
