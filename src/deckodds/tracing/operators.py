"""Operators and items, for values that may be stand-ins or have an unknown order.

Each function deals with the cases that it knows to be safe. Its last line hands all others to `foreign`.
"""

import operator
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from enum import Enum
from functools import partial
from types import (
    FunctionType,
    ModuleType,
)
from typing import Any

from deckodds.cards.card import Card
from deckodds.cards.deck import Deck
from deckodds.cards.hand import Hand, cards_in, cards_of
from deckodds.cards.likeness import strict
from deckodds.cards.matching import check_name, matches, one_card
from deckodds.tracing import algebra
from deckodds.tracing.algebra import SETS
from deckodds.tracing.foreign import are_transparent, foreign, real
from deckodds.tracing.maps import MISSING, Map, MapKeys, MapValues, Unmade, make_map, without_repeats
from deckodds.tracing.order import Tied, Traversal, listed
from deckodds.tracing.piles import TracedPile
from deckodds.tracing.run import Run, Unlisted, current
from deckodds.tracing.standin import StandIn, applied, compared, lift
from deckodds.tracing.summary import KINDS, Summary
from deckodds.tracing.values import ATOMS, DICT_VIEWS, is_inert, is_plain, is_record

_NAMES = {
    "Add": "add",
    "Sub": "sub",
    "Mult": "mul",
    "MatMult": "matmul",
    "Div": "truediv",
    "Mod": "mod",
    "FloorDiv": "floordiv",
    "Pow": "pow",
    "LShift": "lshift",
    "RShift": "rshift",
    "BitOr": "or",
    "BitXor": "xor",
    "BitAnd": "and",
}
_BINARY = {node: getattr(operator, f"__{name}__") for node, name in _NAMES.items()}
_IN_PLACE = {node: getattr(operator, f"__i{name}__") for node, name in _NAMES.items()}
_UNARY: dict[str, Any] = {"USub": operator.neg, "UAdd": operator.pos, "Invert": operator.invert}
_COMPARISONS: dict[str, Any] = {"Eq": operator.eq, "NotEq": operator.ne, "Lt": operator.lt}
_COMPARISONS |= {"LtE": operator.le, "Gt": operator.gt, "GtE": operator.ge}

DICTS = frozenset([dict, Counter, defaultdict])
_SEQUENCES = frozenset([list, tuple])
_HASHED = DICTS | SETS | {range, str, type({}.keys())}
PLAIN_ATTRIBUTES = ATOMS | DICTS | SETS | _SEQUENCES | {deque, Deck, Hand, ModuleType, super}
_PLAIN_TRUTH = PLAIN_ATTRIBUTES | DICT_VIEWS | {StandIn, FunctionType}


def callee(function: Any) -> Any:
    return current().tracer.callee(function)


# Arithmetic


def binary(name: str, left: Any, right: Any, table: dict[str, Any] = _BINARY) -> Any:
    function, one, other = table[name], type(left), type(right)
    if one in ATOMS and other in ATOMS:
        return function(left, right)
    if one is Summary or other is Summary:
        return _combined(name, left, right, table is _IN_PLACE)
    if (one is Hand and name in ("Add", "Sub")) or (
        other is Hand and name == "Add" and _leaves_to_hand(left)
    ):
        return _joined(left, right) if name == "Add" else _without(left, right)
    if one is Tied and (is_plain(right) or other is StandIn):
        return left.map(lambda each: binary(name, each, right, table))
    if other is Tied and (is_plain(left) or one is StandIn):
        return right.map(lambda each: binary(name, left, each))
    if one is StandIn or other is StandIn:
        return applied(function, left, right)
    run: Run = current()
    if one is list and table is _IN_PLACE and name == "Add" and not _adds_from_the_right(_kind(right)):
        return extended(left, right)
    are_joined = one in _SEQUENCES and ((name == "Add" and other is one) or (name == "Mult" and other is int))
    if are_joined:
        return run.unordered(function(left, right), run.origin_of(left) or run.origin_of(right))
    if (one in SETS and other in SETS) or (one is Counter and other is Counter):
        real((left, right), only_equality=True)
        return run.unordered(function(left, right), run.flag_of(left) or run.flag_of(right))
    if name in algebra.OPERATORS and algebra.are_sets(left, right):
        return algebra.combined(name, left, right, table is _IN_PLACE)
    if function is operator.__iadd__ and _kind(left) is Counter is _kind(right):
        return algebra.add_counts(left, right)
    return foreign(function, left, right)


