"""Whether what follows a right answer takes it back, or goes on to change it."""

import itertools
import re
from collections.abc import Sequence
from fractions import Fraction

from symbpgm.answers.named import WrittenMember
from symbpgm.answers.value import Written
from symbpgm.marking.closeness import approximate
from symbpgm.marking.standing import last_value, values_of
from symbpgm.marking.texts import ReadText
from symbpgm.notation import tree
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import grammar_words, is_chinese, lexicon
from symbpgm.reading.pieces import Maths, Mention, Piece, Word, any_has, at, has_maths, is_word, last_of, written
from symbpgm.reading.remarks import has_word, names_in, topics_of
from symbpgm.reading.strange_words import is_a_method_word, strange_words
from symbpgm.reading.walks import walks

_LONGEST_NAME = 3
_HELD_AGAINST_THE_GRAPH = ("root", "leaf", "complete", "tree", "clique")
_OF_THE_BEST_ASSIGNMENT = ("following", "preferring", "one-at-a-time")
_HALF = Fraction(1, 2)
_ROUGHLY = Fraction(1, 20)
_CHECKED_REMARKS = (
    *("independent", "dependent", "separated", "connected", "comparison", "prior", "other-model", "best"),
    "runner-up",
    *("parent-of", "child-of", "descendant-of", "ancestor-of", "arrows", "open"),
)


def takes_it_back(clause: Clause, text: ReadText, names: set[str]) -> bool:
    """As "but that would be a fallacy" does. In a reason, and before another number, "but" is ordinary."""
    if text.question.proposition:
        is_conditional = clause.has("only") and clause.has("conditioning")
        is_vague = not clause.has_claims and (clause.has("supposition") or bool(strange_words(clause.pieces, names)))
        offers_another = clause.polarity == "hedged" and clause.has("yes", "truth", "falsehood")
        offers_another |= clause.polarity == "hedged" and clause.pieces[-1].has("no")
        return offers_another or (clause.has("contrast") and (is_conditional or is_vague))
    if clause.has("supposition") and has_maths(clause.pieces) and not any(map(_is_a_mention, clause.pieces)):
        return clause.has("negation", "falsehood", "disowning")  # "if that is wrong, take 0.57"
    if _restates_it_roughly(clause, text):
        return False
    if clause.has("contrast") and is_restricted(clause):
        return True  # "but only when J = 0"
    if _gives_it_another_value(clause, text) or _works_on_it(clause, text) or _names_another_answer(clause, text):
        return True
    if has_maths(clause.pieces) or clause.has("comparison", "prior"):
        return False
    if text.work.setting.wants_numbers and _ends_in_a_spelled_number(clause):
        given = _the_value(text)
        return given is None or given.value != lexicon().numerals[clause.words[-1].text.lower()]
    is_strange = bool(strange_words(clause.pieces, names))
    if clause.has("contrast"):
        # "But not S" says what it leaves out.
        return is_strange or (not clause.has_claims and clause.has("negation", "removal", "falsehood", "supposition"))
    if clause.pieces[0].has("operator", "modifier") or clause.has("reversal"):
        return text.work.setting.has_states or text.work.setting.wants_numbers
    is_a_side_remark = clause.role in ("reason", "aside") or clause.has_claims or not text.work.setting.has_states
    return not is_a_side_remark and is_strange and clause.has("negation", "answer", "different")


def is_restricted(clause: Clause) -> bool:
    return any(first.has("only") and second.has("conditioning") for first, second in itertools.pairwise(clause.pieces))


