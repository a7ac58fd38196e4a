"""Holding each value against what its words say that it is. The model may have a number, and yet not under that name."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from symbpgm.marking.accounting.stated import MOST_CHAINS, Stated, stated_sides
from symbpgm.marking.accounting.steps import (
    RATES_OF_A_TEST,
    Column,
    energy_of_the_asked,
    parts_of,
    rates_of_a_test,
    steps_of_a_chain,
    steps_of_bayes_rule,
    times_of_a_chain,
)
from symbpgm.marking.checked import UNCHECKABLE, Checked
from symbpgm.marking.closeness import approximate
from symbpgm.marking.model_numbers import Event, rows_of
from symbpgm.marking.standing import Standing, last_value, standing, values_of
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import has_a_term
from symbpgm.model.everyday import time_of
from symbpgm.notation import tree
from symbpgm.notation.tree import Is, Node, Probability
from symbpgm.reading.captions import RATIOS, Caption, Named, captions_of
from symbpgm.reading.consoles import is_code
from symbpgm.reading.cues import grammar_words, is_chinese
from symbpgm.reading.pieces import Maths, Mention, at, is_word

Terms = Sequence[Node]
"""What a value may stand for: one term, or one for each entry of a vector."""
_MOST_MEANINGS = 200


def check_captions(work: Work) -> None:
    """A value that is as it is called is no second answer. One that is not goes to a person."""
    chains = work.checked[:MOST_CHAINS]
    captions = dict(zip(chains, captions_of([each.chain for each in chains]), strict=True))
    uses = Counter(caption.steps for caption in captions.values() if caption)
    for checked, caption in captions.items():
        if caption and checked.is_as_it_is_called is None and _is_a_claim(checked, work):
            with contextlib.suppress(*UNCHECKABLE):
                checked.is_as_it_is_called = _Captioned(checked, caption, work, uses[caption.steps] > 1).is_true()


def _is_a_claim(checked: Checked, work: Work) -> bool:
    chain = checked.chain
    is_asserted = chain.clause.polarity == "asserted" and not chain.is_denied
    is_one_side_of_odds = at(chain.after, 0).is_sign(":") or is_word(at(chain.after, 0), "towards")
    is_one_side_of_odds &= isinstance(at(chain.clause.pieces, chain.place + 2), Maths)
    is_set_aside = is_code(chain.clause.segment.source) or standing(chain, work.setting) is Standing.INCIDENTAL
    is_set_aside |= chain.clause.pieces[chain.place].text in grammar_words("fifty-fifty")
    return is_asserted and not (has_a_term(checked) or is_one_side_of_odds or is_set_aside)


class _Captioned:
    def __init__(self, checked: Checked, caption: Caption, work: Work, is_one_of_several: bool) -> None:
        self.checked = checked
        self.caption = caption
        self.work = work
        self.setting = work.setting
        self.is_one_of_several = is_one_of_several
        self.sides = stated_sides(checked, work)
        is_one_formula = bool(values_of(checked)) and not checked.reading.is_vector and not self.sides
        self._formula = last_value(checked) if is_one_formula and work.model.parameters else None

    def is_true(self) -> bool | None:
        """None where that cannot be told, and where it may be the answer, which is judged as such."""
        if not self.sides and not self._formula:
            return None
        meanings = self._of_its_steps() if self.caption.steps else self._of_its_chance()
        meant = [terms for terms in itertools.islice(meanings, _MOST_MEANINGS) if self._has_values(terms)]
        if not meant:
            return None
        may_be_the_answer = any(self._is_asked_for(term) for terms in meant for term in terms)
        if any(map(self._matches, meant)):
            return None if may_be_the_answer else True
        if not self.caption.is_firm or ((may_be_the_answer or self._formula) and not self.caption.steps):
            return None
        return None if any(map(self._matches, self._loosely_meant())) else False

    def _has_values(self, terms: Terms) -> bool:
        values = [self.work.links.value_if_any(term) for term in terms]
        return all((value if self._formula else approximate(value)) is not None for value in values)

    def _is_asked_for(self, term: Node) -> bool:
        """In whatever state."""
        if not isinstance(term, Probability) or not self.setting.is_probability:
            return False
        closed = {each for each in term.given if set(tree.mentioned(each)).isdisjoint(self.setting.open_conditions)}
        events = set(tree.mentioned(*term.events))
        has_its_variables = events == set(self.setting.asked) - set(self.setting.open_conditions)
        return has_its_variables and closed == set(self.setting.evidence)

    def _matches(self, terms: Terms) -> bool:
        if self._formula:
            return self.work.links.equal(terms[0], self._formula) != "false"
        values = [approximate(self.work.links.value_if_any(term)) for term in terms]
        true = [value for value in values if value is not None]
        return len(true) == len(terms) and any(self._agree(side, true) for side in self.sides)

    def _agree(self, side: Sequence[Stated], true: Sequence[Fraction]) -> bool:
        if self._is_a_ratio and len(side) == 2:
            top, bottom = side
            return abs(top.value - true[0] * bottom.value) <= top.leeway + true[0] * bottom.leeway
        if len(side) != len(true):
            return False
        if self._gives_an_order():
            side, true = sorted(side, key=lambda each: each.value), sorted(true)
        return all(stated.is_among([value]) for stated, value in zip(side, true, strict=True))

    @property
    def _is_a_ratio(self) -> bool:
        """Then a pair, as in 3 : 7, stands for one number."""
        return bool(self.caption.steps) and set(self.caption.steps) <= RATIOS

    def _gives_an_order(self) -> bool:
        """Otherwise a vector is in the model's order."""
        sentence = self.work.clauses_of(self.checked.chain.clause.sentence)
        pieces = [*self.checked.chain.context, *(piece for clause in sentence for piece in clause.pieces)]
        return any(isinstance(each, Mention) and each.state and each.variable not in self._observed for each in pieces)

    @property
    def _observed(self) -> set[str]:
        return {each.variable for each in self.setting.evidence}

    def _of_its_steps(self) -> Iterator[Terms]:
        case = {name: state for name, state in self.caption.events.items() if name not in self._observed}
        for rate in RATES_OF_A_TEST.intersection(self.caption.steps):
            yield from ([term] for term in rates_of_a_test(rate, self.work))
        if "energy" in self.caption.steps and not self.is_one_of_several:
            yield from ([term] for term in energy_of_the_asked(self.work))
        if self.setting.has_times and not self.setting.wants_numbers:
            return  # the joint of a path is not that of one time
        if not self.setting.evidence and self.work.model.normalized:
            return  # nothing is updated, and "the likelihood" may be what is asked for
        if series := times_of_a_chain(self.work):
            yield from self._in_a_chain(series, case)
            return
        if not any(case.values()) and not self.caption.is_firm:
            yield from self._in_bayes_rule({})  # the variables may be those that are summed over
        yield from self._in_bayes_rule(case)

    def _in_bayes_rule(self, case: Named) -> Iterator[Terms]:
        names = list(case) or list(self.setting.asked)
        is_of_the_asked = names == list(self.setting.asked) and not self.is_one_of_several
        is_a_pair = self._is_a_ratio and self.checked.reading.is_vector  # whose order goes unsaid
        if is_of_the_asked and not any(case.values()) and not is_a_pair:
            case = {name: self.setting.stated.get(name) for name in names}
        for step in self.caption.steps:
            for column in steps_of_bayes_rule(step, names, self.work):
                yield from self._entries(column, case)

    def _in_a_chain(self, series: Sequence[str], case: Named) -> Iterator[Terms]:
        """Everyday words name a state, and say nothing of its time."""
        state = next((state for name, state in case.items() if name in series), None)
        time = self.caption.time
        for hidden in (each for each in series if time is None or str(time_of(each)) == time):
            for step in self.caption.steps:
                for column in steps_of_a_chain(step, hidden, self.work):
                    yield from self._entries(column, {hidden: state})

    def _entries(self, column: Column, case: Named) -> Iterator[Terms]:
        if self.checked.reading.is_vector and not self._is_a_ratio:
            yield from [list(column.values())] if len(column) == len(self.checked.last_entries) else ()
        else:
            yield from ([term] for row, term in column.items() if _is_in_the_case(row, case) and self._may_be(row))

    def _may_be(self, row: Event) -> bool:
        """A total is the likelihood of no one state."""
        names_a_state = any(state for name, state in self.caption.events.items() if name not in self._observed)
        return bool(row) or not names_a_state or "likelihood" not in self.caption.steps

    def _of_its_chance(self) -> Iterator[Terms]:
        """The evidence of the question may go without saying."""
        events, given = _events(self.caption.events), _events(self.caption.given)
        if self.checked.reading.is_vector or self.setting.has_times:
            return
        unsaid = tuple(each for each in self.setting.evidence if each.variable not in tree.mentioned(*events, *given))
        yield from ([Probability(events, given + part)] for part in parts_of(unsaid))

    def _loosely_meant(self) -> Iterator[Terms]:
        """What is not the caption's meaning, but is too near it to be held against the student."""
        if not self.caption.steps:
            yield from self._under_unread_conditions()
        elif "likelihood" in self.caption.steps and self.setting.is_probability:
            # In many books it is the probability of the evidence, and in everyday English any chance.
            yield [Probability(self.setting.evidence)]
            is_in_chinese = any(is_chinese(piece.text) for piece in self.checked.chain.label)
            yield from [[self.setting.subject]] if self.setting.subject and not is_in_chinese else ()

    def _under_unread_conditions(self) -> Iterator[Terms]:
        """As in "John calls 90% of the time if it rings"."""
        events, given = _events(self.caption.events), _events(self.caption.given)
        named = tree.mentioned(*events, *given)
        parents = (each.parents for each in self.work.model.factors if each.scope[-1] in self.caption.events)
        for names in (*parents, self.setting.asked) if self.work.model.directed else ():
            rows = rows_of([name for name in names if name not in named], self.work)
            yield from ([Probability(events, given + row)] for row in rows)


def _events(named: Named) -> Event:
    return tuple(Is(name, state) for name, state in named.items() if state)


def _is_in_the_case(row: Event, case: Named) -> bool:
    return all(case.get(each.variable) in (None, each.state) for each in row)