def _combined(name: str, left: Any, right: Any, in_place: bool) -> Any:
    """`+`, `-` or `|`, with a summary on one side at least."""
    is_real = type(left) is not Summary
    summary: Summary = right if is_real else left
    kind, other = _kind(left), right.view.type if type(right) is StandIn else _kind(right)
    if kind is list and name == "Add" and _adds_from_the_right(other):
        if other is not Hand:
            summary.give_up()
        cards = Summary.of(summary.scheme, left) if is_real else left
        return _combined(name, cards.copy(Hand), right, False)
    if kind is list and in_place and name == "Add" and is_real:
        return extended(left, right)
    if kind in SETS:
        is_allowed = name == "BitOr" and other in SETS and not (in_place and is_real)
    elif kind is Hand:
        is_allowed = name == "Add" or (name == "Sub" and not is_real)
    else:
        is_allowed = name == "Add" and kind in KINDS and (other is kind or (in_place and kind is list))
    if not is_allowed:
        summary.give_up()
    if is_real:
        made = Summary.of(summary.scheme, left)
    else:
        made = left if in_place and kind in (list, set) else left.copy()
    if kind is Hand and not (type(right) is Summary and other in (Hand, list, set)):
        right = current().unordered(*_cards(right))
    if name == "Sub":
        for card in listed(right)[0]:
            made.remove(card)
    else:
        made.extend(right)
    return made


def update(name: str, left: Any, right: Any) -> Any:
    return binary(name, left, right, _IN_PLACE)


def unary(name: str, value: Any) -> Any:
    if type(value) is StandIn:
        return applied(_UNARY[name], value)
    return _UNARY[name](value) if type(value) in ATOMS else foreign(_UNARY[name], value)


def extended(items: list[Any], more: Any) -> list[Any]:
    traversal = Traversal()
    items.extend(traversal.each(more))
    return current().unordered(items, traversal.origin)


def _adds_from_the_right(kind: type) -> bool:
    """Python asks such a value first, even for `+=`. So `cards += hand` makes a hand, and leaves the list."""
    return hasattr(kind, "__radd__")


def _leaves_to_hand(value: Any) -> bool:
    kind: Any = value.view.type if type(value) is StandIn else type(value)
    return (
        kind in ATOMS
        or kind is list
        or (is_inert(kind) and not isinstance(getattr(kind, "__add__", None), FunctionType))
    )


def _is_one_card(value: Any) -> bool:
    if type(value) is Tied:
        return all(map(_is_one_card, value.candidates))
    if type(value) is StandIn:
        return value.view.type is not Hand
    return type(value) in ATOMS or isinstance(value, tuple) or is_record(type(value))


def _cards(value: Any) -> tuple[list[Any], Any]:
    """What `+` and `-` take as cards, and why their order is unknown if it is."""
    if _is_one_card(value):
        return [value], None
    return listed(value) if type(value) in (Hand, list, set) else (list(foreign(cards_of, value)), None)


def _joined(left: Any, right: Any) -> Hand:
    (first, origin), (second, other_origin) = _cards(left), _cards(right)
    return current().unordered(Hand(first + second), origin or other_origin)


def _without(hand: Hand, cards: Any) -> Hand:
    left, origin = listed(hand)
    for card in _cards(cards)[0]:
        card = one_card(card, left) if is_name(card, left) else card
        if len(left) > max(2, current().abstraction.in_order):
            origin = origin or ("hand", len(left))
        place = place_of(left, card, in_order=not origin and len(left) > 2)
        if place is None:
            return foreign(operator.sub, Hand(left), Hand([card]))
        del left[place]
    return current().unordered(Hand(left), origin)


def place_of(items: list[Any], wanted: Any, in_order: bool = False) -> int | None:
    """Where the item is that `remove` would take. Unless they are `in_order`, any equal one will do."""
    if type(wanted) is Tied:
        return _place_of_tied(items, wanted)
    # The very same card is looked for first, which spares comparing it with the others.
    place = next((place for place, held in enumerate(items) if held is wanted and not in_order), None)
    if place is None and are_transparent(wanted, *items):
        return items.index(wanted) if wanted in items else None
    return place


def _place_of_tied(items: list[Any], tie: Tied) -> int:
    """Cards of one kind and key may be swapped. Those that stay are then no longer known by identity."""
    first = tie.candidates[0]
    places = [place for place, held in enumerate(items) if any(held is each for each in tie.candidates)]
    is_one_sort = all(
        type(each) is StandIn and (each.view, each.mark) == (first.view, first.mark)
        for each in tie.candidates
    )
    if not is_one_sort or len(places) != len(tie.candidates):
        tie.settle()
    for place in places:
        items[place] = StandIn(first.view, first.mark)
    return places[0]


