"""Whether the words around a right answer leave it standing. They must be understood, or it goes to a person."""

import itertools
from collections.abc import Iterator, Sequence

from symbpgm.answers.value import decimal_of
from symbpgm.marking.afterwords import (
    changes_the_list,
    is_restricted,
    is_the_answer_withdrawn,
    is_unaccounted,
    takes_it_back,
)
from symbpgm.marking.checked import Checked
from symbpgm.marking.conditions import is_only_for_some_case
from symbpgm.marking.headings import Headings
from symbpgm.marking.misnaming import is_misnamed
from symbpgm.marking.named_quantities import gives_the_name_to_another_value, has_the_name_of_another_quantity
from symbpgm.marking.open_lists import is_left_open
from symbpgm.marking.other_cases import speaks_of_another_question
from symbpgm.marking.rivals import offers_a_rival
from symbpgm.marking.texts import ReadText
from symbpgm.notation import tree
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import PROPERTIES, grammar_words, lexicon
from symbpgm.reading.implied_words import parts_of_long_names
from symbpgm.reading.negation import back_to_the_colon
from symbpgm.reading.pieces import (
    Maths,
    Mention,
    Piece,
    Word,
    any_has,
    at,
    has_maths,
    is_word,
    last_of,
    says_little,
)
from symbpgm.reading.remarks import has_word, names_in, outside_walks
from symbpgm.reading.setting import MOST_STATES_SEARCHED, Setting
from symbpgm.reading.strange_words import strange_words
from symbpgm.reading.walks import walks
from symbpgm.support.wording import Text, say

_HUNDRED = 100
"""A smaller number may be in percent."""
_LONGEST_HEADING = 600
"""In characters."""


def doubts_in_words(text: ReadText) -> Iterator[Text]:
    own = list(dict.fromkeys(text.found.clauses))
    if not own or text.question.form == "entry":  # whose finder has been through every word
        return
    later = [clause for clause in text.clauses[text.clauses.index(own[-1]) + 1 :] if clause.is_live]
    names = known_names(text)
    with_vectors = {each.chain.clause for each in text.work.checked if each.reading.is_vector}
    is_unlabelled = not with_vectors.isdisjoint(own)
    strange = [strange_words(clause.pieces if is_unlabelled else _after_its_heading(clause), names) for clause in own]
    if text.work.setting.is_probability:
        strange += [[word.text for word in words_of_long_names(own, text) if not word.cues]]
        conditions = [each for each in text.before(own[-1]) if not has_maths(each.pieces) and each.has_claims]
        strange += [strange_words(clause.pieces, names) for clause in conditions if clause.role != "reason"]
    # One plain yes or no is enough, whatever words its reason has.
    opens_with_yes_or_no = any(
        clause.pieces[0].has("yes", "no") and at(clause.pieces, 1).is_sign(":") for clause in own
    )
    is_unclear = (all(strange) and not opens_with_yes_or_no) if text.question.proposition else any(strange)
    if is_unclear:
        yield say("word-not-understood", word=next(filter(None, strange))[0])
    if _is_under_a_false_heading(own, text) or speaks_of_another_question(text):
        yield say("seems-of-something-else")
    if any(map(_is_a_chance_above_one, text.work.checked)):
        yield say("seems-of-something-else")
    if any(takes_it_back(clause, text, names) for clause in later):
        yield say("seems-taken-back")
    if any(is_the_answer_withdrawn(clause, text) for clause in text.clauses[text.clauses.index(own[-1]) + 1 :]):
        yield say("seems-taken-back")
    if any(is_unaccounted(clause, text, names) for clause in later):
        yield say("goes-on-after")
    if text.question.form == "policy":
        return  # its conditions and denials were read as parts of its rules
    if any(_is_supposed(clause, text) for clause in own):
        yield say("is-hedged")
    if text.question.proposition and any("%" in piece.text for clause in own for piece in clause.pieces):
        yield say("is-hedged")  # "50% that they are equivalent"
    if text.question.proposition and _is_under_a_condition(own[0], text):
        yield say("is-hedged")
    if offers_a_rival(text):
        yield say("two-answers")
    if is_only_for_some_case(own, text):
        yield say("only-under-a-condition")
    if any(_is_only_near_it(clause, text) for clause in own):
        yield say("is-hedged")
    if text.question.proposition and any(map(_objects_to_its_own_yes, own[1:])):
        yield say("seems-taken-back")
    if text.work.setting.wants_numbers:
        if any(_works_on_the_value(clause, text.work.setting) for clause in own):
            yield say("is-modified")
        if any(words in str(clause).lower() for clause in own for words in grammar_words("denies-a-statement")):
            yield say("is-denied")
        if is_misnamed(own, later, text):
            yield say("seems-of-something-else")
        if has_the_name_of_another_quantity(text):
            yield say("seems-of-something-else")
        if gives_the_name_to_another_value(text):
            yield say("two-answers")
        if any(clause.has("unfinished") or _is_a_rough_count(clause, text) for clause in own):
            yield say("is-hedged")
        if _orders_a_vector_otherwise(text):
            yield say("order-in-doubt")
    elif not text.question.proposition:
        if any(map(changes_the_list, [*own, *later])) or is_left_open(own, later, text):
            yield say("list-in-words")
        if any(_goes_on_to_change_the_graph(clause, text) for clause in (*own, *later)):
            yield say("list-in-words")
        if any(_refuses_its_own_list(clause, text) for clause in own):
            yield say("is-denied")
        if _is_miscounted(own[0], text):
            yield say("two-answers")
        if any(_is_anothers_blanket(clause, text) for clause in own):
            yield say("seems-of-something-else")


