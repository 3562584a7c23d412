"""Small games made up at random, as source text, from every name that rules can use."""

import linecache
import random
import re
from textwrap import indent
from typing import NamedTuple

PRELUDE = """
import heapq
from collections import Counter, defaultdict, deque
from dataclasses import astuple, dataclass, field
from enum import Enum
from fractions import Fraction
from functools import reduce
from itertools import combinations, pairwise, permutations
from operator import is_ as same
from typing import NamedTuple
from deckodds import Card, Deck, Hand, choose, game, roll, score

kind_of = type
TABLE = {0: 1, 1: 2, 2: 2, 3: 0, 4: 1, 5: 1, 6: 0, 9: 2}

def higher(deck, card):
    while deck:
        if RANK(deck.draw()) > RANK(card):
            return 1
    return 0

def worth(card):
    return 2 if RANK(card) in (1, 3) else 0

def push(cards, deck):
    if deck:
        cards.append(deck.draw())
    return len(cards)
"""

# A game gets only the classes that it names, since making one takes as long as solving the game.
CLASSES = {
    "Pip": "class Pip(NamedTuple):\n    rank: int\n    suit: str",
    "Tile": "@dataclass(frozen=True, order=True)\nclass Tile:\n    rank: int\n    suit: str",
    "Move": "@dataclass\nclass Move:\n    card: object",
    "Seat": (
        "@dataclass\nclass Seat:\n    ranks: list = field(default_factory=list)\n    hand: Hand = Hand()\n"
        "    def total(self):\n        return sum(self.ranks) + len(self.hand)"
    ),
    "Bag": "@dataclass(frozen=True)\nclass Bag:\n    keys: set = field(default_factory=set)",
    "Sign": "Sign = Enum('Sign', 'RAM BULL CRAB')",
}

# Each is: a deck, one of its cards, and how a card's rank and suit are read.
PACKS = [
    ("Deck(range(1, 6))", "2", "{}", "({} % 2)"),
    ("Deck([1, 2, 2, 3, 4, 4])", "4", "{}", "({} > 2)"),
    ("Deck.standard(ranks=3, suits=2)", "Card.named('2H')", "{}.rank", "{}.suit"),
    ("Deck.standard(ranks=2, suits=2, jokers=1)", "Card.named('AH')", "{}.rank", "{}.color"),
    ("Deck(map(Pip, [1, 2, 2, 3, 4], 'xxyyz'))", "Pip(2, 'y')", "{}[0]", "{}.suit"),
    ("Deck(['1x', '1y', '2x', '3x', '3y'])", "'3x'", "int({}[0])", "{}[1]"),
    ("Deck([1, 9, 2, 3])", "9", "{}", "({} > 2)"),
    ("Deck([1, 1, 2, 2])", "1", "{}", "{}"),
    ("Deck.standard(ranks=2, suits=2)", "Card.named('2H')", "{}.rank", "{}.suit"),
    ("Deck(map(Tile, [1, 2, 2, 3], 'xxyy'))", "Tile(2, 'y')", "{}.rank", "{}.suit"),
    ("Deck([*Sign, Sign.RAM])", "Sign.CRAB", "{}.value", "{}.name"),
]

TESTS = [
    "RANK(a) > RANK(b)",
    "RANK(a) <= RANK(b)",
    "RANK(a) == RANK(b)",
    "RANK(a) != RANK(b)",
    "SUIT(a) == SUIT(b)",
    "a == b",
    "a == KNOWN",
    "RANK(a) == 2",
    "RANK(b) < 3",
    "RANK(a) in {1, 3}",
    "RANK(a) + 1 == RANK(b)",
    "TABLE[RANK(a)] > TABLE[RANK(b)]",
    "TABLE.get(RANK(b), 0) == 1",
    "worth(a)",
    "n > 1",
    "n % 2",
    "len(deck) > 2",
    "a in hand",
    "a in deck",
    "KNOWN in deck",
    "RANK(a) in seen",
    "len(seen) > 1",
    "{RANK(a), RANK(b)} == {1, 2}",
    "{1, 2} <= seen",
    "{RANK(a), RANK(b)} >= seen",
    "any(RANK(c) > RANK(a) for c in hand)",
    "len({SUIT(c) for c in hand}) == 1",
    "2 in Counter(RANK(c) for c in hand).values()",
    "[RANK(c) for c in cards] == sorted(RANK(c) for c in cards)",
    "deck.count(lambda c: RANK(c) > RANK(a)) > deck.count(lambda c: RANK(c) < RANK(a))",
    "deck.count(lambda c: RANK(c) == RANK(b))",
    "other and RANK(other.draw()) >= RANK(a)",
    "choose([True, False])",
    "choose([False, True], rival=True)",
    "(RANK(a) > RANK(b)) == choose([True, False])",
    "roll({True: 1, False: 2})",
]

