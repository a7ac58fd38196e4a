"""Remarks on which variables the work sums over, as in "sum out B and E"."""

import itertools
from collections.abc import Sequence

from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.notation import tree
from symbpgm.proof.plain_graph import closure
from symbpgm.reading.cues import is_chinese
from symbpgm.reading.parties import last_list, listed_after
from symbpgm.reading.pieces import Mention, Piece, any_has, last_of
from symbpgm.reading.remarks import Remark, has_word
from symbpgm.reading.walks import walks


def confirms_a_sum(remark: Remark, around: Surroundings) -> bool:
    """No observed variable is summed over. One that is asked about is, but only to normalize."""
    setting = around.setting
    if around.question.form == "added edges":
        return _adds_no_edge_at_what_is_eliminated(remark, around)
    if not setting.asked or remark.is_denied or setting.has_times or not setting.is_probability:
        return True
    summed = set(_summed_variables(remark))
    if summed and _has_weighted_terms(remark, around) and summed.isdisjoint(_weighed_variables(around)):
        return False
    needs_normalizing = bool(setting.evidence) or not around.model.normalized
    kept = around.observed if needs_normalizing else [*around.observed, *setting.asked]
    return summed.isdisjoint(kept)


def _has_weighted_terms(remark: Remark, around: Surroundings) -> bool:
    """Whether the sum is written out beside it, with products of numbers as its terms."""
    formulas = (formula for each in around.text.chains_of(remark.clause) for formula in each.reading.formulas)
    sums = (each for each in formulas if isinstance(each, tree.Add) and tree.is_arithmetic(each))
    return any(isinstance(part, tree.Product) for each in sums for part in each.walk())


def _weighed_variables(around: Surroundings) -> set[str]:
    """In a Bayesian network, all but the ancestors of the question's variables just sum to 1."""
    graph = around.graph
    return closure([*around.subjects, *around.observed], graph.parents) if graph.directed else set(graph.nodes)


def _adds_no_edge_at_what_is_eliminated(remark: Remark, around: Surroundings) -> bool:
    """To eliminate a node joins its neighbours. The edges that are meant come before the next elimination."""
    eliminated = _summed_variables(remark)[:1]
    sentence = around.sentence(remark.clause)
    later = [piece for clause in sentence[sentence.index(remark.clause) + 1 :] for piece in clause.pieces]
    its_own = list(itertools.takewhile(lambda piece: not piece.has("order"), [*remark.after, *later]))
    new_edges = (
        walk for walk in walks(its_own) if frozenset(walk.nodes) in around.written_edges - around.graph.skeleton
    )
    return not any(name in walk.nodes for walk in new_edges for name in eliminated)


def _summed_variables(remark: Remark) -> Sequence[str]:
    """They follow the verb, except in "B and E are summed out" and in 对 B 求和."""
    if listed := listed_after(_bare_names(remark.after)):
        return listed
    before = remark.lead[:-1] if any_has(remark.lead[-1:], "copula") else remark.lead
    is_passive = remark.words.split()[0].endswith("ed")
    follows_its_object = is_chinese(remark.words) and has_word(before, "before-what-is-summed")
    has_its_names_in_front = (is_passive or follows_its_object) and isinstance(last_of(before), Mention)
    return last_list(_bare_names(before[::-1])[::-1]) if has_its_names_in_front else []


def _bare_names(pieces: Sequence[Piece]) -> list[Piece]:
    """Up to the first event: "summing over W=t rows" sums over something else."""
    return list(itertools.takewhile(lambda piece: not (isinstance(piece, Mention) and piece.state), pieces))
