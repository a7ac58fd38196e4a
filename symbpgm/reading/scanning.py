"""Telling the prose of a line from its names and its mathematics."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from symbpgm.notation import tree
from symbpgm.notation.names import spelling
from symbpgm.notation.normalize import FRACTION
from symbpgm.notation.parser import FUNCTIONS
from symbpgm.reading.cues import HAN, LONGEST_PHRASE, Phrase, kinds_of, lexicon
from symbpgm.reading.mentions import with_states
from symbpgm.reading.pieces import ARROWS, CLOSING, RELATIONS, Maths, Mention, Piece, Sign, Word, at, lexemes, written
from symbpgm.reading.setting import Setting

_TIGHT = ("*", "/", "^", "**", "+")
_OPERATORS = (*_TIGHT, "-", "—", FRACTION, "√", "∞", "∫", "%")
_PREFIXES = ("-", "—", FRACTION, "√", "∞", "∫")
_OWN_NAME = re.compile(
    rf"([^\W\d{HAN}][^\W{HAN}]{{0,40}}(?:(?<=_)\{{[^{{}}]{{1,40}}\}})?'*|[{HAN}]{{1,4}})(?:\([^()]{{0,60}}\))? ?(?::?=|≈|∝)"
)
_ANGLED_MEAN = re.compile(r"< ?([^\W\d][\w *+^{}]{0,60})>")
_LONGEST_VECTOR = 600
Found = tuple[Piece, int]
"""A piece, and the place of the lexeme after it."""


def own_names(texts: Sequence[str]) -> set[str]:
    """What the text gives a value to, as `den = 0.226` does."""
    return {found[1] for text in texts for found in _OWN_NAME.finditer(text)}


def scan(text: str, setting: Setting, names: Collection[str]) -> list[Piece]:
    if isinstance(setting.subject, tree.Expectation):
        text = _ANGLED_MEAN.sub(r"E[\1]", text)  # as physicists write it
    pieces = _Scanner(text, lexemes(text), setting, names).pieces()
    pieces = _runs(_with_operator_words(_with_groups(_with_ratios(pieces), text), setting))
    return with_states(pieces, setting) if setting.has_states else pieces


def _partners(pieces: Sequence[Piece]) -> dict[int, int]:
    """The place of the bracket that closes each opening one."""
    found = {}
    waiting: list[int] = []
    for place, piece in enumerate(pieces):
        if piece.is_sign(*CLOSING):
            waiting.append(place)
        elif waiting and piece.is_sign(CLOSING[pieces[waiting[-1]].text]):
            found[waiting.pop()] = place
    return found


@dataclass
class _Scanner:
    text: str
    lexemes: list[Piece]
    setting: Setting
    names: Collection[str]

    def pieces(self) -> list[Piece]:
        self._closing = _partners(self.lexemes)
        self._found: list[Piece] = []
        place = 0
        while place < len(self.lexemes):
            if isinstance(self.lexemes[place], Word):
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
        return self._at(place).end == self._at(place + 1).start

    def _variable(self, place: int) -> str | None:
        found = self.setting.vocabulary.variable(self._at(place).text.strip('"'))
        return found.name if found and not found.primes else None

    def _number_or_sign(self, place: int) -> Found:
        piece, following = self._at(place), self._at(place + 1)
        is_suffixed = piece.text.isdecimal() and isinstance(following, Word) and self._touches_next(place)
        if is_suffixed and following.text.isascii() and not self._is_symbol(place + 1) and following.text != "x":
            return Word(*self._span(place, place + 1)), place + 2  # 1c, 3rd
        if piece.text in self.setting.model.variables and not self.setting.wants_numbers:
            return Mention(piece.text, piece.start, piece.end, piece.text), place + 1
        return piece, place + 1

    def _assignment(self, place: int) -> Found | None:
        """B=t, B(t) or b^1."""
        variable = self._variable(place)
        if variable is None or not self.setting.reads_assignments:
            return None
        sign = self._at(place + 1)
        first = place + 2
        last = first + 1 if self._at(first).is_sign("-", "+") and self._at(first + 1).text.isdecimal() else first
        if last >= len(self.lexemes):
            return None
        while (
            sign.text == "="
            and re.match(f"[{HAN}]", self._at(last + 1).text)
            and self._is_han_state(variable, first, last + 1)
        ):
            last += 1
        word = self._span(first, last)[0].strip('"')
        following = self._at(last + 1)
        if sign.is_sign("=", "==") and not following.is_sign(*_TIGHT, "-"):
            state = self.setting.state_of(variable, word)
        elif sign.is_sign("(") and following.is_sign(")") and self._at(place).text not in self.names:
            state = self.setting.state_of(variable, word)
            last += 1
        elif sign.is_sign("^") and variable not in self.setting.values:
            if self._closing.get(first) == first + 2:
                word = self._at(first + 1).text
                last = first + 2
            state = self.setting.indexed_state(variable, word)
        else:
            return None
        return None if state is None else (Mention(*self._span(place, last), variable, state), last + 1)

    def _is_han_state(self, variable: str, first: int, last: int) -> bool:
        start = self._span(first, last)[0]
        return any(state.startswith(start) for state in self.setting.model.variables[variable][:200])

    def _call(self, place: int) -> Found | None:
        """P(...), f(...) or E[...], whatever the brackets hold."""
        word = self._at(place).text
        end = self._closing.get(place + 1)
        if end is None and word == "P" and self._at(place + 1).is_sign("("):
            end = len(self.lexemes) - 1  # it is never closed, which the grammar will report
        if end is None or not (self._touches_next(place) or word in ("P", "Pr")):
            return None
        is_known = self._is_symbol(place) or word in self.names or word in ("Normal", "normal", "Gaussian")
        looks_like_a_name = word in ("Pr", "P̃") or (
            word.isascii() and (not word.isalpha() or (len(word) == 1 and word not in "aAI"))
        )
        is_short = len(word) <= 3 and not kinds_of(word) and not re.match(f"[{HAN}]", word)
        is_node = not self.setting.has_states and word in self.setting.model.variables
        if is_node or not (is_known or looks_like_a_name or is_short):
            return None
        return Maths(*self._span(place, end)), end + 1

    def _phrase(self, place: int) -> Found | None:
        """The longest run of words that is a cue, or the everyday name of a variable."""
        words: list[str] = []
        ends = []
        index = place
        while len(words) < LONGEST_PHRASE and isinstance(self._at(index), Word):
            words.append(self._at(index).text.lower())
            ends.append(index)
            is_joined = self._at(index + 1).is_sign("-") or (self._at(index + 1).is_sign(".") and len(words[-1]) == 1)
            index += 2 if is_joined and self._touches_next(index) and self._touches_next(index + 1) else 1
        for length in range(len(words), 1, -1):
            last = ends[length - 1]
            is_all_names = all(self._at(each).text in self.setting.model.variables for each in ends[:length])
            if not is_all_names and (piece := self._known(tuple(words[:length]), place, last)):
                return piece, last + 1
        return None

    def _known(self, words: Phrase, first: int, last: int) -> Piece | None:
        if meaning := self.setting.everyday(words):
            return Mention(*self._span(first, last), meaning.variable, meaning.state, is_worded=True)
        if words in lexicon().kinds or self.setting.is_state(words):
            return Word(*self._span(first, last), lexicon().kinds.get(words, frozenset()))
        return None

    def _is_symbol(self, place: int) -> bool:
        """A parameter, a function, one of the model's factors, or several parameters run together."""
        word = self._at(place).text.strip('"')
        vocabulary = self.setting.vocabulary
        if (
            vocabulary.parameter_index.find(word)
            or word in vocabulary.factors
            or spelling(word) in ("alpha", "pi", "oo")
        ):
            return True
        if spelling(word) in FUNCTIONS or word in self.setting.values:
            return True
        letters = word.removesuffix("e") if self._at(place + 1).is_sign("^") else word
        is_run = len(word) <= 8 and all(map(vocabulary.parameter_index.find, letters))
        is_in_arithmetic = self._at(place - 1).is_sign(*_TIGHT) or self._at(place + 1).is_sign(*_TIGHT)
        return is_run and (is_in_arithmetic or not kinds_of(word))

    def _is_operand(self, place: int) -> bool:
        word = self._at(place).text
        before, after = at(self._found, len(self._found) - 1), self._at(place + 1)
        is_in_arithmetic = before.is_sign(*_TIGHT, "-", FRACTION) or after.is_sign(*_TIGHT, "-")
        follows_relation = before.is_sign(*RELATIONS)
        if self._is_symbol(place):
            is_function = spelling(word) in FUNCTIONS and not self.setting.vocabulary.parameter_index.find(word)
            is_article = word in ("a", "I") and after.text.islower() and len(after.text) > 2
            takes_operand = (
                isinstance(after, Maths) or after.is_sign("(", "{", "^", FRACTION) or self._is_symbol(place + 1)
            )
            return takes_operand if is_function else not is_article
        if not self.setting.wants_numbers:
            return False
        if word in self.names or word in ("Z", "e"):
            is_no_word = not (word.isascii() and word.isalpha()) and not re.match(f"[{HAN}]", word)
            is_beside_an_operand = isinstance(before, Maths) or (follows_relation and isinstance(after, Word))
            is_a_factor = (
                is_no_word
                and is_beside_an_operand
                and not (after.is_sign(*RELATIONS) and self._at(place).start - before.end > 1)
            )
            is_between_operands = is_a_factor or (isinstance(before, Maths) and before.end == self._at(place).start)
            return is_in_arithmetic or is_between_operands or (follows_relation and not isinstance(after, Word))
        # An unknown word that is multiplied by a number is mathematics that cannot be read.
        is_multiplied = after.is_sign("*", "/", "^") and isinstance(self._at(place + 2), Maths)
        is_multiplier = before.is_sign("*", "/", "^") and isinstance(self._at(place - 2), Maths)
        is_han = re.match(f"[{HAN}]", word)
        return not is_han and (is_multiplied or is_multiplier)

    def _is_english(self, place: int) -> bool:
        """Whether `a` or `I` is the English word, though a variable has that name."""
        word, following = self._at(place).text, self._at(place + 1)
        if word not in ("a", "A", "I", "i") or not (following.text[:1].isascii() and following.text[:1].isalnum()):
            return False
        before = at(self._found, len(self._found) - 1)
        if word in ("I", "i"):
            return "after-the-pronoun" in kinds_of(following.text)
        if word == "A" and before.text and not before.is_sign(".", "!", "?"):
            return False
        is_before_a_name = self._variable(place + 1) and following.text in self.setting.model.variables
        return not is_before_a_name and "after-a-name" not in kinds_of(following.text)

    def _word(self, place: int) -> Found:
        piece = self._at(place)
        word = piece.text
        span = word, piece.start, piece.end
        if self._is_operand(place):
            return Maths(*span), place + 1
        if self._is_english(place):
            return Word(*span, frozenset({"filler"})), place + 1
        if word == "A" and not self._variable(place):
            return piece, place + 1
        is_exact_name = word.strip('"') in self.setting.model.variables
        is_a_cue = len(word) > 1 and kinds_of(word) and not is_exact_name
        is_a_state = not is_exact_name and self.setting.has_states and self.setting.is_state((word.lower(),))
        if not is_a_cue and not is_a_state and (variable := self._variable(place)):
            return Mention(*span, variable), place + 1
        if self.setting.has_states and (event := self.setting.run_together(word)):
            return Mention(*span, event.variable, event.state), place + 1
        return self._known((word.lower(),), place, place) or piece, place + 1


