"""The single values of a text, and how likely each is to be the answer."""

import itertools
from collections.abc import Iterator, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import cached_property

import sympy

from symbpgm.answers.value import Written, decimal_of
from symbpgm.marking import totals
from symbpgm.marking.checked import Checked
from symbpgm.marking.closeness import approximate, given_numbers
from symbpgm.marking.slips import number_in
from symbpgm.marking.standing import Standing, last_value, mentioned_states, own_words, standing, values_of
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import has_a_term, written_value
from symbpgm.notation import tree
from symbpgm.notation.names import spelling
from symbpgm.notation.tree import Is, Node
from symbpgm.reading.pieces import Mention, any_has, is_word, says_little
from symbpgm.reading.symbolic import Term, is_of_another_event

_MOST_PARTS = 16
_NEVER_THE_ANSWER = (Standing.PRIOR, Standing.REMARK, Standing.INCIDENTAL, Standing.GUESS)


class Rank(IntEnum):
    """How likely a value with no written subject is to be the answer."""

    IN_PASSING = 0
    INTERMEDIATE = 1
    OTHER_QUANTITY = 2
    LIKELY = 3


def numbers_used(work: Work) -> dict[Fraction, int]:
    """Each number that stands inside a formula, with the place of the last chain that has it."""
    used: dict[Fraction, int] = {}
    for place, checked in enumerate(work.checked):
        formulas = (entry for entries in checked.entries.values() for entry in entries)
        for formula in formulas:
            is_a_decimal = number_in(formula, work.model) is not None and not isinstance(formula, tree.Quotient)
            if not is_a_decimal:
                numbers = (number_in(part, work.model) for part in formula.walk() if part is not formula)
                used |= {number: place for number in numbers if number is not None}
    return used


