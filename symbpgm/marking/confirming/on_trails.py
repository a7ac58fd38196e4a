"""Remarks beside a separation that do not write out their trail or name their node, as "both are blocked" does.

Each is confirmed if it is true of some trail, or of some node, that its sentence may mean.
"""

import itertools
from collections.abc import Iterator

from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.marking.reasons.trails import role_on
from symbpgm.notation.names import Words
from symbpgm.reading.arguments import role_named_by
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import any_has, at
from symbpgm.reading.remarks import Remark, has_word, names_in, outside_walks
from symbpgm.reading.walks import walks

# With such a word, a clause may tell what would be so under other evidence.
_OF_OTHER_EVIDENCE = ("supposition", "conditioning", "concession", "contrast", "always", "never", "removal")


def is_true_of_some_trail(remark: Remark, around: Surroundings) -> bool:
    """That it is open or blocked, as a whole or at a node."""
    clause = remark.clause
    if _may_be_of_other_evidence(remark, around) or any(walks(clause.pieces)) or _has_a_loose_denial(remark):
        return True  # a trail that is written out has been judged with the reason
    says_open = (remark.topic == "open") != remark.is_denied
    trails = _trails_meant(remark, around)
    as_a_whole = [_is_open(trail, around) == says_open for trail in trails]
    if any_has(remark.lead, "every") and not names_in(clause.pieces):
        return all(as_a_whole)
    named = _named_so_far(remark, around)
    at_a_node = (_passes(trail, node, around) == says_open for trail in trails for node in trail[1:-1] if node in named)
    return not trails or any(as_a_whole) or any(at_a_node)


def has_a_node_so_described(remark: Remark, around: Surroundings) -> bool:
    """As "an observed collider" and "the common cause is not observed" need."""
    clause = remark.clause
    roles = {role for piece in clause.pieces if (role := role_named_by(piece))} - {"non-collider"}
    is_of_one_node = (
        len(roles) == 1 and not names_in(outside_walks(clause.pieces)) and not clause.has("descendant", "member")
    )
    if not is_of_one_node or _may_be_of_other_evidence(remark, around) or not around.graph.directed:
        return True
    own = clause.pieces[remark.first]
    if not own.has("observed", "unobserved") or _has_a_loose_denial(remark):
        return True
    is_observed = own.has("observed") != at(clause.pieces, remark.first - 1).has("negation")
    nodes = list(nodes_in_the_role(roles.pop(), remark, around))
    return not nodes or any((node in around.observed) == is_observed for node in nodes)


def nodes_in_the_role(role: str, remark: Remark, around: Surroundings) -> Iterator[str]:
    for trail in _trails_meant(remark, around):
        yield from (node for node in trail[1:-1] if role_on(trail, node, around.graph) == role)


def _has_a_loose_denial(remark: Remark) -> bool:
    return any_has(remark.before[:-1], "negation", "nothing")


def _may_be_of_other_evidence(remark: Remark, around: Surroundings) -> bool:
    sentence = around.sentence(remark.clause)
    has_a_cue = any(each.has(*_OF_OTHER_EVIDENCE, "marginally") or _is_restricted(each) for each in sentence)
    return around.changes_the_graph or has_a_cue


def _is_restricted(clause: Clause) -> bool:
    """As "only once W is seen" is, and "the only trail" is not."""
    from_only_on = list(itertools.dropwhile(lambda piece: not piece.has("only"), clause.pieces))
    return bool(from_only_on) and not any_has(from_only_on, "trail")


def _trails_meant(remark: Remark, around: Surroundings) -> list[Words]:
    """Those that are written out, or else those through the nodes that are named, or else all.

    They are looked for in its own clause if that has names, and otherwise in its sentence.
    """
    clauses = [remark.clause] if names_in(remark.clause.pieces) else around.sentence(remark.clause)
    pieces = [piece for clause in clauses for piece in clause.pieces]
    parts = [set(walk.nodes) for walk in walks(pieces) if len(walk.nodes) > 2]
    named = set(names_in(pieces))
    written = [trail for trail in around.trails if any(part <= set(trail) for part in parts)]
    through_a_name = [trail for trail in around.trails if not named.isdisjoint(trail[1:-1])]
    is_of_all = any_has(remark.lead, "every") or has_word(pieces, "the-rest")
    is_of_several = sum(bool(role_named_by(piece)) for piece in pieces) > 1
    return around.trails if is_of_all else written or (not is_of_several and through_a_name) or around.trails


def _named_so_far(remark: Remark, around: Surroundings) -> set[str]:
    clauses = (*around.text.before(remark.clause), remark.clause)
    return {name for clause in clauses for name in names_in(clause.pieces)}


def _is_open(trail: Words, around: Surroundings) -> bool:
    return all(_passes(trail, node, around) for node in trail[1:-1])


def _passes(trail: Words, node: str, around: Surroundings) -> bool:
    if role_on(trail, node, around.graph) == "collider":
        return node in around.graph.ancestry(around.observed)
    return node not in around.observed
