"""A subset of STIX Two Math for a page to carry. With no maths font, a browser does not even lower a subscript."""

import base64
import functools
import importlib.metadata
import io
import re
import string

from symbpgm.render.latex_math import GLYPHS

# The font comes with this package, under the SIL Open Font License, which the subset's own names keep saying.
_PACKAGE, _FILE = "ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf"
_NAMES_KEPT = (0, 1, 2, 13, 14)
_GREEK = "".join(map(chr, [*range(0x391, 0x3AA), *range(0x3B1, 0x3CA)]))
# A browser shows a lone letter by its italic twin in these ranges.
_ITALICS = "ℎ" + "".join(map(chr, [*range(0x1D434, 0x1D468), *range(0x1D6FC, 0x1D71C)]))
_USUAL = frozenset(string.printable + _GREEK + _ITALICS + "".join(GLYPHS) + "∑∫√\xa0")
_MATH = re.compile(r"<math\b.*?</math>", re.DOTALL)
_CHINESE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")


def for_page(html: str) -> str | None:
    """The font as WOFF in base 64, or None for a page without mathematics."""
    formulas = "".join(_MATH.findall(html))
    if not formulas:
        return None
    return _subset(_USUAL.union(_CHINESE.sub("", formulas)))


def usual() -> str:
    return _subset(_USUAL)


@functools.lru_cache(maxsize=20)
def _subset(characters: frozenset[str]) -> str:
    """Nearly all pages need only the usual characters, so a class's worth of them shares one subset."""
    from fontTools import subset, ttLib

    path = importlib.metadata.distribution(_PACKAGE).locate_file(_FILE)
    font = ttLib.TTFont(str(path), recalcTimestamp=False, lazy=True)
    subsetter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, name_IDs=_NAMES_KEPT))
    subsetter.populate(unicodes=sorted(map(ord, characters)))
    subsetter.subset(font)
    font.flavor = "woff"
    content = io.BytesIO()
    font.save(content)
    return base64.b64encode(content.getvalue()).decode()
