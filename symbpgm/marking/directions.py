"""Remarks that the evidence makes the event more likely, or less."""

from collections.abc import Iterator, Sequence

from symbpgm.marking.closeness import approximate
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, is_word


def with_a_false_direction(clauses: Sequence[Clause], work: Work) -> Iterator[Clause]:
    """As in "rain makes the sprinkler more likely". It must hold against the prior, or against the rest of the evidence."""
    subject = work.setting.subject
    answer = approximate(work.links.known.get(subject)) if subject else None
    if answer is None or not isinstance(subject, tree.Probability) or not subject.given:
        return
    for clause in clauses:
        says_up = any(is_word(piece, "goes-up") for piece in clause.pieces)
        says_down = any(is_word(piece, "goes-down") for piece in clause.pieces)
        if says_up == says_down or clause.has("negation", "supposition") or not _is_of_the_event(clause, work):
            continue
        baseline = approximate(work.links.value_if_any(tree.Probability(subject.events, _known_before(clause, work))))
        if baseline is not None and (answer > baseline) != says_up:
            yield clause


def _is_of_the_event(clause: Clause, work: Work) -> bool:
    setting = work.setting
    named = [piece for piece in clause.pieces if isinstance(piece, Mention) and piece.variable in setting.asked]
    return bool(named) and all(each.state in (None, setting.stated[each.variable]) for each in named)


def _known_before(clause: Clause, work: Work) -> tuple[tree.Is, ...]:
    """The evidence without the first item that the clause names, which is the cause of the change."""
    evidence = work.setting.evidence
    named = (piece.variable for piece in clause.pieces if isinstance(piece, Mention))
    cause = next((name for name in named if name in tree.mentioned(*evidence)), None)
    if cause is None or clause.has("prior"):
        return ()
    return tuple(each for each in evidence if each.variable != cause)
