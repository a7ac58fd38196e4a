"""Reading observations of a plate, as in `x=(1, 0, 1)`, and writing the plate out where nothing shorter will do."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction

from symbpgm.inference.bayes.likelihood import NoClosedForm
from symbpgm.learning.data import Data
from symbpgm.model.model import Model
from symbpgm.model.observations import Observations, copy_of, require_few_copies, require_in_support, stem_of, unrolled
from symbpgm.notation import tree
from symbpgm.notation.names import Index
from symbpgm.notation.parser import Parser
from symbpgm.notation.scanner import BRACKETS
from symbpgm.notation.tree import Node, Var
from symbpgm.questions.algebra.terms import question_for
from symbpgm.questions.question import Question, Setup
from symbpgm.support.errors import SymbpgmError, listed

_MOST_SHOWN = 60


@dataclass(frozen=True)
class Column(Node):
    """The observations of one variable of a plate. With no values, they are symbols or stand in the data."""

    variable: str
    values: tuple[str, ...] = ()
    is_one_copy: bool = False
    """Whether it was called x_i, and not x."""


class PlateParser(Parser):
    def __init__(self, source: str, model: Model) -> None:
        super().__init__(source, model.vocabulary)
        members = [name for name in model.variables if model.plate_of(name)]
        stems = {stem_of(name, model) + ending: name for name in members for ending in ("", "_new")}
        self._members = {stem: name for stem, name in stems.items() if stem not in model.variables}
        self._members |= {name: name for name in members}
        self._words = Index(self._members)

    def _named(self, word: str) -> Node | None:
        """In a comparison or a function, x is one observation."""
        member = self._words.find(word)
        is_free = member and self.values and not self.vocabulary.parameter_index.find(word)
        return Var(self._members[member]) if member and is_free else super()._named(word)

    def _disjunction(self) -> Node:
        start = self.skip()
        word = self._words.find(self.word() or "")
        if word is None or not self.peek("=", ",", "|", ";", ")", "]"):
            self.at = start
            return super()._disjunction()
        name = self._members[word]
        if not self.take("="):
            return Column(name, is_one_copy=word == name)
        opening = self.take(*BRACKETS)
        values = self.separated(lambda: self.state(name)) if opening else [self.state(name)]
        if opening:
            self.expect(BRACKETS[opening])
        return Column(name, tuple(values), is_one_copy=not opening)


@contextmanager
def reading_plates(parser: Parser, model: Model) -> Iterator[PlateParser]:
    """A parser that goes on from where the other one stands, and then hands the place back."""
    own = PlateParser(parser.source, model)
    own.at = parser.at
    yield own
    parser.at = own.at


def are_plain(events: Sequence[Node]) -> bool:
    return all(isinstance(event, Column | tree.Is) for event in events)


def observations(setup: Setup, events: Sequence[Node]) -> Observations:
    """From the events that give values, and from the data."""
    model = setup.model
    columns = [event for event in events if isinstance(event, Column)]
    fixed = tree.states_of(events)
    names = [*(column.variable for column in columns), *(each.variable for each in events if isinstance(each, tree.Is))]
    if len(set(names)) < len(names):
        raise SymbpgmError(f"{Counter(names).most_common(1)[0][0]} is observed twice. Give its values in one list.")
    if len({model.plate_of(column.variable) for column in columns}) > 1:
        raise SymbpgmError("the observations must lie in one plate.")
    seen = _typed(model, columns) if setup.data is None else _in_data(model, columns, setup.data)
    seen = replace(seen, fixed=fixed)
    declared = model.plates.get(seen.index, "")
    is_one_copy = bool(columns) and all(column.is_one_copy for column in columns) and setup.data is None
    if seen.repeated and declared.isdigit() and seen.size != int(declared) and not is_one_copy:
        raise SymbpgmError(f"the plate {seen.index} has {declared} observations, and {seen.size} are given.")
    require_in_support(seen)
    return seen


def _typed(model: Model, columns: Sequence[Column]) -> Observations:
    names = tuple(column.variable for column in columns)
    if len({len(column.values) for column in columns}) > 1:
        raise SymbpgmError(f"{listed(stem_of(name, model) for name in names)} must have equally many values.")
    rows = tuple(zip(*(column.values for column in columns), strict=True))
    counts: dict[tuple[str | None, ...], Fraction] = {row: Fraction(n) for row, n in Counter(rows).items()}
    return Observations(model, {}, names, counts or None, rows)


def _in_data(model: Model, columns: Sequence[Column], data: Data) -> Observations:
    if any(column.values for column in columns):
        raise SymbpgmError("give the observations in the question or with --data, and not in both.")
    present = [name for place, name in enumerate(data.variables) if any(row[place] is not None for row in data.counts)]
    names = tuple(column.variable for column in columns) or tuple(present)
    if absent := [name for name in names if name not in present]:
        raise SymbpgmError(f"the data have no values of {listed(absent)}.")
    if outside := [name for name in names if model.plates and not model.plate_of(name)]:
        raise SymbpgmError(f"{listed(outside)} lies outside the plate, so give its one value in the question.")
    counts = data.tally(names)
    counts.pop((None,) * len(names), None)
    return Observations(model, {}, names, counts)


def short_names(seen: Observations) -> tuple[Node, ...]:
    """The evidence, with x for all of its observations."""
    stems = (Var(stem_of(name, seen.model)) for name in seen.repeated)
    return (*tree.events_of(seen.fixed), *stems)


def with_values(seen: Observations) -> tuple[Node, ...]:
    """The evidence as it was typed."""
    if not 0 < len(seen.in_order) <= _MOST_SHOWN:
        return short_names(seen)
    columns = zip(seen.repeated, zip(*seen.in_order, strict=True), strict=True)
    lists = (
        tree.Row((Var(stem_of(name, seen.model)), "=", "(", tree.joined(map(tree.State, values)), ")"))
        for name, values in columns
    )
    return (*tree.events_of(seen.fixed), *lists)


def columns_of(seen: Observations) -> list[Column]:
    if seen.counts is None and seen.repeated:
        raise NoClosedForm("outside the conjugate families, the observations must be given")
    if any(count.denominator != 1 or None in row for row, count in (seen.counts or {}).items()):
        raise NoClosedForm("outside the conjugate families, the data must be complete, with whole counts")
    require_few_copies(int(seen.size) if seen.repeated else 0)
    rows = seen.in_order or [row for row, count in (seen.counts or {}).items() for _ in range(int(count))]
    return [Column(name, values) for name, values in zip(seen.repeated, zip(*rows, strict=True), strict=True)]


def written_out(setup: Setup, term: Node, has_a_new_copy: bool = False) -> Question:
    """The ordinary question about the network with x1, x2, … in it.

    The term is a probability, an expectation or a variance. A new copy is one more, for the variables before its bar.
    """
    assert isinstance(term, tree.Probability | tree.Expectation | tree.Variance)
    model = setup.model
    if not model.plates:
        return question_for(term, setup)
    seen = observations(setup, term.given)
    given = [*(each for each in term.given if not isinstance(each, Column)), *columns_of(seen)]
    size = int(seen.size) if seen.repeated else 0
    first = size + 1 if has_a_new_copy else 1

    def copies(event: Node, first: int, count: int) -> list[Node]:
        if not isinstance(event, Column):
            return [_of_one_copy(event, first, model, is_clear=has_a_new_copy or size <= 1)]
        names = [copy_of(event.variable, first + step, model) for step in range(len(event.values) or count)]
        return list(map(tree.Is, names, event.values)) if event.values else list(map(Var, names))

    evidence = tuple(each for event in given for each in copies(event, 1, size))
    if isinstance(term, tree.Probability):
        count = 1 if has_a_new_copy else max(size, 1)
        asked = [copies(event, first, count) for event in term.events]
        ordinary: Node = tree.Probability(tuple(each for events in asked for each in events), evidence)
        needed = first - 1 + max(map(len, asked))
    else:
        ordinary, needed = replace(term, body=copies(term.body, first, 1)[0], given=evidence), first
    return question_for(ordinary, Setup(unrolled(model, max(size, needed)), setup.strategy))


def _of_one_copy(node: Node, count: int, model: Model, is_clear: bool) -> Node:
    """With x1 for x_i."""
    if not isinstance(node, Var | tree.NumberOf | tree.Is):
        return tree.mapped(node, lambda child: _of_one_copy(child, count, model, is_clear))
    (name,) = tree.mentioned(node)
    if model.plate_of(name) and not is_clear:
        raise SymbpgmError(f"it is not clear which observation {name} is. For a new one, ask predictive(...).")
    copy = copy_of(name, count, model)
    return Var(copy) if isinstance(node, Var) else replace(node, variable=copy)
