"""Finding a set of edges: those of a whole graph, or those that are added to the model's."""

from collections.abc import Iterable, Iterator, Sequence

from symbpgm.marking.found import Found
from symbpgm.marking.members.listings import Listing, find_empty_answer, found_in, gathered
from symbpgm.notation import tree
from symbpgm.notation.edges import Link
from symbpgm.questions.question import Question
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import grammar_words
from symbpgm.reading.edge_lists import edges_in
from symbpgm.reading.lists import is_a_side_remark
from symbpgm.reading.pieces import Mention, Word, at
from symbpgm.reading.remarks import has_word
from symbpgm.reading.setting import Setting
from symbpgm.reading.walks import EDGE_SIGNS, walks
from symbpgm.support.wording import say

Listings = list[Listing[Link]]
Pairs = set[frozenset[str]]
"""Edges without their directions."""


def find_edges(question: Question, every_clause: Sequence[Clause], setting: Setting) -> Found:
    """The edges that a text gives outside its reasons, asides and suppositions.

    Where added edges are asked for, the model's own are passed over, unless the text lists the whole new graph.
    """
    clauses = [clause for clause in every_clause if clause.is_live]
    old = {frozenset(edge) for edge in question.model.edges} if question.form == "added edges" else set()
    everything, denied = _edges_by_clause(question, every_clause, old, setting)
    plain = [each for each in everything if _is_stated(each.clause) and not each.clause.has("supposition")]
    if not plain and clauses and clauses[0].has("joining") and not clauses[0].has("negation"):
        # "The parents are married (A–B, A–C)"
        plain = [each for each in everything if each.clause.is_live and _is_a_bare_list(each.clause)]
    new = _only_new(plain, old)
    is_the_whole_graph = _lists_most_of(old, plain)
    main = _without_old_arrows(plain, old) if is_the_whole_graph else new
    if not main:
        empty = find_empty_answer(clauses)
        if denied and not empty.answers:
            return Found(objection=say("is-denied"))
        empty.other_readings = [gathered(everything)]
        return empty

    found = found_in(main, everything, clauses)
    if not is_the_whole_graph:
        found.other_readings.append(gathered(new))
    if question.form in ("arrows", "mixed edges") and any(map(_speaks_of_the_other_edges, clauses)):
        found.other_readings += _with_the_other_edges(found.answers[0], question)
    has_undirected_arrows = any(has_word(each.pieces, "undirected") for each in clauses) and all(
        link.directed for link in found.answers[0]
    )
    if question.form == "mixed edges" and has_undirected_arrows:
        found.unsure = say("may-be-misread")
    if denied & _pairs(found.answers[0]):
        found.objection = say("two-answers")
    takes_an_edge_away = bool(denied & old) and any(each.has("removal") and not each.has("arrows") for each in clauses)
    if takes_an_edge_away or (old and not is_the_whole_graph and any(map(_leaves_no_other_edge, clauses))):
        found.doubt = say("two-answers")
    alone = [name for each in main for name in _names_without_an_edge(each.clause)]
    if alone:
        found.objection = say("name-alone", name=tree.Var(alone[-1]))
    _note_unread_edges(found, clauses, everything, setting)
    in_passing = _pairs(gathered([each for each in everything if each.clause.is_live and each.clause.has("joining")]))
    is_also_none = any(_says_none_is_added(clause) for clause in clauses[clauses.index(main[-1].clause) + 1 :])
    is_also_none &= not any(has_word(clause.pieces, "already") for clause in clauses)  # once it has been moralized
    if question.form == "added edges" and (in_passing - old - _pairs(found.answers[0]) or is_also_none):
        found.doubt = say("two-answers")
    return found


def _pair(link: Link) -> frozenset[str]:
    return frozenset((link.tail, link.head))


def _pairs(links: Iterable[Link]) -> Pairs:
    return set(map(_pair, links))


def _speaks_of_the_other_edges(clause: Clause) -> bool:
    """As "the rest stay as they are" does, and "the same as the DAG, but"."""
    typed = clause.segment.text.lower()
    return clause.has("same", "only") or any(word in typed for word in grammar_words("the-other-edges"))


def _with_the_other_edges(listed: Sequence[Link], question: Question) -> list[list[Link]]:
    """The whole graph, if only its changes are listed. The other edges may keep their directions or lose them."""
    changed = _pairs(listed)
    others = [edge for edge in question.model.edges if frozenset(edge) not in changed]
    return [[*listed, *(Link(tail, head, directed) for tail, head in others)] for directed in (True, False)]


