"""Small games of hands made up at random, as source text. Some depend on the order of a hand, or fail."""

import random
import re
from textwrap import indent

from random_games import rules_from

PRELUDE = """
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations
from deckodds import Card, Deck, Hand, choose, game, roll, score

def is_flush(cards):
    first = S(cards[0])
    return len([c for c in cards if S(c) == first]) == len(cards)

def starts_a_flush(hand):
    first = next(iter(hand))
    return all(S(c) == S(first) for c in hand)

def has_one_rank(ranks):
    return ranks.count(ranks[0]) == len(ranks)

def like_the_last(cards):
    return sum(S(c) == S(cards[-1]) for c in cards)

def twice(items):
    return sum(items) + sum(items)
"""

# Each is a deck, one of its cards, and how a card's rank and suit are read.
PACKS = [
    ("Deck.standard(ranks=3, suits=2)", "Card.named('2H')", "{}.rank", "{}.suit"),
    ("Deck.standard(ranks=2, suits=3)", "Card.named('AH')", "{}.rank", "{}.suit"),
    ("Deck.standard(ranks=2, suits=2, decks=2)", "Card.named('AS')", "{}.rank", "{}.suit"),
    ("Deck.standard(ranks=2, suits=2, jokers=2)", "Card.named('2S')", "{}.rank", "{}.suit"),
    ("Deck(range(6))", "4", "({} // 2)", "({} % 2)"),
    ("Deck(['1x', '1y', '1z', '2x', '2y', '3x'])", "'3x'", "int({}[0])", "{}[1]"),
]

