"""Values that their words make some other quantity: the prior mean, the worth of another action, a special case."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence

from sympy import Expr

from symbpgm.answers.value import Value, is_match
from symbpgm.exact.equality import is_zero
from symbpgm.marking.asked import shape_of
from symbpgm.marking.checked import UNCHECKABLE, Checked
from symbpgm.marking.standing import values_of
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import has_a_term, written_value
from symbpgm.model.decisions import DecisionNetwork
from symbpgm.notation import tree
from symbpgm.notation.names import bare
from symbpgm.notation.printing import text
from symbpgm.questions.question import Lettered, Question
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import quantities_named
from symbpgm.reading.pieces import Maths, Mention, Piece, Word, at, has_maths, is_word, says_little

_MOST_CHAINS = 60
_MOST_UTILITIES = 200


def check_side_values(question: Question, work: Work) -> None:
    for checked in work.checked[-_MOST_CHAINS:]:
        is_a_single_value = bool(values_of(checked)) and not checked.reading.is_vector
        if _gives_a_false_estimate(checked, work):
            checked.is_as_it_is_called = False
        if not is_a_single_value or has_a_term(checked) or checked.chain.sets_a_parameter:
            continue
        with contextlib.suppress(*UNCHECKABLE):
            if true := _at_its_special_case(checked, question, work) or _of_what_it_is_called(checked, question, work):
                written = written_value(checked, work.setting)
                checked.is_as_it_is_called = any(is_match(written, each, work.model.domain) for each in true)


def _gives_a_false_estimate(checked: Checked, work: Work) -> bool:
    """As "μ = 4" may, beside the estimate of another parameter. "At μ = 4" only supposes a value."""
    is_stated = checked.chain.sets_a_parameter and all(map(says_little, checked.chain.before[:-1]))
    is_supposed = any(is_word(piece, "locating", "if") for piece in checked.chain.before)
    return is_stated and not is_supposed and checked.is_false and work.setting.is_an_unknown(checked.head)


def _at_its_special_case(checked: Checked, question: Question, work: Work) -> list[Expr]:
    """The answer at the values that its sentence gives the parameters, as in "with a = b = 1 it would be 3/5"."""
    answer = shape_of(question)
    if not isinstance(answer, Value) or not answer.exact.free_symbols or not checked.is_lone:
        return []
    sentence = checked.chain.clause.sentence
    chains = [each.chain for each in work.checked[-_MOST_CHAINS:] if each.chain.clause.sentence == sentence]
    values = {
        text(side.formula): work.links.value(chain.sides[-1].formula)
        for chain in chains
        if chain.sets_a_parameter and chain.sides[-1].relation == "="
        for side in chain.sides[:-1]
    }
    point = {symbol: values[str(symbol)] for symbol in answer.exact.free_symbols if str(symbol) in values}
    is_still_general = any(isinstance(part, tree.Parameter) and part.name in values for part in checked.head.walk())
    return [answer.exact.subs(point)] if point and not is_still_general else []


def _of_what_it_is_called(checked: Checked, question: Question, work: Work) -> list[Expr]:
    """Nothing, if that may be what is asked for."""
    if counted := _counted(checked):
        return [value for each in _called([counted], question.lettered) for value in each.values]
    words = _words_about(checked)
    actions = list(_actions_in(words, work))
    names = [*quantities_named(_prose(words))[-1:], *actions, *_times_from_its_start(checked, question)]
    meant = _called(names, _quantities(question, work)) if names else []
    if not meant or any(each.may_be_the_answer for each in meant):
        return []
    return [*(value for each in meant for value in each.values), *(amounts_of(work) if actions else ())]


def _times_from_its_start(checked: Checked, question: Question) -> list[str]:
    """The name of the hitting time that "8 from B", "from B it takes 8" or "B: 8" gives."""
    if "hitting_time" not in question.names:
        return []
    chain = checked.chain
    opening = [] if has_maths(chain.clause.pieces[: chain.place]) else chain.before
    pairs = (pair for words in (chain.after, opening) for pair in itertools.pairwise(words))
    starts = [state for word, state in pairs if is_word(word, "from")]
    starts += opening[:1] if at(opening, 1).is_sign(":") else []
    return [f"h{bare(state.text)}" for state in starts[:1]]


def _counted(checked: Checked) -> str | None:
    """The "successes" of "3 heads"."""
    following = at([piece for piece in checked.chain.after if not piece.has("unit")], 0)
    is_a_count = checked.is_lone and isinstance(checked.head, tree.Number)
    return next((role for role in ("successes", "failures") if is_a_count and is_word(following, role)), None)


def _quantities(question: Question, work: Work) -> list[Lettered]:
    """The question's own, and the mean of the observations in a plate."""
    plate, answer = work.setting.vocabulary.plate, shape_of(question)
    if plate is None or len(plate.members) != 1:
        return list(question.lettered)
    total = tree.OverPlate("sum", plate, tree.Parameter(plate.members[0]))
    mean = work.links.value_if_any(tree.Quotient(total, tree.Exact(plate.size)))
    if mean is None:
        return list(question.lettered)
    is_the_answer = isinstance(answer, Value) and is_zero(mean - answer.exact, work.model.domain)
    return [*question.lettered, Lettered("samplemean", [mean], is_the_answer)]


