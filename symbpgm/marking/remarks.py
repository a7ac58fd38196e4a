"""Checking what is said beside a right answer. Words may be loosely meant, so most false ones go to a person."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from sympy import Basic

from symbpgm.marking.checked import Checked
from symbpgm.marking.closeness import approximate
from symbpgm.marking.directions import with_a_false_direction
from symbpgm.marking.grounding import calculations_in
from symbpgm.marking.reasons.argument import walk_node
from symbpgm.marking.standing import last_value, values_of
from symbpgm.marking.stated_parts import FalseRemark, asserted_value, miscounted_tables
from symbpgm.marking.states import pinned
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.notation.tree import Is, Var
from symbpgm.proof.plain_graph import PlainGraph, closure
from symbpgm.questions.graphs.equivalence import EquivalenceClass
from symbpgm.questions.graphs.parameters import Parameters
from symbpgm.questions.question import Question
from symbpgm.reading import assertions
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Mention, any_has, is_word, says_little
from symbpgm.reading.relatives import relatives_in
from symbpgm.reading.walks import walks
from symbpgm.support.wording import say

_MOST_STATES_COMPARED = 20
_LONGEST_LABEL_AFTER = 3
_WORDS_OF_A_COMPARISON = 4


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
        checks = [self._kinships(), self._relatives_in_passing(), self._laws(), self._members_of_the_class()]
        if self.setting.wants_numbers:
            checks += [self._independences(), self._likeliest_states(), self._equal_terms(), self._counts()]
            checks += [self._absent_parameters(), self._even_chances(), self._comparisons()]
            false_directions = with_a_false_direction(self.clauses, self.work)
            checks.append(FalseRemark(each.segment.line, say("remark-in-doubt")) for each in false_directions)
        return next(itertools.chain(*checks), None)

    def _after_their_predecessors(self) -> Iterator[tuple[Clause | None, Clause]]:
        return zip([None, *self.clauses], self.clauses, strict=False)

    def _kinships(self) -> Iterator[FalseRemark]:
        """As in "A is a parent of B"."""
        for before, clause in self._after_their_predecessors():
            earlier = before if before and before.sentence == clause.sentence else None
            for relative, relation, of in assertions.kinships(clause, earlier):
                if self.graph.directed and relative not in self._relatives(relation, of):
                    why = say(f"is-not-{relation}", relative=Var(relative), of=Var(of))
                    yield FalseRemark(clause.segment.line, why, is_certain=not _has_everyday_words(clause))

    def _relatives_in_passing(self) -> Iterator[FalseRemark]:
        """As in "parents: D, I". Where it does not say whose, they are the question's variable's, or anyone's."""
        for clause in self.clauses if self.graph.directed else ():
            for relation, names, of, is_of_a_relative in relatives_in(clause):
                owners = [of] if of else self._possible_owners(clause, is_of_a_relative)
                families = [self._relatives(relation, owner) for owner in owners]
                is_true = set(names) <= set().union(*families) if names else not all(families)
                if owners and not is_true:
                    yield FalseRemark(clause.segment.line, say("remark-in-doubt"))

    def _possible_owners(self, clause: Clause, is_of_a_relative: bool) -> list[str]:
        own = list(self.question.own_variables)
        if own and self.question.form == "names" and not is_of_a_relative and not clause.has("plural", "same"):
            return own
        return list(self.graph.nodes)

    def _relatives(self, relation: str, node: str) -> set[str]:
        nearest = self.graph.parents if relation in ("parent-of", "ancestor-of") else self.graph.children
        return nearest[node] if relation in ("parent-of", "child-of") else closure(nearest[node], nearest)

    def _members_of_the_class(self) -> Iterator[FalseRemark]:
        """A DAG that is listed beside the count must have no immorality of its own."""
        for clause in self.clauses if isinstance(self.question, EquivalenceClass) else ():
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

    def _independences(self) -> Iterator[FalseRemark]:
        """A bare "A and B are independent" may be meant with the question's evidence or without it."""
        for before, clause in self._after_their_predecessors():
            claim = assertions.independence(clause)
            has_its_condition_before = before is not None and before.has("conditioning")
            if claim and before and (condition := assertions.bare_condition(before)):
                claim, has_its_condition_before = claim._replace(given=(*condition, *(claim.given or ()))), False
            if claim is None and _has_one_side_in_words(clause) and not has_its_condition_before:
                yield FalseRemark(clause.segment.line, say("remark-in-doubt"))
            if claim is None or has_its_condition_before:
                continue
            pair = (claim.left, claim.right)
            evidence = [each.variable for each in self.setting.evidence if each.variable not in pair]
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
        if len(self.work.model.variables[asked]) > _MOST_STATES_COMPARED:
            return
        for clause in (*self.clauses, *self._hedged):
            says_likeliest = clause.has("best") or any(is_word(piece, "probably") for piece in clause.pieces)
            if not says_likeliest or clause.has("negation", "prior", "supposition"):
                continue
            named = {each.state for each in clause.pieces if isinstance(each, Mention) and each.variable == asked}
            likeliest = self._likeliest(asked, subject.given)
            if named - {None} and named.isdisjoint(likeliest):
                yield FalseRemark(clause.segment.line, say("likeliest-in-doubt"))

    def _likeliest(self, name: str, given: tuple[tree.Node, ...]) -> set[str]:
        chances = {}
        for state in self.work.model.variables[name]:
            term = tree.Probability((Is(name, state),), given)
            chances[state] = approximate(self.work.links.value_if_any(term)) or 0
        return {state for state, chance in chances.items() if chance == max(chances.values())}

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
        yield from miscounted_tables(self.question, self.work)
        assert isinstance(self.question, Parameters)
        cells = self.question.full + 1
        for checked in self.work.checked:
            count = asserted_value(checked, self.work)
            is_miscounted = count is not None and count not in (cells, cells - 1, len(self.work.model.sizes))
            if is_miscounted and _is_of_the_full_joint(checked):
                yield FalseRemark(checked.chain.line, say("value-unexplained", value=tree.Exact(count)))

    def _comparisons(self) -> Iterator[FalseRemark]:
        """As in "which is higher than P(S=t)", or "lower than the prior"."""
        subject = self.setting.subject
        answer = approximate(self.work.links.known.get(subject)) if subject else None
        if answer is None or not isinstance(subject, tree.Probability):
            return
        lone = {each.chain.clause: each.head for each in self.work.checked if each.is_lone}
        for clause in self.clauses:
            words = [piece for piece in clause.words if not is_word(piece, "by-how-much")]
            if not words or not is_word(words[0], "higher", "lower", "level") or len(words) > _WORDS_OF_A_COMPARISON:
                continue
            other = lone.get(clause) or (tree.Probability(subject.events) if clause.has("prior") else None)
            value = approximate(self.work.links.value_if_any(other)) if other else None
            if value is not None and not is_word(words[0], _how_it_compares(answer, value)):
                yield FalseRemark(clause.segment.line, say("remark-in-doubt"))

    def _even_chances(self) -> Iterator[FalseRemark]:
        """That some cases "are equally likely" cannot be checked. It may pass if the answer is so itself, or is worked out."""
        values = self.work.links.known.values()
        is_even = all(value.is_Rational and value.p == 1 for value in values)
        for clause in self.clauses if not is_even and not calculations_in(self.work) else ():
            if any(is_word(piece, "even-chances") for piece in clause.pieces) and not clause.has("negation", "prior"):
                yield FalseRemark(clause.segment.line, say("remark-in-doubt"))

    def _absent_parameters(self) -> Iterator[FalseRemark]:
        """That a formula "does not depend on" something must be said of a symbol that it lacks."""
        answer = self.question.answer.marked.value
        if not isinstance(answer, Basic) or not answer.free_symbols:
            return
        symbols = {str(symbol) for symbol in answer.free_symbols}
        for clause in self.clauses:
            denies_dependence = clause.has("dependent") and clause.has("negation")
            is_about_variables = any(isinstance(piece, Mention) for piece in clause.pieces)
            if denies_dependence and not is_about_variables:
                named = {piece.text for piece in clause.pieces if isinstance(piece, Maths)}
                if not named or named & symbols:
                    yield FalseRemark(clause.segment.line, say("remark-in-doubt"))


