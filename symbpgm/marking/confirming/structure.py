"""Remarks on the graph as a whole: that it is a tree, complete or chordal, and which cliques it has."""

import math

from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.reading.parties import groups_in, last_list
from symbpgm.reading.pieces import Maths, any_has
from symbpgm.reading.remarks import Remark, has_word, names_in, topics_of
from symbpgm.support.lazy import nx

_WITH_NEW_EDGES = ("edges", "added edges")


def has_a_loop(graph: PlainGraph) -> bool:
    """Whatever the directions of its edges."""
    return bool(graph.edges) and not nx.is_forest(nx.Graph(graph.edges))


def confirms_a_shape(remark: Remark, around: Surroundings) -> bool:
    """No check knows it, so it may only name what is asked for."""
    is_of_edges = around.question.form in _WITH_NEW_EDGES
    names_the_property = remark.clause.has("polytree") and around.proposition is not None
    is_plain = around.proposition is None and not is_of_edges
    return around.is_the_answer(remark.clause) and (is_plain or names_the_property)


def confirms_a_tree(remark: Remark, around: Surroundings) -> bool:
    if around.proposition or around.asks_for_the_width:
        return has_a_loop(around.graph) == remark.is_denied
    return confirms_a_shape(remark, around)


def confirms_a_directed_cycle(remark: Remark, around: Surroundings) -> bool:
    return around.graph.is_acyclic == remark.is_denied


def confirms_completeness(remark: Remark, around: Surroundings) -> bool:
    """Where edges are added, it is said of the graph with those."""
    new_edges = around.written_edges if around.question.form in _WITH_NEW_EDGES else set()
    pairs = math.comb(len(around.graph.nodes), 2)
    return all((len(graph.skeleton | new_edges) == pairs) != remark.is_denied for graph in around.graphs)


def confirms_two_sides(remark: Remark, around: Surroundings) -> bool:
    return bool(nx.is_bipartite(nx.Graph(around.graph.edges))) != remark.is_denied


def confirms_chordality(remark: Remark, around: Surroundings) -> bool:
    """Once chords have been added it is of another graph. Beside a yes or a no, it is the answer."""
    is_of_the_old_graph = has_word(remark.clause.pieces, "already") and remark.clause is around.text.clauses[0]
    has_new_edges = around.question.form in _WITH_NEW_EDGES and not is_of_the_old_graph
    if around.proposition or has_new_edges or _follows_new_edges(remark, around):
        return True
    return around.graph.moral.is_chordal() != remark.is_denied


def confirms_a_simplicial_node(remark: Remark, around: Surroundings) -> bool:
    """Its neighbours are all joined. Once a node has been taken out, the graph is another."""
    graph = around.graph.moral
    so_far = around.text.clauses[: around.text.clauses.index(remark.clause)]
    if any(clause.has("order", "removal", "joining") for clause in so_far) or not any_has(remark.lead, "copula"):
        return True
    return all(graph.is_clique(graph.neighbours[node]) != remark.is_denied for node in last_list(remark.lead))


def _follows_new_edges(remark: Remark, around: Surroundings) -> bool:
    so_far = around.text.clauses[: around.text.clauses.index(remark.clause) + 1]
    return any(clause.has("chord", "order") for clause in so_far)


def confirms_a_clique(remark: Remark, around: Surroundings) -> bool:
    if around.proposition and around.proposition.property == "chordal":
        return _are_its_cliques(remark, around.graph.moral)
    if around.question.form == "added edges":
        return _are_its_cliques(remark, around.with_the_new_edges)
    if not around.asks_for_the_width:
        heads_the_list = "cliques" in around.question.names and not around.follows_the_answer(remark.clause)
        is_of_the_answer = confirms_a_shape(remark, around) or (heads_the_list and not remark.is_denied)
        return is_of_the_answer and counts_the_answer(remark, around)
    members = names_in(remark.after)
    sizes = [int(piece.text) for piece in remark.after[:4] if isinstance(piece, Maths) and piece.text.isdecimal()]
    size = len(members) or next(iter(sizes), None)
    is_the_largest = "best" not in topics_of(remark.clause) or size == around.question.answer.value + 1
    if _follows_new_edges(remark, around):
        return size is not None and is_the_largest and not remark.is_denied
    graph = around.graph.moral
    exists = graph.is_clique(members) if members else size is not None and graph.is_chordal()
    return exists and is_the_largest and not remark.is_denied


def _are_its_cliques(remark: Remark, graph: PlainGraph) -> bool:
    """As in "its maximal cliques are ABC and ACD", and "they have size 2"."""
    maximal = {frozenset(each) for each in nx.find_cliques(nx.Graph(graph.edges))}
    listed = {frozenset(group) for group in groups_in(remark.after, graph.nodes) if len(group) > 1}
    sizes = {int(piece.text) for piece in remark.after if isinstance(piece, Maths) and piece.text.isdecimal()}
    has_its_count = remark.number in (None, len(maximal))
    is_true = listed == maximal if listed else sizes == {len(each) for each in maximal}
    return is_true and has_its_count and not remark.is_denied


def counts_the_answer(remark: Remark, around: Surroundings) -> bool:
    """As "three maximal cliques" and "one v-structure" must, where those are what is listed."""
    are_shared = len(around.graphs) > 1 and remark.topic == "collider" and has_word(remark.lead, "alike")
    if are_shared and remark.number not in (None, 1):
        return any(remark.number == len(set(graph.immoralities())) for graph in around.graphs if graph.directed)
    listed = around.question.answer.marked.value
    is_listed = around.question.form == "own" and isinstance(listed, list | set | tuple)
    return not is_listed or remark.number is None or remark.number == len(listed)
