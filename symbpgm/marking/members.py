"""Finding an answer that is names, edges, an assignment, or anything else in a notation of its own, among prose."""

import contextlib
import itertools
from collections.abc import Callable, Sequence
from typing import TypeVar

from symbpgm.answers.base import Reading
from symbpgm.answers.best import Best, WrittenAssignment
from symbpgm.marking.found import Found
from symbpgm.marking.single_value import has_a_term, written_value
from symbpgm.marking.standing import values_of
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.notation.edges import Link
from symbpgm.notation.scanner import PastLimit
from symbpgm.questions.question import Question
from symbpgm.reading import lists
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Mention, Word, at
from symbpgm.reading.setting import Setting, with_own_names
from symbpgm.support.errors import TextError
from symbpgm.support.wording import say

T = TypeVar("T")
_MOST_STRETCHES = 40
Listed = list[tuple[Clause, list[T]]]
"""Clauses, each with the items that it gives."""


def _concluding(listed: Listed[T], clauses: Sequence[Clause], cues: Sequence[str]) -> Listed[T]:
    """From the last clause that announces the answer on, or else all of them."""
    announced = None
    for clause in clauses:
        announces = clause.role == "conclusion" or clause.has("answer", *cues)
        if announces and any(each.sentence >= clause.sentence for each, _ in listed[-1:]):
            announced = clause.sentence, clause
    if announced is None:
        return listed
    start = clauses.index(announced[1])
    later = set(clauses[start:])
    return [each for each in listed if each[0] in later] or listed


def _gathered(listed: Listed[T]) -> list[T]:
    return list(dict.fromkeys(item for _, items in listed for item in items))


def _found_in(main: Listed[T], everything: Listed[T], clauses: Sequence[Clause]) -> Found:
    found = Found([_gathered(main)], line=main[-1][0].segment.line, clauses=[clause for clause, _ in main])
    found.other_readings = [_gathered(everything), *(items for _, items in everything[-_MOST_STRETCHES:])]
    sentences = {clause.sentence for clause, _ in main}
    hedges = (
        clause.polarity in ("hedged", "asked") or lists.has_alternatives(clause)
        for clause in clauses
        if clause.sentence in sentences or any(clause is each for each, _ in everything)
    )
    if any(hedges):
        found.objection = say("is-hedged")
    return found


def _says_nothing(clauses: Sequence[Clause]) -> Found:
    for clause in reversed(clauses):
        denies_any = clause.has("negation") and clause.has("joining", "edge", "member") and not clause.has_claims
        if clause.role not in ("reason", "aside") and (clause.has("nothing") or denies_any):
            is_firm = clause.polarity == "asserted" and not clause.has("alternative")
            return Found(
                [[]], line=clause.segment.line, clauses=[clause], objection=None if is_firm else say("is-hedged")
            )
    return Found()


def find_names(question: Question, every_clause: Sequence[Clause], setting: Setting) -> Found:
    clauses = [clause for clause in every_clause if clause.is_live]
    own = set(question.own_variables)
    everything: Listed[str] = []
    denied: set[str] = set()
    for clause in every_clause:
        names, refused = lists.names_in(clause, setting)
        is_a_list = len(clause.words) == len(names) and len(names) > len(own)
        names = (
            [name for name in names if name not in own or (is_a_list and not clause.has("copula"))]
            if not _lists_itself(clause, own)
            else names
        )
        denied |= set(refused) if clause.is_live and not lists.only_explains(clause) else set()
        if names:
            everything.append((clause, names))
    live = [each for each in everything if each[0].is_live]
    plain = [each for each in live if not lists.only_explains(each[0])] or [
        each for each in live if each[0].role not in ("reason", "aside")
    ][:1]
    if not plain:
        return _says_nothing(clauses)
    main = _concluding(plain, clauses, ("blanket", "order"))
    if question.form == "order":
        main = [each for each in plain if len(each[1]) == len(setting.model.variables)][-1:] or plain
    if any(clause.has("addition") for clause, _ in main) and not any(clause.role == "conclusion" for clause, _ in main):
        main = [each for each in everything if not lists.only_explains(each[0])]
    found = _found_in(main, everything, clauses)
    answer = set(found.answers[0])
    unexplained = [
        name
        for clause, names in plain
        if clause.has("member") or len(clause.words) == len(names)
        for name in names
        if name not in answer
    ]
    if answer & denied or unexplained:
        found.doubt = say("two-answers")
    if unknown := lists.unknown_item([clause for clause in clauses if clause.role != "aside"]):
        found.objection = say("name-not-known", name=unknown.text)
    elif any(
        isinstance(piece, Word) and not piece.cues and piece.text[0].isupper() and not lists.letters(piece, setting)
        for clause in clauses
        for piece in clause.pieces[1:]
    ):
        found.unsure = say("no-answer-found")
    return found


