"""What an argument does to the verdict on a right answer."""

import itertools
from collections.abc import Sequence

from symbpgm.answers.base import CORRECT, Judgement, incorrect
from symbpgm.marking.reasons import (
    chordality,
    criteria,
    equivalence,
    front_door,
    loops,
    moves,
    numbers,
    satisfying,
    separation,
)
from symbpgm.marking.reasons.argument import Argument
from symbpgm.marking.work import Work
from symbpgm.questions.question import Proposition, Question
from symbpgm.reading.arguments import passages
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, Piece, Word
from symbpgm.support.wording import Text, catalogue, say

# The words in which an answer is only restated.
_RESTATING = (
    *("yes", "no", "truth", "falsehood", "negation", "glue", "answer", "reason", "conditioning", "marginally"),
    *("independent", "dependent", "separated", "connected"),
    *("chordal", "equivalent", "satisfiable", "not-satisfiable", "dag", "imap", "polytree"),
    *("irreducible", "not-irreducible", "reversible", "not-reversible"),
    *("criterion", "not-criterion", "identifiable", "not-identifiable"),
)
_SIGNS_OF_A_WALK = ("-", "->", "→", "—", "<-", "←", "--")


def argument_in(clauses: Sequence[Clause], work: Work, question: Question, says_yes: bool) -> Argument:
    """Reads the reason that a text gives, and has it checked by the judge for that kind of proposition."""
    proposition = question.proposition
    assert proposition is not None
    argument = Argument(work.model, passages(clauses, work.setting), says_yes)
    if proposition.statement:
        separation.judge_separation(argument, proposition.statement, proposition.trails())
    if proposition.property == "independent" and proposition.statement:
        # Separation proves independence, but an open trail does not prove dependence: that takes numbers.
        is_separated = says_yes and argument.is_sufficient and argument.context.graph.separates(*proposition.statement)
        argument.steps = [is_separated or numbers.shows_by_numbers(work, proposition.statement, says_yes)]
        argument.lack = None
    elif proposition.property in ("criterion", "identifiable"):
        criteria.judge_criteria(argument, proposition)
        if proposition.front_door:
            front_door.judge_front_door(argument, clauses, proposition.front_door)
    elif proposition.property == "chordal":
        chordality.judge_chordality(argument)
    elif proposition.property == "polytree":
        loops.judge_loops(argument)
    elif proposition.property == "dag":
        loops.judge_directed_cycles(argument)
    elif question.transitions:
        moves.judge_moves(argument, clauses, work, question.transitions, proposition.stationary or {})
    elif proposition.other_graph:
        equivalence.judge_equivalence(argument, proposition.other_graph)
        if any(map(_is_another_law_of_equivalence, clauses)):
            argument.doubts.append(say("remark-in-doubt"))
    elif proposition.cnf:
        satisfying.judge_satisfying(argument, clauses, proposition.cnf)
    if proposition.is_to_be_proved and says_yes and not argument.is_sufficient:
        from symbpgm.marking.reasons.proofs import proves_it

        if proves_it(clauses, work, proposition):
            argument.steps = [True]
        if work.checked:
            argument.lack = None
    elif proposition.sides and not says_yes and numbers.shows_a_difference(work, proposition.sides):
        argument.steps = [True]
    if _draws_a_graph_of_its_own(clauses):
        argument.doubts += [why for _, why in argument.faults]
        argument.faults.clear()
    return argument


def _draws_a_graph_of_its_own(clauses: Sequence[Clause]) -> bool:
    """As a book's "B ← A → C" does, in a model with no C. Its other letters may then not be the model's."""
    pairs = (pair for clause in clauses for pair in itertools.pairwise(clause.pieces))
    ends = (end for one, other in pairs for sign, end in ((one, other), (other, one)) if sign.is_sign("→", "←"))
    return any(isinstance(end, Word) and len(end.text) == 1 and end.text.isupper() for end in ends)


def first_fault_beside(clauses: Sequence[Clause], work: Work, implied: Proposition) -> Text | None:
    """In what is said of trails, beside an answer that implies a separation."""
    assert implied.statement is not None
    argument = Argument(work.model, passages(clauses, work.setting), says_yes=True)
    separation.judge_separation(argument, implied.statement, implied.trails())
    return next(iter([*(why for _, why in argument.faults), *argument.doubts]), None)


def _is_another_law_of_equivalence(clause: Clause) -> bool:
    """As "any two DAGs with as many edges are equivalent" is. The true one speaks of immoralities."""
    is_a_law = clause.has("any", "always") and clause.has("equivalent") and not clause.has("negation")
    return is_a_law and not clause.has("collider")


def _is_bare(clauses: Sequence[Clause]) -> bool:
    """Whether the text only restates its answer, as "no, A and B are dependent" does."""
    words = (piece for clause in clauses if clause.is_live for piece in clause.words)
    has_an_argument = any(piece.is_sign(*_SIGNS_OF_A_WALK, "=") for clause in clauses for piece in clause.pieces)
    return not has_an_argument and all(map(_only_restates, words))


def _only_restates(piece: Piece) -> bool:
    is_a_bare_name = isinstance(piece, Mention) and not piece.state
    return is_a_bare_name or piece.has(*_RESTATING)


def judge_argument(
    argument: Argument, clauses: Sequence[Clause], proposition: Proposition, is_required: bool
) -> Judgement:
    """A false reason always spoils a right answer. A missing or incomplete one does so only where one is required."""
    if argument.faults:
        return incorrect(say("right-but-reason"), argument.faults[0][1], diagnoses=["false-reason"])
    if argument.doubts:
        return Judgement("undecided", (argument.doubts[0],))
    if not is_required or argument.is_sufficient:
        return CORRECT
    key = f"reason-{proposition.property}-{'yes' if argument.says_yes else 'no'}"
    wanted = [say(key)] if key in catalogue() else []
    if _is_bare(clauses):
        return incorrect(say("reason-missing"), *wanted, diagnoses=["reason-missing"])
    if argument.lack:
        return incorrect(say("right-but-incomplete"), argument.lack, diagnoses=["reason-incomplete"])
    return Judgement("undecided", (say("reason-not-understood"), *wanted))
