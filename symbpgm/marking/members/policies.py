"""Finding a policy among the sentences of an answer."""

import itertools
import re
from collections.abc import Iterator, Sequence

from symbpgm.answers.policy import WrittenPolicy
from symbpgm.marking.found import Found
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths
from symbpgm.reading.policies import UnclearPolicy, has_only_conditions, rules_in
from symbpgm.reading.setting import Setting
from symbpgm.support.wording import say


def _is_no_rule(clause: Clause) -> bool:
    """As a calculation is not, or a reason."""
    is_work = any(isinstance(piece, Maths) and re.search(r"[=<>≈].*\d|EU", piece.text) for piece in clause.pieces)
    return is_work or not clause.is_live or (clause.role == "reason" and not clause.has("supposition"))


def _sentences(clauses: Sequence[Clause]) -> Iterator[str]:
    """As they were typed, less the clauses that are no rules."""
    for segment, own in itertools.groupby(clauses, lambda each: each.segment):
        text = segment.text
        for clause in filter(_is_no_rule, own):
            start, end = clause.pieces[0].start, clause.pieces[-1].end
            text = text[:start] + "." * (end - start) + text[end:]
        yield from re.split(r"[.。!;；](?![\d=])", text)


def find_policy(clauses: Sequence[Clause], setting: Setting) -> Found:
    model = setting.model
    assert isinstance(model, DecisionNetwork)
    said = [each for each in clauses if each.pieces]
    live = [each for each in said if not _is_no_rule(each)]
    try:
        rules = [rule for text in _sentences(said) for rule in rules_in(text, model)]
    except UnclearPolicy:
        rules = []
    if not rules or not live:
        return Found(objection=say("write-the-policy"))
    found = Found([WrittenPolicy(rules)], line=live[-1].segment.line, clauses=live)
    if any(each.polarity != "asserted" for each in live):
        found.objection = say("is-hedged")
    pairs = itertools.combinations(rules, 2)
    is_at_odds = any(one != other and one == other._replace(actions=one.actions) for one, other in pairs)
    names_several = any(len(each.actions) > 1 for each in rules)
    has_lost_a_condition = any(isinstance(piece, Maths) for each in said for piece in each.pieces) and bool(
        model.parameters
    )
    has_lost_an_action = any(has_only_conditions(text, model) for text in _sentences(said))
    if is_at_odds or names_several or has_lost_a_condition or has_lost_an_action:
        found.unsure = say("write-the-policy")
    return found
