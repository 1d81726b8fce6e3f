"""The record of one game, and the file that holds them. A job is a record that has no result yet."""

import hashlib
import json
import os
import time
from pathlib import Path
from typing import Any, TypeAlias, get_args

from .. import _native
from .._arguments import Limits
from .._errors import GrundyError, InputError
from .._results import Status
from .._rules_game import Settings

Record: TypeAlias = dict[str, Any]

# Format 2 adds the options. A reader of format 1 would take such a record for the plain game's, so only a record that
# has an option gets the new number.
FORMAT = 2
_OPTIONS = ("misere", "first", "up_to")


def job_of(game: str, settings: Settings, up_to: int | None) -> Record:
    values = (settings.misere or None, settings.first, up_to)
    options = {name: value for name, value in zip(_OPTIONS, values, strict=True) if value is not None}
    return {"format": FORMAT if options else 1, "game": game, "params": settings.params, **options}


def key(record: Record) -> str:
    return json.dumps([record["game"], record["params"], *map(record.get, _OPTIONS)], sort_keys=True)


def analyse(job: Record, limits: Limits) -> Record:
    started = time.monotonic()
    game = _open(job, limits)
    # The digest is of the text that was analysed, whatever happens to the file meanwhile.
    digest = {"rules_sha256": _digest(game)} if _is_file(job) else {}
    analysis: Record = json.loads(game.sweep_record(([], [], job.get("up_to")), limits))
    quotient = {"quotient": _quotient(analysis)} if game.is_misere() else {}
    return job | digest | analysis | quotient | {"seconds": round(time.monotonic() - started, 3)}


def _quotient(analysis: Record) -> Record | None:
    """The figures of the first quotient among the laws, wherever it stands."""
    keys = ("status", "order", "losing_classes", "preperiod", "period", "up_to")
    return next(({key: law.get(key) for key in keys} for law in analysis["laws"] if law["form"] == "quotient"), None)


def failure(job: Record, error: BaseException) -> Record:
    return job | {"status": "error", "error": {"type": type(error).__name__, "message": str(error)}}


def is_done(record: Record | None, limits: Limits) -> bool:
    """A record of a file counts only if it has the digest of the rules that the file holds now."""
    if record is None or record["status"] not in get_args(Status):
        return False
    if "rules_sha256" not in record:
        return not _is_file(record)
    try:
        return bool(record["rules_sha256"] == _digest(_open(record, limits)))
    except GrundyError:
        return False


def _open(job: Record, limits: Limits) -> _native.RulesGame:
    return Settings(job["params"], job.get("misere", False), job.get("first")).open(job["game"], limits)


def _is_file(job: Record) -> bool:
    return job["game"].endswith(".game") or os.path.isfile(job["game"])


def _digest(game: _native.RulesGame) -> str:
    return hashlib.sha256(game.rules().encode()).hexdigest()


def read(path: Path) -> dict[str, Record]:
    """The records of an earlier run. A last line that a crash cut short is removed."""
    if not path.exists():
        return {}
    content = path.read_bytes()
    try:
        lines = content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8, or name another file") from None
    records: dict[str, Record] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except ValueError:
            if number == len(lines) and '{"format":'.startswith(line[:10]):
                os.truncate(path, len(content) - len(line.encode()))
                return records
            record = None
        _check(record, number, path)
        records[key(record)] = record
    if lines[-1].strip():
        with path.open("ab") as file:
            file.write(b"\n")
    return records


def _check(record: Any, number: int, path: Path) -> None:
    fields = record if isinstance(record, dict) else {}
    version = fields.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"line {number} of {path} has format {version}; upgrade grundy to read it", number)
    types = {"game": str, "params": dict, "status": str}
    if version not in (1, FORMAT) or not all(isinstance(fields.get(name), kind) for name, kind in types.items()):
        raise InputError(
            f"line {number} of {path} is not a record of a sweep, which is one JSON object with the number `format`, "
            "`game`, `params` and `status`; remove the line, or name another file",
            number,
        )
