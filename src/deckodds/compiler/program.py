"""A game's functions, as compiled copies that go through the hooks. The originals are left alone."""

import ast
import re
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType

from deckodds.compiler.game import Game
from deckodds.compiler.names import Names, callers, names_in
from deckodds.compiler.routine import Compiled, Routine, compile_with_hooks
from deckodds.compiler.source import Definition, clone, codes_in, definition
from deckodds.compiler.survey import Survey

_PRIVATE_NAME = re.compile(r"_[A-Za-z]\w*__\w*[^_]")
# Cutting keeps variables in cells, which raise another error when they are unbound.
_SEES_FRAMES = {"UnboundLocalError", "locals", "vars", "eval", "exec", "globals", "_getframe", "currentframe"}
_SHRINKING = {"pop", "remove", "discard", "clear"}
_SHRINKING |= {"difference_update", "intersection_update", "symmetric_difference_update"}


class Program:
    def __init__(self, game: Game, hooks: ModuleType) -> None:
        self.game, self._hooks = game, hooks
        self.survey = Survey(game.rules.function, game.parameters.values())
        self.notices: dict[str, None] = {}
        self.routines: dict[int, Routine] = {}
        """The functions that were cut, by the id of their copy's code."""
        self.codes: set[int] = set()
        """The id of all the compiled code, with that of inner functions."""
        self._copies: dict[int, FunctionType | None] = {}
        self._trees: dict[int, tuple[ast.FunctionDef, Names]] = {}
        functions = self.survey.functions
        trees = {function: definition(function) for function in functions}
        effects = ["draw", "roll", "choose", "reveal", *["score"] * game.rules.long_run]
        if game.rules.has_endless:
            effects += [function.__name__ for function, tree in trees.items() if _has(tree, ast.While)]
        self._waiting = frozenset(callers(functions, effects))
        loops = [
            function.__name__ for function, tree in trees.items() if _has(tree, ast.While, ast.Is, ast.IsNot)
        ]
        self._watched = callers(functions, [*self._waiting, "Deck", "id", "is_", "is_not", *loops])
        used = {name for function in functions for name in names_in(function)}
        self.may_shrink_sets = not _SHRINKING.isdisjoint(used) or any(map(_subtracts, trees.values()))

    def copy_of(self, function: FunctionType) -> FunctionType | None:
        """The function as the engine runs it; `None` if it is not the user's, or cannot be compiled."""
        if id(function.__code__) in self.codes:
            return function
        if id(function) not in self._copies:
            if function not in self.survey.functions:
                return None
            self._copies[id(function)] = self._copy(function)
        return self._copies[id(function)]

    def only_computes(self, function: FunctionType) -> bool:
        """Whether on real values the original, which is quicker, will do as well as its copy."""
        return function.__name__ not in self._watched and not function.__closure__

    def routine(self, copy: FunctionType) -> Routine | None:
        """Cut a function from now on, if it can be."""
        code = copy.__code__
        if id(code) not in self.routines and id(code) in self._trees:
            tree, names = self._trees[id(code)]
            routine = self.routines[id(code)] = _routine(code, tree, names, self._hooks)
            self._register(Compiled(routine.code, routine.trees), names)
        return self.routines.get(id(code))

    def _copy(self, function: FunctionType) -> FunctionType | None:
        code, tree = function.__code__, definition(function)
        if problem := _obstacle(code, tree):
            self.notices[f"{function.__name__} {problem}"] = None
            return None
        compiled = _compiled(code, code.co_filename, tree, self._hooks)
        self._register(compiled, Names.of(function, self._waiting)._replace(laps=self.game.rules.has_endless))
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        closure = tuple(cells[name] for name in compiled.code.co_freevars)
        copy = FunctionType(
            compiled.code, function.__globals__, function.__name__, function.__defaults__, closure
        )
        copy.__kwdefaults__, copy.__qualname__ = function.__kwdefaults__, function.__qualname__
        return copy

    def _register(self, compiled: Compiled, names: Names) -> None:
        self.codes.update(map(id, codes_in(compiled.code)))
        self._trees |= {key: (tree, names) for key, tree in compiled.trees.items()}


def _obstacle(code: CodeType, tree: Definition | None) -> str | None:
    """Why a function cannot be compiled."""
    slow = "so it is given real cards, which can be slow."
    if tree is None:
        return f"has no source that can be read, {slow} Put it in a file or a notebook cell."
    names = [name for inner in codes_in(code) for name in (*inner.co_names, *inner.co_varnames)]
    if any(map(_PRIVATE_NAME.fullmatch, names)):
        # They are spelt by the class around them, which is not compiled again.
        return f"uses __private names, {slow} Rename them."
    if not _SEES_FRAMES.isdisjoint(names):
        return f"inspects its own variables, {slow}"
    if _has(tree, ast.ClassDef, ast.AsyncFunctionDef, ast.TryStar):
        return f"defines a class, or uses async or except*, {slow} Move that outside."
    return None


def _has(tree: ast.AST | None, *kinds: type) -> bool:
    return tree is None or any(isinstance(node, kinds) for node in ast.walk(tree))


def _subtracts(tree: ast.AST | None) -> bool:
    updates = (node.op for node in ast.walk(tree or ast.Pass()) if isinstance(node, ast.AugAssign))
    return tree is None or any(isinstance(update, ast.Sub | ast.BitAnd | ast.BitXor) for update in updates)


# Sweeps solve the same rules many times over.
_routine = lru_cache(maxsize=256)(Routine)


@lru_cache(maxsize=256)
def _compiled(code: CodeType, filename: str, tree: Definition, hooks: ModuleType) -> Compiled:
    """Equal code may differ in its `filename`."""
    node = clone(tree)
    if isinstance(node, ast.Lambda):
        return compile_with_hooks(ast.Expr(node), tree, code.co_freevars, code, hooks)
    node.lineno, node.decorator_list = code.co_firstlineno, []
    vars(node)["type_params"] = []
    if node.name not in code.co_freevars:
        # Otherwise a function that calls itself would look for itself in a closure.
        node.name = f"${node.name}"
    return compile_with_hooks(node, tree, code.co_freevars, code, hooks)
