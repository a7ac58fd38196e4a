"""The terms of a formula, each as a question of its own, and the steps that give them their values."""

import math
import pkgutil
from collections.abc import Iterator, Mapping, Sequence

from sympy import Expr

from symbpgm.document.blocks import Block, Equation, Paragraph, ValueRow, equation, step
from symbpgm.inference.algebra.formulas import Formulas, States
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.posterior import Posterior, with_last
from symbpgm.model.entries import evaluated
from symbpgm.model.factor import state_number
from symbpgm.model.happening import holds
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy, to_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.probabilities import ValuesAre, value_is
from symbpgm.questions.discrete.posterior_steps import explain_posterior
from symbpgm.questions.folding import MOST_LISTED, MOST_ROWS, MOST_TERMS, is_readable, values
from symbpgm.questions.question import Question, Setup
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Text, say

# With more distributions than this to find, each is only stated.
_MOST_DERIVED = 3
# Of several interventions, only the sums are shown.
_ASIDES = (rules.INTERVENTION, rules.SEEING)
_MOST_SHARED_ROWS = 256


def _kind(path: str) -> type[Question]:
    """Some of these kinds are themselves made of terms, and the continuous ones are slow to import."""
    kind: type[Question] = pkgutil.resolve_name(f"symbpgm.questions.{path}")
    return kind


def question_for(term: Node, setup: Setup) -> Question:
    is_continuous = bool(setup.model.supports)
    arguments: tuple[object, ...]
    match term:
        case tree.Probability() if tree.has_an_intervention(term):
            path, arguments = "causal.intervention:Intervention", (term.events, term.given)
        case _ if tree.has_an_intervention(term):
            raise SymbpgmError(str(say("do-not-here")))
        case tree.Probability(letter="P"):
            path = "continuous.densities:Density" if is_continuous else "discrete.probability:ProbabilityQuestion"
            arguments = term.events, term.given
        case tree.Probability():
            path = "continuous.densities:ContinuousPartition" if is_continuous else "discrete.partition:Partition"
            arguments = (term.events,)
        case tree.Expectation():
            path = "discrete.expectation:ExpectationQuestion"
            if is_continuous:
                path = "continuous.densities:ContinuousExpectation"
            arguments = term.body, term.given
        case tree.Variance() | tree.Covariance():
            path, arguments = "algebra.moments:Moment", (term,)
        case _:
            path, arguments = "algebra.information:Uncertainty", (term,)
    return _kind(path)(setup, *arguments)


def formulas_in(model: Model, strategy: Strategy) -> Formulas:
    def solve(model: Model, term: Node) -> Expr:
        return question_for(term, Setup(model, strategy)).answer.marked.value

    return Formulas(model, strategy, solve)


def closed(formula: Node, states: States) -> Node:
    """The formula with its free variables at these states."""
    if tree.is_a_term(formula):
        return tree.at_states(formula, states)
    if isinstance(formula, Var) and formula in states:
        return from_sympy(state_number(states[formula]))
    if isinstance(formula, tree.Sum):
        outer = {variable: state for variable, state in states.items() if variable not in formula.variables}
        return tree.Sum(formula.variables, closed(formula.body, outer), formula.operator)
    return tree.mapped(formula, lambda child: closed(child, states))


def written_out(formula: Node, formulas: Formulas, states: States) -> Node:
    """The closed formula with a term for each state of each sum, if it has few."""
    if tree.is_a_term(formula) or isinstance(formula, Var):
        return closed(formula, states)
    if isinstance(formula, tree.Indicator):
        return from_sympy(formulas.value(formula, states))
    if isinstance(formula, tree.Sum):
        rows = formulas.assignments(formula.variables, formula.body)
        terms = tuple(written_out(formula.body, formulas, {**states, **row}) for row in rows)
        return tree.Extreme("max", terms) if formula.operator == "max" else tree.add(terms)
    return tree.mapped(formula, lambda child: written_out(child, formulas, states))


def with_values(formula: Node, known: Mapping[Node, Expr | None], decimals: bool) -> Node:
    if (value := known.get(formula)) is not None:
        return from_sympy(value, decimals)
    if tree.is_a_term(formula):
        return formula
    changed = tree.mapped(formula, lambda child: with_values(child, known, decimals))
    return tree.Product(changed.factors, dotted=True) if isinstance(changed, tree.Product) else changed


def worked_out(formula: Node, formulas: Formulas, states: States, value: Expr) -> Equation:
    """formula = its terms = their values = the result, without what would be too long to read."""
    decimals = formulas.model.decimals
    terms = written_out(formula, formulas, states)
    numbers = with_values(terms, formulas.terms, decimals)
    is_short = sum(map(tree.is_a_term, terms.walk())) <= MOST_TERMS
    between = [each for each in (terms, numbers) if is_short and is_readable(each)]
    first, *others = dict.fromkeys([closed(formula, states), *between, from_sympy(value, decimals)])
    return equation(first, *(others or [first]))


def _is_in_a_table(term: Node, model: Model) -> bool:
    if isinstance(term, tree.Apply):
        return True
    if (
        not isinstance(term, tree.Probability)
        or term.letter != "P"
        or not all(isinstance(each, tree.Is) for each in term.children())
    ):
        return False
    if model.kind == "joint":
        return not term.given and len(term.events) == len(model.variables)
    table = model.conditionals.get(tree.mentioned(term)[0]) if len(term.events) == 1 else None
    return table is not None and set(table.parents) == set(tree.mentioned(*term.given))


