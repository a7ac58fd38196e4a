"""Remarks on who is whose parent, child or neighbour."""

import itertools

from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.marking.reasons.separation import blanket_of
from symbpgm.notation.edges import Link
from symbpgm.proof.plain_graph import PlainGraph, closure
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import is_chinese
from symbpgm.reading.parties import Parties, last_list, listed_after, parties_of
from symbpgm.reading.pieces import NOTHING, Mention, any_has, at, is_word
from symbpgm.reading.remarks import Remark, has_word, names_in, outside_walks, topics_of
from symbpgm.reading.walks import walks

RELATIONS = ("parent", "child", "ancestor", "descendant", "non-descendant", "spouse", "neighbour")
_LISTS_OF_EDGES = ("edges", "added edges", "arrows", "mixed edges")


def relatives_of(node: str, relation: str, graph: PlainGraph) -> set[str]:
    match relation:
        case "parent":
            return graph.parents[node]
        case "child":
            return graph.children[node]
        case "ancestor":
            return closure(graph.parents[node], graph.parents)
        case "descendant":
            return closure(graph.children[node], graph.children)
        case "non-descendant":
            return set(graph.nodes) - closure([node], graph.children)
        case "spouse":
            # "The other parent" is said both of a node and of its child.
            own = graph.parents[node] if len(graph.parents[node]) > 1 else set()
            return own | {parent for child in graph.children[node] for parent in graph.parents[child]} - {node}
        case "blanket":
            return graph.moral.neighbours[node]
    return graph.neighbours[node]


def confirms_a_relation(remark: Remark, around: Surroundings) -> bool:
    if _glosses_the_whole_blanket(remark.clause, around):
        (own,) = around.question.own_variables
        relations = topics_of(remark.clause) & set(RELATIONS)
        described = {name for relation in relations for name in relatives_of(own, relation, around.graph)}
        return described >= relatives_of(own, "blanket", around.graph)
    is_a_noun = is_word(remark.clause.pieces[remark.first], "a-person")
    may_be_people = is_a_noun and around.graph.directed and not names_in(remark.clause.pieces)
    describes_an_owner = any_has(remark.after[:-1][:1], "possessive") or any_has(remark.before[-2:], "genitive")
    describes_an_owner |= has_word(remark.after[:1], "owning") and "spouse" in topics_of(remark.clause)
    completes_the_answer = around.is_the_answer(remark.clause) and any_has(
        remark.lead[:1], "addition"
    )  # "forgot the …"
    shares_its_list = (
        any_has(remark.before, "member") and not names_in(remark.before) and any_has(remark.before[-2:], "conjunction")
    )
    if may_be_people or describes_an_owner or shares_its_list or (completes_the_answer and remark.topic == "spouse"):
        return True
    if (
        remark.topic == "parent"
        and remark.is_denied
        and has_word(remark.lead[-1:], "several")
        and has_word(remark.lead, "the-rest")
    ):
        return _has_named_every_collider(remark, around)
    opens_with_it = is_word(remark.clause.pieces[0], "it") and not around.text.before(remark.clause)
    is_of_its_own_node = opens_with_it and bool(around.question.kinship) and has_word(remark.lead, "owning")
    parties = parties_of(remark, around.question.own_variables if is_of_its_own_node else around.named_earlier(remark))
    if _is_one_of_several_glosses(remark, around):
        parties = parties._replace(relatives=[])
    elif remark.topic in ("parent", "child") and parties.owners and not parties.relatives and not parties.is_denied:
        parties = parties._replace(relatives=around.named_next(remark))
    names_them_in_words = bool(parties.owners) and not parties.relatives and any_has(remark.after[:1], "copula")
    if names_them_in_words and is_chinese(remark.words):  # "H 的父节点是三个症状"
        return False
    return any(_holds(remark, parties, graph, around) for graph in around.graphs)


