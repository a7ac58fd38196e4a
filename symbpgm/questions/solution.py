"""`solve`, and the solution that it gives."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sympy import Expr, Symbol

from symbpgm.answers.nested import Nested
from symbpgm.document.blocks import DETAILS, Block, Document, Paragraph, Result, without_arithmetic
from symbpgm.document.claims import about_a_label, proof_steps, shown_claims
from symbpgm.exact.numbers import sympy_text
from symbpgm.learning.data import Source
from symbpgm.model.model import Model
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.steps import Step
from symbpgm.questions.asking import Order, ask
from symbpgm.questions.points import value_at
from symbpgm.questions.question import Question
from symbpgm.render.common import inline
from symbpgm.render.json_steps import as_data
from symbpgm.render.output import require_language
from symbpgm.render.presentable import Presentable
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.support.limits import DEFAULT, Limits
from symbpgm.support.wording import say

if TYPE_CHECKING:
    from symbpgm.proof.checker import Verification


class Solution(Presentable):
    """The exact answer to a question. Its derivation is built only when it is shown."""

    def __init__(self, question: Question, source: str = "") -> None:
        self._question = question
        self._source = " ".join(source.split())
        self._answer = question.answer

    def __getstate__(self) -> dict[str, object]:
        """The answer travels. The derivation is built again if it is wanted."""
        return {name: value for name, value in vars(self).items() if name != "_steps"}

    @property
    def question(self) -> str:
        return self._source or inline(self._question.prompt, "en")

    @property
    def value(self) -> Any:
        """A sympy value, a dict of them by state, a truth value, a list of names or a model, by the question."""
        return self._answer.value

    def at(self, values: Mapping[str | Symbol, object], *, derivative: str | None = None) -> Any:
        """`value` with these values in place of some symbols, or there its derivative by the one that is named.

        >>> import symbpgm
        >>> solution = symbpgm.solve(symbpgm.load("coin"), "expectation(theta | x=(1, 0, 1))")
        >>> solution.at({"a": 1, "b": 1}), solution.at({"a": 1, "b": 1}, derivative="a")
        (3/5, 2/25)
        """
        return value_at(self._question, values, derivative)

    @cached_property
    def conditions(self) -> tuple[Expr, ...]:
        """What the parameters must satisfy, beyond their declared ranges, for the answer to hold."""
        bounds = self._question.bounds
        return tuple(dict.fromkeys([*self._question.conditions(), *(bound >= 0 for bound in bounds)]))

    @property
    def _stated_conditions(self) -> tuple[Expr, ...]:
        """A nested answer says its own in words, since they would have to be expanded."""
        return () if isinstance(self._answer, Nested) else self.conditions

    @cached_property
    def _steps(self) -> tuple[Block, ...]:
        return tuple(self._question.explain())

    def _result(self) -> Iterator[Block]:
        yield from self._answer.blocks()
        if self._stated_conditions:
            decimals = self._question.model.decimals
            yield Paragraph(say("provided", conditions=[from_sympy(each, decimals) for each in self.conditions]))

    def _shown_steps(self, detail: str) -> tuple[Block, ...]:
        if detail not in DETAILS:
            raise SymbpgmError(unknown("level of detail", detail, DETAILS))
        if detail == "answer":
            return ()
        if detail == "steps":
            return tuple(map(without_arithmetic, self._steps))
        return self._steps

    def _document(self, detail: str | None) -> Document:
        figures = () if detail == "answer" else self._answer.figures()
        blocks = (*self._shown_steps(detail or "cells"), Result(tuple(self._result())), *figures)
        return Document(self._question.prompt, blocks, self._question.model.title or None, is_reply=True)

    def to_dict(self, *, detail: str | None = None, lang: str = "en") -> dict[str, Any]:
        """What `--format json` prints. The steps are included where `detail` is "steps" or "cells"."""
        require_language(lang)
        data = {"question": self.question, "answer": self._answer.data()}
        if self.conditions:
            data["conditions"] = [sympy_text(condition) for condition in self.conditions]
        if detail not in (None, "answer"):
            data["steps"] = as_data(self._shown_steps(detail or ""), lang)
        return data

    def _proof(self) -> list[Step]:
        """The steps, and last the answer: what makes it right, and whatever else is shown with it."""
        claims = list(self._question.conclusion)
        if claims:
            claims += [claim for claim in shown_claims(self._answer.blocks()) if not about_a_label(claim)]
        return [*proof_steps(self._steps), Step(rules.ANSWER, tuple(claims))]

    def verify(self) -> "Verification":
        """Have a checker that shares no code with the solver confirm the answer and every step."""
        from symbpgm.proof.checker import verify

        return verify(
            self._question.checked_model, self._proof(), self._stated_conditions, self._question.strategy.limits
        )

    def __repr__(self) -> str:
        return f"<solution of {self.question}>"


def solve(
    model: Model,
    question: str,
    *,
    order: Order = None,
    method: str | None = None,
    data: Source | None = None,
    limits: Limits = DEFAULT,
    counts: str | None = None,
) -> Solution:
    """The exact answer to a question, with its derivation.

    `order` is a list of variables, or one of "min-fill", "min-degree" and "min-weight". `data`, for the questions about
    learning, is the path of a CSV file or some dicts from variable to state. `counts` names the column of the data that
    says how often each row occurs, or is "none".

    >>> import symbpgm
    >>> solve(symbpgm.load("burglary"), "P(B=t | J=t, M=t)").value
    592242590/2084100239
    """
    return Solution(ask(model, question, order, method, limits, data, counts), question)
