"""The picture of an answer."""

import json

from . import _native
from ._certificate import Certificate, FilePath
from ._sources import Source
from ._watch import Watch


class Plot:
    """A picture, which a notebook shows by itself. `svg` is its text."""

    def __init__(self, svg: str) -> None:
        self.svg = svg

    def save(self, path: FilePath) -> None:
        """Writes an SVG file, whole or not at all."""
        if not str(path).lower().endswith(".svg"):
            raise ValueError(f"a plot is SVG, so its file must end in .svg, unlike {str(path)!r}")
        _native.save(path, self.svg.encode())

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<Plot: call .save('name.svg'), or show it in a notebook>"


def draw(source: Source, certificate: Certificate, status: str, value: float, gap: float | None) -> Plot:
    return Plot(_native.draw(source, certificate._proof, json.dumps([status, value, gap]), Watch()))
