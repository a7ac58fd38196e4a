"""Finding the answer among the values of a text, where a distribution or a message is asked for."""

import re
from collections.abc import Iterator, Mapping, Sequence

import sympy

from symbpgm.answers.distribution import Distribution
from symbpgm.answers.table_reading import WrittenTable
from symbpgm.answers.value import Written, is_match
from symbpgm.exact.numbers import fixed
from symbpgm.marking.checked import Checked
from symbpgm.marking.closeness import approximate
from symbpgm.marking.found import Found
from symbpgm.marking.standing import Standing, first_objection, mentioned_states, standing, values_of
from symbpgm.marking.table_entries import Plainness, Said, TableReader, ends_in_values
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import has_a_term, written_value
from symbpgm.model.everyday import time_of
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.reading.chains import Chain
from symbpgm.reading.cues import grammar_words, lexicon
from symbpgm.reading.pieces import Mention, Piece, Word, has_maths, is_word, last_of, says_little
from symbpgm.reading.setting import Setting
from symbpgm.support.wording import say

_LABEL_BEFORE_A_VECTOR = re.compile(r"(?<![\d./])\d{1,3} +[\[(<]")
_MOST_SCALARS = 30
_ROUNDING_OF_A_SUM = 0.02


def find_table(work: Work, answer: Distribution, may_omit_one: bool = False) -> Found:
    """Each entry has the last value that is given to it, of those that are most plainly meant as the answer.

    A rival value for an entry makes a second table, which must be right too. With `may_omit_one`, one entry of a
    table of two gives the other.
    """
    reader = TableReader(work, answer)
    by_row, rivals = _last_and_rivals(reader.all_that_is_said(), work.setting)
    found = Found(objection=say("is-hedged") if _has_a_guess(work) else None)
    by_row = _without_the_entries_of_a_message(by_row, work)
    missing = [row for row in answer.cells if row not in by_row]
    if first := next(iter(by_row.values()), None):
        may_omit_one |= _says_otherwise(first, work) or _is_a_belief_in_one_state(first, work)
    if may_omit_one and len(missing) == len(by_row) == 1:
        ((row, only),) = by_row.items()
        other = missing.pop()
        by_row[other] = Said(only.checked, {other: complement(only.cells[row])}, only.plainness)
    if not missing:
        _fill_in(found, by_row, rivals, reader)
    elif by_row or any(map(_is_a_value_with_no_term, work.checked)):
        states = dict(zip(answer.variables, missing[0], strict=True))
        found.objection = say("missing-entry", entry=tree.events_of(states))
    return found


def _without_the_entries_of_a_message(by_row: dict[Words, Said], work: Work) -> dict[Words, Said]:
    """In a chain, the α(f) on the way is not the other entry of a belief that is then given by its own term."""
    explicit = {row: said for row, said in by_row.items() if said.plainness is Plainness.EXPLICIT}
    if not work.setting.has_times or len(by_row) != 2 or len(explicit) != 1:
        return by_row
    (belief,) = explicit.values()
    others = (said.checked for row, said in by_row.items() if row not in explicit)
    return explicit if all(each.chain.line < belief.checked.chain.line for each in others) else by_row


def _is_a_belief_in_one_state(said: Said, work: Work) -> bool:
    """In a chain of two states, books too give just "the probability of rain on day 2"."""
    is_plain = said.plainness >= Plainness.STATED and not said.checked.is_scaled
    if not (work.setting.has_times and work.setting.is_probability and is_plain):
        return False
    chain = said.checked.chain
    has_its_evidence = isinstance(said.checked.head, tree.Probability) and bool(said.checked.head.given)
    words = (piece for clause in work.clauses_of(chain.clause.sentence) for piece in clause.pieces)
    return has_its_evidence or not any(_may_name_another_step(piece, work.setting) for piece in words)


def _may_name_another_step(piece: Piece, setting: Setting) -> bool:
    is_an_observation = isinstance(piece, Mention) and piece.variable in setting.stated
    return is_an_observation or piece.has("unnormalized") or is_word(piece, "of-another-step")


def _says_otherwise(said: Said, work: Work) -> bool:
    """As in "true with probability 0.3, otherwise false"."""
    clauses = work.clauses_of(said.checked.chain.clause.sentence)
    others = [clause for clause in clauses if clause.has("otherwise") and not has_maths(clause.pieces)]
    states = {piece.state for clause in others for piece in clause.pieces if isinstance(piece, Mention)}
    return bool(others) and not any((state,) in said.cells for state in states)


def _last_and_rivals(all_said: Sequence[Said], setting: Setting) -> tuple[dict[Words, Said], list[Said]]:
    """What stands last for each row, and what else is offered as an answer."""
    by_row: dict[Words, Said] = {}
    rivals = []
    for said in all_said:
        is_offered = _is_offered(said, setting)
        for row in said.cells:
            earlier = by_row.get(row)
            if earlier is None or earlier.checked.is_scaled:
                by_row[row] = said
            elif said.plainness >= earlier.plainness:
                by_row[row] = said
                if _is_no_mere_step(earlier) and not _is_yet_to_be_normalized(earlier, setting):
                    rivals.append(earlier)
            elif is_offered:
                rivals.append(said)
    return by_row, list(dict.fromkeys(rivals))


