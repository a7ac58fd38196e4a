"""Checking what is said beside a right answer. Words may be loosely meant, so most false ones go to a person."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cached_property

from symbpgm.marking.checked import Checked
from symbpgm.marking.confirming.relatives import relatives_of
from symbpgm.marking.grounding import calculations_in
from symbpgm.marking.likeliest import MOST_STATES_COMPARED, likeliest_states
from symbpgm.marking.standing import is_the_whole, last_value, values_of
from symbpgm.marking.stated_parts import FalseRemark, asserted_value, miscounted_tables
from symbpgm.marking.states import pinned
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.notation.tree import Var
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.questions.question import Question
from symbpgm.reading import assertions
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Mention, any_has, at, is_word, says_little
from symbpgm.reading.walks import walk_node, walks
from symbpgm.support.wording import say


class Remarks:
    def __init__(self, question: Question, clauses: Sequence[Clause], work: Work) -> None:
        self.question = question
        self.clauses = [clause for clause in clauses if clause.polarity == "asserted"]
        self._hedged = [clause for clause in clauses if clause.polarity == "hedged"]
        self.work = work
        self.setting = work.setting

    @cached_property
    def graph(self) -> PlainGraph:
        return PlainGraph.of(self.work.model)

    def first_false(self) -> FalseRemark | None:
        """Remarks on the graph are checked beside any answer, and those on probabilities beside a numerical one."""
        proposition = self.question.proposition
        is_about_another_graph = bool(proposition and not proposition.statement) or self.question.form in (
            "arrows",
            "mixed edges",
        )
        if is_about_another_graph:
            return None
        checks = [self._kinships(), self._laws(), self._members_of_the_class()]
        if self.setting.wants_numbers:
            checks += [
                self._likeliest_states(),
                self._equal_terms(),
                self._counts(),
                self._wholes(),
                self._even_chances(),
            ]
        return next(itertools.chain(*checks), None)

    def _after_their_predecessors(self) -> Iterator[tuple[Clause | None, Clause]]:
        return zip([None, *self.clauses], self.clauses, strict=False)

    def _kinships(self) -> Iterator[FalseRemark]:
        """As in "A is a parent of B"."""
        for before, clause in self._after_their_predecessors():
            earlier = before if before and before.sentence == clause.sentence else None
            for relative, relation, of in assertions.kinships(clause, earlier):
                if self.graph.directed and relative not in relatives_of(of, relation.removesuffix("-of"), self.graph):
                    why = say(f"is-not-{relation}", relative=Var(relative), of=Var(of))
                    yield FalseRemark(clause.segment.line, why, is_certain=not _has_everyday_words(clause))

    def _members_of_the_class(self) -> Iterator[FalseRemark]:
        """A DAG that is listed beside the count must have no immorality of its own."""
        for clause in self.clauses if "equivalence_class" in self.question.names else ():
            for walk in walks(clause.pieces) if not clause.has("negation", "except", "collider") else ():
                for one, other in itertools.pairwise(walk.links):
                    is_a_collider = one.directed and other.directed and one.head == other.head
                    is_immoral = is_a_collider and other.tail not in self.graph.neighbours[one.tail]
                    if is_immoral and not {one.tail, other.tail} <= self.graph.parents[one.head]:
                        yield FalseRemark(clause.segment.line, say("not-in-the-class", trail=walk_node(walk)))

    def _laws(self) -> Iterator[FalseRemark]:
        """A collider is open just when it is observed, and any other node just when it is not."""
        for clause in self.clauses:
            if _is_a_sweeping_claim(clause) or _is_said_of_any_events(clause):
                yield FalseRemark(clause.segment.line, say("remark-in-doubt"))
            law = assertions.rule_of_trails(clause)
            if law is None:
                continue
            should_be_open = law.is_observed == law.is_of_colliders
            if law.is_observed is None or law.is_open != should_be_open:
                yield FalseRemark(clause.segment.line, say("law-is-false"))

    def _likeliest_states(self) -> Iterator[FalseRemark]:
        """As in "so B is the most likely grade"."""
        subject = self.setting.subject
        if not isinstance(subject, tree.Probability) or len(self.setting.asked) != 1:
            return
        (asked,) = self.setting.asked
        if len(self.work.model.variables[asked]) > MOST_STATES_COMPARED:
            return
        for clause in (*self.clauses, *self._hedged):
            says_likeliest = clause.has("best") or any(is_word(piece, "probably") for piece in clause.pieces)
            if not says_likeliest or clause.has("negation", "prior", "supposition"):
                continue
            probable = [after for word, after in itertools.pairwise(clause.pieces) if is_word(word, "probably")]
            said = probable if any(isinstance(each, Mention) for each in probable) else clause.pieces
            named = {each.state for each in said if isinstance(each, Mention) and each.variable == asked}
            likeliest = likeliest_states(asked, subject.given, self.work)
            if named - {None} and named.isdisjoint(likeliest):
                yield FalseRemark(clause.segment.line, say("likeliest-in-doubt"))

    def _equal_terms(self) -> Iterator[FalseRemark]:
        """As in "0.374, which is the same as P(A=t | B=t)"."""
        links = self.work.links
        for earlier, checked in itertools.pairwise(self.work.checked):
            is_a_comment = checked.chain.clause.role == "aside" and checked.chain.line == earlier.chain.line
            is_in_its_sentence = is_a_comment or checked.chain.clause.sentence == earlier.chain.clause.sentence
            is_a_single_value = bool(values_of(earlier)) and not earlier.reading.is_vector
            if not (is_in_its_sentence and is_a_single_value and _is_a_term_equated_in_words(checked)):
                continue
            term, value = pinned(checked.head, self.setting.stated, self.setting), last_value(earlier)
            if links.value_if_any(term) is not None and links.equal(term, value) == "false":
                yield FalseRemark(checked.chain.line, say("not-that-value", term=term, value=value))

    def _counts(self) -> Iterator[FalseRemark]:
        """Those of single tables, and that of the full joint, with or without its one fixed entry."""
        if not self.question.counts_by_variable:
            return
        from symbpgm.marking.accounting.counts import unexplained_counts

        yield from miscounted_tables(self.question, self.work)
        yield from unexplained_counts(self.question, self.work)

    def _wholes(self) -> Iterator[FalseRemark]:
        """As the 8 is in "4 out of 8", with which a count of a formula's assignments ends."""
        for checked in self.work.checked[-1:] if "count" in self.question.names else ():
            whole = asserted_value(checked, self.work) if is_the_whole(checked.chain) else None
            if whole is not None and whole != math.prod(self.work.model.sizes.values()):
                yield FalseRemark(checked.chain.line, say("value-unexplained", value=tree.Exact(whole)))

    def _even_chances(self) -> Iterator[FalseRemark]:
        """That some cases "are equally likely" cannot be checked. It may pass if the answer is so itself, or is worked out."""
        values = self.work.links.known.values()
        is_even = all(value.is_Rational and value.p == 1 for value in values)
        for clause in self.clauses if not is_even and not calculations_in(self.work) else ():
            if any(is_word(piece, "even-chances") for piece in clause.pieces) and not clause.has("negation", "prior"):
                yield FalseRemark(clause.segment.line, say("remark-in-doubt"))


