"""Sets of variables with some taken away: "{G, S} ∪ {I, D} − {I}", and "all the other nodes but L"."""

import re
from collections.abc import Sequence

from symbpgm.reading.setting import Setting

_SET = r"\\?\{([\w, ]{0,200})\\?\}"
_MINUS = r"\\setminus|\\backslash|[-−∖]|\\(?= ?\\?\{| )"
_OPERATION = re.compile(rf"{_SET} ?(?:(∪|\\cup)|{_MINUS}) ?{_SET}")
_IN_BRACKETS = re.compile(r"\(([^()]{1,400})\)")
_COMPLEMENT = re.compile(rf"\bV ?(?:{_MINUS}) ?{_SET}")
_DIFFERENCE = re.compile(rf"[}})] ?(?:{_MINUS}) ?\\?\{{")
_MINUS_ONE_NAME = re.compile(rf"(?m)\}} ?(?:{_MINUS}) ?(\w+)(?= *(?:[=.]|$))")
_ALL_BUT = re.compile(r"(?i)\b(?:all|every)(?: the)?(?: other)? (?:nodes?|variables?) but\b")
_LEAVING_OUT = re.compile(r"(?i)\bleav(?:e|ing) (?:out\b|(\w+(?:(?:,| and) \w+){0,9}) out\b)")
_MOST_OPERATIONS = 20


def without_what_is_taken_away(source: str, setting: Setting) -> str:
    if setting.members is None:
        return source
    if setting.members == "names":
        source = _with_sets_worked_out(source, list(setting.model.variables))
    return _LEAVING_OUT.sub(lambda found: f"dropping {found[1] or ''}".rstrip(), source)


def _with_sets_worked_out(source: str, variables: Sequence[str]) -> str:
    """
    >>> _with_sets_worked_out("({G, S} ∪ {I, D}) - {I}", "DIGSL")
    '{G, S, D}'
    """
    source = _ALL_BUT.sub("all but", source)
    if "V" not in variables:
        source = _COMPLEMENT.sub(r"all but \1", source)
    source = _MINUS_ONE_NAME.sub(lambda found: f"}} - {{{found[1]}}}" if found[1] in variables else found[0], source)
    if not _DIFFERENCE.search(source):
        return source
    return _worked_out(_IN_BRACKETS.sub(_without_brackets, source))


def _without_brackets(found: re.Match[str]) -> str:
    inside = _worked_out(found[1])
    return inside if inside != found[1] and re.fullmatch(_SET, inside) else found[0]


def _worked_out(text: str) -> str:
    """From left to right."""
    for _ in range(_MOST_OPERATIONS):
        text = _OPERATION.sub(_result, text, count=1)
    return text


def _result(operation: re.Match[str]) -> str:
    left, right = (re.findall(r"\w+", operation[side]) for side in (1, 3))
    is_a_union = bool(operation[2])
    members = [*left, *right] if is_a_union else [name for name in left if name not in right]
    return f"{{{', '.join(dict.fromkeys(members))}}}"
