"""Reasons for and against a separation: one open trail, or every trail with its blocker."""

import itertools
from collections.abc import Sequence

from symbpgm.graphs.separation import Separation
from symbpgm.marking.reasons.argument import Argument
from symbpgm.notation import facts, tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Var
from symbpgm.proof.plain_graph import closure
from symbpgm.reading.arguments import ROLES, Passage, blockers_in, observations_in, roles_in
from symbpgm.reading.lists import FORWARD, Walk
from symbpgm.support.wording import say


def walk_node(walk: Walk) -> tree.Row:
    signs = ("→" if sign in FORWARD else "←" if "<" in sign or sign == "←" else "—" for sign in walk.signs)
    return tree.Row(
        (
            Var(walk.nodes[0]),
            *(part for sign, name in zip(signs, walk.nodes[1:], strict=True) for part in (sign, Var(name))),
        )
    )


def _role(trail: Sequence[str], node: str, argument: Argument) -> str:
    graph = argument.context.graph
    place = trail.index(node)
    arrows_in = len(graph.parents[node] & {trail[place - 1], trail[place + 1]})
    return ("fork", "chain", "collider")[arrows_in] if graph.directed else "node"


def _blockers(trail: Words, given: Words, argument: Argument) -> set[str]:
    return {
        node
        for node in trail[1:-1]
        if argument.holds(facts.BlockedTrail(trail, given, node, _role(trail, node, argument)))
    }


def _is_a_trail(passage: Passage, argument: Argument) -> bool:
    """Whether its walk follows edges of the graph. One that does not is a fault, unless it is denied."""
    walk, graph = passage.walk, argument.context.graph
    if walk is None or (passage.is_denied and not passage.has("open", "blocked")):
        return False
    missing = [link for link in walk.links if link.head not in graph.neighbours[link.tail]]
    if passage.is_listed or any(piece.has("supposition") for piece in passage.clause):
        return not missing and passage.has("trail") and len(set(walk.nodes)) == len(walk.nodes)
    if (
        missing
        and (len(walk.nodes) > 2 or passage.has("edge") or missing[0].directed)
        and not passage.is_denied
        and not argument.has("moral")
    ):
        argument.fault(passage, say("no-such-edge", a=Var(missing[0].tail), b=Var(missing[0].head)))
    if missing:
        return False
    against = [
        link for link in walk.links if graph.directed and link.directed and link.head not in graph.children[link.tail]
    ]
    if against:
        # Arrows that all point one way may only show the way that the trail is walked.
        why = say("arrow-reversed", edge=tree.Row((Var(against[0].tail), "→", Var(against[0].head))))
        if all(sign in FORWARD for sign in walk.signs):
            argument.doubts.append(why)
        else:
            argument.fault(passage, why)
    return len(set(walk.nodes)) == len(walk.nodes)


def _check_roles(passage: Passage, own: Words | None, trails: Sequence[Words], argument: Argument) -> None:
    graph = argument.context.graph
    of_its_shape = [(own[1], passage.shape, False)] if own and passage.shape else []
    for node, role, is_denied in [*roles_in(passage.pieces), *of_its_shape]:
        through = [own] if own and node in own[1:-1] else [trail for trail in trails if node in trail[1:-1]]
        roles = {_role(trail, node, argument) for trail in through}
        if not through:
            counts = {"collider": len(graph.parents[node]) > 1, "fork": len(graph.children[node]) > 1}
            roles = {each for each in ("collider", "fork", "chain") if counts.get(each, True)}
        meant = {"chain", "fork"} if role == "non-collider" else {role}
        is_false = roles <= meant and bool(through) if is_denied else not roles & meant
        if graph.directed and is_false:
            argument.fault(
                passage, say("role-is" if is_denied else "role-is-not", node=Var(node), role=say(f"role-{role}"))
            )


def _check_passage(
    passage: Passage, statement: Separation, trails: Sequence[Words], argument: Argument
) -> Words | None:
    """Its trail, if it has one."""
    trail = passage.walk.nodes if passage.walk and _is_a_trail(passage, argument) else None
    _check_roles(passage, trail, trails, argument)
    for node, is_observed in observations_in(passage.pieces):
        if is_observed != (node in statement.given):
            argument.fault(passage, say("is-not-observed" if is_observed else "is-observed", node=Var(node)))
    joins_the_sides = trail is not None and _joins(trail, statement)
    if trail and passage.walk and len(trail) > 2:
        blockers = _blockers(trail, statement.given, argument)
        if passage.is_open is not None and passage.is_open == bool(blockers) and joins_the_sides:
            argument.fault(
                passage, say("trail-is-not-open" if blockers else "trail-is-not-blocked", trail=walk_node(passage.walk))
            )
        elif passage.is_open is False:
            for node in set(blockers_in(passage.pieces)) & set(trail[1:-1]) - blockers:
                argument.fault(passage, say("does-not-block", node=Var(node), trail=walk_node(passage.walk)))
    return trail if joins_the_sides else None


def _joins(trail: Words, statement: Separation) -> bool:
    ends = {trail[0], trail[-1]}
    return bool(ends & set(statement.left) and ends & set(statement.right))


def _denies_any_trail(passage: Passage) -> bool:
    """ "There is no trail", with no word that it means an open one, or one that avoids something."""
    pairs = itertools.pairwise(passage.pieces)
    is_denied = any(first.has("negation") and second.has("trail") for first, second in pairs)
    says_more = passage.has("open", "blocked", "observed", "conditioning", "removal", "moral", "except", *ROLES)
    return is_denied and not says_more and len(passage.names) <= 2


