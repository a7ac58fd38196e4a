"""`factorization`: the product that the graph gives."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import sympy
from sympy import Expr

from symbpgm.answers.base import CORRECT, Answer, Judgement, incorrect
from symbpgm.document.blocks import Block, Equation, Inline, equation, step, table
from symbpgm.exact.rounding import Rounding
from symbpgm.graphs import basics
from symbpgm.inference.model_graph import factors_of, graph_of
from symbpgm.model.kinds import BlanketGraph, EnergyModel, JointTable
from symbpgm.model.model import Model
from symbpgm.notation import facts, tree
from symbpgm.notation.factorizations import Factorization, Term, read_factorization
from symbpgm.notation.parser import Parser
from symbpgm.notation.printing import text
from symbpgm.notation.statements import Equal
from symbpgm.notation.tree import Var
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.questions import overview
from symbpgm.questions.graphs.graph_question import from_blankets
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Question
from symbpgm.support.wording import say

_JOINT = re.compile(r"\s*[Pp]\(([\w, ]+)\) ?=")


@dataclass(frozen=True)
class Factorized(Answer):
    model: Model

    @property
    def value(self) -> Expr:
        product = sympy.Mul(*(factor.expression for factor in factors_of(self.model)))
        return product if self.model.normalized else product / sympy.Symbol("Z")

    def data(self) -> str:
        return text(overview.factorization(self.model))

    def blocks(self) -> Iterable[Block]:
        return [Equation((overview.joint(self.model), overview.factorization(self.model)))]

    def read(self, source: str) -> Factorization:
        parser = Parser(source, self.model.vocabulary)
        head = _JOINT.match(source)
        named = set(re.findall(r"\w+", head[1])) if head else set()
        if named and named < set(self.model.variables):
            parser.fail(say("joint-has-all"), 0)
        found = read_factorization(parser, parser.name)
        parser.finish()
        return found

    def judge(self, given: Factorization, rounding: Rounding) -> Judgement:
        if self.model.directed:
            return self._judge_conditionals(given.terms)
        if self.model.kind == "joint" and [set(term.scope) for term in given.terms] == [set(self.model.variables)]:
            return CORRECT
        return self._judge_potentials(given)

    def _judge_potentials(self, given: Factorization) -> Judgement:
        if any(term.is_probability for term in given.terms):
            return incorrect(say("potentials-not-probabilities"), diagnoses=["factor-as-probability"])
        graph = graph_of(self.model)
        for term in given.terms:
            for index, a in enumerate(term.scope):
                for b in term.scope[:index]:
                    if not graph.has_edge(a, b):
                        return incorrect(say("not-a-clique", scope=tree.braced(term.scope), a=Var(b), b=Var(a)))
        # Smaller factors may be absorbed into a clique, but each of the model's own needs some factor that covers it.
        if self.model.factors:
            needed = [factor.scope for factor in self.model.factors]
        else:
            needed = [clique for clique in basics.maximal_cliques(graph) if len(clique) > 1]
        for scope in needed:
            if not any(set(scope) <= set(term.scope) for term in given.terms):
                return incorrect(say("scope-uncovered", scope=tree.braced(scope)))
        return CORRECT if given.normalized else incorrect(say("z-missing"), diagnoses=["not-normalized"])

    def _judge_conditionals(self, terms: tuple[Term, ...]) -> Judgement:
        if not all(term.is_probability and len(term.children) == 1 for term in terms):
            return incorrect(say("one-conditional-each"))
        counts = Counter(term.children[0] for term in terms)
        for name in self.model.variables:
            if counts[name] != 1:
                return incorrect(say("conditional-count", variable=Var(name), count=counts[name]))
        graph = graph_of(self.model)
        conditions_on_children = all(set(term.parents) == set(graph.succ[term.children[0]]) for term in terms)
        if conditions_on_children and graph.edges:
            return incorrect(say("mistake-arrows-reversed"), diagnoses=["reversed-conditional"])
        for term in terms:
            child = term.children[0]
            if set(term.parents) != set(graph.pred[child]):
                node = tree.Probability((Var(child),), tuple(map(Var, term.parents)))
                return incorrect(say("wrong-parents", term=node, variable=Var(child)))
        return CORRECT


class FactorizationQuestion(Question):
    names = ("factorization", "factorisation")
    shows_scopes = False

    @property
    def prompt(self) -> Inline:
        return say("find-factorization")

    def solve(self) -> Answer:
        return Factorized(self.model)

    def claims(self) -> Iterable[Claim]:
        scopes = tuple(factor.scope for factor in factors_of(self.model))
        if self.model.template:  # whose variables stand for any number of copies
            return [facts.FactorScopes(scopes)]
        return [Equal(overview.joint(self.model), overview.factorization(self.model)), facts.FactorScopes(scopes)]

    def explain(self) -> Iterable[Block]:
        if self.model.directed:
            yield self._conditionals()
        elif isinstance(self.model, JointTable):
            yield step(rules.FACTORIZATION, say("joint-is-one-table"), claims=self.conclusion)
        else:
            yield from self._potentials()

    def _conditionals(self) -> Block:
        variable = self.model.vocabulary.placeholder
        rows = (
            (Var(each.scope[-1]), tuple(map(Var, each.parents)), each.node(variable)) for each in self.model.factors
        )
        listing = table(map(say, ("column-variable", "column-parents", "column-factor")), rows)
        return step(
            rules.FACTORIZATION, say("one-factor-per-variable"), picture(self.model), listing, claims=self.conclusion
        )

    def _potentials(self) -> Iterator[Block]:
        model = self.model
        if isinstance(model, BlanketGraph):
            yield from_blankets(model)
        factors = factors_of(model)
        variable = model.vocabulary.placeholder
        if isinstance(model, EnergyModel):
            sentence = say("one-factor-per-term")
        elif model.factors:
            sentence = say("model-potentials")
        else:
            sentence = say("one-factor-per-clique")
        rows = ((tree.braced(factor.scope), factor.node(variable)) for factor in factors)
        listing = table(map(say, ("column-clique", "column-factor")), rows)
        yield step(rules.FACTORIZATION, sentence, picture(model), listing, claims=self.conclusion)
        product = tree.product(factor.node(variable) for factor in factors)
        integral = tree.summed(map(variable, model.supports), product, "integral")
        total = tree.summed((variable(name) for name in model.variables if name not in model.supports), integral)
        yield step(rules.NORMALIZATION, say("z-normalizes"), equation(tree.Z, total))
