"""What part a value plays in an answer, by the words around it: the answer, a step on the way, or a remark."""

import itertools
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from symbpgm.answers.value import decimal_of
from symbpgm.marking.checked import Checked
from symbpgm.notation import tree
from symbpgm.notation.normalize import FRACTION
from symbpgm.notation.tree import Node
from symbpgm.reading.chains import EQUALITIES, Chain
from symbpgm.reading.pieces import NOTHING, Maths, Mention, Piece, Word, any_has, at, is_word, says_little
from symbpgm.reading.setting import Setting
from symbpgm.support.wording import Text, say

# How many pieces away from a value a word may stand and still bear on it.
_REACH_OF_A_VERB = 2
_REACH_OF_A_LATER_DENIAL = 2
_REACH_OF_A_LATER_LABEL = 3
_REACH_OF_AN_ALTERNATIVE = 4
_REACH_OF_A_HEADING = 4
_REACH_OF_A_RESULT = 20
_LONGEST_HEADING = 6
_LONGEST_LINK_OF_A_CHANGE = 2


class Standing(Enum):
    ANNOUNCED = auto()
    """"The answer is 0.284"."""
    PLAIN = auto()
    """"So it is 0.284", or the number alone."""
    NAMED = auto()
    """"w = 0.1", or "a burglary has 0.284"."""
    OTHER_QUANTITY = auto()
    """"The numerator is 0.00059"."""
    PRIOR = auto()
    REMARK = auto()
    """"More than 0.001"."""
    GUESS = auto()
    """"Or 0.716"."""
    INCIDENTAL = auto()
    """"Day 3", or "20 minutes"."""


class ValueSide(NamedTuple):
    entries: Sequence[Node]
    relation: str
    """The sign before it."""


def values_of(checked: Checked) -> list[ValueSide]:
    """The sides that are numbers or formulas in the parameters, up to the first inequality."""
    sides = checked.chain.sides
    inequalities = (place for place, side in enumerate(sides) if side.relation not in ("", *EQUALITIES))
    end = next(inequalities, len(sides))
    return [
        ValueSide(entries, sides[place].relation)
        for place, entries in checked.entries.items()
        if place < end and all(map(is_worked_out, entries))
    ]


def last_value(checked: Checked) -> Node:
    """For a chain that has values. Of a vector it is the first entry."""
    return values_of(checked)[-1].entries[0]


def is_worked_out(formula: Node) -> bool:
    unfinished = tree.Probability | tree.Apply | tree.Expectation | tree.Statistic | tree.Sum
    return not any(isinstance(part, unfinished) for part in formula.walk())


def _last(pieces: Sequence[Piece]) -> Piece:
    return at(pieces, len(pieces) - 1)


def _telling(pieces: Sequence[Piece]) -> list[Piece]:
    """Without signs and words such as "the" and "is"."""
    return [piece for piece in pieces if not says_little(piece)]


def _since_the_colon(words: list[Piece]) -> list[Piece]:
    """In "halfway between the prior and the reading: mean 1", the value is no prior."""
    colons = [place for place, piece in enumerate(words) if piece.is_sign(":")]
    rest = words[colons[-1] + 1 :] if colons else words
    is_a_whole_sentence = len(words) - len(rest) > _LONGEST_HEADING
    return rest if is_a_whole_sentence and _telling(rest) else words


def _since_the_verb(words: list[Piece]) -> list[Piece]:
    """In "dividing by the evidence gives", the value is not the evidence."""
    verbs = [place for place, piece in enumerate(words) if piece.has("outcome")]
    return words[verbs[-1] + 1 :] if verbs else words


