"""Whether a wrong answer was read surely enough to be called wrong.

A right answer must be in the text in some form. So where the text has a trace of it, and has words that may mean more
than we took from them, a person decides.
"""

import itertools
import re
from collections.abc import Sequence
from fractions import Fraction

from symbpgm.answers.best import Best
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.table_reading import WrittenTable
from symbpgm.answers.value import Value, Written, is_match
from symbpgm.marking.asked import shape_of
from symbpgm.marking.bearing import known_names, words_of_long_names
from symbpgm.marking.checked import Checked
from symbpgm.marking.closeness import approximate
from symbpgm.marking.misread_lines import holds_the_right_values
from symbpgm.marking.standing import values_of
from symbpgm.marking.texts import ReadText
from symbpgm.notation import tree
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import PROPERTIES, lexicon, phrase
from symbpgm.reading.pieces import Maths, Mention, Piece, Word, any_has, at, is_word, last_of, says_little
from symbpgm.reading.setting import Setting
from symbpgm.reading.strange_words import strange_words

_WHOLE_IN_PER_CENT = 100
_LONGEST_LINK = 4
_CHANGES_A_LABEL = ("negation", "reversal", "respectively", "otherwise", "modifier", "except", "listing")
_ONE_TO_A_DECIMAL = re.compile(r"(?<![\d.])1 ?(?::|to|比) ?\d*\.\d")
_ONLY_ANNOUNCING = ("answer", "quantity", "best", "blanket")


def may_be_misread(text: ReadText, is_a_known_mistake: bool) -> bool:
    """A known mistake that matches by its numbers is evidence that the reading is right."""
    shape = shape_of(text.question)
    if (
        not text.work.setting.wants_numbers
        and not text.question.proposition
        and words_of_long_names(text.clauses, text)
    ):
        return True
    if text.question.proposition:
        return _may_turn_round(text) or _may_have_an_unknown_denial(text) or _has_a_stray_denial(text)
    if text.question.form in ("names", "edges", "added edges") and _may_list_more(text):
        return True
    if isinstance(shape, Distribution) and text.work.setting.is_probability and _has_a_negative_entry(text):
        return True  # its minus is more likely a dash
    if isinstance(shape, Value) and (_may_name_its_unit(text, shape) or _has_rounded_odds(text)):
        return True
    if isinstance(shape, Value) and _may_say_per_cent(text, shape):
        return True
    if isinstance(shape, Distribution) and _says_what_to_divide_by(text):
        return True
    if is_a_known_mistake:
        return isinstance(shape, Distribution) and _may_be_in_per_cent(text)
    if isinstance(shape, Best):
        return any(_has_an_everyday_name(clause, text.work.setting) for clause in text.found.clauses)
    if text.question.form == "names":
        has_a_table = any(
            line.is_from_table for line in text.lines
        )  # whose first row may have been taken for its header
        return has_a_table or (_has_telling_words(text.clauses) and _names_every_member(text))
    if isinstance(shape, Distribution):
        is_in_prose = not all(map(_is_a_plain_entry, text.found.clauses))
        return is_in_prose and (holds_the_right_values(text) or _leaves_a_value_over(text))
    if isinstance(shape, Value) and any(map(_may_be_part_of_a_value, text.chains_of(text.found.clauses[-1]))):
        return True
    return isinstance(shape, Value) and _has_telling_words(text.clauses) and holds_the_right_values(text)


def _may_name_its_unit(text: ReadText, answer: Value) -> bool:
    """As "22.5 thousand dollars" does, where the model counts in thousands."""
    typed = " ".join(clause.segment.source.lower() for clause in text.found.clauses)
    powers = (power for word, power in lexicon().scales.items() if power > 0 and word in typed)
    given = [each.value for each in text.found.answers if isinstance(each, Written)]
    return any(answer.exact * 10**power in given for power in powers)


def _may_be_part_of_a_value(checked: Checked) -> bool:
    """As each number is in "3 against 7" and "3 and 1/3", and as 4J is in "the sigmoid of 4J"."""
    chain = checked.chain
    follows_a_value = len(chain.before) < chain.place and len(chain.before) <= _LONGEST_LINK
    is_a_function = is_word(last_of(chain.before), "of") and not at(chain.before[-2:], 0).has("quantity", "answer")
    is_a_step = any_has(chain.before, "copula", "outcome", "comparison")
    return checked.is_lone and (is_a_function or (follows_a_value and not is_a_step))


def _says_what_to_divide_by(text: ReadText) -> bool:
    """As "each divided by 719" does, after the weights."""
    last = text.clauses[-1]
    return last.has("operator") and last.has("each", "every") and not text.is_of_the_answer(last)


def _may_say_per_cent(text: ReadText, answer: Value) -> bool:
    """Whether the value is a hundred times the right one, and has words beside it that may say so."""
    given = (each for each in text.found.answers if isinstance(each, Written))
    is_scaled = any(is_match(each, answer.exact * _WHOLE_IN_PER_CENT, text.work.model.domain) for each in given)
    return text.work.setting.is_probability and is_scaled and _has_telling_words(text.clauses)


def _has_rounded_odds(text: ReadText) -> bool:
    """As "1 : 4.11" has, whose quotient is not meant to be exact."""
    is_a_ratio = isinstance(text.work.setting.subject, tree.Quotient)
    return is_a_ratio and any(_ONE_TO_A_DECIMAL.search(each.segment.source) for each in text.found.clauses)