def is_unaccounted(clause: Clause, text: ReadText, names: set[str]) -> bool:
    """Whether it goes on after the answer, and says what no check has covered. It may say anything, so a person reads it.

    A reason or an aside is exempt, since it cannot replace the answer, and so is what the remarks are checked for.
    """
    if not clause.words or _restates_it_roughly(clause, text):
        return False
    if text.question.proposition:
        return clause.has("supposition") and clause.has("answer")  # "if the answer is yes, I meant yes"
    tells_of_the_story = text.work.setting.wants_numbers and any(map(_is_a_mention, clause.pieces))
    if clause.polarity == "hedged" and not tells_of_the_story:
        return True
    is_a_mere_label = clause.role == "aside" and len(clause.words) == 1
    if is_a_mere_label and clause.has("unnormalized", "numerator", "denominator") and text.work.setting.is_probability:
        return True
    if clause.has("gloss") and (clause.has("deviation", "precision") or _says_what_a_symbol_means(clause, text)):
        return True
    if clause.has("concession") and clause.has("negation") and not clause.has_claims:
        return True
    if clause.has("farewell") or any(each.has("farewell") for each in text.before(clause)):
        return has_maths(clause.pieces) or clause.has_claims or len(clause.words) > _LONGEST_NAME
    if any(each.has("correction") for each in (*text.before(clause), clause) if each not in text.found.clauses):
        return _follows_an_apology(clause)
    gives_a_ground = clause.role in ("reason", "aside") or is_word(clause.pieces[0], "opens-a-ground")
    if gives_a_ground or clause.polarity == "hedged" or clause.has(*_CHECKED_REMARKS):
        return False
    if clause in text.with_a_relation or _is_left_to_its_check(clause, text, names):
        return False
    if (
        "count" in text.question.names
        and clause.has("every")
        and clause.has_claims
        and clause.has("truth", "falsehood")
    ):
        return not has_maths(clause.pieces)  # "all of them have a true"
    if text.question.form == "mixed edges" and has_maths(clause.pieces) and not topics_of(clause):
        return True  # "there are 4 DAGs in the class"
    if has_maths(clause.pieces):
        return clause.role == "conclusion" and not clause.has("approximation", "quantity") and _is_a_bare_count(clause)
    denies_a_member = (
        clause.has("negation") and (clause.has_claims or clause.has("joining")) and not text.work.setting.wants_numbers
    )
    if denies_a_member or _says_no_more_is_added(clause) or all(map(_is_about_the_method, clause.words)):
        return False
    return _may_be_about_the_answer(clause, text, names)


def _is_left_to_its_check(clause: Clause, text: ReadText, names: set[str]) -> bool:
    """As "E is a root" is after a list. It will be held against the graph."""
    if strange_words(clause.pieces, names):
        return False
    if not topics_of(clause).isdisjoint(("independent", "dependent", "blanket")) and not has_maths(clause.pieces):
        return text.work.setting.wants_numbers and not clause.has("contrast")
    if "triangulate" in text.question.names and _offers_another_chord(clause):
        return True
    if not topics_of(clause).isdisjoint(_OF_THE_BEST_ASSIGNMENT):
        return True
    if text.implied and clause.has("negation") and clause.has("observed") and len(clause.words) == 2:
        named = names_in(
            piece for earlier in text.before(clause) for piece in earlier.pieces
        )  # "which is not observed"
        return bool(named) and named[-1] not in tree.mentioned(*text.work.setting.evidence)
    if text.implied and clause.has("blocked", "collider", "unobserved") and not clause.has("addition", "contrast"):
        return True
    if text.work.setting.wants_numbers or text.work.setting.has_states:
        return False
    may_change_the_list = clause.has("addition", "joining", "removal", "answer", "contrast", "except", "every")
    return not may_change_the_list and not topics_of(clause).isdisjoint(_HELD_AGAINST_THE_GRAPH)


def _offers_another_chord(clause: Clause) -> bool:
    """As "B–D would work as well" does."""
    return "supposing" in topics_of(clause) and has_word(clause.pieces, "sufficing") and any(walks(clause.pieces))


def _says_no_more_is_added(clause: Clause) -> bool:
    """As "that is the only new edge" and "one chord is enough" do."""
    telling = [
        piece
        for piece in clause.words
        if not piece.has("joining", "edge") and lexicon().numerals.get(piece.text.lower()) != 1
    ]
    says_enough = any(is_word(piece, "enough") for piece in clause.pieces)
    is_of_an_edge = clause.has("edge", "chord") or has_word(clause.pieces, "needs")
    return says_enough and is_of_an_edge and all(is_word(piece, "enough") for piece in telling)


def _says_what_a_symbol_means(clause: Clause, text: ReadText) -> bool:
    """As "where p is the probability of being healthy" does. The model may mean something else by it."""
    parameters = text.work.model.parameters
    is_defined = any(a.text in parameters and b.has("copula") for a, b in itertools.pairwise(clause.pieces))
    return is_defined and any(map(_is_a_mention, clause.pieces))