# Whole numbers, from a hand H that is not empty. R(c) and S(c) are a card's rank and suit.
NUMBERS = [
    "sum(R(c) for c in H)",
    "max(R(c) for c in H)",
    "min(map(rank, H))",
    "len({S(c) for c in H})",
    "len(set(H))",
    "max(Counter(R(c) for c in H).values())",
    "sorted(R(c) for c in H)[-1]",
    "sorted(Counter(S(c) for c in H).values())[0]",
    "sum(R(c) for c in H if S(c) == S(KNOWN))",
    "len([c for c in H if R(c) > 1])",
    "H.count(lambda c: R(c) == 1)",
    "(KNOWN in H)",
    "any(R(c) == 2 for c in H)",
    "sum(S(a) == S(b) for a, b in combinations(H, 2))",
    "sum(R(a) * (S(a) != S(b)) for a in H for b in H)",
    "max(sum(R(c) for c in H if S(c) == S(d)) for d in H)",
    "max((sum(map(rank, some)) for some in H.subsets(2)), default=0)",
    "R(max(H, key=rank))",
    "R(sorted(H, key=rank)[0])",
    "Counter(S(c) for c in H).most_common(1)[0][1]",
    "len({R(c): S(c) for c in H})",
    "(len(H), *sorted(map(rank, H)))[-1]",
    "[*{R(c) for c in H}, 7].index(7)",
    "[*Counter(map(rank, H)).values(), 7][0]",
    "sum(n * r for r, n in Counter(map(rank, H)).items())",
    "len({R(c) for c in H} & {1, 3})",
    "max(sum(1 for c in H if R(c) == r) for r in range(4))",
    "max(sum(R(c) for c in H if S(c) == s) for s in {S(c) for c in H})",
    "sum(k * H.count(lambda c: R(c) == r) for r, k in Counter(map(rank, H)).items())",
    "sum(S(c) == s for c in H for s in set(S(d) for d in H if R(d) > 1))",
    "starts_a_flush(H)",
    "is_flush(sorted(H, key=rank))",
    "is_flush(list(H))",
    "has_one_rank([R(c) for c in H])",
    "R(sorted(H, key=rank, reverse=True)[len(H) // 2])",
]
RISKY = [
    "[R(c) for c in H][0]",
    "Counter(R(c) for c in H).most_common(1)[0][0]",
    "(S(max(H, key=rank)) == S(KNOWN))",
    "sum(R(a) < R(b) for a, b in combinations(H, 2))",
    "sum(at * R(c) for at, c in enumerate(H))",
    "sum(R(c) for c in H if S(c) == S(max(H, key=rank)))",
    "like_the_last(list(H))",
    "sum(R(c) == r for r in sorted(map(rank, H)) for c in H)",
    "twice(r for r in Counter(map(rank, H)) if KNOWN in H)",
    "6 // (len({S(c) for c in H}) - 1)",
]
STATEMENTS = [
    "n += N",
    "k = Counter(R(c) for c in H)\nn += max(k.values()) * len(k) + (2 in k)\nm = max(k) - min(k.values())",
    "k = Counter(S(c) for c in H)\nif S(KNOWN) in k and len(k) > 1:\n    n += sum(v * v for v in k.values())",
    "k = Counter(R(c) == 1 or 1 for c in H)\nn += len(k) + [len(k) for len in [sum]][0]",
    "if (m := N) > 2 and N:\n    n += m",
    "match N, N:\n    case 1 | 2, m if m > n:\n        n -= m\n    case _, 2:\n        return 9",
    "match sorted(map(rank, H)):\n    case [1, *up, m]:\n        n += sum(up)\n    case [_]:\n        m = 4",
    "match [R(c) for c in H]:\n    case [2, _]:\n        n += 1\n    case [m, *_] if m == n:\n        n = 0",
    "match Counter(map(rank, H)).values():\n    case [*_]:\n        n += 5\n    case True:\n        n += 3",
    "n = n * 2 - N",
    "if N > N:\n    n += N",
    "if N % 2:\n    return n - 1",
    "if N == 2 and N > 1:\n    n = N\nelif n:\n    n -= 1\nelse:\n    m = N",
    "m = N if n > 1 else -N",
    "for c in H:\n    if R(c) > 1:\n        n += R(c)",
    "for c in H:\n    m = max(m, R(c))",
    "for c in H:\n    if R(c) == 3:\n        return 7",
    "for k in (3, 2, 1):\n    if N == k:\n        n += k\n        break\nelse:\n    m += 1",
    "for k in range(3):\n    if N == k:\n        continue\n    n += k",
    "ranks = [R(c) for c in H if R(c) != 2]\nranks.append(m)\nranks.sort()\nn += ranks[0] + len(ranks)",
    "counts = Counter(S(c) for c in H)\nfor k in counts.values():\n    n += k * k",
    "ranks = [R(c) for c in H]\nif ranks[0] > 1:\n    if ranks[-1] > 1:\n        return n\n    return 8",
    "def is_low():\n    return m < 2\nwhile is_low():\n    m += 1 + (n > 1)",
    "for r in (r for r in sorted(map(rank, H)) if r > m):\n    m, n = r, n + 1",
    "cards = []\ncards += H\nn += cards.count(lambda c: R(c) > 1)",
    "while m > 1:\n    m -= 2\n    n += 1",
    "for c in H:\n    n = 2 * n + R(c)",
    "by = defaultdict(list)\nfor c in H:\n    by[S(c)].append(R(c))\n"
    "n += max(map(sum, by.values())) * len(by)",
    "by = defaultdict(list)\nfor c in H:\n    by[R(c)].append(c)\nn += len(by[1]) + (len(by) if m else 0)",
    "by = {}\nfor c in H:\n    if R(c) != 2:\n        by.setdefault(R(c), []).append(c)\n"
    "for r, some in by.items():\n    n += r * len({S(c) for c in some})",
    "by = {}\nfor c in H:\n    by.setdefault(S(c), []).append(R(c))\n"
    "n += len(max(by.values(), key=len)) + min(min(by[s]) for s in by)",
    "for s, k in Counter(S(c) for c in H).items():\n    if k > 1:\n"
    "        return max(R(c) for c in H if S(c) == s)",
    "for r in {R(c) for c in H}:\n    if H.count(lambda c: R(c) == r) > 1:\n        m = r",
]
# What is dealt and chosen. F(x) and G(x) are functions of a hand.
PLOTS = [
    "return F(deck.draw(3)), G(deck.draw(1)) > 2",
    "hand = deck.draw(3)\nreturn max(F(some) for some in hand.subsets(2)) + G(hand)",
    "deck.remove(KNOWN)\nreturn F(deck.draw(2) + KNOWN)",
    "a, b = deck.draw(2), deck.draw(2)\nreturn (F(a) > F(b)) + G(a + b)",
    "hand = deck.draw(2)\nheld = choose([s for k in range(3) for s in hand.subsets(k)])\n"
    "return F(held + deck.draw(2 - len(held)))",
    "held = choose(deck.draw(3).subsets(2), rival=True)\ncut = deck.draw()\n"
    "return F(held) * R(cut) - G(held + cut)",
    "held = choose(deck.draw(2).subsets(1))\nreturn F(held) * G(deck.draw(2))",
    "hand = deck.draw(2)\nif choose([True, False]):\n    score(-1)\n    hand += deck.draw()\nreturn F(hand)",
    "hand = deck.draw(2)\nif G(hand) > 2:\n    score(Fraction(F(hand), 3))\n"
    "    return F(deck.draw(2))\nreturn roll(2)",
    "kept = Hand([c for c in deck.draw(2) if choose([True, False])])\nreturn F(kept + deck.draw())",
    "deck.deal(1)\nreturn F(deck.draw(2) + deck.draw()) + roll({0: 1, 0.5: 2})",
]


def source(seed):
    generator = random.Random(seed)
    deck, known, rank, suit = generator.choice(PACKS)

    def number(_=None):
        return f"({generator.choice(RISKY if generator.random() < 0.03 else NUMBERS)})"

    def function(name):
        lines = [
            f"n, m = {number()}, 0",
            *generator.sample(STATEMENTS, generator.randrange(3)),
            "return n + m",
        ]
        return f"def {name}(H):\n" + indent(re.sub(r"\bN\b", number, "\n".join(lines)), "    ")

    rules = "@game\ndef rules():\n" + indent(f"deck = {deck}\n{generator.choice(PLOTS)}", "    ")
    text = "\n".join(
        [PRELUDE, f"KNOWN = {known}", "def rank(c):\n    return R(c)", *map(function, "FG"), rules]
    )
    for letter, reading in (("R", rank), ("S", suit)):
        # A call such as R(max(H, key=rank)) has one more level of brackets.
        call = rf"\b{letter}\(((?:[^()]|\([^()]*\))*)\)"
        text = re.sub(call, lambda found, reading=reading: reading.format(found[1]), text)
    return text + "\n"


def random_game(seed):
    return rules_from(source(seed))()
