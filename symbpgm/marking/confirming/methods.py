"""Remarks on how the work was done, on what its parts are called, and on what would be so in another case."""

import itertools
from collections.abc import Sequence

from symbpgm.graphs.separation import Separation
from symbpgm.marking.accounting.case_counts import is_free_in_its_case
from symbpgm.marking.confirming.independences import is_of_an_absent_parameter
from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.marking.reasons.cited_clauses import places_cited
from symbpgm.marking.side_values import names_the_answer
from symbpgm.model.kinds import BooleanFormula
from symbpgm.notation.names import Pair
from symbpgm.proof.plain_graph import PlainGraph, closure
from symbpgm.reading.assertions import rule_of_trails
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import is_chinese
from symbpgm.reading.pieces import Maths, Mention, Piece, any_has, has_maths
from symbpgm.reading.remarks import Remark, has_word, names_in, topics_of
from symbpgm.reading.walks import walks

_REACH_OF_A_NAME = 4
_MOST_COUNTED = 10


def confirms_a_total(remark: Remark, around: Surroundings) -> bool:
    """The answer's own entries add up to 1, and so does a row. A message, or another term with the answer, need not."""
    so_far = (*around.text.before(remark.clause), remark.clause)
    is_of_a_message = any(has_word(clause.pieces, "a-message") for clause in so_far)
    if around.setting.is_symbolic and any(isinstance(each, Maths) and each.text != "1" for each in remark.after[:1]):
        return False  # elsewhere the number has been held against the model's
    return not is_of_a_message and not _has_a_term(remark.before)


def _has_a_term(pieces: Sequence[Piece]) -> bool:
    return any(isinstance(piece, Maths) and "(" in piece.text for piece in pieces)


def confirms_a_check(remark: Remark, around: Surroundings) -> bool:
    """That of a formula is a special case. A term that is in no equation has not been checked."""
    has_a_loose_term = _has_a_term(remark.after) and remark.clause not in around.text.with_a_relation
    return around.has_a_true_side_value(remark.clause) if around.symbols else not has_a_loose_term


def confirms_a_name(remark: Remark, around: Surroundings) -> bool:
    """Nothing confirms "the denominator is the prior". A dropped attempt may be called anything."""
    values = around.text.chains_of(remark.clause)
    if values and all(each.is_as_it_is_called for each in values):
        return True
    if is_chinese(remark.words):
        return False  # its words are only those that name a quantity
    name = remark.after[:_REACH_OF_A_NAME]
    if names_the_answer(name, around.question, around.text.work):
        return True
    is_of_a_quantity = any_has(name, "quantity", "prior", "other-quantity") or has_word(name, "named-quantity")
    is_of_an_attempt = has_word(remark.lead, "referring-back") and not around.follows_the_answer(remark.clause)
    return not is_of_a_quantity or _has_a_term(remark.after) or is_of_an_attempt or around.is_the_answer(remark.clause)


def confirms_a_law(remark: Remark, around: Surroundings) -> bool:
    """Only the laws of colliders and other nodes are known, and a false one has been found before."""
    return rule_of_trails(remark.clause) is not None


def confirms_that_it_suffices(remark: Remark, around: Surroundings) -> bool:
    """One trail or one edge is enough for a no. A yes needs them all, unless it is said of some nodes."""
    is_a_yes = around.question.proposition is not None and around.question.answer.marked.value is True
    needs_them_all = around.separation is not None or len(around.graphs) > 1
    has_one_trail = around.separation is not None and len(around.trails) == 1
    return not (is_a_yes and needs_them_all) or has_one_trail or bool(names_in(remark.lead))


