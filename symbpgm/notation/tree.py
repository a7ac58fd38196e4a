"""The formula tree. It is immutable, and never simplifies or reorders: a step stays as it was written."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from sympy import Expr

from symbpgm.exact.numbers import scaled
from symbpgm.notation.plates import Plate, PlateOperator

Operator = Literal["sum", "max", "integral"]
Letter = Literal["P", "P̃", "Z"]
ConstantName = Literal["e", "pi", "oo"]


@dataclass(frozen=True)
class Node:
    def children(self) -> Iterator["Node"]:
        for name in self.__dataclass_fields__:
            value = getattr(self, name)
            for item in value if isinstance(value, tuple) else (value,):
                if isinstance(item, Node):
                    yield item

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children():
            yield from child.walk()


@dataclass(frozen=True)
class Number(Node):
    """An unsigned decimal or percentage, kept as text because the digits shown matter."""

    text: str

    @cached_property
    def scaled(self) -> tuple[int, int]:
        """(n, k), where the value is n / 10^k and k is the place of the last digit shown."""
        mantissa, _, exponent = self.text.removesuffix("%").lower().partition("e")
        parts = scaled(mantissa)
        assert parts is not None
        count, places = parts
        places -= int(exponent or 0)
        if self.text.endswith("%"):
            places += 2
        return count, places

    @cached_property
    def value(self) -> Fraction:
        count, places = self.scaled
        return count / Fraction(10) ** places


class CutOff(Number):
    """0.666..., whose digits go on."""


@dataclass(frozen=True)
class Parameter(Node):
    name: str


@dataclass(frozen=True)
class Constant(Node):
    name: ConstantName


@dataclass(frozen=True)
class Var(Node):
    """A variable, standing for each of its states in turn. Primes tell two copies of one variable apart."""

    name: str
    primes: int = 0
    lower: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class State(Node):
    text: str


@dataclass(frozen=True)
class Is(Node):
    variable: str
    state: str


@dataclass(frozen=True)
class Not(Node):
    event: Node


@dataclass(frozen=True)
class Or(Node):
    events: tuple[Node, ...]


@dataclass(frozen=True)
class Xor(Node):
    """An odd number of the events hold."""

    events: tuple[Node, ...]


@dataclass(frozen=True)
class And(Node):
    events: tuple[Node, ...]


@dataclass(frozen=True)
class Do(Node):
    """An intervention, which stands after the bar. It sets each of its variables, to a state or to each state in turn."""

    settings: tuple[Node, ...]


@dataclass(frozen=True)
class NumberOf(Node):
    """The number that a variable takes, inside a comparison. Unlike a bare variable, it stands for no state in turn."""

    variable: str


@dataclass(frozen=True)
class Compare(Node):
    """An event such as 1 < x + y ≤ 2. Each sign stands between two of the sides."""

    sides: tuple[Node, ...]
    signs: tuple[str, ...]


@dataclass(frozen=True)
class Indicator(Node):
    """1 where the event holds, and 0 where it does not."""

    event: Node


@dataclass(frozen=True)
class Probability(Node):
    """`P`, the unnormalized `P̃`, or the partition function `Z`, which events may restrict."""

    events: tuple[Node, ...]
    given: tuple[Node, ...] = ()
    letter: Letter = "P"


@dataclass(frozen=True)
class Expectation(Node):
    body: Node
    given: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Statistic(Node):
    """One number that describes a distribution."""


@dataclass(frozen=True)
class Variance(Statistic):
    body: Node
    given: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Covariance(Statistic):
    first: Node
    second: Node
    given: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Entropy(Statistic):
    """In nats. It is averaged over the states of each bare variable after the bar."""

    variables: tuple[Var, ...]
    given: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Information(Statistic):
    """The mutual information, in nats."""

    left: tuple[Var, ...]
    right: tuple[Var, ...]
    given: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Apply(Node):
    """A named factor at some arguments. It is one of the model's, or one that an earlier line defined."""

    name: str
    arguments: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Call(Node):
    function: str
    argument: Node


@dataclass(frozen=True)
class Extreme(Node):
    """max(a, b) or min(a, b)."""

    function: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Add(Node):
    terms: tuple[Node, ...]


@dataclass(frozen=True)
class Negative(Node):
    term: Node


@dataclass(frozen=True)
class Product(Node):
    factors: tuple[Node, ...]
    dotted: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Quotient(Node):
    numerator: Node
    denominator: Node


@dataclass(frozen=True)
class Power(Node):
    base: Node
    exponent: Node


@dataclass(frozen=True)
class Sum(Node):
    """A sum, maximum or integral over the states of some variables."""

    variables: tuple[Var, ...]
    body: Node
    operator: Operator = "sum"


@dataclass(frozen=True)
class OverPlate(Node):
    """Σ_i or Π_i, over the observations of a plate. Its variables stand in the body as parameters."""

    operator: PlateOperator
    plate: Plate
    body: Node


@dataclass(frozen=True)
class Matrix(Node):
    """Row by row. A vector has one column."""

    entries: tuple[Node, ...]
    columns: int = 1

    @property
    def rows(self) -> list[tuple[Node, ...]]:
        return [self.entries[start : start + self.columns] for start in range(0, len(self.entries), self.columns)]


