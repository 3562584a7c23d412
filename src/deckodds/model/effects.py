"""Effects: the things that rules cannot work out alone, and wait for an answer to.

Effects speak of cards in four terms, each numbered from 0.

- A *pool* is the unseen cards of one deck.
- A *kind* is a class of cards that the rules cannot tell apart, such as "not a king".
- Where the rules only compare some attribute between cards, its values are *keys*. A *mark* is a key that
  the rules hold in a variable. They know how the marks stand to each other, and not which keys they are.
- A *region* says how a key stands to the marks. Region 2j + 1 is the key of mark j. If keys are ordered,
  marks ascend and region 2j lies between marks j - 1 and j. If not, all other keys are in region 2 * marks.

So with one card held in higher-or-lower, a draw has three answers: regions 0 (lower), 1 (equal) and 2.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction

from deckodds.cards.dealer import Viewer

Points = Fraction | int
Place = tuple[str, int]
"""A file and a line."""

Sort = tuple[int, int]
"""All that the rules learn of a card: its kind and its region."""
NO_KEY = -1
"""The region of a card whose kind has no keys."""

SHORT = "short"
"""The answer when a pool lacks the cards asked of it."""


@dataclass(frozen=True, slots=True)
class Draw:
    """Answer: a `Sort`, or `SHORT` if only the `reserve` is left, which was dealt to other piles.

    A card in an even region makes a new mark, numbered region / 2, and later marks move up by one.
    """

    pool: int
    reserve: int
    seen_by: Viewer = "both"


@dataclass(frozen=True, slots=True)
class DrawHand:
    """Answer: `SHORT`, or the kinds of the cards without a key, then (region, kinds) for each key."""

    pool: int
    reserve: int
    size: int
    seen_by: Viewer = "both"


@dataclass(frozen=True, slots=True)
class Count:
    """Answer: how many cards are of these sorts (of any, for `None`); or whether more than `over` are."""

    pool: int
    sorts: frozenset[Sort] | None
    over: int | None
    shown: bool = False
    """Whether the players see the answer, as they do when the rules look at face-down cards."""


@dataclass(frozen=True, slots=True)
class NewPool:
    """Adds a pool after the last, with copies of cards, which go by number. Answer: `None`."""

    cards: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Adjust:
    """Puts copies of sorts in, or takes out some that are there. Answer: `None`."""

    pool: int
    changes: tuple[tuple[Sort, int], ...]


@dataclass(frozen=True, slots=True)
class Separate:
    """Moves cards unseen to a new pool after the last. Answer: `None`."""

    pool: int
    size: int


@dataclass(frozen=True, slots=True)
class Merge:
    """Empties the pool `source` into `pool`. Answer: `None`."""

    pool: int
    source: int


@dataclass(frozen=True, slots=True)
class NewMap:
    """Adds a pool that holds no cards, but a number for each key: its *entry* in a set, dict or list.

    An entry of 0 means that the key is absent. `entries` is by key, or empty. Answer: `None`.
    """

    entries: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Get:
    """Answer: the entry of a mark's key."""

    pool: int
    mark: int


@dataclass(frozen=True, slots=True)
class Put:
    """Sets the entry of a mark's key. Answer: `None`."""

    pool: int
    mark: int
    entry: int


@dataclass(frozen=True, slots=True)
class Entries:
    """Answer: the entries that are not 0, sorted; or only how many there are."""

    pool: int
    only_count: bool
    each_once: bool = False
    """Whether repeats are left out."""


@dataclass(frozen=True, slots=True)
class MarkKey:
    """Marks a key that the rules name outright. Answer: its region."""

    key: int


@dataclass(frozen=True, slots=True)
class Choose:
    """Answer: the index of an option."""

    options: int
    rival: bool
    seen_by: Viewer = "both"


@dataclass(frozen=True, slots=True)
class Roll:
    """Answer: the index of a face."""

    weights: tuple[int, ...]
    seen_by: Viewer = "both"


@dataclass(frozen=True, slots=True)
class Reveal:
    """Tells a side a value. Answer: `None`."""

    value: Hashable
    seen_by: Viewer


@dataclass(frozen=True, slots=True)
class Lap:
    """Makes a position where nothing is left to chance, so that endless play is a loop of positions.

    With `long_run` it comes before each `score`, and with `endless` in each round of a `while`.
    Answer: `None`.
    """


@dataclass(frozen=True, slots=True)
class End:
    """The rules returned."""

    outcome: Hashable
    place: Place | None = None


@dataclass(frozen=True, slots=True)
class Failure:
    """The rules raised. That matters only if real cards can lead here."""

    error: BaseException


PileEffect = Draw | DrawHand | Count | NewPool | Adjust | Separate | Merge
MapEffect = NewMap | Get | Put | Entries | MarkKey
Effect = PileEffect | MapEffect | Choose | Roll | Reveal | Lap | End | Failure