def _glosses_the_whole_blanket(clause: Clause, around: Surroundings) -> bool:
    """As "its parents and children" does, where that is all that follows the set in its sentence."""
    own = around.question.own_variables
    sentence = around.sentence(clause)
    if around.question.kinship != "blanket" or len(own) != 1 or len(sentence) != 2 or clause is not sentence[-1]:
        return False
    follows_the_set = around.is_the_answer(sentence[0]) and sentence[0].pieces[-1].is_sign("}")
    says_only_that = all(piece.has("member") or isinstance(piece, Mention) for piece in clause.words)
    return follows_the_set and says_only_that and set(names_in(clause.pieces)) <= set(own)


def _has_named_every_collider(remark: Remark, around: Surroundings) -> bool:
    """Before it says "no other node has two parents"."""
    named = {name for clause in around.clauses_before(remark.clause) for name in names_in(clause.pieces)}
    colliders = {node: parents for node, parents in around.graph.parents.items() if len(parents) > 1}
    return all(node in named or parents <= named for node, parents in colliders.items())


def _is_one_of_several_glosses(remark: Remark, around: Surroundings) -> bool:
    """In "H and R (its child, and that one's other parent)", the first is not said of the last name."""
    asides = [clause for clause in around.sentence(remark.clause) if clause.role == "aside"]
    glosses = [clause for clause in asides if topics_of(clause) & set(RELATIONS) and not names_in(clause.pieces)]
    return remark.clause in glosses[:-1] and remark.clause.segment.text.count("(") == 1


def _holds(remark: Remark, parties: Parties, graph: PlainGraph, around: Surroundings) -> bool:
    """It must hold of every owner that is named. If none is, it must hold of one that may be meant."""

    def holds_among(true: set[str], owner: str = "") -> bool:
        if said := set(parties.relatives) - {owner}:
            is_exact = has_word(remark.lead[-2:], "single") and bool(parties.owners) and remark.topic != "neighbour"
            return said.isdisjoint(true) if parties.is_denied else said == true or (said < true and not is_exact)
        if parties.is_denied:
            return not true or any_has([*remark.lead[-2:], *remark.after], "observed", "unobserved")
        return len(true) == remark.number if remark.number else bool(true) or not parties.owners

    if has_word(remark.clause.pieces, "in-common") and (owners := parties.owners or around.subjects):
        return holds_among(set.intersection(*(relatives_of(each, remark.topic, graph) for each in owners)))
    is_only_joined_to = has_word(remark.lead[-1:], "single") and has_word(remark.after[:1], "towards")
    if remark.topic == "neighbour" and is_only_joined_to and len(parties.relatives) == 1:
        return graph.neighbours[parties.relatives[0]] == set(parties.owners)  # "it is only adjacent to C"
    if remark.topic == "spouse" and parties.is_denied and not parties.relatives and around.question.own_variables:
        children = parties.owners or [each for own in around.question.own_variables for each in graph.children[own]]
        if set(children).isdisjoint(around.question.own_variables):
            return all(len(graph.parents[each]) == 1 for each in children)  # "its children have no other parents"
    if remark.topic == "parent" and remark.number and not names_in(remark.lead) and _is_of_every_node(remark):
        most = max(len(parents) for parents in graph.parents.values())
        return most < remark.number if remark.is_denied else most <= remark.number
    check = all if parties.owners else any
    owners = parties.owners or _possible_owners(remark, parties, around)
    return check(holds_among(relatives_of(each, remark.topic, graph), each) for each in owners)


def _is_of_every_node(remark: Remark) -> bool:
    """As "each node has one parent" and "no node has two parents" are."""
    pairs = itertools.pairwise(remark.lead)
    return any(
        word.has("each", "every", "negation") and not is_word(word, "the-rest") and is_word(noun, "node")
        for word, noun in pairs
    )


