"""The everyday words that a model's own names imply: "bus delays" for BusDelay, "smokes" for Smoker, "cats" for cat."""

import itertools
import re
import string
from collections import defaultdict
from collections.abc import Iterator

from symbpgm.model.caching import per_model
from symbpgm.model.everyday import Meaning, variables_called
from symbpgm.model.model import Model
from symbpgm.notation.names import Words
from symbpgm.reading.cues import Phrase, grammar_words, is_chinese, lexicon, phrase, plain_words

_PART_OF_A_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_ENDING = re.compile(r"(?<=[a-z]{4})(?:er|ing|ed|ive)$|(?<=[a-z]{2}[^s])s$|(?<=[a-z]{2})e$")
_ENDINGS = ("", "e", "s", "es", "ed", "ing", "er", "ers", "y")
_SHORTEST_WORD = 3
_CHINESE_WORD = 2
# A network of more is not one that students write about in words.
_MOST_VARIABLES = 60
_MOST_STATES = 12


def names_that_are_words(model: Model) -> dict[str, Words]:
    """With their states. A chain's variables count once, without their times."""
    found = {}
    for name, states in model.variables.items() if len(model.variables) <= _MOST_VARIABLES else ():
        stem = name.rstrip(string.digits + "_")
        is_of_a_chain = len(variables_called(stem, model.variables)) > 1
        found[stem if is_of_a_chain else name] = states[:_MOST_STATES]
    return found


def parts_of(name: str) -> Phrase:
    """
    >>> parts_of("HighBP"), parts_of("late_payment")
    (('high', 'bp'), ('late', 'payment'))
    """
    return tuple(part.lower() for part in _PART_OF_A_NAME.findall(name)) if name.isascii() else ()


@per_model
def implied_words(model: Model) -> dict[Phrase, Meaning]:
    """A phrase that could mean two things is left out, and so is one that the reader knows in another sense."""
    meanings: dict[Phrase, set[Meaning]] = defaultdict(set)
    taken: set[Phrase] = set()
    for name, states in names_that_are_words(model).items():
        taken.update(map(phrase, (name, *states)))
        for words, meaning in _phrases_for(name, states):
            meanings[words].add(meaning)

    def is_free(words: Phrase) -> bool:
        return words not in taken and words not in lexicon().kinds and " ".join(words) not in plain_words("methods")

    return {words: next(iter(found)) for words, found in meanings.items() if len(found) == 1 and is_free(words)}


@per_model
def parts_of_long_names(model: Model) -> set[str]:
    """Such a word by itself, as in "hates water" for likes_water, speaks of the variable in a way that is not read."""
    long_names = (parts for name in names_that_are_words(model) if len(parts := parts_of(name)) > 1)
    return {part for parts in long_names for part in parts if len(part) >= _SHORTEST_WORD and part.isalpha()}


def _phrases_for(name: str, states: Words) -> Iterator[tuple[Phrase, Meaning]]:
    yield from ((words, Meaning(name)) for words in _forms(parts_of(name)))
    if is_chinese(name) and len(name) == 2 * _CHINESE_WORD:
        yield from _phrases_for_its_last_word(name, states)
    for state in states:
        yield from ((words, Meaning(name, state)) for words in _forms(parts_of(state)))
        if state.lower() in grammar_words("state-of-absence"):
            denials = (each for each in grammar_words("before-what-is-absent") if is_chinese(each) == is_chinese(name))
            yield from (((*phrase(each), *(parts_of(name) or phrase(name))), Meaning(name, state)) for each in denials)
        elif is_chinese(state) and state in grammar_words("state-of-presence"):
            yield phrase(state + name), Meaning(name, state)


def _phrases_for_its_last_word(name: str, states: Words) -> Iterator[tuple[Phrase, Meaning]]:
    """交通事故 is a kind of 事故."""
    word = name[-_CHINESE_WORD:]
    yield phrase(word), Meaning(name)
    yield from ((words, meaning._replace(variable=name)) for words, meaning in _phrases_for(word, states))


def _forms(parts: Phrase) -> Iterator[Phrase]:
    """The first word may be a verb, and the last a noun. An article may stand before any but the first."""
    if not parts or len(parts[0]) < _SHORTEST_WORD or not parts[0].isalpha():
        return
    first, *rest = parts
    for form in _inflections(first):
        yield form, *rest
        for place, article in itertools.product(range(len(rest)), grammar_words("article")):
            yield form, *rest[:place], article, *rest[place:]
    if len(rest) == 1 and first.endswith("ed"):
        yield rest[0], first  # "train missed"
    if rest and len(rest[-1]) >= _SHORTEST_WORD:
        yield from ((*parts[:-1], form) for form in _inflections(rest[-1]))


def _inflections(word: str) -> set[str]:
    """Some are no words, which does no harm. A short word has only its plural, since "cat" is not "cater".

    >>> {"smoke", "smokes", "smoking", "smokers"} <= _inflections("smoker")
    True
    """
    if len(word) == _SHORTEST_WORD:
        return {word, word + "s"}
    stem = _ENDING.sub("", word)
    return {word, *(form for ending in _ENDINGS if len(form := stem + ending) > _SHORTEST_WORD)}
