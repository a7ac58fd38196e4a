"""The capitals of a model's names, for a student who types none."""

import re

from symbpgm.reading.cues import grammar_words, kinds_of
from symbpgm.reading.setting import MOST_STATES_SEARCHED, Setting

_LETTER = re.compile(r"(?<![A-Za-z_\\'’.])[a-z](?![A-Za-z_'’]|\.[a-z])(?= ?([A-Za-z]*))")


def with_capitals(text: str, setting: Setting) -> str:
    """Of states and parameters, and of variables where a small letter is no event.

    >>> import symbpgm
    >>> student = symbpgm.load("student")
    >>> with_capitals("a smart student gets an a or a b", Setting(student, student.vocabulary))
    'a smart student gets an A or a B'
    """
    if text != text.lower():
        return text
    capitals = _capitals_of(setting)

    def restored(found: re.Match[str]) -> str:
        letter, following = found[0], found[1]
        return letter.upper() if letter.upper() in capitals and not _is_english(letter, following) else letter

    return _LETTER.sub(restored, text)


def _is_english(letter: str, following: str) -> bool:
    """As the article is in "a smart student", and the pronoun in "i get"."""
    is_a_word = letter in grammar_words("one-letter-article") or letter.upper() in grammar_words("one-letter-pronoun")
    may_follow_a_name = not kinds_of(following).isdisjoint(("after-a-name", "conjunction", "alternative"))
    return is_a_word and bool(following) and not may_follow_a_name


def _capitals_of(setting: Setting) -> set[str]:
    """Those whose small letter the model does not use too."""
    model = setting.model
    states = [state for each in model.variables.values() for state in each[:MOST_STATES_SEARCHED]]
    names = {*states, *model.parameters, *(() if setting.has_states else model.variables)}
    names |= {"Z"} if setting.has_partition_function else set()
    in_use = {*states, *model.parameters, *model.variables}
    return {name for name in names if name.lower() not in in_use}
