"""Turning the true and false steps of a chain into marks on its lines, each with a note that says why."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass

from symbpgm.marking import following, step_mistakes
from symbpgm.marking.checked import UNCHECKABLE, Checked, Link, terms
from symbpgm.marking.habits import habit_behind
from symbpgm.marking.links import Links
from symbpgm.marking.marks import Mark
from symbpgm.marking.own_names import OwnNames
from symbpgm.marking.slips import Slips, number_in
from symbpgm.marking.synonyms import holds_given_earlier_evidence, leaves_out_the_evidence
from symbpgm.notation import tree
from symbpgm.notation.tree import Apply, Node
from symbpgm.reading.chains import Chain
from symbpgm.reading.pieces import Mention, any_has, says_little
from symbpgm.support.wording import Text, say

_WORDS_OF_A_SHORT_HEADING = 2


@dataclass
class LineMarker:
    marks: Mapping[int, Mark]
    subject: Node | None
    links: Links
    names: OwnNames
    slips: Slips
    counts: bool

    def mark(self, checked: Checked) -> None:
        """Each step is marked on the line of its right side. What the chain got wrong is kept for later lines."""
        if checked.chain.sets_a_parameter:
            return
        defines_a_formula = bool(checked.names) and any(terms(entries[0]) for entries in checked.entries.values())
        if checked.links or defines_a_formula:
            self.marks[checked.chain.sides[0].segment.line].add("right")
        last_sound: int | None = None
        for link in checked.links:
            if habit := self._habit_behind(checked, link):
                self.marks[checked.chain.sides[link.right].segment.line].add("unknown", habit)
                continue
            self._mark_step(checked, link, comes_after_a_mistake=last_sound is not None)
            if link.truth == "false" and last_sound is None:
                last_sound = link.left
        if last_sound is not None:
            following.note_slips(checked, last_sound, self.slips, self.links)
        elif checked.entries and following.carry_slips(checked, self.slips, self.links):
            self.marks[checked.chain.line].add("follows", say("follows-from", line=self.slips.line))

    def _habit_behind(self, checked: Checked, link: Link) -> Text | None:
        """The evidence of the question's own term, and that of a day that is named, have their own rules."""
        has_its_own_rule = link is checked.links[0] and (bool(checked.synonyms) or checked.chain.time is not None)
        if link.truth != "false" or (has_its_own_rule and self._is_true_given_evidence(checked)):
            return None
        return habit_behind(checked, link, self.links, self.names.setting)

    def _is_true_given_evidence(self, checked: Checked) -> bool:
        tests = (leaves_out_the_evidence, holds_given_earlier_evidence)
        return any(test(checked, self.subject, self.links) for test in tests)

    def _mark_step(self, checked: Checked, link: Link, comes_after_a_mistake: bool) -> None:
        mark = self.marks[checked.chain.sides[link.right].segment.line]
        mark.add("right")
        if link.truth is None:
            is_a_clause = link.why_unchecked is not None and link.why_unchecked.key.startswith("cannot-")
            key = "line-unchecked" if is_a_clause else "line-unchecked-for"
            mark.add("unknown", say(key, reason=link.why_unchecked))
            return
        if link.holds:
            self._mark_true(checked, link, mark, comes_after_a_mistake)
        elif not self._excuse(checked, link, mark):
            self._mark_wrong(checked, link, mark)
            mark.steps.append(False)
            return
        if not self._is_idle(checked, link):
            mark.steps.append(True)

    def _mark_true(self, checked: Checked, link: Link, mark: Mark, comes_after_a_mistake: bool) -> None:
        earlier_line = checked.chain.sides[link.left].segment.line
        if comes_after_a_mistake and earlier_line != mark.line:
            mark.add("follows", say("follows-from", line=earlier_line))
        elif link.truth == "rounded":
            mark.add("rounded")
        elif not comes_after_a_mistake and self._is_algebra(checked, link):
            self._note_generality(checked.reading.formulas[link.left], checked.reading.formulas[link.right], mark)

    def _excuse(self, checked: Checked, link: Link, mark: Mark) -> bool:
        """Mark a false step that is not to be called wrong, and return whether it is one."""
        if checked.chain.is_a_fragment:
            mark.add("unknown", say("line-unchecked", reason=say("cannot-read-all")))
            return True
        if following.follows_from_a_slip(checked, link, self.slips, self.links):
            note = say("follows-from", line=self.slips.line) if self.slips.line != mark.line else None
            mark.add("follows", note)
            return True
        opens_with_a_synonym = link is checked.links[0] and bool(checked.synonyms)
        if opens_with_a_synonym and leaves_out_the_evidence(checked, self.subject, self.links):
            mark.add("rounded" if self._may_leave_out_evidence(checked) else "unknown", say("evidence-left-out"))
            return True
        is_timed = checked.chain.time is not None and link is checked.links[0]
        if is_timed and holds_given_earlier_evidence(checked, self.subject, self.links):
            mark.add("unknown" if _has_a_condition(checked.head) else "rounded", say("evidence-left-out"))
            return True
        if isinstance(checked.head, tree.Probability) and _has_conditions_in_words(checked.chain):
            mark.add("unknown", say("line-unchecked", reason=say("cannot-in-words")))
            return True
        has_an_earlier_slip = self.slips.line not in (None, mark.line)
        if has_an_earlier_slip and following.may_hide_a_slip(checked, link, self.slips, self.links):
            mark.add("unknown", say("may-follow-from", line=self.slips.line))
            return True
        return False

    def _may_leave_out_evidence(self, checked: Checked) -> bool:
        """The entries of a table may, and so may a density or P(rain). A lone P(R=t) is plainly another question."""
        setting = self.names.setting
        is_in_words = not any(name in checked.chain.clause.segment.text for name in setting.asked)
        is_a_table = setting.asks_for_a_table or setting.subject is None
        return is_a_table or bool(setting.values) or (is_in_words and setting.has_times)

    def _mark_wrong(self, checked: Checked, link: Link, mark: Mark) -> None:
        pairs = list(zip(checked.entries[link.left], checked.entries[link.right], strict=True))
        is_an_equation = checked.chain.sides[link.right].relation in ("=", "≈")
        has_an_alpha = self.names.has_unknown_scale(checked.reading.formulas[link.right])
        is_scaled = checked.is_scaled or (has_an_alpha and checked.reading.is_vector)
        scales_a_formula = is_scaled and not all(map(tree.is_arithmetic, pairs[0]))
        if not is_an_equation or scales_a_formula:
            mark.add("wrong", say("wrong-proportions" if is_scaled else "relation-false"))
            return
        unequal = (pair for pair in pairs if self.links.equal(*pair) == "false")
        left, right = next(unequal, pairs[0])
        if found := self._diagnose(left, right):
            diagnosis, explanation = found
            mark.add("wrong", explanation)
            mark.diagnoses.append(diagnosis)
        elif not self.links.model.has_numbers:
            mark.add("wrong", say("not-for-every"))
        else:
            self._say_that_they_differ(checked, left, right, mark)

    def _diagnose(self, left: Node, right: Node) -> step_mistakes.Reason | None:
        if self.names.setting.is_symbolic and any(
            isinstance(part, tree.Parameter) for part in tree.Row((left, right)).walk()
        ):
            return None
        found = step_mistakes.reason(left, right, self.links)
        if not found and self.slips.line is None:
            return step_mistakes.misplaced_entry(left, right, self.links)
        return found

    def _say_that_they_differ(self, checked: Checked, left: Node, right: Node, mark: Mark) -> None:
        """Where the sides have free variables, the note gives states at which they differ."""
        is_a_number = number_in(right, self.links.model) is not None
        if is_a_number or len(checked.chain.sides) > 2:
            mark.add("wrong", say("not-that-value", term=left, value=right))
        else:
            mark.add("wrong", say("sides-differ"))
        if not tree.free_variables(tree.Row((left, right))):
            return
        difference = self.links.evaluator.difference(left, right)
        if difference and difference.states:
            states = tuple(tree.Is(variable.name, state) for variable, state in difference.states.items())
            mark.add("wrong", say("must-hold-for-each", states=states))

    def _is_idle(self, checked: Checked, link: Link) -> bool:
        """Whether a true step does nothing: it is bare arithmetic, copies an entry of a table, or keeps every term."""
        head = checked.head
        left = checked.entries[link.left][0]
        if tree.is_arithmetic(head):
            return True
        defines_an_entry = isinstance(head, Apply) and bool(head.arguments)
        if checked.names and tree.is_arithmetic(left) and not defines_an_entry:
            return True
        if not self.counts and self.links.is_table_entry(head):
            return True
        terms_before = terms(checked.reading.formulas[link.left])
        terms_after = terms(checked.reading.formulas[link.right])
        return bool(terms_before) and terms_before == terms_after

    def _is_algebra(self, checked: Checked, link: Link) -> bool:
        """Whether a step equates formulas in the model's terms alone, as "P(a, b) = P(a) P(b | a)" does."""
        is_an_equation = checked.chain.sides[link.right].relation == "="
        if not is_an_equation or checked.is_scaled or checked.reading.is_vector:
            return False
        left, right = checked.reading.formulas[link.left], checked.reading.formulas[link.right]
        both = tree.Row((left, right))
        has_values = any(isinstance(part, tree.Parameter | tree.Number) and part != tree.ONE for part in both.walk())
        if has_values or self.names.is_tabulated(both):
            return False
        return bool(terms(left) and terms(right))

    def _note_generality(self, left: Node, right: Node, mark: Mark) -> None:
        """Say whether a true step holds for every distribution on the graph, or only for these numbers."""
        with contextlib.suppress(*UNCHECKABLE):
            generic = self.links.generic
            if not self.links.model.has_numbers:
                mark.add("right", say("true-for-every"))
            elif generic is None:
                return
            elif not generic.difference(left, right):
                mark.add("right", say("true-for-every"))
            else:
                mark.add("right", say("true-for-these"))
                if found := step_mistakes.structural_reason(left, right, self.links.model):
                    _, explanation = found
                    mark.add("right", explanation)


