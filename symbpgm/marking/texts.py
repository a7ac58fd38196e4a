"""A whole text, read for one question: its clauses, its checked work, its answer, and what could not be read."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.several import Several
from symbpgm.answers.value import Value
from symbpgm.marking.accounting.captioned import check_captions
from symbpgm.marking.accounting.exclusions import Exclusions, take_out_exclusions
from symbpgm.marking.accounting.listed_models import take_out_listed_models
from symbpgm.marking.accounting.suppositions import take_out_suppositions
from symbpgm.marking.asked import shape_of
from symbpgm.marking.checked import Checked, terms
from symbpgm.marking.equations import check_equations, equations_among, weighs_its_unknowns
from symbpgm.marking.finding import find_answer
from symbpgm.marking.found import Found
from symbpgm.marking.letters import check_letters
from symbpgm.marking.links import Links
from symbpgm.marking.marks import Mark
from symbpgm.marking.model_numbers import is_about_tables
from symbpgm.marking.named_functions import mark_named_functions
from symbpgm.marking.own_derivations import lines_of_the_derivations
from symbpgm.marking.side_values import check_side_values
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import as_written
from symbpgm.model.kinds import BooleanFormula
from symbpgm.notation import tree
from symbpgm.notation.tree import Node
from symbpgm.questions.question import Proposition, Question
from symbpgm.reading.chain_reading import read_chains
from symbpgm.reading.chains import Chain, Unread
from symbpgm.reading.clauses import Clause, clauses, is_in_doubt
from symbpgm.reading.consoles import is_code
from symbpgm.reading.cues import phrase
from symbpgm.reading.glosses import with_definitions_first, with_glosses_first
from symbpgm.reading.number_words import (
    opening_numbers,
    put_answers_in_figures,
    put_counts_in_figures,
    put_measured_counts_in_figures,
)
from symbpgm.reading.pieces import Maths, Mention, Piece, Word, any_has, at, has_maths, is_word
from symbpgm.reading.segments import Segment
from symbpgm.reading.setting import Setting
from symbpgm.reading.shorthand import NamedDistribution
from symbpgm.reading.state_orders import put_in_the_models_order
from symbpgm.support.errors import clipped
from symbpgm.support.wording import say

_MOST_KNOWN_ENTRIES = 64
_LONGEST_RUN_OF_SYMBOLS = 3
_A_QUERY = re.compile(r"\(\?+\)")


@dataclass
class ReadText:
    question: Question
    lines: Sequence[Segment]
    clauses: list[Clause]
    work: Work
    found: Found
    unread: list[Unread]
    equations: list[Chain]
    """Those in unknowns of the student's own, which are kept out of the work."""
    false_equations: list[Chain]
    exclusions: Exclusions

    @cached_property
    def implied(self) -> Proposition | None:
        """For a text whose answer is right."""
        return self.question.implied_by(self.found.answers[-1]) if self.found.answers else None

    @property
    def has_true_equations(self) -> bool:
        return not self.false_equations and any(map(weighs_its_unknowns, self.equations))

    def before(self, clause: Clause) -> list[Clause]:
        """The earlier clauses of its sentence."""
        earlier = itertools.takewhile(lambda each: each is not clause, self._sentences[clause.sentence])
        return [each for each in earlier if each.is_live]

    @cached_property
    def _sentences(self) -> dict[int, list[Clause]]:
        sentences: dict[int, list[Clause]] = {}
        for clause in self.clauses:
            sentences.setdefault(clause.sentence, []).append(clause)
        return sentences

    def is_from_our_derivation(self, clause: Clause) -> bool:
        return clause.segment.source in self._lines_of_ours

    @cached_property
    def _lines_of_ours(self) -> set[str]:
        """A copy of a derivation begins with its first step."""
        may_be_a_copy = self.clauses[0].segment.source.startswith("1.")
        return set(lines_of_the_derivations(self.question)) if may_be_a_copy else set()

    def is_of_the_answer(self, clause: Clause) -> bool:
        return clause in self._of_the_answer

    @cached_property
    def _of_the_answer(self) -> set[Clause]:
        return set(self.found.clauses)

    def chains_of(self, clause: Clause) -> list[Checked]:
        return self._chains.get(clause, [])

    @cached_property
    def _chains(self) -> dict[Clause, list[Checked]]:
        chains: dict[Clause, list[Checked]] = {}
        for checked in self.work.checked:
            chains.setdefault(checked.chain.clause, []).append(checked)
        return chains

    @cached_property
    def with_a_relation(self) -> set[Clause]:
        """The clauses with an equation, and those whose values were all found to be what they call them."""
        with_an_equation = {each.chain.clause for each in self.work.checked if not each.is_lone}
        as_called = {clause for clause, own in self._chains.items() if all(each.is_as_it_is_called for each in own)}
        return with_an_equation | as_called

    @property
    def has_prose(self) -> bool:
        words = (piece.text for clause in self.clauses for piece in clause.pieces if isinstance(piece, Word))
        return any(len(word) > 1 or not word.isascii() for word in words)

    @property
    def has_work(self) -> bool:
        return any(len(checked.chain.sides) > 1 for checked in self.work.checked)

    @property
    def is_in_doubt(self) -> bool:
        return is_in_doubt(self.clauses) or self._ends_in_a_denial or self._has_a_way_out or self._has_a_second_thought

    @property
    def _has_a_second_thought(self) -> bool:
        """As "B, E(?)" has, or "cloudy, late (or early)"."""
        if any(_A_QUERY.search(clause.segment.text) for clause in self.found.clauses):
            return True
        sentences = {clause.sentence for clause in self.found.clauses}
        asides = (each for each in self.clauses if each.role == "aside" and each.sentence in sentences)
        choices = (each.pieces[1] for each in asides if len(each.pieces) == 2 and each.pieces[0].has("alternative"))
        setting = self.work.setting
        return not setting.wants_numbers and any(setting.is_state(phrase(each.text)) for each in choices)

    @property
    def _has_a_way_out(self) -> bool:
        """As "0.3, unless I have them swapped" has, or "9 (18 if both columns count)"."""
        if self.question.form == "policy" or not self.found.clauses:
            return False
        last = self.found.clauses[-1]
        later = [clause for clause in self.clauses[self.clauses.index(last) :] if clause.is_live]
        if self.question.proposition:
            return any(map(_excepts_no_evidence, later))
        if any(clause.has("unless") for clause in later):
            return True
        from_the_answer_on = set(later)
        lone_values = (
            each.chain for each in self.work.checked if each.is_lone and each.chain.clause in from_the_answer_on
        )
        conditional = (chain for chain in lone_values if is_word(at(chain.after, 0), "if"))
        conditional = (chain for chain in conditional if not any_has(chain.before, "comparison"))
        return any(_names_no_event(chain.clause.pieces[chain.place + 1 :]) for chain in conditional)

    @property
    def _ends_in_a_denial(self) -> bool:
        """As "0.284. Not that." does."""
        if self.question.proposition or self.question.form in ("policy", "entry") or not self.found.clauses:
            return False
        own = set(self.found.clauses)
        sentence = self.found.clauses[-1].sentence
        later = (each for each in self.clauses if each.is_live and each.sentence >= sentence and each not in own)
        return any(map(_is_a_bare_denial, later))

    @property
    def is_unfinished(self) -> bool:
        """Whether it is all mathematics that was read and is true, and that stops short of the answer."""
        has_steps_to_take = self.work.setting.wants_numbers or self.question.subject is not None
        if not has_steps_to_take or self.question.needs_data or isinstance(shape_of(self.question), Several):
            return False
        marks = self.work.marks.values()
        formulas = (formula for checked in self.work.checked for formula in checked.reading.formulas)
        speaks_of_the_model = any(not self.work.names.is_own(term) for formula in formulas for term in terms(formula))
        is_checked = all(mark.status != "unknown" for mark in marks)
        has_code = any(mark.status == "remark" and is_code(mark.text) for mark in marks)
        is_asserted = all(clause.polarity == "asserted" for clause in self.clauses)
        has_a_loose_result = any(map(_may_be_a_result, self.work.checked[-1:]))
        has_a_loose_result |= self._has_a_glossed_formula
        return speaks_of_the_model and is_checked and is_asserted and not has_code and not has_a_loose_result

    @property
    def _has_a_glossed_formula(self) -> bool:
        """Whether every term in which a chain ends gets a value elsewhere, as in "2/Z, where Z = 5"."""
        valued = {each.head for each in self.work.checked if not each.is_lone and not terms(each.reading.formulas[-1])}
        endings = (terms(each.reading.formulas[-1]) for each in self.work.checked)
        return any(ending and ending <= valued for ending in endings)

    @cached_property
    def formula_reached(self) -> Node | None:
        """With no numbers, work ends in a formula in the model's own factors, or in those that it has defined."""
        subject = self.question.subject
        if self.question.model.has_numbers or subject is None or self.question.form == "effect":
            return None
        for checked in self.work.checked:
            is_asserted = checked.chain.clause.polarity == "asserted"
            equates_the_subject = checked.has_side(subject) and checked.links and not checked.is_scaled
            if is_asserted and equates_the_subject and self._ends_in_tables(checked, subject):
                return tree.Row((subject, "=", checked.reading.formulas[-1]))
        return None

    def _ends_in_tables(self, checked: Checked, subject: Node) -> bool:
        probabilities = (part for part in checked.reading.formulas[-1].walk() if isinstance(part, tree.Probability))
        may_use_z = subject != tree.Z
        return all(
            self.work.links.evaluator.table_for(term) or (may_use_z and term == tree.Z) for term in probabilities
        )


