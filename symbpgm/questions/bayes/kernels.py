"""How a likelihood and a posterior are written: as a product over the observations, and with the powers collected."""

from collections.abc import Iterable, Iterator, Sequence

import sympy
from sympy import Expr, Symbol

from symbpgm.document.blocks import Block, Display, Paragraph, equation, step
from symbpgm.exact.tidy import tidy
from symbpgm.inference.bayes.conjugacy import Update
from symbpgm.inference.bayes.likelihood import Kernel, Term
from symbpgm.model.kinds import Symbols
from symbpgm.model.observations import ANY_VALUE, Observations
from symbpgm.notation import tree
from symbpgm.notation.names import LETTERS
from symbpgm.notation.plates import logarithm, multiplied_out
from symbpgm.notation.statements import Equal
from symbpgm.notation.tree import Node, Var
from symbpgm.notation.values import constant_last
from symbpgm.proof import rules
from symbpgm.proof.findings.posteriors import IsKernel, IsPosterior, Target
from symbpgm.proof.steps import Claim
from symbpgm.questions.bayes.evidence import short_names
from symbpgm.questions.folding import MOST_TERMS, is_readable
from symbpgm.questions.pictures import picture
from symbpgm.support.wording import say


def labelled(node: Node) -> Node:
    """A formula that only names a quantity, whose step says what it stands for."""
    return tree.Row((node,))


def greek(name: str) -> Var:
    """A variable, spelled as it is in the formulas in which it is a symbol."""
    return Var(LETTERS.get(name, name))


def signed_sum(terms: Iterable[tuple[Expr, Node | None]], decimals: bool) -> Node:
    """Σ coefficient · node, with a minus in front of each coefficient that has one."""
    nodes = []
    for coefficient, node in terms:
        is_negative = not coefficient.is_Add and coefficient.could_extract_minus_sign()
        size = constant_last(-coefficient if is_negative else coefficient, decimals)
        term = size if node is None else node if size == tree.ONE else tree.product([size, node])
        nodes.append(tree.Negative(term) if is_negative else term)
    return tree.add(nodes)


def _exponent(kernel: Kernel, symbols: Symbols) -> list[tuple[Expr, Node | None]]:
    """By powers of the unknown, if there is one unknown. Otherwise as one quotient."""
    unknowns = [Symbol(name) for name in symbols.unknowns if kernel.rest.has(Symbol(name))]
    if len(unknowns) != 1:
        return [(tidy(kernel.rest, symbols.domain), None)] if unknowns else []
    by_power = sympy.collect(multiplied_out(kernel.rest), unknowns[0], evaluate=False)
    ordered = sorted(by_power.items(), key=lambda item: -sympy.count_ops(item[0]))
    return [(tidy(coefficient, symbols.domain) * power, None) for power, coefficient in ordered]


def _by_base(kernel: Kernel) -> list[tuple[Expr, Expr]]:
    """θ comes before 1 − θ."""
    return sorted(
        kernel.powers.items(),
        key=lambda item: (sorted(map(str, item[0].free_symbols)), not item[0].is_Symbol, str(item[0])),
    )


def as_product(kernel: Kernel, symbols: Symbols) -> Node:
    factors = [_power(base, power, symbols.decimals) for base, power in _by_base(kernel)]
    if exponent := _exponent(kernel, symbols):
        factors.append(tree.Call("exp", signed_sum(exponent, symbols.decimals)))
    return tree.product(factors)


def as_logarithm(kernel: Kernel, symbols: Symbols) -> Node:
    logs = [(power, tree.log(constant_last(base, symbols.decimals))) for base, power in _by_base(kernel)]
    return signed_sum([*logs, *_exponent(kernel, symbols)], symbols.decimals)


