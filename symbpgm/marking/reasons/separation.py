"""Reasons for and against a separation: one open trail, or every trail with its blocker."""

import itertools
from collections.abc import Sequence

from symbpgm.graphs.separation import Separation
from symbpgm.marking.reasons.argument import Argument
from symbpgm.marking.reasons.trails import blockers_of, check_passage, denies_any_trail, joins_the_sides, role_on
from symbpgm.notation import facts
from symbpgm.notation.names import Words
from symbpgm.proof.plain_graph import PlainGraph, closure
from symbpgm.reading.arguments import ROLES, Passage, clauses_in
from symbpgm.reading.parties import last_list, listed_after
from symbpgm.reading.pieces import Mention, Piece, any_has, is_word, partners
from symbpgm.reading.remarks import has_word, names_in
from symbpgm.reading.walks import walk_node
from symbpgm.support.wording import say

Listed = Sequence[tuple[Passage, Words]]
"""The passages that write out a trail between the two sides, each with that trail."""


def judge_separation(argument: Argument, statement: Separation, trails: Sequence[Sequence[str]] | None) -> None:
    """Checks each passage, and then whether together they suffice.

    A no needs one open trail. A yes needs a blocker on every trail, or an argument from the whole graph.
    `trails` are all those between the two sides, or None where there are too many.
    """
    every = [tuple(trail) for trail in trails or ()]
    listed = []
    for passage in argument.passages:
        trail = check_passage(passage, statement, every, argument)
        if trail:
            listed.append((passage, trail))
    if len(every) == 1 and any(_contradicts_the_answer(each, argument) for each in argument.passages):
        argument.doubts.append(say("remark-in-doubt"))
    if any(_misstates_the_ancestors(each, statement, argument.context.graph) for each in argument.passages):
        argument.doubts.append(say("remark-in-doubt"))
    if not argument.says_yes:
        _judge_open_trail(argument, statement, every, listed)
        return
    may_mean_open_trails = argument.has("removal", "moral", "blocked")
    if every and not may_mean_open_trails and any(map(denies_any_trail, argument.passages)):
        argument.doubts.append(say("there-is-a-trail"))
    if every and not argument.has("removal", "moral", "observed", "conditioning") and _speaks_of_components(argument):
        argument.doubts.append(say("there-is-a-trail"))
    for passage in argument.passages:
        _check_what_suffices(passage, statement, argument)
        _check_what_is_removed(passage, statement, argument)
        if _marries_the_two_sides(passage, statement) or _moralizes_too_much(passage, statement, argument):
            argument.doubts.append(say("remark-in-doubt"))
    is_disconnected = trails is not None and not trails
    if _argues_from_the_whole_graph(argument, statement, is_disconnected):
        argument.steps = [True]
    elif trails is not None:
        _judge_blocking(argument, statement, every, listed)


def _misstates_the_ancestors(passage: Passage, statement: Separation, graph: PlainGraph) -> bool:
    """As "the ancestral graph is B, E, A, M" may, or "then delete A", where A is not observed."""
    in_the_question = {name for part in statement for name in part}
    for clause in clauses_in(passage.pieces) if graph.directed else ():
        if not has_word(clause, "ancestral") or any_has(clause, "negation"):
            continue
        verb = next(
            (place for place, piece in enumerate(clause) if piece.has("copula") or is_word(piece, "owning")), None
        )
        predicate = itertools.dropwhile(lambda piece: piece.has("only"), clause[verb + 1 :] if verb is not None else ())
        listed = set(listed_after(list(predicate))) | set(passage.nodes if passage.is_listed and verb else ())
        if len(listed) > 2 and listed != graph.ancestry(in_the_question):
            return True
        removed = (listed_after(clause[place + 1 :]) for place, piece in enumerate(clause) if piece.has("removal"))
        may_go = {*statement.given, *(set(graph.nodes) - graph.ancestry(in_the_question))}
        if not all(may_go.issuperset(names) for names in removed):
            return True
    return False


