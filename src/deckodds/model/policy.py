"""What every solver gives back, and the two ways in which a game can have no answer."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction

from deckodds.errors import ENDLESS_REMEDY
from deckodds.model.decks import DeckState
from deckodds.model.effects import Choose, Place
from deckodds.model.model import Model, Position


class Policy(ABC):
    """Best play from a start, and what it is worth."""

    solver: str
    """The name of the solver."""
    value: Fraction
    """The value of the start."""
    states: int
    outcomes: Collection[Hashable]
    """What the rules may return, under any play."""
    has_choices = has_points = False
    merges = False
    """Whether cards that no later step can tell apart are counted together."""
    notices: tuple[str, ...] = ()
    reductions = ""
    """In words, if they are not those of the model."""

    def __init__(self, model: Model, start: Position) -> None:
        self.model, self.start = model, start

    @abstractmethod
    def value_at(self, position: Position) -> Fraction:
        """The value of a position that play can reach, without the points scored before it."""

    @abstractmethod
    def distribution(self) -> dict[Hashable, Fraction]:
        """The chance of each outcome."""

    @property
    def can_stall(self) -> bool:
        """Whether an option may be worth as much as the best, and yet only put the end off."""
        return False

    def starting_at(self, start: Position) -> "Policy":
        """Answer for this start again. Only a policy that is shared between starts has any other."""
        return self

    def worths(self, position: Position) -> list[Fraction]:
        """The value of each option of a choice."""
        return [points + self.value_at(child) for _, _, child, points in self.model.branches(position)]

    def best(self, position: Position) -> list[int]:
        """The options of a choice that best play may take."""
        choice, worths = position[0].effect, self.worths(position)
        assert isinstance(choice, Choose)
        best = max(worths) if self.model.wants_more(choice) else min(worths)
        return [option for option, worth in enumerate(worths) if worth == best]

    def choice(self, position: Position) -> int:
        """The option that best play takes."""
        return self.best(position)[0]

    def bias(self, position: Position) -> Fraction:
        """In the long run, the points that play from a position collects over and above its mean."""
        return Fraction(0)

    def paths(self) -> Iterator[Sequence[Position]]:
        """A way from the start to each ending, as far as the solver kept them."""
        return iter(())

    def merged(self, position: Position) -> Position:
        """The position as it stands in the solver's paths."""
        node, decks, places = position
        if self.merges and not places and type(decks) is DeckState and decks.counts:
            return node, self.model.foresight.merged(node, decks), places
        return position


class RulesFail(Exception):
    """Some play makes the rules raise."""

    def __init__(self, policy: Policy, path: Sequence[Position]) -> None:
        self.policy, self.path = policy, path


class NeverEnds(Exception):
    """Play can go on for ever. The argument says how."""

    def __init__(self, problem: str, places: Iterable[Place | None], remedy: str = ENDLESS_REMEDY) -> None:
        super().__init__(problem)
        self.remedy = remedy
        self.place = next(filter(None, places), None)
