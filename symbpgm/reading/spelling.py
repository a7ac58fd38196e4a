"""Slips of the finger. A word that is one slip away from just one that the reader knows is read as that word."""

import functools
import re
from collections.abc import Iterable, Mapping

from symbpgm.model.caching import per_model
from symbpgm.model.model import Model
from symbpgm.notation.names import LETTERS
from symbpgm.notation.parser import FUNCTIONS
from symbpgm.reading.cues import every_word, grammar_words, kinds_of, plain_words, short_forms
from symbpgm.reading.implied_words import implied_words, parts_of
from symbpgm.reading.setting import MOST_STATES_SEARCHED
from symbpgm.reading.strange_words import is_plain

_WORD = re.compile(r"(?<![A-Za-z\d_\\.])[A-Za-z][a-z]{2,15}(?![A-Za-z\d_(\[]|['’]t|\.[a-z])")
_THEN_FOR_THAN = re.compile(r"(?:(?<=less )|(?<=more )|(?<=lower )|(?<=higher )|(?<=rather ))then\b")
_SHORTEST_MISTYPED = 4
# A shorter word is too often one letter away from another that is spelt rightly.
_SHORTEST_WITH_A_LETTER_MISSING = 6
_SHORTEST_WITH_A_WRONG_LETTER = 8
ByInitial = Mapping[str, list[str]]


def with_words_respelled(text: str, model: Model) -> str:
    """The model's own names stay as they are, and so does every first letter, since a prefix may deny.

    >>> import symbpgm
    >>> with_words_respelled("the probabilty of a hihg Grdae, if independant", symbpgm.load("student"))
    'the probability of a high Grade, if independent'
    """
    return _THEN_FOR_THAN.sub("than", _WORD.sub(lambda found: _respelled(found[0], model), text))


def _respelled(word: str, model: Model) -> str:
    typed = word.lower()
    of_the_model = _words_of(model)
    is_a_run_of_names = set(word) <= {*model.variables, *model.parameters, "t", "f"}
    if is_a_run_of_names or typed in of_the_model.get(typed[0], ()):
        return word
    if len(typed) < _SHORTEST_MISTYPED or typed in short_forms() or _is_known(typed):
        return short_forms().get(typed, word)
    meant = _one_slip_away(typed, of_the_model, _SHORTEST_WITH_A_LETTER_MISSING - 1) or _of_the_reader(typed)
    return word[0] + meant[0][1:] if len(meant) == 1 else word


@functools.lru_cache(maxsize=4_096)
def _is_known(typed: str) -> bool:
    is_of_the_notation = typed in FUNCTIONS or typed in LETTERS
    is_of_the_reader = typed in every_word() or typed.removesuffix("s") in every_word()
    return is_of_the_notation or is_of_the_reader or is_plain(typed)


@functools.lru_cache(maxsize=4_096)
def _of_the_reader(typed: str) -> list[str]:
    """A cue is likelier than a word that says nothing, and two such words are as good as each other."""
    found = _one_slip_away(typed, _words_of_the_reader(), _SHORTEST_WITH_A_LETTER_MISSING)
    return [word for word in found if kinds_of(word)] or found[:1]


@functools.cache
def _words_of_the_reader() -> ByInitial:
    plurals = (word + "s" for word in plain_words() if not word.endswith("s"))
    return _by_initial({*every_word(), *plurals} - set(grammar_words("spelt-rightly")))


@per_model
def _words_of(model: Model) -> ByInitial:
    states = (state for each in model.variables.values() for state in each[:MOST_STATES_SEARCHED])
    names = (*model.variables, *model.parameters, *states)
    everyday = (word for phrases in model.words.values() for each in phrases for word in each.split())
    implied = (word for words in implied_words(model) for word in words)
    parts = (part for name in model.variables for part in parts_of(name))
    return _by_initial(word.lower() for word in (*names, *everyday, *implied, *parts))


def _by_initial(words: Iterable[str]) -> ByInitial:
    found: dict[str, list[str]] = {}
    for word in sorted(set(words) - {""}):
        found.setdefault(word[0], []).append(word)
    return found


def _one_slip_away(typed: str, words: ByInitial, shortest_with_a_letter_missing: int) -> list[str]:
    may_lack_a_letter = len(typed) + 1 >= shortest_with_a_letter_missing
    lengths = range(len(typed) - 1, len(typed) + 1 + may_lack_a_letter)
    return [word for word in words.get(typed[0], ()) if len(word) in lengths and _is_a_slip(typed, word)]


def _is_a_slip(typed: str, word: str) -> bool:
    """Two letters are swapped, one is doubled or missing, or a long word has another vowel or one letter more.

    >>> [_is_a_slip(each, "collider") for each in ("colldier", "colliider", "colider", "collidor", "collier's")]
    [True, True, True, True, False]
    """
    place = next((place for place, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), None)
    place = min(len(typed), len(word)) if place is None else place
    typed_rest, rest = typed[place:], word[place:]
    if len(typed) > len(word):
        is_doubled = typed[place] == typed[place - 1]
        return typed_rest[1:] == rest and (is_doubled or (bool(rest) and len(word) >= _SHORTEST_WITH_A_WRONG_LETTER))
    if len(typed) < len(word):
        return typed_rest == rest[1:] and bool(typed_rest)
    is_swapped = typed_rest[:2] == rest[1::-1] and typed_rest[2:] == rest[2:]
    is_another_vowel = typed_rest[1:] == rest[1:] and {typed_rest[0], rest[0]} <= set("aeiou")
    return is_swapped or (is_another_vowel and len(word) >= _SHORTEST_WITH_A_WRONG_LETTER)
