"""Numbers as people type them, put into the form that the grammar reads."""

import functools
import math
import re
from collections.abc import Sequence
from fractions import Fraction

from symbpgm.exact import numbers
from symbpgm.reading.cues import grammar_words, is_chinese, kinds_of, lexicon

_LONGEST_WORD = 20
_THOUSAND = 1_000
_PERCENT = -2
"""The power of ten that it stands for."""
# Before a text is normalized, a raised point can be told from a times sign.
_RAISED_POINT = re.compile(r"(?<![\d.·])(?:(0)[·⋅](?=\d+(?![\d.]))|(\d+)[·⋅](?=\d+\s*(?:%|[eE][-–−]\d|[×x]\s*10)))")
_PRODUCT_OF_WHOLE_NUMBERS = re.compile(r"(?<![\d.])\d+[·⋅]\d+(?!\d|\.\d)")
# The 2 of log2 and the 10 of log10 are bases.
_LOGARITHM_OF_A_NUMBER = re.compile(r"(?<![A-Za-z_\\])(ln|log(?!(?:2|10)(?!\.?\d)))(\d+(?:\.\d+)?)")
_MIXED_NUMBER = re.compile(r"(?<![\d./])(\d+)(?: ?([¼-¾⅐-⅞])(?! ?%)| ?又 ?(\d+/\d+))")
_MINUS_IN_WORDS = re.compile(r"(?i)(^|\b(?:is|so|of) |[=为是] ?)(?:minus |negative |负 ?)(?=\d)")
_GREATEST_DIVISOR = re.compile(r"\bgcd ?[({](\d{1,6}(?:, ?\d{1,6}){0,30})(?:, ?\.\.\.)?[)}]")
_EXPONENT = re.compile(r"(?<=\d)(?: ?[eE]—|(?<=\.\d) [eE]-|(?<=\.\d\d) [eE]-|(?<=\.\d{3}) [eE]-| E-)(?=\d)")
# 0.5(3) inside a formula is a product, so a period must follow the point, begin with 0, or be all that there is.
_PERIOD = re.compile(
    r"(?<![\d.])(\d{1,9})\.(?:(\d{0,30})¬(\d{1,30})|()\((\d{1,30})\)|(\d{1,30})\((0\d{1,30})\))"
    r"|(?:^|(?<=[=≈:] )|(?<=[=≈:])|(?<=is ))(0)\.(\d{1,30})\(([1-9]\d{0,30})\)(?=\s*(?:$|[=≈.,]))"
)
# 1'300'310, 1_300_310 and 7.201.840. One full stop alone is a decimal point.
_GROUPED = re.compile(r"(?<![\w.'])[1-9]\d{0,2}(?:(?:'\d{3})+|(?:_\d{3})+|(?:\.\d{3}){2,})(?![\d_']|\.\d)")
_DECIMAL_SHARE = re.compile(
    r"(?<![\w./^*=+-])(\d+\.\d+) (?:out of|per|in) (?:a |every )?(10{2,6}|hundred|thousand|million)\b"
)
_PERCENT_SIGN_FIRST = re.compile(r"(?<![\w)%])(?<![\w)] )%(\d+(?:[.,]\d+)?)")
_MIXED_PERCENTAGE = re.compile(r"(?<![\d./])(\d{1,2}) (\d/\d{1,2}) ?%")
_PARTS_OF = re.compile(r"([百千万])分之 ?(\d+(?:\.\d+)?|(?<!百分之)[一二三四五六七八九](?![十百点]))")
_POWER_OF_THE_WHOLE = {"百": "%", "千": "e-3", "万": "e-4"}
_CHINESE_ORDINAL = re.compile(r"(?<=第)[一二三四五六七八九十]{1,3}(?=[天日])")
_CHINESE_FRACTION = re.compile(
    r"([零一二两三四五六七八九十百\d]{1,6})分之([零一二两三四五六七八九十百\d]{1,6})(?:[点.]([零一二三四五六七八九\d]{1,9}))?"
)


