"""Reasons about chordality: a chordless cycle for no; a perfect order, or a chord in every long cycle, for yes."""

import itertools
from collections.abc import Sequence

from symbpgm.marking.reasons.argument import Argument
from symbpgm.notation import facts
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Var
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.reading.arguments import Passage
from symbpgm.reading.pieces import Maths, Mention, any_has, at, is_word
from symbpgm.reading.remarks import has_word
from symbpgm.reading.walks import Walk, walk_node
from symbpgm.support.lazy import nx
from symbpgm.support.wording import say

SHORTEST_LONG_CYCLE = 4
_MOST_CYCLES = 50
_REACH_OF_A_DENIAL = 4
_TOO_MANY_EDGES = 60
"""The cycles of a graph with this many edges are not listed."""
# The last three nodes of an order can never add an edge that the graph lacks, unless the order ends badly anyway.
_MOST_LEFT_OUT = 3


def judge_chordality(argument: Argument) -> None:
    """Takes each walk for an edge, an elimination order or a cycle, and checks it against the moral graph."""
    graph = argument.context.graph.moral
    argument.steps = [False]
    with_chords = set()
    for passage in argument.passages:
        walk = passage.walk
        if walk is None or any_has(passage.clause, "supposition"):
            continue
        if len(walk.nodes) == 2:
            _check_edge(passage, graph, argument)
        elif argument.says_yes and _is_an_order(passage, graph):
            _judge_order(passage, argument)
        elif _is_closed(passage) or passage.has("cycle", "chordless", "chord"):
            cycle = _judge_cycle(passage, walk, graph, argument)
            if cycle:
                with_chords.add(frozenset(cycle))
    if argument.says_yes and _calls_a_side_a_chord(argument.passages):
        argument.doubts.append(say("remark-in-doubt"))
    if argument.says_yes and not argument.is_sufficient:
        _judge_chords(with_chords, graph, argument)


def _is_closed(passage: Passage) -> bool:
    return passage.nodes[0] == passage.nodes[-1]


def _check_edge(passage: Passage, graph: PlainGraph, argument: Argument) -> None:
    """A yes may not rest on an edge that the graph lacks. "Add A–C" does not say that it is there."""
    a, b = passage.nodes
    denies_a_true_edge = passage.is_denied and not passage.has("chord") and b in graph.neighbours[a]
    if a == b or denies_a_true_edge:
        argument.doubts.append(say("remark-in-doubt"))
    if not argument.says_yes or b in graph.neighbours[a] or passage.has("negation"):
        return
    is_plainly_stated = not passage.is_denied and not passage.has("joining")
    if is_plainly_stated or passage.has("chord"):
        argument.fault(passage, say("no-such-edge", a=Var(a), b=Var(b)))
    elif not passage.is_denied:
        argument.doubts.append(say("remark-in-doubt"))  # a chordal graph needs none added


def _calls_a_side_a_chord(passages: Sequence[Passage]) -> bool:
    """A side of each cycle that is written out is no chord of any. The word may end the passage before the edge."""
    cycles = {each.nodes for each in passages if len(set(each.nodes)) >= SHORTEST_LONG_CYCLE and not each.is_listed}
    sides = [{frozenset(pair) for pair in itertools.pairwise((*cycle, cycle[0]))} for cycle in cycles]
    sides_of_all = set.intersection(*sides) if sides else set()
    for earlier, passage in itertools.pairwise(passages):
        is_called_a_chord = passage.has("chord") or any_has(earlier.after[-1:], "chord")
        if is_called_a_chord and not passage.has("negation") and frozenset(passage.nodes) in sides_of_all:
            return True
    return False


def _is_an_order(passage: Passage, graph: PlainGraph) -> bool:
    """As "eliminate A, B, C" is, if it names nearly all the nodes."""
    is_called_an_order = passage.has("order") and not any_has(passage.clause, "cycle")
    left_out = len(graph.nodes) - len(set(passage.nodes))
    return is_called_an_order and (passage.is_listed or not _is_closed(passage)) and left_out <= _MOST_LEFT_OUT


def _judge_order(passage: Passage, argument: Argument) -> None:
    first = (piece.variable for piece in passage.before if isinstance(piece, Mention))  # "a first, then b, c and d"
    if len(set(passage.nodes)) < len(passage.nodes):
        argument.doubts.append(say("each-variable-once"))
    listed = tuple(dict.fromkeys((*(name for name in first if name not in passage.nodes), *passage.nodes)))
    rest = [node for node in argument.context.graph.nodes if node not in listed]
    if any(argument.holds(facts.PerfectOrder((*listed, *end), ())) for end in itertools.permutations(rest)):
        argument.steps = [not passage.is_said_not_to_be("order")]
    elif not rest and not passage.is_said_to_fail:
        argument.fault(passage, say("order-not-perfect", order=tuple(map(Var, listed))))


