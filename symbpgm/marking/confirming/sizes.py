"""Remarks that a probability has some value, or that one is higher than another."""

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from sympy import Symbol

from symbpgm.answers.distribution import Distribution
from symbpgm.exact.sign import sign
from symbpgm.marking.accounting.sample_weights import factors_of_the_weight
from symbpgm.marking.asked import shape_of
from symbpgm.marking.checked import terms
from symbpgm.marking.confirming.best_assignments import is_second_best, is_the_best_alone
from symbpgm.marking.confirming.surroundings import Surroundings
from symbpgm.marking.likeliest import MOST_STATES_COMPARED, likeliest_states
from symbpgm.marking.standing import is_a_multiple, last_value, values_of
from symbpgm.model.everyday import time_of
from symbpgm.notation.names import true_and_false
from symbpgm.notation.tree import Is, Parameter, Probability
from symbpgm.reading.captions import steps_named
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import is_chinese
from symbpgm.reading.pieces import NOTHING, Mention, Piece, any_has, has_maths, is_word
from symbpgm.reading.remarks import Remark, has_word, names_in, topics_of

_HALF = Fraction(1, 2)
_HALF_A_PER_CENT = Fraction(1, 200)
_ALMOST_SURE = Fraction(19, 20)
_MOST_NAMED = 3


def confirms_a_comparison(remark: Remark, around: Surroundings) -> bool:
    clause = remark.clause
    if remark.topic == "place" and not any_has(remark.after, "prior") and not has_word(remark.after[:2], "half"):
        return True  # as in "the table above"
    if remark.topic == "compared" and not is_chinese(remark.words) and not has_word(remark.after, "upward", "downward"):
        return True  # as in "push the belief through the transition"
    if remark.topic == "level" and not remark.is_denied and _only_cites(remark):
        return True
    if remark.topic == "level" and "weight" in around.question.names and not remark.is_denied:
        return _leaves_the_weight_alone(remark, around)
    if around.separation and remark.topic in ("higher", "lower") and has_word(remark.after, "likely"):
        return _makes_the_other_likelier(remark, around)
    if around.proposition:
        return (remark.topic == "level" and not around.separation) or clause.has("cycle", "order")
    if around.question.form == "added edges":
        return remark.topic == "level" and not clause.has("independent", "equivalent")
    if around.asks_for_the_best and clause.has("supposition") and len(events := _events_in(clause, around)) == 1:
        known = () if has_word(clause.pieces, "too-early") or clause.has("prior") else around.setting.evidence
        likeliest = likeliest_states(events[0].variable, known, around.text.work)  # "on its own", or "before seeing"
        return remark.topic == "higher" and events[0].state in likeliest
    if around.asks_for_the_best:
        return remark.topic != "level" and not clause.has("comparison") and not names_in(remark.lead)
    if clause.has("other-model"):
        return _compares_with_the_full_joint(remark, around)
    if remark.topic == "higher" and remark.number is not None and not remark.after:
        return not around.setting.is_probability  # "2 more" only counts on
    if around.question.counts_by_variable and any(is_a_multiple(each.chain) for each in around.text.chains_of(clause)):
        return remark.topic == "lower"  # the 50 of "50 times fewer" has been held against the full joint
    if clause.has("other-quantity") and not clause.has("quantity"):
        return remark.topic == "level" and not names_in(clause.pieces)  # "flipping leaves the energy unchanged"
    if further := _further_evidence_supposed(clause, around):
        return _would_move_so(remark, further, around)
    event = _event_meant(clause, around)
    value = around.chance([event], around.setting.evidence) if event else None
    if event is None or value is None:
        return False
    others = _compared_with(remark, event, value, around)
    return any((_how_it_compares(value, other) == _direction(remark)) != remark.is_denied for other in others)


def _further_evidence_supposed(clause: Clause, around: Surroundings) -> list[Is]:
    """As in "if John also calls, it goes up"."""
    so_far = (*around.text.before(clause)[-1:], clause)
    supposing = (each for each in so_far if any(is_word(piece, "if") for piece in each.pieces))
    events = (event for each in supposing for event in _events_in(each, around))
    return [event for event in events if event.variable not in (*around.observed, *around.subjects)]


