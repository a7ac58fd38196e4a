"""The commands that run a class. They import their work only when called, which keeps the others quick to start."""

import functools
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import click

from symbpgm.cli import options
from symbpgm.render.output import FORMATS, PICTURES
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, clipped, printable, unknown

if TYPE_CHECKING:
    from symbpgm.classroom.assignment import Assignment

_folder = click.option("-o", "--output", metavar="DIR", required=True, type=Path, help="The folder to write to.")
_format = click.option(
    "--format", type=click.Choice([name for name in FORMATS if name not in PICTURES]), default="html", show_default=True
)


def _assignment(command: options.Command) -> options.Command:
    @click.argument("assignment", type=Path)
    @options.limit
    @options.language
    @functools.wraps(command)
    def opened(assignment: Path, limit: tuple[str, ...], **rest: object) -> None:
        from symbpgm.classroom.assignment import read_assignment

        command(assignment=read_assignment(assignment, options.read_limits(limit)), **rest)

    return opened


@click.command()
@_assignment
@_folder
@_format
@options.detail
@click.option("--student", "students", metavar="ID", multiple=True, help="Only this student, in place of the roster.")
def sheet(
    assignment: "Assignment", output: Path, format: str, lang: str, detail: str | None, students: tuple[str, ...]
) -> None:
    """Write the problem sheets, the blank answer files and the worked solutions of ASSIGNMENT."""
    from symbpgm.classroom.sheets import write_sheets
    from symbpgm.classroom.students import roster

    count = write_sheets(assignment, roster(students) or assignment.students, output, format, lang, detail)
    click.echo(printable(f"Sheets: {count:,} in {output / 'handouts'}. Solutions: {output / 'key'}."))


@click.command()
@_assignment
@click.argument("answers", type=Path)
@_folder
@_format
@click.option(
    "--column", "columns", metavar="ID=TITLE", multiple=True, help="The column of a problem, or of 'student'."
)
@click.option("--reveal", is_flag=True, help="Show the right answers in the feedback.")
def grade(
    assignment: "Assignment",
    answers: Path,
    output: Path,
    format: str,
    lang: str,
    columns: tuple[str, ...],
    reveal: bool,
) -> None:
    """Mark ANSWERS, which is a CSV file, a workbook, or a folder with a file for each student.

    It writes grades.csv, a report, each student's feedback, and review.csv with the answers that need a person.
    Enter points there and run it again.
    """
    from symbpgm.classroom.grading import Marker, write_grades
    from symbpgm.classroom.submissions import read_batch

    named = dict(assignment.columns)
    keys = ["student", *(problem.id for problem in assignment.problems)]
    for column in columns:
        key, _, title = column.partition("=")
        if key not in keys or not title:
            raise SymbpgmError(f"--column takes ID=TITLE: {unknown('id', key, keys)}")
        named[key] = title
    writes_inside = answers.is_dir() and output.resolve().is_relative_to(answers.resolve())
    overwrites = any(answers.resolve() == (output / name).resolve() for name in ("grades.csv", "review.csv"))
    if writes_inside or overwrites:
        raise SymbpgmError(f"{output}: the grades would be written among the answers. Choose another folder.")
    batch = read_batch(assignment, answers, named)
    for note in batch.notes:
        warnings.warn(clipped(str(note), 400), SymbpgmWarning, stacklevel=1)
    scores = write_grades(Marker(assignment, format, lang, reveal), batch, output)
    click.echo(printable(f"Students graded: {len(scores):,}. The grades are in {output / 'grades.csv'}."))
    waiting = sum(score.points is None for row in scores for score in row)
    if waiting:
        message = (
            f"Answers that need a person: {waiting:,}. Enter points in {output / 'review.csv'}, and run this again."
        )
        click.echo(printable(message))


@click.command()
@_assignment
@click.option(
    "-o", "--output", metavar="FILE", required=True, type=Path, help="A .zip for Gradescope, or .xml for Moodle."
)
@click.option("--variants", type=click.IntRange(1, 1000), default=20, show_default=True, help="For Moodle: how many.")
@click.option(
    "--visibility",
    type=click.Choice(("after_due_date", "after_published", "visible", "hidden")),
    default="after_due_date",
    show_default=True,
    help="For Gradescope: when students see their marks.",
)
def export(assignment: "Assignment", output: Path, lang: str, variants: int, visibility: str) -> None:
    """Hand ASSIGNMENT over to Gradescope, as an autograder, or to Moodle, as a question bank."""
    from symbpgm.classroom import gradescope, moodle

    if output.suffix.lower() == ".zip":
        files.write(output, gradescope.autograder(assignment, lang, visibility))
    elif output.suffix.lower() == ".xml":
        files.write(output, moodle.quiz_xml(assignment, variants, lang))
    else:
        raise SymbpgmError(f"{output}: name a .zip file for Gradescope, or an .xml file for Moodle.")
