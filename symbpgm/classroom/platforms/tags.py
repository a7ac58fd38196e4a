"""The words with which an exported question begins. They come back in the responses, and tell which variant was drawn."""

import re
from typing import NamedTuple

from symbpgm.support.wording import Text, say

_TAG = re.compile(r"(?:[0-9]+: )?\s*(?:Problem|问题) (\S+?)(?:(?:, variant |，变体 )([0-9]{1,4}))?[:：]")


class Tag(NamedTuple):
    part: str
    variant: int | None


def tag(part: str, variant: int | None) -> Text:
    return say("answer-header", id=part) if variant is None else say("tag-with-variant", id=part, number=str(variant))


def read_tag(text: str) -> Tag | None:
    """
    >>> read_tag("501: Problem q3, variant 7: Find it")
    Tag(part='q3', variant=7)
    """
    found = _TAG.match(text)
    return Tag(found[1], int(found[2]) if found[2] else None) if found else None


def is_of_a_quiz(name: str) -> bool:
    return re.fullmatch("variant [0-9]+", name) is not None


def drawn_for(variant: int) -> str:
    """What stands in for a student's id in the draw. Variants count from 1."""
    return f"variant {variant - 1}"
