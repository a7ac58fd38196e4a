"""One value that a text gives without writing it alone: as an entry of a whole table, or in terms that it defines."""

import contextlib
from collections.abc import Mapping

from symbpgm.answers.value import Written
from symbpgm.marking.checked import UNCHECKABLE, Checked, terms
from symbpgm.marking.found import Found
from symbpgm.marking.links import same_term
from symbpgm.marking.standing import last_value, objection_to, values_of
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import as_written, written_value
from symbpgm.notation import tree
from symbpgm.notation.tree import Node


def implied_value(work: Work, subject: Node | None) -> Found | None:
    asserted = [each for each in work.checked if each.chain.clause.polarity == "asserted" and each.entries]
    is_settled = len(asserted) == len(work.checked) and not any(each.chain.is_denied for each in asserted)
    if not asserted or not is_settled:
        return None
    if given := _entry_of_the_table(asserted[-1], work, subject):
        return _found(given, asserted[-1])
    results = [each for each in asserted if each.has_side(subject) or each.is_lone]
    defined = {each.head: last_value(each) for each in asserted if each.links and _has_one_value(each)}
    given = _with_its_terms_put_in(results[0], defined, work) if len(results) == 1 else None
    return _found(given, results[0]) if given else None


def _found(given: Written, checked: Checked) -> Found:
    return Found(
        [given], line=checked.chain.line, clauses=[checked.chain.clause], objection=objection_to(checked.chain)
    )


def _has_one_value(checked: Checked) -> bool:
    return bool(values_of(checked)) and not checked.reading.is_vector and not checked.is_scaled


def _entry_of_the_table(checked: Checked, work: Work, subject: Node | None) -> Written | None:
    """As in "P(B | j, m) = ⟨0.284, 0.716⟩", where P(b | j, m) is asked for."""
    if not checked.reading.is_vector or checked.is_scaled or not values_of(checked):
        return None
    places = [place for place, term in enumerate(checked.first_entries) if same_term(term, subject)]
    return written_value(checked, work.setting, places[0]) if places else None


def _with_its_terms_put_in(checked: Checked, defined: Mapping[Node, Node], work: Work) -> Written | None:
    """As in "exp(4J) / Z, where Z = 12 + 4 cosh 4J"."""
    formula = checked.reading.formulas[-1]
    needed = terms(formula)
    if checked.reading.is_vector or checked.is_scaled or not needed or not needed <= set(defined):
        return None
    for term in needed:
        formula = tree.replaced(formula, term, defined[term])
    with contextlib.suppress(*UNCHECKABLE):
        return as_written([(formula, "")], work.setting)
    return None
