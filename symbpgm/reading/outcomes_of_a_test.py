"""A formula that is said again in the words of a diagnostic test, as in "…, true positives over all positives"."""

import re

from symbpgm.model.model import Model
from symbpgm.notation.names import quoted, true_and_false
from symbpgm.reading.cues import grammar_words

_OUTCOME = r"(true|false|all) (pos|neg)(?:i|a)tives"
_RESTATEMENT = re.compile(rf"(?<=[)\]}}\w])(\$?),? (?:i\.e\. |that is )?{_OUTCOME} (over|plus) {_OUTCOME}(?=\.?$)")
_SIGNS = {"over": "/", "plus": "+"}


def with_outcomes_as_terms(source: str, model: Model) -> str:
    """As one more side of the equation, which is then checked like any other.

    >>> import symbpgm
    >>> with_outcomes_as_terms("(1 - p) c, true negatives over all negatives", symbpgm.load("diagnostic-test"))
    '(1 - p) c = P("D"="no", "T"="neg") / P("T"="neg")'
    """
    if len(model.variables) != 2 or len(model.edges) != 1 or not model.directed:
        return source
    ((condition, test),) = model.edges
    truth = true_and_false(model.variables[condition])
    stems = (*grammar_words("stem-of-positive"), *grammar_words("stem-of-negative"))
    results = {stem: state for stem in stems for state in model.variables[test] if state.lower().startswith(stem)}
    if not truth or len(results) != 2:
        return source

    def term(kind: str, result: str) -> str:
        shown = f"{quoted(test)}={quoted(results[result])}"
        is_present = (kind == "true") == (result == stems[0])
        state = truth[0] if is_present else truth[1]
        return f"P({shown})" if kind == "all" else f"P({quoted(condition)}={quoted(state)}, {shown})"

    def as_a_side(found: re.Match[str]) -> str:
        return f"{found[1]} = {term(found[2], found[3])} {_SIGNS[found[4]]} {term(found[5], found[6])}"

    return _RESTATEMENT.sub(as_a_side, source)
