"""What the reader is told of a question: its names, and the shape of its answer. It is never told the answer's value."""

from dataclasses import replace
from typing import Literal

from symbpgm.answers.base import Answer
from symbpgm.answers.best import Best
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.function import Function
from symbpgm.answers.several import Several
from symbpgm.answers.solutions import Solutions
from symbpgm.answers.value import Value
from symbpgm.marking.asked import shape_of
from symbpgm.marking.links import BUDGET
from symbpgm.model.kinds import Symbols, UndirectedGraph
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node
from symbpgm.proof.generic import with_drawn_tables
from symbpgm.proof.outcomes import Budget
from symbpgm.proof.plain_graph import with_potentials
from symbpgm.questions.question import Question
from symbpgm.reading.setting import Setting
from symbpgm.reading.symbolic import subject_for

_MEMBERS: dict[str, Literal["names", "edges"]] = {"names": "names", "edges": "edges", "added edges": "edges"}
_WITH_EVIDENCE = (tree.Probability, tree.Expectation, tree.Statistic)


def setting_of(question: Question) -> Setting:
    answer = shape_of(question)
    if symbols := _symbols_of(answer):
        label = answer.left_side
        subject = None if label is None else subject_for(label, symbols)
        return Setting(symbols, symbols.vocabulary, subject, wants_numbers=True, has_states=False)
    model = _model_read_against(question, answer)
    subject = question.subject or answer.left_side
    done, others = tree.done_and_seen(subject.children() if isinstance(subject, _WITH_EVIDENCE) else ())
    stated = tree.states_of((*done, *others))
    setting = Setting(model, model.vocabulary, subject, stated=stated, has_states=False, own_terms=question.own_terms)

    setting = replace(setting, members=_MEMBERS.get(question.form))

    if isinstance(answer, Solutions):
        return replace(setting, subject=tree.Parameter(answer.parameter), wants_numbers=True, has_states=True)
    if question.form == "policy":
        return replace(setting, wants_numbers=True, has_states=True)
    if isinstance(answer, Best):
        evidence = tree.states_of(answer.evidence)
        return replace(setting, asked=tuple(answer.assignments[0]), stated=evidence, has_states=True)
    if isinstance(answer, Value | Distribution | Function | Several) and question.form == "own":
        setting = replace(setting, asked=_asked(answer, subject), wants_numbers=True, has_states=True)
    if isinstance(answer, Several) and question.form == "own":
        setting = replace(setting, stated=stated or _shared_evidence(answer))
    if isinstance(answer, Value):
        return _for_one_value(setting, answer, question)
    if _has_a_function(answer):
        return replace(setting, values=tuple(model.variables))
    if question.proposition and question.proposition.cnf:
        return replace(setting, has_states=True)
    return setting


def _shared_evidence(answer: Several) -> dict[str, str]:
    """That of all the marginals."""
    subjects = [part.left_side for part in answer.parts.values()]
    conditions = {each.given if isinstance(each, tree.Probability) else () for each in subjects}
    return tree.states_of(conditions.pop()) if len(conditions) == 1 else {}


def _symbols_of(answer: Answer) -> Symbols | None:
    part = next(iter(answer.parts.values()), None) if isinstance(answer, Several) else answer
    return part.symbols if part else None


def _model_read_against(question: Question, answer: Answer) -> Model:
    if isinstance(answer, Distribution) and not set(answer.variables) <= set(question.model.variables):
        return answer.model
    if question.form == "effect":
        return question.checked_model
    proposition = question.proposition
    if proposition and proposition.supposed:
        from symbpgm.marking.reasons.implications import graph_for  # with the whole reader of prose

        return graph_for(question.model, proposition.supposed)
    if isinstance(question.model, UndirectedGraph) and (question.subject or (proposition and proposition.sides)):
        return (
            with_drawn_tables(question.model) if question.subject else with_potentials(question.model, Budget(BUDGET))
        )
    return question.model


def _asked(answer: Answer, subject: Node | None) -> Words:
    if isinstance(answer, Distribution):
        return answer.variables
    return tuple(tree.states_of(subject.events)) if isinstance(subject, tree.Probability) else ()


def _for_one_value(setting: Setting, answer: Value, question: Question) -> Setting:
    model, subject = setting.model, setting.subject
    values: Words = ()
    if isinstance(subject, tree.Probability):
        values = tuple(name for name in tree.mentioned(*tree.free_variables(subject)) if name in model.supports)
    elif isinstance(subject, tree.Expectation):
        values = tree.mentioned(subject.body)
    elif isinstance(subject, tree.Variance | tree.Covariance):
        values = tuple(name for name in tree.mentioned(subject) if name not in tree.mentioned(*subject.given))
    symbols = {name: symbol for name, symbol in answer.vocabulary.parameters.items() if name not in model.supports}
    counts_on_the_graph = answer.is_count and not (model.has_numbers and question.needs_numbers)
    vocabulary = replace(model.vocabulary, parameters=symbols)
    return replace(setting, vocabulary=vocabulary, values=values, has_states=not counts_on_the_graph)


def _has_a_function(answer: Answer) -> bool:
    parts = answer.parts.values() if isinstance(answer, Several) else [answer]
    return any(isinstance(part, Function) for part in parts)