def _is_a_term_equated_in_words(checked: Checked) -> bool:
    """Whether its clause says no more than "which is P(A=t)" or "the same as P(A=t)"."""
    chain, term = checked.chain, checked.head
    if not checked.is_lone or not isinstance(term, tree.Probability):
        return False
    words = [*chain.before, *chain.after]
    if _follows_its_value(checked):
        return all(map(says_little, chain.after))
    is_equated = (
        any_has(chain.before, "copula") or any_has(words, "same") or (chain.clause.role == "aside" and not words)
    )
    says_only_that = all(
        says_little(piece) or piece.has("same", "prior", "quantity") or is_word(piece, "thing") for piece in words
    )
    return is_equated and says_only_that and sum(isinstance(piece, Maths) for piece in chain.clause.pieces) == 1


def _follows_its_value(checked: Checked) -> bool:
    """As in "where the 0.2 is P(U1=t | R1=f)"."""
    chain = checked.chain
    value = at(chain.clause.pieces, chain.place - 2)
    opening = chain.clause.pieces[: max(0, chain.place - 2)]
    is_the_subject = isinstance(value, Maths) and all(says_little(each) or each.has("gloss") for each in opening)
    return is_the_subject and len(chain.before) == 1 and chain.before[0].has("copula")


def _is_a_sweeping_claim(clause: Clause) -> bool:
    """As "nodes that are not adjacent are always independent" is. With no condition, no such law holds."""
    is_of_independence = clause.has("independent", "dependent", "separated", "connected")
    return is_of_independence and clause.has("always") and not clause.has_claims and not clause.has("conditioning")


def _is_said_of_any_events(clause: Clause) -> bool:
    """As "P(C | R) = P(R | C) for any two events" is. It was checked only on this model."""
    equates_terms = any(isinstance(piece, Maths) and "= P(" in piece.text for piece in clause.pieces)
    return equates_terms and clause.has("any", "always")


def _has_everyday_words(clause: Clause) -> bool:
    return any(isinstance(piece, Mention) and piece.is_worded for piece in clause.pieces)
