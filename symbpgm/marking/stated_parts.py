"""Parts of an answer that the work states by name: the count of each table, a numerator and a denominator."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from sympy import Expr

from symbpgm.marking.checked import Checked
from symbpgm.marking.standing import last_value, values_of
from symbpgm.marking.work import Work
from symbpgm.notation import tree
from symbpgm.notation.tree import Node, Var
from symbpgm.questions.question import Question
from symbpgm.reading.cues import kinds_of
from symbpgm.reading.pieces import Mention, any_has, at, is_word, last_of, says_little
from symbpgm.support.wording import Text, say


class FalseRemark(NamedTuple):
    line: int
    why: Text
    is_certain: bool = False


def asserted_value(checked: Checked, work: Work) -> Expr | None:
    if checked.chain.clause.polarity != "asserted" or not values_of(checked):
        return None
    return work.links.value_if_any(last_value(checked))


def _table_counted(checked: Checked) -> str | None:
    """The G of "G: 8", "G = 8" and "P(G | D, I): 8"."""
    chain = checked.chain
    head = chain.sides[0].formula
    label = [piece for piece in chain.before if not says_little(piece) or piece.is_sign("(", ")")]
    after = itertools.takewhile(lambda piece: not piece.has("conjunction"), chain.after)
    if not all(says_little(piece) or piece.has("quantity") or is_word(piece, "counted") for piece in after):
        return None
    if isinstance(head, tree.Probability) and len(head.events) == 1 and not label:
        return next(iter(tree.mentioned(*head.events)), None)
    if at(chain.before, 1).is_sign("|") and last_of(chain.before).is_sign(":", "->", "→"):
        label = chain.before[:1]  # "W | S, R: 4"
    if not label and sum(isinstance(piece, Mention) for piece in chain.context) == 1:
        label = chain.context[:1] if chain.clause.role == "conclusion" else []  # "W has two parents, so it needs 8"
    return label[0].variable if len(label) == 1 and isinstance(label[0], Mention) else None


def _counts_given(question: Question, work: Work) -> dict[str, list[tuple[int, Expr]]]:
    """The numbers that are given to each table, each with its line."""
    given: dict[str, list[tuple[int, Expr]]] = {}
    for checked in work.checked if question.counts_by_variable else ():
        name, count = _table_counted(checked), asserted_value(checked, work)
        if name is not None and name in question.counts_by_variable and count is not None:
            given.setdefault(name, []).append((checked.chain.line, count))
    return given


def counts_each_table(question: Question, work: Work) -> bool:
    return len(_counts_given(question, work)) == len(question.counts_by_variable) > 0


def miscounted_tables(question: Question, work: Work) -> Iterator[FalseRemark]:
    """The tables to which a count of parameters gives a number, and never the right one."""
    true = question.counts_by_variable
    for name, counts in _counts_given(question, work).items():
        if all(count != true[name] for _, count in counts):
            first_line, _ = counts[0]
            yield FalseRemark(first_line, say("table-miscounted", name=Var(name)))


def misstated_fraction(work: Work) -> Iterator[FalseRemark]:
    """A numerator or a denominator that is not what the question's is. The other must be, or both may be rescaled."""
    subject = work.setting.subject
    if not isinstance(subject, tree.Probability) or not subject.given or tree.free_variables(subject):
        return
    terms = {
        "numerator": tree.Probability(subject.events + subject.given, (), "P̃"),
        "denominator": tree.Probability(subject.given, (), "P̃"),
    }
    lines: dict[str, int] = {}
    is_right: dict[str, bool] = {}
    values: dict[str, Node] = {}
    for checked in work.checked:
        for kind, term in terms.items():
            if not _is_called(checked, kind) or asserted_value(checked, work) is None:
                continue
            if work.links.value_if_any(term) is not None:
                lines[kind], values[kind] = checked.chain.line, last_value(checked)
                is_right[kind] = work.links.is_near(term, last_value(checked))
    wrong = [kind for kind, holds in is_right.items() if not holds]
    if len(is_right) < len(terms) or not wrong:
        return
    are_swapped = len(wrong) > 1 and work.links.is_near(terms["numerator"], values["denominator"])
    if len(wrong) == 1 or are_swapped:
        yield FalseRemark(lines[wrong[0]], say(f"is-not-the-{wrong[0]}"))


def misvalued_names(work: Work) -> Iterator[FalseRemark]:
    """As N is in "let N = P(b, a)", if the next line that has it gives it another value."""
    stands_for: dict[Node, Node] = {}
    asserted = (each for each in work.checked if each.chain.clause.polarity == "asserted")
    for checked, name in ((each, name) for each in asserted for name in each.names):
        term = stands_for.pop(name, None)
        last = checked.reading.formulas[-1]
        is_a_number = asserted_value(checked, work) is not None and not checked.reading.is_vector
        if isinstance(last, tree.Probability) and work.links.value_if_any(last) is not None:
            stands_for[name] = last
        elif term and is_a_number and not work.links.is_near(term, last_value(checked)):
            yield FalseRemark(checked.chain.line, say("not-that-value", term=term, value=last_value(checked)))


def _is_called(checked: Checked, kind: str) -> bool:
    """In words, as in "the numerator is 0.2", or by a name, as in "num = 0.2"."""
    names = (name.name for name in checked.names if isinstance(name, tree.Apply))
    return any_has(checked.chain.label, kind) or any(kind in kinds_of(name) for name in names)
