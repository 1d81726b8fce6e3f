"""Games in the rules language."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from . import _arguments, _native
from ._arguments import NO_LIMITS, Limits
from ._errors import InputError


class Settings(NamedTuple):
    """The params as text, and the options that change a game."""

    params: dict[str, str]
    misere: bool = False
    first: str | None = None

    def open(self, game: str, limits: Limits = NO_LIMITS) -> _native.RulesGame:
        opened = _native.RulesGame(game, list(self.params.items()), self.misere, limits)
        return opened if self.first is None else opened.with_first_mover(self.first)


def settings(game: str, keywords: Mapping[str, Any]) -> Settings:
    """`misere` and `first` are options, unless the rules have a param of that name."""
    options = {name: keywords[name] for name in ("misere", "first") if name in keywords}
    if options:
        declared = _param_names(game, keywords)
        options = {name: value for name, value in options.items() if name not in declared}
    params = {name: _param(value, name) for name, value in keywords.items() if name not in options}
    return Settings(params, _arguments.flag(options.get("misere", False), "misere"), player(options.get("first")))


def _param(value: object, name: str) -> str:
    return f"@{os.fspath(value)}" if isinstance(value, os.PathLike) else _arguments.expression(value, name)


def _param_names(game: str, keywords: Mapping[str, Any]) -> list[str]:
    # The defaults may break a condition that the given values meet, and the other way round.
    for left_out in ("misere", "first"), ("misere",), ("first",), ():
        try:
            params = {name: _param(value, name) for name, value in keywords.items() if name not in left_out}
            return Settings(params).open(game).param_names()
        except InputError:
            continue
    return []


def player(name: object) -> str | None:
    if name is None or isinstance(name, str):
        return name
    raise InputError(f"first must be the name of a player, not {name!r}")


class RulesGame:
    def __init__(self, game: str, keywords: Mapping[str, Any]) -> None:
        # Pickling and sweeps read the keywords again, which a generator would not survive.
        self.keywords = {
            name: value if value is None or isinstance(value, bool | os.PathLike) else _arguments.plain(value, name)
            for name, value in keywords.items()
        }
        self.settings = settings(game, self.keywords)
        self.native = self.settings.open(game)
        self._by_mover = {None: self.native, self.settings.first: self.native}

    def start(self, positions: Sequence[object], first: object, file: object, header: bool | None) -> tuple[Any, ...]:
        name = player(first)
        if name is not None and name not in self._by_mover:
            self._by_mover[name] = self.native.with_first_mover(name)
        game = self._by_mover[name]
        parts, texts = _arguments.positions(positions, game.field_is_list())
        if file is None:
            if header is not None:
                raise InputError("header speaks of a file; leave it out, or give file")
            return game, parts, texts
        written = [", ".join(_arguments.expression(field, "a position") for field in part) for part in parts]
        return game, [*written, *texts], _arguments.file(file, "file"), header
