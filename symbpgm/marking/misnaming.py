"""Whether a right value is said to be something that was not asked for: the prior, another moment, another event."""

from collections.abc import Iterator, Sequence

from symbpgm.answers.analytic import Analytic
from symbpgm.answers.distribution import Distribution
from symbpgm.marking.afterwords import repeats_the_value
from symbpgm.marking.asked import shape_of
from symbpgm.marking.side_values import credits_another_action
from symbpgm.marking.standing import values_of
from symbpgm.marking.stated_parts import FalseRemark
from symbpgm.marking.texts import ReadText
from symbpgm.marking.unfinished_values import is_restated_falsely, is_said_to_be_a_step, is_unsettled
from symbpgm.marking.worded_events import is_of_something_else
from symbpgm.marking.written_values import shown_value
from symbpgm.notation import tree
from symbpgm.notation.names import spelling
from symbpgm.notation.printing import text as printed
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import grammar_words, phrase
from symbpgm.reading.pieces import Maths, Mention, any_has, at, has_maths, is_word, last_of
from symbpgm.reading.remarks import has_word
from symbpgm.reading.setting import Setting
from symbpgm.support.wording import say

_OF_A_VARIANCE = {"variance", "covariance", "weight_variance"}


def is_misnamed(own: Sequence[Clause], later: Sequence[Clause], text: ReadText) -> bool:
    """`own` are the clauses in which the answer stands, and `later` those after it."""
    setting = text.work.setting
    beside = [*text.before(own[-1]), *later]
    restating = [clause for clause in beside if setting.is_probability and repeats_the_value(clause, text)]
    unvalued = [clause for clause in later if not has_maths(clause.pieces)]
    chosen = [clause for clause in text.before(own[-1]) if clause.has("best")]
    if any(is_of_something_else(clause, text) for clause in (*own, *restating)):
        return True
    if any(each.is_as_it_is_called is False and each.chain.clause.is_live for each in text.work.checked):
        return True
    if setting.wants_numbers and _is_taken_back(own[-1], unvalued, text):
        return True
    if any(_takes_a_message_for_a_belief(clause, text) for clause in (*own, *later)):
        return True
    if any(credits_another_action(clause, text.question, text.work) for clause in (*chosen, *own, *unvalued)):
        return True
    if setting.is_probability and _is_called_unnormalized(own[-1], text):
        return True
    if "without_latent" in text.question.names and _is_said_to_be_with_them(own[-1], text):
        return True
    if text.question.counts_by_variable and any(map(_counts_something_else, own)):
        return True
    if "count" in text.question.names and any(map(_counts_the_false_rows, own)):
        return True
    if any(_names_another_moment(clause, text) for clause in own):
        return True
    if any(_sends_it_the_other_way(clause, text) for clause in own):
        return True
    checks = (_names_another_parameter, _names_the_prior, _names_another_pass, _names_another_outcome)
    return any(check(clause, setting) for check in checks for clause in own)


def _is_taken_back(own: Clause, later: Sequence[Clause], text: ReadText) -> bool:
    return is_said_to_be_a_step(own) or is_unsettled(own) or is_restated_falsely(later, text)


def _is_called_unnormalized(own: Clause, text: ReadText) -> bool:
    """As the probability is in "the unnormalized weight of A=1 is 0.18"."""
    has_one_value = len(text.work.checked) == 1 and text.work.checked[0].is_lone
    return has_one_value and at(own.words, 0).has("unnormalized") and own.has("copula")


def _is_said_to_be_with_them(own: Clause, text: ReadText) -> bool:
    """As the count is in "30 with the latent variable"."""
    beside = [piece for each in text.chains_of(own)[-1:] for piece in (*each.chain.before, *each.chain.after)]
    return has_word(beside, "having") and not any_has(beside, "negation")


def miscalled_values(text: ReadText) -> Iterator[FalseRemark]:
    """Those beside the answer that are not what their words say, as a likelihood that is called the prior is not."""
    for checked in text.work.checked:
        clause = checked.chain.clause
        is_the_answer = text.is_of_the_answer(clause) and checked is text.chains_of(clause)[-1]
        if checked.is_as_it_is_called is False and clause.is_live and values_of(checked) and not is_the_answer:
            yield FalseRemark(checked.chain.line, say("not-as-it-is-called", value=shown_value(checked)))


def _takes_a_message_for_a_belief(clause: Clause, text: ReadText) -> bool:
    """As "the posterior is (0.59, 0.0015)" does, or "so a burglary has probability 0.59"."""
    shape = shape_of(text.question)
    if not isinstance(shape, Distribution) or not shape.up_to_scale or text.question.route is None:
        return False
    if not has_maths(clause.pieces) or clause.has("negation", "prior"):
        return False
    is_a_chance = has_word(clause.pieces, "a-chance") and clause not in text.with_a_relation
    return is_a_chance or has_word(clause.pieces, "a-posterior")


