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


def shades(states: Mapping[str, str]) -> Shades:
    return {name: Fraction(state == "1") for name, state in states.items()}


def images(model: Model, labelled: Sequence[tuple[tree.Node, Shades]], caption: Inline = None) -> list[Block]:
    """Pictures, where the visible variables are on or off and their positions fill a grid."""
    places = {model.positions.get(name): name for name in model.visible}
    if None in places or not all(set(model.variables[name]) in ({"0", "1"}, {"-1", "1"}) for name in model.visible):
        return []
    xs, ys = (sorted({place[axis] for place in places if place}) for axis in (0, 1))
    if min(len(xs), len(ys)) < 2 or len(xs) * len(ys) != len(model.visible) or len(places) < len(model.visible):
        return []
    grids = (tuple(tuple(each.get(places[x, y]) for x in xs) for y in ys[::-1]) for _, each in labelled[:8])
    return [Images(caption, tuple(label for label, _ in labelled[:8]), tuple(grids))] if labelled else []


@dataclass(frozen=True)
class Samples(Answer):
    model: Model
    samples: Sequence[Mapping[str, str]]
    evidence: Mapping[str, str]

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
        lines = pieces(re.sub(r"(?<=[)\]}])\s*,\s*(?=[(\[{])", ";", parser.text), ";\n")
        return [self._read_one(line) for line in lines]

    def _read_one(self, text: str) -> Mapping[str, str]:
        """With or without the variables that are observed."""
        everything, parser = list(self.model.variables), Parser(text, self.model.vocabulary)
        if (pattern := read_pattern(parser, everything)) and parser.done() and len(pattern) == len(everything):
            return pattern
        free = [name for name in everything if name not in self.evidence]
        names = (
            everything if len(pieces(text.strip().strip("()[]{}<>"), ",")) == len(everything) else free or everything
        )
        return {**self.evidence, **Best(self.model, [dict.fromkeys(names, "")], sympy.S.Zero).read(text).options[0]}

    def judge(self, given: Sequence[Mapping[str, str]], rounding: Rounding) -> Judgement:
        for number, (theirs, ours) in enumerate(zip(given, self.samples, strict=False), 1):
            if wrong := [name for name in ours if theirs[name] != ours[name]]:
                return incorrect(say("wrong-draw", number=number, variable=tree.Var(wrong[0])))
        return CORRECT if len(given) == len(self.samples) else incorrect(say("wrong-sample-count"))
