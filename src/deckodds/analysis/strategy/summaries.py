"""What a player can say about a collection that the rules only measure."""

from collections.abc import Iterator, Mapping, Sequence
from operator import add
from typing import Any

from deckodds.analysis.strategy.words import Cell, attributes_of, cell_of, is_number, name_of_cards
from deckodds.cards.hand import Hand
from deckodds.tracing.schemes import Measure
from deckodds.tracing.summary import Summary


def spelled_out(summary: Summary) -> Hand | None:
    """The collection as a hand, if each item has a measure of its own and those tell all that it holds."""
    items, totals = summary.scheme.items, dict(zip(summary.scheme.measures, summary.totals(), strict=True))
    alone = [tuple([int(place == own) for place in range(len(items))]) for own in range(len(items))]
    least = [totals.get(Measure(add, weights), totals.get(Measure(max, weights), -1)) for weights in alone]
    is_counted = all(Measure(add, weights) in totals for weights in alone)
    if summary.images or -1 in least:
        return None
    if is_counted or totals.get(Measure(add, (1,) * len(items))) == sum(least):
        return Hand(item for item, copies in zip(items, least, strict=True) for _ in range(copies))
    return None


def measures_of(name: str, summary: Summary) -> Iterator[tuple[str, Cell]]:
    """A feature for each measure, such as `len(hand)`, or `rank 1 in hand`."""
    items = summary.scheme.items
    # The measures of what a comprehension made are those of the collection that it read.
    if summary.images:
        return
    measured = zip(summary.scheme.measures, summary.totals(), strict=True)
    for (fold, weights), total in sorted(measured, key=lambda pair: pair[0].weights, reverse=True):
        counted = [item for item, weight in zip(items, weights, strict=True) if weight]
        what = "anything" if len(counted) == len(items) else name_of_cards(counted, items)
        if fold is not max and set(weights) == {1}:
            yield f"len({name})", (total,)
        elif set(weights) <= {0, 1}:
            yield (
                (f"has {what} in {name}", (str(bool(total)),))
                if fold is max
                else (f"{what} in {name}", (total,))
            )
        elif fold is not max:
            yield _name_of_sum(name, items, weights), (total,)
        else:
            top = [item for item, weight in zip(items, weights, strict=True) if weight == max(weights)]
            held = [item for item, weight in zip(items, weights, strict=True) if weight == total]
            yield f"nearest to {name_of_cards(top, items)} in {name}", cell_of(held) if total else ("none",)


def _name_of_sum(name: str, items: Sequence[Any], weights: Sequence[int]) -> str:
    """By the attribute that gives most items their weights, as in `sum of rank in hand (rank 13 as 10)`."""
    scales = [_numbers_in(item) for item in items]

    def exceptions(scale: str | None) -> dict[int, list[Any]]:
        found: dict[int, list[Any]] = {}
        for item, numbers, weight in zip(items, scales, weights, strict=True):
            if numbers.get(scale, 0) != weight:
                found.setdefault(weight, []).append(item)
        return found

    shared = [scale for scale in scales[0] if all(scale in numbers for numbers in scales)]
    scale = min([*shared, None], key=lambda scale: sum(map(len, exceptions(scale).values())))
    others = "; ".join(
        f"{name_of_cards(some, items)} as {weight}" for weight, some in sorted(exceptions(scale).items())
    )
    title = {None: f"points in {name}", "": f"sum({name})"}.get(scale, f"sum of {scale} in {name}")
    return f"{title} ({others})" if others else title


def _numbers_in(item: Any) -> Mapping[str | None, Any]:
    places = {f"[{place}]": part for place, part in enumerate(item)} if type(item) is tuple else {}
    return {key: part for key, part in {"": item, **places, **attributes_of(item)}.items() if is_number(part)}
