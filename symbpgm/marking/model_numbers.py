"""The numbers that honest work on a question passes through: entries, weights, marginals, likelihoods and messages."""

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from symbpgm.marking.closeness import approximate
from symbpgm.marking.waypoints import best_paths
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.notation.tree import Is, Node, Probability

_MOST_ROWS = 32
_MOST_TABLES = 150
_MOST_OBSERVATIONS = 5
Event = tuple[Is, ...]
Table = list[Fraction]


def tables_of_the_model(work: Work) -> Iterator[Table]:
    """A single number, such as the probability of the evidence, is a table with one entry."""
    if weights := _local_weights(work):
        yield from (weights, [sum(weights, Fraction())])
    if work.setting.has_times and not work.setting.wants_numbers:
        yield from map(list, best_paths(work))
    hidden = (size for name, size in work.model.sizes.items() if name not in work.setting.stated)
    yield from ([Fraction(math.prod(sizes))] for sizes in (work.model.sizes.values(), hidden))
    for terms in itertools.islice(dict.fromkeys(_terms(work)), _MOST_TABLES):
        yield [approximate(work.links.value_if_any(term)) or Fraction() for term in terms]


def _rows(names: Sequence[str], work: Work) -> list[Event]:
    """Every way of giving them states, or none if there are too many."""
    if not 0 < math.prod(work.model.sizes[name] for name in names) <= _MOST_ROWS:
        return []
    rows = itertools.product(*(work.model.variables[name] for name in names))
    return [tuple(map(Is, names, row)) for row in rows]


def _splits(evidence: Event) -> list[tuple[Event, Event]]:
    """What is taken as known, and what is weighed against it: all, none, or what a chain sees before and after a time."""
    cuts = range(1, len(evidence)) if len(evidence) <= _MOST_OBSERVATIONS else ()
    splits = [(evidence, ()), ((), evidence), ((), ())]
    for cut in cuts:
        before, now, after = evidence[:cut], evidence[cut : cut + 1], evidence[cut:]
        splits += [(before, ()), ((), before), (before, after), (before, now), (now, ()), (after, ())]
    return list(dict.fromkeys(splits))


def _groups(work: Work) -> list[Sequence[str]]:
    """The variables that a table of the work may run over."""
    setting, model = work.setting, work.model
    observed = tree.mentioned(*setting.evidence)
    hidden = [name for name in model.variables if name not in observed]
    families = (factor.parents if model.directed else factor.scope for factor in model.factors)
    unobserved_families = [[name for name in family if name in hidden] for family in families]
    paths = [setting.asked[:length] for length in range(2, len(setting.asked))]
    return [setting.asked, *([name] for name in hidden), *unobserved_families, *paths, hidden]


def _terms(work: Work) -> Iterator[tuple[Node, ...]]:
    evidence, everything = work.setting.evidence, tree.events_of(work.setting.stated)
    wanted = tuple(each for each in everything if each not in evidence)
    splits = [*_splits(evidence), (evidence, wanted), *_splits(everything)]
    if not work.model.normalized:
        yield (tree.Z,)
    yield from ((_weight(weighed, known),) for known, weighed in splits if weighed)
    for group, (known, weighed) in itertools.product(filter(None, _groups(work)), splits):
        if not set(group).isdisjoint(tree.mentioned(*known, *weighed)):
            continue
        rows = _rows(group, work)
        yield tuple(Probability(row + weighed, known) for row in rows)
        yield tuple(_weight(row + weighed, known) for row in rows)
        if weighed:
            yield tuple(Probability(weighed, row) for row in rows)
    for name in work.model.variables if len(work.setting.asked) == 1 else ():
        conditions = _rows([name], work) if name not in work.setting.stated and name not in work.setting.asked else []
        yield from (tuple(Probability(row, given) for row in _rows(work.setting.asked, work)) for given in conditions)


def _weight(events: Event, known: Event) -> Probability:
    """With nothing known, it is not divided by Z."""
    return Probability(events, known) if known else Probability(events, (), "P̃")


def _local_weights(work: Work) -> Table:
    """The product of just the tables that mention what is asked, where the evidence fixes the rest."""
    setting, model = work.setting, work.model
    factors = [factor for factor in model.factors if not set(factor.scope).isdisjoint(setting.asked)]
    if not factors or not all(set(factor.scope) <= {*setting.asked, *setting.stated} for factor in factors):
        return []
    weights = []
    for row in _rows(setting.asked, work):
        states = {**setting.stated, **tree.states_of(row)}
        weights.append(approximate(math.prod(factor.entries[factor.index(states)] for factor in factors)) or Fraction())
    return weights
