"""Every sentence of a derivation or of feedback, by key, in each language.

The catalogues beside this file hold whole sentences with named slots. `key.en_one` is used where the slot `n` is 1.
"""

import functools
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from importlib import resources

LANGUAGES = ("en", "zh")
Entry = dict[str, str]
"""One sentence, by language."""
_added: dict[str, Entry] = {}


@dataclass(frozen=True)
class Text:
    """A sentence not yet put in a language. A list in a slot reads "a, b and c"; a tuple reads "a, b, c"."""

    key: str
    slots: Mapping[str, object] = field(default_factory=dict)

    def __str__(self) -> str:
        return "".join(map(str, spans(self, "en")))


@dataclass(frozen=True)
class Translated:
    """A user's own words, in each language."""

    by_language: Mapping[str, str]


@dataclass(frozen=True)
class Joined:
    """Pieces that follow one another with nothing between them."""

    parts: tuple[object, ...]


def say(key: str, /, **slots: object) -> Text:
    return Text(key, slots)


@functools.cache
def _files() -> list[str]:
    files = resources.files(__name__).iterdir()
    return [file.read_text(encoding="utf-8") for file in files if file.name.endswith(".toml")]


@functools.cache
def _parsed(file: str) -> dict[str, Entry]:
    return tomllib.loads(file)


@functools.cache
def _built_in(key: str) -> Entry:
    """Only the file that has the key is parsed, since a short run says few sentences."""
    for file in _files():
        if f"{key}.en" in file and key in _parsed(file):
            return _parsed(file)[key]
    raise KeyError(key)


@functools.cache
def catalogue() -> dict[str, Entry]:
    return {key: entry for file in _files() for key, entry in _parsed(file).items()} | _added


def add_sentence(key: str, *, en: str, zh: str | None = None) -> None:
    """A sentence for a question from outside the package. Without a translation, the English is used."""
    _added[key] = catalogue()[key] = {"en": en, "zh": zh or en}


def spans(item: object, language: str) -> Iterator[object]:
    """The item as a flat run of strings and of whatever else its slots hold, such as formulas."""
    if isinstance(item, Text):
        entry = _added.get(item.key) or _built_in(item.key)
        sentence = entry.get(f"{language}_one", entry[language]) if item.slots.get("n") == 1 else entry[language]
        for index, part in enumerate(re.split(r"\{(\w+)\}", sentence)):
            yield from spans(item.slots[part] if index % 2 else part, language)
    elif isinstance(item, Translated):
        yield item.by_language[language]
    elif isinstance(item, Joined):
        for part in item.parts:
            yield from spans(part, language)
    elif isinstance(item, list | tuple):
        if not item:
            yield from spans(say("none"), language)
        for index, member in enumerate(item):
            if index:
                last = isinstance(item, list) and index == len(item) - 1
                yield from spans(say("and") if last else say("comma"), language)
            yield from spans(member, language)
    elif isinstance(item, int):
        yield f"{item:,}"
    elif item != "":
        yield item
