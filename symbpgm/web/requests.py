"""A request of the page, with its fields checked, and what it is answered from."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field

from symbpgm.classroom.assignment import Assignment
from symbpgm.document.blocks import Block, Document, Inline
from symbpgm.formats.loading import loads
from symbpgm.model.model import Model
from symbpgm.render import web
from symbpgm.render.output import require_language
from symbpgm.support.errors import SymbpgmError

Reply = dict[str, object]


@dataclass(frozen=True)
class Host:
    """What the page was started with."""

    font: str
    assignment: Assignment | None = None
    hides_the_seed: bool = False
    """Whether the variants are others than those on the sheets."""


@dataclass(frozen=True)
class Request:
    fields: Mapping[str, object]
    host: Host = field(repr=False)

    def text(self, key: str) -> str:
        value = self.fields.get(key, "")
        if not isinstance(value, str):
            raise SymbpgmError(f"the request's '{key}' must be text.")
        return value

    def texts(self, key: str) -> list[str]:
        values = self.fields.get(key, [])
        if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
            raise SymbpgmError(f"the request's '{key}' must be a list of texts.")
        return values

    def pairs(self, key: str) -> dict[str, str]:
        values = self.fields.get(key, {})
        if not isinstance(values, dict) or not all(isinstance(value, str) for value in values.values()):
            raise SymbpgmError(f"the request's '{key}' must give a text for each name.")
        return values

    @property
    def language(self) -> str:
        language = self.text("lang") or "en"
        require_language(language)
        return language

    @property
    def model(self) -> Model:
        return _model(self.text("model"))

    def line(self, item: Inline) -> str:
        return web.line(item, self.language)

    def html(self, *blocks: Block) -> str:
        return web.fragment(Document(None, blocks), self.language)


@functools.lru_cache(maxsize=4)
def _model(text: str) -> Model:
    return loads(text)