def _leaves_no_other_edge(clause: Clause) -> bool:
    """As "the moral graph has only one edge" does, and "only one new edge" does not."""
    is_of_the_graph = any(words in clause.segment.text.lower() for words in grammar_words("the-whole-graph"))
    return is_of_the_graph and clause.has("only") and clause.has("edge") and not clause.has("joining", "addition")


def _says_none_is_added(clause: Clause) -> bool:
    """As "no edge should be added" does, and "no other edge is needed" does not."""
    says_no_edge = clause.has("nothing") and clause.has("edge") and not clause.has_claims
    return says_no_edge and not is_a_side_remark(clause) and not clause.has("every", "addition", "different")


def _is_a_bare_list(clause: Clause) -> bool:
    return all(isinstance(piece, Mention) for piece in clause.words)


def _is_stated(clause: Clause) -> bool:
    return clause.is_live and not is_a_side_remark(clause)


def _edges_by_clause(
    question: Question, clauses: Sequence[Clause], old: Pairs, setting: Setting
) -> tuple[Listings, Pairs]:
    """What each clause lists, and all that the text refuses, as in "do not add A–B"."""
    listings = []
    denied: Pairs = set()
    for clause in clauses:
        links, refused = edges_in(clause, setting, directed=question.form == "arrows")
        if question.form == "mixed edges" and _takes_their_directions_away(clause):
            links = [Link(link.tail, link.head, False) for link in links]
        if _is_stated(clause) and clause.has("joining") and not clause.has("copula"):
            denied |= _pairs(refused)
        is_background = question.form == "added edges" and _describes_the_old_graph(clause, links, old)
        if links and not is_background:
            listings.append(Listing(clause, links))
    return listings, denied


def _takes_their_directions_away(clause: Clause) -> bool:
    """As "A → B and A → C become undirected" does. One that also keeps some has a sign for each kind."""
    has_only_arrows = all(link.directed for walk in walks(clause.pieces) for link in walk.links)
    keeps_some = has_word(clause.pieces, "keeping-a-direction") or clause.has("negation")
    return has_only_arrows and has_word(clause.pieces, "undirected") and not keeps_some


def _describes_the_old_graph(clause: Clause, links: Sequence[Link], old: Pairs) -> bool:
    """As "A–B–C–D–A is a cycle" does, or the model's own "B → A ← E"."""
    if clause.has("cycle", "collider", "trail") and not clause.has("joining"):
        return True
    return any(link.directed for link in links) and _pairs(links) <= old


def _only_new(listings: Listings, old: Pairs) -> Listings:
    new = [Listing(each.clause, [link for link in each.items if _pair(link) not in old]) for each in listings]
    return [each for each in new if each.items]


def _without_old_arrows(listings: Listings, old: Pairs) -> Listings:
    def is_an_old_arrow(link: Link) -> bool:
        return link.directed and _pair(link) in old

    return [Listing(each.clause, [link for link in each.items if not is_an_old_arrow(link)]) for each in listings]


def _lists_most_of(old: Pairs, listings: Listings) -> bool:
    """Whether over half of the old edges are listed without arrows, other than to describe a cycle."""
    links = gathered([each for each in listings if not each.clause.has("cycle")])
    listed = _pairs(link for link in links if not link.directed)
    return 2 * len(listed & old) > len(old)


def _names_without_an_edge(clause: Clause) -> Iterator[str]:
    """The C of "A–B, C" and of "C, A → B"."""
    for walk in walks(clause.pieces):
        for end, onwards in ((walk.last, 1), (walk.first, -1)):
            comma, name, beyond = (at(clause.pieces, end + onwards * step) for step in (1, 2, 3))
            if comma.is_sign(",") and isinstance(name, Mention) and not beyond.is_sign(*EDGE_SIGNS):
                ends_a_phrase = onwards < 0 and isinstance(beyond, Word)
                yield from () if ends_a_phrase else [name.variable]


def _note_unread_edges(found: Found, clauses: Sequence[Clause], everything: Listings, setting: Setting) -> None:
    """A clause such as "also marry the parents of D" may give edges that were not read."""
    in_edges = {name for link in gathered(everything) for name in _pair(link)}
    for clause in clauses:
        if not clause.has("joining") or clause.has("nothing", "negation"):
            continue
        given, denied = edges_in(clause, setting, directed=False)
        if given or denied:
            continue
        names = {piece.variable for piece in clause.pieces if isinstance(piece, Mention)}
        has_a_new_name = not names <= in_edges
        if has_a_new_name or clause.has("member"):
            found.unsure = say("no-answer-found")
        if has_a_new_name and len(names) > 1 and not is_a_side_remark(clause):
            found.doubt = say("no-answer-found")
