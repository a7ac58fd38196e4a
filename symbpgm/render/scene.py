"""A figure as shapes at coordinates, which SVG, TikZ and Typst all draw alike. Units are points, with y downwards."""

from dataclasses import dataclass, field, replace
from typing import Literal

from rich.cells import cell_len

from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node

Spot = tuple[float, float]
INK = "1a1a1a"
FAINT = "9a9a9a"
ACCENT = "b4400f"
SHADE = "c9c9c9"
PAPER = "ffffff"
FONT = 11.0


@dataclass(frozen=True)
class Pen:
    colour: str = INK
    width: float = 0.8
    dash: tuple[float, ...] = ()


@dataclass(frozen=True)
class Path:
    points: tuple[Spot, ...]
    pen: Pen | None = Pen()
    fill: str | None = None
    """A path with a fill is closed."""


@dataclass(frozen=True)
class Box:
    """A rectangle around its centre. With corners of half its height it is a circle or a pill."""

    centre: Spot
    size: Spot
    corner: float = 0
    pen: Pen | None = Pen()
    fill: str = PAPER


@dataclass(frozen=True)
class Label:
    at: Spot
    formula: Node
    anchor: Literal["start", "middle", "end"] = "middle"
    size: float = FONT
    colour: str = INK


@dataclass
class Scene:
    width: float
    height: float
    items: list[Path | Box | Label] = field(default_factory=list)

    def add(self, *items: Path | Box | Label) -> None:
        self.items += items


def side_by_side(left: Scene, right: Scene, gap: float = 24) -> Scene:
    def moved(spot: Spot) -> Spot:
        return spot[0] + left.width + gap, spot[1]

    both = Scene(left.width + gap + right.width, max(left.height, right.height), list(left.items))
    for item in right.items:
        match item:
            case Path():
                both.add(replace(item, points=tuple(map(moved, item.points))))
            case Box():
                both.add(replace(item, centre=moved(item.centre)))
            case Label():
                both.add(replace(item, at=moved(item.at)))
    return both


def text_width(formula: Node, size: float = FONT) -> float:
    plain = text(formula)
    narrow = sum(character in "₀₁₂₃₄₅₆₇₈₉ ,()|'." for character in plain)
    return size * (0.56 * cell_len(plain) + 0.2 * sum(map(str.isupper, plain)) - 0.2 * narrow)


def short(number: float) -> str:
    """With two decimals at most. Adding 0.0 takes the sign off -0.0."""
    return f"{number + 0.0:.2f}".rstrip("0").rstrip(".")
