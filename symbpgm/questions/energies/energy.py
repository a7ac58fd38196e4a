"""Energy-based models: `energy`, `free_energy` and the `gradient` of log Z."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.function import Function
from symbpgm.answers.several import Several
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Equation, Paragraph, equation, step
from symbpgm.exact.tidy import tidy
from symbpgm.inference.discrete import energy_terms
from symbpgm.inference.discrete.marginal import Marginal
from symbpgm.inference.discrete.posterior import Posterior
from symbpgm.model.factor import Factor
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.events import read_states
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy, over_variables
from symbpgm.questions.discrete.elimination_steps import MOST_ROWS, Worked, is_readable, names
from symbpgm.questions.pictures import factor_picture
from symbpgm.questions.question import Mistake, Question, optional
from symbpgm.support.errors import SymbpgmError, listed, unknown
from symbpgm.support.wording import say


def label(model: Model, name: str, arguments: Iterable[Node] = ()) -> tree.Apply:
    """A name for a quantity that a derivation defines, which is none of the model's own."""
    while name in (*model.vocabulary.factors, *model.parameters):
        name += "'"
    return tree.Apply(name, tuple(arguments))


def energy_node(factor: Factor, states: Mapping[str, str] | None = None) -> Node:
    def argument(name: str) -> Node:
        return tree.Is(name, states[name]) if states and name in states else Var(name)

    return factor.energy.node(argument) if factor.energy else tree.Negative(tree.log(factor.node(argument)))


def with_sign_reversed(answer: Value | Function) -> Mistake:
    wrong = (
        replace(answer, exact=-answer.exact) if isinstance(answer, Value) else replace(answer, formula=-answer.formula)
    )
    return Mistake("energy-sign", say("mistake-sign"), lambda: wrong)


class Energy(Question):
    """The energy of an assignment, or with none the energy function itself."""

    names = ("energy",)
    needs_numbers = True

    def parse(self, parser: Parser) -> None:
        self.states: dict[str, str] = optional(parser, lambda: read_states(parser), {})
        if self.states and (missing := [name for name in self.model.variables if name not in self.states]):
            raise SymbpgmError(
                f"an energy needs a state of every variable, and {listed(missing)} has none. "
                "To sum those out, ask for free_energy."
            )
        everything = {
            name: tree.Is(name, self.states[name]) if self.states else Var(name) for name in self.model.variables
        }
        self.label = label(self.model, "E", everything.values())

    @property
    def prompt(self) -> object:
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

    def explain(self) -> Iterable[Block]:
        model = self.model
        total = tree.add(energy_node(factor) for factor in model.factors)
        head = label(model, "E", map(Var, model.variables))
        yield step(
            say("energy-is-sum" if model.kind == "energy" else "energy-is-log"), Equation((head, total), defines=True)
        )
        if sympy.oo in self.terms:
            yield step(say("energy-infinite"))
            return
        lines = [
            equation(energy_node(factor, self.states), over_variables(term, model.vocabulary, model.decimals))
            for factor, term in zip(model.factors[:MOST_ROWS], self.terms, strict=False)
        ]
        yield step(
            say("energy-terms"),
            *lines,
            *[Paragraph(say("first-shown", count=MOST_ROWS))] * (len(self.terms) > MOST_ROWS),
        )
        if not self.states:
            experts = tree.product(factor.node() for factor in model.factors)
            weight = tree.Call("exp", tree.Negative(head))
            yield step(say("one-factor-per-term"), equation(weight, experts), factor_picture(model, model.factors))

    def mistakes(self) -> Iterator[Mistake]:
        right = self.solve()
        yield with_sign_reversed(right)
        if isinstance(right, Value):
            weight = replace(right, exact=sympy.exp(-right.exact))
            yield Mistake("weight-for-energy", say("mistake-weight-for-energy"), lambda: weight)