def standing(chain: Chain, setting: Setting, is_vector: bool = False) -> Standing:
    """The cases that set a value aside are tried first. What is left is judged by the first noun of its label."""
    supposes_a_value = chain.sets_a_parameter and not setting.is_an_unknown(chain.sides[0].formula)
    if _is_incidental(chain, setting) or supposes_a_value:
        return Standing.INCIDENTAL
    if any(side.relation in ("<", ">", "≤", "≥") for side in chain.sides[:2]):
        return Standing.REMARK
    if any_has(chain.before[-_REACH_OF_AN_ALTERNATIVE:], "alternative") and not _follows_a_list_of_events(
        chain, setting
    ):
        return Standing.GUESS
    if len(chain.before) < chain.place and is_word(_last(chain.before), "or-between-values"):
        return Standing.GUESS
    label = _since_the_verb(_since_the_colon(chain.label))
    if label == chain.context and len(label) > _LONGEST_HEADING and len(chain.sides) > 1:
        label = []  # a sentence that tells how the work will go is not what it comes to
    if label == chain.context and any_has(label[:1], "reason") and any_has(chain.before, "outcome"):
        label = []  # "since the prior cancels, we get 0.8"
    if _ends_a_change(chain) and setting.is_probability:
        return Standing.PLAIN
    if _ends_a_change(chain):
        label = []
    nouns = (piece for piece in label if piece.has("answer", "quantity", "prior", "other-quantity"))
    nearest = _last(_telling(chain.before))
    noun = next(nouns, NOTHING)
    is_of_an_event = is_word(nearest, "a-chance") and isinstance(at(_telling(chain.before)[::-1], 1), Mention)
    if nearest in label and (nearest.has("prior") or (is_of_an_event and _is_a_subject(noun, label))):
        noun = nearest
    # With no evidence, the prior is what is asked for.
    is_called_prior = noun.has("prior") and bool(setting.evidence)
    # A "prior prediction" is a prediction.
    is_an_operand = is_called_prior and _last(_telling(label[: label.index(noun)])).has("operator")  # "times the prior"
    if is_called_prior and not is_an_operand and not at(label, label.index(noun) + 1).has("other-quantity"):
        return Standing.PRIOR
    if _is_compared(chain, noun, is_vector) or _is_of_another_model(chain, label) or _is_an_aside(chain):
        return Standing.REMARK
    if _is_an_input(chain) or _is_of_another_time(chain, setting):
        return Standing.OTHER_QUANTITY
    if noun.has("answer"):
        return Standing.ANNOUNCED
    if noun.has("other-quantity") or is_called_prior:
        return Standing.OTHER_QUANTITY
    return Standing.NAMED if _is_named(chain, label, noun) else Standing.PLAIN


def _is_a_subject(noun: Piece, label: list[Piece]) -> bool:
    """As the sensor is in "the sensor is faulty with probability 0.2"."""
    triples = zip(label, label[1:], label[2:], strict=False)
    return any(first is noun and verb.has("copula") and isinstance(state, Mention) for first, verb, state in triples)


def _follows_a_list_of_events(chain: Chain, setting: Setting) -> bool:
    """As in "an A, B or C with probability 0.7, 0.2 and 0.1", where the "or" is between the events."""
    last_or = max(place for place, piece in enumerate(chain.before) if piece.has("alternative"))
    sides = (at(chain.before, last_or + step) for step in (-1, 1))
    return all(isinstance(each, Mention) or (each.text.isalpha() and setting.is_state((each.text,))) for each in sides)


def _ends_a_change(chain: Chain) -> bool:
    """As 7/16 does in "it goes from 1/4 up to 7/16", and in "it goes up to 7/16"."""
    earlier = chain.clause.pieces[: chain.place]
    words = [piece for piece in chain.before if not piece.has("prior", "approximation")]
    if not is_word(_last(words), "end-of-a-change"):
        return False
    follows_its_start = len(words) < len(earlier) and len(words) <= _LONGEST_LINK_OF_A_CHANGE
    follows_its_start &= any(is_word(piece, "from") for piece in earlier)
    return follows_its_start or is_word(at(words, len(words) - 2), "moving")


def _is_incidental(chain: Chain, setting: Setting) -> bool:
    """A whole number that numbers something or has a unit: "day 3", "20 minutes". No probability is "0.5 hours"."""
    shown = decimal_of(chain.sides[0].formula)
    is_alone = len(chain.sides) == 1 and not chain.opens_with_relation
    if not is_alone or not shown:
        return False
    if shown.places != 0:
        return setting.is_probability and is_word(at(chain.after, 0), "duration")
    before = [piece for piece in chain.before if not piece.is_sign("#", ".")]
    after = [piece for piece in chain.after if not piece.is_sign("-")]
    is_what_is_counted = (
        any_has(before[-2:], "answer", "remainder")
        or is_word(_last(before), "before-a-count")
        or at(after, 1).has("criterion")
    )
    counts_steps = setting.is_symbolic and is_word(at(after, 0), "steps-of-a-walk")
    is_a_time = counts_steps and not any_has(before, "conditioning", "preposition", "comparison")
    may_be_the_answer = (is_what_is_counted or is_a_time) and not setting.vocabulary.parameters
    return _last(before).has("ordinal") or (at(after, 0).has("unit") and not may_be_the_answer)


