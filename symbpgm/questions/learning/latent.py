"""Latent variables: `log_marginal` and its bound `elbo`, the `depth` of a model, and the graph `without_latent`."""

import functools
import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import networkx as nx
import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.plain import Stated
from symbpgm.answers.value import Value, read_value
from symbpgm.document.blocks import Block, Equation, Inline, Paragraph, ValueRow, equation, step, table
from symbpgm.exact.equality import compare
from symbpgm.exact.numbers import sympy_text
from symbpgm.exact.sign import sign
from symbpgm.exact.tidy import tidy
from symbpgm.graphs import basics, chordal, maps, separation
from symbpgm.inference.discrete.marginal import rows_of
from symbpgm.inference.discrete.posterior import Posterior, impossible, probability
from symbpgm.model.builder import graph_model
from symbpgm.model.model import Model
from symbpgm.notation import facts, tree
from symbpgm.notation.events import read_states
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import Definition, Equal
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.sizes import FreeParameters
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions.arguments import bracketed, read_evidence
from symbpgm.questions.folding import MOST_LISTED, MOST_ROWS, is_readable, names, some, values
from symbpgm.questions.graphs.graph_question import GraphQuestion, pairs
from symbpgm.questions.graphs.parameters import Parameters
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, Question, Setup, given_text, label
from symbpgm.questions.trails import edge_nodes, trail_node
from symbpgm.support.errors import SymbpgmError, listed
from symbpgm.support.wording import Text, say


@dataclass(frozen=True)
class _Logarithmic(Question):
    evidence: tuple[tree.Is, ...]

    needs_numbers = needs_discrete = True

    @property
    @abstractmethod
    def hidden(self) -> Words: ...

    @property
    def h(self) -> tuple[Var, ...]:
        return tuple(map(self.model.vocabulary.placeholder, self.hidden))

    @property
    def joint_node(self) -> Node:
        return tree.Probability((*self.h, *self.evidence))

    @property
    def posterior_node(self) -> Node:
        return tree.Probability(self.h, self.evidence)

    @cached_property
    def marginal(self) -> Expr:
        total = probability(self.model, self.evidence, (), self.strategy) if self.evidence else sympy.S.One
        if total == 0:
            raise impossible(self.model, self.evidence, self.strategy)
        return total

    @cached_property
    def joint(self) -> dict[Words, Expr]:
        rows = math.prod(self.model.sizes[name] for name in self.hidden)
        self.strategy.limits.require("cells", 10_000 * rows, f"{rows:,} logarithms count as {{}} cells")
        return Posterior(self.model, (*map(Var, self.hidden), *self.evidence), (), self.strategy).values

    def chance(self, row: Words) -> Expr:
        return tidy(self.joint[row] / self.marginal, self.model.domain)

    def number(self, value: Expr) -> Node:
        return from_sympy(value, self.model.decimals)


class LogMarginal(_Logarithmic):
    """log P(v) = log P(h, v) − log P(h | v), whichever possible state h the hidden variables have."""

    names = ("log_marginal",)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, tree.events_of(bracketed(parser, lambda: read_states(parser))))

    def validate(self) -> None:
        if not self.hidden:
            raise SymbpgmError("no variable is left hidden. For the probability itself, ask P(...).")

    @cached_property
    def hidden(self) -> Words:
        observed = tree.states_of(self.evidence)
        return tuple(name for name in self.model.latent or self.model.variables if name not in observed)

    @property
    def node(self) -> Node:
        return tree.log(tree.Probability(self.evidence))

    @property
    def subject(self) -> Node | None:
        return self.node

    def solve(self) -> Value:
        return Value(self.model, self.node, sympy.log(self.marginal))

    def explain(self) -> Iterable[Block]:
        difference = tree.minus(tree.log(self.joint_node), tree.log(self.posterior_node))
        yield step(rules.LOG_MARGINAL, say("log-identity", hidden=names(self.hidden)), equation(self.node, difference))
        yield step(
            rules.LOG_MARGINAL,
            say("average-identity"),
            equation(self.node, tree.Sum(self.h, tree.product([self.posterior_node, difference]))),
        )
        if math.prod(self.model.sizes[name] for name in self.hidden) <= MOST_ROWS:
            last = self.number(sympy.log(self.marginal))
            rows = [
                ValueRow(row, (self.number(joint), self.number(self.chance(row)), last))
                for row, joint in self.joint.items()
                if joint != 0
            ]
            listing = values(self.h, (self.joint_node, self.posterior_node, difference), rows)
            yield step(rules.LOG_MARGINAL, say("same-in-each-row"), listing, claims=[Equal(difference, last)])


