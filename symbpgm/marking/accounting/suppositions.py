"""Accounting for what follows a yes or a no on a separation, and speaks of other evidence. It is no second answer."""

import itertools
from collections.abc import Iterator, Sequence

from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.questions.question import Proposition, Question
from symbpgm.reading.clauses import Clause
from symbpgm.reading.other_evidence import Supposition, supposition_in
from symbpgm.reading.yes_no import stances

_MOST_CLAUSES = 30


def take_out_suppositions(clauses: list[Clause], question: Question) -> list[Clause]:
    """Each is held against the graph, and is not read again. Returns the last clause of each that is false."""
    proposition = question.proposition
    if proposition is None or proposition.statement is None or proposition.is_to_be_proved:
        return []
    found = list(_suppositions(clauses[:_MOST_CLAUSES], proposition))
    taken = {clause for own, _ in found for clause in own}
    clauses[:] = [clause for clause in clauses if clause not in taken]
    return [own[-1] for own, supposed in found if not _is_true(supposed, proposition, PlainGraph.of(question.model))]


def _suppositions(clauses: Sequence[Clause], asked: Proposition) -> Iterator[tuple[Sequence[Clause], Supposition]]:
    """One to a sentence. It runs to the end of that or to its reason, and has its whole condition."""
    assert asked.statement is not None
    answers = stances(clauses, asked.property, asked.statement)
    if not answers or not answers[0].is_firm:
        return
    later = clauses[clauses.index(answers[0].clause) :]
    for _, group in itertools.groupby(later, lambda clause: clause.sentence):
        sentence = list(itertools.takewhile(lambda clause: clause.role != "reason", group))
        for start in range(later[0] in sentence, len(sentence)):
            if any(each.has("conditioning", "supposition") or each.has_claims for each in sentence[:start]):
                break
            own = sentence[start:]
            supposed = supposition_in(own, asked.statement) if all(c.polarity == "asserted" for c in own) else None
            if supposed and _is_another_question(supposed, asked):
                yield own, supposed
                break


def _is_another_question(supposed: Supposition, asked: Proposition) -> bool:
    """What is said of one trail among several tells nothing of a separation."""
    assert asked.statement is not None
    left, right, given = asked.statement
    own = ({*left, *right}, set(given))
    is_the_same = any(({*each.left, *each.right}, set(each.given)) == own for each in supposed.readings)
    is_of_one_among_several = supposed.is_of_a_trail and len(asked.trails() or ()) != 1
    return (supposed.only_suffices or not is_the_same) and not is_of_one_among_several


def _is_true(supposed: Supposition, asked: Proposition, graph: PlainGraph) -> bool:
    assert asked.statement is not None
    said = graph.separates(*asked.statement) if supposed.says_separated is None else supposed.says_separated
    return any(graph.separates(*each) == said for each in supposed.readings)