def _is_offered(said: Said, setting: Setting) -> bool:
    """Whether words state it as the answer. A whole vector under some other name is not so stated."""
    kind = standing(said.checked.chain, setting, said.checked.reading.is_vector)
    is_another_table = kind is Standing.NAMED and len(said.cells) > 1
    return said.plainness is Plainness.STATED and not is_another_table


def _is_no_mere_step(said: Said) -> bool:
    """A value with the question's own term, or with no words and no work, still counts when another follows."""
    chain = said.checked.chain
    is_bare = said.checked.is_lone and not chain.label and not chain.time and not last_of(chain.before).is_sign(":")
    ends_a_calculation = chain.clause.role == "conclusion" and "=" in chain.clause.segment.text.replace("≈", "=")
    return said.plainness is Plainness.EXPLICIT or (is_bare and not ends_a_calculation)


def _is_yet_to_be_normalized(said: Said, setting: Setting) -> bool:
    """As the first vector is in "this gives (0.45, 0.1), and so (0.818, 0.182)"."""
    if not setting.is_probability or said.plainness is Plainness.EXPLICIT or not said.checked.chain.before:
        return False
    total = approximate(sympy.Add(*(cell.value for cell in said.cells.values())))
    return len(said.cells) > 1 and total is not None and abs(total - 1) > _ROUNDING_OF_A_SUM


def _has_a_guess(work: Work) -> bool:
    valued = (each for each in work.checked if each.chain.clause.is_live and values_of(each))
    return any(standing(each.chain, work.setting) is Standing.GUESS for each in valued)


def _is_a_value_with_no_term(checked: Checked) -> bool:
    return bool(values_of(checked)) and not has_a_term(checked)


def _fill_in(found: Found, by_row: Mapping[Words, Said], rivals: Sequence[Said], reader: TableReader) -> None:
    """For a table that has every entry. Its line is that of the first wrong entry, or else its last."""
    work, answer = reader.work, reader.answer
    chosen = list(dict.fromkeys(by_row.values()))
    cells = {row: said.cells[row] for row, said in by_row.items()}
    last = max((said.checked for said in chosen), key=lambda checked: checked.chain.line)
    found.answers = [_as_table(cells | rival.cells, rival.checked, answer) for rival in rivals]
    found.answers.append(_as_table(cells, last, answer))
    found.other_readings = list(_every_table(reader))

    wrong_rows = (row for row in by_row if not is_match(cells[row], answer.cells[row], work.model.domain))
    found.line = min((by_row[row].checked.chain.line for row in wrong_rows), default=last.chain.line)
    found.clauses = [said.checked.chain.clause for said in chosen]
    found.objection = found.objection or first_objection(
        said.checked.chain for said in chosen if not _is_the_other_case(said)
    )

    if _repeats_a_label(last, work):
        found.doubt = say("two-answers")
    plainness = chosen[0].plainness
    is_pieced_together = any(said.plainness is not plainness for said in chosen)
    is_a_poor_choice = plainness < Plainness.STATED and len(work.checked) > len(chosen)
    # In "t=2 [0.9, 0.1]" the 2 is a label, and no factor.
    may_have_a_label = any(_LABEL_BEFORE_A_VECTOR.search(said.checked.chain.clause.segment.text) for said in chosen)
    has_unread_labels = any(_is_placed_in_spite_of_its_words(said) for said in chosen)
    is_of_another_day = last.chain.time is not None and last.chain.time != str(time_of(answer.variables[0]))
    is_a_poor_choice |= work.setting.has_times and is_of_another_day and plainness < Plainness.EXPLICIT
    if is_pieced_together or is_a_poor_choice or may_have_a_label or has_unread_labels:
        found.unsure = say("no-answer-found")
    if plainness is Plainness.EXPLICIT:
        found.other_readings = []
    elif _may_be_mislabelled(cells, chosen, reader):
        found.unsure = say("order-in-doubt")
    elif _has_other_numbers_that_fit(cells, reader):
        found.unsure = say("two-answers")


def _repeats_a_label(last: Checked, work: Work) -> bool:
    """As "on: 0.19, off: 0.81, on: 0.43" does, in a table of one variable. Its rows may have a line each."""
    setting = work.setting
    if len(setting.asked) != 1 or setting.open_conditions:
        return False
    first_line = last.chain.line - work.model.sizes[setting.asked[0]] + 1
    is_in_a_column = not last.reading.is_vector and not last.chain.clause.segment.is_from_table

    def is_beside_it(chain: Chain) -> bool:
        return chain.clause.sentence == last.chain.clause.sentence or (is_in_a_column and chain.line >= first_line)

    chains = (
        each.chain
        for each in work.checked
        if each.is_lone and last_of(each.chain.before).is_sign(":") and not each.chain.time
    )
    labels = [label for chain in chains if is_beside_it(chain) and (label := _label_of(chain))]
    return len(set(labels)) < len(labels)


