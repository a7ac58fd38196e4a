"""Between formulas and sympy values. Sizes are checked before anything large is computed."""

import math
from collections.abc import Callable
from fractions import Fraction

import sympy
from sympy import Expr

from symbpgm.exact.integers import digits
from symbpgm.exact.intervals import enclosure, estimate, is_at_most
from symbpgm.exact.numbers import as_by_hand, decimal, fraction, rational, sympy_text
from symbpgm.exact.ring import Ring
from symbpgm.notation import tree
from symbpgm.notation.names import Vocabulary
from symbpgm.notation.plates import Statistic
from symbpgm.notation.scanner import PastLimit
from symbpgm.notation.tree import Node, Number
from symbpgm.support import limits
from symbpgm.support.errors import LimitError, SymbpgmError, TextError
from symbpgm.support.wording import Text, say

_BITS = limits.NUMBER_DIGITS * 10 // 3
_LARGEST_FACTORIAL = 5_000
_CONSTANTS: dict[tree.ConstantName, Expr] = {"e": sympy.E, "pi": sympy.pi, "oo": sympy.oo}
_FUNCTIONS: dict[str, Callable[[Expr], Expr]] = {
    "exp": sympy.exp,
    "log": sympy.log,
    "log2": lambda x: sympy.log(x) / sympy.log(2),
    "log10": lambda x: sympy.log(x) / sympy.log(10),
    "cosh": sympy.cosh,
    "sinh": sympy.sinh,
    "tanh": sympy.tanh,
    "abs": sympy.Abs,
    "erf": sympy.erf,
    "sigmoid": lambda x: 1 / (1 + sympy.exp(-x)),
    "softplus": lambda x: sympy.log(1 + sympy.exp(x)),
}


class NoValue(SymbpgmError):
    """A formula that was read has no real value, or one too large to hold."""

    def __init__(self, reason: Text, past_limit: bool = False) -> None:
        super().__init__(str(reason))
        self.reason, self.past_limit = reason, past_limit

    def at(self, source: str) -> TextError:
        return (PastLimit if self.past_limit else TextError)(self.reason, source, 0)


def to_sympy(node: Node, vocabulary: Vocabulary) -> Expr:
    """The value of an arithmetic formula. A variable becomes the symbol of its name."""

    def value(part: Node) -> Expr:
        if isinstance(part, tree.Parameter):
            return vocabulary.parameters.get(part.name, sympy.Symbol(part.name))
        if isinstance(part, tree.Var):
            return sympy.Symbol(part.name + "'" * part.primes)
        if isinstance(part, tree.NumberOf):
            return sympy.Symbol(part.variable)
        return operate(part, [value(child) for child in part.children()])

    return within_limits(value(node))


def operate(node: Node, parts: list[Expr]) -> Expr:
    """The value of one arithmetic node, given those of its children."""
    match node:
        case Number():
            return rational(node.value)
        case tree.Constant():
            return _CONSTANTS[node.name]
        case tree.Exact():
            return node.value
        case tree.Negative():
            return -parts[0]
    if any(part.has(sympy.oo, -sympy.oo) for part in parts):
        raise NoValue(say("not-real"))
    match node:
        case tree.Add() | tree.Product() | tree.Quotient():
            sizes = [_bits(part) for part in parts]
            if sum(sizes) > 2 * _BITS:
                raise NoValue(say("number-too-large", limit=limits.NUMBER_DIGITS), past_limit=True)
            if isinstance(node, tree.Quotient):
                return parts[0] * _power(parts[1], sympy.S.NegativeOne)
            return sympy.Add(*parts) if isinstance(node, tree.Add) else sympy.Mul(*parts)
        case tree.Power():
            return _power(*parts)
        case tree.OverPlate():
            return _over_plate(node, within_limits(parts[0]))
        case tree.Extreme():
            return sympy.Max(*parts) if node.function == "max" else sympy.Min(*parts)
        case tree.Call(function="sqrt"):
            return _power(parts[0], sympy.S.Half)
        case tree.Call(function="gamma" | "digamma" | "factorial"):
            if any(abs(number) > _LARGEST_FACTORIAL for number in parts[0].atoms(sympy.Rational)):
                raise NoValue(say("number-too-large", limit=limits.NUMBER_DIGITS), past_limit=True)
            return _real(getattr(sympy, node.function)(within_limits(parts[0])))
        case tree.Call() if node.function in _FUNCTIONS:
            if not node.function.startswith(("log", "abs")):
                _require_small_exponent(parts[0])
            return _real(_FUNCTIONS[node.function](within_limits(parts[0])))
    raise NoValue(say("not-arithmetic"))


