"""The allow-list: the functions and methods that may be given stand-ins, or items in an unknown order.

Each is done here in a way that cannot depend on what is being ignored. Every other call is `foreign`.
"""

import itertools
import math
import operator
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from deckodds.cards.card import Card
from deckodds.cards.dealer import show_to
from deckodds.cards.deck import Deck
from deckodds.cards.effects import choose, reveal, roll, score
from deckodds.cards.hand import Hand, cards_in, in_usual_order
from deckodds.cards.matching import ANY_CARD, check_name
from deckodds.cards.numbers import whole
from deckodds.tracing import algebra, operators, ranking, summary
from deckodds.tracing.abstraction import Origin
from deckodds.tracing.algebra import SETS
from deckodds.tracing.foreign import are_transparent, foreign, real
from deckodds.tracing.maps import (
    MISSING,
    ColumnMap,
    HeldMap,
    Map,
    MapItems,
    MapKeys,
    MapValues,
    make_map,
    without_repeats,
)
from deckodds.tracing.operators import DICTS, attribute, binary, callee, compare, is_card, tested
from deckodds.tracing.order import Pending, Tied, Traversal, adds_exactly, are_keys, in_order, listed, tied
from deckodds.tracing.piles import TracedPile
from deckodds.tracing.run import Run, Unlisted, current
from deckodds.tracing.signals import Refusal
from deckodds.tracing.standin import StandIn, applied, lift
from deckodds.tracing.summary import Summary, over_summary
from deckodds.tracing.values import ATOMS, DICT_VIEWS, is_plain

Function = Callable[..., Any]
_INTS = frozenset([int, bool])
_SIZED = DICTS | SETS | DICT_VIEWS | {list, tuple, str, range, deque, Hand, Deck}


def _only(count: int, own: Function, original: Function) -> Function:
    """Our version of a function if it is called with so many plain arguments, and else the original."""

    def either(*args: Any, **kwargs: Any) -> Any:
        if len(args) == count and not kwargs:
            return own(*args)
        return foreign(
            original, *(each.generator() if type(each) is Pending else each for each in args), **kwargs
        )

    return either


# Functions of one value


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


def _type(value: Any) -> Any:
    if type(value) is StandIn:
        return value.view.type
    if isinstance(value, Map | Summary):
        return value.kind
    return type(real(value) if isinstance(value, Unlisted) else value)


def _isinstance(value: Any, kinds: Any) -> Any:
    classes = kinds if type(kinds) is tuple else getattr(kinds, "__args__", [kinds])
    if all(type(each) is type for each in classes) and not isinstance(value, Tied):
        return issubclass(_type(value), kinds)
    if type(value) is StandIn:
        return lift(value, lambda each: isinstance(each, kinds))
    return foreign(isinstance, value, kinds)


def _getattr(owner: Any, name: Any, *default: Any) -> Any:
    if default or type(name) is not str:
        return computed(getattr, owner, name, *default)
    return attribute(owner, name)


def _id(value: Any) -> int:
    raise Refusal("id() differs from one game to the next. Use an index or a name.")


# Readers of all the items


def _copied(kind: type, items: Any) -> Any:
    if type(items) is Summary:
        return items.copy(kind)
    found, origin = listed(items)
    return current().unordered(kind(found), origin)


def collected(kind: type, items: Any) -> Any:
    """A set or a `Counter`."""
    if kind is Counter and (items is None or _has_counts(items)):
        return foreign(kind, items)
    run: Run = current()
    found, origin = listed(items)
    if origin and not algebra.are_of_one_type(found):
        run.keep_order(origin)
    if StandIn in map(type, found) and None not in run.abstraction.real_maps and not run.foreign:
        return HeldMap.of(kind, found)
    real(found, only_equality=True)
    if origin and not are_keys(found):
        run.keep_order(origin)
    # A set that is copied whole can come out in another order than one that is filled.
    return run.unordered(kind(items if type(items) in SETS | DICTS else found), origin)


def comprehend(kind: str, items: Any) -> Any:
    items = over_summary(items)
    if kind != "dict":
        return _copied(list, items) if kind == "list" else collected(set, items)
    pairs, origin = listed(items)
    keys = real([key for key, _ in pairs], only_equality=True)
    if origin and not are_keys(keys):
        current().keep_order(origin)
    made = dict(pairs)
    if origin and len(made) < len(pairs):
        # The last value for a key is the one that stays.
        made = {key: tied([value for other, value in pairs if other == key], origin) for key in made}
    return current().unordered(made, origin)