def _judge_cycle(passage: Passage, walk: Walk, graph: PlainGraph, argument: Argument) -> Words | None:
    """Returns the cycle if it is one that is neither chordless nor wrongly called so."""
    cycle = _as_cycle(passage, graph)
    is_called_chordless = passage.has("chordless") or _denies_a_chord(passage)
    if cycle and _is_misdescribed(passage, len(cycle)):
        argument.doubts.append(say("remark-in-doubt"))
    if cycle and argument.holds(facts.ChordlessCycle(cycle)):
        argument.steps = [not argument.says_yes]
        if _gives_it_a_chord(passage):
            argument.doubts.append(say("remark-in-doubt"))
    elif cycle is None and not passage.is_listed:
        argument.fault(passage, say("is-no-cycle", cycle=walk_node(walk)))
    elif not argument.says_yes and is_called_chordless and not passage.has("contrast"):
        is_short = cycle is not None and len(cycle) < SHORTEST_LONG_CYCLE
        argument.fault(passage, say("cycle-too-short" if is_short else "cycle-has-chord", cycle=walk_node(walk)))
    else:
        return cycle
    return None


def _gives_it_a_chord(passage: Passage) -> bool:
    """As "A–B–C–D has a chord" does, and "it needs a chord" does not."""
    words = [piece for piece in passage.after if not is_word(piece, "article")]
    return is_word(at(words, 0), "having") and not any_has(words[:2], "negation") and at(words, 1).has("chord")


def _denies_a_chord(passage: Passage) -> bool:
    """The "not" of "not chordal" does not, and a text with no commas may have both in one passage."""
    pieces = passage.pieces
    places = (place for place, piece in enumerate(pieces) if piece.has("chord"))
    near_a_chord = (pieces[max(0, place - _REACH_OF_A_DENIAL) : place + _REACH_OF_A_DENIAL] for place in places)
    return any(any_has(each, "negation") and not any_has(each, "chordal") for each in near_a_chord)


def _is_misdescribed(passage: Passage, length: int) -> bool:
    """Whether a cycle is written with a node twice, is given another length, or is said to be none."""
    nodes = passage.nodes[:-1] if _is_closed(passage) else passage.nodes
    repeats_a_node = not passage.is_listed and len(set(nodes)) < len(nodes)
    # "4 or more" and "longer than 3" are from the definition.
    true_lengths = {length, SHORTEST_LONG_CYCLE}
    if has_word(passage.clause, "exceeding"):
        true_lengths.add(SHORTEST_LONG_CYCLE - 1)
    numbers = {piece.text for piece in passage.clause if isinstance(piece, Maths) and piece.text.isdecimal()}
    has_another_length = not numbers <= set(map(str, true_lengths))
    return repeats_a_node or has_another_length or passage.is_said_not_to_be("cycle")


def _as_cycle(passage: Passage, graph: PlainGraph) -> Words | None:
    """Its nodes in the order of the cycle. Nodes that are only listed may be in any order."""
    nodes = tuple(dict.fromkeys(passage.nodes))
    if all(b in graph.neighbours[a] for a, b in itertools.pairwise((*nodes, nodes[0]))):
        return nodes
    if not passage.is_listed:
        return None
    inside = nx.Graph((a, b) for a in nodes for b in graph.neighbours[a] if b in nodes)
    each_has_two_edges = len(inside) == len(nodes) and all(degree == 2 for _, degree in inside.degree)
    if each_has_two_edges and nx.is_connected(inside):
        return tuple(a for a, _ in nx.find_cycle(inside))
    return None


def _judge_chords(with_chords: set[frozenset[str]], graph: PlainGraph, argument: Argument) -> None:
    """One step for each long cycle, which must be written out unless it is the only one."""
    cycles = _long_cycles(graph)
    names_a_chord = argument.has("chord") and any(len(passage.nodes) == 2 for passage in argument.passages)
    if not cycles:
        argument.steps = [argument.has("tree", "cycle")]
    elif names_a_chord:
        means_the_only_one = len(cycles) == 1 and argument.has("cycle")
        argument.steps = [means_the_only_one or cycle in with_chords for cycle in cycles]


def _long_cycles(graph: PlainGraph) -> list[frozenset[str]]:
    """The nodes of each cycle that needs a chord. In a large graph, one empty set stands for them all."""
    if len(graph.edges) >= _TOO_MANY_EDGES:
        return [frozenset()]
    cycles = (cycle for cycle in nx.simple_cycles(nx.Graph(graph.edges)) if len(cycle) >= SHORTEST_LONG_CYCLE)
    return [frozenset(cycle) for cycle in itertools.islice(cycles, _MOST_CYCLES)]