def _has_telling_words(clauses: Sequence[Clause]) -> bool:
    words = (piece for clause in clauses for piece in clause.words if isinstance(piece, Word))
    prose = (word for word in words if word.text.isalpha() and (len(word.text) > 1 or not word.text.isascii()))
    return any(not word.has(*_ONLY_ANNOUNCING) for word in prose)


def _may_turn_round(text: ReadText) -> bool:
    """With no plain yes or no, the statement that we took may be one that the student goes on to overturn."""
    says_yes_or_no = any(clause.pieces[0].has("yes", "no") for clause in text.found.clauses)
    last = text.clauses.index(text.found.clauses[-1])
    objections = (clause for clause in text.clauses[last:] if clause.has("contrast", "concession"))
    return not says_yes_or_no and any(not each.has("open", "blocked", "observed", "unobserved") for each in objections)


def _may_have_an_unknown_denial(text: ReadText) -> bool:
    """As "scarcely independent" has, or a "not" that is mistyped. One plain statement is enough."""
    names = known_names(text)
    statements = (itertools.takewhile(lambda piece: not piece.is_sign(":"), each.pieces) for each in text.found.clauses)
    return all(strange_words(list(each), names) for each in statements)


def _has_a_stray_denial(text: ReadText) -> bool:
    """Whether a "no" or a "not" stands where it may have been counted wrongly, in every statement of the answer."""
    (says_yes, *_) = text.found.answers
    if text.clauses[0].pieces[0].has("no" if says_yes else "yes"):
        return True
    return all(map(_is_loosely_denied, text.found.clauses))


def _is_loosely_denied(clause: Clause) -> bool:
    """As "independence is not implied" is, or "no collider in either, hence equivalent"."""
    is_headed = clause.pieces[0].has("answer") and at(clause.pieces, 1).is_sign(":")
    statement = itertools.takewhile(lambda piece: not _opens_a_ground(piece), clause.pieces[2 if is_headed else 0 :])
    telling = [piece for piece in statement if not says_little(piece) and not piece.has("glue", "marginally")]
    denials = [(piece, at(telling, place + 1)) for place, piece in enumerate(telling) if piece.has("negation")]
    is_plain = (not denial.has("collider") and denied.has(*PROPERTIES, "truth") for denial, denied in denials)
    return len(telling) > 1 and not all(is_plain)


def _opens_a_ground(piece: Piece) -> bool:
    return piece.is_sign(":") or is_word(piece, "opens-a-ground")


def _may_list_more(text: ReadText) -> bool:
    """As "H plus the second cause" does, with a word that may stand for a member."""
    names = known_names(text)
    for clause in text.found.clauses:
        is_a_list = any(piece.has("conjunction", "addition") or piece.is_sign(",") for piece in clause.pieces)
        items = list(itertools.dropwhile(lambda piece: not isinstance(piece, Mention), clause.pieces))
        if is_a_list and strange_words(items, names):
            return True
    sentence = text.work.clauses_of(text.found.clauses[0].sentence)
    first, *others = (piece for clause in sentence for piece in clause.pieces if not piece.has("conjunction"))
    return isinstance(at(others, 0), Mention) and bool(strange_words([first], names))


def _has_an_everyday_name(clause: Clause, setting: Setting) -> bool:
    """Its state is then often a guess, as in "burglary no, alarm yes"."""
    worded = (piece for piece in clause.pieces if isinstance(piece, Mention) and piece.is_worded)
    return any(not setting.is_state(phrase(each.text)) for each in worded)


def _names_every_member(text: ReadText) -> bool:
    members = text.question.answer.marked.value
    named = {piece.variable for clause in text.clauses for piece in clause.pieces if isinstance(piece, Mention)}
    return isinstance(members, set | frozenset | list | tuple) and named.issuperset(members)


def _is_a_plain_entry(clause: Clause) -> bool:
    """As "no rain: 0.3" and a bare vector are. In running prose, a label may belong to the value on its other side."""
    values = [place for place, piece in enumerate(clause.pieces) if isinstance(piece, Maths)]
    is_each_labelled = all(at(clause.pieces, place - 1).is_sign(":") for place in values)
    is_all_mathematics = len(values) == len(clause.words)
    return is_each_labelled or is_all_mathematics or (len(values) <= 1 and not clause.has(*_CHANGES_A_LABEL))


def _has_a_negative_entry(text: ReadText) -> bool:
    tables = (each for each in text.found.answers if isinstance(each, WrittenTable))
    return any(cell.value.is_negative for table in tables for cell in table.cells.values())


def _leaves_a_value_over(text: ReadText) -> bool:
    """Whether the sentences of a table have more values than the table has entries."""
    shape = shape_of(text.question)
    sentences = {clause.sentence for clause in text.found.clauses}
    lone = [each for each in text.work.checked if each.chain.clause.sentence in sentences and values_of(each)]
    return isinstance(shape, Distribution) and len(lone) > len(shape.cells)


def _may_be_in_per_cent(text: ReadText) -> bool:
    own = [each for each in text.work.checked if each.chain.clause in text.found.clauses and values_of(each)]
    entries = (entry for each in own for entry in values_of(each)[-1].entries)
    values = (approximate(text.work.links.value_if_any(entry)) for entry in entries)
    total = sum(filter(None, values), Fraction())
    return abs(total - _WHOLE_IN_PER_CENT) < 1 and text.has_prose
