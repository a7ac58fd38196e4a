"""Words that say in what order the entries of a list stand. Where they are not followed, the list cannot be judged."""

import re

from symbpgm.answers.joint_normal import JointNormal
from symbpgm.marking.asked import shape_of
from symbpgm.marking.texts import ReadText
from symbpgm.notation import tree
from symbpgm.notation.printing import text as printed
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import grammar_words
from symbpgm.reading.ordered_lists import has_a_list_in_another_order
from symbpgm.reading.pieces import Mention, is_word

_NAME = re.compile(r"[^\W\d]\w*")
_LIST_IN_BRACKETS = re.compile(r"[(\[]([\w ,;]{3,200})[)\]|]")


def has_an_unread_order(text: ReadText) -> bool:
    if not text.found.clauses:
        return False
    source = "\n".join(dict.fromkeys(line.source for line in text.lines))
    if has_a_list_in_another_order(source, text.work.setting):
        return True
    return _orders_a_list_in_words(text) or _reorders_a_normal(text) or _turns_the_odds_round(text)


def _orders_a_list_in_words(text: ReadText) -> bool:
    """As "0.1, 0.2, 0.7 (worst to best)" does, and "t, t, f, from the last day back"."""
    setting = text.work.setting
    is_a_list = setting.asks_for_a_table or (not setting.wants_numbers and len(setting.asked) > 1)
    if not is_a_list:
        return False
    sentence = text.work.clauses_of(text.found.clauses[-1].sentence)
    events = (piece for clause in sentence for piece in clause.pieces if isinstance(piece, Mention) and piece.state)
    is_a_path = setting.has_times and not setting.wants_numbers  # whose everyday words name no day
    has_labels = any(
        (len(each.text) > 1 and not (is_a_path and each.is_worded)) or setting.wants_numbers for each in events
    )
    return not has_labels and any(map(_tells_an_order, sentence))


def _tells_an_order(clause: Clause) -> bool:
    is_a_range = clause.role == "aside" and any(is_word(piece, "towards") for piece in clause.pieces[1:-1])
    runs_back = any(words in clause.as_typed.lower() for words in grammar_words("from-the-end"))
    return (
        is_a_range
        or runs_back
        or clause.has("reversal")
        or any(is_word(piece, "of-an-order") for piece in clause.pieces)
    )


def _reorders_a_normal(text: ReadText) -> bool:
    """As "(y, x) ~ N(…)" does, where (x, y) is asked for."""
    answer = shape_of(text.question)
    if not isinstance(answer, JointNormal):
        return False
    left_of_the_bar, _, _ = printed(answer.subject).partition("|")
    _, *asked = _NAME.findall(left_of_the_bar)
    lines = dict.fromkeys(clause.segment.source for clause in text.clauses)
    orders = (_NAME.findall(found[1]) for line in lines for found in _LIST_IN_BRACKETS.finditer(line))
    return any(order != asked and sorted(order) == sorted(asked) for order in orders)


def _turns_the_odds_round(text: ReadText) -> bool:
    """As "light : heavy = 3 : 1" and "3:1 in favour of light" do, where the odds of heavy are asked for."""
    subject = text.work.setting.subject
    sides = subject.children() if isinstance(subject, tree.Quotient) else ()
    events = [tree.states_of(side.events) for side in sides if isinstance(side, tree.Probability)]
    if len(events) != 2 or any(each.has_side(subject) for each in text.work.checked):
        return False
    above, below = (set(each.values()) for each in events)
    pieces = (piece for clause in text.found.clauses for piece in clause.pieces)
    words = [piece.text for piece in pieces if len(piece.text) > 1 or not piece.text.isascii()]
    first_state = next((word for word in words if word in above ^ below), None)
    is_against = any(re.search(r"\bagainst\b", clause.segment.source) for clause in text.found.clauses)
    return first_state in below and not is_against
