"""Reading and writing tables of text, as spreadsheets keep them."""

import codecs
import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError, printable
from symbpgm.support.limits import Limits

_DELIMITERS = ",;\t"
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?")


class SheetRow(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """Empty where the row ends before that column."""
        return self.cells[column] if column < len(self.cells) else ""


class Date(str):
    """The text of a cell that a spreadsheet holds as a date."""


def read_rows(path: Path, limits: Limits) -> list[SheetRow]:
    """The rows that are not blank, of a CSV file or of the first sheet of a workbook, without stray spaces."""
    is_workbook = path.suffix.lower() == ".xlsx"
    rows = _workbook(path, limits) if is_workbook else _delimited(files.read_text(path, limits), path)
    found = [row for row in rows if any(row.cells)]
    if not found:
        raise SymbpgmError(f"{path}: the file is empty.")
    return found


def _delimited(text: str, path: Path) -> Iterator[SheetRow]:
    header = re.sub(r'"[^"]*"', "", text[:100_000]).lstrip().partition("\n")[0]
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    delimiter = max(_DELIMITERS, key=header.count)
    line = 1
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True
    )
    try:
        for cells in reader:
            yield SheetRow(line, [_plain(cell) for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise SymbpgmError(f"{path}:{line}: this is not valid CSV: {error}. Look for a stray quotation mark.") from None


def _plain(cell: str) -> str:
    """Without the apostrophe that keeps a cell from being a formula."""
    return re.sub(r"^'(?=[=+@-])", "", cell.strip())


def _workbook(path: Path, limits: Limits) -> Iterator[SheetRow]:
    import openpyxl

    content = io.BytesIO(files.read_bytes(path, limits))
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(content).infolist())
        limits.require("file_bytes", size, f"{path}: the workbook unpacks to {{}} bytes")
        sheet = openpyxl.load_workbook(content, read_only=True).worksheets[0]
        sheet.reset_dimensions()
        for line, cells in enumerate(sheet.iter_rows(), 1):
            yield SheetRow(line, [_shown(cell.value, cell.number_format or "") for cell in cells])
    except SymbpgmError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise SymbpgmError(f"{path}: this is not a workbook that can be read: {error}.") from None


def _shown(value: object, layout: str) -> str:
    """A cell as it was typed: 007 keeps its zeros, 28.4% its sign and 0.280 its last digit."""
    if value is None:
        return ""
    if isinstance(value, str | bool):
        return str(value).strip()
    if not isinstance(value, int | float):
        return Date(value)
    if re.fullmatch("0+", layout) and value == int(value):
        return str(int(value)).zfill(len(layout))
    if layout.endswith("%"):
        return f"{value * 100:.15g}%"
    text = f"{value:.15g}"
    decimal_layout = re.fullmatch(r"0\.(0+)", layout)
    if decimal_layout and "e" not in text:
        places = len(decimal_layout[1])
        if len(text.partition(".")[2]) < places:
            return f"{value:.{places}f}"
    return text


def as_text(cell: object) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    text = printable(str(cell))
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def csv_lines(rows: Iterable[Sequence[object]], marked: bool = False) -> Iterator[bytes]:
    """A file that a person will edit is `marked` as UTF-8, without which Excel would save it in another encoding."""
    if marked:
        yield codecs.BOM_UTF8
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    for row in rows:
        writer.writerow(map(as_text, row))
        yield buffer.getvalue().encode()
        buffer.seek(0)
        buffer.truncate()