def _is_only_near_it(clause: Clause, text: ReadText) -> bool:
    """As "almost independent", "at least A and E" and "the second most likely path" are."""
    if text.work.setting.wants_numbers:
        return False
    pairs = list(itertools.pairwise(clause.pieces))
    is_nearly_so = any(first.has("approximation") and second.has(*PROPERTIES) for first, second in pairs)
    is_second = any(is_word(first, "second") and second.has("best") for first, second in pairs)
    is_a_bound = is_word(clause.pieces[0], "a-bound") and not text.question.proposition
    is_excepted = any_has(clause.pieces[:2], "except") and text.question.form != "names"
    return is_nearly_so or is_second or is_a_bound or is_excepted


def _is_a_rough_count(clause: Clause, text: ReadText) -> bool:
    """As "about fifteen" is. A count is exact."""
    chains = text.chains_of(clause) if text.work.counts and not text.question.needs_data else []
    return len(chains) == 1 and chains[0].is_lone and clause.has("approximation")


def _is_a_chance_above_one(checked: Checked) -> bool:
    """As a weight is that is called a probability."""
    telling = [piece for piece in checked.chain.before if not says_little(piece)]
    shown = decimal_of(checked.head) if checked.is_lone and checked.chain.clause.is_live else None
    is_called_so = is_word(last_of(telling), "a-chance") and not checked.chain.clause.has("unnormalized", "negation")
    return is_called_so and shown is not None and shown.value > _HUNDRED


def known_names(text: ReadText) -> set[str]:
    variables = text.work.model.variables
    states = {state for each in variables.values() for state in each[:MOST_STATES_SEARCHED]}
    defined = {name.name for checked in text.work.checked for name in checked.names if isinstance(name, tree.Apply)}
    # In work in symbols they are only passed over. On a Markov chain they may give another start or goal.
    worded = text.work.model if text.question.transitions else text.question.model
    phrases = (each for words in worded.words.values() for each in words)
    everyday = {word for each in (*phrases, text.work.model.title) for word in each.lower().split()}
    return {*variables, *states, *defined, *everyday}


def words_of_long_names(clauses: Sequence[Clause], text: ReadText) -> list[Word]:
    """As "water" is of likes_water. Since it was not read as that variable, something about it has been missed."""
    parts = parts_of_long_names(text.work.model)
    words = (piece for clause in clauses for piece in clause.pieces if isinstance(piece, Word))
    return [word for word in words if word.text.lower() in parts]


