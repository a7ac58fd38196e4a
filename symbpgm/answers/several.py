"""An answer in several named parts, such as a marginal for each variable."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from symbpgm.answers.base import Answer, Judgement, Native, Reading, incorrect, worst
from symbpgm.document.blocks import Block
from symbpgm.exact.rounding import Rounding
from symbpgm.notation.names import Index
from symbpgm.notation.scanner import Scanner
from symbpgm.proof.steps import Claim
from symbpgm.support.errors import TextError
from symbpgm.support.wording import say

_LABEL = re.compile(r'\s*(?:[Ppq]\(\s*"?([^()|=]+?)"?\s*(?:\|[^()]*)?\)|"?([^:=≈]+?)"?)\s*[:=≈]')


def pieces(text: str, separators: str) -> list[str]:
    """The text, cut at the separators that stand outside all brackets and quotes.

    >>> pieces("(1, 2),3", ",")
    ['(1, 2)', '3']
    """
    found = []
    depth = 0
    start = 0
    for sign in re.finditer(r'"[^"]*"|->|[()\[\]{}<>;,\n]', text):
        if sign[0] in "([{<":
            depth += 1
        elif sign[0] in ")]}>":
            depth -= 1
        if depth <= 0 and sign[0] in separators:
            found.append(text[start : sign.start()])
            start = sign.end()
    return [piece for piece in (*found, text[start:]) if piece.strip()]


@dataclass(frozen=True)
class Several(Answer):
    """A student writes the parts one to a line or between semicolons, each after its name or all in order."""

    parts: Mapping[str, Answer]

    @property
    def value(self) -> dict[str, Native]:
        return {name: part.value for name, part in self.parts.items()}

    @property
    def has_decimals(self) -> bool:
        return any(part.marked.has_decimals for part in self.parts.values())

    def data(self) -> object:
        return {name: part.data() for name, part in self.parts.items()}

    def blocks(self) -> Iterable[Block]:
        return [block for part in self.parts.values() for block in part.blocks()]

    def claims(self) -> Iterable[Claim]:
        return [claim for part in self.parts.values() for claim in part.claims()]

    def _cut(self, whole: str) -> list[str] | None:
        """A text for each part. Commas separate the parts only where semicolons and lines do not."""
        if len(self.parts) == 1:
            return [whole]
        is_bracketed = whole[:1] + whole[-1:] in ("()", "[]", "{}", "<>")
        inside = whole[1:-1] if is_bracketed else whole
        for text in (whole, inside):
            for separators in (";\n", ";\n,"):
                cut = pieces(text, separators)
                if len(cut) == len(self.parts):
                    return cut
        return None

    def read(self, source: str) -> dict[str, Reading]:
        scanner = Scanner(source)
        texts = self._cut(scanner.text.strip())
        if texts is None:
            scanner.fail(say("one-part-each", names=tuple(self.parts)[:30]), 0)
        index = Index(self.parts)
        labelled = {}
        for text in texts:
            label = _LABEL.match(text)
            if not label:
                continue
            name = index.find_any_case((label[1] or label[2]).strip())
            if name:
                labelled[name] = text[label.end() :]
        if len(labelled) == len(texts):
            try:
                return {name: part.marked.read(labelled[name]) for name, part in self.parts.items()}
            except TextError:
                if list(labelled) != list(self.parts):
                    raise
        # In `A=t: 0.3, A=f: 0.7` the name belongs to the part's own labels.
        return {name: part.marked.read(text) for (name, part), text in zip(self.parts.items(), texts, strict=True)}

    def judge(self, given: Mapping[str, Reading], rounding: Rounding) -> Judgement:
        judged = {name: part.marked.judge(given[name], rounding) for name, part in self.parts.items()}
        for name, judgement in judged.items():
            if judgement.verdict == "incorrect":
                return incorrect(say("wrong-part", name=name), *judgement.reasons, diagnoses=judgement.diagnoses)
        return Judgement(worst(judged.values()).verdict)

    def matches(self, given: Mapping[str, Reading]) -> bool:
        return all(part.marked.matches(given[name]) for name, part in self.parts.items())

    def same_as(self, other: Answer) -> bool:
        assert isinstance(other, Several)
        return all(part.marked.same_as(other.parts[name].marked) for name, part in self.parts.items())
