"""Telling whether a word belongs to a formula: the a of "a * b" does, and that of "a fever" does not."""

from collections.abc import Collection, Sequence

from symbpgm.notation.names import spelling
from symbpgm.notation.normalize import FRACTION
from symbpgm.notation.parser import FUNCTIONS
from symbpgm.notation.terms import STATISTICS
from symbpgm.reading.cues import grammar_words, is_chinese, kinds_of
from symbpgm.reading.formulas import ARITHMETIC
from symbpgm.reading.pieces import RELATIONS, Maths, Piece, Word, at, touch
from symbpgm.reading.setting import Setting
from symbpgm.reading.symbolic_formulas import may_be_a_symbol

_CONSTANTS = ("alpha", "pi", "oo")
_DISTRIBUTIONS = ("Pr", "P̃", "Normal", "normal", "Gaussian")
_MOST_PARAMETERS_RUN_TOGETHER = 8
_LONGEST_UNKNOWN_FUNCTION = 3
_SHORTEST_WORD_OF_PROSE = 3


def is_symbol(lexemes: Sequence[Piece], place: int, setting: Setting) -> bool:
    """A parameter, a function, one of the model's factors, or several parameters run together."""
    word = at(lexemes, place).text.strip('"')
    before, after = at(lexemes, place - 1), at(lexemes, place + 1)
    parameters = setting.vocabulary.parameter_index
    if parameters.find(word) or word in setting.vocabulary.factors or word in setting.values:
        return True
    if _is_of_the_plate(word, after, setting) or _is_an_own_term(word, before, after, setting):
        return True
    if word.lower() in ("min", "max") and after.is_sign("(", "{"):
        return True
    if spelling(word) in _CONSTANTS or spelling(word) in FUNCTIONS:
        return True
    letters = word.removesuffix("e") if after.is_sign("^") else word  # abe^x
    is_a_product = len(word) <= _MOST_PARAMETERS_RUN_TOGETHER and all(parameters.find(each) for each in letters)
    is_in_arithmetic = before.is_sign(*ARITHMETIC, "{") or after.is_sign(*ARITHMETIC)
    return is_a_product and (is_in_arithmetic or not kinds_of(word))


def may_be_called(word: str) -> bool:
    """Whether a word that the model does not know may be a function, as in f(A), m_12(B) and Normal(0, 1)."""
    if word in _DISTRIBUTIONS or word in STATISTICS:
        return True
    if word.isascii() and not word.isalpha():
        return True
    is_english = word in grammar_words("one-letter-word") or word in grammar_words("one-letter-article")
    if word.isascii() and len(word) == 1 and not is_english:
        return True
    return len(word) <= _LONGEST_UNKNOWN_FUNCTION and not kinds_of(word) and not is_chinese(word)


def is_operand(lexemes: Sequence[Piece], place: int, before: Piece, setting: Setting, names: Collection[str]) -> bool:
    """Whether the word at that place is part of a formula. `before` is the piece that was last read."""
    word = lexemes[place]
    if is_symbol(lexemes, place, setting):
        return _is_used_as_a_symbol(lexemes, place, setting)
    if setting.is_symbolic and may_be_a_symbol(word.text) and _is_among_symbols(lexemes, place, before):
        return True
    if not setting.wants_numbers:
        return False
    if _is_a_product_with_own_names(word.text, setting, names):
        return before.is_sign(*ARITHMETIC, *RELATIONS, "-", "(") or at(lexemes, place + 1).is_sign(*ARITHMETIC, "-")
    if word.text in names or word.text in ("Z", "e"):
        return _is_used_as_a_value(before, word, at(lexemes, place + 1))
    # An unknown word that is multiplied by a number is mathematics that cannot be read.
    if "unit" in kinds_of(word.text):
        return False
    is_multiplied = at(lexemes, place + 1).is_sign("*", "/", "^") and isinstance(at(lexemes, place + 2), Maths)
    is_multiplier = before.is_sign("*", "/", "^") and isinstance(at(lexemes, place - 2), Maths)
    return (is_multiplied or is_multiplier) and not is_chinese(word.text)


