"""The commands that take a question."""

import codecs
import sys
from pathlib import Path

import click

import symbpgm
from symbpgm.cli import options
from symbpgm.formats.loading import EXTENSIONS, extension_of
from symbpgm.runtime import files
from symbpgm.support.limits import TEXT_LENGTH


@click.command()
@options.model
@click.argument("question")
@options.order
@options.method
@options.data
@options.counts
@options.detail
@click.option("--verify", is_flag=True, help="Have an independent checker confirm the answer and every step.")
@options.output
def solve(
    model: symbpgm.Model,
    limits: symbpgm.Limits,
    question: str,
    order: str | None,
    method: str | None,
    data: str | None,
    counts: str | None,
    detail: str | None,
    verify: bool,
    format: str | None,
    lang: str,
    output: str | None,
) -> None:
    """Answer QUESTION exactly, with the worked derivation.

    MODEL is a file or a bundled example.

    \b
    Probabilities  "P(B=t | J=t, M=t)"  "P(B | J)"  Z  "map(B, E | J=t)"  "mpe(J=t)"  "expectation(a*b)"
    Formulas       "P(B=t) / P(B=f)"  "variance(x)"  "entropy(A | B)"  "solve_for(p; P(D=t) = 1/2)"
                   "sensitivity(B=t | J=t)"
    Proofs         "holds(P(c | a, b) = P(c | b))"  "holds(A _|_ B, C => A _|_ B | C)"
    Graphs         "B _|_ E | J"  "independent(B; E)"  "blanket(A)"  factorization  parameters  cliques
                   moralize  chordal  triangulate  direct  junction_tree  minimal_imap  depth
                   cpdag  treewidth  "sum_out(A)"  "reverse(A -> B)"  ordered_markov  model
    Energies       energy  free_energy  "gradient(w)"  factorial
    Messages       marginals  "message(f_A -> B)"  "filter(t, f)"  "smooth(R1 | t, f)"  "viterbi(t, f)"  stationary
    Chains         "backward(R1=t | t, f)"  "baum_welch(t, f)"  period  reversible  "hitting_time(a -> b)"
    Families       "posterior(theta | x=(1, 0))"  "predictive(x=1 | x)"  "mle(p | x)"  "mode(theta | x)"  em  kl
    Gaussians      "posterior(x, y | z=1)"  "covariance(x, y)"  "filter(2.5, 3)"  "smooth(x1 | 2.5, 3)"
    Decisions      meu  "expected_utility(Drill=yes)"  policy  "vpi(Oil)"
    Causes         "P(Y=1 | do(X=1))"  "backdoor(X; Y | Z)"  frontdoor  "adjustment_sets(X; Y)"
                   "identify(Y | do(X))"  identifiable  "counterfactual(Y=1 | X=0, Y=0; do(X=1))"
    Sampling       "sample(0.3, 0.8, 0.1)"  "weight(A=t | J=t)"  "gibbs(A)"  gibbs  "impute(1?0)"
                   "acceptance(a=0 -> a=1)"  metropolis  particles  "weight_variance(J=t)"
    Learning       fit  log_likelihood  "structure(bic)"  "elbo(A: [1/2, 1/2] | J=t)"  mean_field  loopy_bp  chow_liu
    Logic          count  satisfiable  reduction
    """
    solution = symbpgm.solve(model, question, order=order, method=method, data=data, limits=limits, counts=counts)
    if output and not format and extension_of(output) in EXTENSIONS and isinstance(solution.value, symbpgm.Model):
        symbpgm.save(solution.value, output)
    else:
        options.emit(lambda chosen: solution.render(chosen, detail=detail, lang=lang), format, output)
    if verify:
        verification = solution.verify()
        click.echo(f"\n{verification._report(lang)}".encode(), err=True)
        click.get_current_context().exit(0 if verification else 1)


@click.command(cls=options.TakesNegatives)
@options.model
@click.argument("question")
@click.argument("answer")
@options.order
@options.method
@options.data
@options.counts
@click.option("--rounding", metavar="RULE", help='exact, "3 decimals", "3 significant digits" or "tolerance 0.001".')
@click.option("--require", type=click.Choice(["reason", "work"]), help="Accept no answer without its argument.")
@click.option("--hint", is_flag=True, help="Give the next step after the last sound line, without its result.")
@click.option("--reveal", is_flag=True, help="Show the right answer too.")
@options.output
def check(
    model: symbpgm.Model,
    limits: symbpgm.Limits,
    question: str,
    answer: str,
    order: str | None,
    method: str | None,
    data: str | None,
    counts: str | None,
    rounding: str | None,
    require: str | None,
    hint: bool,
    reveal: bool,
    format: str | None,
    lang: str,
    output: str | None,
) -> None:
    """Judge ANSWER to QUESTION, and say which known mistake it matches or which line of work is wrong.

    ANSWER is text, @FILE, or - for standard input.

    \b
    Examples:
      symbpgm check burglary "P(B=t | J=t, M=t)" 28.4%
      symbpgm check burglary "P(B=t | J=t, M=t)" @work.txt
      symbpgm check burglary "B _|_ E | J" "No, B -> A <- E is open" --require reason
    """
    if answer == "-":
        reader = codecs.getreader("utf-8-sig")(sys.stdin.buffer, "replace")
        answer = reader.read(chars=TEXT_LENGTH + 1, size=TEXT_LENGTH)
    elif answer.startswith("@"):
        answer = files.read_text(Path(answer[1:]), limits)
    verdict = symbpgm.check(
        model,
        question,
        answer,
        order=order,
        method=method,
        data=data,
        rounding=rounding,
        reveal=reveal,
        limits=limits,
        require=require,
        hint=hint,
        counts=counts,
    )
    options.emit(lambda chosen: verdict.render(chosen, lang=lang), format, output)
    click.get_current_context().exit(_exit_status(verdict))


def _exit_status(verdict: symbpgm.Verdict) -> int:
    if verdict.accepted:
        return 0
    if verdict.verdict == "undecided":
        return 3
    return 1
