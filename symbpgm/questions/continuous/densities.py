"""`Z`, `P(...)` and `expectation` where some variables are continuous, so that sums become integrals."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.analytic import Analytic
from symbpgm.answers.base import Answer
from symbpgm.answers.distribution import Distribution
from symbpgm.document.blocks import Block, Display, Equation, Inline, Paragraph, equation, step
from symbpgm.exact.domain import Domain
from symbpgm.exact.equality import is_zero
from symbpgm.exact.sign import sign
from symbpgm.exact.tidy import factored
from symbpgm.inference.continuous.hybrid import Case, HybridMarginal, as_parameters, plain, simplifying
from symbpgm.inference.continuous.integrals import (
    REALS,
    Integral,
    IntegralNotFound,
    Range,
    apart,
    require_convergent,
    square_of,
)
from symbpgm.inference.discrete.marginal import Strategy
from symbpgm.inference.discrete.posterior import ZeroProbability, split
from symbpgm.model.conditionals import Normal, NormalConditional
from symbpgm.model.entries import evaluated
from symbpgm.model.factor import state_number
from symbpgm.model.model import Model
from symbpgm.notation import facts, tree
from symbpgm.notation.names import Words
from symbpgm.notation.printing import text
from symbpgm.notation.statements import DistributedAs, Equal
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.steps import Claim
from symbpgm.questions.discrete.elimination_steps import barren_step
from symbpgm.questions.discrete.expectation import ExpectationQuestion
from symbpgm.questions.discrete.partition import Partition
from symbpgm.questions.discrete.probability import ProbabilityQuestion
from symbpgm.questions.folding import first_shown
from symbpgm.questions.question import Lettered, Mistake, Question, weight_of
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say

_MOST_CASES = 8


class _Continuous(Question):
    """Mixed into a question about numbers, for a model with continuous variables."""

    methods: ClassVar[Words] = ()
    takes_order = needs_discrete = False

    @classmethod
    def applies(cls, model: Model, strategy: Strategy) -> bool:
        return bool(model.supports) and model.has_numbers

    @property
    @abstractmethod
    def asked(self) -> Node: ...

    @property
    @abstractmethod
    def runs(self) -> Sequence[HybridMarginal]:
        """The numerator, and then the normalizer if there is one."""

    @property
    def subject(self) -> Node | None:
        """Only the result is marked, and not the lines of work that lead to it."""
        return None

    @property
    def prompt(self) -> Inline:
        return say("find", subject=self.asked)

    def marginal(self, keep: Sequence[str], events: Sequence[Node], function: Expr = sympy.S.One) -> HybridMarginal:
        return HybridMarginal(self.model, keep, events, self.strategy.limits, function)

    @cached_property
    def conditions_on_z(self) -> Sequence[Expr]:
        """The conditions for Z to be finite, where the normalizer is only a part of Z."""
        is_part_of_z = any(run.keep or run.events for run in self.runs[1:])
        if self.model.normalized or not is_part_of_z:
            return ()
        whole = self.marginal((), ())
        try:
            require_convergent(whole.values[()], "Z")
        except IntegralNotFound:
            return ()
        return whole.conditions()

    def totals(self, normalizer: HybridMarginal) -> dict[Words, Expr]:
        """The normalizer's values, without the conditions that are impossible."""
        _ = self.conditions_on_z  # Z itself must be finite
        values = normalizer.values.items()
        totals = {row: require_convergent(total, "Z") for row, total in values if not is_zero(total, self.domain)}
        if not totals:
            evidence = text(tree.joined(normalizer.events))
            what = f"the evidence {evidence} has density 0" if evidence else "Z = 0"
            raise ZeroProbability(f"{what}, so nothing can be conditioned on it.")
        return totals

    @property
    def domain(self) -> Domain:
        return as_parameters(self.model).domain

    def conditions(self) -> Iterable[Expr]:
        return [*self.conditions_on_z, *(condition for run in self.runs for condition in run.conditions())]

    @cached_property
    def where_it_holds(self) -> Model:
        """An answer is compared only where its conditions hold."""
        model = as_parameters(self.model)
        positives = [condition.lhs for condition in self.conditions()]
        kinds = dict(model.domain.kinds)
        kinds |= {each: "positive" for each in positives if each.is_Symbol and model.domain.kind(each) == "real"}
        return replace(model, domain=Domain(kinds, (*model.domain.constraints, *positives)))

    def analytic(self, value: Expr) -> Analytic:
        return Analytic(self.where_it_holds, self.asked, value)

    def mistakes(self) -> Iterator[Mistake]:
        return iter(())

    def working(self, run: HybridMarginal) -> Iterator[Block]:
        if run is not self.runs[0] and run.cases == self.runs[0].cases:
            return
        if run.dropped:
            yield barren_step(run.dropped, facts.Barren(tuple(run.dropped), tuple(run.wanted)))
        for case in run.cases[:_MOST_CASES]:
            if case.states or case.weight != 1 or not case.integrals:
                yield self._case_step(run, case)
            for name, shift in case.shifts.items():
                x = Symbol(name)
                yield step(
                    rules.METHOD,
                    say("change-variable", x=Var(name), new=from_sympy(x + shift), old=from_sympy(x - shift)),
                )
            yield from map(_integral_step, case.integrals)
        if note := first_shown(len(run.cases), _MOST_CASES):
            yield note

    def _case_step(self, run: HybridMarginal, case: Case) -> Block:
        sentence = say("product-at-evidence")
        if case.states:
            weight = from_sympy(case.weight, self.model.decimals)
            sentence = say("case-where", states=tree.events_of(case.states), weight=weight)
        product = from_sympy(case.weight * case.integrand)
        known = case.states | run.fixed
        exact = [event for event in run.events if event not in run.bounding]
        function = tree.Exact(evaluated(run.function, known))
        joint = weight_of(self.model, (*tree.events_of(case.states), *exact, *map(Var, run.symbolic)))
        claim = Equal(tree.product([function, joint]), product)
        return step(rules.FACTORIZATION, sentence, Display(product), claims=[claim])

    def definition(self, run: HybridMarginal, inside: Sequence[Node] = ()) -> Node:
        """The integrals and sums that a run does."""
        observed = tree.states_of(run.events)
        tested = [_with_values(event, run.fixed) for event in run.events if not isinstance(event, tree.Is)]
        for event in run.events:
            if not isinstance(event, tree.Is):
                continue
            is_contradicted = observed[event.variable] != event.state
            must_stay_bare = event.variable in (*run.keep, *tree.mentioned(*tested))
            if is_contradicted or must_stay_bare:
                tested.append(event)
        observed = {name: state for name, state in observed.items() if name not in tree.mentioned(*tested)}
        for name, state in observed.items():
            if (value := state_number(state)) is not None:
                inside = [tree.replaced(each, Var(name), from_sympy(value)) for each in inside]
        factors = [factor.node(tree.arguments_at(observed)) for factor in run.factors]
        body = tree.product([*inside, *factors, *map(tree.Indicator, tested)])
        in_no_factor = (Var(name) for name in self.model.variables if name not in (*run.dropped, *observed))
        variables = dict.fromkeys([*tree.free_variables(body), *in_no_factor])
        summed = [each for each in variables if self.model.variables[each.name] and each.name not in run.keep]
        return tree.summed(summed, tree.summed(map(Var, run.hidden), body, "integral"))