def _would_move_so(remark: Remark, further: Sequence[Is], around: Surroundings) -> bool:
    if not around.setting.is_probability or len(around.subjects) != 1 or remark.clause.has("comparison"):
        return False
    asked, evidence = [_with_a_state(around.subjects[0], None, around)], around.setting.evidence
    now, then = around.chance(asked, evidence), around.chance(asked, [*evidence, *further])
    return (
        now is not None and then is not None and (_how_it_compares(then, now) == _direction(remark)) != remark.is_denied
    )


def _only_cites(remark: Remark) -> bool:
    """As "the same as in the textbook" does. Chinese names the source first."""
    source = remark.lead if is_chinese(remark.words) else remark.after
    words = list(itertools.takewhile(lambda piece: not piece.is_sign(":"), source))
    return has_word(words, "a-source") and not names_in(words) and not has_maths(words)


def _leaves_the_weight_alone(remark: Remark, around: Surroundings) -> bool:
    """As in "C is sampled, w unchanged"."""
    pieces = [piece for clause in (*around.text.before(remark.clause), remark.clause) for piece in clause.pieces]
    up_to_the_verb = list(itertools.takewhile(lambda piece: not piece.has("copula"), pieces))
    named, observed = set(names_in(up_to_the_verb)), factors_of_the_weight(around.question)
    return has_word(pieces, "sampled") and bool(named and observed) and named.isdisjoint(observed)


def _makes_the_other_likelier(remark: Remark, around: Surroundings) -> bool:
    """As in "if John calls, Mary's call is more likely", beside a separation. It is the same either way round."""
    clauses = [*(each for each in around.text.before(remark.clause)[:1] if each.has("supposition")), remark.clause]
    supposed = _events_in(clauses[0], around)[:1]
    events = list(dict.fromkeys([*supposed, *_events_in(remark.clause, around)]))
    are_two = len({event.variable for event in events}) == len(events) == 2
    if not are_two or around.observed or any(clause.has("negation") for clause in clauses):
        return False
    if not all(true_and_false(around.model.variables[event.variable]) for event in events):
        return False
    one, other = events
    prior, posterior = around.chance([one]), around.chance([one], [other])
    return prior is not None and posterior is not None and _how_it_compares(posterior, prior) == remark.topic


def _compares_with_the_full_joint(remark: Remark, around: Surroundings) -> bool:
    """Either may be the subject, so only whether the graph saves anything is held against it."""
    counts = around.question.counts_by_variable
    if not counts:
        return remark.topic != "level"
    saves_nothing = sum(counts.values()) == math.prod(map(around.size_of, counts)) - 1
    return saves_nothing == ((remark.topic == "level") != remark.is_denied)


def _direction(remark: Remark) -> str:
    """It may come at the end, as in "pushes it up" and "比先验低"."""
    if remark.topic == "place":
        return "lower" if has_word([remark.clause.pieces[remark.first]], "lower") else "higher"
    if remark.topic != "compared":
        return remark.topic
    said = next((piece for piece in remark.after if is_word(piece, "upward", "downward")), NOTHING)
    return "lower" if is_word(said, "downward") else "higher"


def _how_it_compares(value: Fraction, other: Fraction) -> str:
    if value == other:
        return "level"
    return "higher" if value > other else "lower"


def _event_meant(clause: Clause, around: Surroundings) -> Is | None:
    """The one that is named and not observed, or else the one that is asked about."""
    setting = around.setting
    if not setting.is_probability or len(setting.asked) != 1:
        return None
    named = [event for event in _events_in(clause, around) if event.variable not in around.observed]
    if len(named) > 1:
        return None
    return named[0] if named else _with_a_state(setting.asked[0], None, around)


def _events_in(clause: Clause, around: Surroundings) -> list[Is]:
    mentions = (each for each in clause.pieces if isinstance(each, Mention) and around.model.variables[each.variable])
    return list(dict.fromkeys(_with_a_state(each.variable, each.state, around) for each in mentions))


def _with_a_state(variable: str, state: str | None, around: Surroundings) -> Is:
    """That of the question, or else its first. A continuous variable has none."""
    first = next(iter(around.model.variables[variable]), "")
    return Is(variable, state or around.setting.stated.get(variable) or first)


