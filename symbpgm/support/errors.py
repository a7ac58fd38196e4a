"""The failures that symbpgm reports, and the pieces that their messages share."""

import difflib
import re
from collections.abc import Iterable

from rich.cells import cell_len

from symbpgm.support.wording import Text

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class SymbpgmError(Exception):
    """The call, the model or the question is bad. The message gives the place, the cause and the mend."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))

    def __reduce__(self) -> tuple[object, ...]:
        """Python would call a subclass with the finished message, which is not what its `__init__` takes."""
        return Exception.__new__, (type(self), *self.args), vars(self)


class LimitError(SymbpgmError):
    """The work asked for is past a stated limit."""


class SymbpgmWarning(UserWarning):
    """A file was mended on reading, or lost something on writing."""


class TextError(SymbpgmError):
    """A typed formula, question or answer cannot be read at some position."""

    def __init__(self, reason: Text, source: str, position: int) -> None:
        self.reason, self.source, self.position = reason, source, position
        self.pointer = _pointer(source, position)
        super().__init__(f"{reason}\n" + "\n".join(f"    {line}" for line in self.pointer.splitlines()))


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal or break XML."""
    return _CONTROL.sub(lambda found: " " if found[0] == "\t" else ascii(found[0])[1:-1], text)


def clipped(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def nearest(name: str, known: Iterable[str], likeness: float = 0.5) -> str | None:
    by_case = {candidate.casefold(): candidate for candidate in reversed(list(known))}
    matches = difflib.get_close_matches(name[:100].casefold(), by_case, n=1, cutoff=likeness)
    return by_case[matches[0]] if matches else None


def listed(names: Iterable[str], most: int = 12) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f", … ({len(names)} in all)" if len(names) > most else "")


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """A message for a name that is not among the known ones, with the nearest as a suggestion."""
    known = list(known)
    guess = nearest(name, known)
    hint = f" Did you mean '{guess}'?" if guess else ""
    return f"unknown {what} '{clipped(name)}'.{hint}" + (f" Choose from: {listed(known, 20)}." if known else "")


def _pointer(source: str, position: int) -> str:
    before = source[max(0, position - 70) : position].rpartition("\n")[2]
    after = source[position : position + 30].partition("\n")[0]
    if not source.strip():
        return ""
    return f"{printable(before + after)}\n{' ' * cell_len(printable(before))}^"
