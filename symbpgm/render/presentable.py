"""What solutions and verdicts have in common: they can be shown in any format."""

import json
from abc import ABC, abstractmethod
from typing import Any

from symbpgm.document.blocks import Document
from symbpgm.render import output
from symbpgm.runtime import files


class Presentable(ABC):
    @abstractmethod
    def _document(self, detail: str | None) -> Document: ...

    @abstractmethod
    def to_dict(self, *, detail: str | None = None, lang: str = "en") -> dict[str, Any]: ...

    def render(self, format: str = "text", *, detail: str | None = None, lang: str = "en") -> Any:
        """The document as text, or as bytes for a PDF. `detail` is "answer", "steps" or "cells"."""
        if format == "json":
            return json.dumps(self.to_dict(detail=detail, lang=lang), ensure_ascii=False, indent=2) + "\n"
        return output.render(self._document(detail), format, lang)

    def save(self, path: files.Pathlike, *, detail: str | None = None, lang: str = "en") -> None:
        """Write the document in the format that the file's extension names."""
        files.write(path, self.render(output.format_of(path), detail=detail, lang=lang))

    def _repr_html_(self) -> str:
        from symbpgm.render import web  # text output does without its templates

        return web.fragment(self._document(None))

    def __str__(self) -> str:
        return str(self.render()).rstrip("\n")