STATEMENTS = [
    *["if deck:\n    b, a = a, deck.draw()"] * 4,
    "if deck:\n    b = deck.draw()",
    "if len(deck) >= 2:\n    hand = deck.draw(2)",
    "if len(deck) >= 3:\n    hand += deck.draw(3)",
    "if len(deck) >= 2:\n    a, b = deck.draw(2)",
    "hand += a",
    "if a in hand:\n    hand -= a",
    "if hand:\n    a = choose(hand)",
    "if hand:\n    hand -= choose(hand.subsets(1))",
    "if hand:\n    b = max(hand, key=lambda c: RANK(c))",
    "if hand:\n    a = min(hand)",
    "for c in hand:\n    n += worth(c)",
    "for c in hand:\n    n = 2 * n + (RANK(c) > RANK(a))",
    "n += sum(TABLE[RANK(c)] for c in hand)",
    "n += hand.count(lambda c: SUIT(c) == SUIT(a))",
    "deck.extend(hand)\nhand = Hand()",
    "deck.add(a)",
    "deck.add(KNOWN)",
    "other.add(b)",
    "other = Deck(hand)",
    "if a in deck:\n    deck.remove(a)",
    "if KNOWN in deck:\n    deck.remove(KNOWN)",
    "if deck:\n    deck.deal(1)",
    "if len(deck) >= 2:\n    other = deck.deal(2)",
    "deck.extend(other)",
    "deck, other = other, deck",
    "n += other.count(lambda c: RANK(c) > 1)",
    "deck = PACK",
    "n += 1",
    "n += RANK(a)",
    "n += max(0, RANK(b) - 2)",
    "n += higher(deck, a)",
    "n = n + push(cards, deck) * len(cards)",
    "n += roll(2)",
    "n += sum(RANK(deck.draw()) > RANK(a) for _ in range(min(2, len(deck))))",
    "seen.add(RANK(a))",
    "cards.append(a)",
    "n += max((RANK(deck.draw()) for _ in range(min(2, len(deck)))), default=0)",
    "try:\n    n += sum(TABLE[RANK(deck.draw())] or None for _ in range(min(2, len(deck))))\n"
    "except TypeError:\n    n -= 1",
    "cards.sort(key=lambda c: (cards.count(c), RANK(c)))",
    "if hand:\n    hand = Hand([b]) + max(hand.subsets(1), key=len)",
    "if cards:\n    b = cards.pop(0)",
    "score(1)",
    "score(Fraction(-1, 2))",
    "score(TABLE[RANK(a)])",
    "try:\n    a = deck.draw()\nexcept Exception:\n    n -= 1\nfinally:\n    n += 1",
    "match RANK(a):\n    case 1 | 2:\n        n += 1\n    case r if r > RANK(b):\n        n -= 1",
    "a = deck.draw()",
]

RESULTS = ["n", "n", "RANK(a) > RANK(b)", "RANK(a) == RANK(b)", "len(hand) - n", "worth(b)", "RANK(a)"]
DRAW = STATEMENTS[0]


class Theme(NamedTuple):
    """The phrases of one sort of game."""

    opening: str
    tests: list
    statements: list
    results: list
    packs: list = PACKS


GENERAL = Theme("hand, seen, cards, other = Hand(), set(), [], Deck()", TESTS, STATEMENTS, RESULTS)

