"""The allow-list: the functions that may be given stand-ins, or items in an unknown order.

Each is done in a way that cannot depend on what is being ignored. So are the built-in `methods`. Every other
call is `foreign`.
"""

import itertools
import math
import operator
from collections import Counter, deque
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from deckodds.cards.deck import Deck
from deckodds.cards.effects import choose, reveal, roll, score
from deckodds.cards.hand import Hand
from deckodds.tracing import dealing, methods, operators, ranking, readers, summary
from deckodds.tracing.algebra import SETS
from deckodds.tracing.attributes import attribute, call_method
from deckodds.tracing.foreign import foreign, real
from deckodds.tracing.maps import Map, MapValues
from deckodds.tracing.operators import DICTS, tested
from deckodds.tracing.order import Tied, as_written
from deckodds.tracing.signals import Refusal
from deckodds.tracing.standin import StandIn, applied, lift
from deckodds.tracing.summary import Summary
from deckodds.tracing.values import ATOMS, DICT_VIEWS

Function = Callable[..., Any]
_SIZED = DICTS | SETS | DICT_VIEWS | {list, tuple, str, range, deque, Hand, Deck}


def _only(count: int, own: Function, original: Function) -> Function:
    """Our version of a function if it is called with so many plain arguments, and else the original."""

    def either(*args: Any, **kwargs: Any) -> Any:
        if len(args) == count and not kwargs:
            return own(*args)
        return foreign(original, *map(as_written, args), **kwargs)

    return either


def computed(function: Function, /, *args: Any, **kwargs: Any) -> Any:
    """A function that only computes. It is run on every value that a stand-in stands for."""
    kinds = [type(argument) for argument in args]
    if not kwargs and ATOMS.issuperset(kinds):
        return function(*args)
    if not kwargs and StandIn in kinds:
        return applied(function, *args)
    if not kwargs and kinds == [Tied]:
        return args[0].map(partial(computed, function))
    return foreign(function, *args, **kwargs)


def _length(value: Any) -> Any:
    if type(value) in _SIZED:
        return len(value)
    if type(value) is Summary:
        return value.size()
    if isinstance(value, Map | MapValues):
        return (value if isinstance(value, Map) else value.map).size()
    return computed(len, value)


def _isinstance(value: Any, kinds: Any) -> Any:
    classes = kinds if type(kinds) is tuple else getattr(kinds, "__args__", [kinds])
    if all(type(each) is type for each in classes) and not isinstance(value, Tied):
        return issubclass(readers.type_of(value), kinds)
    if type(value) is StandIn:
        return lift(value, lambda each: isinstance(each, kinds))
    return foreign(isinstance, value, kinds)


def _getattr(owner: Any, name: Any, *default: Any) -> Any:
    if default or type(name) is not str:
        return computed(getattr, owner, name, *default)
    return attribute(owner, name)


def _id(value: Any) -> int:
    raise Refusal("id() differs from one game to the next. Use an index or a name.")


_COMPUTING = (
    *(
        abs,
        bin,
        callable,
        chr,
        divmod,
        float,
        format,
        hasattr,
        int,
        ord,
        pow,
        range,
        repr,
        round,
        str,
        Fraction,
    ),
    *(math.ceil, math.comb, math.factorial, math.floor, math.gcd, math.isqrt, math.sqrt),
)

FUNCTIONS: dict[Any, Function] = {
    **{function: partial(computed, function) for function in _COMPUTING},
    **{function: function for function in (call_method, *methods.OF_MAPS, *summary.METHODS)},
    bool: _only(1, lambda value: bool(tested(value)), bool),
    len: _only(1, _length, len),
    type: _only(1, readers.type_of, type),
    isinstance: _only(2, _isinstance, isinstance),
    getattr: _getattr,
    id: _id,
    operator.is_: operators.is_same,
    operator.is_not: lambda first, second: not operators.is_same(first, second),
    choose: lambda options, **kwargs: dealing.offered(choose, options, **kwargs),
    roll: lambda faces, **kwargs: dealing.offered(roll, faces, **kwargs),
    score: lambda points: score(real(points)),
    reveal: lambda value, to="both": reveal(real(value, only_equality=True), real(to)),
    Counter.total: methods.counter_total,
    Counter.most_common: methods.most_common,
    Hand.count: dealing.count_in_hand,
    Hand.subsets: dealing.subsets,
    Deck.draw: dealing.traced(Deck.draw, dealing.draw),
    Deck.deal: dealing.traced(Deck.deal, lambda deck, n: Deck.deal(deck, real(n))),
    Deck.count: dealing.traced(Deck.count, dealing.count_in_deck),
    Deck.add: dealing.traced(Deck.add, lambda deck, card: Deck.add(deck, dealing.as_card(card))),
    Deck.remove: dealing.traced(Deck.remove, lambda deck, card: Deck.remove(deck, dealing.wanted(card))),
}

READERS: dict[Any, Function] = {
    **{kind: _only(1, partial(readers.copied, kind), kind) for kind in (list, tuple, Hand)},
    **{kind: _only(1, partial(readers.collected, kind), kind) for kind in (set, frozenset, Counter)},
    **{each: partial(readers.carried, each) for each in (enumerate, zip, reversed, iter, next, deque)},
    **{
        each: partial(readers.arranged_by, each)
        for each in (itertools.combinations, itertools.permutations, itertools.product)
    },
    sum: partial(readers.total, sum, "Add", 0),
    math.prod: partial(readers.total, math.prod, "Mult", 1),
    any: _only(1, partial(readers.decided, True), any),
    all: _only(1, partial(readers.decided, False), all),
    sorted: ranking.sort,
    min: ranking.least,
    max: ranking.greatest,
    choose: FUNCTIONS[choose],
    Summary.extend: Summary.extend,
    Counter.update: methods.update_counter,
    Deck: _only(1, lambda cards: Deck(dealing.for_deck(cards)), Deck),
    Deck.extend: dealing.traced(Deck.extend, lambda deck, cards: Deck.extend(deck, dealing.for_deck(cards))),
}
"""The functions whose first argument may also be a comprehension that is `Pending`."""
FUNCTIONS |= READERS
