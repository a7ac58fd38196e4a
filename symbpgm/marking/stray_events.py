"""Events such as G=B that stand beside a right answer and that no equation checks. Each needs a part in the question."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from symbpgm.marking.accounting.stated import asserted_in
from symbpgm.marking.checked import Checked
from symbpgm.marking.standing import last_value, values_of
from symbpgm.marking.texts import ReadText
from symbpgm.notation import tree
from symbpgm.notation.names import true_and_false
from symbpgm.notation.tree import Is, Probability
from symbpgm.reading.clauses import Clause
from symbpgm.reading.pieces import Mention, Piece, says_little


def has_a_stray_event(clauses: Sequence[Clause], text: ReadText) -> bool:
    """`clauses` are those that do not say that they are about another case."""
    return (
        _has_other_evidence(clauses, text)
        or any(_tells_of_other_evidence(clause, text) for clause in clauses)
        or _fixes_a_hidden_variable(clauses, text)
        or _breaks_off_a_table(text)
        or _labels_two_values_alike(text)
    )


def _has_other_evidence(clauses: Sequence[Clause], text: ReadText) -> bool:
    """A table of the work may run over the states of an observed variable, if it has more than one of them."""
    loose = [event for clause in clauses for event in _loose_events(clause, text)]
    labels = {event for clause in clauses if _is_a_row_of_work(clause, text) for event in _events_in(clause.pieces)}
    states_labelled = Counter(label.variable for label in labels)
    lone_labels = [label for label in labels if states_labelled[label.variable] == 1]
    return any(_denies_the_evidence(event, text) for event in (*loose, *lone_labels))


def _fixes_a_hidden_variable(clauses: Sequence[Clause], text: ReadText) -> bool:
    """One state of it is a claim that it is in that state. Several are the cases of a sum."""
    written = _states_written(text)
    plain = (clause for clause in clauses if not _gives_a_probability(clause, text))
    named = {event.variable for clause in plain for event in _events_in(clause.pieces)}
    return any(len(written[name]) == 1 and _is_left_open(name, text) for name in named)


def _given_states(text: ReadText) -> dict[str, str]:
    setting = text.work.setting
    if isinstance(setting.subject, Probability) and setting.subject.letter != "P":
        return dict(setting.stated)  # as in Z(A=1)
    return {**text.question.supposed_states, **tree.states_of(setting.evidence)}


def _denies_the_evidence(event: Is, text: ReadText) -> bool:
    """As "with G=B" and "dividing by P(G=B)" do, where G=A is given."""
    return _given_states(text).get(event.variable, event.state) != event.state


def _tells_of_other_evidence(clause: Clause, text: ReadText) -> bool:
    """As "the dry grass" does, where it is wet. "The alarm" only names its variable, and in a chain a word may be of any day."""
    setting = text.work.setting
    worded = (piece for piece in clause.pieces if isinstance(piece, Mention) and piece.is_worded and piece.state)
    for mention in worded if not setting.has_times else ():
        true, _ = true_and_false(setting.model.variables[mention.variable]) or (None, None)
        if mention.state != true and _denies_the_evidence(Is(mention.variable, str(mention.state)), text):
            return True
    return False


def _is_left_open(variable: str, text: ReadText) -> bool:
    """Whether the question sums over it."""
    setting = text.work.setting
    is_about_states = bool(setting.asked) or isinstance(setting.subject, Probability)
    is_in_the_question = variable in (*setting.asked, *setting.open_conditions, *_given_states(text))
    return is_about_states and not is_in_the_question and bool(setting.model.variables[variable])


def _breaks_off_a_table(text: ReadText) -> bool:
    """As "A=f: 0.85, M=t: 0.15" does, where A is asked about and M is observed."""
    setting = text.work.setting
    if len(setting.asked) != 1:
        return False
    (asked,) = setting.asked
    labels = [_sole_label(checked) for checked in text.work.checked if checked.entries]
    rows = Counter(label for label in labels if label and label.variable == asked)
    fewest = min((rows[Is(asked, state)] for state in setting.model.variables[asked]), default=0)
    neighbours = (pair for one, other in itertools.pairwise(labels) for pair in ((one, other), (other, one)))
    return any(row and other and other.variable in setting.stated and rows[row] > fewest for row, other in neighbours)


def _labels_two_values_alike(text: ReadText) -> bool:
    """As "R=f: 0.792, R=f: 0.18" does. One of the two is of another state."""
    single = (each for each in asserted_in(text.work) if values_of(each) and not each.reading.is_vector)
    rows = (each for each in single if not each.chain.clause.segment.is_from_table)  # whose columns tell them apart
    for one, other in itertools.pairwise(rows):
        has_the_same_label = _sole_label(one) is not None and _sole_label(one) == _sole_label(other)
        is_the_same_name = one.names == other.names
        is_alike = has_the_same_label and is_the_same_name and len(one.chain.sides) == len(other.chain.sides)
        if is_alike and text.work.links.equal(last_value(one), last_value(other)) == "false":
            return True
    return False


def _sole_label(checked: Checked) -> Is | None:
    """The event of "B=1: 500" and of "score(B=1) = 500"."""
    if isinstance(name := checked.head, tree.Apply) and name in checked.names and len(name.arguments) == 1:
        return next((each for each in name.arguments if isinstance(each, Is)), None)
    label = [piece for piece in checked.chain.before if not says_little(piece)]
    return next(_events_in(label), None) if len(label) == 1 else None


def _is_a_row_of_work(clause: Clause, text: ReadText) -> bool:
    return any(checked.entries for checked in text.chains_of(clause)) and not text.is_of_the_answer(clause)


def _gives_a_probability(clause: Clause, text: ReadText) -> bool:
    """As "H=1 has probability 0.6" does, on the way to the answer."""
    return _is_a_row_of_work(clause, text) and clause.has("quantity", "prior")


def _loose_events(clause: Clause, text: ReadText) -> Iterator[Is]:
    """An equation has been checked as it stands, unless it holds only up to a constant."""
    for checked in text.chains_of(clause):
        holds_at_any_value = checked.is_scaled and not checked.reading.is_vector
        if checked.is_lone or holds_at_any_value:
            yield from _events_of_the_formulas(checked)
    if not _is_a_row_of_work(clause, text):
        yield from _events_in(clause.pieces)


def _events_in(pieces: Sequence[Piece]) -> Iterator[Is]:
    """Those that are written with their sign. Everyday words may be loosely meant."""
    for piece in pieces:
        if isinstance(piece, Mention) and piece.state and "=" in piece.text:
            yield Is(piece.variable, piece.state)


def _events_of_the_formulas(checked: Checked) -> Iterator[Is]:
    return (part for side in checked.chain.sides for part in side.formula.walk() if isinstance(part, Is))


def _states_written(text: ReadText) -> dict[str, set[str]]:
    """Those of each variable, in words or in formulas, anywhere in the text."""
    states: dict[str, set[str]] = {name: set() for name in text.work.model.variables}
    for piece in (piece for clause in text.clauses for piece in clause.pieces):
        if isinstance(piece, Mention) and piece.state:
            states[piece.variable].add(piece.state)
    for event in (event for checked in text.work.checked for event in _events_of_the_formulas(checked)):
        states.setdefault(event.variable, set()).add(event.state)
    return states
