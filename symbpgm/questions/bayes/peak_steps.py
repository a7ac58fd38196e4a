"""The steps to an estimate: the logarithm, its derivative, the root, and why that is the maximum."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import sympy
from sympy import Expr, Symbol

from symbpgm.document.blocks import Block, Display, Paragraph, equation, step, table
from symbpgm.exact.sign import sign_given
from symbpgm.exact.tidy import tidy
from symbpgm.inference.bayes.likelihood import Kernel, Term
from symbpgm.inference.bayes.peaks import Peak, Shares
from symbpgm.model.kinds import Symbols
from symbpgm.notation import tree
from symbpgm.notation.plates import Statistic, logarithm
from symbpgm.notation.printing import text
from symbpgm.notation.statements import Equal
from symbpgm.notation.tree import Node
from symbpgm.notation.values import approximation, constant_last, to_sympy
from symbpgm.proof import rules
from symbpgm.proof.findings.peaks import Maximizes
from symbpgm.proof.findings.posteriors import IsKernel, IsNeverPositive, Target
from symbpgm.proof.steps import Claim
from symbpgm.questions.bayes.kernels import as_logarithm, labelled, signed_sum, slope_terms
from symbpgm.support.wording import say

_LITTLE_LONGER = 8
"""In characters. Over one denominator, a derivative is shown only if it stays about as short."""
_CONSTANT = ("+", tree.State("const"))


def _ell(symbols: Sequence[Symbol], primes: int = 0) -> Node:
    return labelled(tree.Apply("ell" + "'" * primes, tuple(map(constant_last, symbols))))


def squares_step(term: Term, target: Target, symbols: Symbols) -> Block:
    """A normal's log-likelihood, with its sum of squares kept whole."""
    members = list(map(Symbol, term.plate.members))
    parts: list[tuple[Expr, Node | None]] = []
    for part in sympy.Add.make_args(logarithm(term.density)):
        coefficient, varying = part.as_independent(*members, as_Add=False)
        if varying == 1 and part.has(*target.symbols):
            parts.insert(0, (term.plate.size * part, None))
        elif varying != 1:
            parts.append((coefficient, tree.OverPlate("sum", term.plate, constant_last(varying, symbols.decimals))))
    formula = signed_sum(parts, symbols.decimals)
    line = Display(
        tree.Row((_ell([each for each in target.symbols if term.density.has(each)]), "=", formula, *_CONSTANT))
    )
    return step(rules.LOGARITHM, say("log-is-sum"), line, claims=[IsKernel(target, formula, is_logarithm=True)])


def peak_steps(
    stages: Sequence[Peak | Shares], maximum: Maximizes, symbols: Symbols, whole: Kernel, has_a_constant: bool = True
) -> Iterator[Block]:
    for number, stage in enumerate(stages):
        unknowns = tuple(stage.point)
        own = replace(symbols, unknowns=tuple(each.name for each in unknowns))
        formula = as_logarithm(stage.kernel, own)
        shown = list(map(constant_last, unknowns))
        if number:
            sentence = say("log-with-best", earlier=_values(stages[number - 1].point, symbols), symbols=shown)
        elif whole.log.free_symbols & set(maximum.target.symbols) - set(unknowns):
            sentence = say("log-terms-with", symbols=shown)
        else:
            sentence = say("take-logarithm")
        is_whole = sentence.key == "take-logarithm" and not has_a_constant
        claim = IsKernel(maximum.target, formula, True, is_whole, settled=maximum.stages[:number], symbols=unknowns)
        line = Display(tree.Row((_ell(unknowns), "=", formula, *(() if is_whole else _CONSTANT))))
        yield step(rules.LOGARITHM, sentence, line, claims=[claim])
        if isinstance(stage, Shares):
            yield lagrange_step(stage.counts, [maximum])
        else:
            yield _derivative_step(stage, formula, own)
            yield _maximum_step(stage, formula, own, maximum)


def _values(point: Mapping[Symbol, Expr], symbols: Symbols) -> list[Node]:
    return [tree.Row((constant_last(x), "=", constant_last(value, symbols.decimals))) for x, value in point.items()]


