"""Cutting a text into lines of prose or mathematics, tables and code. Each segment keeps the number of its line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symbpgm.model.decisions import DecisionNetwork
from symbpgm.model.kinds import Symbols
from symbpgm.model.model import Model
from symbpgm.notation.tree import Probability, Quotient, has_an_intervention
from symbpgm.reading import consoles, densities, labels, markup, numbers, spelling, symbolic, tables
from symbpgm.reading.cues import grammar_words
from symbpgm.reading.line_numbers import with_lines_referred_to
from symbpgm.reading.setting import Setting

_RULE = re.compile(r"\s*(?:```\w*|~~~|[-=_*+|: ]*[-=_*]{3}[-=_*+|: ]*|[|: ]*-[-|: ]*\|[-|: ]*)\s*")
_HEADING = re.compile(
    r"\s*(?:#{1,6} (?:Q ?\d{1,2} ?\([a-h]\)[:.]?)?|> (?!\.?\d)|[①-⑳•◦▪](?! ?[-+*/×÷] ?[①-⑳(（])\s*"
    r"|(?:\*\*)?Q ?\d{1,2} ?\([a-h]\)(?:[:.]|(?= *$))(?:\*\*)?\s*)"
)
_TICKED = re.compile(r"^\s*(?:[-*] )?(?:\[[xX✓]\]|[☑☒])\s+")
_UNTICKED = re.compile(r"\s*(?:[-*] )?(?:\[ \]|☐)\s+\S")
_BULLET = re.compile(r"\s*(?:[-*]\s+(?=\S)|-(?=[一-鿿]))")
_NUMBERING = re.compile(
    r"\s*(?:[(（]?(?:[1-9]\d?|[a-h]|i{1,3}|iv)[)）]\s+|[(（][1-9][)）]|\( [1-9] \) |[1-9]\d?(?:\.\s+|、))(?=[^\s+*/·-])"
)
_GOES_ON = re.compile(r"\s*(?:[+*/·×∨∧]|[-−] )")
_NAME_AT_THE_END = re.compile(r"(?<!\w)[^\W\d]\w{0,5}\d$")
_GAP_BETWEEN_EQUATIONS = re.compile(r"( = [^=]{0,200}[\w)\]>%]) {3,}(?=[^\W\d][^=]{0,200} = )")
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
_SUM_OF_LINES = re.compile(r"(?<![\w)/*^.])\([1-9]\)(?: ?\+ ?\([1-9]\)){1,8}(?= ?[=≈])")
_QUOTIENT_OF_LINES = re.compile(r"(?<![\w)/*^.])\([1-9]\) ?/ ?\([1-9]\)(?= ?[=≈])")
_LIST_AFTER_A_TABLE = re.compile(rf"(P\([A-Z]\w*(?: ?\|[^()]{{1,80}})?\) ?[=≈] ?)({_AMOUNT}(?:, {_AMOUNT}){{1,30}})$")
_OVER_ITS_OWN_SUM = re.compile(r"\b(\w{1,20}) ?/ ?(?:sum\(\1\)|\1\.sum\(\))")
_NORMALIZED = re.compile(r"(?i)\bnormali[sz]e\(")
_PRODUCT_OF_ALL_TABLES = re.compile(
    r"= ?Π[^=]{0,24}?P\(\w+ ?\| ?(?:[Pp]a|[Pp]arents)(?: ?\(\w+\)|_\{\w+\})\) ?(?=[=,.]|$)"
)
_RESULT_AT_THE_END = re.compile(r"(?:[*×·/+][^=]{0,200}=|:) ?([\d.]+|[<(\[][\d., ]{3,200}[>)\]])$")
_OPERATOR_BEFORE_A_LABEL = re.compile(r"\s*[*×] ?[^\W\d]{3,20}:")
_HALF_THE_TIME = re.compile(r"\bhalf (?:of )?the time\b")
_LONGEST_ENDING = 200
_CONTINUED = "\t"
"""Put in front of a line that goes on from the last."""


@dataclass(frozen=True)
class Segment:
    line: int
    source: str
    """The line as it was typed."""
    text: str
    """In plain characters, with no markup. It is empty for code, which is not run and so claims nothing."""
    is_from_table: bool = False
    is_code: bool = False


def segments(source: str, setting: Setting) -> list[Segment]:
    """The lines of an answer, ready to be scanned.

    Bullets and markup are taken off, each cell of a table becomes a sentence, and a formula that runs over several
    lines becomes one.
    """
    as_typed = re.split(r"\r\n|\r|\n", source)
    texts = with_lines_referred_to(as_typed) if setting.wants_numbers else as_typed
    typed = [Segment(place + 1, as_typed[place].strip(), text) for place, text in enumerate(texts)]
    lines = []
    for line in _without_markers(typed, setting):
        for row in markup.rows_of_latex(line.text, source):
            text = _in_the_questions_terms(_plain(row, setting.model), setting)
            if text or line.is_code:
                lines.append(replace(line, text=text))
    joined = _joined(_with_tables_read(_with_columns_as_rows(lines), setting))
    return [replace(line, text=consoles.with_vectors_closed(line.text)) for line in joined]


def _in_the_questions_terms(text: str, setting: Setting) -> str:
    """What "3:7", "one in six" or "(t, f)" means depends on what is asked for."""
    if isinstance(setting.subject, Quotient):
        text = _with_odds_as_quotients(text)
    if setting.wants_numbers and "x" in text and not _has_a_name_with_x(setting):
        text = _X_BETWEEN_NUMBERS.sub("*", text)
    if setting.wants_numbers and not setting.is_symbolic:
        text = _OPENING_DIVISION.sub("dividing by ", _BARE_SIGMA.sub("total", text))
        text = _NORMALIZED.sub("α (", text)
        text = _OVER_ITS_OWN_SUM.sub(r"α \1", _PRODUCT_OF_ALL_TABLES.sub("", text))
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
        text = _QUOTIENT_OF_LINES.sub("calculation", _SUM_OF_LINES.sub("total", text))  # (1) + (2) is no 3
    if setting.model.supports and isinstance(setting.subject, Probability):
        variable = setting.values[0] if len(setting.values) == 1 else None
        text = densities.with_densities_written_out(densities.with_moments_in_figures(text), variable)
        text = densities.with_normal_tails_written_out(text)
    return labels.with_rows_named(text, setting)


def _parted_if_a_count(found: re.Match[str], model: Model) -> str:
    is_a_count = found[1] in model.variables and found[0] not in model.variables
    return f"{found[1]}: {found[2]}" if is_a_count else found[0]


def _with_its_sign(sum_in_words: re.Match[str]) -> str:
    return f"Σ_{{{sum_in_words[1].replace(' and ', ',')}}} "


def _has_a_name_with_x(setting: Setting) -> bool:
    names = (*setting.model.variables, *setting.vocabulary.parameters)
    return setting.is_symbolic or any(name.startswith("x") for name in names)


def _with_columns_as_rows(lines: Sequence[Segment]) -> list[Segment]:
    texts = [line.text for line in lines]
    found = []
    place = 0
    while place < len(lines):
        column = consoles.column_after(texts, place)
        found.append(replace(lines[place], text=" ".join([texts[place], *column])))
        place += 1 + len(column)
    return found


def _plain(row: str, model: Model) -> str:
    row = spelling.with_words_respelled(row, model)
    if isinstance(model, Symbols):
        return symbolic.in_plain_notation(markup.plain(symbolic.before_normalizing(row), model), model)
    return markup.plain(row, model)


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


def _with_tables_read(lines: Sequence[Segment], setting: Setting) -> list[Segment]:
    """With the sentences of each row of a table in place of that row."""

    def text_at(index: int) -> str:
        return lines[index].text if index < len(lines) else ""

    found: list[Segment] = []
    place = 0
    while place < len(lines):
        rows = tables.table_at(text_at, place, setting)
        if not rows:
            found.append(lines[place])
            place += 1
        for sentences in rows:
            found += [replace(lines[place], text=text, is_from_table=True) for text in sentences or [""]]
            place += 1
    return found


def _without_markers(lines: Sequence[Segment], setting: Setting) -> Iterator[Segment]:
    """Without bullets, numbering and the signs of a heading. A line that goes on from the last is marked so."""
    lines = [line for line in lines if line.source and not _RULE.fullmatch(line.source)]
    is_numbered_list = sum(bool(_NUMBERING.match(line.text)) for line in lines) > 1
    # Alone, "- log 2" is a negative number.
    dash_may_be_minus = len(lines) == 1 and setting.wants_numbers and not setting.is_probability
    may_be_continued = is_in_a_block = False
    for previous, line, following in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        last_result = _RESULT_AT_THE_END.search(previous.source[-_LONGEST_ENDING:]) if previous else None
        text = line.text.rstrip()
        text = consoles.without_index(_TICKED.sub("", text))
        is_in_a_block = consoles.opens_a_block(text) or (is_in_a_block and text[:1].isspace())
        if is_in_a_block or consoles.is_code(text, following.text if following else ""):
            yield replace(line, text="", is_code=True)
        elif _UNTICKED.match(text) or not text:
            yield replace(line, text="")
        elif _OPERATOR_BEFORE_A_LABEL.match(text):
            yield replace(line, text=f"times {text.strip()[1:]}")
        elif last_result and "=" in text and _continues_a_formula(text):
            yield replace(line, text=f"{last_result[1]} {text.strip()}")  # "× 0.9 = 0.27" works on the last result
        elif may_be_continued and _continues_a_formula(text):
            yield replace(line, text=_CONTINUED + text.strip())
        else:
            bullet = _BULLET.match(text)
            is_listed = bullet is not None and ("*" in bullet[0] or not dash_may_be_minus)
            marker = bullet if is_listed else _HEADING.match(text)
            if marker:
                text = text[marker.end() :]
            text = _without_numbering(text, is_numbered_list)
            may_be_continued = not is_listed and "=" in text and text[-1] not in ".:。："
            yield replace(line, text=_GAP_BETWEEN_EQUATIONS.sub(r"\1; ", text).strip())


def _continues_a_formula(text: str) -> bool:
    """Whether it opens with an operator, as "  + 0.3 * 0.2" does, and not with a bullet or *emphasis*."""
    is_indented = text[0].isspace()
    if _BULLET.match(text) and not is_indented:
        return False
    return bool(_GOES_ON.match(text)) and not markup.EMPHASIS.match(text.lstrip())


def _without_numbering(text: str, is_numbered_list: bool) -> str:
    """Without a "(b)" or a "2." in front. Outside a list, the 10 of "10. One for each row" is the answer."""
    numbering = _NUMBERING.match(text)
    if numbering is None:
        return text
    rest = text[numbering.end() :]
    is_equated = rest[0] in "=≈"
    ends_a_sentence = "." in numbering[0] and numbering[0].strip() != "1."
    may_be_a_value = is_equated or ends_a_sentence
    return text if may_be_a_value and not is_numbered_list else rest


def _joined(lines: Sequence[Segment]) -> Iterator[Segment]:
    """With a formula that runs over several lines made one."""
    pending: list[Segment] = []
    depth = 0
    for line in lines:
        if pending and not _goes_on(pending[-1], line, depth):
            yield _as_one(pending)
            pending = []
            depth = 0
        pending.append(line)
        depth += _brackets_opened(line.text)
    if pending:
        yield _as_one(pending)


def _goes_on(previous: Segment, line: Segment, open_brackets: int) -> bool:
    """Whether the two lines are of one formula, as they are if the first ends in "+" or in "[0.3,"."""
    if line.is_from_table:
        return False
    ending = previous.text[-1:]
    awaits_an_operand = ending in ("=", "+", "*", "/")
    awaits_an_entry = open_brackets > 0 and ending in (",", "(", "|", "[", "<", ";", "]")
    defines_a_name = line.text.startswith(("=", "≈")) and _NAME_AT_THE_END.search(previous.text[-10:]) is not None
    defines_a_name &= "=" not in previous.text[-10:]
    return defines_a_name or awaits_an_operand or awaits_an_entry or line.text.startswith(_CONTINUED)


def _brackets_opened(text: str) -> int:
    """How many more it opens than it closes. A < at the end opens a vector."""
    opened = sum(text.count(bracket) for bracket in "([{")
    closed = sum(text.count(bracket) for bracket in ")]}")
    if text.endswith("<"):
        opened += 1
    return opened - closed


def _as_one(lines: Sequence[Segment]) -> Segment:
    source = " ".join(dict.fromkeys(line.source for line in lines))
    return replace(lines[0], source=source, text=" ".join(line.text.strip() for line in lines))