class Guess(NamedTuple):
    """One table of q."""

    scope: Words
    chances: Mapping[Words, Expr]


@dataclass(frozen=True)
class Elbo(_Logarithmic):
    """ELBO = Σ_h q(h) log(P(h, v) / q(h)), which falls short of log P(v) by KL(q ‖ P(h | v)).

    In `elbo(A: [1/2, 1/2], (B, C): [...] | evidence)`, q is the product of the tables given.
    """

    tables: tuple[Guess, ...]

    names = ("elbo",)

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.expect("(")
        tables = parser.separated(lambda: _read_guess(parser, setup.model), ",", ";")
        evidence = tree.events_of(read_evidence(parser))
        parser.expect(")")
        return cls(setup, evidence, tuple(tables))

    def validate(self) -> None:
        domain = self.model.domain
        for scope, chances in self.tables:
            sums_to_one = compare(sympy.Add(*chances.values()), sympy.S.One, domain).equal
            if not sums_to_one or any(sign(chance, domain) == -1 for chance in chances.values()):
                raise SymbpgmError(f"q({listed(scope)}) must sum to exactly 1, with no negative entry.")
        mentioned = (*self.hidden, *tree.mentioned(*self.evidence))
        if len(set(mentioned)) < len(mentioned):
            raise SymbpgmError("a variable appears once, in q or in the evidence.")

    @property
    def hidden(self) -> Words:
        return tuple(name for table in self.tables for name in table.scope)

    @property
    def label(self) -> tree.Apply:
        return label(self.model, "ELBO")

    @property
    def prompt(self) -> Inline:
        tables = []
        for scope, chances in self.tables:
            vector = tree.joined(map(self.number, chances.values()))
            tables.append(tree.Row((tree.Apply("q", tuple(map(Var, scope))), "=", "(", vector, ")")))
        return say("find-elbo", tables=tables, given=given_text(self.evidence))

    @cached_property
    def q(self) -> dict[Words, Expr]:
        found = {}
        for row in self.joint:
            states = dict(zip(self.hidden, row, strict=True))
            found[row] = sympy.Mul(*(cells[tuple(states[name] for name in scope)] for scope, cells in self.tables))
        return found

    @property
    def support(self) -> list[Words]:
        """The states to which q gives any weight."""
        return [row for row, weight in self.q.items() if weight != 0]

    @property
    def leaves_the_support(self) -> bool:
        return any(self.joint[row] == 0 for row in self.support)

    def mean_log(self, function: Callable[[Words], Expr]) -> Expr:
        """The expectation under q of the logarithm."""
        return sympy.Add(*(self.q[row] * sympy.log(function(row)) for row in self.support))

    @cached_property
    def gap(self) -> Expr:
        """KL(q ‖ posterior)."""
        return self.mean_log(lambda row: tidy(self.q[row] / self.chance(row), self.model.domain))

    def solve(self) -> Value:
        _ = self.marginal  # the evidence must be possible
        if self.leaves_the_support:
            return Value(self.model, self.label, -sympy.oo)
        bound = self.mean_log(lambda row: tidy(self.joint[row] / self.q[row], self.model.domain))
        return Value(self.model, self.label, bound)

    def _q_as_formula(self) -> Node:
        def one_table(scope: Words, chances: Mapping[Words, Expr]) -> Node:
            cells = ((tree.And(tuple(map(tree.Is, scope, row))), chance) for row, chance in chances.items())
            return tree.add(tree.product([tree.Indicator(event), self.number(chance)]) for event, chance in cells)

        return tree.product(one_table(*table) for table in self.tables)

    def explain(self) -> Iterable[Block]:
        q = label(self.model, "q", self.h)
        kl = label(self.model, "KL")
        shown: Block = Paragraph(say("table-folded", rows=len(self.q)))
        if len(self.q) <= MOST_ROWS:
            rows = [
                ValueRow(row, tuple(map(self.number, (self.q[row], self.joint[row], self.chance(row)))))
                for row in self.q
            ]
            shown = values(self.h, (q, self.joint_node, self.posterior_node), rows)
        yield step(rules.ELBO, say("q-beside-posterior"), shown, claims=[Definition(q, self._q_as_formula())])

        def under_q(top: Node, bottom: Node) -> Node:
            return tree.Sum(self.h, tree.product([q, tree.log(tree.Quotient(top, bottom))]))

        bound = under_q(self.joint_node, q)
        if self.leaves_the_support:
            claims = [Definition(self.label, bound), *self.conclusion]
            yield step(rules.ZERO_PROBABILITY, say("elbo-infinite"), claims=claims)
            return
        yield self._defining(say("define-elbo"), self.label, bound, self.answer.value)
        yield self._defining(say("define-gap"), kl, under_q(q, self.posterior_node), self.gap)
        total = sympy.log(self.marginal)
        evidence = tree.log(tree.Probability(self.evidence)) if self.evidence else tree.ZERO
        adding = equation(tree.Add((self.label, kl)), evidence, self.number(total), approximation=approximation(total))
        yield step(rules.ELBO, say("elbo-plus-gap"), adding)

    def _defining(self, sentence: Text, head: Node, formula: Node, value: Expr) -> Block:
        number = self.number(value)
        if not is_readable(number):
            return step(rules.ELBO, sentence, Equation((head, formula), defines=True))
        return step(rules.ELBO, sentence, Equation((head, formula, number), approximation(value), defines=True))

    def mistakes(self) -> Iterator[Mistake]:
        if self.leaves_the_support:
            return
        right = self.solve()
        energy = self.mean_log(lambda row: self.joint[row])
        wrong = {
            "entropy-dropped": energy,
            "entropy-sign": energy + self.mean_log(lambda row: self.q[row]),
            "gap-for-elbo": self.gap,
            "log-base": right.exact / sympy.log(2),
        }
        for identifier, value in wrong.items():
            yield Mistake.giving(identifier, say(f"mistake-{identifier}"), replace(right, exact=value))


