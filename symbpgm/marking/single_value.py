"""Finding the answer among the values of a text, where one number or formula is asked for."""

import contextlib
import itertools
from collections.abc import Sequence
from fractions import Fraction

from symbpgm.answers.value import Written, decimal_of, is_match
from symbpgm.marking.closeness import given_numbers
from symbpgm.marking.found import Found
from symbpgm.marking.slips import number_in
from symbpgm.marking.standing import Standing, mentioned_states, objection_to, standing, values_of
from symbpgm.marking.work import Checked, Work
from symbpgm.notation import tree
from symbpgm.notation.names import spelling
from symbpgm.notation.tree import Is, Node
from symbpgm.notation.values import NoValue, to_sympy
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.reading.pieces import Mention, any_has
from symbpgm.reading.setting import Setting
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import say

_MOST_RELATED = 40


def as_written(entries: Sequence[tuple[Node, str]], setting: Setting) -> Written:
    """The last of a chain's values. After an exact value, "≈" is only a courtesy, so that one is kept too."""
    node, relation = entries[-1]
    before = as_written(entries[:-1], setting) if relation == "≈" and len(entries) > 1 else None
    return Written(node, to_sympy(node, setting.vocabulary), exactly=before)


def written_value(checked: Checked, setting: Setting, place: int = 0) -> Written:
    return as_written([(entries[place], relation) for entries, relation in values_of(checked)[-3:]], setting)


def has_a_term(checked: Checked) -> bool:
    """Whether one of its sides says which quantity of the model it is about."""
    sides = (checked.reading.formulas[place] for place in checked.entries)
    kinds = (tree.Probability, tree.Expectation)
    return any(
        isinstance(side, kinds)
        or (
            isinstance(side, tree.Apply)
            and side.arguments
            and side not in checked.names
            and place == 0
            and len(checked.entries) > 1
        )
        for place, side in enumerate(sides)
    )


def numbers_used(work: Work) -> dict[Fraction, int]:
    """Each number that stands inside a formula, with the place of the last chain that has it."""
    used: dict[Fraction, int] = {}
    for place, checked in enumerate(work.checked):
        for entries in checked.entries.values():
            for entry in entries:
                if number_in(entry, work.model) is None or isinstance(entry, tree.Quotient):
                    parts = (number_in(part, work.model) for part in entry.walk() if part is not entry)
                    used |= {number: place for number in parts if number is not None}
    return used


def _is_a_bound(checked: Checked) -> bool:
    """As in "less than 0.5", where the number need be nothing in the model."""
    return len(checked.chain.sides) > 1 or any_has(checked.chain.before, "comparison", "preposition")


