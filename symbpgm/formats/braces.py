"""Nested blocks of statements, `head { name = value; head { ... }; }`, as Netica, GeNIe and .dsc files have them."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from symbpgm.formats.cursor import STRING, Cursor, unquoted
from symbpgm.support.errors import LimitError, SymbpgmError
from symbpgm.support.limits import NESTING

_STATEMENT = re.compile(rf'((?:{STRING}|[^"{{}};]++)*+)([{{}};]|\Z)', re.DOTALL)
_ITEM = re.compile(rf'{STRING}|[^\s(),"]+', re.DOTALL)


@dataclass
class Block:
    cursor: Cursor
    head: str
    position: int
    statements: list[str] = field(default_factory=list)
    blocks: list["Block"] = field(default_factory=list)

    def reading(self, what: str = "") -> contextlib.AbstractContextManager[None]:
        return self.cursor.reading(self.position, what)

    def called(self, keyword: str) -> Iterator[tuple[str, "Block"]]:
        """The inner blocks whose head is that word and then a name, with the name."""
        for block in self.blocks:
            first, _, name = block.head.replace("=", " ").partition(" ")
            if first.lower() == keyword:
                yield name.strip(), block

    def values(self, key: str) -> list[str] | None:
        """The items of `key = (a, b)`, however they are bracketed."""
        for statement in self.statements:
            name, _, value = statement.partition("=")
            if name.strip().lower() == key:
                return items(value)
        return None

    def value(self, key: str, default: str = "") -> str:
        return " ".join(self.values(key) or [default])


def items(text: str) -> list[str]:
    """
    >>> items('((0.1, 0.9), "a b")')
    ['0.1', '0.9', 'a b']
    """
    return [unquoted(item) for item in _ITEM.findall(text)]


def parse(text: str, source: str) -> Block:
    cursor = Cursor(text, source, r"//[^\r\n]*|/\*.*?(?:\*/|\Z)")
    stack = [Block(cursor, "", 0)]
    while True:
        statement = cursor.expect(_STATEMENT, "a closing quotation mark")
        content, ending = statement[1].strip(), statement[2]
        if ending == "{":
            block = Block(cursor, " ".join(content.split()), statement.end())
            stack[-1].blocks.append(block)
            stack.append(block)
        elif content:
            stack[-1].statements.append(content)
        with cursor.reading(statement.end()):
            if len(stack) > NESTING:
                raise LimitError(f"the file is nested more than {NESTING} deep, which is the limit.")
            if ending == "}" and len(stack) == 1:
                raise SymbpgmError("this '}' closes nothing.")
            if not ending and len(stack) > 1:
                raise SymbpgmError("the file ends before its last '}'.")
        if ending == "}":
            stack.pop()
        elif not ending:
            return stack[0]