def _over_plate(node: tree.OverPlate, body: Expr) -> Expr:
    try:
        return node.plate.over(node.operator, body)
    except SymbpgmError as error:
        raise NoValue(say("no-short-form"), past_limit=isinstance(error, LimitError)) from None


def within_limits(value: Expr) -> Expr:
    """The value, once it is known to expand to a bounded number of terms and not to divide by zero."""
    if not value.is_Atom:
        try:
            Ring([value], limits.FORMULA_TERMS).quotient(value)
        except LimitError:
            raise NoValue(say("too-many-terms", limit=limits.FORMULA_TERMS), past_limit=True) from None
        except ZeroDivisionError:
            raise NoValue(say("division-by-zero")) from None
    return value


def _bits(value: Expr) -> int:
    return sum(int(part.p).bit_length() + int(part.q).bit_length() - 1 for part in value.atoms(sympy.Rational))


def _require_small_exponent(exponent: Expr) -> None:
    largest = max((abs(part) for part in exponent.atoms(sympy.Rational)), default=0)
    if exponent.free_symbols:
        large = any(abs(term.as_coeff_Mul()[0]) > limits.EXPONENT for term in sympy.Add.make_args(exponent))
    else:
        large = not is_at_most(exponent, limits.EXPONENT)
    # sympy turns exp(n log a) into the integer a^n at once.
    if large or (exponent.has(sympy.log) and _bits(exponent) * largest > 100 * _BITS):
        raise NoValue(say("exponent-too-large", limit=limits.EXPONENT), past_limit=True)


def _power(base: Expr, exponent: Expr) -> Expr:
    if base == 0 and exponent.is_negative:
        raise NoValue(say("division-by-zero"))
    if exponent != -1:
        _require_small_exponent(within_limits(exponent))
        size = max((abs(part) for part in exponent.atoms(sympy.Rational)), default=1)
        if base == sympy.E or isinstance(base, sympy.exp):
            power_of_e = exponent * base.as_base_exp()[1]
            _require_small_exponent(power_of_e)
            return sympy.exp(power_of_e)
        if not base.is_Rational and size > limits.POWER:
            raise NoValue(say("exponent-too-large", limit=limits.POWER), past_limit=True)
        # A root sets sympy factoring its base, and raising the factors to the root's degree.
        degree = max((part.q for part in exponent.atoms(sympy.Rational)), default=1)
        if _bits(base) * size > _BITS or (degree > 1 and _bits(base) * max(degree, 200) > _BITS):
            raise NoValue(say("number-too-large", limit=limits.NUMBER_DIGITS), past_limit=True)
        within_limits(base)
    return _real(base**exponent)


def _real(value: Expr) -> Expr:
    if value.has(sympy.I, sympy.zoo, sympy.nan):
        raise NoValue(say("not-real"))
    if not value.free_symbols and enclosure(value, bits=2048) is None:
        raise NoValue(say("not-real"))
    return value


