"""The steps to a Gaussian's marginal or conditional: the joint, the blocks that matter, and the two formulas."""

from collections.abc import Iterator, Mapping

from sympy import Expr, ImmutableMatrix, Symbol

from symbpgm.document.blocks import Block, step
from symbpgm.inference.gaussian.joint import Joint, equations
from symbpgm.model.gaussians import Gaussian, Moments
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.names import Words
from symbpgm.notation.tree import Node, Var
from symbpgm.proof import rules
from symbpgm.proof.findings.gaussians import HaveMoments
from symbpgm.questions.folding import names as listed
from symbpgm.questions.gaussian.matrix_lines import Lines, inverted, letter
from symbpgm.questions.pictures import picture
from symbpgm.support.wording import say

_MOST_WORKED = 4


def _claim(model: Model, joint: Joint, values: Mapping[str, Expr] | None = None) -> HaveMoments:
    return HaveMoments(model, list(map(Symbol, joint.names)), values or {}, *joint.moments)


def _one(value: Expr) -> ImmutableMatrix:
    return ImmutableMatrix([value])


def _variable_by_variable(model: Model, joint: Joint, lines: Lines) -> Iterator[Block]:
    earlier: list[str] = []
    for name, (mean, noise) in equations(model).items():
        weights = {parent: _one(weight) for parent, weight in mean.weights.items()}
        offset = [lines.of(_one(mean.offset))] if mean.offset != 0 or not weights else []
        means = [lines.times(weight, lines.of(joint.mean([parent]))) for parent, weight in weights.items()]
        yield lines.line(tree.Row((tree.Expectation(Var(name)),)), tree.add([*means, *offset]), joint.mean([name]))
        for other in (*earlier, name):
            terms = [
                lines.times(weight, lines.of(joint.block([parent], [other]))) for parent, weight in weights.items()
            ]
            moment = tree.Variance(Var(name)) if other == name else tree.Covariance(Var(other), Var(name))
            arithmetic = tree.add([*terms, lines.of(_one(noise))] if other == name else terms)
            yield lines.line(tree.Row((moment,)), arithmetic, joint.block([name], [other]))
        earlier.append(name)


def joint_steps(model: Model, joint: Joint, lines: Lines, drawn: Block | None) -> Iterator[Block]:
    mean = lines.line(letter("mu"), None, joint.moments.mean)
    if isinstance(model, Gaussian):
        is_given = model.given_by == "covariance"
        covariance = lines.line(
            letter("Sigma"), None if is_given else inverted(lines.of(model.precision)), model.covariance
        )
        sentence = say("joint-is-given" if is_given else "invert-precision", variables=tuple(listed(joint.names)))
        yield step(rules.JOINT_GAUSSIAN, sentence, mean, covariance, drawn, claims=[_claim(model, joint)])
        return
    worked = list(_variable_by_variable(model, joint, lines)) if len(joint.names) <= _MOST_WORKED else []
    yield step(rules.JOINT_GAUSSIAN, say("linear-in-parents"), *worked, drawn, claims=[_claim(model, joint)])
    covariance = lines.line(letter("Sigma"), None, joint.moments.covariance)
    sentence = say("joint-is-given", variables=tuple(listed(joint.names)))
    yield step(rules.JOINT_GAUSSIAN, sentence, mean, covariance, claims=[_claim(model, joint)])


def conditioning_steps(
    model: Model, joint: Joint, asked: Words, values: Mapping[str, Expr], result: Moments, decimals: bool
) -> Iterator[Block]:
    lines, observed = Lines(decimals), list(values)
    drawn = picture(model, observed=observed, asked=asked)
    claim = _claim(model, Joint(asked, result, joint.domain), values)
    has_all = len(asked) + len(observed) == len(joint.names)
    if isinstance(model, Gaussian) and model.given_by == "precision" and observed and has_all:
        yield _by_precision(model, joint, asked, values, claim, lines, drawn)
        return
    yield from joint_steps(model, joint, lines, drawn)
    if not observed:
        kept = [lines.line(letter(name), None, each) for name, each in zip(("mu_a", "Sigma_aa"), result, strict=True)]
        yield step(rules.GAUSSIAN_MARGINAL, say("keep-rows", asked=listed(asked)), *kept, claims=[claim])
        return
    gain, surprise = joint.gain(asked, observed), _surprise(joint, values, lines)
    between, own = (lines.of(joint.block(rows, observed)) for rows in (asked, observed))
    k, sigma = tree.Parameter("K"), {each: tree.Parameter(f"Sigma_{each}") for each in ("aa", "ab", "ba", "bb")}
    b, mu_a, mu_b = map(tree.Parameter, ("b", "mu_a", "mu_b"))
    yield step(
        rules.GAUSSIAN_CONDITIONAL,
        say("condition-by-covariance", asked=listed(asked), observed=listed(observed)),
        lines.line(
            _defined(k, tree.product([sigma["ab"], inverted(sigma["bb"])])),
            lines.over(between, own, is_a_number=len(observed) == 1),
            gain,
        ),
        lines.line(
            _defined(tree.Parameter("mu'"), tree.add([mu_a, tree.product([k, tree.minus(b, mu_b)])])),
            tree.add([lines.of(joint.mean(asked)), lines.times(lines.of(gain), surprise)]),
            result.mean,
        ),
        lines.line(
            _defined(tree.Parameter("Sigma'"), tree.minus(sigma["aa"], tree.product([k, sigma["ba"]]))),
            tree.minus(
                lines.of(joint.block(asked, asked)), lines.times(lines.of(gain), lines.of(joint.block(observed, asked)))
            ),
            result.covariance,
        ),
        claims=[claim],
    )


def _defined(name: Node, formula: Node) -> Node:
    return tree.Row((name, "=", formula))


def _surprise(joint: Joint, values: Mapping[str, Expr], lines: Lines) -> Node:
    return tree.minus(lines.of(ImmutableMatrix(list(values.values()))), lines.of(joint.mean(list(values))))


def _by_precision(
    model: Gaussian,
    joint: Joint,
    asked: Words,
    values: Mapping[str, Expr],
    claim: HaveMoments,
    lines: Lines,
    drawn: Block | None,
) -> Block:
    precision = Joint(joint.names, Moments(model.mean, model.precision), joint.domain)
    own, between = (lines.of(precision.block(asked, columns)) for columns in (asked, list(values)))
    sigma, lambda_aa, lambda_ab, b, mu_a, mu_b = map(
        tree.Parameter, ("Sigma'", "Lambda_aa", "Lambda_ab", "b", "mu_a", "mu_b")
    )
    pull = lines.times(lines.of(claim.covariance), between, _surprise(joint, values, lines))
    return step(
        rules.GAUSSIAN_CONDITIONAL,
        say("condition-by-precision", asked=listed(asked), observed=listed(values)),
        lines.line(_defined(sigma, inverted(lambda_aa)), inverted(own), claim.covariance),
        lines.line(
            _defined(tree.Parameter("mu'"), tree.minus(mu_a, tree.product([sigma, lambda_ab, tree.minus(b, mu_b)]))),
            tree.minus(lines.of(joint.mean(asked)), pull),
            claim.mean,
        ),
        drawn,
        claims=[claim],
    )
