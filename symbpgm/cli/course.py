"""The commands that run a class. They import their work only when called, which keeps the others quick to start."""

import functools
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from symbpgm.cli import options
from symbpgm.render.output import FORMATS, PICTURES, render
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, SymbpgmWarning, clipped, listed, printable, unknown
from symbpgm.support.wording import LANGUAGES

if TYPE_CHECKING:
    from symbpgm.classroom.assignment import Assignment

_format = click.option(
    "--format", type=click.Choice([name for name in FORMATS if name not in PICTURES]), default="html", show_default=True
)


def _assignment(command: options.Command) -> options.Command:
    @click.argument("assignment", type=Path)
    @options.limit
    @click.option("--lang", type=click.Choice(LANGUAGES), help="English or Chinese, in place of the assignment's own.")
    @functools.wraps(command)
    def opened(assignment: Path, limit: tuple[str, ...], lang: str | None, **rest: object) -> None:
        from symbpgm.classroom.assignment_file import read_assignment

        read = read_assignment(assignment, options.read_limits(limit))
        command(assignment=read, lang=lang or read.language, **rest)

    return opened


def _tell(message: str) -> None:
    click.echo(printable(message))


@click.command()
@click.argument("file", type=Path, default="homework.yaml")
@click.option("-o", "--output", type=Path, hidden=True)
@options.language
def new(file: Path, output: Path | None, lang: str) -> None:
    """Write a commented assignment to start from, as FILE or homework.yaml."""
    from symbpgm.classroom.starting import write_starter

    path = output or file
    write_starter(path, lang)
    _tell(f"Wrote {path}. Try it with: symbpgm sheet {path} --dry-run")


@click.command()
@_assignment
@click.option("-o", "--output", metavar="DIR", type=Path, help="The folder to write to.")
@_format
@options.detail
@click.option("--student", "students", metavar="ID", multiple=True, help="Only this student, in place of the roster.")
@click.option("--dry-run", is_flag=True, help="Write nothing. Show some variants with their answers, and any flaws.")
@click.option("--no-space", is_flag=True, help="Leave no room to write on the sheets.")
@click.option("--duplex", is_flag=True, help="In class.pdf, begin each student's sheet on new paper.")
def sheet(
    assignment: "Assignment",
    output: Path | None,
    format: str,
    lang: str,
    detail: str | None,
    students: tuple[str, ...],
    dry_run: bool,
    no_space: bool,
    duplex: bool,
) -> None:
    """Write the problem sheets, the blank answer files, the worked solutions and the key of ASSIGNMENT."""
    from symbpgm.classroom.sheets import dry_run as trying
    from symbpgm.classroom.sheets.writing import Style, write_sheets
    from symbpgm.classroom.students import listed_students

    chosen = listed_students(students).ids or assignment.students
    if dry_run:
        click.echo(render(trying.dry_run(assignment, chosen, lang), "text", lang), nl=False)
        return
    if output is None:
        raise SymbpgmError("name the folder with -o DIR, or try the assignment with --dry-run.")
    if strangers := [each for each in students if assignment.students and not assignment.roster.find(each)]:
        message = f"add these students to the roster, or their answers will go to a person: {listed(strangers)}."
        warnings.warn(message, SymbpgmWarning, stacklevel=1)
    style = Style(format, lang, detail, has_space=not no_space, duplex=duplex)
    count = write_sheets(assignment, chosen, output, style, is_whole_class=not students)
    _tell(f"Sheets: {count:,} in {output / 'handouts'}. Solutions: {output / 'key'}.")
    if format == "pdf" and not students:
        _tell(f"To print them all: {output / 'class.pdf'}.")


def _named_columns(assignment: "Assignment", columns: tuple[str, ...]) -> Mapping[str, str]:
    named = dict(assignment.columns)
    keys = ["student", *(part.id for part in assignment.parts)]
    for column in columns:
        key, _, title = column.partition("=")
        if key not in keys or not title:
            raise SymbpgmError(f"--column takes ID=TITLE: {unknown('id', key, keys)}")
        named[key] = title
    return named