def _read_guess(parser: Parser, model: Model) -> Guess:
    """`A: [1/2, 1/2]`, `(A, B): [...]`, or for a variable with two states `A=t: 1/2`."""
    scope = parser.names() if parser.peek("(") else (parser.name(),)
    is_binary = len(scope) == 1 and model.sizes[scope[0]] == 2
    state = parser.state(scope[0]) if is_binary and parser.take("=") else None
    parser.expect(":")
    if state is not None:
        chance = read_value(parser).value
        chances = [chance if each == state else 1 - chance for each in model.variables[scope[0]]]
    else:
        parser.expect("[")
        chances = [each.value for each in parser.separated(lambda: read_value(parser))]
        parser.expect("]")
    count = math.prod(model.sizes[name] for name in scope)
    if len(chances) != count:
        raise SymbpgmError(f"q({listed(scope)}) has {len(chances)} entries, but needs {count:,}.")
    return Guess(scope, dict(zip(rows_of(model, scope), chances, strict=True)))


class _OnLatent(GraphQuestion):
    def validate(self) -> None:
        if not self.model.latent or not self.model.visible:
            raise SymbpgmError(
                f"'{self.name}' needs latent and visible variables. List the latent ones under 'latent'."
            )


class DepthQuestion(_OnLatent):
    """The greatest distance, in edges, from a latent variable to the nearest visible one."""

    names = ("depth",)

    @cached_property
    def paths(self) -> dict[str, list[str]]:
        found = nx.multi_source_dijkstra_path(basics.skeleton(self.graph), self.model.visible)
        if lost := [name for name in self.model.latent if name not in found]:
            raise SymbpgmError(f"no path joins {listed(lost)} to a visible variable, so the depth is not defined.")
        return {name: found[name][::-1] for name in self.model.latent}

    def solve(self) -> Answer:
        depth = sympy.Integer(max(map(len, self.paths.values())) - 1)
        count = Value(self.model, tree.State("depth"), depth, is_count=True)
        return Stated(depth, [Paragraph(say("depth-is", depth=int(depth)))], count.data(), count)

    def claims(self) -> Iterable[Claim]:
        return [facts.Depth(int(self.answer.value))]

    def explain(self) -> Iterable[Block]:
        paths = list(self.paths.values())[:MOST_LISTED]
        rows = [(Var(path[0]), trail_node(self.graph, path), len(path) - 1) for path in paths]
        yield step(
            rules.DEPTH,
            say("define-depth"),
            picture(self.model, observed=self.model.visible),
            table(map(say, ("column-variable", "column-path", "column-length")), rows),
            claims=[facts.NearestVisible(tuple(path)) for path in paths],
        )


