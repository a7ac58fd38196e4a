"""Energy-based models: `energy`, `free_energy` and the `gradient` of log Z."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.function import Function
from symbpgm.answers.several import Several
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Equation, Inline, equation, step
from symbpgm.exact.tidy import tidy
from symbpgm.inference.discrete import energy_terms
from symbpgm.inference.discrete.marginal import Marginal
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.model.factor import Expert, Factor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import read_states
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import Equal
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy, over_variables
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.questions.arguments import optional
from symbpgm.questions.discrete.elimination_steps import Worked
from symbpgm.questions.folding import MOST_ROWS, first_shown, is_readable, names
from symbpgm.questions.pictures import factor_picture
from symbpgm.questions.question import Mistake, Question, Setup, label, weight_of
from symbpgm.support.errors import SymbpgmError, listed, unknown
from symbpgm.support.wording import say


def energy_node(factor: Factor, states: Mapping[str, str] | None = None) -> Node:
    """The factor's term of the energy, −log φ."""
    argument = tree.arguments_at(states or {})
    if isinstance(factor, Expert):
        return factor.as_written.node(argument)
    return tree.Negative(tree.log(factor.node(argument)))


def with_sign_reversed(answer: Value | Function) -> Mistake:
    if isinstance(answer, Value):
        return Mistake.giving("energy-sign", say("mistake-sign"), replace(answer, exact=-answer.exact))
    return Mistake.giving("energy-sign", say("mistake-sign"), replace(answer, formula=-answer.formula))


def _arguments(names: Iterable[str], states: Mapping[str, str]) -> list[Node]:
    return [tree.Is(name, states[name]) if states else Var(name) for name in names]


@dataclass(frozen=True)
class Energy(Question):
    """The energy of an assignment, or with none the energy function itself."""

    states: Mapping[str, str] = field(default_factory=dict)

    names = ("energy",)
    needs_numbers = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, optional(parser, lambda: read_states(parser), {}))

    def validate(self) -> None:
        if self.states and (missing := [name for name in self.model.variables if name not in self.states]):
            raise SymbpgmError(
                f"an energy needs a state of every variable, and {listed(missing)} has none. "
                "To sum those out, ask for free_energy."
            )

    @property
    def label(self) -> tree.Apply:
        return label(self.model, "E", _arguments(self.model.variables, self.states))

    @property
    def prompt(self) -> Inline:
        return say("find-energy", energy=self.label)

    @cached_property
    def terms(self) -> list[Expr]:
        if self.states:
            return [energy_terms.energy_at(factor, self.states) for factor in self.model.factors]
        terms = [energy_terms.energy_formula(factor) for factor in self.model.factors]
        if None in terms:
            raise SymbpgmError(
                "the energy is a formula only where the states are numbers and no entry is 0. "
                "Ask for it at one assignment, as in energy(a=1, b=0)."
            )
        return terms

    def solve(self) -> Value | Function:
        total = sympy.Add(*self.terms)
        return Value(self.model, self.label, total) if self.states else Function(self.model, self.label, total)

    def claims(self) -> Iterable[Claim]:
        """Term by term, so that a large model needs no sum over all of its assignments."""
        model = self.model
        terms = [over_variables(term, model.vocabulary) for term in self.terms]
        yield from (
            Equal(energy_node(factor, self.states), term) for factor, term in zip(model.factors, terms, strict=True)
        )
        yield Equal(tree.add(map(from_sympy, self.terms)), from_sympy(self.answer.value))

    def explain(self) -> Iterable[Block]:
        model = self.model
        total = tree.add(energy_node(factor) for factor in model.factors)
        head = label(model, "E", map(Var, model.variables))
        yield step(
            rules.ENERGY,
            say("energy-is-sum" if model.kind == "energy" else "energy-is-log"),
            Equation((head, total), defines=True),
        )
        if sympy.oo in self.terms:
            yield step(rules.ZERO_PROBABILITY, say("energy-infinite"), claims=[Equal(self.label, tree.Constant("oo"))])
            return
        lines = [
            equation(energy_node(factor, self.states), over_variables(term, model.vocabulary, model.decimals))
            for factor, term in zip(model.factors[:MOST_ROWS], self.terms, strict=False)
        ]
        yield step(
            rules.ENERGY,
            say("energy-terms"),
            *lines,
            first_shown(len(self.terms), MOST_ROWS),
            claims=self.conclusion,
        )
        if not self.states:
            experts = tree.product(factor.node() for factor in model.factors)
            weight = tree.Call("exp", tree.Negative(head))
            yield step(
                rules.FACTORIZATION,
                say("one-factor-per-term"),
                equation(weight, experts),
                factor_picture(model, model.factors),
            )

    def mistakes(self) -> Iterator[Mistake]:
        right = self.solve()
        yield with_sign_reversed(right)
        if isinstance(right, Value):
            weight = replace(right, exact=sympy.exp(-right.exact))
            yield Mistake("weight-for-energy", say("mistake-weight-for-energy"), lambda: weight)