def _is_under_a_false_heading(own: Sequence[Clause], text: ReadText) -> bool:
    """As in "Pa(L) = {D, I}", or in a row that is headed by other evidence."""
    setting = text.work.setting
    if text.question.proposition:
        return False
    headings = Headings(text.question, setting, text.lines)
    is_told_in_parts = text.question.kinship == "blanket" and len({each.sentence for each in own}) > 1
    headed = [clause for clause in own if not is_told_in_parts or at(clause.words, 0).text.lower().startswith("mb")]
    starts = (
        (clause.segment.text, piece.start) for clause in headed for piece in (clause.pieces[0], *clause.words[:1])
    )
    openings = [line[start : start + _LONGEST_HEADING] for line, start in starts]
    openings += [clause.segment.text.partition(": ")[2] for clause in headed if clause.segment.is_from_table]
    if any(headings.is_false(each, has_been_checked=True) for each in openings):
        return True
    # Elsewhere an event may follow a "but" or a "not" and be of another case. The answer's own label may not.
    above = [each for each in text.clauses[: text.clauses.index(own[0])][-1:] if _has_only_names(each)]
    labels = (itertools.takewhile(lambda piece: not isinstance(piece, Maths), each.pieces) for each in (*above, *own))
    events = (piece for label in labels for piece in label if isinstance(piece, Mention) and "=" in piece.text)
    evidence = {each.variable: each.state for each in setting.evidence}
    return any(evidence.get(each.variable, each.state) != each.state for each in events)


def _has_only_names(clause: Clause) -> bool:
    return clause.is_live and all(isinstance(piece, Mention) for piece in clause.words)


def _after_its_heading(clause: Clause) -> Sequence[Piece]:
    """A heading such as "Nearly a coin flip:" cannot change a value, though it can change the order of a vector."""
    for place, piece in enumerate(clause.pieces):
        if isinstance(piece, Maths) or piece.has("yes", "no"):
            break
        if piece.is_sign(":"):
            return clause.pieces[place:]
    return clause.pieces


def _works_on_the_value(clause: Clause, setting: Setting) -> bool:
    """As the words do in "10 for each node", "0.65 is only the numerator" and "the odds are 0.7"."""
    last = max((place for place, piece in enumerate(clause.pieces) if isinstance(piece, Maths)), default=-1)
    after = clause.pieces[last + 1 :]
    is_a_mere_part = any_has(after, "only") and any_has(after, "other-quantity")
    is_of_several = not setting.asks_for_a_table and at(after, 0).has("each") and len(after) == 1
    is_odds = clause.has("odds") and not clause.has("quantity") and not isinstance(setting.subject, tree.Quotient)
    is_a_part = clause.has("numerator", "denominator") and len(clause.words) == 2
    before = clause.pieces[: max(last, 0)]
    if setting.is_probability:
        before = back_to_the_colon(before)[::-1]  # "true positives plus false positives:" only describes it
    is_a_change = last_of(before).is_sign("±", "∓") or is_word(last_of(before), "before-an-amount")
    is_of_a_function = any_has(before, "modifier") and not has_maths(before) and not any_has(before, "comparison")
    return (
        is_a_change
        or clause.has("except")
        or is_of_a_function
        or is_odds
        or is_of_several
        or is_a_part
        or is_a_mere_part
        or any_has(after, "operator", "modifier", "distributing", "disowning")
    )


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


def _is_miscounted(clause: Clause, text: ReadText) -> bool:
    """As in "there are two: B → D ← C"."""
    listed = text.question.answer.marked.value
    heading = list(itertools.takewhile(lambda piece: not piece.is_sign(":"), clause.pieces))
    count = lexicon().numerals.get(last_of(heading).text.lower())
    has_a_heading = len(heading) < len(clause.pieces)
    return has_a_heading and count is not None and isinstance(listed, list | set) and count != len(listed)


def _is_anothers_blanket(clause: Clause, text: ReadText) -> bool:
    """As in "the blanket of L is …", where that of I is asked for."""
    triples = list(zip(clause.pieces, clause.pieces[1:], clause.pieces[2:], strict=False))
    owners = [owner for noun, link, owner in triples if noun.has("blanket") and link.has("genitive")]
    owners += [owner for owner, link, noun in triples if link.has("possessive") and noun.has("blanket")]
    return any(isinstance(owner, Mention) and owner.variable not in text.question.own_variables for owner in owners)


