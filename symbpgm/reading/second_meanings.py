"""Marks that may be mathematics or layout. A text is marked with each meaning, and a disagreement goes to a person."""

import re

_MATHS = r"(?:(?![A-Za-z]{3})[A-Za-z\d().*+/ -]){1,120}"
_MEANINGS = {
    # A citation, the number of an equation, or a footnote
    r"(?m)(?<=[\d)\]])(?: ?\[\d\d?\]| \(\d\d?\))(?=\.? *$)|(?<=\.\d{3})¹(?=\.? *$)": "",
    # An exponent that has lost its height
    r"(\d\.\d{1,20} ?[×x*] ?10)[-–−](\d\d?)\b(?![.\d])": r"\1^-\2",
    r"(?m)(?<![\d.])(\d{3,12}(?:\.\d{1,12})?) ?[kK](?=\.? *$)": r"\1e3",
    # A decimal comma, an exponent that is spaced out, and a margin of error
    r"(?<![\d.,])(\d),(\d{3})(?= ?[×x*·] ?10\b)": r"\1.\2",
    r"(\d,\d{1,20} ?[×x*·] ?10)[-–−](\d\d?)\b(?![.,\d])": r"\1^-\2",
    r"(?<=\d) [eE] [-–−](?=\d\d?\b)": "e-",
    r"(?<=\d) ?\+- ?(?=\d*\.\d)": " ± ",
    r"N\((-?[\d.]+); ?(\d+),(\d+)\)": r"N(\1, \2.\3)",
    rf"(?m)^({_MATHS})\n *[-_—]{{3,120}} *\n({_MATHS})$": r"(\1)/(\2)",
}


def with_second_meanings(source: str) -> str:
    """
    >>> with_second_meanings("6.13×10-1 [2]")
    '6.13×10^-1'
    """
    for pattern, meaning in _MEANINGS.items():
        source = re.sub(pattern, meaning, source)
    return source
