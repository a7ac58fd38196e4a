"""The step that turns a noisy-OR or a function into the entries that a derivation needs."""

import itertools
from collections.abc import Iterable, Iterator, Mapping

from symbpgm.document.blocks import Paragraph, ShownStep, ValueRow, step
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.model.short_tables import Deterministic, NoisyOr, true_state
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.questions.folding import values
from symbpgm.questions.overview import in_short
from symbpgm.support.wording import say

_MOST_ROWS = 16


def short_table_steps(model: Model, factors: Iterable[Factor], fixed: Mapping[str, str]) -> Iterator[ShownStep]:
    for factor in factors:
        if isinstance(factor, NoisyOr):
            yield _noisy_or(model, factor, fixed)
        elif isinstance(factor, Deterministic):
            yield step(rules.DEFINITION, say("zero-or-one", what=in_short(factor, model.decimals), table=factor.node()))


def _noisy_or(model: Model, factor: NoisyOr, fixed: Mapping[str, str]) -> ShownStep:
    child = factor.scope[-1]
    fixed = {child: true_state(child, factor.variables[child]), **fixed}
    free = [name for name in factor.parents if name not in fixed]
    assignments = list(itertools.islice(itertools.product(*(factor.variables[name] for name in free)), _MOST_ROWS))
    rows = []
    for row in assignments:
        states = {**fixed, **dict(zip(free, row, strict=True))}
        value = from_sympy(factor.entries[factor.index(states)], model.decimals)
        rows.append(ValueRow(row, (value,), _arithmetic(factor, states, model.decimals)))
    head = factor.node(tree.arguments_at(fixed, model.vocabulary.placeholder))
    table = values(tuple(map(model.vocabulary.placeholder, free)), (head,), rows, stands_alone=True)
    is_cut = len(free) > _MOST_ROWS.bit_length() - 1
    note = Paragraph(say("first-shown", count=_MOST_ROWS)) if is_cut else None
    return step(rules.NOISY_OR, say("all-causes-fail", what=in_short(factor, model.decimals)), table, note)


def _arithmetic(factor: NoisyOr, states: Mapping[str, str], decimals: bool) -> Node:
    def is_true(name: str) -> bool:
        return states[name] == true_state(name, factor.variables[name])

    chances = [chance for name, chance in zip(factor.parents, factor.strengths, strict=True) if is_true(name)]
    chances += [factor.leak] if factor.leak != 0 else []
    all_fail = tree.product(tree.minus(tree.ONE, from_sympy(chance, decimals)) for chance in chances)
    return tree.minus(tree.ONE, all_fail) if is_true(factor.scope[-1]) else all_fail
