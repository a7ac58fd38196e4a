"""Remarks on confounding, on the front door, and on whether an effect can be identified."""

from collections.abc import Sequence

from symbpgm.inference.causal import adjustment
from symbpgm.inference.model_graph import graph_of
from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node
from symbpgm.reading.pieces import Mention
from symbpgm.reading.remarks import Remark, has_word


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


def confirms_a_back_door(remark: Remark, around: Surroundings) -> bool:
    """A formula that is called the back-door adjustment needs a set to adjust for. Elsewhere it may be one step."""
    names_the_answer = any(map(around.is_the_answer, around.sentence(remark.clause)))
    if around.question.form != "effect" or not around.done or not names_the_answer or remark.is_in_a_denial:
        return True
    model = around.question.model
    sets = adjustment.back_door_sets(graph_of(model), tuple(around.done), _effects(around), model.visible)
    return next(sets, None) is not None


def confirms_identifiability(remark: Remark, around: Surroundings) -> bool:
    """It is the answer, or else follows from a set that meets a criterion. With no such set, it may go either way."""
    if around.question.form == "effect" or "identifiable" in around.question.names:
        return True
    return bool(around.question.answer.marked.value) and not remark.is_denied


def confirms_a_worth(remark: Remark, around: Surroundings) -> bool:
    """Only the two sides of an effect can be compared. Away from actions and treatments, such words are only manners."""
    subject = around.setting.subject
    if subject is None or not tree.has_an_intervention(subject):
        return around.model.template != "decisions"
    ranked = _treatments_by_their_outcomes(subject, around)
    named = (piece.state for piece in remark.clause.pieces if isinstance(piece, Mention))
    treatments = [each for state in named for each in ranked if each.state == state]
    if len(ranked) != 2 or not treatments or remark.is_in_a_denial:
        return False
    return has_word(remark.clause.pieces, "better") and treatments[0] == ranked[-1]


def _treatments_by_their_outcomes(effect: Node, around: Surroundings) -> list[tree.Is]:
    """From that under which the outcome is least likely to that under which it is likeliest."""
    chances = {}
    for term in (each for each in effect.walk() if isinstance(each, tree.Probability)):
        done, _ = tree.done_and_seen(term.given)
        if len(done) == 1 and isinstance(done[0], tree.Is) and (chance := around.number(term)) is not None:
            chances[done[0]] = chance
    return sorted(chances, key=chances.__getitem__)
