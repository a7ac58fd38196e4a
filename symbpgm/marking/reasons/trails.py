"""Whether what a passage says of a trail and its nodes is true of the graph."""

import itertools
from collections.abc import Sequence

from symbpgm.graphs.separation import Separation
from symbpgm.marking.reasons.argument import Argument
from symbpgm.notation import facts
from symbpgm.notation.edges import Link
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Row, Var
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.reading.arguments import ROLES, Passage
from symbpgm.reading.descriptions import descriptions_in
from symbpgm.reading.pieces import any_has, at
from symbpgm.reading.remarks import has_word
from symbpgm.reading.roles import RoleClaim, blockers_in, observations_in, roles_in
from symbpgm.reading.walks import FORWARD, Walk, walk_node
from symbpgm.support.wording import Text, say

_ROLE_BY_ARROWS_IN = ("fork", "chain", "collider")


def check_passage(passage: Passage, statement: Separation, trails: Sequence[Words], argument: Argument) -> Words | None:
    """Records each false thing that it says of edges, roles, evidence and blocking.

    `trails` are all those between the two sides. Returns the passage's own, if it is one between them.
    """
    walk = passage.walk
    trail = walk.nodes if walk and _check_walk(passage, walk, argument) else None
    if walk and (_turns_back(passage, statement) or _denies_a_true_trail(passage, trails)):
        argument.doubts.append(say("remark-in-doubt"))
    _check_roles(passage, trail, trails, argument)
    # "They are only independent given C" is of other evidence, and is checked as a remark.
    is_of_other_evidence = passage.has("only") and passage.has("independent") and not argument.says_yes
    for node, is_observed in () if is_of_other_evidence else observations_in(passage.pieces):
        if is_observed != (node in statement.given):
            why = say("is-not-observed" if is_observed else "is-observed", node=Var(node))
            if passage.has("addition"):  # "it breaks as soon as W is also given"
                argument.doubts.append(why)
            else:
                argument.fault(passage, why)
    if not is_of_other_evidence:
        _check_descriptions(passage, trail, statement, trails, argument)
    if walk is None or trail is None:
        return None
    if len(trail) > 2:
        _check_blocking(passage, walk, statement, argument)
    return trail if joins_the_sides(trail, statement) else None


def _turns_back(passage: Passage, statement: Separation) -> bool:
    """As B → A ← B does. A ball that bounces at an observed node still comes to the other side."""
    nodes = passage.nodes
    return not passage.is_listed and len(set(nodes)) < len(nodes) and not joins_the_sides(nodes, statement)


def _denies_a_true_trail(passage: Passage, trails: Sequence[Words]) -> bool:
    """As "the trail is not B → A ← E" does."""
    is_a_trail = passage.nodes in trails or passage.nodes[::-1] in trails
    return is_a_trail and any_has(passage.before[-1:], "negation") and not passage.has("open", "blocked")


def joins_the_sides(trail: Words, statement: Separation) -> bool:
    ends = {trail[0], trail[-1]}
    return not ends.isdisjoint(statement.left) and not ends.isdisjoint(statement.right)


def blockers_of(trail: Words, given: Words, argument: Argument) -> set[str]:
    """The inner nodes at which the trail is blocked."""
    graph = argument.context.graph
    inner = trail[1:-1]
    return {
        node for node in inner if argument.holds(facts.BlockedTrail(trail, given, node, role_on(trail, node, graph)))
    }


def denies_any_trail(passage: Passage) -> bool:
    """As in "there is no trail", with no word that it means an open one, or one that avoids something."""
    pairs = itertools.pairwise(passage.pieces)
    is_denied = any(first.has("negation") and second.has("trail") for first, second in pairs)
    says_more = passage.has("open", "blocked", "observed", "conditioning", "removal", "moral", "except", *ROLES)
    return is_denied and not says_more and len(passage.names) <= 2


def role_on(trail: Sequence[str], node: str, graph: PlainGraph) -> str:
    if not graph.directed:
        return "node"
    place = trail.index(node)
    arrows_in = len(graph.parents[node] & {trail[place - 1], trail[place + 1]})
    return _ROLE_BY_ARROWS_IN[arrows_in]


