"""Finding the answer among the values of a text, where a normal distribution is asked for."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

from symbpgm.answers.analytic import Analytic, WrittenNormal, written_normal
from symbpgm.answers.value import is_match
from symbpgm.marking.checked import Checked
from symbpgm.marking.found import Found
from symbpgm.marking.moment_words import MOMENTS, SPREADS, is_a_moment_of_the_prior, moment_named, written_moments
from symbpgm.marking.standing import Standing, first_objection, standing, values_of
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import has_a_term, written_value
from symbpgm.notation.values import NoValue
from symbpgm.reading.negation import back_to_the_colon
from symbpgm.reading.pieces import Piece, any_has, last_of, says_little
from symbpgm.reading.setting import Setting
from symbpgm.reading.shorthand import NamedNormal
from symbpgm.support.wording import say

_NOT_THE_ANSWER = (Standing.PRIOR, Standing.REMARK, Standing.OTHER_QUANTITY, Standing.INCIDENTAL)


@dataclass
class _Statements:
    normals: dict[Checked, WrittenNormal] = field(default_factory=dict)
    moments: dict[str, Checked] = field(default_factory=dict)
    """The last chain that gives the mean, the variance and so on by name."""
    has_a_guess: bool = False


def find_normal(work: Work, answer: Analytic) -> Found:
    """It may be written as N(1, 1/2), or as "mean 1, variance 1/2". Where both are written, both must be right."""
    setting = work.setting
    said = _statements(work, answer)
    found = Found(objection=say("is-hedged") if said.has_a_guess else None)
    found.answers = [*_from_moments(said, answer, setting), *_offered_whole(said, setting)]
    if not found.answers:
        return found
    stated = list(said.normals) or list(said.moments.values())
    last_line = max(each.chain.line for each in stated)
    found.line = min(_lines_of_wrong_moments(said, answer, setting), default=last_line)
    found.clauses = [each.chain.clause for each in stated]
    # The last two are the mean and the spread, where those are given by name.
    found.objection = found.objection or first_objection(each.chain for each in stated[-2:])
    if _variable_distributed(stated[-1], work) not in (None, answer.variable):
        found.doubt = say("seems-of-something-else")
    return found


def _variable_distributed(checked: Checked, work: Work) -> str | None:
    """The x of "x ~ N(1, 2)" and of "x | y=2 ~ N(1, 2)"."""
    own = checked.chain.clause.pieces[checked.chain.place]
    before = reversed(back_to_the_colon(work.said_before(checked)))
    name = last_of(list(itertools.takewhile(_is_before_the_bar, before))).text
    return name if own.text.startswith("~") and name in work.model.variables else None


def _is_before_the_bar(piece: Piece) -> bool:
    return not piece.is_sign("|") and not piece.has("conditioning")


def _statements(work: Work, answer: Analytic) -> _Statements:
    said = _Statements()
    for checked in work.checked:
        kind = standing(checked.chain, work.setting)
        # With no evidence, the prior is what is asked for.
        is_of_the_prior = bool(work.setting.evidence) and is_a_moment_of_the_prior(checked, work)
        if not checked.chain.clause.is_live or kind in _NOT_THE_ANSWER or is_of_the_prior:
            continue
        last = checked.chain.sides[-1].formula
        may_be_of_the_subject = checked.has_side(work.setting.subject) or not has_a_term(checked)
        if isinstance(last, NamedNormal) and may_be_of_the_subject:
            if normal := _as_normal(last, answer, work):
                said.normals[checked] = normal
        elif values_of(checked):
            if moment := moment_named(checked):
                said.moments[moment] = checked
            if any_has(checked.chain.before, "each"):  # "the mean and the variance are both 1/2"
                said.moments |= {each: checked for each in MOMENTS if any_has(checked.chain.before, each)}
            if kind is Standing.GUESS:
                said.has_a_guess = True
    return said


def _as_normal(normal: NamedNormal, answer: Analytic, work: Work) -> WrittenNormal | None:
    try:
        mean, spread = written_moments(normal, work)
    except (NoValue, KeyError):
        return None
    return written_normal(answer.variable, mean, spread, normal.kind)


def _offered_whole(said: _Statements, setting: Setting) -> list[WrittenNormal]:
    """A normal that comes before the last may be the likelihood, unless it is offered as another choice."""
    if not said.normals:
        return []
    last = list(said.normals)[-1]
    if standing(last.chain, setting) is Standing.GUESS:
        return list(said.normals.values())
    return [normal for checked, normal in said.normals.items() if checked is last or not checked.chain.label]


def _from_moments(said: _Statements, answer: Analytic, setting: Setting) -> list[WrittenNormal]:
    """A normal for each spread that is given by name."""
    spreads = [kind for kind in SPREADS if kind in said.moments]
    if "mean" in said.moments:
        mean = written_value(said.moments["mean"], setting)
        spreads.reverse()
    elif said.normals:
        # A lone "variance = 2" must agree with the normal that is given.
        mean, _ = list(said.normals.values())[-1].moments
        spreads = [kind for kind in spreads if _has_a_one_word_label(said.moments[kind])]
    else:
        return []
    return [written_normal(answer.variable, mean, written_value(said.moments[kind], setting), kind) for kind in spreads]


def _has_a_one_word_label(checked: Checked) -> bool:
    return sum(not says_little(piece) for piece in checked.chain.label) == 1


def _lines_of_wrong_moments(said: _Statements, answer: Analytic, setting: Setting) -> Iterator[int]:
    for kind, true in zip(("mean", "variance"), answer.moments or (), strict=False):
        checked = said.moments.get(kind)
        if checked and not is_match(written_value(checked, setting), true, setting.model.domain):
            yield checked.chain.line
