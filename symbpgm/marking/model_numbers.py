"""The numbers that honest work on a question passes through: entries, weights, marginals, likelihoods and messages."""

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from symbpgm.answers.best import Best
from symbpgm.exact.numbers import rational
from symbpgm.marking.asked import shape_of
from symbpgm.marking.closeness import approximate
from symbpgm.marking.waypoints import best_paths
from symbpgm.marking.work import Work
from symbpgm.model.everyday import time_of
from symbpgm.model.factor import Factor
from symbpgm.notation import tree
from symbpgm.notation.tree import Is, Node, Probability
from symbpgm.questions.question import Question

_MOST_ROWS = 32
_MOST_TABLES = 150
_MOST_OBSERVATIONS = 5
Event = tuple[Is, ...]
Table = list[Fraction]


def is_about_tables(work: Work) -> bool:
    setting = work.setting
    asks_for_weights = bool(setting.asked) or setting.subject == tree.Z
    return asks_for_weights and not setting.values and all(map(_is_a_table, work.model.factors))


def _is_a_table(factor: Factor) -> bool:
    return factor.has_numbers and factor.axes == factor.scope


def tables_of_the_model(work: Work) -> Iterator[Table]:
    """A single number, such as the probability of the evidence, is a table with one entry."""
    if weights := local_weights(rows_of(work.setting.asked, work), work):
        yield from (weights, [sum(weights, Fraction())])
    if work.setting.has_times and not work.setting.wants_numbers:
        yield from map(list, best_paths(work))
    hidden = (size for name, size in work.model.sizes.items() if name not in work.setting.stated)
    yield from ([Fraction(math.prod(sizes))] for sizes in (work.model.sizes.values(), hidden))
    for terms in itertools.islice(dict.fromkeys(_terms(work)), _MOST_TABLES):
        yield [approximate(work.links.value_if_any(term)) or Fraction() for term in terms]


def tables_of_the_asked(work: Work) -> Iterator[Table]:
    """Those over the variables that are asked about: priors, likelihoods, and posteriors on a part of the evidence."""
    rows = rows_of(work.setting.asked, work)
    for terms in kinds_of_weight(rows, work) if rows else ():
        yield [approximate(work.links.value_if_any(term)) or Fraction() for term in terms]


def priors_of_the_asked(work: Work) -> Iterator[Fraction]:
    """The probability of each state before all the evidence, or before a part of it."""
    evidence = work.setting.evidence
    parts = {known for known, _ in _splits(work) if set(known) < set(evidence) or not known}
    return _chances_of_the_asked(parts, work)


def posteriors_of_the_asked(work: Work) -> Iterator[Fraction]:
    """The probability of each state after all the evidence, or after a part of it."""
    parts = {known for known, _ in _splits(work) if known and set(known) <= set(work.setting.evidence)}
    return _chances_of_the_asked(parts, work)


def _chances_of_the_asked(conditions: set[Event], work: Work) -> Iterator[Fraction]:
    terms = (Probability(row, known) for row in rows_of(work.setting.asked, work) for known in conditions)
    return filter(None, (approximate(work.links.value_if_any(term)) for term in terms))


def figures_of_the_best(question: Question, work: Work, is_conditional: bool) -> Iterator[Fraction]:
    """Of each most likely assignment: its probability given the evidence, and otherwise also its weight and its joint."""
    best, evidence = shape_of(question), work.setting.evidence
    assert isinstance(best, Best)
    assignments = [tree.events_of(each) for each in best.assignments[:_MOST_ROWS]]
    terms: list[Node] = [Probability(events, evidence) for events in assignments]
    for events in filter(None, (each + evidence for each in (*assignments, ()))) if not is_conditional else ():
        terms += [Probability(events), _weight(events, ())]
    return filter(None, (approximate(work.links.value_if_any(term)) for term in terms))


def rows_of(names: Sequence[str], work: Work) -> list[Event]:
    """Every way of giving them states, or none if there are too many."""
    if not 0 < math.prod(work.model.sizes[name] for name in names) <= _MOST_ROWS:
        return []
    rows = itertools.product(*(work.model.variables[name] for name in names))
    return [tuple(map(Is, names, row)) for row in rows]