def _sends_it_the_other_way(clause: Clause, text: ReadText) -> bool:
    """As "the message from f to A" does, where that from A to f is asked for."""
    route = text.question.route
    if route is None or not has_word(clause.pieces, "from"):
        return False
    sender, receiver = map(spelling, route)
    ends = [word for piece in clause.pieces if (word := spelling(piece.text)) in (sender, receiver)]
    return ends[:2] == [receiver, sender]


def _names_the_prior(clause: Clause, setting: Setting) -> bool:
    """As "the prior of x is N(1.5, 0.5)" does, where there are observations."""
    if not at(clause.words, 0).has("prior") or setting.subject is None or "|" not in printed(setting.subject):
        return False
    goes_on = any(piece.is_sign(":", "→", "->") for piece in clause.pieces) or clause.has("outcome", "quantity")
    return not setting.is_probability and clause.has("copula") and not goes_on


def _names_another_pass(clause: Clause, setting: Setting) -> bool:
    """As "the filtered distribution" does, where something is observed after the time that is asked about."""
    if not setting.has_times or not setting.evidence or not is_word(at(clause.words, 0), "filtered"):
        return False
    return setting.is_smoothed and clause.has("copula") and not clause.has("other-quantity", "operator")


def _names_another_outcome(clause: Clause, setting: Setting) -> bool:
    """As "the chance that the next toss is a 0 is …" does, where that of a 1 is asked for."""
    if not setting.is_symbolic or setting.subject is None:
        return False
    event, _, _ = printed(setting.subject).partition("|")
    _, is_equated, state = event.partition("=")
    if is_equated and _names_only_the_other_face(clause, state.strip()):
        return True
    for place, piece in enumerate(clause.pieces if is_equated else ()):
        before = [each for each in clause.pieces[:place] if not is_word(each, "article")]
        follows_a_verb = last_of(before).has("copula") and any_has(clause.pieces[place + 1 :], "copula")
        if piece.text.isdecimal() and follows_a_verb and piece.text != state.strip():
            return True
    return False


def _names_only_the_other_face(clause: Clause, state: str) -> bool:
    """A 1 is mostly called heads, and a 0 tails."""
    words = set(phrase(clause.as_typed))
    faces = (("1", "successes"), ("0", "failures"))
    named = {face for face, role in faces if not words.isdisjoint(grammar_words(role))}
    return bool(named) and state in ("0", "1") and state not in named


def _counts_something_else(clause: Clause) -> bool:
    """Where parameters are asked for: "G's table takes 15", or "4 nodes + 5 edges = 9"."""
    named = {piece.variable for piece in clause.pieces if isinstance(piece, Mention)}
    is_of_one_table = len(named) == 1 and sum(isinstance(piece, Maths) for piece in clause.pieces) == 1
    return is_of_one_table or clause.has("edge")


def _counts_the_false_rows(clause: Clause) -> bool:
    """As "the formula is false on 5 of the 8 rows" does, with no subtraction after it."""
    is_of_failures = clause.has("falsehood") or has_word(clause.pieces, "ruling-out")
    return is_of_failures and not any(isinstance(each, Maths) and "=" in each.text for each in clause.pieces)


def _names_another_moment(clause: Clause, text: ReadText) -> bool:
    """As "the variance is 0.18" does where the mean is asked for, or "uniform with mean 1" beside a normal."""
    subject = text.work.setting.subject
    asks_for_a_mean = isinstance(subject, tree.Expectation) and isinstance(subject.body, tree.Var)
    is_of_another_family = isinstance(shape_of(text.question), Analytic) and clause.has("other-family")
    asks_for_a_mean |= "hitting_time" in text.question.names
    asks_for_a_variance = isinstance(subject, tree.Variance | tree.Covariance)
    asks_for_a_variance |= not _OF_A_VARIANCE.isdisjoint(text.question.names)
    if asks_for_a_variance and clause.has("deviation", "precision", "correlation") and not clause.has("variance"):
        return True
    return is_of_another_family or (asks_for_a_mean and clause.has("variance", "deviation", "precision"))


def _names_another_parameter(clause: Clause, setting: Setting) -> bool:
    """As "the estimate of s is 0" does, where that of c is asked for."""
    if not isinstance(setting.subject, tree.Parameter):
        return False
    named = {piece.text for piece in clause.pieces[:-1]} & set(setting.vocabulary.parameters)
    name = setting.subject.name
    names_its_own = name in named or any(isinstance(piece, Maths) and name in piece.text for piece in clause.pieces)
    return bool(named) and not names_its_own