def _distribution_behind(term: Node, model: Model) -> Node:
    """The table from which the term can be read or summed, if it is a small one. Otherwise the term itself."""
    if isinstance(term, tree.Expectation):
        names = tree.mentioned(term.body)
    elif isinstance(term, tree.Probability) and term.letter == "P":
        names = tree.mentioned(*term.events)
    else:
        return term
    if (
        tree.has_an_intervention(term)
        or model.supports
        or not names
        or math.prod(model.sizes[name] for name in names) > _MOST_SHARED_ROWS
    ):
        return term
    return tree.Probability(tuple(Var(name) for name in model.variables if name in names), term.given)


def _includes(table: Node, other: Node) -> bool:
    """As P(x, y | z=1) does P(x | z=1)."""
    if not isinstance(table, tree.Probability) or not isinstance(other, tree.Probability):
        return False
    return bool(tree.free_variables(other)) and table.given == other.given and set(other.events) <= set(table.events)


def explain_terms(known: Mapping[Node, Expr | None], setup: Setup) -> Iterator[Block]:
    """What the tables give is read off. Terms that come from one distribution share its derivation."""
    model = setup.model
    found = {term: value for term, value in known.items() if value is not None}
    given = [term for term in found if _is_in_a_table(term, model)]
    groups: dict[Node, list[Node]] = {}
    behind = {term: _distribution_behind(term, model) for term in found if term not in given}
    for term, source in behind.items():
        wider = (other for other in behind.values() if _includes(other, source))
        groups.setdefault(max(wider, key=lambda each: len(tree.mentioned(each)), default=source), []).append(term)
    if given:
        yield _stated(say("read-from-tables"), given, found, model)
    done = [term for term in groups if tree.has_an_intervention(term)]
    for term in done if 1 < len(done) <= 2 * _MOST_DERIVED else ():
        del groups[term]
        yield from (each for each in question_for(term, setup).explain() if getattr(each, "rule", None) not in _ASIDES)
    if len(groups) > _MOST_DERIVED:
        yield _stated(say("each-by-inference"), [term for terms in groups.values() for term in terms], found, model)
        return
    for source, terms in groups.items():
        if len(terms) > 1 and isinstance(source, tree.Probability):
            yield from _from_one_distribution(source, {term: found[term] for term in terms}, setup)
        else:
            yield step(rules.METHOD, say("now-find", subject=terms[0]))
            yield from question_for(terms[0], setup).explain()
            yield _stated(say("that-gives"), terms, found, model)


def _stated(sentence: Text, terms: Sequence[Node], found: Mapping[Node, Expr], model: Model) -> Block:
    shown = {term: from_sympy(found[term], model.decimals) for term in terms[:MOST_LISTED]}
    lines: list[Block] = [equation(term, value) for term, value in shown.items() if is_readable(value)]
    if len(lines) < len(terms):
        lines.append(Paragraph(say("numbers-folded")))
    return step(rules.TERMS, sentence, *lines, claims=[value_is(term, found[term]) for term in terms])


def distribution_steps(asked: tree.Probability, posterior: Posterior) -> Iterator[Block]:
    """The derivation of a table, ending in those of its rows that are not 0."""
    model = posterior.model
    is_given = _is_in_a_table(
        tree.at_states(asked, {each: "" for each in asked.events if isinstance(each, Var)}), model
    )
    if not is_given:
        yield step(rules.METHOD, say("now-find", subject=asked))
        yield from explain_posterior(posterior, asked)
    possible = {row: value for row, value in posterior.values.items() if value != 0}
    was_shown = not is_given and posterior.is_direct and len(posterior.values) <= MOST_ROWS
    if len(possible) <= MOST_ROWS and not was_shown:
        rows = [ValueRow(row, (from_sympy(value, model.decimals),)) for row, value in possible.items()]
        table = values(tuple(map(Var, posterior.variables)), (asked,), rows)
        key = "read-from-tables" if is_given else "that-gives"
        if len(possible) < len(posterior.values):
            key = "rows-not-zero"
        yield step(rules.TERMS, say(key), table, claims=[ValuesAre(asked, posterior.variables, posterior.values)])


def _from_one_distribution(source: tree.Probability, terms: Mapping[Node, Expr], setup: Setup) -> Iterator[Block]:
    model = setup.model
    names = tree.mentioned(*source.events)
    posterior = Posterior(model, source.events, source.given, with_last(setup.strategy, names))
    yield from distribution_steps(source, posterior)
    lines = []
    for term, value in list(terms.items())[:MOST_LISTED]:
        parts = _contributions(term, names, posterior)
        total = tree.add(parts)
        between = [total] if 1 < len(parts) <= MOST_TERMS and is_readable(total) else []
        lines.append(equation(term, *between, from_sympy(value, model.decimals)))
    yield step(rules.TERMS, say("from-that-table"), *lines)


def _contributions(term: Node, names: Words, posterior: Posterior) -> list[Node]:
    """What each row of the distribution adds to a probability or an expectation, where that is not 0."""
    model = posterior.model
    parts = []
    for row, chance in posterior.values.items():
        states = dict(zip(names, row, strict=True))
        weight = from_sympy(chance, model.decimals)
        if chance != 0 and isinstance(term, tree.Expectation):
            value = evaluated(to_sympy(term.body, model.vocabulary), states)
            parts.append(tree.product([from_sympy(value, model.decimals), weight], dotted=True))
        elif chance != 0 and isinstance(term, tree.Probability) and holds(tree.And(term.events), states):
            parts.append(weight)
    return parts
