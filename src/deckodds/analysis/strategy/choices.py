"""Every decision that best play meets, gathered by the `choose` that asks for it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from deckodds.analysis.strategy.features import Feature, Reader, Site, columns_of
from deckodds.analysis.strategy.rows import ShortTable, shorten
from deckodds.analysis.strategy.words import UNKNOWN, Cell
from deckodds.errors import TooLargeError
from deckodds.model.effects import Choose
from deckodds.model.model import Position
from deckodds.model.policy import Policy
from deckodds.model.tables import Step
from deckodds.solving.engine import Engine
from deckodds.solving.solution import Solution

_MOST_DECISIONS = 100_000
# For a second solve, which is only in the hope of a shorter table.
_MOST_REAL_POSITIONS = 40_000


class Decision(NamedTuple):
    features: Mapping[Feature, Cell]
    best: Sequence[str]
    """The options that are as good as any."""
    value: Fraction
    """The objective's expectation, without the points that were scored on the way here."""


class Choice(NamedTuple):
    site: Site
    options: Sequence[str]
    decisions: Sequence[Decision]
    short: ShortTable | None


def choices_of(solution: Solution) -> list[Choice]:
    """Best play at each `choose`, in the order of the game. Raises `TooLargeError` if there is too much."""
    engine = solution.engine
    if solution.solver in ("dense", "ladder") and solution.states > 4 * _MOST_DECISIONS:
        raise TooLargeError(f"The game has {solution.states:,} positions.")
    if not engine.abstraction.schemes:
        # A table is best if it can name each card that the player holds.
        engine.abstraction.do_without_summaries()
    choices = _choices(engine)
    if engine.abstraction.key_numbers and solution.states < _MOST_REAL_POSITIONS and _unshortened(choices):
        # These positions know only how cards compare, and a table may need to name them.
        with suppress(TooLargeError):
            real = Engine(
                engine.game,
                engine.objective,
                engine.limits,
                reductions="kinds",
                most_positions=_MOST_REAL_POSITIONS,
            )
            real.abstraction.may_summarise = bool(engine.abstraction.schemes)
            return min(_choices(real), choices, key=_unshortened)
    return choices


def _unshortened(choices: Sequence[Choice]) -> int:
    return sum(choice.short is None for choice in choices)


def _choices(engine: Engine) -> list[Choice]:
    def task() -> list[Choice]:
        policy = engine.policy(engine.model.start()[0], everywhere=True)
        met = list(islice(_met(policy, _before_choices(engine), engine.pause), _MOST_DECISIONS + 1))
        if len(met) > _MOST_DECISIONS:
            raise TooLargeError(f"Best play meets more than {_MOST_DECISIONS:,} different decisions.")
        reader, sites = Reader(engine.tracer), dict[Site, _Gathered]()
        for done, (position, best) in enumerate(met):
            if not done % 512:
                engine.limits.check("Reading best play", done, len(met))
            site, features, names = reader.read(position)
            sites.setdefault(site, _Gathered({}, [], [])).add(
                features, names, best, policy.value_at(position)
            )
        return [gathered.choice(site, engine) for site, gathered in sites.items()]

    return engine.run(task)


class _Gathered(NamedTuple):
    options: dict[str, None]
    decisions: list[Decision]
    safe_names: list[Sequence[str]]
    """At each decision, the names that stand for none but best options."""

    def add(
        self,
        features: Mapping[Feature, Cell],
        names: Sequence[Sequence[str]],
        best: list[int],
        value: Fraction,
    ) -> None:
        worse = {name for option in set(range(len(names))) - set(best) for name in names[option]}
        safe = [name for option in best for name in names[option] if name not in worse]
        self.safe_names.append([name for name in safe if UNKNOWN not in name])
        self.options.update(dict.fromkeys(each[0] for each in names))
        listed = [next((name for name in names[at] if name in safe), f"#{at + 1}") for at in best]
        self.decisions.append(Decision(features, list(dict.fromkeys(listed)), value))

    def choice(self, site: Site, engine: Engine) -> Choice:
        columns = columns_of([decision.features for decision in self.decisions])
        options = list(self.options)
        short = shorten(
            columns, options, self.safe_names, lambda: engine.limits.check("Shortening the table", 0)
        )
        return Choice(site, options, self.decisions, short)


def _before_choices(engine: Engine) -> set[Step]:
    """The steps from which a solved game may still come to a choice."""
    sources: dict[Step, set[Step]] = defaultdict(set)
    for step in engine.tracer.steps.values():
        for jump, _ in step.table.values():
            sources[jump.step].add(step)
    found = {step for step in engine.tracer.steps.values() if isinstance(step.effect, Choose)}
    waiting = list(found)
    for step in waiting:
        waiting += sources[step] - found
        found |= sources[step]
    return found


def _met(policy: Policy, steps: set[Step], pause: Callable[[], None]) -> Iterator[tuple[Position, list[int]]]:
    """Each decision with its best options, for any way of breaking ties and whatever the rival does."""
    queue, seen = [policy.start], {policy.start}
    for position in queue:
        if position[0].step not in steps:
            continue
        pause()
        effect, children = position[0].effect, [child for _, _, child, _ in policy.model.branches(position)]
        if isinstance(effect, Choose):
            best = policy.best(position)
            if len(children) > 1:
                yield position, best
            if not effect.rival:
                children = [children[at] for at in best]
        for child in children:
            if child not in seen:
                seen.add(child)
                queue.append(child)
