"""What a call in the rules really runs: a compiled copy, a function of the allow-list, or foreign code."""

import dataclasses
from collections.abc import Callable
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from deckodds.cards.hand import Hand
from deckodds.compiler.game import Rules
from deckodds.compiler.program import Program
from deckodds.tracing import algebra, library, maps, methods
from deckodds.tracing.foreign import foreign, is_real
from deckodds.tracing.order import Traversal, as_written
from deckodds.tracing.run import Run, current
from deckodds.tracing.summary import over_summary
from deckodds.tracing.values import ATOMS

Function = Callable[..., Any]
_ALLOWED = {id(function): ours for function, ours in library.FUNCTIONS.items()}
_READERS = set(map(id, library.READERS))


class Calls:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._known = dict(_ALLOWED)

    def callee(self, function: Any) -> Function:
        found = self._known.get(id(function))
        if found is None:
            found = self._resolve(function)
            if id(function) in self._program.survey.objects:
                self._known[id(function)] = found
        return found

    def _resolve(self, function: Any) -> Function:
        kind = type(function)
        if kind is BuiltinFunctionType:
            owner = type(function.__self__)
            if method := methods.BUILT_IN.get((owner, function.__name__)):
                return partial(method, function)
            if owner is str and function.__name__ != "join":
                return partial(library.computed, function)
        elif kind is MethodType:
            return partial(self.callee(function.__func__), function.__self__)
        elif kind is FunctionType and (copy := self._program.copy_of(function)):
            is_quicker = copy is not function and self._program.only_computes(function)
            return partial(_original_if_real, function, copy) if is_quicker else copy
        elif kind is Rules:
            return self.callee(function.function)
        elif kind is partial:
            return partial(self.callee(function.func), *function.args, **function.keywords)
        elif kind is type and id(function) in self._program.survey.objects:
            return self._constructor(function)
        elif hasattr(kind, "cache_info") and type(function.__wrapped__) is FunctionType:
            return partial(_past_the_cache, function, self.callee(function.__wrapped__))
        return partial(foreign, function)

    def _constructor(self, kind: Any) -> Function:
        """An object may hold stand-ins if making it runs only compiled code, or none but Python's own."""
        init = kind.__init__
        if "_fields" in vars(kind) and kind.__bases__ == (tuple,) and init is object.__init__:
            return kind
        if kind.__new__ is not object.__new__ or type(init) is not FunctionType:
            return partial(foreign, kind)
        if copy := self._program.copy_of(init):
            return partial(_construct, kind, copy)
        if dataclasses.is_dataclass(kind) and not hasattr(kind, "__post_init__"):
            fields = [getattr(kind, field.name, None) for field in dataclasses.fields(kind)]
            is_hooked = any(
                isinstance(getattr(type(field), "__set__", None), FunctionType) or type(field) is property
                for field in fields
            )
            sets_plainly = kind.__dataclass_params__.frozen or kind.__setattr__ is object.__setattr__  # type: ignore[union-attr]
            if init.__code__.co_filename == "<string>" and sets_plainly and not is_hooked:
                return partial(_construct_dataclass, kind)
        return partial(foreign, kind)


def _construct(kind: type, init: Function, /, *args: Any, **kwargs: Any) -> Any:
    made: Any = object.__new__(kind)
    if init(made, *args, **kwargs) is not None:
        raise TypeError("__init__() should return None")
    return made


def _construct_dataclass(kind: Any, /, *args: Any, **kwargs: Any) -> Any:
    """The containers that its fields start with are told a site, as they would be in an `__init__`."""
    made, given = kind(*args, **kwargs), {*map(id, args), *map(id, kwargs.values())}
    for field in dataclasses.fields(kind):
        value = getattr(made, field.name, None)
        if type(value) in maps.MAP_TYPES and id(value) not in given:
            site = f"{kind.__qualname__}.{field.name}: {type(value).__name__}", 0, 0, False
            object.__setattr__(made, field.name, maps.made(value, site, field.default_factory))
    return made


def _original_if_real(original: Function, copy: Function, /, *args: Any, **kwargs: Any) -> Any:
    if not kwargs and (ATOMS.issuperset(map(type, args)) or is_real(args)):
        return original(*args)
    return copy(*args, **kwargs)


def _past_the_cache(cached: Function, function: Function, /, *args: Any, **kwargs: Any) -> Any:
    """A cache would be given a hand in order, so a function of a hand that changes nothing is run afresh."""
    run: Run = current()
    origin = next(
        filter(None, (run.origin_of(each) for each in args if type(each) in (Hand, frozenset))), None
    )
    if origin is None:
        return foreign(cached, *args, **kwargs)
    hash((args, *kwargs.values()))
    (result,) = [function(*args, **kwargs) for _ in Traversal(args, kwargs).through([None], origin)]
    return result if type(result) in ATOMS or type(result) is tuple else run.keep_order(origin)


def consumer(function: Any) -> Function:
    """The callee of a call whose first argument is a comprehension that has not run."""
    run: Run = current()
    ours = run.tracer.callee(function)
    if _takes_pending(function):
        owner = function.args[0] if type(function) is partial else getattr(function, "__self__", None)
        return lambda first, /, *args, **kwargs: ours(over_summary(first, owner), *args, **kwargs)
    return lambda first, /, *args, **kwargs: ours(as_written(first), *args, **kwargs)


def _takes_pending(function: Any) -> bool:
    if type(function) is BuiltinFunctionType and type(function.__self__) in (list, set):
        return function.__name__ in ("extend", *algebra.UPDATING)
    if type(function) is partial:
        return any(function.func is each for each in methods.MAP_READERS)
    return id(function.__func__ if type(function) is MethodType else function) in _READERS