def from_sympy(value: Expr, decimals: bool = False) -> Node:
    """A formula for the value, laid out as by hand. With `decimals`, a number that has a decimal is written so.

    >>> from symbpgm.notation.printing import text
    >>> p = sympy.Symbol("p")
    >>> text(from_sympy(-p + sympy.Rational(1, 4), decimals=True))
    '0.25 − p'
    """
    if value.is_Rational:
        return _rational(fraction(value), decimals)
    if isinstance(value, Statistic):
        return tree.OverPlate(value.operator, value.plate, from_sympy(value.body))
    if value.is_Symbol:
        return tree.Parameter(value.name)
    if sympy.EulerGamma in (value, *value.args) or (
        value.is_Add and any(sympy.EulerGamma in each.args for each in value.args)
    ):
        return from_sympy(value.xreplace({sympy.EulerGamma: -sympy.polygamma(0, 1, evaluate=False)}), decimals)
    if isinstance(value, sympy.polygamma) and value.args[0] == 0:
        return tree.Call("digamma", from_sympy(value.args[1], decimals))
    for name, constant in _CONSTANTS.items():
        if value == constant:
            return tree.Call("exp", tree.ONE) if name == "e" else tree.Constant(name)
    if value == -sympy.oo:
        return tree.Negative(tree.Constant("oo"))
    if value.is_Relational:
        sign = {"==": "=", "!=": "≠", ">=": "≥", "<=": "≤"}.get(value.rel_op, value.rel_op)
        return tree.Row((from_sympy(value.lhs, decimals), sign, from_sympy(value.rhs, decimals)))
    if value.is_Add:
        terms = sorted(value.args, key=_term_order)
        first = next((term for term in terms if not _is_negative(term)), terms[0])
        terms.remove(first)
        return tree.Add(tuple(from_sympy(term, decimals) for term in (first, *terms)))
    if _is_negative(value):
        coefficient, rest = value.as_coeff_mul()
        return tree.Negative(_product([-coefficient, *rest], decimals))
    if (logit := _logit(value)) is not None:
        return tree.Call("sigmoid", from_sympy(logit, decimals))
    if value.is_Mul or (value.is_Pow and _is_negative(value.exp)):
        return _product(list(sympy.Mul.make_args(value)), decimals)
    if value.is_Pow:
        base = from_sympy(value.base, decimals)
        return tree.Call("sqrt", base) if value.exp == sympy.S.Half else tree.Power(base, from_sympy(value.exp))
    if isinstance(value, sympy.log) and value.args[0].is_Add and isinstance(value.args[0] - 1, sympy.exp):
        return tree.Call("softplus", from_sympy((value.args[0] - 1).args[0], decimals))
    if isinstance(value, sympy.exp):
        constant, rest = value.args[0].as_coeff_Add()
        if constant and rest and not isinstance(lead := from_sympy(rest, decimals), tree.Negative):
            leading = lead.terms if isinstance(lead, tree.Add) else (lead,)
            return tree.Call("exp", tree.Add((*leading, from_sympy(constant, decimals))))
    if isinstance(value, sympy.Max | sympy.Min):
        return tree.Extreme(type(value).__name__.lower(), tuple(from_sympy(each, decimals) for each in value.args))
    if isinstance(value, sympy.hyper) and (len(value.ap), len(value.bq)) == (2, 1):  # the tail of a beta in symbols
        a, b, c, z = (from_sympy(each, decimals) for each in (*value.ap, *value.bq, value.argument))
        return tree.Apply("hyp2f1", (a, b, c, z))
    if isinstance(value, sympy.Function) and len(value.args) == 1:
        return tree.Call(type(value).__name__.lower(), from_sympy(value.args[0], decimals))
    return tree.Exact(value)


def constant_last(value: Expr, decimals: bool = False) -> Node:
    """As a + 2 and n − 1 are written where they are counts.

    >>> from symbpgm.notation.printing import text
    >>> a, p = sympy.symbols("a p")
    >>> text(constant_last((2 + a) * (1 - p)))
    '(1 − p) (a + 2)'
    """

    def is_constant(node: Node) -> bool:
        return all(isinstance(part, Number | tree.Negative | tree.Quotient) for part in node.walk())

    def reordered(node: Node) -> Node:
        node = tree.mapped(node, reordered)
        if not isinstance(node, tree.Add):
            return node
        terms = sorted(node.terms, key=is_constant)
        return node if isinstance(terms[0], tree.Negative) else tree.Add(tuple(terms))

    return reordered(from_sympy(value, decimals))


def from_matrix(matrix: sympy.Matrix, decimals: bool = False) -> Node:
    """One with a single entry is written as that entry."""
    entries = tuple(from_sympy(entry, decimals) for entry in matrix)
    return entries[0] if len(entries) == 1 else tree.Matrix(entries, matrix.cols)


def over_variables(value: Expr, vocabulary: Vocabulary, decimals: bool = False) -> Node:
    """A formula in which the symbols that are named after discrete variables stand for their states."""
    node = from_sympy(value, decimals)
    for symbol in value.free_symbols:
        if vocabulary.variables.get(symbol.name):
            node = tree.replaced(node, tree.Parameter(symbol.name), tree.Var(symbol.name))
    return node


def approximation(value: Expr, significant: int = 4) -> Node | None:
    """The rounded decimal to put after "≈", or None where there is none or it would be the exact value."""
    close = None if value.free_symbols else estimate(value)
    if close is None or (value.is_Integer and abs(close) < 10**15):
        return None
    node = Number(as_by_hand(abs(close), significant))
    if value.is_Rational and node.value == abs(close):
        return None
    return tree.Negative(node) if close < 0 else node