def _follows_an_apology(clause: Clause) -> bool:
    """ "Sorry, German keyboard" takes nothing back. "Sorry, that was for the last question" may."""
    refers_back = any(is_word(piece, "referring-back") for piece in clause.pieces)
    return refers_back or clause.has("negation", "ordinal", "answer", "reversal", "disowning", "supposition")


def _may_be_about_the_answer(clause: Clause, text: ReadText, names: set[str]) -> bool:
    """A remark on the story, such as "the earthquake explains the alarm", is not. One in plain words does no harm."""
    refers_back = any(is_word(piece, "referring-back") for piece in clause.pieces)
    is_personal = any(is_word(piece, "first-person") and not _is_a_mention(piece) for piece in clause.pieces)
    is_answered_in_passing = all(each.role == "aside" for each in text.found.clauses)
    if clause.has("answer", "unfinished", "contrast") or _calls_it_something(clause) or is_answered_in_passing:
        return True
    if clause.pieces[0].has("copula") and is_chinese(clause.pieces[0].text) and len(clause.words) > _LONGEST_NAME:
        return True  # its subject, which Chinese leaves out, is the answer
    if clause.pieces[0].has("conjunction", "addition") and not clause.has_claims:
        return True  # "15, and the same again"
    if (refers_back or is_personal) and clause.has("negation", "different", "falsehood"):
        return True
    if _is_only_of_the_evidence(clause, text) and not is_personal:
        return False
    if not text.work.setting.wants_numbers and (clause.has_claims or refers_back or is_personal or clause.has("every")):
        tells_of_triangles = any(word in str(clause) for word in grammar_words("triangle"))
        return not tells_of_triangles or clause.has("joining", "removal", "negation")
    if _goes_on_to_the_event(clause, text):
        return True
    is_of_the_story = clause.has_claims and not refers_back and not is_personal
    return not is_of_the_story and bool(strange_words(clause.pieces, names))


def _is_only_of_the_evidence(clause: Clause, text: ReadText) -> bool:
    """As "John called by mistake" is after an assignment. It names no variable to which that gives a state."""
    setting = text.work.setting
    events = [piece for piece in clause.pieces if isinstance(piece, Mention)]
    is_an_assignment = bool(setting.asked) and not setting.wants_numbers
    if not is_an_assignment or not events or clause.has("negation", "summing"):
        return False
    is_as_observed = (tree.Is(each.variable, each.state or "") in setting.evidence for each in events)
    return all(each.variable in setting.stated for each in events) if setting.has_times else all(is_as_observed)


def _goes_on_to_the_event(clause: Clause, text: ReadText) -> bool:
    """As in "9 times out of 11, rain brings out the umbrella", where the value is said of what follows it."""
    own = text.found.clauses[-1]
    named = {piece.variable for piece in clause.pieces if isinstance(piece, Mention)}
    has_both = not named.isdisjoint(text.work.setting.asked) and not named <= set(text.work.setting.asked)
    has_a_subject = isinstance(clause.words[0], Mention)
    return clause.sentence == own.sentence and has_a_subject and not own.has("quantity") and has_both


def _calls_it_something(clause: Clause) -> bool:
    """As "that is the chance of no rain" and "which is the numerator" do."""
    pairs = itertools.pairwise(clause.pieces)
    says_what_it_is = any(is_word(first, "referring-back") and second.has("copula") for first, second in pairs)
    is_under_way = at(clause.words, 0).text.endswith("ing")  # "it is drifting back"
    return says_what_it_is and not is_under_way and (clause.has_claims or clause.has("quantity", "other-quantity"))


def _the_value(text: ReadText) -> Written | None:
    """The answer, where it is one number or formula."""
    given = text.found.answers[-1] if text.found.answers else None
    return given if isinstance(given, Written) and not isinstance(given, WrittenMember) else None