def _with_ratios(pieces: list[Piece]) -> list[Piece]:
    """With the "= 9 : 2" of "rain : no rain = 9 : 2" as a vector that is still to be normalized."""
    found: list[Piece] = []
    place = 0
    while place < len(pieces):
        sign, first, colon, second, following = (at(pieces, place + step) for step in range(5))
        is_evenly_spaced = colon.start - first.end == second.start - colon.end
        has_two_numbers = isinstance(first, Maths) and colon.is_sign(":") and isinstance(second, Maths)
        if (
            sign.is_sign("=")
            and has_two_numbers
            and is_evenly_spaced
            and not following.is_sign(*_OPERATORS, *RELATIONS, ":")
        ):
            found += [Sign("∝", sign.start, sign.end), Maths(f"<{first.text}, {second.text}>", first.start, second.end)]
            place += 4
        else:
            found.append(sign)
            place += 1
    return found


def _with_groups(pieces: list[Piece], text: str) -> list[Piece]:
    """With each bracket that holds only mathematics as one piece."""
    closing = _partners(pieces) | _angle_brackets(pieces)
    # Running counts, so that deep brackets are not searched again and again.
    words, maths = [0], [0]
    for piece in pieces:
        is_times = piece.text == "x" or piece.has("operator")
        words.append(words[-1] + (isinstance(piece, Word | Mention) and not is_times))
        maths.append(maths[-1] + isinstance(piece, Maths))
    found: list[Piece] = []
    place = 0
    while place < len(pieces):
        end = closing.get(place)
        if end is not None and (
            (words[end] == words[place] and maths[end] > maths[place] and not _is_a_claim(pieces, place, end))
            or _is_indicator(pieces, place, end)
        ):
            start, stop = pieces[place].start, pieces[end].end
            found.append(Maths(re.sub(r"(?<=[\d)]) ?x ?(?=[\d(.])", " * ", text[start:stop]), start, stop))
            place = end + 1
        else:
            found.append(pieces[place])
            place += 1
    return found