def _derivative_step(peak: Peak, log: Node, symbols: Symbols) -> Block:
    x = peak.symbol
    slope = slope_terms(peak.kernel, x, symbols)
    collected = constant_last(tidy(peak.kernel.slope(x), symbols.domain), symbols.decimals)
    roots = [each for root in peak.roots for each in _values({x: root}, symbols)]
    # A root that has no other name than its polynomial cannot be put back in.
    plain_roots = [root for root in peak.roots if not root.has(sympy.CRootOf)]
    at_roots = (tree.replaced(collected, constant_last(x), constant_last(root)) for root in plain_roots)
    return step(
        rules.DERIVATIVE,
        say("differentiate"),
        equation(
            _ell([x], 1), slope, *([collected] if len(text(collected)) <= len(text(slope)) + _LITTLE_LONGER else [])
        ),
        Paragraph(say("zero-at", roots=roots)) if roots else None,
        claims=[Equal(tree.Derivative(x.name, log), slope), *(Equal(each, tree.ZERO) for each in at_roots)],
    )


def _maximum_step(peak: Peak, log: Node, symbols: Symbols, maximum: Maximizes) -> Block:
    x, decimals = peak.symbol, symbols.decimals
    best = _values(peak.point, symbols)[0]
    if peak.shape in ("rises", "falls"):
        is_cut_short = peak.best not in (0, 1) and maximum.target.seen.model.supports
        cause = (
            Paragraph(say(f"range-holds-all-{peak.shape}", x=constant_last(x), end=constant_last(peak.best, decimals)))
            if is_cut_short
            else None
        )
        return step(rules.MAXIMUM, say(f"always-{peak.shape}", best=best), cause, claims=[maximum])
    if peak.shape == "several":
        rows = ((constant_last(each, decimals), _height(peak, each)) for each in peak.candidates)
        return step(
            rules.MAXIMUM, say("compare-peaks", best=best), table((constant_last(x), _ell([x])), rows), claims=[maximum]
        )
    curvature = slope_terms(peak.kernel, x, symbols, order=2)
    terms = curvature.terms if isinstance(curvature, tree.Add) else (curvature,)
    facts = (*peak.assumed, *peak.kernel.powers)
    if any(sign_given(to_sympy(term, symbols.vocabulary), symbols.domain, facts) != -1 for term in terms):
        return step(rules.MAXIMUM, say("rises-then-falls", best=best), claims=[maximum])
    may_reach_an_end = maximum.target.seen.are_symbols and peak.low.is_finite and not peak.assumed
    return step(
        rules.MAXIMUM,
        say("concave-so-maximum", best=best),
        Display(tree.Row((_ell([x], 2), "=", curvature, "<", tree.ZERO))),
        Paragraph(say("may-lie-on-boundary")) if may_reach_an_end and _has_a_count_for_a_power(peak) else None,
        claims=[
            maximum,
            Equal(tree.Derivative(x.name, tree.Derivative(x.name, log)), curvature),
            IsNeverPositive(curvature, facts),
        ],
    )


def _has_a_count_for_a_power(peak: Peak) -> bool:
    return any(power.atoms(Statistic) for power in peak.kernel.powers.values())


def _height(peak: Peak, place: Expr) -> Node:
    height = peak.kernel.log.xreplace({peak.symbol: place})
    close = approximation(height)
    return tree.Row(("≈", close)) if close else constant_last(height)


def lagrange_step(counts: Mapping[Expr, Expr], claims: Sequence[Claim]) -> Block:
    """For shares that sum to 1, and whose log-likelihood is Σ count · log(share)."""
    multiplier = tree.Parameter("nu" if any(share.has(Symbol("lambda")) for share in counts) else "lambda")
    total = constant_last(sympy.Add(*counts.values()))
    conditions = [
        Display(
            tree.Row(
                (tree.minus(tree.Quotient(constant_last(count), constant_last(share)), multiplier), "=", tree.ZERO)
            )
        )
        for share, count in counts.items()
        if count != 0
    ]
    results = [
        tree.Row((constant_last(share), "=", tree.Quotient(constant_last(count), total)))
        for share, count in counts.items()
    ]
    return step(
        rules.LAGRANGE,
        say("add-multiplier", shares=list(map(constant_last, counts)), multiplier=multiplier),
        *conditions,
        Paragraph(say("multiplier-is-total", multiplier=multiplier, total=total, results=results)),
        claims=claims,
    )
