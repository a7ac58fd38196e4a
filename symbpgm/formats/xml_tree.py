"""XML as a tree whose elements know their lines. A DOCTYPE is read, and entity declarations are refused."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NoReturn
from xml.parsers import expat

from symbpgm.model.located import PlacedError, PlacedLimitError, Scalar, placed
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.limits import NESTING

_SHORT_COMMENT = r"<!-(?!-)([^<>]*)->"


@dataclass
class Element:
    """Its tag and the names of its attributes are in small letters, since tools differ in that."""

    tag: str
    attributes: dict[str, str]
    place: Scalar
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    """The root has all those of the file."""

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def all(self, *tags: str) -> Iterator["Element"]:
        return (child for child in self.children if child.tag in tags)

    def one(self, tag: str) -> "Element":
        found = list(self.all(tag))
        if len(found) != 1:
            raise PlacedError(f"{self.place.place}: <{self.tag}> needs one <{tag}>, but has {len(found)}.")
        return found[0]

    def words(self, tag: str) -> list[str]:
        return [word for child in self.all(tag) for word in child.text.split()]


def _with_sound_comments(content: str | bytes) -> str | bytes:
    """Some files from aGrUM have comments with one dash, as in <!- states ->."""
    if isinstance(content, str):
        return re.sub(_SHORT_COMMENT, r"<!-- \1 -->", content)
    return re.sub(_SHORT_COMMENT.encode(), rb"<!-- \1 -->", content)


def parse(content: str | bytes, source: str) -> Element:
    parser = expat.ParserCreate()
    stack = [Element("", {}, placed(source))]

    def start(tag: str, attributes: dict[str, str]) -> None:
        place = f"{source}:{parser.CurrentLineNumber}"
        if len(stack) > NESTING:
            raise PlacedLimitError(f"{place}: the file is nested more than {NESTING} deep, which is the limit.")
        element = Element(tag.lower(), {name.lower(): value for name, value in attributes.items()}, placed(place))
        stack[-1].children.append(element)
        stack.append(element)

    def refuse(name: str, *_: object) -> NoReturn:
        raise PlacedError(
            f"{source}:{parser.CurrentLineNumber}: XML entities ('{name}') are not accepted. Write the text out."
        )

    parser.buffer_text = True
    parser.specified_attributes = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda text: stack[-1].pieces.append(text)
    parser.CommentHandler = stack[0].comments.append
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(_with_sound_comments(content), True)
    except expat.ExpatError as error:
        raise PlacedError(f"{source}:{error.lineno}: this is not valid XML: {expat.ErrorString(error.code)}.") from None
    except (ValueError, LookupError) as error:
        raise SymbpgmError(f"{source}: this XML cannot be decoded: {error}. Save the file as UTF-8.") from None
    return replace(stack[0].children[0], comments=stack[0].comments)
