"""An answer that is some assignments in order, and the pictures of assignments that are images."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import sympy

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.answers.best import Best
from symbpgm.answers.plain import says_nothing
from symbpgm.answers.several import pieces
from symbpgm.document.blocks import Block, Inline, Paragraph, table
from symbpgm.document.figures import Images
from symbpgm.exact.rounding import Rounding
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import read_pattern
from symbpgm.notation.parser import Parser
from symbpgm.support.wording import say

Shades = Mapping[str, Fraction]
_MOST_IMAGES = 8


def shades(states: Mapping[str, str]) -> Shades:
    return {name: Fraction(state == "1") for name, state in states.items()}


def images(model: Model, labelled: Sequence[tuple[tree.Node, Shades]], caption: Inline = None) -> list[Block]:
    """Pictures, where the visible variables are on or off and their positions fill a grid."""
    places = {model.positions.get(name): name for name in model.visible}
    are_on_or_off = all(set(model.variables[name]) in ({"0", "1"}, {"-1", "1"}) for name in model.visible)
    if None in places or not are_on_or_off or not labelled:
        return []
    xs = sorted({place[0] for place in places if place})
    ys = sorted({place[1] for place in places if place}, reverse=True)
    fill_a_grid = len(xs) * len(ys) == len(places) == len(model.visible)
    if len(xs) < 2 or len(ys) < 2 or not fill_a_grid:
        return []
    labels = []
    grids = []
    for label, pixels in labelled[:_MOST_IMAGES]:
        labels.append(label)
        grids.append(tuple(tuple(pixels.get(places[x, y]) for x in xs) for y in ys))
    return [Images(caption, tuple(labels), tuple(grids))]


@dataclass(frozen=True)
class Samples(Answer):
    model: Model
    samples: Sequence[Mapping[str, str]]
    evidence: Mapping[str, str]
    start: Mapping[str, str] | None = None
    """Where they are the states of a chain, the one before them, which a student may list too."""

    @property
    def value(self) -> list[dict[str, str]]:
        return [dict(each) for each in self.samples]

    def data(self) -> object:
        return self.value

    def blocks(self) -> Iterable[Block]:
        if not self.samples:
            return [Paragraph(say("none-kept"))]
        if len(self.model.variables) > 12:
            return [Paragraph(tree.events_of(each)) for each in self.samples]
        return [table(map(tree.Var, self.model.variables), (map(tree.State, each.values()) for each in self.samples))]

    def figures(self) -> Iterable[Block]:
        return images(self.model, [(tree.Number(str(i)), shades(each)) for i, each in enumerate(self.samples, 1)])

    def read(self, source: str) -> list[Mapping[str, str]]:
        parser = Parser(source, self.model.vocabulary)
        if says_nothing(parser):
            return []
        lines = pieces(re.sub(r"(?<=[)\]}])\s*(?:,|->|→)\s*(?=[(\[{])", ";", parser.text), ";\n")
        return [self._read_one(line) for line in lines]

    def _read_one(self, text: str) -> Mapping[str, str]:
        """With or without the variables that are observed."""
        everything = list(self.model.variables)
        parser = Parser(text, self.model.vocabulary)
        pattern = read_pattern(parser, everything)
        if pattern and parser.done() and len(pattern) == len(everything):
            return pattern
        free = [name for name in everything if name not in self.evidence]
        has_everything = len(pieces(text.strip().strip("()[]{}<>"), ",")) == len(everything)
        names = everything if has_everything or not free else free
        # A sample is written as a most probable assignment is.
        written = Best(self.model, [dict.fromkeys(names, "")], sympy.S.Zero).read(text)
        return {**self.evidence, **written.options[0]}

    def judge(self, given: Sequence[Mapping[str, str]], rounding: Rounding) -> Judgement:
        if len(given) == len(self.samples) + 1 and given[0] == self.start:
            given = given[1:]
        for number, (theirs, ours) in enumerate(zip(given, self.samples, strict=False), 1):
            if wrong := [name for name in ours if theirs[name] != ours[name]]:
                return incorrect(say("wrong-draw", number=number, variable=tree.Var(wrong[0])))
        return CORRECT if len(given) == len(self.samples) else incorrect(say("wrong-sample-count"))
