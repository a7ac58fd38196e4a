"""Reading a whole text for one question: its clauses, its work, and what it gives as the answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sympy import Expr

from symbpgm.answers.analytic import Analytic
from symbpgm.answers.base import Answer, Reading
from symbpgm.answers.best import Best
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.function import Function
from symbpgm.answers.several import Several
from symbpgm.answers.value import Value, Written
from symbpgm.marking import members, single_value, value_table
from symbpgm.marking.found import Found
from symbpgm.marking.marks import Mark
from symbpgm.marking.work import Work, terms
from symbpgm.model.kinds import UndirectedGraph
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.proof.generic import with_drawn_tables
from symbpgm.questions.question import Question
from symbpgm.questions.solution import Solution
from symbpgm.reading import numbers, yes_no
from symbpgm.reading.chains import Unread, read_chains
from symbpgm.reading.clauses import Clause, clauses, is_in_doubt
from symbpgm.reading.cues import lexicon
from symbpgm.reading.pieces import Maths, Word, any_has, says_little
from symbpgm.reading.segments import Segment
from symbpgm.reading.setting import Setting
from symbpgm.support.errors import TextError
from symbpgm.support.wording import LANGUAGES, say

# The bracket of 0.708 (70.8%) is no factor, and 0.707... is not 0.707.
_NEEDS_A_CLOSER_LOOK = re.compile(r"[\d%]\s+\([^()]*\)\.?$|\d\.\.\.")
_MOST_PARTS = 60


def _shape(question: Question) -> Answer:
    answer = question.answer.marked
    return answer.as_value or answer


def setting_of(question: Question) -> Setting:
    answer = _shape(question)
    model = (
        with_drawn_tables(question.model)
        if isinstance(question.model, UndirectedGraph) and question.subject
        else question.model
    )
    if isinstance(answer, Distribution) and not set(answer.variables) <= set(model.variables):
        model = answer.model
    subject = question.subject or getattr(answer, "subject", None)
    events = (*subject.children(),) if isinstance(subject, tree.Probability | tree.Expectation) else ()
    stated = tree.states_of(events)
    setting = Setting(model, model.vocabulary, subject, stated=stated, has_states=False)
    if isinstance(answer, Best):
        return replace(
            setting, asked=tuple(answer.assignments[0]), stated=tree.states_of(answer.evidence), has_states=True
        )
    if isinstance(answer, Value | Distribution | Function | Several) and question.form == "own":
        asked = tuple(tree.states_of(subject.events)) if isinstance(subject, tree.Probability) else ()
        setting = replace(
            setting,
            asked=answer.variables if isinstance(answer, Distribution) else asked,
            wants_numbers=True,
            has_states=True,
        )
    if isinstance(answer, Value):
        values = (
            tuple(name for name in tree.mentioned(*tree.free_variables(subject)) if name in model.supports)
            if isinstance(subject, tree.Probability)
            else ()
        )
        if isinstance(subject, tree.Expectation):
            values = tree.mentioned(subject.body)
        symbols = {name: symbol for name, symbol in answer.vocabulary.parameters.items() if name not in model.supports}
        vocabulary = replace(model.vocabulary, parameters=symbols)
        return replace(
            setting,
            vocabulary=vocabulary,
            values=values,
            has_states=not answer.is_count or (model.has_numbers and question.needs_numbers),
        )
    if isinstance(answer, Function) or (
        isinstance(answer, Several) and any(isinstance(part, Function) for part in answer.parts.values())
    ):
        return replace(setting, values=tuple(model.variables))
    proposition = question.proposition
    return replace(setting, has_states=True) if proposition and proposition.cnf else setting


def whole_answer(question: Question, lines: Sequence[Segment]) -> Reading:
    """The text as one piece of mathematics in the answer's own notation, which is what most answers are."""
    text = "\n".join(line.text for line in lines)
    is_numeric = isinstance(_shape(question), Value | Distribution)
    if (
        question.proposition
        or any(line.is_from_table for line in lines)
        or (is_numeric and _NEEDS_A_CLOSER_LOOK.search(text))
    ):
        raise TextError(say("no-answer-found"), "", 0)
    if isinstance(_shape(question), Value | Function) and len(lines) > 1:
        raise TextError(say("no-answer-found"), "", 0)
    return question.read(text)


