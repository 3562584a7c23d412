"""What variables hold while the rules are traced, and the making of terms from it.

A variable holds a real value, a `Term`, or a `Held`: a container whose items are still known one by one.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from deckodds.cards.hand import Hand
from deckodds.model.formulas import Function, Term, Terms, Unsuited
from deckodds.tracing.formulas.pure import Compiler, refuse_changeable
from deckodds.tracing.formulas.unordered import LIBRARY, Unordered
from deckodds.tracing.formulas.values import (
    FAILED,
    NOTHING,
    AnyOf,
    Check,
    Checked,
    Code,
    Extreme,
    Gather,
    Select,
    Sketch,
    Values,
)

Condition = Term | bool

_MOST_TERMS = 200_000
# Terms are walked by recursion.
_DEEPEST = 100


class Item(NamedTuple):
    value: Any
    present: Condition = True
    key: Any = None
    """What it is sorted by, if its container is."""


@dataclass(frozen=True)
class Held:
    kind: type
    """`Hand`, `list`, `tuple` or `Iterator`."""
    items: tuple[Item, ...]
    ordered: bool
    """Whether the items are in their real order in every deal, whichever slot each card fell in."""
    descending: bool | None = None
    """Which way the items are sorted by their keys, if they are."""

    @property
    def is_certain(self) -> bool:
        return all(item.present is True for item in self.items)

    @property
    def has_cards(self) -> bool:
        return any(is_card(value) or (type(value) is Held and value.has_cards) for value, *_ in self.items)

    @property
    def is_record(self) -> bool:
        """Whether it is a tuple such as `(category, ranks)`, which is better off as one term."""
        return self.kind is tuple and self.ordered and not self.has_cards


class Symbol:
    """Something else that only the tracing knows how to use."""

    def as_term(self) -> Any:
        raise Unsuited(f"a {type(self).__name__} is used as a value")

    def as_held(self) -> "Held | None":
        return None


def is_card(value: Any) -> bool:
    return type(value) is Term and value.function is None


def is_real(value: Any) -> bool:
    return type(value) not in (Term, Held) and not isinstance(value, Symbol)


def container(kind: type, items: Sequence[Item], ordered: bool) -> Any:
    """A `Held`, or a real container if nothing in it depends on the deal."""
    if (
        ordered
        and kind is not Iterator
        and all(present is True and is_real(value) for value, present, _ in items)
    ):
        return kind(value for value, *_ in items)
    return Held(kind, tuple(items), ordered or len(items) < 2)


def as_held(value: Any) -> Held | None:
    """The items of anything whose length does not depend on the deal."""
    if isinstance(value, Symbol):
        return value.as_held()
    if not is_real(value):
        return value if type(value) is Held else None
    items = value.inner if type(value) is Unordered else value
    if not isinstance(items, Hand | list | tuple | range | str | dict | set | frozenset):
        return None
    return Held(type(items), tuple(map(Item, items)), type(value) is not Unordered)


class Builder:
    """Makes terms, and sees to it that none fails unnoticed.

    Python runs every expression that it comes to, even one whose value is never used. So a term is *pending*
    until another takes it as an argument, and those left at the end of a function or a branch are checked.
    """

    def __init__(self, pause: Callable[[], None]) -> None:
        self.values, self.terms, self.pause = Values(), Terms(), pause
        self.compiler = Compiler(self.values)
        self.is_setting_up = True
        """Until their first effect or term, the rules simply run. After it they must be pure."""
        self.pending: list[dict[Term, bool]] = [{}]
        self._select, self._any_of, self._checked = Select(self.values), AnyOf(self.values), Checked()
        self._check, self._check_all = Check(symmetric=False), Check(symmetric=True)
        self._gather = cache(lambda kind: Gather(self.values, kind))
        self.sketch = cache(lambda reads: Sketch(self.values, reads))
        self._pack = cache(lambda kind: Code(self.values, lambda *items: kind(items)))
        self.code = cache(lambda function: Code(self.values, function))
        """A function of ours, as that of a term."""
        self._extremes = {best: Extreme(self.values, LIBRARY[best], best is max) for best in (max, min)}
        self.plain_labels: set[Term] = set()
        """Those that are known to give a whole number or a string for every card."""
        self.cases: Any = None
        """Made by the first play that needs it, since that knows the deck."""
        self.failure = self.terms.constant(FAILED)

    def term(self, value: Any) -> Term:
        if isinstance(value, Symbol):
            return self.term(value.as_term())
        if type(value) is Held:
            return self.term(self.gathered(value))
        if type(value) is Term:
            return value
        return self.terms.constant(self.values.number(self.compiler.safe(value)))

    def apply(self, function: Function, *arguments: Any) -> Any:
        """A term, or a real value if no argument depends on the deal."""
        self.is_setting_up = False
        terms = [self.term(argument) for argument in arguments]
        for term in terms[: 1 if function is self._select else None]:
            self.pending[-1][term] = False
        if any(term.slots for term in terms):
            made = self.terms.apply(function, terms)
        else:
            value = function.at(*[term.constant for term in terms])
            if self.values.is_plain(value):
                return self.values.reals[value]
            made = self.terms.constant(value)
        self.pending[-1].setdefault(made, True)
        if made.number > _MOST_TERMS or made.depth > _DEEPEST:
            raise Unsuited("the rules are too long")
        return made

    def run(self, text: str, *arguments: Any) -> Any:
        """Apply an expression in `_0`, `_1` and so on."""
        return self.apply(self.compiler.template(text, len(arguments)), *arguments)

    def length(self, held: Held) -> Any:
        if held.kind is Iterator:
            raise Unsuited("an iterator has no length")
        if held.is_certain:
            return len(held.items)
        return self.run("len(_0)", Held(list, tuple(Item(0, item.present) for item in held.items), False))

    def any_of(self, held: Held) -> Any:
        return self.apply(self._any_of, *self._parts(held))

    def gathered(self, held: Held) -> Any:
        """A container as one value."""
        kind = held.kind
        if held.descending is not None:
            pairs = [
                Item(Held(tuple, (Item(key), Item(value)), True), present)
                for value, present, key in held.items
            ]
            text = f"_1(pair[1] for pair in sorted(_0, key=lambda pair: pair[0], reverse={held.descending}))"
            return self.run(text, Held(list, tuple(pairs), False), kind)
        if kind not in (list, tuple):
            raise Unsuited(f"a {kind.__name__} of cards is used as a value")
        return self.apply((self._pack if held.ordered else self._gather)(kind), *self._parts(held))

    def extreme(self, best: Callable[..., Any], held: Held) -> Any:
        """`max` or `min`, in a list that is empty if there are no items."""
        return self.apply(self._pack(list), self.apply(self._extremes[best], *self._parts(held)))

    def _parts(self, held: Held) -> list[Any]:
        nothing = self.terms.constant(NOTHING)
        return [
            value
            if present is True
            else self.select(present, self.unchecked(partial(self.term, value)), nothing)
            for value, present, _ in held.items
        ]

    def truth(self, value: Any) -> Condition:
        if type(value) is Held:
            value = self.length(value)
        if type(value) is Term and value.function in (
            self.compiler.template("bool(_0)", 1),
            self.compiler.template("not _0", 1),
        ):
            return value
        return value if type(value) is bool else self.run("bool(_0)", value)

    # Branches

    def either(self, condition: Term, yes: Callable[[], Any], no: Callable[[], Any]) -> Any:
        """Trace both sides of a branch, and merge what they give."""
        results, scopes = [], list[dict[Term, bool]]()
        for side in (yes, no):
            scopes.append({})
            with self._scope(scopes[-1]):
                results.append(side())
        merged = self._merge(condition, results[0], results[1], scopes)
        checks = [self._check_of(scope) for scope in scopes]
        if checks != [False, False]:
            self.apply(self._select, condition, *checks)
        return merged

    def checked(self, trace: Callable[[], Any]) -> Any:
        """Trace a call, whose result then fails if anything in it does."""
        scope: dict[Term, bool] = {}
        with self._scope(scope):
            result = trace()
            if type(result) is Held and result.is_record:
                result = self.gathered(result)
        if type(result) is not Term or is_card(result):
            self.pending[-1] |= {term: True for term, is_pending in scope.items() if is_pending}
            return result
        scope[result] = False
        self.pending[-1].setdefault(result, True)
        check = self._check_of(scope)
        return result if check is False else self.apply(self._checked, result, check)

    def unchecked(self, trace: Callable[[], Any]) -> Any:
        with self._scope({}):
            return trace()

    def fail(self) -> None:
        self.pending[-1][self.failure] = True

    def unshared(self, value: Any) -> Any:
        """A value that `+=` is about to replace. It fails for one that would be changed in place."""
        self.apply(self.code(refuse_changeable), value)
        return value

    def finished(self, result: Any) -> Any:
        """The last term of a play, which fails if anything before it does."""
        self.pending[-1][self.term(result)] = False
        check = self.settle()
        return result if check is False else self.apply(self._checked, result, check)

    def settle(self) -> Any:
        """A check of all that is pending, or `False` if nothing is."""
        everything = {
            term: True for scope in self.pending for term, is_pending in scope.items() if is_pending
        }
        for scope in self.pending:
            scope.clear()
        return self._check_of(everything)

    @contextmanager
    def _scope(self, scope: dict[Term, bool]) -> Iterator[None]:
        self.pending.append(scope)
        try:
            yield
        finally:
            self.pending.pop()

    def _check_of(self, scope: dict[Term, bool]) -> Any:
        with self._scope({}):
            checks = [self.apply(self._check, term) for term, is_pending in scope.items() if is_pending]
            checks = [check for check in checks if check is not False]
            return self.apply(self._check_all, *checks) if checks[1:] else checks[0] if checks else False

    def _merge(self, condition: Term, yes: Any, no: Any, scopes: Sequence[dict[Term, bool]]) -> Any:
        if yes is no:
            return yes
        if type(yes) is Bindings:
            return Bindings({name: self._merge_variable(condition, name, yes, no) for name in yes | no})
        if any(isinstance(side, Symbol) and callable(side) for side in (yes, no)):
            raise Unsuited("a nested function is kept for later")
        first, second = as_held(yes), as_held(no)
        are_alike = first and second and first.kind is second.kind and Held in (type(yes), type(no))
        if first and second and are_alike and not (first.is_record and second.is_record):
            return self._merge_held(condition, first, second, scopes)
        terms = []
        for side, scope in zip((yes, no), scopes, strict=True):
            with self._scope(scope):
                terms.append(self.term(side))
        for term, scope in zip(terms, scopes, strict=True):
            scope[term] = False
        return self.select(condition, *terms)

    def _merge_variable(self, condition: Term, name: str, yes: "Bindings", no: "Bindings") -> Any:
        """A variable may have no value, or none that we can use. That is no failure unless it is read."""
        sides = yes.get(name, self.failure), no.get(name, self.failure)
        if sides[0] is not sides[1] and any(map(callable, sides)):
            return self.failure
        try:
            return self.unchecked(lambda: self._merge(condition, *sides, [{}, {}]))
        except Unsuited:
            return self.failure

    def select(self, condition: Condition, yes: Any, no: Any) -> Any:
        return self.apply(self._select, condition, yes, no)

    def _merge_held(self, condition: Term, yes: Held, no: Held, scopes: Sequence[dict[Term, bool]]) -> Held:
        same = 0
        while same < min(len(yes.items), len(no.items)) and yes.items[same] is no.items[same]:
            same += 1
        items = list(yes.items[:same])
        for side, holds, scope in zip((yes, no), (True, False), scopes, strict=True):
            for value, present, _ in side.items[same:]:
                if present is True:
                    present = condition if holds else self.run("not _0", condition)
                    if type(value) is Term and scope.get(value):
                        scope[value] = False
                        self.select(present, value, self.terms.constant(NOTHING))
                else:
                    present = self.select(condition, *((present, False) if holds else (False, present)))
                items.append(Item(value, present))
        return Held(yes.kind, tuple(items), yes.ordered and no.ordered)


class Bindings(dict[str, Any]):
    """The variables of a function."""
