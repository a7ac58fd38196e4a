"""Words that count only in one position, as "at" does in "blocked at A". The cue files list them in a table."""

import functools
import tomllib
from importlib import resources

from symbpgm.reading.pieces import Piece
from symbpgm.support.wording import LANGUAGES


@functools.cache
def _words_by_kind() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for language in LANGUAGES:
        file = resources.files("symbpgm.support.wording") / "cues" / language / "arguments.toml"
        for kind, words in tomllib.loads(file.read_text(encoding="utf-8"))["function-words"].items():
            found.setdefault(kind, set()).update(word.strip() for word in words.split(",") if word.strip())
    return found


def is_word(piece: Piece, *kinds: str) -> bool:
    """Whether a piece is spelt as a function word of one of those kinds, whatever its cues.

    >>> is_word(Piece("By", 0, 2), "before-a-blocker")
    True
    """
    return any(piece.text.lower() in _words_by_kind()[kind] for kind in kinds)