# Python that could see through a stand-in, or read an order that the engine ignores.
TRICKY = Theme(
    "hand, seen = deck.draw(2), set()",
    [
        "same(a, b)",
        "a is not b",
        "kind_of(a) is int",
        "type(a) is type(RANK(b))",
        "isinstance(a, tuple | str)",
        "astuple(Move(a)) == astuple(Move(KNOWN))",
        "Move(a) == Move(b)",
        "'2' in f'{a}'",
        "hash(RANK(a)) == 2",
        "(lambda track: all(RANK(c) in track for c in hand))(iter([1, 2, 3]))",
        "''.join(str(RANK(c)) for c in hand) == '12'",
        "any(c in deck for c in sorted(hand, key=lambda c: RANK(c)))",
        "any(c in deck for c in hand)",
        "any(deck and RANK(deck.draw()) > RANK(c) for c in hand)",
        "all(roll(2) == RANK(c) for c in hand)",
        "next(iter(hand), a) == KNOWN",
        "list(hand)[:1] == [KNOWN]",
        "tuple(hand) == (a, KNOWN)",
        "any(RANK(c) < RANK(d) for c, d in pairwise(hand))",
        "any(RANK(c) < RANK(d) for c, d in combinations(hand, 2))",
        "any(RANK(c) + 1 == RANK(d) for c, d in permutations(hand, 2))",
        "max(hand, key=lambda c: RANK(c), default=a) == KNOWN",
        "hand == Hand([a, KNOWN])",
        "list(seen)[:1] == [1]",
    ],
    [
        "seen.add(RANK(a))",
        "seen |= {RANK(c) for c in hand}",
        "n += seen.pop() if seen else 0",
        "hand += a",
        "if a in hand:\n    hand -= a",
        "n += reduce(lambda x, c: 2 * x + RANK(c), hand, 0)",
        "n += sum(i * RANK(c) for i, c in enumerate(hand))",
        "n += next((RANK(c) for c in hand if SUIT(c) == SUIT(a)), 0)",
        "n += heapq.nlargest(1, [0, *(RANK(c) for c in hand)])[0]",
        "n += sum({SUIT(c): RANK(c) for c in hand}.values())",
        "n += sum(r for r, _ in Counter(RANK(c) for c in hand).most_common(1))",
        "for c in hand:\n    if RANK(c) > RANK(a):\n        break\n    n += 1",
        "for c in hand:\n    b = c",
        "b, *_ = *hand, a",
        "b = sorted(hand + a, key=lambda c: SUIT(c))[0]",
        "b = min(hand + a, key=lambda c: RANK(c))",
        "busts = (RANK(deck.draw()) > 1 for _ in range(len(deck)))\nn += any(busts) * len(deck)",
        "deck = deck.deal(min(2, len(deck)))",
    ],
    ["n", "n + RANK(b)", "SUIT(a) == SUIT(b)", "n + len(deck)"],
)

KEYED = Theme(
    "seen = set()\ncounts = Counter()\ntally = defaultdict(int)\nlast = {}\nslots = [0] * 10",
    [
        "KEY(a) in seen",
        "KEY(b) not in last",
        "KEY(KNOWN) in seen",
        "len(seen) > 1",
        "seen == {KEY(a), KEY(b)}",
        "counts[KEY(a)] > 1",
        "counts[KEY(a)] > counts[KEY(b)]",
        "2 in counts.values()",
        "tally[KEY(b)]",
        "last.get(KEY(a)) == n",
        "slots[RANK(b)]",
        "RANK(a) > RANK(b)",
        "SUIT(a) == SUIT(b)",
        "deck.count(lambda c: KEY(c) in seen) > 1",
        "choose([True, False])",
    ],
    [
        *["seen.add(KEY(a))", "counts[KEY(a)] += 1"] * 3,
        "if deck:\n    seen.add(KEY(deck.draw()))",
        "while deck and KEY(a) not in seen:\n    seen.add(KEY(a))\n    a = deck.draw()\n    n += 1",
        "seen.discard(KEY(b))",
        "seen.add(KEY(KNOWN))",
        "seen = {KEY(a), KEY(b)}",
        "seen = set()",
        "counts[KEY(b)] -= 1",
        "counts = Counter([KEY(a), KEY(b)])",
        "del counts[KEY(b)]",
        "tally[KEY(a)] += 2",
        "last[KEY(a)] = n",
        "n += last.pop(KEY(b), 2)",
        "n += last.setdefault(KEY(b), 1)",
        "slots[RANK(a)] += 1",
        "n += sum(slots[1:]) + len(slots[:-1]) + max(slots[2:])",
        "n += slots[1:][0]",
        "slots = [0] * 10",
        "n += len(last.keys()) + (KEY(b) in last.keys()) + sum(k == KEY(a) for k in counts.keys())",
        "deck = PACK",
        "if deck:\n    b = PACK.draw()",
        "n += max(counts.values(), default=0)",
        "n += sum(k == KEY(a) for k, _ in counts.most_common(1))",
        "n += next(iter(counts.values()), 0)",
        "n += len(tally) + counts.total()",
        "n += sum(c for k, c in Counter([KEY(a), KEY(b)]).items() if k == KEY(a))",
        "if KEY(a) in tally:\n    del tally[KEY(a)]",
        "deck.add(b)",
        "score(len(seen))",
    ],
    ["n", "len(seen) + n", "len(counts) - len(tally)", "counts[KEY(a)]", "max(slots) + sum(last.values())"],
)

