"""The names that a student gives to numbers, vectors and tables, and their values in later lines."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from symbpgm.marking.states import States, pinned
from symbpgm.notation import tree
from symbpgm.notation.names import Words, spelling
from symbpgm.notation.tree import Apply, Node, Var
from symbpgm.proof.outcomes import CannotCheck
from symbpgm.reading.setting import Setting
from symbpgm.reading.shorthand import Scale, Vector
from symbpgm.support.wording import say

ALPHA = Apply("α")
_MOST_NODES = 2_000


@dataclass
class OwnNames:
    setting: Setting
    with_formulas: set[str] = field(default_factory=set)
    """The names of factors that are defined by a formula in their variables, which the checker holds."""
    _entries: dict[tuple[str, Words], Node] = field(default_factory=dict)
    _vectors: dict[str, Sequence[Node]] = field(default_factory=dict)

    def is_own(self, node: Node) -> bool:
        return isinstance(node, Apply) and node.name not in self.setting.model.vocabulary.factors

    def has_value(self, node: Node) -> bool:
        name = spelling(node.name) if isinstance(node, Apply) else ""
        return name in self._vectors or self._key(node, {}) in self._entries

    def length(self, node: Node) -> int | None:
        """That of the vectors in a formula."""
        for part in node.walk():
            if isinstance(part, Vector):
                return len(part.items)
            if (
                isinstance(part, Apply)
                and spelling(part.name) in self._vectors
                and not any(map(_is_state, part.arguments))
            ) and not any(isinstance(each, tree.Sum) for each in node.walk()):
                return len(self._vectors[spelling(part.name)])
        return None

    def is_tabulated(self, node: Node) -> bool:
        return any(
            self.is_own(part) and isinstance(part, Apply) and part.name not in self.with_formulas
            for part in node.walk()
        )

    def _key(self, node: Node, row: States) -> tuple[str, Words] | None:
        if not isinstance(node, Apply):
            return None
        states = []
        for argument in node.arguments:
            if isinstance(argument, tree.Is):
                states.append(argument.state)
            elif isinstance(argument, tree.State):
                states.append(argument.text)
            elif isinstance(argument, Var):
                states.append(row.get(argument.name, argument.name))
        return spelling(node.name), tuple(states)

    def give(self, name: Node, values: Sequence[Node], rows: Sequence[States], is_vector: bool) -> None:
        assert isinstance(name, Apply)
        if any(sum(1 for _ in itertools.islice(value.walk(), _MOST_NODES)) == _MOST_NODES for value in values):
            return
        self._vectors.pop(spelling(name.name), None)
        if is_vector:
            self._vectors[spelling(name.name)] = values
        for value, row in zip(values, rows, strict=True):
            entry = Apply(name.name, tree.events_of(row)) if is_vector and not name.arguments else name
            if (key := self._key(entry, row)) and (key[1] or not is_vector):
                self._entries[key] = value

    def entry(self, node: Node, place: int, rows: Sequence[States]) -> Node:
        """One entry of a formula that may be a vector, with the names replaced by what they stand for."""
        row = rows[place]

        def put_in(part: Node, row: States) -> Node:
            match part:
                case Vector():
                    if len(part.items) != len(rows):
                        raise CannotCheck(say("cannot-match-lengths"))
                    return put_in(part.items[place], row)
                case Scale():
                    return self._entries.get(("alpha", ()), tree.ONE)
                case tree.Number():
                    return part
                case Apply() if self.is_own(part) and part.name not in self.with_formulas:
                    return self._value(part, place, row, len(rows))
                case tree.Sum(operator="sum") if self.is_tabulated(part.body):
                    choices = (self.setting.model.variables[variable.name] for variable in part.variables)
                    names = [variable.name for variable in part.variables]
                    terms = (
                        dict(zip(names, states, strict=True))
                        for states in itertools.islice(itertools.product(*choices), 257)
                    )
                    inner = [put_in(pinned(part.body, states, self.setting), {**row, **states}) for states in terms]
                    if len(inner) > 256:
                        raise CannotCheck(say("cannot-afford"))
                    return tree.add(inner)
            return tree.mapped(part, lambda child: put_in(child, row))

        return pinned(put_in(node, row), row, self.setting) if row else put_in(node, row)

    def _value(self, name: Apply, place: int, row: States, length: int) -> Node:
        vector = self._vectors.get(spelling(name.name), ())
        if (key := self._key(name, row)) in self._entries and key:
            return self._entries[key]
        if len(vector) == length and not any(map(_is_state, name.arguments)):
            return vector[place]
        raise CannotCheck(say("cannot-without-value", name=name))


def _is_state(argument: Node) -> bool:
    return isinstance(argument, tree.Is | tree.State)
