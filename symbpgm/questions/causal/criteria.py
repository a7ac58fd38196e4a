"""`backdoor(X; Y | Z)` and `frontdoor(X; Y | M)`: whether a set meets the criterion."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import networkx as nx

from symbpgm.answers.base import Answer
from symbpgm.answers.plain import YesNo
from symbpgm.document.blocks import Block, Display, Inline, Paragraph, step
from symbpgm.graphs import basics, separation
from symbpgm.inference.causal import adjustment
from symbpgm.inference.causal.surgery import cut
from symbpgm.inference.model_graph import graph_of
from symbpgm.model.builder import graph_model
from symbpgm.model.model import Model
from symbpgm.notation import facts, tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.findings.effects import BlocksBackDoors, InterceptsPaths, MeetsBackDoor, MeetsFrontDoor
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions.causal.causal_question import require_causal
from symbpgm.questions.causal.wrong_adjustments import fault_of
from symbpgm.questions.folding import names
from symbpgm.questions.graphs.graph_question import GraphQuestion, groups, require_disjoint
from symbpgm.questions.graphs.separated import MOST_TRAILS, read_separation
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, Proposition, Setup
from symbpgm.questions.trails import trail_node, why_blocked, why_open
from symbpgm.support.wording import say

_SEARCHED_NODES = 100


def back_doors(model: Model, causes: Words, effects: Words) -> tuple[list[list[str]], list[Claim]] | None:
    """Every trail that begins with an arrow into a cause, with the claim that they are all. None if there are many."""
    without = cut(graph_of(model), out_of=causes)
    if len(without) > _SEARCHED_NODES:
        return None
    trails = basics.simple_paths(basics.skeleton(without), causes, effects, MOST_TRAILS)
    if trails is None:
        return None
    bare = graph_model(model.variables, list(without.edges), directed=True)
    return trails, [InModel(bare, facts.AllPaths(causes, effects, False, groups(trails)))]


def back_door_step(model: Model, causes: Words, effects: Words, given: Words) -> Block:
    """One open trail, or each trail with what blocks it."""
    graph = cut(graph_of(model), out_of=causes)
    ends = {"start": names(causes), "end": names(effects), "given": tree.braced(given)}
    trail = adjustment.open_back_door(graph, causes, effects, given)
    claims: list[Claim] = [BlocksBackDoors(causes, effects, given, holds=trail is None)]
    if trail:
        drawn = picture(
            model, say("caption-open"), trail=trail, observed=given, asked=causes + effects, hidden=model.latent
        )
        claims.append(facts.OpenTrail(tuple(trail), given))
        return step(
            rules.BACK_DOOR,
            say("back-door-open", **ends),
            Paragraph(why_open(graph, trail, given)),
            drawn,
            claims=claims,
        )
    listed = back_doors(model, causes, effects)
    if listed is None or not listed[0]:
        return step(rules.BACK_DOOR, say("no-back-door" if listed else "back-doors-all-blocked", **ends), claims=claims)
    rule = separation.passing_rule(graph, given)
    blocked = [(each, separation.blocker(graph, each, rule) or 0) for each in listed[0]]
    lines = (Paragraph(why_blocked(graph, each, place)) for each, place in blocked)
    blockers = [each[place] for each, place in blocked]
    drawn = picture(
        model, say("caption-blocked"), blocker=blockers, observed=given, asked=causes + effects, hidden=model.latent
    )
    return step(
        rules.BACK_DOOR, say("back-doors-are", n=len(blocked), **ends), *lines, drawn, claims=[*claims, *listed[1]]
    )


@dataclass(frozen=True)
class _Criterion(GraphQuestion):
    causes: Words
    effects: Words
    given: Words

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, *read_separation(parser))

    def validate(self) -> None:
        require_causal(self.model)
        require_disjoint(*self.sets)

    @property
    def sets(self) -> tuple[Words, Words, Words]:
        return self.causes, self.effects, self.given

    @property
    def slots(self) -> dict[str, Inline]:
        return {"causes": names(self.causes), "effects": names(self.effects), "given": tree.braced(self.given)}

    @property
    def prompt(self) -> Inline:
        return say(f"ask-{self.name}", **self.slots)

    def verdict(self, holds: bool) -> YesNo:
        return YesNo(holds, say(f"meets-{self.name}" if holds else f"fails-{self.name}", **self.slots))

    def so_adjust(self, formula: tree.Node) -> Block:
        effects, causes = (tuple(map(self.model.vocabulary.placeholder, side)) for side in (self.effects, self.causes))
        line = Display(tree.Row((tree.Probability(effects, (tree.Do(causes),)), "=", formula)))
        hidden = [name for name in self.given if name in self.model.latent]
        note = Paragraph(say("but-it-is-hidden", names=names(hidden))) if hidden else None
        return step(rules.ADJUSTMENT, say("so-adjust"), line, note, claims=self.conclusion)

    def placeholders(self, primes: int = 0) -> list[tuple[Var, ...]]:
        return [tuple(self.model.vocabulary.placeholder(name, primes) for name in side) for side in self.sets]


class BackDoor(_Criterion):
    """
    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.loads("Z -> X -> Y, Z -> Y"), "backdoor(X; Y | Z)").value
    True
    """

    names = ("backdoor", "back_door")

    def solve(self) -> Answer:
        return self.verdict(adjustment.meets_back_door(self.graph, *self.sets))

    def claims(self) -> Iterable[Claim]:
        return [MeetsBackDoor(*self.sets, self.answer.value)]

    def explain(self) -> Iterable[Block]:
        yield step(rules.DEFINITION, say("define-backdoor", **self.slots))
        paths = nx.multi_source_dijkstra_path(self.graph, self.causes)
        for path in (paths[name] for name in self.given if name in paths):
            sentence = say("is-a-descendant", name=Var(path[-1]), cause=Var(path[0]), path=trail_node(self.graph, path))
            drawn = picture(self.model, trail=path, observed=self.given, hidden=self.model.latent)
            yield step(rules.DESCENDANTS, sentence, drawn, claims=self.conclusion)
            return
        if self.given:
            below = (
                facts.Relatives("descendants", name, tuple(sorted(nx.descendants(self.graph, name))))
                for name in self.causes
            )
            yield step(rules.DESCENDANTS, say("none-is-a-descendant", **self.slots), claims=below)
        yield back_door_step(self.model, *self.sets)
        if self.answer.value:
            x, y, z = self.placeholders()
            terms = [tree.Probability(y, x + z), *([tree.Probability(z)] if z else [])]
            yield self.so_adjust(tree.summed(z, tree.product(terms)))

    def trails(self) -> list[list[str]] | None:
        listed = back_doors(self.model, self.causes, self.effects)
        return listed[0] if listed else None

    @property
    def proposition(self) -> Proposition:
        return Proposition("criterion", trails=self.trails, back_door=separation.Separation(*self.sets))

    def mistakes(self) -> Iterator[Mistake]:
        if fault := fault_of(self.model, *self.sets):
            yield Mistake.giving(*fault, YesNo(True))
            return
        if any(set(trail).isdisjoint(self.given) for trail in self.trails() or ()):
            yield Mistake.giving("collider-as-confounder", say("mistake-collider-as-confounder"), YesNo(False))


class FrontDoor(_Criterion):
    names = ("frontdoor", "front_door")

    def solve(self) -> Answer:
        return self.verdict(adjustment.meets_front_door(self.graph, *self.sets))

    def claims(self) -> Iterable[Claim]:
        return [MeetsFrontDoor(*self.sets, self.answer.value)]

    def explain(self) -> Iterable[Block]:
        yield step(rules.DEFINITION, say("define-frontdoor", **self.slots))
        if path := adjustment.path_around(self.graph, *self.sets):
            drawn = picture(self.model, trail=path, observed=self.given, hidden=self.model.latent)
            sentence = say("a-path-goes-around", path=trail_node(self.graph, path), **self.slots)
            yield step(rules.FRONT_DOOR, sentence, drawn, claims=[InterceptsPaths(*self.sets, holds=False)])
            return
        yield step(rules.FRONT_DOOR, say("all-paths-pass", **self.slots), claims=[InterceptsPaths(*self.sets)])
        for sets in ((self.causes, self.given, ()), (self.given, self.effects, self.causes)) if self.given else ():
            yield back_door_step(self.model, *sets)
            if adjustment.open_back_door(self.graph, *sets):
                return
        (x, y, m), (other_x, _, _) = self.placeholders(), self.placeholders(primes=1)
        inner = tree.summed(other_x, tree.product([tree.Probability(y, other_x + m), tree.Probability(other_x)]))
        yield self.so_adjust(tree.summed(m, tree.product([tree.Probability(m, x), inner])) if m else inner)

    @property
    def proposition(self) -> Proposition:
        return Proposition("criterion", front_door=separation.Separation(*self.sets))

    def mistakes(self) -> Iterator[Mistake]:
        is_intercepted = adjustment.path_around(self.graph, *self.sets) is None
        if not is_intercepted:
            yield Mistake.giving("path-not-intercepted", say("mistake-path-not-intercepted"), YesNo(True))
        else:
            yield Mistake.giving("mediator-confounded", say("mistake-mediator-confounded"), YesNo(True))
        if adjustment.open_back_door(self.graph, self.causes, self.effects):
            yield Mistake.giving("confounding-forbids", say("mistake-confounding-forbids"), YesNo(False))