def _has_conditions_in_words(chain: Chain) -> bool:
    """In "if it is cloudy, P(w) = 0.7452" the words are part of the claim."""
    own_words = [*chain.before, *chain.after]
    follows_a_ground = chain.clause.role == "conclusion" and not any_has(
        chain.context[:1], "conditioning", "supposition"
    )
    context = [] if chain.clause.role == "reason" or follows_a_ground else chain.context
    words = [*context, *own_words]

    written = tree.mentioned(*(side.formula for side in chain.sides))
    events = (piece for piece in words if isinstance(piece, Mention) and piece.state)
    is_conditioned = any(event.variable not in written for event in events)
    is_qualified = any_has(words, "supposition", "negation") and not chain.clause.segment.is_from_table

    has_a_short_heading = sum(not says_little(piece) for piece in chain.context) <= _WORDS_OF_A_SHORT_HEADING
    heading = chain.context if has_a_short_heading else []
    is_unnormalized = any_has([*heading, *own_words], "unnormalized")
    # The row of a table may say which day it is about.
    has_a_row_label = chain.clause.segment.is_from_table and chain.place > 1 and not chain.states
    return is_conditioned or is_qualified or is_unnormalized or has_a_row_label


def _has_a_condition(term: Node) -> bool:
    return isinstance(term, tree.Probability) and bool(term.given)
