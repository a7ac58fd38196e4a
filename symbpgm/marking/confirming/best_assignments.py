"""Remarks beside a most probable assignment: what one factor or one variable would choose, and what comes second."""

import itertools
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from symbpgm.answers.best import Best
from symbpgm.marking.asked import shape_of
from symbpgm.marking.closeness import approximate
from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.marking.likeliest import likeliest_states
from symbpgm.model.everyday import time_of
from symbpgm.model.factor import Factor
from symbpgm.notation.names import spelling
from symbpgm.notation.tree import Is, events_of
from symbpgm.reading.pieces import Mention, Piece
from symbpgm.reading.remarks import Remark, has_word, names_in

_MOST_ASSIGNMENTS = 64
States = Mapping[str, str]


def confirms_following(remark: Remark, around: Surroundings) -> bool:
    """That a path has, on each day, the state that makes that day's observation likeliest.

    To say that an observation is not enough for a switch is to deny it.
    """
    if not (around.asks_for_the_best and around.setting.has_times):
        return False
    path = _the_best(around)
    seen = {time_of(each.variable): each for each in around.setting.evidence}
    days = ((name, state, seen.get(time_of(name))) for name, state in path.items())
    follows = all(state == _best_for(observation, name, around) for name, state, observation in days if observation)
    return follows != remark.is_denied


def _the_best(around: Surroundings) -> States:
    answer = shape_of(around.question)
    assert isinstance(answer, Best)
    return answer.assignments[0]


def _best_for(observation: Is, name: str, around: Surroundings) -> str:
    return max(around.model.variables[name], key=lambda state: around.chance([observation], [Is(name, state)]) or 0)


def confirms_a_preference(remark: Remark, around: Surroundings) -> bool:
    """As in "φ1 prefers (0, 0)" and "Bob and Charles prefer to agree". It is held against that factor's largest entry."""
    factor = _factor_meant(remark.lead, around)
    if factor is None or remark.is_denied or math.prod(map(around.size_of, factor.axes)) > _MOST_ASSIGNMENTS:
        return False
    rows = [dict(zip(factor.axes, row, strict=True)) for row in factor.rows()]
    entries = [approximate(factor.entries[factor.index(row)]) for row in rows]
    if None in entries:
        return False
    best = [row for row, entry in zip(rows, entries, strict=True) if entry == max(filter(None, entries))]
    if has_word(remark.after, "agreement", "disagreement"):
        return all((len(set(row.values())) == 1) == has_word(remark.after, "agreement") for row in best)
    said = _states_in(remark.after)
    return bool(said) and any(said.items() <= row.items() for row in best)


def factors_named(pieces: Sequence[Piece], around: Surroundings) -> list[Factor]:
    words = {spelling(piece.text) for piece in pieces}
    return [factor for factor in around.model.factors if spelling(factor.name) in words]


def _factor_meant(lead: Sequence[Piece], around: Surroundings) -> Factor | None:
    of_the_pair = [factor for factor in around.model.factors if set(factor.axes) == set(names_in(lead))]
    factors = factors_named(lead, around) or of_the_pair
    return factors[0] if len(factors) == 1 and not around.model.normalized else None


def _states_in(pieces: Sequence[Piece]) -> dict[str, str]:
    return {piece.variable: piece.state for piece in pieces if isinstance(piece, Mention) and piece.state}


def is_the_best_alone(remark: Remark, around: Surroundings) -> bool:
    """As in "on its own, the most likely grade is A"."""
    said = _states_in(remark.clause.pieces)
    if len(said) != 1 or remark.is_denied:
        return False
    ((name, state),) = said.items()
    return state in likeliest_states(name, around.setting.evidence, around.text.work)


def confirms_one_at_a_time(remark: Remark, around: Surroundings) -> bool:
    """That the best state of each variable by itself would give the answer, or would not."""
    if not around.asks_for_the_best or not (remark.is_denied and len(around.setting.asked) > 1):
        return False
    evidence, work = around.setting.evidence, around.text.work
    return any(state not in likeliest_states(name, evidence, work) for name, state in _the_best(around).items())


def is_second_best(remark: Remark, around: Surroundings) -> bool:
    """Whether its clause writes out the assignment with the second highest probability."""
    said, asked = _states_in(remark.clause.pieces), around.setting.asked
    if set(said) != set(asked) or math.prod(map(around.size_of, asked)) > _MOST_ASSIGNMENTS:
        return False
    rows = itertools.product(*(around.model.variables[name] for name in asked))
    chances = sorted(_chance_of(dict(zip(asked, row, strict=True)), around) for row in rows)
    return chances[-2] == _chance_of(said, around) < chances[-1]


def _chance_of(states: States, around: Surroundings) -> Fraction:
    return around.chance(events_of(states), around.setting.evidence) or Fraction()
