"""`posterior(x, y | z=1)`, `expectation`, `variance` and `covariance`, where all the variables are jointly Gaussian."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import sympy
from sympy import Expr, ImmutableMatrix, Symbol

from symbpgm.answers.base import Answer
from symbpgm.answers.joint_normal import normal_answer
from symbpgm.answers.named import Derived, Named
from symbpgm.document.blocks import Block, Inline, equation, step
from symbpgm.exact.matrices import inverse
from symbpgm.exact.numbers import number, rational
from symbpgm.exact.tidy import tidy
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.gaussian.joint import Affine, Joint, affine, is_jointly_gaussian, joint_of
from symbpgm.model.conditionals import Normal
from symbpgm.model.families import Member
from symbpgm.model.gaussians import Gaussian, Moments
from symbpgm.model.kinds import Symbols, symbols_of
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.parser import Parser
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy, to_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.gaussians import HaveMoments
from symbpgm.proof.steps import Claim
from symbpgm.questions.algebra.terms import question_for
from symbpgm.questions.arguments import as_declared
from symbpgm.questions.bayes.kernels import labelled
from symbpgm.questions.gaussian.joint_steps import conditioning_steps
from symbpgm.questions.question import Mistake, Question, Setup
from symbpgm.runtime import deadlines
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Text, say


def are_values(given: Sequence[Node]) -> bool:
    """Whether each event gives a variable a number, or leaves it a symbol."""
    return all(isinstance(event, Var | tree.Is) for event in given)


@dataclass(frozen=True)
class OnGaussian(Question):
    given: tuple[Node, ...]

    needs_numbers = True

    @classmethod
    def applies(cls, model: Model, strategy: Strategy) -> bool:
        return is_jointly_gaussian(model)

    def validate(self) -> None:
        if len(self.values) < len(self.given):
            raise SymbpgmError("a variable is observed twice.")

    @cached_property
    def values(self) -> dict[str, Expr]:
        states = tree.states_of(self.given)
        names = tree.mentioned(*self.given)
        return {name: rational(number(states[name]) or 0) if name in states else Symbol(name) for name in names}

    @cached_property
    def joint(self) -> Joint:
        return deadlines.within(self.strategy.limits.seconds, "the joint covariance", lambda: joint_of(self.model))

    def conditioned(self, names: Sequence[str], values: Mapping[str, Expr]) -> Joint:
        return deadlines.within(self.strategy.limits.seconds, "conditioning", lambda: self.joint.given(names, values))

    @property
    def unknowns(self) -> Words:
        return ()

    @cached_property
    def symbols(self) -> Symbols:
        bare = tuple(event.name for event in self.given if isinstance(event, Var))
        has_decimals = any("." in state for state in tree.states_of(self.given).values())
        symbols = symbols_of(self.model, (*self.unknowns, *bare))
        return replace(symbols, unknowns=self.unknowns, decimals=symbols.decimals or has_decimals)

    @property
    def checked_model(self) -> Model:
        return self.symbols

    def wrong_moments(self, names: Words) -> Iterator[tuple[str, Text, Moments]]:
        if not self.values:
            return
        right, prior = self.conditioned(names, self.values).moments, self.joint.marginal(names).moments
        sentence = say("mistake-evidence-ignored", other=say("the-marginal"), dropped=list(self.given))
        yield "evidence-ignored", sentence, prior
        yield "variance-not-reduced", say("mistake-variance-not-reduced"), Moments(right.mean, prior.covariance)
        shifted = {name: value + self.joint.mean([name])[0] for name, value in self.values.items()}
        yield "mean-not-subtracted", say("mistake-mean-not-subtracted"), self.conditioned(names, shifted).moments


def first_entry_of(moments: Moments) -> Normal:
    return Normal(moments.mean[0], moments.covariance[0])


def wrong_spreads(right: Moments, symbols: Symbols) -> Iterator[tuple[str, Text, Moments]]:
    if len(right.mean) == 1:
        deviation = ImmutableMatrix([sympy.sqrt(right.covariance[0])])
        yield "deviation-for-variance", say("mistake-deviation-for-variance"), Moments(right.mean, deviation)
    if (precision := inverse(right.covariance, symbols.domain)) is not None:
        yield "precision-for-variance", say("mistake-precision-for-variance"), Moments(right.mean, precision)


@dataclass(frozen=True)
class GaussianPosterior(OnGaussian):
    """
    >>> import symbpgm
    >>> pair = symbpgm.loads("gaussian: {variables: [x, y], mean: [0, 1], covariance: [[2, 1], [1, 2]]}")
    >>> symbpgm.solve(pair, "posterior(x | y=2)").value
    {'family': 'normal', 'parameters': [1/2, 3/2]}
    """

    asked: Words

    names = ("posterior",)

    @classmethod
    def from_text(cls, setup: Setup, name: str, parser: Parser) -> Question:
        node = parser.probability()
        events, given = as_declared(node.events), as_declared(node.given)
        if not are_values(given) or not all(isinstance(event, Var) for event in events):
            return question_for(tree.Probability(events, given), setup)
        names = tree.mentioned(*events)
        if len(names) < len(events) or set(names) & set(tree.mentioned(*given)):
            raise SymbpgmError("in the question, a variable appears twice.")
        return cls(setup, given, names)

    @property
    def unknowns(self) -> Words:
        return self.asked if len(self.asked) == 1 else ()

    @property
    def node(self) -> Node:
        return tree.Probability(tuple(map(Var, self.asked)), self.given)

    @property
    def prompt(self) -> Inline:
        return say("find-distribution", subject=self.node)

    @cached_property
    def moments(self) -> Moments:
        return self.conditioned(self.asked, self.values).moments

    @property
    def earlier_normals(self) -> Mapping[str, Sequence[Normal]]:
        marginals = (self.joint.marginal([name]).moments for name in (*self.asked, *self.values))
        return {"prior": list(map(first_entry_of, marginals))}

    def _shaped(self, moments: Moments) -> Answer:
        return normal_answer(self.symbols, labelled(self.node), self.asked[0], moments)

    def solve(self) -> Answer:
        answer = self._shaped(self.moments)
        if not isinstance(answer, Named) or not self.given:
            return answer
        before = Member("normal", tuple(each[0] for each in self.joint.marginal(self.asked).moments))
        return replace(answer, others=[(tree.Probability((Var(self.asked[0]),)), before)])

    def claims(self) -> Iterable[Claim]:
        return [HaveMoments(self.model, list(map(Symbol, self.asked)), self.values, *moments_in(self.answer))]

    def explain(self) -> Iterable[Block]:
        return conditioning_steps(self.model, self.joint, self.asked, self.values, self.moments, self.symbols.decimals)

    def mistakes(self) -> Iterator[Mistake]:
        for identifier, sentence, moments in (
            *self.wrong_moments(self.asked),
            *wrong_spreads(self.moments, self.symbols),
        ):
            yield Mistake.giving(identifier, sentence, self._shaped(moments))


def moments_in(answer: Answer) -> Moments:
    """From the answer's own value."""
    mean, covariance = answer.value["parameters"]
    if isinstance(mean, list):
        return Moments(ImmutableMatrix(mean), ImmutableMatrix(covariance))
    return Moments(ImmutableMatrix([mean]), ImmutableMatrix([covariance]))


