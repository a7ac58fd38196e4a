"""A variant of a problem: its model, and a task for each of its parts."""

import functools
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass

from symbpgm.answers.plain import YesNo
from symbpgm.classroom.assignment import AskedPart, Essay, Part, Problem
from symbpgm.classroom.variants.drawing import Draw, drawn_model
from symbpgm.classroom.variants.gaps import filled_question
from symbpgm.exact.numbers import sympy_text
from symbpgm.formats.own_yaml import as_data
from symbpgm.inference.model_graph import factors_of
from symbpgm.learning.data import Data
from symbpgm.model.caching import per_model
from symbpgm.model.model import Model
from symbpgm.questions.asking import ask
from symbpgm.questions.question import Question
from symbpgm.support.errors import SymbpgmError


@dataclass(frozen=True, eq=False)
class EssayTask:
    part: Essay


@dataclass(frozen=True, eq=False)
class AskedTask:
    part: AskedPart
    question: Question
    source: str
    """The question as it is typed, with its gaps filled."""

    @property
    def side(self) -> bool | None:
        """The answer to a question of yes or no, and None for any other question."""
        answer = self.question.answer.marked
        return answer.holds if isinstance(answer, YesNo) else None


Task = EssayTask | AskedTask


@dataclass(frozen=True, eq=False)
class Variant:
    problem: Problem
    model: Model | None
    gaps: Mapping[str, str]
    tasks: tuple[Task, ...]

    @property
    def asked(self) -> list[AskedTask]:
        return [task for task in self.tasks if isinstance(task, AskedTask)]

    def task(self, part: Part) -> Task:
        return self.tasks[self.problem.parts.index(part)]

    def fingerprint(self, part: Part) -> str:
        """Equal for two students, or on two days, just where the part asks the same of the same model."""
        task = self.task(part)
        if isinstance(task, EssayTask):
            return digest(model_digest(self.model), sorted(self.gaps.items()))
        asked = task.part
        question = "".join(task.source.split())
        return digest(model_digest(self.model), question, asked.order, asked.method, data_digest(asked.data))


class PartFailed(Exception):
    """A part has no answer in this draw."""

    def __init__(self, part: Part, error: SymbpgmError) -> None:
        self.part, self.error = part, error


@functools.lru_cache(maxsize=2_000)
def solved(problem: Problem, drawn: Draw | None) -> Variant:
    model = problem.model
    gaps = {} if drawn is None else dict(drawn.gaps)
    if problem.variation and model and drawn:
        model = drawn_model(problem.variation, model, drawn)
    return Variant(problem, model, gaps, tuple(_task(problem, part, model, gaps) for part in problem.parts))


def _task(problem: Problem, part: Part, model: Model | None, gaps: Mapping[str, str]) -> Task:
    if isinstance(part, Essay):
        return EssayTask(part)
    assert isinstance(part, AskedPart)
    assert model is not None
    source = filled_question(part.question, gaps, model)
    try:
        question = ask(model, source, part.order, part.method, problem.limits, part.data)
        _ = question.answer  # a candidate without an answer must fail here
    except SymbpgmError as error:
        raise PartFailed(part, error) from None
    return AskedTask(part, question, " ".join(source.split()))


def digest(*facts: object) -> str:
    """It begins with a letter, so that no spreadsheet takes it for a number. Stored records hold these."""
    return "v" + hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:10]


def data_digest(data: Data | None) -> str:
    return "" if data is None else digest(data.variables, sorted((repr(row), str(n)) for row, n in data.counts.items()))


def model_digest(model: Model | None) -> str:
    return "" if model is None else _model_digest(model)


@per_model
def _model_digest(model: Model) -> str:
    """Of what decides an answer. The title, the everyday words and the positions do not."""
    tables = [
        (factor.name, factor.scope, list(map(sympy_text, factor.entries.values())) if factor.has_numbers else None)
        for factor in factors_of(model)
    ]
    supports = {name: list(map(sympy_text, ends)) for name, ends in model.supports.items()}
    kinds = sorted((symbol.name, kind) for symbol, kind in model.domain.kinds.items())
    facts = [dict(model.variables), supports, model.directed, sorted(model.edges), tables, kinds]
    if model.template:
        written = as_data(model)
        facts.append([written.get("plates"), written.get("kalman")])
        facts += [written[key] for key in ("decisions", "utilities") if key in written]
    return digest(*facts)
