"""Cells that record their arithmetic and never expand it. The kernel adds and multiplies them as it does integers."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from sympy import Expr

Wire: TypeAlias = "Gate | int"


class Gate:
    """The sum or the product of two wires, or else one entry of a table."""

    __slots__ = ("entry", "inputs", "is_a_sum")

    def __init__(self, inputs: tuple[Wire, ...] = (), is_a_sum: bool = False, entry: Expr | None = None) -> None:
        self.inputs, self.is_a_sum, self.entry = inputs, is_a_sum, entry

    def __add__(self, other: Wire) -> Wire:
        return self if other == 0 else Gate((other, self), is_a_sum=True)

    def __mul__(self, other: Wire) -> Wire:
        if other == 0:
            return 0
        return self if other == 1 else Gate((other, self))

    __radd__ = __add__
    __rmul__ = __mul__


class Circuit:
    """The gates that some outputs need, each after its inputs.

    >>> from sympy import Symbol
    >>> p = Gate(entry=Symbol("p"))
    >>> circuit = Circuit([p * p + 3 * p])
    >>> values = circuit.values(lambda entry: Fraction(2))
    >>> values[circuit.outputs[0]], circuit.slopes(circuit.outputs[0], values)[p]
    (Fraction(10, 1), Fraction(7, 1))
    """

    def __init__(self, outputs: Sequence[Wire]) -> None:
        self.outputs = outputs
        done: dict[Gate, None] = {}
        pending = [each for each in outputs if isinstance(each, Gate)]
        while pending:
            waiting = [each for each in pending[-1].inputs if isinstance(each, Gate) and each not in done]
            if waiting:
                pending += waiting
            else:
                done[pending.pop()] = None
        self.gates = list(done)

    def values(self, value_of: Callable[[Gate], Fraction | int]) -> dict[Wire, Fraction | int]:
        """That of every gate and output, given those of the entries."""
        found: dict[Wire, Fraction | int] = {each: each for each in self.outputs if isinstance(each, int)}
        for gate in self.gates:
            parts = [each if isinstance(each, int) else found[each] for each in gate.inputs]
            if not parts:
                found[gate] = value_of(gate)
            else:
                found[gate] = parts[0] + parts[1] if gate.is_a_sum else parts[0] * parts[1]
        return found

    def slopes(self, output: Wire, values: Mapping[Wire, Fraction | int]) -> dict[Wire, Fraction | int]:
        """The derivative of one output by every gate, in one pass backwards."""
        slopes: dict[Wire, Fraction | int] = dict.fromkeys(self.gates, 0)
        slopes[output] = 1
        for gate in reversed(self.gates):
            for own, other in zip(gate.inputs, reversed(gate.inputs), strict=True):
                if not isinstance(own, Gate):
                    continue
                if gate.is_a_sum:
                    slopes[own] += slopes[gate]
                else:
                    other_factor = other if isinstance(other, int) else values[other]
                    slopes[own] += slopes[gate] * other_factor
        return slopes
