"""Whether the words around a right answer leave it standing. They must be understood, or it goes to a person."""

from collections.abc import Iterator, Sequence

from symbpgm.marking.texts import ReadText
from symbpgm.notation import tree
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import lexicon
from symbpgm.reading.pieces import Maths, Mention, Piece, any_has, at, is_word
from symbpgm.reading.strange_words import strange_words
from symbpgm.support.wording import Text, say

_MOST_STATES = 200


def doubts_in_words(text: ReadText) -> Iterator[Text]:
    own = list(dict.fromkeys(text.found.clauses))
    if not own:
        return
    later = [clause for clause in text.clauses[text.clauses.index(own[-1]) + 1 :] if clause.is_live]
    names = _names(text)
    is_unlabelled = any(each.reading.is_vector and each.chain.clause in own for each in text.work.checked)
    strange = [strange_words(clause.pieces if is_unlabelled else _after_its_heading(clause), names) for clause in own]
    # One plain yes or no is enough, whatever words its reason has.
    opens_with_yes_or_no = any(
        clause.pieces[0].has("yes", "no") and at(clause.pieces, 1).is_sign(":") for clause in own
    )
    is_unclear = (all(strange) and not opens_with_yes_or_no) if text.question.proposition else any(strange)
    if is_unclear:
        yield say("word-not-understood", word=next(filter(None, strange))[0])
    if any(_takes_it_back(clause, text, names) for clause in later):
        yield say("seems-taken-back")
    if text.work.setting.wants_numbers:
        if any(map(_works_on_the_value, own)):
            yield say("is-modified")
        if any(_is_of_something_else(clause, text) or _is_reversed(clause, text) for clause in own):
            yield say("seems-of-something-else")
        if _orders_a_vector_otherwise(text):
            yield say("order-in-doubt")
    elif not text.question.proposition:
        if any(map(_changes_the_list, [*own, *later])):
            yield say("list-in-words")
        if any(_is_anothers_blanket(clause, text) for clause in own):
            yield say("seems-of-something-else")


def _names(text: ReadText) -> set[str]:
    variables = text.work.model.variables
    states = {state for each in variables.values() for state in each[:_MOST_STATES]}
    defined = {name.name for checked in text.work.checked for name in checked.names if isinstance(name, tree.Apply)}
    phrases = (each for words in text.work.model.words.values() for each in words)
    everyday = {word for each in (*phrases, text.work.model.title) for word in each.lower().split()}
    return {*variables, *states, *defined, *everyday}


def _after_its_heading(clause: Clause) -> Sequence[Piece]:
    """A heading such as "Nearly a coin flip:" cannot change a value, though it can change the order of a vector."""
    for place, piece in enumerate(clause.pieces):
        if isinstance(piece, Maths) or piece.has("yes", "no"):
            break
        if piece.is_sign(":"):
            return clause.pieces[place:]
    return clause.pieces


def _has_maths(pieces: Sequence[Piece]) -> bool:
    return any(isinstance(piece, Maths) for piece in pieces)


def _takes_it_back(clause: Clause, text: ReadText, names: set[str]) -> bool:
    """As "but that would be a fallacy" does. In a reason, and before another number, "but" is ordinary."""
    if text.question.proposition:
        is_conditional = clause.has("only") and clause.has("conditioning")
        is_vague = not clause.has_claims and (clause.has("supposition") or bool(strange_words(clause.pieces, names)))
        return clause.has("contrast") and (is_conditional or is_vague)
    if clause.has("supposition") and _has_maths(clause.pieces) and not any(map(_is_a_mention, clause.pieces)):
        return clause.has("negation", "falsehood", "disowning")  # "if that is wrong, take 0.57"
    if _has_maths(clause.pieces) or clause.has("comparison", "prior"):
        return False
    if text.work.setting.wants_numbers and _ends_in_a_spelled_number(clause):
        return True
    is_strange = bool(strange_words(clause.pieces, names))
    if clause.has("contrast"):
        # "But not S" says what it leaves out.
        return is_strange or (not clause.has_claims and clause.has("negation", "removal", "falsehood", "supposition"))
    if clause.pieces[0].has("operator", "modifier") or clause.has("reversal"):
        return text.work.setting.has_states or text.work.setting.wants_numbers
    is_a_side_remark = clause.role in ("reason", "aside") or clause.has_claims or not text.work.setting.has_states
    return not is_a_side_remark and is_strange and clause.has("negation", "answer", "different")


def _ends_in_a_spelled_number(clause: Clause) -> bool:
    """As "I make it twelve" does. "One" is as often a pronoun."""
    is_main = clause.role not in ("reason", "aside") and not any(map(_is_a_mention, clause.pieces[1:]))
    return is_main and bool(clause.words) and lexicon().numerals.get(clause.words[-1].text.lower(), 0) > 2


def _is_a_mention(piece: Piece) -> bool:
    return isinstance(piece, Mention)


