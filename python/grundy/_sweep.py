"""Analysing a family of games on many workers, with results that survive a crash."""

import contextlib
import itertools
import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, TypeAlias

from . import _arguments, _native
from ._errors import InputError
from ._game import Game

Record: TypeAlias = dict[str, Any]
Member: TypeAlias = str | os.PathLike[str] | tuple[str, Mapping[str, Any]] | Game

FORMAT = 1

# Enough to keep a large cluster busy, and few enough that an interrupted sweep leaves little queued.
_IN_FLIGHT = 512


def octal_codes(digits: int) -> list[str]:
    """Every octal code `0.d...` of this many digits, those that end in zeros included, but not the game with no moves."""
    return ["0." + "".join(code) for code in itertools.product("01234567", repeat=digits)][1:]


def sweep(
    games: Iterable[Member],
    output: str | os.PathLike[str] | None = None,
    *,
    executor: Any = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
) -> list[Record]:
    """Analyses each game, and returns one record a game, in order.

    A game is what `Game` takes, a pair of that and its params, or a `Game`. `executor` is any
    `concurrent.futures.Executor` or a Dask `Client`; the default is a thread for each core. The limits are for each game.

    Each record is appended to the JSON Lines file `output` as it arrives, and a rerun skips the games that are there.
    A game that fails gets the status `error`, stops no other, and is tried again by a rerun.
    """
    limits = _arguments.limits(time_limit, memory_limit, threads=1)
    jobs = [_job(game) for game in games]
    records = _read(Path(output)) if output is not None else {}
    open_jobs = {_key(job): job for job in jobs if records.get(_key(job), {"status": "error"})["status"] == "error"}
    with contextlib.ExitStack() as stack:
        if executor is None:
            executor = ThreadPoolExecutor(os.cpu_count())
            stack.callback(executor.shutdown, wait=False, cancel_futures=True)
        elif hasattr(executor, "get_executor"):
            executor = executor.get_executor(pure=False)
        log = stack.enter_context(open(output, "a", encoding="utf-8")) if output is not None else None
        for record in _results(executor, iter(open_jobs.values()), limits):
            records[_key(record)] = record
            if log:
                print(json.dumps(record), file=log, flush=True)
    return [records[_key(job)] for job in jobs]


def _job(member: Member) -> Record:
    if isinstance(member, Game):
        game, params = member._game, member._params
    elif isinstance(member, tuple):
        game, params = member[0], dict(member[1])
    else:
        game, params = os.fspath(member), {}
    if callable(game):
        raise InputError("a sweep needs games in the rules language, not functions")
    texts = {name: _arguments.expression(value, name) for name, value in sorted(params.items())}
    return {"format": FORMAT, "game": os.fspath(game), "params": texts}


def _key(record: Record) -> str:
    return json.dumps([record["game"], record["params"]], sort_keys=True)


def _analyse(job: Record, limits: _arguments.Limits) -> Record:
    started = time.monotonic()
    game = _native.RulesGame(job["game"], list(job["params"].items()), limits)
    analysis: Record = json.loads(game.analyze([], limits)[0])
    return job | analysis | {"seconds": round(time.monotonic() - started, 3)}


def _failure(job: Record, error: BaseException) -> Record:
    return job | {"status": "error", "error": {"type": type(error).__name__, "message": str(error)}}


def _results(executor: Executor, jobs: Iterator[Record], limits: _arguments.Limits) -> Iterator[Record]:
    running: dict[Future[Record], Record] = {}
    try:
        while True:
            for job in jobs:
                try:
                    running[executor.submit(_analyse, job, limits)] = job
                except Exception as error:
                    yield _failure(job, error)
                if len(running) == _IN_FLIGHT:
                    break
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job = running.pop(future)
                raised = RuntimeError("cancelled") if future.cancelled() else future.exception()
                yield future.result() if raised is None else _failure(job, raised)
    finally:
        for future in running:
            future.cancel()


def _read(path: Path) -> dict[str, Record]:
    """The records of an earlier run. A last line that a crash cut short is removed."""
    if not path.exists():
        return {}
    content = path.read_bytes()
    lines = content.removeprefix(b"\xef\xbb\xbf").split(b"\n")
    records = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            version, _ = record["format"], record["status"]
            records[_key(record)] = record
        except (ValueError, KeyError, TypeError):
            if number == len(lines) and b'{"format":'.startswith(line[:10]):
                os.truncate(path, len(content) - len(line))
                return records
            raise InputError(f"line {number} of {path} is not a record of a sweep; name another file", number) from None
        if version != FORMAT:
            raise InputError(f"line {number} of {path} has format {version}; upgrade grundy to read it", number)
    if lines[-1].strip():
        with path.open("ab") as file:
            file.write(b"\n")
    return records
