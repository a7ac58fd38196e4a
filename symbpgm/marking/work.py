"""Judging the chains of an answer. Each side is held against the one before it, so one mistake is counted once."""

import contextlib
import copy
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sympy import Expr

from symbpgm.answers.value import decimal_of
from symbpgm.marking import step_mistakes
from symbpgm.marking.links import Entries, Links, Truth, normalized, same_term
from symbpgm.marking.marks import Mark
from symbpgm.marking.own_names import ALPHA, OwnNames
from symbpgm.marking.slips import Slips, number_in
from symbpgm.marking.states import Interpretation, interpretations, pinned, rows_over
from symbpgm.notation import tree
from symbpgm.notation.tree import Apply, Node, Var
from symbpgm.notation.values import NoValue
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.reading.chains import EQUALITIES, Chain
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, any_has, says_little
from symbpgm.reading.setting import Setting
from symbpgm.reading.shorthand import NamedNormal, Scale
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import Text, say

_SHORT_HEADING = 2


@dataclass(frozen=True)
class Link:
    """The relation between two sides of a chain, by their places in it."""

    left: int
    right: int
    truth: Truth | None
    why_unchecked: Text | None = None


@dataclass(eq=False)
class Checked:
    """A chain, in the reading that suits it best."""

    chain: Chain
    reading: Interpretation
    entries: dict[int, Entries] = field(default_factory=dict)
    """Each side that has a value, by its place, with the student's own names replaced."""
    names: list[Node] = field(default_factory=list)
    """The sides that only name the value."""
    links: list[Link] = field(default_factory=list)
    is_scaled: bool = False
    """Whether its last side is still to be normalized."""
    synonyms: list[Node] = field(default_factory=list)
    """The question's own terms, where a side has other evidence that makes no difference."""

    @property
    def is_false(self) -> bool:
        return any(link.truth == "false" for link in self.links)

    def has_side(self, term: Node | None) -> bool:
        return any(same_term(formula, term) for formula in (*self.reading.formulas, *self.synonyms))


