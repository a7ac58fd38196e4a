"""The steps that show a claimed identity to be false."""

from collections.abc import Iterator
from dataclasses import replace

from symbpgm.document.blocks import Block, Paragraph, in_model, step
from symbpgm.exact.tidy import tidy
from symbpgm.graphs import separation
from symbpgm.graphs.separation import Separation
from symbpgm.inference.algebra.counterexamples import Table, Tables
from symbpgm.inference.algebra.ratios import apart
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.model_graph import graph_of
from symbpgm.model.cells import Cells
from symbpgm.model.conditionals import conditional
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation import facts, tree
from symbpgm.notation.statements import Equal
from symbpgm.notation.tree import Node, Probability
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.identities import FailsAt, PositiveOnTheGraph
from symbpgm.questions import overview
from symbpgm.questions.algebra.terms import formulas_in, worked_out
from symbpgm.questions.pictures import picture
from symbpgm.questions.trails import statement_node, why_open
from symbpgm.support.wording import say


def _names(term: Probability) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return tree.mentioned(*term.events), tree.mentioned(*term.given)


def independence_in(whole: Node, parts: Node) -> Separation | None:
    """The independence that whole = parts states, if it drops some conditions or splits a joint probability in two."""
    above, below = apart(parts)
    terms = [each for each in above if isinstance(each, Probability) and each.letter == "P"]
    if not isinstance(whole, Probability) or whole.letter != "P" or below or len(terms) != len(above):
        return None
    events, given = _names(whole)
    if not set(events).isdisjoint(given):
        return None
    match list(map(_names, terms)):
        case [(same, fewer)] if set(same) == set(events) and set(fewer) < set(given):
            return Separation(events, tuple(name for name in given if name not in fewer), fewer)
        case [(left, one), (right, other)] if sorted(left + right) == sorted(events):
            return Separation(left, right, given) if set(one) == set(other) == set(given) else None
    return None


def exchanges_the_sides(left: Node, right: Node) -> bool:
    """As P(a | b) = P(b | a) does."""
    return isinstance(left, Probability) and isinstance(right, Probability) and _names(left) == _names(right)[::-1]


def open_trail_step(model: Model, statement: Separation) -> Iterator[Block]:
    graph = graph_of(model)
    if trail := separation.open_trail(graph, statement):
        drawn = picture(
            model, say("caption-open"), trail=trail, observed=statement.given, asked=statement.left + statement.right
        )
        yield step(
            rules.OPEN_TRAIL,
            say("claims-independence", statement=statement_node(statement)),
            Paragraph(why_open(graph, trail, statement.given)),
            drawn,
            claims=[facts.OpenTrail(tuple(trail), statement.given)],
        )


def _as_shown(factor: Factor, table: Table) -> Factor:
    """A conditional is shown without the parents on which it does not depend."""
    if not factor.child:
        return factor
    variables = {name: factor.variables[name] for name in (*table.depends_on, factor.child)}
    entries = [entry for row in table.rows.values() for entry in row]
    return conditional(variables, Cells.of(entries, [len(states) for states in variables.values()]))


def tables_step(model: Model, tables: Tables, example: Model) -> Block:
    shown = [_as_shown(example.factors[place], table) for place, table in sorted(tables.items())]
    blocks = [block for factor in shown for block in overview.factor_blocks(factor)]
    kind = "conditionals" if model.directed else "potentials"
    if not shown:
        key = f"take-uniform-{kind}"
    elif [each.scope for each in shown] == [each.scope for each in example.factors]:
        key = "take-these-tables"
    else:
        key = f"take-these-{kind}"
    return step(rules.COUNTEREXAMPLE, say(key), *blocks, claims=[PositiveOnTheGraph(example)])


def both_sides(model: Model, failure: FailsAt, strategy: Strategy) -> Iterator[Block]:
    """Each side worked out at the states where the claim fails."""
    formulas = formulas_in(model, strategy)
    lines: list[Block] = []
    for side in (failure.left, failure.right):
        value = formulas.value(side, failure.states)
        if not tree.is_arithmetic(side):
            line = worked_out(side, formulas, failure.states, tidy(value, model.domain))
            lines.append(replace(line, approximation=approximation(value)))
    if failure.point:
        settings = tuple(Equal(from_sympy(symbol), from_sympy(value)) for symbol, value in failure.point.items())
        lines.append(Paragraph(say("it-fails-at", point=settings)))
    yield from in_model(model, [step(rules.COUNTEREXAMPLE, say("one-case-fails"), *lines, claims=[failure])])
