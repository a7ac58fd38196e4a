"""Lines of work that give a number to each case, as "low: 0.7 × 0.25 = 0.175" does. They must all be of one kind."""

from collections.abc import Iterator, Mapping

from symbpgm.marking.checked import Checked
from symbpgm.marking.loose_numbers import is_about_tables
from symbpgm.marking.model_numbers import Event, kinds_of_weight
from symbpgm.marking.standing import last_value, mentioned_states, values_of
from symbpgm.marking.stated_parts import FalseRemark
from symbpgm.marking.texts import ReadText
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import has_a_term
from symbpgm.notation import tree
from symbpgm.support.wording import say

_MOST_CHAINS = 40
Rows = Mapping[Event, Checked]


def rows_out_of_step(text: ReadText) -> Iterator[FalseRemark]:
    """Those that are not the weight which at least half of their fellows are, from the top down.

    A label may be misread, so this only says where work went wrong whose result is wrong.
    """
    if not is_about_tables(text):
        return
    for rows in _tables_of_work(text):
        fits = max(_fits(rows, text.work), key=len, default=set())
        if 2 * len(fits) >= len(rows):
            astray = (checked for checked in rows.values() if checked not in fits)
            yield from (FalseRemark(each.chain.line, say("weight-is-false")) for each in astray)


def _tables_of_work(text: ReadText) -> Iterator[Rows]:
    """Each run of two or more values whose labels give other states to the same variables."""
    tables: list[dict[Event, Checked]] = []
    for checked in text.work.checked[:_MOST_CHAINS]:
        case = _case_of(checked, text.work)
        if not case:
            continue
        goes_on = tables and case not in tables[-1] and tree.mentioned(*case) == tree.mentioned(*next(iter(tables[-1])))
        if not goes_on:
            tables.append({})
        tables[-1][case] = checked
    return (rows for rows in tables if len(rows) > 1)


def _case_of(checked: Checked, work: Work) -> Event:
    """The states in its label or in its name, other than those of the evidence."""
    if checked.reading.is_vector or not values_of(checked) or checked.chain.clause.polarity != "asserted":
        return ()
    is_a_product = any(isinstance(part, tree.Product) for part in checked.first_entries[0].walk())
    if has_a_term(checked) or not is_a_product:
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
