"""Reading the terms that speak of a distribution: probabilities, expectations, variances and entropies."""

import re
from abc import abstractmethod
from collections.abc import Collection
from typing import Literal

from symbpgm.notation import tree
from symbpgm.notation.comparisons import ComparisonReader
from symbpgm.notation.events import conjuncts
from symbpgm.notation.scanner import BRACKETS
from symbpgm.notation.tree import Node, Var
from symbpgm.support.wording import say

STATISTICS = {"variance": "variance", "Var": "variance", "var": "variance", "entropy": "entropy", "H": "entropy"}
STATISTICS |= dict.fromkeys(("covariance", "Cov", "cov"), "covariance")
STATISTICS |= dict.fromkeys(("mutual_information", "I", "MI"), "mutual_information")
INTERVENTION = re.compile(r"[Dd](?<!\w.)o ?\(")


class TermReader(ComparisonReader):
    values: Collection[str] = ()
    """The variables that may stand for numbers."""
    reads_interventions = False
    _inside_functions = 0
    """How deep it is in a function of the variables, as that of an expectation or a comparison is."""

    @abstractmethod
    def expression(self) -> Node: ...

    def probability(self, letter: Literal["P", "P̃", "Z"] = "P") -> tree.Probability:
        closing = BRACKETS[self.expect(*BRACKETS)]
        events = self.events()
        given = self.given() if letter == "P" and self.take("|") else ()
        self.expect(closing)
        return tree.Probability(events, given, letter)

    def expectation(self) -> tree.Expectation:
        closing = BRACKETS[self.expect(*BRACKETS)]
        return tree.Expectation(self.of_variables(), self._conditions(closing))

    def of_variables(self) -> Node:
        outside = self.values
        self.values = self.vocabulary.variables
        self._inside_functions += 1
        try:
            return self.expression()
        finally:
            self.values = outside
            self._inside_functions -= 1

    def _conditions(self, closing: str) -> tuple[Node, ...]:
        given = self.given() if self.take("|") else ()
        self.expect(closing)
        return given

    def given(self) -> tuple[Node, ...]:
        """What follows a bar. All its interventions are gathered into one, which comes first."""
        if not INTERVENTION.search(self.text, self.at):
            return self.events()
        done, seen = tree.done_and_seen(self.separated(self._done_or_seen))
        if repeated := [
            name for name in tree.mentioned(*done) if sum(tree.mentioned(each) == (name,) for each in done) > 1
        ]:
            self.fail(say("set-twice", variable=Var(repeated[0])))
        return (*([tree.Do(done)] if done else []), *conjuncts(list(seen)))

    def _done_or_seen(self) -> Node:
        start = self.skip()
        if not self.match(INTERVENTION):
            return self._disjunction()
        if not self.reads_interventions:
            self.fail(say("do-not-here"), start)
        settings = self.events()
        if not all(isinstance(each, Var | tree.Is) for each in settings):
            self.fail(say("do-sets-states"), start)
        self.expect(")")
        return tree.Do(settings)

    def statistic(self, name: str) -> tree.Statistic:
        closing = BRACKETS[self.expect(*BRACKETS)]
        if name == "variance":
            return tree.Variance(self.of_variables(), self._conditions(closing))
        if name == "covariance":
            first = self.of_variables()
            self.expect(",", ";")
            return tree.Covariance(first, self.of_variables(), self._conditions(closing))
        left = self._some_variables()
        if name == "entropy":
            return tree.Entropy(left, self._conditions(closing))
        if len(left) == 2 and not self.peek(";"):
            return tree.Information(left[:1], left[1:], self._conditions(closing))
        self.expect(";")
        return tree.Information(left, self._some_variables(), self._conditions(closing))

    def _some_variables(self) -> tuple[Var, ...]:
        return tuple(map(Var, self.names() or self.expected(say("a-variable"))))

    def _statistic_called(self, word: str) -> Node | None:
        """A letter such as H or I may also be a variable, which a bracket then multiplies."""
        if word not in STATISTICS:
            return None
        if self.vocabulary.variable(word):
            return self.attempt(lambda: self.statistic(STATISTICS[word]))
        return self.statistic(STATISTICS[word])
