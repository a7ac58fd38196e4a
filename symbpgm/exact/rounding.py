"""When a decimal counts as the true value, rounded."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from sympy import Expr

from symbpgm.exact.integers import digits
from symbpgm.exact.intervals import estimate
from symbpgm.exact.numbers import magnitude, number
from symbpgm.support.errors import SymbpgmError

RoundingOutcome = Literal["rounded", "rounding", "too-few-digits", "not-exact"]
_FLOAT_DIGITS = 12
_POLICY = re.compile(
    r"(?P<count>\d{1,2}) (?P<kind>decimal|significant)(?:s| places?| digits?| figures?)?(?P<truncated>,? truncated)?"
    r"|tolerance (?P<tolerance>\S+?) ?(?P<percent>%?)"
)


@dataclass(frozen=True)
class Decimal:
    """count / 10^places, as a student showed it."""

    count: int
    places: int
    is_cut: bool = False
    """Whether dots say that its digits go on."""

    @property
    def as_repeating(self) -> Fraction | None:
        """
        >>> Decimal(1666, 4, is_cut=True).as_repeating
        Fraction(1, 6)
        """
        decimals = digits(self.count).zfill(self.places)[-self.places :] if self.is_cut and 0 < self.places < 60 else ""
        for length in range(1, len(decimals) // 2 + 1):
            period = decimals[-length:]
            if decimals.endswith(period * (3 if length == 1 else 2)):
                return self.value + self.unit * Fraction(int(period), 10**length - 1)
        return None

    @property
    def value(self) -> Fraction:
        return self.count * self.unit

    @property
    def unit(self) -> Fraction:
        return 1 / Fraction(10) ** self.places

    @property
    def significant(self) -> int:
        return len(digits(abs(self.count))) if self.count else 0


@dataclass(frozen=True)
class Rounding:
    kind: Literal["default", "exact", "decimal", "significant", "absolute", "relative"] = "default"
    amount: Fraction = Fraction(0)
    truncated: bool = False

    @staticmethod
    def read(text: object) -> "Rounding":
        text = " ".join(str(text or "default").lower().split())
        if text == "default":
            return Rounding("default")
        if text == "exact":
            return Rounding("exact")
        if found := _POLICY.fullmatch(text):
            truncated = bool(found["truncated"])
            if found["kind"] == "decimal":
                return Rounding("decimal", Fraction(found["count"]), truncated)
            if found["kind"] == "significant" and int(found["count"]) > 0:
                return Rounding("significant", Fraction(found["count"]), truncated)
            size = number(found["tolerance"]) if found["tolerance"] else None
            if size is not None and size >= 0:
                return Rounding("relative", size / 100) if found["percent"] else Rounding("absolute", size)
        raise SymbpgmError(
            f"the rounding rule '{text}' is unknown. Write exact, 3 decimals, 3 significant digits, "
            "3 decimals truncated, tolerance 0.001 or tolerance 1%."
        )

    def tolerates(self, given: Expr, true: Expr) -> bool:
        if self.kind not in ("absolute", "relative") or given.free_symbols or true.free_symbols:
            return False
        given_number = estimate(given)
        true_number = estimate(true)
        if given_number is None or true_number is None:
            return False
        allowed = self.amount * abs(true_number) if self.kind == "relative" else self.amount
        return abs(given_number - true_number) <= allowed

    def judge(self, shown: Decimal, value: Expr) -> RoundingOutcome | None:
        """How a decimal stands to a value that it does not equal. None means that it is simply another number.

        >>> from sympy import Rational
        >>> [Rounding().judge(Decimal(count, places=2), Rational(2, 3)) for count in (67, 66, 50)]
        ['rounded', 'rounding', None]
        """
        true = None if value.free_symbols else estimate(value, bits=128 + shown.count.bit_length())
        if not true:
            return None
        error = abs(shown.value - true)
        # A value halfway may go either way, as courses teach both rules.
        is_nearest = error <= shown.unit / 2
        is_nearest |= shown.is_cut and 0 <= abs(true) - abs(shown.value) < shown.unit and true * shown.count > 0
        # The last digits of a float are noise.
        asks_for_them = self.kind in ("decimal", "significant") and self.amount > _FLOAT_DIGITS
        if shown.significant > _FLOAT_DIGITS and not asks_for_them:
            is_nearest |= error <= Fraction(10) ** (magnitude(true) + 1 - _FLOAT_DIGITS) / 2
        if self.kind in ("decimal", "significant"):
            places = self._places_asked(true)
            unit = 1 / Fraction(10) ** places
            if self.truncated and shown.value == int(true / unit) * unit:
                return "rounded"
            is_close_enough = error <= unit / 2 and not self.truncated
            if is_nearest and (shown.places > places or is_close_enough):
                return "rounded"
        elif self.kind in ("default", "exact"):
            has_two_digits = shown.count != 0 and max(shown.places, shown.significant) >= 2
            if is_nearest and has_two_digits:
                return "rounded" if self.kind == "default" else "not-exact"

        # A bare 0 or 1 for a probability is another answer, and no rounding of the true one.
        looks_rounded = shown.places > 0 or shown.significant > 1 or abs(true) > 1
        if is_nearest and looks_rounded:
            if self.kind == "exact":
                return "not-exact"
            if self.truncated:
                return "rounding"
            return "too-few-digits"
        return "rounding" if _is_rounded_wrongly(shown, true) else None

    def _places_asked(self, true: Fraction) -> int:
        if self.kind == "significant":
            return int(self.amount) - (magnitude(true) + 1)
        return int(self.amount)


def _is_rounded_wrongly(shown: Decimal, true: Fraction) -> bool:
    """Whether the last digit is one off. Where it is the only digit, it must come from cutting the rest off."""
    if shown.count == 0 or shown.places <= 0:
        return False
    error = abs(shown.value - true)
    if shown.significant >= 2:
        return error <= shown.unit * Fraction(3, 2)
    return error <= shown.unit and abs(shown.value) < abs(true)
