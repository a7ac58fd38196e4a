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
    left, length, row = max(text_width(label, _SMALL) for label in figure.labels) + 16, 150.0, 17.0
    scene, most = Scene(left + length + 62, row * len(figure.labels) + 8), max(figure.heights) or Fraction(1)
    for index, (label, height) in enumerate(zip(figure.labels, figure.heights, strict=True)):
        y, reach = 4 + row * (index + 0.5), length * float(max(height, Fraction(0)) / most)
        scene.add(
            Label((left - 5, y), label, "end", _SMALL),
            Box((left + reach / 2, y), (reach, row - 6), 0, Pen(width=0.5), SHADE),
        )
        scene.add(
            Label(
                (left + reach + 5, y), State(str(height) if figure.are_counts else rounded(height, 3)), "start", _SMALL
            )
        )
    scene.add(Path(((left, 2), (left, scene.height - 2))))
    return scene


def _ticks(low: Fraction, high: Fraction) -> list[Fraction]:
    span = high - low or Fraction(1)
    unit = Fraction(10) ** math.floor(math.log10(span / 4))
    step = next(unit * factor for factor in (1, 2, 5, 10) if span / (unit * factor) <= 6)
    return [step * count for count in range(math.floor(low / step), math.ceil((low + span) / step) + 1)]


def _curves(figure: Curves) -> Scene:
    xs, ys = ([point[axis] for series in figure.series for point in series.points] for axis in (0, 1))
    across, up = _ticks(min(xs), max(xs)), _ticks(min(Fraction(0), *ys), max(Fraction(0), *ys) or Fraction(1, 10**6))
    names = [
        [State(text if len(text := decimal(tick) or "0") < 8 else rounded(tick, 2)) for tick in ticks]
        for ticks in (across, up)
    ]
    left, top, wide, high = max(text_width(name, _SMALL) for name in names[1]) + 12, 8.0, 220.0, 130.0
    legend = max(text_width(series.label, _SMALL) for series in figure.series) + 40
    scene = Scene(left + max(wide + 16, legend), top + high + 36 + 14 * len(figure.series))

    def place(x: Fraction, y: Fraction) -> tuple[float, float]:
        return left + wide * float((x - across[0]) / (across[-1] - across[0])), top + high * float(
            (up[-1] - y) / (up[-1] - up[0])
        )

    for tick, name in zip(up, names[1], strict=True):
        y = place(across[0], tick)[1]
        scene.add(Path(((left, y), (left + wide, y)), Pen(SHADE, 0.4)), Label((left - 5, y), name, "end", _SMALL))
    for tick, name in zip(across, names[0], strict=True):
        x = place(tick, up[0])[0]
        scene.add(Path(((x, top + high), (x, top + high + 3))), Label((x, top + high + 11), name, size=_SMALL))
    scene.add(
        Path(((left, top), (left, top + high), (left + wide, top + high))),
        Label((left + wide / 2, top + high + 24), figure.across),
    )
    for index, series in enumerate(figure.series):
        pen, y = _LINES[index % len(_LINES)], top + high + 40 + 14 * index
        scene.add(Path(tuple(place(*point) for point in series.points), pen))
        scene.add(Path(((left, y), (left + 24, y)), pen), Label((left + 30, y), series.label, "start", _SMALL))
    return scene


def _images(figure: Images) -> Scene:
    pixel, rows, columns = 16.0, len(figure.images[0]), len(figure.images[0][0])
    pitch = max(pixel * columns, *(text_width(label, _SMALL) for label in figure.labels)) + 18
    scene = Scene(pitch * len(figure.images), pixel * rows + 24)
    for index, (label, image) in enumerate(zip(figure.labels, figure.images, strict=True)):
        middle = pitch * (index + 0.5)
        for r, row in enumerate(image):
            for c, shade in enumerate(row):
                centre = (middle + pixel * (c + 0.5 - columns / 2), 2 + pixel * (r + 0.5))
                scene.add(Box(centre, (pixel, pixel), 0, Pen(FAINT, 0.5), f"{255 - round(230 * (shade or 0)):02x}" * 3))
                scene.add(*[Label(centre, State("?"), size=_SMALL)] * (shade is None))
        scene.add(Label((middle, pixel * rows + 14), label, size=_SMALL))
    return scene
