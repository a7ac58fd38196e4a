"""Lines that give a formula for the likelihood, the posterior or a derivative. Each is right up to its constant."""

import contextlib
import itertools
from collections.abc import Iterator, Mapping

import sympy
from sympy import Expr, Symbol

from symbpgm.answers.value import decimal_of
from symbpgm.marking.checked import UNCHECKABLE, Checked
from symbpgm.marking.symbolic_work import is_constant, unknowns_of
from symbpgm.marking.work import Work
from symbpgm.model.families import FAMILIES, Member
from symbpgm.notation import tree
from symbpgm.notation.plates import logarithm
from symbpgm.notation.printing import text
from symbpgm.notation.tree import Node
from symbpgm.reading.chains import EQUALITIES
from symbpgm.reading.pieces import says_little
from symbpgm.reading.shorthand import NamedMember
from symbpgm.reading.symbolic import Kind, Term
from symbpgm.support.wording import say

Functions = Mapping[str, Expr]
_KINDS: dict[str, Kind] = {"likelihood": "likelihood", "似然": "likelihood", "似然函数": "likelihood"}
_KINDS |= {"posterior": "posterior", "后验": "posterior", "后验分布": "posterior"}


def mark_named_functions(work: Work, functions: Functions) -> None:
    """Only the first that is wrong is marked so, since the later ones carry its mistake."""
    for checked in work.checked if functions else ():
        sides = checked.chain.sides
        is_asserted = checked.chain.clause.polarity == "asserted" and all(
            each.relation in ("", *EQUALITIES) for each in sides
        )
        head = checked.head if isinstance(checked.head, Term) else _named_in_words(checked)
        if not is_asserted or head is None or head.kind in ("other", "evidence"):
            continue
        first = 1 if head is checked.head else 0
        for place in range(first, min([*checked.entries, len(sides) - 1]) + 1):
            with contextlib.suppress(*UNCHECKABLE):
                if (holds := _holds(head, checked, place, functions, work)) is None:
                    continue
                mark = work.marks[sides[place].segment.line]
                mark.add("right")
                mark.steps.append(holds)
                if not holds:
                    mark.add("unknown" if _is_rounded(sides[place].formula) else "wrong", say(f"not-the-{head.kind}"))
                    return


def _named_in_words(checked: Checked) -> Term | None:
    """As in "the likelihood is θ²(1 − θ)". A label with any other word, such as "log", is not held to it."""
    telling = [piece for piece in checked.chain.label if not says_little(piece)]
    kinds = [_KINDS.get(piece.text.lower()) for piece in telling]
    is_only_its_variable = checked.is_lone and isinstance(checked.head, tree.Parameter)  # "x 的后验是 …"
    goes_on_in_words = any(not says_little(piece) for piece in checked.chain.after[:1])
    if len(kinds) != 1 or kinds[0] is None or goes_on_in_words or is_only_its_variable:
        return None
    return Term(kinds[0], kind=kinds[0])


def _log_of_a_member(formula: Node, work: Work) -> Expr | None:
    """That of the density of Beta(6, 4), where there is one unknown."""
    unknowns = unknowns_of(work.links)
    if not isinstance(formula, NamedMember) or formula.family != "beta" or len(unknowns) != 1:
        return None
    parameters = [work.links.value(work.names.entry(each, 0, [{}])) for each in formula.parameters]
    if None in parameters or len(parameters) != len(FAMILIES["beta"].parameters):
        return None
    return logarithm(Member("beta", tuple(parameters)).density(unknowns[0]))


def _is_rounded(formula: Node) -> bool:
    return any(shown.significant > 1 and shown.places > 1 for part in formula.walk() if (shown := decimal_of(part)))


def _holds(head: Term, checked: Checked, place: int, functions: Functions, work: Work) -> bool | None:
    """None where the side cannot be held against anything."""
    links, unknowns = work.links, unknowns_of(work.links)
    if place not in checked.entries:
        formula = checked.reading.formulas[place]
        # Where the posterior is itself the answer, it is judged and diagnosed as that.
        is_a_step = head.kind == "posterior" and getattr(work.setting.subject, "kind", None) != "posterior"
        log = (_log_of_a_member(formula, work) if is_a_step else None) or _log_in_densities(formula, functions)
        return (
            None
            if log is None or head.kind not in functions
            else is_constant(log - functions[head.kind], unknowns, links)
        )
    value = None if checked.reading.is_vector else links.value(checked.entries[place][0])
    if not value or not value.has(*unknowns):
        return None
    present = [each for each in unknowns if value.has(each)]
    if head.kind in functions:
        return is_constant(logarithm(value) - functions[head.kind], present, links)
    if head.kind == "objective":
        # Some write L for the logarithm, and some minimize its negative.
        differences = (
            each
            for log in _objectives(functions, work, present)
            for each in (value - log, value + log, logarithm(value) - log)
        )
        return any(is_constant(each, present, links) for each in differences)
    name = work.setting.vocabulary.parameter_index.find(text(head.arguments[0]))
    if head.kind != "slope" or name is None:
        return None
    x = Symbol(name)
    slopes = [(log, log.diff(x)) for log in _objectives(functions, work, [x])]
    ratios = (
        each
        for log, slope in slopes
        if slope != 0
        for each in (_log_slope(value / slope, x), _log_slope(value / slope, x) - log.diff(x))
    )
    return any(map(links.evaluator.is_zero, ratios))


def _log_slope(value: Expr, x: Symbol) -> Expr:
    return value.diff(x) / value


def _objectives(functions: Functions, work: Work, free: list[Symbol]) -> Iterator[Expr]:
    """The logarithms that may be meant, also with the other unknowns at their best."""
    points = [{}, *(work.links.supposed or ())]
    for log, point in itertools.product(
        [functions[kind] for kind in ("posterior", "likelihood") if kind in functions], points
    ):
        yield log.xreplace({symbol: value for symbol, value in point.items() if symbol not in free})


def _log_in_densities(formula: Node, functions: Functions) -> Expr | None:
    """That of a product such as p(x | θ) p(θ) / p(x)."""
    parts = [_log_in_densities(child, functions) for child in formula.children()]
    known = [part for part in parts if part is not None]
    match formula:
        case Term(kind="evidence"):
            return sympy.S.Zero
        case Term():
            return functions.get(formula.kind)
        case tree.Product() | tree.OverPlate(operator="prod") if len(known) == len(parts):
            return sympy.Add(*known)
        case tree.Quotient() if len(known) == len(parts):
            return known[0] - known[1]
    return None