def _lists_itself(clause: Clause, own: set[str]) -> bool:
    """Whether the question's own variable stands in a list with others, and not as its subject."""
    pieces = clause.pieces
    return any(
        isinstance(piece, Mention)
        and piece.variable in own
        and (
            at(pieces, place - 1).is_sign(",", "{")
            or (at(pieces, place + 1).is_sign(",") and not at(pieces, place - 1).has("reference", "filler"))
        )
        and len(own) == 1
        for place, piece in enumerate(pieces)
    )


def find_edges(question: Question, every_clause: Sequence[Clause], setting: Setting) -> Found:
    clauses = [clause for clause in every_clause if clause.is_live]
    adds = question.form == "added edges"
    old = {frozenset(edge) for edge in question.model.edges} if adds else set()
    everything: Listed[Link] = []
    denied: set[frozenset[str]] = set()
    for clause in every_clause:
        links, refused = lists.edges_in(clause, setting, directed=question.form == "arrows")
        is_description = clause.has("cycle", "collider", "trail") and not clause.has("joining")
        is_about_the_old_graph = (
            adds and any(link.directed for link in links) and all(frozenset(link[:2]) in old for link in links)
        )
        if (
            clause.is_live
            and clause.role not in ("reason", "aside")
            and clause.has("joining")
            and not clause.has("copula")
        ):
            denied |= {frozenset(link[:2]) for link in refused}
        if links and not (is_description and adds) and not is_about_the_old_graph:
            everything.append((clause, links))
    live = [each for each in everything if each[0].is_live]
    plain = [each for each in live if each[0].role not in ("reason", "aside") and not each[0].has("supposition")]
    new = [
        (clause, fresh)
        for clause, links in plain
        if (fresh := [link for link in links if frozenset(link[:2]) not in old])
    ]
    listed_old = {
        frozenset(link[:2]) for clause, links in plain if not clause.has("cycle") for link in links if not link.directed
    } & old
    lists_the_whole_graph = 2 * len(listed_old) > len(old)
    main = plain if lists_the_whole_graph or not adds else new
    if not main:
        nothing = _says_nothing(clauses)
        nothing.other_readings = [_gathered(everything)]
        return Found(objection=say("is-denied")) if denied and not nothing.answers else nothing
    main = [
        (clause, [link for link in links if not (adds and link.directed and frozenset(link[:2]) in old)])
        for clause, links in main
    ]
    found = _found_in(main, everything, clauses)
    found.other_readings += [_gathered(new)] if not lists_the_whole_graph else []
    if denied & {frozenset(link[:2]) for link in found.answers[0]}:
        found.objection = say("two-answers")
    for clause, _ in main:
        for walk in lists.walks(clause.pieces):
            alone = at(clause.pieces, walk.last + 2)
            if (
                at(clause.pieces, walk.last + 1).is_sign(",")
                and isinstance(alone, Mention)
                and not at(clause.pieces, walk.last + 3).is_sign(*lists.FORWARD, *lists.BACKWARD, *lists.UNDIRECTED)
            ):
                found.objection = say("name-alone", name=tree.Var(alone.variable))
    spoken_of = {name for _, links in everything for link in links for name in link[:2]}
    for clause in clauses:
        names = {piece.variable for piece in clause.pieces if isinstance(piece, Mention)}
        has_no_edge = not any(lists.edges_in(clause, setting, directed=False))
        if (
            clause.has("joining")
            and has_no_edge
            and not clause.has("nothing", "negation")
            and (len(names - spoken_of) > 0 or clause.has("member"))
        ):
            found.unsure = say("no-answer-found")
            if len(names) > 1 and names - spoken_of and clause.role not in ("reason", "aside"):
                found.doubt = say("no-answer-found")
    return found


def _read(question: Question, text: str) -> list[Reading]:
    try:
        return [question.read(with_own_names(text, question.model))]
    except PastLimit:
        raise
    except TextError:
        return []


