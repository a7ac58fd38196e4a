"""A plural for the variables that a model numbers in words, as "the symptoms" is for the first, second and third."""

import re
from collections import defaultdict

from symbpgm.model.caching import per_model
from symbpgm.model.model import Model
from symbpgm.notation.names import quoted
from symbpgm.reading.cues import grammar_words, is_chinese
from symbpgm.reading.numbers import number_or_ordinal

_COUNT = r"\d|two|three|four|five"


def with_groups_listed(source: str, model: Model) -> str:
    """
    >>> import symbpgm
    >>> with_groups_listed("join the two risk factors, but not two symptoms", symbpgm.load("hidden-cause"))
    'join "R1" and "R2", but not two symptoms'
    """
    for noun, names in _groups(model).items():
        source = _with_one_listed(source, noun, [quoted(name) for name in names])
    return source


def _with_one_listed(source: str, noun: str, names: list[str]) -> str:
    *leading, last = names
    if is_chinese(noun):
        pattern, listed = rf"(?<!第)([二两三四五\d])个{noun}", f" {'、'.join(leading)} 和 {last} "
    else:
        pattern = rf"(?i)\b(?:all the|all|both|the)(?: ({_COUNT}))? {noun}s\b"
        listed = f"{', '.join(leading)} and {last}"

    def as_a_list(found: re.Match[str]) -> str:
        count = number_or_ordinal(found[1].lower()) if found[1] else None
        is_of_two = found[0].lower().startswith("both")
        is_of_them_all = (2 if is_of_two else count) in (None, len(names))
        return listed if is_of_them_all else found[0]

    return re.sub(pattern, as_a_list, source)


@per_model
def _groups(model: Model) -> dict[str, list[str]]:
    numbered = re.compile(rf"(?:the )?(?:{'|'.join(grammar_words('ordinals'))}) ([\w ]+)|第.个(\w+)")
    groups: dict[str, list[str]] = defaultdict(list)
    for meaning, phrases in model.words.items():
        for found in filter(None, map(numbered.fullmatch, phrases)) if not meaning.state else ():
            groups[found[1] or found[2]].append(meaning.variable)
    return {noun: names for noun, names in groups.items() if len(names) > 1}