class FreeEnergy(Question):
    """F(v) = -log Σ_h exp(-E(v, h)), at some states or, for a restricted Boltzmann machine, as a formula."""

    names = ("free_energy",)
    needs_numbers = needs_discrete = True

    def parse(self, parser: Parser) -> None:
        self.states: dict[str, str] = optional(parser, lambda: read_states(parser), {})
        self.layers = energy_terms.layers(self.model)
        if not self.states and not self.layers:
            raise SymbpgmError(
                "the free energy is a formula only in a restricted Boltzmann machine. "
                "Give the visible variables their states, as in free_energy(a=1, b=0)."
            )
        self.is_closed = bool(self.layers) and (not self.states or set(self.states) == set(self.model.visible))
        self.visible = [name for name in self.model.variables if name in (self.states or self.model.visible)]
        arguments = (tree.Is(name, self.states[name]) if self.states else Var(name) for name in self.visible)
        self.label = label(self.model, "F", arguments)

    @property
    def prompt(self) -> object:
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
        model, visible = self.model, tuple(map(Var, self.visible))
        weight = tree.Probability(visible, (), "P" if model.normalized else "P̃")
        head = label(model, "F", visible)
        hidden = [name for name in model.variables if name not in self.visible]
        yield step(
            say("define-free-energy", hidden=names(hidden)),
            Equation((head, tree.Negative(tree.log(weight))), defines=True),
        )
        if self.is_closed:
            yield step(say("swap-sum-and-product"), equation(weight, layer_product(model, hidden)))
            yield step(
                say("softplus-form"), equation(head, over_variables(self.formula, model.vocabulary, model.decimals))
            )
        else:
            worked = Worked(self.run)
            yield from worked.steps()
            title, blocks = worked.last_step()
            yield step(say("then-colon", first=title), *blocks)

    def mistakes(self) -> Iterator[Mistake]:
        yield with_sign_reversed(self.solve())


def layer_product(model: Model, layer: Sequence[str]) -> Node:
    """What is left of exp(-E) once a layer of a restricted Boltzmann machine is summed out."""
    linear, inputs = energy_terms.summed_layer(model, layer)

    def exponential(value: Expr) -> Node:
        return tree.Call("exp", over_variables(value, model.vocabulary, model.decimals))

    return tree.product(
        [*[exponential(linear)] * (linear != 0), *(tree.Add((tree.ONE, exponential(x))) for x in inputs)]
    )


class Gradient(Question):
    """∂ log Z/∂θ as an expectation, for one parameter or for each."""

    names = ("gradient",)
    needs_numbers = needs_discrete = True

    def parse(self, parser: Parser) -> None:
        word = optional(parser, lambda: parser.word() or parser.expected(say("a-value")), "")
        self.asked = self.model.vocabulary.parameter_index.find(word)
        if not self.model.parameters:
            raise SymbpgmError("the model has no parameters to differentiate by. Declare one under parameters.")
        if word and not self.asked:
            raise SymbpgmError(unknown("parameter", word, self.model.parameters))
        self.parameters = [self.asked] if self.asked else list(self.model.parameters)

    @property
    def prompt(self) -> object:
        return say("find", subject=list(map(self.node, self.parameters[:12])))

    def node(self, parameter: str) -> Node:
        return tree.Derivative(parameter, tree.log(tree.Z))

    def terms(self, parameter: str) -> list[tuple[Factor, Expr]]:
        """For each factor with the parameter, the expectation of the derivative of its logarithm."""
        symbol, found = self.model.parameters[parameter], []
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
        model, first = self.model, self.parameters[0]
        variables = tuple(map(Var, model.variables))
        weight = tree.Probability(variables, (), "P̃")
        slope = tree.Derivative(first, tree.log(weight))
        sums = [tree.Derivative(first, weight), tree.product([weight, slope])]
        lines = [tree.Quotient(tree.Sum(variables, body), tree.Z) for body in sums] + [tree.Expectation(slope)]
        yield step(
            say("gradient-is-expectation"),
            *(equation(self.node(first), line, continues=index > 0) for index, line in enumerate(lines)),
        )
        for parameter, terms in list(self.means.items())[:12]:
            parts = [tree.Expectation(self._statistic(factor, parameter)) for factor, _ in terms]
            pairs = zip(parts, (from_sympy(mean, model.decimals) for _, mean in terms), strict=True)
            yield step(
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