def _restates_it_roughly(clause: Clause, text: ReadText) -> bool:
    """As "so just over half" does, after 0.513."""
    given = _the_value(text)
    value = approximate(given.value) if given else None
    words = [piece.text.lower() for piece in clause.pieces if isinstance(piece, Word)]
    last = next((place for place, word in enumerate(words) if word in lexicon().denominators), None)
    if value is not None and has_word(clause.pieces, "half") and is_chinese(str(clause)[0]):
        return _is_on_that_side_of_a_half(clause, value)
    if value is None or last is None or has_maths(clause.pieces) or clause.has("negation"):
        return False
    count = lexicon().numerals.get(words[last - 1], 1) if last else 1
    is_hedged_in_size = clause.has("approximation", "preposition", "comparison")
    excess = value - Fraction(count, lexicon().denominators[words[last]])
    is_on_the_wrong_side = has_word(clause.pieces, "a-little-over" if excess <= 0 else "a-little-under")
    return is_hedged_in_size and abs(excess) <= _ROUGHLY and not is_on_the_wrong_side


def _is_on_that_side_of_a_half(clause: Clause, value: Fraction) -> bool:
    """As 不到一半 and 一半多一点 say."""
    spelled = "".join(piece.text for piece in clause.pieces)
    role = "over-a-half" if value > _HALF else "under-a-half"
    return value != _HALF and not clause.has_claims and spelled.endswith(grammar_words(role))


def _is_a_bare_count(clause: Clause) -> bool:
    """As in "so it is simply 12"."""
    return [piece.text.isdecimal() for piece in clause.words] == [True]


def _is_about_the_method(piece: Piece) -> bool:
    return isinstance(piece, Mention) or piece.has("answer", "working", "order", "edge") or is_a_method_word(piece.text)


def _ends_in_a_spelled_number(clause: Clause) -> bool:
    """As "I make it twelve" does. "One" is as often a pronoun."""
    is_main = clause.role not in ("reason", "aside") and not any(map(_is_a_mention, clause.pieces[1:]))
    return is_main and bool(clause.words) and lexicon().numerals.get(clause.words[-1].text.lower(), 0) > 2


def changes_the_list(clause: Clause) -> bool:
    """As "and their parents as well" does, or "then delete the edges into A"."""
    if (
        clause.role in ("reason", "aside")
        or clause.has("negation", "nothing", "arrows")
        or _offers_another_chord(clause)
    ):
        return False
    if any(
        piece.is_sign("∪") and not at(clause.pieces, place + 1).is_sign("{")
        for place, piece in enumerate(clause.pieces)
    ):
        return True
    rest = _after_the_last_joint(clause.pieces)
    if rest[0].has("conjunction") and is_word(rest[-1], "referring-back") and not any(map(_is_a_mention, rest)):
        return clause.has_claims  # "A → B → C, and the direct one"
    if clause.has("addition", "itself"):
        # "Plus the other parent R" names what it adds, and "plus the parents of R" does not.
        names = [piece for piece in _after_the_last_joint(clause.pieces) if _is_a_mention(piece)]
        ends_in_words = not _is_a_mention(clause.words[-1])
        last_addition = max(place for place, piece in enumerate(clause.pieces) if piece.has("addition", "itself"))
        adds_no_name = (
            ends_in_words
            and not any(map(_is_a_mention, clause.pieces[last_addition:]))
            and clause.words[-1] is not clause.pieces[last_addition]
        )
        names_what_it_adds = _is_a_mention(at(clause.pieces, last_addition + 1))  # "plus B as the co-parent"
        adds_a_relation = clause.has("member") and ends_in_words and not names_what_it_adds
        is_by_relation = clause.has("itself") or adds_a_relation or adds_no_name
        return is_by_relation or not names
    return clause.has("removal") and clause.has("edge")


def _after_the_last_joint(pieces: Sequence[Piece]) -> Sequence[Piece]:
    joints = [place for place, piece in enumerate(pieces[:-1]) if piece.has("conjunction")]
    return pieces[joints[-1] :] if joints else pieces