def _rational(value: Fraction, decimals: bool) -> Node:
    if value < 0:
        return tree.Negative(_rational(-value, decimals))
    if value.denominator == 1:
        return Number(digits(value.numerator))
    if decimals and (text := decimal(value)):
        return Number(text)
    return tree.Quotient(Number(digits(value.numerator)), Number(digits(value.denominator)))


def _is_negative(value: Expr) -> bool:
    coefficient = value.as_coeff_Mul()[0]
    return bool(coefficient.is_Number and coefficient < 0)


def _logit(value: Expr) -> Expr | None:
    """The x of a value that has the form σ(x) = 1 / (1 + exp(−x))."""
    if value.is_Pow and value.exp == -1 and value.base.is_Add and isinstance(value.base - 1, sympy.exp):
        return -(value.base - 1).args[0]
    return None


def _term_order(term: Expr) -> tuple[bool, bool, int | Expr, str, Expr, str]:
    """Constants first, then rising degree, then exponentials by rising exponent."""
    rest = term.as_coeff_Mul()[1]
    factors = (part.as_base_exp() for part in sympy.Mul.make_args(rest))
    exponent = sympy.Add(*(power for base, power in factors if base == sympy.E))
    constant, symbolic = exponent.as_coeff_Add()
    powers = rest.as_powers_dict()
    degree = sum(power for base, power in powers.items() if base.is_Symbol and power.is_Integer)
    has_bracket = rest.has(sympy.Add) and exponent == 0
    return rest != 1, has_bracket, degree, str(symbolic), constant, sympy_text(rest).lower()


def _factor_order(factor: Expr) -> tuple[bool, bool, bool, str]:
    """Powers of symbols and numbers first, and factors that hold a sum last."""
    base, _ = factor.as_base_exp()
    is_compound = not base.is_Atom or factor.has(sympy.exp)
    return isinstance(factor, Statistic), is_compound, factor.has(sympy.Add), sympy_text(factor)


def _in_order(factors: list[Expr]) -> list[Expr]:
    # The key of a long sum is dear, and a lone factor needs none.
    return sorted(factors, key=_factor_order) if len(factors) > 1 else factors


def _with_roots_gathered(coefficient: Fraction, factors: list[Expr]) -> tuple[Fraction, list[Expr]]:
    """sympy has √2/(2 √π √v) where a person writes 1/√(2πv), and √2 √π for √(2π)."""
    half = sympy.S.Half
    whole = next((part for part in factors if part.is_Pow and part.exp == half and part.base.is_Integer), None)
    if whole is None:
        return coefficient, factors
    goes_below = coefficient.denominator % whole.base == 0
    side = -half if goes_below else half
    roots = [part for part in factors if part.is_Pow and part.exp == side and part is not whole]
    joining = [part for part in roots if not part.free_symbols] + [part for part in roots if part.free_symbols][:1]
    if not joining:
        return coefficient, factors
    radicand = sympy.Mul(whole.base, *(part.base for part in joining), evaluate=False)
    others = [part for part in factors if part is not whole and part not in joining]
    return coefficient * int(whole.base if goes_below else 1), [*others, sympy.Pow(radicand, side, evaluate=False)]


def _product(factors: list[Expr], decimals: bool) -> Node:
    coefficient = math.prod((fraction(part) for part in factors if part.is_Rational), start=Fraction(1))
    rest = [part for part in factors if not part.is_Rational]
    coefficient, rest = _with_roots_gathered(coefficient, rest)
    under = [part for part in rest if part.is_Pow and _is_negative(part.exp)]
    above = [from_sympy(part, decimals) for part in _in_order([part for part in rest if part not in under])]
    below = [
        from_sympy(sympy.Pow(part.base, -part.exp, evaluate=part.exp == -1), decimals) for part in _in_order(under)
    ]
    if decimals and not below and coefficient != 1 and (text := decimal(coefficient)):
        return tree.product([Number(text), *above])
    if coefficient.numerator != 1:
        above.insert(0, Number(digits(coefficient.numerator)))
    if coefficient.denominator != 1:
        below.insert(0, Number(digits(coefficient.denominator)))
    return tree.Quotient(tree.product(above), tree.product(below)) if below else tree.product(above)