def _with_values(event: Node, observed: Mapping[str, str]) -> Node:
    for name, state in observed.items():
        event = tree.replaced(event, tree.NumberOf(name), from_sympy(state_number(state)))
    return event


def _inside(name: str, interval: Range) -> Node:
    """The indicator of low < x < high, without an end that is infinite."""
    low, high = ([from_sympy(end)] if end.is_finite else [] for end in interval)
    sides = (*low, tree.NumberOf(name), *high)
    return tree.Indicator(tree.Compare(sides, ("<",) * (len(sides) - 1)))


def _integral_step(found: Integral) -> Block:
    x = found.variable
    variable = Var(x.name)
    body = from_sympy(found.integrand)
    if found.is_restricted and found.support != REALS:
        body = tree.product([_inside(x.name, found.support), body])
    result = equation(tree.Sum((variable,), body, "integral"), from_sympy(found.value))
    if found.value == sympy.oo:
        sentence = say("integral-diverges" if found.by_sympy else "integrand-grows", x=variable)
        return step(rules.INTEGRATION, sentence, result)
    if found.square is None:
        low, high = map(from_sympy, found.support)
        return step(rules.INTEGRATION, say("integrate-over", x=variable, low=low, high=high), result)

    # The exponent is −(precision / 2) (x − mean)² + rest.
    precision, mean, rest = found.square.precision, found.square.mean, found.square.rest
    bowl: Node = tree.Power(from_sympy(x - mean), tree.Number("2"))
    if precision != 2:
        bowl = tree.product([from_sympy(precision / 2), bowl])
    completed: Node = tree.Negative(bowl)
    if rest != 0:
        completed = tree.add([completed, from_sympy(rest)])
    is_news = mean != 0 or rest != 0
    return step(
        rules.COMPLETE_THE_SQUARE,
        say(
            "complete-square-part" if found.support != REALS else "complete-square",
            x=variable,
            mean=from_sympy(mean),
            variance=from_sympy(1 / precision),
        ),
        Equation((from_sympy(apart(found.integrand)[1]), completed)) if is_news else None,
        result,
        *(Paragraph(say("converges-if", condition=from_sympy(each))) for each in found.conditions),
    )


