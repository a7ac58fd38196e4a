"""`kl(normal(0, 1); normal(m, v))`: the Kullback–Leibler divergence of two members of a family, in nats."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.base import Answer
from symbpgm.answers.named import Derived
from symbpgm.document.blocks import Block, Display, Inline, equation, step
from symbpgm.exact.equality import is_zero
from symbpgm.exact.sign import nonzero_conditions, sign
from symbpgm.exact.tidy import tidy
from symbpgm.model.families import Member, components
from symbpgm.model.family_reader import read_member, require_valid
from symbpgm.model.kinds import Symbols, symbols_of
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.bits import speaks_of_bits
from symbpgm.notation.parser import Parser
from symbpgm.notation.plates import logarithm, multiplied_out
from symbpgm.notation.tree import Node
from symbpgm.notation.values import from_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.divergences import DivergenceIs
from symbpgm.proof.steps import Claim
from symbpgm.questions.bayes.kernels import labelled, signed_sum
from symbpgm.questions.question import Lettered, Mistake, Question, Setup
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import say


def _means(p: Member, x: Symbol) -> dict[Expr, Expr]:
    """Those of the functions of x that the logarithm of its density is made of."""
    if p.name in ("beta", "dirichlet"):
        shares = (x, 1 - x) if p.name == "beta" else components(x.name, len(p.parameters))
        whole = sympy.digamma(sympy.Add(*p.parameters))
        return {sympy.log(share): sympy.digamma(each) - whole for share, each in zip(shares, p.parameters, strict=True)}
    means = {x: p.mean, x**2: p.variance + p.mean**2}
    if p.name == "gamma":
        means[sympy.log(x)] = sympy.digamma(p.parameters[0]) - sympy.log(p.parameters[1])
    return means


def _chances(member: Member) -> tuple[Expr, ...]:
    """Those of one trial."""
    return member.parameters if member.name == "categorical" else (member.parameters[-1], 1 - member.parameters[-1])


@dataclass(frozen=True)
class Divergence(Question):
    """The model only supplies the parameters' names.

    >>> import symbpgm
    >>> symbpgm.solve(symbpgm.load("coin"), "kl(normal(0, 1); normal(2, 1))").value
    2
    """

    p: Member
    q: Member
    in_bits: bool = False
    """Only for marking an answer that says so."""

    names = ("kl", "KL")

    @classmethod
    def parse(cls, setup: Setup, name: str, parser: Parser) -> Self:
        parser.expect("(")
        p, _ = read_member(parser, {})
        parser.expect(";", "||", "‖", ",")
        q, _ = read_member(parser, {})
        parser.expect(")")
        return cls(setup, p, q)

    def validate(self) -> None:
        for member in (self.p, self.q):
            require_valid(member, self.model.domain)
            if member.name == "categorical" and not is_zero(sympy.Add(*member.parameters) - 1, self.model.domain):
                raise SymbpgmError("the probabilities of a categorical must sum to 1.")
            if member.name == "geometric" and member.parameters[0] == 1:
                raise SymbpgmError("for kl, the parameter of a geometric must be below 1.")
        has_other_trials = self.p.name == "binomial" and self.p.parameters[0] != self.q.parameters[0]
        if self.p.name != self.q.name or len(self.p.parameters) != len(self.q.parameters) or has_other_trials:
            raise SymbpgmError("kl takes two members of one family, over the same values.")

    @cached_property
    def symbols(self) -> Symbols:
        return symbols_of(self.model)

    @property
    def checked_model(self) -> Model:
        return self.symbols

    @property
    def label(self) -> Node:
        return labelled(tree.Apply("KL", (tree.Row((tree.Parameter("p"), "‖", tree.Parameter("q"))),)))

    @property
    def prompt(self) -> Inline:
        return say("find-kl", subject=self.label, p=self.p.node(), q=self.q.node())

    def setting(self) -> Iterable[Block]:
        return ()

    @property
    def _is_a_sum(self) -> bool:
        return self.p.family.space in ("binary", "states", "counts")

    @cached_property
    def _x(self) -> Symbol:
        return Symbol(next(name for name in ("x", "z", "x'", "z'", "x''") if name not in self.model.parameters))

    @cached_property
    def _log_ratio(self) -> dict[Expr, Expr]:
        """log p − log q, as the coefficient of each function of x."""
        densities = [member.density(self._x) for member in (self.p, self.q)]
        points = densities[0].free_symbols.union(densities[1].free_symbols) - set(self.model.parameters.values())
        found: dict[Expr, Expr] = {sympy.S.One: sympy.S.Zero}
        for term in sympy.Add.make_args(multiplied_out(logarithm(densities[0]) - logarithm(densities[1]))):
            coefficient, function = term.as_independent(self._x, *points, as_Add=False)
            found[function] = found.get(function, sympy.S.Zero) + coefficient
        return {function: each for function, each in found.items() if each != 0}

    @cached_property
    def _terms(self) -> list[tuple[Expr, Expr]]:
        """Pairs whose products add up to the divergence."""
        if self._is_a_sum:
            trials = self.p.parameters[0] if self.p.name == "binomial" else 1
            pairs = [(p, q) for p, q in zip(_chances(self.p), _chances(self.q), strict=True) if p != 0]
            return [(trials * p, sympy.oo if q == 0 else sympy.log(tidy(p / q, self.model.domain))) for p, q in pairs]
        if self.p.name == "uniform":
            (low, high), (outer_low, outer_high) = self.p.ends, self.q.ends
            margins = [sign(each, self.model.domain) for each in (low - outer_low, outer_high - high)]
            if None in margins and -1 not in margins:
                raise SymbpgmError(
                    "whether one range holds the other depends on the parameters. Give them values with --set."
                )
            return [(sympy.S.One, sympy.oo if -1 in margins else sympy.log((outer_high - outer_low) / (high - low)))]
        means = _means(self.p, self._x) | {sympy.S.One: sympy.S.One}
        return [(coefficient, means[function]) for function, coefficient in self._log_ratio.items()]

    def _value(self, value: Expr) -> Derived:
        return Derived(self.symbols, self.label, value)

    def as_answered(self, source: str) -> Question:
        return replace(self, in_bits=True) if speaks_of_bits(source) and not self.in_bits else self

    @property
    def is_in_bits(self) -> bool:
        return self.in_bits

    @cached_property
    def lettered(self) -> Sequence[Lettered]:
        with contextlib.suppress(SymbpgmError):
            return [Lettered("reverse", [replace(self, p=self.q, q=self.p).answer.value])]
        return ()

    def solve(self) -> Answer:
        return self._value(self._in_nats / sympy.log(2) if self.in_bits else self._in_nats)

    @cached_property
    def _in_nats(self) -> Expr:
        if any(factor == sympy.oo for _, factor in self._terms):
            return sympy.oo
        total = sympy.Add(*(a * b for a, b in self._terms))
        if self._is_a_sum:
            return total
        terms = sympy.Add.make_args(multiplied_out(total))
        plain = [term for term in terms if not term.has(sympy.Function, sympy.EulerGamma)]
        constant, symbolic = sympy.Add(*plain).as_coeff_Add()
        return sympy.Add(*(term for term in terms if term not in plain), constant, tidy(symbolic, self.model.domain))

    def conditions(self) -> Iterable[Expr]:
        chances = (*_chances(self.p), *_chances(self.q)) if self._is_a_sum or self.p.name == "geometric" else ()
        return [condition for each in chances for condition in nonzero_conditions(each, self.model.domain)]

    def claims(self) -> Iterable[Claim]:
        return [DivergenceIs(self.p, self.q, self.answer.value)]

    def explain(self) -> Iterable[Block]:
        yield step(rules.DEFINITION, say("define-kl", p=self.p.node(), q=self.q.node()))
        if self.answer.value == sympy.oo:
            yield step(rules.DIVERGENCE, say("kl-infinite"), claims=self.conclusion)
            return
        products = (
            from_sympy(a * b) if 1 in (a, b) else tree.product(map(from_sympy, (a, b)), dotted=True)
            for a, b in self._terms
        )
        result = equation(self.label, *dict.fromkeys([tree.add(products), from_sympy(self.answer.value)]))
        if self._is_a_sum or self.p.name == "uniform":
            key = {"binomial": "kl-by-trials", "uniform": "kl-of-ranges"}.get(self.p.name, "kl-by-states")
            yield step(rules.DIVERGENCE, say(key), result, claims=self.conclusion)
            return
        x = from_sympy(self._x)
        ratio = tree.log(tree.Quotient(*(tree.Apply(name, (x,)) for name in "pq")))
        formula = signed_sum(
            ((each, None if function == 1 else from_sympy(function)) for function, each in self._log_ratio.items()),
            False,
        )
        yield step(
            rules.DIVERGENCE, say("kl-log-ratio"), Display(tree.Row((ratio, "=", formula))), claims=self.conclusion
        )
        means = [
            tree.Row((tree.Expectation(from_sympy(function)), "=", from_sympy(mean)))
            for function, mean in _means(self.p, self._x).items()
            if function in self._log_ratio
        ]
        yield step(
            rules.DIVERGENCE,
            say("kl-by-means", means=means) if means else say("kl-constant"),
            result,
            claims=self.conclusion,
        )

    def mistakes(self) -> Iterator[Mistake]:
        yield Mistake("arguments-swapped", say("mistake-kl-swapped"), lambda: replace(self, p=self.q, q=self.p).answer)
        if self.answer.value != sympy.oo:
            sentence = say("mistake-nats-for-bits" if self.in_bits else "mistake-log-base")
            yield Mistake("log-base", sentence, lambda: replace(self, in_bits=not self.in_bits).answer)
        if self.p.name == "normal":
            p, q = (Member("normal", (each.mean, each.variance**2)) for each in (self.p, self.q))
            yield Mistake(
                "deviation-for-variance", say("mistake-variance-as-deviation"), lambda: replace(self, p=p, q=q).answer
            )
        if self.p.name in ("exponential", "gamma"):
            a, b = (Member(each.name, (*each.parameters[:-1], 1 / each.parameters[-1])) for each in (self.p, self.q))
            yield Mistake("scale-for-rate", say("mistake-scale-for-rate"), lambda: replace(self, p=a, q=b).answer)
