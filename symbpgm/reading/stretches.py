"""The stretches of a text that are in an answer's own notation."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from symbpgm.reading.clauses import Clause
from symbpgm.reading.lists import letters
from symbpgm.reading.pieces import Maths, Mention, Piece, Sign, Word, written
from symbpgm.reading.setting import Setting

_TRUTH_VALUES = frozenset("tf")


class Stretch(NamedTuple):
    text: str
    clauses: list[Clause]


def stretches(clauses: Sequence[Clause], setting: Setting) -> list[Stretch]:
    """The runs of a text that have no prose in them: "the cliques are {A, B} and {B, C}" has "{A, B} , {B, C}".

    A run may go on over a comma into the next clause, but ends at the end of a sentence.
    """
    found: list[Stretch] = []
    is_open = False
    for clause in clauses:
        runs = itertools.groupby(clause.pieces, lambda piece: _is_notation(piece, setting))
        for number, (is_notation, run) in enumerate(runs):
            pieces = _trimmed(list(run))
            if not is_notation or not any(isinstance(piece, Mention | Maths | Word) for piece in pieces):
                is_open = False
                continue
            text = written(map(_in_notation, pieces))
            if is_open and number == 0 and _goes_on(found[-1], clause):
                found[-1] = Stretch(f"{found[-1].text}, {text}", [*found[-1].clauses, clause])
            else:
                found.append(Stretch(text, [clause]))
            is_open = True
    return found


def _goes_on(stretch: Stretch, clause: Clause) -> bool:
    return stretch.clauses[-1].sentence == clause.sentence and clause.role == "plain"


def _is_notation(piece: Piece, setting: Setting) -> bool:
    """Everything but words is, and so are "and", single letters, runs such as ABD or ttf, and states."""
    if not isinstance(piece, Word) or piece.has("conjunction") or letters(piece, setting):
        return True
    text = piece.text
    is_a_letter = len(text) == 1 and not piece.has("filler")
    is_a_run = not piece.cues and (text.isupper() or set(text) <= _TRUTH_VALUES)
    if text.isascii() and (is_a_letter or is_a_run):
        return True
    return setting.is_state((text.lower(),)) and not piece.has("negation")


def _trimmed(pieces: list[Piece]) -> list[Piece]:
    """Without the punctuation that ties them to the prose on either side."""
    while pieces and (pieces[0].is_sign(":", ",", "=") or pieces[0].has("conjunction")):
        del pieces[0]
    while pieces and (pieces[-1].is_sign(":", ",") or pieces[-1].has("conjunction")):
        del pieces[-1]
    return pieces


def _in_notation(piece: Piece) -> Piece:
    """A comma for "and", and the model's own name for an everyday one."""
    if piece.has("conjunction"):
        return Sign(",", piece.start, piece.end)
    if isinstance(piece, Mention) and piece.is_worded:
        name = piece.variable if piece.state is None else piece.state
        return Word(f'"{name}"', piece.start, piece.end)
    return piece
