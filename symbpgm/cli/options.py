"""Options that several commands share."""

import dataclasses
import functools
import re
from collections.abc import Callable

import click

import symbpgm
from symbpgm.document.blocks import DETAILS
from symbpgm.exact.numbers import number
from symbpgm.formats.loading import load_or_typed
from symbpgm.formats.table_orders import TABLE_ORDERS
from symbpgm.render.output import FORMATS, format_of
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.support.wording import LANGUAGES

Command = Callable[..., None]
language = click.option("--lang", type=click.Choice(LANGUAGES), default="en", help="English or Chinese.")
order = click.option("--order", metavar="A,B", help="An order of variables, or min-fill, min-degree or min-weight.")
method = click.option(
    "--method",
    metavar="METHOD",
    help="elimination, enumeration, messages or junction-tree; some questions have their own.",
)

data = click.option("--data", metavar="FILE.csv", help="The data, for a question about learning.")
counts = click.option("--counts", metavar="COLUMN", help="The column of the data that repeats its rows, or none.")
detail = click.option(
    "--detail", type=click.Choice(DETAILS), help="The answer alone, the steps, or each cell's arithmetic too."
)


class TakesNegatives(click.Command):
    """An answer such as -1/2 or -log(2) is no option. A leading space keeps click from taking it for one."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        plain = [f" {word}" if re.match(r"-(?![oh]$|-|$)", word) else word for word in args]
        return super().parse_args(ctx, plain)


def output(command: Command) -> Command:
    formats = click.Choice([*FORMATS, "json"])
    file_option = click.option(
        "-o", "--output", metavar="FILE", help="Write to a file, in the format of its extension."
    )
    format_option = click.option("--format", type=formats, help="The output format; text by default.")
    return language(format_option(file_option(command)))


def pairs(items: tuple[str, ...], option: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for item in items:
        name, equals, value = item.partition("=")
        name, value = name.strip(), value.strip()
        if not equals or not name:
            raise SymbpgmError(f"{option} takes NAME=VALUE, not '{item}'.")
        if found.setdefault(name, value) != value:
            raise SymbpgmError(f"{option} gives {name} two values.")
    return found


def read_limits(items: tuple[str, ...]) -> symbpgm.Limits:
    known = [field.name for field in dataclasses.fields(symbpgm.Limits)]
    values = {}
    for name, text in pairs(items, "--limit").items():
        if name not in known:
            raise SymbpgmError(unknown("limit", name, known))
        if (value := number(text)) is None:
            raise SymbpgmError(f"--limit {name} takes a number such as 1e9, not '{text}'.")
        values[name] = int(value)
    return symbpgm.Limits(**values)


limit = click.option(
    "--limit",
    metavar="NAME=N",
    multiple=True,
    help="Raise a limit, as in cells=1e9. A refusal names the one that it met.",
)


def model(command: Command) -> Command:
    """The MODEL argument. The command receives the open `model`, and the `limits`."""

    @click.argument("model")
    @click.option("--set", "values", metavar="NAME=VALUE", multiple=True, help="Give a parameter a value.")
    @click.option(
        "--parameter",
        "entries",
        metavar="NAME=ENTRY",
        multiple=True,
        help='Make an entry a parameter: "p=P(J=t | A=f)".',
    )
    @click.option("--evidence", metavar="FILE", help="A UAI evidence file.")
    @click.option("--strict", is_flag=True, help="Refuse imported rows that do not sum to exactly 1.")
    @click.option(
        "--table-order",
        type=click.Choice(TABLE_ORDERS),
        help="How the tables of an XDSL or UAI file run. By default, the program that saved it is recognized.",
    )
    @limit
    @functools.wraps(command)
    def opened(
        model: str,
        values: tuple[str, ...],
        entries: tuple[str, ...],
        evidence: str | None,
        strict: bool,
        table_order: str | None,
        limit: tuple[str, ...],
        **rest: object,
    ) -> None:
        limits = read_limits(limit)
        loaded = load_or_typed(model, evidence=evidence, strict=strict, limits=limits, table_order=table_order)
        if entries:
            loaded = loaded.parametrize(dict(pairs(entries, "--parameter").items()))
        if values:
            loaded = loaded.subs(dict(pairs(values, "--set").items()))
        command(model=loaded, limits=limits, **rest)

    return opened


def emit(render: Callable[[str], str | bytes], format: str | None, output: str | None) -> None:
    if format == "pdf" and not output:
        raise SymbpgmError("a PDF needs a file. Add -o FILE.pdf.")
    if not format:
        format = format_of(output) if output else "text"
    content = render(format)
    if output:
        files.write(output, content)
    else:
        click.echo(content.encode() if isinstance(content, str) else content, nl=False)
