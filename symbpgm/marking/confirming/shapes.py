"""Remarks on trails, on the roles of their nodes, and on cycles."""

import itertools
import math
from collections.abc import Sequence

from symbpgm.marking.confirming import on_trails
from symbpgm.marking.confirming.structure import counts_the_answer, has_a_loop
from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.marking.reasons.chordality import SHORTEST_LONG_CYCLE
from symbpgm.marking.reasons.trails import role_on
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.reading.parties import groups_in, last_list, listed_after
from symbpgm.reading.pieces import Maths, Mention, any_has, at, is_word
from symbpgm.reading.remarks import Remark, has_word, names_in, outside_walks, topics_of
from symbpgm.reading.roles import observations_in
from symbpgm.reading.walks import FORWARD, walks
from symbpgm.support.lazy import nx

_REACH_OF_AN_ADJECTIVE = 4


def confirms_a_role(remark: Remark, around: Surroundings) -> bool:
    if around.question.transitions:
        return False
    if remark.topic == "chain" and (around.setting.has_times or _is_a_chain(around.graph)):
        return True
    if remark.is_denied and not _may_lack_the_role(remark, around):
        return False
    if remark.topic == "collider" and not remark.is_denied and not counts_the_answer(remark, around):
        return False
    if remark.is_denied or any_has(remark.lead, "nothing") or has_word(remark.before, "alike"):
        return around.proposition is not None or not names_in(remark.clause.pieces)  # a reason has been judged
    is_of_the_members = around.question.form == "sets" and any_has(remark.lead, "plural", "they")
    nodes = _given_the_role(remark) or (around.named_earlier(remark) if is_of_the_members else around.graph.nodes)
    if around.separation and around.graph.directed:
        return on_trails.is_played_on_its_trails(remark, nodes, around)
    return any(_may_play(remark.topic, node, graph) for graph in around.graphs for node in nodes)


def confirms_a_markov_chain(remark: Remark, around: Surroundings) -> bool:
    """Of the observations of a hidden chain, it says what a separation of one from the last but one says."""
    if not has_word(remark.lead, "the-observations"):
        return confirms_a_role(remark._replace(topic="chain"), around)
    are_leaves = bool(around.separation) and not any(around.graph.children[name] for name in around.subjects)
    return are_leaves and bool(around.observed) and around.is_separated != remark.is_denied


def _may_lack_the_role(remark: Remark, around: Surroundings) -> bool:
    """The node that is named must lack it on some trail. The graph that is named must lack that immorality."""
    if around.separation and around.graph.directed:
        nodes = names_in(outside_walks(remark.lead))[-1:] if any_has(remark.lead[-2:], "negation") else []
        roles = [role_on(trail, node, around.graph) for node in nodes for trail in around.trails if node in trail[1:-1]]
        return set(roles) != {remark.topic}
    is_of_the_first, is_of_the_second = any_has(remark.lead, "first-graph"), any_has(remark.lead, "second-graph")
    if len(around.graphs) < 2 or remark.topic != "collider" or is_of_the_first == is_of_the_second:
        return True
    graph = around.graphs[0] if is_of_the_first else around.graphs[1]
    immoralities = {parents | {child} for parents, child in graph.immoralities()}
    named = [frozenset(walk.nodes) for walk in walks(remark.after)][:1]
    is_of_any = not names_in((*remark.lead, *remark.after)) and not remark.clause.has("different", "same", "every")
    return not immoralities if is_of_any else immoralities.isdisjoint(named)


def _is_a_chain(graph: PlainGraph) -> bool:
    most_onward = 1 if graph.directed else 2
    return not has_a_loop(graph) and all(len(graph.onward[node]) <= most_onward for node in graph.nodes)


def _given_the_role(remark: Remark) -> Sequence[str]:
    """The node after the word, or else the subject before it. Chinese may have other names in between."""
    after, before = outside_walks(remark.after), outside_walks(remark.lead)
    following = at(after, 1) if is_word(at(after, 0), "locating", "node") else at(after, 0)
    if isinstance(following, Mention):
        return [following.variable]
    if located := [name for name, word in itertools.pairwise(before) if is_word(word, "after-a-place")]:
        return names_in(located[-1:])  # 在 G 处
    is_of_a_relative = any_has(before, "descendant", "genitive") or has_word(before, "lower")
    if is_of_a_relative or any(walks(remark.lead)) or (remark.topic == "chain" and any_has(before, "trail")):
        return []
    if not remark.words.isascii():
        is_its_evidence = any_has(before[:1], "conditioning") and not any_has(before, "copula") and len(before) > 2
        return [] if any_has(before, "trail") or is_its_evidence else names_in(before)
    return last_list(before) if any_has(before, "copula") else []


