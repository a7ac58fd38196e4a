"""Terms that stand for the question's own though their evidence differs, as P(rain) may for P(rain | wet)."""

import contextlib

from symbpgm.marking.checked import UNCHECKABLE, Checked
from symbpgm.marking.links import Links
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Probability

_MOST_DAYS = 10


def synonyms_of(checked: Checked, subject: Node | None, links: Links) -> list[Node]:
    """The chain's first term with the question's evidence, if that is what it means or if it has the same value."""
    head = checked.head
    if not isinstance(subject, Probability) or not isinstance(head, Probability):
        return []
    if not links.model.has_numbers or not _ask_of_the_same_variables(head, subject):
        return []
    if _is_the_same_event(head, subject, links):
        return [subject]
    meant = Probability(head.events, subject.given)
    if leaves_out_the_evidence(checked, subject, links) or _other_evidence_is_as_good(head, meant, links):
        return [meant]
    return []


def _ask_of_the_same_variables(one: Probability, other: Probability) -> bool:
    are_normalized = one.letter == other.letter == "P"
    return are_normalized and set(tree.mentioned(*one.events)) == set(tree.mentioned(*other.events))


def _is_the_same_event(written: Probability, asked: Probability, links: Links) -> bool:
    """As X > 0 and X ≥ 1 are. Each is then as likely as both together."""
    are_plain = all(isinstance(event, tree.Is | tree.Var) for event in (*written.events, *asked.events))
    if are_plain or set(written.given) != set(asked.given) or tree.free_variables(written):
        return False
    both = Probability((*written.events, *asked.events), asked.given)
    with contextlib.suppress(*UNCHECKABLE):
        return all(links.equal(each, both) == "exact" for each in (written, asked))
    return False


def _other_evidence_is_as_good(written: Probability, meant: Probability, links: Links) -> bool:
    """As P(j | a) is for P(j | a, b), where the alarm screens off the burglary."""
    has_other_evidence = bool(written.given) and set(written.given) != set(meant.given)
    if not has_other_evidence or tree.free_variables(tree.Row(written.given)):
        return False
    with contextlib.suppress(*UNCHECKABLE):
        return links.equal(written, meant) == "exact"
    return False


def leaves_out_the_evidence(checked: Checked, subject: Node | None, links: Links) -> bool:
    """Whether "P(rain) = 9/11" is false as written, and true given the question's evidence."""
    head = checked.head
    if not isinstance(subject, Probability) or not isinstance(head, Probability):
        return False
    may_have_a_part = bool(links.model.supports) and set(head.given) < set(subject.given)  # as p(x | y) has
    if (head.given and not may_have_a_part) or not subject.given or checked.reading.is_vector:
        return False
    if not checked.links or checked.links[0].truth != "false":
        return False
    value = checked.entries[checked.links[0].right][0]
    with contextlib.suppress(*UNCHECKABLE):
        return links.equal(Probability(head.events, subject.given), value) != "false"
    return False


def holds_given_earlier_evidence(checked: Checked, subject: Node | None, links: Links) -> bool:
    """Whether "day 1: P(rain) = 9/11" is true given what had been seen by some day."""
    head = checked.head
    if not isinstance(subject, Probability) or not isinstance(head, Probability):
        return False
    first = checked.links[0]
    pairs = list(zip(checked.entries[first.left], checked.entries[first.right], strict=True))
    for count in range(1, min(len(subject.given), _MOST_DAYS) + 1):
        seen = subject.given[:count]
        if not set(head.given) < set(seen):
            continue
        with contextlib.suppress(*UNCHECKABLE):
            if all(links.equal(Probability(term.events, seen), value) != "false" for term, value in _of_terms(pairs)):
                return True
    return False


def _of_terms(pairs: list[tuple[Node, Node]]) -> list[tuple[Probability, Node]]:
    return [(term, value) for term, value in pairs if isinstance(term, Probability)]
