"""Reading and writing tables of text, as spreadsheets keep them."""

import codecs
import csv
import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from symbpgm.runtime import files
from symbpgm.support.errors import LimitError, SymbpgmError, SymbpgmWarning, printable
from symbpgm.support.limits import Limits

_OPENING_LENGTH = 100_000
_LATEST_HEADER = 50
_SEP_LINE = re.compile(r'"?sep=(?P<delimiter>[^\r\n"])"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
_ONE_COLUMN_FROM_R = re.compile(r'"[^"\n]*"\r?\n"1" [^,;\t]')
_SUMMARIES = (
    *("total", "totals", "grand total", "subtotal", "sum", "average", "avg", "mean", "median", "maximum", "minimum"),
    *("class average", "overall average", "group average", "standard deviation", "points possible", "max points"),
    *("all", "manual posting", "muted"),
    *("合计", "总计", "总分", "小计", "平均", "平均分", "平均值", "满分"),
)
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_MOST_MERGED = 200_000
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?")


class SheetRow(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """Empty where the row ends before that column."""
        return self.cells[column] if column < len(self.cells) else ""


class Date(str):
    """The text of a cell that a spreadsheet holds as a date."""


class Sheet(NamedTuple):
    header: SheetRow
    rows: list[SheetRow]


Recognizer = Callable[[Sequence[str]], int]
"""How many of a row's cells are titles that the reader is looking for."""


def read_sheet(path: Path, limits: Limits, recognized: Recognizer = lambda _: 0) -> Sheet:
    """The table of a CSV file or a workbook, without blank rows or stray spaces.

    Its header is the first row with the most titles that are recognized. That also tells the delimiter, and the sheet
    of a workbook.
    """
    if path.suffix.lower() == ".xlsx":
        rows = max(_worksheets(path, limits), key=lambda rows: (_most_titles(rows, recognized), bool(rows)), default=[])
    else:
        rows = _delimited(files.read_text(path, limits), path, recognized)
    if not rows:
        raise SymbpgmError(f"{path}: the file is empty.")
    start = _header_place(rows, recognized)
    header = rows[start]
    if start:
        message = f"{path}: the header is on line {header.line}, and the lines above it are left out."
        warnings.warn(message, SymbpgmWarning, stacklevel=2)
    # Files that were joined end to end repeat their header.
    is_known = recognized(header.cells) > 1
    return Sheet(header, [row for row in rows[start + 1 :] if not (is_known and row.cells == header.cells)])


def is_summary(label: str) -> bool:
    """Whether it heads a row that a gradebook or a person has added below or above the others."""
    return " ".join(label.lower().split()).rstrip(":：") in _SUMMARIES


def _most_titles(rows: Sequence[SheetRow], recognized: Recognizer) -> int:
    return max((recognized(row.cells) for row in rows[:_LATEST_HEADER]), default=0)


def _header_place(rows: Sequence[SheetRow], recognized: Recognizer) -> int:
    counts = [recognized(row.cells) for row in rows[:_LATEST_HEADER]]
    return counts.index(max(counts))


def _delimited(text: str, path: Path, recognized: Recognizer) -> list[SheetRow]:
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    if named := _SEP_LINE.match(text):
        delimiter = named["delimiter"]
        text = "\n" + text[named.end() :]
    else:
        delimiter = _delimiter(text[:_OPENING_LENGTH], path, recognized)
    rows = list(_split(text, delimiter, path, strict=True))
    is_from_r = delimiter in " \t" or text.startswith('"')
    if is_from_r and _has_row_names(rows, must_be_numbers=delimiter != " "):
        rows[0].cells.insert(0, "")
    return rows


def _delimiter(opening: str, path: Path, recognized: Recognizer) -> str:
    """The one that brings out most of the titles, or else the commonest in the first line."""
    if _ONE_COLUMN_FROM_R.match(opening):
        return " "
    first_line = re.sub(r'"[^"]*"', "", opening).lstrip().partition("\n")[0]
    commonest_first = sorted(",;\t", key=first_line.count, reverse=True)
    titles = {
        delimiter: _most_titles(list(itertools.islice(_split(opening, delimiter, path), _LATEST_HEADER)), recognized)
        for delimiter in (*commonest_first, "|", " ")
    }
    # A single title may be a word of a name or of a sentence.
    for delimiter in "| ":
        if titles[delimiter] < 2:
            del titles[delimiter]
    return max(titles, key=titles.__getitem__)


def _split(text: str, delimiter: str, path: Path, strict: bool = False) -> Iterator[SheetRow]:
    line = 1
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=strict)
    try:
        for cells in reader:
            row = SheetRow(line, [_plain(cell) for cell in cells])
            is_a_fence = len(cells) == 1 and cells[0].startswith("```")  # around a table pasted from Markdown
            if any(row.cells) and not is_a_fence:
                yield row
            line = reader.line_num + 1
    except csv.Error as error:
        raise SymbpgmError(f"{path}:{line}: this is not valid CSV: {error}. Look for a stray quotation mark.") from None


def _has_row_names(rows: Sequence[SheetRow], must_be_numbers: bool) -> bool:
    """R's write.table begins each row with its name, and has no title for that column."""
    body = rows[1:]
    names = {row.cells[0] for row in body}
    is_one_wider = all(len(row.cells) == len(rows[0].cells) + 1 for row in body) and any(row.cells[-1] for row in body)
    counts_the_rows = names == {str(number) for number in range(1, len(body) + 1)}
    return is_one_wider and len(names) == len(body) and (counts_the_rows or not must_be_numbers)


def _plain(cell: str) -> str:
    """Without the apostrophe that keeps a cell from being a formula."""
    return re.sub(r"^'(?=[=+@-])", "", cell.strip())


def _worksheets(path: Path, limits: Limits) -> Iterator[list[SheetRow]]:
    import openpyxl

    content = io.BytesIO(files.read_bytes(path, limits))
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(content).infolist())
        limits.require("file_bytes", size, f"{path}: the workbook unpacks to {{}} bytes")
        merged = _merged_ranges(content, path)
        for sheet in openpyxl.load_workbook(content, read_only=True).worksheets:
            sheet.reset_dimensions()
            shown = [[_shown(cell.value, cell.number_format or "") for cell in cells] for cells in sheet.iter_rows()]
            for column, top, bottom in merged.get(sheet.title, ()):
                _fill_down(shown[top - 1 : bottom], column - 1)
            yield [SheetRow(line, cells) for line, cells in enumerate(shown, 1) if any(cells)]
    except SymbpgmError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise SymbpgmError(f"{path}: this is not a workbook that can be read: {error}.") from None


def _merged_ranges(content: io.BytesIO, path: Path) -> dict[str, list[tuple[int, int, int]]]:
    """The column and the first and last rows of each, by sheet. Only openpyxl's slow way of reading gives them."""
    import openpyxl
    from openpyxl.utils import range_boundaries

    archive = zipfile.ZipFile(content)
    area = 0
    for name in archive.namelist():
        for found in _MERGE.finditer(archive.read(name)):
            left, top, right, bottom = (bound or 1 for bound in range_boundaries(found[1].decode()))
            area += (abs(right - left) + 1) * (abs(bottom - top) + 1)
    if area > _MOST_MERGED:
        raise LimitError(f"{path}: more than {_MOST_MERGED:,} cells are merged, which is the limit. Save it as CSV.")
    sheets = openpyxl.load_workbook(content).worksheets if area else []
    return {
        sheet.title: [(each.min_col, each.min_row, each.max_row) for each in sheet.merged_cells.ranges]
        for sheet in sheets
    }


def _fill_down(rows: list[list[str]], column: int) -> None:
    value = rows[0][column] if rows and column < len(rows[0]) else ""
    for cells in rows[1:]:
        if any(cells):
            cells += [""] * (column + 1 - len(cells))
            cells[column] = value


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