def _possible_owners(remark: Remark, parties: Parties, around: Surroundings) -> list[str]:
    own = list(around.question.own_variables)
    is_of_a_relative = remark.topic == "spouse" or any_has(remark.before, "possessive")
    if own and not is_of_a_relative:
        return own
    return [node for node in around.graph.nodes if node not in parties.relatives]


def confirms_a_blanket(remark: Remark, around: Surroundings) -> bool:
    clause = remark.clause
    if {"parent", "child"} <= topics_of(clause) and not names_in(clause.pieces):
        return any("spouse" in topics_of(each) for each in around.sentence(clause))
    if around.question.form == "names":
        return True  # it is the answer
    parties = parties_of(remark, around.named_earlier(remark))
    if around.separation:
        return _is_the_blanket_of_its_owner(remark, parties, around)
    if any_has(remark.after, "nothing"):
        parties = parties._replace(is_denied=True)  # "its blanket is empty"
    members = set(names_in(remark.after)) - set(parties.owners) or set(around.named_next(remark))
    if members and not parties.is_denied:
        return any(members == relatives_of(each, "blanket", around.graph) for each in parties.owners or around.subjects)
    return _holds(remark, parties._replace(owners=parties.owners or around.subjects), around.graph, around)


def _is_the_blanket_of_its_owner(remark: Remark, parties: Parties, around: Surroundings) -> bool:
    """The reason has been judged by the blanket of either side. One that is given an owner must be that node's."""
    if not parties.owners:
        return True
    if set(parties.owners).isdisjoint(around.subjects):
        return False
    blanket = blanket_of(parties.owners, around.graph)
    is_of_a_part = has_word(remark.lead, "within") or has_word(remark.after[:1], "within")
    before = names_in(outside_walks(remark.lead)) if is_of_a_part else []
    members = set(parties.relatives or before or around.named_next(remark)) - set(parties.owners)
    if not members:
        return remark.clause.has("negation") or blanket <= set(around.observed)
    if remark.is_denied or has_word(remark.lead, "outside"):
        return members.isdisjoint(blanket) if is_of_a_part else members != blanket
    return members <= blanket if is_of_a_part else members == blanket


def confirms_a_cause(remark: Remark, around: Surroundings) -> bool:
    """As "B causes A" is, where arrows lead from the one to the other."""
    after = remark.after[1:] if is_word(at(remark.after, 0), "of") else remark.after
    causes, effects = last_list(remark.lead), listed_after(after)
    pairs = itertools.product(causes, effects)
    relation = "parent" if has_word(remark.lead[-1:], "directly") else "ancestor"
    return all((cause in relatives_of(effect, relation, around.graph)) != remark.is_denied for cause, effect in pairs)


def confirms_an_end(remark: Remark, around: Surroundings) -> bool:
    """That a node is a root, or a leaf."""
    named = listed_after(remark.after) or last_list(outside_walks(remark.lead))
    if not named and has_word(remark.lead, "both"):
        named = around.subjects if around.separation else around.named_earlier(remark)
    elif not named and any_has(remark.lead, "they"):
        named = around.named_earlier(remark) or around.subjects
    beyond = around.graph.parents if remark.topic == "root" else around.graph.children
    if not named and has_word(remark.lead[-1:], "single"):
        return sum(not beyond[name] for name in around.graph.nodes) == 1
    return around.graph.directed and all(bool(beyond[name]) == remark.is_denied for name in named)