def _added(cases: Sequence[Case], subject: Node, total: Expr) -> Block:
    def term(case: Case) -> Node:
        factors = [case.value] if case.weight == 1 else [case.weight, case.value]
        return tree.product(map(from_sympy, factors), dotted=True)

    if len(cases) > _MOST_CASES:
        return equation(subject, from_sympy(total))
    return equation(subject, tree.add(map(term, cases)), from_sympy(total))


class ContinuousPartition(_Continuous, Partition):
    @property
    def asked(self) -> Node:
        return self.node

    @cached_property
    def runs(self) -> Sequence[HybridMarginal]:
        return [self.marginal((), self.events)]

    def solve(self) -> Answer:
        total = self.runs[0].values[()]
        if total == 0 and not self.events:
            raise ZeroProbability("Z = 0: the product of the factors is zero, so the model defines no distribution.")
        return self.analytic(total)

    def explain(self) -> Iterable[Block]:
        (run,) = self.runs
        yield step(rules.SUM_RULE, say("z-is-integral"), equation(self.node, self.definition(run)))
        yield from self.working(run)
        if len(run.cases) > 1:
            yield step(rules.SUM_RULE, say("add-cases"), _added(run.cases, self.node, run.values[()]))


class Density(_Continuous, ProbabilityQuestion):
    names = (*ProbabilityQuestion.names, "density")

    @property
    def asked(self) -> Node:
        return self.node

    @cached_property
    def runs(self) -> Sequence[HybridMarginal]:
        wanted, outcomes = split(self.events)
        context, evidence = split(self.given)
        top = self.marginal(context + wanted, outcomes + evidence)
        if self.model.normalized and not self.given:
            return [top]
        return [top, self.marginal(context, evidence)]

    def solve(self) -> Answer:
        model = self.model
        wanted, outcomes = split(self.events)
        context = tuple(name for name in split(self.given)[0] if model.variables[name])
        discrete = tuple(name for name in wanted if model.variables[name])
        weights = self.runs[0].values
        totals: dict[Words, Expr] = {(): sympy.S.One}
        if len(self.runs) > 1:
            totals = self.totals(self.runs[1])
        cells = {
            row: plain(weight / totals[row[: len(context)]], self.domain, self.strategy.limits)
            for row, weight in weights.items()
            if row[: len(context)] in totals
        }
        if context or discrete:
            return Distribution(self.where_it_holds, self.node, discrete, cells, context)
        density = self.analytic(cells[()])
        if len(wanted) != 1 or outcomes or model.supports[wanted[0]] != REALS:
            return density
        x = Symbol(wanted[0])
        coefficient, exponent = apart(density.exact)
        limits = self.strategy.limits
        square = None if coefficient.has(x) else simplifying(limits, lambda: square_of(exponent, x))
        if square is None:
            return replace(density, variable=x.name)
        normal = Normal(square.mean, simplifying(limits, lambda: factored(1 / square.precision)))
        return replace(density, exact=self.domain.by_signs(normal.density(x)), variable=x.name, moments=normal)

    def claims(self) -> Iterable[Claim]:
        answer = self.answer
        yield from answer.claims()
        if isinstance(answer, Analytic) and answer.moments:
            yield DistributedAs(Var(answer.variable), self.given, "normal", tuple(map(from_sympy, answer.moments)))

    def explain(self) -> Iterable[Block]:
        subjects = [weight_of(self.model, self.events + self.given), weight_of(self.model, self.given)]
        if len(self.runs) > 1:
            quotient = equation(self.node, tree.Quotient(*subjects))
            yield step(rules.CONDITIONAL_PROBABILITY, say("density-is-quotient"), quotient)
        sentences = say("integrate-out"), say("integrate-normalizer")
        for run, subject, sentence in zip(self.runs, subjects, sentences, strict=False):
            yield step(rules.SUM_RULE, sentence, equation(subject, self.definition(run)))
            yield from self.working(run)
            if len(run.values) == 1 and len(run.cases) > 1:
                (total,) = run.values.values()
                yield step(rules.SUM_RULE, say("add-cases"), _added(run.cases, subject, total))

    @property
    def earlier_normals(self) -> Mapping[str, Sequence[Normal]]:
        """Only where the variable that is asked about is a root, so that its prior is its own conditional."""
        (name, *others) = tree.mentioned(*self.events)
        own = self.model.conditionals.get(name) if self.model.directed and not others else None
        if not isinstance(own, NormalConditional) or own.parents:
            return {}
        sensors = (each for each in self.model.factors if isinstance(each, NormalConditional) and each.parents)
        noises = [Normal(sympy.S.Zero, normal.variance) for sensor in sensors for normal in sensor.normals]
        return {"prior": own.normals, "noise": noises}

    @property
    def lettered(self) -> Sequence[Lettered]:
        """The gain, which is the share of the prior's variance that the reading takes away."""
        answer, priors = self.answer, self.earlier_normals.get("prior", ())
        if not isinstance(answer, Analytic) or not answer.moments or len(priors) != 1:
            return super().lettered
        _, variance = answer.moments
        return [*super().lettered, Lettered("gain", [1 - variance / priors[0].variance])]

    def further_mistakes(self) -> Iterator[Mistake]:
        if self.given and not any(isinstance(each, Var) for each in self.given):
            prior = replace(self, given=())
            sentence = say("mistake-evidence-ignored", other=prior.node, dropped=list(self.given))
            yield Mistake("evidence-ignored", sentence, prior.solve)
        right = self.answer
        if isinstance(right, Analytic) and all(isinstance(each, tree.Is) for each in self.events):
            yield Mistake.giving("complement", say("mistake-complement"), replace(right, exact=1 - right.exact))

    def mistakes(self) -> Iterator[Mistake]:
        right = self.answer
        if not isinstance(right, Analytic):
            return
        if right.moments:
            mean, variance = right.moments
            spreads = {"deviation-for-variance": sympy.sqrt(variance), "precision-for-variance": 1 / variance}
            for identifier, spread in spreads.items():
                normal = Normal(mean, spread)
                wrong = replace(right, exact=normal.density(Symbol(right.variable)), moments=normal)
                yield Mistake.giving(identifier, say(f"mistake-{identifier}"), wrong)
        if len(self.runs) > 1:
            joint = replace(right, exact=self.runs[0].values[()], moments=None)
            reason = say("mistake-joint", joint=weight_of(self.model, self.events + self.given))
            yield Mistake.giving("not-normalized", reason, joint)


