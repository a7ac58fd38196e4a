"""Finding what a text gives as its answer, in the way that suits the answer's shape."""

import re
from collections.abc import Sequence

import sympy

from symbpgm.answers.analytic import Analytic
from symbpgm.answers.base import Answer
from symbpgm.answers.best import Best
from symbpgm.answers.cases import ByCases
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.function import Function
from symbpgm.answers.identified import Offered
from symbpgm.answers.joint_normal import JointNormal
from symbpgm.answers.named import Named
from symbpgm.answers.several import Several
from symbpgm.answers.value import Value
from symbpgm.marking import single_value, value_table
from symbpgm.marking.asked import shape_of
from symbpgm.marking.checked import Checked, terms
from symbpgm.marking.found import Found
from symbpgm.marking.named_value import find_named
from symbpgm.marking.normal_value import find_normal
from symbpgm.marking.parametrizations import with_its_parametrization
from symbpgm.marking.standing import first_objection, values_of
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import written_value
from symbpgm.model.kinds import Symbols
from symbpgm.notation import tree
from symbpgm.notation.names import bare
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.questions.question import Question
from symbpgm.reading import yes_no
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Word
from symbpgm.reading.symbolic import subject_for
from symbpgm.support.wording import say

_MOST_PARTS = 60
_MOST_PARTS_NAMED = 30
_WORDS_OF_A_SHORT_CLAUSE = 4


def find_answer(question: Question, clauses: Sequence[Clause], work: Work) -> Found:
    answer = shape_of(question)
    if proposition := question.proposition:
        found = _yes_or_no(yes_no.stances(clauses, proposition.property, proposition.statement))
        if not proposition.is_to_be_proved:
            return found
        from symbpgm.marking.reasons.proofs import with_the_proof

        return with_the_proof(found, clauses, work, proposition)
    if question.form == "effect":
        return _effect(question, clauses, work)
    if isinstance(answer, Value | Distribution | Function | JointNormal) and question.form == "own":
        found = with_its_parametrization(_one_part(answer, work), work, question.model)
        if not found.answers:
            return _value_in_words(question, clauses, work, found) or found
        if question.transitions and isinstance(answer, Value):
            return _on_a_markov_chain(found, question, clauses, work)
        return found
    return _members(question, answer, clauses, work)


def _value_in_words(question: Question, clauses: Sequence[Clause], work: Work, in_figures: Found) -> Found | None:
    """A number beside the word must say the same, as in "aperiodic (period 1)"."""
    if in_figures.objection not in (None, say("no-answer-found")):
        return None
    readings = (_in_words(clauses, kind, question) for kind in ("infinite", "undefined", "aperiodic"))
    found = next(filter(None, readings), None)
    if found and in_figures.objection:
        found.answers += [written_value(each, work.setting) for each in work.checked if values_of(each)]
        found.unsure = in_figures.objection
    return found


def _on_a_markov_chain(found: Found, question: Question, clauses: Sequence[Clause], work: Work) -> Found:
    """ "Aperiodic" is an answer beside any number. Of h1 and h2, it cannot be told which is the start's."""
    if any(clause.is_live and clause.has("aperiodic") and not clause.has("negation") for clause in clauses):
        found.answers += filter(None, [question.in_words("aperiodic")])
    named = (each for each in work.checked if isinstance(each.head, tree.Apply) and not each.is_another_quantity)
    heads = {bare(text(each.head)) for each in named}
    numbered = {name for name in heads if re.fullmatch(r"[a-z]\d", name)}
    are_states_numbers = all(state.isdecimal() for state, _ in question.transitions)
    if (
        len(numbered) > 1
        and not are_states_numbers
        and not any(each.has_side(work.setting.subject) for each in work.checked)
    ):
        found.objection = say("no-answer-found")
    return found


def _members(question: Question, answer: Answer, clauses: Sequence[Clause], work: Work) -> Found:
    """An answer that lists names, edges, states or parts."""
    from symbpgm.marking import members
    from symbpgm.questions.discrete.sensitivity import Sensitivity

    setting = work.setting
    if question.form in ("names", "order"):
        return _in_words(clauses, "none-exists", question) or members.find_names(question, clauses, setting)
    if question.form in ("edges", "arrows", "added edges", "mixed edges"):
        return members.find_edges(question, clauses, setting)
    if question.form == "sets":
        in_words = (_in_words(clauses, kind, question) for kind in ("no-adjustment", "none-exists"))
        return next(filter(None, in_words), None) or members.find_sets(question, clauses, setting)
    if question.form == "policy":
        return members.find_policy(clauses, setting)
    if isinstance(question, Sensitivity):
        return members.find_entry(question, clauses, work)
    if question.form == "solutions":
        return members.find_solutions(clauses, work)
    if isinstance(answer, Best):
        return members.find_assignment(question, answer, clauses, work)
    if isinstance(answer, Several):
        return _parts(answer, work)
    return members.find_in_own_notation(question, clauses, setting)