def find_in_own_notation(
    question: Question, clauses: Sequence[Clause], setting: Setting, is_part: Callable[[Reading], bool] = lambda _: True
) -> Found:
    """The stretches without prose are given to the question's own reader: all together, or else the last."""
    live = [clause for clause in clauses if clause.is_live]
    every = lists.stretches(live, setting)[-_MOST_STRETCHES:]
    readable = [
        (text, own)
        for text, own in every
        if any(map(is_part, _read(question, text))) and (own[0].role not in ("reason", "aside"))
    ]
    readable = [
        each
        for each in readable
        if sum(isinstance(piece, Mention) for clause in each[1] for piece in clause.pieces) != 1 or len(each[0]) > 3
    ] or readable
    if not readable:
        return _says_nothing(live) if _read(question, "none") else Found()
    concluding = _concluding([(own[0], [text]) for text, own in readable], live, ())
    texts = [items[0] for _, items in concluding]
    together = (
        [reading for joint in ("; ", ", ", " ") for reading in _read(question, joint.join(texts))][:1]
        if len(texts) > 1
        else []
    )
    found = Found(together or [reading for text in texts for reading in _read(question, text)])
    found.other_readings = [reading for text, _ in every for reading in _read(question, text)]
    found.clauses = [clause for _, own in readable for clause in own]
    found.line = found.clauses[-1].segment.line
    for clause, _ in concluding:
        if clause.polarity != "asserted" or lists.has_alternatives(clause):
            found.objection = say("is-hedged")
        elif clause.has("negation"):
            found.objection = say("is-denied")
    if len(every) > 1 or any(clause.has("negation", "nothing") for clause in live):
        found.unsure = say("no-answer-found")
    if any(
        text not in texts
        and len(text) > 3
        and own[0].sentence >= concluding[0][0].sentence
        and own[0].role not in ("reason", "aside")
        for text, own in every
    ):
        found.doubt = say("not-all-read")
    return found


def _states_in(clause: Clause, wanted: Sequence[str], setting: Setting) -> list[tuple[str, str]]:
    pieces = clause.pieces
    states = []
    for place, piece in enumerate(pieces):
        if isinstance(piece, Mention) and piece.variable in wanted:
            # In y1 = y2 = 0 the state comes at the end.
            end = place
            while (
                at(pieces, end + 1).is_sign("=")
                and isinstance(at(pieces, end + 2), Mention)
                and getattr(pieces[end], "state", None) is None
            ):
                end += 2
            if state := getattr(pieces[end], "state", None):
                states.append((piece.variable, state))
    return states


def _over_time(clauses: Sequence[Clause], wanted: Sequence[str], setting: Setting) -> dict[str, str]:
    """ "Rain on days 1 and 2, and none on day 3", or "on every day except day 3". It is empty if a word is not understood."""
    by_time = {"".join(filter(str.isdecimal, name)): name for name in wanted}
    states: dict[str, str] = {}
    state = None
    for clause in clauses:
        worded = [piece for piece in clause.pieces if isinstance(piece, Mention) and piece.is_worded and piece.state]
        state = worded[0].state if worded else state
        if not state or len(by_time) != len(wanted) or clause.has("negation", "alternative"):
            return {}
        for piece in clause.pieces:
            if isinstance(piece, Mention) and piece.is_worded and piece.state and piece is not worded[0]:
                state = piece.state
            elif piece.has("every") and not piece.has("except"):
                states = dict.fromkeys(wanted, state) | states
            elif piece.has("except"):
                opposite = setting.opposite(tree.Is(wanted[0], state))
                state = opposite.state if opposite else state
            elif isinstance(piece, Maths):
                if not all(time in by_time for time in piece.text.split(",")) or (
                    clause.pieces.index(piece) < (clause.pieces.index(worded[0]) if worded else 0) and len(worded) > 1
                ):
                    return {}
                states |= {by_time[time]: state for time in piece.text.split(",")}
    return states if len(states) == len(wanted) else {}


