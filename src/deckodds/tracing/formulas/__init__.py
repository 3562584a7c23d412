"""Rules to a formula, by tracing them with a slot in place of each card. docs/hands.md says how it works.

tracing      every way through the rules, joined in a tree of stages
play         the effects along one way
statements   the rules' statements, traced to terms
expressions  the same for their expressions
syntax       reading and rewording pieces of those
lowering     `match` and `:=` as `if` and `=`
loops        loops over a hand whose order means nothing
dealing      loops that deal a hand card by card
counters     a Counter of which only the counts or the keys are read
groups       a dict of lists that a loop over a hand has filled
cases        code that reads a hand under a suit or a rank that depends on the deal
library      `len`, `max`, `subsets` and the like, on cards that are held
symbols      what variables hold meanwhile
pure         the pieces that are left to Python, checked to have no effects
spelling     checks that names and generators mean what they are taken to
ownership    which containers a function may change
values       the values of terms, by number
unordered    containers in no known order
"""
