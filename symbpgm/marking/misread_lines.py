"""Lines that are false as we read them, in a text that ends in the right value. The fault may be our reading."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence

from symbpgm.answers.distribution import Distribution
from symbpgm.answers.value import Value, Written, decimal_of, is_match
from symbpgm.marking.asked import shape_of
from symbpgm.marking.bearing import known_names
from symbpgm.marking.candidates import numbers_used
from symbpgm.marking.checked import UNCHECKABLE, Checked, terms
from symbpgm.marking.habits import holds_given_the_evidence, is_on_another_scale
from symbpgm.marking.marks import Mark
from symbpgm.marking.plain_slips import is_plainly_false
from symbpgm.marking.slips import number_in
from symbpgm.marking.standing import is_worked_out
from symbpgm.marking.texts import ReadText
from symbpgm.marking.unknowns import odd_signs
from symbpgm.marking.written_values import as_written
from symbpgm.notation import tree
from symbpgm.notation.tree import Apply, Number, Probability, has_an_intervention
from symbpgm.reading.clauses import Clause
from symbpgm.reading.consoles import is_code
from symbpgm.reading.pieces import ARROWS, Word, any_has, at, has_maths, last_of, says_little
from symbpgm.reading.setting import Setting
from symbpgm.reading.shorthand import Vector
from symbpgm.reading.strange_words import strange_words
from symbpgm.reading.symbolic_formulas import family_called
from symbpgm.support.errors import TextError
from symbpgm.support.wording import Text, say

# In "cosh J(s + t)" the bracket may be inside the function or outside it.
_UNBRACKETED_ARGUMENT = re.compile(r"(?:cosh|sinh|tanh|exp|log|ln) +\w{1,8} ?\(")
# P(e) may be that of all the evidence though a variable is called E, and Z(a, b) may be a local normalizer.
_OF_THE_EVIDENCE = re.compile(r"(?:P|Pr|p)\((?:[^()|]{1,40}\| ?)?e\)|\bZ\([^()=]{1,40}\)")
_ONE_MINUS_WORDS = re.compile(r"= ?1 ?[-−–] ?[(（]?[^\W\d]{2}")
_MOST_CHARGED = 20
_MOST_ENTRIES = 16
_MOST_VALUES = 100


def before_a_right_answer(text: ReadText, wrong: Sequence[Mark]) -> Text | None:
    false = [each for each in text.work.checked if each.is_false and each.chain.clause.polarity == "asserted"]
    if false and all(_may_be_meant_otherwise(each, text.work.setting) or _rests_on_words(each, text) for each in false):
        return say("line-in-doubt", line=wrong[0].line)
    if false and all(_may_be_corrected(each, text) or _opens_a_list(each, text) for each in false):
        return say("line-in-doubt", line=wrong[0].line)
    charged = _charged(text, wrong)
    if charged and all(_bears_the_result(each, text) or _leaves_something_unsaid(each, text) for each in charged):
        return say("line-in-doubt", line=wrong[0].line)
    if has_no_plain_slip(text, wrong):
        return say("line-in-doubt", line=wrong[0].line)
    # The rows of a table of work may run over other variables than those we took.
    rows = {clause.segment.line for clause in text.clauses if clause.segment.is_from_table}
    if len(wrong) > 1 and text.found.line not in rows and all(mark.line in rows for mark in wrong):
        return say("table-in-doubt")
    # In a chain, "P(rain) = 0.82" may be true of an earlier day.
    words = re.findall(r"\w+", wrong[0].text.lower())
    word = next(filter(text.work.setting.stands_for_several, words), None)
    return say("word-not-understood", word=word) if word else None


def _charged(text: ReadText, wrong: Sequence[Mark]) -> list[Checked]:
    """The first false chains of the lines that are marked wrong. Each is held against the whole text, so few are taken."""
    lines = {mark.line for mark in wrong}
    false = (each for each in text.work.checked if each.is_false and each.chain.clause.polarity == "asserted")
    charged = (each for each in false if not lines.isdisjoint(side.segment.line for side in each.chain.sides))
    return list(itertools.islice(charged, _MOST_CHARGED))


def has_no_plain_slip(text: ReadText, wrong: Sequence[Mark]) -> bool:
    charged = _charged(text, wrong)
    return bool(charged) and not any(is_plainly_false(each, text) for each in charged)


def _bears_the_result(checked: Checked, text: ReadText) -> bool:
    """Whether a right result comes of it, and it is false in its numbers alone.

    A real slip would have spoilt the result. So it more likely has a scale, a bracket or a rounding that goes unsaid.
    """
    false = [link for link in checked.links if link.truth == "false"]
    is_in_numbers = all(tree.is_arithmetic(checked.entries[link.right][0]) for link in false)
    if not is_in_numbers or text.question.form == "entry":  # an entry is named, and does not come of its value
        return False
    calculation = checked.entries[false[0].left][0]
    if tree.is_arithmetic(calculation) and not decimal_of(calculation):
        return False  # a calculation that comes to something else is a slip, wherever the result came from
    if text.is_of_the_answer(checked.chain.clause) or checked.chain.line == text.found.line:
        return True
    place = text.work.checked.index(checked)
    used = numbers_used(text.work)
    values = (number_in(entry, text.work.model) for entry in checked.last_entries)
    return any(value is not None and used.get(value, place) > place for value in values)


def _leaves_something_unsaid(checked: Checked, text: ReadText) -> bool:
    """Whether each false step is true on another scale, or with the evidence put in."""
    links, setting = text.work.links, text.work.setting
    false = (link for link in checked.links if link.truth == "false")
    tests = (is_on_another_scale, holds_given_the_evidence)
    with contextlib.suppress(*UNCHECKABLE):
        return all(any(test(checked, link, links, setting) for test in tests) for link in false)
    return False


def is_of_a_special_case(text: ReadText) -> bool:
    """Whether each false line comes with or after a value for a parameter, as "at J = 0, Z = 16" does."""
    supposing = (each.chain.clause.sentence for each in text.work.checked if _supposes_a_value(each))
    first = min(supposing, default=None)
    false = [each for each in text.work.checked if each.is_false and not _supposes_a_value(each)]
    if first is None or not false or text.work.setting.is_symbolic:
        return False
    return all(each.chain.clause.sentence >= first for each in false)


def _supposes_a_value(checked: Checked) -> bool:
    is_supposed = isinstance(checked.head, tree.Parameter) and checked.chain.clause.has("supposition", "conditioning")
    return checked.chain.sets_a_parameter or is_supposed


def may_have_the_right_answer(text: ReadText, wrong: Sequence[Mark]) -> bool:
    """As "P(r | rest) = 0.79 → 0.81" and "32.5 − 10 = 22.5 thousand" have, where another value was taken for it."""
    has_arrows = all(any(arrow in mark.text for arrow in ARROWS) for mark in wrong)
    false = [each for each in text.work.checked if each.is_false]
    ends_so = len(false) == 1 and false[0].links[-1].truth == "false" and _leaves_something_unsaid(false[0], text)
    setting = text.work.setting
    misstates_it = len(false) == 1 and false[0].has_side(setting.subject) and false[0].links[0].truth == "false"
    if has_no_plain_slip(text, wrong) and not misstates_it and not setting.asks_for_a_table:
        ends_unread = any(each.clause.segment.line >= (text.found.line or 0) for each in text.unread)
        return bool(text.found.unsure) or ends_unread or holds_the_right_values(text)
    return (has_arrows or ends_so) and holds_the_right_values(text)


def goes_on_in_words(text: ReadText) -> bool:
    """Whether each false line was read only up to the 1 of "P(C) = 1 - the rest = 0.35"."""
    false = [each.chain for each in text.work.checked if each.is_false]
    ends_in_one = all(chain.sides[-1].formula == tree.ONE for chain in false)
    return bool(false) and ends_in_one and all(_ONE_MINUS_WORDS.search(each.clause.segment.source) for each in false)


def may_have_the_evidence_by_its_letter(text: ReadText) -> bool:
    false = [each for each in text.work.checked if each.is_false]
    return bool(false) and all(_may_name_the_evidence(each, text.work.setting) for each in false)


def _may_name_the_evidence(checked: Checked, setting: Setting) -> bool:
    return bool(setting.evidence) and any(_OF_THE_EVIDENCE.search(side.segment.text) for side in checked.chain.sides)


def _may_be_corrected(checked: Checked, text: ReadText) -> bool:
    """Whether a word such as "sorry" comes after it in its sentence."""
    chain = checked.chain
    sentence = text.work.clauses_of(chain.clause.sentence)
    later = sentence[sentence.index(chain.clause) + 1 :]
    return any_has(chain.after, "correction") or any(clause.has("correction") for clause in later)


def _opens_a_list(checked: Checked, text: ReadText) -> bool:
    """In "the P(a) are 0.3, 0.7", the term is not equated with the first value alone."""
    clause = checked.chain.clause
    return clause.has("plural") and clause is not text.work.clauses_of(clause.sentence)[-1]


def _may_be_meant_otherwise(checked: Checked, setting: Setting) -> bool:
    """A weight that leaves out the evidence has no fixed scale, and vectors with no term have no fixed order."""
    if odd_signs(checked.chain.clause) or any(
        _UNBRACKETED_ARGUMENT.search(each.segment.text) for each in checked.chain.sides
    ):
        return True
    if _may_name_the_evidence(checked, setting):
        return True
    if "N(" in checked.chain.clause.segment.source and not checked.names:
        return True  # its second number may be a standard deviation
    if _has_a_state_of_several(checked, setting):
        return True
    bare_variables = tree.mentioned(*tree.free_variables(checked.chain.sides[0].formula))
    if not setting.wants_numbers and not set(setting.asked).isdisjoint(bare_variables):
        return True  # after "I=high", the I of P(I) may be in that state
    head = checked.head
    if setting.subject and has_an_intervention(setting.subject) and not has_an_intervention(head) and terms(head):
        return bool(checked.chain.before)  # "in the mutilated network, P(a) = …"
    as_typed = checked.chain.sides[0].formula
    has_all_the_evidence = set(tree.mentioned(*setting.evidence)) <= set(tree.mentioned(as_typed))
    is_a_weight = isinstance(head, Probability) and head.letter == "P̃" and not has_all_the_evidence
    has_a_term = isinstance(head, Probability)
    # A ratio, or an arrow between two vectors, is read as ∝ though the student wrote none.
    has_a_ratio = any(side.relation == "∝" and "∝" not in side.segment.text for side in checked.chain.sides)
    is_written_out = all(isinstance(side, Vector) for side in checked.reading.formulas[len(checked.names) :])
    return is_a_weight or has_a_ratio or (checked.reading.is_vector and not has_a_term and not is_written_out)


def _has_a_state_of_several(checked: Checked, setting: Setting) -> bool:
    """As P(high) has, where two variables can be high."""
    words = (word for side in checked.chain.sides for word in re.findall(r"P\((\w{2,})\)", side.segment.text))
    return any(sum(word in states for states in setting.model.variables.values()) > 1 for word in words)


def _rests_on_words(checked: Checked, text: ReadText) -> bool:
    """Whether it has a letter of the student's inside a formula, or words that may say something else of its numbers."""
    if checked.chain.clause.segment.is_from_table:
        return False
    formulas = checked.reading.formulas[len(checked.names) :]
    names = (term for formula in formulas for term in terms(formula) if isinstance(term, Apply))
    has_own_letters = any(len(name.name) == 1 and not name.arguments and text.work.names.is_own(name) for name in names)
    chain = checked.chain
    follows_a_value = has_maths(chain.clause.pieces[: chain.place])
    begins_anew = any(piece.has("conjunction", "outcome") or piece.is_sign(":", ",") for piece in chain.before)
    is_only_a_part = follows_a_value and not begins_anew  # as "0.2 = 0.55" is of "half of 0.9 plus half of 0.2 = 0.55"
    may_be_a_label = isinstance(checked.head, Number) and not says_little(last_of(chain.before))  # "symptom 1 = 4"
    return (
        has_own_letters
        or is_only_a_part
        or may_be_a_label
        or _has_a_stray_symbol(checked, text)
        or bool(strange_words(checked.chain.clause.pieces, known_names(text)))
    )