def is_our_own_key(question: Question, source: str, needs_steps: bool) -> bool:
    """Some of what a key prints, such as a table of costs, is in no form that a student would write."""
    typed = "".join(source.split())
    solution = Solution(question)
    details = ["cells", "steps"] if typed.startswith("1.") else []
    if not needs_steps and len(typed) > 8:
        details.append("answer")
    return any(
        typed == "".join(solution.render(detail=detail, lang=lang).split()) for detail in details for lang in LANGUAGES
    )


@dataclass
class ReadText:
    question: Question
    clauses: list[Clause]
    work: Work
    found: Found
    unread: list[Unread]

    @property
    def has_prose(self) -> bool:
        return any(
            (isinstance(piece, Word) and len(piece.text) > 1) or (not piece.text.isascii() and isinstance(piece, Word))
            for clause in self.clauses
            for piece in clause.pieces
        )

    @property
    def has_work(self) -> bool:
        return any(len(checked.chain.sides) > 1 for checked in self.work.checked)

    @property
    def is_in_doubt(self) -> bool:
        if is_in_doubt(self.clauses):
            return True
        # "I don't think so", after the answer.
        after = [
            clause
            for clause in self.clauses
            if clause.is_live
            and self.found.clauses
            and clause.sentence >= self.found.clauses[-1].sentence
            and clause not in self.found.clauses
        ]
        return not self.question.proposition and any(
            clause.has("negation")
            and not clause.has("nothing")
            and all(piece.has("negation", "answer", "truth", "glue") for piece in clause.words)
            for clause in after
        )

    @property
    def is_unfinished(self) -> bool:
        """Whether it is all mathematics that was read and is true, and that stops short of the answer."""
        if not self.work.setting.wants_numbers and self.question.subject is None:
            return False
        is_checked = all(mark.status != "unknown" for mark in self.work.marks.values())
        has_terms = any(
            terms(formula) and not all(map(self.work.names.is_own, terms(formula)))
            for each in self.work.checked
            for formula in each.reading.formulas
        )
        has_no_code = all(
            mark.status != "remark" or not mark.text.lstrip().startswith((">>>", "In"))
            for mark in self.work.marks.values()
        )
        is_plain = all(clause.polarity == "asserted" for clause in self.clauses)
        return is_checked and has_terms and has_no_code and is_plain and not isinstance(_shape(self.question), Several)

    @cached_property
    def formula_reached(self) -> Node | None:
        """With no numbers, work ends in a formula in the model's own factors, or in those that it has defined."""
        subject = self.question.subject
        if self.question.model.has_numbers or subject is None:
            return None
        for checked in self.work.checked:
            last = checked.reading.formulas[-1]
            probabilities = [part for part in last.walk() if isinstance(part, tree.Probability)]
            uses_only_tables = all(
                self.work.links.evaluator.table_for(term) or (subject != tree.Z and term == tree.Z)
                for term in probabilities
            )
            if (
                checked.has_side(subject)
                and checked.links
                and uses_only_tables
                and not checked.is_scaled
                and checked.chain.clause.polarity == "asserted"
            ):
                return tree.Row((subject, "=", last))
        return None

    @property
    def is_finished_formula(self) -> bool:
        return self.formula_reached is not None


def _known_values(answer: Answer) -> dict[Node, Expr]:
    if isinstance(answer, Value):
        return {answer.subject: answer.exact}
    if isinstance(answer, Distribution) and len(answer.cells) <= 64 and not answer.up_to_scale:
        return {answer.entry(row): cell for row, cell in answer.cells.items()}
    return {}