class Work:
    def __init__(
        self,
        setting: Setting,
        chains: Sequence[Chain],
        marks: Mapping[int, Mark],
        known: Mapping[Node, Expr],
        counts: bool,
        clauses: Sequence[Clause],
    ) -> None:
        """With `counts`, P(A | B) names a table that is counted or fitted, and is no number of the model."""
        self.setting = setting
        self.model = setting.model
        self.marks = marks
        self.counts = counts
        self.links = Links(self.model, [side.formula for chain in chains for side in chain.sides], known)
        self.names = OwnNames(setting)
        self.slips = Slips(self.model)
        self._sentences = {
            number: list(group)
            for number, group in itertools.groupby(
                sorted(clauses, key=lambda each: each.sentence), lambda each: each.sentence
            )
        }
        self.checked: list[Checked] = []
        for chain in chains:
            checked = self._best_reading(chain)
            checked.synonyms = self._synonyms(checked)
            self.checked.append(checked)
            if chain.clause.polarity == "asserted":
                self._mark(checked)
            self._remember(checked)

    def clauses_of(self, sentence: int) -> list[Clause]:
        return self._sentences.get(sentence, [])

    def about(self, name: str, terms: Sequence[Node]) -> "Work":
        """The part of the work that has one of these terms, or that name before it."""

        def is_about(checked: Checked) -> bool:
            by_name = any(name in (piece.text, getattr(piece, "variable", "")) for piece in checked.chain.before)
            return by_name or any(map(checked.has_side, terms))

        part = copy.copy(self)
        part.checked = list(filter(is_about, self.checked))
        return part

    def _best_reading(self, chain: Chain) -> Checked:
        """The first under which the chain holds, or else the one under which it goes wrong latest."""
        formulas = [pinned(side.formula, chain.states, self.setting) for side in chain.sides]
        formulas = [ALPHA if formula == Scale() else formula for formula in formulas]
        lengths = [
            self.names.length(each)
            for place, each in enumerate(formulas)
            if place or not self.names.is_own(each) or len(formulas) == 1
        ]
        length = next(filter(None, lengths), None)
        is_scaled = any(side.relation == "∝" or self._has_scale(side.formula) for side in chain.sides)
        tried = []
        for reading in interpretations(formulas, length, is_scaled, self.setting):
            tried.append(self._checked(chain, self._with_rows(reading)))
            if all(link.truth in ("exact", "rounded") for link in tried[-1].links):
                return tried[-1]
        return max(tried, key=_soundness)

    def _synonyms(self, checked: Checked) -> list[Node]:
        subject, head = self.setting.subject, checked.reading.formulas[0]
        if not (
            isinstance(subject, tree.Probability) and isinstance(head, tree.Probability) and self.model.has_numbers
        ):
            return []
        asks_the_same = head.letter == subject.letter == "P" and set(tree.mentioned(*head.events)) == set(
            tree.mentioned(*subject.events)
        )
        if asks_the_same and self._leaves_out_the_evidence(checked):
            return [tree.Probability(head.events, subject.given)]
        if (
            asks_the_same
            and head.given
            and set(head.given) != set(subject.given)
            and not tree.free_variables(tree.Row(head.given))
        ):
            with_its_evidence = tree.Probability(head.events, subject.given)
            with contextlib.suppress(CannotCheck, LimitError, NoValue):
                if self.links.equal(head, with_its_evidence) == "exact":
                    return [with_its_evidence]
        return []

    def _leaves_out_the_evidence(self, checked: Checked) -> bool:
        """Whether "P(rain) = 9/11" is false as written, and true given the question's evidence."""
        subject, head = self.setting.subject, checked.reading.formulas[0]
        if not (isinstance(subject, tree.Probability) and isinstance(head, tree.Probability)) or head.given:
            return False
        if not subject.given or not checked.links or checked.links[0].truth != "false" or checked.reading.is_vector:
            return False
        with contextlib.suppress(CannotCheck, LimitError, NoValue):
            meant = tree.Probability(head.events, subject.given)
            return self.links.equal(meant, checked.entries[checked.links[0].right][0]) != "false"
        return False

    def _with_rows(self, reading: Interpretation) -> Interpretation:
        """A table of the student's own is known only entry by entry, so a line about all its states is taken row by row."""
        free = tree.mentioned(*tree.free_variables(tree.Row(reading.formulas)))
        uses_a_table = any(map(self.names.is_tabulated, reading.formulas[1:]))
        if (
            reading.is_vector
            or not free
            or not uses_a_table
            or len(free) > 4
            or any(not 0 < self.model.sizes[name] < 9 for name in free)
        ):
            return reading
        return Interpretation(reading.formulas, rows_over(free, self.setting), is_vector=True)

    def _has_scale(self, formula: Node) -> bool:
        return Scale() in formula.walk() and formula != Scale() and not self.names.has_value(ALPHA)

    def _is_a_name(self, formula: Node, place: int, count: int) -> bool:
        if isinstance(formula, NamedNormal) or (self.counts and isinstance(formula, tree.Probability)):
            return True
        if not isinstance(formula, Apply) or not self.names.is_own(formula):
            return False
        if formula.name in self.names.with_formulas:
            return False
        return (place == 0 and count > 1) or (not formula.arguments and not self.names.has_value(formula))

    def _checked(self, chain: Chain, reading: Interpretation) -> Checked:
        checked = Checked(chain, reading)
        problems = {}
        for place, formula in enumerate(reading.formulas):
            if self._is_a_name(formula, place, len(reading.formulas)):
                checked.names.append(formula)
                checked.is_scaled |= any(side.relation == "∝" for side in chain.sides[place + 1 : place + 2])
                continue
            if self.counts and any(isinstance(part, tree.Probability) for part in formula.walk()):
                problems[place] = say("cannot-label")
                continue
            try:
                checked.entries[place] = [
                    self.names.entry(formula, row, reading.rows) for row in range(len(reading.rows))
                ]
            except CannotCheck as problem:
                problems[place] = problem.reason
        places = sorted({*checked.entries, *problems})
        if places and (chain.sides[places[0]].relation == "∝" or self._has_scale(chain.sides[places[0]].formula)):
            checked.is_scaled = True
        for left, right in itertools.pairwise(places):
            try:
                why = problems.get(left) or problems.get(right)
                checked.links.append(
                    Link(left, right, None if why else self._truth(checked, left, right, self.links), why)
                )
            except (CannotCheck, NoValue) as problem:
                checked.links.append(Link(left, right, None, problem.reason))
            except LimitError:
                checked.links.append(Link(left, right, None, say("cannot-afford")))
        return checked

    def _truth(self, checked: Checked, left: int, right: int, links: Links) -> Truth:
        """It also notes whether the chain is unnormalized from here on."""
        side = checked.chain.sides[right]
        before, after = checked.entries[left], checked.entries[right]
        if side.relation not in EQUALITIES:
            holds = [links.is_ordered(one, other, side.relation) for one, other in zip(before, after, strict=True)]
            return "exact" if (any(holds) if side.relation == "≠" else all(holds)) else "false"
        was_scaled = checked.is_scaled
        begins_scaling = side.relation == "∝" or self._has_scale(side.formula)
        checked.is_scaled |= begins_scaling
        truth = links.all_equal(before, after, is_rough=side.relation == "≈")
        if truth != "false" or not checked.is_scaled:
            return truth
        if checked.reading.is_vector:
            checked.is_scaled = begins_scaling
            truth = links.all_equal(normalized(before), after) if was_scaled else "false"
            return links.proportional(before, after) if truth == "false" else truth
        if begins_scaling:
            return self._proportional_entry(before[0], after[0], links)
        # α · 0.00059 = 0.284 holds if that is the value with which the chain began.
        checked.is_scaled = False
        first = checked.entries[min(checked.entries)]
        if tree.is_arithmetic(first[0]) and not self._has_scale(checked.chain.sides[left].formula):
            checked.is_scaled = True
            return "false"
        return "rounded" if tree.is_arithmetic(first[0]) else links.all_equal(first, after)

    def _proportional_entry(self, left: Node, right: Node, links: Links) -> Truth:
        """Any one number is a multiple of another. Two formulas must keep their ratio as the hypothesis changes."""
        hypothesis = tree.states_of(left.events) if isinstance(left, tree.Probability) else {}
        if not hypothesis or any(isinstance(part, tree.Number) and part != tree.ONE for part in right.walk()):
            return "exact"
        for name, state in hypothesis.items():
            left, right = (tree.replaced(each, tree.Is(name, state), Var(name)) for each in (left, right))
        rows = rows_over(list(hypothesis), self.setting)
        return links.proportional(*([pinned(each, row, self.setting) for row in rows] for each in (left, right)))

    def _mark(self, checked: Checked) -> None:
        chain = checked.chain
        broken_at: int | None = None
        defines_a_formula = checked.names and any(terms(entries[0]) for entries in checked.entries.values())
        if checked.links or defines_a_formula:
            self.marks[chain.sides[0].segment.line].add("right")
        for link in checked.links:
            mark = self.marks[chain.sides[link.right].segment.line]
            earlier_line = chain.sides[link.left].segment.line
            mark.add("right")
            holds = True
            if link.truth is None:
                mark.add("unknown", say("line-unchecked", reason=link.why_unchecked))
                continue
            if link.truth != "false":
                if broken_at is not None and earlier_line != mark.line:
                    mark.add("follows", say("follows-from", line=earlier_line))
                elif link.truth == "rounded":
                    mark.add("rounded")
                elif broken_at is None:
                    self._note_generality(checked, link, mark)
            elif self.slips.line is not None and self._follows_from_a_slip(checked, link):
                mark.add("follows", say("follows-from", line=self.slips.line) if self.slips.line != mark.line else None)
            elif link is checked.links[0] and checked.synonyms and self._leaves_out_the_evidence(checked):
                mark.add("unknown", say("evidence-left-out"))
            elif self._may_have_unwritten_conditions(checked):
                mark.add("unknown", say("line-unchecked", reason=say("cannot-in-words")))
            else:
                holds = False
                self._mark_wrong(checked, link, mark)
            if link.truth == "false" and broken_at is None:
                broken_at = link.left
            if not holds or not self._is_idle(checked, link):
                mark.steps.append(holds)
        if broken_at is not None:
            self._add_slips(checked, broken_at)
        elif checked.entries:
            self._carry_slips(checked)

    def _carry_slips(self, checked: Checked) -> None:
        """Sound arithmetic on a wrong number gives another wrong number, which later lines may use."""
        if self.slips.line is None or not checked.links or checked.is_scaled:
            return
        first, last = checked.entries[min(checked.entries)], checked.entries[max(checked.entries)]
        for formula, result in zip(first, last, strict=True):
            mended = next(self.slips.mended(formula), None) if tree.is_arithmetic(formula) else None
            if mended is not None:
                with contextlib.suppress(NoValue):
                    self.slips.add(formula, result, self.links.value_if_any(mended))
                self.marks[checked.chain.line].add("follows", say("follows-from", line=self.slips.line))

    def _may_have_unwritten_conditions(self, checked: Checked) -> bool:
        """In "if it is cloudy, P(w) = 0.7452" the words are part of the claim."""
        chain = checked.chain
        context = [] if chain.clause.role == "reason" else chain.context
        words = [*context, *chain.before, *chain.after]
        first = checked.reading.formulas[0]
        written = tree.mentioned(*(side.formula for side in chain.sides))
        is_conditioned = any(
            isinstance(each, Mention) and each.state and each.variable not in written for each in words
        )
        is_qualified = any_has(words, "supposition", "negation") and not chain.clause.segment.is_from_table
        heading = chain.context if sum(not says_little(each) for each in chain.context) <= _SHORT_HEADING else []
        is_unnormalized = any_has([*heading, *chain.before, *chain.after], "unnormalized")
        if not isinstance(first, tree.Probability):
            return False
        return is_conditioned or is_unnormalized or is_qualified

    def _follows_from_a_slip(self, checked: Checked, link: Link) -> bool:
        slips, links = self.slips, self.links
        before, after = checked.entries[link.left], checked.entries[link.right]
        is_scaled = checked.is_scaled and checked.reading.is_vector

        def agree(left: Entries, right: Entries, links: Links = links) -> bool:
            return (links.proportional if is_scaled else links.all_equal)(left, right) != "false"

        with contextlib.suppress(CannotCheck, LimitError, NoValue):
            if agree(list(map(slips.with_their_terms, before)), list(map(slips.with_their_terms, after))):
                return True
            mended = [list(slips.mended(each)) or [each] for each in after]
            if is_scaled and agree(before, [options[0] for options in mended]):
                return True
            if all(
                any(links.is_near(left, each) for each in [right, *options])
                for left, right, options in zip(before, after, mended, strict=True)
            ):
                return True
            if any(
                len(each) == len(after) > 1 and links.all_equal(normalized(each), after) != "false"
                for each in slips.vectors
            ):
                return True
            return slips.believed is not None and agree(before, after, links.in_model(slips.believed))
        return False

    def _add_slips(self, checked: Checked, broken_at: int) -> None:
        head = checked.entries[min(checked.entries)]
        last = checked.entries[max(checked.entries)]
        with contextlib.suppress(NoValue):
            for term, sound, written in zip(head, checked.entries[broken_at], last, strict=True):
                self.slips.add(term, written, self.links.value_if_any(sound))
                if (
                    isinstance(term, tree.Probability)
                    and self.model.has_numbers
                    and self.links.evaluator.table_for(term)
                ):
                    self.slips.miscopy(term, written)
        if checked.reading.is_vector:
            self.slips.vectors = [*self.slips.vectors[-4:], last]
        self.slips.line = checked.chain.line

    def _mark_wrong(self, checked: Checked, link: Link, mark: Mark) -> None:
        side = checked.chain.sides[link.right]
        pairs = list(zip(checked.entries[link.left], checked.entries[link.right], strict=True))
        if side.relation not in ("=", "≈") or (
            checked.is_scaled and not all(tree.is_arithmetic(each) for each in pairs[0])
        ):
            mark.add("wrong", say("wrong-proportions" if checked.is_scaled else "relation-false"))
            return
        left, right = next((pair for pair in pairs if self.links.equal(*pair) == "false"), pairs[0])
        found = step_mistakes.reason(left, right, self.links)
        if not found and self.slips.line is None:
            found = step_mistakes.misplaced_entry(left, right, self.links)
        if found:
            diagnosis, explanation = found
            mark.add("wrong", explanation)
            mark.diagnoses.append(diagnosis)
        elif not self.model.has_numbers:
            mark.add("wrong", say("not-for-every"))
        elif number_in(right, self.model) is not None or len(checked.chain.sides) > 2:
            mark.add("wrong", say("not-that-value", term=left, value=right))
        else:
            mark.add("wrong", say("sides-differ"))
        if tree.free_variables(tree.Row((left, right))) and self.model.has_numbers and not found:
            difference = self.links.evaluator.difference(left, right)
            states = (
                tuple(tree.Is(variable.name, state) for variable, state in difference.states.items())
                if difference
                else ()
            )
            mark.add("wrong", say("must-hold-for-each", states=states) if states else None)

    def _is_idle(self, checked: Checked, link: Link) -> bool:
        """Whether a true step does nothing: it is bare arithmetic, copies an entry of a table, or keeps every term."""
        head = checked.reading.formulas[0]
        if tree.is_arithmetic(head) or (
            checked.names
            and tree.is_arithmetic(checked.entries[link.left][0])
            and not (isinstance(head, Apply) and head.arguments)
        ):
            return True
        if isinstance(head, tree.Probability) and not self.counts and self.links.evaluator.table_for(head):
            return True
        sides = (checked.entries[link.left][0], checked.entries[link.right][0])
        if all(number_in(side, self.model) is not None for side in sides):
            return True
        before, after = (terms(checked.reading.formulas[place]) for place in (link.left, link.right))
        return before == after and bool(before)

    def _note_generality(self, checked: Checked, link: Link, mark: Mark) -> None:
        """Say whether a true step holds for every distribution on the graph, or only for these numbers."""
        left, right = checked.reading.formulas[link.left], checked.reading.formulas[link.right]
        parts = [part for part in (*left.walk(), *right.walk()) if part != tree.ONE]
        has_values = any(isinstance(part, tree.Parameter | tree.Number) for part in parts)
        is_plain = (
            not checked.is_scaled and not checked.reading.is_vector and checked.chain.sides[link.right].relation == "="
        )
        if (
            has_values
            or not is_plain
            or not terms(left)
            or not terms(right)
            or self.names.is_tabulated(tree.Row((left, right)))
        ):
            return
        with contextlib.suppress(CannotCheck, LimitError, NoValue):
            generic = self.links.generic
            if not self.model.has_numbers or (generic and not generic.difference(left, right)):
                mark.add("right", say("true-for-every"))
            elif generic:
                mark.add("right", say("true-for-these"))
                if found := step_mistakes.structural_reason(left, right, self.model):
                    mark.add("right", found[1])

    def _remember(self, checked: Checked) -> None:
        """The names that the chain defines, and which of its numbers are exact."""
        is_rounded = any(link.truth != "exact" for link in checked.links)
        is_derived = bool(checked.links) and not tree.is_arithmetic(checked.reading.formulas[checked.links[0].left])
        for link in checked.links:
            if link.truth in ("exact", "rounded") and not checked.is_scaled:
                numbers = {
                    number
                    for entry in checked.entries[link.right]
                    if decimal_of(entry) and (number := number_in(entry, self.model))
                }
                if is_rounded:
                    self.links.rounded |= numbers
                elif is_derived:
                    self.links.exact |= numbers
        if not checked.entries:
            return
        for name in checked.names:
            if isinstance(name, Apply):
                self._define(name, checked)

    def _define(self, name: Apply, checked: Checked) -> None:
        body = checked.reading.formulas[min(checked.entries)]
        is_constant_one = body == tree.ONE and tree.free_variables(name)
        is_formula = (
            (tree.free_variables(body) or is_constant_one)
            and not self.names.is_tabulated(body)
            and not self.names.length(body)
        )
        if (
            is_formula
            and set(tree.free_variables(body)) <= set(tree.free_variables(name))
            and not self._has_scale(body)
        ):
            with contextlib.suppress(NoValue, CannotCheck):
                for evaluator in filter(None, (self.links.evaluator, self.links.generic)):
                    evaluator.define(name, body)
                self.names.with_formulas.add(name.name)
        else:
            self.names.give(
                name, checked.entries[max(checked.entries)], checked.reading.rows, checked.reading.is_vector
            )


def _soundness(checked: Checked) -> tuple[bool, int]:
    """A false link that was checked tells more than one that could not be."""
    sound = sum(1 for _ in itertools.takewhile(lambda link: link.truth in ("exact", "rounded"), checked.links))
    return all(link.truth is not None for link in checked.links), sound


def terms(node: Node) -> set[Node]:
    return {part for part in node.walk() if isinstance(part, tree.Probability | Apply | tree.Expectation)}
