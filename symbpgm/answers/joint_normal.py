"""An answer that is a normal distribution of several numbers: a mean vector and a covariance matrix."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from sympy import Expr

from symbpgm.answers.base import Answer, Judgement, Native, incorrect, is_plainly_wrong, worst
from symbpgm.answers.named import Named
from symbpgm.answers.value import OfOneSubject, Written, all_pairs_equal, is_match, judge_value
from symbpgm.document.blocks import Block, Display, Inline
from symbpgm.exact.numbers import sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.model.families import Member, named
from symbpgm.model.gaussians import Moments
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.scanner import Scanner
from symbpgm.notation.tree import Node
from symbpgm.notation.values import approximation, from_matrix, from_sympy
from symbpgm.support.wording import say


@dataclass(frozen=True)
class WrittenMoments:
    mean: tuple[Written, ...]
    covariance: tuple[Written, ...]
    """Row by row."""

    @property
    def node(self) -> Node:
        size = len(self.mean)
        is_square = len(self.covariance) == size * size
        mean, covariance = (tuple(each.node for each in part) for part in (self.mean, self.covariance))
        return named("normal", [tree.Matrix(mean), tree.Matrix(covariance, size if is_square else 1)])

    def as_read(self) -> list[Inline]:
        return [self.node]


@dataclass(frozen=True)
class JointNormal(OfOneSubject):
    moments: Moments
    pictures: Callable[[], Sequence[Block]] = tuple

    @property
    def value(self) -> Native:
        return {"family": "normal", "parameters": [list(self.moments.mean), self.moments.covariance.tolist()]}

    def data(self) -> object:
        mean, covariance = self.value["parameters"]
        return {
            "family": "normal",
            "parameters": [list(map(sympy_text, mean)), [list(map(sympy_text, row)) for row in covariance]],
        }

    @property
    def _entries(self) -> list[Expr]:
        return [*self.moments.mean, *self.moments.covariance]

    @property
    def has_decimals(self) -> bool:
        return not any(each.free_symbols for each in self._entries)

    def blocks(self) -> Iterable[Block]:
        sides: list[Node | str] = [
            self.subject,
            "=",
            named("normal", [from_matrix(each, self.model.decimals) for each in self.moments]),
        ]
        if self.has_decimals and any(map(approximation, self._entries)):
            close = [
                tree.Matrix(tuple(approximation(x) or from_sympy(x, decimals=True) for x in each), each.cols)
                for each in self.moments
            ]
            sides += ["≈", named("normal", close)]
        return [Display(tree.Row(tuple(sides)))]

    def figures(self) -> Iterable[Block]:
        return self.pictures()

    def read(self, source: str) -> WrittenMoments:
        """Any such answer is left to the reader of whole texts."""
        Scanner(source).fail(say("give-vector-and-matrix"), 0)

    def fits(self, given: WrittenMoments) -> bool:
        return (len(given.mean), len(given.covariance)) == tuple(map(len, self.moments))

    def judge(self, given: WrittenMoments, rounding: Rounding) -> Judgement:
        if not self.fits(given):
            return incorrect(say("wrong-dimensions", size=len(self.moments.mean)))
        judged = []
        for key, written, true in zip(
            ("mean", "covariance"), (given.mean, given.covariance), self.moments, strict=True
        ):
            for shown, entry in zip(written, true, strict=True):
                judged.append(judge_value(shown, entry, self.model.domain, rounding))
                if is_plainly_wrong(judged[-1]):
                    return incorrect(say(f"wrong-in-the-{key}", value=shown.node))
        return worst(judged)

    def matches(self, given: WrittenMoments) -> bool:
        pairs = zip((*given.mean, *given.covariance), self._entries, strict=False)
        return self.fits(given) and all(is_match(*pair, self.model.domain) for pair in pairs)

    def same_as(self, other: Answer) -> bool:
        assert isinstance(other, JointNormal)
        return all_pairs_equal(self._entries, other._entries, self.model.domain)


def normal_answer(model: Model, subject: Node, variable: str, moments: Moments) -> Named | JointNormal:
    """`variable` is the name of the one number, if there is just one."""
    if len(moments.mean) > 1:
        return JointNormal(model, subject, moments)
    return Named.of(model, subject, variable, Member("normal", (moments.mean[0], moments.covariance[0])))