def _total(function: Function, name: str, start: Any, items: Any, /, *args: Any, **kwargs: Any) -> Any:
    if type(items) is range:
        return foreign(function, items, *args, **kwargs)
    if type(items) in (tuple, list) and not (args or kwargs) and _INTS.issuperset(map(type, items)):
        return function(items)
    if type(items) is Summary and function is sum and not (args or kwargs):
        return items.sum()
    found, origin = listed(items)
    start = args[0] if args else kwargs.get("start", start)
    kinds = {type(start), *map(type, found)}
    if kinds <= {int, bool, Fraction}:
        return function(found, *args, **kwargs)
    if not all(type(each) is Hand or adds_exactly(each) for each in (start, *found)) or function is not sum:
        return foreign(function, current().unordered(found, origin), *args, **kwargs)
    for each in found:
        start = binary(name, start, each)
    return current().unordered(start, origin) if type(start) is Hand else start


def _decided(by: bool, items: Any) -> bool:
    """`any`, which a true item decides, or `all`, which a false one does."""
    if type(items) is Summary:
        return items.any(lambda item: bool(item) is by) is by
    traversal = Traversal()
    truths = (bool(tested(result)) for result in traversal.each(without_repeats(items)))
    if by not in truths:
        return not by
    traversal.drain(truths)
    return by


def _arranged(function: Function, /, *args: Any, **kwargs: Any) -> Any:
    """`combinations`, `permutations` and `product`, which read their items at once."""
    run: Run = current()
    count = len(args) if function is itertools.product else 1
    lists = [listed(items) for items in args[:count]]
    origin = next((origin for _, origin in lists if origin), None)
    arranged = function(*(found for found, _ in lists), *real(args[count:]), **real(kwargs))
    if origin is None:
        is_real = all(ATOMS.issuperset(map(type, found)) for found, _ in lists)
        return arranged if is_real else iter(list(arranged))
    if function is itertools.combinations:
        arranged = (run.unordered(some, origin) for some in arranged)
    found = list(arranged)
    return run.unordered(iter(found), origin) if found else iter(found)


def _carried(function: Function, /, *args: Any, **kwargs: Any) -> Any:
    """`zip` and the like, which pass items on without looking at them."""
    count = len(args) if function is zip else 1
    sources = [each.generator() if type(each) is Pending else each for each in args[:count]]
    ordered = [in_order(each) for each in sources]
    if any(new is not old and type(old) is not StandIn for new, old in zip(ordered, sources, strict=True)):
        return foreign(function, *sources, *args[count:], **kwargs)
    if function is iter and args[count:]:
        return foreign(function, *args)
    return function(*ordered, *(args[count:] if function is next else real(args[count:])), **real(kwargs))


def mapped(maker: Any, function: Any, items: Any) -> Pending | Any:
    """`map` or `filter`, as the comprehension that it amounts to."""
    if maker is map:
        return Pending(
            lambda each, items: (callee(function)(item) for item in each(items)),
            items,
            lazy=(maker, function),
        )
    if maker is filter:
        test = bool if function is None else function
        return Pending(
            lambda each, items: (item for item in each(items) if tested(callee(test)(item))),
            items,
            lazy=(maker, function),
        )
    return callee(maker)(function, items)


# Effects


def _offered(effect: Function, options: Any, /, *args: Any, **kwargs: Any) -> Any:
    """`choose` and `roll`. The order of the options decides only among equally good ones."""
    run: Run = current()
    if effect is roll and type(options) is int and not (args or kwargs):
        return roll(options)
    if run.foreign or (isinstance(options, Mapping | Map | StandIn | int) and effect is roll):
        return foreign(effect, options.generator() if type(options) is Pending else options, *args, **kwargs)
    if type(options) in ATOMS or type(options) is Summary:
        return foreign(effect, options, *args, **kwargs)
    items, origin = listed(options)
    return effect(
        _as_seen(items, origin) if run.abstraction.has_secrets else items, *real(args), **real(kwargs)
    )


def _as_seen(options: list[Any], origin: Origin | None) -> list[Any]:
    """With secrets a side sees its real options, in order. Those made from a hand or a set have none."""
    real(options, only_equality=True)
    if origin is None:
        return options
    if origin[0] not in ("hand", "sets") or not all(type(each) is Hand or is_plain(each) for each in options):
        current().keep_order(origin)
    return in_usual_order(options)


