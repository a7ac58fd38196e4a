"""Slips of the finger in the words that every answer has."""

import difflib
import functools
import re

from symbpgm.model.caching import per_model
from symbpgm.model.model import Model
from symbpgm.reading.cues import grammar_words, kinds_of

_LONG_WORD = re.compile(r"(?<![\w\\])[A-Za-z][a-z]{5,13}(?![\w(])")
_LIKENESS = 0.88


def with_words_respelled(text: str, model: Model) -> str:
    """The model's own names stay as they are.

    >>> import symbpgm
    >>> with_words_respelled("the probabilty, if independant, but not if independently", symbpgm.load("student"))
    'the probability, if independent, but not if independently'
    """
    return _LONG_WORD.sub(lambda found: found[0] if found[0].lower() in _names(model) else _respelled(found[0]), text)


@per_model
def _names(model: Model) -> set[str]:
    states = (state for each in model.variables.values() for state in each)
    everyday = (word for phrases in model.words.values() for each in phrases for word in each.split())
    return {name.lower() for name in (*model.variables, *model.parameters, *states, *everyday)}


@functools.lru_cache(maxsize=4_096)
def _respelled(word: str) -> str:
    """A prefix may deny, so the first letters must be right."""
    typed = word.lower()
    alike = [
        each for each in grammar_words("often-mistyped") if each[:3] == typed[:3] and abs(len(each) - len(typed)) < 2
    ]
    if not alike or kinds_of(word):
        return word
    return next(iter(difflib.get_close_matches(typed, alike, n=1, cutoff=_LIKENESS)), word)
