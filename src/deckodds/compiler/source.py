"""Finding the syntax tree of a function, and making sure that it is the one running."""

import __future__

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import TypeVar

Definition = ast.FunctionDef | ast.Lambda
Tree = TypeVar("Tree", bound=ast.AST)


def definition(function: FunctionType) -> Definition | None:
    """The tree that `function` was compiled from; `None` if its source is missing or has changed."""
    code = function.__code__
    for _ in range(2):
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
        if found := _find(code, text):
            return found
        linecache.checkcache(code.co_filename)
    return None


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """`code` and all that is defined inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def first_line(node: ast.stmt | ast.expr) -> int:
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return min([node.lineno, *(decorator.lineno for decorator in decorators)])


def clone(tree: Tree) -> Tree:
    """A deep copy, several times as quick as `copy.deepcopy`."""
    made = type(tree).__new__(type(tree))
    for name, value in vars(tree).items():
        if type(value) is list:
            value = [clone(item) if isinstance(item, ast.AST) else item for item in value]
        setattr(made, name, clone(value) if isinstance(value, ast.AST) else value)
    return made


def compiled(statements: list[ast.stmt], filename: str, flags: int = 0) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        module = ast.fix_missing_locations(ast.Module(statements, []))
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code: CodeType = compile(module, filename, "exec", flags, dont_inherit=True)
    return code


def future_flags(code: CodeType) -> int:
    return code.co_flags & __future__.annotations.compiler_flag


def _find(code: CodeType, text: str) -> Definition | None:
    line, flags = code.co_firstlineno, future_flags(code)
    statements, codes = _read(text, flags)
    around = [part for part in statements if first_line(part) <= line <= (part.end_lineno or 0)]
    # A notebook compiles each statement alone, which can give other bytecode than a whole file does.
    if code not in codes and not (around and code in codes_in(compiled(around, "", flags))):
        return None
    found = [
        node
        for statement in around
        for node in ast.walk(statement)
        if isinstance(node, Definition)
        and first_line(node) == line
        and getattr(node, "name", "<lambda>") == code.co_name
    ]
    if len(found) > 1:
        # Of several lambdas on a line, it is the innermost that holds all the instructions.
        return next((node for node in reversed(found) if _holds(node, code)), None)
    return found[0] if found else None


@lru_cache(maxsize=32)
def _read(text: str, flags: int) -> tuple[list[ast.stmt], list[CodeType]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(text).body
        return statements, list(codes_in(compiled(statements, "", flags)))
    except (SyntaxError, ValueError):
        return [], []


def _holds(node: Definition, code: CodeType) -> bool:
    body = node.body
    assert isinstance(body, ast.expr)
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]
    return (start, end) in spans or (bool(spans) and all(start <= a and b <= end for a, b in spans))
