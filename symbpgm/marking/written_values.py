"""The value at which a chain arrives, in the form in which an answer is judged."""

from collections.abc import Sequence

from symbpgm.answers.value import Written
from symbpgm.marking.checked import Checked
from symbpgm.marking.standing import values_of
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.notation.values import to_sympy
from symbpgm.reading.setting import Setting

_LAST_VALUES_KEPT = 3


def as_written(entries: Sequence[tuple[Node, str]], setting: Setting) -> Written:
    """The last of a chain's values. After an exact value, "≈" is only a courtesy, so that one is kept too."""
    node, relation = entries[-1]
    before = as_written(entries[:-1], setting) if relation == "≈" and len(entries) > 1 else None
    return Written(node, to_sympy(node, setting.vocabulary), exactly=before)


def written_value(checked: Checked, setting: Setting, place: int = 0) -> Written:
    """For a chain of vectors, `place` says which entry."""
    values = values_of(checked)[-_LAST_VALUES_KEPT:]
    return as_written([(entries[place], relation) for entries, relation in values], setting)


def has_a_term(checked: Checked) -> bool:
    """Whether one of its sides says which quantity of the model it is about, as in "P(a) = 0.3" and "φ(a) = 2"."""
    inequalities = (place for place, side in enumerate(checked.chain.sides) if side.relation in ("<", ">", "≤", "≥"))
    end = next(inequalities, len(checked.chain.sides))  # what it is compared with is another quantity
    sides = [checked.reading.formulas[place] for place in checked.entries if place < max(end, 1)]
    if any(isinstance(side, tree.Probability | tree.Expectation | tree.Statistic) for side in sides):
        return True
    if any(isinstance(side, tree.Call) and side.argument == tree.Z for side in sides):
        return True
    if len(sides) <= 1:
        return False
    first = sides[0]
    return isinstance(first, tree.Apply) and bool(first.arguments) and first not in checked.names


def shown_value(checked: Checked | None) -> Node | None:
    """The number or the vector at which it arrives, for feedback."""
    return as_a_list(values_of(checked)[-1].entries) if checked else None


def as_a_list(vector: Sequence[Node]) -> Node:
    if len(vector) == 1:
        return vector[0]
    entries = [part for each in vector for part in (",", each)][1:]
    return tree.Row(("(", *entries, ")"))