def with_plain_points(text: str) -> str:
    """With a full stop for each raised decimal point.

    >>> with_plain_points("0·91, but 0·0.29")
    '0.91, but 0·0.29'
    >>> with_plain_points("0·1 + 2·1")
    '0·1 + 2·1'
    """
    with_points = _RAISED_POINT.sub(lambda found: f"{found[1] or found[2]}.", text)
    return text if _PRODUCT_OF_WHOLE_NUMBERS.search(with_points) else with_points


def with_mixed_numbers_as_sums(text: str) -> str:
    """
    >>> with_mixed_numbers_as_sums("3⅓, 3又1/3")
    '(3 + ⅓), (3 + 1/3)'
    """
    return _MIXED_NUMBER.sub(lambda found: f"({found[1]} + {found[2] or found[3]})", text)


def with_plain_numbers(text: str) -> str:
    """With exponents, recurring decimals, Chinese fractions and words of scale in digits and signs.

    >>> with_plain_numbers("1.2 e-3, 0.1(09), 28.4 percent, 7.2 million")
    '1.2e-3, (6/55), 28.4%, 7.2e6'
    """
    text = _EXPONENT.sub("e-", text)
    text = _LOGARITHM_OF_A_NUMBER.sub(r" \1(\2)", text)
    text = _MINUS_IN_WORDS.sub(r"\1-", text)
    text = _GROUPED.sub(lambda found: "".join(filter(str.isdecimal, found[0])), text)
    text = _MIXED_PERCENTAGE.sub(lambda found: f"({found[1]} + {found[2]})/100", text)
    text = _PERCENT_SIGN_FIRST.sub(r"\1%", text)
    text = _PARTS_OF.sub(_parts_of_a_power, text)
    text = _spelled_percentage().sub(_percentage_in_figures, text)
    text = _PERIOD.sub(_as_fraction, text)
    text = _CHINESE_FRACTION.sub(_chinese_fraction, text)
    text = _CHINESE_ORDINAL.sub(lambda found: str(whole_number(list(found[0])) or found[0]), text)
    return _scale_pattern().sub(_scaled, text)


def with_divisors_found(text: str) -> str:
    """
    >>> with_divisors_found("d = gcd{2, 4, 6, ...}")
    'd = 2'
    """
    return _GREATEST_DIVISOR.sub(lambda found: str(math.gcd(*map(int, found[1].split(",")))), text)


def _parts_of_a_power(found: re.Match[str]) -> str:
    whole, parts = found.groups()
    return f" {lexicon().numerals.get(parts, parts)}{_POWER_OF_THE_WHOLE[whole]} "


@functools.cache
def _spelled_percentage() -> re.Pattern[str]:
    numeral = "|".join(word for word in lexicon().numerals if word.isascii())
    numerals = rf"(?:{numeral})(?:[- ](?:{numeral})\b){{0,3}}"
    return re.compile(rf"\b({numerals})(?: point ({numerals}))? per ?cent\b", re.IGNORECASE)


def _percentage_in_figures(found: re.Match[str]) -> str:
    """
    >>> _spelled_percentage().sub(_percentage_in_figures, "twenty-eight point four per cent")
    '28.4%'
    """
    whole = whole_number(re.split("[- ]", found[1].lower()))
    if whole is None:
        return found[0]
    decimals = "".join(str(lexicon().numerals[word]) for word in re.findall(r"\w+", (found[2] or "").lower()))
    return f"{whole}.{decimals}%" if decimals else f"{whole}%"


def _as_fraction(found: re.Match[str]) -> str:
    """The exact value of a recurring decimal. In 0.1(09), the 1 is fixed and 09 is the period."""
    whole, fixed, period = (part for part in found.groups() if part is not None)
    recurring = Fraction(int(period), 10 ** len(period) - 1)
    value = (int(whole + fixed) + recurring) / 10 ** len(fixed)
    return f"({value})"


@functools.cache
def _scale_pattern() -> re.Pattern[str]:
    words = "|".join(sorted(lexicon().scales, key=len, reverse=True))
    return re.compile(rf"(?<=\d) ?({words})(?![a-z\d])", re.IGNORECASE)


def _scaled(found: re.Match[str]) -> str:
    power = lexicon().scales[found[1].lower()]
    return "%" if power == _PERCENT else f"e{power}"


