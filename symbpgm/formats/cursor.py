"""A position in the text of a BIF or NET file, which can name its line."""

import contextlib
import re
from collections.abc import Iterator
from typing import NoReturn

from symbpgm.model.located import at, placed
from symbpgm.support.errors import SymbpgmError, clipped

STRING = r'"(?:[^"\\]++|\\.)*+"'
_SPACE = re.compile(r"\s*")


def unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if word.startswith('"') else word


def _blanked(found: re.Match[str]) -> str:
    """A string stays. A comment leaves only its line breaks, so that later lines keep their numbers."""
    if found[1]:
        return found[1]
    return " " + "\n" * found[0].count("\n")


class Cursor:
    def __init__(self, text: str, source: str, comment: str) -> None:
        """Comments are blanked out. Strings are matched first, so that nothing inside one starts a comment."""
        pattern = re.compile(f"({STRING})|{comment}", re.DOTALL)
        self.text = pattern.sub(_blanked, text)
        self.source = source
        self.at = 0

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        space = _SPACE.match(self.text, self.at)
        if space:
            self.at = space.end()
        found = pattern.match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def expect(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        return self.match(pattern) or self.fail(what)

    def fail(self, what: str) -> NoReturn:
        rest = self.text[self.at : self.at + 200].split()
        instead = f"found '{clipped(rest[0], 20)}'" if rest else "the file ends"
        with self.reading(self.at):
            raise SymbpgmError(f"expected {what}, but {instead}.")

    @contextlib.contextmanager
    def reading(self, position: int, what: str = "") -> Iterator[None]:
        """Give any error the line of a position. Lines are counted only then, which keeps reading linear."""
        try:
            yield
        except SymbpgmError:
            line = self.text.count("\n", 0, position) + 1
            with at(placed(f"{self.source}:{line}"), what):
                raise
