"""The commands that make data and that learn from it."""

import itertools
import sys

import click

import symbpgm
from symbpgm.cli import options
from symbpgm.formats.loading import EXTENSIONS, extension_of
from symbpgm.render.output import render
from symbpgm.runtime import files
from symbpgm.sampling import samplers


@click.command()
@options.model
@click.option("-n", "count", type=click.IntRange(min=1), default=10, show_default=True, help="How many samples.")
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="The same seed gives the same samples."
)
@click.option("--given", metavar="EVIDENCE", help='As in "J=t, M=t".')
@click.option("--method", type=click.Choice(samplers.METHODS), help="By default, the simplest that fits the model.")
@click.option("--burn-in", type=click.IntRange(min=0), default=100, show_default=True, help="Gibbs sweeps to discard.")
@click.option("-o", "--output", metavar="FILE.csv", help="Write the samples to a file.")
@options.language
def sample(
    model: symbpgm.Model,
    limits: symbpgm.Limits,
    count: int,
    seed: int,
    given: str | None,
    method: str | None,
    burn_in: int,
    output: str | None,
    lang: str,
) -> None:
    """Draw samples as CSV, and set the estimates from them beside the exact values.

    For a trace worked from given uniform numbers, ask the question "sample(0.3, 0.8, 0.1)".
    """
    from symbpgm.questions.sampling import sample_report
    from symbpgm.runtime.spreadsheets import csv_lines
    from symbpgm.sampling import streams

    if output and extension_of(output) != ".csv":
        raise symbpgm.SymbpgmError(f"{output}: samples are written as CSV, so name a .csv file.")
    tally = sample_report.Tally(model, streams.read_given(model, given))
    samples = symbpgm.sample(model, count, seed=seed, given=given, method=method, burn_in=burn_in, limits=limits)
    rows = map(tally.add, samples)
    first = next(rows)
    header = list(first)
    body = map(sample_report.cells, itertools.chain([first], rows))
    lines = csv_lines(itertools.chain([header], body))
    if output:
        with files.replacing(output) as file:
            file.writelines(lines)
    else:
        sys.stdout.buffer.writelines(lines)
        sys.stdout.buffer.flush()
    click.echo(str(render(tally.report(), "text", lang)).encode(), nl=False, err=not output)


@click.command()
@options.model
@click.argument("data")
@options.counts
@click.option("--prior", metavar="COUNT", default="0", help="A Dirichlet prior: the pseudo-count added to every count.")
@click.option("--steps", type=int, default=10, show_default=True, help="Steps of EM, where values are missing.")
@click.option("--structure", metavar="SCORE", help="First search for a better graph, by bic, bdeu or bdeu=10.")
@options.detail
@options.output
def fit(
    model: symbpgm.Model,
    limits: symbpgm.Limits,
    data: str,
    counts: str | None,
    prior: str,
    steps: int,
    structure: str | None,
    detail: str | None,
    format: str | None,
    lang: str,
    output: str | None,
) -> None:
    """Fit the tables of MODEL to DATA, a CSV file with a column for each variable.

    An empty cell, ? or NA is missing, and a column `count` repeats its row. `-o FITTED.yaml` saves the model.
    """
    if structure:
        search = symbpgm.solve(model, f"structure({structure})", data=data, limits=limits, counts=counts)
        model = search.value
        click.echo(search.render(detail=detail, lang=lang).encode(), err=bool(format) and not output)
    solution = symbpgm.solve(model, f"fit(prior={prior}; steps={steps})", data=data, limits=limits, counts=counts)
    if output and not format and extension_of(output) in EXTENSIONS:
        symbpgm.save(solution.value, output)
        output = None
    options.emit(lambda chosen: solution.render(chosen, detail=detail, lang=lang), format, output)
