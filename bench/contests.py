"""Seeded random inputs at the size limits of the contest problems.

Run as `contests.py PROBLEM`, it prints one. The benchmark does that, so as not to grow large itself: a program's
peak memory is counted from that of its parent.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from random import Random

MILLION = 10**6
BILLION = 10**9


def row(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))


def pairs(random: Random, count: int, least: int, most: int) -> Iterator[str]:
    return (row([random.randint(least, most), random.randint(least, most)]) for _ in range(count))


def tree_edges(random: Random, size: int) -> Iterator[str]:
    labels = random.sample(range(1, size + 1), size)
    return (row([labels[random.randrange(child)], labels[child]]) for child in range(1, size))


def chocolate(random: Random) -> Iterator[str]:
    yield "50000"
    yield from pairs(random, 50_000, 0, 10**18)


def gra(random: Random) -> Iterator[str]:
    yield row([BILLION, MILLION])
    yield row([*sorted(random.sample(range(1, BILLION - 9), MILLION - 4)), *range(BILLION - 6, BILLION - 2)])


def legendre(random: Random) -> Iterator[str]:
    yield row([100_000, BILLION - 1])
    yield row(random.randint(1, BILLION) for _ in range(100_000))


def paper(random: Random) -> Iterator[str]:
    yield "100"
    yield from pairs(random, 100, 1, MILLION)


def stones(random: Random) -> Iterator[str]:
    piles = 200_000
    yield row([piles, piles])
    yield row(random.getrandbits(30) for _ in range(piles))
    for _ in range(piles):
        yield row([random.randint(1, 2), *sorted(random.choices(range(1, piles + 1), k=2)), random.getrandbits(30)])


def tree_tac_toe(random: Random) -> Iterator[str]:
    size = 500_000
    yield from ["1", str(size), *tree_edges(random, size), "N" * size]


def tree_tokens(random: Random) -> Iterator[str]:
    yield from ["0", row([MILLION, MILLION]), *tree_edges(random, MILLION)]
    yield row(random.randint(0, BILLION) for _ in range(MILLION))
    yield from pairs(random, MILLION, 1, MILLION)


INPUTS: dict[str, Callable[[Random], Iterator[str]]] = {
    "chocolate": chocolate,
    "gra": gra,
    "legendre": legendre,
    "paper": paper,
    "stones": stones,
    "tree-tac-toe": tree_tac_toe,
    "tree-tokens": tree_tokens,
}

if __name__ == "__main__":
    sys.stdout.writelines(f"{line}\n" for line in INPUTS[sys.argv[1]](Random(1)))
