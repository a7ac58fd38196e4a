"""Finding the answer in work in symbols, where a distribution of some family is asked for.

It may be named, as in Beta(3, 2). It may be given by its parameters in words, or by its density.
"""

import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sympy import Symbol

from symbpgm.answers.analytic import Spread, written_normal
from symbpgm.answers.base import Reading
from symbpgm.answers.joint_normal import JointNormal, WrittenMoments
from symbpgm.answers.named import Named, written_member
from symbpgm.answers.value import Written, is_match
from symbpgm.marking.checked import UNCHECKABLE, Checked
from symbpgm.marking.found import Found
from symbpgm.marking.moment_words import is_a_moment_of_the_prior
from symbpgm.marking.standing import Standing, first_objection, standing, values_of
from symbpgm.marking.symbolic_work import only_describes
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import as_written, written_value
from symbpgm.notation import tree
from symbpgm.notation.names import spelling
from symbpgm.notation.printing import text as printed
from symbpgm.notation.tree import Apply, Node
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.reading.cues import kinds_of
from symbpgm.reading.pieces import Maths, Piece, at, is_word
from symbpgm.reading.shorthand import NamedDistribution, NamedMember, NamedNormal
from symbpgm.reading.symbolic import Term
from symbpgm.reading.symbolic_formulas import family_called
from symbpgm.support.wording import Text, say

_OF_A_NORMAL = ("mean", "variance", "covariance", "deviation", "precision")
_OF_OTHERS = ("first-parameter", "second-parameter", "scale")
_SPREADS: dict[str, Spread] = {
    "variance": "variance",
    "covariance": "variance",
    "deviation": "deviation",
    "precision": "precision",
}
_BY_LETTER = {
    "m": "mean",
    "E": "mean",
    "x": "mean",
    "v": "variance",
    "P": "variance",
    "V": "variance",
    "Var": "variance",
}
_BY_LETTER |= {"Sigma": "variance", "Cov": "variance"}
_TIME_OF_A_STATE = re.compile(r'P\("?x_?\{?(\d+)')
_SET_ASIDE = (Standing.REMARK, Standing.INCIDENTAL)


class _Offer(NamedTuple):
    chains: list[Checked]
    readings: list[Reading]


def find_named(work: Work, answer: Named | JointNormal) -> Found:
    live = [each for each in work.checked if each.chain.clause.is_live and not _is_of_something_else(each, work)]
    if not any(isinstance(name, NamedDistribution) for each in live for name in each.names):
        # In "x_new ~ N(1, 2)" the condition is left unsaid.
        live += [
            each
            for each in work.checked[-1:]
            if each.chain.clause.is_live and each not in live and _may_leave_its_condition_unsaid(each, work)
        ]
    named = [_Offer([each], readings) for each in live if (readings := list(_named_in(each, answer, work)))]
    offers = [*named[-1:], *_by_parameters(live, answer, work)]
    if isinstance(answer, Named) and (not offers or answer.up_to_scale):
        offers += list(_densities(live, answer, work))[-1:]
    if isinstance(answer, JointNormal):
        offers = offers or list(_by_their_sizes(live, answer, work))
        is_in_pieces = len(named) != 1
        if offers and is_in_pieces and not all(map(answer.fits, offers[-1].readings)):
            return Found(objection=say("give-vector-and-matrix"))  # its entries are spread over words or lines
    if not offers:
        return Found(objection=_why_no_value(live, work))
    place = {checked: number for number, checked in enumerate(work.checked)}
    last = max(offers, key=lambda offer: max(map(place.__getitem__, offer.chains)))
    first_place = min(map(place.__getitem__, last.chains))
    sentence = last.chains[-1].chain.clause.sentence

    def is_offered_too(offer: _Offer) -> bool:
        """Otherwise it is a step on the way, such as a prediction before its update."""
        checked = offer.chains[-1]
        is_bare = checked.is_lone and not checked.chain.label
        is_a_choice = any(standing(each.chain, work.setting) is Standing.GUESS for each in last.chains)
        says_it_again = offer in offers and checked.chain.clause.sentence == sentence
        return is_bare or is_a_choice or says_it_again or place[checked] > first_place

    chosen = [*(each for each in [*named[:-1], *offers] if each is not last and is_offered_too(each)), last]
    found = Found([reading for offer in chosen for reading in offer.readings])
    found.other_readings = [reading for offer in offers for reading in offer.readings]
    wrong_moments = list(_wrong_moments(live, answer, work))
    worked_out = (each.chain.line for each in wrong_moments if each.links)
    found.line = min(worked_out, default=last.chains[-1].chain.line)
    found.clauses = [each.chain.clause for each in last.chains]
    found.objection = first_objection(each.chain for each in last.chains)
    if any(map(_is_a_bare_moment, wrong_moments)):
        found.doubt = say("two-answers")
    if any(_is_of_what_is_given(each, work) for each in last.chains):
        found.doubt = say("seems-of-something-else")
    if any(
        standing(each.chain, work.setting) is Standing.GUESS
        for each in live
        if values_of(each) and place[each] > first_place
    ):
        found.objection = say("is-hedged")
    return found


