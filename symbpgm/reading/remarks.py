"""The places at which a clause says something in words that may be true or false, as "is a parent of" does."""

import itertools
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import Phrase, grammar_words, is_chinese, lexicon, longest_phrases, phrase, remark_topics
from symbpgm.reading.pieces import Maths, Mention, Piece, Word, at, is_a_denial, is_word, says_little
from symbpgm.reading.walks import BACKWARD, FORWARD, walks

_REACH_OF_A_COUNT = 3
_TOPICS_OF_SIGNS = {
    **dict.fromkeys(("⊥", "_|_", "_||_"), "independent"),
    **dict.fromkeys((*FORWARD, *BACKWARD), "arrow"),
    **dict.fromkeys(grammar_words("fifty-fifty"), "even"),
}


class Remark(NamedTuple):
    topic: str
    words: str
    clause: Clause
    first: int
    last: int
    """The places of its words among the pieces of the clause."""
    is_turned_round: bool = False
    """True for the remark that says the opposite."""

    @property
    def before(self) -> Sequence[Piece]:
        return self.clause.pieces[: self.first]

    @property
    def after(self) -> Sequence[Piece]:
        return self.clause.pieces[self.last + 1 :]

    @property
    def lead(self) -> Sequence[Piece]:
        """The pieces before it that belong to the same statement."""
        starts = (place + 1 for place in range(self.first) if _begins_a_statement(self.clause.pieces, place))
        return self.before[max(starts, default=0) :]

    @property
    def is_denied(self) -> bool:
        """Its own piece may have the denial, as "no v-structures" does. That of "no effect" is one of its words."""
        own = self.clause.pieces[self.first]
        has_a_denial_in_front = own.has("negation") and phrase(own.text)[0] != self.words.split()[0]
        has_one_in_its_lead = any(map(is_a_denial, self.lead))
        return (has_a_denial_in_front or has_one_in_its_lead) != self.is_turned_round

    @property
    def is_in_a_denial(self) -> bool:
        """Whether its clause has one anywhere, as "S alone would not do" has."""
        return self.clause.has("negation") != self.is_turned_round

    @property
    def number(self) -> int | None:
        """The 2 of "two parents" and of "2 new edges"."""
        for piece in reversed(self.before[-_REACH_OF_A_COUNT:]):
            if isinstance(piece, Maths):
                return int(piece.text) if piece.text.isdecimal() else None
            if piece.text.lower() in lexicon().numerals:
                return lexicon().numerals[piece.text.lower()]
            if not isinstance(piece, Word) or (says_little(piece) and piece.text.isascii()):
                break
        return None


def remarks_in(clause: Clause) -> Iterator[Remark]:
    for place, piece in enumerate(clause.pieces):
        if piece.text in _TOPICS_OF_SIGNS:
            yield Remark(_TOPICS_OF_SIGNS[piece.text], piece.text, clause, place, place)
    for words, first, last in phrases_among(clause.pieces, remark_topics()):
        if (topic := remark_topics()[words]) != "none":
            yield Remark(topic, " ".join(words), clause, first, last)


def phrases_among(pieces: Sequence[Piece], known: Container[Phrase]) -> Iterator[tuple[Phrase, int, int]]:
    """The longest that are known, each with the places of its first and its last piece."""
    placed = [(word, place) for place, piece in enumerate(pieces) for word in _words_of(piece)]
    words = tuple(word for word, _ in placed)
    for span in longest_phrases(words, known):
        places = [place for _, place in placed[span]]
        yield words[span], places[0], places[-1]


def statements_in(clause: Clause) -> list[Sequence[Piece]]:
    """The parts of a clause that each say something, as the two of "A blocks and B does not"."""
    pieces = clause.pieces
    joints = [place for place in range(len(pieces)) if _begins_a_statement(pieces, place)]
    return [pieces[start + 1 : end] for start, end in itertools.pairwise((-1, *joints, len(pieces)))]


def _words_of(piece: Piece) -> Sequence[str]:
    """A hyphen has none, and any other piece that is not prose has one that is in no phrase."""
    if piece.is_sign("-"):
        return ()
    return phrase(piece.text) if isinstance(piece, Word) else ("",)


def topics_of(clause: Clause) -> set[str]:
    return {remark.topic for remark in remarks_in(clause)}


def names_in(pieces: Iterable[Piece]) -> list[str]:
    return list(dict.fromkeys(piece.variable for piece in pieces if isinstance(piece, Mention)))


def outside_walks(pieces: Sequence[Piece]) -> list[Piece]:
    taken = {place for walk in walks(pieces) for place in walk.places}
    return [piece for place, piece in enumerate(pieces) if place not in taken]


def has_word(pieces: Iterable[Piece], *roles: str) -> bool:
    """A Chinese word that is no cue comes as one piece for each character."""
    listed = list(pieces)
    if any(is_word(piece, *roles) for piece in listed):
        return True
    characters = "".join(piece.text if len(piece.text) == 1 else " " for piece in listed)
    return not characters.isascii() and any(
        word in characters for role in roles for word in grammar_words(role) if is_chinese(word)
    )


def _begins_a_statement(pieces: Sequence[Piece], place: int) -> bool:
    """A colon or an "as" does, and so does an "and" that does not join two names."""
    following = at(pieces, place + 2) if is_word(at(pieces, place + 1), "article") else at(pieces, place + 1)
    joins_names = isinstance(at(pieces, place - 1), Mention) and isinstance(following, Mention)
    return (
        pieces[place].is_sign(":")
        or is_word(pieces[place], "as")
        or (pieces[place].has("conjunction") and not joins_names)
    )
