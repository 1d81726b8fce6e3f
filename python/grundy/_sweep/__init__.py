"""Analysing a family of games on many workers, with results that survive a crash."""

import contextlib
import itertools
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from .. import _arguments
from .._errors import InputError
from .._game import Game
from .._rules_game import settings
from .dispatch import results
from .records import Record, is_done, job_of, key, read

Member: TypeAlias = str | os.PathLike[str] | tuple[str, Mapping[str, Any]] | Game


def octal_codes(digits: int) -> list[str]:
    """Every octal code `0.d...` of this many digits, those that end in zeros included, but not the game with no moves."""
    return ["0." + "".join(code) for code in itertools.product("01234567", repeat=digits)][1:]


def sweep(
    games: Iterable[Member],
    output: str | os.PathLike[str] | None = None,
    *,
    misere: bool = False,
    up_to: int | None = None,
    executor: Any = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
) -> list[Record]:
    """Analyses each game, and returns one record a game, in order.

    A game is what `Game` takes, a pair of that and its params, or a `Game`. `executor` is any
    `concurrent.futures.Executor` or a Dask `Client`; by default one game runs on each core that this process may use.
    The limits are for each game. Without `memory_limit`, the games that run at once share the free memory evenly.

    With `misere`, whoever cannot move wins every game, and each record has its `quotient`. `up_to` then asks only for
    the quotient of the heaps up to that size.

    Each record is appended to the JSON Lines file `output` as it arrives, and a rerun skips the games that are there,
    unless their file of rules has changed. A game that fails gets the status `error`, stops no other, and is tried
    again by a rerun.
    """
    if isinstance(games, str | bytes | os.PathLike | Mapping):
        raise InputError(f"games must be a list of games or of pairs (game, params), not a {type(games).__name__}")
    limits = _arguments.limits(time_limit, memory_limit, threads=1)
    last = None if up_to is None else _arguments.natural(up_to, "up_to")
    jobs = [_job(game, _arguments.flag(misere, "misere"), last) for game in games]
    records = read(Path(output)) if output is not None else {}
    open_jobs = {key(job): job for job in jobs if not is_done(records.get(key(job)), limits)}
    with contextlib.ExitStack() as stack:
        log = stack.enter_context(open(output, "a", encoding="utf-8")) if output is not None else None
        for record in stack.enter_context(contextlib.closing(results(executor, list(open_jobs.values()), limits))):
            records[key(record)] = record
            if log:
                print(json.dumps(record), file=log, flush=True)
    return [records[key(job)] for job in jobs]


def _job(member: Member, misere: bool, up_to: int | None) -> Record:
    game: object
    if isinstance(member, Game):
        game, params = member._game, member._params
    elif isinstance(member, tuple):
        game, params = member[0], dict(member[1])
    else:
        game, params = member, {}
    if callable(game):
        raise InputError("a sweep needs games in the rules language, not functions")
    if not isinstance(game, str | os.PathLike):
        raise InputError(f"a game of a sweep is text, a path, a tuple (game, params) or a Game, not {member!r}")
    given = settings(os.fspath(game), dict(sorted(params.items())))
    return job_of(os.fspath(game), given._replace(misere=misere or given.misere), up_to)
