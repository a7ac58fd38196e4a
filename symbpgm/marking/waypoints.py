"""The vectors that work on a chain passes through: predictions, updates, and messages forwards and backwards."""

import functools
import itertools
import math
import string
from collections.abc import Iterator, Sequence
from fractions import Fraction

from symbpgm.answers.value import is_match
from symbpgm.marking.accounting.stated import asserted_in
from symbpgm.marking.checked import Checked
from symbpgm.marking.closeness import approximate, given_numbers
from symbpgm.marking.shown import matrices_shown
from symbpgm.marking.standing import last_value, values_of
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import written_value
from symbpgm.model.everyday import time_of, variables_called
from symbpgm.model.gaussians import KalmanModel
from symbpgm.model.kinds import HiddenMarkovModel
from symbpgm.notation.tree import Apply, Is, Probability
from symbpgm.questions.question import Question

_MOST_OBSERVATIONS = 5
_MOST_TIMES = 7
_MOST_PATHS = 64
_ROUNDING = Fraction(3, 500)
_LEEWAY = Fraction(1, 30)
_FEWEST_TRUE = 3
Shares = Sequence[Fraction]


def first_off_the_way(question: Question, work: Work) -> Checked | None:
    """The first vector that is none of them, after one that is."""
    has_begun = False
    for checked, is_true in _vectors(question, work):
        if has_begun and not is_true:
            return checked
        has_begun = has_begun or is_true
    return None


def any_off_the_way(question: Question, work: Work) -> Checked | None:
    """The first vector that is none of them, wherever it stands, if some other is."""
    vectors = list(_vectors(question, work))
    has_a_true_one = any(is_true for _, is_true in vectors)
    return next((checked for checked, is_true in vectors if has_a_true_one and not is_true), None)


def stays_on_the_way(question: Question, work: Work) -> bool:
    """Whether there are vectors before the last, and all are true."""
    truths = [is_true for _, is_true in _vectors(question, work)]
    return len(truths) > 2 and all(truths)


def _vectors(question: Question, work: Work) -> Iterator[tuple[Checked, bool]]:
    """Each that is asserted, and whether it is true."""
    asserted = (each for each in work.checked if each.chain.clause.polarity == "asserted")
    vectors = [each for each in asserted if each.reading.is_vector and values_of(each)]
    is_kalman = isinstance(question.model, KalmanModel)
    return _of_a_kalman_filter(vectors, question, work) if is_kalman else _of_a_hidden_chain(vectors, work)


def _of_a_kalman_filter(vectors: Sequence[Checked], question: Question, work: Work) -> Iterator[tuple[Checked, bool]]:
    """A true one is a mean, a covariance or a gain that our own derivation has."""
    shown = matrices_shown(question, work) if len(vectors) > 2 else []
    for checked in vectors if shown else ():
        written = [written_value(checked, work.setting, place) for place in range(len(checked.last_entries))]
        as_long = (matrix for matrix in shown if len(matrix) == len(written))
        matches = functools.partial(is_match, domain=work.model.domain, least_digits=1)
        yield checked, any(all(map(matches, written, matrix)) for matrix in as_long)


def _of_a_hidden_chain(vectors: Sequence[Checked], work: Work) -> Iterator[tuple[Checked, bool]]:
    """A true one is in the proportions of a belief or a message."""
    setting = work.setting
    has_few_observations = len(setting.stated if setting.wants_numbers else setting.evidence) <= _MOST_OBSERVATIONS
    if not isinstance(work.model, HiddenMarkovModel) or not setting.has_times or not has_few_observations:
        return
    true_ones = _true_shares if setting.wants_numbers else best_paths
    true = list(true_ones(work)) if len(vectors) > 1 else []
    for checked in vectors if true else ():
        values = [approximate(work.links.value_if_any(each)) for each in values_of(checked)[-1].entries]
        shares = _shares(values)
        if len(shares) != len(true[0]):
            continue
        is_true = any(_agree(shares, each) for each in true)
        is_copied = set(values) <= {*given_numbers(work.model), 0, 1}
        if is_true or not is_copied:
            yield checked, is_true