@click.command()
@_assignment
@click.argument("answers", type=Path)
@click.option("-o", "--output", metavar="DIR", required=True, type=Path, help="The folder to write to.")
@_format
@click.option(
    "--column", "columns", metavar="ID=TITLE", multiple=True, help="The column of a problem, or of 'student'."
)
@click.option("--reveal", is_flag=True, help="Show the right answers in the feedback.")
@click.option(
    "--attempts",
    type=click.Choice(("latest", "first", "best", "each")),
    help="Which of a student's submissions counts, in place of the assignment's rule.",
)
@click.option(
    "--gradebook",
    type=click.Choice(("canvas", "moodle")),
    multiple=True,
    help="Also write the totals for its gradebook.",
)
def grade(
    assignment: "Assignment",
    answers: Path,
    output: Path,
    format: str,
    lang: str,
    columns: tuple[str, ...],
    reveal: bool,
    attempts: str | None,
    gradebook: tuple[str, ...],
) -> None:
    """Mark ANSWERS, which is a CSV file, a workbook, or a folder with a file for each student.

    It writes grades.csv, a report, each student's feedback, and review.csv with the answers that need a person.
    Enter points there and run it again.
    """
    from symbpgm.classroom.grading.marker import Marker
    from symbpgm.classroom.grading.results import OWN_FILES, grade_class, write_results
    from symbpgm.classroom.handed_in.batch import read_batch
    from symbpgm.classroom.platforms import gradebooks
    from symbpgm.runtime.spreadsheets import csv_lines

    writes_inside = answers.is_dir() and output.resolve().is_relative_to(answers.resolve())
    if writes_inside or any(answers.resolve() == (output / name).resolve() for name in OWN_FILES):
        raise SymbpgmError(f"{output}: the grades would be written among the answers. Choose another folder.")
    batch = read_batch(assignment, answers, _named_columns(assignment, columns), attempts or assignment.attempts)
    for note in batch.notes:
        warnings.warn(clipped(str(note), 400), SymbpgmWarning, stacklevel=1)
    marker = Marker(assignment, format, lang, reveal)
    results = grade_class(marker, batch, output)
    totals = {platform: gradebooks.gradebook(platform, assignment, results.counted) for platform in gradebook}
    write_results(marker, results, output)
    _tell(f"Students graded: {len(results.counted):,}. The grades are in {output / 'grades.csv'}.")
    for platform, rows in totals.items():
        files.write(output / f"{platform}-grades.csv", b"".join(csv_lines(rows)))
        _tell(f"For the gradebook: {output / f'{platform}-grades.csv'}.")
    if results.matches:
        _tell(
            f"Wrong answers that are right for a classmate's variant: {len(results.matches):,}. "
            f"They are in {output / 'classmates.csv'}, and carry no penalty."
        )
    if results.waiting:
        _tell(
            f"Answers that need a person: {results.waiting:,}. Enter points in {output / 'review.csv'}, and run this again."
        )


@click.command()
@_assignment
@click.option("-o", "--output", metavar="FILE", required=True, type=Path, help="A .zip, or for Moodle an .xml.")
@click.option(
    "--to",
    type=click.Choice(("gradescope", "moodle", "canvas")),
    help="The platform. By default a .zip is for Gradescope, and an .xml for Moodle.",
)
@click.option("--variants", type=click.IntRange(1, 1000), default=20, show_default=True, help="For a quiz: how many.")
@click.option(
    "--visibility",
    type=click.Choice(("after_due_date", "after_published", "visible", "hidden")),
    default="after_due_date",
    show_default=True,
    help="For Gradescope: when students see their marks.",
)
def export(assignment: "Assignment", output: Path, to: str | None, lang: str, variants: int, visibility: str) -> None:
    """Hand ASSIGNMENT over to Gradescope as an autograder, to Moodle as a question bank, or to Canvas as a quiz."""
    from symbpgm.classroom.platforms import canvas, gradescope, moodle, quiz

    extensions = {"gradescope": ".zip", "moodle": ".xml", "canvas": ".zip"}
    platform = to or next((name for name, each in extensions.items() if each == output.suffix.lower()), None)
    if platform is None or output.suffix.lower() != extensions[platform]:
        raise SymbpgmError(f"{output}: name a .zip file for Gradescope or Canvas, or an .xml file for Moodle.")
    if platform == "gradescope":
        files.write(output, gradescope.autograder(assignment, lang, visibility))
        return
    write_quiz = moodle.quiz_xml if platform == "moodle" else canvas.package
    files.write(output, write_quiz(assignment, variants, lang))
    quiz.record_quiz(assignment, variants)
