"""Remarks on confounding, on the front door, and on whether an effect can be identified."""

from collections.abc import Sequence

from symbpgm.inference.causal import adjustment
from symbpgm.inference.model_graph import graph_of
from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.reading.remarks import Remark


def _cause_and_effect(around: Surroundings) -> tuple[Sequence[str], Sequence[str], Sequence[str]] | None:
    """With what is adjusted for, where the question has them."""
    if around.done:
        return around.done, _effects(around), [name for name in around.observed if name not in around.done]
    proposition = around.proposition
    if proposition and proposition.front_door:
        return proposition.front_door.left, proposition.front_door.right, ()
    return proposition.back_door if proposition else None


def _effects(around: Surroundings) -> Words:
    assert isinstance(around.setting.subject, tree.Probability)
    return tree.mentioned(*around.setting.subject.events)


def confirms_no_confounding(remark: Remark, around: Surroundings) -> bool:
    sets = _cause_and_effect(around)
    return sets is not None and around.graph.shuts_the_back_doors(*sets)


def confirms_a_front_door(remark: Remark, around: Surroundings) -> bool:
    """That there is one. Beside a yes or a no, it has been checked with the reason."""
    if around.question.proposition:
        return True
    if not around.done:
        return False
    model = around.question.model
    found = adjustment.front_door_set(graph_of(model), tuple(around.done), _effects(around), model.visible)
    return bool(found) != remark.is_denied


def confirms_identifiability(remark: Remark, around: Surroundings) -> bool:
    """It is the answer, or else follows from a set that meets a criterion. With no such set, it may go either way."""
    if around.question.form == "effect" or "identifiable" in around.question.names:
        return True
    return bool(around.question.answer.marked.value) and not remark.is_denied


def confirms_a_worth(remark: Remark, around: Surroundings) -> bool:
    """No check knows which action or treatment is the better. Elsewhere such words are only manners."""
    return not around.done and around.model.template != "decisions"
