"""Gaps such as <x>, in a question and in prose."""

import re
from collections.abc import Mapping, Sequence

from symbpgm.model.model import Model
from symbpgm.notation.names import is_word, quoted
from symbpgm.support.errors import SymbpgmError

GAP = re.compile(r'"(?:[^"\\]|\\.)*"|<(\w+)>')
_BEFORE_STATE = re.compile(r'(?:"((?:[^"\\]|\\.)*)"|([\w\']+))\s*(?:!?=|≠)\s*$')


def gaps_in(question: str) -> list[str]:
    return [name for name in GAP.findall(question) if name]


def filled_text(text: str, gaps: Mapping[str, str]) -> str:
    return re.sub(r"<(\w+)>", lambda gap: gaps.get(gap[1], gap[0]), text)


def filled_question(question: str, gaps: Mapping[str, str], model: Model) -> str:
    """An odd name is quoted."""

    def filler(gap: re.Match[str]) -> str:
        word = gaps.get(gap[1], gap[0])
        is_name = word in model.variables or any(word in states for states in model.variables.values())
        is_plain = is_word(word) or re.fullmatch(r"-?[0-9]+", word)
        if gap[1] and is_name and not is_plain:
            return quoted(word)
        return word

    return GAP.sub(filler, question)


def fillers(before: str, model: Model, gaps: Mapping[str, str]) -> Sequence[str]:
    """A state after an equals sign, and elsewhere a variable that is not yet in the question."""
    if named := _BEFORE_STATE.search(before):
        name = named[1] or named[2]
        if name not in model.variables or name in model.supports:
            raise SymbpgmError(f"'{name}' has no states to draw from. List the choices under 'values'.")
        return model.variables[name]
    arguments = before.partition("(")[2] or before
    used = {*re.findall(r"[\w']+", arguments), *gaps.values()}
    if free := [name for name in model.variables if name not in used]:
        return free
    raise SymbpgmError("the question has more gaps than the model has variables.")