def best_paths(work: Work) -> Iterator[Shares]:
    """Where a whole path is asked for: at each time, the share of the best path to each state."""
    return filter(None, (_shares(list(weights.values())) for weights in _best_weights(work)))


def _best_weights(work: Work) -> Iterator[dict[str, Fraction]]:
    variables, names, seen = work.model.variables, work.setting.asked, work.setting.evidence
    if math.prod(work.model.sizes[name] for name in names) > _MOST_PATHS:
        return
    for length in range(1, len(names) + 1):
        so_far = seen[: max(0, len(seen) - len(names) + length)]
        best: dict[str, Fraction] = {}
        for path in itertools.product(*(variables[name] for name in names[:length])):
            joint = Probability((*map(Is, names, path), *so_far))
            weight = approximate(work.links.value_if_any(joint)) or Fraction(0)
            best[path[-1]] = max(best.get(path[-1], Fraction(0)), weight)
        yield best


def misvalued_paths(work: Work) -> Iterator[Checked]:
    """Entries of a trellis, such as δ2(t), that are the weight of no best path, where most of that name are."""
    if not isinstance(work.model, HiddenMarkovModel) or work.setting.wants_numbers:
        return
    entries = [each for each in asserted_in(work) if _is_an_entry_of_a_trellis(each)]
    weights = [weight for best in _best_weights(work) for weight in best.values()] if entries else []
    for _, group in itertools.groupby(sorted(entries, key=_letter_of), _letter_of):
        values = {each: approximate(work.links.value_if_any(last_value(each))) for each in group}
        false = [
            each
            for each, value in values.items()
            if value and not any(abs(value - true) <= true * _LEEWAY for true in weights)
        ]
        if len(values) - len(false) >= _FEWEST_TRUE:
            yield from false


def _is_an_entry_of_a_trellis(checked: Checked) -> bool:
    head = checked.head
    return (
        isinstance(head, Apply) and bool(head.arguments) and not checked.reading.is_vector and bool(values_of(checked))
    )


def _letter_of(checked: Checked) -> str:
    assert isinstance(checked.head, Apply)
    return checked.head.name.rstrip(string.digits + "_")


def _true_shares(work: Work) -> Iterator[Shares]:
    """At each time: the belief after the first observations, and the likelihood of its own and of the later ones."""
    assert isinstance(work.model, HiddenMarkovModel)
    variables, seen, chain = work.model.variables, work.setting.evidence, work.model.chain
    asked = work.setting.asked[0]
    if asked not in chain.hidden:  # a likelihood, or a backward probability
        observed = sorted(work.setting.stated.keys() - set(chain.hidden), key=time_of)
        asked, seen = chain.hidden[0], tuple(Is(name, work.setting.stated[name]) for name in observed)
    last_time = max(time_of(name) for name in (asked, *work.setting.stated))
    series = [
        name for name in variables_called(asked.rstrip(string.digits + "_"), variables) if time_of(name) <= last_time
    ]
    for name in series if len(series) <= _MOST_TIMES else ():
        events = [(Is(name, state),) for state in variables[name]]
        own = tuple(each for each in seen if time_of(each.variable) == time_of(name))
        later = tuple(each for each in seen if time_of(each.variable) > time_of(name))
        vectors = [[Probability(event, seen[:cut]) for event in events] for cut in range(len(seen) + 1)]
        vectors += [[Probability(part, event) for event in events] for part in (own, later, own + later) if part]
        for terms in vectors:
            if shares := _shares([approximate(work.links.value_if_any(term)) for term in terms]):
                yield shares


def _shares(values: Sequence[Fraction | None]) -> Shares:
    known = [value for value in values if value is not None]
    total = sum(known)
    return [value / total for value in known] if total and len(known) == len(values) else []


def _agree(one: Shares, other: Shares) -> bool:
    return all(abs(a - b) <= _ROUNDING for a, b in zip(one, other, strict=True))
