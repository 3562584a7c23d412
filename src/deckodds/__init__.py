"""Exact odds and best play of a card game, from its rules written as a Python function."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

from deckodds.cards.card import Card
from deckodds.cards.deck import Deck
from deckodds.cards.effects import choose, reveal, roll, score
from deckodds.cards.hand import Hand
from deckodds.compiler.game import Game, game
from deckodds.errors import DeckOddsError
from deckodds.show import hooks as _hooks
from deckodds.solving.distribution import Distribution
from deckodds.solving.solution import Solution
from deckodds.solving.solve import solve

if TYPE_CHECKING:
    from deckodds.analysis.estimate import Estimate
    from deckodds.analysis.simulate import simulate
    from deckodds.analysis.sweep import sweep
    from deckodds.analysis.sweep_rows import sweep_rows
    from deckodds.questions.odds import draw_odds

_hooks.show_in_notebooks(Solution, Distribution)

# Most programs need none of these, so each is imported when it is first used.
_LATER = {
    "Estimate": "analysis.estimate",
    "draw_odds": "questions.odds",
    "simulate": "analysis.simulate",
    "sweep": "analysis.sweep",
    "sweep_rows": "analysis.sweep_rows",
}

__all__ = [
    "Card",
    "Deck",
    "DeckOddsError",
    "Distribution",
    "Estimate",
    "Game",
    "Hand",
    "Solution",
    "choose",
    "draw_odds",
    "game",
    "reveal",
    "roll",
    "score",
    "simulate",
    "solve",
    "sweep",
    "sweep_rows",
]


def __getattr__(name: str) -> Any:
    if name not in _LATER:
        raise AttributeError(f"module 'deckodds' has no attribute {name!r}")
    found = getattr(_import_module(f"deckodds.{_LATER[name]}"), name)
    return globals().setdefault(name, _hooks.shown_in_notebooks(found) if name == "sweep" else found)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LATER})
