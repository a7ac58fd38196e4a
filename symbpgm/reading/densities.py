"""Short ways to give a density, put into forms that the reader has."""

import re

from symbpgm.notation.names import is_word, quoted

_AMOUNT = r"-?[\d./]+(?:\^2|\^\(2\))?"
_COMPONENT = re.compile(rf"(?<![\w./])([\d./]+) ?\*? ?N\((?:(\w+) ?[;|] ?)?({_AMOUNT}), ?({_AMOUNT})\)")


def with_moments_in_figures(text: str) -> str:
    """
    >>> with_moments_in_figures("zero mean, unit variance")
    'mean 0, variance 1'
    """
    return re.sub(r"(?i)\bunit variance", "variance 1", re.sub(r"(?i)\bzero[- ]mean|\bmean zero", "mean 0", text))


def with_mixtures_written_out(text: str, variable: str) -> str:
    """With the density of each normal in "0.9 N(0, 2) + 0.1 N(0, 9)"."""
    components = list(_COMPONENT.finditer(text))
    if len(components) < 2 or any(each[2] not in (None, variable) for each in components):
        return text
    name = variable if is_word(variable) else quoted(variable)

    def density(component: re.Match[str]) -> str:
        weight, _, mean, variance = component.groups()
        return f"{weight}*exp(-({name}-({mean}))^2/(2*({variance})))/sqrt(2*pi*({variance}))"

    return _COMPONENT.sub(density, text)
