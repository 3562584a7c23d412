"""Best play for two sides with secrets.

Nothing that a linear program says is trusted. Each side's strategy is met by the other's best reply, in exact
arithmetic, which bounds the value from below and from above. The answer is exact when the bounds meet.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from deckodds.limits import Pause
from deckodds.model.effects import Points
from deckodds.solvers.secrets import simplex
from deckodds.solvers.secrets.beliefs import Beliefs
from deckodds.solvers.secrets.graph import State
from deckodds.solvers.secrets.linear import Plans, Program
from deckodds.solvers.secrets.sequence_form import Decisions, SequenceForm, Supports
from deckodds.solvers.secrets.sights import SIDES, SPENT, Knowledge, Mix, Side, always

# In sequences of both sides. Up to the first, the exact simplex is done sooner than HiGHS is imported.
# Up to the second, it is worth waiting for where HiGHS gave no exact answer.
TINY, SMALL = 120, 600


class Equilibrium(NamedTuple):
    strategies: Sequence[Knowledge]
    value: Fraction
    """What the two strategies give against each other."""
    low: Fraction
    high: Fraction
    """The value of the game is between these."""


class Subgames:
    """Solves a game, and each of its subgames once."""

    def __init__(self, maximizer: Side, pause: Pause) -> None:
        self.maximizer, self.pause = maximizer, pause
        self.beliefs = [Beliefs(side, side == maximizer, pause) for side in SIDES]
        self._supports = [Supports(side) for side in SIDES]
        self._solved: dict[State, Equilibrium] = {}

    def solve(self, root: State) -> Equilibrium:
        forms: dict[State, SequenceForm] = {}
        waiting = [root]
        while waiting:
            state = waiting[-1]
            if state in self._solved:
                waiting.pop()
            elif not all(state.active):
                self._solved[state] = self._alone(state)
            elif state in forms:
                self._solved[state] = self._together(forms.pop(state))
            else:
                forms[state] = SequenceForm(state, self._supports, self.pause)
                waiting += forms[state].subgames
        return self._solved[root]

    def _alone(self, state: State) -> Equilibrium:
        """At most one side has decisions left."""
        strategies, value = [SPENT, SPENT], Fraction(state.worth) / state.scale
        for side in SIDES:
            if state.active[side]:
                strategies[side], value = self.beliefs[side].at(state)
        return Equilibrium(strategies, value, value, value)

    def _together(self, form: SequenceForm) -> Equilibrium:
        subgames = [self._solved[state] for state in form.subgames]
        for state, subgame in zip(form.subgames, subgames, strict=True):
            form.include(state, subgame.value, subgame.strategies)
        best = self._best_trial(form)
        for decisions, mixes in zip(form.sides, best.mixes, strict=True):
            for (history, offer, _), mix in zip(decisions.sets, mixes, strict=True):
                history.mixes[offer] = mix
        # A play enters at most one of the subgames, so it is out by no more than the worst of them.
        low = best.low - max([each.value - each.low for each in subgames], default=0)
        high = best.high + max([each.high - each.value for each in subgames], default=0)
        return Equilibrium([decisions.root for decisions in form.sides], best.value, low, high)

    def _best_trial(self, form: SequenceForm) -> "_Trial":
        trials = []
        for plans in _candidates(form, self.maximizer, self.pause):
            trials.append(_try(form, self.maximizer, plans))
            if trials[-1].low == trials[-1].high:
                break
        return min(trials, key=lambda trial: trial.high - trial.low)


def _candidates(form: SequenceForm, maximizer: Side, pause: Pause) -> Iterator[Plans]:
    """Pairs of plans that may be an equilibrium, the cheapest to find first."""
    own, other = form.sides[maximizer], form.sides[1 - maximizer]
    if not (own.sets and other.sets):
        # One side has a single plan. The other's is left open, for its best reply to fill in.
        yield [0] * own.sequences, [0] * other.sequences
    program, size = Program(form, maximizer), own.sequences + other.sequences
    found = False
    if size > TINY:
        for plans in _by_highs(program, pause):
            found = True
            yield plans
    if size <= SMALL or not found:
        yield simplex.solve(program, pause)


def _by_highs(program: Program, pause: Pause) -> Iterator[Plans]:
    try:
        from deckodds.solvers.secrets import highs
    except ImportError:
        # A browser has no HiGHS.
        return iter(())
    return highs.solve(program, pause)


class _Trial(NamedTuple):
    mixes: Sequence[Sequence[Mix]]
    """For each side, and each of its information sets."""
    value: Fraction
    low: Fraction
    high: Fraction


def _try(form: SequenceForm, maximizer: Side, plans: Plans) -> _Trial:
    """Make strategies of two plans, and find what each is sure of."""
    given = [_mixes(form.sides[side], plans[side != maximizer]) for side in SIDES]
    mixes = [_completed(form.sides[side], given[side], [0] * len(given[side])) for side in SIDES]
    replies = [_reply(form, side, mixes[1 - side], side == maximizer) for side in SIDES]
    # Where a plan never goes it names no option, and the best reply's is as good as any.
    better = [_completed(form.sides[side], given[side], replies[side].options) for side in SIDES]
    x, y = (form.sides[side].plan(better[side]) for side in SIDES)
    for side, plan in zip(SIDES, (x, y), strict=True):
        if plan != replies[1 - side].against:
            replies[1 - side] = _reply(form, 1 - side, better[side], side != maximizer)
    total = sum([chance * earned for chance, earned in zip(x[0], replies[0].earnings, strict=True) if chance])
    value = Fraction(total) / (x[1] * y[1] * form.root.scale)
    return _Trial(better, value, replies[1 - maximizer].value, replies[maximizer].value)


class _Reply(NamedTuple):
    against: tuple[list[int], int]
    earnings: list[Points]
    options: list[int]
    value: Fraction


def _reply(form: SequenceForm, side: Side, mixes: Sequence[Mix], wants_more: bool) -> _Reply:
    """A side's best reply to the other's mixes."""
    plan, denominator = form.sides[1 - side].plan(mixes)
    earnings = form.earnings(side, plan)
    total, options = form.sides[side].best_reply(earnings, wants_more)
    return _Reply((plan, denominator), earnings, options, Fraction(total) / (denominator * form.root.scale))


def _mixes(decisions: Decisions, plan: Sequence[Points]) -> list[Mix | None]:
    """The mix at each information set that a plan reaches. Any numbers at all give a true strategy."""
    mixes: list[Mix | None] = []
    for _, _, sequences in decisions.sets:
        shares = [max(share, 0) for share in plan[sequences.start : sequences.stop]]
        total = sum(shares)
        mixes.append([Fraction(share, total) for share in shares] if total else None)
    return mixes


def _completed(decisions: Decisions, mixes: Sequence[Mix | None], options: Sequence[int]) -> list[Mix]:
    sets = zip(decisions.sets, mixes, options, strict=True)
    return [mix or always(option, len(each.sequences)) for each, mix, option in sets]