def _excepts_no_evidence(clause: Clause) -> bool:
    """As "yes, unless I misread it" does. "Blocked unless the collider is observed" is a reason."""
    exception = list(itertools.dropwhile(lambda piece: not piece.has("unless"), clause.pieces))
    is_of_evidence = any_has(exception, "observed", "unobserved", "conditioning")
    return bool(exception) and _names_no_event(exception) and not is_of_evidence


def _names_no_event(condition: Sequence[Piece]) -> bool:
    is_the_other_case = len(condition) == 2 and condition[-1].has("negation")  # "0.7 if cloudy, 0.5 if not"
    return not any(isinstance(piece, Mention | Maths) for piece in condition) and not is_the_other_case


def _may_be_a_result(checked: Checked) -> bool:
    """Whether it ends in a normal, or in a value that is not said to be anything."""
    is_unnamed = not checked.names and not any(map(terms, checked.reading.formulas))
    return any(isinstance(name, NamedDistribution) for name in checked.names) or (is_unnamed and bool(checked.entries))


def _is_a_bare_denial(clause: Clause) -> bool:
    says_nothing_else = all(piece.has("negation", "answer", "truth", "glue") for piece in clause.words)
    return clause.has("negation") and not clause.has("nothing") and says_nothing_else


def read_text(question: Question, lines: Sequence[Segment], setting: Setting) -> ReadText:
    answer = shape_of(question)
    if question.proposition and question.proposition.sides:
        from symbpgm.marking.reasons.proofs import with_the_sides

        lines = [with_the_sides(line, question.proposition.sides) for line in lines]
    said = clauses(lines, setting, is_yes_or_no=question.proposition is not None)
    counted = question.model.cnf if isinstance(question.model, BooleanFormula) and "count" in question.names else None
    false_models = take_out_listed_models(said, counted) if counted else []
    exclusions = take_out_exclusions(said, counted) if counted else Exclusions()
    false_suppositions = take_out_suppositions(said, question)
    spelled = put_answers_in_figures(said, setting.is_probability) if setting.wants_numbers else []
    has_a_figure = any(has_maths(clause.pieces) for clause in said)
    for clause in said if question.counts_by_variable and has_a_figure else ():
        put_counts_in_figures(clause)
        put_measured_counts_in_figures(clause)
    chains, unread = read_chains(said, setting)
    if chains and (subject := _unwritten_subject(chains, question, setting)):
        chains[0] = chains[0].about(subject)
    put_in_the_models_order(chains, said, setting)
    if isinstance(answer, Value):
        chains = with_glosses_first(chains, setting.subject)
    chains = with_definitions_first(chains)

    marks = {line.line: Mark(line.line, line.source) for line in lines}
    known = _known_values(answer) if question.model.has_numbers and not setting.values else {}
    is_a_count = isinstance(answer, Value) and answer.is_count and question.subject is None
    formulas = [side.formula for chain in chains for side in chain.sides]
    is_a_proof = question.proposition is not None and question.proposition.is_to_be_proved
    links = Links(setting.model, formulas, known, supposed=question.supposed, skips_the_impossible=is_a_proof)
    links.in_bits = question.is_in_bits
    equations = equations_among(chains, question.lettered)
    others = [chain for chain in chains if chain not in equations]
    work = Work(setting, others, marks, links, is_a_count or question.needs_data, said)
    false_equations = check_equations(equations, marks, links)

    if setting.is_symbolic:
        mark_named_functions(work, question.functions)
    check_letters(work, question.lettered)
    check_side_values(question, work)
    if is_about_tables(work):
        check_captions(work)
    found = find_answer(question, said, work)
    if isinstance(answer, Value):
        found.other_readings += [as_written([(tree.Number(str(each)), "")], setting) for each in opening_numbers(said)]
    # "About a third" is too loose to be called wrong.
    if any(clause.has("approximation") or len(said) > 1 for clause in spelled):
        found.unsure = say("no-answer-found")
    if false_models:
        found.doubt = say("value-unexplained", value=false_models[0])
    if false_suppositions:
        found.doubt = say("remark-unconfirmed", remark=clipped(false_suppositions[0].as_typed))
    unread = [each for each in unread if _must_be_read(each, found, setting)]
    return ReadText(question, lines, said, work, found, unread, list(equations), false_equations, exclusions)


