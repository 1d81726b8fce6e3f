"""Building and timing the programs. What is built is kept under target/bench."""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
BUILT = TARGET / "bench"

# These peers are under the GPL, so they are only ever run as separate programs.
PEERS = {"ogsolve": ["--version", "0.0.7"], "igsolve": ["--version", "0.1.2", "--locked"]}
# So is this one, which is under the AGPL.
CGT_TOOLS = ["cgt-py==0.11.0", "anywidget"]

TIME_LIMIT = 300
BUILD_TIME_LIMIT = 3600
# A program is not run again once it has taken this many seconds in all.
ENOUGH_SECONDS = 4
SHORTEST_SECONDS = 0.001
RSS_PER_MEBIBYTE = 2**20 if sys.platform == "darwin" else 2**10

Command = list[str]


class BenchError(Exception):
    """A program could not be built, failed, or gave another answer than its peer."""


@dataclass(frozen=True)
class Run:
    seconds: float
    clock_seconds: float
    mebibytes: float
    output: str


def build(command: Command) -> None:
    print("$", *command, file=sys.stderr)
    try:
        subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise BenchError(f"`{command[0]}` failed: {error}") from error


def build_grundy() -> Path:
    build(["cargo", "build", "--release", "-p", "grundy-cli"])
    return TARGET / "release" / "grundy"


def time_a_clean_build() -> Run:
    build(["cargo", "fetch", "--locked"])
    with tempfile.TemporaryDirectory() as target:
        manifest = str(ROOT / "Cargo.toml")
        command = ["cargo", "build", "--release", "--quiet", "--manifest-path", manifest, "--target-dir", target]
        return run(command, time_limit=BUILD_TIME_LIMIT)


def input_file(name: str) -> Path:
    (BUILT / "inputs").mkdir(parents=True, exist_ok=True)
    return BUILT / "inputs" / name


def baseline(name: str, optimise: str = "-O2") -> str:
    """Compiles a C++ baseline for this very processor, unless that is done."""
    source, binary = BENCH / "baselines" / f"{name}.cpp", BUILT / "baselines" / name
    if not binary.exists() or binary.stat().st_mtime < source.stat().st_mtime:
        binary.parent.mkdir(parents=True, exist_ok=True)
        build([os.environ.get("CXX", "g++"), "-std=c++17", optimise, "-march=native", "-o", str(binary), str(source)])
    return str(binary)


def peer(name: str) -> str:
    """Finds a peer on the PATH, or else installs it under target/bench."""
    installed = BUILT / "bin" / name
    if found := shutil.which(name):
        return found
    if not installed.exists():
        build(["cargo", "install", name, *PEERS[name], "--root", str(BUILT)])
    return str(installed)


def python_with_cgt_tools() -> str:
    """This Python if it has cgt-tools, and else that of an environment under target/bench."""
    environment = BUILT / "cgt-tools"
    python, installed = str(environment / "bin" / "python"), environment / "installed"
    if find_spec("cgt_py"):
        return sys.executable
    if not installed.exists():
        build([sys.executable, "-m", "venv", str(environment)])
        build([python, "-m", "pip", "install", "--quiet", *CGT_TOOLS])
        installed.touch()
    return python


def own_mebibytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / RSS_PER_MEBIBYTE


def run(command: Command, stdin: Path | None = None, time_limit: int = TIME_LIMIT) -> Run:
    """Runs a program once. Its memory includes the few MiB that it inherits from this script."""
    with open(stdin or os.devnull, "rb") as source, tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=output)
        watchdog = threading.Timer(time_limit, process.kill)
        watchdog.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            watchdog.cancel()
        clock_seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise BenchError(f"`{' '.join(command)}` ended with status {process.returncode}")
        output.seek(0)
        mebibytes = usage.ru_maxrss / RSS_PER_MEBIBYTE
        seconds = max(usage.ru_utime + usage.ru_stime, SHORTEST_SECONDS)
        return Run(seconds, clock_seconds, mebibytes, output.read().decode())


def race(commands: list[tuple[Command, Path | None]], most_runs: int, by_the_clock: bool = False) -> list[Run]:
    """The best run of each program on its input. They take turns, so that a busy spell affects them alike."""
    results: list[list[Run]] = [[] for _ in commands]
    for _ in range(most_runs):
        for (command, stdin), runs in zip(commands, results, strict=True):
            if sum(done.seconds for done in runs) < ENOUGH_SECONDS:
                runs.append(run(command, stdin))
    return [min(runs, key=lambda done: done.clock_seconds if by_the_clock else done.seconds) for runs in results]
