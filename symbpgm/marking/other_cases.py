"""Labels and terms beside a right answer that belong to another question: other evidence, or another variable."""

import itertools

from symbpgm.marking.checked import Checked
from symbpgm.marking.stray_events import has_a_stray_event
from symbpgm.marking.texts import ReadText
from symbpgm.notation import tree
from symbpgm.notation.tree import Is, Probability
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, Piece, at, has_maths, says_little
from symbpgm.reading.walks import walks

# With such a word, a clause may rightly speak of another case.
_OF_ANOTHER_CASE = ("comparison", "contrast", "concession", "supposition", "negation", "correction", "different")


def speaks_of_another_question(text: ReadText) -> bool:
    if any(map(_lists_a_name_twice, text.clauses)):
        return True
    if not text.question.transitions and any(map(_joins_a_name_to_itself, text.clauses)):
        return True
    if text.question.proposition or text.work.setting.is_symbolic or not text.found.clauses:
        return False
    plain = [clause for clause in text.clauses if _is_said_plainly(clause, text)]
    return (
        has_a_stray_event(plain, text)
        or _opens_with_other_evidence(text)
        or _is_headed_by_another_variable(text)
        or _is_headed_by_another_term(text)
        or _labels_two_entries_alike(text)
    )


def _lists_a_name_twice(clause: Clause) -> bool:
    """As "remove D and D" and "J ⊥ J" do. One of the two was meant to be another."""
    pieces = clause.pieces
    for place, joint in enumerate(pieces if clause.is_live and not any(walks(pieces)) else ()):
        one, other, following = (at(pieces, place + step) for step in (-1, 1, 2))
        is_joined = joint.has("conjunction") or joint.is_sign(",", "|", "⊥", "_|_", "_||_")
        opens_a_statement = following.has("possessive", "copula", "negation") and not joint.is_sign("⊥")
        is_the_same_name = _is_a_bare_name(one) and _is_a_bare_name(other) and one.text == other.text
        if is_joined and is_the_same_name and not opens_a_statement:
            return True
    return False


def _joins_a_name_to_itself(clause: Clause) -> bool:
    """As "the skeleton a–b–b" does."""
    ends = (
        (clause.pieces[place], clause.pieces[place + 2])
        for walk in walks(clause.pieces)
        for place in walk.places[:-1:2]
    )
    return clause.is_live and any(_is_a_bare_name(one) and one.text == other.text for one, other in ends)


def _is_a_bare_name(piece: Piece) -> bool:
    return isinstance(piece, Mention) and not piece.state and not piece.is_worded


def _is_said_plainly(clause: Clause, text: ReadText) -> bool:
    so_far = (*text.before(clause), clause)
    return clause.polarity == "asserted" and not any(each.has(*_OF_ANOTHER_CASE) for each in so_far)


def _opens_with_other_evidence(text: ReadText) -> bool:
    """As "Seeing dry grass, we get 0.7" does, where it is wet. In a chain, such words may be of any day."""
    setting = text.work.setting
    opening = [each for each in text.before(text.found.clauses[-1])[:1] if not has_maths(each.pieces)]
    events = [piece for each in opening for piece in each.pieces if isinstance(piece, Mention) and piece.state]
    agree = [Is(each.variable, str(each.state)) in setting.evidence for each in events]
    is_of_the_evidence = all(each.variable in tree.mentioned(*setting.evidence) for each in events)
    return agree == [False] and is_of_the_evidence and not setting.has_times and _is_said_plainly(opening[0], text)


def _is_headed_by_another_variable(text: ReadText) -> bool:
    """As a column is that pandas prints under the name B, where A is asked about."""
    setting = text.work.setting
    first = next(filter(text.is_of_the_answer, text.clauses), text.clauses[0])
    above = text.clauses[: text.clauses.index(first)][-1:]
    names = [each.pieces[0] for each in above if len(each.pieces) == 1 and each.segment is not first.segment]
    names += _subject_of_its_heading(first)
    others = (
        name
        for name in names
        if isinstance(name, Mention) and name.variable not in setting.asked and _is_no_event(name)
    )
    return setting.asks_for_a_table and any(others)


def _subject_of_its_heading(clause: Clause) -> list[Piece]:
    """The umbrella of "Umbrella on day 3: yes 0.65, no 0.35"."""
    heading = list(itertools.takewhile(lambda piece: not piece.is_sign(":"), clause.pieces))
    words = [piece for piece in heading if not says_little(piece) and not piece.has("ordinal", "quantity")]
    is_a_heading = len(heading) < len(clause.pieces)
    return words if is_a_heading and words == heading[:1] else []


def _is_no_event(name: Mention) -> bool:
    """An everyday word is read as an event even where it only names its variable."""
    return not name.state or name.is_worded


def _is_headed_by_another_term(text: ReadText) -> bool:
    """As in "P(C | R=t): C=t 1/6, C=f 5/6", where S=t is given."""
    subject = text.work.setting.subject
    own = [each for each in text.work.checked if text.is_of_the_answer(each.chain.clause) and each.entries]
    own = [each for each in own if not _is_a_heading(each)]
    if not isinstance(subject, Probability) or not own or own[0].has_side(subject):
        return False
    above = text.work.checked[: text.work.checked.index(own[0])][-1:]
    headings = (each.chain.sides[0].formula for each in above if _is_a_heading(each))
    return any(not set(tree.mentioned(each)) <= set(tree.mentioned(subject)) for each in headings)


def _is_a_heading(checked: Checked) -> bool:
    chain = checked.chain
    is_a_term = checked.is_lone and isinstance(checked.head, Probability)
    return is_a_term and not chain.before and at(chain.after, 0).is_sign(":")


def _labels_two_entries_alike(text: ReadText) -> bool:
    """As "(0.3, 0.7) for (dry, dry)" does."""
    setting = text.work.setting
    if not setting.asks_for_a_table or len(setting.asked) != 1:
        return False
    pieces = [piece for clause in text.work.clauses_of(text.found.clauses[-1].sentence) for piece in clause.pieces]
    neighbours = zip(pieces, pieces[1:], pieces[2:], strict=False)
    return any(joint.is_sign(",") and _are_the_same_event(one, other) for one, joint, other in neighbours)


def _are_the_same_event(one: Piece, other: Piece) -> bool:
    if not isinstance(one, Mention) or not isinstance(other, Mention):
        return False
    return bool(one.state) and (one.variable, one.state) == (other.variable, other.state)
