"""The everyday words for a model's variables and states, such as "cloudy" for C, or "the sprinkler is off" for S=f."""

import re
import string
from collections.abc import Mapping
from typing import NamedTuple

from symbpgm.model.located import at, mapping, scalar, sequence
from symbpgm.notation.names import Words
from symbpgm.support.errors import SymbpgmError, unknown


class Meaning(NamedTuple):
    """A variable, or one of its states. In a chain, the variable is the name that all times share."""

    variable: str
    state: str | None = None

    def __str__(self) -> str:
        return self.variable if self.state is None else f"{self.variable}={self.state}"


def variables_called(name: str, variables: Mapping[str, Words]) -> list[str]:
    """The variable of that name, or else those that are the name with a time after it."""
    if name in variables:
        return [name]
    return [each for each in variables if re.fullmatch(rf"{re.escape(name)}_?\d+", each)]


def time_of(name: str) -> int:
    return int(name[len(name.rstrip(string.digits)) :] or 0)


def read_words(given: object, variables: Mapping[str, Words]) -> dict[Meaning, Words]:
    found = {}
    for key, phrases in mapping(given, "words").items():
        with at(key):
            meaning = _meaning(scalar(key, "a variable"), variables)
        listed = [phrases] if isinstance(phrases, str) else sequence(phrases, f"the words for {meaning}")
        found[meaning] = tuple(" ".join(scalar(each, f"a word for {meaning}").split()) for each in listed)
    return found


def _meaning(key: str, variables: Mapping[str, Words]) -> Meaning:
    if key in variables:
        return Meaning(key)
    name, _, state = (part.strip() for part in key.partition("="))
    called = variables_called(name, variables)
    if not called:
        raise SymbpgmError(f"in words: {unknown('variable', name, variables)}")
    if state and state not in variables[called[0]]:
        raise SymbpgmError(f"in words, for {name}: {unknown('state', state, variables[called[0]])}")
    return Meaning(name, state or None)