def _check_walk(passage: Passage, walk: Walk, argument: Argument) -> bool:
    """Whether the walk is a trail of the graph. One that leaves its edges is a fault, unless it is denied."""
    if passage.is_denied and not passage.has("open", "blocked"):
        return False
    missing = [link for link in walk.links if link.head not in argument.context.graph.neighbours[link.tail]]
    is_a_trail = not missing and len(set(walk.nodes)) == len(walk.nodes)
    if passage.is_listed or any_has(passage.clause, "supposition"):
        return is_a_trail and passage.has("trail")
    if missing:
        _check_missing_edge(passage, missing, argument)
    else:
        check_arrows(passage, walk, argument)
    return is_a_trail


def _check_missing_edge(passage: Passage, missing: Sequence[Link], argument: Argument) -> None:
    """A bare "A–B" may only name a pair, and the moral graph has edges that the model lacks."""
    (link, *_) = missing
    claims_an_edge = len(passage.nodes) > 2 or passage.has("edge") or link.directed
    why = say("no-such-edge", a=Var(link.tail), b=Var(link.head))
    moral = argument.context.graph.moral
    is_of_the_moral_graph = all(each.head in moral.neighbours[each.tail] and not each.directed for each in missing)
    if passage.is_denied or (is_of_the_moral_graph and argument.has("moral", "joining")):
        return
    if argument.has("moral") and (claims_an_edge or passage.has("joining")):
        argument.doubts.append(why)
    elif claims_an_edge:
        argument.fault(passage, why)


def check_arrows(passage: Passage, walk: Walk, argument: Argument) -> None:
    graph = argument.context.graph
    if not graph.directed:
        return
    against = [link for link in walk.links if link.directed and link.head not in graph.children[link.tail]]
    if not against:
        return
    why = say("arrow-reversed", edge=Row((Var(against[0].tail), "→", Var(against[0].head))))
    # Arrows that all point one way may only show the way that the trail is walked.
    if all(sign in FORWARD for sign in walk.signs):
        argument.doubts.append(why)
    else:
        argument.fault(passage, why)


def _check_roles(passage: Passage, own: Words | None, trails: Sequence[Words], argument: Argument) -> None:
    """A node's role is judged on the passage's own trail, or else on all the trails through it."""
    graph = argument.context.graph
    claims = list(roles_in(passage.pieces))
    if not graph.directed:
        if any(claim.role == "collider" and not claim.is_denied for claim in claims):
            argument.doubts.append(say("no-colliders-here"))
        return
    if own and passage.shape:
        claims.append(RoleClaim(own[1], passage.shape))
    if own and len(own) == 3 and passage.is_said_not_to_be(role_on(own, own[1], graph)):
        argument.doubts.append(say("remark-in-doubt"))
    for claim in claims:
        if not _is_false(claim, _through(claim.node, own, trails), graph):
            continue
        if _may_be_of_another_trail(claim, passage, trails, argument):
            argument.doubts.append(_why_not(claim))
        else:
            argument.fault(passage, _why_not(claim))


def _may_be_of_another_trail(claim: RoleClaim, passage: Passage, trails: Sequence[Words], argument: Argument) -> bool:
    """As in "A is a collider for B and E, but here it is a chain"."""
    on_the_trails = {node for trail in trails for node in trail}
    neighbours = argument.context.graph.neighbours[claim.node]
    names_another_neighbour = bool(neighbours & {*passage.names, *passage.nodes} - on_the_trails)
    is_set_apart = names_another_neighbour or argument.has("contrast", "concession")
    return is_set_apart and not _is_false(claim._replace(is_denied=False), [], argument.context.graph)


def _through(node: str, own: Words | None, trails: Sequence[Words]) -> list[Words]:
    return [own] if own and node in own[1:-1] else [trail for trail in trails if node in trail[1:-1]]


def _why_not(claim: RoleClaim) -> Text:
    key = "role-is" if claim.is_denied else "role-is-not"
    return say(key, node=Var(claim.node), role=say(f"role-{claim.role}"))