def _has_a_stray_symbol(checked: Checked, text: ReadText) -> bool:
    """As "p_{k+1} - 1/2 = 0.4 (p_k - 1/2)" has. Only a part of it was taken for mathematics."""
    pieces = (piece for clause in text.work.clauses_of(checked.chain.clause.sentence) for piece in clause.pieces)
    return any(
        isinstance(piece, Word) and "_" in piece.text and piece.text not in known_names(text) for piece in pieces
    )


def may_go_on_to_another_answer(text: ReadText) -> bool:
    """After what was taken for the answer comes code, a line that was not checked, a family by its name, or "but it is not"."""
    later = [mark for mark in text.work.marks.values() if mark.line > (text.found.line or 0)]
    if any(mark.status == "unknown" or is_code(mark.text) for mark in later):
        return True
    if any(family_called(word) for mark in later for word in re.findall(r"(\w+) ?\(", mark.text)):
        return True
    if not text.question.proposition or not text.found.clauses:
        return False
    own = text.found.clauses[-1]
    rest = text.work.clauses_of(own.sentence)
    return any(map(_takes_it_back, rest[rest.index(own) + 1 :]))


def _takes_it_back(clause: Clause) -> bool:
    return clause.has("contrast") and at(clause.words, 0).has("negation")


def holds_the_right_values(text: ReadText) -> bool:
    """Whether the right answer is among the values of a text in which none was found. Then the fault may be ours."""
    shape = shape_of(text.question)
    if not isinstance(shape, Value | Distribution):
        return False
    if isinstance(shape, Value) and len(text.work.checked) == 1 and _gives_a_term_a_number(text.work.checked[0]):
        return False
    true = [shape.exact] if isinstance(shape, Value) else list(shape.cells.values())
    if len(true) > _MOST_ENTRIES:
        return False
    written = list(itertools.islice(_values_in(text), _MOST_VALUES))
    return all(any(is_match(each, value, text.work.model.domain) for each in written) for value in true)


def _gives_a_term_a_number(checked: Checked) -> bool:
    """ "P(b | j) = 0.284" has only one reading."""
    formulas = checked.reading.formulas
    return len(formulas) == 2 and isinstance(formulas[0], Probability) and isinstance(formulas[1], Number)


def _values_in(text: ReadText) -> Iterator[Written]:
    """From the last to the first: each side that is worked out, and each number inside any side."""
    for checked in reversed([each for each in text.work.checked if each.chain.clause.is_live]):
        entries = [entry for side in checked.entries.values() for entry in side]
        numbers = (part for entry in entries for part in entry.walk() if isinstance(part, Number))
        for formula in dict.fromkeys((*filter(is_worked_out, entries), *numbers)):
            with contextlib.suppress(*UNCHECKABLE, TextError):
                yield as_written([(formula, "")], text.work.setting)
