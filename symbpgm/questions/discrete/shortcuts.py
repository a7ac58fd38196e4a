"""What a lecturer sees before any arithmetic: evidence that makes no difference, and an entry that a table already has."""

from collections.abc import Iterator, Sequence

from symbpgm.document.blocks import Block, ShownStep, equation, step
from symbpgm.graphs.separation import Separation, separated
from symbpgm.inference.algebra.expanding import Expansion, is_plain
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.inference.model_graph import graph_of
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var
from symbpgm.proof import rules
from symbpgm.proof.findings.probabilities import ValuesAre
from symbpgm.questions.discrete.posterior_steps import explain_posterior, impossible_rows_step
from symbpgm.questions.discrete.short_table_steps import short_table_steps
from symbpgm.questions.graphs.separated import argument_for
from symbpgm.questions.trails import statement_node
from symbpgm.support.wording import say

# A larger model gets a summary, in which nobody looks for the short way.
_MOST_VARIABLES = 20


def _needed_evidence(asked: tree.Probability, model: Model) -> Sequence[Node]:
    """The evidence without each item that the rest of it separates from the query."""
    query = tree.mentioned(*asked.events)
    needed = list(asked.given)
    for item in asked.given:
        rest = [other for other in needed if other != item]
        if separated(graph_of(model), Separation(query, tree.mentioned(item), tree.mentioned(*rest))):
            needed = rest
    return needed


def explain_briefly(posterior: Posterior, asked: tree.Probability) -> Iterator[Block]:
    """Whoever chose an order or a method wants to see it at work, and gets no shortcut."""
    model, strategy = posterior.model, posterior.strategy
    is_free = strategy.order is None and strategy.method is None
    if not (is_free and model.has_numbers and is_plain(asked) and len(model.variables) <= _MOST_VARIABLES):
        yield from explain_posterior(posterior, asked)
        return
    simpler = tree.Probability(asked.events, tuple(_needed_evidence(asked, model)))
    if simpler != asked:
        yield from _dropping_evidence(asked, simpler, model)
    shorter = Posterior(model, simpler.events, simpler.given, strategy) if simpler != asked else posterior
    is_in_a_table = Expansion(model).is_a_table(simpler)
    if is_in_a_table:
        yield from _reading_the_table(simpler, shorter)
    else:
        yield from explain_posterior(shorter, simpler)
    if is_in_a_table or simpler != asked:
        yield from impossible_rows_step(posterior)


def _dropping_evidence(asked: tree.Probability, simpler: tree.Probability, model: Model) -> Iterator[Block]:
    dropped = [item for item in asked.given if item not in simpler.given]
    statement = Separation(*(tree.mentioned(*side) for side in (asked.events, dropped, simpler.given)))
    yield from argument_for(statement, model)
    sentence = say("evidence-makes-no-difference", statement=statement_node(statement), dropped=dropped)
    yield step(rules.INDEPENDENCE, sentence, equation(asked, simpler))


def _reading_the_table(entry: tree.Probability, posterior: Posterior) -> Iterator[ShownStep]:
    (child,) = posterior.over
    table = posterior.model.conditionals[child]
    yield from short_table_steps(posterior.model, [table], tree.states_of(entry.given))
    claim = ValuesAre(entry, posterior.variables, posterior.values, is_whole=False)
    yield step(rules.TERMS, say("is-in-the-table", term=entry, variable=Var(child)), claims=[claim])