def _compared_with(remark: Remark, event: Is, value: Fraction, around: Surroundings) -> list[Fraction]:
    """The term or the number that it names, or else what was believed before. Another event is set against the answer."""
    clause, setting = remark.clause, around.setting
    if event.variable not in setting.asked:
        answer = around.chance([_with_a_state(setting.asked[0], None, around)], setting.evidence)
        return [] if answer is None else [answer]
    if _says_likelier_than_not(remark, around):
        names_its_event = bool(names_in(clause.pieces)) or not setting.asks_for_a_table
        return [1 - value] if names_its_event else []
    if (written := _written_beside(clause, event, value, around)) is not None:
        return written
    is_with_its_own_term = any(
        each.is_lone and each.has_side(setting.subject) for each in around.text.chains_of(clause)
    )
    if remark.topic == "level" and is_with_its_own_term:
        return [value]
    if has_word(remark.after, "half"):
        return [_HALF]
    if setting.has_times and "filtered" in steps_named(remark.after):
        so_far = [each for each in setting.evidence if time_of(each.variable) <= time_of(event.variable)]
        return list(filter(None, [around.chance([event], so_far)]))
    says_than = any_has(clause.pieces[remark.first :], "comparison")
    says_than_what = clause.has("prior", "best") or bool(names_in(remark.after))
    return [] if says_than and not says_than_what else _earlier_beliefs(clause, event, around)


def _says_likelier_than_not(remark: Remark, around: Surroundings) -> bool:
    """As "rain is the more likely state" does. "Wet grass makes rain more likely" speaks of a change."""
    clause = remark.clause
    is_of_likeliness = clause.has("best") or has_word(remark.after, "likely") or has_word(remark.lead, "likeliness")
    says_likelier = remark.topic != "level" and is_of_likeliness and "compared" not in topics_of(clause)
    is_of_a_change = not set(names_in(clause.pieces)).isdisjoint(around.observed)
    return says_likelier and not is_of_a_change and not clause.has("prior", "comparison")


def _written_beside(clause: Clause, event: Is, value: Fraction, around: Surroundings) -> list[Fraction] | None:
    """What the first other value of its sentence stands for. It is empty if that is no belief, and None if there is none."""
    sentence = around.sentence(clause)
    for number, is_a_term in _values_in(sentence[sentence.index(clause) :], around):
        if is_a_term or number == _HALF:
            return [number]
        nearer = (each for each in _earlier_beliefs(None, event, around) if abs(number - each) < abs(number - value))
        if meant := [each for each in nearer if _is_about(number, each)]:
            return meant
        is_the_answer_again = _is_about(number, value) or abs(number + value - 1) <= _HALF_A_PER_CENT
        if not is_the_answer_again:
            return [number] if around.setting.has_times else []  # in a chain it may be that of another day
    return None


def _values_in(clauses: Sequence[Clause], around: Surroundings) -> Iterator[tuple[Fraction, bool]]:
    """Each probability that is written, and whether it is a term other than the question's."""
    for checked in (each for clause in clauses for each in around.text.chains_of(clause)):
        is_a_term = bool(terms(checked.head)) and not checked.has_side(around.setting.subject)
        formula = last_value(checked) if values_of(checked) and not is_a_term else checked.head
        number = None if checked.reading.is_vector else around.number(formula)
        if number is not None and 0 < number < 1:
            yield number, is_a_term


def _is_about(written: Fraction, true: Fraction) -> bool:
    """A number in a remark may have one or two digits."""
    return abs(written - true) <= true / 12


def _earlier_beliefs(clause: Clause | None, event: Is, around: Surroundings) -> list[Fraction]:
    """The prior, and the belief before each observation. The clause may name the one that it means."""
    evidence = around.setting.evidence
    named = [each for each in evidence if clause and each.variable in names_in(clause.pieces)]
    conditions = [[other for other in evidence if other != each] for each in named or evidence]
    if clause and clause.has("prior"):
        conditions = [[]]
    elif clause and named and (clause.has("only") or has_word(clause.pieces, "alone")):
        from_than_on = list(itertools.dropwhile(lambda piece: not piece.has("comparison"), clause.pieces))
        known = [each for each in named if each.variable in names_in(from_than_on or clause.pieces)]
        conditions = [known] if known else []
    elif len(named) != 1:
        conditions.append([])
    return [chance for given in conditions if (chance := around.chance([event], given)) is not None]


