"""A second reading of a text that may be in shorthand. Where the two readings disagree, a person decides."""

import functools
import re
from collections.abc import Callable

from symbpgm.answers.base import Judgement
from symbpgm.marking.verdict import Verdict
from symbpgm.model.model import Model
from symbpgm.questions.question import Question
from symbpgm.reading.abbreviations import with_names_spelled_out
from symbpgm.reading.capitals import with_capitals
from symbpgm.reading.outcomes_of_a_test import with_outcomes_as_terms
from symbpgm.reading.second_meanings import with_second_meanings
from symbpgm.reading.setting import Setting
from symbpgm.reading.textbook_chains import with_the_chains_own_names
from symbpgm.reading.textbook_tables import with_tables_as_probabilities
from symbpgm.support.wording import say

_NUMBERED_ROW = re.compile(r"(?m)(?:^ *|(?<=[;,] ))(\d{1,3}) [-—–] (?=[\d./]+%? *(?:$|[;,] ))")
_SHARED_DENOMINATOR = re.compile(r"(?<![\d./=])(\d{1,9}(?: ?[,:] ?\d{1,9}){1,30}) (?:out of|over) (\d{1,12})\b(?!\.\d)")
_NARROW_ROW = re.compile(r" *\w+(?: \d*[./]\d+%?)+ *")
_NEIGHBOURS = re.compile(r"(?m)^ *(\w+) *(--?|—|–|:|->|→) *(\w+(?: *, *\w+)*)[, ]*$")
_NUMBERING_IN_A_LINE = re.compile(r"(?<=[,;，；：] )(?:\([1-9]\)|[①-⑨]) ?(?=P\()")
_EQUATIONS_RUN_TOGETHER = re.compile(r"\) ?= ?[\d./]+(?= P\([^()]{1,80}\) ?= ?\.?\d)")  # "P(a) = 0.3 P(b) = 0.5"
_DECIMALS_SIDE_BY_SIDE = re.compile(r"(?:(?<==)|(?<== ))\d*\.\d+(?= \d*\.\d+ ?[*×·])")  # "= 0.32 0.6 * 0.2 = 0.12"
# A short name that was taken for the wrong long one could give these.
_LIKE_A_MISREADING = {"complement", "states-reversed", "transposed-table", "wrong-entry", "unfinished", "false-reason"}
_OF_EDGES = ("edges", "added edges", "arrows")


def also_in_longhand(question: Question, source: str, setting: Setting, mark: Callable[[str], Verdict]) -> Verdict:
    verdict = _of_both_readings(question, source, setting, mark)
    if verdict.verdict not in ("unreadable", "undecided") or setting.is_symbolic:
        return verdict
    in_our_names = with_tables_as_probabilities(with_the_chains_own_names(source, setting), setting)
    if in_our_names == source:
        return verdict
    # A book may mean something else by a letter, so this reading can only show that every line holds.
    by_the_book = _of_both_readings(question, in_our_names, setting, mark)
    return by_the_book if by_the_book.accepted else verdict


def _of_both_readings(question: Question, source: str, setting: Setting, mark: Callable[[str], Verdict]) -> Verdict:
    as_typed = mark(source)
    longhand = _in_longhand(question, source, setting)
    if longhand == source:
        return as_typed
    spelled_out = mark(longhand)
    if as_typed.accepted:
        has_unread_labels = setting.asks_for_a_table and not spelled_out.accepted
        is_in_doubt = spelled_out.verdict == "incorrect" or has_unread_labels
    elif as_typed.verdict == "incorrect":
        is_one_value = question.proposition is not None or (setting.wants_numbers and not setting.asks_for_a_table)
        if spelled_out.accepted and not is_one_value:
            return spelled_out  # its labels or its members had been passed over
        is_in_doubt = (spelled_out.verdict, spelled_out.read_as) != (as_typed.verdict, as_typed.read_as)
    else:
        return spelled_out if spelled_out.accepted or _shows_a_known_mistake(spelled_out) else as_typed
    return Verdict(question, Judgement("unreadable", (say("may-be-misread"),))) if is_in_doubt else as_typed


def _shows_a_known_mistake(verdict: Verdict) -> bool:
    return verdict.verdict == "incorrect" and not set(verdict.diagnoses) <= _LIKE_A_MISREADING


def _in_longhand(question: Question, source: str, setting: Setting) -> str:
    if setting.is_symbolic:
        return source
    source = _NUMBERING_IN_A_LINE.sub("", with_capitals(source, setting))
    source = with_second_meanings(source) if setting.wants_numbers else source
    source = _DECIMALS_SIDE_BY_SIDE.sub(r"\g<0>,", source) if setting.is_probability else source
    source = _EQUATIONS_RUN_TOGETHER.sub(r"\g<0>; ", source)
    if setting.asks_for_a_table:
        source = _SHARED_DENOMINATOR.sub(_each_over_the_total, _with_numbered_rows(source, setting))
        source = _with_columns_apart(source)
    source = with_outcomes_as_terms(with_names_spelled_out(source, setting), question.model)
    # On one line, the C of "A -> B, C" may as well have no edge.
    if question.form in _OF_EDGES and len(_NEIGHBOURS.findall(source)) > 1:
        source = _NEIGHBOURS.sub(functools.partial(_an_edge_to_each, model=question.model), source)
    return source


def _with_numbered_rows(source: str, setting: Setting) -> str:
    """In "0 - 0.3, 1 - 0.7" the dashes subtract nothing."""
    name, *others = setting.asked
    has_every_row = sorted(_NUMBERED_ROW.findall(source)) == sorted(setting.model.variables[name])
    return _NUMBERED_ROW.sub(rf"{name}=\1: ", source) if has_every_row and not others and name.isalnum() else source


def _with_columns_apart(source: str) -> str:
    """A table that has lost its spacing, as one does that is pasted into a form."""
    lines = source.splitlines()
    rows = [place for place, line in enumerate(lines) if _NARROW_ROW.fullmatch(line)]
    if not rows or rows[0] == 0:
        return source
    header = lines[rows[0] - 1].split()
    if len(lines[rows[0]].split()) - len(header) not in (0, 1):
        return source
    for place in (rows[0] - 1, *rows):
        lines[place] = "  ".join(lines[place].split())
    return "\n".join(lines)


def _each_over_the_total(found: re.Match[str]) -> str:
    """
    >>> _SHARED_DENOMINATOR.sub(_each_over_the_total, "1, 2, 4 out of 7")
    '(1/7, 2/7, 4/7)'
    """
    fractions = (f"{count}/{found[2]}" for count in re.findall(r"\d+", found[1]))
    return f"({', '.join(fractions)})"


def _an_edge_to_each(found: re.Match[str], model: Model) -> str:
    """For a line that lists a node's neighbours. In "A - B, C", a C that has no edges may stand by itself."""
    node, sign, neighbours = found[1], found[2], re.findall(r"\w+", found[3])
    with_edges = {name for edge in model.edges for name in edge}
    if not with_edges.issuperset([node, *neighbours]) or (len(neighbours) == 1 and sign != ":"):
        return found[0]
    return ", ".join(f"{node} {'-' if sign == ':' else sign} {each}" for each in neighbours)