def _effect(question: Question, clauses: Sequence[Clause], work: Work) -> Found:
    """The formula in which the work on the effect ends, or else that there is none."""
    stances = yes_no.stances(clauses, "identifiable", None)
    chains = [each for each in work.checked if each.chain.clause.is_live and terms(each.reading.formulas[-1])]
    with_a_formula = [each for each in chains if not each.is_lone or not each.has_side(question.subject)]
    if stances and not any(each.says_yes for each in stances):
        found = _yes_or_no(stances)
        found.answers = [question.in_words("not-identifiable")]
        return found
    if not with_a_formula:
        return _in_words(clauses, "none-exists", question) or Found()
    about_it = [each for each in with_a_formula if each.has_side(question.subject)]
    finished = [each for each in about_it if not tree.has_an_intervention(each.reading.formulas[-1])]
    last = (finished or with_a_formula)[-1]
    found = Found([Offered(last.reading.formulas[-1])], line=last.chain.line, clauses=[last.chain.clause])
    found.objection = (
        say("two-answers") if any(not each.says_yes for each in stances) else first_objection([last.chain])
    )
    if any(each.has("summing") or "Σ" in each.segment.text for each in clauses) and not _has_a_sum(last):
        found.unsure = say("not-all-read")  # its sum may be in words
    if about_it and not finished and last not in about_it:
        found.objection = say("end-with-the-formula")
    return found


def _has_a_sum(checked: Checked) -> bool:
    return any(isinstance(part, tree.Sum) for part in checked.reading.formulas[-1].walk())


def _one_part(answer: Answer, work: Work, is_one_of_several: bool = False) -> Found:
    if isinstance(answer, Distribution):
        return value_table.find_table(work, answer, may_omit_one=is_one_of_several)
    if isinstance(answer, Named | JointNormal):
        return find_named(work, answer)
    if isinstance(answer, Analytic) and answer.variable:
        return _density(answer, work)
    found = single_value.find_value(work, work.setting.subject or answer.left_side)
    has_a_condition = any(side.relation in ("<", ">", "≤", "≥") for each in work.checked for side in each.chain.sides)
    if isinstance(answer, ByCases) and has_a_condition and not any(each.value.has(sympy.Max) for each in found.answers):
        found.objection = say("write-the-cases")  # the value that was found may be only one of its cases
    return found


def _density(answer: Analytic, work: Work) -> Found:
    """A normal by its moments, or else a formula. A bare number is only a step on the way."""
    normal = find_normal(work, answer)
    if normal.answers or normal.objection:
        return normal
    found = single_value.find_value(work, answer.subject)
    if any(not given.value.free_symbols for given in found.answers):
        return Found(objection=say("no-answer-found"))
    return found


def _parts(answer: Several, work: Work) -> Found:
    """Each part is found by its own subject, or by the name before it."""
    found = Found()
    given = {}
    for name, part in list(answer.parts.items())[:_MOST_PARTS]:
        own = _one_part(part.marked, work.about(name, _terms_of(part.marked, work)), is_one_of_several=True)
        if len(own.answers) != 1 or own.objection or own.doubt:
            wanted = say("one-part-each", names=tuple(answer.parts)[:_MOST_PARTS_NAMED])
            return Found(objection=own.objection or wanted)
        given[name] = own.answers[0]
        found.line = own.line
        found.clauses += own.clauses
        found.unsure = found.unsure or own.unsure
    if len(given) == len(answer.parts):
        found.answers = [given]
    return found


def _terms_of(answer: Answer, work: Work) -> list[Node]:
    if isinstance(work.model, Symbols) and isinstance(answer, Value):
        return [subject_for(answer.subject, work.model)]
    if isinstance(answer, Distribution):
        return [answer.subject, *map(answer.entry, answer.cells)]
    return [answer.subject] if isinstance(answer, Value | Function) else []


def _in_words(clauses: Sequence[Clause], kind: str, question: Question) -> Found | None:
    """Words such as "diverges", "undefined" and "no such set" are answers like any other."""
    for clause in clauses:
        unknown_words = sum(isinstance(piece, Word) and not piece.cues for piece in clause.pieces)
        if not clause.is_live or not clause.has(kind) or unknown_words > 1:
            continue
        given = question.in_words(kind)
        if given is None:
            return None
        found = Found([given], line=clause.segment.line, clauses=[clause])
        is_negated = any(piece.has("negation") and not piece.has(kind) for piece in clause.pieces)
        if clause.polarity != "asserted" or is_negated:
            found.objection = say("is-hedged")
        return found
    return None


def _yes_or_no(stances: Sequence[yes_no.Stance]) -> Found:
    if not stances:
        return Found()
    clauses = [stance.clause for stance in stances]
    answers = list(dict.fromkeys(stance.says_yes for stance in stances))
    found = Found(list(answers), line=clauses[-1].segment.line, clauses=clauses)
    is_disowned = any(clause.has("disowning") and clause.polarity != "asserted" for clause in clauses)
    if clauses[0].polarity != "asserted" or is_disowned:
        found.objection = say("is-hedged")
    is_by_the_word = any(clause.pieces[0].has("yes", "no") for clause in clauses)
    has_different = any(
        piece.has("different") and not piece.has("only") for clause in clauses for piece in clause.pieces
    )
    if stances[0].says_yes and has_different and not is_by_the_word:
        found.unsure = say("yes-or-no")  # "different" may deny what it stands beside
    if not stances[0].is_firm and any(len(clause.words) > _WORDS_OF_A_SHORT_CLAUSE for clause in clauses):
        found.unsure = say("yes-or-no")
    return found
