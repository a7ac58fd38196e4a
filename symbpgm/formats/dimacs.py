"""DIMACS CNF with the weight dialects of the counting competitions, Cachet and miniC2D, and typed formulas."""

import re
import warnings
from fractions import Fraction

from symbpgm.exact.numbers import decimal, number, rational, sympy_text
from symbpgm.model.builder import formula_model
from symbpgm.model.cnf import Cnf
from symbpgm.model.kinds import BooleanFormula
from symbpgm.model.located import at, placed
from symbpgm.model.model import Model
from symbpgm.notation.scanner import Scanner
from symbpgm.support.errors import LimitError, SymbpgmError, SymbpgmWarning, clipped
from symbpgm.support.wording import say

MOST_VARIABLES, MOST_LITERALS = 200_000, 2_000_000
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")
_HEADER = re.compile(r"p (p?w?p?cnf) ([0-9]{1,18}) ([0-9]{1,18})( [0-9]+)?")


def read(text: str, source: str, strict: bool) -> Model:
    lines = []
    for index, line in enumerate(text.splitlines(), 1):
        # SATLIB's files end in a line with % and then one with 0, which is no empty clause.
        if line.lstrip().startswith("%"):
            break
        if words := line.split():
            lines.append((f"{source}:{index}", words))
    place, header = next(
        ((place, words) for place, words in lines if not words[0].startswith("c")), (f"{source}:1", [])
    )
    found = _HEADER.fullmatch(" ".join(header))
    with at(placed(place)):
        if not found:
            raise SymbpgmError("the header is missing. It comes before the clauses, as in 'p cnf 20 91'.")
        if int(found[2]) > MOST_VARIABLES or sum(len(words) for _, words in lines) > MOST_LITERALS:
            raise LimitError(f"a formula may have at most {MOST_VARIABLES:,} variables and {MOST_LITERALS:,} literals.")
        if found[1] == "wcnf" and (found[4] or not any(words[0] == "w" for _, words in lines)):
            raise SymbpgmError(
                "this looks like MaxSAT, with a weight on each clause. Only weights on literals are read."
            )
    formula = _Formula(int(found[2]))
    for where, words in lines:
        try:
            if where != place:
                formula.read(words)
        except SymbpgmError:
            with at(placed(where)):
                raise
    with at(placed(source)):
        cnf = formula.finished()
    if len(cnf.clauses) != int(found[3]):
        warnings.warn(
            f"{place}: the header says {found[3]} clauses, but there are {len(cnf.clauses)}.",
            SymbpgmWarning,
            stacklevel=3,
        )
    return formula_model(cnf)


