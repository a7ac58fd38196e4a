"""An answer with a value for each assignment of some variables: a distribution, a factor or a message."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

import sympy
from sympy import Expr

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect, worst
from symbpgm.answers.table_reading import WrittenTable, read_formula, read_table
from symbpgm.answers.value import all_pairs_equal, curves, is_match, judge_value
from symbpgm.document.blocks import Block, ValueRow, Values, equation
from symbpgm.exact.equality import compare, is_zero
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import sympy_text
from symbpgm.exact.rounding import Rounding
from symbpgm.exact.sign import sign
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.proof.steps import Claim
from symbpgm.support.errors import TextError
from symbpgm.support.wording import say


@dataclass(frozen=True)
class Distribution(Answer):
    """`cells` is keyed by the states of `context` and then of `asked`."""

    model: Model
    subject: Node
    asked: tuple[str, ...]
    cells: Mapping[Words, Expr]
    context: tuple[str, ...] = ()
    up_to_scale: bool = False

    @property
    def left_side(self) -> Node:
        return self.subject

    @property
    def variables(self) -> tuple[str, ...]:
        return self.context + self.asked

    @property
    def value(self) -> dict[str | Words, Expr]:
        """Keyed as the question is written: a state, or a tuple of them with the given variables last."""
        cut = len(self.context)
        values: dict[str | Words, Expr] = {}
        for row, cell in self.cells.items():
            key = row[0] if len(row) == 1 else row[cut:] + row[:cut]
            values[key] = cell
        return values

    @property
    def has_decimals(self) -> bool:
        return not all(cell.free_symbols for cell in self.cells.values())

    def _assignment(self, row: Words) -> dict[str, str]:
        states = dict(zip(self.variables, row, strict=True))
        return {name: states[name] for name in self.asked + self.context}

    def data(self) -> object:
        return [{"assignment": self._assignment(row), "value": sympy_text(cell)} for row, cell in self.cells.items()]

    def entry(self, row: Words) -> Node:
        subject = self.subject
        if isinstance(subject, tree.Row) and not tree.free_variables(subject):
            return tree.Row((subject, "(", tree.joined(map(tree.State, row)), ")"))  # as in π(rain)
        for name, state in self._assignment(row).items():
            subject = tree.replaced(subject, Var(name), tree.Is(name, state))
        return subject

    def blocks(self) -> Iterable[Block]:
        rows = [
            ValueRow(row, (from_sympy(cell, self.model.decimals),), approximation=approximation(cell))
            for row, cell in self.cells.items()
        ]
        is_short_and_wide = len(rows) <= 16 and max(len(text(row.values[0])) for row in rows) > 50
        if is_short_and_wide:
            return [
                equation(self.entry(row), from_sympy(cell), approximation=approximation(cell))
                for row, cell in self.cells.items()
            ]
        return [Values(tuple(map(Var, self.variables)), (self.subject,), tuple(rows))]

    def claims(self) -> Iterable[Claim]:
        from symbpgm.proof.findings.probabilities import ValuesAre

        return [ValuesAre(self.subject, self.variables, self.cells)]

    def figures(self) -> Iterable[Block]:
        from symbpgm.document.figures import Bars

        if self.context or len(self.cells) > 24 or self.up_to_scale:
            return []
        labels = [tree.joined(tree.events_of(self._assignment(row))) for row in self.cells]
        if any(cell.free_symbols for cell in self.cells.values()):
            return curves(self.model, list(zip(labels, self.cells.values(), strict=True)))
        heights = tuple(estimate(cell, bits=30) or Fraction(0) for cell in self.cells.values())
        return [Bars(self.subject, tuple(labels), heights)]

    def read(self, source: str) -> WrittenTable:
        try:
            return read_table(source, self.model, self.subject, self.asked, self.context, list(self.cells))
        except TextError:
            if (table := read_formula(source, self.model, self.asked, self.context, list(self.cells))) is None:
                raise
            return table

    def judge(self, given: WrittenTable, rounding: Rounding) -> Judgement:
        judgement = self._judge_as_read(given, rounding)
        if not judgement.accepted and given.otherwise and self._judge_as_read(given.otherwise, rounding).accepted:
            return Judgement("unreadable", (say("name-the-variables"),))
        return judgement

    def _judge_as_read(self, given: WrittenTable, rounding: Rounding) -> Judgement:
        if given.scaled or self.up_to_scale:
            return self._judge_scaled(given, rounding)
        judged = {
            row: judge_value(given.cells[row], cell, self.model.domain, rounding) for row, cell in self.cells.items()
        }
        wrong_digits = all(each.diagnoses for each in judged.values())
        is_wrong = any(each.verdict == "incorrect" for each in judged.values())
        if is_wrong and not wrong_digits and self._is_unnormalized(given):
            return incorrect(say("mistake-not-divided"), diagnoses=["not-normalized"])
        if wrong := {row: each for row, each in judged.items() if each.verdict == "incorrect"}:
            row, first = next(iter(wrong.items()))
            shared = all(each.diagnoses == first.diagnoses for each in wrong.values())
            which = say("wrong-entry", entry=tree.joined(tree.events_of(self._assignment(row))))
            if shared:
                return incorrect(which, *first.reasons, diagnoses=first.diagnoses)
            return incorrect(which)
        return Judgement(worst(judged.values()).verdict)

    def _is_unnormalized(self, given: WrittenTable) -> bool:
        total = sympy.Add(*(cell.value for cell in given.cells.values()))
        close = None if total.free_symbols else estimate(total)
        is_far_from_one = close is None or abs(close - 1) > Fraction(1, 50)
        return is_far_from_one and not self.context and self._judge_scaled(given, Rounding()).accepted

    def _judge_scaled(self, given: WrittenTable, rounding: Rounding) -> Judgement:
        """Each state of the context has a scale of its own."""
        by_context: dict[Words, list[Words]] = {}
        for row in self.cells:
            by_context.setdefault(row[: len(self.context)], []).append(row)
        return worst(self._judge_proportions(given, rows, rounding) for rows in by_context.values())

    def _judge_proportions(self, given: WrittenTable, rows: list[Words], rounding: Rounding) -> Judgement:
        domain = self.model.domain
        theirs = sympy.Add(*(given.cells[row].value for row in rows))
        ours = sympy.Add(*(self.cells[row] for row in rows))
        if is_zero(theirs, domain) != is_zero(ours, domain) or sign(theirs * ours, domain) == -1:
            return incorrect(say("wrong-proportions"))
        equal = [compare(given.cells[row].value * ours, self.cells[row] * theirs, domain).equal for row in rows]
        if all(equal):
            return CORRECT
        if False not in equal:
            return Judgement("undecided")
        if all(rounding.tolerates(given.cells[row].value / theirs, self.cells[row] / ours) for row in rows):
            return Judgement("rounded")
        if self._one_scale_fits(given, rows, rounding):
            return Judgement("rounded")
        return incorrect(say("wrong-proportions"))

    def _one_scale_fits(self, given: WrittenTable, rows: list[Words], rounding: Rounding) -> bool:
        """Rounded entries are right if one scale brings every true value within half a unit of its entry."""
        least_digits = int(rounding.amount) if rounding.kind in ("decimal", "significant") else 2
        lows, highs = [], []
        for row in rows:
            cell = given.cells[row]
            value, true = (None if each.free_symbols else estimate(each) for each in (cell.value, self.cells[row]))
            if true == 0 and value == 0:
                continue
            if value is None or not true or rounding.kind == "exact":
                return False
            # An entry too short to be a rounded one, such as the 1 of <0.526, 1>, is taken as exact.
            shown = cell.decimal
            has_the_digits = shown and shown.places >= 1 and shown.significant >= least_digits
            has_the_decimals = shown and shown.count and shown.places >= least_digits and rounding.kind != "significant"
            slack = shown.unit / 2 if shown and (has_the_digits or has_the_decimals) else 0
            lows.append((value - slack) / true)
            highs.append((value + slack) / true)
        return max(lows) <= min(highs)

    def matches(self, given: WrittenTable) -> bool:
        if self.cells.keys() != given.cells.keys():
            return False
        if given.scaled or self.up_to_scale:
            return self._judge_scaled(given, Rounding()).accepted
        return all(is_match(given.cells[row], cell, self.model.domain) for row, cell in self.cells.items())

    def same_as(self, other: Answer) -> bool:
        ours = list(self.cells.values())
        theirs = list(other.value.values())
        if self.up_to_scale:
            our_total, their_total = sum(ours), sum(theirs)
            if our_total != 0 and their_total != 0:
                ours = [cell * their_total for cell in ours]
                theirs = [cell * our_total for cell in theirs]
        return all_pairs_equal(ours, theirs, self.model.domain)