class ContinuousExpectation(_Continuous, ExpectationQuestion):
    @property
    def asked(self) -> Node:
        return self.node

    @cached_property
    def runs(self) -> Sequence[HybridMarginal]:
        return [self.marginal((), self.evidence, self.function), self.marginal((), self.evidence)]

    def solve(self) -> Answer:
        top, bottom = self.runs
        total = self.totals(bottom)[()]
        if not top.values[()].has(sympy.oo, -sympy.oo, sympy.nan):
            limits = self.strategy.limits
            mean = plain(top.values[()] / total, self.domain, limits)
            return self.analytic(simplifying(limits, lambda: factored(mean)))
        if sign(self.function, self.domain) != 1:
            raise SymbpgmError("the expectation does not exist: its integral diverges.")
        return self.analytic(sympy.oo)

    def explain(self) -> Iterable[Block]:
        top, bottom = self.runs
        weighted = self.definition(top, [self.body])
        total = weight_of(self.model, self.evidence)
        is_direct = self.model.normalized and not self.evidence
        formula = weighted if is_direct else tree.Quotient(weighted, total)
        yield step(rules.EXPECTATION, say("by-expectation"), equation(self.node, formula))
        yield from self.working(top)
        if not is_direct:
            yield step(rules.SUM_RULE, say("integrate-normalizer"), equation(total, self.definition(bottom)))
            yield from self.working(bottom)
            above, below = (from_sympy(run.values[()]) for run in self.runs)
            yield step(rules.NORMALIZATION, say("divide-integrals"), equation(self.node, tree.Quotient(above, below)))
