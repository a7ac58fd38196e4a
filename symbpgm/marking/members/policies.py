"""Finding a policy among the sentences of an answer."""

import itertools
import re
from collections.abc import Sequence

from symbpgm.answers.policy import WrittenPolicy
from symbpgm.marking.found import Found
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, written
from symbpgm.reading.policies import UnclearPolicy, rules_in
from symbpgm.reading.setting import Setting
from symbpgm.support.wording import say


def _is_work(clause: Clause) -> bool:
    return any(isinstance(piece, Maths) and re.search(r"[=<>≈].*\d|EU", piece.text) for piece in clause.pieces)


def find_policy(clauses: Sequence[Clause], setting: Setting) -> Found:
    """A clause with a calculation in it is work, and no part of the policy."""
    model = setting.model
    assert isinstance(model, DecisionNetwork)
    live = [each for each in clauses if each.is_live and each.role != "reason" and not _is_work(each)]
    sentences = itertools.groupby(live, lambda each: each.sentence)
    texts = [", ".join(written(clause.pieces) for clause in sentence) for _, sentence in sentences]
    try:
        rules = [rule for text in texts for rule in rules_in(text, model)]
    except UnclearPolicy:
        rules = []
    if not rules:
        return Found(objection=say("write-the-policy"))
    found = Found([WrittenPolicy(rules)], line=live[-1].segment.line, clauses=live)
    if any(each.polarity != "asserted" for each in live):
        found.objection = say("is-hedged")
    pairs = itertools.combinations(rules, 2)
    is_at_odds = any(one != other and one == other._replace(actions=one.actions) for one, other in pairs)
    if is_at_odds or len(live) < len(clauses):
        found.unsure = say("write-the-policy")
    return found
