"""Our versions of `choose`, `roll` and the methods of decks and hands."""

from collections.abc import Callable, Mapping
from typing import Any

from deckodds.cards.card import Card
from deckodds.cards.dealer import show_to
from deckodds.cards.deck import Deck
from deckodds.cards.effects import roll
from deckodds.cards.hand import Hand, cards_in, in_usual_order
from deckodds.cards.matching import ANY_CARD, check_name
from deckodds.cards.numbers import whole
from deckodds.tracing import operators
from deckodds.tracing.abstraction import Origin
from deckodds.tracing.attributes import attribute
from deckodds.tracing.foreign import foreign, real
from deckodds.tracing.labels import has_label
from deckodds.tracing.maps import Map
from deckodds.tracing.operators import DICTS, callee, compare, is_card, tested
from deckodds.tracing.order import Traversal, as_written, listed
from deckodds.tracing.piles import TracedPile
from deckodds.tracing.run import Run, current
from deckodds.tracing.standin import StandIn
from deckodds.tracing.summary import Summary
from deckodds.tracing.values import ATOMS, is_plain

Function = Callable[..., Any]


def offered(effect: Function, options: Any, /, *args: Any, **kwargs: Any) -> Any:
    """`choose` and `roll`. The order of the options decides only among equally good ones."""
    run: Run = current()
    if effect is roll and type(options) is int and not (args or kwargs):
        return roll(options)
    if run.foreign or (isinstance(options, Mapping | Map | StandIn | int) and effect is roll):
        return foreign(effect, as_written(options), *args, **kwargs)
    if type(options) in ATOMS or type(options) is Summary:
        return foreign(effect, options, *args, **kwargs)
    items, origin = listed(options)
    if run.abstraction.has_secrets:
        items = _as_seen(items, origin)
    elif origin and (not has_label(run, items) or (origin[0] == "map" and list in map(type, items))):
        # Advice must tell which real option is which. Two lists in a map may look alike, and yet differ.
        run.keep_order(origin)
    return effect(items, *real(args), **real(kwargs))


def _as_seen(options: list[Any], origin: Origin | None) -> list[Any]:
    """With secrets a side sees its real options, in order. Those made from a hand or a set have none."""
    real(options, only_equality=True)
    if origin is None:
        return options
    if origin[0] not in ("hand", "sets") or not all(type(each) is Hand or is_plain(each) for each in options):
        current().keep_order(origin)
    return in_usual_order(options)


def traced(method: Function, own: Function) -> Function:
    """Our version of a method of a deck, for decks that are in play."""

    def either(deck: Any, /, *args: Any, **kwargs: Any) -> Any:
        if isinstance(deck._pile, TracedPile) and not current().foreign:
            return own(deck, *args, **kwargs)
        return foreign(method, deck, *map(as_written, args), **kwargs)

    return either


def draw(deck: Any, n: Any = None, *, seen_by: Any = "both") -> Any:
    show_to(real(seen_by))
    if n is None:
        return deck._pile.draw_stand_in()
    size = whole(real(n), "The number of cards to draw")
    cards, is_in_order = deck._pile.draw_stand_ins(size)
    return current().unordered(Hand(cards), None if is_in_order else ("hand", size))


def for_deck(cards: Any) -> Any:
    """Cards for a deck, to which their order is nothing."""
    if isinstance(cards, Mapping) or (isinstance(cards, Map) and cards.kind in DICTS):
        return {real(card): real(copies) for card, copies in real(cards, only_equality=True).items()}
    if isinstance(cards, Deck) or type(cards) in ATOMS:
        return real(cards)
    return [as_card(card) for card in listed(cards)[0]]


def as_card(card: Any) -> Any:
    return card if type(card) is StandIn and card.view.is_card and card.view.is_inert else real(card)


def wanted(card: Any) -> Any:
    return card if operators.is_name(card, current().known_cards()) else as_card(card)


def _test(card: Any, attributes: dict[str, Any]) -> Callable[[Any], bool]:
    """What the arguments of `count` ask of each card."""

    def passes(held: Any) -> bool:
        if callable(card):
            is_wanted = bool(tested(callee(card)(held)))
        else:
            is_wanted = card is ANY_CARD or is_card(held, card)
        return is_wanted and all(tested(compare("Eq", attribute(held, k), v)) for k, v in attributes.items())

    return passes


def count_in_deck(deck: Any, card: Any = ANY_CARD, /, **attributes: Any) -> int:
    check_name(card, ())
    return int(deck._pile.count(_test(card, attributes)))


def count_in_hand(hand: Any, card: Any = ANY_CARD, /, **attributes: Any) -> int:
    if type(hand) is Summary:
        return hand.mapped(lambda each: [count_in_hand(Hand([each]), card, **attributes)]).sum()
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


def subsets(hand: Hand, size: Any) -> list[Hand]:
    run: Run = current()
    origin = run.origin_of(hand)
    return run.unordered([run.unordered(some, origin) for some in hand.subsets(real(size))], origin)
