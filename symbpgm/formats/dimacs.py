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

MOST_VARIABLES = 200_000
MOST_LITERALS = 2_000_000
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
    not_comments = ((place, words) for place, words in lines if not words[0].startswith("c"))
    place, header = next(not_comments, (f"{source}:1", []))
    found = _HEADER.fullmatch(" ".join(header))
    with at(placed(place)):
        if header[:2] == ["p", "cnf+"]:
            raise SymbpgmError("this is CNF+, with cardinality constraints. Encode those as clauses first.")
        if not found and (source.lower().endswith(".wcnf") or any(words[0] == "h" for _, words in lines)):
            raise SymbpgmError("this looks like MaxSAT with no header. Only weights on literals are read.")
        if not found:
            raise SymbpgmError("the header is missing. It comes before the clauses, as in 'p cnf 20 91'.")
        kind, variable_count, clause_count, top_weight = found.groups()
        if int(variable_count) > MOST_VARIABLES or sum(len(words) for _, words in lines) > MOST_LITERALS:
            raise LimitError(f"a formula may have at most {MOST_VARIABLES:,} variables and {MOST_LITERALS:,} literals.")
        weighs_literals = any(words[0] == "w" for _, words in lines)
        if kind == "wcnf" and (top_weight or not weighs_literals):
            raise SymbpgmError(
                "this looks like MaxSAT, with a weight on each clause. Only weights on literals are read."
            )
    formula = _Formula(int(variable_count))
    for where, words in lines:
        try:
            if where != place:
                formula.read(words)
        except SymbpgmError:
            with at(placed(where)):
                raise
    with at(placed(source)):
        cnf = formula.finished()
    if len(cnf.clauses) != int(clause_count):
        warnings.warn(
            f"{place}: the header says {clause_count} clauses, but there are {len(cnf.clauses)}.",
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
        elif words[:3] == ["c", "p", "show"]:
            self._show(words[3:])
        elif words[:2] == ["c", "ind"] and words[-1] == "0":
            self._show(words[2:])
        elif words[0] == "vp":
            self._show(words[1:])
        elif words[:2] == ["c", "weights"] and words[2:] and all(number(word) is not None for word in words[2:]):
            self._weigh_all(words[2:])
        elif words[0] == "w":
            self._weigh(words[1:], "Cachet" if len(words) == 3 else "2020")
        elif not words[0].startswith("c"):
            for literal in map(self._literal, words):
                if literal == 0:
                    self.clauses.append([])
                else:
                    self.clauses[-1].append(literal)

    def _show(self, words: list[str]) -> None:
        if self.shown is None:
            self.shown = []
        self.shown += [abs(literal) for literal in map(self._literal, words) if literal != 0]

    def _weigh_all(self, words: list[str]) -> None:
        """miniC2D gives every weight on one line, for the literals 1, -1, 2, -2 and so on."""
        if len(words) != 2 * self.size:
            raise SymbpgmError(
                f"'c weights' has {len(words)} numbers, but needs two for each of {self.size} variables."
            )
        for variable, (if_true, if_false) in enumerate(zip(words[::2], words[1::2], strict=True), 1):
            self._weigh([str(variable), if_true], "miniC2D")
            self._weigh([str(-variable), if_false], "miniC2D")

    def _literal(self, word: str) -> int:
        if not _INTEGER.fullmatch(word):
            raise SymbpgmError(f"'{clipped(word)}' is not a literal. A clause is whole numbers that end in 0.")
        if abs(int(word)) > self.size:
            raise SymbpgmError(f"the literal {word} is out of range: the header declares {self.size} variables.")
        return int(word)

    def _weigh(self, words: list[str], dialect: str) -> None:
        is_pair = len(words) >= 2 and words[2:] in ([], ["0"])
        weight = number(words[1]) if is_pair and len(words[1]) < 1000 else None
        literal = self._literal(words[0]) if weight is not None else 0
        if weight is None or not literal:
            raise SymbpgmError("a weight line has a literal and then a number.")
        if literal in self.weights:
            raise SymbpgmError(f"the weight of {literal} is repeated.")
        means_unweighted = dialect == "Cachet" and weight == -1
        if weight < 0 and not means_unweighted:
            raise SymbpgmError(f"the weight of {literal} is negative.")
        # Cachet weighs variables only, so a negative literal shows a 2020 file that leaves out the final 0.
        if dialect == "Cachet" and (literal < 0 or self.dialect == "2020"):
            dialect = "2020"
        self.dialect = dialect
        self.weights[literal] = weight

    def _cachet_weights(self) -> dict[int, Fraction]:
        """Cachet gives the probability that a variable is true: 1/2 by default, and -1 for no weight at all."""
        weights = {}
        for variable in range(1, self.size + 1):
            p = self.weights.get(variable, Fraction(1, 2))
            if p != -1:
                weights[variable] = p
                weights[-variable] = 1 - p
        return weights

    def finished(self) -> Cnf:
        weights = self._cachet_weights() if self.dialect == "Cachet" else self.weights
        if any(weight < 0 for weight in weights.values()):
            raise SymbpgmError("a weight is negative, or in Cachet's dialect above 1.")
        lone = [literal for literal in weights if -literal not in weights]
        if self.dialect == "competition" and lone:
            raise SymbpgmError(
                f"{lone[0]} has a weight and {-lone[0]} has none, which counters read differently. Give both."
            )
        clauses = tuple(map(tuple, self.clauses if self.clauses[-1] else self.clauses[:-1]))
        shown = None if self.shown is None else tuple(sorted(set(self.shown)))
        return Cnf(tuple(f"x{i}" for i in range(1, self.size + 1)), clauses, weights, shown)


def read_typed(text: str, source: str, strict: bool) -> Model:
    """A formula in CNF as it is written by hand.

    >>> read_typed("(a | ~b) & (b | c)", "<text>", strict=False).cnf.clauses
    ((1, -2), (2, 3))
    """
    scanner = Scanner(text)
    bare_disjunctions = []

    def literal() -> tuple[str, int]:
        sign = 1
        while scanner.take("~", "¬", "!", "-", "not"):
            sign = -sign
        return scanner.word() or scanner.expected(say("a-literal")), sign

    def clause() -> list[tuple[str, int]]:
        bracket = scanner.take("(")
        literals = [] if bracket and scanner.peek(")") else scanner.separated(literal, "||", "|", "∨", "or", "OR")
        if bracket and not scanner.take(")"):
            scanner.fail(say("not-cnf"))
        if not bracket and len(literals) > 1:
            bare_disjunctions.append(literals)
        return literals

    clauses = scanner.separated(clause, "&&", "&", "∧", "and", "AND")
    if bare_disjunctions and len(clauses) > 1:
        scanner.fail(say("not-cnf"), 0)
    scanner.finish()
    names = sorted({name for each in clauses for name, _ in each}, key=_counting_order)
    index = {name: i for i, name in enumerate(names, 1)}
    numbered = tuple(tuple(sign * index[name] for name, sign in each) for each in clauses)
    return formula_model(Cnf(tuple(names), numbered))


def _counting_order(name: str) -> tuple[str, int, str]:
    """x2 comes before x10."""
    return name.rstrip("0123456789"), len(name), name


def write(model: Model) -> str:
    if not isinstance(model, BooleanFormula):
        raise SymbpgmError("only a formula can be written as DIMACS. The question 'to_cnf' encodes a model as one.")
    cnf = model.cnf
    projected = "" if cnf.shown is None else "p"
    weighted = "w" if cnf.weights else ""
    lines = [f"p cnf {len(cnf.names)} {len(cnf.clauses)}", f"c t {projected}{weighted}mc"]
    lines += [f"c variable {i} is {name!r}" for i, name in enumerate(cnf.names, 1) if name != f"x{i}"]
    for variable in sorted({abs(literal) for literal in cnf.weights}):
        for literal in (variable, -variable):
            weight = cnf.weight(literal)
            written = decimal(weight) or sympy_text(rational(weight))
            lines.append(f"c p weight {literal} {written} 0")
    if cnf.shown is not None:
        lines.append(" ".join(map(str, ["c p show", *cnf.shown, 0])))
    lines += [" ".join(map(str, [*clause, 0])) for clause in cnf.clauses]
    return "\n".join(lines) + "\n"