def _unwritten_subject(chains: Sequence[Chain], question: Question, setting: Setting) -> Node | None:
    """The question's own, where the work opens with "=" or, on a graph with no numbers, is a single formula."""
    first = chains[0]
    head = first.sides[0].formula
    if setting.is_symbolic:
        return None
    if question.form == "effect" and not first.opens_with_relation:
        return None
    if not question.model.has_numbers and question.subject is not None:
        is_one_formula = len(chains) == len(first.sides) == 1
        return question.subject if terms(head) and (first.opens_with_relation or is_one_formula) else None
    goes_on_from_the_question = first.opens_with_relation and not first.label and not isinstance(head, tree.Apply)
    return setting.subject if goes_on_from_the_question and setting.subject and terms(setting.subject) else None


def _known_values(answer: Answer) -> dict[Node, Expr]:
    if isinstance(answer, Value):
        return {answer.subject: answer.exact}
    if isinstance(answer, Distribution) and len(answer.cells) <= _MOST_KNOWN_ENTRIES and not answer.up_to_scale:
        return {answer.entry(row): cell for row, cell in answer.cells.items()}
    return {}


def _must_be_read(unread: Unread, found: Found, setting: Setting) -> bool:
    """Words with a sign between them claim nothing. Where no number is asked for, only a claim about one counts."""
    text = unread.piece.text
    was_read_as_the_answer = not setting.wants_numbers and unread.clause in found.clauses
    if not unread.clause.is_live or was_read_as_the_answer:
        return False
    if not setting.wants_numbers and setting.subject is None:
        return bool(re.search(r"\d\.\d|\bP\(", text))
    may_be_symbols = bool(setting.vocabulary.parameters) and len(text.split()[0]) <= _LONGEST_RUN_OF_SYMBOLS
    return may_be_symbols or bool(re.search(r"[\d(\[]", text))
