"""Restricted Boltzmann machines: the `factorial` conditionals, and Z as a sum over the smaller layer."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import sympy
from sympy import Expr

from symbpgm.answers.base import Answer
from symbpgm.answers.function import Function
from symbpgm.answers.several import Several
from symbpgm.answers.value import Value
from symbpgm.document.blocks import Block, Inline, Paragraph, ValueRow, equation, step
from symbpgm.inference.discrete import energy_terms
from symbpgm.inference.discrete.marginal import Strategy, rows_of
from symbpgm.model.entries import evaluated
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy, over_variables
from symbpgm.proof import rules
from symbpgm.proof.findings.probabilities import ValuesAre
from symbpgm.questions.discrete.partition import Partition
from symbpgm.questions.energies.energy import layer_product
from symbpgm.questions.folding import MOST_ROWS, is_readable, names, values
from symbpgm.questions.pictures import picture
from symbpgm.questions.question import Mistake, Question
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


class Factorial(Question):
    names = ("factorial",)
    needs_numbers = True

    def validate(self) -> None:
        if energy_terms.layers(self.model) is None:
            raise SymbpgmError(
                "'factorial' needs a restricted Boltzmann machine: units with the states 0 and 1, the hidden ones "
                "listed as latent, and no edge within a layer. For one variable of any model, ask for gibbs(A=1)."
            )

    @property
    def visible(self) -> Words:
        return self.model.visible

    @cached_property
    def hidden(self) -> Words:
        return tuple(name for name in self.model.variables if name in self.model.latent)

    @property
    def prompt(self) -> Inline:
        return say("find-factorial")

    def given(self, unit: str) -> tuple[Node, ...]:
        return tuple(map(Var, self.hidden if unit in self.visible else self.visible))

    def node(self, unit: str) -> Node:
        return tree.Probability((tree.Is(unit, "1"),), self.given(unit))

    @cached_property
    def inputs(self) -> dict[str, Expr]:
        """Each unit's log odds of being on, given the other layer: its bias plus its weighted inputs."""
        return {unit: energy_terms.log_odds(self.model, unit, "1") for unit in self.model.variables}

    def shaped(self, sign: int) -> Answer:
        parts = {
            unit: Function(self.model, self.node(unit), energy_terms.sigmoid(sign * log_odds))
            for unit, log_odds in self.inputs.items()
        }
        return Several(parts)

    def solve(self) -> Answer:
        return self.shaped(1)

    def explain(self) -> Iterable[Block]:
        model = self.model
        lines = []
        for layer in (self.hidden, self.visible):
            parts = (tree.Probability((Var(unit),), self.given(unit)) for unit in layer)
            lines.append(equation(tree.Probability(tuple(map(Var, layer)), self.given(layer[0])), tree.product(parts)))
        yield step(rules.D_SEPARATION, say("layers-factorize"), picture(model, observed=self.visible), *lines)
        unit = self.hidden[0]
        odds = tree.Call("exp", over_variables(self.inputs[unit], model.vocabulary, model.decimals))
        share = tree.Quotient(odds, tree.Add((tree.ONE, odds)))
        sigmoid = tree.Call("sigmoid", odds.argument)
        yield step(rules.SIGMOID, say("sigmoid-form", unit=Var(unit)), equation(self.node(unit), share, sigmoid))

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake("energy-sign", say("mistake-energy-sign"), lambda: self.shaped(-1))


class MachinePartition(Partition):
    """Z = Σ_v exp(b·v) Π_j (1 + exp(c_j + W_j·v)), where v is the smaller layer and j runs over the larger."""

    @classmethod
    def applies(cls, model: Model, strategy: Strategy) -> bool:
        return strategy.order is None and strategy.method is None and energy_terms.layers(model) is not None

    @cached_property
    def layers(self) -> list[tuple[str, ...]]:
        """The smaller first."""
        visible, hidden = energy_terms.layers(self.model) or ((), ())
        return sorted((hidden, visible), key=len)

    @cached_property
    def weights(self) -> dict[tuple[str, ...], Expr]:
        """Each stays a product, since multiplied out it has a term for every state of the larger layer."""
        smaller, larger = self.layers
        needed = 2 ** len(smaller) * len(larger) * 200
        self.strategy.limits.require("cells", needed, "the sum over the smaller layer counts as {} cells")
        linear, inputs = energy_terms.summed_layer(self.model, larger)
        product = sympy.exp(linear) * sympy.Mul(*(1 + sympy.exp(each) for each in inputs))
        return {row: evaluated(product, dict(zip(smaller, row, strict=True))) for row in rows_of(self.model, smaller)}

    def solve(self) -> Answer:
        return super().solve() if self.events else Value(self.model, self.node, sympy.Add(*self.weights.values()))

    def explain(self) -> Iterable[Block]:
        if self.events:
            yield from super().explain()
            return
        smaller, larger = self.layers
        variables = tuple(map(Var, smaller))
        weight = tree.Probability(variables, (), "P̃")
        product = layer_product(self.model, larger)
        yield step(
            rules.DISTRIBUTE,
            say("sum-larger-layer", layer=names(larger)),
            equation(weight, product) if is_readable(product) else Paragraph(say("numbers-folded")),
            claims=[ValuesAre(weight, smaller, self.weights)],
        )
        shown: Block = Paragraph(say("table-folded", rows=len(self.weights)))
        if len(self.weights) <= MOST_ROWS:
            rows = [ValueRow(row, (from_sympy(value, self.model.decimals),)) for row, value in self.weights.items()]
            shown = values(variables, (weight,), rows)
        title = say("sum-smaller-layer", count=len(self.weights))
        yield step(rules.SUM_RULE, title, equation(tree.Z, tree.Sum(variables, weight)), shown)