def _is_a_claim(pieces: Sequence[Piece], first: int, last: int) -> bool:
    return any(piece.is_sign("=", "≈", ":", "≠") for piece in pieces[first : min(last, first + 12)])


def _is_indicator(pieces: Sequence[Piece], first: int, last: int) -> bool:
    is_factor = isinstance(at(pieces, first - 1), Maths) or isinstance(at(pieces, last + 1), Maths)
    return (
        pieces[first].text == "["
        and is_factor
        and any(isinstance(piece, Mention) for piece in pieces[first : min(last, first + 4)])
    )


def _angle_brackets(pieces: Sequence[Piece]) -> dict[int, int]:
    """Those of <0.3, 0.7>, which a comma tells from the signs for less and greater."""
    found = {}
    opening = None
    has_comma = False
    for place, piece in enumerate(pieces):
        if piece.is_sign("<"):
            opening, has_comma = place, False
        elif piece.is_sign(",", ";", "&") or (isinstance(piece, Maths) and "," in piece.text):
            has_comma = True
        elif piece.is_sign(">") and opening is not None and has_comma and place - opening < _LONGEST_VECTOR:
            found[opening] = place
            opening = None
    return found


def _with_operator_words(pieces: list[Piece], setting: Setting) -> list[Piece]:
    """Between two operands, "times" and x are signs."""
    found = list(pieces)
    for place, piece in enumerate(pieces):
        if isinstance(at(pieces, place - 1), Maths) and isinstance(at(pieces, place + 1), Maths):
            # "24 out of 32" is a fraction only where a probability is asked for.
            if piece.has("operator") and (
                setting.is_probability or not piece.has("preposition") or "divi" in piece.text or "除" in piece.text
            ):
                words = tuple(piece.text.lower().split()) if piece.text.isascii() else tuple(piece.text)
                found[place] = Sign(lexicon().operators.get(words, piece.text), piece.start, piece.end)
            elif piece.text in ("x", "X") and not isinstance(piece, Maths):
                found[place] = Sign("*", piece.start, piece.end)
    return found


