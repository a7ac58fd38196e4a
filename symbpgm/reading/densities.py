"""Short ways to give a density, put into forms that the reader has."""

import re

from symbpgm.notation.names import is_word, quoted

_IN_FIGURES = {
    "zero[- ]mean|mean zero": "mean 0",
    "unit variance": "variance 1",
    "variance (?:a|one) half": "variance 1/2",
}
_AMOUNT = r"-?[\d./]+(?:\^2|\^\(2\))?"
_STANDARD_NORMAL = re.compile(r"(?:Φ|\bPhi)\(((?:[^()]|\([^()]{0,60}\)){1,60})\)")
_COMPONENT = re.compile(rf"(?<![\w./])([\d./]+) ?\*? ?N\((?:(-?[\w.]+) ?[;|] ?)?({_AMOUNT}), ?({_AMOUNT})\)")


def with_moments_in_figures(text: str) -> str:
    """
    >>> with_moments_in_figures("zero mean, unit variance")
    'mean 0, variance 1'
    """
    for words, figures in _IN_FIGURES.items():
        text = re.sub(rf"(?i)\b(?:{words})\b", figures, text)
    return text


def with_densities_written_out(text: str, variable: str | None) -> str:
    """With a formula for each normal in "0.9 N(0, 2) + 0.1 N(0, 9)", and for the number "0.1 N(3; 0, 9)"."""
    is_a_mixture = variable is not None and len(_COMPONENT.findall(text)) > 1

    def density(component: re.Match[str]) -> str:
        weight, point, mean, variance = component.groups()
        if is_a_mixture and point in (None, variable):
            point = variable if is_word(str(variable)) else quoted(str(variable))
        elif not re.fullmatch(_AMOUNT, point or ""):
            return component[0]
        return f"{weight}*exp(-({point}-({mean}))^2/(2*({variance})))/sqrt(2*pi*({variance}))"

    return _COMPONENT.sub(density, text)


def with_normal_tails_written_out(text: str) -> str:
    """Φ is the distribution function of the standard normal.

    >>> with_normal_tails_written_out("1 - Φ(1.4)")
    '1 - ((1 + erf((1.4)/sqrt(2)))/2)'
    """
    return _STANDARD_NORMAL.sub(r"((1 + erf((\1)/sqrt(2)))/2)", text)