def _traced(method: Function, own: Function) -> Function:
    """Our version of a method of a deck, for decks that are in play."""

    def either(deck: Any, /, *args: Any, **kwargs: Any) -> Any:
        if isinstance(deck._pile, TracedPile) and not current().foreign:
            return own(deck, *args, **kwargs)
        return foreign(
            method, deck, *(each.generator() if type(each) is Pending else each for each in args), **kwargs
        )

    return either


def _draw(deck: Any, n: Any = None, *, seen_by: Any = "both") -> Any:
    show_to(real(seen_by))
    if n is None:
        return deck._pile.draw_stand_in()
    size = whole(real(n), "The number of cards to draw")
    cards, is_in_order = deck._pile.draw_stand_ins(size)
    return current().unordered(Hand(cards), None if is_in_order else ("hand", size))


def _cards(cards: Any) -> Any:
    """Cards for a deck, to which their order is nothing."""
    if isinstance(cards, Mapping) or (isinstance(cards, Map) and cards.kind in DICTS):
        return {real(card): real(copies) for card, copies in real(cards, only_equality=True).items()}
    if isinstance(cards, Deck) or type(cards) in ATOMS:
        return real(cards)
    return [_card(card) for card in listed(cards)[0]]


def _card(card: Any) -> Any:
    return card if type(card) is StandIn and card.view.is_card and card.view.is_inert else real(card)


def _wanted(card: Any) -> Any:
    return card if operators.is_name(card, current().known_cards()) else _card(card)


def _test(card: Any, attributes: dict[str, Any]) -> Callable[[Any], bool]:
    """What the arguments of `count` ask of each card."""

    def passes(held: Any) -> bool:
        if callable(card):
            is_wanted = bool(tested(callee(card)(held)))
        else:
            is_wanted = card is ANY_CARD or is_card(held, card)
        return is_wanted and all(tested(compare("Eq", attribute(held, k), v)) for k, v in attributes.items())

    return passes


def _count_in_deck(deck: Any, card: Any = ANY_CARD, /, **attributes: Any) -> int:
    check_name(card, ())
    return int(deck._pile.count(_test(card, attributes)))


def _count_in_hand(hand: Any, card: Any = ANY_CARD, /, **attributes: Any) -> int:
    if type(hand) is Summary:
        return hand.mapped(lambda each: [_count_in_hand(Hand([each]), card, **attributes)]).sum()
    cards = cards_in(hand)
    check_name(card, cards)
    if (
        not attributes
        and type(card) in ATOMS
        and ATOMS.issuperset(kinds := set(map(type, cards)))
        and Card not in kinds
    ):
        return cards.count(card)
    return sum(map(_test(card, attributes), Traversal(None if card is ANY_CARD else card, attributes)(hand)))


def _subsets(hand: Hand, size: Any) -> list[Hand]:
    run: Run = current()
    origin = run.origin_of(hand)
    return run.unordered([run.unordered(some, origin) for some in hand.subsets(real(size))], origin)


# Methods of lists, sets and dicts


def _unseen(method: Any, /, *args: Any) -> Any:
    """A method that moves items without looking at them, or at their order."""
    return method(*args)


def _by_place(method: Any, /, *args: Any) -> Any:
    """A method that moves items by their places, without looking at them."""
    if origin := current().origin_of(method.__self__):
        current().keep_order(origin)
    return method(*real(args[:1]), *args[1:])


def _extend(method: Any, more: Any) -> None:
    operators.extended(method.__self__, more)


def _copy(method: Any) -> Any:
    run, made = current(), method()
    if type(made) is not list and (site := run.site_of(method.__self__)):
        # If the copy comes to be keyed by stand-ins, the original must be a map.
        run.sites[id(made)] = site, made
    return run.unordered(made, run.flag_of(method.__self__))


def _searched(method: Any, item: Any, /, *args: Any) -> Any:
    """`count`, `index` and `remove`."""
    run, items, name = current(), method.__self__, method.__name__
    if args or (name == "index" and run.origin_of(items)):
        return foreign(method, item, *args)
    if type(item) is StandIn and name != "remove" and is_plain(tuple(items)):
        return lift(item, method)
    if name == "remove" and run.origin_of(items) and len(set(map(_type, items))) == 1:
        place = operators.place_of(items, item)
        if place is not None and (is_plain(items[place]) or type(items[place]) is StandIn):
            del items[place]
            return None
    if are_transparent(item, *items) and not (name == "remove" and run.origin_of(items)):
        return method(item)
    return foreign(method, item)