def _contradicts_the_answer(passage: Passage, argument: Argument) -> bool:
    """As "the trail is open" does beside a yes, where there is only one trail."""
    if passage.walk or passage.has("supposition", "conditioning", "contrast", "negation", "concession"):
        return False
    triples = zip(passage.pieces, passage.pieces[1:], passage.pieces[2:], strict=False)
    said = (state for noun, verb, state in triples if noun.has("trail") and verb.has("copula"))
    return any(state.has("open" if argument.says_yes else "blocked") for state in said)


def _speaks_of_components(argument: Argument) -> bool:
    return any(is_word(piece, "components") for passage in argument.passages for piece in passage.pieces)


def _check_what_suffices(passage: Passage, statement: Separation, argument: Argument) -> None:
    """As in "B alone cuts every path"."""
    if not (passage.has("blocked") and passage.has("every")) and not passage.has("separated"):
        return
    for name, following in itertools.pairwise(passage.pieces):
        if not isinstance(name, Mention) or not is_word(following, "alone") or name.variable not in statement.given:
            continue
        if not argument.context.graph.separates(statement.left, statement.right, [name.variable]):
            argument.doubts.append(say("trails-missing"))


def _check_what_is_removed(passage: Passage, statement: Separation, argument: Argument) -> None:
    """With no arrows, "delete B and D" must name the evidence, or enough of it."""
    graph = argument.context.graph
    for place, piece in enumerate(passage.pieces if not graph.directed else ()):
        removed = listed_after(passage.pieces[place + 1 :]) if piece.has("removal") else []
        if not removed:
            continue
        separates = set(removed) <= set(statement.given) and graph.separates(statement.left, statement.right, removed)
        if not separates or not _are_the_parts_left(passage.pieces[place + 1 :], removed, graph):
            argument.doubts.append(say("remark-in-doubt"))


def _are_the_parts_left(pieces: Sequence[Piece], removed: Sequence[str], graph: PlainGraph) -> bool:
    """Whether each set that is listed is one of the parts into which the graph then falls."""
    listed = (set(names_in(pieces[start:end])) for start, end in partners(pieces).items() if pieces[start].is_sign("{"))
    kept = {node: graph.neighbours[node] - set(removed) for node in graph.nodes}
    return all(part == closure([min(part)], kept) for part in listed if part and part.isdisjoint(removed))


def _marries_the_two_sides(passage: Passage, statement: Separation) -> bool:
    """Nothing separates two nodes that are married."""
    sides = [set(statement.left), set(statement.right)]
    for clause in clauses_in(passage.pieces):
        before = list(itertools.takewhile(lambda piece: not is_word(piece, "married"), clause))
        couple = set(last_list(before))
        is_said = len(before) < len(clause) and not any_has(before, "negation", "supposition")
        if is_said and all(not side.isdisjoint(couple) for side in sides):
            return True
    return False


def _moralizes_too_much(passage: Passage, statement: Separation, argument: Argument) -> bool:
    """The moral graph of the whole network may join two sides that are separated in that of their ancestors."""
    is_of_the_whole = passage.has("moral") and has_word(passage.pieces, "the-whole-network")
    return is_of_the_whole and not passage.has("negation") and not argument.context.graph.moral.separates(*statement)


def _judge_open_trail(argument: Argument, statement: Separation, trails: Sequence[Words], listed: Listed) -> None:
    offered = [(passage, trail) for passage, trail in listed if passage.is_open is not False]
    is_by_moralizing = _joins_the_sides_by_moralizing(argument, statement)
    if is_by_moralizing or not offered:
        argument.steps = [is_by_moralizing or _names_an_open_trail(argument, statement, trails)]
        return
    is_shown = any(argument.holds(facts.OpenTrail(trail, statement.given)) for _, trail in offered)
    argument.steps = [is_shown]
    if any(_is_opened_by_nothing(trail, statement, argument) for _, trail in offered):
        argument.doubts.append(say("remark-in-doubt"))
    first_passage, _ = offered[0]
    if not is_shown and first_passage.walk:
        argument.lack = say("trail-is-not-open", trail=walk_node(first_passage.walk))


