"""From the text of a question to the class that answers it."""

import copy
import functools
import importlib
import pkgutil
import re
from collections.abc import Sequence

from symbpgm import questions
from symbpgm.graphs.elimination import HEURISTICS
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.learning.data import Data, Source, read_data
from symbpgm.model.builder import require_acyclic
from symbpgm.model.caching import per_model
from symbpgm.model.declarations import distinct
from symbpgm.model.model import Model
from symbpgm.notation.events import hint
from symbpgm.notation.parser import Parser
from symbpgm.questions.question import Question
from symbpgm.support.errors import SymbpgmError, clipped, listed, unknown
from symbpgm.support.limits import Limits
from symbpgm.support.wording import say

Order = Sequence[str] | str | None
_NAME = re.compile(r"[^\W\d]\w*(?:-[a-z]+)*")
_INDEPENDENCE_SIGN = re.compile(r'(?:[^"]|"[^"]*")*?(?:_\|+_|⊥)')


@functools.cache
def kinds() -> dict[str, list[type[Question]]]:
    """The classes of each name, the most derived first."""
    for module in pkgutil.walk_packages(questions.__path__, "symbpgm.questions."):
        importlib.import_module(module.name)
    found: dict[str, list[type[Question]]] = {}
    pending: list[type[Question]] = Question.__subclasses__()
    while pending:
        kind = pending.pop(0)
        pending += kind.__subclasses__()
        for name in vars(kind).get("names", ()):
            found.setdefault(name, []).insert(0, kind)
    return found


@per_model
def _check_acyclic(model: Model) -> None:
    if model.directed and not model.has_numbers:
        require_acyclic(model.factors)


def ask(
    model: Model, source: str, order: Order, method: str | None, limits: Limits, data: Source | Data | None = None
) -> Question:
    if not isinstance(model, Model):
        raise SymbpgmError(f"expected a model, but got {clipped(repr(model))}. Open one with symbpgm.load.")
    if not isinstance(source, str):
        raise SymbpgmError(f"a question is text, such as 'P(A | B=t)', not {clipped(repr(source))}.")
    parser = Parser(source, model.vocabulary)
    name = _name(parser)
    strategy = Strategy(_order(model, order), method, limits)
    kind = next(kind for kind in kinds()[name] if kind.applies(model, strategy) and kind.fits(copy.copy(parser)))
    if method is not None and method not in kind.methods:
        if not kind.methods:
            raise SymbpgmError(f"the question '{name}' has no choice of method on this model.")
        raise SymbpgmError(unknown("method", method, kind.methods))
    if order is not None and not kind.takes_order:
        raise SymbpgmError(f"the question '{name}' takes no order.")
    if kind.needs_numbers and not model.has_numbers:
        raise SymbpgmError(f"the question '{name}' needs numbers, and this model is only a graph.")
    if kind.needs_discrete and model.supports:
        raise SymbpgmError(
            f"the question '{name}' needs discrete variables, and {listed(model.supports)} is continuous."
        )
    if kind.needs_data != (data is not None):
        raise SymbpgmError(
            f"the question '{name}' {'needs data. Give them with --data FILE.csv' if kind.needs_data else 'takes no data'}."
        )
    if not kind.allows_cycles:
        _check_acyclic(model)
    question = kind(model, name, parser, strategy)
    parser.take("?")
    parser.finish()
    if data is not None:
        question.data = data if isinstance(data, Data) else read_data(data, model, limits)
    return question


def _name(parser: Parser) -> str:
    start = parser.skip()
    found = parser.match(_NAME)
    word = found[0].replace("-", "_") if found else ""
    if not (word in kinds() and parser.peek("(")) and _INDEPENDENCE_SIGN.match(parser.text):
        parser.at = start
        return "separated"
    if word not in kinds():
        known = sorted({kind.names[0] for group in kinds().values() for kind in group}, key=str.lower)
        parser.fail(say("unknown-question", name=clipped(word), hint=hint(word, known), known=", ".join(known)), start)
    return word


def _order(model: Model, order: Order) -> tuple[str, ...] | str | None:
    if order is None or (isinstance(order, str) and order in HEURISTICS):
        return order
    if isinstance(order, str):
        if order.startswith(("min-", "min_")) and order not in model.variables:
            raise SymbpgmError(unknown("heuristic", order, HEURISTICS))
        parser = Parser(order, model.vocabulary)
        order = parser.separated(parser.name)
        parser.finish()
    names = []
    for word in map(str, order):
        if (variable := model.vocabulary.variable(word)) is None or variable.primes:
            raise SymbpgmError(f"the order has an {unknown('variable', word, model.variables)}")
        names.append(variable.name)
    return distinct(names, "in the order, the variable")
