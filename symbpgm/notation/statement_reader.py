"""Reading the plain form of a statement."""

import functools
import inspect
import re
import typing
from dataclasses import fields

from symbpgm.notation import facts, tree
from symbpgm.notation.parser import Parser
from symbpgm.notation.statements import (
    Approximately,
    At,
    Definition,
    Denied,
    DistributedAs,
    Equal,
    Independent,
    Less,
    Proportional,
    Relation,
    Statement,
    Unequal,
)
from symbpgm.notation.tree import Var
from symbpgm.support.wording import say

_RELATIONS = {kind.sign: kind for kind in (Definition, Equal, Proportional, Approximately, Less, Unequal)}
_FACTS = {
    kind.plain_name(): kind for kind in vars(facts).values() if inspect.isclass(kind) and issubclass(kind, facts.Fact)
}
_COUNT = re.compile(r"[0-9]{1,9}")


def read_statement(parser: Parser) -> Statement:
    """
    >>> from symbpgm.notation.names import Vocabulary
    >>> read_statement(Parser("cycle([a, b, c])", Vocabulary()))
    Cycle(nodes=('a', 'b', 'c'))
    """
    parser.reads_interventions = True
    with parser.nested():
        for read in (_denial, _fact, _about_events):
            if found := parser.attempt(functools.partial(read, parser)):
                return found
        return _relation(parser)


def _denial(parser: Parser) -> Statement:
    parser.expect("¬")
    parser.expect("(")
    statement = read_statement(parser)
    parser.expect(")")
    return Denied(statement)


def _relation(parser: Parser) -> Relation:
    left = parser.expression()
    kind = _RELATIONS[parser.expect(*_RELATIONS)]
    return kind(left, parser.expression())


def _about_events(parser: Parser) -> Statement:
    """An independence, a row of a table, or a distribution."""
    events = parser.events()
    if parser.take("⊥", "_||_", "_|_"):
        right = parser.events()
        return Independent(events, right, parser.events() if parser.take("|") else ())
    states = tuple(event for event in events if isinstance(event, tree.Is))
    if states == events and parser.take(":"):
        return At(states, _relation(parser))
    variable, *others = events
    if others or not isinstance(variable, Var):
        parser.expected("'⊥'")
    given = parser.events() if parser.take("|") else ()
    parser.expect("∼", "~")
    family = parser.word() or parser.expected(say("a-value"))
    parser.expect("(")
    parameters = parser.separated(parser.expression)
    parser.expect(")")
    return DistributedAs(variable, given, family, tuple(parameters))


def _fact(parser: Parser) -> Statement:
    kind = _FACTS[parser.expect(*_FACTS)]
    shapes = typing.get_type_hints(kind)
    parser.expect("(")
    values: list[object] = []
    for each in fields(kind):
        if values:
            parser.expect(";")
        values.append(_field(parser, shapes[each.name]))
    parser.expect(")")
    return kind(*values)


def _field(parser: Parser, shape: object) -> object:
    """A value of the type that a fact declares for the field."""
    if shape is str:
        return parser.state_word()
    if shape is bool:
        return parser.expect("True", "False") == "True"
    if shape is int:
        digits = parser.match(_COUNT) or parser.expected(say("a-value"))
        return int(digits[0])
    members = typing.get_args(shape)
    parser.expect("[")
    if members[-1] is Ellipsis:
        items = [] if parser.peek("]") else parser.separated(lambda: _field(parser, members[0]))
    else:
        items = []
        for member in members:
            if items:
                parser.expect(",")
            items.append(_field(parser, member))
    parser.expect("]")
    return tuple(items)
