"""The reason that a formula is satisfiable: an assignment that satisfies it."""

import itertools
from collections.abc import Iterator, Sequence

from symbpgm.marking.reasons.argument import Argument
from symbpgm.marking.reasons.cited_clauses import Disjunction, is_falsified, is_miscited
from symbpgm.marking.reasons.refutations import derives_a_conflict
from symbpgm.model.cnf import Cnf, is_satisfied
from symbpgm.notation import tree
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Mention, Piece, at, is_word
from symbpgm.reading.remarks import has_word
from symbpgm.support.wording import say

Assignment = dict[str, bool]
_LONGEST_SWEEPING_CLAIM = 4


def judge_satisfying(argument: Argument, clauses: Sequence[Clause], cnf: Cnf) -> None:
    """A yes needs values that make every clause of the formula true. Values that make one false are a fault.

    A no may be shown by unit propagation, or by resolution.
    """
    disjunctions = [cnf.literals(clause) for clause in cnf.clauses]
    argument.steps = [not argument.says_yes and _forces_a_conflict(clauses, disjunctions)]
    if not argument.says_yes:
        cites_another = argument.is_sufficient and _cites_another_clause(clauses, disjunctions)
        if not argument.is_sufficient and derives_a_conflict(clauses, disjunctions):
            argument.steps = [True]
        elif cites_another or _concludes_the_opposite(clauses, disjunctions):
            argument.doubts.append(say("remark-in-doubt"))
        if any(has_word(clause.pieces, "trying") for clause in clauses):
            argument.steps = [False]  # values that are only tried leave the others open
        return
    is_always_true = all(any(-literal in clause for literal in clause) for clause in cnf.clauses)
    for clause in clauses:
        is_called_valid = has_word(clause.pieces[-1:], "always-true") and not clause.has("negation", "assignment")
        if not is_always_true and (is_called_valid or _says_any_assignment_works(clause)):
            argument.doubts.append(say("not-every-assignment"))
        if _names_one_twice_and_another_never(clause, cnf):
            argument.doubts.append(say("remark-in-doubt"))
    if _gives_a_reason_at_other_values(clauses):
        argument.doubts.append(say("remark-in-doubt"))
    for line, values in _assignments(clauses, cnf):
        broken = next((each for each in disjunctions if is_falsified(each, values)), None)
        if broken is not None and argument.is_sufficient:
            argument.doubts.append(say("clause-is-false", clause=_shown(broken)))  # it may only explain the first
        elif broken is not None:
            argument.faults.append((line, say("clause-is-false", clause=_shown(broken))))
        elif all(is_satisfied(each, values) for each in disjunctions):
            argument.steps = [True]
            # Those before it may have been tries that were given up.
            argument.doubts += [why for _, why in argument.faults]
            argument.faults.clear()


def _forces_a_conflict(clauses: Sequence[Clause], disjunctions: Sequence[Disjunction]) -> bool:
    """Whether each value that is stated is forced by those before it, until a clause is false."""
    values: Assignment = {}
    asserted = (clause for clause in clauses if clause.polarity == "asserted")
    for name, value in (each for clause in asserted for each in _values_in(clause)):
        if not _is_forced(name, value, values, disjunctions):
            return False
        values.setdefault(name, value)
    return any(is_falsified(each, values) for each in disjunctions)


def _gives_a_reason_at_other_values(clauses: Sequence[Clause]) -> bool:
    """As "b = 0; the first clause holds because b is true" does."""
    values: Assignment = {}
    for clause in (each for each in clauses if each.polarity == "asserted"):
        said = dict(_values_in(clause))
        is_at_odds = any(values.get(name, value) != value for name, value in said.items())
        if clause.role == "reason" and is_at_odds and not clause.has("negation", "supposition"):
            return True
        values |= said
    return False


def _concludes_the_opposite(clauses: Sequence[Clause], disjunctions: Sequence[Disjunction]) -> bool:
    """Whether a value is stated where those before it force the other one, and nothing forces this."""
    values: Assignment = {}
    asserted = (clause for clause in clauses if clause.polarity == "asserted")
    for name, value in (each for clause in asserted for each in _values_in(clause)):
        if name in values:
            return False  # another case begins, or the conflict has been reached
        if (
            values
            and _is_forced(name, not value, values, disjunctions)
            and not _is_forced(name, value, values, disjunctions)
        ):
            return True
        values[name] = value
    return False


def _is_forced(name: str, value: bool, values: Assignment, disjunctions: Sequence[Disjunction]) -> bool:
    its_clauses = (each for each in disjunctions if (name, value) in each)
    return any(is_falsified([other for other in each if other[0] != name], values) for each in its_clauses)


def _cites_another_clause(clauses: Sequence[Clause], disjunctions: Sequence[Disjunction]) -> bool:
    """Either of two values that contradict each other may be the one that a clause fails on."""
    stated = {clause: list(_values_in(clause)) for clause in clauses if clause.polarity == "asserted"}
    values = [each for own in stated.values() for each in own]
    readings = (dict(values), dict(reversed(values)))
    return any(all(is_miscited(clause, own, each, disjunctions) for each in readings) for clause, own in stated.items())


