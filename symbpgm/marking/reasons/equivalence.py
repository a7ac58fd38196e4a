"""Reasons about the equivalence of two graphs: their skeletons and their immoralities."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from symbpgm.marking.reasons.argument import Argument
from symbpgm.notation.tree import Var
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.reading.arguments import Passage, clauses_in
from symbpgm.reading.cues import remark_topics
from symbpgm.reading.negation import back_to_the_colon
from symbpgm.reading.pieces import any_has, is_word
from symbpgm.reading.remarks import has_word, phrases_among
from symbpgm.reading.roles import roles_in
from symbpgm.reading.walks import Walk, walk_node
from symbpgm.support.wording import say

_REACH_BEFORE_A_WALK = 12
_REACH_AFTER_A_WALK = 6
Immorality = tuple[frozenset[str], str]
"""Two parents, and their child."""


class _Pattern(NamedTuple):
    """What two equivalent graphs have in common."""

    skeleton: set[frozenset[str]]
    immoralities: set[Immorality]

    def immoralities_at(self, node: str) -> set[Immorality]:
        return {(parents, child) for parents, child in self.immoralities if child == node}


class _Presence(NamedTuple):
    """Which of the two graphs have an edge, or an immorality."""

    in_first: bool
    in_second: bool


def judge_equivalence(argument: Argument, other: PlainGraph) -> None:
    """A no needs an edge or an immorality that only one graph has. A yes must speak of both skeletons and colliders."""
    first, second = _pattern(argument.context.graph), _pattern(other)
    shows_a_difference = False
    for passage in argument.passages:
        if passage.walk and not passage.is_listed:
            parts = _parts_of(passage, passage.walk, first, second)
            _check_walk(passage, passage.walk, parts, argument)
            if any(part.in_first != part.in_second for part in parts):
                shows_a_difference = True
            in_only_one = first.immoralities ^ second.immoralities
            if argument.has("collider") and not in_only_one.isdisjoint(_colliders_on(passage.walk)):
                shows_a_difference = True
        if _names_a_difference(passage, first, second):
            shows_a_difference = True
        for claim in roles_in(passage.pieces):
            is_in_neither = not _is_a_collider(claim.node, argument.context.graph, other)
            if claim.role == "collider" and not claim.is_denied and is_in_neither:
                argument.doubts.append(say("role-is-not", node=Var(claim.node), role=say("role-collider")))
        if _gives_a_graph_a_collider_that_it_lacks(passage, first, second):
            argument.doubts.append(say("collider-in-the-other-graph"))
        if argument.says_yes and first.immoralities and _denies_any_collider(passage):
            argument.doubts.append(say("has-an-immorality"))
    if first.immoralities != second.immoralities and any(map(_calls_the_colliders_the_same, argument.passages)):
        argument.doubts.append(say("remark-in-doubt"))
    if argument.says_yes and _calls_both_complete(argument, first):
        argument.steps = [True]
    elif argument.says_yes:
        _judge_sameness(argument)
    else:
        argument.steps = [shows_a_difference]


def _calls_both_complete(argument: Argument, pattern: _Pattern) -> bool:
    """Complete graphs have the same skeleton, and no immorality."""
    is_complete = len(pattern.skeleton) == math.comb(len(argument.context.graph.nodes), 2)
    of_both = (each.pieces for each in argument.passages if each.has("same"))
    return is_complete and any(
        remark_topics()[words] == "complete"
        for pieces in of_both
        for words, _, _ in phrases_among(pieces, remark_topics())
    )


def _is_a_collider(node: str, *graphs: PlainGraph) -> bool:
    return any(len(graph.parents[node]) > 1 for graph in graphs)


def _pattern(graph: PlainGraph) -> _Pattern:
    return _Pattern(set(graph.skeleton), set(graph.immoralities()) if graph.directed else set())


def _colliders_claimed(passage: Passage, walk: Walk) -> list[Immorality]:
    """Each A → B ← C of the walk, if the passage speaks of colliders."""
    return _colliders_on(walk) if passage.has("collider") else []


def _colliders_on(walk: Walk) -> list[Immorality]:
    arrows = [(a, b) for a, b in itertools.pairwise(walk.links) if a.directed and b.directed]
    return [(frozenset((a.tail, b.tail)), a.head) for a, b in arrows if a.head == b.head]


def _parts_of(passage: Passage, walk: Walk, first: _Pattern, second: _Pattern) -> list[_Presence]:
    """Where the walk's colliders are found, or else its edges."""
    colliders = _colliders_claimed(passage, walk)
    if colliders:
        return [_Presence(each in first.immoralities, each in second.immoralities) for each in colliders]
    edges = [frozenset((link.tail, link.head)) for link in walk.links]
    return [_Presence(each in first.skeleton, each in second.skeleton) for each in edges]


def _check_walk(passage: Passage, walk: Walk, parts: Sequence[_Presence], argument: Argument) -> None:
    is_asserted = not passage.is_denied and not any_has(passage.clause, "negation")
    is_in_neither = any(not part.in_first and not part.in_second for part in parts)
    is_in_both = all(part.in_first and part.in_second for part in parts)
    if is_asserted and is_in_neither:
        argument.fault(passage, say("in-neither-graph", part=walk_node(walk)))
    elif _is_misplaced(passage, parts):
        argument.fault(passage, say("not-in-that-graph", part=walk_node(walk)))
    elif is_in_both and not argument.says_yes and _calls_a_collider_different(passage, walk):
        argument.fault(passage, say("in-both-graphs", part=walk_node(walk)))
    elif is_in_both and not argument.says_yes and _denies_an_edge(passage, walk):
        argument.doubts.append(say("in-both-graphs", part=walk_node(walk)))