@dataclass(frozen=True)
class FreeEnergy(Question):
    """F(v) = -log Σ_h exp(-E(v, h)), at some states or, for a restricted Boltzmann machine, as a formula."""

    states: Mapping[str, str] = field(default_factory=dict)

    names = ("free_energy",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        return cls(setup, optional(parser, lambda: read_states(parser), {}))

    def validate(self) -> None:
        if not self.states and not energy_terms.layers(self.model):
            raise SymbpgmError(
                "the free energy is a formula only in a restricted Boltzmann machine. "
                "Give the visible variables their states, as in free_energy(a=1, b=0)."
            )

    @property
    def is_closed(self) -> bool:
        """Whether it has the closed form of a machine, in which exactly the hidden layer is summed out."""
        return bool(energy_terms.layers(self.model)) and set(self.visible) == set(self.model.visible)

    @property
    def visible(self) -> list[str]:
        return [name for name in self.model.variables if name in (self.states or self.model.visible)]

    @property
    def label(self) -> tree.Apply:
        return label(self.model, "F", _arguments(self.visible, self.states))

    @property
    def prompt(self) -> Inline:
        return say("find-free-energy", energy=self.label)

    @cached_property
    def run(self) -> Marginal:
        return Marginal(self.model, (), tree.events_of(self.states), self.strategy)

    @cached_property
    def formula(self) -> Expr:
        linear, inputs = energy_terms.summed_layer(self.model, self.model.latent)
        return -linear - sympy.Add(*(sympy.log(1 + sympy.exp(each)) for each in inputs))

    def solve(self) -> Value | Function:
        if not self.states:
            return Function(self.model, self.label, self.formula)
        if self.is_closed:
            point = {sympy.Symbol(name): sympy.Integer(state) for name, state in self.states.items()}
            return Value(self.model, self.label, self.formula.xreplace(point))
        return Value(self.model, self.label, energy_terms.energy_of(self.run.total()))

    def explain(self) -> Iterable[Block]:
        model = self.model
        visible = tuple(map(Var, self.visible))
        weight = weight_of(model, visible)
        head = label(model, "F", visible)
        hidden = [name for name in model.variables if name not in self.visible]
        yield step(
            rules.ENERGY,
            say("define-free-energy", hidden=names(hidden)),
            Equation((head, tree.Negative(tree.log(weight))), defines=True),
        )
        if self.is_closed:
            yield step(rules.DISTRIBUTE, say("swap-sum-and-product"), equation(weight, layer_product(model, hidden)))
            yield step(
                rules.ENERGY,
                say("softplus-form"),
                equation(head, over_variables(self.formula, model.vocabulary, model.decimals)),
            )
        else:
            worked = Worked(self.run)
            yield from worked.steps()
            yield worked.closing()

    def mistakes(self) -> Iterator[Mistake]:
        yield with_sign_reversed(self.solve())


def layer_product(model: Model, layer: Sequence[str]) -> Node:
    """What is left of exp(-E) once a layer of a restricted Boltzmann machine is summed out."""
    linear, inputs = energy_terms.summed_layer(model, layer)

    def exponential(value: Expr) -> Node:
        return tree.Call("exp", over_variables(value, model.vocabulary, model.decimals))

    sums: list[Node] = [tree.Add((tree.ONE, exponential(x))) for x in inputs]
    return tree.product(sums if linear == 0 else [exponential(linear), *sums])


@dataclass(frozen=True)
class Gradient(Question):
    """∂ log Z/∂θ = E[∂ log P̃(x)/∂θ], for one parameter or for each."""

    asked: str | None = None

    names = ("gradient",)
    needs_numbers = needs_discrete = True

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        word = optional(parser, lambda: parser.word() or parser.expected(say("a-value")), "")
        declared = setup.model.vocabulary.parameter_index.find(word)
        # An unknown name is kept, for `validate` to refuse.
        return cls(setup, declared or word or None)

    def validate(self) -> None:
        if not self.model.parameters:
            raise SymbpgmError("the model has no parameters to differentiate by. Declare one under parameters.")
        if self.asked and self.asked not in self.model.parameters:
            raise SymbpgmError(unknown("parameter", self.asked, self.model.parameters))

    @property
    def parameters(self) -> list[str]:
        return [self.asked] if self.asked else list(self.model.parameters)

    @property
    def prompt(self) -> Inline:
        return say("find", subject=list(map(self.node, self.parameters[:12])))

    def node(self, parameter: str) -> Node:
        return tree.Derivative(parameter, tree.log(tree.Z))

    def terms(self, parameter: str) -> list[tuple[Factor, Expr]]:
        """For each factor with the parameter, the expectation of the derivative of its logarithm."""
        symbol = self.model.parameters[parameter]
        found = []
        for factor in self.model.factors:
            if any(entry.has(symbol) for entry in factor.table.values()):
                chances = Posterior(self.model, tuple(map(Var, factor.scope)), (), self.strategy).values
                mean = sum(
                    chances[row] * entry.diff(symbol) / entry for row, entry in factor.table.items() if entry != 0
                )
                found.append((factor, tidy(mean, self.model.domain)))
        return found

    @cached_property
    def means(self) -> dict[str, list[tuple[Factor, Expr]]]:
        return {parameter: self.terms(parameter) for parameter in self.parameters}

    def shaped(self, scale: Expr) -> Answer:
        totals = {name: scale * sympy.Add(*(mean for _, mean in terms)) for name, terms in self.means.items()}
        parts = {name: Value(self.model, self.node(name), tidy(v, self.model.domain)) for name, v in totals.items()}
        return parts[self.asked] if self.asked else Several(parts)

    def solve(self) -> Answer:
        return self.shaped(sympy.S.One)

    def explain(self) -> Iterable[Block]:
        model = self.model
        first = self.parameters[0]
        variables = tuple(map(Var, model.variables))
        weight = tree.Probability(variables, (), "P̃")
        slope = tree.Derivative(first, tree.log(weight))
        sums = [tree.Derivative(first, weight), tree.product([weight, slope])]
        lines = [tree.Quotient(tree.Sum(variables, body), tree.Z) for body in sums] + [tree.Expectation(slope)]
        yield step(
            rules.GRADIENT,
            say("gradient-is-expectation"),
            *(equation(self.node(first), line, continues=index > 0) for index, line in enumerate(lines)),
        )
        for parameter, terms in list(self.means.items())[:12]:
            parts = [tree.Expectation(self._statistic(factor, parameter)) for factor, _ in terms]
            pairs = zip(parts, (from_sympy(mean, model.decimals) for _, mean in terms), strict=True)
            yield step(
                rules.GRADIENT,
                say("gradient-terms", parameter=tree.Parameter(parameter)),
                equation(self.node(parameter), tree.add(parts)),
                *(equation(*pair) for pair in pairs if len(parts) > 1 and is_readable(*pair)),
            )

    def _statistic(self, factor: Factor, parameter: str) -> Node:
        term = energy_terms.energy_formula(factor)
        if term is None:
            return tree.Derivative(parameter, tree.log(factor.node()))
        return over_variables(-term.diff(self.model.parameters[parameter]), self.model.vocabulary, self.model.decimals)

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake("energy-sign", say("mistake-sign"), lambda: self.shaped(sympy.S.NegativeOne))
        total = Marginal(self.model, strategy=self.strategy).total
        yield Mistake("not-normalized", say("mistake-gradient-of-z"), lambda: self.shaped(total()))