# Sets that are combined, and collections whose keys can change places.
SETS = Theme(
    "b = deck.draw()\nmine, yours, counts, held = OPENED, set(), Counter(), [KEY(a), KEY(b)]",
    [
        "KEY(a) in mine",
        "KEY(a) in held",
        "KEY(b) in yours",
        "mine == yours",
        "mine != {KEY(KNOWN), KEY(a)}",
        "mine < {KEY(a), KEY(b)}",
        "mine >= yours",
        "{KEY(KNOWN)} <= mine",
        "mine > {KEY(KNOWN)}",
        "mine & yours",
        "len(mine ^ yours) == 1",
        "len(mine - {KEY(KNOWN)}) > 1",
        "len({KEY(KNOWN)} | mine) > 2",
        "mine.isdisjoint(held)",
        "yours.issubset(mine)",
        "mine.issuperset(k for k in held)",
        "len(mine.union(held, yours)) > 2",
        "type(frozenset(mine) | yours) is set",
        "True in [k is True for k in mine & {True, 2}]",
        "list(mine)[:1] == [KEY(KNOWN)]",
        "held[0] == KEY(a)",
        "held.count(KEY(a)) == 1",
        "counts[KEY(a)] > 1",
        "list(counts)[:1] == [KEY(a)]",
        "deck.count(lambda c: KEY(c) in held) > 1",
        "choose([True, False])",
    ],
    [
        *["mine |= {KEY(a)}", "held.append(KEY(a))", "yours.add(KEY(a))"] * 2,
        "if deck:\n    mine = mine | {KEY(deck.draw())}",
        "if deck:\n    yours ^= {KEY(deck.draw())}",
        "if deck:\n    n += held.count(KEY(deck.draw()))",
        "if mine and deck:\n    n += choose(sorted(mine, key=repr)) == KEY(deck.draw())",
        "if deck:\n    n += choose(held, rival=n > 0) == KEY(deck.draw())",
        "if deck:\n    n += roll(held) == KEY(deck.draw())",
        "if len(deck) > 1:\n    n += (KEY(deck.draw()) in held) + 2 * (KEY(deck.draw()) in mine)",
        "if len(deck) > 1:\n    mine.update(KEY(c) for c in deck.draw(2))",
        "if len(deck) > 1:\n    counts.update(KEY(c) for c in deck.draw(2))",
        "if len(deck) > 1:\n    yours = {KEY(deck.draw()) for _ in range(2)}",
        "if len(deck) > 1:\n    counts = Counter(KEY(deck.draw()) for _ in range(2))",
        "try:\n    mine.update(KEY(deck.draw()) for _ in range(2))\nexcept Exception:\n    n += 1",
        "mine.update(k for k in held if len(mine) < 2)",
        "if deck:\n    n += sum(KEY(c) in held for c in deck.draw(1))",
        "mine -= {KEY(b)}",
        "mine -= yours",
        "mine &= {KEY(a), KEY(KNOWN)}",
        "mine ^= mine",
        "yours |= mine",
        "yours = mine",
        "yours = mine.copy()",
        "yours = mine.intersection(held)",
        "yours = set(mine.symmetric_difference([KEY(b)]))",
        "yours.update(held, [KEY(KNOWN)])",
        "mine.difference_update(held)",
        "mine.clear()",
        "mine, yours = yours, mine",
        "both = [set() for _ in range(2)]\nboth[n % 2].add(KEY(a))\nmine, yours = both",
        "both = {'x': Counter(), 'y': []}\nboth['y'] += held\ncounts, held = both['x'], both['y']",
        "mine = Bag().keys",
        "yours = Bag(mine).keys",
        "deck = PACK",
        "held = [(k, n) for k in held]",
        "counts.update(held)",
        "counts.update({KEY(a): 2})",
        "counts += Counter(held)",
        "counts[KEY(b)] -= 1",
        "counts.clear()",
        "deck.add(b)",
        "score(len(mine))",
    ],
    ["n + len(mine)", "n + len(mine & yours)", "len(mine | yours) - n", "n + len(counts) + counts.total()"],
)