def _is_compared(chain: Chain, noun: Piece, is_vector: bool) -> bool:
    """Whether the value is only what another is measured against."""
    if _follows_a_preposition(chain) and not is_vector:
        return True
    if is_the_whole(chain) or _ends_a_range(chain) or is_a_multiple(chain):
        return True
    follows_a_comparison = any_has(_since_the_verb(chain.before), "comparison") and not _resumes(chain.before)
    return follows_a_comparison and not noun.has("answer")


def _follows_a_preposition(chain: Chain) -> bool:
    """As in "dividing by 0.65", but not in "dividing by it gives 0.71"."""
    follows_a_verb = any_has(chain.before[-_REACH_OF_A_VERB:], "outcome")
    return _last(_telling(chain.before)).has("preposition") and not follows_a_verb


def is_the_whole(chain: Chain) -> bool:
    """As the 8 is in "4 of the 8 assignments"."""
    first = at(chain.before, 0)
    if not (first.has("part-of") or is_word(first, "link-of-a-share")) or first is chain.clause.pieces[0]:
        return False
    rest = chain.before[1:]
    return not rest or (len(rest) == 1 and rest[0].has("before-the-whole"))


def is_a_multiple(chain: Chain) -> bool:
    """As the 5 is in "5 times as likely as" and in "5 times fewer than"."""
    is_of_a_comparison = any(piece.has("comparison") or is_word(piece, "as", "comparative") for piece in chain.after)
    return is_word(at(chain.after, 0), "times") and is_of_a_comparison


def _ends_a_range(chain: Chain) -> bool:
    """As the 1 does in "between 0 and 1"."""
    return _last(chain.before).has("conjunction") and any_has(chain.clause.pieces, "range-opening")


def _resumes(words: list[Piece]) -> bool:
    """In "higher than the prior: 0.284" and "higher than the prior, at 0.284", the comparison is over."""
    return any(piece.is_sign(":", "=") for piece in words[-2:]) or _last(words).has("after-a-comparison")


def _is_of_another_model(chain: Chain, label: list[Piece]) -> bool:
    """As in "the full joint needs 31" and "31 for the full joint"."""
    return any_has([*label, *chain.after[:_REACH_OF_A_LATER_LABEL]], "other-model")


def _is_an_aside(chain: Chain) -> bool:
    """As in "because the alarm has 0.94". A number with no words, as in "(0.284)", is none."""
    words = chain.before + chain.after
    if chain.clause.role not in ("reason", "aside") or not words:
        return False
    return bool(_telling(chain.clause.pieces[:1] + words))


def _is_of_another_time(chain: Chain, setting: Setting) -> bool:
    is_the_time_asked = any(name.endswith(chain.time or "") for name in setting.asked)
    return setting.has_times and not is_the_time_asked


def _is_an_input(chain: Chain) -> bool:
    """As both numbers before the verb are in "dividing 0.46 by 0.65 gives 0.71"."""
    rest = chain.clause.pieces[chain.place + 1 : chain.place + _REACH_OF_A_RESULT]
    verb = next((place for place, piece in enumerate(rest) if piece.has("outcome")), len(rest))
    if isinstance(at(rest, verb - 1), Mention) and at(rest, verb - 2).has("conjunction"):
        verb = len(rest)  # in "rain gets 0.7 and sun gets 0.3" each has a verb of its own
    is_an_operand = _last(chain.before).has("operator") and not _last(chain.before).has("preposition")
    is_an_operand |= at(rest, 0).has("operator") and at(rest, 1).text.startswith("P(")  # "0.3 divided by P(e) = 0.5"
    return is_an_operand or any(isinstance(piece, Maths) for piece in rest[verb:])


def _is_named(chain: Chain, label: list[Piece], noun: Piece) -> bool:
    """Whether it is called something more than "the probability"."""
    if any_has(chain.before, "outcome") and any(is_word(piece, "first-person") for piece in chain.before):
        label = _since_the_verb(chain.before)  # whatever follows "I get 0.7"
    has_other_words = any(not piece.has("quantity", "addition") for piece in _telling(label))
    has_a_symbol = isinstance(chain.sides[0].formula, tree.Apply) and len(chain.sides) > 1
    return has_other_words or (has_a_symbol and noun is NOTHING)


def mentioned_states(chain: Chain) -> list[Mention]:
    """Those of the words nearest to the value that mention any."""
    for words in (*own_words(chain), chain.shared_label, chain.context):
        if found := [piece for piece in words if isinstance(piece, Mention) and piece.state]:
            return found
    return []


