"""A cursor over typed text. There is no separate lexer, since what a word is depends on the model's names."""

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import NoReturn, Self, TypeVar

from symbpgm.notation.names import WORD
from symbpgm.notation.normalize import normalize
from symbpgm.support.errors import TextError, clipped
from symbpgm.support.limits import NESTING, TEXT_LENGTH
from symbpgm.support.wording import Text, say

T = TypeVar("T")
BRACKETS = {"(": ")", "[": "]", "{": "}"}
_PUNCTUATION = frozenset(",|()")
_SPACE = re.compile(r"\s*")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
_NUMERIC_NAME = re.compile(r"\d\w*")


class PastLimit(TextError):
    """The text is too long, too deep or too large in value to be read."""


class Scanner:
    def __init__(self, source: str) -> None:
        if len(source) > TEXT_LENGTH:
            raise PastLimit(say("too-long", length=len(source), limit=TEXT_LENGTH), "", 0)
        self.source = source
        self.text, self._origins = normalize(source)
        self.at = 0
        self._depth = 0

    def __copy__(self) -> Self:
        """For looking ahead. The general way to copy takes as long as reading a short question."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def skip(self) -> int:
        """Move past spaces, and give the position reached."""
        if not self.text[self.at : self.at + 1].isspace():
            return self.at
        space = _SPACE.match(self.text, self.at)
        assert space is not None
        self.at = space.end()
        return self.at

    def done(self) -> bool:
        return self.skip() == len(self.text)

    def peek(self, *signs: str) -> str | None:
        """The first of the signs that comes next. One that ends in a letter must end a word."""
        start = self.skip()
        if not self.text.startswith(signs, start):
            return None
        for sign in signs:
            if self.text.startswith(sign, start):
                following = self.text[start + len(sign) : start + len(sign) + 1]
                ends_in_letter = sign[-1].isascii() and sign[-1].isalpha()
                if not ends_in_letter or not (following.isalnum() or following == "_"):
                    return sign
        return None

    def take(self, *signs: str) -> str | None:
        if len(signs) == 1 and signs[0] in _PUNCTUATION and self.text.startswith(signs[0], self.at):
            self.at += 1  # the commonest case, by the shortest way
            return signs[0]
        sign = self.peek(*signs)
        self.at += len(sign or "")
        return sign

    def expect(self, *signs: str) -> str:
        return self.take(*signs) or self.expected(f"'{signs[0]}'")

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.skip())
        if found:
            self.at = found.end()
        return found

    def quoted(self) -> str | None:
        found = self.match(_QUOTED)
        return re.sub(r"\\(.)", r"\1", found[1]) if found else None

    def word(self) -> str | None:
        """A name, plain or in quotes."""
        found = self.match(WORD) or self.match(_NUMERIC_NAME)
        return found[0] if found else self.quoted()

    def finish(self) -> None:
        self.take(".")
        if not self.done():
            self.fail(say("unexpected", found=clipped(self.text[self.at :].split()[0], 12)))

    def expected(self, what: object) -> NoReturn:
        if self.done():
            self.fail(say("ends-early", what=what))
        self.fail(say("expected", what=what, found=clipped(self.source[self._origins[self.at] :].split()[0], 12)))

    def fail(self, reason: Text, at: int | None = None, kind: type[TextError] = TextError) -> NoReturn:
        raise kind(reason, self.source, self._origins[self.skip() if at is None else at])

    def attempt(self, read: Callable[[], T]) -> T | None:
        """What `read` gives, or None with nothing consumed where it fails."""
        start = self.at
        try:
            return read()
        except PastLimit:
            raise
        except TextError:
            self.at = start
            return None

    def separated(self, read: Callable[[], T], *separators: str) -> list[T]:
        items = [read()]
        while self.take(*(separators or (",",))):
            items.append(read())
        return items

    @contextlib.contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        try:
            if self._depth > NESTING:
                self.fail(say("too-deep", limit=NESTING), kind=PastLimit)
            yield
        finally:
            self._depth -= 1