PILES = Theme(
    "piles = PILES",
    ["piles[RANK(a)]", "len(piles[RANK(b)]) > 1", "RANK(a) == RANK(b)", "choose([True, False])"],
    [
        *["if piles[RANK(a)]:\n    b, a = a, piles[RANK(a)].draw()"] * 3,
        "while piles[RANK(a)]:\n    a = piles[RANK(a)].draw()\n    n += 1",
        "n += len(piles[RANK(b)])",
        "n += KNOWN in piles[RANK(a)]",
        "piles[RANK(a)].add(b)",
        "deck.extend(piles[RANK(a)])",
        "piles[RANK(a)].extend(piles[RANK(b)])",
        "if piles[RANK(b)]:\n    piles[RANK(b)].deal(1)",
        "pile = piles[choose([0, 1])]\nif pile:\n    a = pile.draw()",
        "piles[RANK(a)], piles[RANK(b)] = piles[RANK(b)], piles[RANK(a)]",
    ],
    ["n", "n + len(piles[0])", "RANK(a) == RANK(b)", "sum(len(piles[r]) for r in range(3))"],
    [
        ("Deck([0, 0, 1, 1, 2])", "1", "{}", "{}"),
        ("Deck(map(Pip, [0, 1, 1, 2], 'xxyy'))", "Pip(1, 'y')", "{}.rank", "{}.suit"),
    ],
)

FILLED = Theme(
    "piles, kept = FILLED, []",
    [
        "piles[RANK(a)]",
        "len(piles[RANK(b)]) > 1",
        "RANK(a) in piles",
        "a in piles[RANK(b)]",
        "piles[RANK(KNOWN)] == [KNOWN]",
        "piles[RANK(a)] is piles[RANK(b)]",
        "any(len(p) == 2 for p in VALUES)",
        "sum(p is q for p in VALUES for q in VALUES) > len(piles)",
        "[] in VALUES",
        "all(VALUES)",
        "RANK(a) > RANK(b)",
        "choose([True, False])",
    ],
    [
        *["piles[RANK(a)].append(a)"] * 4,
        "if deck:\n    c = deck.draw()\n    piles[RANK(c)].append(c)",
        "piles[RANK(a)] += [b]",
        "piles[RANK(b)] = []",
        "piles[RANK(b)] = kept",
        "piles[RANK(a)].clear()",
        "kept = piles[RANK(a)]",
        "kept.append(b)",
        "if piles[RANK(b)]:\n    b = piles[RANK(b)].pop()",
        "deck.extend(piles[RANK(a)])",
        "min(VALUES, key=len, default=kept).append(a)",
        "before = list(VALUES)\npiles[RANK(a)].append(a)\nn += sum(map(len, before))",
        "before = list(VALUES)\nif deck:\n    piles[RANK(deck.draw())].append(a)\nn += sum(map(len, before))",
        "for p in VALUES:\n    n += len(p) ** 2",
        "for p in VALUES:\n    n = 2 * n + len(p)",
        "if type(piles) is defaultdict:\n    n += len(piles.pop(RANK(b), 'xyz'))",
        "if type(piles) is defaultdict and RANK(a) in piles:\n    del piles[RANK(a)]",
        "if type(piles) is not list:\n    piles.setdefault(RANK(b), []).append(a)",
        "if type(piles) is not list:\n    n += sum(len(p) for r, p in piles.items() if r == RANK(a))",
    ],
    ["n + len(piles)", "n + len(kept)", "len(piles[RANK(a)])", "n + max(map(len, VALUES), default=0)"],
    [pack for pack in PACKS if "9" not in pack[0]],
)

