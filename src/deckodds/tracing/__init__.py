"""Runs the compiled rules to fill the model's tables, and finds what they cannot tell apart.

tracer       runs one step, and makes its table entry
registers    live variables as the registers of a row (with freeze, thaw and instances)
run          the dealer of one run, which answers from a script
abstraction  what is being ignored so far; it is refined when the rules look closer
standin      what the rules are given in place of cards
hooks        what the compiled rules call (operators, attributes, calls and order hold the logic)
library      the functions that may be given stand-ins (with readers, ranking, dealing and methods)
foreign      the border with all other code, which gets only real values
piles, maps  decks, and sets or dicts that are keyed by stand-ins
summary      what is kept of a collection that is only measured (with schemes, holders and recall)
tracker      follows a real game through the model
"""
