"""Cutting a text into lines of prose or mathematics, tables and code. Each segment keeps the number of its line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symbpgm.model.kinds import Symbols
from symbpgm.model.model import Model
from symbpgm.reading import consoles, markup, spelling, symbolic, tables
from symbpgm.reading.groups import with_groups_listed
from symbpgm.reading.line_numbers import with_lines_referred_to
from symbpgm.reading.ordered_lists import with_lists_in_order
from symbpgm.reading.paths_by_days import with_paths_written_out
from symbpgm.reading.question_terms import in_the_questions_terms
from symbpgm.reading.set_algebra import without_what_is_taken_away
from symbpgm.reading.setting import Setting

_RULE = re.compile(r"\s*(?:```\w*|~~~|[-=_*+|: ]*[-=_*]{3}[-=_*+|: ]*|[|: ]*-[-|: ]*\|[-|: ]*)\s*")
_HEADING = re.compile(
    r"\s*(?:#{1,6} (?:Q ?\d{1,2} ?\([a-h]\)[:.]?)?|> (?!\.?\d)|[①-⑳•◦▪](?! ?[-+*/×÷] ?[①-⑳(（])\s*"
    r"|(?:\*\*)?Q ?\d{1,2} ?\([a-h]\)(?:[:.]|(?= *$|\*\*))(?:\*\*)?\s*)"
)
_TICKED = re.compile(r"^\s*(?:[-*] )?(?:\[[xX✓]\]|[☑☒])\s+")
_UNTICKED = re.compile(r"\s*(?:[-*] )?(?:\[ \]|☐)\s+\S")
_BULLET = re.compile(r"\s*(?:[-*]\s+(?=\S)|-(?=[一-鿿]))")
_NUMBERING = re.compile(
    r"\s*(?:[(（]?(?:[1-9]\d?|[a-h]|i{1,3}|iv)[)）]\s+|[(（][1-9][)）]|\( [1-9] \) |[1-9]\d?(?:\.\s+|、))(?=[^\s+*/·-])"
)
_RUNNING_NUMBER = re.compile(r"(?<!\S)(\d\d?)[.)] ?(?=[^\W\d])")
_GOES_ON = re.compile(r"\s*(?:[+*/·×∨∧]|[-−] )")
_NAME_AT_THE_END = re.compile(r"(?<!\w)[^\W\d]\w{0,5}\d$")
_GAP_BETWEEN_EQUATIONS = re.compile(r"( = [^=]{0,200}[\w)\]>%]) {3,}(?=[^\W\d][^=]{0,200} = )")
_RESULT_AT_THE_END = re.compile(r"(?:[*×·/+][^=]{0,200}=|:) ?([\d.]+|[<(\[][\d., ]{3,200}[>)\]])$")
_OPERATOR_BEFORE_A_LABEL = re.compile(r"\s*[*×] ?[^\W\d]{3,20}:")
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
    whole = without_what_is_taken_away(with_groups_listed("\n".join(as_typed), setting.model), setting)
    texts = with_paths_written_out(with_lists_in_order(whole, setting), setting).split("\n")
    texts = with_lines_referred_to(texts, setting.is_probability) if setting.wants_numbers else texts
    typed = [Segment(place + 1, as_typed[place].strip(), text) for place, text in enumerate(texts)]
    lines = []
    for line in _without_markers(typed, setting):
        for row in markup.rows_of_latex(line.text, source):
            text = in_the_questions_terms(_plain(row, setting.model), setting)
            if text or line.is_code:
                lines.append(replace(line, text=text))
    joined = _joined(_with_tables_read(_with_columns_as_rows(lines), setting))
    return [replace(line, text=consoles.with_vectors_closed(line.text)) for line in joined]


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
        text = line.text.rstrip() if setting.wants_numbers else _without_running_numbers(line.text.rstrip())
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


def _without_running_numbers(text: str) -> str:
    """
    >>> _without_running_numbers("1. A 2. C 3. B")
    'A, C, B'
    """
    _, *parts = _RUNNING_NUMBER.split(text)
    numbers, items = parts[::2], parts[1::2]
    is_a_list = len(items) > 2 and numbers == [str(place + 1) for place in range(len(items))] and text.startswith("1")
    return ", ".join(item.strip(" ,;") for item in items) if is_a_list else text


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
    is_an_aligned_term = line.source.startswith("&") and bool(_GOES_ON.match(line.text))
    takes_it_up = is_an_aligned_term or defines_a_name or line.text.startswith(_CONTINUED)
    return awaits_an_operand or awaits_an_entry or takes_it_up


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
