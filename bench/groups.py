"""What is timed beside what, and how the answers are compared."""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import contests
from programs import BENCH, BenchError, Command, baseline, input_file, peer, python_with_cgt_tools, run

ONE_THREAD = ["--threads", "1", "--json"]
SUMMARY = ("count", "sum", "max", "zeros")


@dataclass(frozen=True)
class Row:
    name: str
    ours: list[str]
    peer: Callable[[], Command]
    # Takes our output and the peer's, fails unless they agree, and gives the group's counts.
    compare: Callable[[str, str], list[str]]
    stdin: Callable[[], Path] | None = None


@dataclass(frozen=True)
class Group:
    about: str
    rows: list[Row]
    counts: list[str] = field(default_factory=list)


def require_same(ours: object, theirs: object) -> list[str]:
    if ours != theirs:
        raise BenchError(f"the answers differ: ours starts {ours!r:.60} and the peer's {theirs!r:.60}")
    return []


def same_text(ours: str, theirs: str) -> list[str]:
    return require_same(ours.strip(), theirs.strip())


def same_answer(ours: str, theirs: str) -> list[str]:
    return same_text(json.loads(ours)["answer"], theirs)


def same_summary(ours: str, theirs: str) -> list[str]:
    answer = json.loads(ours)
    return require_same([str(answer[key]) for key in SUMMARY], re.findall(r"\b\d+\b", theirs)[: len(SUMMARY)])


def summary_of(game: str, size: int) -> list[str]:
    return ["table", game, "--to", str(size), "--format", "summary", "--no-laws", *ONE_THREAD]


def table_row(game: str, size: int) -> Row:
    def loop() -> Command:
        return [baseline("tables"), game, str(size)]

    return Row(f"{game} to {size:,}", summary_of(game, size), loop, same_summary)


def heap_row(code: str, size: int, method: str) -> Row:
    def compare(ours: str, _: str) -> list[str]:
        # ogsolve prints no sum of its values, so the answer is checked against the C++ kernel.
        return same_summary(ours, run([baseline("octal", "-O3"), code, str(size)]).output)

    def ogsolve() -> Command:
        return [peer("ogsolve"), code, "-n", str(size), "-m", method]

    return Row(f"{code} to {size:,}", summary_of(code, size), ogsolve, compare)


def board_row(game: str, rows: int, columns: int) -> Row:
    def compare(ours: str, theirs: str) -> list[str]:
        answer = json.loads(ours)
        require_same([str(answer["value"])], re.findall(r"initial position: (\d+)", theirs))
        counts = [*re.findall(r"TT size: (\d+)", theirs)[:1], answer["nodes"]]
        return [f"{int(count):,}" for count in counts]

    def igsolve() -> Command:
        return [peer("igsolve"), "--tt", "hash-map", game, "-r", str(rows), "-c", str(columns)]

    board = f"{rows}x{columns}"
    return Row(f"{game} {board}", ["solve", game, board, "--value-only", *ONE_THREAD], igsolve, compare)


def minimax_row(name: str, size: int, title: str, question: list[str]) -> Row:
    return Row(title, ["ask", *question, *ONE_THREAD], lambda: [baseline("minimax"), name, str(size)], same_answer)


def partizan_row(game: str, rows: list[str]) -> Row:
    def cgt_tools() -> Command:
        return [python_with_cgt_tools(), str(BENCH / "baselines" / "partizan.py"), game, board]

    board = "|".join(rows)
    ours = ["ask", game, f'temperature(value(board("{board}")))', *ONE_THREAD]
    return Row(f"{game} {len(rows)}x{len(rows[0])}", ours, cgt_tools, same_answer)


def contest_input(problem: str, scale: int = 1) -> Path:
    path = input_file(f"{problem}-{scale}")
    with path.open("w") as file:
        subprocess.run([sys.executable, BENCH / "contests.py", problem, str(scale)], stdout=file, check=True)
    return path


def judge_row(problem: str) -> Row:
    def solution() -> Command:
        return [baseline(f"judge/{problem}")]

    return Row(problem, ["judge", problem], solution, same_text, lambda: contest_input(problem))


TABLES = [
    ("legendre", 10**8), ("chocolate", 1500), ("squares", 10**6), ("stair-split", 300_000), ("cutting", 1000),
    ("interval", 40_000), ("divisor-nim", 500_000), ("take-half", 60_000), ("wythoff", 800),
]  # fmt: skip

# Each with the method that ogsolve is to use.
HEAPS = [
    ("0.6", 10**6, "rcs"), ("0.161", 2 * 10**6, "rc"), ("0.106", 10**7, "rc2s"), ("0.16", 5 * 10**6, "rc"),
    ("0.56", 5 * 10**6, "rc"), ("0.127", 2 * 10**6, "rc2"), ("0.354", 2 * 10**6, "rc"), ("0.376", 300_000, "rc"),
    ("0.007", 10**5, "naive"), ("0.06", 10**5, "naive"),
]  # fmt: skip

