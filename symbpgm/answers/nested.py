"""A probability in so many parameters that it stays nested, with its shared parts named."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from sympy import Expr

from symbpgm.answers.base import Answer, Native
from symbpgm.document.blocks import Block, Display, Paragraph
from symbpgm.exact.numbers import sympy_text
from symbpgm.inference.discrete.nested import NestedPosterior
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof.steps import Claim
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import say

_MOST_PARTS_SHOWN = 12
_LONGEST_PART = 400


@dataclass(frozen=True)
class Nested(Answer):
    posterior: NestedPosterior
    subject: Node
    expand: Callable[[], Answer]
    """Gives the same answer in lowest terms, which a program or a student may need, or else refuses."""

    @cached_property
    def _expanded(self) -> Answer | LimitError:
        try:
            return self.expand()
        except LimitError as refusal:
            return refusal

    @property
    def can_be_expanded(self) -> bool:
        return isinstance(self._expanded, Answer)

    def keyed(self, cells: Mapping[Words, object]) -> Native:
        return cells[()] if () in cells else {row[0] if len(row) == 1 else row: cell for row, cell in cells.items()}

    @property
    def value(self) -> Native:
        if isinstance(self._expanded, Answer):
            return self._expanded.value
        cells, parts = self.posterior.named
        return {"value": self.keyed(cells), "where": parts}

    def data(self) -> object:
        if isinstance(self._expanded, Answer):
            return self._expanded.data()
        cells, parts = self.posterior.named
        rows = [
            {"assignment": dict(zip(self.posterior.asked, row, strict=True)), "value": sympy_text(cell)}
            for row, cell in cells.items()
        ]
        value = rows if self.posterior.asked else rows[0]["value"]
        return {"value": value, "where": [[name.name, sympy_text(part)] for name, part in parts]}

    @property
    def marked(self) -> Answer:
        if isinstance(self._expanded, LimitError):
            raise self._expanded
        return self._expanded

    def _entry(self, row: Words) -> Node:
        return tree.at_states(self.subject, dict(zip(map(Var, self.posterior.asked), row, strict=True)))

    def blocks(self) -> Iterable[Block]:
        cells, parts = self.posterior.named
        yield from (_line(self._entry(row), cell) for row, cell in cells.items())
        yield Paragraph(say("stays-nested", n=len(parts)))
        yield from (_line(from_sympy(name), part) for name, part in parts[:_MOST_PARTS_SHOWN])
        if len(parts) > _MOST_PARTS_SHOWN:
            yield Paragraph(say("rest-of-the-parts", count=_MOST_PARTS_SHOWN))

    def claims(self) -> Iterable[Claim]:
        return [self._claim]

    @cached_property
    def _claim(self) -> Claim:
        from symbpgm.proof.findings.nested import AgreesAtPoints

        cells, parts = self.posterior.named
        return AgreesAtPoints([(self._entry(row), cell) for row, cell in cells.items()], parts)


def _line(name: Node, formula: Expr) -> Block:
    shown = from_sympy(formula)
    return Display(tree.Row((name, "=", shown if len(text(shown)) <= _LONGEST_PART else "…")))