def read_text(question: Question, lines: Sequence[Segment], setting: Setting) -> ReadText:
    answer = _shape(question)
    said = clauses(lines, setting, is_yes_or_no=question.proposition is not None)
    is_rough = False
    if setting.wants_numbers and not any(
        isinstance(piece, Maths) and not piece.text.isdecimal() for clause in said for piece in clause.pieces
    ):
        is_rough = _with_numbers_in_words(said)
    chains, unread = read_chains(said, setting)
    if not question.model.has_numbers and question.subject is not None:
        chains = [
            chain.about(question.subject)
            if chain is chains[0]
            and (chain.opens_with_relation or len(chains) == len(chain.sides) == 1)
            and terms(chain.sides[0].formula)
            else chain
            for chain in chains
        ]
    elif (
        chains
        and chains[0].opens_with_relation
        and not chains[0].label
        and setting.subject
        and terms(setting.subject)
        and not isinstance(chains[0].sides[0].formula, tree.Apply)
    ):
        chains[0] = chains[0].about(setting.subject)
    marks = {line.line: Mark(line.line, line.source) for line in lines}
    known = _known_values(answer) if question.model.has_numbers and not setting.values else {}
    counts = isinstance(answer, Value) and answer.is_count and question.subject is None
    work = Work(setting, chains, marks, known, counts or question.needs_data, said)
    found = _found(question, answer, said, work)
    if isinstance(answer, Value):
        found.other_readings += _numbers_in_words(said, setting)
    if is_rough:
        found.unsure = say("no-answer-found")
    unread = [
        each
        for each in unread
        if each.clause.is_live
        and (setting.wants_numbers or each.clause not in found.clauses)
        and _has_content(each, setting)
    ]
    return ReadText(question, said, work, found, unread)


def _has_content(unread: Unread, setting: Setting) -> bool:
    """Words with a sign between them claim nothing. Where no number is asked for, only a claim about one must be read."""
    if setting.wants_numbers or setting.subject is not None:
        return bool(setting.vocabulary.parameters and len(unread.piece.text.split()[0]) < 4) or bool(
            re.search(r"[\d(\[]", unread.piece.text)
        )
    return bool(re.search(r"\d\.\d|\bP\(", unread.piece.text))


def _numbers_in_words(said: Sequence[Clause], setting: Setting) -> list[Written]:
    """Those that open a clause, as in "Twelve: one for each row, and so on". Any of them may be the answer."""
    openings = ([piece.text.lower() for piece in clause.pieces[:length]] for clause in said for length in (1, 2))
    values = {value for words in openings if (value := numbers.whole_number(words)) and value > 2}
    return [single_value.as_written([(tree.Number(str(value)), "")], setting) for value in sorted(values)]


def _with_numbers_in_words(said: Sequence[Clause]) -> bool:
    """ "Three quarters" is a number where it is all that its clause has, or follows "is". True is for "about a third"."""
    words = lexicon()
    is_rough = False
    for clause in said:
        places = [
            place
            for place, piece in enumerate(clause.pieces)
            if piece.text.lower() in words.numerals
            or piece.text.lower() in words.denominators
            or words.scales.get(piece.text.lower()) == -2
        ]
        run = clause.pieces[places[0] : places[-1] + 1] if places else []
        number = numbers.in_words([piece.text.lower() for piece in run if not piece.is_sign("-")]) if run else None
        before, after = (clause.pieces[: places[0]], clause.pieces[places[-1] + 1 :]) if run else ([], [])
        is_stated = all(map(says_little, before)) or any_has(before[-2:], "copula", "outcome", "answer")
        if number and is_stated and all(says_little(piece) or piece.has("quantity") for piece in after[:1]):
            clause.pieces[places[0] : places[-1] + 1] = [Maths(number, run[0].start, run[-1].end)]
            is_rough |= clause.has("approximation") or len(said) > 1
    return is_rough