def _splits(work: Work) -> list[tuple[Event, Event]]:
    """What is taken as known, and what is weighed against it. The rest of the question's states are left out."""
    evidence, stated = work.setting.evidence, tree.events_of(work.setting.stated)
    wanted = tuple(each for each in stated if each not in evidence)
    splits = [(evidence, ()), ((), evidence), ((), ()), (evidence, wanted), ((), stated), ((), wanted)]
    # A chain is worked through in its order.
    for seen in (evidence, wanted):
        for cut in range(1, len(seen)) if len(seen) <= _MOST_OBSERVATIONS else ():
            before, now, after = seen[:cut], seen[cut : cut + 1], seen[cut:]
            splits += [
                (before, ()),
                ((), before),
                (before, after),
                (after, before),
                (before, now),
                (now, ()),
                (after, ()),
            ]
    return list(dict.fromkeys(splits))


def _groups(work: Work) -> list[Sequence[str]]:
    """The variables that a table of the work may run over."""
    setting, model = work.setting, work.model
    observed = tree.mentioned(*setting.evidence)
    hidden = [name for name in model.variables if name not in observed]
    families = (factor.parents if model.directed else factor.scope for factor in model.factors)
    unobserved_families = [[name for name in family if name in hidden] for family in families]
    paths = [setting.asked[:length] for length in range(2, len(setting.asked))]
    last_seen = max(map(time_of, observed), default=0) if setting.has_times else 0
    days_seen = [name for name in hidden if 0 < time_of(name) <= last_seen]
    return [setting.asked, *([name] for name in hidden), *unobserved_families, *paths, days_seen, hidden]


def _terms(work: Work) -> Iterator[tuple[Node, ...]]:
    splits = _splits(work)
    if not work.model.normalized:
        yield (tree.Z,)
    yield from ((_weight(weighed, known),) for known, weighed in splits if weighed)
    for group in filter(None, _groups(work)):
        yield from _kinds_of_term(rows_of(group, work), splits)
    yield from _tables_with_a_parent_summed_out(work)
    for name in work.model.variables if len(work.setting.asked) == 1 else ():
        conditions = rows_of([name], work) if name not in work.setting.stated and name not in work.setting.asked else []
        yield from (tuple(Probability(row, given) for row in rows_of(work.setting.asked, work)) for given in conditions)


def _tables_with_a_parent_summed_out(work: Work) -> Iterator[tuple[Node, ...]]:
    """As P(G | I=low) is, on the way of an elimination."""
    tables = (each for each in work.model.factors if work.model.directed and len(each.parents) == 2)
    for table in itertools.islice(tables, _MOST_OBSERVATIONS):
        conditions = (given for parent in table.parents for given in rows_of([parent], work))
        yield from (tuple(Probability(row, given) for row in rows_of(table.scope[-1:], work)) for given in conditions)


def kinds_of_weight(rows: Sequence[Event], work: Work) -> Iterator[tuple[Node, ...]]:
    """For each way in which work may weigh these cases, the weight of each."""
    if weights := local_weights(rows, work):
        yield tuple(tree.Exact(rational(weight)) for weight in weights)
    yield from _kinds_of_term(rows, _splits(work))


def _kinds_of_term(rows: Sequence[Event], splits: Sequence[tuple[Event, Event]]) -> Iterator[tuple[Node, ...]]:
    names = set(tree.mentioned(*rows[0])) if rows else set()
    for known, weighed in splits:
        if names and names.isdisjoint(tree.mentioned(*known, *weighed)):
            yield tuple(Probability(row + weighed, known) for row in rows)
            yield tuple(_weight(row + weighed, known) for row in rows)
            if weighed:
                yield tuple(Probability(weighed, row + known) for row in rows)


def _weight(events: Event, known: Event) -> Probability:
    """With nothing known, it is not divided by Z."""
    return Probability(events, known) if known else Probability(events, (), "P̃")


def local_weights(rows: Sequence[Event], work: Work) -> Table:
    """The product of just the tables that mention the rows' variables, where the evidence fixes the rest."""
    names = set(tree.mentioned(*rows[0])) if rows else set()
    factors = [factor for factor in work.model.factors if not names.isdisjoint(factor.scope)]
    if not factors or not all(set(factor.scope) <= {*names, *work.setting.stated} for factor in factors):
        return []
    weights = []
    for row in rows:
        states = {**work.setting.stated, **tree.states_of(row)}
        weights.append(approximate(math.prod(factor.entries[factor.index(states)] for factor in factors)) or Fraction())
    return weights