def _works_on_the_value(clause: Clause) -> bool:
    """As the words do in "10 for each node", "0.65 is only the numerator" and "the odds are 0.7"."""
    last = max((place for place, piece in enumerate(clause.pieces) if isinstance(piece, Maths)), default=-1)
    after = clause.pieces[last + 1 :]
    is_a_mere_part = any_has(after, "only") and any_has(after, "other-quantity")
    is_odds = clause.has("odds") and not clause.has("quantity")
    return is_odds or is_a_mere_part or any_has(after, "operator", "modifier", "distributing")


def _is_of_something_else(clause: Clause, text: ReadText) -> bool:
    """Whether its words name another variable in place of the one asked about, or the opposite of the evidence."""
    setting = text.work.setting
    has_a_term = any(isinstance(piece, Maths) and "(" in piece.text for piece in clause.pieces)
    if not setting.is_probability or has_a_term:
        return False
    events = [piece for piece in clause.pieces if isinstance(piece, Mention) and piece.is_worded and piece.state]
    evidence = {each.variable: each.state for each in setting.evidence}
    conditions = [*events, *_opening_events(clause, text)]
    contradicts = any(evidence.get(each.variable, each.state) != each.state for each in conditions)
    named = {each.variable for each in events}
    is_of_another = named - {*setting.stated, *setting.asked} and named.isdisjoint(setting.asked)
    return contradicts or bool(is_of_another and not clause.has("summing"))


def _opens_a_condition(piece: Piece) -> bool:
    return piece.has("conditioning") or is_word(piece, "before-a-condition")


def _opening_events(clause: Clause, text: ReadText) -> list[Mention]:
    """Those of "For an easy course," where a sentence begins so."""
    opening = next(each for each in text.clauses if each.sentence == clause.sentence)
    if opening is clause or _has_maths(opening.pieces) or not _opens_a_condition(opening.pieces[0]):
        return []
    return [piece for piece in opening.pieces if isinstance(piece, Mention) and piece.is_worded and piece.state]


def _is_reversed(clause: Clause, text: ReadText) -> bool:
    """Whether what is asked is put as the condition: "60% of those with a cavity have a toothache"."""
    setting = text.work.setting
    observed = {each.variable for each in setting.evidence}
    mentions = [(place, each.variable) for place, each in enumerate(clause.pieces) if isinstance(each, Mention)]
    if not setting.is_probability or observed.isdisjoint(name for _, name in mentions):
        return False
    for place, piece in enumerate(clause.pieces):
        is_a_share_of = piece.has("genitive") and piece.text.isascii() and _has_maths([at(clause.pieces, place - 1)])
        if is_a_share_of or _opens_a_condition(piece):
            condition = next((name for later, name in mentions if later > place), None)
            return condition in {*setting.stated, *setting.asked} - observed
    return False


def _orders_a_vector_otherwise(text: ReadText) -> bool:
    """As "(0.3, 0.7), listing no rain first" does, or a comment with the order of the states."""
    setting = text.work.setting
    own = set(text.found.clauses)
    vectors = [each for each in text.work.checked if each.reading.is_vector and each.chain.clause in own]
    if not vectors or len(setting.asked) != 1:
        return False
    (asked,) = setting.asked
    sentence = vectors[-1].chain.clause.sentence
    states: dict[int, list[str]] = {}
    for clause in text.clauses:
        named = (each.state for each in clause.pieces if isinstance(each, Mention) and each.variable == asked)
        states.setdefault(clause.sentence, []).extend(filter(None, named))
    if len(set(states[sentence])) == setting.model.sizes[asked]:
        return False  # its own sentence has labelled every entry
    orders = (states[clause.sentence] for clause in text.clauses if clause.is_live and clause.has("listing"))
    return any(order and order[0] != setting.model.variables[asked][0] for order in orders)


def _changes_the_list(clause: Clause) -> bool:
    """As "and their parents as well" does, or "then delete the edges into A"."""
    if clause.role in ("reason", "aside") or clause.has("negation", "nothing", "arrows"):
        return False
    if any(
        piece.is_sign("∪") and not at(clause.pieces, place + 1).is_sign("{")
        for place, piece in enumerate(clause.pieces)
    ):
        return True
    if clause.has("addition", "itself"):
        # "Plus the other parent R" names what it adds, and "plus the parents of R" does not.
        names = [piece for piece in _after_the_last_joint(clause.pieces) if _is_a_mention(piece)]
        is_by_relation = clause.has("itself") or (clause.has("member") and not _is_a_mention(clause.words[-1]))
        return is_by_relation or not names
    return clause.has("removal") and clause.has("edge")


def _after_the_last_joint(pieces: Sequence[Piece]) -> Sequence[Piece]:
    joints = [place for place, piece in enumerate(pieces[:-1]) if piece.has("conjunction")]
    return pieces[joints[-1] :] if joints else pieces


def _is_anothers_blanket(clause: Clause, text: ReadText) -> bool:
    """As in "the blanket of L is …", where that of I is asked for."""
    triples = zip(clause.pieces, clause.pieces[1:], clause.pieces[2:], strict=False)
    owners = (owner for noun, link, owner in triples if noun.has("blanket") and link.has("genitive"))
    return any(isinstance(owner, Mention) and owner.variable not in text.question.own_variables for owner in owners)
