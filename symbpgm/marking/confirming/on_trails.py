"""Remarks beside a separation that do not write out their trail or name their node, as "both are blocked" does.

Each is confirmed if it is true of some trail, or of some node, that its sentence may mean.
"""

import itertools
from collections.abc import Sequence

from symbpgm.marking.confirming.references import reference_of
from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.marking.reasons.trails import role_on
from symbpgm.notation.names import Words
from symbpgm.reading.arguments import role_named_by
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import any_has, is_word
from symbpgm.reading.remarks import Remark, has_word, names_in, outside_walks
from symbpgm.reading.roles import blockers_in
from symbpgm.reading.walks import walks

_LONGEST_BARE_SUBJECT = 2
# With such a word, a clause may tell what would be so under other evidence.
_OF_OTHER_EVIDENCE = ("supposition", "conditioning", "concession", "always", "never", "removal", "marginally")


def is_true_of_its_trails(remark: Remark, around: Surroundings) -> bool:
    """That they are open or blocked, as a whole or at a node. One that is written out has been judged with the reason."""
    is_denied = _is_denied(remark)
    if is_denied is None or _may_be_of_other_evidence(remark, around) or any(walks(remark.clause.pieces)):
        return True
    says_open = (remark.topic == "open") != is_denied
    trails, is_of_each = reference_of(remark, around)
    as_a_whole = [_is_open(trail, around) == says_open for trail in trails]
    if is_of_each and not has_word(remark.lead, "part-of-a-trail"):
        return all(as_a_whole)
    named = _named_so_far(remark, around)
    at_a_node = (_passes(trail, node, around) == says_open for trail in trails for node in trail[1:-1] if node in named)
    return not trails or any(as_a_whole) or any(at_a_node)


def is_played_on_its_trails(remark: Remark, nodes: Sequence[str], around: Surroundings) -> bool:
    """Whether one of those nodes has the role. After "both", one has it on each trail."""
    trails, is_of_each = reference_of(remark, around)
    found = [any(node in nodes for node in _in_the_role(remark.topic, trail, around)) for trail in trails]
    return all(found) if is_of_each and has_word(remark.lead, "both", "of-both") else any(found)


def is_observed_as_it_says(remark: Remark, around: Surroundings) -> bool:
    """As in "neither S nor R is observed", and "the common cause is not observed"."""
    own = remark.clause.pieces[remark.first]
    is_denied = _is_denied(remark)
    if is_denied is None or not own.has("observed", "unobserved") or _may_be_of_other_evidence(remark, around):
        return True
    says_observed = own.has("observed") != is_denied
    if has_word(remark.lead, "neither"):
        denied_on = list(itertools.dropwhile(lambda piece: not is_word(piece, "neither"), remark.lead))
        named = names_in(outside_walks(denied_on))
        is_of_the_last_two = len(denied_on) == len(remark.lead) <= _LONGEST_BARE_SUBJECT
        nodes = named or (_blockers_named_before(remark, around) if is_of_the_last_two else [])
        return all((node in around.observed) == says_observed for node in nodes)
    role = _the_one_role_in(remark.clause)
    trails, _ = reference_of(remark, around)
    nodes = [node for trail in trails for node in _in_the_role(role, trail, around)] if role else []
    return not nodes or any((node in around.observed) == says_observed for node in nodes)


def _the_one_role_in(clause: Clause) -> str | None:
    """Where the clause names no node, and speaks of no relative of one."""
    roles = {role for piece in clause.pieces if (role := role_named_by(piece))}
    is_of_another_node = names_in(outside_walks(clause.pieces)) or clause.has("descendant", "member")
    return roles.pop() if len(roles) == 1 and not is_of_another_node else None


def _blockers_named_before(remark: Remark, around: Surroundings) -> list[str]:
    return [name for clause in around.clauses_before(remark.clause)[-1:] for name in blockers_in(clause.pieces)]


def _in_the_role(role: str, trail: Words, around: Surroundings) -> list[str]:
    return [node for node in trail[1:-1] if role_on(trail, node, around.graph) == role]


def _is_denied(remark: Remark) -> bool | None:
    """None where the reach of a denial cannot be told. "Neither … nor" is one denial, and an opening "no" is none."""
    lead = [piece for piece in remark.lead if not is_word(piece, "nor")]
    denials = [place for place, piece in enumerate(lead) if piece.has("negation", "nothing")]
    if len(denials) > 1 and lead[0].has("no") and remark.lead[0] is remark.clause.pieces[0]:
        denials.pop(0)
    if not denials:
        return remark.is_denied
    (place, *others) = denials
    is_plain = place == len(lead) - 1 or is_word(lead[place], "neither")
    return True if is_plain and not others else None


def _may_be_of_other_evidence(remark: Remark, around: Surroundings) -> bool:
    sentence = around.sentence(remark.clause)
    has_a_cue = any(each.has(*_OF_OTHER_EVIDENCE) or _is_restricted(each) for each in sentence)
    return around.changes_the_graph or has_a_cue


def _is_restricted(clause: Clause) -> bool:
    """As "only once W is seen" is, and "the only trail" is not."""
    from_only_on = list(itertools.dropwhile(lambda piece: not piece.has("only"), clause.pieces))
    return bool(from_only_on) and not any_has(from_only_on, "trail")


def _named_so_far(remark: Remark, around: Surroundings) -> set[str]:
    clauses = (*around.text.before(remark.clause), remark.clause)
    return {name for clause in clauses for name in names_in(clause.pieces)}


def _is_open(trail: Words, around: Surroundings) -> bool:
    return all(_passes(trail, node, around) for node in trail[1:-1])


def _passes(trail: Words, node: str, around: Surroundings) -> bool:
    if role_on(trail, node, around.graph) == "collider":
        return node in around.graph.ancestry(around.observed)
    return node not in around.observed
