"""Values that are called by the name of a quantity. The answer must not have another's name, nor another value its name."""

from collections.abc import Sequence

from symbpgm.answers.analytic import Analytic
from symbpgm.answers.base import Answer
from symbpgm.answers.joint_normal import JointNormal
from symbpgm.marking.asked import shape_of
from symbpgm.marking.checked import UNCHECKABLE, Checked
from symbpgm.marking.links import Links
from symbpgm.marking.moment_words import moment_named
from symbpgm.marking.standing import Standing, mentioned_states, standing, values_of
from symbpgm.marking.texts import ReadText
from symbpgm.marking.written_values import has_a_term
from symbpgm.notation import tree
from symbpgm.notation.printing import text as printed
from symbpgm.reading.cues import Phrase, longest_phrases, phrase, questions_by_quantity
from symbpgm.reading.pieces import Piece, any_has, is_word


def _questions_named(words: Phrase) -> list[tuple[int, frozenset[str]]]:
    """For each quantity that the words name: its place, and the questions that ask for such a one."""
    known = questions_by_quantity()
    return [(span.start, known[words[span]]) for span in longest_phrases(words, known)]


def _spelled(pieces: Sequence[Piece]) -> Phrase:
    return tuple(word for piece in pieces if not is_word(piece, "article") for word in phrase(piece.text))


def _label_of(checked: Checked) -> Phrase:
    names = (printed(name) for name in checked.names if isinstance(name, tree.Apply))
    return _spelled(checked.chain.before) or tuple(word for name in names for word in phrase(name))


def _asked(text: ReadText) -> set[str]:
    """One kind of question answers to both "entropy" and "mutual_information"."""
    match text.work.setting.subject:
        case tree.Entropy():
            return {"entropy"}
        case tree.Information():
            return {"mutual_information"}
    return set(text.question.names)


def has_the_name_of_another_quantity(text: ReadText) -> bool:
    """As the answer has in "the entropy is 0.19", where a mutual information is asked for."""
    asked = _asked(text)
    is_known = any(asked & questions for questions in questions_by_quantity().values())
    own = text.chains_of(text.found.clauses[-1])
    if not is_known or len(own) != 1 or own[0].has_side(text.work.setting.subject):
        return False
    if _names_a_part_of_a_normal(own[0], shape_of(text.question)):
        return False  # its mean and its variance are parts of it
    if any_has(own[0].chain.before, "outcome", "operator", "conclusion"):
        return False  # the name is that of something it is worked out from
    return any(place == 0 and asked.isdisjoint(questions) for place, questions in _questions_named(_label_of(own[0])))


def _names_a_part_of_a_normal(checked: Checked, answer: Answer) -> bool:
    has_moments = isinstance(answer, Analytic) and bool(answer.moments)
    return isinstance(answer, JointNormal) or (has_moments and moment_named(checked) is not None)


def gives_the_name_to_another_value(text: ReadText) -> bool:
    """As "P(e) = 0.65, so the acceptance rate is 0.35" does, and "(0.9, 0.1). Answer: 0.1"."""
    checked = text.work.checked
    own = [each for each in checked if text.is_of_the_answer(each.chain.clause) and values_of(each)]
    later = checked[checked.index(own[-1]) + 1 :] if own else []
    offered = (each for each in later if each.chain.clause.is_live and _is_offered_as_the_answer(each, text))
    return any(not any(_say_the_same(each, answer, text.work.links) for answer in own) for each in offered)


def _is_offered_as_the_answer(checked: Checked, text: ReadText) -> bool:
    chain = checked.chain
    if not values_of(checked) or has_a_term(checked) or checked.is_as_it_is_called or chain.is_denied:
        return False
    is_of_another_case = chain.clause.has("supposition", "comparison", "prior", "negation") or mentioned_states(chain)
    if is_of_another_case or chain.clause.role in ("reason", "aside"):
        return False
    kind = standing(chain, text.work.setting, checked.reading.is_vector)
    if kind is Standing.ANNOUNCED and any_has(chain.before, "answer"):
        return True
    named = _questions_named((*_label_of(checked), "", *_spelled(chain.after)))
    is_named_so = bool(named) and all(not questions.isdisjoint(_asked(text)) for _, questions in named)
    return is_named_so and kind not in (Standing.INCIDENTAL, Standing.REMARK)


def _say_the_same(one: Checked, other: Checked, links: Links) -> bool:
    """Two vectors may differ in their scale."""
    left, right = values_of(one)[-1].entries, values_of(other)[-1].entries
    if len(left) != len(right):
        return False
    try:
        if len(left) > 1:
            return links.proportional(right, left) != "false"
        return links.equal(right[0], left[0], is_rough=True) != "false"
    except UNCHECKABLE:
        return False