def _may_play(role: str, node: str, graph: PlainGraph) -> bool:
    parents, children = len(graph.parents[node]), len(graph.children[node])
    return {"fork": children > 1, "chain": parents > 0 and children > 0, "collider": parents > 1}[role]


def confirms_a_trail(remark: Remark, around: Surroundings) -> bool:
    """How many there are. A path through the states of a model is no trail."""
    if around.done and remark.clause.has("blocked"):
        return True  # as the remark that it is blocked decides
    if not around.separation:
        return around.setting.has_times or around.proposition is not None
    if _sends_every_trail_elsewhere(remark, around):
        return False
    its_own = itertools.takewhile(lambda piece: not piece.has("conjunction"), remark.after)
    is_of_some = any_has([*remark.lead, *its_own], "open", "except") or has_word(remark.lead, "the-rest")
    if is_of_some or around.changes_the_graph:
        return True
    nearby = remark.lead[-_REACH_OF_AN_ADJECTIVE:]
    if remark.number not in (None, 1):
        return remark.number == len(around.trails)
    if has_word(nearby, "single"):
        return len(around.trails) == 1
    denies_any = any_has(nearby[-2:], "negation") and not remark.clause.has("observed", "blocked")
    return not (denies_any and around.trails)


def _sends_every_trail_elsewhere(remark: Remark, around: Surroundings) -> bool:
    """As "every path goes through B" does, where one goes through D."""
    passed = names_in(itertools.dropwhile(lambda piece: not is_word(piece, "passing"), remark.after))
    is_of_all = has_word(remark.lead[-2:], "all-of-them") and not remark.clause.has("negation", "open")
    return is_of_all and bool(passed) and any(set(trail).isdisjoint(passed) for trail in around.trails)


def confirms_a_flow(remark: Remark, around: Surroundings) -> bool:
    """That a trail is open or blocked. Beside a yes or a no, the reason has been judged, but only under its evidence."""
    if around.proposition:
        is_of_other_evidence = remark.clause.has("marginally") and bool(around.observed)
        is_true = around.separation is None or on_trails.is_true_of_its_trails(remark, around)
        return is_true and not is_of_other_evidence and not _objects_with_an_open_trail(remark, around)
    says_blocked = (remark.topic == "blocked") != remark.is_denied
    if around.done and "trail" in topics_of(remark.clause):
        return around.back_doors_are_shut == says_blocked
    goes_by_a_collider = not says_blocked and remark.clause.has("collider") and len(around.observed) < 2
    return not goes_by_a_collider and any(around.is_idle(name) == says_blocked for name in around.observed)


def _objects_with_an_open_trail(remark: Remark, around: Surroundings) -> bool:
    """As "but a path is still open" does after a yes. It gives no trail that could have been judged."""
    clause = remark.clause
    if "trail" not in topics_of(clause) or any(walks(clause.pieces)):
        return False
    denials = sum(piece.has("negation", "nothing") for piece in clause.pieces)
    says_open = denials == (1 if remark.topic == "blocked" else 0)
    is_an_objection = any(each.has("contrast") for each in (*around.text.before(clause), clause))
    return says_open and is_an_objection and around.is_separated


def confirms_a_cycle(remark: Remark, around: Surroundings) -> bool:
    pieces = remark.clause.pieces
    is_of_long_ones = has_word(pieces, "of-a-long-cycle") or any(isinstance(piece, Maths) for piece in pieces)
    is_of_some = is_of_long_ones or remark.clause.has("chord", "chordless")
    is_about_arrows = around.graph.directed and not around.setting.wants_numbers
    if remark.is_denied and not is_of_some and any_has(remark.lead, "moral"):
        return not has_a_loop(around.graph.moral)
    if remark.is_denied and not is_of_some and not is_about_arrows:
        return not has_a_loop(around.graph)
    if around.proposition and around.proposition.property == "chordal":
        return _has_the_long_cycles(remark, around)
    if len(around.graphs) > 1 and not remark.is_denied:
        return any(map(has_a_loop, around.graphs))
    return not around.setting.wants_numbers or has_a_loop(around.graph)