def _shown(disjunction: Disjunction) -> tree.Or:
    return tree.Or(tuple(tree.Var(name) if sign else tree.Row(("¬", tree.Var(name))) for name, sign in disjunction))


def _says_any_assignment_works(clause: Clause) -> bool:
    pairs = itertools.pairwise(clause.pieces)
    is_of_all = any(first.has("every") and second.has("assignment") for first, second in pairs)
    is_bare = not clause.has_claims and len(clause.words) <= _LONGEST_SWEEPING_CLAIM
    return is_of_all and is_bare and clause.polarity == "asserted" and not clause.has("negation", "check")


def _names_one_twice_and_another_never(clause: Clause, cnf: Cnf) -> bool:
    """As "x=1, z=0, z=1" does, in a formula of x, y and z."""
    names = [piece.variable for piece in clause.pieces if isinstance(piece, Mention) and "=" in piece.text]
    return len(set(names)) < len(names) == len(cnf.names) and not clause.has("alternative")


def _quotes_the_formula(clause: Clause) -> bool:
    return any(piece.is_sign("∨", "|") for piece in clause.pieces)


def _assignments(clauses: Sequence[Clause], cnf: Cnf) -> Iterator[tuple[int, Assignment]]:
    """Each with its line. A new one begins where a variable gets another value."""
    values: Assignment = {}
    line = 0
    for clause in clauses:
        only_quotes = _quotes_the_formula(clause) and not any("=" in piece.text for piece in clause.pieces)
        if only_quotes or clause.polarity != "asserted" or clause.has("supposition", "negation"):
            continue
        said = list(_values_in(clause))
        is_a_new_whole = len(said) == len(dict(said)) == len(cnf.names) and not dict(said).items() >= values.items()
        if is_a_new_whole:
            yield line, values
            values = {}
        for name, value in said:
            if values.get(name, value) != value:
                yield line, values
                values = {}
            values[name] = value
            line = clause.segment.line
        for_the_rest = _value_for_all(clause)
        if for_the_rest is not None:
            if len(values) == len(cnf.names) and set(values.values()) != {for_the_rest} and not clause.has_claims:
                yield line, values
                values = {}
            values = dict.fromkeys(cnf.names, for_the_rest) | values
            line = clause.segment.line
    if values:
        yield line, values


def _value_for_all(clause: Clause) -> bool | None:
    """The value in "set all the others to false". "All clauses are true" gives none."""
    truths = [each for each in clause.pieces if each.has("truth", "falsehood") or each.text in ("0", "1", "= 0", "= 1")]
    if not clause.has("every") or len(truths) != 1:
        return None
    value = truths[0]
    before = clause.pieces[: clause.pieces.index(value)]
    if clause.has("outcome") or any(is_word(piece, "part-of-a-formula") for piece in before):
        return None
    if value.has("falsehood") or value.text.endswith("0"):
        return False
    # "Holds" and "correct" are verdicts, and not values.
    if is_word(value, "value-true") or value.text.endswith("1"):
        return True
    return None


def _values_in(clause: Clause) -> Iterator[tuple[str, bool]]:
    """As in "a = 1, b = 0", "a and b are true", "a, ¬b" and "(a, b) = (1, 0)"."""
    waiting: list[str] = []
    quotes_the_formula = _quotes_the_formula(clause)
    for place, piece in enumerate(clause.pieces):
        if isinstance(piece, Maths):
            yield from _paired_with_digits(waiting, piece)
            waiting = []
        if not isinstance(piece, Mention):
            continue
        if quotes_the_formula and (piece.state is None or "=" not in piece.text):
            continue
        if piece.state is None:
            waiting.append(piece.variable)
            continue
        is_true = piece.state == "1"
        if _shares_its_value(at(clause.pieces, place - 1), piece):
            yield from ((name, is_true) for name in (*waiting, piece.variable))
        else:
            yield piece.variable, is_true
            if _is_a_literal(piece):
                yield from ((name, True) for name in waiting)
        waiting = []


def _shares_its_value(before: Piece, mention: Mention) -> bool:
    """The last name of "a = b = 1" and of "a and b are true" does, but not that of "a and ¬b"."""
    has_its_own_value = "=" in mention.text or mention.end - mention.start == len(mention.variable) + 1
    return before.is_sign("=") or (before.has("conjunction") and not has_its_own_value)


def _is_a_literal(mention: Mention) -> bool:
    """As ¬b is. The bare names before it are then literals too."""
    return mention.end - mention.start <= len(mention.variable) + 1 and "=" not in mention.text


def _paired_with_digits(names: Sequence[str], maths: Piece) -> list[tuple[str, bool]]:
    digits = [character for character in maths.text if character.isalnum()]
    if len(digits) != len(names) or not set(digits) <= {"0", "1"}:
        return []
    return [(name, digit == "1") for name, digit in zip(names, digits, strict=True)]
