"""The true values of the steps of inference that work names: priors, likelihoods, joints, odds and messages."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from symbpgm.exact.numbers import rational
from symbpgm.marking.model_numbers import Event, local_weights, rows_of
from symbpgm.marking.work import Work
from symbpgm.model.everyday import time_of
from symbpgm.model.kinds import HiddenMarkovModel
from symbpgm.notation import tree
from symbpgm.notation.names import true_and_false
from symbpgm.notation.tree import Is, Node, Probability
from symbpgm.reading.cues import grammar_words
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import DEFAULT

Column = Mapping[Event, Node]
"""A term for each case. One that is the same in every case, as the evidence is, stands under the empty case."""
RATES_OF_A_TEST = {"sensitivity", "specificity", "false-positives", "false-negatives", "prevalence"}
_MOST_OBSERVATIONS_MIXED = 3
_MOST_OBSERVATIONS = 7


def parts_of(evidence: Event) -> list[Event]:
    """What work may take in at one time, from none of it to all. Many observations are taken in their order."""
    if len(evidence) <= _MOST_OBSERVATIONS_MIXED:
        return [part for size in range(len(evidence) + 1) for part in itertools.combinations(evidence, size)]
    cuts = range(len(evidence) + 1) if len(evidence) <= _MOST_OBSERVATIONS else (0, len(evidence))
    runs = (part for cut in cuts for part in (evidence[:cut], evidence[cut:], evidence[cut : cut + 1]))
    return list(dict.fromkeys(runs))


def steps_of_bayes_rule(step: str, names: Sequence[str], work: Work) -> Iterator[Column]:
    """Over those variables, for each way of taking in the evidence."""
    rows, evidence = rows_of(names, work), work.setting.evidence
    parts = parts_of(evidence) if rows else []
    updates = [(known, weighed) for known in parts for weighed in parts if weighed and set(known).isdisjoint(weighed)]
    updates = updates or [((), ())]  # an undirected model has weights though nothing is observed
    priors = ({row: Probability(row, known) for row in rows} for known in parts if known != evidence)
    posteriors = ({row: Probability(row, known) for row in rows} for known in parts if known)
    likelihoods = ({row: Probability(weighed, row + known) for row in rows} for known, weighed in updates if weighed)
    joints = itertools.chain(_local_joints(rows, work), *(_joints(rows, *update) for update in updates))
    match step:
        case "prior":
            yield from priors
        case "likelihood":
            yield from likelihoods
        case "joint":
            yield from joints
        case "evidence" | "normalizer":
            yield from _totals(joints, with_inverses=step == "normalizer")
        case "prior-odds":
            yield from _odds(priors)
        case "posterior-odds":
            yield from _odds(posteriors)
        case "likelihood-ratio":
            yield from _ratios(likelihoods)


def _joints(rows: Sequence[Event], known: Event, weighed: Event) -> Iterator[Column]:
    yield {row: Probability(row + weighed, known) for row in rows}
    if not known:
        yield {row: Probability(row + weighed, (), "P̃") for row in rows}


def _local_joints(rows: Sequence[Event], work: Work) -> Iterator[Column]:
    if weights := local_weights(rows, work):
        yield {row: tree.Exact(rational(weight)) for row, weight in zip(rows, weights, strict=True)}


def _totals(columns: Iterable[Column], with_inverses: bool) -> Iterator[Column]:
    """Some books call 1/P(e) the normalizer."""
    for column in columns:
        total = tree.add(list(column.values()))
        yield {(): total}
        if with_inverses:
            yield {(): tree.Quotient(tree.ONE, total)}


def _odds(columns: Iterable[Column]) -> Iterator[Column]:
    for column in columns:
        yield {row: tree.Quotient(chance, tree.minus(tree.ONE, chance)) for row, chance in column.items()}
        yield from _ratios([column])


def _ratios(columns: Iterable[Column]) -> Iterator[Column]:
    """Each case against one other."""
    for column in columns:
        for other, base in column.items():
            yield {row: tree.Quotient(term, base) for row, term in column.items() if row != other}


def energy_of_the_asked(work: Work) -> Iterator[Node]:
    """Where the question gives every variable a state."""
    if (
        not work.model.directed
        and work.setting.stated.keys() == work.model.variables.keys()
        and not work.setting.evidence
    ):
        yield tree.Negative(tree.Call("log", Probability(tree.events_of(work.setting.stated), (), "P̃")))


def rates_of_a_test(name: str, work: Work) -> Iterator[Node]:
    for (sick, healthy), (positive, negative) in list(_tests(work)) or _the_evidence_as_a_test(work):
        yield {
            "sensitivity": Probability(positive, sick),
            "specificity": Probability(negative, healthy),
            "false-positives": Probability(positive, healthy),
            "false-negatives": Probability(negative, sick),
            "prevalence": Probability(sick),
        }[name]


def _tests(work: Work) -> Iterator[tuple[list[Event], list[Event]]]:
    """Each variable that is positive or negative, and has one parent that is true or false."""
    for table in work.model.factors if work.model.directed else ():
        if len(table.scope) != 2:
            continue
        cause, test = table.scope
        truth, results = true_and_false(work.model.variables[cause]), _positive_and_negative(test, work)
        if truth and results:
            yield [(Is(cause, state),) for state in truth], results


def _the_evidence_as_a_test(work: Work) -> Iterator[tuple[list[Event], list[Event]]]:
    """Where one variable is observed, and its only parent is asked about."""
    setting = work.setting
    names = [*setting.asked, *(each.variable for each in setting.evidence)]
    is_a_table = work.model.directed and any(list(table.scope) == names for table in work.model.factors)
    if is_a_table and len(setting.asked) == 1 and [work.model.sizes[name] for name in names] == [2, 2]:
        causes, results = (_true_or_stated_first(name, work) for name in names)
        yield causes, results


def _true_or_stated_first(name: str, work: Work) -> list[Event]:
    states = work.model.variables[name]
    in_order = true_and_false(states) or sorted(states, key=lambda state: state != work.setting.stated.get(name))
    return [(Is(name, state),) for state in in_order]


def _positive_and_negative(test: str, work: Work) -> list[Event]:
    states = work.model.variables[test]
    stems = (grammar_words("stem-of-positive"), grammar_words("stem-of-negative"))
    found = [(Is(test, state),) for each in stems for state in states[:2] if state.startswith(each)]
    return list(found) if len(found) == len(states) == 2 else []


def times_of_a_chain(work: Work) -> list[str]:
    """Its hidden variables, if the model is a short hidden Markov model."""
    is_short = isinstance(work.model, HiddenMarkovModel) and len(work.model.chain.hidden) <= _MOST_OBSERVATIONS + 1
    return list(work.model.chain.hidden) if isinstance(work.model, HiddenMarkovModel) and is_short else []


def steps_of_a_chain(step: str, hidden: str, work: Work) -> Iterator[Column]:
    """At the time of that hidden variable."""
    rows, now = rows_of([hidden], work), time_of(hidden)
    stated = work.setting.stated
    seen = tuple(Is(name, stated[name]) for name in sorted(stated.keys() - set(times_of_a_chain(work)), key=time_of))
    earlier = tuple(each for each in seen if time_of(each.variable) < now)
    own = tuple(each for each in seen if time_of(each.variable) == now)
    later = tuple(each for each in seen if time_of(each.variable) > now)

    def belief(known: Event) -> Column:
        return {row: Probability(row, known) for row in rows}

    def likelihood(observed: Event) -> Column:
        return {row: Probability(observed, row) if observed else tree.ONE for row in rows}

    def joint(weighed: Event, known: Event = ()) -> Column:
        return {row: Probability(row + weighed, known) for row in rows}

    forward = [joint(earlier + own), joint(own, earlier)]
    combined = [joint(seen), joint(later, earlier + own), joint(own + later, earlier)]
    match step:
        case "prediction":
            yield from (belief(earlier), joint(earlier))
        case "prior":
            yield belief(earlier)
            yield from [belief(earlier + own)] if later else ()  # it is that of the next step
        case "filtered" | "forward":
            yield from (belief(earlier + own), *forward)
        case "smoothed":
            yield from (belief(seen), *combined)
        case "backward":
            yield from (likelihood(later), _normalized(likelihood(later)))
        case "likelihood":
            yield from (likelihood(part) for part in (own, later, own + later) if part)
            yield from _totals(forward, with_inverses=False)
        case "joint":
            yield from (*forward, *combined)
        case "evidence" | "normalizer":
            yield from _totals([*forward, *combined], with_inverses=step == "normalizer")
        case "stationary":
            from symbpgm.inference.temporal import chains  # it loads networkx, which few answers need

            with contextlib.suppress(SymbpgmError):
                chances, _ = chains.stationary(work.model, DEFAULT)
                yield {row: tree.Exact(chance) for row, chance in zip(rows, chances, strict=True)}
        case "prior-odds":
            yield from _odds([belief(earlier)])
        case "posterior-odds":
            yield from _odds([belief(earlier + own), belief(seen)])
        case "likelihood-ratio":
            yield from _ratios(likelihood(part) for part in (own, later) if part)


def _normalized(column: Column) -> Column:
    total = tree.add(list(column.values()))
    return {row: tree.Quotient(term, total) for row, term in column.items()}