def _runs(pieces: Sequence[Piece]) -> list[Piece]:
    """With each run of operands, operators and relations as one piece."""
    found: list[Piece] = []
    run: list[Piece] = []
    for place, piece in enumerate(pieces):
        following = at(pieces, place + 1)
        joins_vectors = (
            piece.is_sign(*ARROWS) and run and run[-1].text[-1] in ")]>" and following.text[:1] in ("(", "[", "<")
        )
        # A wide gap after a number parts two columns.
        if run and run[-1].text[-1].isdigit() and piece.start - run[-1].end > 2 and not piece.is_sign("=", *_OPERATORS):
            found += _trimmed(run, at(found, len(found) - 1))
            run = []
        if joins_vectors:
            run.append(Sign("∝", piece.start, piece.end))
        elif isinstance(piece, Maths) or piece.is_sign(*_OPERATORS, *RELATIONS):
            run.append(piece)
        else:
            found += [*_trimmed(run, at(found, len(found) - 1)), piece]
            run = []
    return found + _trimmed(run, at(found, len(found) - 1))


def _trimmed(run: list[Piece], before: Piece) -> list[Piece]:
    """Signs at either end are punctuation, unless they belong to the mathematics."""
    operands = [place for place, piece in enumerate(run) if isinstance(piece, Maths) or piece.is_sign("∞")]
    if not operands:
        return run
    first, last = 0, operands[-1]
    is_a_dash = run[0].is_sign("-", "—") and before.text and (run[0].end != run[1].start or before.end == run[0].start)
    if is_a_dash and not isinstance(before, Sign):
        first = 1
    while not isinstance(run[first], Maths) and not run[first].is_sign(*_PREFIXES, *RELATIONS, "*", "/", "+"):
        first += 1
    if any(piece.is_sign(*_TIGHT) for piece in run[last + 1 :]):
        last = len(run) - 1
    kept = run[first : last + 1]
    return [*run[:first], Maths(written(kept), kept[0].start, kept[-1].end), *run[last + 1 :]]
