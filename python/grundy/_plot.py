"""Pictures."""

import os
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from ._errors import InputError


@dataclass(frozen=True)
class Plot:
    """A picture. A notebook shows it."""

    svg: str = field(repr=False)
    png: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .svg or .png file."""
        content = {".svg": self.svg.encode(), ".png": self.png}.get(Path(path).suffix.lower())
        if content is None:
            raise InputError(f"cannot plot to {path}; end the name with .svg or .png")
        Path(path).write_bytes(content)

    def _repr_png_(self) -> bytes:
        return self.png


@dataclass(frozen=True)
class Thermograph(Plot):
    """The stops of a value as it is cooled. A wall is its corners (temperature, value), from -1 up to the mast."""

    mean: Fraction
    temperature: Fraction
    left_wall: list[tuple[Fraction, Fraction]] = field(repr=False)
    right_wall: list[tuple[Fraction, Fraction]] = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg
