"""Finding the assignment that a text gives as the most likely one."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from symbpgm.answers.best import Best, WrittenAssignment
from symbpgm.marking.found import Found
from symbpgm.marking.members.own_notation import find_in_own_notation
from symbpgm.marking.standing import values_of
from symbpgm.marking.work import Work
from symbpgm.marking.written_values import has_a_term, written_value
from symbpgm.notation import tree
from symbpgm.notation.events import find_state
from symbpgm.notation.names import Words
from symbpgm.questions.question import Question
from symbpgm.reading.clauses import Clause
from symbpgm.reading.cues import grammar_words, is_chinese
from symbpgm.reading.lists import has_alternatives, is_a_side_remark
from symbpgm.reading.pieces import Maths, Mention, Word, any_has, at, is_word
from symbpgm.reading.setting import Setting
from symbpgm.support.errors import TextError
from symbpgm.support.wording import Text, say

_MOST_EARLIER_CLAUSES = 60
_MOST_WORDS_OF_ALL = 4
_STATE_IN_FIGURES = re.compile(r"(?<![\w.=])[01](?!\w|\.\d)")


class _Candidate(NamedTuple):
    """A state for every wanted variable, with the clauses that give them."""

    states: dict[str, str]
    clauses: list[Clause]

    @property
    def reading(self) -> WrittenAssignment:
        return WrittenAssignment((self.states,))


def find_assignment(question: Question, answer: Best, clauses: Sequence[Clause], work: Work) -> Found:
    """The assignment that a text settles on, among all that it writes out."""
    found = _settled_on(question, answer, clauses, work)
    if len(found.answers) == 1 and len(found.answers[0].options) == 1:
        (states,) = found.answers[0].options
        sentences = {clause.sentence for clause in found.clauses}
        around = [clause for clause in clauses if clause.is_live and clause.sentence in sentences]
        if any(_says_otherwise(clause, states, work.setting) for clause in around):
            found.doubt = say("two-answers")
        later = (clause for clause in clauses if clause.is_live and clause.sentence > max(sentences))
        observed = {each.variable: each.state for each in work.setting.evidence if not work.setting.has_times}
        if any(_gives_the_best_another_state(clause, observed | states) for clause in later):
            found.doubt = say("two-answers")
    return found


def _gives_the_best_another_state(clause: Clause, states: Mapping[str, str]) -> bool:
    """As "but the MPE has the sprinkler on" does."""
    is_of_the_best = clause.has("best", "answer") and not clause.has(
        "runner-up", "negation", "supposition", "marginally"
    )
    named = (piece for piece in clause.pieces if isinstance(piece, Mention) and piece.state)
    only_gives_states = all(isinstance(piece, Mention) for piece in clause.words) and clause.role == "plain"
    return (is_of_the_best or only_gives_states) and any(
        states.get(each.variable, each.state) != each.state for each in named
    )


def _says_otherwise(clause: Clause, states: Mapping[str, str], setting: Setting) -> bool:
    """As "rain on all days" does of a path that changes, and "(easy, high) / (easy, low)" of any one pair."""
    named = [piece for piece in clause.pieces if isinstance(piece, Mention) and piece.state]
    is_of_all_times = setting.has_times and clause.has("every") and any(each.is_worded for each in named)
    has_exceptions = clause.has("except", "addition", "different") or any(
        is_word(each, "the-rest") for each in clause.pieces
    )
    if is_of_all_times and not has_exceptions and not clause.has("time") and len(set(states.values())) > 1:
        return True
    is_named_again = len({each.variable for each in named}) < len(named) and not setting.has_times
    return is_named_again and any(piece.is_sign("/") for piece in clause.pieces)


def _settled_on(question: Question, answer: Best, clauses: Sequence[Clause], work: Work) -> Found:
    """It is looked for as states of named variables, then in the question's own notation, and last inside a
    probability that is called the largest.
    """
    wanted = {name: work.model.variables[name] for name in answer.assignments[0]}
    live = [
        clause
        for clause in _without_runners_up(clauses, work.setting)
        if clause.is_live and not is_a_side_remark(clause)
    ]
    with_values = {each.chain.clause for each in work.checked if values_of(each) and len(each.chain.sides) > 1}
    candidates, is_conflicting = _candidates(live, wanted, with_values)
    if is_conflicting and (conclusion := _from_the_conclusion_on(live)):
        concluded, is_still_conflicting = _candidates(conclusion, wanted, with_values)
        if concluded:
            candidates, is_conflicting = concluded, is_still_conflicting
    in_notation = find_in_own_notation(question, _without_runners_up(clauses, work.setting), work.setting)
    if not candidates and any(in_notation.answers):  # "none" is no assignment
        in_notation.doubt = None
        if len(in_notation.other_readings) == 1:
            in_notation.unsure = None
        if len(in_notation.answers) == 1 and not in_notation.answers[0].probability:
            _add_its_probability(in_notation, in_notation.answers[0], in_notation.clauses[-1:], work)
        return in_notation
    if not candidates:
        return _by_its_probability(work, list(wanted)) or _name_what_is_missing(live, wanted)

    announced = [each for each in candidates if any(map(_announces, each.clauses))]
    chosen = _chosen(candidates, announced, with_values)
    own = [clause for each in chosen for clause in each.clauses]
    found = Found([each.reading for each in chosen], line=own[-1].segment.line, clauses=own)
    if announced:
        found.other_readings = [each.reading for each in announced]  # the last may be the "second best"
    else:
        found.other_readings = [each.reading for each in candidates] + in_notation.answers
    sentences = {clause.sentence for clause in own}
    around = [clause for clause in live if clause.sentence in sentences]
    found.objection = _objection(chosen, around, is_conflicting)
    if len(chosen) == 1:
        _add_its_probability(found, chosen[0].reading, around, work)
    if any(map(_is_loosely_worded, own)):
        found.unsure = say("no-answer-found")
    return found


def _from_the_conclusion_on(clauses: list[Clause]) -> list[Clause]:
    """Before it there may be a table of the rivals."""
    places = [
        place
        for place, clause in enumerate(clauses)
        if (_announces(clause) or clause.has("outcome")) and clause.has_claims
    ]
    last_line = next(place for place, clause in enumerate(clauses) if clause.segment is clauses[-1].segment)
    is_headed = any(piece.is_sign(":") for piece in clauses[last_line].pieces)
    start = max(places[-1:] + ([last_line] if is_headed else []), default=0)
    return clauses[start:] if clauses[start].segment is not clauses[0].segment else []


def _without_runners_up(clauses: Sequence[Clause], setting: Setting) -> list[Clause]:
    """The assignment after "ahead of" or "the runner-up" is not the answer."""
    neighbours = zip([None, *clauses], clauses, strict=False)
    ranked = (
        set() if setting.has_times else {clause for before, clause in neighbours if _is_next_in_rank(before, clause)}
    )
    return [clause for clause in clauses if not _names_a_runner_up(clause) and clause not in ranked]


def _is_next_in_rank(before: Clause | None, clause: Clause) -> bool:
    """As the second clause of "G=C, then G=B" is: it gives the same variables other states."""
    if before is None or before.sentence != clause.sentence or not is_word(clause.pieces[0], "next"):
        return False
    earlier, later = ([piece for piece in each.pieces if isinstance(piece, Mention)] for each in (before, clause))
    has_the_same_names = bool(later) and [each.variable for each in earlier] == [each.variable for each in later]
    return has_the_same_names


def _names_a_runner_up(clause: Clause) -> bool:
    opening = itertools.takewhile(lambda piece: not isinstance(piece, Mention), clause.pieces)
    is_headed_second = is_word(clause.pieces[0], "second") and at(clause.pieces, 1).is_sign(":")
    return is_headed_second or any_has(opening, "runner-up") or clause.pieces[-1].has("runner-up")


def _announces(clause: Clause) -> bool:
    """As "so", "answer" and "most likely" do."""
    return clause.role == "conclusion" or clause.has("answer", "best")


def _states_in(clause: Clause, wanted: Mapping[str, Words]) -> Iterator[tuple[str, str]]:
    pieces = clause.pieces
    for place, piece in enumerate(pieces):
        if not isinstance(piece, Mention) or piece.variable not in wanted:
            continue
        # In y1 = y2 = 0 the state comes at the end.
        state, end = piece.state, place
        while state is None and at(pieces, end + 1).is_sign("="):
            end += 2
            following = at(pieces, end)
            if not isinstance(following, Mention):
                break
            state = following.state if following.state in wanted[piece.variable] else None
        if state:
            yield piece.variable, state
    yield from _states_of_all(clause, wanted)


def _states_of_all(clause: Clause, wanted: Mapping[str, Words]) -> Iterator[tuple[str, str]]:
    """As in "all false" and "every pixel = 1", which name no variable."""
    words = clause.words
    is_of_both = len(wanted) == 2 and is_word(clause.pieces[0], "both")
    is_of_all = is_of_both or any(is_word(piece, "all") for piece in words)
    is_of_all &= bool(words) and not clause.has("negation", "except", "alternative")
    if not is_of_all or len(words) > _MOST_WORDS_OF_ALL or any(isinstance(piece, Mention) for piece in words):
        return
    last = words[-1].text.lstrip("= ")
    states = {name: find_state(last, wanted[name]) for name in wanted}
    if all(states.values()):
        yield from ((name, str(state)) for name, state in states.items())


def _candidates(
    clauses: Sequence[Clause], wanted: Mapping[str, Words], with_values: set[Clause]
) -> tuple[list[_Candidate], bool]:
    """Each whole assignment in the text, and whether a variable is given two states within one."""
    found: list[_Candidate] = []
    states: dict[str, str] = {}
    own: list[Clause] = []
    is_conflicting = False
    for clause in clauses:
        said = list(_states_in(clause, wanted))
        differs = any(states.get(name, state) != state for name, state in said)
        if said and (_announces(clause) or differs) and len(states) == len(wanted):
            states, own = {}, []
        for name, state in said:
            is_whole = len(states) == len(wanted)
            if is_whole and (states[name] != state or len(wanted) == 1):
                states, own = {}, []
            elif is_whole:
                found.pop()  # It is only repeated, and comes back below with this clause too.
            if states.get(name, state) != state and clause not in with_values:
                is_conflicting = True
            states[name] = state
            own = [*own[-_MOST_EARLIER_CLAUSES:], clause]
            if len(states) == len(wanted):
                found.append(_Candidate(states, own))
        # As in "(A=0, B=1), with B=0", where no second whole assignment follows.
        ends_in_a_part = bool(found) and found[-1].clauses[-1] is clause and len(states) < len(wanted)
        is_conflicting |= ends_in_a_part and not clause.has("comparison", "negation", "contrast")
    return found, is_conflicting


def _chosen(candidates: list[_Candidate], announced: list[_Candidate], with_values: set[Clause]) -> list[_Candidate]:
    """The last that is announced, or else those that stand without a number, as mere rivals in a comparison do not.

    Any that follows without a number is asserted too.
    """

    def has_a_number(clause: Clause) -> bool:
        return clause in with_values or any(isinstance(piece, Maths) for piece in clause.pieces)

    def without_numbers(some: list[_Candidate]) -> list[_Candidate]:
        return [each for each in some if not any(map(has_a_number, each.clauses))]

    chosen = announced[-1:] or without_numbers(candidates) or candidates
    later = candidates[candidates.index(chosen[-1]) + 1 :]
    return chosen + without_numbers(later)


def _is_loosely_worded(clause: Clause) -> bool:
    """Whether a variable is taken to be true just for being named, beside words that may give it another state."""
    has_a_bare_name = any(isinstance(piece, Mention) and piece.is_worded for piece in clause.pieces)
    has_an_unknown_word = any(isinstance(piece, Word) and not piece.cues for piece in clause.pieces)
    has_a_state_in_figures = _STATE_IN_FIGURES.search(clause.segment.text) is not None
    return has_a_bare_name and (has_an_unknown_word or has_a_state_in_figures)


def _objection(chosen: Sequence[_Candidate], around: Sequence[Clause], is_conflicting: bool) -> Text | None:
    """`around` are the clauses of their sentences. An "or" between two whole assignments may be a tie."""
    is_hedged = any(clause.polarity != "asserted" for clause in around)
    offers_a_choice = len(chosen) == 1 and any(map(has_alternatives, around))
    if is_hedged or offers_a_choice:
        return say("is-hedged")
    if is_conflicting:
        return say("two-answers")
    if any(_may_deny_two(clause) for each in chosen for clause in each.clauses):
        return say("may-be-misread")
    if any(clause.has("negation") for each in chosen for clause in each.clauses):
        return say("is-denied")
    return None


def _may_deny_two(clause: Clause) -> bool:
    """As 没有感冒和过敏 does, where the denial was read with the first name alone."""
    named = [piece for piece in clause.pieces if not piece.has("conjunction")]
    pairs = ((a, b) for a, b in itertools.pairwise(named) if isinstance(a, Mention) and isinstance(b, Mention))
    denials = grammar_words("before-what-is-absent")
    for first, second in pairs:
        is_denied = clause.segment.text[first.start : first.end].startswith(denials) and is_chinese(first.text)
        if is_denied and clause.segment.text[second.start : second.end] == second.variable:
            return True
    return False


def _add_its_probability(found: Found, assignment: WrittenAssignment, around: Sequence[Clause], work: Work) -> None:
    """A single number beside a single assignment is taken for its probability, unless it is a whole number."""
    clauses = set(around)
    with contextlib.suppress(TextError):
        nearby = [each for each in work.checked if each.chain.clause in clauses and values_of(each)]
        bare = [each for each in nearby if not has_a_term(each) and not each.reading.is_vector]
        numbers = [written_value(each, work.setting) for each in bare]
        fractions = [number for number in numbers if not number.value.is_Integer]
        if len(fractions) == 1:
            its_words = bare[numbers.index(fractions[0])].chain.before
            is_conditional = any(is_word(each, "said-of-a-conditional") for each in its_words)
            found.answers = [WrittenAssignment(assignment.options, fractions[0], is_conditional)]
            found.other_readings = [] if is_conditional else [*found.other_readings, assignment]


def _by_its_probability(work: Work, wanted: Sequence[str]) -> Found | None:
    """As in "the largest is P(c, ¬s, r, w) = 0.324"."""
    for checked in reversed(work.checked):
        head = checked.reading.formulas[0]
        states = tree.states_of(head.events) if isinstance(head, tree.Probability) else {}
        clause = checked.chain.clause
        is_called_best = clause.polarity == "asserted" and clause.has("answer", "best") and not clause.has("negation")
        if is_called_best and states.keys() >= set(wanted):
            assignment = WrittenAssignment(({name: states[name] for name in wanted},))
            return Found([assignment], line=checked.chain.line, clauses=[clause])
    return None


def _name_what_is_missing(clauses: Sequence[Clause], wanted: Mapping[str, Words]) -> Found:
    """No answer, but an objection where the text gives states to only some of the variables."""
    named = {name for clause in clauses for name, _ in _states_in(clause, wanted)}
    missing = [name for name in wanted if name not in named]
    if named and missing:
        return Found(objection=say("missing-entry", entry=tree.Var(missing[0])))
    return Found()
