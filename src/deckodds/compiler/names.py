"""What the names in a function stand for, as far as that decides where it is cut.

These are guesses from spelling. A wrong one costs time, and never changes an answer.
"""

import ast
import builtins
from collections import Counter, deque
from collections.abc import Collection, Iterable
from types import FunctionType
from typing import NamedTuple

from deckodds.cards.deck import Deck
from deckodds.cards.effects import choose, reveal, roll
from deckodds.cards.hand import Hand
from deckodds.compiler.game import Rules
from deckodds.compiler.source import codes_in

_EFFECTS = (choose, roll, reveal)
_PLAIN_METHODS = {name for kind in (Deck, Hand, list, str, set, Counter, deque) for name in dir(kind)}
# Making a deck is slow enough to be worth keeping out of the statement that draws from it.
_PLAIN_METHODS -= {"standard", "load"}
_CONTAINERS = {"Counter", "defaultdict", "Hand"}
_PLAIN_METHODS |= _CONTAINERS
_DECK_METHODS = {"deal", "standard", "load"}


class Names(NamedTuple):
    globals: frozenset[str]
    effects: frozenset[str]
    """The globals that are `choose`, `roll` or `reveal`."""
    waiting: frozenset[str]
    """The functions and methods that may draw, roll or choose."""
    has_counter: bool = False
    """Whether `Counter` is the standard library's. It then counts as a builtin."""
    own: frozenset[str] = frozenset()
    """The function's variables. One that is called may be any function."""
    laps: bool = False
    """Whether each round of a `while` loop is to be a position, since the loop may never end."""

    @classmethod
    def of(cls, function: FunctionType, waiting: Collection[str]) -> "Names":
        namespace = function.__globals__
        used = names_in(function) & namespace.keys()
        effects = [name for name in used if any(namespace[name] is effect for effect in _EFFECTS)]
        aliases = [name for name in used if _name_of(namespace[name]) in waiting]
        has_counter = namespace.get("Counter") is Counter
        return cls(frozenset(used), frozenset(effects), frozenset([*waiting, *aliases]), has_counter)

    def within(self, variables: Iterable[str]) -> "Names":
        return self._replace(own=frozenset(variables))

    def builtin(self, node: ast.AST) -> str | None:
        name = node.id if isinstance(node, ast.Name) else ""
        is_standard = (
            self.has_counter if name == "Counter" else hasattr(builtins, name) and name not in self.globals
        )
        return name if is_standard and name not in self.own else None

    def is_outside(self, node: ast.AST) -> bool:
        """Whether this names a global or a builtin, which rules may not change."""
        return isinstance(node, ast.Name) and node.id not in self.own and not node.id.startswith("$")

    def is_plain_method(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Attribute) and node.attr in _PLAIN_METHODS and node.attr != "draw"

    def is_effect(self, node: ast.AST) -> bool:
        match node:
            case ast.Call(ast.Attribute(_, name)):
                return name == "draw"
            case ast.Call(ast.Name(name)):
                return name in self.effects and name not in self.own
        return False

    def is_helper_call(self, node: ast.AST) -> bool:
        match node:
            case ast.Call(ast.Attribute(owner, name)):
                is_own = name not in _PLAIN_METHODS or (name in self.waiting and name != "draw")
                return is_own and not isinstance(owner, ast.Constant)
            case ast.Call(ast.Name(name)) if name in _CONTAINERS:
                return False
            case ast.Call(callee):
                return self.builtin(callee) is None and not self.is_effect(node)
        return False

    def may_wait(self, node: ast.AST, or_ask: bool = False) -> bool:
        """Whether code may draw, roll or choose; or with `or_ask`, make or change a deck."""
        for part in ast.walk(node):
            match part:
                case ast.Call(ast.Attribute(_, name)):
                    if name in self.waiting or (or_ask and name in _DECK_METHODS):
                        return True
                case ast.Call(ast.Name(name)):
                    if name in self.waiting or name in self.own or name.startswith("$"):
                        return True
                case ast.Call():
                    return True
        return False


def names_in(function: FunctionType) -> set[str]:
    return {name for code in codes_in(function.__code__) for name in (*code.co_names, *code.co_freevars)}


def _name_of(value: object) -> str | None:
    return value.__name__ if isinstance(value, FunctionType | Rules) else None


def callers(functions: Iterable[FunctionType], called: Iterable[str]) -> set[str]:
    """The names given, and those of the functions that lead to any of them."""
    found = set(called)
    uses = [(function.__name__, _called_by(function)) for function in functions]
    while more := {name for name, used in uses if name not in found and not found.isdisjoint(used)}:
        found |= more
    return found


def _called_by(function: FunctionType) -> set[str | None]:
    names = names_in(function)
    return {*names, *(_name_of(function.__globals__.get(name)) for name in names)}