@dataclass(frozen=True)
class GaussianMoment(OnGaussian):
    """Of linear functions. Any other is left to the integrals."""

    node: tree.Expectation | tree.Variance | tree.Covariance

    names = ("variance", "covariance", "expectation", "E")

    @classmethod
    def from_text(cls, setup: Setup, name: str, parser: Parser) -> Question:
        node = parser.statistic(name) if name in ("variance", "covariance") else parser.expectation()
        assert isinstance(node, tree.Expectation | tree.Variance | tree.Covariance)
        is_a_networks_mean = isinstance(node, tree.Expectation) and not isinstance(setup.model, Gaussian)
        if not is_a_networks_mean and are_values(node.given):
            question = cls(setup, as_declared(node.given), node)
            if None not in question.linear_forms and question.free:
                return question
        return question_for(node, setup)

    @cached_property
    def bodies(self) -> list[Expr]:
        bodies = (self.node.first, self.node.second) if isinstance(self.node, tree.Covariance) else (self.node.body,)
        return [to_sympy(body, self.model.vocabulary) for body in bodies]

    @cached_property
    def free(self) -> Words:
        names = (name for name in self.model.variables if name not in self.values)
        return tuple(name for name in names if any(each.has(Symbol(name)) for each in self.bodies))

    @cached_property
    def linear_forms(self) -> list[Affine | None]:
        return [affine(each, list(self.model.variables)) for each in self.bodies]

    @property
    def prompt(self) -> Inline:
        return say("find", subject=self.node)

    def _terms(self, moments: Moments) -> list[list[Expr]]:
        """The products that add up to it."""
        first, last = (form for form in (self.linear_forms[0], self.linear_forms[-1]) if form is not None)
        places = {name: place for place, name in enumerate(self.free)}
        if isinstance(self.node, tree.Expectation):
            known = {**self.values, **dict(zip(self.free, moments.mean, strict=True))}
            terms = [[weight, known[name]] for name, weight in first.weights.items()]
            return terms if first.offset == 0 else [*terms, [first.offset]]
        pairs = ((a, b) for a in first.weights for b in last.weights if a in places and b in places)
        return [[first.weights[a] * last.weights[b], moments.covariance[places[a], places[b]]] for a, b in pairs]

    def _from(self, moments: Moments) -> Derived:
        value = sympy.Add(*(sympy.Mul(*term) for term in self._terms(moments)))
        return Derived(self.symbols, labelled(self.node), tidy(value, self.symbols.domain))

    @cached_property
    def moments(self) -> Moments:
        return self.conditioned(self.free, self.values).moments

    def solve(self) -> Answer:
        return self._from(self.moments)

    def claims(self) -> Iterable[Claim]:
        claim = HaveMoments(self.model, self.bodies, self.values)
        if isinstance(self.node, tree.Expectation):
            return [replace(claim, mean=ImmutableMatrix([self.answer.value]))]
        return [replace(claim, cross=self.answer.value)]

    def explain(self) -> Iterable[Block]:
        decimals = self.symbols.decimals
        yield from conditioning_steps(self.model, self.joint, self.free, self.values, self.moments, decimals)
        products = ([each for each in term if each != 1] for term in self._terms(self.moments))
        arithmetic = tree.add(
            tree.product((from_sympy(each, decimals) for each in term), dotted=True) for term in products
        )
        sides = dict.fromkeys([arithmetic, from_sympy(self.answer.value, decimals)])
        key = "read-off-moment" if all(each.is_Symbol for each in self.bodies) else "moment-of-linear"
        yield step(rules.MOMENT, say(key), equation(labelled(self.node), *sides), claims=self.conclusion)

    def mistakes(self) -> Iterator[Mistake]:
        for identifier, sentence, moments in self.wrong_moments(self.free):
            if identifier != "variance-not-reduced":
                yield Mistake.giving(identifier, sentence, self._from(moments))
        right = self._from(self.moments)
        if isinstance(self.node, tree.Variance) and right.exact != 0:
            yield Mistake.giving(
                "root-of-variance", say("mistake-root-of-variance"), replace(right, exact=sympy.sqrt(right.exact))
            )
            yield Mistake.giving(
                "precision-for-variance", say("mistake-precision-for-variance"), replace(right, exact=1 / right.exact)
            )
        if isinstance(self.node, tree.Covariance):
            yield Mistake.giving(
                "assumed-independent", say("mistake-zero-covariance"), replace(right, exact=sympy.S.Zero)
            )
