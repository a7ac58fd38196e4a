"""The words that shape a claim: those for yes and no, denial, hedging, correction and so on, in every language at once."""

import functools
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib import resources

from symbpgm.support.wording import LANGUAGES

HAN = "一-鿿"
Phrase = tuple[str, ...]
"""Words in lower case. Each Chinese character counts as one."""
LONGEST_PHRASE = 7
_WORD = re.compile(rf"[{HAN}]|'s\b|[^\W{HAN}]+")


def phrase(text: str) -> Phrase:
    """
    >>> phrase("d-separated 独立")
    ('d', 'separated', '独', '立')
    """
    return tuple(_WORD.findall(text.lower()))


@dataclass(frozen=True)
class Lexicon:
    kinds: Mapping[Phrase, frozenset[str]]
    operators: Mapping[Phrase, str]
    scales: Mapping[str, int]
    """The power of ten that a word after a number stands for."""
    numerals: Mapping[str, int]
    denominators: Mapping[str, int]


def _listed(phrases: str) -> Iterator[str]:
    return filter(None, (each.strip() for each in phrases.split(",")))


@functools.cache
def lexicon() -> Lexicon:
    kinds: dict[Phrase, set[str]] = defaultdict(set)
    tables: dict[str, dict[str, str]] = defaultdict(dict)
    folders = (resources.files("symbpgm.support.wording") / "cues" / language for language in LANGUAGES)
    for file in (file for folder in folders for file in folder.iterdir()):
        for kind, entry in tomllib.loads(file.read_text(encoding="utf-8")).items():
            if isinstance(entry, str):
                for each in _listed(entry):
                    kinds[phrase(each)].add(kind)
            else:
                tables[kind] |= {each: meaning for meaning, words in entry.items() for each in _listed(words)}
    # "No chords" is an answer by itself, and in an argument it is still a denial that speaks of chords.
    for words, own in list(kinds.items()):
        if "nothing" in own and len(words) > 1:
            own |= kinds.get(words[:1], set()) & {"negation"} | kinds.get(words[1:], set())
    operators = {phrase(words): sign for words, sign in tables["operators"].items()}
    for words in operators:
        kinds[words].add("operator")
    numbers = (
        {word: int(value) for word, value in tables[name].items()} for name in ("scales", "numerals", "denominators")
    )
    return Lexicon({words: frozenset(each) for words, each in kinds.items()}, operators, *numbers)


def kinds_of(text: str) -> frozenset[str]:
    return lexicon().kinds.get(phrase(text), frozenset())
