"""Telling the prose of a line from its names and its mathematics."""

import re
from collections.abc import Collection, Sequence

from symbpgm.notation import tree
from symbpgm.reading.cues import HAN, LONGEST_PHRASE, Phrase, grammar_words, is_chinese, kinds_of, lexicon
from symbpgm.reading.formulas import ARITHMETIC, with_formulas
from symbpgm.reading.mentions import with_states
from symbpgm.reading.pieces import Maths, Mention, Piece, Word, at, is_word, last_of, lexemes, partners, touch
from symbpgm.reading.setting import MOST_STATES_SEARCHED, Setting
from symbpgm.reading.symbolic import letter_of
from symbpgm.reading.symbolic_formulas import family_called
from symbpgm.reading.symbols import is_operand, is_symbol, may_be_called

_OWN_NAME = re.compile(
    rf"([^\W\d{HAN}][^\W{HAN}]{{0,40}}(?:(?<=_)\{{[^{{}}]{{1,40}}\}})?'*|[{HAN}]{{1,4}})(?:\([^()]{{0,60}}\))? {{0,3}}(?::?=|≈|∝)"
)
_STATIONARY_ENTRY = re.compile(r"(?<![A-Za-z])(?:π|pi)_\w+")
_ANGLED_MEAN = re.compile(r"< ?([^\W\d][\w *+^{}]{0,60})>")
_QUOTIENT_OF_WORDS = re.compile(r"= ?([^\W\d]+\u0303?) ?/ ?([^\W\d]+) ?(?=[=≈])")
_PRODUCT_OF_WORDS = re.compile(r"^([a-z]{4,12}) ?\* ?([a-z]{4,12}) ?=")
_SUM_OF_A_VECTOR = re.compile(r"= ?sum\((\w+)\) ?(?=[=≈])")
Found = tuple[Piece, int]
"""A piece, and the place of the lexeme after it."""


def own_names(texts: Sequence[str], setting: Setting) -> set[str]:
    """What the text gives a value to, as `den = 0.226` does. In an equation to be solved, `ps = 1 - c` has a product."""
    names = {found[1] for text in texts for found in _OWN_NAME.finditer(text)}
    names = {name for name in names if not (is_chinese(name) and kinds_of(name[-1]) & {"outcome", "copula"})}
    if any(map(_STATIONARY_ENTRY.fullmatch, names)):
        names.update(name for text in texts for name in _STATIONARY_ENTRY.findall(text))  # as in "π_a = 2 π_b"
    if setting.is_symbolic:
        names -= {*(setting.vocabulary.plate.members if setting.vocabulary.plate else ()), "Π_i"}
    if not isinstance(setting.subject, tree.Parameter):
        return names
    return {name for name in names if not all(map(setting.vocabulary.parameter_index.find, name))}


def scan(text: str, setting: Setting, names: Collection[str]) -> list[Piece]:
    """The pieces of a line. `names` are those that the student defines anywhere in the answer.

    Each word is first told to be prose, a variable or an operand. Then the operands are gathered into formulas, and
    the variables are joined to their states. "So no burglary is 1 - 0.3" is a Word, a Mention, a Word and Maths.
    """
    if isinstance(setting.subject, tree.Expectation):
        text = _ANGLED_MEAN.sub(r"E[\1]", text)  # as physicists write it
    text = _QUOTIENT_OF_WORDS.sub(lambda found: "" if _only_describes(found, names) else found[0], text)
    text = _PRODUCT_OF_WORDS.sub(lambda found: _as_a_label(found, setting, names), text)
    text = _SUM_OF_A_VECTOR.sub(lambda found: "" if found[1] in names else found[0], text)
    pieces = with_formulas(_Scanner(text, setting, names).pieces(), text, setting)
    return with_states(pieces, setting) if setting.has_states else pieces


def _only_describes(quotient: re.Match[str], names: Collection[str]) -> bool:
    """As the middle of "P(b | a) = num/denom = 0.37" does, where those were given no values."""
    above, below = quotient.groups()
    is_a_fraction = above.lower() in grammar_words("above-the-line") and below.lower() in grammar_words(
        "below-the-line"
    )
    return is_a_fraction and not (above in names and below in names)


def _as_a_label(product: re.Match[str], setting: Setting, names: Collection[str]) -> str:
    """As the left side of "prior * likelihood = 0.24" is, where the first was given no value."""
    only_describes = all(map(kinds_of, product.groups())) and product[1] not in names
    return "product:".ljust(len(product[0])) if only_describes and not setting.is_symbolic else product[0]