def _found(question: Question, answer: Answer, said: Sequence[Clause], work: Work) -> Found:
    setting = work.setting
    if proposition := question.proposition:
        return _yes_or_no(yes_no.stances(said, proposition.property, proposition.statement))
    if question.form in ("names", "order"):
        return _in_words(said, "none-exists", question) or members.find_names(question, said, setting)
    if question.form in ("edges", "arrows", "added edges"):
        return members.find_edges(question, said, setting)
    if isinstance(answer, Best):
        return members.find_assignment(question, answer, said, work)
    if isinstance(answer, Several):
        return _parts(answer, work)
    if isinstance(answer, Value | Distribution | Function) and question.form == "own":
        found = _of_one_part(answer, work)
        if not found.answers and not found.objection:
            return _in_words(said, "infinite", question) or _in_words(said, "undefined", question) or found
        return found
    return members.find_in_own_notation(question, said, setting)


def _of_one_part(answer: Answer, work: Work, is_a_part: bool = False) -> Found:
    if isinstance(answer, Distribution):
        return value_table.find_table(work, answer, may_omit_one=is_a_part)
    if isinstance(answer, Analytic) and answer.variable:
        normal = value_table.find_normal(work, answer)
        if normal.answers or normal.objection:
            return normal
        found = single_value.find_value(work, answer.subject)
        if any(not given.value.free_symbols for given in found.answers):
            return Found(objection=say("no-answer-found"))
        return found
    return single_value.find_value(work, work.setting.subject or getattr(answer, "subject", None))


def _terms_of(answer: Answer) -> list[Node]:
    if isinstance(answer, Distribution):
        return [answer.subject, *map(answer.entry, answer.cells)]
    return [answer.subject] if isinstance(answer, Value | Function) else []


def _parts(answer: Several, work: Work) -> Found:
    """Each part is found by its own subject, or by the name before it."""
    found = Found()
    given = {}
    for name, part in list(answer.parts.items())[:_MOST_PARTS]:
        own = _of_one_part(part.marked, work.about(name, _terms_of(part.marked)), is_a_part=True)
        if len(own.answers) != 1 or own.objection or own.doubt:
            return Found(objection=own.objection or say("one-part-each", names=tuple(answer.parts)[:30]))
        given[name] = own.answers[0]
        found.line = own.line
        found.clauses += own.clauses
        found.unsure = found.unsure or own.unsure
    found.answers = [given] if len(given) == len(answer.parts) else []
    return found


def _in_words(said: Sequence[Clause], kind: str, question: Question) -> Found | None:
    """ "Diverges", "undefined" and "no such set" are answers like any other."""
    for clause in said:
        says_more = sum(isinstance(piece, Word) and not piece.cues for piece in clause.pieces) > 1
        if clause.is_live and clause.has(kind) and not says_more and (given := question.in_words(kind)) is not None:
            is_plain = clause.polarity == "asserted" and not any(
                piece.has("negation") and not piece.has(kind) for piece in clause.pieces
            )
            return Found(
                [given], line=clause.segment.line, clauses=[clause], objection=None if is_plain else say("is-hedged")
            )
    return None


def _yes_or_no(stances: Sequence[yes_no.Stance]) -> Found:
    if not stances:
        return Found()
    said = list(dict.fromkeys(stance.says_yes for stance in stances))
    found = Found(list(said), line=stances[-1].clause.segment.line, clauses=[stance.clause for stance in stances])
    if stances[0].clause.polarity != "asserted" or any(
        stance.clause.has("disowning") and stance.clause.polarity != "asserted" for stance in stances
    ):
        found.objection = say("is-hedged")
    if not stances[0].is_firm and any(len(stance.clause.words) > 4 for stance in stances):
        found.unsure = say("yes-or-no")
    return found
