"""Asking a question in the workbench."""

from symbpgm.document.blocks import table
from symbpgm.graphs.elimination import HEURISTICS
from symbpgm.inference.discrete.marginal import Marginal
from symbpgm.learning.data import Data
from symbpgm.learning.data_files import read_data
from symbpgm.notation.tree import Var
from symbpgm.questions.asking import ask
from symbpgm.questions.discrete.probability import ProbabilityQuestion
from symbpgm.questions.question import Question
from symbpgm.questions.solution import Solution
from symbpgm.render import web
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import DEFAULT
from symbpgm.support.wording import say
from symbpgm.web.requests import Reply, Request


def data_of(request: Request) -> Data | None:
    if not request.text("data"):
        return None
    with files.scratch({"data.csv": request.text("data").encode(errors="replace")}) as folder:
        try:
            return read_data(folder / "data.csv", request.model, DEFAULT, None)
        except SymbpgmError as error:
            raise SymbpgmError(str(error).replace(str(folder / "data.csv"), "the data")) from None


def _question(request: Request, order: str) -> Question:
    return ask(
        request.model,
        request.text("question"),
        order or None,
        request.text("method") or None,
        DEFAULT,
        data_of(request),
    )


def _solution(request: Request) -> Solution:
    return Solution(_question(request, request.text("order").strip()), request.text("question"))


def solve(request: Request) -> Reply:
    solution = _solution(request)
    return {
        "html": web.fragment(solution._document(None), request.language),
        "json": solution.to_dict(),
        "has_costs": isinstance(solution._question, ProbabilityQuestion),
    }


def verify(request: Request) -> Reply:
    verification = _solution(request).verify()
    return {"text": verification._report(request.language), "complete": verification.complete}


def save(request: Request) -> Reply:
    return {"html": web.render(_solution(request)._document(None), request.language, request.host.font)}


def _run(question: Question) -> Marginal:
    if not isinstance(question, ProbabilityQuestion):
        raise SymbpgmError("orders are compared for a probability.")
    return question.posterior.numerator


def costs(request: Request) -> Reply:
    """The user's own order of elimination, beside those of the heuristics."""
    own = request.text("order").strip()
    rows = []
    for order in dict.fromkeys(filter(None, (own, *HEURISTICS))):
        plan = _run(_question(request, order)).plan
        rows.append(
            (order if order in HEURISTICS else say("your-order"), tuple(map(Var, plan.order)), plan.largest, plan.cost)
        )
    titles = map(say, ("costs-choice", "costs-order", "costs-largest", "costs-cells"))
    return {"html": request.html(table(titles, rows))}
