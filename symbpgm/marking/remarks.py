"""Checking what is said beside a right answer. Words may be loosely meant, so most false ones go to a person."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from sympy import Expr

from symbpgm.marking.closeness import approximate
from symbpgm.marking.standing import values_of
from symbpgm.marking.work import Checked, Work
from symbpgm.notation import tree
from symbpgm.notation.tree import Is, Var
from symbpgm.proof.plain_graph import PlainGraph, closure
from symbpgm.questions.question import Question
from symbpgm.reading import assertions
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import kinds_of
from symbpgm.reading.pieces import Maths, Mention, any_has, says_little
from symbpgm.support.wording import Text, say

_MOST_STATES_COMPARED = 20


class FalseRemark(NamedTuple):
    line: int
    why: Text
    is_certain: bool = False


class Remarks:
    def __init__(self, question: Question, clauses: Sequence[Clause], work: Work) -> None:
        self.question = question
        self.clauses = [clause for clause in clauses if clause.polarity == "asserted"]
        self.work = work
        self.setting = work.setting

    @cached_property
    def graph(self) -> PlainGraph:
        return PlainGraph.of(self.work.model)

    def first_false(self) -> FalseRemark | None:
        proposition = self.question.proposition
        is_about_another_graph = bool(proposition and not proposition.statement) or self.question.form == "arrows"
        if is_about_another_graph:
            return None
        checks = [self._kinships(), self._laws()]
        if self.setting.wants_numbers:
            checks += [self._independences(), self._likeliest_states(), self._equal_terms(), self._counts()]
            checks.append(self._absent_parameters())
        return next(itertools.chain(*checks), None)

    def _kinships(self) -> Iterator[FalseRemark]:
        for before, clause in zip([None, *self.clauses], self.clauses, strict=False):
            earlier = before if before and before.sentence == clause.sentence else None
            for relative, relation, of in assertions.kinships(clause, earlier):
                if self.graph.directed and relative not in self._relatives(relation, of):
                    why = say(f"is-not-{relation}", relative=Var(relative), of=Var(of))
                    yield FalseRemark(clause.segment.line, why, is_certain=not _has_everyday_words(clause))

    def _relatives(self, relation: str, node: str) -> set[str]:
        nearest = self.graph.parents if relation in ("parent-of", "ancestor-of") else self.graph.children
        return nearest[node] if relation in ("parent-of", "child-of") else closure(nearest[node], nearest)

    def _laws(self) -> Iterator[FalseRemark]:
        """A collider is open just when it is observed, and any other node just when it is not."""
        for clause in self.clauses:
            law = assertions.rule_of_trails(clause)
            if law is None:
                continue
            is_true = law.is_observed is not None and law.is_open == (law.is_observed == law.is_of_colliders)
            if not is_true:
                yield FalseRemark(clause.segment.line, say("law-is-false"))

    def _independences(self) -> Iterator[FalseRemark]:
        for before, clause in zip([None, *self.clauses], self.clauses, strict=False):
            claim = assertions.independence(clause)
            has_its_condition_before = before is not None and before.has("conditioning")
            if claim is None or has_its_condition_before:
                continue
            evidence = [each.variable for each in self.setting.evidence if each.variable not in claim[:2]]
            conditions = [(), evidence] if claim.given is None else [claim.given]
            separations = [self.graph.separates([claim.left], [claim.right], given) for given in conditions]
            if all(is_separated == claim.is_denied for is_separated in separations):
                yield FalseRemark(
                    clause.segment.line, say("independence-in-doubt", a=Var(claim.left), b=Var(claim.right))
                )

    def _likeliest_states(self) -> Iterator[FalseRemark]:
        """As in "so B is the most likely grade"."""
        subject = self.setting.subject
        if not isinstance(subject, tree.Probability) or len(self.setting.asked) != 1:
            return
        (asked,) = self.setting.asked
        states = self.work.model.variables[asked]
        for clause in self.clauses if len(states) <= _MOST_STATES_COMPARED else ():
            if not clause.has("best") or clause.has("negation", "prior", "supposition"):
                continue
            named = {each.state for each in clause.pieces if isinstance(each, Mention) and each.variable == asked}
            terms = {state: tree.Probability((Is(asked, state),), subject.given) for state in states}
            chances = {state: approximate(self.work.links.value_if_any(term)) or 0 for state, term in terms.items()}
            likeliest = {state for state in states if chances[state] == max(chances.values())}
            if named - {None} and named.isdisjoint(likeliest):
                yield FalseRemark(clause.segment.line, say("likeliest-in-doubt"))

    def _equal_terms(self) -> Iterator[FalseRemark]:
        """As in "0.374, which is the same as P(A=t | B=t)"."""
        for earlier, checked in itertools.pairwise(self.work.checked):
            chain, term = checked.chain, checked.reading.formulas[0]
            words = [*chain.before, *chain.after]
            is_a_lone_term = (
                len(chain.sides) == 1 and isinstance(term, tree.Probability) and not tree.free_variables(term)
            )
            says_only_that = all(says_little(piece) or piece.has("same", "prior", "quantity") for piece in words)
            is_equated = says_only_that and (any_has(chain.before, "copula") or any_has(words, "same"))
            follows_a_value = chain.clause.sentence == earlier.chain.clause.sentence and values_of(earlier)
            is_alone = sum(isinstance(piece, Maths) for piece in chain.clause.pieces) == 1
            if is_a_lone_term and is_equated and follows_a_value and is_alone and not earlier.reading.is_vector:
                value = values_of(earlier)[-1][0][0]
                if self.work.links.value_if_any(term) is not None and self.work.links.equal(term, value) == "false":
                    yield FalseRemark(chain.line, say("not-that-value", term=term, value=value))

    def _counts(self) -> Iterator[FalseRemark]:
        """Those of single tables, and that of the full joint, with or without its one fixed entry."""
        if not self.question.counts_by_variable:
            return
        yield from miscounted_tables(self.question, self.work)
        cells = math.prod(self.work.model.sizes.values())
        for checked in self.work.checked:
            is_of_the_joint = any_has([*checked.chain.before, *checked.chain.after[:3]], "other-model")
            count = _last_value(checked, self.work)
            if (
                is_of_the_joint
                and count is not None
                and count not in (cells, cells - 1)
                and not checked.chain.after[3:]
            ):
                yield FalseRemark(checked.chain.line, say("value-unexplained", value=tree.Exact(count)))

    def _absent_parameters(self) -> Iterator[FalseRemark]:
        """That a formula "does not depend on" something must be said of a symbol that it lacks."""
        answer = self.question.answer.marked.value
        symbols = {str(symbol) for symbol in getattr(answer, "free_symbols", ())}
        for clause in self.clauses if symbols else ():
            is_about_variables = any(isinstance(piece, Mention) for piece in clause.pieces)
            if clause.has("dependent") and clause.has("negation") and not is_about_variables:
                named = {piece.text for piece in clause.pieces if isinstance(piece, Maths)}
                if not named or named & symbols:
                    yield FalseRemark(clause.segment.line, say("remark-in-doubt"))


def _has_everyday_words(clause: Clause) -> bool:
    return any(isinstance(piece, Mention) and piece.is_worded for piece in clause.pieces)


def _last_value(checked: Checked, work: Work) -> Expr | None:
    values = values_of(checked)
    is_asserted = checked.chain.clause.polarity == "asserted"
    return work.links.value_if_any(values[-1][0][0]) if values and is_asserted else None


def _table_counted(checked: Checked) -> str | None:
    """The G of "G: 8", "G = 8" and "P(G | D, I): 8"."""
    chain = checked.chain
    head = chain.sides[0].formula
    label = [piece for piece in chain.before if not piece.is_sign(":", ",")]
    if not all(says_little(piece) or piece.has("quantity") for piece in chain.after):
        return None
    if isinstance(head, tree.Probability) and len(head.events) == 1 and not label:
        return next(iter(tree.mentioned(*head.events)), None)
    return label[0].variable if len(label) == 1 and isinstance(label[0], Mention) else None


def miscounted_tables(question: Question, work: Work) -> Iterator[FalseRemark]:
    """The tables to which a count of parameters gives a number, and never the right one."""
    true = question.counts_by_variable
    given: dict[str, list[tuple[int, Expr]]] = {}
    for checked in work.checked if true else ():
        name, count = _table_counted(checked), _last_value(checked, work)
        if name in true and name is not None and count is not None:
            given.setdefault(name, []).append((checked.chain.line, count))
    for name, counts in given.items():
        if all(count != true[name] for _, count in counts):
            yield FalseRemark(counts[0][0], say("table-miscounted", name=Var(name)))


def misstated_fraction(work: Work) -> Iterator[FalseRemark]:
    """A numerator or a denominator that is not what the question's is. The other must be, or both may be rescaled."""
    subject = work.setting.subject
    if not isinstance(subject, tree.Probability) or not subject.given or tree.free_variables(subject):
        return
    terms = {
        "numerator": tree.Probability(subject.events + subject.given, (), "P̃"),
        "denominator": tree.Probability(subject.given, (), "P̃"),
    }
    is_right: dict[str, tuple[int, bool]] = {}
    for checked in work.checked:
        names = [name.name for name in checked.names if isinstance(name, tree.Apply)]
        for kind, term in terms.items():
            is_called_so = any_has(checked.chain.label, kind) or any(kind in kinds_of(name) for name in names)
            if is_called_so and _last_value(checked, work) is not None and work.links.value_if_any(term) is not None:
                is_right[kind] = checked.chain.line, work.links.is_near(term, values_of(checked)[-1][0][0])
    wrong = [(line, kind) for kind, (line, holds) in is_right.items() if not holds]
    if len(is_right) == len(terms) and len(wrong) == 1:
        line, kind = wrong[0]
        yield FalseRemark(line, say(f"is-not-the-{kind}"))