def _chinese_fraction(found: re.Match[str]) -> str:
    """三分之二 is 2/3, and 百分之二十八点四 is 28.4%."""
    below, above = (int(part) if part.isdecimal() else whole_number(list(part)) for part in found.groups()[:2])
    if below is None or above is None:
        return found[0]
    decimals = "".join(str(lexicon().numerals.get(digit, digit)) for digit in found[3] or "")
    number = f"{above}.{decimals}" if decimals else str(above)
    return f" {number}% " if below == 100 else f" {number}/{below} "


def whole_number(words: Sequence[str]) -> int | None:
    """The number that the numerals make, or None if they make none.

    >>> whole_number(["twenty", "four"]), whole_number(list("二十四"))
    (24, 24)
    >>> whole_number("seven million two hundred one thousand forty".split())
    7201040
    """
    total = group = pending = 0
    for word in words:
        value = lexicon().numerals.get(word)
        if value is None:
            return None
        if value >= _THOUSAND:
            total += (group + pending or 1) * value
            group = pending = 0
        elif value == 100 or (value == 10 and is_chinese(word)):  # the 十 of 二十 multiplies, as "hundred" does
            group += (pending or 1) * value
            pending = 0
        elif pending % 10:
            return None  # "two three" is no number
        else:
            pending += value
    return total + group + pending


def number_or_ordinal(word: str) -> int | None:
    """
    >>> [number_or_ordinal(word) for word in ("2", "two", "second", "day")]
    [2, 2, 2, None]
    """
    ordinals = grammar_words("ordinals")
    if word in ordinals:
        return ordinals.index(word) + 1
    return int(word) if word.isdecimal() else lexicon().numerals.get(word)


def in_words(words: Sequence[str]) -> str | None:
    """The number that all the words together make.

    >>> in_words(["three", "quarters"]), in_words(["half"]), in_words(["eighty", "one"])
    ('3/4', '1/2', '81')
    """
    *leading, last = words
    if last in lexicon().denominators:
        count = whole_number(leading) if leading else 1
        return None if count is None else _as_a_share(count, lexicon().denominators[last])
    count = whole_number(words)
    return None if count is None else str(count)


def _as_a_share(part: int, whole: int) -> str:
    """Hundredths are as rounded as the same digits after a point."""
    places = len(str(whole)) - 1
    return numbers.fixed(part, places) if part < whole == 10**places else f"{part}/{whole}"


@functools.cache
def _share_pattern() -> re.Pattern[str]:
    numeral = "|".join(word for word in lexicon().numerals if word.isascii())
    count = rf"[1-9]\d{{0,8}}|(?:{numeral})(?:(?:[- ]|(?<=hundred) and )(?:{numeral})\b){{0,3}}+"
    trials, links = ("|".join(grammar_words(role)) for role in ("trials", "link-of-a-share"))
    part = rf"(?<![\w./^*=+-])({count})(?: (?:{trials}|[a-z]+s(?= out of)))?"
    whole = rf"(?:a |every )?({count})(?: (?:{trials}))?(?![\w/^*]|[.,]\d)"
    return re.compile(rf"{part} (?:{links}) {whole}", re.IGNORECASE)


def with_shares_as_fractions(text: str) -> str:
    """
    >>> with_shares_as_fractions("one in six, or 17 cases out of 100")
    '1/6, or 0.17'
    """

    def as_a_fraction(share: re.Match[str]) -> str:
        part, whole = (
            int(word) if word.isdecimal() else whole_number(re.split(" and |[- ]", word.lower()))
            for word in share.groups()
        )
        if not part or not whole:
            return share[0]
        # "About one in four" is neither exact nor rounded to any digit.
        word_before = text[max(0, share.start() - _LONGEST_WORD) : share.start()].split()[-1:]
        is_rough = any("approximation" in kinds_of(word) for word in word_before)
        value = _as_a_share(part, whole)
        return value if part < whole and not (is_rough and "/" in value) else share[0]

    def scaled(share: re.Match[str]) -> str:
        whole = lexicon().numerals.get(share[2], share[2])
        return f"{share[1]}e-{len(str(whole)) - 1}"

    return _share_pattern().sub(as_a_fraction, _DECIMAL_SHARE.sub(scaled, text)) if " " in text else text
