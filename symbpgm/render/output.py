"""Choosing the renderer for a format or a file name."""

import importlib
from pathlib import Path

from symbpgm.document.blocks import Document
from symbpgm.runtime.files import Pathlike
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.support.wording import LANGUAGES

# Each format's renderer, which is imported only when it is used, and its file extension.
FORMATS = {
    "text": ("terminal.render", ".txt"),
    "markdown": ("markdown.render", ".md"),
    "html": ("web.render", ".html"),
    "pdf": ("pdf.render", ".pdf"),
    "latex": ("latex.render", ".tex"),
    "latex-fragment": ("latex.fragment", ".tex"),
    "svg": ("svg.render", ".svg"),
    "dot": ("dot.render", ".dot"),
}
PICTURES = ("svg", "dot")
_EXTENSIONS = {extension: name for name, (_, extension) in reversed(FORMATS.items())} | {".json": "json"}


def require_language(language: str) -> None:
    if language not in LANGUAGES:
        raise SymbpgmError(unknown("language", language, LANGUAGES))


def format_of(path: Pathlike) -> str:
    extension = Path(path).suffix.lower()
    if extension not in _EXTENSIONS:
        raise SymbpgmError(f"{path}: {unknown('extension', extension, _EXTENSIONS)}")
    return _EXTENSIONS[extension]


def render(document: Document, format: str, language: str) -> str | bytes:
    require_language(language)
    if format not in FORMATS:
        raise SymbpgmError(unknown("format", format, FORMATS))
    renderer, _ = FORMATS[format]
    module_name, function_name = renderer.split(".")
    module = importlib.import_module(f"symbpgm.render.{module_name}")
    content: str | bytes = getattr(module, function_name)(document, language)
    return content
