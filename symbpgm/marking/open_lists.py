"""Lists that are right as far as they are written out, and that go on or are changed in words."""

from collections.abc import Sequence

from symbpgm.marking.texts import ReadText
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import grammar_words, lexicon
from symbpgm.reading.pieces import Mention, Piece, any_has, at, is_word, last_of
from symbpgm.reading.remarks import has_word, topics_of
from symbpgm.reading.walks import walks

_MOST_JOINTS = 2
_WITH_ONE_ANSWER = {"cliques", "immoralities", "moralize", "cpdag"}


def is_left_open(own: Sequence[Clause], later: Sequence[Clause], text: ReadText) -> bool:
    question = text.question
    in_its_sentence = [each for each in later if each.sentence == own[-1].sentence]
    if any(_adds_members_in_words(each) for each in (*own, *in_its_sentence) if each.role not in ("reason", "aside")):
        return True
    must_be_whole = bool(question.kinship) or not _WITH_ONE_ANSWER.isdisjoint(question.names)
    if must_be_whole and any(map(_is_only_a_sample, own)):
        return True
    if question.form == "order":
        return _ends_so(own[-1], "in-any-order")
    if question.form == "mixed edges":
        return any(_is_turned_by_its_aside(own[-1], each) for each in in_its_sentence)
    if "moralize" in question.names:
        return any(map(_keeps_the_arrows, (*own, *later)))
    return "separator" in question.names and _has_several_sets(own)


def _adds_members_in_words(clause: Clause) -> bool:
    joints = [place for place, piece in enumerate(clause.pieces) if piece.has("conjunction") and piece.text.isascii()]
    return any(_are_more_members(clause.pieces[joint + 1 :]) for joint in joints[-_MOST_JOINTS:])


def _are_more_members(rest: Sequence[Piece]) -> bool:
    """As "their children" and "another at L" are, after an "and". With a verb, they would begin a remark."""
    opens_a_noun = is_word(at(rest, 0), "opens-more-members")
    has_a_verb = any_has(rest, "copula", "negation", "nothing", "outcome") or has_word(rest, "owning")
    if not opens_a_noun or has_a_verb or any_has(rest[:2], "different", "second-graph") or any(walks(rest)):
        return False
    is_of_a_node = is_word(at(rest, len(rest) - 2), "of", "locating") and isinstance(last_of(rest), Mention)
    repeats_a_step = is_word(rest[0], "likewise") or is_word(at(rest, 1), "alike")
    names_members = any(isinstance(piece, Mention) for piece in rest[: -1 if is_of_a_node else None])
    return repeats_a_step or not names_members


def _ends_so(clause: Clause, role: str) -> bool:
    return clause.as_typed.lower().rstrip(" .。").endswith(grammar_words(role))


def _is_only_a_sample(clause: Clause) -> bool:
    return "example" in topics_of(clause) or _ends_so(clause, "among-others")


def _is_turned_by_its_aside(own: Clause, aside: Clause) -> bool:
    """As the arrow is in "G → L (undirected)"."""
    earlier = [piece for piece in own.pieces if piece.start < aside.pieces[0].start]
    links = [link for walk in walks(earlier) for link in walk.links]
    if aside.role != "aside" or len(aside.words) != 1 or not links:
        return False
    return has_word(aside.pieces, "undirected" if links[-1].directed else "keeping-a-direction")


def _keeps_the_arrows(clause: Clause) -> bool:
    keeps = (
        place for place, piece in enumerate(clause.pieces) if has_word(clause.pieces[place : place + 2], "keeping")
    )
    beside = (clause.pieces[max(0, place - 2) : place + 4] for place in keeps)
    return not clause.has("negation", "removal") and any(any_has(words, "arrows") for words in beside)


def _has_several_sets(own: Sequence[Clause]) -> bool:
    """As "{b} and {d}" has, and "b alone, d alone". Each may be meant as an answer."""
    pieces: list[Piece] = [piece for clause in own for piece in clause.pieces]
    first_members = {at(pieces, place + 1).text for place, piece in enumerate(pieces) if piece.is_sign("{")}
    is_one_enough = "enough" in topics_of(own[-1]) and any(lexicon().numerals.get(each.text) == 1 for each in pieces)
    has_a_union = any(piece.is_sign("∪") for piece in pieces)
    has_each_alone = sum(is_word(piece, "alone") for piece in pieces) > 1
    return (len(first_members) > 1 and not has_a_union) or has_each_alone or is_one_enough
