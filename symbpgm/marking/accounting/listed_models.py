"""The satisfying assignments that a student lists beside their count, as in "4: 010, 011, 101, 111"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbpgm.model.cnf import Cnf
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Piece, Word
from symbpgm.reading.remarks import names_in, outside_walks, topics_of

_FEWEST_VARIABLES = 3
_AN_EVENT = re.compile(r"(\w+) ?= ?([01TF])\b")


class _Row(NamedTuple):
    written: str
    values: dict[str, bool]


def take_out_listed_models(clauses: Sequence[Clause], cnf: Cnf) -> list[str]:
    """They would be read as numbers, so they become mere words. Returns those that seem false.

    A list may be of the assignments that fail, if the text speaks of those. It may not have both kinds, or one twice.
    """
    lists = [rows for rows in _lists_in(clauses, cnf) if rows]
    if len(cnf.names) < _FEWEST_VARIABLES or sum(map(len, lists)) < 2:
        return []
    for clause in clauses:
        clause.pieces[:] = [_as_a_word(piece) if _rows_in(piece, cnf.names) else piece for piece in clause.pieces]
    may_list_failures = any(map(_speaks_of_failures, clauses))
    return [row.written for rows in lists for row in _odd_ones(rows, cnf, may_list_failures)]


def _speaks_of_failures(clause: Clause) -> bool:
    has_a_subtraction = any(isinstance(piece, Maths) and "-" in piece.text for piece in clause.pieces)
    has_a_cue = clause.has("negation", "falsehood", "removal", "except", "remainder")
    return has_a_subtraction or has_a_cue or "logic" in topics_of(clause)


def _as_a_word(piece: Piece) -> Word:
    return Word(piece.text, piece.start, piece.end, frozenset({"filler"}))


def _lists_in(clauses: Sequence[Clause], cnf: Cnf) -> Iterator[list[_Row]]:
    """Each runs on until a word other than "and" comes between its rows."""
    headings = (names_in(outside_walks(each.pieces)) for each in clauses if not _AN_EVENT.search(each.as_typed))
    order = next((names for names in headings if len(names) == len(cnf.names)), cnf.names)
    rows: list[_Row] = []
    for clause in (each for each in clauses if each.is_live):
        events = dict(_AN_EVENT.findall(clause.as_typed))
        if sorted(events) == sorted(cnf.names):
            rows.append(_Row(clause.as_typed, {name: value in "1T" for name, value in events.items()}))
        for piece in clause.pieces:
            found = _rows_in(piece, order)
            if not found and isinstance(piece, Word) and not piece.has("conjunction"):
                yield rows
                rows = []
            rows += found
    yield rows


def _rows_in(piece: Piece, order: Sequence[str]) -> list[_Row]:
    """Where it has nothing else. A row is written as 011, FTT or (0, 1, 1)."""
    size = len(order)
    pattern = re.compile(rf"(?<!\w)(?:[01]{{{size}}}|[TF]{{{size}}})(?!\w)|\([01](?:, ?[01]){{{size - 1}}}\)")
    if not isinstance(piece, Maths | Word) or pattern.sub("", piece.text).strip("=,{}[] "):
        return []
    truths = ((row, [sign in "1T" for sign in re.findall("[01TF]", row)]) for row in pattern.findall(piece.text))
    return [_Row(row, dict(zip(order, values, strict=True))) for row, values in truths]


def _odd_ones(rows: Sequence[_Row], cnf: Cnf, may_list_failures: bool) -> list[_Row]:
    failing = [row for row in rows if not cnf.is_satisfied_by(row.values)]
    times = Counter(row.written for row in rows)
    repeated = [row for row in rows if times[row.written] > 1]
    is_a_list_of_failures = may_list_failures and len(failing) == len(rows)
    return repeated or ([] if is_a_list_of_failures else failing)
