"""A bare list with a row of labels beside it, as "0.35, 0.29, 0.36" over "C, B, A", or "(t, f) for R, S".

Both are put in the model's order. The text then means the same whether or not its labels are read.
"""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from symbpgm.notation.names import true_and_false
from symbpgm.reading.cues import grammar_words, phrase
from symbpgm.reading.setting import Setting

_ITEM = re.compile(r"(?<![\w.=/*^+-])(?:\d*\.?\d+(?:/\d+)?%?|[A-Za-z]\w*)(?![\w/*^]|\.\d)|[真假]", re.ASCII)
_JOINT = re.compile(r"""['"]? *(?:[,，、&|和]|,? and|then| ) *['"]?""")
_SIGNS_BETWEEN = r"""[\s()[\]<>（）'",，;；.。:：#/\\|=-]"""
_END_OF_A_ROW = re.compile(r"""[)\]>）'" |]*(?:$|[\n.。;；]|\\end|,? ?respectively)""")
_LONGEST_TEXT = 2_000
_MOST_ENTRIES = 12


class Run(NamedTuple):
    """Items with only commas or spaces between them."""

    items: list[re.Match[str]]
    meanings: list[str]


def with_lists_in_order(source: str, setting: Setting) -> str:
    entries = _only_list(source, setting)
    labels = _row_of_labels(source, setting) if entries else None
    if entries is None or labels is None:
        return source
    first, second = sorted((entries.items, labels.items), key=lambda items: items[0].start())
    are_side_by_side = _gap().fullmatch(source, first[-1].end(), second[0].start())
    if not are_side_by_side or not _END_OF_A_ROW.match(source, second[-1].end()):
        return source
    places = [labels.meanings.index(label) for label in _labels(setting)]
    for items in (second, first):
        for item, place in reversed(list(zip(items, places, strict=True))):
            source = source[: item.start()] + items[place][0] + source[item.end() :]
    return source


def has_a_list_in_another_order(source: str, setting: Setting) -> bool:
    """Whether it has one bare list, and words such as "dry first" that may put it in another order."""
    entries = _only_list(source, setting)
    if entries is None or len(set(entries.meanings)) == 1:
        return False
    is_reversible = entries.meanings != entries.meanings[::-1]
    if is_reversible and _runs_backwards(source, setting):
        return True
    is_by_the_alphabet = any(words in source.lower() for words in grammar_words("by-the-alphabet"))
    labels = list(_labels(setting))
    return (is_by_the_alphabet and labels != sorted(labels)) or _puts_another_first(source, setting)


def _runs_backwards(source: str, setting: Setting) -> bool:
    countdown = ", ?".join(map(str, range(len(_labels(setting)), 0, -1)))
    counts_down = setting.has_times and not setting.wants_numbers and re.search(rf"\b{countdown}\b", source)
    return bool(counts_down) or any(words in source.lower() for words in grammar_words("from-the-end"))


def _puts_another_first(source: str, setting: Setting) -> bool:
    led = re.findall(r"([A-Za-z]\w*?) ?(?:first\b|then \w+\)|在前)|先(\w+?)后", source)
    labels = (_label(before or after, setting) for before, after in led)
    is_read = setting.wants_numbers and "先" in source  # it names every state, and they are its labels
    return not is_read and any(label not in (None, _labels(setting)[0]) for label in labels)


def _labels(setting: Setting) -> Sequence[str]:
    """The states of a table of one variable, or the variables of an assignment."""
    if not setting.wants_numbers:
        return setting.asked if setting.has_states else ()
    is_one_row = setting.asks_for_a_table and len(setting.asked) == 1
    return setting.model.variables.get(setting.asked[0], ()) if is_one_row else ()


def _label(word: str, setting: Setting) -> str | None:
    if not setting.wants_numbers:
        meaning = setting.everyday(phrase(word)) if not setting.has_times else None
        name = meaning.variable if meaning and not meaning.state else word
        return name if name in setting.asked else None
    return None if word[0].isdigit() else _state(setting.asked[0], word, setting)


def _state(variable: str, word: str, setting: Setting) -> str | None:
    """An everyday word for the variable itself, as "rain" is, says that it is true."""
    truth, meaning = true_and_false(setting.model.variables[variable]), setting.everyday(phrase(word))
    is_its_name = meaning is not None and meaning.variable == variable and not meaning.state
    return truth[0] if truth and is_its_name else setting.state_of(variable, word)


def _entry(word: str, setting: Setting) -> str | None:
    if setting.wants_numbers:
        return word if word.lstrip(".")[0].isdigit() else None
    return next(filter(None, (setting.state_of(name, word) for name in setting.asked)), None)


def _only_list(source: str, setting: Setting) -> Run | None:
    """Of several lists, only one may be in the order of the labels."""
    runs = list(_runs(source, setting, _entry))
    return runs[0] if len(runs) == 1 else None


def _row_of_labels(source: str, setting: Setting) -> Run | None:
    labels = sorted(_labels(setting))
    runs = [run for run in _runs(source, setting, _label) if sorted(run.meanings) == labels]
    if len(runs) != 1:
        return None
    # States that are named elsewhere too may be taken for the list's labels.
    named = [item for item in _ITEM.finditer(source) if _label(item[0], setting)]
    return None if setting.wants_numbers and len(named) > len(labels) else runs[0]


def _runs(source: str, setting: Setting, meaning_of: Callable[[str, Setting], str | None]) -> Iterator[Run]:
    """Those with an item for each label."""
    length = len(_labels(setting))
    if not 1 < length <= _MOST_ENTRIES or len(source) > _LONGEST_TEXT:
        return
    runs: list[Run] = []
    for item in _ITEM.finditer(source):
        if (meaning := meaning_of(item[0], setting)) is None:
            continue
        if not runs or not _JOINT.fullmatch(source, runs[-1].items[-1].end(), item.start()):
            runs.append(Run([], []))
        runs[-1].items.append(item)
        runs[-1].meanings.append(meaning)
    yield from (run for run in runs if len(run.items) == length)


@functools.cache
def _gap() -> re.Pattern[str]:
    words = "|".join(grammar_words("between-a-list-and-its-labels"))
    return re.compile(rf"(?:{_SIGNS_BETWEEN}|{words}){{1,60}}", re.IGNORECASE)