def _keyed(method: Any, key: Any, /, *args: Any) -> Any:
    """A method of a set or a dict that takes one key."""
    if type(key) is StandIn and method.__name__ == "get" and all(map(is_plain, args)):
        is_lasting = id(method.__self__) in current().tracer.lasting
        return lift(key, lambda value: method(value, *args), (method, repr(args)) if is_lasting else None)
    if type(key) is StandIn:
        make_map(method.__self__, key)
    return method(real(key, only_equality=True), *args)


def _between_sets(method: Any, /, *others: Any) -> Any:
    run, owner, name = current(), method.__self__, method.__name__
    if name in algebra.READING and len(others) == 1:
        has_stand_ins = type(others[0]) in (list, tuple, Hand) and StandIn in map(type, listed(others[0])[0])
        if algebra.are_sets(owner, other := collected(set, others[0]) if has_stand_ins else others[0]):
            return algebra.method(name, owner, other)
    if others and type(others[0]) is Pending:
        others = algebra.arriving(owner, others[0]), *others[1:]
    origin = run.flag_of(owner) or next(filter(None, map(run.origin_of, others)), None)
    result = method(*(_members(owner if name in algebra.UPDATING else None, items) for items in others))
    if type(result) is not bool and run.abstraction.ordered_sets:
        run.unordered(owner if result is None else result, origin)
    return result


def _members(target: Any, items: Any) -> Any:
    """An argument of a set's method, which may stop early in an iterator, or change what it gives."""

    def member(item: Any) -> Any:
        return make_map(target, item) if type(item) is StandIn else real(item, only_equality=True)

    if isinstance(items, Iterator):
        return map(member, in_order(items))
    found, origin = listed(items)
    found = list(map(member, found))
    if type(items) in SETS | DICTS:
        return items
    return current().keep_order(origin) if origin and not are_keys(found) else found


def _update_counter(counter: Any, items: Any = None, /, **counts: Any) -> None:
    if counts or items is None or type(counter) not in (Counter, HeldMap, ColumnMap) or _has_counts(items):
        foreign(Counter.update, counter, items.generator() if type(items) is Pending else items, **counts)
        return
    run: Run = current()
    found = algebra.arriving(counter, items)
    for key in found:
        algebra.count_into(counter, key if type(key) is StandIn else real(key, only_equality=True))
    if type(counter) is Counter:
        run.unordered(counter, run.origin_of(found))


def _has_counts(items: Any) -> bool:
    """Whether a `Counter` takes this for keys with their counts, and not for items."""
    return isinstance(items, Mapping | Map) and _type(items) not in SETS


def _most_common(counter: Any, n: Any = None) -> list[tuple[Any, Any]]:
    keys, origin = listed(counter)
    counts = real(counter.values() if isinstance(counter, Map) else list(counter.values()))
    pairs = sorted(zip(keys, counts, strict=True), key=operator.itemgetter(1), reverse=True)
    if origin:
        pairs = [(tied([key for key, other in pairs if other == count], origin), count) for _, count in pairs]
    return pairs if real(n) is None else pairs[: max(n, 0)]


def _counter_total(counter: Any) -> Any:
    return FUNCTIONS[sum](MapValues(counter) if isinstance(counter, Map) else counter.values())


def _get(map: Map, key: Any, default: Any = None) -> Any:
    value = map.get(key)
    return default if value is MISSING else value


def _remove(map: Map, key: Any) -> None:
    map.pop(key)


def map_method(map: Map, name: str) -> Function:
    is_set, is_dict = map.kind is set, map.kind in DICTS
    if (map.kind in SETS and name in algebra.READING) or (is_set and name in algebra.UPDATING):
        return partial(algebra.method, name)
    known: dict[str, tuple[bool, Function]] = {
        "add": (is_set, _add),
        "discard": (is_set, _discard),
        "remove": (is_set, _remove),
        "update": (map.kind is Counter, _update_counter),
        "clear": (is_set or is_dict, _clear),
        "copy": (is_set or is_dict, _copy_of_map),
        "get": (is_dict, _get),
        "pop": (is_dict, Map.pop),
        "setdefault": (is_dict, Map.setdefault),
        "values": (is_dict, MapValues),
        "keys": (is_dict, MapKeys),
        "items": (is_dict, MapItems),
        "total": (map.kind is Counter, _counter_total),
        "most_common": (map.kind is Counter, _most_common),
    }
    applies, method = known.get(name, (False, print))
    return method if applies else map.give_up()


def _add(map: Map, key: Any) -> None:
    map.put(key, True)


