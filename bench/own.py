"""What is timed with no peer: one command of grundy, or two to compare."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import contests
from groups import ONE_THREAD, contest_input, summary_of
from programs import Command, input_file, run


@dataclass(frozen=True)
class Call:
    arguments: Command
    # Takes the binary, and gives the file for standard input.
    stdin: Callable[[Path], Path] | None = None


@dataclass(frozen=True)
class Study:
    about: str
    # The title of each call of a row. Two calls are compared, and one is shown with its memory.
    titles: list[str]
    rows: dict[str, list[Call]]
    by_the_clock: bool = False


def random_rows(count: int, width: int, limit: int) -> Callable[[Path], Path]:
    def write(_: Path) -> Path:
        random, path = Random(1), input_file(f"rows-{count}-{width}-{limit.bit_length()}")
        path.write_text(
            "".join(f"{contests.row(random.randint(1, limit) for _ in range(width))}\n" for _ in range(count))
        )
        return path

    return write


def certificate(game: str, grundy: Path) -> Path:
    path = input_file(f"{game}.cert")
    run([str(grundy), "analyze", game, "--certificate", str(path)])
    return path


def ask(game: str, question: str, *options: str) -> Command:
    return ["ask", game, question, *options, *ONE_THREAD]


def in_both_orders(rules: str, size: int) -> list[Call]:
    """With `-` for `±` in the rules, rows suit them. With `+`, no order of rows does."""
    return [Call(summary_of(rules.replace("±", sign), size)) for sign in "-+"]


def on_one_and_two_threads(command: str) -> list[Call]:
    return [Call([*command.split(), "--threads", threads]) for threads in "21"]


def at_two_sizes(problem: str) -> list[Call]:
    def judge(scale: int) -> Call:
        return Call(["judge", problem], lambda _: contest_input(problem, scale))

    return [judge(1), judge(10)]


def with_counts(game: str, limit: int) -> list[Call]:
    questions = ["value(h(n))", "count(for i in 1..n if loses(h(i)))"]
    return [Call(ask(game, question, "--each", "n"), random_rows(10**4, 1, limit)) for question in questions]


def with_moves(game: str, limit: int) -> list[Call]:
    solve = ["solve", game, "--from", "-", "--no-header", *ONE_THREAD]
    return [Call([*solve, *options], random_rows(10**5, 1, limit)) for options in (["--value-only"], [])]


def with_more_digits(game: str, question: str) -> list[Call]:
    asked = ask(game, question, "--each", "n,m", "--mod", "1e9+7")
    return [Call(asked, random_rows(100, 2, 10**digits)) for digits in (250, 1000)]


def alone(command: str) -> tuple[str, list[Call]]:
    return f"`{command}`", [Call([*command.split(), "--threads", "1"])]


KNIGHT = (
    "p(a, b) -> p(a - 2, b ± 1); p(a, b) -> p(a ± 1, b - 2); p(a, b) -> p(a - 3, b - 1); p(a, b) -> p(a - 1, b - 3)"
)
RIDER = "p(a, b) -> p(a - 2 * i, b ± i) for i in 1..a / 2; p(a, b) -> p(a ± i, b - 2 * i) for i in 1..b / 2"
THIRDS = "h(n) -> h(m) for m in [n - 1, n / 2, n / 3] if n > 0"
SUBTRACTION = "h(n) -> h(n - t) for t in [1, 3, 4]"
SUMMARY = "--format summary --no-laws"
BARS = "winning_moves(sum(bar(i) for i in 1..n) + bar(m))"
SHEETS = "count(for x in 1..n for y in 1..m if wins(sheet(x - 1, n - x, y - 1, m - y)))"

STUDIES = {
    "order": Study(
        "Tables whose moves raise one field as they lower the other, beside the same with both lowered. Without an edge,\n"
        "play reaches half as many parts again as the table has.",
        ["In rows", "Diagonal"],
        {
            "four leaps on a board, to 3,000": in_both_orders(f"position p(a, b) if max(a, b) <= 3000; {KNIGHT}", 3000),
            "four leaps with no edge, to 3,000": in_both_orders(KNIGHT, 3000),
            "two rays with no edge, to 800": in_both_orders(RIDER, 800),
        },
    ),
    "scale": Study(
        "The contest problems, with ten times as many items as their limits allow.",
        ["At the limit", "Ten times"],
        {problem: at_two_sizes(problem) for problem in contests.INPUTS},
    ),
    "counting": Study(
        'What counting costs beside the values alone. "Thirds" moves to `n - 1`, `n / 2` or `n / 3`, and has no law. Heaps and\n'
        "rows are random, up to the size shown.",
        ["Values", "Counts"],
        {
            "the losing heaps of Thirds, 3 × 10^7": [
                Call(summary_of(THIRDS, 3 * 10**7)),
                Call(ask(THIRDS, "count(for n in 0..3e7 if loses(h(n)))")),
            ],
            "10^4 such counts by `--each`, Thirds, 10^6": with_counts(THIRDS, 10**6),
            "10^4 such counts by `--each`, `sub:1,3,4`, 10^18": with_counts(SUBTRACTION, 10**18),
            "the winning moves of 10^5 heaps, Thirds, 10^6": with_moves(THIRDS, 10**6),
            "the winning moves of 10^5 heaps, `legendre`, 10^18": with_moves("legendre", 10**18),
        },
    ),
    "digits": Study(
        "The questions of two contest problems, for 100 random rows of `ask --each n,m --mod 1e9+7`.",
        ["250 digits", "1,000 digits"],
        {"chocolate": with_more_digits("chocolate", BARS), "paper": with_more_digits("paper", SHEETS)},
    ),
    "threads": Study(
        "These times are by the clock.",
        ["Two threads", "One"],
        {
            f"`{command}`": on_one_and_two_threads(command)
            for command in [
                f"table 0.6 --to 1e7 {SUMMARY}",
                f"table 0.007 --to 2e5 {SUMMARY}",
                "solve cram 5x9 --value-only",
                "ask pick-to-total wins(pool(1..25,200))",
            ]
        },
        by_the_clock=True,
    ),
    "commands": Study(
        "Proofs, quotients and large tables. The period of 0.354 is 1180, from heap 10,061,916.",
        ["Time"],
        dict(
            [
                alone("solve legendre -p k=3 1e18 999999998 7"),
                alone("analyze chocolate"),
                alone("analyze legendre"),
                alone("analyze 0.354"),
                ("`verify` of its certificate", [Call(["verify", "-", *ONE_THREAD], partial(certificate, "0.354"))]),
                alone("analyze 0.15 --misere --up-to 200"),
                alone("analyze 0.07 --misere --up-to 30"),
                alone(f"table legendre --to 1e8 {SUMMARY}"),
                alone(f"table 0.106 --to 1e8 {SUMMARY}"),
                alone("solve cram 6x7 --value-only"),
            ]
        ),
    ),
}