def _words_about(checked: Checked) -> list[Piece]:
    """Those before it, and those after it unless they lead up to another value."""
    chain = checked.chain
    is_the_last = not has_maths(chain.clause.pieces[chain.place + 1 :])
    return [*(chain.before or chain.context), *(chain.after if is_the_last else ())]


def _prose(pieces: Sequence[Piece]) -> str:
    return " ".join(piece.text for piece in pieces if isinstance(piece, Word))


def _called(names: Sequence[str], quantities: Sequence[Lettered]) -> list[Lettered]:
    return [each for each in quantities if any(re.fullmatch(each.pattern, name) for name in names)]


def names_the_answer(words: Sequence[Piece], question: Question, work: Work) -> bool | None:
    """As "the posterior mean" does, where the chance of heads on the next toss is asked for. None if they name nothing."""
    names = quantities_named(_prose(words))[:1]
    meant = _called(names, _quantities(question, work)) if names else []
    return any(each.may_be_the_answer for each in meant) if meant else None


def credits_another_action(clause: Clause, question: Question, work: Work) -> bool:
    """Whether it names a first action that is not worth the answer, as "which you get by skipping the test" may."""
    answer = shape_of(question)
    if not isinstance(work.model, DecisionNetwork) or not isinstance(answer, Value) or clause.has("negation"):
        return False
    first = next(iter(work.model.decisions))
    words = [piece for piece in clause.pieces if isinstance(piece, Mention) and piece.variable == first]
    named = _called(list(_actions_in(words, work)), question.lettered)
    is_worth_it = any(each.may_be_the_answer or answer.exact in each.values for each in named)
    has_several_values = sum(isinstance(piece, Maths) for piece in clause.pieces) > 1
    return bool(named) and not is_worth_it and not has_several_values


def _actions_in(words: Sequence[Piece], work: Work) -> Iterator[str]:
    """Each as work would name its expected utility."""
    decisions = work.model.decisions if isinstance(work.model, DecisionNetwork) else ()
    for piece in words:
        if isinstance(piece, Mention) and piece.state and piece.variable in decisions:
            yield f"eu{bare(piece.variable)}{bare(piece.state)}"


def amounts_of(work: Work) -> Iterator[Expr]:
    """The model's utilities. A fee is spoken of without its minus."""
    for utility in work.model.utilities if isinstance(work.model, DecisionNetwork) else ():
        for row in itertools.islice(utility.rows(), _MOST_UTILITIES):
            amount = utility.entries[utility.index(dict(zip(utility.axes, row, strict=True)))]
            yield from (amount, -amount)
