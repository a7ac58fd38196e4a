"""Bars, curves and small images. Their numbers only place ink, so floats serve."""

import math
from fractions import Fraction

from symbpgm.document.figures import Bars, Curves, Diagram, Figure, Images
from symbpgm.exact.numbers import decimal, rounded
from symbpgm.notation.tree import State
from symbpgm.render import diagrams
from symbpgm.render.scene import ACCENT, FAINT, INK, SHADE, Box, Label, Path, Pen, Scene, text_width

_SMALL = 9.5
_LINES = (Pen(INK, 1.4), Pen(ACCENT, 1.4, (5, 3)), Pen("1f5fa8", 1.4, (1.2, 2.2)), Pen("2d7a3a", 1.4, (7, 2, 1.2, 2)))


def scene_of(figure: Figure) -> Scene:
    match figure:
        case Diagram():
            return diagrams.draw(figure)
        case Bars():
            return _bars(figure)
        case Curves():
            return _curves(figure)
    assert isinstance(figure, Images)
    return _images(figure)


def _bars(figure: Bars) -> Scene:
    left = max(text_width(label, _SMALL) for label in figure.labels) + 16
    longest_bar = 150.0
    row = 17.0
    most = max(figure.heights) or Fraction(1)
    scene = Scene(left + longest_bar + 62, row * len(figure.labels) + 8)
    for index, (label, height) in enumerate(zip(figure.labels, figure.heights, strict=True)):
        y = 4 + row * (index + 0.5)
        bar = longest_bar * float(max(height, Fraction(0)) / most)
        amount = str(height) if figure.are_counts else rounded(height, 3)
        scene.add(Label((left - 5, y), label, "end", _SMALL))
        scene.add(Box((left + bar / 2, y), (bar, row - 6), 0, Pen(width=0.5), SHADE))
        scene.add(Label((left + bar + 5, y), State(amount), "start", _SMALL))
    scene.add(Path(((left, 2), (left, scene.height - 2))))
    return scene


def _ticks(low: Fraction, high: Fraction) -> list[Fraction]:
    """A few marks that cover the range, in steps of 1, 2 or 5 times a power of ten."""
    span = high - low or Fraction(1)
    unit = Fraction(10) ** math.floor(math.log10(span / 4))
    step = next(unit * factor for factor in (1, 2, 5, 10) if span / (unit * factor) <= 6)
    return [step * count for count in range(math.floor(low / step), math.ceil((low + span) / step) + 1)]


def _tick_label(tick: Fraction) -> State:
    digits = decimal(tick) or "0"
    return State(digits if len(digits) < 8 else rounded(tick, 2))


def _curves(figure: Curves) -> Scene:
    xs = [x for series in figure.series for x, _ in series.points]
    ys = [y for series in figure.series for _, y in series.points]
    lowest = min(Fraction(0), *ys)
    highest = max(Fraction(0), *ys) or Fraction(1, 10**6)
    across = _ticks(min(xs), max(xs))
    up = _ticks(lowest, highest)
    wide, high = 220.0, 130.0
    left = max(text_width(_tick_label(tick), _SMALL) for tick in up) + 12
    top = 8.0
    right, bottom = left + wide, top + high
    legend = max(text_width(series.label, _SMALL) for series in figure.series) + 40
    scene = Scene(left + max(wide + 16, legend), bottom + 36 + 14 * len(figure.series))

    def place(x: Fraction, y: Fraction) -> tuple[float, float]:
        share_across = (x - across[0]) / (across[-1] - across[0])
        share_down = (up[-1] - y) / (up[-1] - up[0])
        return left + wide * float(share_across), top + high * float(share_down)

    for tick in up:
        _, y = place(across[0], tick)
        scene.add(Path(((left, y), (right, y)), Pen(SHADE, 0.4)))
        scene.add(Label((left - 5, y), _tick_label(tick), "end", _SMALL))
    for tick in across:
        x, _ = place(tick, up[0])
        scene.add(Path(((x, bottom), (x, bottom + 3))))
        scene.add(Label((x, bottom + 11), _tick_label(tick), size=_SMALL))
    scene.add(Path(((left, top), (left, bottom), (right, bottom))))
    scene.add(Label((left + wide / 2, bottom + 24), figure.across))
    for index, series in enumerate(figure.series):
        pen = _LINES[index % len(_LINES)]
        y = bottom + 40 + 14 * index
        scene.add(Path(tuple(place(*point) for point in series.points), pen))
        scene.add(Path(((left, y), (left + 24, y)), pen), Label((left + 30, y), series.label, "start", _SMALL))
    return scene


def _images(figure: Images) -> Scene:
    pixel = 16.0
    first = figure.images[0]
    rows, columns = len(first), len(first[0])
    pitch = max(pixel * columns, *(text_width(label, _SMALL) for label in figure.labels)) + 18
    scene = Scene(pitch * len(figure.images), pixel * rows + 24)
    for index, (label, image) in enumerate(zip(figure.labels, figure.images, strict=True)):
        middle = pitch * (index + 0.5)
        for r, row in enumerate(image):
            for c, shade in enumerate(row):
                centre = (middle + pixel * (c + 0.5 - columns / 2), 2 + pixel * (r + 0.5))
                grey = f"{255 - round(230 * (shade or 0)):02x}"
                scene.add(Box(centre, (pixel, pixel), 0, Pen(FAINT, 0.5), fill=grey * 3))
                if shade is None:
                    scene.add(Label(centre, State("?"), size=_SMALL))
        scene.add(Label((middle, pixel * rows + 14), label, size=_SMALL))
    return scene