def _label_of(chain: Chain) -> tuple[str, ...]:
    telling = (piece for piece in chain.before if not says_little(piece) or piece.text.isalpha())
    return tuple(f"{each.variable}={each.state}" if isinstance(each, Mention) else each.text for each in telling)


def _may_be_mislabelled(cells: Mapping[Words, Written], chosen: Sequence[Said], reader: TableReader) -> bool:
    """Whether the values are the right ones, and were given their rows, or their scale, out of running prose."""
    clauses = reader.work.clauses_of(chosen[-1].checked.chain.clause.sentence)
    is_in_a_vector = chosen[-1].checked.reading.is_vector
    if is_in_a_vector and any(words in clauses[0].segment.text for words in grammar_words("a-ranking")):
        return True  # the states may be ranked, and be no labels
    if any(lexicon().scales.get(piece.text.lower()) for clause in clauses for piece in clause.pieces):
        return True  # "36.2, 28.8 and 35.0, in percent"
    chains = [said.checked.chain for said in chosen if not said.checked.reading.is_vector]
    if not any(_has_labels_on_both_sides(each) for each in chains) or len(cells) > _MOST_SCALARS:
        return False
    domain = reader.work.model.domain
    return all(any(is_match(cell, true, domain) for cell in cells.values()) for true in reader.answer.cells.values())


def _has_labels_on_both_sides(chain: Chain) -> bool:
    """As 70% has in "with the sprinkler on, 70% for no rain". "Rain 0.3 sun 0.7" has no other words."""
    has_both = all(any(isinstance(piece, Mention) for piece in side) for side in (chain.before, chain.after))
    return has_both and any(isinstance(piece, Word) and not piece.has("conjunction", "copula") for piece in chain.after)


def _is_the_other_case(said: Said) -> bool:
    """As in "and 74% that it does not"."""
    chain = said.checked.chain
    is_asserted = chain.clause.polarity == "asserted" and not chain.is_denied
    return said.is_the_rest and is_asserted and chain.clause.pieces[-1].has("negation")


def _is_placed_in_spite_of_its_words(said: Said) -> bool:
    """Whether a single value was given its rows by order, or by "both", though it has a label that may say otherwise."""
    is_by_order = said.plainness is Plainness.BY_ORDER or (len(said.cells) > 1 and not said.checked.reading.is_vector)
    label = (piece for piece in said.checked.chain.label if not says_little(piece))
    names_every_row = len({each.state for each in mentioned_states(said.checked.chain)}) == len(said.cells) > 1
    return (
        is_by_order
        and not names_every_row
        and any(not piece.has("quantity", "answer", "each", "respectively") for piece in label)
    )


def _has_other_numbers_that_fit(cells: Mapping[Words, Written], reader: TableReader) -> bool:
    """Whether the text has every right entry, though some that were picked for the table are none of those."""
    domain = reader.work.model.domain
    scalars = (each for each in reader.work.checked if ends_in_values(each) and not each.reading.is_vector)
    written = [written_value(each, reader.setting) for each in scalars][-_MOST_SCALARS:]
    true = list(reader.answer.cells.values())
    if len(true) > len(written):
        return False
    picks_a_stray = any(not any(is_match(cell, each, domain) for each in true) for cell in cells.values())
    return picks_a_stray and all(any(is_match(value, each, domain) for value in written) for each in true)


def _as_table(cells: dict[Words, Written], last: Checked, answer: Distribution) -> WrittenTable:
    total = approximate(sympy.Add(*(cell.value for cell in cells.values())))
    is_normalized = total is not None and abs(total - 1) < _ROUNDING_OF_A_SUM
    return WrittenTable({row: cells[row] for row in answer.cells}, last.is_scaled and not is_normalized)


def complement(given: Written) -> Written:
    """One minus the value, with as many decimals, so that it is rounded alike."""
    shown = given.decimal
    if shown and 0 <= shown.value <= 1:
        return Written(tree.Number(fixed(10**shown.places - shown.count, shown.places)), 1 - given.value)
    return Written(tree.minus(tree.ONE, given.node), 1 - given.value)


def _every_table(reader: TableReader) -> Iterator[WrittenTable]:
    """Each vector, and each run of as many values as the table has entries."""
    valued = list(filter(ends_in_values, reader.work.checked))
    vectors = (each for each in valued if each.reading.is_vector)
    for checked in vectors:
        if cells := reader.cells_of_vector(checked):
            yield _as_table(cells, checked, reader.answer)
    scalars = [written_value(each, reader.setting) for each in valued if not each.reading.is_vector][-_MOST_SCALARS:]
    if any(map(_has_no_row_label, reader.work.checked)):
        for start in range(len(scalars) - len(reader.rows) + 1):
            yield WrittenTable(dict(zip(reader.rows, scalars[start:], strict=False)))


def _has_no_row_label(checked: Checked) -> bool:
    """Whether it is a value whose words were not understood, or that has none."""
    return _is_a_value_with_no_term(checked) and not mentioned_states(checked.chain) and not checked.names
