"""Latent variables: `log_marginal` and its bound `elbo`, the `depth` of a model, and the graph `without_latent`."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import networkx as nx
import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.plain import Stated
from symbpgm.answers.value import Value, read_value
from symbpgm.document.blocks import Block, Equation, Known, Paragraph, ValueRow, equation, step, table
from symbpgm.exact.equality import compare
from symbpgm.exact.numbers import sympy_text
from symbpgm.exact.sign import sign
from symbpgm.exact.tidy import tidy
from symbpgm.graphs import basics, chordal, maps, separation
from symbpgm.inference.discrete.marginal import rows_of
from symbpgm.inference.discrete.posterior import Posterior, impossible, probability
from symbpgm.model.builder import graph_model
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import read_states
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import approximation, from_sympy
from symbpgm.questions.discrete.elimination_steps import MOST_ROWS, is_readable, names, values
from symbpgm.questions.energies.energy import label
from symbpgm.questions.graphs.graph_question import MOST_LISTED, GraphQuestion, some
from symbpgm.questions.graphs.parameters import Parameters
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, Question, bracketed, given_text, read_evidence
from symbpgm.questions.trails import edge_nodes, trail_node
from symbpgm.support.errors import SymbpgmError, listed
from symbpgm.support.wording import say


class _Logarithmic(Question):
    needs_numbers = needs_discrete = True
    hidden: tuple[str, ...]
    evidence: tuple[Node, ...]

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
    names = ("log_marginal",)

    def parse(self, parser: Parser) -> None:
        states = bracketed(parser, lambda: read_states(parser))
        self.evidence = tree.events_of(states)
        self.hidden = tuple(name for name in self.model.latent or self.model.variables if name not in states)
        self.subject = self.node = tree.log(tree.Probability(self.evidence))
        if not self.hidden:
            raise SymbpgmError("no variable is left hidden. For the probability itself, ask P(...).")

    def solve(self) -> Value:
        return Value(self.model, self.node, sympy.log(self.marginal))

    def explain(self) -> Iterable[Block]:
        difference = tree.minus(tree.log(self.joint_node), tree.log(self.posterior_node))
        yield step(say("log-identity", hidden=names(self.hidden)), equation(self.node, difference))
        yield step(
            say("average-identity"),
            equation(self.node, tree.Sum(self.h, tree.product([self.posterior_node, difference]))),
        )
        if math.prod(self.model.sizes[name] for name in self.hidden) <= MOST_ROWS:
            last = self.number(sympy.log(self.marginal))
            rows = [
                ValueRow(r, (self.number(v), self.number(self.chance(r)), last))
                for r, v in self.joint.items()
                if v != 0
            ]
            yield step(
                say("same-in-each-row"), values(self.h, (self.joint_node, self.posterior_node, difference), rows)
            )


class Elbo(_Logarithmic):
    """`elbo(A: [1/2, 1/2], (B, C): [...] | evidence)`: q is the product of the tables given."""

    names = ("elbo",)

    def parse(self, parser: Parser) -> None:
        parser.expect("(")
        self.tables = parser.separated(lambda: self._table(parser), ",", ";")
        states = read_evidence(parser)
        parser.expect(")")
        self.evidence, self.hidden = tree.events_of(states), tuple(name for scope, _ in self.tables for name in scope)
        if len({*self.hidden, *states}) < len(self.hidden) + len(states):
            raise SymbpgmError("a variable appears once, in q or in the evidence.")
        self.label = label(self.model, "ELBO")

    def _table(self, parser: Parser) -> tuple[Words, dict[Words, Expr]]:
        scope = parser.names() if parser.peek("(") else (parser.name(),)
        state = (
            parser.state(scope[0]) if len(scope) == 1 and self.model.sizes[scope[0]] == 2 and parser.take("=") else None
        )
        parser.expect(":")
        if state is not None:
            chance = read_value(parser).value
            chances = [chance if each == state else 1 - chance for each in self.model.variables[scope[0]]]
        else:
            parser.expect("[")
            chances = [each.value for each in parser.separated(lambda: read_value(parser))]
            parser.expect("]")
        if len(chances) != (count := math.prod(self.model.sizes[name] for name in scope)):
            raise SymbpgmError(f"q({listed(scope)}) has {len(chances)} entries, but needs {count:,}.")
        domain = self.model.domain
        if not compare(sympy.Add(*chances), sympy.S.One, domain).equal or any(sign(c, domain) == -1 for c in chances):
            raise SymbpgmError(f"q({listed(scope)}) must sum to exactly 1, with no negative entry.")
        return scope, dict(zip(rows_of(self.model, scope), chances, strict=True))

    @property
    def prompt(self) -> object:
        tables = [
            tree.Row(
                (tree.Apply("q", tuple(map(Var, scope))), "=", "(", tree.joined(map(self.number, cells.values())), ")")
            )
            for scope, cells in self.tables
        ]
        return say("find-elbo", tables=tables, given=given_text(self.evidence))

    @cached_property
    def q(self) -> dict[Words, Expr]:
        found = {}
        for row in self.joint:
            states = dict(zip(self.hidden, row, strict=True))
            found[row] = sympy.Mul(*(cells[tuple(states[name] for name in scope)] for scope, cells in self.tables))
        return found

    def mean(self, of: dict[Words, Expr]) -> Expr:
        """The expectation under q of the logarithm."""
        if any(weight != 0 == of[row] for row, weight in self.q.items()):
            return -sympy.oo
        return sympy.Add(*(weight * sympy.log(of[row]) for row, weight in self.q.items() if weight != 0))

    def against(self, target: dict[Words, Expr]) -> Expr:
        return self.mean({row: tidy(target[row] / w, self.model.domain) if w != 0 else w for row, w in self.q.items()})

    @cached_property
    def gap(self) -> Expr:
        ratios = {row: weight for row, weight in self.q.items() if weight != 0}
        if any(self.joint[row] == 0 for row in ratios):
            return sympy.oo
        return self.mean(
            {**self.q, **{row: tidy(w / self.chance(row), self.model.domain) for row, w in ratios.items()}}
        )

    def solve(self) -> Value:
        _ = self.marginal
        return Value(self.model, self.label, self.against(self.joint))

    def explain(self) -> Iterable[Block]:
        q, kl, bound = label(self.model, "q", self.h), label(self.model, "KL"), self.answer.value
        parts = (
            tree.add(
                tree.product([tree.Indicator(tree.And(tuple(map(tree.Is, scope, row)))), self.number(w)])
                for row, w in cells.items()
            )
            for scope, cells in self.tables
        )
        yield Known(q, tree.product(parts))
        rows = [ValueRow(r, tuple(map(self.number, (w, self.joint[r], self.chance(r))))) for r, w in self.q.items()]
        shown = values(self.h, (q, self.joint_node, self.posterior_node), rows) if len(rows) <= MOST_ROWS else None
        yield step(say("q-beside-posterior"), shown or Paragraph(say("table-folded", rows=len(rows))))
        if bound == -sympy.oo:
            yield step(say("elbo-infinite"))
            return
        for head, title, ratio, value in (
            (self.label, "define-elbo", tree.Quotient(self.joint_node, q), bound),
            (kl, "define-gap", tree.Quotient(q, self.posterior_node), self.gap),
        ):
            formula, number = tree.Sum(self.h, tree.product([q, tree.log(ratio)])), self.number(value)
            close = approximation(value) if is_readable(number) else None
            yield step(say(title), Equation((head, formula, *[number] * is_readable(number)), close, defines=True))
        total = sympy.log(self.marginal)
        evidence = tree.log(tree.Probability(self.evidence)) if self.evidence else tree.ZERO
        yield step(
            say("elbo-plus-gap"),
            equation(tree.Add((self.label, kl)), evidence, self.number(total), approximation=approximation(total)),
        )

    def mistakes(self) -> Iterator[Mistake]:
        right = self.solve()
        if right.exact != -sympy.oo:
            energy = self.mean(self.joint)
            for identifier, value in (
                ("entropy-dropped", energy),
                ("entropy-sign", energy + self.mean(self.q)),
                ("gap-for-elbo", self.gap),
                ("log-base", right.exact / sympy.log(2)),
            ):
                yield Mistake(identifier, say(f"mistake-{identifier}"), lambda v=value: replace(right, exact=v))  # type: ignore[misc]


class _OnLatent(GraphQuestion):
    def parse(self, parser: Parser) -> None:
        super().parse(parser)
        if not self.model.latent or not self.model.visible:
            raise SymbpgmError(
                f"'{self.name}' needs latent and visible variables. List the latent ones under 'latent'."
            )


class Depth(_OnLatent):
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

    def explain(self) -> Iterable[Block]:
        rows = [(Var(name), trail_node(self.graph, path), len(path) - 1) for name, path in self.paths.items()]
        header = map(say, ("column-variable", "column-path", "column-length"))
        yield step(
            say("define-depth"), picture(self.model, observed=self.model.visible), table(header, rows[:MOST_LISTED])
        )


class WithoutLatent(_OnLatent):
    """A student answers with the number of free parameters that the graph without them needs."""

    names = ("without_latent",)
    needs_discrete = True

    @cached_property
    def flat(self) -> Model:
        model, visible = self.model, set(self.model.visible)
        if model.directed:
            self.strategy.limits.require(
                "cells", 20 * len(model.variables) ** 3, "the search for parents counts as {} cells"
            )
            order = [name for name in basics.topological_order(self.graph) if name in visible]
            edges = [
                (parent, name)
                for i, name in enumerate(order)
                for parent in maps.minimal_parents(
                    name, order[:i], lambda claim: separation.separated(self.graph, claim)
                )
            ]
        else:
            fill = [edge for removal in chordal.eliminate(self.graph, model.latent) for edge in removal.fill]
            edges = [edge for edge in (*model.edges, *fill) if visible >= set(edge)]
        flat = graph_model({name: model.variables[name] for name in model.visible}, edges, model.directed)
        return replace(flat, positions={name: place for name, place in model.positions.items() if name in visible})

    @cached_property
    def counts(self) -> list[Parameters]:
        return [
            Parameters(each, "parameters", Parser("", each.vocabulary), self.strategy)
            for each in (self.model, self.flat)
        ]

    def solve(self) -> Answer:
        before, after = (each.total for each in self.counts)
        edges = {"edges": [list(edge) for edge in self.flat.edges]}
        return Stated(
            edges | {"with_latent": before, "without_latent": after},
            [Paragraph(say("latent-saves", before=from_sympy(before), after=from_sympy(after)))],
            edges | {"with_latent": sympy_text(before), "without_latent": sympy_text(after)},
            self.counts[1].count(after),
        )

    def explain(self) -> Iterable[Block]:
        yield step(
            say("with-latent", latent=names(self.model.latent)), picture(self.model, observed=self.model.visible)
        )
        yield next(iter(self.counts[0].explain()))
        added = [edge for edge in self.flat.edges if edge not in self.model.edges]
        title = say("latent-summed-out", edges=some(edge_nodes(added, self.model.directed)))
        yield step(title, picture(self.flat, added=added))
        yield next(iter(self.counts[1].explain()))

    def mistakes(self) -> Iterator[Mistake]:
        return self.counts[1].mistakes()
