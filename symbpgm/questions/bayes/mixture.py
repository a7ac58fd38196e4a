"""`em(x=(1, 2, 6); steps=2)`: EM for a mixture of normals, from the model's own numbers."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from symbpgm.answers.base import Answer
from symbpgm.answers.named import Derived
from symbpgm.answers.plain import Stated
from symbpgm.answers.several import Several
from symbpgm.document.blocks import Block, Inline, Paragraph, step, table
from symbpgm.exact.numbers import fraction, rational, rounded
from symbpgm.learning import mixtures
from symbpgm.learning.mixtures import Component, Mixture, Points, Shares
from symbpgm.model.conditionals import NormalConditional
from symbpgm.model.kinds import Symbols
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.fits import IsMixtureStep
from symbpgm.proof.steps import Claim
from symbpgm.questions.bayes import evidence
from symbpgm.questions.bayes.observed import OnObservations
from symbpgm.questions.folding import MOST_ROWS, first_shown
from symbpgm.questions.question import Mistake, Setup, given_text
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning
from symbpgm.support.wording import say

_STEPS = re.compile(r";?\s*steps\s*=\s*([1-9][0-9]{0,8})")
_LETTERS = ("pi", "mu", "v")
_WORKED_STEPS = 2
_CELLS_PER_DENSITY = 1_000


def _close(value: Fraction) -> Node:
    digits = tree.Number(rounded(abs(value), 5))
    return tree.Negative(digits) if value < 0 else digits


@dataclass(frozen=True)
class MixtureEm(OnObservations):
    """The answer has pi1, mu1 and v1 for the weight, mean and variance of the first component, and so on."""

    steps: int = 1

    names = ("em",)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        events: tuple[Node, ...] = ()
        with evidence.reading_plates(parser, setup.model) as reader:
            is_open = reader.take("(")
            steps = reader.match(_STEPS) if is_open else None
            if is_open and not steps and not reader.peek(")"):
                reader.take("|")
                events = reader.events()
                steps = reader.match(_STEPS)
            if is_open:
                reader.expect(")")
        if not setup.model.plates or not all(isinstance(each, evidence.Column) for each in events):
            raise SymbpgmError(
                "em is for a mixture of normals in a plate, as in em(x=(1, 2, 6); steps=2). For tables, ask fit."
            )
        return cls(setup, evidence.observations(setup, events), int(steps[1]) if steps else 1)

    def validate(self) -> None:
        if len(self.seen.numeric) != 1 or len(self.seen.repeated) != 1 or not self.seen.counts:
            raise SymbpgmError("em needs the values of one variable, as in em(x=(1, 2, 6)), or --data FILE.csv.")
        cells = self.steps * len(self.seen.counts) * len(self.start) * _CELLS_PER_DENSITY
        self.strategy.limits.require("cells", cells, "so many densities count as {} cells")

    @cached_property
    def start(self) -> Mixture:
        normals = self.model.conditionals[self.seen.repeated[0]]
        if isinstance(normals, NormalConditional) and len(normals.parents) == len(normals.choosers) == 1:
            weights = self.model.conditionals[normals.parents[0]]
            if not weights.parents and self.model.plate_of(normals.parents[0]):
                rows = [
                    (weight, *normal) for weight, normal in zip(weights.entries.values(), normals.normals, strict=True)
                ]
                if not all(each.is_Rational for row in rows for each in row):
                    raise SymbpgmError("EM starts from numbers, so give the parameters values with --set.")
                states = self.model.variables[normals.parents[0]]
                return {state: Component(*map(fraction, row)) for state, row in zip(states, rows, strict=True)}
        raise SymbpgmError(
            "em needs a discrete variable in the plate with no parents, and a normal for each of its states."
        )

    @cached_property
    def points(self) -> Points:
        return [(values[0], count) for values, count in self.seen.plate.rows or ()]

    @cached_property
    def rounds(self) -> list[tuple[Mixture, Shares, Mixture]]:
        rounds: list[tuple[Mixture, Shares, Mixture]] = []
        mixture = self.start
        for _ in range(self.steps):
            if any(each.variance == 0 for each in mixture.values()):
                raise SymbpgmError(
                    f"after {len(rounds)} steps a component has shrunk to one point, so EM cannot go on."
                )
            shares = mixtures.responsibilities(mixture, self.points)
            rounds.append((mixture, shares, mixtures.weighted_moments(shares, self.points)))
            mixture = rounds[-1][2]
        return rounds

    @cached_property
    def symbols(self) -> Symbols:
        return Symbols(variables={}, decimals=True)

    @property
    def label(self) -> Node:
        return tree.joined(map(tree.Parameter, self._values(self.start)))

    @property
    def prompt(self) -> Inline:
        given = given_text(evidence.with_values(self.seen)) if self.setup.data is None else say("from-the-data")
        return say("find-mixture", n=self.steps, given=given, names=self.label)

    def _values(self, mixture: Mixture) -> dict[str, Fraction]:
        numbered = enumerate(mixture.values(), 1)
        return {
            f"{letter}{count}": value for count, each in numbered for letter, value in zip(_LETTERS, each, strict=True)
        }

    def _several(self, mixture: Mixture) -> Several:
        values = self._values(mixture).items()
        return Several(
            {name: Derived(self.symbols, tree.Row((tree.Parameter(name),)), rational(value)) for name, value in values}
        )

    def solve(self) -> Answer:
        mixture, note = self.rounds[-1][2], say("mixture-rounded", places=mixtures.PLACES)
        warnings.warn(str(note), SymbpgmWarning, stacklevel=2)
        lines = [
            Paragraph(
                tuple(
                    tree.Row((tree.Parameter(f"{letter}{count}"), "≈", _close(value)))
                    for letter, value in zip(_LETTERS, each, strict=True)
                )
            )
            for count, each in enumerate(mixture.values(), 1)
        ]
        parts = self._several(mixture)
        return Stated(parts.value, [*lines, Paragraph(note)], parts.data(), parts)

    def claims(self) -> Iterable[Claim]:
        values = list(map(fraction, self.answer.value.values()))
        last = {state: values[3 * place : 3 * place + 3] for place, state in enumerate(self.start)}
        for count, (before, shares, after) in enumerate(self.rounds, 1):
            yield IsMixtureStep(self.points, before, last if count == self.steps else after, shares, mixtures.PLACES)

    def explain(self) -> Iterable[Block]:
        yield step(rules.METHOD, say("mixture-method"))
        x = Var(self.seen.repeated[0])
        chooser = Var(self.model.conditionals[x.name].parents[0])
        for count, (_, shares, after) in enumerate(self.rounds, 1):
            if _WORKED_STEPS < count < self.steps:
                continue
            claims = [self.conclusion[count - 1]]
            header = (
                x,
                say("column-seen"),
                *(tree.Probability((tree.Is(chooser.name, state),), (x,)) for state in after),
            )
            rows = (
                (from_sympy(rational(value), decimals=True), from_sympy(rational(times)), *map(_close, share.values()))
                for (value, times), share in zip(self.points[:MOST_ROWS], shares, strict=False)
            )
            listing = table(header, rows)
            yield step(
                rules.E_STEP,
                say("responsibilities", number=count),
                listing,
                first_shown(len(shares), MOST_ROWS),
                claims=claims,
            )
            moments = table(
                (chooser, *map(tree.Parameter, _LETTERS)),
                ((tree.State(state), *map(_close, each)) for state, each in after.items()),
            )
            yield step(rules.M_STEP, say("weighted-moments", number=count), moments, claims=claims)

    def mistakes(self) -> Iterator[Mistake]:
        before, shares, _ = self.rounds[-1]
        yield Mistake(
            "old-mean",
            say("mistake-old-mean"),
            lambda: self._several(mixtures.weighted_moments(shares, self.points, before)),
        )
        hard = [{state: Fraction(state == max(each, key=each.__getitem__)) for state in each} for each in shares]
        yield Mistake(
            "hard-assignment",
            say("mistake-hard-assignment"),
            lambda: self._several(mixtures.weighted_moments(hard, self.points)),
        )