def is_name(wanted: Any, cards: Iterable[Any]) -> bool:
    """Whether this is text that may name one of these cards. If so, it is real."""
    return _is_a(str, wanted) and any(_is_a(Card, card) for card in cards) and real(wanted) is wanted


def _is_a(kind: type, value: Any) -> bool:
    if type(value) is Tied:
        return any(_is_a(kind, each) for each in value.candidates)
    return (value.view.type if type(value) is StandIn else type(value)) is kind


# Comparisons


def compare(name: str, left: Any, right: Any) -> Any:
    function, one, other = _COMPARISONS.get(name), type(left), type(right)
    if function is None:
        holds = contains(right, left) if name in ("In", "NotIn") else is_same(left, right)
        return holds == (name in ("In", "Is"))
    if one in ATOMS and other in ATOMS:
        if one is not other and {one, other} == {Card, str}:
            current().abstraction.texts.add((left if one is str else right, True))
        return function(left, right)
    if one is Tied:
        return left.map(lambda each: compare(name, each, right), right)
    if other is Tied:
        return right.map(lambda each: compare(name, left, each), left)
    if one is StandIn and other is StandIn and left.view.type is right.view.type and not left.view.is_inert:
        return _own_comparison(function, left, right)
    if one is StandIn or other is StandIn:
        return compared(function, left, right)
    if algebra.are_sets(left, right):
        return algebra.compared(function, left, right)
    if one is list and other is list and name in ("Eq", "NotEq") and len(left) != len(right):
        return name == "NotEq"
    return function(left, right) if are_transparent(left, right) else foreign(function, left, right)


def _own_comparison(function: Callable[[Any, Any], Any], left: StandIn, right: StandIn) -> Any:
    """A class's own method is run on the stand-ins. If Python would do more, it gets real values."""
    own = getattr(left.view.type, f"__{function.__name__}__")
    if own is object.__ne__:
        return not tested(compare("Eq", left, right))
    result = callee(own)(left, right) if isinstance(own, FunctionType) else NotImplemented
    return left.view.tell_apart() if result is NotImplemented else result


def _kind(value: Any) -> type:
    return value.kind if isinstance(value, Map | Summary) else type(value)


def contains(container: Any, item: Any) -> bool:
    kind, is_stand_in = type(container), type(item) is StandIn
    if kind is Summary:
        return container.holds(item)
    if kind in _HASHED and not is_stand_in:
        return (item if type(item) in ATOMS else real(item, only_equality=True)) in container
    if kind in _HASHED or (is_stand_in and kind in _SEQUENCES and is_plain(tuple(container))):
        name = (contains, id(container)) if id(container) in current().tracer.lasting else None
        return bool(lift(item, container.__contains__, name))
    if type(item) is Tied and kind is not Deck:
        return bool(item.map(partial(contains, container), container))
    if kind is StandIn:
        return bool(applied(operator.contains, container, item))
    if kind is MapKeys:
        return contains(container.map, item)
    if isinstance(container, Map) and container.kind is not list:
        return container.get(item) is not MISSING
    if kind is Deck and isinstance(container._pile, TracedPile):
        check_name(item, ())
        return container._pile.contains(partial(is_card, wanted=item))
    if kind is Hand and is_name(item, cards_in(container)):
        check_name(item, cards_in(container))
        return any(is_card(card, item) for card in cards_in(container))
    if kind in (list, tuple, Hand, deque, MapValues, type({}.values())) or isinstance(container, Map):
        items = listed(without_repeats(container))[0]
        if type(item) in ATOMS and ATOMS.issuperset(map(type, items)):
            return item in items
        if are_transparent(item, *items):
            return any(held is item for held in items) or item in items
    return bool(foreign(operator.contains, container, item))


def is_card(card: Any, wanted: Any) -> bool:
    """Whether a card is the one that `in` or `count` is asking for."""
    if is_name(wanted, [card]):
        return bool(applied(matches, card, wanted) if type(card) is StandIn else matches(real(card), wanted))
    return card is wanted or bool(tested(compare("Eq", card, wanted)))