def _joins_the_sides_by_moralizing(argument: Argument, statement: Separation) -> bool:
    """Whether it moralizes the graph of the ancestors, and says that this puts an edge between the two sides."""
    graph = argument.context.graph
    ancestors = graph.ancestry([name for part in statement for name in part]) if graph.directed else set()
    sides = set(statement.left), set(statement.right)
    share_a_child = any(all(side & graph.parents[child] for side in sides) for child in ancestors)
    of_an_edge = (each for each in argument.passages if each.has("joining", "edge") and not _denies_its_edge(each))
    names_both = any(all(side & {*each.names, *each.nodes} for side in sides) for each in of_an_edge)
    is_of_the_ancestors = any(has_word(each.pieces, "ancestral") for each in argument.passages)
    gives_a_parent_as_the_cause = any(map(_blames_a_common_parent, argument.passages))
    return share_a_child and names_both and is_of_the_ancestors and not gives_a_parent_as_the_cause


def _blames_a_common_parent(passage: Passage) -> bool:
    return passage.has("same") and passage.has("parent-of") and not passage.has("child-of", "collider")


def _denies_its_edge(passage: Passage) -> bool:
    return passage.is_denied if passage.walk else passage.has("negation")


def _is_opened_by_nothing(trail: Words, statement: Separation, argument: Argument) -> bool:
    """Whether a collider on it is said to be unobserved, with no word of the descendant that opens it."""
    graph = argument.context.graph
    colliders = {node for node in trail[1:-1] if role_on(trail, node, graph) == "collider"} - set(statement.given)
    named = {name for passage in argument.passages for name in (*passage.names, *passage.nodes)}
    names_a_descendant = not named.isdisjoint(closure(colliders, graph.children) & set(statement.given))
    if names_a_descendant or argument.has("descendant", "child-of"):
        return False
    denying = (
        each for each in argument.passages if each.has("unobserved", "negation") and each.has("unobserved", "observed")
    )
    of_them = (
        each for each in denying if not colliders.isdisjoint(each.names) or not (each.names or each.has("never"))
    )
    return bool(colliders) and any(of_them)


def _names_an_open_trail(argument: Argument, statement: Separation, trails: Sequence[Words]) -> bool:
    """As "the trail through W is open" does, or "A is a collider, and its descendant J is observed"."""
    sides = {*statement.left, *statement.right}
    open_trails = [trail for trail in trails if argument.holds(facts.OpenTrail(trail, statement.given))]
    if walked := {node for passage in argument.passages if not passage.is_listed for node in passage.nodes}:
        open_trails = [trail for trail in open_trails if set(trail) <= walked]  # a part of one shows nothing
    for _, group in itertools.groupby(argument.passages, lambda passage: passage.line):
        line = list(group)
        named = {name for passage in line for name in (*passage.names, *passage.nodes)} - sides
        if _says_why_open(line) and any(_singles_out(named, trail, trails) for trail in open_trails):
            return True
    return False


def _says_why_open(line: Sequence[Passage]) -> bool:
    """By the word "open", or by speaking of both a trail and the evidence."""
    pieces = [piece for passage in line for piece in passage.pieces]
    if any_has(pieces, "open") or any(passage.is_open for passage in line):
        return True
    return any_has(pieces, *ROLES, "trail") and any_has(pieces, "observed", "unobserved", "conditioning")


def _singles_out(named: set[str], trail: Words, trails: Sequence[Words]) -> bool:
    """Whether the names are all the trail's inner nodes, or some that lie together on no other trail."""
    inner = set(trail[1:-1])
    on_it = named & inner
    if not on_it:
        return False
    return on_it == inner or sum(on_it <= set(other) for other in trails) == 1