class _Formula:
    def __init__(self, size: int) -> None:
        self.size = size
        self.clauses: list[list[int]] = [[]]
        self.weights: dict[int, Fraction] = {}
        self.shown: list[int] | None = None
        self.dialect = ""

    def read(self, words: list[str]) -> None:
        if words[:3] == ["c", "p", "weight"]:
            self._weigh(words[3:], "competition")
        elif words[:3] == ["c", "p", "show"] or words[0] == "vp" or (words[:2] == ["c", "ind"] and words[-1] == "0"):
            listed = words[{"vp": 1}.get(words[0], 2 if words[1:2] == ["ind"] else 3) :]
            self.shown = [*(self.shown or ()), *(abs(literal) for literal in map(self._literal, listed) if literal)]
        elif words[:2] == ["c", "weights"] and words[2:] and all(number(word) is not None for word in words[2:]):
            if len(words) - 2 != 2 * self.size:
                raise SymbpgmError(
                    f"'c weights' has {len(words) - 2} numbers, but needs two for each of {self.size} variables."
                )
            for index, word in enumerate(words[2:]):
                self._weigh([str((index // 2 + 1) * (-1) ** index), word], "miniC2D")
        elif words[0] == "w":
            self._weigh(words[1:], "Cachet" if len(words) == 3 else "2020")
        elif not words[0].startswith("c"):
            for literal in map(self._literal, words):
                self.clauses[-1].append(literal) if literal else self.clauses.append([])

    def _literal(self, word: str) -> int:
        if not _INTEGER.fullmatch(word):
            raise SymbpgmError(f"'{clipped(word)}' is not a literal. A clause is whole numbers that end in 0.")
        if abs(int(word)) > self.size:
            raise SymbpgmError(f"the literal {word} is out of range: the header declares {self.size} variables.")
        return int(word)

    def _weigh(self, words: list[str], dialect: str) -> None:
        weight = number(words[1]) if len(words) >= 2 and words[2:] in ([], ["0"]) and len(words[1]) < 1000 else None
        literal = self._literal(words[0]) if weight is not None else 0
        if weight is None or not literal:
            raise SymbpgmError("a weight line has a literal and then a number.")
        if (weight < 0 and (dialect, weight) != ("Cachet", Fraction(-1))) or literal in self.weights:
            raise SymbpgmError(f"the weight of {literal} is {'repeated' if literal in self.weights else 'negative'}.")
        # Cachet weighs variables only, so a negative literal shows a 2020 file that leaves out the final 0.
        self.dialect = "2020" if dialect == "Cachet" and (literal < 0 or self.dialect == "2020") else dialect
        self.weights[literal] = weight

    def finished(self) -> Cnf:
        weights = self.weights
        if self.dialect == "Cachet":
            chances = {variable: weights.get(variable, Fraction(1, 2)) for variable in range(1, self.size + 1)}
            weights = {sign * v: p if sign > 0 else 1 - p for v, p in chances.items() if p != -1 for sign in (1, -1)}
        if any(weight < 0 for weight in weights.values()):
            raise SymbpgmError("a weight is negative, or in Cachet's dialect above 1.")
        if self.dialect == "competition" and (lone := [literal for literal in weights if -literal not in weights]):
            raise SymbpgmError(
                f"{lone[0]} has a weight and {-lone[0]} has none, which counters read differently. Give both."
            )
        clauses = tuple(map(tuple, self.clauses if self.clauses[-1] else self.clauses[:-1]))
        shown = None if self.shown is None else tuple(sorted(set(self.shown)))
        return Cnf(tuple(f"x{i}" for i in range(1, self.size + 1)), clauses, weights, shown)


def read_typed(text: str, source: str, strict: bool) -> Model:
    scanner = Scanner(text)

    def literal() -> tuple[str, int]:
        sign = 1
        while scanner.take("~", "¬", "!", "-", "not"):
            sign = -sign
        return scanner.word() or scanner.expected(say("a-literal")), sign

    def clause() -> list[tuple[str, int]]:
        bracket = scanner.take("(")
        literals = [] if bracket and scanner.peek(")") else scanner.separated(literal, "||", "|", "∨", "or", "OR")
        bare.append(not bracket and len(literals) > 1)
        return literals if not bracket or scanner.take(")") else scanner.fail(say("not-cnf"))

    bare: list[bool] = []
    clauses = scanner.separated(clause, "&&", "&", "∧", "and", "AND")
    if any(bare) and len(clauses) > 1:
        scanner.fail(say("not-cnf"), 0)
    scanner.finish()
    names = sorted(
        {name for each in clauses for name, _ in each}, key=lambda name: (name.rstrip("0123456789"), len(name), name)
    )
    index = {name: i for i, name in enumerate(names, 1)}
    return formula_model(Cnf(tuple(names), tuple(tuple(sign * index[name] for name, sign in each) for each in clauses)))


def write(model: Model) -> str:
    if not isinstance(model, BooleanFormula):
        raise SymbpgmError("only a formula can be written as DIMACS. The question 'to_cnf' encodes a model as one.")
    cnf = model.cnf
    lines = [
        f"p cnf {len(cnf.names)} {len(cnf.clauses)}",
        f"c t {'p' * (cnf.shown is not None)}{'w' * bool(cnf.weights)}mc",
    ]
    lines += [f"c variable {i} is {name!r}" for i, name in enumerate(cnf.names, 1) if name != f"x{i}"]
    for variable in sorted({abs(literal) for literal in cnf.weights}):
        weights = ((literal, cnf.weight(literal)) for literal in (variable, -variable))
        lines += [f"c p weight {literal} {decimal(w) or sympy_text(rational(w))} 0" for literal, w in weights]
    lines += [] if cnf.shown is None else [" ".join(map(str, ["c p show", *cnf.shown, 0]))]
    return "\n".join([*lines, *(" ".join(map(str, [*clause, 0])) for clause in cnf.clauses), ""])