def confirms_a_likelihood(remark: Remark, around: Surroundings) -> bool:
    """That an event is likely, or unlikely."""
    event = _event_meant(remark.clause, around)
    chance = around.chance([event], around.setting.evidence) if event else None
    says_likely = (remark.topic == "likely") != remark.is_denied
    if remark.topic == "almost-sure":
        return chance is not None and chance > _ALMOST_SURE and not remark.is_denied
    return chance is not None and (chance > _HALF) == says_likely


def confirms_a_correlation(remark: Remark, around: Surroundings) -> bool:
    """Its sign, between the question's own two variables, where each is true or false."""
    truths = {name: true_and_false(around.model.variables[name]) for name in around.subjects}
    events = [Is(name, truth[0]) for name, truth in truths.items() if truth]
    if not around.separation or around.observed or not len(events) == len(truths) == 2:
        return False
    one, other = events
    prior, posterior = around.chance([one]), around.chance([one], [other])
    wanted = "higher" if remark.topic == "positive" else "lower"
    return prior is not None and posterior is not None and _how_it_compares(posterior, prior) == wanted


def confirms_a_trend(remark: Remark, around: Surroundings) -> bool:
    """That the likelihood rises all the way with the parameter that is estimated, or falls."""
    subject, likelihood = around.setting.subject, around.question.functions.get("likelihood")
    if likelihood is None or not isinstance(subject, Parameter):
        return not around.setting.is_symbolic
    direction = sign(likelihood.diff(Symbol(subject.name)), around.model.domain)
    return direction == (1 if remark.topic == "rising" else -1) and not remark.is_denied


def confirms_the_best(remark: Remark, around: Surroundings) -> bool:
    clause = remark.clause
    if around.is_the_answer(clause) and not around.setting.is_probability:
        return True  # it names what is asked for, such as a mode
    if remark.words == "mode" and any(each.is_as_it_is_called for each in around.text.chains_of(clause)):
        return True
    if around.asks_for_the_width:
        return "clique" in topics_of(clause)  # whose size is checked
    if around.asks_for_the_best and has_word(clause.pieces, "by-itself"):
        return is_the_best_alone(remark, around)
    if around.asks_for_the_best:
        return _is_of_the_whole_answer(remark, around)
    event = _event_meant(clause, around)
    names_a_state = any(isinstance(piece, Mention) and piece.state for piece in clause.pieces)
    return event is not None and names_a_state and clause.has("best") and _is_the_likeliest(event, around)


def _is_the_likeliest(event: Is, around: Surroundings) -> bool:
    return event.state in likeliest_states(event.variable, around.setting.evidence, around.text.work)


def _is_of_the_whole_answer(remark: Remark, around: Surroundings) -> bool:
    """As "it wins easily" is. It need not have the best state of each variable, or the best prior or likelihood."""
    clause = remark.clause
    is_by_another_measure = around.follows_the_answer(clause) and clause.has("prior", "other-quantity")
    names_a_part = around.follows_the_answer(clause) and bool(names_in(remark.lead))
    is_a_majority = remark.words == "most" and not clause.has("best")
    return not (is_by_another_measure or names_a_part or is_a_majority or clause.has("each", "plural"))


def confirms_a_runner_up(remark: Remark, around: Surroundings) -> bool:
    """A value beside it has been held against the model's."""
    if not around.asks_for_the_best:
        return False
    is_written_out = set(around.setting.asked) <= set(names_in(remark.clause.pieces)) and not around.setting.has_times
    if is_written_out and not around.is_the_answer(remark.clause):
        return is_second_best(remark, around)
    return any(_values_in(around.sentence(remark.clause), around))