class Candidates:
    def __init__(self, work: Work, subject: Node | None) -> None:
        self.work = work
        self.setting = work.setting
        self.subject = subject
        self.used = numbers_used(work)
        self.place = {checked: place for place, checked in enumerate(work.checked)}
        live = [each for each in work.checked if each.chain.clause.is_live and not each.reading.is_vector]
        self.denied = [each for each in live if each.chain.is_denied]
        self.valued = [each for each in live if self._has_a_value(each) and not each.chain.is_denied]
        self.standing = {each: standing(each.chain, self.setting) for each in self.valued}
        self._numbers: dict[Checked, Fraction | None] = {}
        self._totals = {each: parts for each in self.valued[-_MOST_PARTS:] if (parts := self._parts_of(each))}
        self._parts = {part for parts in self._totals.values() for part in parts}
        self._parts |= {weight for run in self._runs_of_cases() if self._is_normalized_elsewhere(run) for weight in run}

    def _runs_of_cases(self) -> Iterator[list[Checked]]:
        """Values in a row, one for the event that is asked about and one for each of its alternatives."""
        run: dict[frozenset[Node], Checked] = {}
        for checked in self.valued[-_MOST_PARTS:]:
            case = frozenset(self._events_asked_and_named(checked)[1])
            if not case or case in run or has_a_term(checked):
                yield list(run.values())
                run = {}
            if case and not has_a_term(checked):
                run[case] = checked
        yield list(run.values())

    def _is_normalized_elsewhere(self, run: Sequence[Checked]) -> bool:
        """Whether they are weights: they do not add up to 1, and another value is the event's share of them."""
        own = [each for each in run if self.names_the_event(each)]
        if len(run) < 2 or len(own) != 1:
            return False
        total = sympy.Add(*(self.written(each).value for each in run))
        if totals.is_about_one(total):
            return False
        share = approximate(self.written(own[0]).value / total)
        others = (each for each in self.valued[-_MOST_PARTS:] if each not in run)
        return any(
            totals.is_about(approximate(self.written(each).value), share)
            or (self.comes_after(each, run[-1]) and totals.is_called_normalized(each.chain))
            for each in others
        )

    def _parts_of(self, total: Checked) -> list[Checked]:
        """The values just before it, where its words say that it comes of them, and it does."""
        wanted = self.number(total)
        if not wanted or len(total.entries) > 1:
            return []
        earlier = self.work.checked[max(0, self.place[total] - _MOST_PARTS) : self.place[total]]
        values = {each: number for each in earlier if each in self.standing and (number := self.number(each))}
        is_last = total is self.valued[-1]
        if is_last and self.setting.is_probability and (factors := totals.factors(wanted, values)):
            return factors
        if is_last and totals.is_called_a_ratio(total.chain):
            return list(values) if totals.is_a_quotient_of(wanted, values.values()) else []
        if not totals.is_called_a_sum(total.chain, is_last):
            return []
        counted = [each for each in values if self.standing[each] is not Standing.INCIDENTAL]
        return totals.summands(wanted, values, counted)

    def _has_a_value(self, checked: Checked) -> bool:
        if not values_of(checked) or checked.is_scaled or checked.is_another_quantity:
            return False
        if is_of_another_event(checked.head, self.subject) or self._names_another_entry(checked):
            return False
        if self.setting.is_an_unknown(self.subject) and _is_of_the_likelihood(checked):
            return False
        last = last_value(checked)
        if self.work.counts and checked.is_lone and isinstance(last, tree.Parameter) and not self.setting.is_symbolic:
            return False  # as in "three: p, s and c"
        if not checked.names and self._has_an_unknown(checked, last):
            return False  # as in "the likelihood 1/θ^4 falls"
        return not isinstance(last, tree.Var) and all(name in self.setting.values for name in tree.mentioned(last))

    def _names_another_entry(self, checked: Checked) -> bool:
        """As P(ham | offer) does where P(spam | offer) is to be fitted. The model cannot give such a term a value."""
        head, subject = checked.head, self.subject
        if not (head in checked.names and isinstance(head, tree.Probability) and isinstance(subject, tree.Probability)):
            return False
        named = tree.states_of((*head.events, *head.given))
        has_another_state = any(self.setting.stated.get(name) != state for name, state in named.items())
        return has_another_state or set(tree.mentioned(*head.events)) != set(tree.mentioned(*subject.events))

    def _has_an_unknown(self, checked: Checked, value: Node) -> bool:
        is_no_equation = checked.is_lone or len(values_of(checked)) < len(checked.chain.sides)
        return is_no_equation and any(map(self.setting.is_an_unknown, value.walk()))

    def number(self, checked: Checked) -> Fraction | None:
        if checked not in self._numbers:
            self._numbers[checked] = number_in(last_value(checked), self.work.model)
        return self._numbers[checked]

    def written(self, checked: Checked) -> Written:
        return written_value(checked, self.setting)

    def comes_after(self, checked: Checked, other: Checked) -> bool:
        return self.place[checked] > self.place[other]

    def is_about_the_subject(self, checked: Checked) -> bool:
        """Whether the chain has the very term that is asked for."""
        subject = self.subject
        # The w of a weight is also the name of each partial product.
        is_a_bare_name = isinstance(subject, tree.Apply) and not subject.arguments
        if checked.has_side(subject) and not is_a_bare_name:
            return True
        names = (spelling(name.name) for name in checked.names if isinstance(name, tree.Apply) and name.arguments)
        return isinstance(subject, tree.Apply) and spelling(subject.name) in names

    def _events_asked_and_named(self, checked: Checked) -> tuple[set[Node], set[Node]]:
        """The events of the question, and those that the chain's words name of the same variables."""
        if not self.setting.is_probability or not isinstance(self.subject, tree.Probability):
            return set(), set()
        wanted = tree.states_of(self.subject.events)
        mentions = (each for each in mentioned_states(checked.chain) if each.variable in wanted)
        return set(tree.events_of(wanted)), {Is(each.variable, each.state or "") for each in mentions}

    def names_the_event(self, checked: Checked) -> bool:
        """As "a burglary has 0.284" does, where a burglary is asked about."""
        asked, named = self._events_asked_and_named(checked)
        return bool(asked) and asked <= named

    def names_the_opposite(self, checked: Checked) -> bool:
        """As "no burglary has 0.716" does."""
        asked, named = self._events_asked_and_named(checked)
        return bool(named - asked) and not asked <= named

    def is_of_other_variables(self, checked: Checked) -> bool:
        """Whether its words name a variable that is not in the question."""
        chain = checked.chain
        words = [*chain.label, *(own_words(chain)[0] if self.work.counts else ())]
        if self.work.counts and not chain.before:  # in "10: one for B" the names are not those of the 10
            words = list(itertools.takewhile(lambda piece: not piece.is_sign(":"), words))
        mentions = (piece.variable for piece in words if isinstance(piece, Mention))
        return any(name not in self.setting.stated and name not in self.setting.asked for name in mentions)

    def rank(self, checked: Checked) -> Rank | None:
        """None is for a value that is plainly something else."""
        kind = self.standing[checked]
        if kind is Standing.PRIOR and self._is_all_that_is_concluded(checked):
            return Rank.LIKELY
        if has_a_term(checked) and not self._is_concluded_to_be_it(checked):
            return None
        if kind is Standing.REMARK and self._is_a_closing_sum(checked):
            return Rank.LIKELY
        if kind in _NEVER_THE_ANSWER or self.names_the_opposite(checked):
            return None
        if checked.is_as_it_is_called:
            return Rank.OTHER_QUANTITY
        if self._is_a_count_in_passing(checked) or self._is_a_check(checked):
            return Rank.IN_PASSING
        if self._is_intermediate(checked) or checked in self._parts or self._defines_a_name_in_use(checked):
            return Rank.INTERMEDIATE
        if checked in self._totals and checked is self.valued[-1]:
            return Rank.LIKELY
        is_of_other_variables = self.is_of_other_variables(checked) and not self.names_the_event(checked)
        if kind is Standing.OTHER_QUANTITY or is_of_other_variables:
            return Rank.OTHER_QUANTITY
        return Rank.LIKELY

    def _is_a_closing_sum(self, checked: Checked) -> bool:
        """As in "0.05 and 0.25, which add up to 0.3". Entries that add up to 1 are only being checked."""
        is_of_no_evidence = self.setting.is_probability and not self.setting.evidence
        return (
            is_of_no_evidence and checked is self.valued[-1] and checked in self._totals and self.number(checked) != 1
        )

    def _is_all_that_is_concluded(self, checked: Checked) -> bool:
        """As in "they are independent, so it is just the prior, 0.3"."""
        clauses = self.work.clauses_of(checked.chain.clause.sentence)
        is_concluded = any(clause.role == "conclusion" or clause.has("only", "same") for clause in clauses)
        return is_concluded and len(self.valued) == 1 and not has_a_term(checked)

    def _is_concluded_to_be_it(self, checked: Checked) -> bool:
        """As in "so it is just P(a) P(b) = 0.27", with which a text ends."""
        before = checked.chain.before
        says_it_is = any(is_word(piece, "referring-back") for piece in before) and any_has(before, "copula")
        is_the_end = checked is self.valued[-1] and checked.chain.clause.role == "conclusion"
        return is_the_end and says_it_is and all(map(says_little, before))

    def _is_a_count_in_passing(self, checked: Checked) -> bool:
        """A whole number or a lone symbol in a sentence is seldom a probability or a formula."""
        if not checked.is_lone or self.standing[checked] is Standing.ANNOUNCED:
            return False
        formula = checked.chain.sides[0].formula
        if isinstance(formula, tree.Parameter):
            return True
        shown = decimal_of(formula)
        is_whole = shown is not None and shown.places == 0
        answer_may_be_whole = not self.setting.is_probability and not self.setting.vocabulary.parameters
        return is_whole and not answer_may_be_whole

    def _is_a_check(self, checked: Checked) -> bool:
        """As "0.284 + 0.716 = 1" is."""
        return self.setting.is_probability and self.number(checked) == 1 and len(checked.entries) > 1

    def _defines_a_name_in_use(self, checked: Checked) -> bool:
        """As "q = 1 - p" does, where the last value has q in it."""
        last = self.valued[-1]
        is_a_check = self._is_a_check(last) or self.standing[last] in _NEVER_THE_ANSWER
        return checked is not last and not is_a_check and not self._names_in_the_last.isdisjoint(checked.names)

    @cached_property
    def _names_in_the_last(self) -> set[Node]:
        last = self.valued[-1]
        return {part for place in last.entries for part in last.reading.formulas[place].walk()}

    def _is_intermediate(self, checked: Checked) -> bool:
        """Whether a later formula uses the number, and is more than a check or a remark."""
        number = self.number(checked)
        if number is None or number not in self.used:
            return False
        user = self.work.checked[self.used[number]]
        if not self.comes_after(user, checked):
            return False
        if user not in self.standing:
            return True
        is_a_remark = self.standing[user] in (Standing.REMARK, Standing.PRIOR)
        return not is_a_remark and not self._is_a_check(user)

    def is_a_rival(self, checked: Checked, answer: Checked) -> bool:
        """Whether it is a second answer, and no step or remark."""
        kind = self.standing[checked]
        if kind is Standing.GUESS and self._is_a_case_of_the_work(checked, answer):
            return False
        if kind is Standing.GUESS:
            return not self._is_a_count_in_passing(checked) or self._is_a_count_in_passing(answer)
        if self.rank(checked) is not Rank.LIKELY:
            return False
        if kind is Standing.ANNOUNCED or checked.chain.clause.polarity == "hedged":
            return True
        is_given = self.number(checked) in given_numbers(self.work.model)
        if self.comes_after(checked, answer):
            is_quoted = is_given and checked.chain.clause.role == "aside" and len(checked.chain.context) > 2
            return kind is Standing.PLAIN or (self.names_the_event(checked) and not is_quoted)
        is_copied = is_given and len(checked.chain.clause.words) > 1
        if is_copied or not checked.is_lone or self._leads_up_to(checked, answer):
            return False
        return kind is Standing.PLAIN or self._is_described_alike(checked, answer)

    def _is_a_case_of_the_work(self, checked: Checked, answer: Checked) -> bool:
        """As the 0.3 is in "it rains (0.7), or it clears up (0.3): 0.63 + 0.06 = 0.69"."""
        is_given = self.number(checked) in given_numbers(self.work.model)
        return is_given and not answer.is_lone and self.comes_after(answer, checked) and len(checked.chain.before) > 2

    def _leads_up_to(self, checked: Checked, answer: Checked) -> bool:
        """Whether it is only a part of a sentence that comes before an answer which is worked out."""
        if answer.is_lone and self.standing[answer] is not Standing.ANNOUNCED:
            return False
        clause = checked.chain.clause
        opens_its_sentence = clause is self.work.clauses_of(clause.sentence)[0]
        says_nothing_else = sum(not piece.has("quantity") for piece in clause.words) <= 1
        return not (opens_its_sentence and says_nothing_else) and not self.names_the_event(checked)

    def _is_described_alike(self, checked: Checked, answer: Checked) -> bool:
        """The "0.001 for a burglary" that comes before "0.284 for a burglary given the calls" is not."""
        if not self.names_the_event(checked) or self.is_of_other_variables(checked):
            return False
        return _variables_in_words(checked) == _variables_in_words(answer)


def _variables_in_words(checked: Checked) -> set[str]:
    return {mention.variable for mention in mentioned_states(checked.chain)}


def _is_of_the_likelihood(checked: Checked) -> bool:
    """As "L(p) = p" is, which does not say what p is."""
    return isinstance(checked.head, Term) and checked.head.kind in ("objective", "likelihood")
