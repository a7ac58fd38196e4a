"""PDF, through Typst."""

import contextlib
import functools
import io
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from symbpgm.document.blocks import Document, pictures_in
from symbpgm.render.typst_source import source
from symbpgm.runtime import files
from symbpgm.support.errors import SymbpgmError

if TYPE_CHECKING:
    import typst


@functools.cache
def _fonts() -> "typst.Fonts":
    import typst

    return typst.Fonts()


@contextlib.contextmanager
def _project(document: Document, language: str) -> Iterator[Any]:
    """The source itself, or its path in a folder with the images, which Typst takes only from files."""
    text = source(document, language).encode()
    pictures = pictures_in(document.blocks)
    if not pictures:
        yield text
        return
    with files.scratch({"main.typ": text} | {each.name: each.content for each in pictures}) as folder:
        yield str(folder / "main.typ")


def render(document: Document, language: str) -> bytes:
    try:
        import typst
    except ImportError:
        raise SymbpgmError(
            "a PDF needs the extra 'pdf'. In the project's folder, run pip install \".[pdf]\". Or write HTML or LaTeX instead."
        ) from None
    try:
        with _project(document, language) as main:
            # Under PDF/A a character with no glyph is an error, where Typst would otherwise print an empty box.
            return typst.compile(main, font_paths=_fonts(), pdf_standards=["a-2b"], timestamp=0)
    except typst.TypstError as error:
        if "displayed" not in str(error):
            raise SymbpgmError(f"the PDF could not be made: {error}") from None
        if re.search("[\u2e80-\u9fff\uff00-\uffef]", str(error)):
            raise SymbpgmError(
                "no Chinese font is installed, so the PDF would show empty boxes. Install Noto Serif CJK SC "
                "(on Debian or Ubuntu, the package fonts-noto-cjk), or write HTML instead."
            ) from None
        raise SymbpgmError(
            f"no installed font has a character of this document: {error}. Install one, such as Noto."
        ) from None


def joined(documents: Iterable[bytes], duplex: bool) -> bytes:
    """One PDF of many. With `duplex`, each begins on a new sheet of paper."""
    try:
        import pypdf
    except ImportError:
        raise SymbpgmError(
            "one PDF for the class needs the extra 'pdf'. In the project's folder, run pip install \".[pdf]\"."
        ) from None
    writer = pypdf.PdfWriter()
    for document in documents:
        writer.append(io.BytesIO(document), import_outline=False)
        if duplex and len(writer.pages) % 2:
            writer.add_blank_page()
    whole = io.BytesIO()
    writer.write(whole)
    return whole.getvalue()