def _wrong_moments(live: Sequence[Checked], answer: Named | JointNormal, work: Work) -> Iterator[Checked]:
    """Where the work last gives a normal's mean, or its variance, another value than the true one."""
    if not isinstance(answer, Named) or answer.member.name != "normal":
        return
    latest = {_role(each, _OF_A_NORMAL): each for each in live if values_of(each) and not each.reading.is_vector}
    for role, true in zip(("mean", "variance"), answer.member.parameters, strict=True):
        checked = latest.get(role)
        if checked and not is_match(written_value(checked, work.setting), true, work.model.domain):
            yield checked


def _is_of_what_is_given(checked: Checked, work: Work) -> bool:
    """As "y ~ N(1, 1/2)" is, where x is asked about and y is given."""
    head, subject = checked.head, work.setting.subject
    if not isinstance(head, Term) or not isinstance(subject, Term):
        return False
    written, asked = (re.findall(r"\w+", printed(each))[1:] for each in (head, subject))
    return bool(written) and written[0] not in asked[:1] and written[0] in asked[1:] and "|" in printed(subject)


def _is_a_bare_moment(checked: Checked) -> bool:
    """As "variance = 1/5" is, with no word that makes it the prior's or the noise's."""
    return len(checked.chain.clause.words) <= 2 and checked.chain.clause.words[0].has("mean", "variance")


def _why_no_value(live: Sequence[Checked], work: Work) -> Text | None:
    distributions = (name for checked in live for name in checked.names if isinstance(name, NamedDistribution))
    letters = [
        part
        for each in distributions
        for part in each.walk()
        if isinstance(part, Apply) and not work.names.has_value(part)
    ]
    return say("say-what-it-is", name=letters[-1]) if letters else None


def _is_of_something_else(checked: Checked, work: Work) -> bool:
    """As a prior is, a likelihood, or a value that is only compared with."""
    if any(
        isinstance(name, Term) and name.kind in ("prior", "likelihood") and name != work.setting.subject
        for name in checked.names[:1]
    ):
        return True
    return _is_of_another_time(checked, work) or _is_set_aside_by_its_words(checked, work)


def _may_leave_its_condition_unsaid(checked: Checked, work: Work) -> bool:
    return not _is_of_another_time(checked, work) and not _is_set_aside_by_its_words(checked, work)


def _is_of_another_time(checked: Checked, work: Work) -> bool:
    """As "x1 ~ N(2, 1)" is, where x2 is asked about."""
    times = [
        _TIME_OF_A_STATE.match(printed(each)) for each in (checked.head, work.setting.subject) if isinstance(each, Term)
    ]
    return len({found[1] for found in times if found}) > 1


def _is_set_aside_by_its_words(checked: Checked, work: Work) -> bool:
    label = checked.chain.label
    telling = [piece for piece in label if piece.has("prior", "answer", "quantity")]
    is_called_so = (bool(telling) and telling[-1].has("prior")) or is_a_moment_of_the_prior(checked, work)
    is_the_prior = is_called_so and "|" in str(work.setting.subject)
    # As in "add it to the prior:".
    is_what_it_becomes = is_word(at(label, len(label) - 4), "towards") and label[-1].is_sign(":")
    return (is_the_prior and not is_what_it_becomes) or standing(checked.chain, work.setting) in _SET_ASIDE


def _entries(node: Node, work: Work) -> tuple[Written, ...]:
    length = work.names.length(node)
    if length and only_describes(node, work.names):
        raise CannotCheck(say("cannot-label"))  # a product or an inverse of matrices is not taken entry by entry
    rows: list[dict[str, str]] = [{} for _ in range(length or 1)]
    return tuple(as_written([(work.names.entry(node, place, rows), "")], work.setting) for place in range(len(rows)))


def _normal(
    mean: Sequence[Written], spread: Sequence[Written], kind: Spread, answer: Named | JointNormal
) -> Iterator[Reading]:
    if isinstance(answer, JointNormal) and kind == "variance":
        yield WrittenMoments(tuple(mean), tuple(spread))
    elif isinstance(answer, Named) and len(mean) == len(spread) == 1:
        yield written_normal(answer.variable, mean[0], spread[0], kind)


def _named_in(checked: Checked, answer: Named | JointNormal, work: Work) -> Iterator[Reading]:
    """Each side that is a named distribution with values. What follows ≈ only repeats an exact one."""
    sides = checked.chain.sides
    has_one = False
    for side in sides if isinstance(sides[-1].formula, NamedDistribution) else ():
        formula = side.formula
        readings: list[Reading] = []
        with contextlib.suppress(*UNCHECKABLE):
            if isinstance(formula, NamedNormal):
                readings += _normal(_entries(formula.mean, work), _entries(formula.spread, work), formula.kind, answer)
            elif isinstance(formula, NamedMember) and isinstance(answer, Named):
                parameters = [_entries(each, work)[0] for each in formula.parameters]
                readings.append(written_member(formula.family, parameters, formula.has_a_scale))
        if side.relation != "∝" or not has_one:
            yield from readings
        has_one = has_one or bool(readings)


