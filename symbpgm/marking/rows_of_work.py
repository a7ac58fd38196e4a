"""Lines of work that give a number to each case, as "low: 0.7 × 0.25 = 0.175" does. They must all be of one kind."""

import itertools
from collections.abc import Iterable, Iterator, Mapping

from symbpgm.marking.accounting.stated import MOST_CHAINS
from symbpgm.marking.checked import Checked, terms
from symbpgm.marking.model_numbers import Event, is_about_tables, kinds_of_weight
from symbpgm.marking.standing import last_value, mentioned_states, own_words, values_of
from symbpgm.marking.stated_parts import FalseRemark
from symbpgm.marking.texts import ReadText
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.reading.pieces import Mention, Word, has_maths, is_word
from symbpgm.support.wording import say

_MOST_EXCHANGED = 4
Rows = Mapping[Event, Checked]


def rows_out_of_step(text: ReadText) -> Iterator[FalseRemark]:
    """Those that are not the weight which at least half of their fellows are, from the top down.

    A label may be misread, so this only says where work went wrong whose result is wrong.
    """
    if not is_about_tables(text.work):
        return
    products = [each for each in _labelled(text) if _is_a_product(each[1])]
    for rows in _tables_of_work(products):
        yield from (FalseRemark(each.chain.line, say("weight-is-false")) for each in _astray(rows, text.work))


def doubtful_rows(text: ReadText) -> Iterator[Checked]:
    """Beside a right result: a row that is out of step, or that gives the label above it another value."""
    is_of_a_trellis = text.work.setting.has_times and not text.work.setting.wants_numbers  # a row's day goes unsaid
    if not is_about_tables(text.work) or is_of_a_trellis:
        return
    for column in _columns(text):
        for rows in _tables_of_work(column):
            yield from _astray(rows, text.work) or _swapped(rows, text.work)
        for (case, row), (next_case, next_row) in itertools.pairwise(column):
            is_repeated = case == next_case and next_row.chain.line == row.chain.line + 1
            if is_repeated and not text.work.links.is_near(last_value(row), last_value(next_row)):
                yield next_row


def _columns(text: ReadText) -> Iterable[list[tuple[Event, Checked]]]:
    """The values outside the answer whose labels differ only in their states."""
    columns: dict[tuple[str, ...], list[tuple[Event, Checked]]] = {}
    for case, row in _labelled(text):
        clause = row.chain.clause
        has_more_of_a_label = any(not has_maths(each.pieces) for each in text.before(clause)[-1:])
        if _is_plainly_labelled(row) and not has_more_of_a_label and not text.is_of_the_answer(clause):
            other_words = tuple(piece.text for piece in row.chain.before if isinstance(piece, Word))
            columns.setdefault(other_words, []).append((case, row))
    return columns.values()


def _labelled(text: ReadText) -> list[tuple[Event, Checked]]:
    cases = ((_case_of(checked, text.work), checked) for checked in text.work.checked[:MOST_CHAINS])
    return [(case, checked) for case, checked in cases if case]


def _is_a_product(row: Checked) -> bool:
    return any(isinstance(part, tree.Product) for part in row.first_entries[0].walk())


def _is_plainly_labelled(row: Checked) -> bool:
    """Its label comes before it, and it has no other. An entry of a named factor may be of any kind."""
    chain = row.chain
    if isinstance(row.head, tree.Apply):
        return False
    has_a_label = any(isinstance(piece, Mention) for piece in chain.before) and own_words(chain)[0] is chain.before
    is_partly_read = any(
        isinstance(piece, Word) and is_word(piece, "switched-on", "switched-off") for piece in chain.before
    )
    ends_its_clause = not chain.after or chain.after[-1] is chain.clause.pieces[-1]
    has_another_label = ends_its_clause and any(isinstance(piece, Mention) for piece in chain.after)
    return has_a_label and not is_partly_read and not has_another_label


def _astray(rows: Rows, work: Work) -> list[Checked]:
    fits = max(_fits(rows, work), key=len, default=set())
    return [row for row in rows.values() if row not in fits] if 2 * len(fits) >= len(rows) else []


def _swapped(rows: Rows, work: Work) -> list[Checked]:
    """Rows that are no kind of weight as they stand, but are one once two of them have exchanged their labels."""

    def all_fit(labelled: Rows) -> bool:
        return any(len(fits) == len(rows) for fits in _fits(labelled, work))

    if len(rows) > _MOST_EXCHANGED or work.model.parameters or all_fit(rows):
        return []
    for one, other in itertools.combinations(rows, 2):
        if all_fit({**rows, one: rows[other], other: rows[one]}):
            return [rows[one], rows[other]]
    return []


def _tables_of_work(labelled: Iterable[tuple[Event, Checked]]) -> Iterator[Rows]:
    """Each run of two or more values whose labels give other states to the same variables."""
    tables: list[dict[Event, Checked]] = []
    for case, checked in labelled:
        goes_on = tables and case not in tables[-1] and tree.mentioned(*case) == tree.mentioned(*next(iter(tables[-1])))
        if not goes_on:
            tables.append({})
        tables[-1][case] = checked
    return (rows for rows in tables if len(rows) > 1)


def _case_of(checked: Checked, work: Work) -> Event:
    """The states in its label or in its name, other than those of the evidence."""
    if checked.reading.is_vector or not values_of(checked) or checked.chain.clause.polarity != "asserted":
        return ()
    if any(isinstance(term, tree.Probability) for formula in checked.reading.formulas for term in terms(formula)):
        return ()
    states = {each.variable: str(each.state) for each in mentioned_states(checked.chain)}
    for name in checked.names:
        states |= tree.states_of(name.arguments) if isinstance(name, tree.Apply) else {}
    setting = work.setting
    is_free = {name for name in states if name not in setting.stated or name in setting.asked}
    return tree.events_of({name: states[name] for name in sorted(is_free)})


def _fits(rows: Rows, work: Work) -> Iterator[set[Checked]]:
    """For each kind of weight, the rows that have it."""
    for weights in kinds_of_weight(list(rows), work):
        pairs = zip(weights, rows.values(), strict=True)
        known = [(weight, row) for weight, row in pairs if work.links.value_if_any(weight) is not None]
        yield {row for weight, row in known if work.links.is_near(weight, last_value(row))}
