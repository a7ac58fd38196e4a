"""The probability of observations with the parameter integrated out: `P(x=(1, 0, 1))` and `predictive(x=1 | x=(1, 0))`."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.answers.named import Named
from symbpgm.document.blocks import Block, Display, Inline, equation, step
from symbpgm.exact.tidy import tidy
from symbpgm.inference.bayes import likelihood
from symbpgm.inference.bayes.conjugacy import Update, recognized
from symbpgm.inference.bayes.likelihood import Kernel
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.model.cells import Cells
from symbpgm.model.conditionals import conditional
from symbpgm.model.families import Member
from symbpgm.model.kinds import BayesianNetwork, Symbols
from symbpgm.model.model import Model
from symbpgm.model.observations import ANY_VALUE, Observations, Row, require_in_support, stem_of, with_new_name
from symbpgm.notation import tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.plates import exponential, logarithm
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import constant_last
from symbpgm.proof import rules
from symbpgm.proof.findings.posteriors import IsEvidence
from symbpgm.proof.steps import Claim, InModel
from symbpgm.questions.arguments import as_declared
from symbpgm.questions.bayes import evidence, kernels
from symbpgm.questions.bayes.evidence import Column
from symbpgm.questions.bayes.posterior import (
    AboutPosterior,
    Posterior,
    conjugate_update,
    has_families,
    is_proper,
    mode_of,
    wrong_posteriors,
)
from symbpgm.questions.bayes.summaries import UnderPosterior
from symbpgm.questions.folding import MOST_ROWS, is_readable
from symbpgm.questions.question import Mistake, Question, Setup
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


def _names_in(events: Iterable[Node]) -> list[str]:
    return [
        name for event in events for name in ([event.variable] if isinstance(event, Column) else tree.mentioned(event))
    ]


def _hidden_parents(model: Model, children: Sequence[Node], known: Sequence[Node]) -> list[str]:
    parents = (parent for name in _names_in(children) for parent in model.conditionals[name].parents)
    return [name for name in dict.fromkeys(parents) if name not in _names_in([*children, *known])]


def _ratio_of_constants(name: Node, update: Update, value: Expr) -> Block:
    """The marginal likelihood in gamma functions, where it has any, and then without them."""
    decimals = update.symbols.decimals
    sides = [constant_last(each, decimals) for each in dict.fromkeys([update.evidence_in_gammas, value])]
    return equation(name, *(sides if is_readable(*sides) else sides[-1:]))


@dataclass(frozen=True)
class MarginalLikelihood(AboutPosterior):
    """`P(...)` on a model with families. Each of its other forms is handed on.

    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.load("coin"), "P(x=(1, 0))").value
    a*b/((a + b)*(a + b + 1))
    """

    names = ("P", "p", "Pr")

    @classmethod
    def applies(cls, model: Model, strategy: Strategy) -> bool:
        return has_families(model)

    @classmethod
    def from_text(cls, setup: Setup, name: str, parser: Parser) -> Question:
        with evidence.reading_plates(parser, setup.model) as reader:
            node = reader.probability()
        events, given = as_declared(node.events), as_declared(node.given)
        is_one_copy = any(isinstance(each, Column) and each.is_one_copy and not each.values for each in events)
        if evidence.are_plain(events) and not given and not is_one_copy:
            update = conjugate_update(setup, _hidden_parents(setup.model, events, ()), events)
            if update and not update.model.conditionals[update.name].parents:
                return cls(setup, update.seen, update.name)
        elif update := conjugate_update(
            setup, _names_in(events)[:1] if len(set(_names_in(events))) == 1 else (), given
        ):
            if events == (Var(update.name),):
                return Posterior(setup, update.seen, update.name, as_density=True)
            return UnderPosterior(setup, update.seen, update.name, tree.Probability(events))
        if setup.data is not None and not given:
            events = tuple(evidence.columns_of(evidence.observations(setup, events)))
            setup = replace(setup, data=None)
        return evidence.written_out(setup, tree.Probability(events, given))

    @property
    def label(self) -> Node:
        return kernels.labelled(tree.Probability(evidence.short_names(self.seen)))

    @property
    def prompt(self) -> Inline:
        return say("find", subject=tree.Probability(evidence.with_values(self.seen)))

    def solve(self) -> Answer:
        return self.derived(self.update.evidence)

    def claims(self) -> Iterable[Claim]:
        return [IsEvidence(kernels.posterior_claim(self.update), self.answer.value)]

    def explain(self) -> Iterable[Block]:
        yield from kernels.posterior_steps(self.update)
        x, seen = kernels.greek(self.variable), evidence.short_names(self.seen)
        joint = tree.product([tree.Probability((x,)), tree.Probability(seen, (x,))])
        yield step(
            rules.NORMALIZATION,
            say("evidence-is-constant", x=x),
            Display(tree.Row((self.label, "=", tree.Quotient(joint, tree.Probability((x,), seen))))),
            _ratio_of_constants(self.label, self.update, self.answer.value),
            claims=self.conclusion,
        )

    def mistakes(self) -> Iterator[Mistake]:
        if self.seen.are_symbols or self.update.prior.name == "dirichlet":
            return
        at_the_mean = {Symbol(self.variable): self.update.prior.mean}

        def plugged_in() -> Answer:
            log = likelihood.log_likelihood(self.update.terms).xreplace(at_the_mean)
            return self.derived(exponential(log))

        yield Mistake("plugged-in", say("mistake-plugged-in"), plugged_in)


@dataclass(frozen=True)
class Predictive(AboutPosterior):
    """P(x_new | x) = ∫ P(x_new | θ) P(θ | x) dθ, which is a marginal likelihood with the posterior for its prior.

    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.load("coin"), "predictive(x=1 | x=(1, 0, 1))").value
    (a + 2)/(a + b + 3)
    """

    new: Column

    names = ("predictive",)

    @classmethod
    def from_text(cls, setup: Setup, name: str, parser: Parser) -> Question:
        model = setup.model
        with evidence.reading_plates(parser, model) as reader:
            node = reader.probability()
        events, given = as_declared(node.events), as_declared(node.given)
        if not model.plates or not all(map(model.plate_of, _names_in(events))):
            raise SymbpgmError(
                "predictive asks about a new observation in a plate, as in predictive(x=1 | x=(1, 0, 1))."
            )
        new = events[0]
        parents = _hidden_parents(model, events, ())
        if len(events) == 1 and isinstance(new, Column) and (update := conjugate_update(setup, parents, given)):
            return cls(setup, update.seen, update.name, new)
        return evidence.written_out(setup, tree.Probability(events, given), has_a_new_copy=True)

    @property
    def _new_name(self) -> str:
        return stem_of(self.new.variable, self.model) + "_new"

    def _new_event(self, values: Sequence[str]) -> Node:
        if len(values) > 1:
            return tree.Row((Var(self._new_name), "=", "(", tree.joined(map(tree.State, values)), ")"))
        return tree.Is(self._new_name, values[0]) if values else Var(self._new_name)

    def _label_at(self, values: Sequence[str]) -> Node:
        return kernels.labelled(tree.Probability((self._new_event(values),), evidence.short_names(self.seen)))

    @property
    def label(self) -> Node:
        return self._label_at(self.new.values)

    @property
    def prompt(self) -> Inline:
        return say(
            "find-predictive",
            subject=tree.Probability((self._new_event(self.new.values),), evidence.with_values(self.seen)),
        )

    @cached_property
    def symbols(self) -> Symbols:
        """A continuous observation that is left open is one more symbol."""
        own, name = self.update.symbols, self.new.variable
        if self.new.values or name not in self.model.supports:
            return own
        return replace(own, domain=own.domain.with_variables({self._new_name: self.model.supports[name]}))

    @property
    def _cases(self) -> list[tuple[str, ...]]:
        """The values that are asked about: those given, or each state, or none where it stays a symbol."""
        states = self.model.variables[self.new.variable]
        return [(state,) for state in states] if states and not self.new.values else [self.new.values]

    def _next_update(self, posterior: Member, values: Sequence[str]) -> Update:
        after = with_new_name(self.update.model_with(posterior), self.new.variable, self._new_name)
        if len(values) > 1:
            counts: dict[Row, Fraction] = {(value,): Fraction(values.count(value)) for value in values}
            seen = Observations(after, {}, (self._new_name,), counts)
        else:
            seen = Observations(after, {self._new_name: values[0] if values else ANY_VALUE})
        require_in_support(seen)
        return Update(seen, self.variable, self.strategy)

    @cached_property
    def _next(self) -> dict[tuple[str, ...], Update]:
        return {values: self._next_update(self.update.posterior, values) for values in self._cases}

    def _shaped(self, chances: Sequence[Expr]) -> Answer:
        name = self._new_name
        if self.new.values:
            return self.derived(chances[0])
        if states := self.model.variables[self.new.variable]:
            table = conditional({name: states}, Cells.of(chances, [len(states)]))
            model = BayesianNetwork(
                variables={name: states}, factors=(table,), domain=self.symbols.domain, decimals=self.symbols.decimals
            )
            return Distribution(model, self.label, (name,), dict(zip(self._cases, chances, strict=True)))
        x, ends = Symbol(name), self.model.supports[self.new.variable]
        is_real = not ends[0].is_finite
        if is_real and (member := recognized(Kernel.of(logarithm(chances[0]), [x]), (x,), ends, self.symbols.domain)):
            return Named.of(replace(self.symbols, unknowns=(name,)), self.label, name, member)
        return self.derived(chances[0])

    def solve(self) -> Answer:
        return self._shaped([update.evidence for update in self._next.values()])

    @property
    def _values(self) -> list[Expr]:
        answer = self.answer
        if isinstance(answer, Distribution):
            return list(answer.cells.values())
        return [answer.exact if isinstance(answer, Named) else answer.value]

    def claims(self) -> Iterable[Claim]:
        yield kernels.posterior_claim(self.update)
        for update, value in zip(self._next.values(), self._values, strict=True):
            yield InModel(update.symbols, IsEvidence(kernels.posterior_claim(update), value))

    def explain(self) -> Iterable[Block]:
        yield from kernels.posterior_steps(self.update)
        x = kernels.greek(self.variable)
        averaged = [
            tree.Probability((self._new_event(self.new.values),), (x,)),
            tree.Probability((x,), evidence.short_names(self.seen)),
        ]
        integral = Display(tree.Row((self.label, "=", tree.Sum((x,), tree.product(averaged), "integral"))))
        lines = [
            self._line(values, update, value)
            for (values, update), value in zip(self._next.items(), self._values, strict=True)
        ]
        yield step(
            rules.PREDICTIVE,
            say("average-over-posterior", x=x),
            integral,
            *lines[:MOST_ROWS],
            claims=self.conclusion[1:],
        )

    def _line(self, values: Sequence[str], update: Update, value: Expr) -> Block:
        density = update.terms[0].density
        is_one_term = len(update.terms) == 1 and update.terms[0].plate.size == 1
        if isinstance(self.answer, Named):
            return Display(tree.Row((self.label, "=", self.answer.member.node(self.symbols.decimals))))
        if not is_one_term:
            return _ratio_of_constants(self._label_at(values), update, value)
        mean = tree.Expectation(constant_last(density, self.symbols.decimals), evidence.short_names(self.seen))
        name = tree.Row((self._label_at(values), "=", mean))
        is_linear = density.is_polynomial() and sympy.total_degree(density) == 1
        return (
            equation(name, constant_last(value, self.symbols.decimals))
            if is_linear
            else _ratio_of_constants(name, update, value)
        )

    def _under(self, member: Member) -> Answer:
        return self._shaped([self._next_update(member, values).evidence for values in self._cases])

    def _at(self, point: Expr) -> Answer:
        """With one value of the parameter in place of its posterior."""
        logs = (likelihood.log_likelihood(update.terms) for update in self._next.values())
        chances = [exponential(log).xreplace({Symbol(self.variable): point}) for log in logs]
        if any(each.has(sympy.nan, sympy.zoo) for each in chances):
            raise SymbpgmError("there is no such value.")
        return self._shaped(
            [tidy(each, self.symbols.domain) if each.is_rational_function() else each for each in chances]
        )

    def mistakes(self) -> Iterator[Mistake]:
        for identifier, sentence, member in wrong_posteriors(self.update):
            if is_proper(member, self.update):
                yield Mistake(identifier, sentence, functools.partial(self._under, member))
        posterior = self.update.posterior
        for point in () if posterior.name == "dirichlet" else dict.fromkeys([mode_of(posterior), posterior.mean]):
            yield Mistake("plugged-in", say("mistake-plugged-in"), functools.partial(self._at, point))

    def further_mistakes(self) -> Iterator[Mistake]:
        if self.new.values and self.model.variables[self.new.variable]:
            yield Mistake.giving("complement", say("mistake-complement"), self.derived(1 - self.answer.value))