def _role(checked: Checked, roles: Sequence[str]) -> str | None:
    """Which parameter it gives: by the last such word in its label, or else by its name."""
    for piece in reversed(checked.chain.label):
        if piece.text.startswith("Sigma"):
            return "covariance"
        if role := next((each for each in roles if piece.has(each)), None):
            return role
    head = checked.head
    if not isinstance(head, Apply | tree.Parameter) or checked.is_lone:
        return None
    words = [word for word in re.split(r"[\d_{}'|]+", head.name) if word]
    by_cue = (role for word in words for role in roles if role in kinds_of(spelling(word)) and word != "Sigma")
    by_letter = _BY_LETTER.get(words[0]) if words and roles is _OF_A_NORMAL else None
    return next(by_cue, by_letter)


def _by_parameters(live: Sequence[Checked], answer: Named | JointNormal, work: Work) -> Iterator[_Offer]:
    valued = [each for each in live if values_of(each) and not each.is_scaled]
    is_normal = isinstance(answer, JointNormal) or answer.member.name == "normal"
    latest = {role: each for each in valued if (role := _role(each, _OF_A_NORMAL if is_normal else _OF_OTHERS))}
    if is_normal:
        spreads = sorted((role for role in latest if role != "mean"), key=lambda role: valued.index(latest[role]))
        if "mean" in latest and spreads:
            mean, spread = latest["mean"], latest[spreads[-1]]
            moments = _written_entries(mean, work), _written_entries(spread, work)
            if readings := list(_normal(*moments, _SPREADS[spreads[-1]], answer)):
                yield _Offer(sorted([mean, spread], key=valued.index), readings)
        return
    assert isinstance(answer, Named)
    clauses = [each.chain.clause for each in valued]
    families = [
        family for clause in clauses for piece in clause.pieces if (family := _family_in_words(piece, clause.pieces))
    ]
    second = max((latest[role] for role in _OF_OTHERS[1:] if role in latest), key=valued.index, default=None)
    if "first-parameter" in latest and second:
        chains = [latest["first-parameter"], second]
    else:
        # As in "a beta distribution with parameters 3 and 2".
        sentence = max((clause.sentence for clause in clauses if clause.has("parameters")), default=None)
        chains = [
            each
            for each in valued
            if each.chain.clause.sentence == sentence and not work.setting.is_an_unknown(each.head)
        ]
    parameters = [entry for each in chains for entry in _written_entries(each, work)]
    if len(parameters) == len(answer.member.parameters) and not any(
        each.value.has(Symbol(answer.variable)) for each in parameters
    ):
        family = families[-1] if families else answer.member.name
        yield _Offer(chains, [written_member(family, parameters, has_a_scale=latest.get("scale") in chains)])


def _by_their_sizes(live: Sequence[Checked], answer: JointNormal, work: Work) -> Iterator[_Offer]:
    """A vector and then a matrix with no words, as a console prints them."""
    last_two = [each for each in live if values_of(each) and each.is_lone and not each.chain.label][-2:]
    size = len(answer.moments.mean)
    if [len(each.last_entries) for each in last_two] == [size, size * size] and last_two == list(live[-2:]):
        mean, covariance = (_written_entries(each, work) for each in last_two)
        yield _Offer(last_two, list(_normal(mean, covariance, "variance", answer)))


def _written_entries(checked: Checked, work: Work) -> list[Written]:
    return [written_value(checked, work.setting, place) for place in range(len(checked.last_entries))]


def _family_in_words(piece: Piece, pieces: Sequence[Piece]) -> str | None:
    """The word beta may also be the name of a parameter."""
    if piece.has("normal-family"):
        return "normal"
    following = [each for each in pieces if each.start > piece.start][:1]
    is_given_a_value = any(
        each.is_sign("=") or (isinstance(each, Maths) and each.text.startswith("=")) for each in following
    )
    return family_called(piece.text) if len(piece.text) > 3 and not is_given_a_value else None


def _densities(live: Sequence[Checked], answer: Named, work: Work) -> Iterator[_Offer]:
    for checked in live:
        is_of_another = any(isinstance(name, Term) and name.kind in ("objective", "slope") for name in checked.names)
        if values_of(checked) and not is_of_another and not checked.reading.is_vector and not checked.chain.is_denied:
            written = written_value(checked, work.setting)
            if (
                any(symbol.name.startswith(answer.variable) for symbol in written.value.free_symbols)
                and not written.value.is_Symbol
            ):
                yield _Offer([checked], [written])
