"""The commands that take only a model."""

import json

import click

import symbpgm
from symbpgm.cli import options
from symbpgm.formats import own_yaml
from symbpgm.formats.loading import example_text
from symbpgm.render.output import PICTURES, render


@click.command()
@options.model
@options.output
def show(model: symbpgm.Model, limits: symbpgm.Limits, format: str | None, lang: str, output: str | None) -> None:
    """Show MODEL: its graph, its factorization and its tables. A .svg or .dot file gets the graph alone."""
    from symbpgm.questions import overview

    def shown(chosen: str) -> str | bytes:
        if chosen == "json":
            return json.dumps(own_yaml.as_data(model), ensure_ascii=False, indent=2) + "\n"
        document = overview.graph_document(model) if chosen in PICTURES else overview.document(model)
        return render(document, chosen, lang)

    options.emit(shown, format, output)


@click.command()
@options.model
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    required=True,
    help="Its extension names the format; add .gz, .xz or .bz2 to compress.",
)
def convert(model: symbpgm.Model, limits: symbpgm.Limits, output: str) -> None:
    """Write MODEL as .yaml, .bif, .xmlbif, .net, .xdsl, .uai or .cnf. A warning says what the format cannot hold."""
    symbpgm.save(model, output)


@click.command()
@click.argument("name", required=False)
def examples(name: str | None) -> None:
    """List the bundled models, or print the file of the one called NAME as a start for your own."""
    if name:
        click.echo(example_text(name).encode(), nl=False)
        return
    for example in symbpgm.examples():
        click.echo(f"{example:<18}{symbpgm.load(example).title}")
