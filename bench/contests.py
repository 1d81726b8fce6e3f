"""Seeded random inputs at the size limits of the contest problems, or some multiple of them.

Run as `contests.py PROBLEM MULTIPLE`, it prints one. The benchmark does that, so as not to grow large itself: a
program's peak memory is counted from that of its parent.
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


def chocolate(random: Random, scale: int) -> Iterator[str]:
    yield str(50_000 * scale)
    yield from pairs(random, 50_000 * scale, 0, 10**18)


def gra(random: Random, scale: int) -> Iterator[str]:
    yield row([BILLION, MILLION * scale])
    yield row([*sorted(random.sample(range(1, BILLION - 9), MILLION * scale - 4)), *range(BILLION - 6, BILLION - 2)])


def legendre(random: Random, scale: int) -> Iterator[str]:
    yield row([100_000 * scale, BILLION - 1])
    yield row(random.randint(1, BILLION) for _ in range(100_000 * scale))


def paper(random: Random, scale: int) -> Iterator[str]:
    yield str(100 * scale)
    yield from pairs(random, 100 * scale, 1, MILLION)


def stones(random: Random, scale: int) -> Iterator[str]:
    piles = 200_000 * scale
    yield row([piles, piles])
    yield row(random.getrandbits(30) for _ in range(piles))
    for _ in range(piles):
        yield row([random.randint(1, 2), *sorted(random.choices(range(1, piles + 1), k=2)), random.getrandbits(30)])


def tree_tac_toe(random: Random, scale: int) -> Iterator[str]:
    size = 500_000 * scale
    yield from ["1", str(size), *tree_edges(random, size), "N" * size]


def tree_tokens(random: Random, scale: int) -> Iterator[str]:
    size = MILLION * scale
    yield from ["0", row([size, size]), *tree_edges(random, size)]
    yield row(random.randint(0, BILLION) for _ in range(size))
    yield from pairs(random, size, 1, size)


INPUTS: dict[str, Callable[[Random, int], Iterator[str]]] = {
    "chocolate": chocolate,
    "gra": gra,
    "legendre": legendre,
    "paper": paper,
    "stones": stones,
    "tree-tac-toe": tree_tac_toe,
    "tree-tokens": tree_tokens,
}

if __name__ == "__main__":
    sys.stdout.writelines(f"{line}\n" for line in INPUTS[sys.argv[1]](Random(1), int(sys.argv[2])))
