"""The parts of a document. A step also holds its rule and its claims, which `proof` checks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from symbpgm.model.model import Model
from symbpgm.notation.tree import Node, Var
from symbpgm.proof.steps import Claim, Rule
from symbpgm.support.wording import Text, catalogue

# Wording, a formula, a user's own text, a count, or a list or tuple of those.
Inline = object
MEDIA_TYPES = {"png": "image/png", "jpg": "image/jpeg", "svg": "image/svg+xml"}
DETAILS = ("answer", "steps", "cells")


@dataclass(frozen=True)
class Styled:
    """A user's own words, with their emphasis."""

    text: str
    is_bold: bool = False
    is_italic: bool = False
    is_code: bool = False

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Block:
    pass


@dataclass(frozen=True)
class Paragraph(Block):
    text: Inline


@dataclass(frozen=True)
class Heading(Block):
    text: Inline


@dataclass(frozen=True)
class Verbatim(Block):
    text: str


@dataclass(frozen=True)
class Marked(Block):
    """A line of a student's work, with its mark and what there is to say about it."""

    number: int
    sign: str
    text: str
    notes: tuple[Inline, ...]


@dataclass(frozen=True)
class Display(Block):
    """A formula on a line of its own. If it is a statement, its step claims it."""

    formula: Node


@dataclass(frozen=True)
class Equation(Block):
    """All of `sides` are equal. One that `continues` leaves its first side unprinted, as that stands above it."""

    sides: tuple[Node, ...]
    approximation: Node | None = None
    continues: bool = False
    defines: bool = False
    head: Node | None = None
    """The formula with which its chain began, where that is not its own first side."""


@dataclass(frozen=True)
class ValueRow:
    states: tuple[str, ...]
    values: tuple[Node, ...]
    arithmetic: Node | None = None
    """How the last value comes about."""
    approximation: Node | None = None
    note: Inline = None


@dataclass(frozen=True)
class Values(Block):
    """The value of each formula in `columns`, at each row's states of `variables`."""

    variables: tuple[Var, ...]
    columns: tuple[Node, ...]
    rows: tuple[ValueRow, ...]
    note_heading: Inline = None


@dataclass(frozen=True)
class TextTable(Block):
    header: tuple[Inline, ...]
    rows: tuple[tuple[Inline, ...], ...]


@dataclass(frozen=True)
class Picture(Block):
    """A user's image. `name` is made from its content, and so is safe in any format."""

    name: str
    media_type: str
    content: bytes = field(repr=False, compare=False)
    description: str = ""


@dataclass(frozen=True)
class Space(Block):
    """Room to write in."""

    lines: int


@dataclass(frozen=True)
class Group(Block):
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class ShownStep(Group):
    title: Text
    rule: Rule
    claims: tuple[Claim, ...] = ()
    """What its sentences and pictures assert. Its equations and tables of values are claims too."""
    about: Model | None = None
    """The model of which it speaks, where that is not the question's own."""


class Result(Group):
    """The answer, which the formats set apart."""


@dataclass(frozen=True)
class Item(Group):
    """A member of a list, or a part of a problem."""

    marker: str


@dataclass(frozen=True)
class Together(Group):
    """What stays on one page, if one page can hold it."""

    leads_on: bool = False
    """Whether what follows must begin on that page too."""


class Beside(Group):
    """The other blocks stand next to its first figure, where there is room."""


@dataclass(frozen=True)
class Document:
    title: Inline
    blocks: tuple[Block, ...]
    subtitle: Inline = None
    is_reply: bool = False
    """Whether the title only repeats what was just typed, so that a terminal leaves it out."""
    footer: Inline = None
    """What each page of a handout says beside its number. A handout is set more tightly."""
    is_wide: bool = False
    """Whether its pages lie on their side."""


def step(rule: Rule, sentence: Text, *blocks: Block | None, claims: Iterable[Claim] = ()) -> ShownStep:
    if not isinstance(sentence, Text) or sentence.key not in rule.sentences:
        raise ValueError(f"a step by the rule '{rule.id}' opens with say(KEY), where KEY is one of {rule.sentences}")
    if sentence.key not in catalogue():
        raise ValueError(f"there is no sentence '{sentence.key}'. Put it in a catalogue, or call add_sentence")
    return ShownStep(tuple(block for block in blocks if block is not None), sentence, rule, tuple(claims))


def in_model(model: Model, blocks: Iterable[Block]) -> Iterator[Block]:
    """The steps, as said of another model than the question's."""
    for block in blocks:
        yield replace(block, about=block.about or model) if isinstance(block, ShownStep) else block


def equation(*sides: Node, approximation: Node | None = None, continues: bool = False) -> Equation:
    """The equation, without a side that only repeats the one before it. The first two sides always stay."""
    distinct = [side for index, side in enumerate(sides) if index < 2 or side != sides[index - 1]]
    return Equation(tuple(distinct), approximation, continues)


def table(header: Iterable[Inline], rows: Iterable[Iterable[Inline]]) -> TextTable:
    return TextTable(tuple(header), tuple(map(tuple, rows)))


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, Group):
            yield from flattened(block.blocks)


def picture(content: bytes, extension: str, description: str = "") -> Picture:
    import hashlib

    name = f"{hashlib.sha256(content).hexdigest()[:16]}.{extension}"
    return Picture(name, MEDIA_TYPES[extension], content, description)


def pictures_in(blocks: Iterable[Block]) -> list[Picture]:
    return list({block.name: block for block in flattened(blocks) if isinstance(block, Picture)}.values())


def without_arithmetic(block: Block) -> Block:
    if isinstance(block, Group):
        return replace(block, blocks=tuple(map(without_arithmetic, block.blocks)))
    if isinstance(block, Values):
        return replace(block, rows=tuple(replace(row, arithmetic=None) for row in block.rows))
    return block
