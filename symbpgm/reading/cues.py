"""The words that shape a claim: those for yes and no, denial, hedging, correction and so on, in every language at once."""

import functools
import re
import tomllib
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from importlib import resources

from symbpgm.support.wording import LANGUAGES

HAN = "一-鿿"
Phrase = tuple[str, ...]
"""Words in lower case. Each Chinese character counts as one."""
LONGEST_PHRASE = 7
# For each property that a question may ask about, the cues that affirm it and those that deny it.
PROPERTY_CUES = {
    "separated": (("separated", "independent"), ("connected", "dependent")),
    "independent": (("independent",), ("dependent",)),
    "criterion": (("criterion",), ("not-criterion",)),
    "identifiable": (("identifiable",), ("not-identifiable",)),
    **{
        name: ((name,), (f"not-{name}",))
        for name in ("chordal", "equivalent", "satisfiable", "dag", "imap", "polytree", "irreducible", "reversible")
    },
}
PROPERTIES = tuple(cue for both in PROPERTY_CUES.values() for cues in both for cue in cues)
_CHINESE = re.compile(f"[{HAN}]")
_WORD = re.compile(rf"[{HAN}]|'s\b|[^\W{HAN}]+")


def phrase(text: str) -> Phrase:
    """The form in which a text is looked up.

    >>> phrase("d-separated 独立")
    ('d', 'separated', '独', '立')
    """
    return tuple(_WORD.findall(text.lower()))


def is_chinese(word: str) -> bool:
    """Judged by its first character."""
    return _CHINESE.match(word) is not None


@dataclass(frozen=True)
class Lexicon:
    kinds: Mapping[Phrase, frozenset[str]]
    operators: Mapping[Phrase, str]
    """The sign that "times" or "divided by" stands for."""
    scales: Mapping[str, int]
    """The power of ten that a word after a number stands for."""
    numerals: Mapping[str, int]
    denominators: Mapping[str, int]


def _listed(phrases: str) -> list[str]:
    """The phrases of one entry of a cue file, which commas part."""
    return [each.strip() for each in phrases.split(",") if each.strip()]


@functools.cache
def _entries() -> list[tuple[str, str | dict[str, str]]]:
    """Those of all the cue files, by name. An entry is a list of phrases, or a table of such lists."""
    entries: list[tuple[str, str | dict[str, str]]] = []
    for language in LANGUAGES:
        folder = resources.files("symbpgm.support.wording") / "cues" / language
        for file in folder.iterdir():
            entries += tomllib.loads(file.read_text(encoding="utf-8")).items()
    return entries


def _rows(table: str) -> Iterator[tuple[str, str]]:
    """Each phrase of a table, in every language, with the key that it is listed under."""
    for name, entry in _entries():
        if name == table and isinstance(entry, dict):
            for key, phrases in entry.items():
                yield from ((each, key) for each in _listed(phrases))


def _numbers(table: str) -> dict[str, int]:
    return {word: int(value) for word, value in _rows(table)}


def _kinds() -> dict[Phrase, set[str]]:
    kinds: dict[Phrase, set[str]] = defaultdict(set)
    for kind, entry in _entries():
        if isinstance(entry, str):
            for each in _listed(entry):
                kinds[phrase(each)].add(kind)
    # "No chords" is an answer by itself, and in an argument it is still a denial that speaks of chords.
    for words, own in kinds.items():
        if "nothing" in own and len(words) > 1:
            if "negation" in kinds.get(words[:1], ()):
                own.add("negation")
            own.update(kinds.get(words[1:], ()))
        if "method" in own:
            own.add("filler")
    for operator, _ in _rows("operators"):
        kinds[phrase(operator)].add("operator")
    return kinds


@functools.cache
def lexicon() -> Lexicon:
    """The cue files of all languages merged, since one answer may mix them."""
    return Lexicon(
        kinds={words: frozenset(kinds) for words, kinds in _kinds().items()},
        operators={phrase(words): sign for words, sign in _rows("operators")},
        scales=_numbers("scales"),
        numerals=_numbers("numerals"),
        denominators=_numbers("denominators"),
    )


def kinds_of(text: str) -> frozenset[str]:
    """The kinds of cue that a word or a phrase is. There are none if it is not understood.

    >>> "reason" in kinds_of("Because")
    True
    """
    return lexicon().kinds.get(phrase(text), frozenset())


@functools.cache
def grammar_words(role: str) -> tuple[str, ...]:
    """The words that have a role in the cue files' [grammar] table, as they are written there.

    >>> grammar_words("article")
    ('a', 'an', 'the')
    """
    words = tuple(word for word, key in _rows("grammar") if key == role)
    assert words, f"no language has words for {role}"
    return words


@functools.cache
def remark_topics() -> dict[Phrase, str]:
    """The topic of each phrase with which a clause says something that may be true or false."""
    return {phrase(words): topic for words, topic in _rows("remarks")}


@functools.cache
def step_names() -> dict[Phrase, str]:
    """The step of inference that each phrase names, such as the likelihood or the forward message."""
    return {phrase(words): step for words, step in _rows("steps")}


@functools.cache
def questions_by_quantity() -> dict[Phrase, frozenset[str]]:
    """For each name of a quantity, the questions whose answer may be called so."""
    found: dict[Phrase, frozenset[str]] = {}
    for words, questions in _rows("answers-to"):
        found[phrase(words)] = found.get(phrase(words), frozenset()).union(questions.split())
    return found


def quantities_named(text: str) -> list[str]:
    """The keys of the cue files' [quantities] that a text has a phrase for, in its order.

    >>> quantities_named("between the prior mean and the sample frequency")
    ['priormean', 'samplemean']
    """
    words = phrase(text)
    return [_quantities()[words[span]] for span in longest_phrases(words, _quantities())]


def longest_phrases(words: Phrase, known: Container[Phrase]) -> Iterator[slice]:
    """The places of those that are known, from left to right and without overlap."""
    start = 0
    while start < len(words):
        ends = range(min(start + LONGEST_PHRASE, len(words)), start, -1)
        end = next((end for end in ends if words[start:end] in known), None)
        if end is not None:
            yield slice(start, end)
        start = end or start + 1


@functools.cache
def _quantities() -> dict[Phrase, str]:
    return {phrase(words): key for words, key in _rows("quantities")}


@functools.cache
def plain_words(group: str | None = None) -> frozenset[str]:
    """Those that say nothing to the reader, and can do no harm beside an answer."""
    return frozenset(word for word, kind in _rows("plain-words") if group in (None, kind))


@functools.cache
def every_word() -> frozenset[str]:
    """Each word of each phrase of the cue files."""
    lists = (each for _, entry in _entries() for each in (entry.values() if isinstance(entry, dict) else [entry]))
    return frozenset(word for each in lists for word in phrase(each))


@functools.cache
def short_forms() -> dict[str, str]:
    """
    >>> short_forms()["abt"]
    'about'
    """
    return dict(_rows("short-forms"))