def is_same(first: Any, second: Any) -> bool:
    """`is`. Saved variables keep the identity of what can change, and only the value of what cannot."""
    first, second = settled(first), settled(second)
    if type(first) is StandIn or type(second) is StandIn:
        if first is second and first.view.is_card:
            return True
        views = [each.view for each in (first, second) if type(each) is StandIn]
        types = {each.view.type if type(each) is StandIn else type(each) for each in (first, second)}
        if len(types) > 1 or (
            all(view.is_usual for view in views) and not compared(operator.eq, first, second)
        ):
            return False
        return True if issubclass(views[0].type, Enum) and views[0].is_usual else views[0].tell_apart()
    kind = type(first)
    if isinstance(first, Deck) or {kind, type(second)} & {Summary, Unmade}:
        # A pile in a map is made anew each time that it is looked up, and a summary may be of a value.
        real((first, second))
    is_shared = kind in (bool, type(None)) or issubclass(kind, Enum) or (kind is int and -5 <= first <= 256)
    is_value = isinstance(first, Hand | tuple | frozenset) or is_record(kind) or is_plain(first)
    if kind is not type(second) or is_shared or not is_value:
        return first is second
    run: Run = current()
    if all(id(each) in run.tracer.lasting for each in (first, second)) and not run.tracer.is_card(first):
        return first is second
    are_equal = strict(real(first, only_equality=True)) == strict(real(second, only_equality=True))
    if are_equal and (first is not second or not run.tracer.is_unique(first)):
        run.abstraction.replay_each_game()
    return first is second


def settled(value: Any) -> Any:
    return value.settle() if type(value) is Tied else value


def unmasked(value: Any) -> Any:
    """The object itself, for `super`. What it holds may still be stand-ins."""
    return value.view.tell_apart() if type(value) is StandIn else settled(value)


class Link:
    """An operand in a chain such as `a < b <= c`, with the operator that follows it."""

    __slots__ = ("name", "value")

    def __init__(self, value: Any, name: str) -> None:
        self.value, self.name = value, name

    def __lt__(self, other: "Link") -> Any:
        return tested(compare(self.name, self.value, other.value))


def tested(value: Any) -> Any:
    """A value whose truth Python is about to ask for."""
    kind = type(value)
    if kind in _PLAIN_TRUTH or isinstance(value, Unlisted):
        return value
    methods = (getattr(kind, name, None) for name in ("__bool__", "__len__"))
    return real(value) if any(isinstance(method, FunctionType) for method in methods) else value


def compared_with_literals(value: Any) -> Any:
    """The subject of a `match` whose patterns only compare it."""
    return value if type(value) is StandIn and value.view.is_inert else real(value)


# Items


def item(container: Any, key: Any) -> Any:
    kind = type(container)
    if kind in DICTS and type(key) in ATOMS:
        return container[key]
    if isinstance(container, Map | Summary):
        return container.item(key)
    if kind is Tied:
        return container.map(lambda each: item(each, key))
    if type(key) is Tied and id(container) in current().tracer.lasting:
        return key.map(partial(item, container))
    if kind is StandIn:
        if type(key) is slice and is_plain(parts := (key.start, key.stop, key.step)):
            return lift(container, operator.itemgetter(key), (slice, *parts))
        return applied(operator.getitem, container, key)
    is_sequence = kind in (list, str, range, deque) or getattr(kind, "__getitem__", None) is tuple.__getitem__
    if is_sequence and (origin := current().origin_of(container)):
        if type(key) is not slice or key != slice(None):
            current().keep_order(origin)
        return current().unordered(container[:], origin)
    if type(key) is StandIn and (is_sequence or kind in DICTS):
        return _looked_up(container, key)
    if is_sequence or kind in DICTS:
        return container[real(key, only_equality=True)]
    return foreign(operator.getitem, container, key)


def _looked_up(container: Any, key: StandIn) -> Any:
    run: Run = current()
    if type(container) is defaultdict:
        make_map(container, key)
    if (site := run.site_of(container)) and site[3]:
        # Piles that were made for it will be changed.
        make_map(container, key)
    return lift(
        key, container.__getitem__, (item, id(container)) if id(container) in run.tracer.lasting else None
    )


def set_item(container: Any, key: Any, value: Any) -> None:
    kind = type(container)
    if isinstance(container, Map) and container.kind not in SETS:
        return container.put(key, value)
    if type(key) is StandIn and (kind in DICTS or kind is list):
        make_map(container, key)
    if kind in DICTS or (kind is list and type(key) is int and not current().origin_of(container)):
        container[real(key, only_equality=True)] = value
        return None
    return foreign(operator.setitem, container, key, value)


def delete_item(container: Any, key: Any) -> None:
    if type(container) in DICTS or (type(container) is list and not current().origin_of(container)):
        del container[real(key, only_equality=True)]
    elif isinstance(container, Map) and container.kind in DICTS:
        container.pop(key, None if container.kind is Counter else MISSING)
    else:
        foreign(operator.delitem, container, key)
