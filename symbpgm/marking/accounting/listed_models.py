"""The satisfying assignments that a student lists beside their count, as in "4: 010, 011, 101, 111"."""

import re
from collections.abc import Iterator, Sequence

from symbpgm.model.cnf import Cnf
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Word
from symbpgm.reading.remarks import has_word, names_in

_FEWEST_VARIABLES = 3
_OF_THE_OTHERS = ("negation", "falsehood", "except", "removal", "operator")


class ListedModels:
    """They are taken out of the clauses, where they would be read as numbers, and are held against the formula."""

    def __init__(self, clauses: Sequence[Clause], cnf: Cnf) -> None:
        self.cnf = cnf
        size = len(cnf.names)
        self._row = re.compile(rf"(?<!\d)[01]{{{size}}}(?!\d)|\([01](?:, ?[01]){{{size - 1}}}\)")
        self._listed: dict[Clause, list[str]] = {}
        self._order = self._order_in(clauses)
        lists = {each: places for each in clauses if (places := self._places_of_rows(each))}
        rows = [
            row
            for each, places in lists.items()
            for place in places
            for row in self._row.findall(each.pieces[place].text)
        ]
        for clause, places in lists.items() if size >= _FEWEST_VARIABLES and len(rows) > 1 else ():
            self._take_out(clause, places)
        self._clauses = clauses

    def _order_in(self, clauses: Sequence[Clause]) -> Sequence[str]:
        """That of a heading such as (c, b, a), or else the formula's."""
        headings = (names_in(clause.pieces) for clause in clauses)
        return next((names for names in headings if len(names) == len(self.cnf.names)), self.cnf.names)

    def _places_of_rows(self, clause: Clause) -> list[int]:
        formulas = ((place, piece.text) for place, piece in enumerate(clause.pieces) if isinstance(piece, Maths))
        return [
            place for place, text in formulas if self._row.search(text) and not self._row.sub("", text).strip("=,{}[] ")
        ]

    def _take_out(self, clause: Clause, places: Sequence[int]) -> None:
        for place in places:
            piece = clause.pieces[place]
            self._listed.setdefault(clause, []).extend(self._row.findall(piece.text))
            clause.pieces[place] = Word(piece.text, piece.start, piece.end, frozenset({"filler"}))

    def doubtful(self) -> Iterator[str]:
        """Each that is listed twice or makes the formula false. In a sentence on those that fail, each that does not."""
        seen: set[str] = set()
        for clause, rows in self._listed.items():
            sentence = (each for each in self._clauses if each.sentence == clause.sentence)
            is_said_to_fail = any(
                each.has(*_OF_THE_OTHERS) or has_word(each.pieces, "part-of-a-formula") for each in sentence
            )
            for row in rows if clause.is_live else ():
                if row in seen or self._satisfies(row) == is_said_to_fail:
                    yield row
                seen.add(row)

    def _satisfies(self, row: str) -> bool:
        values = {name: digit == "1" for name, digit in zip(self._order, re.findall("[01]", row), strict=True)}
        disjunctions = map(self.cnf.literals, self.cnf.clauses)
        return all(any(values[name] == sign for name, sign in each) for each in disjunctions)