class WithoutLatent(_OnLatent):
    """A student answers with the number of free parameters that the graph without them needs."""

    names = ("without_latent",)
    needs_discrete = True

    @cached_property
    def flat(self) -> Model:
        """A minimal I-map on the visible variables alone."""
        model = self.model
        visible = set(model.visible)
        if model.directed:
            self.strategy.limits.require(
                "cells", 20 * len(model.variables) ** 3, "the search for parents counts as {} cells"
            )
            order = [name for name in basics.topological_order(self.graph) if name in visible]
            is_separated = functools.partial(separation.separated, self.graph)
            edges = []
            for place, name in enumerate(order):
                edges += [(parent, name) for parent in maps.minimal_parents(name, order[:place], is_separated)]
        else:
            fill = [edge for removal in chordal.eliminate(self.graph, model.latent) for edge in removal.fill]
            edges = [edge for edge in (*model.edges, *fill) if visible >= set(edge)]
        flat = graph_model({name: model.variables[name] for name in model.visible}, edges, model.directed)
        return replace(flat, positions={name: place for name, place in model.positions.items() if name in visible})

    @cached_property
    def counts(self) -> list[Parameters]:
        return [Parameters(Setup(each, self.strategy)) for each in (self.model, self.flat)]

    def solve(self) -> Answer:
        before, after = (each.total for each in self.counts)
        edges = {"edges": [list(edge) for edge in self.flat.edges]}
        return Stated(
            edges | {"with_latent": before, "without_latent": after},
            [Paragraph(say("latent-saves", before=from_sympy(before), after=from_sympy(after)))],
            edges | {"with_latent": sympy_text(before), "without_latent": sympy_text(after)},
            self.counts[1].count(after),
        )

    def claims(self) -> Iterable[Claim]:
        found = self.answer.value
        before, after = self.counts
        return [
            facts.VisibleGraph(pairs(found["edges"]), self.model.directed),
            FreeParameters(None, found["with_latent"], before.full),
            InModel(self.flat, FreeParameters(None, found["without_latent"], after.full)),
        ]

    def explain(self) -> Iterable[Block]:
        before, after = self.counts
        drawn = picture(self.model, observed=self.model.visible)
        yield step(rules.DEFINITION, say("with-latent", latent=names(self.model.latent)), drawn)
        yield before.counting()
        added = [edge for edge in self.flat.edges if edge not in self.model.edges]
        sentence = say("latent-summed-out", edges=some(edge_nodes(added, self.model.directed)))
        yield step(rules.I_MAP, sentence, picture(self.flat, added=added), claims=self.conclusion[:1])
        yield after.counting()

    def mistakes(self) -> Iterator[Mistake]:
        return self.counts[1].mistakes()
