"""Pictures as data: what is in them, and not where it goes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from symbpgm.document.blocks import Block, Inline
from symbpgm.notation.tree import Node

Shape = Literal["variable", "factor", "cluster", "utility"]
Highlight = Literal["", "observed", "asked", "blocker", "gone", "hidden"]
Stroke = Literal["", "added", "trail"]


@dataclass(frozen=True)
class Vertex:
    name: str
    label: Node
    shape: Shape = "variable"
    marks: frozenset[Highlight] = frozenset()


@dataclass(frozen=True)
class DrawnEdge:
    tail: str
    head: str
    directed: bool = False
    stroke: Stroke = ""
    label: Node | None = None


@dataclass(frozen=True)
class Frame:
    """The graph that decides the positions. Pictures that share one keep their nodes in place."""

    vertices: tuple[Vertex, ...]
    edges: tuple[DrawnEdge, ...]
    positions: Mapping[str, tuple[Fraction, Fraction]] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Figure(Block):
    caption: Inline


@dataclass(frozen=True)
class Diagram(Figure):
    vertices: tuple[Vertex, ...]
    edges: tuple[DrawnEdge, ...]
    frame: Frame | None = None
    plates: tuple[tuple[Node, tuple[str, ...]], ...] = ()
    """Each box's label, with the nodes that it holds."""
    before: "Diagram | None" = None
    """The graph that it comes from, which is drawn on its left."""


@dataclass(frozen=True)
class Bars(Figure):
    labels: tuple[Node, ...]
    heights: tuple[Fraction, ...]
    are_counts: bool = False


@dataclass(frozen=True)
class Series:
    label: Node
    points: tuple[tuple[Fraction, Fraction], ...]


@dataclass(frozen=True)
class Curves(Figure):
    across: Node
    series: tuple[Series, ...]


@dataclass(frozen=True)
class Images(Figure):
    """Small pictures side by side, each as rows of shades from 0 (white) to 1 (black), or None where unknown."""

    labels: tuple[Node, ...]
    images: tuple[tuple[tuple[Fraction | None, ...], ...], ...]
