"""The words of a clause that the reader does not understand, and that may therefore change what its answer means."""

import functools
import itertools
import re
from collections.abc import Sequence

from symbpgm.reading.cues import is_chinese, plain_words
from symbpgm.reading.pieces import Piece, Word

_ENDINGS = ("s", "es", "d", "ed", "ing", "ly")
_LONGEST_CHINESE_WORD = 6


def strange_words(pieces: Sequence[Piece], names: set[str]) -> list[str]:
    """Those that are no cue, no plain word and no symbol. `names` are the student's own, and the model's words."""
    found = []
    whole = _in_whole_words(pieces)

    def has_no_cue(piece: Piece) -> bool:
        return isinstance(piece, Word) and not piece.cues and piece.start not in whole

    for is_strange, run in itertools.groupby(pieces, has_no_cue):
        words = [piece.text for piece in run if not _is_named(piece.text, names)] if is_strange else []
        found += [word for word in words if not is_chinese(word) and not is_plain(word)]
        chinese = "".join(filter(is_chinese, words))
        if chinese and not _is_plain_chinese(chinese) and not _is_part_of_a_name(chinese, names):
            found.append(chinese)
    return found


def _in_whole_words(pieces: Sequence[Piece]) -> set[int]:
    """The places of the characters in each plain Chinese word, though a cue has taken a part, as 均 does of 平均."""
    characters = [
        (piece.start + offset, character)
        for piece in pieces
        if is_chinese(piece.text)
        for offset, character in enumerate(piece.text)
    ]
    places: set[int] = set()
    for start, length in itertools.product(range(len(characters)), range(2, _LONGEST_CHINESE_WORD + 1)):
        run = dict(characters[start : start + length])
        is_unbroken = len(run) == length == max(run) - min(run) + 1
        if is_unbroken and "".join(run.values()) in plain_words():
            places.update(run)
    return places


def _is_part_of_a_name(run: str, names: set[str]) -> bool:
    return len(run) > 1 and any(run in name for name in names)


def _is_named(word: str, names: set[str]) -> bool:
    """It is one of the names, or is names of single letters run together, as abc is."""
    return bool({word, *_stems(word)} & names) or set(word) <= names


@functools.lru_cache(maxsize=4_096)
def is_plain(word: str) -> bool:
    """
    >>> [is_plain(word) for word in ("Resampling", "f2", "BD", "innocent")]
    [True, True, True, False]
    """
    is_a_symbol = len(word) <= 2 or not word.isalpha() or not word.isascii() or (word.isupper() and len(word) <= 3)
    return is_a_symbol or not plain_words().isdisjoint(_stems(word))


def is_a_method_word(word: str) -> bool:
    """Whether it tells how the work was done, as "enumerated" does, or is a courtesy."""
    return not plain_words("methods").isdisjoint(_stems(word))


def is_of_a_story(word: str) -> bool:
    """Whether it is none of the words of our own subject."""
    groups = ("estimates", "methods", "things")
    return len(word) > 2 and all(plain_words(group).isdisjoint(_stems(word)) for group in groups)


def _stems(word: str) -> list[str]:
    word = word.lower()
    undoubled = re.sub(r"(.)\1(?:ing|ed)$", r"\1", word)
    respelled = [
        undoubled,
        word.removesuffix("ing") + "e",
        word.removesuffix("ies") + "y",
        word.removesuffix("ied") + "y",
    ]
    return [word, *(word.removesuffix(ending) for ending in _ENDINGS), *respelled]


def _is_plain_chinese(run: str) -> bool:
    """Whether the run can be cut into plain words. One character of a word may have been taken by a cue beside it."""
    can_end_at = {0}
    for end in range(1, len(run) + 1):
        starts = range(max(0, end - _LONGEST_CHINESE_WORD), end)
        if any(start in can_end_at and run[start:end] in plain_words() for start in starts):
            can_end_at.add(end)
    return len(run) in can_end_at or any(run in word for word in plain_words() if len(word) == len(run) + 1 > 2)