def _is_supposed(clause: Clause, text: ReadText) -> bool:
    """As the value is in "if it mattered we would get 0.6", "if this is smoothing, 0.6" and "0 only when J = 0"."""
    spelled = " ".join(piece.text.lower() for piece in clause.pieces)
    has_an_if = any(is_word(piece, "if") for piece in clause.pieces)
    is_contrary_to_fact = has_an_if and any(phrase in spelled for phrase in grammar_words("contrary-to-fact"))
    if is_contrary_to_fact or text.question.proposition:
        return is_contrary_to_fact
    before = text.before(clause)
    ends_in_an_if = any(is_word(piece, "if") for piece in clause.pieces[1:][-2:]) and not isinstance(
        clause.pieces[-1], Mention | Maths
    )
    return (
        is_restricted(clause)
        or ends_in_an_if
        or any(is_word(each.pieces[0], "if") and not each.has_claims for each in before)
        or (is_word(clause.pieces[0], "if") and not names_in(clause.pieces) and clause not in text.with_a_relation)
    )


def _is_under_a_condition(answer: Clause, text: ReadText) -> bool:
    """As in "yes, if A is observed" and "yes, sometimes". The question's own evidence is no condition."""
    sentence = text.work.clauses_of(answer.sentence)
    last = sentence[-1]
    if any(
        has_word(clause.pieces, "now-and-then") or clause.as_typed.endswith(grammar_words("now-and-then"))
        for clause in sentence[:2]
    ):
        return True
    if last is answer or len(sentence) > 2 or not is_word(last.pieces[0], "if") or text.is_of_the_answer(last):
        return False
    statement = text.question.proposition.statement if text.question.proposition else None
    evidence = set(statement.given) if statement else set()
    is_its_evidence = bool(evidence) and set(names_in(last.pieces)) == evidence
    return not is_its_evidence and not last.has("blocked", "open", "trail", "removal")


def _objects_to_its_own_yes(clause: Clause) -> bool:
    """As "but acyclic it is not" does, where the "not" is too far from the property to be read with it."""
    before_a_colon = list(itertools.takewhile(lambda piece: not piece.is_sign(":"), clause.pieces))
    return clause.has("contrast") and last_of(before_a_colon).has("negation")


def _refuses_its_own_list(clause: Clause, text: ReadText) -> bool:
    """As "S — R is the edge that we must not add" does, "anything but G", and "G fails"."""
    pairs = list(itertools.pairwise(clause.pieces))
    has_refusal = any(first.has("negation") and second.has("joining", "separated") for first, second in pairs)
    is_turned = clause.has("reversal", "falsehood") and not text.work.setting.has_states
    is_excepted = clause.pieces[0].has("except") and text.work.setting.has_states
    is_a_choice = any(first.has("alternative") and isinstance(second, Maths) for first, second in pairs)
    is_removed = text.question.form == "added edges" and any(
        a.has("removal") and b.has("edge") for a, b in itertools.pairwise(clause.words)
    )
    return (has_refusal and _begins_with_its_list(clause)) or is_turned or is_excepted or is_a_choice or is_removed


def _goes_on_to_change_the_graph(clause: Clause, text: ReadText) -> bool:
    """As "and remove A" does, or "then drop the directions" where the answer has arrows."""
    if clause.role in ("reason", "aside") or clause.has("negation", "supposition"):
        return False
    if text.question.form in ("arrows", "mixed edges"):
        is_of_some = any(walks(clause.pieces)) or has_word(clause.pieces, "the-rest")
        return clause.has("removal") and clause.has("arrows") and not is_of_some
    pairs = itertools.pairwise(outside_walks(clause.pieces))
    takes_a_node_away = any(verb.has("removal") and isinstance(node, Mention) for verb, node in pairs)
    return "moralize" in text.question.names and takes_a_node_away


def _begins_with_its_list(clause: Clause) -> bool:
    before_a_denial = itertools.takewhile(lambda piece: not piece.has("negation"), clause.pieces)
    return any(isinstance(piece, Mention) for piece in before_a_denial) and not clause.has("nothing")
