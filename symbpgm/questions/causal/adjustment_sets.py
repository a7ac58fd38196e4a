"""`adjustment_sets(X; Y)`: every minimal set of observed variables that meets the back-door criterion."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from symbpgm.answers.base import CORRECT, Answer, Judgement, Reading, incorrect
from symbpgm.answers.plain import Stated, read_group
from symbpgm.document.blocks import Block, Inline, Paragraph, step, table
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import separation
from symbpgm.inference.causal import adjustment
from symbpgm.inference.causal.surgery import cut
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.proof import rules
from symbpgm.proof.findings.effects import AreAllAdjustmentSets
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import bracketed
from symbpgm.questions.causal.causal_question import require_causal
from symbpgm.questions.causal.criteria import back_doors
from symbpgm.questions.causal.wrong_adjustments import fault_of
from symbpgm.questions.folding import names, some
from symbpgm.questions.graphs.graph_question import GraphQuestion, groups, require_disjoint, two_sets
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Form, Proposition, Setup
from symbpgm.questions.trails import trail_node
from symbpgm.support.wording import say

_MOST_COLUMNS = 5
_EMPTY = re.compile(r"(?:the )?empty set|∅|\{ ?\}|\[ ?\]|\( ?\)|set\(\)|空集", re.I)
_OPENING = ("{", "[", "(")


@dataclass(frozen=True)
class AdjustmentSets(GraphQuestion):
    """
    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.loads("X <- A -> B -> Y, X -> Y"), "adjustment_sets(X; Y)").value
    [['A'], ['B']]
    """

    causes: Words
    effects: Words

    names = ("adjustment_sets",)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, *bracketed(parser, lambda: two_sets(parser)))

    def validate(self) -> None:
        require_causal(self.model)
        require_disjoint(self.causes, self.effects)

    @property
    def slots(self) -> dict[str, Inline]:
        return {"causes": names(self.causes), "effects": names(self.effects)}

    @property
    def prompt(self) -> Inline:
        return say("ask-adjustment_sets", **self.slots)

    @property
    def form(self) -> Form:
        return "sets"

    def solve(self) -> Answer:
        found = adjustment.all_back_door_sets(self.graph, self.causes, self.effects, self.model.visible)
        sets = [sorted(each) for each in found]
        if not sets:
            key = "no-adjustment-set"
        elif any(sets):
            key = "adjustment-sets-are"
        else:
            key = "no-adjustment-needed"
        return Stated(sets, [Paragraph(say(key, sets=some(map(tree.braced, sets)), n=len(sets)))])

    def claims(self) -> Iterable[Claim]:
        return [AreAllAdjustmentSets(self.causes, self.effects, groups(self.answer.value))]

    def explain(self) -> Iterable[Block]:
        drawn = picture(self.model, asked=self.causes + self.effects, hidden=self.model.latent)
        yield step(rules.DEFINITION, say("define-backdoor", **self.slots), drawn)
        below = adjustment.descendants(self.graph, self.causes)
        allowed = [name for name in self.model.visible if name not in below and name not in self.effects]
        yield step(
            rules.DESCENDANTS, say("may-adjust-for", allowed=tree.braced(allowed), **self.slots), claims=self.conclusion
        )
        trails, claims = back_doors(self.model, self.causes, self.effects) or ([], [])
        sets = self.answer.value
        if claims and not trails:
            sentence = say("no-back-door", start=names(self.causes), end=names(self.effects))
            yield step(rules.BACK_DOOR, sentence, claims=claims)
            return
        shown = self._blockers(trails, sets[:_MOST_COLUMNS]) if trails else None
        yield step(
            rules.ADJUSTMENT,
            say("sets-block-all" if sets else "no-set-blocks"),
            shown,
            claims=[*claims, *self.conclusion],
        )

    def _blockers(self, trails: Sequence[Sequence[str]], sets: Sequence[Sequence[str]]) -> Block:
        """Each back-door trail, with the node that blocks it under each set."""
        graph = cut(self.graph, out_of=self.causes)

        def blocker(trail: Sequence[str], given: Sequence[str]) -> Inline:
            place = separation.blocker(graph, trail, separation.passing_rule(graph, given)) or 0
            node = tree.Var(trail[place])
            return node if trail[place] in given else say("as-a-collider", node=node)

        rows = ((trail_node(graph, trail), *(blocker(trail, each) for each in sets)) for trail in trails)
        return table((say("column-back-door"), *map(tree.braced, sets)), rows)

    def implied_by(self, given: list[list[str]]) -> Proposition | None:
        """Where there is one set, that it separates the two in the graph without the arrows out of the cause."""
        if len(given) != 1:
            return None
        statement = separation.Separation(self.causes, self.effects, tuple(given[0]))
        listed = back_doors(self.model, self.causes, self.effects)
        return Proposition("separated", statement, lambda: listed[0]) if listed else None

    def in_words(self, kind: str) -> Reading | None:
        return {"none-exists": [], "no-adjustment": [[]]}.get(kind)

    def read(self, source: str) -> list[list[str]]:
        """`{A, Z}, {B, Z}`, `[[A, Z], [B, Z]]` or `A, Z; B, Z`. Outside brackets, a comma stays within a set."""
        parser = Parser(source, self.model.vocabulary)
        if parser.text.replace(" ", "") == "[]":
            return []

        def one_set() -> list[str]:
            return [] if parser.match(_EMPTY) else read_group(parser, (",", "and", "和", "+", "&"))

        def several() -> list[list[str]]:
            sets = [one_set()]
            while parser.take(",", ";", "or", "and", "或", "和") or parser.peek(*_OPENING):
                parser.take("or", "and")
                sets.append(one_set())
            return sets

        def wrapped() -> list[list[str]]:
            parser.expect(*_OPENING)
            sets = several() if parser.peek(*_OPENING, "∅") else parser.expected("'{'")
            parser.expect("}", "]", ")")
            return sets

        sets = parser.attempt(wrapped) or several()
        parser.finish()
        return sets

    def judge(self, given: list[list[str]], rounding: Rounding) -> Judgement:
        right = set(map(frozenset, self.answer.value))
        for each in given:
            if frozenset(each) in right:
                continue
            is_a_list_of_sets = len(given) == 1 and {frozenset([name]) for name in each} == right
            if is_a_list_of_sets:  # as "A, B" may be, and as "∅" is where there is no set
                return Judgement("undecided", (say("sets-in-braces"),))
            identifier, why = self._fault(tuple(each))
            return incorrect(say("of-this-set", set=tree.braced(each), why=why), diagnoses=[identifier])
        return (
            CORRECT
            if set(map(frozenset, given)) == right
            else incorrect(say("a-set-is-missing" if given else "a-set-exists"), diagnoses=["set-missing"])
        )

    def _fault(self, adjusted: Words) -> tuple[str, Inline]:
        for name in adjusted:
            if name in self.model.latent:
                return "uses-hidden", say("mistake-uses-hidden", name=tree.Var(name))
            if name in self.causes + self.effects:
                return "adjusted-for-an-end", say("mistake-adjusted-for-an-end", name=tree.Var(name))
        return fault_of(self.model, self.causes, self.effects, adjusted) or (
            "not-minimal",
            say("mistake-set-not-minimal"),
        )
