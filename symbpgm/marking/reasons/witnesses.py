"""Reasons that are values: an assignment that satisfies a formula, or states at which two probabilities differ."""

import itertools
from collections.abc import Iterator, Sequence

from symbpgm.graphs.separation import Separation
from symbpgm.marking.reasons.argument import Argument
from symbpgm.marking.work import Work, terms
from symbpgm.model.cnf import Cnf
from symbpgm.notation import tree
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Mention, at
from symbpgm.support.wording import say

Assignment = dict[str, bool]


def _assignments(clauses: Sequence[Clause], cnf: Cnf) -> Iterator[tuple[int, Assignment]]:
    """Each with its line. A new one begins where a variable gets another value."""
    values: Assignment = {}
    line = 0
    for clause in clauses:
        quotes_a_clause = any(piece.is_sign("∨", "|") for piece in clause.pieces)
        if (
            clause.polarity != "asserted"
            or clause.has("supposition", "negation")
            or (quotes_a_clause and not any("=" in piece.text for piece in clause.pieces))
        ):
            continue
        for name, value in _values_in(clause, cnf):
            if values.get(name, value) != value:
                yield line, values
                values = {}
            values[name] = value
            line = clause.segment.line
        truths = [
            piece
            for piece in clause.pieces
            if piece.has("truth", "falsehood") or piece.text in ("0", "1", "= 0", "= 1")
        ]
        if (
            clause.has("every")
            and len(truths) == 1
            and not any(piece.text.lower() in ("clause", "clauses", "子", "formula") for piece in clause.pieces)
            and not clause.has("outcome")
            and (truths[0].has("falsehood") or truths[0].text.lower()[-1] in "e真01")
        ):
            values = dict.fromkeys(cnf.names, truths[0].has("truth") or truths[0].text[-1] == "1") | values
            line = clause.segment.line
    if values:
        yield line, values


def _values_in(clause: Clause, cnf: Cnf) -> Iterator[tuple[str, bool]]:
    pieces = clause.pieces
    waiting: list[str] = []
    quotes_a_clause = any(piece.is_sign("∨", "|") for piece in pieces)
    for place, piece in enumerate(pieces):
        if isinstance(piece, Mention) and piece.state is None:
            waiting = [*waiting, piece.variable] if not quotes_a_clause else []
        elif isinstance(piece, Mention) and (not quotes_a_clause or "=" in piece.text):
            # "a = b = 1" and "a and b are true" give one value to several.
            before = at(pieces, place - 1)
            shared = (
                waiting
                if before.is_sign("=")
                or (before.has("conjunction") and "=" not in piece.text and piece.text[0] not in "¬~!")
                else []
            )
            is_literals = piece.end - piece.start <= len(piece.variable) + 1 and "=" not in piece.text
            yield from ((name, piece.state == "1") for name in (*shared, piece.variable))
            yield from ((name, True) for name in waiting if is_literals and not shared)
            waiting = []
        elif isinstance(piece, Maths) and waiting:
            digits = [character for character in piece.text if character.isalnum()]
            if len(digits) == len(waiting) and set(digits) <= {"0", "1"}:
                yield from zip(waiting, (digit == "1" for digit in digits), strict=True)
            waiting = []


def judge_satisfying(argument: Argument, clauses: Sequence[Clause], cnf: Cnf) -> None:
    argument.steps = [False]
    is_always_true = all(any(-literal in clause for literal in clause) for clause in cnf.clauses)
    for clause in clauses if argument.says_yes and not is_always_true else ():
        is_of_all = any(
            first.has("every") and second.has("assignment") for first, second in itertools.pairwise(clause.pieces)
        )
        is_plain = clause.polarity == "asserted" and not clause.has_claims and len(clause.words) <= 4
        if is_of_all and is_plain and not clause.has("negation", "check"):
            argument.doubts.append(say("not-every-assignment"))
    for line, values in _assignments(clauses, cnf) if argument.says_yes else ():
        literals = [cnf.literals(clause) for clause in cnf.clauses]
        broken = next((each for each in literals if all(values.get(name) is (not sign) for name, sign in each)), None)
        if broken is not None:
            shown = tree.Or(tuple(tree.Var(name) if sign else tree.Row(("¬", tree.Var(name))) for name, sign in broken))
            argument.faults.append((line, say("clause-is-false", clause=shown)))
        elif all(any(values.get(name) is sign for name, sign in each) for each in literals):
            argument.steps = [True]


def shows_by_numbers(work: Work, statement: Separation, says_yes: bool) -> bool:
    """Whether true lines hold P(x, y) against P(x) P(y), or P(x | y) against P(x)."""
    sound = [
        each
        for each in work.checked
        if each.chain.clause.polarity == "asserted"
        and each.links
        and all(link.truth in ("exact", "rounded") for link in each.links)
    ]

    def is_of_both(term: tree.Node) -> bool:
        named = set(tree.mentioned(term))
        return bool(named & set(statement.left) and named & set(statement.right)) and named >= set(statement.given)

    if says_yes:
        for_all_states = (
            each for each in sound if tree.free_variables(each.reading.formulas[0]) and len(each.entries) > 1
        )
        return any(
            len({term for formula in each.reading.formulas for term in terms(formula)}) > 1
            and any(map(is_of_both, terms(each.reading.formulas[0]) | terms(each.reading.formulas[1])))
            and not all(map(is_of_both, (term for formula in each.reading.formulas for term in terms(formula))))
            for each in for_all_states
        )
    sides = [
        formula
        for each in sound
        for formula in each.reading.formulas
        if terms(formula) and not tree.free_variables(formula)
    ]
    joint = [side for side in sides if isinstance(side, tree.Probability) and is_of_both(side)]
    for side in joint[:20]:
        assert isinstance(side, tree.Probability)
        events = [
            tuple(each for each in side.events if set(tree.mentioned(each)) <= set(names)) for names in statement[:2]
        ]
        condition = tuple(each for each in side.given if set(tree.mentioned(each)) <= set(statement.given))
        parts = [tree.Probability(each, condition) for each in events if each]
        is_compared = len({term for each in sides for term in terms(each)}) > 1
        if is_compared and work.links.equal(side, tree.product(parts)) != "exact":
            return True
    return False