def slope_terms(kernel: Kernel, symbol: Symbol, symbols: Symbols, order: int = 1) -> Node:
    """A derivative of the logarithm, with a term for each of its own."""
    nodes = []
    for base, power in _by_base(kernel):
        if power.has(symbol):
            nodes.append(constant_last((power * sympy.log(base)).diff(symbol, order), symbols.decimals))
            continue
        derivative = tidy(sympy.log(base).diff(symbol, order), symbols.domain)
        is_negative = derivative.could_extract_minus_sign()
        term = constant_last(power * (-derivative if is_negative else derivative), symbols.decimals)
        nodes.append(_negated(term) if is_negative else term)
    nodes += [constant_last(term.diff(symbol, order), symbols.decimals) for term, _ in _exponent(kernel, symbols)]
    return tree.add(node for node in nodes if node != tree.ZERO)


def _negated(node: Node) -> Node:
    return node.term if isinstance(node, tree.Negative) else tree.Negative(node)


def _power(base: Expr, power: Expr, decimals: bool) -> Node:
    return (
        constant_last(base, decimals) if power == 1 else tree.Power(constant_last(base, decimals), constant_last(power))
    )


def _term_node(term: Term, decimals: bool) -> Node:
    if term.varies:
        return tree.OverPlate("prod", term.plate, _density_node(term.density, decimals))
    return _power(term.density, term.plate.size, decimals)


def _density_node(density: Expr, decimals: bool) -> Node:
    """θ^x (1 − θ)^(1 − x), which sympy would put in another order."""
    factors = sympy.Mul.make_args(density)
    if len(factors) == 2 and all(each.is_Pow and each.exp.free_symbols for each in factors):
        ordered = sorted(factors, key=lambda each: not each.base.is_Symbol)
        return tree.product(constant_last(each, decimals) for each in ordered)
    return constant_last(density, decimals)


def _sums_needed(terms: Sequence[Term], unknowns: Sequence[Symbol], symbols: Symbols) -> Iterator[Equal]:
    """n and the sums through which the observations enter."""
    varying = [term for term in terms if term.varies]
    if len({id(term.plate) for term in varying}) != 1 or varying[0].plate.rows is None:
        return
    plate = varying[0].plate
    members = list(map(Symbol, plate.members))
    logs = (Kernel.of(logarithm(term.density), unknowns).log for term in varying)
    parts = (part for log in logs for part in sympy.Add.make_args(multiplied_out(log)))
    bodies = {part.as_independent(*members, as_Add=False)[1] for part in parts} - {1}
    for body in sorted(bodies, key=lambda each: (sympy.count_ops(each), str(each))):
        total = constant_last(plate.total(body), symbols.decimals)
        yield Equal(tree.OverPlate("sum", plate, constant_last(body)), total)


def has_no_constant(terms: Sequence[Term], symbols: Sequence[Symbol]) -> bool:
    logs = (part for term in terms for part in sympy.Add.make_args(multiplied_out(logarithm(term.density))))
    return all(part == 0 or part.has(*symbols) for part in logs)


def likelihood_step(name: Node, terms: Sequence[Term], kernel: Kernel, target: Target, symbols: Symbols) -> Block:
    """name = Π_i density ∝ the powers, collected."""
    seen = target.seen
    collected = as_product(kernel, symbols)
    is_whole = has_no_constant(terms, target.symbols)
    claims: list[Claim] = [IsKernel(target, collected, is_whole=is_whole)]
    sides: list[Node | str] = [name]
    written = tree.product((_term_node(term, symbols.decimals) for term in terms), dotted=len(terms) > 1)
    if len(terms) <= MOST_TERMS and written != collected and is_readable(written):
        sides += ["=", written]
        claims.append(IsKernel(target, written))
    sides += ["=" if is_whole else "∝", collected]
    sums = list(_sums_needed(terms, target.symbols, symbols))
    if not seen.repeated:
        sentence = say("likelihood-of-one")
    elif sums:
        sentence = say("likelihood-with-sums", size=constant_last(seen.size), sums=sums)
    else:
        sentence = say("likelihood-by-counts" if not any(term.varies for term in terms) else "likelihood-is-product")
    return step(
        rules.LIKELIHOOD, sentence, Display(tree.Row(tuple(sides))), *_what_counts_mean(seen), claims=[*claims, *sums]
    )