def _judge_blocking(argument: Argument, statement: Separation, trails: Sequence[Words], listed: Listed) -> None:
    """One step for each trail: it is written out or covered by "every trail", and its blocker is named."""
    written = {either_way for _, trail in listed for either_way in (trail, trail[::-1])}
    named = {name for passage in argument.passages for name in passage.names}
    named |= {name for passage in argument.passages if passage.is_listed for name in passage.nodes}
    # With no arrows, there is only one way in which a node can block.
    is_self_evident = not argument.context.graph.directed and not named.isdisjoint(statement.given)
    says_why = is_self_evident or argument.has("blocked", "observed", "unobserved", "conditioning", *ROLES)
    speaks_of_trails = argument.has("blocked", *ROLES) or any(map(_names_a_trail, argument.passages))
    covers_the_unlisted = speaks_of_trails and (argument.has("every") or not listed)
    parts = [each.nodes for each in argument.passages if each.walk and not joins_the_sides(each.nodes, statement)]

    in_written = {node for trail in written for node in trail}
    leaves_some_out = False
    for trail in trails:
        blockers = blockers_of(trail, statement.given, argument)
        names_its_blocker = bool(blockers & named)
        is_shown_by_a_part = covers_the_unlisted and any(_is_blocked_part(part, trail, blockers) for part in parts)
        if trail in written:
            # A trail with one inner node names its blocker by itself.
            is_shown = names_its_blocker or len(trail) == 3
        else:
            is_shown = names_its_blocker and covers_the_unlisted
            if not names_its_blocker or (listed and blockers.isdisjoint(named - in_written)):
                leaves_some_out = True
        argument.steps.append(says_why and (is_shown or is_shown_by_a_part))
    may_speak_of_all = argument.has("every", "blanket", "local-markov", "moral")
    if leaves_some_out and any(argument.steps) and not may_speak_of_all:
        argument.lack = say("trails-missing")


def _names_a_trail(passage: Passage) -> bool:
    """ "Between" names none in "there is no edge between them"."""
    words = [piece for piece in passage.pieces if piece.has("trail")]
    is_of_an_edge = passage.has("edge") and all(piece.has("joining") for piece in words)
    return bool(words) and not is_of_an_edge


def _is_blocked_part(part: Words, trail: Words, blockers: set[str]) -> bool:
    """As B → A ← E is of a longer trail that is blocked at A."""
    return set(part) <= set(trail) and not blockers.isdisjoint(part[1:-1])


def _argues_from_the_whole_graph(argument: Argument, statement: Separation, is_disconnected: bool) -> bool:
    """By a blanket, the local Markov property, the moral graph, or removing the observed nodes."""
    graph = argument.context.graph
    given = set(statement.given)
    left, right = statement.left, statement.right
    # With no arrows, a node's neighbours are its blanket.
    cites_neighbours = not graph.directed and argument.has("member", "local-markov")
    cites_a_blanket = argument.has("blanket") or cites_neighbours
    if cites_a_blanket and (blanket_of(left, graph) <= given or blanket_of(right, graph) <= given):
        return True
    if graph.directed and argument.has("local-markov") and not _applies_it_to_another_node(argument, statement):
        both_ways = [(left, right), (right, left)]
        if any(_follows_by_local_markov(side, other, given, graph) for side, other in both_ways):
            return True

    says_no_path = any(each.has("negation") and each.has("trail", "joining") for each in argument.passages)
    says_cut = argument.has("blocked") or says_no_path
    if is_disconnected:
        return says_cut
    works_without_arrows = argument.has("moral") or (not graph.directed and argument.has("removal"))
    says_removal_separates = any(each.has("removal") and each.has("separated") for each in argument.passages)
    return works_without_arrows and (says_cut or says_removal_separates)


def _applies_it_to_another_node(argument: Argument, statement: Separation) -> bool:
    """As "W is independent of C" does, where W is no part of the question."""
    clauses = (clause for passage in argument.passages for clause in clauses_in(passage.pieces))
    subjects = (clause[0] for clause in clauses if any_has(clause, "independent"))
    in_the_question = {name for part in statement for name in part}
    return any(isinstance(each, Mention) and each.variable not in in_the_question for each in subjects)


def blanket_of(side: Sequence[str], graph: PlainGraph) -> set[str]:
    return {other for node in side for other in graph.moral.neighbours[node]} - set(side)


def _follows_by_local_markov(side: Sequence[str], other: Sequence[str], given: set[str], graph: PlainGraph) -> bool:
    """Given its parents, a node is independent of its non-descendants."""
    descendants = closure(side, graph.children)
    parents = {parent for node in side for parent in graph.parents[node]} - set(side)
    return parents <= given and descendants.isdisjoint([*other, *given])