def _denies_an_edge(passage: Passage, walk: Walk) -> bool:
    """To deny an arrow may be to deny only its direction."""
    return len(walk.nodes) == 2 and not walk.links[0].directed and passage.is_denied


def _is_misplaced(passage: Passage, parts: Sequence[_Presence]) -> bool:
    """Whether it plainly says "the second graph has A → B ← C" of a graph that does not."""
    nearby = passage.before[-_REACH_BEFORE_A_WALK:]
    if not any_has(nearby, "first-graph", "second-graph") and (not nearby or any_has(passage.after[:2], "only")):
        nearby = passage.after[:_REACH_AFTER_A_WALK]
    names_the_first, names_the_second = any_has(nearby, "first-graph"), any_has(nearby, "second-graph")
    up_to_and = [*passage.before, *itertools.takewhile(lambda piece: not piece.has("conjunction"), passage.after)]
    own_words = [piece for piece in passage.clause if piece in up_to_and]
    qualifiers = [
        piece for piece in back_to_the_colon(own_words) if not piece.has("only") and not is_word(piece, "extra")
    ]
    is_qualified = any_has(qualifiers, "negation", "different", "supposition")
    if names_the_first == names_the_second or is_qualified:
        return False
    if names_the_first:
        return not all(part.in_first for part in parts)
    return not all(part.in_second for part in parts)


def _gives_a_graph_a_collider_that_it_lacks(passage: Passage, first: _Pattern, second: _Pattern) -> bool:
    """As "the original has a v-structure at B" does, where only the other graph has one there."""
    for clause in clauses_in(passage.pieces):
        before = list(itertools.takewhile(lambda piece: not piece.has("collider"), clause))
        names_the_first, names_the_second = any_has(before, "first-graph"), any_has(before, "second-graph")
        qualifiers = (piece for piece in before if not piece.has("only"))
        if names_the_first == names_the_second or any_has(qualifiers, "negation", "different", "removal", "comparison"):
            continue
        named, other = (first, second) if names_the_first else (second, first)
        nodes = [claim.node for claim in roles_in(clause) if claim.role == "collider" and not claim.is_denied]
        if any(other.immoralities_at(node) and not named.immoralities_at(node) for node in nodes):
            return True
        if any_has(clause, "collider") and has_word(before[-2:], "owning") and not named.immoralities:
            return True
    return False


def _calls_a_collider_different(passage: Passage, walk: Walk) -> bool:
    """As "the v-structure A → B ← C is new" does."""
    says_different = any_has(passage.clause, "different") or passage.has("negation")
    return says_different and not passage.has("same") and bool(_colliders_claimed(passage, walk))


def _names_a_difference(passage: Passage, first: _Pattern, second: _Pattern) -> bool:
    """In words: "B is a collider", or "A and C are adjacent", where the graphs differ in that."""
    colliders = [claim.node for claim in roles_in(passage.pieces) if claim.role == "collider"]
    if any(first.immoralities_at(node) != second.immoralities_at(node) for node in colliders):
        return True
    pair = frozenset(passage.names)
    names_an_edge = passage.has("joining", "edge") and len(pair) == 2
    return names_an_edge and (pair in first.skeleton) != (pair in second.skeleton)


def _denies_any_collider(passage: Passage) -> bool:
    """As "there are no v-structures" does, but not "no new" or "no other" ones."""
    is_general = not passage.names and not passage.walk
    denied = itertools.dropwhile(lambda piece: not piece.has("negation"), passage.pieces)
    says_other = any(piece.has("every") and not piece.has("any") for piece in denied)
    is_qualified = passage.has("different") or says_other
    return passage.has("collider") and passage.has("negation") and is_general and not is_qualified


def _calls_the_colliders_the_same(passage: Passage) -> bool:
    """As "they have the same v-structures" does, and "they need the same" does not."""
    for clause in clauses_in(passage.pieces):
        says_so = any(one.has("same") and other.has("collider") for one, other in itertools.pairwise(clause))
        is_only_required = any_has(clause, "negation", "supposition") or has_word(clause, "must")
        if says_so and has_word(clause, "owning") and not is_only_required:
            return True
    return False


def _judge_sameness(argument: Argument) -> None:
    """A half is certainly missing only where nothing in the text could stand for it."""
    shares_edges = any(passage.walk and passage.has("edge") and passage.has("same") for passage in argument.passages)
    has_skeletons, has_colliders = argument.has("skeleton") or shares_edges, argument.has("collider")
    argument.steps = [has_skeletons, has_colliders]
    if has_skeletons == has_colliders or any(passage.walk for passage in argument.passages):
        return
    if has_skeletons and not any(passage.names for passage in argument.passages):
        argument.lack = say("immoralities-missing")
    elif has_colliders and not argument.has("edge"):
        argument.lack = say("skeletons-missing")