def _has_the_long_cycles(remark: Remark, around: Surroundings) -> bool:
    """No cycle is longer than the largest block of the graph, and a block of four or more nodes has a long one."""
    clause = remark.clause
    blocks = nx.biconnected_components(nx.Graph(around.graph.moral.edges))
    longest = max(map(len, blocks), default=0)
    speaks_of_chords = any(each.has("chord", "chordless") for each in around.sentence(clause))
    if remark.is_denied and not speaks_of_chords and not has_word(clause.pieces, "the-rest"):
        return longest < SHORTEST_LONG_CYCLE
    lengths = [int(piece.text) for piece in clause.pieces if isinstance(piece, Maths) and piece.text.isdecimal()]
    return all(length <= max(longest, SHORTEST_LONG_CYCLE) for length in lengths)


def confirms_triangles(remark: Remark, around: Surroundings) -> bool:
    """Chords cut a polygon into two fewer than it has corners."""
    graph = around.graph.moral
    has_some = any(graph.neighbours[a] & graph.neighbours[b] for a, b in graph.edges)
    if around.setting.wants_numbers or (around.proposition and not has_some):
        return remark.is_denied and not has_some
    filled = around.with_the_new_edges
    named = (group for group in groups_in(remark.after, graph.nodes) if len(group) == 3)
    are_there = remark.is_denied or all(filled.is_clique(group) for group in named)
    return are_there and remark.number in (None, 1, len(graph.nodes) - 2)


def confirms_binary(remark: Remark, around: Surroundings) -> bool:
    named = listed_after(remark.after) or last_list(remark.lead) or around.graph.nodes
    return all(len(around.model.variables[name]) == 2 for name in named) != remark.is_denied


def confirms_the_states(remark: Remark, around: Surroundings) -> bool:
    """How many a variable has, as in "G has three states"."""
    owners = last_list(remark.lead) if has_word(remark.lead[-2:], "owning") else []
    if not owners and any_has(remark.lead, "every") and has_word(remark.lead, "a-variable"):
        owners = list(around.model.variables)
    sizes = (around.size_of(name) for name in owners if around.model.variables[name])
    return remark.number is None or all(size == remark.number for size in sizes) != remark.is_denied


def confirms_the_cases(remark: Remark, around: Surroundings) -> bool:
    """How many there are in all, as in "5 of the 8 assignments"."""
    if remark.number is None or not has_word(remark.before[-_REACH_OF_AN_ADJECTIVE:], "whole"):
        return True
    sizes = around.model.sizes
    groups = (sizes, sizes.keys() - around.observed, around.setting.asked)
    wholes = [math.prod(sizes[name] for name in names) for names in groups]
    return remark.number in wholes or remark.number == around.question.answer.marked.value


def confirms_an_arrow(remark: Remark, around: Surroundings) -> bool:
    """Those of a reason have been checked with it. Between states, or in an order, it may only mean "then"."""
    ends = [*remark.before[-1:], *remark.after[:1]]
    names = [each.variable for each in ends if isinstance(each, Mention) and not each.state]
    is_of_the_model = around.graph.directed and (around.setting.wants_numbers or around.asks_for_the_best)
    is_of_the_model &= "equivalence_class" not in around.question.names
    if len(names) < 2 or not is_of_the_model or remark.clause.has("order", "other-quantity"):
        return True
    tail, head = names if remark.words in FORWARD else names[::-1]
    return head in around.graph.children[tail]


def confirms_a_skeleton(remark: Remark, around: Surroundings) -> bool:
    """That those of two graphs are the same, or that they differ."""
    nearby = [*remark.lead[-2:], *remark.after[:2]]
    says_same, says_different = any_has(nearby, "same"), any_has(nearby, "different", "not-equivalent")
    if says_same == says_different or len(around.graphs) < 2:
        return True
    first, second = around.graphs
    return (first.skeleton == second.skeleton) == (says_same != remark.is_denied)


def confirms_an_observation(remark: Remark, around: Surroundings) -> bool:
    """In a reason for a separation, that of a node with a name has been checked with the rest."""
    if around.separation:
        return on_trails.is_observed_as_it_says(remark, around)
    if not around.setting.is_probability or around.setting.has_times:
        return True
    is_of_another_case = remark.clause.has("conditioning", "only") or any_has(remark.lead, "comparison")
    said = observations_in(remark.clause.pieces)
    return is_of_another_case or all((node in around.observed) == is_observed for node, is_observed in said)


def confirms_explaining_away(remark: Remark, around: Surroundings) -> bool:
    """It takes a common effect that is observed, or that has an observed descendant."""
    graph = around.graph
    has_a_common_effect = any(len(graph.parents[node]) > 1 for node in graph.ancestry(around.observed))
    if around.is_separated:
        may_be_of_other_variables = remark.clause.has("supposition", "conditioning", "observed", "only")
        return remark.is_denied or (has_a_common_effect and may_be_of_other_variables)
    return has_a_common_effect != remark.is_denied
