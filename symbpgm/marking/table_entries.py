"""Which rows of a table the values of a text belong to: by their terms, by their words, or by their order."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction

from symbpgm.answers.distribution import Distribution
from symbpgm.answers.value import Written
from symbpgm.marking.checked import Checked, terms
from symbpgm.marking.closeness import approximate
from symbpgm.marking.links import same_term
from symbpgm.marking.standing import Standing, mentioned_states, standing, values_of
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import has_a_term, written_value
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.reading.pieces import Maths, Mention, any_has, says_little

_MOST_ENTRIES_BY_TERM = 4_096
_MOST_UNLABELLED = 20
_ROUNDING_OF_AN_ENTRY = Fraction(1, 200)


class Plainness(IntEnum):
    """How plainly a value is meant as an entry of the answer."""

    BY_ORDER = 0
    OTHER_QUANTITY = 1
    STATED = 2
    EXPLICIT = 3
    """With the very term that is asked for."""


@dataclass(frozen=True, eq=False)
class Said:
    """What one chain says of the table: all of it, or one entry."""

    checked: Checked
    cells: dict[Words, Written]
    plainness: Plainness
    is_the_rest: bool = False
    """Whether it has its row only for making up the rest, so that a "not" in its words is what names that row."""


def ends_in_values(checked: Checked) -> bool:
    """Whether it arrives at numbers, or at formulas with no variable in them."""
    values = values_of(checked)
    return bool(values) and not tree.mentioned(*values[-1].entries)


class TableReader:
    def __init__(self, work: Work, answer: Distribution) -> None:
        self.work = work
        self.setting = work.setting
        self.answer = answer
        self.rows = list(answer.cells)
        is_small = len(self.rows) <= _MOST_ENTRIES_BY_TERM
        self._terms = {row: answer.entry(row) for row in self.rows} if is_small else {}

    def all_that_is_said(self) -> list[Said]:
        """First the values that say where they belong, and then those that can be placed only beside the others."""
        labelled: list[Said] = []
        unlabelled: list[Checked] = []
        for checked in self.work.checked:
            if not ends_in_values(checked) or not checked.chain.clause.is_live:
                continue
            if checked.reading.is_vector:
                is_explicit = checked.has_side(self.answer.subject)
                plainness = Plainness.EXPLICIT if is_explicit else self._plainness_in_words(checked)
                cells = self.cells_of_vector(checked)
            elif checked.is_scaled:
                continue
            else:
                plainness, rows = self._rows_of_value(checked)
                is_in_words = plainness not in (None, Plainness.EXPLICIT)
                if is_in_words and (not rows or self._is_in_a_list(checked)):
                    unlabelled.append(checked)
                    continue
                cells = dict.fromkeys(rows, written_value(checked, self.setting))
            if plainness is not None and cells:
                labelled.append(Said(checked, cells, plainness))
        if self.setting.is_probability and labelled:
            unlabelled = [each for each in unlabelled if not self._is_a_weight(each)]
        if any(said.plainness >= Plainness.STATED and not said.checked.is_as_it_is_called for said in labelled):
            labelled = [said for said in labelled if not said.checked.is_as_it_is_called]
            unlabelled = [each for each in unlabelled if not each.is_as_it_is_called]
        return [*labelled, *self._by_elimination(labelled, unlabelled), *self._by_order(unlabelled)]

    def _is_a_weight(self, checked: Checked) -> bool:
        """As in "the weights are 500 and 10", which comes before the probabilities."""
        value = approximate(written_value(checked, self.setting).value)
        return value is not None and value > 1 and checked is not self.work.checked[-1]

    def cells_of_vector(self, checked: Checked) -> dict[Words, Written]:
        """Its entries are in the model's order, unless its sentence names every row."""
        if len(checked.reading.rows) != len(self.rows):
            return {}
        named = self._rows_of_terms(checked) or self._rows_in_the_sentence(checked)
        rows = named if len(named) == len(self.rows) else self._rows_of_its_weights(checked) or self.rows
        return {row: written_value(checked, self.setting, place) for place, row in enumerate(rows)}

    def _rows_of_its_weights(self, vector: Checked) -> list[Words]:
        return self._rows_of_the_weights(vector, [self._number(vector, place) for place in range(len(self.rows))])

    def _rows_normalized(self, values: Sequence[Checked]) -> list[Words]:
        return self._rows_of_the_weights(values[0], [self._number(each) for each in values])

    def _rows_of_the_weights(self, first: Checked, shares: Sequence[Fraction]) -> list[Words]:
        """Where the values just before these shares have a row each, and the shares are those, normalized, in order."""
        if len(self.work.checked) > _MOST_UNLABELLED:
            return []
        earlier = self.work.checked[: self.work.checked.index(first)]
        single = (each for each in earlier if ends_in_values(each) and not each.reading.is_vector)
        labelled = [(row, each) for each in single if (row := self._row_by_label(each))][-len(self.rows) :]
        weights = {row: self._number(each) for row, each in labelled}
        total = sum(weights.values())
        if len(weights) != len(self.rows) or not total:
            return []
        gaps = (abs(share - weight / total) for share, weight in zip(shares, weights.values(), strict=True))
        return list(weights) if max(gaps) < _ROUNDING_OF_AN_ENTRY else []

    def _number(self, checked: Checked, place: int = 0) -> Fraction:
        return approximate(written_value(checked, self.setting, place).value) or Fraction(0)

    def _rows_of_terms(self, checked: Checked) -> list[Words]:
        """Those of a vector of terms, as in "(P(high), P(low)) = (0.9, 0.1)"."""
        first = checked.first_entries
        rows = [row for entry in first for row, term in self._terms.items() if same_term(entry, term)]
        return list(dict.fromkeys(rows))

    def _plainness_in_words(self, checked: Checked) -> Plainness | None:
        if has_a_term(checked):
            return None
        kind = standing(checked.chain, self.setting, checked.reading.is_vector)
        if checked.is_as_it_is_called and kind in (Standing.PLAIN, Standing.NAMED):
            return Plainness.OTHER_QUANTITY
        if kind in (Standing.ANNOUNCED, Standing.PLAIN, Standing.NAMED, Standing.GUESS):
            return Plainness.STATED
        if kind is Standing.PRIOR and len(self.work.checked) == 1 and self._is_concluded(checked):
            return Plainness.STATED  # "so it is just the prior, (0.5, 0.5)"
        label = [piece for piece in checked.chain.label if not says_little(piece)]
        if checked.chain.clause.role == "aside" and len(label) == 1 and isinstance(label[0], Mention):
            return Plainness.STATED  # "(dry: 0.3)"
        if kind is Standing.OTHER_QUANTITY:
            return Plainness.OTHER_QUANTITY
        return None

    def _rows_of_value(self, checked: Checked) -> tuple[Plainness | None, list[Words]]:
        """A single value is for one row, or for all of them as in "1/2 each"."""
        plainness: Plainness | None = Plainness.EXPLICIT
        rows = [self._row_by_term(checked)]
        if not any(rows):
            plainness = self._plainness_in_words(checked)
            rows = self._rows_by_names(checked) or [self._row_by_label(checked)]
        if plainness is not None and any_has([*checked.chain.before, *checked.chain.after], "each"):
            return plainness, self.rows
        return plainness, list(filter(None, rows))

    def _is_concluded(self, checked: Checked) -> bool:
        return any(clause.role == "conclusion" for clause in self.work.clauses_of(checked.chain.clause.sentence))

    def _is_in_a_list(self, checked: Checked) -> bool:
        """As in "rain and sun have 0.3 and 0.7 respectively"."""
        return any(clause.has("respectively") for clause in self.work.clauses_of(checked.chain.clause.sentence))

    def _row_by_term(self, checked: Checked) -> Words | None:
        for formula in (*checked.reading.formulas, *checked.synonyms):
            if not isinstance(formula, tree.Probability | tree.Apply):
                continue
            for row, term in self._terms.items():
                if same_term(formula, term):
                    return row
        return None

    def _rows_by_names(self, checked: Checked) -> list[Words | None]:
        """By the student's own names for them, as in "m(t) = 0.3" and "π_a = π_c = 1/4". None for a name of no row."""
        rows = []
        for name in (each for each in checked.names if isinstance(each, tree.Apply)):
            _, _, subscript = name.name.partition("_")
            if name.arguments:
                bare_states = [each.text for each in name.arguments if isinstance(each, tree.State)]
                by_place = dict(zip(self.answer.variables, bare_states, strict=False))
                rows.append(self._row(by_place | tree.states_of(name.arguments)))
            elif (subscript,) in self.answer.cells and not subscript.isdecimal():  # a number may be a time
                rows.append((subscript,))
        return rows

    def _row_by_label(self, checked: Checked) -> Words | None:
        """By the student's own name for it, or else by its words."""
        if by_names := self._rows_by_names(checked):
            return by_names[0]
        mentions = mentioned_states(checked.chain)
        rows = self._rows_named(mentions)
        if mentions and not rows:
            return self._row_with_the_heading(checked, mentions)
        return rows[0] if len(rows) == 1 else None

    def _row_with_the_heading(self, checked: Checked, own: Sequence[Mention]) -> Words | None:
        """In "S=t: C=t 1/6, C=f 5/6", the line's first label holds for all of its values."""
        opening = self.work.clauses_of(checked.chain.clause.sentence)[0].pieces
        heading = itertools.takewhile(lambda piece: not isinstance(piece, Maths), opening)
        mentions = (piece for piece in (*heading, *own) if isinstance(piece, Mention))
        return self._row(checked.chain.heading | {each.variable: each.state for each in mentions if each.state})

    def _row(self, states: Mapping[str, str]) -> Words | None:
        row = tuple(states.get(name, "") for name in self.answer.variables)
        return row if row in self.answer.cells else None

    def _rows_named(self, mentions: Sequence[Mention]) -> list[Words]:
        """The rows that the mentions name, one after another."""
        rows = []
        states: dict[str, str] = {}
        for mention in mentions:
            if mention.variable in self.answer.variables and mention.state:
                states[mention.variable] = mention.state
                if row := self._row(states):
                    rows.append(row)
                    states = {}
        return list(dict.fromkeys(rows))

    def _rows_in_the_sentence(self, checked: Checked) -> list[Words]:
        pieces = list(checked.chain.context)
        for clause in self.work.clauses_of(checked.chain.clause.sentence):
            pieces += clause.pieces
        return self._rows_named([piece for piece in pieces if isinstance(piece, Mention)])

    def _by_elimination(self, labelled: Sequence[Said], unlabelled: Sequence[Checked]) -> Iterator[Said]:
        """In "28% that it rains and 72% that it does not", one row is left for the value that makes up the rest."""
        single = [said for said in labelled if len(said.cells) == 1]
        if len(self.rows) != 2 or not single or len(unlabelled) > _MOST_UNLABELLED:
            return
        placed = single[-1]
        ((row, given),) = placed.cells.items()
        (row_left,) = set(self.rows) - {row}
        if any(row_left in said.cells and _share_a_sentence(said.checked, placed.checked) for said in single):
            return
        for checked in unlabelled:
            value = written_value(checked, self.setting)
            is_beside_it = abs(checked.chain.clause.sentence - placed.checked.chain.clause.sentence) <= 1
            is_the_rest = value.value + given.value == 1 and not self._is_of_another_variable(checked)
            if is_beside_it and is_the_rest and not self._is_in_a_list(checked):
                yield Said(
                    checked,
                    {row_left: value},
                    placed.plainness if len(single) > 1 else Plainness.STATED,
                    is_the_rest=True,
                )

    def _is_of_another_variable(self, checked: Checked) -> bool:
        in_the_question = {*self.answer.variables, *self.setting.stated}
        return any(each.variable not in in_the_question for each in mentioned_states(checked.chain))

    def _by_order(self, unlabelled: Sequence[Checked]) -> Iterator[Said]:
        """A last sentence with a value for each row gives them in order, if it names all the rows or none."""
        last_sentence = [each for each in unlabelled if _share_a_sentence(each, unlabelled[-1])]
        if len(last_sentence) == len(self.rows) + 1 and self._number(last_sentence[-1]) == 1:
            last_sentence.pop()  # "which add up to 1"
        if len(last_sentence) != len(self.rows):
            return
        named = self._rows_in_the_sentence(last_sentence[0])
        if len(named) == len(self.rows):
            rows, plainness = named, Plainness.STATED
        elif not named and (of_weights := self._rows_normalized(last_sentence)):
            rows, plainness = of_weights, Plainness.STATED
        elif not named and not any(map(_has_its_own_label, last_sentence[1:])):
            rows, plainness = self.rows, Plainness.BY_ORDER
        else:
            return
        for row, checked in zip(rows, last_sentence, strict=True):
            yield Said(checked, {row: written_value(checked, self.setting)}, plainness)


def _has_its_own_label(checked: Checked) -> bool:
    """If that was not understood, its place in the sentence tells nothing."""
    words = (piece for piece in checked.chain.before if not says_little(piece))
    return (
        bool(checked.names)
        or any(not piece.has("quantity", "respectively") for piece in words)
        or bool(terms(checked.head))
    )


def _share_a_sentence(one: Checked, other: Checked) -> bool:
    return one.chain.clause.sentence == other.chain.clause.sentence