def confirms_an_edge(remark: Remark, around: Surroundings) -> bool:
    """One that is written with a sign has been checked with the answer, or with its reason."""
    if around.question.form in _LISTS_OF_EDGES and remark.number and _is_of_all_edges(remark):
        return remark.number == len(around.written_edges | around.graph.skeleton)
    if around.question.form in _LISTS_OF_EDGES:
        return remark.number is None or remark.number in _counts_of_edges(around)
    if "cliques" in around.question.names and around.is_the_answer(remark.clause):
        return remark.number in (None, sum(len(clique) == 2 for clique in around.question.answer.value))
    if remark.clause.has("moral") and not around.proposition and (links := _links_in(remark)):
        return all(link.head in around.graph.moral.neighbours[link.tail] for link in links) != remark.is_denied
    named = names_in(outside_walks(remark.after)) or names_in(outside_walks(remark.lead))
    if around.done and (remark.clause.has("removal") or has_word(remark.lead, "cutting")):
        return _is_cut_by_the_intervention(remark, around)
    if remark.number not in (None, 1):
        return all(remark.number == len(graph.skeleton) for graph in around.graphs)
    if len(around.graphs) > 1 and not named and any_has(remark.lead[-3:], "same", "different"):
        return _compares_their_edges(remark, around)
    if len(named) != 2:
        return around.proposition is not None and remark.number is None
    tail, head = named
    has_a_direction = has_word(remark.after, "towards")
    ends = [graph.onward if has_a_direction else graph.neighbours for graph in around.graphs]
    return any((head in each[tail]) != remark.is_denied for each in ends)


def _compares_their_edges(remark: Remark, around: Surroundings) -> bool:
    """As "they have the same arrows" and "different numbers of edges" do."""
    first, second = around.graphs
    if has_word(remark.lead, "how-many"):
        are_the_same = len(first.skeleton) == len(second.skeleton)
    elif remark.clause.pieces[remark.first].has("arrows"):
        are_the_same = set(first.edges) == set(second.edges)
    else:
        return True  # its directions may be meant or not
    return are_the_same == (any_has(remark.lead[-3:], "same") != remark.is_denied)


def _is_of_all_edges(remark: Remark) -> bool:
    """As "6 edges in all" is, and "2 new edges in all" is not."""
    is_of_the_graph = has_word(remark.clause.pieces, "total") or has_word(remark.lead[-2:-1], "owning")
    return is_of_the_graph and not remark.clause.has("joining", "addition", "different")


def _links_in(remark: Remark) -> list[Link]:
    return [link for walk in walks(remark.clause.pieces) for link in walk.links]


def _is_cut_by_the_intervention(remark: Remark, around: Surroundings) -> bool:
    """As in "cut the arrow C → S" and "remove the edges into S"."""
    if remark.is_denied:
        return False
    if links := _links_in(remark):
        cut = set(around.graph.edges) - set(around.experiment.edges)
        return all((link.tail, link.head) in cut for link in links)
    heads = set(names_in(remark.clause.pieces))
    return has_word(remark.clause.pieces, "inwards") and heads <= set(around.done)


def confirms_the_chords(remark: Remark, around: Surroundings) -> bool:
    """How many are added. Those of a reason have been checked with it."""
    is_counted = around.question.form == "added edges" and remark.number is not None
    return not is_counted or remark.number == len(around.written_edges - around.graph.skeleton)


def _counts_of_edges(around: Surroundings) -> set[int]:
    """One of them, the old ones, the new ones, and all."""
    written, old = around.written_edges, around.graph.skeleton
    return {1, len(old), len(written - old), len(written | old)}


def marries_the_wrong_kin(clause: Clause, around: Surroundings) -> bool:
    """Moralizing joins the parents of a child. It joins no children, and a common parent is no reason for an edge."""
    is_denied = any(each.has("negation") for each in (*around.text.before(clause)[-1:], clause))
    if "moralize" not in around.question.names or is_denied:
        return False
    from_the_verb_on = itertools.dropwhile(lambda piece: not piece.has("joining"), clause.pieces)
    joined = next((piece for piece in from_the_verb_on if piece.has("parent-of", "child-of")), NOTHING)
    has_a_common_parent = clause.has("fork") or (clause.has("same") and clause.has("parent-of"))
    is_of_a_child = clause.has("collider", "child-of") or has_word(clause.pieces, "of")
    return is_word(joined, "children") or (clause.role == "reason" and has_a_common_parent and not is_of_a_child)
