"""The numbers by which work refers to its own lines. In "① / ②" they stand for what those lines came to."""

import re
from collections.abc import Sequence

_CIRCLED = "①②③④⑤⑥⑦⑧⑨"
_NUMBER = r"(?:[①-⑨]|[(（][1-9][)）])"
_IN_FRONT = re.compile(rf"\s*({_NUMBER})(?! ?[-+*/×÷=≈])")
_BEHIND = re.compile(rf"(?<=[\d%]) *[….·]*\s*({_NUMBER})\s*$")
_ONE_NUMBER = re.compile(r"\d*\.?\d+%?")
_MATHS = re.compile(r"(?:(?![A-Za-z]{3})[A-Za-z\d().*×+/^ -]){1,80}")
_FORMULA = re.compile(rf"(?<![A-Za-z\d)/*^.]){_NUMBER}(?: ?[-+*/×÷] ?[(（]?{_NUMBER}[)）]?){{1,12}}")
_OF_CIRCLED = r"[①-⑳] ?[-+*/×÷＋][-+*/×÷＋()（）①-⑳ ]{1,60}"
_OF_BRACKETED = r"(?<![\w)/*^.])[(（][1-9][)）](?:(?: ?[+＋] ?[(（][1-9][)）]){1,8}| ?/ ?[(（][1-9][)）]) ?"
_LONGEST_ENDING = 40


def with_lines_referred_to(lines: Sequence[str], is_probability: bool = False) -> list[str]:
    """Each line with its references filled in, and without a number at its end.

    >>> with_lines_referred_to(["(1) 0.3 * 0.8 = 0.24", "0.24 + 0.035 = 0.275 ②", "(1)/②"])
    ['(1) 0.3 * 0.8 = 0.24', '0.24 + 0.035 = 0.275', '0.24/0.275']
    """
    results: dict[int, str] = {}
    ends = [_BEHIND.search(line, max(0, len(line) - _LONGEST_ENDING)) for line in lines]
    # Alone, the (2) of "0.3 (2)" may be a factor.
    numbers_behind = [_value_of(end[1]) for end in ends if end]
    are_counted_off = len(numbers_behind) > 1 and numbers_behind == list(range(1, len(numbers_behind) + 1))
    rewritten = []
    for typed, end in zip(lines, ends, strict=True):
        behind = end if end and (are_counted_off or end[1] in _CIRCLED) else None
        line = typed[: behind.start()] if behind else typed
        line = _FORMULA.sub(lambda found: _filled_in(found[0], results), line) if results else line
        line = _with_unknown_lines_in_words(line, is_probability)
        if own := behind or _IN_FRONT.match(line):
            results[_value_of(own[1])] = _result_of(line if behind else line[own.end() :])
        rewritten.append(line)
    return rewritten


def _with_unknown_lines_in_words(line: str, is_probability: bool) -> str:
    """In "① + ② = 0.3" the lines may have no numbers that we found. Beside a probability, (1) + (2) is no 3 either."""
    formula = f"{_OF_CIRCLED}|{_OF_BRACKETED}" if is_probability else _OF_CIRCLED
    return re.sub(
        rf"(?:{formula})(?=[=≈＝])", lambda found: "calculation " if re.search("[-*/×÷]", found[0]) else "total ", line
    )


def _result_of(line: str) -> str:
    """Its last side. If that is not plain mathematics, it gets a word, so that it is not taken for a number."""
    side = re.split("[=≈]", line)[-1].strip(" .。,，;；")
    if _ONE_NUMBER.fullmatch(side):
        return side
    return f"({side})" if _MATHS.fullmatch(side) else "calculation"


def _value_of(number: str) -> int:
    return _CIRCLED.index(number) + 1 if number in _CIRCLED else int(number[1])


def _filled_in(formula: str, results: dict[int, str]) -> str:
    if not all(_value_of(number) in results for number in re.findall(_NUMBER, formula)):
        return formula
    return re.sub(_NUMBER, lambda found: results[_value_of(found[0])], formula)