def confirms_any(remark: Remark, around: Surroundings) -> bool:
    """As "neither has any v-structures" and "any path passes through B" are, whose other words are checked."""
    if isinstance(around.model, BooleanFormula) and len(named := names_in(remark.clause.pieces)) == 1:
        return is_free_in_its_case(named[0], remark.clause, around.text) and not remark.is_denied
    is_of_trails = around.separation is not None and any_has(remark.after[:1], "trail")
    denies_any_evidence = any_has(remark.lead, "marginally") and not around.observed  # 不给定任何变量
    is_under_a_denial = (remark.is_denied or denies_any_evidence) and not around.setting.wants_numbers
    is_the_law_of_equivalence = (
        len(around.graphs) > 1 and remark.clause.has("skeleton") and remark.clause.has("collider")
    )
    return is_of_trails or is_under_a_denial or is_the_law_of_equivalence or is_of_an_absent_parameter(remark, around)


def confirms_a_supposition(remark: Remark, around: Surroundings) -> bool:
    """What another model would cost, another chord, or an independence under other evidence. Each has its own check."""
    clause = remark.clause
    if around.done and around.is_the_answer(clause):
        return True  # an intervention is itself a supposition
    if (
        around.proposition
        and around.proposition.back_door
        and _is_of_another_set(clause)
        and not clause.has("negation")
    ):
        return _would_meet_the_criterion(names_in(clause.pieces), around.proposition.back_door, around.graph)
    if around.separation and (given := _other_evidence_supposed(clause, around.observed)) is not None:
        would_separate = around.graph.separates(around.separation.left, around.separation.right, given)
        return would_separate != remark.is_in_a_denial
    if around.proposition and around.proposition.property == "chordal" and (chords := _chords_supposed(clause)):
        graph = around.graph.moral
        return graph.with_edges([*graph.edges, *chords], directed=False).is_chordal() != remark.is_in_a_denial
    is_of_a_count = bool(around.question.counts_by_variable) and has_maths(clause.pieces)
    is_of_a_chord = around.question.form == "added edges" and _would_triangulate(clause, around.graph.moral)
    is_of_an_independence = bool(around.separation and topics_of(clause) & {"independent", "dependent"})
    return is_of_a_count or is_of_a_chord or is_of_an_independence or around.has_a_true_side_value(clause)


def _would_triangulate(clause: Clause, graph: PlainGraph) -> bool:
    """As the other chord does in "B–D would work too"."""
    chords = [(link.tail, link.head) for walk in walks(clause.pieces) for link in walk.links if link.tail != link.head]
    filled = graph.with_edges([*graph.edges, *chords], directed=False)
    return bool(chords) and filled.is_chordal() != clause.has("negation")


def _chords_supposed(clause: Clause) -> list[Pair]:
    """As in "adding A–C would make it chordal"."""
    says_no_more = topics_of(clause) <= {"supposing", "chordal", "edge", "chord"} and not clause.has(
        "removal", "alternative"
    )
    links = [link for walk in walks(clause.pieces) for link in walk.links if link.tail != link.head]
    is_a_remedy = clause.has("chordal") or has_word(clause.pieces, "remedying", "sufficing")
    return [(link.tail, link.head) for link in links] if clause.has("joining") and says_no_more and is_a_remedy else []


def _other_evidence_supposed(clause: Clause, observed: Sequence[str]) -> list[str] | None:
    """As in "you would have to observe D too" and "B alone would not be enough". Both speak of what separates."""
    named = names_in(clause.pieces)
    if not named or topics_of(clause) - {"supposing", "observed"}:
        return None
    ends_in_its_names = isinstance(clause.pieces[-1], Mention)
    is_of_evidence = clause.has("observed", "conditioning") or ends_in_its_names
    if has_word(clause.pieces, "needing") and is_of_evidence and not clause.has("negation"):
        return [*observed, *named] if clause.has("addition") or has_word(clause.pieces[-1:], "degree") else named
    is_of_these_alone = isinstance(clause.pieces[0], Mention) and has_word(clause.pieces, "alone")
    ends_in_its_verb = has_word(clause.pieces[-1:], "sufficing") or clause.pieces[-1].has("copula")
    return named if is_of_these_alone and ends_in_its_verb else None


