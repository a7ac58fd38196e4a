"""Reasons about the front-door criterion: its three conditions for yes, and a trail that breaks one for no."""

import itertools
from collections.abc import Sequence

from symbpgm.graphs.separation import Separation
from symbpgm.marking.reasons.argument import Argument
from symbpgm.marking.reasons.criteria import DOORS
from symbpgm.notation import facts
from symbpgm.notation.names import Words
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Piece, any_has, written
from symbpgm.reading.remarks import has_word, names_in, outside_walks, statements_in
from symbpgm.reading.roles import blockers_in
from symbpgm.reading.walks import BOTH_WAYS, Walk, walk_node
from symbpgm.support.wording import say


def judge_front_door(argument: Argument, clauses: Sequence[Clause], sets: Separation) -> None:
    trails = []
    for passage in argument.passages:
        if passage.walk is None or passage.is_listed:
            continue
        if trail := _as_a_trail(passage.walk, argument):
            trails += [trail, trail[::-1]]
        else:
            argument.doubts.append(say("is-no-trail", trail=walk_node(passage.walk)))
    if not argument.says_yes:
        argument.steps = [any(_breaks_a_condition(trail, sets, argument) for trail in trails)]
        return
    asserted = [clause for clause in clauses if clause.polarity == "asserted"]
    statements: list[Sequence[Piece]] = [clause.pieces for clause in _with_their_asides(asserted)]
    statements += [statement for clause in asserted for statement in statements_in(clause)]
    if any(_says_the_back_door_is_shut(clause.pieces, sets) for clause in clauses):
        argument.doubts.append(say("remark-in-doubt"))
    conditions = (_says_all_paths_pass, _says_the_first_half_is_clear, _says_the_cause_blocks_the_second)
    argument.steps = [any(says(pieces, sets) for pieces in statements) for says in conditions]


def _with_their_asides(clauses: Sequence[Clause]) -> list[Clause]:
    """Each clause, and each whole sentence, since a trail may stand between commas."""
    sentences = (list(group) for _, group in itertools.groupby(clauses, lambda clause: clause.sentence))
    whole = (
        Clause(first.segment, first.sentence, pieces=[piece for each in (first, *rest) for piece in each.pieces])
        for first, *rest in sentences
    )
    return [*clauses, *whole]


def _as_a_trail(walk: Walk, argument: Argument) -> Words | None:
    """With the hidden cause of each ↔ put in. None if the graph lacks a link, or has it the other way."""
    graph = argument.context.graph
    nodes = [walk.nodes[0]]
    for link, sign, node in zip(walk.links, walk.signs, walk.nodes[1:], strict=True):
        if sign in BOTH_WAYS:
            hidden = sorted(graph.parents[link.tail] & graph.parents[link.head] & set(argument.model.latent))
            if not hidden:
                return None
            nodes.append(hidden[0])
        elif link.head not in (graph.children if link.directed else graph.neighbours)[link.tail]:
            return None
        nodes.append(node)
    return tuple(nodes) if len(set(nodes)) == len(nodes) else None


def _breaks_a_condition(trail: Words, sets: Separation, argument: Argument) -> bool:
    """It is a directed path around the set, or an open back door into the set or out of it."""
    causes, effects, between = sets
    graph = argument.context.graph
    start, end = trail[0], trail[-1]
    if all(after in graph.children[before] for before, after in itertools.pairwise(trail)):
        return start in causes and end in effects and set(trail).isdisjoint(between)
    if trail[1] not in graph.parents[start]:
        return False
    if start in causes and end in between:
        return argument.holds(facts.OpenTrail(trail, ()))
    return start in between and end in effects and argument.holds(facts.OpenTrail(trail, causes))


def _is_of_a_back_door(pieces: Sequence[Piece]) -> bool:
    return DOORS["back"].search(written(pieces)) is not None


def _says_the_back_door_is_shut(pieces: Sequence[Piece], sets: Separation) -> bool:
    """As "M blocks the back-door path from X to Y" does, which is the other criterion."""
    ends = names_in(outside_walks(pieces))[-2:]
    is_shut = any_has(pieces, "blocked") != any_has(pieces, "negation")
    return (
        _is_of_a_back_door(pieces)
        and is_shut
        and ends == [*sets.left, *sets.right]
        and set(blockers_in(pieces)) != set(sets.left)
    )


def _says_all_paths_pass(pieces: Sequence[Piece], sets: Separation) -> bool:
    says_so = has_word(pieces, "intercepting") or (any_has(pieces, "every") and any_has(pieces, "trail"))
    is_of_the_set = set(sets.given) <= set(names_in(outside_walks(pieces)))
    return says_so and is_of_the_set and not _is_of_a_back_door(pieces) and not any_has(pieces, "negation")


def _says_the_first_half_is_clear(pieces: Sequence[Piece], sets: Separation) -> bool:
    """As "there is no open back-door path from X to M" does."""
    is_clear = any_has(pieces, "blocked") != any_has(pieces, "negation")
    blockers = set(blockers_in(pieces))
    ends = set(names_in(outside_walks(pieces))) - blockers
    is_blocked_by_an_end = not blockers.isdisjoint((*sets.left, *sets.given))
    return _is_of_a_back_door(pieces) and is_clear and ends == {*sets.left, *sets.given} and not is_blocked_by_an_end


def _says_the_cause_blocks_the_second(pieces: Sequence[Piece], sets: Separation) -> bool:
    """As "X blocks every back-door path from M to Y" does."""
    is_blocked = any_has(pieces, "blocked") and not any_has(pieces, "negation")
    names_all = set(names_in(pieces)) >= {*sets.left, *sets.right, *sets.given}
    blockers = set(blockers_in(pieces))
    return _is_of_a_back_door(pieces) and is_blocked and names_all and blockers == set(sets.left)
