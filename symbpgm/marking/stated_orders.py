"""Words that say in what order the entries of a list stand. Where they are not followed, the list cannot be judged."""

from symbpgm.marking.texts import ReadText
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, is_word


def has_an_unread_order(text: ReadText) -> bool:
    """As "0.1, 0.2, 0.7 (worst to best)" has, and "t, t, f, from the last day back"."""
    setting = text.work.setting
    is_a_list = setting.asks_for_a_table or (not setting.wants_numbers and len(setting.asked) > 1)
    if not is_a_list or not text.found.clauses:
        return False
    sentence = text.work.clauses_of(text.found.clauses[-1].sentence)
    events = (piece for clause in sentence for piece in clause.pieces if isinstance(piece, Mention) and piece.state)
    has_labels = any(len(each.text) > 1 or setting.wants_numbers for each in events)
    return not has_labels and any(map(_tells_an_order, sentence))


def _tells_an_order(clause: Clause) -> bool:
    is_a_range = clause.role == "aside" and any(is_word(piece, "towards") for piece in clause.pieces[1:-1])
    return is_a_range or clause.has("reversal") or any(is_word(piece, "of-an-order") for piece in clause.pieces)