LISTS = Theme(
    "cards = [a]\nranks = []",
    [
        "b in cards",
        "RANK(a) in ranks",
        "cards.count(a) > 1",
        "len(set(ranks)) < len(ranks)",
        "ranks == sorted(ranks)",
        "ranks[-1:] == [RANK(b)]",
        "cards and cards[0] == KNOWN",
        "sum(ranks) > 3",
        "max(ranks, default=0) > RANK(b)",
        "sorted(ranks)[:2] == [1, 2]",
        "all(SUIT(c) == SUIT(a) for c in cards)",
        "choose([True, False])",
    ],
    [
        *["cards.append(a)", "ranks.append(RANK(a))"] * 2,
        *["if deck:\n    cards.append(deck.draw())", "if deck:\n    ranks += [RANK(deck.draw())]"] * 2,
        "if len(deck) > 1:\n    cards.extend(deck.draw(2))",
        "ranks = [RANK(c) for c in cards]",
        "cards = [c for c in cards if RANK(c) != RANK(b)]",
        "cards = cards + [b]",
        "ranks.sort()",
        "cards.append(b)\nn += sum(SUIT(c) == SUIT(a) for c in cards)",
        "n += sum(i * RANK(c) for i, c in zip(range(9), (c for c in cards)))",
        "cards.sort(key=lambda c: RANK(c))",
        "cards.reverse()",
        "cards.insert(1, b)",
        "if cards:\n    b = cards.pop()",
        "if b in cards:\n    cards.remove(b)",
        "if RANK(a) in ranks:\n    n += ranks.index(RANK(a))",
        "if cards:\n    b = choose(cards)",
        "if cards:\n    b = roll(cards)",
        "if cards:\n    b = max(cards, key=lambda c: RANK(c))",
        "for r in ranks:\n    n += r",
        "for r in ranks:\n    n = r - n",
        "for c in cards:\n    ranks.append(RANK(c))",
        "deck.extend(cards)\ncards.clear()",
        "cards = list(deque(cards, maxlen=2))",
    ],
    ["n + sum(ranks)", "n + RANK(b)", "len(cards) + n", "RANK([*cards, a][0])", "[0, *ranks][-1]"],
)

# Collections that are mostly just measured, and now and then looked into.
MEASURED = Theme(
    "held, ranks, hand, seen, word, row = [a], [], Hand([a]), set(), '', ()",
    [
        "KNOWN in held",
        "KNOWN in hand",
        "a in hand",
        "held.count(b) == 1",
        "str(sum(ranks))[-1] == '0'",
        "RANK(a) in ranks",
        "2 in seen",
        "RANK(b) not in seen",
        "ranks",
        "len(held) > len(ranks)",
        "sum(ranks) > 3",
        "ranks.count(2) > 0",
        "hand.count(KNOWN) > 0",
        "hand.count(lambda c: RANK(c) > n) > 1",
        "any(RANK(c) == 1 for c in held)",
        "all(r > RANK(a) for r in ranks)",
        "any(6 // (r - 2) > 1 for r in ranks if r != n + 2)",
        "max(ranks, default=0) > 2",
        "ranks and min(ranks) == 1",
        "len([c for c in hand if worth(c)]) == 1",
        "len({RANK(c) for c in held}) < len(held)",
        "sorted(ranks)[-1:] == [2]",
        "ranks[-2:] == [1, 2]",
        "ranks[:1] == [RANK(b)]",
        "len(held) > 1 and RANK(held[-1]) >= RANK(held[-2])",
        "held[:1] == [KNOWN]",
        "row[-1:] == (2,)",
        "list(seen)[:1] == [1]",
        "list(hand)[-1:] == [a]",
        "word.endswith('12')",
        "word.startswith('2')",
        "word[-2:-1] == '1'",
        "'21' in word",
        "len(word) == 2",
        "type(hand) is Hand and isinstance(row, tuple)",
        "choose([True, False])",
    ],
    [
        *["held.append(a)", "ranks.append(RANK(a))", "hand += a", "seen.add(RANK(a))"] * 2,
        "word += str(RANK(a))",
        "row += (RANK(a),)",
        "if deck:\n    held.append(deck.draw())",
        "if deck:\n    ranks = ranks + [RANK(deck.draw())]",
        "if len(deck) > 1:\n    hand += deck.draw(2)",
        "if len(deck) > 1:\n    held += deck.draw(2)",
        "if len(deck) > 1:\n    ranks.extend(RANK(c) for c in deck.draw(2))",
        "ranks = [True] + ranks",
        "ranks.append(RANK(b) / 2)",
        "ranks.extend(row)",
        "ranks.extend(RANK(c) for c in held if RANK(c) not in ranks)",
        "twin = held\ntwin += hand\nn += len(twin) - len(held)",
        "try:\n    ranks.extend(6 // (r - 2) for r in (1, RANK(a)))\nexcept ZeroDivisionError:\n    n += 1",
        "n += sum(SUIT(c) == SUIT(a) for c in held)",
        "ranks += seen",
        "ranks += ranks",
        "n += len(seen | seen) + (type(hand + hand) is Hand) + sum(row + row)",
        "seen |= seen",
        "seen.update(seen)",
        "hand = hand + hand - hand",
        "ranks = ranks + ranks",
        "word += word",
        "ranks.extend(len(ranks) for _ in range(2))",
        "ranks = [RANK(c) for c in held if RANK(c) > 1]",
        "ranks = list(seen)",
        "row = tuple(ranks)",
        "hand = hand + held\nheld = []",
        "hand = Hand(held)",
        "seen |= {RANK(b), 2}",
        "seen.update(ranks)",
        "seen.discard(2)",
        "if KNOWN in hand:\n    hand -= KNOWN",
        "if b in held:\n    held.remove(b)",
        "try:\n    ranks.remove(2)\nexcept ValueError:\n    n += 1",
        "try:\n    n += sum(6 // (r - 1) for r in ranks)\nexcept ZeroDivisionError:\n    n -= 1",
        "twin = ranks\nif deck:\n    twin.append(RANK(deck.draw()))",
        "twin = ranks.copy()\nif deck:\n    twin.append(RANK(deck.draw()))\nn += sum(twin)",
        "both = [ranks, held]\nif deck:\n    both[0].append(RANK(deck.draw()))",
        "put = ranks.append\nif deck:\n    put(RANK(deck.draw()))",
        "n += push(held, deck)",
        "ranks.clear()",
        "word = ''",
        "deck.extend(held)\nheld.clear()",
        "for c in hand:\n    if RANK(c) == 1:\n        n -= 2\n    else:\n        n += worth(c)",
        "for r in ranks:\n    n += 6 // (r - 2) if r != 2 or len(deck) > 3 else 1",
        "for r in ranks[:2]:\n    n = 2 * n + r",
        "n += sum(map(worth, held))",
        "n += sum(r * s for r in ranks for s in ranks)",
        "score(len(hand))",
    ],
    ["n + sum(ranks)", "n + len(seen) - len(word)", "sum(RANK(c) for c in hand) - n", "len(held) + sum(row)"],
)

