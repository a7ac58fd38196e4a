"""Rewriting a line by what is asked for, on which the meaning of "3:7", "one in six" or "(t, f)" depends."""

import re
import string
from fractions import Fraction

from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.model import Model
from symbpgm.notation.tree import Probability, Quotient, has_an_intervention
from symbpgm.reading import densities, labels, numbers
from symbpgm.reading.cues import grammar_words
from symbpgm.reading.setting import Setting

_AMOUNT = r"\d*\.?\d+(?:/\d+)?"
_ODDS = re.compile(
    rf"(?<![\d./A-Za-z=])(?<!from )(?P<for>{_AMOUNT})(?::| : | to | ?比 ?)(?P<to>{_AMOUNT})(?P<against> against)?(?![\d:])"
)
_SLASH_BETWEEN_ENTRIES = re.compile(
    r"(?<=[\d%] )([A-Za-z]{3,12}(?: [A-Za-z]{3,12})?) / (?=\.?\d)"
)  # "65% rain / 35% dry"
_SPACED_DECIMALS = re.compile(r"(0\.\d{3}) (\d{3})(?![\d.%/])")
_SUM_IN_WORDS = re.compile(
    r"(?:\b[Ss]um (?:over (?:all )?)?|Σ ?|对 ?)([A-Za-z]'?(?:(?:, ?| and )[A-Za-z]'?){0,5})(?: of| ?求和:?)? ?(?=P\()"
)
_X_BETWEEN_NUMBERS = re.compile(r"(?<=[\d)])x(?=\.?\d)")
_TABLE_BEFORE_ITS_COUNT = re.compile(r"\bP\([^()]{1,80}\)(?= \d)")
_COUNT_AFTER_A_NAME = re.compile(r"(?<![A-Za-z])([A-Za-z]{1,20})(\d{1,6})(?=个)")
_BARE_SIGMA = re.compile(r"^\s*Σ(?= ?[=≈])")
_OPENING_DIVISION = re.compile(r"^/ ?(?=[\d.]+(?:$| ?(?:→|->|:)))")
_LIST_AFTER_A_TABLE = re.compile(rf"(P\([A-Z]\w*(?: ?\|[^()]{{1,80}})?\) ?[=≈] ?)({_AMOUNT}(?:, {_AMOUNT}){{1,30}})$")
_OVER_ITS_OWN_SUM = re.compile(r"\b(\w{1,20}) ?/ ?(?:sum\(\1\)|\1\.sum\(\))")
_NORMALIZED = re.compile(r"(?i)\bnormali[sz]e\(")
_PRODUCT_OF_ALL_TABLES = re.compile(
    r"= ?Π[^=]{0,24}?P\(\w+ ?\| ?(?:[Pp]a|[Pp]arents)(?: ?\(\w+\)|_\{\w+\})\) ?(?=[=,.]|$)"
)
_TIMES_A_HUNDRED = re.compile(r"[*x] ?100(?= ?[=≈] ?[\d.]+ ?%)")
_DASH_BEFORE_AN_ENTRY = re.compile(r"(?:^|(?<=[,;] ))(\w{1,20}) [-—](?=\.?\d)")
_ENTRY = r"(?:\w{1,20}: )?\d{1,3}(?:\.\d+)?"
_PERCENT_FOR_ALL = re.compile(
    rf"(?<![\w.])(?P<entries>{_ENTRY}(?:(?:,| and) {_ENTRY}){{1,12}})(?P<bracket>[)\]>]?) ?(?:%|\(%\))"
)
_MILLIONS = re.compile(r"(?<=\d\.)(\d+) ?(M|m|mil)\b(?=\.?$|,)")
_NOT_IN_ASCII = re.compile(r"[!~/](?=⊥|_\|_)|(?<!\w)[!~](?=\([^()]{1,80}(?:⊥|_\|_))")
_CROSS_AFTER_A_STATEMENT = re.compile(r"(?<=\w) ?(?:\([✗✘❌*]\)|[✗✘❌]|(?<=[一-鿿 ])\*)$")
_PAIR_OF_LITERALS = re.compile(r"(?<![\w])\(([-+¬~]?)([a-z]), ?([-+¬~]?)\2\)")
_DASH_AFTER_A_HEADING = re.compile(r"^([A-Za-z]{3,12})[:.] ?[-—] ")
_OVER_A_SUM_IN_WORDS = re.compile(r"除以 ?([ -~]{1,60})[与和]([ -~]{1,60})之和")
_IS_CHORDAL = re.compile(r"(?:nx\.)?is_chordal\(\w+\) (?:returns|gives|->|→|#) (True|False)\b")
_HALF_THE_TIME = re.compile(r"\bhalf (?:of )?the time\b")


