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
_POLICY = re.compile(
    r"(\d{1,2}) (decimal|significant)(?:s| places?| digits?| figures?)?(,? truncated)?|tolerance (\S+?) ?(%?)"
)


@dataclass(frozen=True)
class Decimal:
    """count / 10^places, as a student showed it."""

    count: int
    places: int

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
        if text in ("default", "exact"):
            return Rounding("exact" if text == "exact" else "default")
        found = _POLICY.fullmatch(text)
        if found and found[1] and (int(found[1]) or found[2] == "decimal"):
            return Rounding("decimal" if found[2] == "decimal" else "significant", Fraction(found[1]), bool(found[3]))
        if found and found[4] and (size := number(found[4])) is not None and size >= 0:
            return Rounding("relative", size / 100) if found[5] else Rounding("absolute", size)
        raise SymbpgmError(
            f"the rounding rule '{text}' is unknown. Write exact, 3 decimals, 3 significant digits, "
            "3 decimals truncated, tolerance 0.001 or tolerance 1%."
        )

    def tolerates(self, given: Expr, true: Expr) -> bool:
        if self.kind not in ("absolute", "relative") or given.free_symbols or true.free_symbols:
            return False
        a, b = estimate(given), estimate(true)
        return (
            a is not None and b is not None and abs(a - b) <= self.amount * (abs(b) if self.kind == "relative" else 1)
        )

    def judge(self, shown: Decimal, value: Expr) -> RoundingOutcome | None:
        """How a decimal stands to a value that it does not equal. None means that it is simply another number."""
        true = None if value.free_symbols else estimate(value, bits=128 + shown.count.bit_length())
        if not true:
            return None
        error = abs(shown.value - true)
        # A value halfway may go either way, as courses teach both rules.
        right = error <= shown.unit / 2
        if self.kind in ("decimal", "significant"):
            places = int(self.amount) - (magnitude(true) + 1 if self.kind == "significant" else 0)
            unit = 1 / Fraction(10) ** places
            if self.truncated and shown.value == int(true / unit) * unit:
                return "rounded"
            if right and (shown.places > places or (error <= unit / 2 and not self.truncated)):
                return "rounded"
        elif right and shown.count and max(shown.places, shown.significant) >= 2 and self.kind in ("default", "exact"):
            return "rounded" if self.kind == "default" else "not-exact"
        if right and (shown.places > 0 or shown.significant > 1 or abs(true) > 1):
            return "not-exact" if self.kind == "exact" else "rounding" if self.truncated else "too-few-digits"
        near = error <= shown.unit * (Fraction(3, 2) if shown.significant >= 2 else abs(shown.value) < abs(true))
        return "rounding" if near and shown.count and shown.places > 0 else None