def confirms_a_chance(remark: Remark, around: Surroundings) -> bool:
    """As in "the 1% prior on a burglary". It must be the probability of some of the events named, given the others."""
    clause = remark.clause
    events = _events_in(clause, around)
    chains = around.text.chains_of(clause)
    is_one_bare_value = len(chains) == 1 and chains[0].is_lone and not terms(chains[0].head)
    is_one_bare_value = is_one_bare_value and not chains[0].is_as_it_is_called
    if around.is_the_answer(clause) or not is_one_bare_value or not 0 < len(events) <= _MOST_NAMED:
        return True
    if len({event.variable for event in events}) < len(events) or not around.model.normalized:
        return True
    written = [number for number, _ in _values_in([clause], around)]
    backgrounds = [()] if clause.has("prior") else [(), around.setting.evidence]
    return not written or any(
        _is_about(written[0], true) for given in backgrounds for true in _chances_among(events, given, around)
    )


def _chances_among(events: Sequence[Is], background: Sequence[Is], around: Surroundings) -> Iterator[Fraction]:
    for size in range(1, len(events) + 1):
        for some in itertools.combinations(events, size):
            named = [each for each in events if each not in some]
            given = [*named, *(each for each in background if each.variable not in {e.variable for e in events})]
            if (chance := around.chance(some, given)) is not None:
                yield chance


def confirms_even_chances(remark: Remark, around: Surroundings) -> bool:
    """Those of a variable that it names, before the evidence or after it. A chain may drift towards them."""
    if around.has_a_true_side_value(remark.clause):
        return True  # "with a uniform prior, a = b = 1, it would be 3/5"
    is_of_a_prior = remark.clause.has("prior") or "coin" in remark.words
    if is_of_a_prior and around.setting.is_probability and not remark.is_denied:
        return _has_a_uniform_prior(remark, around)
    if remark.clause.has("other-family"):
        shape = shape_of(around.question)
        is_about_the_answer = not remark.clause.has("prior") and around.is_the_answer(remark.clause)
        return is_about_the_answer and isinstance(shape, Distribution) and len(set(shape.cells.values())) == 1
    events = _events_in(remark.clause, around)[:1] or [
        _with_a_state(name, None, around) for name in around.subjects[:1]
    ]
    chances = (around.chance([event], given) for event in events for given in ((), around.setting.evidence))
    return not events or any(chance is not None and _is_about(chance, _HALF) for chance in chances)


def _has_a_uniform_prior(remark: Remark, around: Surroundings) -> bool:
    """The variables that are its subject, or else the one that is named or asked about."""
    names = names_in(remark.lead) or (names_in(remark.clause.pieces) or around.subjects)[:1]
    events = [Is(name, state) for name in names for state in around.model.variables[name][:MOST_STATES_COMPARED]]
    return bool(events) and all(
        around.chance([each]) == Fraction(1, around.model.sizes[each.variable]) for each in events
    )


def confirms_a_part(remark: Remark, around: Surroundings) -> bool:
    """The denominator is the probability of the evidence, and the numerator that with the event."""
    clause, setting = remark.clause, around.setting
    statement = list(itertools.takewhile(lambda piece: not piece.has("conjunction"), remark.after))
    lone = (each for each in around.text.chains_of(clause) if each.is_lone and terms(each.head))
    said = [each.head for each in lone if clause.pieces[each.chain.place] in statement]
    if not setting.is_probability or not said:
        is_described_in_words = any_has(statement, "quantity", "prior") and clause not in around.text.with_a_relation
        return (
            around.is_the_answer(clause) or not is_described_in_words or _describes_its_part(remark, statement, around)
        )
    asked = [_with_a_state(name, None, around) for name in setting.asked]
    true = [Probability(events) for events in (setting.evidence, (*asked, *setting.evidence)) if events]
    return all(any(around.may_be_equal(each, term) for term in true) for each in said)


def _describes_its_part(remark: Remark, statement: Sequence[Piece], around: Surroundings) -> bool:
    """As "the denominator is the probability of a positive test" does, by naming the evidence and nothing else."""
    named = {Is(each.variable, each.state) for each in statement if isinstance(each, Mention) and each.state}
    is_below = remark.clause.pieces[remark.first].has("denominator")
    is_plain = not any_has(statement, "prior", "negation", "conditioning")
    return is_below and is_plain and bool(named) and named == set(around.setting.evidence)