def own_words(chain: Chain) -> list[list[Piece]]:
    """Words between two values belong to the first in "0.3 rain, 0.7 sun", and to the second in "rain 0.3, sun 0.7"."""
    if _last(chain.before).is_sign(":") and is_word(at(chain.after, 0), "before-its-case"):
        return [chain.after, chain.before]  # "it is Mary's column: 0.7 for an alarm"
    if (
        is_word(at(chain.before, 0), "before-its-case")
        and is_word(at(chain.after, 0), "before-its-case")
        and len(chain.before) < chain.place
    ):
        return [chain.after]  # "0.7 for an alarm and 0.01 for none"
    if _values_come_first(chain):
        is_first = len(chain.before) == chain.place
        return [chain.after, chain.before] if is_first else [chain.after]
    is_last = not chain.after or chain.after[-1] is chain.clause.pieces[-1]
    return [chain.before, chain.after] if is_last else [chain.before]


def _values_come_first(chain: Chain) -> bool:
    """Whether its clause comes to mathematics before any word that could say what that is about."""
    if at(chain.after, 0).has("quantity") and is_word(at(chain.after, 1), "opens-an-event", "it"):
        return True  # "a 70% chance of sun and a 30% chance of rain"
    for piece in chain.clause.pieces:
        if says_little(piece) or piece.has("quantity"):
            continue
        return not isinstance(piece, Word | Mention)
    return bool(chain.clause.pieces)


def objection_to(chain: Chain) -> Text | None:
    """Why a value, though it stands as the answer, is not plainly asserted."""
    hedges = [piece for piece in chain.context if piece.has("hedge")]
    follows_its_cases = chain.clause.role == "conclusion" and all(is_word(each, "before-two-cases") for each in hedges)
    if chain.clause.polarity != "asserted" or (hedges and not follows_its_cases):
        return say("is-hedged")
    before = _telling(chain.before)
    after = _telling(list(itertools.takewhile(lambda piece: not _opens_the_other_case(piece, chain), chain.after)))
    is_denied_before = any_has(_since_and(chain.before), "negation") and not _denies_an_event(chain.before)
    is_denied_after = any_has(after[:_REACH_OF_A_LATER_DENIAL], "negation")
    is_denied_above = not before and _denies_the_answer(chain.context[-_REACH_OF_A_HEADING:])
    if is_denied_before or is_denied_after or is_denied_above:
        return say("is-denied")
    if chain.is_a_fragment and any(piece.is_sign(FRACTION, "√") for piece in chain.before):
        return say("not-all-read")
    if _last(before).has("modifier") or at(after, 0).has("modifier"):
        return say("is-modified")
    return None


def first_objection(chains: Iterable[Chain]) -> Text | None:
    """For an answer that is spread over several chains."""
    for chain in chains:
        objection = say("is-denied") if chain.is_denied else objection_to(chain)
        if objection:
            return objection
    return None


def _denies_the_answer(heading: list[Piece]) -> bool:
    """As "not the answer:" does."""
    return any_has(heading, "negation") and any_has(heading, "answer", "truth")


def _since_and(words: list[Piece]) -> list[Piece]:
    """In "it is not rare and the answer is 0.3", the "not" does not reach the value."""
    joints = [place for place, piece in enumerate(words) if piece.has("conjunction") or piece.is_sign(":")]
    if not joints:
        return words
    last_part = words[joints[-1] :]
    denies_a_thing = last_part[0].is_sign(":") and is_word(_last_denial(words), "denial-of-a-thing")
    denies_a_change = last_part[0].is_sign(":") and any(is_word(piece, "changing") for piece in words)
    is_a_new_clause = any_has(last_part, "answer", "quantity", "outcome") or denies_a_thing or denies_a_change
    return last_part if is_a_new_clause else words


def _opens_the_other_case(piece: Piece, chain: Chain) -> bool:
    """As "and" does in "0.2 and does not with probability 0.8"."""
    is_before_another_value = chain.after[-1] is not chain.clause.pieces[-1]
    return piece.has("conjunction") and is_before_another_value and any_has(chain.after, "quantity")


def _last_denial(words: list[Piece]) -> Piece:
    return _last([piece for piece in words if piece.has("negation")])


def _denies_an_event(words: list[Piece]) -> bool:
    """As "and does not with probability 0.8" does. The value stands."""
    last_denial = max(place for place, piece in enumerate(words) if piece.has("negation"))
    rest = words[last_denial + 1 :]
    has_a_chance = any(is_word(a, "before-a-chance") and b.has("quantity") for a, b in itertools.pairwise(rest))
    return has_a_chance and not any_has(words[:last_denial], "answer", "quantity")
