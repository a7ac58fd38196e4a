"""Judging the chains of an answer. Each side is held against the one before it, so one mistake is counted once."""

import contextlib
import copy
import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction

from symbpgm.answers.value import decimal_of
from symbpgm.marking.chain_checking import ChainChecker
from symbpgm.marking.checked import Checked
from symbpgm.marking.line_marking import LineMarker
from symbpgm.marking.links import Entries, Links
from symbpgm.marking.marks import Mark
from symbpgm.marking.own_names import OwnNames
from symbpgm.marking.slips import Slips, number_in
from symbpgm.marking.synonyms import synonyms_of
from symbpgm.notation import tree
from symbpgm.notation.tree import Apply, Node
from symbpgm.notation.values import NoValue
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.reading.chains import Chain
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, Piece
from symbpgm.reading.setting import Setting


class Work:
    """All the chains of an answer, taken from the top as a marker would take them.

    Each chain is checked step by step, and its lines are marked if the student asserts it. Then the names that it
    defines and the numbers that it rounds are remembered for the chains below.
    """

    def __init__(
        self,
        setting: Setting,
        chains: Sequence[Chain],
        marks: Mapping[int, Mark],
        links: Links,
        counts: bool,
        clauses: Sequence[Clause],
    ) -> None:
        """With `counts`, P(A | B) names a table that is counted or fitted, and is no number of the model."""
        self.setting = setting
        self.model = setting.model
        self.marks = marks
        self.counts = counts
        self.links = links
        self.names = OwnNames(setting)
        self.slips = Slips(self.model)
        self._sentences: dict[int, list[Clause]] = {}
        for clause in clauses:
            self._sentences.setdefault(clause.sentence, []).append(clause)
        self.checked: list[Checked] = []
        self._go_through(chains)

    def clauses_of(self, sentence: int) -> list[Clause]:
        return self._sentences.get(sentence, [])

    def said_before(self, checked: Checked) -> list[Piece]:
        """The pieces of its sentence that come before it."""
        chain = checked.chain
        own = chain.clause.pieces[chain.place]
        sentence = (piece for clause in self.clauses_of(chain.clause.sentence) for piece in clause.pieces)
        return list(itertools.takewhile(lambda piece: piece is not own, sentence))

    def about(self, name: str, terms: Sequence[Node]) -> "Work":
        """The part of the work that has one of these terms, or that name before it."""

        def is_the_name(piece: Piece) -> bool:
            return piece.text == name or (isinstance(piece, Mention) and piece.variable == name)

        def is_about(checked: Checked) -> bool:
            return any(map(is_the_name, checked.chain.before)) or any(map(checked.has_side, terms))

        part = copy.copy(self)
        part.checked = list(filter(is_about, self.checked))
        return part

    def _go_through(self, chains: Sequence[Chain]) -> None:
        subject = self.setting.subject
        checker = ChainChecker(self.setting, self.links, self.names, self.counts)
        marker = LineMarker(self.marks, subject, self.links, self.names, self.slips, self.counts)
        for chain in chains:
            checked = checker.best_reading(chain)
            marker.subject = subject or self._part_asked_for(checked)
            checked.synonyms = synonyms_of(checked, marker.subject, self.links)
            self.checked.append(checked)
            if chain.clause.polarity == "asserted":
                marker.mark(checked)
            self._remember_precision(checked)
            self._remember_drift(checked)
            self._remember_names(checked)
            if self.setting.has_times and checked.reading.is_vector:
                self.names.forget_the_scale_of(checked.reading.formulas)

    def _part_asked_for(self, checked: Checked) -> Node | None:
        """Where every marginal is asked for, the one that a chain begins with."""
        is_a_marginal = isinstance(checked.head, tree.Probability) and bool(self.setting.evidence)
        return tree.Probability(tuple(checked.head.children())[:1], self.setting.evidence) if is_a_marginal else None

    def _remember_precision(self, checked: Checked) -> None:
        """After "1/3 = 0.33" that decimal is known to be rounded, and after "P(a) = 0.25" to be exact."""
        if not checked.links or checked.is_scaled:
            return
        is_rounded = any(link.truth != "exact" for link in checked.links)
        is_derived = not tree.is_arithmetic(checked.reading.formulas[checked.links[0].left])
        for link in checked.links:
            if not link.holds:
                continue
            decimals = self._decimals_among(checked.entries[link.right])
            if is_rounded:
                self.links.rounded |= decimals
            elif is_derived:
                self.links.exact |= decimals

    def _remember_drift(self, checked: Checked) -> None:
        is_sound = all(link.holds for link in checked.links)
        is_rounded = is_sound and any(link.truth == "rounded" for link in checked.links)
        if not is_rounded or checked.is_scaled or checked.chain.sides[0].relation == "∝":
            return
        with contextlib.suppress(NoValue):
            pairs = zip(checked.first_entries, checked.last_entries, strict=True)
            errors = (self.links.relative_error(true, written) or Fraction(0) for true, written in pairs)
            self.links.drift += max(errors)

    def _decimals_among(self, entries: Entries) -> set[Fraction]:
        numbers = (number_in(entry, self.model) for entry in entries if decimal_of(entry))
        return {number for number in numbers if number}

    def _remember_names(self, checked: Checked) -> None:
        compares = any(side.relation in ("<", ">", "≤", "≥") for side in checked.chain.sides)
        if not checked.entries or (compares and len(checked.names) > 1):
            return
        body = checked.reading.formulas[min(checked.entries)]
        for name in checked.names:
            if not isinstance(name, Apply):
                continue
            if self._is_a_formula_for(name, body) and not checked.is_scaled:
                self._define_factor(name, body)
            else:
                self.names.give(name, checked.last_entries, checked.reading.rows, checked.reading.is_vector)

    def _is_a_formula_for(self, name: Apply, body: Node) -> bool:
        """As in "f(A) = Σ_B P(B) P(A | B)" and "f(A) = 1", which give the factor at every state of A."""
        arguments = set(tree.free_variables(name))
        variables = set(tree.free_variables(body))
        is_constant_one = body == tree.ONE and bool(arguments)
        if not variables and not is_constant_one:
            return False
        if self.names.is_tabulated(body) or self.names.length(body) or self.names.has_unknown_scale(body):
            return False
        return variables <= arguments

    def _define_factor(self, name: Apply, body: Node) -> None:
        with contextlib.suppress(NoValue, CannotCheck):
            for evaluator in filter(None, (self.links.evaluator, self.links.generic)):
                evaluator.define(name, body)
            self.names.with_formulas.add(name.name)