def _check_descriptions(
    passage: Passage, own: Words | None, statement: Separation, trails: Sequence[Words], argument: Argument
) -> None:
    """Their nodes are found loosely, so a false one is only doubted."""
    graph = argument.context.graph
    for described, kind, is_denied in descriptions_in(passage):
        for node in [described] if described else (own or ())[1:-1]:
            claim = RoleClaim(node, kind, is_denied)
            if kind == "observed" and is_denied == (node in statement.given):
                argument.doubts.append(say("is-observed" if is_denied else "is-not-observed", node=Var(node)))
            elif kind != "observed" and graph.directed and _is_false(claim, _through(node, own, trails), graph):
                argument.doubts.append(_why_not(claim))


def _is_false(claim: RoleClaim, through: Sequence[Words], graph: PlainGraph) -> bool:
    """Whether it is false of each of those trails. With none, whether the node cannot play that role at all."""
    meant = {"chain", "fork"} if claim.role == "non-collider" else {claim.role}
    played = {role_on(trail, claim.node, graph) for trail in through}
    if claim.is_denied:
        return bool(played) and played <= meant
    return meant.isdisjoint(played or _possible_roles(claim.node, graph))


def _possible_roles(node: str, graph: PlainGraph) -> set[str]:
    roles = {"chain"}
    if len(graph.parents[node]) > 1:
        roles.add("collider")
    if len(graph.children[node]) > 1:
        roles.add("fork")
    return roles


def _has_a_loose_denial(passage: Passage) -> bool:
    """As in "neither … nor … is active", or "the first is blocked, but this is not". Its reach cannot be told."""
    words = [piece for piece in passage.clause if not piece.has("no")]
    return any(
        piece.has("negation") and not at(words, place + 1).has("open", "blocked") for place, piece in enumerate(words)
    )


def _speaks_of_another_trail(passage: Passage) -> bool:
    """As "only one is blocked" and "nothing blocks the other" do. "The only trail" is the passage's own."""
    counts_them = any(
        first.has("only") and not second.has("trail") for first, second in itertools.pairwise(passage.after)
    )
    runs_on_from_a_no = any_has(passage.clause[:1], "no") and any_has(passage.clause[:1], "negation")
    refers_to_another = has_word(passage.after, "the-other-trail", "the-former", "the-latter")
    return counts_them or runs_on_from_a_no or refers_to_another or passage.has("nothing")


def _check_blocking(passage: Passage, walk: Walk, statement: Separation, argument: Argument) -> None:
    """Whether the trail is open or blocked as the passage says, and blocked where it says."""
    blockers = blockers_of(walk.nodes, statement.given, argument)
    is_open = not blockers
    says_open = passage.is_open
    if says_open is None:
        return
    if says_open != is_open and joins_the_sides(walk.nodes, statement):
        key = "trail-is-not-open" if says_open else "trail-is-not-blocked"
        # "You can get there by this trail, and B cuts it."
        is_blocked_after_all = says_open and argument.says_yes and argument.has("blocked")
        may_be_of_another = argument.has_nor or _has_a_loose_denial(passage) or _speaks_of_another_trail(passage)
        if may_be_of_another or passage.has("concession") or is_blocked_after_all:
            argument.doubts.append(say(key, trail=walk_node(walk)))
        else:
            argument.fault(passage, say(key, trail=walk_node(walk)))
    elif not says_open:
        if is_open:  # a part of a trail
            argument.doubts.append(say("trail-is-not-blocked", trail=walk_node(walk)))
        passable = set(walk.nodes[1:-1]) - blockers
        named = set(blockers_in(passage.clause))
        if named and named.isdisjoint(walk.nodes) and joins_the_sides(walk.nodes, statement):
            argument.doubts.append(say("does-not-block", node=Var(min(named)), trail=walk_node(walk)))
        for node in sorted(set(blockers_in(passage.pieces)) & passable):
            argument.fault(passage, say("does-not-block", node=Var(node), trail=walk_node(walk)))