class _Scanner:
    """Goes through the lexemes of a line, and takes at each the first reading that fits."""

    def __init__(self, text: str, setting: Setting, names: Collection[str]) -> None:
        self.text = text
        self.setting = setting
        self.names = names
        self.lexemes = lexemes(text)
        self._closing = partners(self.lexemes)
        self._found: list[Piece] = []

    def pieces(self) -> list[Piece]:
        place = 0
        while place < len(self.lexemes):
            if time := self._time(place):
                piece, place = time
            elif isinstance(self.lexemes[place], Word):
                piece, place = self._assignment(place) or self._call(place) or self._phrase(place) or self._word(place)
            else:
                piece, place = self._number_or_sign(place)
            self._found.append(piece)
        return self._found

    def _at(self, place: int) -> Piece:
        return at(self.lexemes, place)

    def _span(self, first: int, last: int) -> tuple[str, int, int]:
        start, end = self.lexemes[first].start, self.lexemes[last].end
        return self.text[start:end], start, end

    def _touches_next(self, place: int) -> bool:
        return touch(self._at(place), self._at(place + 1))

    def _is_spaced(self, place: int) -> bool:
        """As a minus between two numbers is, and a hyphen is not."""
        return not self._touches_next(place) and isinstance(self._at(place + 1), Maths)

    def _variable(self, place: int) -> str | None:
        found = self.setting.vocabulary.variable(self._at(place).text.strip('"'))
        return found.name if found and not found.primes else None

    def _time(self, place: int) -> Found | None:
        """The 2 of "day 2" and of "day two", or "t=2". It is a label, and no value."""
        is_by_letter = self._at(place).text == "t" and self._at(place + 1).is_sign("=") and self.setting.has_times
        last = place + 2 if is_by_letter else place
        if not is_by_letter and not is_word(last_of(self._found), "unit-of-time"):
            return None
        word = self._at(last).text.lower()
        number = word if word.isdecimal() else lexicon().numerals.get(word)
        following = self._at(last + 1)
        numbers_another_thing = is_chinese(following.text) and not is_word(following, "day")  # as in 第2题
        if number is None or following.is_sign(*ARITHMETIC) or numbers_another_thing:
            return None
        _, start, end = self._span(place, last)
        return Word(str(number), start, end, frozenset({"filler", "time"})), last + 1

    def _number_or_sign(self, place: int) -> Found:
        piece = self._at(place)
        if isinstance(piece, Maths) and is_word(last_of(self._found), "part-of-a-book"):
            last = place + 1 if isinstance(self._at(place + 1), Maths) and self._touches_next(place) else place
            return Word(*self._span(place, last), frozenset({"filler"})), last + 1  # as in "section 16.2.1"
        if piece.text.isdecimal() and self._has_suffix(place):
            return Word(*self._span(place, place + 1)), place + 2
        if piece.text in self.setting.model.variables and not self.setting.wants_numbers:
            return Mention(piece.text, piece.start, piece.end, piece.text), place + 1  # a node called 3
        return piece, place + 1

    def _has_suffix(self, place: int) -> bool:
        """As in 1c and 3rd, where the letters are neither a factor nor a times sign."""
        suffix = self._at(place + 1)
        if not isinstance(suffix, Word) or not self._touches_next(place) or suffix.text in self.names:
            return False
        if self._at(place + 2).is_sign(*ARITHMETIC, "=") or (
            self._at(place + 2).is_sign("-") and self._is_spaced(place + 2)
        ):
            return False  # to pass over it would leave a part of a formula
        return suffix.text.isascii() and suffix.text != "x" and not is_symbol(self.lexemes, place + 1, self.setting)

    def _assignment(self, place: int) -> Found | None:
        """B=t, B(t) or b^1."""
        variable = self._variable(place)
        if variable is None or not self.setting.reads_assignments:
            return None
        sign = self._at(place + 1)
        first = place + 2
        if first >= len(self.lexemes):
            return None
        last = self._end_of_state(variable, sign, first)
        word = self._span(first, last)[0].strip('"')
        following = self._at(last + 1)
        if sign.is_sign("=", "==") and not following.is_sign(*ARITHMETIC, "-"):
            state = self.setting.state_of(variable, word)
        elif sign.is_sign("(") and following.is_sign(")") and self._at(place).text not in self.names:
            state = self.setting.state_of(variable, word)
            last += 1
        elif sign.is_sign("^") and variable not in self.setting.values:
            if self._closing.get(first) == first + 2:  # b^{1}
                word = self._at(first + 1).text
                last = first + 2
            state = self.setting.indexed_state(variable, word)
        else:
            return None
        if state is None:
            return None
        return Mention(*self._span(place, last), variable, state), last + 1

    def _end_of_state(self, variable: str, sign: Piece, first: int) -> int:
        """The place of the last lexeme of a state. -1 has two, and a Chinese state has one for each character."""
        is_signed = self._at(first).is_sign("-", "+") and self._at(first + 1).text.isdecimal()
        last = first + 1 if is_signed else first
        if sign.is_sign("="):
            while is_chinese(self._at(last + 1).text) and self._begins_a_state(variable, first, last + 1):
                last += 1
        return last

    def _begins_a_state(self, variable: str, first: int, last: int) -> bool:
        beginning, _, _ = self._span(first, last)
        states = self.setting.model.variables[variable][:MOST_STATES_SEARCHED]
        return any(state.startswith(beginning) for state in states)

    def _call(self, place: int) -> Found | None:
        """P(...), f(...) or E[...], whatever the brackets hold."""
        word = self._at(place).text
        end = self._closing.get(place + 1)
        if end is None and word == "P" and self._at(place + 1).is_sign("("):
            end = len(self.lexemes) - 1  # it is never closed, which the grammar will report
        is_a_family = self.setting.is_symbolic and family_called(word) is not None and self._at(place + 1).is_sign("(")
        if end is None or not (self._touches_next(place) or word in ("P", "Pr") or is_a_family):
            return None
        holds_only_prose = all(isinstance(each, Word) and len(each.text) > 1 for each in self.lexemes[place + 2 : end])
        if is_a_family and holds_only_prose and not self._touches_next(place):
            return None  # "a beta (conjugate prior)"
        if is_a_family or (self.setting.is_symbolic and letter_of(word)):
            return Maths(*self._span(place, end)), end + 1
        is_node = not self.setting.has_states and word in self.setting.model.variables
        if word not in ("P", "Pr") and self.setting.is_state((word.lower(),)) and self._opens_with_prose(place + 2):
            return None  # "C（概率约 0.7）"
        is_a_gloss = all(is_chinese(each.text) for each in self.lexemes[place + 2 : end])
        if is_a_gloss and word in self.setting.vocabulary.parameters:
            return None  # "1 - c（假阳性率）"
        is_function = is_symbol(self.lexemes, place, self.setting) or word in self.names or may_be_called(word)
        if is_node or not is_function:
            return None
        return Maths(*self._span(place, end)), end + 1

    def _opens_with_prose(self, place: int) -> bool:
        known = self._phrase(place) if is_chinese(self._at(place).text) else None
        return known is not None and not isinstance(known[0], Mention)

    def _phrase(self, place: int) -> Found | None:
        """The longest run of words that is a cue, or the everyday name of a variable."""
        places = self._places_of_words(place)
        words = [self._at(each).text for each in places]
        lowered = tuple(word.lower() for word in words)
        for length in range(len(words), 1, -1):
            if all(word in self.setting.model.variables for word in words[:length]):
                continue  # "I E" is two variables, and not "i.e."
            last = places[length - 1]
            if piece := self._known(lowered[:length], place, last):
                return piece, last + 1
        return None

    def _places_of_words(self, place: int) -> list[int]:
        """Those of the words that follow one another from there, as many as a phrase may have."""
        places: list[int] = []
        while len(places) < LONGEST_PHRASE and isinstance(self._at(place), Word):
            places.append(place)
            place += 2 if self._is_joined_to_next_word(place) else 1
        return places

    def _is_joined_to_next_word(self, place: int) -> bool:
        """By the hyphen of "d-separated", or the full stop of "i.e"."""
        joint = self._at(place + 1)
        is_an_initial = len(self._at(place).text.lower()) == 1
        is_a_joint = joint.is_sign("-") or (joint.is_sign(".") and is_an_initial)
        return is_a_joint and self._touches_next(place) and self._touches_next(place + 1)

    def _known(self, words: Phrase, first: int, last: int) -> Piece | None:
        """The words as one piece, if they are an everyday name, a cue or a state."""
        if meaning := self.setting.everyday(words):
            return Mention(*self._span(first, last), meaning.variable, meaning.state, is_worded=True)
        if words in lexicon().kinds or self.setting.is_state(words):
            return Word(*self._span(first, last), lexicon().kinds.get(words, frozenset()))
        return None

    def _is_english(self, place: int) -> bool:
        """Whether `a` or `I` is the English word, though a variable has that name."""
        word, following = self._at(place).text, self._at(place + 1).text
        is_before_a_word = following[:1].isascii() and following[:1].isalnum()
        if not is_before_a_word:
            return False
        if word in grammar_words("one-letter-pronoun"):
            joint, earlier = last_of(self._found), at(self._found[-2:-1], 0)
            ends_a_list = (
                joint.has("conjunction") and isinstance(earlier, Mention) and is_word(self._at(place + 1), "next")
            )
            return "after-the-pronoun" in kinds_of(following) and not ends_a_list
        if word not in grammar_words("one-letter-article"):
            return False
        if self._at(place - 1).is_sign("+", "¬") and touch(self._at(place - 1), self._at(place)):
            return False
        if (
            word.isupper()
            and following[0].isdigit()
            and self.setting.asks_for_a_table
            and self.setting.lone_state(word)
        ):
            return False  # the grade in "A 36%, B 29%"
        opens_a_sentence = not self._found or self._found[-1].is_sign(".", "!", "?")
        if word.isupper() and not opens_a_sentence:
            return False
        is_before_a_name = self._variable(place + 1) and following in self.setting.model.variables
        return not is_before_a_name and "after-a-name" not in kinds_of(following)

    def _word(self, place: int) -> Found:
        """A single word, as an operand, a variable, an event such as a0, or prose."""
        piece = self._at(place)
        word = piece.text
        span = word, piece.start, piece.end
        if is_operand(self.lexemes, place, last_of(self._found), self.setting, self.names):
            return Maths(*span), place + 1
        if self._is_english(place):
            return Word(*span, frozenset({"filler"})), place + 1
        variable = self._variable(place)
        if variable and (not self._has_another_meaning(word) or self._is_said_to_be_observed(place)):
            return Mention(*span, variable), place + 1
        if not variable and word.isupper() and word in grammar_words("one-letter-article"):
            return piece, place + 1  # it is no article here, so it gets no cues
        if (
            last_of(self._found).has("copula")
            and is_word(self._at(place + 1), "opens-a-statement")
            and not kinds_of(word)
        ):
            return piece, place + 1  # "it is clear that"
        if (self.setting.has_times or self.setting.is_symbolic) and is_word(piece, "step-of-a-filter"):
            return piece, place + 1  # here "update" corrects nothing
        if self._is_a_pair_of_nodes(place):
            return piece, place + 1  # here "be" is no verb
        event = self.setting.run_together(word) if self.setting.has_states else None
        if event:
            return Mention(*span, event.variable, event.state), place + 1
        return self._known((word.lower(),), place, place) or piece, place + 1

    def _is_a_pair_of_nodes(self, place: int) -> bool:
        """Whether it is two names run together, in a list of such: the "bc" of "ab, ac, bc"."""

        def is_a_pair(word: str) -> bool:
            return len(word) == len(set(word) & self.setting.model.variables.keys()) == 2

        def joins(piece: Piece) -> bool:
            return piece.is_sign(",") or "conjunction" in kinds_of(piece.text)

        neighbours = (place + step for step in (-1, 1) if joins(self._at(place + step)))
        others = (self._at(2 * comma - place).text for comma in neighbours)
        beside_it = (self._at(place + step).text for step in (-1, 1))
        return is_a_pair(self._at(place).text) and any(map(is_a_pair, (*others, *beside_it)))

    def _is_said_to_be_observed(self, place: int) -> bool:
        """As in "once the result is known", where a variable is called Result."""
        verb, predicate = (kinds_of(self._at(place + step).text) for step in (1, 2))
        return len(self._at(place).text) > 1 and "copula" in verb and "observed" in predicate

    def _has_another_meaning(self, word: str) -> bool:
        """Whether a word that only resembles a name is a cue or a state, as t is beside a variable T."""
        if word.strip('"') in self.setting.model.variables:
            return False
        is_a_cue = len(word) > 1 and bool(kinds_of(word))
        is_a_state = self.setting.has_states and self.setting.is_state((word.lower(),))
        return is_a_cue or is_a_state