def _is_a_product_with_own_names(word: str, setting: Setting, names: Collection[str]) -> bool:
    """As cq is, after "q = 1 - p"."""
    parameters = setting.vocabulary.parameter_index
    is_short = 1 < len(word) <= _MOST_PARAMETERS_RUN_TOGETHER and word not in names
    return (
        is_short
        and bool(setting.vocabulary.parameters)
        and all(each in names or parameters.find(each) for each in word)
    )


def _is_among_symbols(lexemes: Sequence[Piece], place: int, before: Piece) -> bool:
    """As each letter is in "K = P C / S"."""
    word, after = lexemes[place], at(lexemes, place + 1)
    if _is_used_as_a_value(before, word, after) or after.is_sign("!"):
        return True
    is_before_a_symbol = isinstance(after, Word) and may_be_a_symbol(after.text)
    is_english = word.text in grammar_words("one-letter-word") or word.text in grammar_words("one-letter-article")
    goes_on = isinstance(before, Maths) and not after.is_sign(*RELATIONS) and not is_english
    return goes_on or (before.is_sign(*RELATIONS, "(") and is_before_a_symbol)


def _is_an_own_term(word: str, before: Piece, after: Piece, setting: Setting) -> bool:
    """As in "MEU = 70", and not in "the MEU is 70"."""
    is_in_a_formula = after.is_sign("(", "[", "-", *ARITHMETIC, *RELATIONS) or before.is_sign(
        "-", *ARITHMETIC, *RELATIONS
    )
    return is_in_a_formula and word.partition("_")[0] in setting.own_terms.words


def _is_of_the_plate(word: str, after: Piece, setting: Setting) -> bool:
    plate = setting.vocabulary.plate
    if plate is None:
        return False
    is_an_operator = word.lower() in ("sum", "prod", "max", "min") and after.is_sign("(")
    return is_an_operator or word in plate.members or word.startswith(("Π", "prod_", "min_"))


def _is_used_as_a_symbol(lexemes: Sequence[Piece], place: int, setting: Setting) -> bool:
    """As in "log 2", and not in "take the log" or, with a parameter a, in "a product"."""
    word, after = lexemes[place].text, at(lexemes, place + 1)
    is_function = spelling(word) in FUNCTIONS and not setting.vocabulary.parameter_index.find(word)
    if is_function:
        opens_an_operand = isinstance(after, Maths) or after.is_sign("(", "{", "^", FRACTION) or after.text == "Z"
        return opens_an_operand or is_symbol(lexemes, place + 1, setting)
    is_before_a_word = after.text.isalpha() and len(after.text) >= _SHORTEST_WORD_OF_PROSE
    follows_prose = place == 0 or at(lexemes, place - 1).text.isalpha()  # "the kernel of a Beta(2, 3)"
    is_before_prose = is_before_a_word and (after.text.islower() or (after.text.isascii() and follows_prose))
    is_before_a_digit = place > 0 and follows_prose and after.text.isdecimal()  # "the toss is a 0"
    return not (word in grammar_words("one-letter-word") and (is_before_prose or is_before_a_digit))


def _is_used_as_a_value(before: Piece, name: Piece, after: Piece) -> bool:
    """Whether one of the student's own names is computed with, as in "0.1 / den", and not defined or spoken of."""
    follows_an_operand = isinstance(before, Maths)
    follows_a_relation = before.is_sign(*RELATIONS)
    if (
        before.is_sign(*ARITHMETIC, "-", FRACTION)
        or (follows_an_operand and before.text in FUNCTIONS)
        or after.is_sign(*ARITHMETIC, "-")
    ):
        return True
    if before.is_sign("{") and after.is_sign("}"):
        return True  # \frac{a}{b}
    if follows_an_operand and touch(before, name):
        return True  # 2Z
    if follows_a_relation and not isinstance(after, Word):
        return True  # = den
    may_be_prose = (name.text.isascii() and name.text.isalpha()) or is_chinese(name.text)
    begins_a_new_equation = after.is_sign(*RELATIONS) and name.start - before.end > 1
    if may_be_prose or begins_a_new_equation:
        return False
    return follows_an_operand or follows_a_relation  # 0.5 m1