# The same inside objects, dicts and lists.
NESTED = Theme(
    "me, you, table = Seat(), Seat(), {'rows': [[], []], 'word': ''}",
    [
        "me.total() > you.total()",
        "me == you",
        "KNOWN in me.hand",
        "me.ranks is you.ranks",
        "table['word'].endswith('2')",
        "table['rows'][0] == table['rows'][1]",
        "any(2 in row for row in table['rows'])",
        "len(repr(me.ranks)) > 4",
        "astuple(me)[0][-1:] == [1]",
        "choose([True, False])",
    ],
    [
        *["me.ranks.append(RANK(a))", "me.hand += a", "table['rows'][n % 2].append(RANK(a))"] * 2,
        "if deck:\n    you.ranks.append(RANK(deck.draw()))",
        "table['word'] += str(RANK(b))",
        "me, you = you, me",
        "you.ranks = me.ranks",
        "you.hand = me.hand",
        "me.ranks = table['rows'][0]",
        "table['rows'].reverse()",
        "table['rows'].sort()",
        "table = dict(table)",
        "max(table['rows'], key=sum).clear()",
        "for row in table['rows']:\n    if deck:\n        row.append(RANK(deck.draw()))",
        "n += me.ranks.pop() if me.ranks else 0",
    ],
    ["n + me.total() - you.total()", "sum(table['rows'][0]) + len(table['word'])", "len(you.hand) + n"],
)

# Cards that matter only by their order, in a deck that only shrinks, as the ladder and dense solvers want.
ORDER = Theme(
    "",
    ["a > b", "a < b", "n > 0", "len(deck) % 2", "choose([True, False])", "choose([0, 1], rival=True)"],
    [
        "if deck:\n    b = deck.draw()\n    n += (b > a) == choose([True, False])\n    a = b",
        "while deck and (b := deck.draw()) > a:\n    a = b\n    score(1)\nb = a",
        "if deck:\n    a = b = max(a, deck.draw())",
        "n += deck.count(lambda c: c > a)",
        "n += roll(2)",
        "score(Fraction(-1, 2))",
    ],
    ["n", "n > 1", "n - len(deck)"],
    [("Deck(range(4))", "2", "{}", "{}"), ("Deck(range(5))", "2", "{}", "{}")],
)

# The referee cannot list a loop that may go round for ever. It plays a twin that has the same odds.
TWINS = {
    "while (face := roll(3)) == 3:\n    pass\nn += face": "n += roll(2)",
    "if deck:\n    a = deck.draw()\n    while roll(2) == 1:\n        deck.add(a)\n        a = deck.draw()": (
        "if deck:\n    a = deck.draw()"
    ),
    "while roll(3) == 1:\n    score(2)": "score(1)",
}
LOOPS = Theme(
    "", TESTS[:16] + TESTS[-4:], [*TWINS, *TWINS, "deck.add(b)", "deck = PACK"], ["n", "n + RANK(a)"]
)

