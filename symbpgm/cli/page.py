"""The commands that give the page."""

import webbrowser
from collections.abc import Mapping
from pathlib import Path

import click

from symbpgm.formats import own_yaml, yaml_data
from symbpgm.formats.loading import example_text, examples, extension_of, load_or_typed
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, printable


def _is_our_yaml(argument: str) -> bool:
    return files.is_file(argument) and extension_of(argument) in (".yaml", ".yml")


def _is_an_assignment(argument: str) -> bool:
    data = yaml_data.parse(files.read_text(Path(argument)), argument) if _is_our_yaml(argument) else None
    return isinstance(data, Mapping) and not {"problems", "problem", "course", "students", "seed"}.isdisjoint(data)


def _model_text(argument: str) -> str:
    model = load_or_typed(argument)
    if _is_our_yaml(argument):
        return files.read_text(Path(argument))
    return example_text(argument) if argument in examples() and not files.is_file(argument) else own_yaml.write(model)


@click.command()
@click.argument("start", metavar="[MODEL or ASSIGNMENT]", required=False)
@click.option("--port", type=click.IntRange(0, 65535), help="By default 8616, or any free one if that is taken.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--review", metavar="FILE", type=Path, help="A review.csv to mark on the page, or the folder that has it."
)
def serve(start: str | None, port: int | None, no_browser: bool, review: Path | None) -> None:
    """Open the workbench and the practice problems in your browser. Nothing leaves this machine."""
    from symbpgm.classroom.assignment_file import read_assignment
    from symbpgm.classroom.preparing import prepare
    from symbpgm.render import math_font
    from symbpgm.web import server
    from symbpgm.web.requests import Host

    if start and files.is_file(Path(start, "review.csv")):
        raise SymbpgmError(f"{start} is a folder of grades. To mark its answers, write --review {start}.")
    assignment = read_assignment(Path(start)) if start and _is_an_assignment(start) else None
    if assignment:
        prepare(assignment)
    model = _model_text(start) if start and not assignment else None

    def announce(address: str) -> None:
        click.echo(f"The page is at {address} until you press Ctrl-C.")
        if not no_browser:
            webbrowser.open(address)

    marks = review / "review.csv" if review and review.is_dir() else review
    server.serve(Host(math_font.usual(), assignment), model, marks, port, announce)


@click.command()
@click.argument("assignment", type=Path, required=False)
@click.option("-o", "--output", metavar="DIR", required=True, type=Path, help="A folder, or a .zip for SCORM 1.2.")
@click.option(
    "--runtime", metavar="DIR", type=Path, help="A folder with Pyodide and its wheels, in place of fetching them."
)
def site(assignment: Path | None, output: Path, runtime: Path | None) -> None:
    """Write the page with its engine for any static host, with the problems of ASSIGNMENT or the built-in drills.

    It is for practice only, since whoever has the engine can compute the answers.
    """
    from symbpgm.classroom.assignment_file import read_assignment
    from symbpgm.web.site.building import write_site

    if assignment and _is_our_yaml(str(assignment)) and not _is_an_assignment(str(assignment)):
        raise SymbpgmError(
            f"{assignment} has no problems. A site is made from an assignment; `symbpgm new` starts one."
        )
    size = write_site(read_assignment(assignment) if assignment else None, output, runtime)
    click.echo(printable(f"Wrote {output}, of {size // 10**6} MB."))
