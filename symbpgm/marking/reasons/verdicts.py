"""What an argument does to the verdict on a right answer."""

from collections.abc import Sequence

from symbpgm.answers.base import CORRECT, Judgement, incorrect
from symbpgm.marking.reasons import separation, structure, witnesses
from symbpgm.marking.reasons.argument import Argument
from symbpgm.marking.work import Work
from symbpgm.questions.question import Proposition
from symbpgm.reading.arguments import passages
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention
from symbpgm.support.wording import catalogue, say

# The words in which an answer is only restated.
_RESTATING = [
    "yes",
    "no",
    "truth",
    "falsehood",
    "negation",
    "glue",
    "answer",
    "reason",
    "conditioning",
    "independent",
    "dependent",
    "separated",
    "connected",
    "chordal",
    "equivalent",
    "satisfiable",
    "not-satisfiable",
    "dag",
    "imap",
    "marginally",
]


def argument_in(clauses: Sequence[Clause], work: Work, proposition: Proposition, says_yes: bool) -> Argument:
    argument = Argument(work.model, passages(clauses, work.setting), says_yes)
    if proposition.statement:
        separation.judge_separation(argument, proposition.statement, proposition.trails())
    if proposition.property == "independent" and proposition.statement:
        is_separated = says_yes and argument.is_sufficient and argument.context.graph.separates(*proposition.statement)
        argument.steps = [is_separated or witnesses.shows_by_numbers(work, proposition.statement, says_yes)]
        argument.lack = None
    elif proposition.property == "chordal":
        structure.judge_chordality(argument)
    elif proposition.other_graph:
        structure.judge_equivalence(argument, proposition.other_graph)
    elif proposition.cnf:
        witnesses.judge_satisfying(argument, clauses, proposition.cnf)
    return argument


def _is_bare(clauses: Sequence[Clause]) -> bool:
    words = (piece for clause in clauses if clause.is_live for piece in clause.words)
    has_walks = any(
        piece.is_sign("-", "->", "→", "—", "<-", "←", "--") for clause in clauses for piece in clause.pieces
    )
    return not has_walks and all(
        piece.has(*_RESTATING) or (isinstance(piece, Mention) and not piece.state) for piece in words
    )


def judge_argument(
    argument: Argument, clauses: Sequence[Clause], proposition: Proposition, is_required: bool
) -> Judgement:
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