def judge_separation(argument: Argument, statement: Separation, trails: Sequence[Sequence[str]] | None) -> None:
    every = [tuple(trail) for trail in trails or ()]
    listed = [
        (passage, trail)
        for passage in argument.passages
        if (trail := _check_passage(passage, statement, every, argument))
    ]
    if (
        every
        and argument.says_yes
        and not argument.has("removal", "moral", "blocked")
        and any(map(_denies_any_trail, argument.passages))
    ):
        argument.doubts.append(say("there-is-a-trail"))
    if argument.says_yes:
        _judge_blocking(argument, statement, every if trails is not None else None, listed)
        return
    offered = [(passage, trail) for passage, trail in listed if passage.is_open is not False]
    is_shown = any(argument.holds(facts.OpenTrail(trail, statement.given)) for _, trail in offered)
    argument.steps = [is_shown or (not offered and _names_an_open_trail(argument, statement, every))]
    if offered and not is_shown and offered[0][0].walk:
        argument.lack = say("trail-is-not-open", trail=walk_node(offered[0][0].walk))


def _names_an_open_trail(argument: Argument, statement: Separation, trails: Sequence[Words]) -> bool:
    """As "the trail through W is open" does, or "A is a collider, and its descendant J is observed"."""
    sides = {*statement.left, *statement.right}
    open_trails = [trail for trail in trails if argument.holds(facts.OpenTrail(trail, statement.given))]
    for _, group in itertools.groupby(argument.passages, lambda passage: passage.line):
        passages = list(group)
        named = {
            name for passage in passages for name in (*passage.names, *(passage.walk.nodes if passage.walk else ()))
        } - sides
        says_why = any(passage.is_open or passage.has("open") for passage in passages)
        says_why |= any(passage.has(*ROLES, "trail") for passage in passages) and any(
            passage.has("observed", "unobserved", "conditioning") for passage in passages
        )
        for trail in open_trails if says_why else ():
            inner = set(trail[1:-1])
            is_the_only_way = sum(bool(named & inner <= set(other)) for other in trails) == 1
            if named & inner and (inner <= named or is_the_only_way):
                return True
    return False


def _judge_blocking(
    argument: Argument, statement: Separation, trails: Sequence[Words] | None, listed: Sequence[tuple[Passage, Words]]
) -> None:
    if _argues_from_the_whole_graph(argument, statement, trails):
        argument.steps = [True]
        return
    if trails is None:
        return
    written = {trail for _, each in listed for trail in (each, each[::-1])}
    named = {name for passage in argument.passages for name in passage.names}
    named |= {
        name for passage in argument.passages if passage.walk and passage.is_listed for name in passage.walk.nodes
    }
    # With no arrows, there is only one way in which a node can block.
    says_why = argument.has("blocked", "observed", "unobserved", "conditioning", *ROLES)
    says_why |= not argument.context.graph.directed and bool(named & set(statement.given))
    speaks_of_trails = argument.has("trail", "blocked", *ROLES)
    covers_the_unlisted = speaks_of_trails and (argument.has("every") or not listed)
    for trail in trails:
        blockers = _blockers(trail, statement.given, argument)
        # A trail with one inner node names its blocker by itself.
        has_its_blocker = says_why and bool(blockers & named or (trail in written and len(trail) == 3))
        has_a_part_listed = any(
            passage.walk
            and set(passage.walk.nodes[1:-1]) & blockers
            and set(passage.walk.nodes) <= set(trail)
            and not _joins(passage.walk.nodes, statement)
            for passage in argument.passages
        )
        argument.steps.append(
            (has_its_blocker and (trail in written or covers_the_unlisted))
            or (says_why and has_a_part_listed and covers_the_unlisted)
        )
    is_unmentioned = [
        trail for trail in trails if trail not in written and not _blockers(trail, statement.given, argument) & named
    ]
    leaves_some_out = is_unmentioned or (listed and any(trail not in written for trail in trails))
    if leaves_some_out and any(argument.steps) and not argument.has("every", "blanket", "local-markov", "moral"):
        argument.lack = say("trails-missing")


def _argues_from_the_whole_graph(argument: Argument, statement: Separation, trails: Sequence[Words] | None) -> bool:
    """By a blanket, the local Markov property, the moral graph, or removing the observed nodes."""
    graph = argument.context.graph
    given = set(statement.given)
    ends = [(statement.left, statement.right), (statement.right, statement.left)]
    is_cut = argument.has("blocked") or any(
        passage.has("negation") and passage.has("trail", "joining") for passage in argument.passages
    )
    if (argument.has("blanket") or (not graph.directed and argument.has("member", "local-markov"))) and any(
        {other for node in side for other in graph.moral.neighbours[node]} - set(side) <= given for side, _ in ends
    ):
        return True
    if argument.has("local-markov") and graph.directed:
        for side, other in ends:
            descendants = closure(side, graph.children)
            parents = {parent for node in side for parent in graph.parents[node]} - set(side)
            if parents <= given and descendants.isdisjoint([*other, *given]):
                return True
    if trails is not None and not trails:
        return is_cut
    is_flat = argument.has("moral") or (not graph.directed and argument.has("removal"))
    return is_flat and (
        is_cut or any(passage.has("removal") and passage.has("separated") for passage in argument.passages)
    )
