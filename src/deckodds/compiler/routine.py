"""A cut function, compiled."""

import ast
import inspect
from collections.abc import Iterable
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from deckodds.compiler import scopes
from deckodds.compiler.cut import cut
from deckodds.compiler.hooking import HOOKS
from deckodds.compiler.instrument import Instrumenter
from deckodds.compiler.liveness import live_variables
from deckodds.compiler.names import Names
from deckodds.compiler.source import clone, codes_in, first_line, future_flags
from deckodds.compiler.steps import Statement
from deckodds.compiler.tallies import counts_in_a_loop, find_tallies

_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Compiled(NamedTuple):
    code: CodeType
    trees: dict[int, ast.FunctionDef]
    """The syntax, as written, of the functions in it that can be cut, by the id of their code."""


def compile_with_hooks(
    node: ast.stmt, written: ast.AST, variables: Iterable[str], like: CodeType, hooks: ModuleType
) -> Compiled:
    """Compile a function that stands for `written`, and has `variables` as its free variables."""
    found = {
        (part.name, first_line(part)): clone(part)
        for part in ast.walk(ast.fix_missing_locations(node))
        if isinstance(part, ast.FunctionDef) and part.name != "$step"
    }
    instrumenter = Instrumenter(written, like.co_filename)
    if isinstance(node, ast.FunctionDef):
        node.body = [instrumenter.visit(statement) for statement in node.body]
    else:
        node = instrumenter.visit(node)
    code = _with_hooks(scopes.compile_within(node, variables, like.co_filename, future_flags(like)), hooks)
    trees = {
        id(inner): tree
        for inner in codes_in(code)
        if (tree := found.get((inner.co_name, inner.co_firstlineno)))
        and not inner.co_flags & _RESUMABLE
        and "__class__" not in inner.co_freevars
    }
    return Compiled(code, trees)


class Routine:
    """Code that runs any one statement of a function. Its variables are cells, kept outside it."""

    def __init__(self, code: CodeType, written: ast.FunctionDef, names: Names, hooks: ModuleType) -> None:
        tree = clone(written)
        own = list(scopes.own_nodes(tree))
        declared = [name for node in own if isinstance(node, ast.Global) for name in node.names]
        self.name, self.filename, self.free = code.co_name.lstrip("$"), code.co_filename, code.co_freevars
        self.parameters = [node.arg for node in ast.iter_child_nodes(tree.args) if isinstance(node, ast.arg)]
        self.binder = _binder(tree, self.name, self.parameters, code)
        """Takes the function's arguments, and returns them in the order of `parameters`."""
        local = [name for name in scopes.bound_names(own) if name not in (*declared, *self.free)]
        names = names.within([*local, *self.free])
        tallies, result_tally = find_tallies(tree, names)
        counts = counts_in_a_loop(tree)
        rebound = scopes.bound_names(node for statement in tree.body for node in ast.walk(statement))
        self.unchanged = set(self.parameters) - set(rebound)
        """The parameters that are never assigned to."""

        flat = cut(tree.body, set(local) - scopes.rebound_in_passing(tree), names)
        self.statements = flat.finish()
        variables = [*local, *self.free, *flat.temporaries]
        reads, live = live_variables(self.statements, variables)
        self.is_light = [_is_light(statement) for statement in self.statements]
        """For each statement, whether it is quicker to run than to look up."""
        for loop in flat.quiet_loops:
            in_loop = set().union(*(reads[number] for number in loop))
            for number in loop:
                reads[number], self.is_light[number] = in_loop & live[number], True
        heading: list[ast.stmt] = [ast.Nonlocal(variables)] * bool(variables)
        heading += [ast.Global(declared)] * bool(declared)
        stepper = scopes.function("$step", ["$number"], [*heading, *_dispatch(self.statements)])
        self.code, self.trees = compile_with_hooks(stepper, written, variables, code, hooks)
        self.variables = self.code.co_freevars
        self.slots = {name: slot for slot, name in enumerate(self.variables)}
        self.reads = [sorted(self.slots[name] for name in each) for each in reads]
        self.live = [sorted(self.slots[name] for name in each) for each in live]

        shared = {name for inner in list(codes_in(self.code))[1:] for name in inner.co_freevars}
        self.shared = [slot for name, slot in self.slots.items() if name in shared or name in self.free]
        """The slots whose cells a closure or another frame may hold too."""
        self.tallies = tallies - shared - set(self.free)
        self.tallies_as_helper = self.tallies & counts
        self.result_tally = result_tally if result_tally in self.tallies else None

    def place(self, number: int) -> tuple[str, int]:
        """The file and the line of a statement."""
        return self.filename, self.statements[number].line


def _is_light(statement: Statement) -> bool:
    for node in (node for part in statement.body for node in ast.walk(part)):
        match node:
            case ast.Call(ast.Name("len" | "bool" | "int" | "abs") | ast.Attribute(_, "append" | "add")):
                pass
            case ast.Call() | ast.comprehension() | ast.While() | ast.Tuple([_, ast.Tuple(), ast.Dict()]):
                return False
    return True


def _binder(tree: ast.FunctionDef, name: str, parameters: list[str], like: CodeType) -> CodeType:
    values = ast.Tuple([ast.Name(parameter, ast.Load()) for parameter in parameters], ast.Load())
    binder = scopes.function(name, [], [ast.Return(values)])
    binder.args = tree.args
    return scopes.compile_within(binder, [], like.co_filename)


def _dispatch(statements: list[Statement]) -> list[ast.stmt]:
    if len(statements) == 1:
        return statements[0].body
    half = len(statements) // 2
    test = ast.Compare(ast.Name("$number", ast.Load()), [ast.Lt()], [ast.Constant(statements[half].number)])
    return [ast.If(test, _dispatch(statements[:half]), _dispatch(statements[half:]))]


def _with_hooks(code: CodeType, hooks: ModuleType) -> CodeType:
    def swapped(constant: Any) -> Any:
        if isinstance(constant, CodeType):
            return _with_hooks(constant, hooks)
        return hooks if isinstance(constant, str) and constant == HOOKS else constant

    return code.replace(co_consts=tuple(map(swapped, code.co_consts)))
