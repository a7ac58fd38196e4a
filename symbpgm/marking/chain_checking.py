"""Which steps of one chain are true, under the reading of its shorthand that is kindest to it."""

import itertools
from dataclasses import dataclass

from symbpgm.marking import symbolic_work
from symbpgm.marking.checked import Checked, Link
from symbpgm.marking.closeness import approximate
from symbpgm.marking.links import Entries, Links, Truth, normalized
from symbpgm.marking.matrices import with_matrices_applied
from symbpgm.marking.own_names import ALPHA, OwnNames
from symbpgm.marking.states import Interpretation, States, interpretations, pinned, rows_over
from symbpgm.notation import tree
from symbpgm.notation.tree import Apply, Node, Var
from symbpgm.notation.values import NoValue
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.reading.chains import EQUALITIES, Chain, Side
from symbpgm.reading.setting import Setting
from symbpgm.reading.shorthand import NamedDistribution, Scale
from symbpgm.reading.symbolic import Term
from symbpgm.support.errors import LimitError
from symbpgm.support.wording import Text, say

# A line is taken row by row only for a table no larger than this.
_MOST_VARIABLES = 4
_MOST_STATES = 8


@dataclass
class ChainChecker:
    setting: Setting
    links: Links
    names: OwnNames
    counts: bool
    """Whether P(A | B) names a table that is counted or fitted, and is no number of the model."""

    def best_reading(self, chain: Chain) -> Checked:
        """The first reading under which the chain holds, or else the one under which it goes wrong latest."""
        formulas = [pinned(side.formula, chain.states, self.setting) for side in chain.sides]
        formulas = [ALPHA if formula == Scale() else formula for formula in formulas]
        formulas = self._with_a_dot_product(list(map(with_matrices_applied, formulas)))
        length = self._vector_length(formulas)
        is_scaled = any(map(self._begins_scaling, chain.sides))
        tried = []
        for reading in interpretations(formulas, length, is_scaled, self.setting):
            checked = self._check(chain, self._row_by_row(reading))
            if all(link.holds for link in checked.links):
                return checked
            tried.append(checked)
        return max(tried, key=_soundness)

    def _with_a_dot_product(self, formulas: list[Node]) -> list[Node]:
        """Two vectors are multiplied entry by entry, unless the next side is a single number."""
        is_named = len(formulas) > 2 and (self.names.is_own(formulas[0]) or isinstance(formulas[0], tree.Probability))
        name = formulas[:1] if is_named else []
        first, *rest = formulas[len(name) :]
        lengths = [self.names.length(factor) for factor in first.children()] if isinstance(first, tree.Product) else []
        ends_in_a_number = bool(rest) and all(tree.is_arithmetic(each) and not self.names.length(each) for each in rest)
        if len(lengths) != 2 or not lengths[0] or lengths[0] != lengths[1] or not ends_in_a_number:
            return formulas
        rows: list[States] = [{} for _ in range(lengths[0])]
        return [*name, tree.add([self.names.entry(first, place, rows) for place in range(len(rows))]), *rest]

    def _vector_length(self, formulas: list[Node]) -> int | None:
        """In "m = 0.3", it does not matter that m was a vector before."""
        defines_a_name = len(formulas) > 1 and self.names.is_own(formulas[0])
        values = formulas[1:] if defines_a_name else formulas
        if self.setting.is_symbolic:
            values = [each for each in values if not symbolic_work.only_describes(each, self.names)]
        return next(filter(None, map(self.names.length, values)), None)

    def _begins_scaling(self, side: Side) -> bool:
        """As "∝ 0.00059" and "= α · 0.00059" do."""
        return side.relation == "∝" or self.names.has_unknown_scale(side.formula)

    def _row_by_row(self, reading: Interpretation) -> Interpretation:
        """A table of the student's own is known only entry by entry, so a line about all its states is taken row by row."""
        free = tree.mentioned(*tree.free_variables(tree.Row(reading.formulas)))
        uses_a_table = any(map(self.names.is_tabulated, reading.formulas[1:]))
        if reading.is_vector or not free or not uses_a_table:
            return reading
        sizes = self.setting.model.sizes
        is_small = len(free) <= _MOST_VARIABLES and all(0 < sizes[name] <= _MOST_STATES for name in free)
        if not is_small:
            return reading
        return Interpretation(reading.formulas, rows_over(free, self.setting), is_vector=True)

    def _check(self, chain: Chain, reading: Interpretation) -> Checked:
        checked = Checked(chain, reading)
        problems = self._fill_in_sides(checked)
        places = sorted({*checked.entries, *problems})
        if places and self._begins_scaling(chain.sides[places[0]]):
            checked.is_scaled = True
        for left, right in itertools.pairwise(places):
            if problem := problems.get(left) or problems.get(right):
                checked.links.append(Link(left, right, None, problem))
            else:
                checked.links.append(self._link(checked, left, right))
        return checked

    def _fill_in_sides(self, checked: Checked) -> dict[int, Text]:
        """Sort the sides into names and values. Return, by its place, why each other side has no value."""
        formulas, rows = checked.reading.formulas, checked.reading.rows
        problems = {}
        for place, formula in enumerate(formulas):
            has_a_sequel = place + 1 < len(formulas)
            # In "f(t) = f(f) = 1" both are defined.
            is_being_defined = has_a_sequel and len(checked.names) == place and not (place and self._is_known(formula))
            if self._is_a_name(formula, is_being_defined):
                checked.names.append(formula)
                if has_a_sequel and checked.chain.sides[place + 1].relation == "∝":
                    checked.is_scaled = True
            elif self.counts and any(isinstance(part, tree.Probability) for part in formula.walk()):
                problems[place] = say("cannot-label")
            else:
                try:
                    checked.entries[place] = [self.names.entry(formula, row, rows) for row in range(len(rows))]
                except CannotCheck as problem:
                    problems[place] = problem.reason
        return problems

    def _is_known(self, formula: Node) -> bool:
        """False for one entry of a table of the student's own that has no value yet."""
        return not isinstance(formula, Apply) or bool(tree.free_variables(formula)) or self.names.has_value(formula)

    def _is_a_name(self, formula: Node, is_being_defined: bool) -> bool:
        """Whether a side only labels the value, as w does in "w = 0.1" and in "0.5 · 0.2 = w"."""
        if isinstance(formula, NamedDistribution):
            return True
        if self.setting.is_symbolic and symbolic_work.only_describes(formula, self.names):
            return True
        if any(isinstance(part, Term) and not self.names.has_value(part) for part in formula.walk()):
            return True  # as in "MEU = max_a EU(a)"
        if is_being_defined and self.links.supposed is None and self.setting.is_an_unknown(formula):
            return True  # as in "μ = 1.2", for the mean of μ
        if isinstance(formula, tree.Probability):
            return self.counts
        if not isinstance(formula, Apply) or not self.names.is_tabulated_name(formula):
            return False
        is_new = not formula.arguments and not self.names.has_value(formula)
        return is_being_defined or is_new

    def _link(self, checked: Checked, left: int, right: int) -> Link:
        try:
            return Link(left, right, self._truth(checked, left, right))
        except (CannotCheck, NoValue) as problem:
            return Link(left, right, None, problem.reason)
        except LimitError:
            return Link(left, right, None, say("cannot-afford"))

    def _truth(self, checked: Checked, left: int, right: int) -> Truth:
        """It also notes whether the chain is unnormalized from here on."""
        side = checked.chain.sides[right]
        before, after = checked.entries[left], checked.entries[right]
        # In "EU(a) = 70 > EU(b) = 35" a name stands between the two values.
        between = (each.relation for each in checked.chain.sides[left + 1 : right + 1])
        if inequality := next((each for each in between if each not in EQUALITIES), None):
            return self._truth_of_inequality(before, after, inequality)
        was_scaled = checked.is_scaled
        begins_scaling = self._begins_scaling(side)
        checked.is_scaled = was_scaled or begins_scaling
        truth = self.links.all_equal(before, after, is_rough=side.relation == "≈")
        if truth != "false" or not checked.is_scaled:
            return truth
        if self.setting.is_symbolic and not checked.reading.is_vector:
            return symbolic_work.truth_of_proportion(before[0], after[0], self.links)
        if checked.reading.is_vector:
            checked.is_scaled = begins_scaling
            return self._truth_up_to_scale(before, after, was_scaled)
        if begins_scaling:
            return self._truth_of_proportion(before[0], after[0])
        return self._truth_of_normalizing(checked, left, right)

    def _truth_of_inequality(self, before: Entries, after: Entries, relation: str) -> Truth:
        """Two vectors differ if any of their entries do. An order must hold for every entry."""
        by_entry = [self.links.is_ordered(one, other, relation) for one, other in zip(before, after, strict=True)]
        holds = any(by_entry) if relation == "≠" else all(by_entry)
        return "exact" if holds else "false"

    def _truth_up_to_scale(self, before: Entries, after: Entries, was_scaled: bool) -> Truth:
        """As in "α ⟨0.2, 0.6⟩ = ⟨0.25, 0.75⟩"."""
        if was_scaled:
            truth = self.links.all_equal(normalized(before), after)
            if truth != "false":
                return truth
        return self.links.proportional(before, after)

    def _truth_of_normalizing(self, checked: Checked, left: int, right: int) -> Truth:
        """The step "α · 0.00059 = 0.284" holds if that is the value with which the chain began."""
        first = checked.first_entries
        if not tree.is_arithmetic(first[0]):
            checked.is_scaled = False
            return self.links.all_equal(first, checked.entries[right])
        # A chain that begins with numbers does not say what α is, so it may end in any probability.
        if self.names.has_unknown_scale(checked.chain.sides[left].formula):
            checked.is_scaled = False
            result = approximate(self.links.value_if_any(checked.entries[right][0]))
            return "false" if self.setting.is_probability and result is not None and result > 1 else "rounded"
        return "false"

    def _truth_of_proportion(self, left: Node, right: Node) -> Truth:
        """Any one number is a multiple of another. Two formulas must keep their ratio as the hypothesis changes."""
        events = left.events if isinstance(left, tree.Probability) else ()
        hypothesis = tree.mentioned(*(each for each in events if isinstance(each, tree.Is | Var)))
        has_numbers = any(isinstance(part, tree.Number) and part != tree.ONE for part in right.walk())
        if not hypothesis or has_numbers:
            return "exact"
        for name, state in tree.states_of(events).items():
            left = tree.replaced(left, tree.Is(name, state), Var(name))
            right = tree.replaced(right, tree.Is(name, state), Var(name))
        rows = rows_over(list(hypothesis), self.setting)
        before = [pinned(left, row, self.setting) for row in rows]
        after = [pinned(right, row, self.setting) for row in rows]
        return self.links.proportional(before, after)


def _soundness(checked: Checked) -> tuple[bool, int]:
    """A false link that was checked tells more than one that could not be."""
    is_all_checked = all(link.truth is not None for link in checked.links)
    sound_opening = list(itertools.takewhile(lambda link: link.holds, checked.links))
    return is_all_checked, len(sound_opening)