def find_assignment(question: Question, answer: Best, clauses: Sequence[Clause], work: Work) -> Found:
    setting = work.setting
    wanted = list(answer.assignments[0])
    live = [clause for clause in clauses if clause.is_live and clause.role != "aside" and (clause.role != "reason")]
    with_values = {
        checked.chain.clause for checked in work.checked if values_of(checked) and len(checked.chain.sides) > 1
    }
    whole: list[tuple[dict[str, str], list[Clause]]] = []
    states: dict[str, str] = {}
    own: list[Clause] = []
    is_conflicting = False
    for clause in live:
        said = _states_in(clause, wanted, setting)
        if (clause.role == "conclusion" or clause.has("answer", "best")) and said and len(states) in (0, len(wanted)):
            states, own = {}, []
        for name, state in said:
            if (len(states) == len(wanted) and states[name] != state) or (len(states) == len(wanted) == 1):
                states, own = {}, []
            is_conflicting |= states.get(name, state) != state and clause not in with_values
            states[name] = state
            own = [*own[-60:], clause]
            if len(states) == len(wanted) and not (whole and whole[-1][0] is states):
                whole.append((states, own))
            elif len(states) == len(wanted):
                whole[-1] = states, own
    in_notation = find_in_own_notation(question, clauses, setting)
    all_worded = all(piece.is_worded for clause in live for piece in clause.pieces if isinstance(piece, Mention))
    has_days = any(piece.has("ordinal") for clause in live for piece in clause.pieces) or (
        any(clause.has("every") for clause in live) and not in_notation.answers
    )
    if all_worded and has_days and (in_time := _over_time(live, wanted, setting)):
        return Found(
            [WrittenAssignment((in_time,))],
            line=live[-1].segment.line,
            clauses=live,
            objection=None if all(each.polarity == "asserted" for each in live) else say("is-hedged"),
            unsure=say("no-answer-found"),
        )
    if not whole and in_notation.answers:
        in_notation.doubt = None
        in_notation.unsure = None if len(in_notation.other_readings) == 1 else in_notation.unsure
        return in_notation
    if not whole:
        return _by_its_probability(work, wanted, live)

    announced = [
        each for each in whole if any(clause.role == "conclusion" or clause.has("answer", "best") for clause in each[1])
    ]
    is_compared = [
        each
        for each in whole
        if any(clause in with_values or any(isinstance(piece, Maths) for piece in clause.pieces) for clause in each[1])
    ]
    chosen = announced[-1:] or [each for each in whole if each not in is_compared] or whole
    chosen += [each for each in whole[whole.index(chosen[-1]) + 1 :] if each not in is_compared]
    own = [clause for _, its in chosen for clause in its]
    found = Found([WrittenAssignment((each,)) for each, _ in chosen], line=own[-1].segment.line, clauses=own)
    found.other_readings = [] if announced else [WrittenAssignment((each,)) for each, _ in whole] + in_notation.answers
    sentences = {clause.sentence for clause in own}
    if any(
        clause.polarity != "asserted" or (lists.has_alternatives(clause) and len(chosen) == 1)
        for clause in live
        if clause.sentence in sentences
    ):
        found.objection = say("is-hedged")
    elif any(clause.has("negation") for clause in own) or is_conflicting:
        found.objection = say("is-denied" if not is_conflicting else "two-answers")
    with contextlib.suppress(TextError):
        values = [
            each
            for each in work.checked
            if each.chain.clause.sentence in sentences
            and each.chain.clause in live
            and values_of(each)
            and not has_a_term(each)
            and not each.reading.is_vector
        ]
        decimals = [each for each in values if not written_value(each, setting).value.is_Integer]
        if len(decimals) == 1 and len(chosen) == 1:
            found.answers = [WrittenAssignment((chosen[0][0],), written_value(decimals[0], setting))]
            found.other_readings.append(WrittenAssignment((chosen[0][0],)))
    return found


def _by_its_probability(work: Work, wanted: Sequence[str], clauses: Sequence[Clause]) -> Found:
    """ "The largest is P(c, ¬s, r, w) = 0.324"."""
    for checked in reversed(work.checked):
        head = checked.reading.formulas[0]
        states = tree.states_of(head.events) if isinstance(head, tree.Probability) else {}
        clause = checked.chain.clause
        if (
            states.keys() >= set(wanted)
            and clause.polarity == "asserted"
            and clause.has("answer", "best")
            and not clause.has("negation")
        ):
            return Found(
                [WrittenAssignment(({name: states[name] for name in wanted},))],
                line=checked.chain.line,
                clauses=[clause],
            )
    named = {name for clause in clauses for name, _ in _states_in(clause, wanted, work.setting)}
    missing = next(itertools.filterfalse(named.__contains__, wanted), None)
    return Found(objection=say("missing-entry", entry=tree.Var(missing)) if named and missing else None)
