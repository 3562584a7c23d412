"""The ranks and suits of playing cards, as people type them."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from deckodds.deckfiles.text import fold

_RANK_WORDS = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
)
_RANKS = {spelling: rank for rank, word in enumerate(_RANK_WORDS, 1) for spelling in (word, str(rank))}
_RANKS |= {"a": 1, "t": 10, "j": 11, "q": 12, "k": 13, "deuce": 2, "knave": 11}
_SUITS = {
    spelling: suit
    for suit, symbols in {"spades": "♠♤", "hearts": "♥♡", "diamonds": "♦♢", "clubs": "♣♧"}.items()
    for spelling in (suit, suit[:-1], suit[0], *symbols)
}
_RANK, _SUIT, _OF = f"(?P<rank>{'|'.join(_RANKS)})", f"(?P<suit>{'|'.join(_SUITS)})", "[ _-]?(?:of[ _-])?"
_RANK_FIRST, _SUIT_FIRST = re.compile(f"(?:the )?{_RANK}{_OF}{_SUIT}"), re.compile(f"{_SUIT}[ _-]?{_RANK}")


class Face(NamedTuple):
    """A playing card's rank and suit. A joker has rank 0."""

    rank: int
    suit: str


def parse_rank(text: str) -> int | None:
    """1 to 13, for `A`, `7`, `T`, `queen` and the like."""
    return _RANKS.get(fold(text))


def parse_suit(text: str) -> str | None:
    """The name of a suit, for `S`, `♠`, `spade` and the like."""
    return _SUITS.get(fold(text))


@lru_cache(maxsize=1024)
def parse_face(text: str) -> Face | None:
    """The playing card that `text` names, if it names one.

    >>> parse_face("queen of clubs")
    Face(rank=12, suit='clubs')
    """
    typed = fold(text)
    if len(typed) == 1:
        typed = fold(unicodedata.name(typed, "")).removeprefix("playing card ")
    if re.fullmatch("(?:red |black |white )?joker", typed):
        return Face(0, "joker")
    found = _RANK_FIRST.fullmatch(typed) or _SUIT_FIRST.fullmatch(typed)
    # "kings" is not the king of spades.
    if not found or (typed.isalpha() and len(found["rank"]) > 1 and len(found["suit"]) == 1):
        return None
    return Face(_RANKS[found["rank"]], _SUITS[found["suit"]])