def _is_a_term_equated_in_words(checked: Checked) -> bool:
    """Whether its clause says no more than "which is P(A=t)" or "the same as P(A=t)"."""
    chain, term = checked.chain, checked.head
    if not checked.is_lone or not isinstance(term, tree.Probability):
        return False
    words = [*chain.before, *chain.after]
    is_equated = (
        any_has(chain.before, "copula") or any_has(words, "same") or (chain.clause.role == "aside" and not words)
    )
    says_only_that = all(says_little(piece) or piece.has("same", "prior", "quantity") for piece in words)
    return is_equated and says_only_that and sum(isinstance(piece, Maths) for piece in chain.clause.pieces) == 1


def _how_it_compares(answer: Fraction, other: Fraction) -> str:
    if answer == other:
        return "level"
    return "higher" if answer > other else "lower"


def _has_one_side_in_words(clause: Clause) -> bool:
    """As "S2 is independent of the risk factors" has, which cannot be checked."""
    pairs = itertools.pairwise(clause.pieces)
    is_independent_of = any(first.has("independent") and second.has("genitive") for first, second in pairs)
    names_one_side = sum(isinstance(piece, Mention) for piece in clause.pieces) == 1
    has_a_subject = not clause.pieces[0].has("independent")
    return is_independent_of and has_a_subject and names_one_side and not clause.has("conditioning")


def _is_a_sweeping_claim(clause: Clause) -> bool:
    """As "nodes that are not adjacent are always independent" is. With no condition, no such law holds."""
    is_of_independence = clause.has("independent", "dependent", "separated", "connected")
    return is_of_independence and clause.has("always") and not clause.has_claims and not clause.has("conditioning")


def _is_said_of_any_events(clause: Clause) -> bool:
    """As "P(C | R) = P(R | C) for any two events" is. It was checked only on this model."""
    equates_terms = any(isinstance(piece, Maths) and "= P(" in piece.text for piece in clause.pieces)
    return equates_terms and clause.has("any", "always")


def _is_of_the_full_joint(checked: Checked) -> bool:
    """As in "31 for the full joint". More words after the number may make it something else."""
    chain = checked.chain
    return len(chain.after) <= _LONGEST_LABEL_AFTER and any_has([*chain.before, *chain.after], "other-model")


def _has_everyday_words(clause: Clause) -> bool:
    return any(isinstance(piece, Mention) and piece.is_worded for piece in clause.pieces)