@dataclass(frozen=True)
class Exact(Node):
    """A sympy value that has no other form here, such as a special function of two arguments."""

    value: Expr


@dataclass(frozen=True)
class Derivative(Node):
    parameter: str
    body: Node


@dataclass(frozen=True)
class Row(Node):
    """Notation that has no value, such as a trail or a set. Its strings are signs: "→", "{", "⊥"."""

    parts: tuple[Node | str, ...]


ZERO, ONE = Number("0"), Number("1")
Z = Probability((), (), "Z")


def product(factors: Iterable[Node], dotted: bool = False) -> Node:
    factors = tuple(factors)
    if len(factors) > 1:
        return Product(factors, dotted)
    return factors[0] if factors else ONE


def add(terms: Iterable[Node]) -> Node:
    terms = tuple(terms)
    if len(terms) > 1:
        return Add(terms)
    return terms[0] if terms else ZERO


def summed(variables: Iterable[Var], body: Node, operator: Operator = "sum") -> Node:
    variables = tuple(variables)
    return Sum(variables, body, operator) if variables else body


def minus(left: Node, right: Node) -> Node:
    return Add((left, Negative(right)))


def log(argument: Node) -> Node:
    return Call("log", argument)


def joined(items: Iterable[Node], sign: str = ",") -> Row:
    parts: list[Node | str] = []
    for item in items:
        if parts:
            parts.append(sign)
        parts.append(item)
    return Row(tuple(parts))


def braced(names: Iterable[str]) -> Row:
    inside = joined(map(Var, names)).parts
    return Row(("{", *inside, "}") if inside else ("∅",))


def free_variables(node: Node) -> tuple[Var, ...]:
    """The bare variables that no sum binds, in order of appearance."""
    if isinstance(node, Var):
        return (node,)
    if isinstance(node, Indicator):
        return tuple(map(Var, mentioned(node)))
    if isinstance(node, Expectation | Variance | Covariance):
        return free_variables(Row(node.given))
    if isinstance(node, Statistic):
        return ()
    found = dict.fromkeys(variable for child in node.children() for variable in free_variables(child))
    bound = node.variables if isinstance(node, Sum) else ()
    return tuple(variable for variable in found if variable not in bound)


def is_a_term(node: Node) -> bool:
    """Whether it takes the model to give it a value: a probability, a factor, an expectation or a statistic."""
    return isinstance(node, Probability | Apply | Expectation | Statistic)


def is_arithmetic(node: Node) -> bool:
    """Whether the formula is made of numbers and parameters alone."""
    kinds = (Probability, Apply, Expectation, Statistic, Sum, Var, Indicator)
    return not any(isinstance(part, kinds) for part in node.walk())


def at_states(term: Node, states: Mapping[Var, str]) -> Node:
    """A term with each of its free variables set to its state, as P(a | B=t) is in P(A=f | B=t)."""

    def pinned(event: Node) -> Node:
        if isinstance(event, Do):
            return mapped(event, pinned)
        return Is(event.name, states[event]) if isinstance(event, Var) and event in states else event

    if isinstance(term, Expectation | Variance | Covariance):
        return replace(term, given=tuple(map(pinned, term.given)))
    return term if isinstance(term, Statistic) else mapped(term, pinned)


def mentioned(*nodes: Node) -> tuple[str, ...]:
    """The names of all the variables in the nodes, in order of appearance."""
    parts = (part for node in nodes for part in node.walk() if isinstance(part, Var | Is | NumberOf))
    return tuple(dict.fromkeys(part.name if isinstance(part, Var) else part.variable for part in parts))


def done_and_seen(given: Iterable[Node]) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """What stands after a bar, parted into what is set and what is observed."""
    events = tuple(given)
    done = tuple(setting for event in events if isinstance(event, Do) for setting in event.settings)
    return done, tuple(event for event in events if not isinstance(event, Do))


def has_an_intervention(*nodes: Node) -> bool:
    return any(isinstance(part, Do) for node in nodes for part in node.walk())


def events_of(assignment: Mapping[str, str]) -> tuple[Is, ...]:
    return tuple(Is(name, state) for name, state in assignment.items())


def arguments_at(states: Mapping[str, str], bare: Callable[[str], Node] = Var) -> Callable[[str], Node]:
    """How a factor's arguments are written: `A=t` for a variable that has a state here, and otherwise bare.

    >>> argument = arguments_at({"A": "t"})
    >>> argument("A"), argument("B") == Var("B")
    (Is(variable='A', state='t'), True)
    """
    return lambda name: Is(name, states[name]) if name in states else bare(name)


def states_of(events: Iterable[Node]) -> dict[str, str]:
    """The assignment that the plain events among these make."""
    return {event.variable: event.state for event in events if isinstance(event, Is)}


def mapped(node: Node, change: Callable[[Node], Node]) -> Node:
    """The node with each of its children changed."""

    def inside(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(inside, value))
        return change(value) if isinstance(value, Node) else value

    return type(node)(**{part.name: inside(getattr(node, part.name)) for part in fields(node)})


def replaced(node: Node, old: Node, new: Node) -> Node:
    return new if node == old else mapped(node, lambda child: replaced(child, old, new))