def in_the_questions_terms(text: str, setting: Setting) -> str:
    if isinstance(setting.subject, Quotient):
        text = _with_odds_as_quotients(text)
    if setting.wants_numbers and "x" in text and not _has_a_name_with_x(setting):
        text = _X_BETWEEN_NUMBERS.sub("*", text)
    if setting.wants_numbers and not setting.is_symbolic:
        text = _OPENING_DIVISION.sub("dividing by ", _BARE_SIGMA.sub("total", text))
        text = _NORMALIZED.sub("α (", text)
        text = _OVER_ITS_OWN_SUM.sub(r"α \1", _PRODUCT_OF_ALL_TABLES.sub("", text))
    if not setting.wants_numbers:
        text = _NOT_IN_ASCII.sub("¬", text)
        text = _IS_CHORDAL.sub(lambda found: "chordal" if found[1] == "True" else "not chordal", text)
        has_a_tick_too = any(tick in text for tick in "✓✔√")
        text = text if has_a_tick_too else _CROSS_AFTER_A_STATEMENT.sub(": false", text)
    if setting.asks_for_a_table and setting.has_times:
        text = _PAIR_OF_LITERALS.sub(lambda found: _with_its_time(found, setting), text)
    if setting.is_probability or (setting.wants_numbers and not setting.has_states):
        text = _DASH_AFTER_A_HEADING.sub(r"\1: ", text)  # it cannot be negative
    if setting.wants_numbers and "之和" in text:
        text = _OVER_A_SUM_IN_WORDS.sub(r"/(\1 + \2)", text)
    if setting.wants_numbers and "个" in text:
        text = _COUNT_AFTER_A_NAME.sub(lambda found: _parted_if_a_count(found, setting.model), text)
    if setting.has_states:
        text = _LIST_AFTER_A_TABLE.sub(r"\1(\2)", text)
    if setting.wants_numbers and "*" in text:
        text = re.sub(rf"(?<=\d) ?(?:{'|'.join(grammar_words('counted-rows'))})(?= ?\*)", "", text)  # "4 rows * 2"
    if not setting.reads_assignments:
        text = _TABLE_BEFORE_ITS_COUNT.sub(r"\g<0>:", text)
    if "2^" in text and set(setting.model.sizes.values()) == {2}:
        exponent = rf"{'|'.join(grammar_words('count-of-parents'))}|\|[Pp]a(?:\(\w+\))?\|"
        text = re.sub(rf"2\^[({{](?:{exponent})[)}}]", "", text)  # the rule for a table's size
    if setting.is_probability and not setting.asks_for_a_table:
        text = _SPACED_DECIMALS.sub(r"\1\2", text)
    if setting.is_probability:
        text = _TIMES_A_HUNDRED.sub(r"\g<0>%", text)
    if setting.is_probability and setting.asks_for_a_table:
        text = _DASH_BEFORE_AN_ENTRY.sub(lambda found: _with_a_colon_if_a_label(found, setting), text)
        text = _PERCENT_FOR_ALL.sub(_with_percent_for_each, text)
    if setting.wants_numbers and not setting.is_probability and not setting.is_symbolic:
        text = _MILLIONS.sub(lambda found: _in_millions_if_no_name(found, setting), text)
    if setting.asks_for_a_table:
        text = _SLASH_BETWEEN_ENTRIES.sub(r"\1, ", text)
    if setting.is_probability or setting.asks_for_a_table:
        text = _HALF_THE_TIME.sub("1/2 of the time", text)
    if isinstance(setting.model, DecisionNetwork) and not setting.is_probability:
        text = re.sub(rf"({'|'.join(grammar_words('a-loss'))}) ?(?=\d)", r"\1: -", text)
    if setting.subject and has_an_intervention(setting.subject):
        text = _SUM_IN_WORDS.sub(_with_its_sign, text)
    elif setting.is_probability:
        text = _SUM_IN_WORDS.sub(lambda found: _with_its_sign(found) if "over" in found[0] else found[0], text)
    if setting.wants_numbers:
        text = numbers.with_divisors_found(text)
    if setting.is_probability:
        text = numbers.with_shares_as_fractions(text)
    if setting.model.supports and isinstance(setting.subject, Probability):
        variable = setting.values[0] if len(setting.values) == 1 else None
        text = densities.with_densities_written_out(densities.with_moments_in_figures(text), variable)
        text = densities.with_normal_tails_written_out(text)
    return labels.with_rows_named(text, setting)


def _with_its_time(pair: re.Match[str], setting: Setting) -> str:
    """(¬r, r) is of R2, where that is asked about."""
    asked = setting.asked[0].lower()
    return f"({pair[1]}{asked}, {pair[3]}{asked})" if asked.rstrip(string.digits) == pair[2] else pair[0]


def _with_a_colon_if_a_label(found: re.Match[str], setting: Setting) -> str:
    is_a_label = not found[1].isdecimal() and any(setting.state_of(name, found[1]) for name in setting.asked)
    return f"{found[1]}: " if is_a_label else found[0]


def _with_percent_for_each(found: re.Match[str]) -> str:
    """Only where they make up a hundred. In "on day 2, 88%" they do not."""
    figures = re.compile(r"(?<![\w.])[\d.]+(?![\w:])")
    total = sum((Fraction(each) for each in figures.findall(found["entries"])), Fraction(0))
    if abs(total - 100) > 1:
        return found[0]
    return figures.sub(r"\g<0>%", found["entries"]) + found["bracket"]


def _in_millions_if_no_name(found: re.Match[str], setting: Setting) -> str:
    is_a_name = found[2] in (*setting.model.variables, *setting.vocabulary.parameters)
    return found[0] if is_a_name else f"{found[1]}e6"


def _parted_if_a_count(found: re.Match[str], model: Model) -> str:
    is_a_count = found[1] in model.variables and found[0] not in model.variables
    return f"{found[1]}: {found[2]}" if is_a_count else found[0]


def _with_its_sign(sum_in_words: re.Match[str]) -> str:
    return f"Σ_{{{sum_in_words[1].replace(' and ', ',')}}} "


def _has_a_name_with_x(setting: Setting) -> bool:
    names = (*setting.model.variables, *setting.vocabulary.parameters)
    return setting.is_symbolic or any(name.startswith("x") for name in names)


def _with_odds_as_quotients(text: str) -> str:
    """
    >>> _with_odds_as_quotients("3:7, or 7 to 3 against")
    '3/7, or 3/7'
    """

    def as_a_quotient(odds: re.Match[str]) -> str:
        sides = [f"({side})" if "/" in side else side for side in odds.group("for", "to")]
        above, below = reversed(sides) if odds["against"] else sides
        return above if below == "1" else f"{above}/{below}"

    return _ODDS.sub(as_a_quotient, text)