def _is_of_another_set(clause: Clause) -> bool:
    """As "Z alone would do" is."""
    return isinstance(clause.pieces[0], Mention) and has_word(clause.pieces[-1:], "sufficing")


def _would_meet_the_criterion(given: Sequence[str], back_door: Separation, graph: PlainGraph) -> bool:
    causes, effects, _ = back_door
    is_no_descendant = closure(causes, graph.children).isdisjoint(given)
    return is_no_descendant and graph.shuts_the_back_doors(causes, effects, given)


def confirms_maximizing(remark: Remark, around: Surroundings) -> bool:
    """It is for the best assignment, and for the variables of that."""
    if around.setting.is_symbolic or around.model.template or around.question.needs_data:
        return True  # or for an estimate, or a decision
    return around.asks_for_the_best and set(names_in(remark.after[:2])) <= set(around.setting.asked)


def confirms_marginalizing(remark: Remark, around: Surroundings) -> bool:
    """Sum-product finds marginals, and those give the best assignment only of a single variable."""
    is_the_method_for_it = not around.asks_for_the_best
    return is_the_method_for_it != remark.is_denied or len(around.subjects) == 1


def confirms_reading_off(remark: Remark, around: Surroundings) -> bool:
    """A table gives a node's probability when its parents are observed, and none of its descendants is."""
    graph, asked, observed = around.graph, around.setting.asked, set(around.observed)
    has_its_parents = all(graph.parents[name] <= {*observed, *asked} for name in asked)
    return has_its_parents and observed.isdisjoint(closure(asked, graph.children))


def confirms_logic(remark: Remark, around: Surroundings) -> bool:
    """That a formula contradicts itself, or how many assignments a clause rules out."""
    if around.proposition:
        return not has_word(remark.clause.pieces, "some-clauses") or around.proposition.cnf is None
    cnf = around.model.cnf if isinstance(around.model, BooleanFormula) else None
    counts = [piece.text for piece in remark.after[:1] if isinstance(piece, Maths)]
    if cnf is None or not counts:
        return False
    meant = [cnf.clauses[place] for place in places_cited(remark.lead, len(cnf.clauses))][-1:] or cnf.clauses
    return counts[0] in {str(2 ** (len(cnf.names) - len(set(each)))) for each in meant}


def confirms_no_shared_variable(remark: Remark, around: Surroundings) -> bool:
    if not isinstance(around.model, BooleanFormula):
        return False
    in_each_clause = [variable for clause in around.model.cnf.clauses for variable in set(map(abs, clause))]
    return (len(set(in_each_clause)) == len(in_each_clause)) != remark.is_turned_round


def confirms_no_assignment(remark: Remark, around: Surroundings) -> bool:
    """As in "no assignment makes it true". One of some clauses or of some case is left to a person."""
    is_unsatisfiable = (
        around.proposition is not None
        and around.proposition.cnf is not None
        and not around.question.answer.marked.value
    )
    return is_unsatisfiable and not remark.is_turned_round


def confirms_an_example(remark: Remark, around: Surroundings) -> bool:
    """One for a yes or a no has been judged as its reason. An assignment beside a count has not."""
    is_beside_a_count = isinstance(around.model, BooleanFormula) and around.setting.wants_numbers
    return not (is_beside_a_count and names_in(remark.after))


def confirms_the_solutions(remark: Remark, around: Surroundings) -> bool:
    """How many there are, beside a yes. Beside a count, the numbers have been accounted for."""
    cnf = around.proposition.cnf if around.proposition else None
    if cnf is None or remark.number is None or any_has(remark.lead, "comparison"):
        return True
    if remark.number == 1 and not has_word(remark.lead, "single", "precisely"):
        return True  # "one solution is …"
    rows = itertools.product((False, True), repeat=len(cnf.names)) if len(cnf.names) <= _MOST_COUNTED else ()
    return remark.number == sum(cnf.is_satisfied_by(dict(zip(cnf.names, row, strict=True))) for row in rows)
