"""A model: variables, and the factors or the graph over them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from types import MappingProxyType
from typing import ClassVar, Literal, TypeVar

from sympy import Expr, Symbol

from symbpgm.exact.domain import Domain
from symbpgm.exact.intervals import sign_at
from symbpgm.model.cells import FormulaCells
from symbpgm.model.conditionals import Conditional, FamilyConditional
from symbpgm.model.entries import read_entry
from symbpgm.model.everyday import Meaning
from symbpgm.model.factor import Expert, Factor, JointFactor
from symbpgm.model.family_reader import require_valid
from symbpgm.model.parametrizing import parametrized
from symbpgm.notation.names import Vocabulary, Words
from symbpgm.notation.printing import text
from symbpgm.notation.values import from_sympy
from symbpgm.support.errors import SymbpgmError, unknown
from symbpgm.support.notebooks import ShownInNotebooks
from symbpgm.support.values import Immutable

Kind = Literal["bayesian", "markov", "energy", "joint"]
M = TypeVar("M", bound="Model")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(Immutable, ShownInNotebooks):
    """A probabilistic model, or only its graph. Make one with `load`, `loads` or `build`.

    `kind`, `title`, `variables`, `parameters`, `factors`, `edges`, `latent`, `subs` and `parametrize` are public.
    """

    variables: Mapping[str, Words]
    factors: tuple[Factor, ...] = ()
    domain: Domain = field(default_factory=Domain)
    supports: Mapping[str, tuple[Expr, Expr]] = field(default_factory=dict)
    """The range of each variable that has no list of states."""
    spaces: Mapping[str, str] = field(default_factory=dict)
    """Those of them that are no real numbers, but "natural" or "simplex(k)"."""
    plates: Mapping[str, str] = field(default_factory=dict)
    """The size of each plate, as a number or a name, by its index."""
    latent: Words = ()
    title: str = ""
    positions: Mapping[str, tuple[Fraction, Fraction]] = field(default_factory=dict)
    words: Mapping[Meaning, Words] = field(default_factory=dict)
    """What a student may call each variable or state."""
    decimals: bool = False
    """Whether the author wrote decimals, so that derivations do too."""

    kind: ClassVar[Kind]
    directed: ClassVar[bool] = False
    normalized: ClassVar[bool] = False
    """Whether the product of the factors is the joint distribution as it stands."""

    def __post_init__(self) -> None:
        self._read_only("variables", "supports", "spaces", "plates", "positions", "words")

    @cached_property
    def has_numbers(self) -> bool:
        return all(factor.has_numbers for factor in self.factors)

    @cached_property
    def parameters(self) -> Mapping[str, Symbol]:
        """The sympy symbol of each parameter."""
        return MappingProxyType({symbol.name: symbol for symbol in self.domain.kinds})

    @cached_property
    def conditionals(self) -> Mapping[str, Factor]:
        return MappingProxyType({factor.child: factor for factor in self.factors if factor.child})

    @cached_property
    def edges(self) -> tuple[tuple[str, str], ...]:
        """(parent, child) pairs, or in an undirected model the pairs that share a factor."""
        return self._as_edges(pair for factor in self.factors for pair in combinations(factor.scope, 2))

    def _as_edges(self, pairs: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
        return tuple(dict.fromkeys((a, b) if self.rank[a] < self.rank[b] else (b, a) for a, b in pairs))

    @cached_property
    def rank(self) -> Mapping[str, int]:
        """The place of each variable in the order of declaration, which breaks every tie."""
        return {name: index for index, name in enumerate(self.variables)}

    @cached_property
    def sizes(self) -> Mapping[str, int]:
        return {name: len(states) for name, states in self.variables.items()}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        named = tuple(factor.name for factor in self.factors if not isinstance(factor, Conditional | JointFactor))
        return Vocabulary(self.variables, self.parameters, named)

    @cached_property
    def visible(self) -> tuple[str, ...]:
        latent = set(self.latent)
        return tuple(name for name in self.variables if name not in latent)

    def plate_of(self, name: str) -> str | None:
        """The index of the plate that a variable lies in."""
        return next((index for index in self.plates if name.endswith(f"_{index}")), None)

    @property
    def template(self) -> str:
        """ "plates" or "kalman" where a variable stands for any number of them, so that few questions apply."""
        return "plates" if self.plates else ""

    def with_factors(self, factors: Iterable[Factor]) -> "Model":
        """The same kind of model with other factors."""
        return replace(self, factors=tuple(factors))

    def recast(self, kind: type[M], factors: Iterable[Factor]) -> M:
        """Another kind of model on the same variables and parameters."""
        shared = {each.name: getattr(self, each.name) for each in fields(Model)}
        return kind(**{**shared, "factors": tuple(factors)})

    def subs(self, values: Mapping[str | Symbol, object]) -> "Model":
        """The model with values in place of some parameters: `model.subs({"epsilon": "1/100"})`."""
        point: dict[Symbol, Expr] = {}
        notation: set[str] = set()
        for key, given in values.items():
            name = self.vocabulary.parameter_index.find(str(key))
            if name is None:
                raise SymbpgmError(unknown("parameter", str(key), self.parameters))
            entry = read_entry(given, self.vocabulary)
            symbol = self.parameters[name]
            value = entry.value
            notation |= entry.notation
            if not value.free_symbols and not self.domain.admits(symbol, value):
                kind = self.domain.kind(symbol)
                raise SymbpgmError(f"{name} is declared as '{kind}', so it cannot be {text(from_sympy(value))}.")
            point[symbol] = value
        used = {symbol for value in point.values() for symbol in value.free_symbols}
        kinds = {symbol: kind for symbol, kind in self.domain.kinds.items() if symbol in used or symbol not in point}
        bounds = [bound.xreplace(point) for bound in self.domain.constraints]
        domain = Domain(kinds, tuple(bound for bound in bounds if bound.free_symbols))
        return replace(self, domain=domain, decimals=self.decimals or notation == {"decimals"}).at(point)

    def at(self, point: Mapping[Symbol, Expr]) -> "Model":
        """With these values put into all that the model holds."""
        factors = tuple(_substituted(factor, point) for factor in self.factors)
        for factor in factors:
            for member in factor.members if isinstance(factor, FamilyConditional) else ():
                require_valid(member, self.domain.with_variables(self.supports))
        return replace(self, factors=factors)

    def parametrize(self, entries: Mapping[str | Symbol, str]) -> "Model":
        """The model with new parameters in place of some entries: `model.parametrize({"p": "P(J=t | A=f)"})`.

        The other entries of such a row keep their proportions, and the row still sums to 1.
        """
        factors, domain = parametrized(self.factors, self.domain, self.vocabulary, entries)
        return replace(self.with_factors(factors), domain=domain)

    def __repr__(self) -> str:
        return f"<{self.kind} model {self.title!r} of {len(self.variables)} variables>".replace(" ''", "")


def _substituted(factor: Factor, point: Mapping[Symbol, Expr]) -> Factor:
    if not factor.has_numbers:
        return factor
    if isinstance(factor, FamilyConditional):
        return factor.mapped(lambda value: value.xreplace(point))
    written = factor.as_written.entries
    if written.denominator is not None and not isinstance(written, FormulaCells):
        return factor
    changed = factor.mapped(lambda value: value.xreplace(point))
    may_be_negative = isinstance(factor, Expert)
    for value in changed.as_written.entries.values():
        if value.free_symbols:
            continue
        is_allowed = value.is_real and (may_be_negative or sign_at(value) != -1)
        if not is_allowed:
            raise SymbpgmError(f"these values make an entry of {factor!r} negative or undefined: {value}.")
    return changed
