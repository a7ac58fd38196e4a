"""Reasons about back doors and identification. What they say of trails and descendants must be true."""

import re
from collections.abc import Iterator, Sequence

from symbpgm.graphs.separation import Separation
from symbpgm.marking.reasons.argument import Argument
from symbpgm.marking.reasons.trails import check_passage
from symbpgm.notation import facts
from symbpgm.notation.tree import Var
from symbpgm.proof.plain_graph import closure
from symbpgm.questions.question import Proposition
from symbpgm.reading.arguments import Passage
from symbpgm.reading.pieces import Mention, says_little, written
from symbpgm.support.wording import say

DOORS = {"back": re.compile(r"back\W*door|后门", re.I), "front": re.compile(r"front\W*door|前门", re.I)}


def _descendants_named(passage: Passage) -> Iterator[tuple[str, str]]:
    """Each pair of a node and its ancestor. English puts the ancestor after the word, and Chinese both before it."""
    words = [piece for piece in passage.pieces if isinstance(piece, Mention) or not says_little(piece)]
    for place, word in enumerate(words):
        names = [each.variable for each in words[max(0, place - 2) : place + 3] if isinstance(each, Mention)]
        is_denied = any(each.has("negation") for each in words[max(0, place - 2) : place] if not each.has("no"))
        if word.has("descendant-of") and len(names) == 2 and not is_denied:
            yield names[0], names[1]


def _denies_any_back_door(passage: Passage) -> bool:
    """As "there is no back-door path" does, with no word that it means an open one."""
    after_a_denial = (
        passage.pieces[place + 1 :] for place, piece in enumerate(passage.pieces) if piece.has("negation")
    )
    is_denied = any(DOORS["back"].match(written(rest)) for rest in after_a_denial)
    return is_denied and not passage.has("open", "blocked", "every", "remainder")


def _judge_back_door(argument: Argument, statement: Separation, trails: Sequence[Sequence[str]] | None) -> None:
    """A no needs a descendant in the set, or an open back-door trail. A yes needs each of those trails, as blocked."""
    causes, _, given = statement
    written_out = [(each, check_passage(each, statement, [], argument)) for each in argument.passages if each.walk]
    named = {either for _, trail in written_out if trail for either in (trail, trail[::-1])}
    if trails and any(map(_denies_any_back_door, argument.passages)):
        argument.doubts.append(say("there-is-a-trail"))
    if argument.says_yes:
        says_so = argument.has("blocked") and trails is not None
        argument.steps = [says_so and tuple(trail) in named for trail in trails or ()]
        return
    pairs = (pair for passage in argument.passages for pair in _descendants_named(passage))
    is_open = (argument.holds(facts.OpenTrail(tuple(trail), given)) for trail in trails or () if tuple(trail) in named)
    argument.steps = [any(below in given and above in causes for below, above in pairs) or any(is_open)]


def judge_criteria(argument: Argument, proposition: Proposition) -> None:
    for passage in argument.passages:
        for below, above in _descendants_named(passage):
            if below not in closure([above], argument.context.graph.children):
                argument.doubts.append(say("is-no-descendant", below=Var(below), above=Var(above)))
    if proposition.back_door:
        _judge_back_door(argument, proposition.back_door, proposition.trails())
    text = " ".join(written(passage.pieces) for passage in argument.passages)
    if proposition.property == "identifiable" and "P(" in text:
        argument.doubts.append(say("remark-in-doubt"))  # a formula for the effect is checked only by `identify`
    named = {door for door, pattern in DOORS.items() if pattern.search(text)}
    blocks_every_trail = argument.has("every") and argument.has("trail") and argument.has("blocked")
    if proposition.back_door and blocks_every_trail and not named and not any(each.walk for each in argument.passages):
        argument.doubts.append(say("remark-in-doubt"))  # the directed ones stay open
    if argument.says_yes and named and named <= set(proposition.shut_doors) and not argument.has("negation"):
        argument.doubts.append(say("criterion-does-not-apply"))