class _Search:
    def __init__(self, work: Work, subject: Node | None) -> None:
        self.work = work
        self.setting = work.setting
        self.subject = subject
        self.used = numbers_used(work)
        self.place = {checked: place for place, checked in enumerate(work.checked)}
        live = [each for each in work.checked if each.chain.clause.is_live and not each.reading.is_vector]
        self.denied = [each for each in live if each.chain.is_denied]
        self.valued = [each for each in live if self._has_a_value(each) and each not in self.denied]
        self.standing = {each: standing(each.chain, self.setting) for each in self.valued}

    def _has_a_value(self, checked: Checked) -> bool:
        values = values_of(checked)
        if not values or checked.is_scaled:
            return False
        last = values[-1][0][0]
        allowed = self.setting.values
        return not isinstance(last, tree.Var) and all(name in allowed for name in tree.mentioned(last))

    def is_about_the_subject(self, checked: Checked) -> bool:
        subject = self.subject
        # The w of a weight is also the name of each partial product.
        if checked.has_side(subject) and not (isinstance(subject, tree.Apply) and not subject.arguments):
            return True
        names = (spelling(name.name) for name in checked.names if isinstance(name, tree.Apply) and name.arguments)
        return isinstance(subject, tree.Apply) and spelling(subject.name) in names

    def _event_in_words(self, checked: Checked) -> bool | None:
        """True where the words name the event that is asked about, and False where they name its opposite."""
        if not self.setting.is_probability or not isinstance(self.subject, tree.Probability):
            return None
        wanted = tree.states_of(self.subject.events)
        named = {
            Is(each.variable, each.state or "") for each in mentioned_states(checked.chain) if each.variable in wanted
        }
        if wanted and named >= set(tree.events_of(wanted)):
            return True
        return False if named - set(tree.events_of(wanted)) else None

    def _is_of_other_variables(self, checked: Checked) -> bool:
        mentions = (piece.variable for piece in checked.chain.label if isinstance(piece, Mention))
        return any(name not in self.setting.stated and name not in self.setting.asked for name in mentions)

    def _number(self, checked: Checked) -> Fraction | None:
        return number_in(values_of(checked)[-1][0][0], self.work.model)

    def _is_used_later(self, checked: Checked) -> bool:
        number = self._number(checked)
        return number is not None and self.used.get(number, -1) > self.place[checked]

    def _is_a_count_in_passing(self, checked: Checked) -> bool:
        """A whole number in a sentence is seldom a probability or a formula."""
        shown = decimal_of(checked.chain.sides[0].formula)
        is_whole = shown is not None and shown.places == 0 and len(checked.chain.sides) == 1
        may_be_whole = not self.setting.is_probability and not self.setting.vocabulary.parameters
        is_a_symbol = len(checked.chain.sides) == 1 and isinstance(checked.chain.sides[0].formula, tree.Parameter)
        return (is_a_symbol or (is_whole and not may_be_whole)) and self.standing[checked] is not Standing.ANNOUNCED

    def _is_a_check(self, checked: Checked) -> bool:
        return self.setting.is_probability and self._number(checked) == 1 and len(checked.entries) > 1

    def _rank(self, checked: Checked) -> int | None:
        """How likely a value with no written subject is to be the answer. None is for one that is something else."""
        kind = self.standing[checked]
        if has_a_term(checked) or kind in (Standing.PRIOR, Standing.REMARK, Standing.INCIDENTAL, Standing.GUESS):
            return None
        if self._event_in_words(checked) is False:
            return None
        if self._is_a_count_in_passing(checked) or self._is_a_check(checked):
            return 0
        if self._is_used_later(checked) and not self._is_checked_later(checked):
            return 1
        if kind is Standing.OTHER_QUANTITY or (
            self._is_of_other_variables(checked) and not self._event_in_words(checked)
        ):
            return 2
        return 3

    def _is_checked_later(self, checked: Checked) -> bool:
        user = self.work.checked[self.used[self._number(checked) or Fraction(0)]]
        return user in self.standing and (self._rank_without_use(user) is None or self._is_a_check(user))

    def _rank_without_use(self, checked: Checked) -> int | None:
        return None if self.standing[checked] in (Standing.REMARK, Standing.PRIOR) else 0

    def _is_a_rival(self, checked: Checked, answer: Checked) -> bool:
        """Whether it is a second answer, and no step or remark."""
        kind = self.standing[checked]
        if kind is Standing.GUESS:
            return not self._is_a_count_in_passing(checked) or self._is_a_count_in_passing(answer)
        if self._rank(checked) != 3:
            return False
        if kind is Standing.ANNOUNCED or checked.chain.clause.polarity == "hedged":
            return True
        if self.place[checked] > self.place[answer]:
            return kind is Standing.PLAIN or bool(self._event_in_words(checked))
        is_bare = len(checked.chain.sides) == 1
        is_copied = self._number(checked) in given_numbers(self.work.model) and len(checked.chain.clause.words) > 1
        is_the_same_quantity = kind is Standing.PLAIN or (
            self._event_in_words(checked)
            and not self._is_of_other_variables(checked)
            and not self._mentions_evidence(checked, answer)
        )
        return bool(is_bare and is_the_same_quantity and not is_copied)

    def _mentions_evidence(self, checked: Checked, answer: Checked) -> bool:
        return {each.variable for each in mentioned_states(checked.chain)} != {
            each.variable for each in mentioned_states(answer.chain)
        }

    def _is_a_prior(self, checked: Checked) -> bool:
        """ "The prior" is that of the question's event, unless its words name another."""
        subject = self.subject
        prior = (
            self.work.links.value_if_any(tree.Probability(subject.events))
            if isinstance(subject, tree.Probability)
            else None
        )
        is_of_another_event = self._event_in_words(checked) is False or self._is_of_other_variables(checked)
        is_one_of_several = (
            sum(kind is Standing.PRIOR for kind in self.standing.values()) > 1 or len(checked.chain.sides) > 1
        )
        if prior is None or is_of_another_event or is_one_of_several or self._number(checked) in self.used:
            return self._is_a_quantity_of_the_model(checked, is_prior=True)
        return is_match(written_value(checked, self.setting), prior, self.work.model.domain, least_digits=1)

    def _is_a_quantity_of_the_model(self, checked: Checked, is_prior: bool = False) -> bool:
        """Whether it is an entry, or the probability of one state, or of the question's events, given part of the evidence."""
        number = self._number(checked)
        if number is None or number in given_numbers(self.work.model) or number in self.used or number.denominator == 1:
            return True
        model, evidence = self.work.model, self.setting.evidence
        if not model.has_numbers or not isinstance(self.subject, tree.Probability):
            return False
        single = [(Is(name, state),) for name, states in model.variables.items() for state in states[:4]][
            :_MOST_RELATED
        ]
        events = [self.subject.events, evidence, self.subject.events + evidence, *single]
        conditions = dict.fromkeys([(), evidence, self.subject.events, *((each,) for each in evidence[:4])])
        if is_prior:
            conditions = {(): None}
        given = written_value(checked, self.setting)
        with contextlib.suppress(CannotCheck, LimitError, NoValue):
            for term in (tree.Probability(event, condition) for condition in conditions for event in events if event):
                value = self.work.links.value_if_any(term)
                if value is not None and any(
                    is_match(given, each, model.domain, least_digits=1) for each in (value, 1 - value)
                ):
                    return True
        return False

    def found(self) -> Found:
        found = Found()
        explicit = [each for each in self.valued if self.is_about_the_subject(each)]
        ranks = {each: rank for each in self.valued if each not in explicit and (rank := self._rank(each)) is not None}
        announced = [each for each in ranks if self.standing[each] is Standing.ANNOUNCED and ranks[each] == 3]
        in_words = [each for each in ranks if ranks[each] == 3 and self._event_in_words(each)]
        best = [each for each in ranks if ranks[each] == max(ranks.values())]
        is_clear_of_later_work = not in_words or all(
            self.place[each] <= self.place[in_words[-1]] or len(each.chain.sides) == 1 for each in best
        )
        candidates = explicit or announced or (in_words if is_clear_of_later_work else []) or best
        if not candidates:
            if self.denied:
                found.objection = say("is-denied")
            elif any(not has_a_term(each) for each in self.valued):
                found.objection = say("no-answer-found")
            return found

        answer = candidates[-1]
        # A true line about the subject, though of rounded numbers, is a step towards the last.
        stated = [each for each in explicit if each.is_false or not each.links]
        rivals = [
            each
            for each in self.valued
            if each in stated or (each not in explicit and each is not answer and self._is_a_rival(each, answer))
        ]
        chosen = sorted({answer, *rivals}, key=self.place.__getitem__)
        found.answers = [written_value(each, self.setting) for each in chosen]
        found.line = chosen[-1].chain.line
        found.clauses = [each.chain.clause for each in chosen]
        found.objection = next(filter(None, (objection_to(each.chain) for each in chosen)), None)
        if (
            any(self.standing[each] is Standing.GUESS for each in chosen)
            and len({each.value for each in found.answers}) == 1
        ):
            found.objection = found.objection or (say("is-hedged") if len(chosen) == 1 else None)
        if not explicit and not announced:
            found.other_readings = [written_value(each, self.setting) for each in self.valued]
            if ranks.get(answer, 3) < 3 and len(self.valued) > 1 and not any(each.is_false for each in self.valued):
                found.unsure = say("no-answer-found")
        if self._has_another_condition(answer):
            found.objection = say("only-under-a-condition")
        if answer.chain.may_end_in_remark:
            found.unsure = say("ambiguous-bracket")
        self._account_for_the_rest(found, chosen, answer)
        return found

    def _has_another_condition(self, checked: Checked) -> bool:
        """As "0.3 if cloudy" has, where the question says nothing of clouds."""
        condition = list(itertools.dropwhile(lambda piece: not piece.has("supposition"), checked.chain.after))
        events = (piece for piece in condition if isinstance(piece, Mention) and piece.state)
        return self.setting.is_probability and any(event.variable not in self.setting.stated for event in events)

    def _account_for_the_rest(self, found: Found, chosen: Sequence[Checked], answer: Checked) -> None:
        """A remark must be true, as far as can be told."""
        given = written_value(answer, self.setting)
        for checked in self.denied:
            denied = checked.entries.get(len(checked.chain.sides) - 1, [tree.Z])[0]
            if tree.is_arithmetic(denied) and self.work.links.equal(given.node, denied) != "false":
                found.objection = say("two-answers")
        for checked in self.valued:
            kind = self.standing[checked]
            if checked in chosen or has_a_term(checked) or kind is Standing.INCIDENTAL:
                continue
            value = written_value(checked, self.setting)
            comes_after = self.place[checked] > self.place[answer]
            if (
                self._event_in_words(checked) is False
                and comes_after
                and kind is not Standing.PRIOR
                and not self._is_of_other_variables(checked)
            ):
                is_sound = self.work.links.equal(tree.minus(tree.ONE, given.node), value.node) != "false" or (
                    kind is not Standing.NAMED and self._is_a_quantity_of_the_model(checked)
                )
            elif kind is Standing.PRIOR:
                is_sound = self._is_a_prior(checked)
            elif comes_after and (kind is Standing.NAMED or (kind is Standing.REMARK and not _is_a_bound(checked))):
                is_restated = self.work.links.equal(given.node, value.node, is_rough=True) != "false"
                is_sound = (
                    is_restated
                    or self._is_a_quantity_of_the_model(checked)
                    or any_has(checked.chain.label, "mean", "variance")
                )
            else:
                continue
            if not is_sound:
                found.doubt = say("value-unexplained", value=value.node)


def find_value(work: Work, subject: Node | None) -> Found:
    return _Search(work, subject).found()