def _works_on_it(clause: Clause, text: ReadText) -> bool:
    """As "so double it" does: it has an operation in words, and no formula that shows what comes of it."""
    formulas = [piece for piece in clause.pieces if isinstance(piece, Maths) and len(piece.text) > 1]
    opens_with_an_operation = clause.pieces[0].has("operator") and clause.pieces[0].has("modifier")
    if _rounds_it_to_a_whole_number(clause) or (opens_with_an_operation and not repeats_the_value(clause, text)):
        return text.work.setting.wants_numbers
    has_only_a_name = len(formulas) == 1 and formulas[0].text.isidentifier() and clause.has("operator")
    if (formulas and not has_only_a_name) or clause.role == "reason" or clause.has("other-model"):
        return False
    tells_what_was_done = clause.pieces[-1].has("preposition") and is_word(clause.pieces[0], "opens-a-relative-clause")
    if _says_they_add_up(clause) or tells_what_was_done:  # "which I divided by"
        return False
    is_an_operation = text.work.setting.wants_numbers and clause.has("operator", "modifier") and clause.role != "aside"
    return is_an_operation or clause.has("reversal")


def _rounds_it_to_a_whole_number(clause: Clause) -> bool:
    """As "rounded up to 4 steps" does, and "rounded to 3 decimals" does not."""
    rounding = "|".join(grammar_words("rounding-to"))
    return (
        re.fullmatch(rf"(?:{rounding}) ?\d+(?: ?(?:{'|'.join(grammar_words('steps-of-a-walk'))}))?", clause.as_typed)
        is not None
    )


def is_the_answer_withdrawn(clause: Clause, text: ReadText) -> bool:
    """Whether a clause after the answer has the same value, and is itself taken back."""
    return not clause.is_live and repeats_the_value(clause, text)


def repeats_the_value(clause: Clause, text: ReadText) -> bool:
    given = _the_value(text)
    if given is None:
        return False
    values = (last_value(checked) for checked in text.chains_of(clause) if values_of(checked))
    return any(text.work.links.equal(given.node, value) != "false" for value in values)


def _gives_it_another_value(clause: Clause, text: ReadText) -> bool:
    """As "and yet it has to be 1" does, or "I am changing it to 0.43". So does "but 8/9 is wrong", of the same value."""
    given = _the_value(text)
    if given is None or clause.role in ("reason", "aside") or clause.has("supposition"):
        return False
    for checked in text.chains_of(clause):
        if not checked.is_lone or not values_of(checked):
            continue
        is_said_to_be_exact = written(checked.chain.before).endswith(grammar_words("exactly"))
        if is_said_to_be_exact and text.work.links.equal(given.node, last_value(checked)) == "false":
            return True
        if text.work.links.equal(given.node, last_value(checked), is_rough=True) != "false":
            if clause.has("comparison"):
                return clause.has("contrast") and any(is_word(piece, "it") for piece in checked.chain.before)
            return any_has(checked.chain.after, "disowning", "falsehood", "negation")
        words = checked.chain.before
        is_of_it = any(is_word(piece, "it") for piece in words) and last_of(words).has("copula")
        is_mine = clause.has("contrast") and any(is_word(piece, "first-person") for piece in words)
        is_of_something_else = any_has(words, "prior", "other-quantity", "comparison", "negation")
        if (is_of_it or is_mine) and not is_of_something_else and not any(map(_is_a_mention, words)):
            return True
    return False


def _says_they_add_up(clause: Clause) -> bool:
    spelled = "".join(piece.text.lower() for piece in clause.pieces)
    return clause.pieces[-1].text == "1" and any(word in spelled for word in grammar_words("total"))


def _names_another_answer(clause: Clause, text: ReadText) -> bool:
    """As "the winner is the clear day" does, "so the list is empty", and "then do the same for G and S"."""
    if text.work.setting.wants_numbers or clause.role in ("reason", "aside") or has_maths(clause.pieces):
        return False
    if "complete" in topics_of(clause):
        return False  # "the result is the complete graph" is held against the answer
    is_the_subject = any(
        piece.has("best", "answer") and at(clause.pieces, place + 1).has("copula") and place + 2 < len(clause.pieces)
        for place, piece in enumerate(clause.pieces)
    )
    is_empty_after_all = clause.has("nothing") and not clause.has("negation") and any(text.found.answers)
    repeats_it_elsewhere = clause.has("same") and clause.has_claims and not clause.has("copula")
    return is_the_subject or (clause.role == "conclusion" and (is_empty_after_all or repeats_it_elsewhere))


def _is_a_mention(piece: Piece) -> bool:
    return isinstance(piece, Mention)
