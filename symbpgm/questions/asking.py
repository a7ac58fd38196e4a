"""From the text of a question to the question."""

import copy
import re
import warnings
from collections.abc import Sequence

from symbpgm.graphs.elimination import HEURISTICS
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.learning.data import Data, Source, read_data
from symbpgm.model.declarations import distinct
from symbpgm.model.model import Model
from symbpgm.notation.events import hint
from symbpgm.notation.parser import Parser
from symbpgm.questions import registry
from symbpgm.questions.question import Question, Setup
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, clipped, unknown
from symbpgm.support.limits import Limits
from symbpgm.support.wording import say

Order = Sequence[str] | str | None
_NAME = re.compile(r"[^\W\d]\w*(?:-[a-z]+)*")
_INDEPENDENCE_SIGN = re.compile(r'(?:[^"]|"[^"]*")*?(?:_\|+_|⊥)')


def ask(
    model: Model,
    source: str,
    order: Order,
    method: str | None,
    limits: Limits,
    data: Source | Data | None = None,
    counts: str | None = None,
) -> Question:
    if not isinstance(model, Model):
        raise SymbpgmError(f"expected a model, but got {clipped(repr(model))}. Open one with symbpgm.load.")
    if not isinstance(source, str):
        raise SymbpgmError(f"a question is text, such as 'P(A | B=t)', not {clipped(repr(source))}.")
    parser = Parser(source, model.vocabulary)
    name = _name(parser)
    strategy = Strategy(_order(model, order), method, limits)
    kinds = registry.named(name)
    fitting = (kind for kind in kinds if kind.applies(model, strategy) and kind.fits(copy.copy(parser)))
    kind = next(fitting, kinds[0])
    kind.require_fit(name, model, strategy, has_data=data is not None)
    if data is not None and not isinstance(data, Data):
        data = read_data(data, model, limits, counts)
    elif counts is not None:
        raise SymbpgmError("--counts names a column of the data, and there are no data.")
    if order is not None and method == "messages":
        message = "the order is not used, since messages follow the tree. To choose one, use --method elimination."
        warnings.warn(message, SymbpgmWarning, stacklevel=3)
    question = kind.parse(Setup(model, strategy, data), name, parser)
    parser.take("?")
    parser.finish()
    return question


def _name(parser: Parser) -> str:
    start = parser.skip()
    found = parser.match(_NAME)
    word = found[0].replace("-", "_") if found else ""
    is_a_call = registry.named(word) and parser.peek("(")
    if not is_a_call and _INDEPENDENCE_SIGN.match(parser.text):
        parser.at = start
        return "separated"
    if not registry.named(word):
        known = sorted({kind.names[0] for kind in registry.kinds()}, key=str.lower)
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
        variable = model.vocabulary.variable(word)
        if variable is None or variable.primes:
            raise SymbpgmError(f"the order has an {unknown('variable', word, model.variables)}")
        names.append(variable.name)
    return distinct(names, "in the order, the variable")
