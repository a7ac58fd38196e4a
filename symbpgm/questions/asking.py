"""From the text of a question to the question."""

import copy
import re
import warnings
from collections.abc import Sequence

from symbpgm.graphs.elimination import HEURISTICS
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.learning.data import Data, Source
from symbpgm.model.declarations import distinct
from symbpgm.model.model import Model
from symbpgm.notation.names import spelling
from symbpgm.notation.parser import FUNCTIONS, Parser
from symbpgm.notation.plain_terms import plain_probability
from symbpgm.notation.terms import INTERVENTION, STATISTICS
from symbpgm.questions import registry
from symbpgm.questions.question import Question, Setup
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, clipped, nearest, unknown
from symbpgm.support.limits import TEXT_LENGTH, Limits
from symbpgm.support.wording import say

Order = Sequence[str] | str | None
_NAME = re.compile(r"[^\W\d]\w*(?:-[a-z]+)*")
_INDEPENDENCE_SIGN = re.compile(r'(?:[^"]|"[^"]*")*?(?:_\|+_|⊥)')
# A slip of the finger is as like its word as this. Another question, such as `stationary` beside `variance`, is not.
_LIKENESS = 0.8
_TERMS = ("P", "p", "Pr", "Z", "E", "expectation", "variance", "covariance", "entropy", "mutual_information")
_GOES_ON = re.compile(r"\s*[-+*/^—(̃\w]")
_OPENS_A_FORMULA = re.compile(r"(?:sum|Sum|max)_|Σ|Z-")
_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*"|[()\[\]{}]')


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
    has_only_tables = model.has_numbers and not model.supports and not model.template
    has_no_options = order is None and method is None and data is None and counts is None
    if has_only_tables and has_no_options and (question := _plain_probability(model, source, limits)):
        return question
    parser = Parser(source, model.vocabulary)
    name = _what_is_asked(parser)
    strategy = Strategy(_order(model, order), method, limits)
    kinds = registry.named(name or "formula", is_plain=has_only_tables and not INTERVENTION.search(source))
    fitting = (kind for kind in kinds if kind.applies(model, strategy) and kind.fits(copy.copy(parser)))
    kind = next(fitting, None) or next((each for each in kinds if each.fits(copy.copy(parser))), kinds[0])
    kind.require_fit(name or "formula", model, strategy, has_data=data is not None)
    if data is not None and not isinstance(data, Data):
        from symbpgm.learning.data_files import read_data

        data = read_data(data, model, limits, counts)
    elif counts is not None:
        raise SymbpgmError("--counts names a column of the data, and there are no data.")
    chooses_a_root = (
        isinstance(strategy.order, tuple) and len(strategy.order) == 1 and (name == "Z" or name not in _TERMS)
    )
    if order is not None and method in ("messages", "max-sum") and not chooses_a_root:
        message = (
            "messages follow the tree, so an order only chooses the root: its last variable, unless the question "
            "asks about another. To choose a whole order, use --method elimination."
        )
        warnings.warn(message, SymbpgmWarning, stacklevel=3)
    question = kind.from_text(Setup(model, strategy, data), name, parser)
    parser.take("?")
    parser.finish()
    return question


def _plain_probability(model: Model, source: str, limits: Limits) -> Question | None:
    """The commonest question, by the shortest way."""
    term = plain_probability(source, model.vocabulary) if len(source) <= TEXT_LENGTH else None
    if term is None:
        return None
    first_kind, *_ = registry.named("P", is_plain=True)
    return first_kind.from_term(Setup(model, Strategy(limits=limits)), term)


def _what_is_asked(parser: Parser) -> str:
    """The name of the question, which is then read. A formula has none."""
    return "" if _is_a_formula(copy.copy(parser)) else _name(parser)


def _is_a_formula(parser: Parser) -> bool:
    """Whether it is mathematics, and more than one question: `log(Z)`, `1 - P(A=t)`, `P(A=t) / P(A=f)`."""
    start = parser.skip()
    found = parser.match(_NAME)
    word = found[0] if found else ""
    if _states_an_independence(parser.text):
        return False
    if word in ("E", "expectation") and INTERVENTION.search(parser.text):
        return True
    if word in _TERMS:
        return bool(_GOES_ON.match(parser.text, _after_the_brackets(parser)))
    if registry.is_a_name(word.replace("-", "_")):
        return False
    parser.at = start
    has_no_name = not word and not parser.done() and not parser.peek("?", '"')
    return has_no_name or _OPENS_A_FORMULA.match(word) is not None or _is_a_symbol(word.partition("-")[0], parser)


def _states_an_independence(text: str) -> bool:
    may_have_the_sign = "_|" in text or "⊥" in text
    return may_have_the_sign and _INDEPENDENCE_SIGN.match(text) is not None


def _is_a_symbol(word: str, parser: Parser) -> bool:
    names = parser.vocabulary
    is_a_function = spelling(word) in FUNCTIONS or word in STATISTICS
    return (
        (is_a_function and not parser.text.strip().isalnum())
        or word in names.factors
        or bool(names.parameter_index.find(word))
    )


def _after_the_brackets(parser: Parser) -> int:
    if not parser.peek("(", "["):
        return parser.at
    depth = 0
    for sign in _BRACKET.finditer(parser.text, parser.at):
        depth += (sign[0] in "([{") - (sign[0] in ")]}")
        if depth == 0:
            return sign.end()
    return len(parser.text)


def _name(parser: Parser) -> str:
    start = parser.skip()
    found = parser.match(_NAME)
    word = found[0].replace("-", "_") if found else ""
    is_a_call = registry.is_a_name(word) and parser.peek("(")
    if not is_a_call and _states_an_independence(parser.text):
        parser.at = start
        return "separated"
    if not registry.is_a_name(word):
        known = sorted({kind.names[0] for kind in registry.kinds()}, key=str.lower)
        near = nearest(word, registry.names(), likeness=_LIKENESS)
        hint = say("did-you-mean", name=near) if near else ""
        parser.fail(say("unknown-question", name=clipped(word), hint=hint, known=", ".join(known)), start)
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