def _what_counts_mean(seen: Observations) -> Iterator[Block]:
    for name in seen.repeated if seen.are_symbols else ():
        if seen.is_counted(name) and not seen.is_zero_or_one(name):
            counts = seen.symbolic_counts(name)
            yield Paragraph(
                say(
                    "counts-are", counts=list(map(constant_last, counts.values())), states=list(map(tree.State, counts))
                )
            )
        elif seen.is_counted(name):
            one = next(state for state in seen.model.variables[name] if seen.number(name, state))
            if one != "1":
                yield Paragraph(say("counts-as-one", state=tree.State(one)))


def posterior_label(update: Update) -> Node:
    return labelled(tree.Probability((greek(update.name),), short_names(update.seen)))


def kernel_steps(update: Update) -> Iterator[Block]:
    """The posterior, up to its constant."""
    seen, model, symbols = update.seen, update.model, update.symbols
    posterior, target = posterior_label(update), Target.posterior(seen, update.name)
    collected = as_product(update.kernel, symbols)
    claim = IsKernel(target, collected)
    at_values = tree.arguments_at({name: state for name, state in seen.fixed.items() if state != ANY_VALUE}, greek)
    children = [name for name in (*seen.fixed, *seen.repeated) if update.name in model.conditionals[name].parents]
    if not children:
        yield step(
            rules.CONJUGACY, say("nothing-observed"), Display(tree.Row((posterior, "∝", collected))), claims=[claim]
        )
        return
    once = [model.conditionals[name].node(at_values) for name in (update.name, *children) if name not in seen.repeated]
    if each := [model.conditionals[name].node(at_values) for name in children if name in seen.repeated]:
        once.append(tree.OverPlate("prod", seen.plate, tree.product(each)))
    yield step(
        rules.BAYES,
        say("prior-times-likelihood"),
        Display(tree.Row((posterior, "∝", tree.product(once)))),
        picture(model, observed=[*seen.fixed, *seen.repeated], asked=[update.name]),
        claims=[claim],
    )
    name = tree.Probability(short_names(seen), (greek(update.name),))
    yield likelihood_step(name, update.terms, update.likelihood, Target(seen, update.unknowns, update.name), symbols)
    prior = Kernel.of(logarithm(update.prior_density), update.unknowns)
    both = tree.product([as_product(prior, symbols), as_product(update.likelihood, symbols)], dotted=True)
    yield step(
        rules.CONJUGACY,
        say("collect-powers", prior=update.prior.node(symbols.decimals)),
        Display(tree.Row((posterior, "∝", both, "=", collected))),
        claims=[claim, IsKernel(target, both)],
    )


def posterior_claim(update: Update) -> IsPosterior:
    return IsPosterior(update.seen, update.name, update.posterior)


def posterior_steps(update: Update) -> Iterator[Block]:
    yield from kernel_steps(update)
    member, decimals = update.posterior, update.symbols.decimals
    result = Display(tree.Row((posterior_label(update), "=", member.node(decimals))))
    lines = list(_completing_the_square(update)) if member.name == "normal" else []
    sentence = say(f"recognize-{member.name}", x=greek(update.name))
    yield step(rules.CONJUGACY, sentence, *lines, result, claims=[posterior_claim(update)])


def _completing_the_square(update: Update) -> Iterator[Block]:
    """The precisions of the prior and of the observations add up, and so do their pulls on the mean."""
    (x,) = update.unknowns
    decimals = update.symbols.decimals
    parts = [
        multiplied_out(each) for each in (Kernel.of(logarithm(update.prior_density), [x]).rest, update.likelihood.rest)
    ]

    def added(values: Iterable[Expr]) -> Node:
        return tree.add(constant_last(tidy(each, update.symbols.domain), decimals) for each in values if each != 0)

    precision = added(-2 * part.coeff(x, 2) for part in parts)
    pull = added(part.coeff(x, 1) for part in parts)
    mean, variance = (constant_last(each, decimals) for each in update.posterior.parameters)
    yield equation(labelled(tree.Parameter("v'")), tree.Quotient(tree.ONE, precision), variance)
    yield equation(labelled(tree.Parameter("m'")), tree.Quotient(pull, precision), mean)