def _discard(map: Map, key: Any) -> None:
    map.put(key, MISSING)


def _clear(map: Map) -> None:
    map.held().clear()


def _copy_of_map(map: Map) -> Map:
    return map.held().copy()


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
MAP_READERS = algebra.method, _update_counter
"""The methods of maps that may be given a comprehension that is `Pending`."""
_OURS: tuple[Any, ...] = (
    *MAP_READERS,
    operators.call_method,
    _add,
    _discard,
    _remove,
    _clear,
    _copy_of_map,
    _get,
    Map.pop,
    Map.setdefault,
    MapValues,
    MapKeys,
    MapItems,
    _counter_total,
    _most_common,
)

FUNCTIONS: dict[Any, Function] = {
    **{function: partial(computed, function) for function in _COMPUTING},
    **{function: function for function in (*_OURS, *summary.METHODS)},
    bool: _only(1, lambda value: bool(tested(value)), bool),
    len: _only(1, _length, len),
    type: _only(1, _type, type),
    isinstance: _only(2, _isinstance, isinstance),
    getattr: _getattr,
    id: _id,
    operator.is_: operators.is_same,
    operator.is_not: lambda first, second: not operators.is_same(first, second),
    choose: lambda options, **kwargs: _offered(choose, options, **kwargs),
    roll: lambda faces, **kwargs: _offered(roll, faces, **kwargs),
    score: lambda points: score(real(points)),
    reveal: lambda value, to="both": reveal(real(value, only_equality=True), real(to)),
    Counter.total: _counter_total,
    Counter.most_common: _most_common,
    Hand.count: _count_in_hand,
    Hand.subsets: _subsets,
    Deck.draw: _traced(Deck.draw, _draw),
    Deck.deal: _traced(Deck.deal, lambda deck, n: Deck.deal(deck, real(n))),
    Deck.count: _traced(Deck.count, _count_in_deck),
    Deck.add: _traced(Deck.add, lambda deck, card: Deck.add(deck, _card(card))),
    Deck.remove: _traced(Deck.remove, lambda deck, card: Deck.remove(deck, _wanted(card))),
}

READERS: dict[Any, Function] = {
    **{kind: _only(1, partial(_copied, kind), kind) for kind in (list, tuple, Hand)},
    **{kind: _only(1, partial(collected, kind), kind) for kind in (set, frozenset, Counter)},
    **{each: partial(_carried, each) for each in (enumerate, zip, reversed, iter, next, deque)},
    **{
        each: partial(_arranged, each)
        for each in (itertools.combinations, itertools.permutations, itertools.product)
    },
    sum: partial(_total, sum, "Add", 0),
    math.prod: partial(_total, math.prod, "Mult", 1),
    any: _only(1, partial(_decided, True), any),
    all: _only(1, partial(_decided, False), all),
    sorted: ranking.sort,
    min: ranking.least,
    max: ranking.greatest,
    choose: FUNCTIONS[choose],
    Summary.extend: Summary.extend,
    Counter.update: _update_counter,
    Deck: _only(1, lambda cards: Deck(_cards(cards)), Deck),
    Deck.extend: _traced(Deck.extend, lambda deck, cards: Deck.extend(deck, _cards(cards))),
}
"""The functions whose first argument may also be a comprehension that is `Pending`."""
FUNCTIONS |= READERS

METHODS: dict[tuple[type, str], Function] = {
    **{(list, name): _unseen for name in ("append", "clear")},
    **{(list, name): _by_place for name in ("pop", "insert", "reverse")},
    **{(deque, name): _unseen for name in ("append", "appendleft", "pop", "popleft", "clear")},
    **{(kind, name): _searched for kind in (list, tuple) for name in ("count", "index", "remove")},
    **{(kind, "copy"): _copy for kind in (list, dict, set)},
    **{(kind, name): _unseen for kind in DICTS for name in ("keys", "values", "items", "clear")},
    **{(kind, name): _keyed for kind in DICTS for name in ("get", "pop", "setdefault")},
    **{(set, name): _keyed for name in ("add", "discard", "remove")},
    **{(kind, name): _between_sets for kind in SETS for name in (*algebra.READING, *algebra.UPDATING)},
    (set, "clear"): _unseen,
    (list, "extend"): _extend,
    (deque, "extend"): lambda method, more: method(in_order(more)),
    (list, "sort"): lambda method, **kwargs: ranking.sort_in_place(method.__self__, **kwargs),
}
"""For built-in methods. Each is given the bound method, and then its arguments."""
