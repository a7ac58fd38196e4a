"""The names that a formula may use, and the spellings that count as the same name."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from sympy import Symbol

from symbpgm.notation.plates import Plate
from symbpgm.notation.tree import Var

Words = tuple[str, ...]
Pair = tuple[str, str]
"""Some variables by name, or a state for each of them."""

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega"
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Phi Psi Omega"
GREEK = dict(zip(_SMALL.split(), "αβγδεζηθικλμνξπρστυφχψω", strict=True))
GREEK |= dict(zip(_CAPITAL.split(), "ΓΔΘΛΞΠΦΨΩ", strict=True))
LETTERS = GREEK | {"Sigma": "Σ", "ell": "ℓ"}
"""How a name is shown. A typed Σ is a sum, and a typed ℓ is an l."""
WORD = re.compile(r"[^\W\dΣ][^\WΣ]*(?:(?<=_)\{[^{}]{1,80}\})?'*")
KEYWORDS = ("and", "or", "not", "AND", "OR", "NOT")
_TRUTH = {
    ("t", "f"), ("true", "false"), ("yes", "no"), ("y", "n"), ("1", "0"), ("1", "-1"), ("+1", "-1"), ("+", "-"),
    ("on", "off"), ("present", "absent"), ("pos", "neg"), ("positive", "negative"), ("是", "否"), ("真", "假"),
}  # fmt: skip
_SPELLED = {ord(letter): name for name, letter in GREEK.items()} | dict.fromkeys(map(ord, "_{} "), "")


@functools.lru_cache(maxsize=100_000)
def spelling(name: str) -> str:
    """What `θ₁`, `theta1` and `theta_{1}` have in common."""
    return unicodedata.normalize("NFKC", name).translate(_SPELLED).replace("→", "->")


def bare(name: str) -> str:
    """Its letters and digits alone, in lower case: "beta1hot" for β₁(Hot)."""
    return re.sub(r"[\W_]", "", spelling(name)).lower()


def is_word(name: str) -> bool:
    """Whether the name can be typed without quotes."""
    return bool(WORD.fullmatch(name)) and name not in KEYWORDS and unicodedata.is_normalized("NFKC", name)


def quoted(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def true_and_false(states: Sequence[str]) -> tuple[str, str] | None:
    """The states that `+a` and `-a` stand for, where the variable is of that kind.

    >>> true_and_false(["no", "yes"])
    ('yes', 'no')
    """
    if len(states) == 2:
        for yes, no in (states, states[::-1]):
            differ_in_sign = yes.startswith("+") and no == "-" + yes[1:]
            if differ_in_sign or (yes.lower(), no.lower()) in _TRUTH:
                return yes, no
    return None


class Index:
    """Looks a name up as it is spelled, and failing that by a spelling that only one name has."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = dict.fromkeys(names)

    @functools.cached_property
    def _spelled(self) -> dict[str, str | None]:
        return _unique((spelling(name), name) for name in self._exact)

    @functools.cached_property
    def _folded(self) -> dict[str, str | None]:
        return _unique((spelling(name).lower(), name) for name in self._exact)

    def find(self, word: str) -> str | None:
        return word if word in self._exact else self._spelled.get(spelling(word))

    def find_any_case(self, word: str) -> str | None:
        return self.find(word) or self._folded.get(spelling(word).lower())


def _unique(pairs: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    found: dict[str, str | None] = {}
    for key, name in pairs:
        found[key] = None if key in found else name
    return found


@dataclass(frozen=True)
class Vocabulary:
    """A model's names. A continuous variable has no states."""

    variables: Mapping[str, Sequence[str]] = field(default_factory=dict)
    parameters: Mapping[str, Symbol] = field(default_factory=dict)
    factors: tuple[str, ...] = ()
    plate: Plate | None = None
    """That of the observations, where formulas may sum over it."""

    @functools.cached_property
    def variable_index(self) -> Index:
        return Index(self.variables)

    @functools.cached_property
    def parameter_index(self) -> Index:
        return Index(self.parameters)

    def variable(self, word: str) -> Var | None:
        """The variable that a word stands for: `a` for a state of `A`, and `a'` for a second one."""
        stem = word
        while True:
            is_small = stem == stem.lower()
            name = self.variable_index.find_any_case(stem) if is_small else self.variable_index.find(stem)
            if name:
                return Var(name, primes=len(word) - len(stem), lower=is_small and name != name.lower())
            if not stem.endswith("'"):
                return None
            stem = stem[:-1]

    def placeholder(self, name: str, primes: int = 0) -> Var:
        """The variable as a derivation writes it: in lower case, unless that would read as something else."""
        small = name.lower()
        clear = is_word(small) and self.variable(small) == Var(name) and not self.parameter_index.find(small)
        return Var(name, primes, lower=clear and small != name and small not in self.variables[name])
