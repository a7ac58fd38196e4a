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
_KEY_OF_ALPHA = (spelling(ALPHA.name), ())
_MOST_NODES = 2_000
_MOST_TERMS = 256


@dataclass
class OwnNames:
    """After "w = 0.1", "m = ⟨0.3, 0.7⟩" or "f(t) = 0.2", a later line may use w, m or f(t) for its value."""

    setting: Setting
    with_formulas: set[str] = field(default_factory=set)
    """The names of factors that are defined by a formula in their variables, which the checker holds."""
    _entries: dict[tuple[str, Words], Node] = field(default_factory=dict)
    _vectors: dict[str, Sequence[Node]] = field(default_factory=dict)

    def is_own(self, node: Node) -> bool:
        return isinstance(node, Apply) and node.name not in self.setting.model.vocabulary.factors

    def has_value(self, name: Apply) -> bool:
        return spelling(name.name) in self._vectors or _key(name, {}) in self._entries

    def has_unknown_scale(self, formula: Node) -> bool:
        """As "α · 0.00059" has, until a line gives α a value."""
        return Scale() in formula.walk() and formula != Scale() and not self.has_value(ALPHA)

    def forget_the_scale_of(self, formulas: Sequence[Node]) -> None:
        """In a chain, each step has an α of its own."""
        if any(Scale() in formula.walk() and formula != Scale() for formula in formulas):
            self._entries.pop(_KEY_OF_ALPHA, None)

    def length(self, node: Node) -> int | None:
        """That of the vectors in a formula. Under a sum, the name of a vector stands for one entry at a time."""
        has_a_sum = any(isinstance(part, tree.Sum) for part in node.walk())
        for part in node.walk():
            if isinstance(part, Vector):
                return len(part.items)
            if isinstance(part, Apply) and self._whole_vector(part) and not has_a_sum:
                return len(self._whole_vector(part))
        return None

    def _whole_vector(self, name: Apply) -> Sequence[Node]:
        """The vector that m or m(A) stands for. There is none for m(t), which is one entry."""
        if any(map(_is_state, name.arguments)):
            return ()
        return self._vectors.get(spelling(name.name), ())

    def is_tabulated_name(self, name: Apply) -> bool:
        """Whether it is the student's own, and known by its values and not by a formula."""
        return self.is_own(name) and name.name not in self.with_formulas

    def is_tabulated(self, node: Node) -> bool:
        """Whether the formula has such a name in it."""
        return any(isinstance(part, Apply) and self.is_tabulated_name(part) for part in node.walk())

    def give(self, name: Apply, values: Sequence[Node], rows: Sequence[States], is_vector: bool) -> None:
        """Let the name stand for these values from now on, one for each row."""
        if any(map(_is_too_large, values)):
            return
        self._vectors.pop(spelling(name.name), None)
        if is_vector:
            self._vectors[spelling(name.name)] = values
        for value, row in zip(values, rows, strict=True):
            entry = Apply(name.name, tree.events_of(row)) if is_vector and not name.arguments else name
            spelled, states = _key(entry, row)
            # The entries of a vector that runs over no known variable have no names of their own.
            if states or not is_vector:
                self._entries[spelled, states] = value

    def entry(self, node: Node, place: int, rows: Sequence[States]) -> Node:
        """One entry of a formula that may be a vector, with the names replaced by what they stand for."""
        row = rows[place]
        formula = self._put_in(node, row, place, len(rows))
        return pinned(formula, row, self.setting) if row else formula

    def _put_in(self, node: Node, row: States, place: int, length: int) -> Node:
        match node:
            case Vector():
                if len(node.items) != length:
                    raise CannotCheck(say("cannot-match-lengths"))
                return self._put_in(node.items[place], row, place, length)
            case Scale() if self._whole_vector(ALPHA):
                return self._value(ALPHA, row, place, length)  # here α is a forward message
            case Scale():
                return self._entries.get(_KEY_OF_ALPHA, tree.ONE)
            case tree.Number():
                return node
            case Apply() if self.is_tabulated_name(node):
                return self._value(node, row, place, length)
            case tree.Sum(operator="sum") if self.is_tabulated(node.body):
                return self._written_out(node, row, place, length)
        return tree.mapped(node, lambda child: self._put_in(child, row, place, length))

    def _written_out(self, total: tree.Sum, row: States, place: int, length: int) -> Node:
        """Σ_A f(A) as f(t) + f(f), since such an f is known only entry by entry."""
        names = [variable.name for variable in total.variables]
        terms = []
        for choice in itertools.product(*(self.setting.model.variables[name] for name in names)):
            states = dict(zip(names, choice, strict=True))
            term = pinned(total.body, states, self.setting)
            terms.append(self._put_in(term, {**row, **states}, place, length))
            if len(terms) > _MOST_TERMS:
                raise CannotCheck(say("cannot-afford"))
        return tree.add(terms)

    def _value(self, name: Apply, row: States, place: int, length: int) -> Node:
        key = _key(name, row)
        if key in self._entries:
            return self._entries[key]
        vector = self._whole_vector(name)
        if len(vector) == length:
            return vector[place]
        raise CannotCheck(say("cannot-without-value", name=name))


def _key(name: Apply, row: States) -> tuple[str, Words]:
    """One key for f(t), f(A=t), and f(A) in the row where A is t."""
    states = []
    for argument in name.arguments:
        if isinstance(argument, tree.Is):
            states.append(argument.state)
        elif isinstance(argument, tree.State):
            states.append(argument.text)
        elif isinstance(argument, Var):
            states.append(row.get(argument.name, argument.name))
    return spelling(name.name), tuple(states)


def _is_too_large(value: Node) -> bool:
    """Names that are defined by each other can double in size with every line."""
    return len(list(itertools.islice(value.walk(), _MOST_NODES))) == _MOST_NODES


def _is_state(argument: Node) -> bool:
    return isinstance(argument, tree.Is | tree.State)
