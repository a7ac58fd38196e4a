"""Plain data that remembers the line it came from, so that an error can name the place."""

import contextlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from symbpgm.notation.scanner import PastLimit
from symbpgm.support.errors import LimitError, SymbpgmError, clipped, unknown

Keys = Mapping[object, object]
"""The `key: value` pairs of a file or of a call, before they are checked."""


class Scalar(str):
    place = ""


class PlacedError(SymbpgmError):
    """An error that already names its line."""


class PlacedLimitError(PlacedError, LimitError):
    pass


def placed(place: str, text: str = "") -> Scalar:
    item = Scalar(text)
    item.place = place
    return item


def place_of(item: object) -> str:
    if isinstance(item, Mapping | list | tuple):
        return place_of(next(iter(item), None))
    return item.place if isinstance(item, Scalar) else ""


def as_typed(key: object) -> str:
    """A key for a message. One that is a list, such as [t, f], is held as a tuple."""
    return ", ".join(map(as_typed, key)) if isinstance(key, tuple) else str(key)


@contextlib.contextmanager
def at(item: object, what: object = "") -> Iterator[None]:
    """Put the item's line, and what was being read, before the message of any error."""
    try:
        yield
    except PlacedError:
        raise
    except SymbpgmError as error:
        place = place_of(item)
        message = "".join(f"{part}: " for part in (place, what) if part) + str(error)
        if isinstance(error, LimitError | PastLimit):
            kind: type[SymbpgmError] = PlacedLimitError if place else LimitError
        else:
            kind = PlacedError if place else SymbpgmError
        raise kind(message) from None


def mapping(item: object, what: str, keys: Collection[str] | None = None) -> Keys:
    """The item, which must be `key: value` pairs, with only the given keys if there are any."""
    if not isinstance(item, Mapping):
        with at(item):
            raise SymbpgmError(f"{what} must be written as `key: value` pairs, with a space after each colon.")
    for key in item:
        if keys is not None and key not in keys:
            with at(key):
                raise SymbpgmError(unknown("key", as_typed(key), keys))
    return item


def sequence(item: object, what: str) -> Sequence[Any]:
    if not isinstance(item, Collection) or isinstance(item, str | Mapping | set | frozenset):
        with at(item):
            raise SymbpgmError(f"{what} must be a list, such as [a, b], but is {clipped(repr(item))}.")
    return list(item)


def scalar(item: object, what: str) -> str:
    if isinstance(item, Mapping | list | tuple) or item is None or not str(item).strip():
        with at(item):
            raise SymbpgmError(f"{what} must be a single word or number.")
    return "".join([str(item), ""])  # joining gives a plain str, whatever subclass of it the item is


def whole_number(item: object, what: str, least: int = 0, most: int = 10**9, is_a_limit: bool = False) -> int:
    """With `is_a_limit`, a larger number would make sense, and is only more than symbpgm takes."""
    text = scalar(item, what)
    number = int(text) if text.isascii() and text.isdigit() and len(text) < 30 else None
    if number is None or not least <= number <= most:
        error = LimitError if is_a_limit and number is not None and number > most else SymbpgmError
        with at(item):
            raise error(f"{what} must be a whole number from {least} to {most:,}, not '{clipped(text)}'.")
    return number