# Drawn at random from the codes that show no early period, after the kernels were tuned.
CODES = [
    ("0.2571", 280_000, "rcs"), ("0.762", 29_000, "naive"), ("0.04", 43_000, "naive"), ("0.1463", 29_000, "naive"),
    ("0.445", 86_000, "rc2"), ("0.2057", 130_000, "rc"), ("0.0547", 140_000, "rcs"), ("0.5252", 1_500_000, "rc2s"),
    ("0.4352", 29_000, "naive"), ("4.3743", 23_000, "naive"), ("0.2451", 270_000, "rc"), ("0.264", 30_000, "rcs"),
    ("0.6062", 27_000, "naive"), ("0.1524", 540_000, "rc2s"), ("0.6075", 23_000, "naive"), ("0.4171", 54_000, "rc2s"),
    ("0.6151", 900_000, "rc"), ("0.0723", 43_000, "naive"), ("0.205", 880_000, "rc2"), ("0.616", 27_000, "naive"),
]  # fmt: skip

BOARDS = [("cram", 4, 9), ("cram", 3, 13), ("cram", 5, 7), ("cram", 5, 8), ("chomp", 11, 11), ("chomp", 12, 12)]

ITEM = "(i * i + 7 * i) % 1009"
RING = ["-p", "n=60000", "-p", f"steps=[[i for i in 1..<n / 4 if ({ITEM} % 3 == 0) == side] for side in 0..1]"]
FOUR_IN_A_ROW = 'sum(wins(p) - loses(p) for p in [board("x...|.o..|....|....")])'
LOSING_HEAPS = "sum(x + y + z for x in 0..1000 for y in x..1000 for z in y..1000 if loses(heaps(x, y, z)))"

MINIMAX = [
    ("ends", 8000, "ends, 8,000 numbers", ["ends", "score(row(0, 8000))", "-p", f"a=[{ITEM} for i in 0..<8000]"]),
    (
        "take-and-keep", 5 * 10**6, "take a square and score, from 5,000,000",
        ["h(n) -> h(n - t * t) for t in 1..60 gain t * t % 97", "score(h(5e6))"],
    ),
    ("ring", 60_000, "ring of 60,000", ["ring", "count(for i in 0..<n for who in 0..1 if draws(at(i), who))", *RING]),
    ("pick-to-total", 25, "pick-to-total, 25 numbers", ["pick-to-total", "1 * wins(pool([x for x in 1..25], 297))"]),
    ("domineering", 6, "domineering 5x6", ["domineering", "1 * wins(board(grid(5, 6)))"]),
    ("tic-tac-toe", 4, "tic-tac-toe 4x4, two moves in", ["tic-tac-toe", FOUR_IN_A_ROW]),
]  # fmt: skip

PARTIZAN = [
    *[("domineering", ["." * columns] * rows) for rows, columns in [(2, 14), (3, 8), (4, 6), (5, 5)]],
    ("snort", ["....."] * 3),
    ("amazons", ["x.....", "o....."]),
]

GROUPS = {
    "tables": Group("Every entry from the rules, beside a plain C++ loop.", [table_row(*row) for row in TABLES]),
    "heaps": Group("Nim-sequences of octal games, beside ogsolve 0.0.7.", [heap_row(*row) for row in HEAPS]),
    "codes": Group("The same for random codes, on which nothing was tuned.", [heap_row(*row) for row in CODES]),
    "boards": Group(
        "The value of a board, beside igsolve 0.1.2.",
        [board_row(*row) for row in BOARDS],
        ["Peer's stored positions", "grundy's nodes"],
    ),
    "minimax": Group(
        "Scores, sides and cycles from the plain rules, beside what a contestant would write in C++. The two boards gain from\n"
        "symmetry and the order of moves, which the C++ does without.",
        [minimax_row(*row) for row in MINIMAX],
    ),
    "partizan": Group(
        "The canonical form of a board and its temperature, from the plain rules, beside cgt-tools 0.11.0. That is called from\n"
        "Python, whose start and imports take about 0.2 s of each row.",
        [partizan_row(*row) for row in PARTIZAN],
    ),
    "sieve": Group(
        "Project Euler 260 from its plain rules, beside a C++ sieve of the sorted positions. grundy sieves all 10^9 positions,\n"
        "and first looks for a law.",
        [minimax_row("three-heaps", 1000, "three-heaps to 1,000", ["three-heaps", LOSING_HEAPS])],
    ),
    "judge": Group(
        "The contest problems that are not interactive, at their size limits, beside C++ solutions. `chocolate`, `legendre` and\n"
        "`paper` are problem files, whose times include finding and proving the law that the C++ has built in.",
        [judge_row(problem) for problem in contests.INPUTS],
    ),
}
