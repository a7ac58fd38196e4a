"""A number whose words name some variables must be a number about those, and not just any that the model has."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from symbpgm.marking.accounting.stated import Stated
from symbpgm.marking.accounting.steps import parts_of
from symbpgm.marking.checked import Checked
from symbpgm.marking.closeness import approximate
from symbpgm.marking.model_numbers import Event, local_weights, rows_of
from symbpgm.marking.work import Work
from symbpgm.model.everyday import time_of
from symbpgm.notation.tree import Probability
from symbpgm.reading.pieces import Maths
from symbpgm.reading.remarks import names_in

_MOST_NAMED = 3
_MOST_TERMS = 600
_MOST_ENTRIES = 64


def is_of_other_variables(stated: Stated, checked: Checked, work: Work) -> bool:
    """Which states are meant, and which are conditions, may be misread. So only the variables count."""
    named = _named_with(checked, work)
    is_a_chance = checked.chain.is_lone_value and 0 < stated.value < 1
    if not is_a_chance or not 0 < len(named) <= _MOST_NAMED or not work.model.directed:
        return False
    if stated.is_among(entries_of(named, work)):
        return False
    terms = list(itertools.islice(_terms_about(named, work), _MOST_TERMS + 1))
    values = (approximate(work.links.value_if_any(term)) for term in terms)
    weights = local_weights(rows_of(named, work), work)
    return len(terms) <= _MOST_TERMS and not stated.is_among(itertools.chain(weights, filter(None, values)))


def _named_with(checked: Checked, work: Work) -> list[str]:
    """In its clause, or in the words that lead up to that."""
    chain = checked.chain
    words = [piece for piece in (*chain.context, *chain.clause.pieces) if not isinstance(piece, Maths)]
    return names_in(words)


def entries_of(names: Sequence[str], work: Work) -> Iterator[Fraction]:
    """Those of their own tables. In a chain, a word does not say which day it means."""
    stems = {_stem(name, work) for name in names}
    for factor in (each for each in work.model.factors if _stem(each.scope[-1], work) in stems):
        rows = itertools.islice(factor.rows(), _MOST_ENTRIES)
        yield from filter(None, (approximate(factor[row]) for row in rows))


def _stem(name: str, work: Work) -> str:
    return name.removesuffix(str(time_of(name))) if work.setting.has_times else name


def _terms_about(named: Sequence[str], work: Work) -> Iterator[Probability]:
    """Some of them with or given the others, the variables that are asked about, and a part of the evidence."""
    variables = list(dict.fromkeys([*work.setting.asked, *named]))
    observed = {each.variable for each in work.setting.evidence}
    for events, given in _splits(variables):
        if set(named).isdisjoint(events + given) and events != list(work.setting.asked):
            continue
        if not events and given and set(given) <= observed:
            continue  # one observation given another is no step
        evidence = tuple(each for each in work.setting.evidence if each.variable not in events + given)
        for row, condition in itertools.product(_rows(events, work), _rows(given, work)):
            for part in parts_of(evidence):
                yield from [Probability(row, condition + part)] if row else ()
                yield from [Probability(row + part, condition)] if part and not work.setting.has_times else ()


def _splits(names: Sequence[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each may be an event, a condition, or neither."""
    for roles in itertools.product(("event", "condition", None), repeat=len(names)):
        pairs = list(zip(names, roles, strict=True))
        yield [name for name, role in pairs if role == "event"], [name for name, role in pairs if role == "condition"]


def _rows(names: Sequence[str], work: Work) -> Sequence[Event]:
    return rows_of(names, work) if names else [()]