THEMES = [
    GENERAL,
    TRICKY,
    KEYED,
    LISTS,
    GENERAL,
    TRICKY,
    KEYED,
    PILES,
    ORDER,
    LOOPS,
    LISTS,
    MEASURED,
    MEASURED,
    FILLED,
    NESTED,
    FILLED,
    LISTS,
    SETS,
    SETS,
]
_BOTH = re.compile(r"\bBOTH\((\w+)\)")
_READING = re.compile(r"\b(RANK|SUIT)\(((?:[^()]|\([^()]*\))*)\)")


class Author:
    """Each game keeps to a few phrases of one theme, so that it has symmetries left to find."""

    def __init__(self, seed):
        self.random, self.theme = random.Random(seed), THEMES[seed % len(THEMES)]
        self.pick = self.random.choice

    def block(self, depth, in_loop):
        return "\n".join(self.statement(depth, in_loop) for _ in range(self.random.randint(1, 1 + depth)))

    def statement(self, depth, in_loop):
        test, form = self.pick(self.tests), self.random.randrange(12 if depth else 6)
        if form < 6:
            return self.pick(self.statements)
        if form == 6:
            leave = self.pick([f"return {self.result}", "return -1", *["break", "continue"] * in_loop])
            return f"if {test}:\n    {leave}"
        if form == 7:
            return f"n += 1 if {test} else 0"
        if form == 8:
            return f"for _ in range(2):\n{indent(self.block(depth - 1, True), '    ')}"
        branches = [indent(self.block(depth - 1, in_loop), "    ") for _ in range(2)]
        if form == 9:
            # No few random deals would come here.
            return f"if roll({{True: 1, False: 9999}}) and ({test}):\n{branches[0]}"
        return f"if {test}:\n{branches[0]}\nelse:\n{branches[1]}"

    def sources(self):
        """A game, and the same game as the referee is to play it."""
        theme = self.theme
        self.tests = self.random.sample(theme.tests, self.random.randint(1, 3))
        self.statements = [DRAW, *self.random.sample(theme.statements, self.random.randint(2, 5))]
        self.result = self.pick(theme.results)
        blocks = self.block(2, False), self.block(1, False), f"return {self.result}"
        body = "\n".join(["deck, n = PACK, 0\na = b = deck.draw()", theme.opening, *blocks])
        twin = body
        for loop, plain in TWINS.items() if theme is LOOPS else ():
            for margin in (" " * 8, " " * 4, ""):
                twin = twin.replace(f"\n{indent(loop, margin)}", f"\n{indent(plain, margin)}")
        marker = self.pick(["@game", "@game", "@game(minimize=True)"])
        piles = self.pick(["[deck.deal(1) for r in range(3)]", "{r: deck.deal(1) for r in range(3)}"])
        filled = self.pick(["defaultdict(list)", "{r: [] for r in range(6)}", "[[] for _ in range(6)]"])
        values = "piles" if filled[0] == "[" else "piles.values()"
        key = self.pick(["RANK", "RANK", "SUIT", "BOTH", ""])
        opened = self.pick(["set()", "{KEY(a), KEY(b)}"])
        words = {"OPENED": opened, "PILES": piles, "FILLED": filled, "VALUES": values, "KEY": key}
        pack = self.pick(theme.packs)
        return [
            _spelt(f"{marker}\ndef rules():\n{indent(each, '    ')}\n", words, *pack) for each in (body, twin)
        ]


def _spelt(rules, words, pack, known, rank, suit):
    text = f"{PRELUDE}\n{rules}"
    for word, meaning in words.items():
        text = text.replace(word, meaning)
    text = _BOTH.sub(r"(RANK(\1), SUIT(\1))", text).replace("BOTH(", "(")
    while _READING.search(text):
        text = _READING.sub(lambda found: (rank if found[1] == "RANK" else suit).format(found[2]), text)
    text = text.replace("PACK", pack).replace("KNOWN", known)
    classes = [source for name, source in CLASSES.items() if name in text]
    return text.replace("\nkind_of =", "\n".join(["", *classes, "kind_of ="]))


def rules_from(source, name="rules"):
    """Run source text as if it were a file."""
    filename = f"<game {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    namespace = {"__name__": "made_up"}
    exec(compile(source, filename, "exec"), namespace)
    return namespace[name]
