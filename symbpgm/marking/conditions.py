"""A right answer that is said to hold only in some case, as in "1/2, for J = 0 only" and "0.85, if the alarm rings"."""

from collections.abc import Sequence

from symbpgm.marking.texts import ReadText
from symbpgm.notation.tree import Is
from symbpgm.proof.plain_graph import PlainGraph
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Maths, Mention, is_word, lexemes
from symbpgm.reading.remarks import has_word, names_in, topics_of


def is_only_for_some_case(own: Sequence[Clause], text: ReadText) -> bool:
    """`own` are the clauses in which the answer stands. A no may be qualified so, since one exception is enough for it."""
    proposition = text.question.proposition
    if text.work.setting.is_symbolic or (proposition and (text.found.answers != [True] or proposition.sides)):
        return False
    sentences = (text.work.clauses_of(sentence) for sentence in {clause.sentence for clause in own})
    beside = [clause for sentence in sentences for clause in sentence if clause.is_live and clause.role != "reason"]
    if any(_restricts_a_parameter(clause, text) for clause in beside):
        return True
    later = text.work.clauses_of(own[-1].sentence)
    following = [clause for clause in later[later.index(own[-1]) + 1 :] if clause in beside]
    if proposition:
        return any(_qualifies_a_yes(clause, text) for clause in following)
    return text.work.setting.is_probability and any(_is_another_condition(each, text) for each in following[-1:])


def _restricts_a_parameter(clause: Clause, text: ReadText) -> bool:
    """Beside a value it takes an "only", since "at J = 0 it is 16" may be a check."""
    if text.question.proposition is None:
        is_restricted = has_word(clause.pieces, "only-in-a-case")
        is_restricted &= clause.has("conditioning") or has_word(clause.pieces, "before-a-case", "closes-a-condition")
    else:
        is_restricted = "any" not in topics_of(clause) and not clause.has("every")
        is_restricted |= has_word(clause.pieces, "only-in-a-case")
    words = {word.text for piece in clause.pieces for word in lexemes(piece.text)}
    return is_restricted and not words.isdisjoint(text.work.model.parameters)


def _qualifies_a_yes(clause: Clause, text: ReadText) -> bool:
    """As "but only for these numbers", "but we need E too" and "even when the grass is wet" do."""
    statement = text.question.proposition.statement if text.question.proposition else None
    if statement is None:
        return False
    others = set(names_in(clause.pieces)) - {name for part in statement for name in part}
    if clause.has("contrast"):
        has_a_requirement = has_word(clause.pieces, "a-proviso") or (bool(others) and has_word(clause.pieces, "needs"))
        denies_a_case = clause.has("negation") and any(
            isinstance(each, Mention) and each.state for each in clause.pieces
        )
        is_only_so = clause.pieces[-1].has("only") or any(is_word(each, "only-in-a-case") for each in clause.pieces[:2])
        return has_a_requirement or is_only_so or (denies_a_case and not others)
    extends_it = is_word(clause.pieces[0], "even-so")
    is_of_a_trail = clause.has("blocked", "open", "trail")
    with_the_others = [*statement.given, *others]
    still_holds = not others or PlainGraph.of(text.work.model).separates(
        statement.left, statement.right, with_the_others
    )
    return extends_it and not is_of_a_trail and not still_holds


def _is_another_condition(clause: Clause, text: ReadText) -> bool:
    """Whether it ends the sentence with a condition that the question does not have, and gives that no value."""
    opens_one = is_word(clause.pieces[0], "if", "a-proviso")
    has_a_value = any(isinstance(piece, Maths) for piece in clause.pieces)
    events = (Is(each.variable, each.state or "") for each in clause.pieces if isinstance(each, Mention))
    return opens_one and not has_a_value and any(event not in text.work.setting.evidence for event in events)
