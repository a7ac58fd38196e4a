"""How much symbpgm will read and compute before it refuses."""

from dataclasses import dataclass, fields

from symbpgm.support.errors import LimitError, SymbpgmError

TEXT_LENGTH = 100_000
NESTING = 50
STATES = 100_000
ALL_STATES = 2_000_000
ALL_CELLS = 20_000_000
TABLE_CELLS = 10_000_000
NUMBER_DIGITS = 50_000
POWER = 1_000
EXPONENT = 100_000
FORMULA_TERMS = 10_000
ANSWER_ROWS = 100_000
STEPS = 100_000
WEIGHTS = 10_000


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The limits that can be raised: `Limits(cells=10**9)` in Python, `--limit cells=1e9` on the command line."""

    cells: int = 50_000_000
    digits: int = 3_000_000_000
    terms: int = 5_000_000
    file_bytes: int = 100_000_000
    cubes: int = 50_000
    conflicts: int = 2_000_000
    rejections: int = 5_000_000
    seconds: int = 30

    def __post_init__(self) -> None:
        for limit in fields(self):
            value = getattr(self, limit.name)
            if not isinstance(value, int) or value < 1:
                raise SymbpgmError(f"the limit on {limit.name} must be a positive whole number, not {value!r}.")

    def require(self, name: str, needed: int, what: str) -> None:
        """Refuse work that needs more than the limit called `name`. `what` has a `{}` for the amount."""
        allowed = getattr(self, name)
        if needed > allowed:
            raise LimitError(
                f"{what.replace('{}', amount(needed))}, and the limit is {amount(allowed)}. "
                f"Raise it with --limit {name}=N, or limits=Limits({name}=N) in Python."
            )


def amount(count: int) -> str:
    return f"{count:,}" if count < 10**15 else f"about 10^{(count.bit_length() * 30103) // 100_000}"


DEFAULT = Limits()
