"""Answers about graphs: yes or no, a set of names, and anything that its question judges by itself."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from symbpgm.answers.base import CORRECT, Answer, Judgement, Native, incorrect
from symbpgm.document.blocks import Block, Inline, Paragraph
from symbpgm.exact.rounding import Rounding
from symbpgm.model.model import Model
from symbpgm.notation import tree
from symbpgm.notation.edges import Link, read_links
from symbpgm.notation.parser import Parser
from symbpgm.support.errors import SymbpgmError
from symbpgm.support.wording import Text, say

_NOTHING = re.compile(
    r"(?:none|no(?: new)? edges?|nothing|(?:the )?empty(?: set)?|∅|\{\s*\}|\[\s*\]|无|没有|空集?)\s*[.]?$", re.I
)

T = TypeVar("T")


def says_nothing(parser: Parser) -> bool:
    """Whether the answer is "none" or the empty set. A blank is no answer at all."""
    if parser.done():
        parser.fail(say("blank"))
    return parser.vocabulary.variable(parser.text.strip()) is None and bool(parser.match(_NOTHING))


def read_names(source: str, model: Model) -> list[str]:
    """Names in the order written, with commas, arrows or spaces between them, or single letters run together."""
    parser = Parser(source, model.vocabulary)
    if says_nothing(parser):
        return []
    names = read_group(parser)
    parser.finish()
    return names


def read_group(parser: Parser, separators: Sequence[str] = (",", ";", "->", "→", "<", "and", "和")) -> list[str]:
    closing = {"{": "}", "[": "]", "(": ")"}.get(parser.take("{", "[", "(") or "")
    names: list[str] = []
    while True:
        start = parser.skip()
        word = parser.word() or ""
        is_a_name = not word or parser.vocabulary.variable(word)
        if not is_a_name and all(letter in parser.vocabulary.variables for letter in word):
            names += list(word)
        else:
            parser.at = start
            names.append(parser.name())
        if parser.take(*separators):
            continue
        name_follows = not parser.done() and (parser.text[parser.at].isalnum() or parser.peek('"'))
        if not name_follows:
            break
    if closing:
        parser.expect(closing)
    return names


def read_edges(source: str, model: Model, directed: bool = False, may_stand_alone: bool = False) -> list[Link]:
    """`directed` says that the question asks for arrows, and `may_stand_alone` that a node may have lost its edges."""
    parser = Parser(source, model.vocabulary)
    if says_nothing(parser):
        return []

    def wrapped() -> tuple[list[str], list[Link]]:
        parser.expect("{", "[")
        names, links = read_links(parser, parser.name, directed)
        parser.expect("}", "]")
        parser.finish()
        if not links:
            parser.expected(say("an-edge"))
        return names, links

    names, links = parser.attempt(wrapped) or read_links(parser, parser.name, directed)
    parser.finish()
    if may_stand_alone:
        return links
    if not links:
        parser.fail(say("expected", what=say("an-edge"), found=source.strip()[:12]), 0)
    # In A -> B, C the arrow may be meant to reach C as well.
    linked_in_model = {name for edge in model.edges for name in edge}
    linked_here = {name for link in links for name in (link.tail, link.head)}
    for name in names:
        if name in linked_in_model and name not in linked_here:
            parser.fail(say("name-alone", name=tree.Var(name)), 0)
    return links


@dataclass(frozen=True)
class YesNo(Answer):
    holds: bool
    conclusion: Text | None = None

    @property
    def value(self) -> bool:
        return self.holds

    def data(self) -> bool:
        return self.holds

    def blocks(self) -> Iterable[Block]:
        return [Paragraph(say("yes" if self.holds else "no", conclusion=self.conclusion))]

    def judge(self, given: bool, rounding: Rounding) -> Judgement:
        return CORRECT if given == self.holds else incorrect()


class Unsettled(Answer):
    """A claim that was neither proved nor refuted."""

    @property
    def value(self) -> None:
        return None

    def data(self) -> None:
        return None

    def blocks(self) -> Iterable[Block]:
        return [Paragraph(say("not-settled"))]

    def read(self, source: str) -> bool:
        raise SymbpgmError("this claim was neither proved nor refuted, so a person must mark the answer.")


@dataclass(frozen=True)
class Names(Answer):
    model: Model
    names: tuple[str, ...]
    conclusion: Text | None = None

    @property
    def value(self) -> list[str]:
        return list(self.names)

    def data(self) -> list[str]:
        return self.value

    def blocks(self) -> Iterable[Block]:
        return [Paragraph(self.conclusion)]

    def read(self, source: str) -> list[str]:
        return read_names(source, self.model)

    def judge(self, given: list[str], rounding: Rounding) -> Judgement:
        return judge_all(given, self.names, list(map(tree.Var, given)))


@dataclass(frozen=True)
class Stated(Answer):
    """An answer of a shape of its own. A student's is judged by `marked_as`, or else by the question."""

    python: Native
    shown: Sequence[Block | None]
    json: object = None
    marked_as: Answer | None = None
    pictures: Sequence[Block] = ()

    @property
    def marked(self) -> Answer:
        return self.marked_as or self

    def figures(self) -> Iterable[Block]:
        return self.pictures

    @property
    def value(self) -> Native:
        return self.python

    def data(self) -> object:
        return self.python if self.json is None else self.json

    def blocks(self) -> Iterable[Block]:
        return [block for block in self.shown if block is not None]


def judge_all(given: Sequence[T], wanted: Sequence[T], shown: Sequence[Inline]) -> Judgement:
    """For a list that must be complete. `shown` is how each of the student's items is written."""
    extra = [written for item, written in zip(given, shown, strict=True) if item not in wanted]
    if len(extra) == 1 and all(item in given for item in wanted):
        return incorrect(say("something-extra"))  # to name it would give the answer away
    if extra:
        return incorrect(say("does-not-belong", item=extra[0]))
    return CORRECT if all(item in given for item in wanted) else incorrect(say("something-missing"))
