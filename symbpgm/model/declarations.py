"""Reading the declarations of a model: its variables, its parameters and the edges of its graph."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

import sympy
from sympy import Expr, Symbol

from symbpgm.exact.domain import KINDS
from symbpgm.exact.numbers import number, rational
from symbpgm.model.located import at, mapping, scalar, sequence
from symbpgm.notation.edges import Link, read_links
from symbpgm.notation.names import Vocabulary, Words, is_word, spelling
from symbpgm.notation.scanner import Scanner
from symbpgm.support.errors import LimitError, SymbpgmError, clipped, unknown
from symbpgm.support.limits import ALL_STATES, STATES

BINARY = ("0", "1")
Variables = dict[str, tuple[str, ...]]
_RANGE = re.compile(r"(-?[0-9]{1,18})\s*\.\.\.?\s*(-?[0-9]{1,18})")
_INTERVAL = re.compile(r"interval\((.+),(.+)\)")
_SUPPORTS = {"real": (-sympy.oo, sympy.oo), "positive": (sympy.S.Zero, sympy.oo), "natural": (sympy.S.Zero, sympy.oo)}
_SIMPLEX = re.compile(r"simplex\(\s*([2-9]|[1-9][0-9])\s*\)")


def read_variables(given: object) -> tuple[Variables, dict[str, tuple[Expr, Expr]]]:
    """The states of each variable, and the range of each continuous one. A plain list of names is all binary."""
    if not isinstance(given, Mapping):
        names = distinct((scalar(name, "a variable") for name in sequence(given, "variables")), "the variable")
        return dict.fromkeys(names, BINARY), {}
    variables: Variables = {}
    supports = {}
    count = 0
    for key, states in given.items():
        name = scalar(key, "a variable's name")
        with at(key, f"the variable {name}"):
            if isinstance(states, str) and (support := _support(states)):
                variables[name] = ()
                supports[name] = support
            else:
                variables[name] = read_state_list(states)
            count += len(variables[name])
            if count > ALL_STATES:
                raise LimitError(f"the variables have more than {ALL_STATES:,} states in all, which is the limit.")
    return variables, supports


def read_spaces(given: object) -> dict[str, str]:
    """The variables that have no list of states, and yet are no real numbers: "natural", or "simplex(k)"."""
    spaces = {}
    for name, states in given.items() if isinstance(given, Mapping) else ():
        if isinstance(states, str) and (states == "natural" or _SIMPLEX.fullmatch(states)):
            spaces[str(name)] = states.replace(" ", "")
    return spaces


def simplexes_in(spaces: Mapping[str, str]) -> dict[str, int]:
    """How many components each vector of probabilities has."""
    return {name: int(found[1]) for name, space in spaces.items() if (found := _SIMPLEX.fullmatch(space))}


def read_plates(given: object, taken: Iterable[str]) -> dict[str, str]:
    """The size of each plate by its index: a whole number, or a name for it."""
    plates = {}
    names = set(taken)
    for key, size in mapping(given, "plates").items():
        with at(key):
            index, count = scalar(key, "an index"), scalar(size, "the size of a plate")
            if not re.fullmatch("[a-z]", index):
                raise SymbpgmError(f"the index of a plate is one small letter, such as i, and not '{clipped(index)}'.")
            if not re.fullmatch(r"[1-9][0-9]{0,8}", count) and not (is_word(count) and count.isidentifier()):
                raise SymbpgmError("the size of a plate is a whole number from 1, or a name such as n.")
            if count in names:
                raise SymbpgmError(f"'{count}' is the size of a plate, so it cannot be a variable or a parameter too.")
            if not any(name.endswith(f"_{index}") for name in names):
                raise SymbpgmError(f"the plate {index} is empty. A variable lies in it if its name ends in _{index}.")
            plates[index] = count
    return plates


def read_state_list(given: object) -> tuple[str, ...]:
    if isinstance(given, str):
        ends = _RANGE.fullmatch(given.strip())
        if not ends:
            raise SymbpgmError(
                f"'{clipped(given)}' is not a list of states such as [t, f], a range such as 0..9, "
                "natural, real, positive or interval(0, 1)."
            )
        given = range(int(ends[1]), int(ends[2]) + 1)
    if isinstance(given, range):
        if len(given) > STATES:
            raise LimitError(f"the range has {len(given):,} states, and the limit is {STATES:,}.")
        if given:
            return tuple(map(str, given))
    states = distinct((scalar(state, "a state") for state in sequence(given, "the states")), "the state")
    if not states:
        raise SymbpgmError("it has no states.")
    return states


def distinct(names: Iterable[str], what: str) -> tuple[str, ...]:
    counts = Counter(names)
    for name, count in counts.items():
        if count > 1:
            raise SymbpgmError(f"{what} '{name}' is listed more than once.")
    return tuple(counts)


def _support(text: str) -> tuple[Expr, Expr] | None:
    ends = _INTERVAL.fullmatch(text.replace(" ", ""))
    if _SIMPLEX.fullmatch(text):
        return sympy.S.Zero, sympy.S.One
    if not ends:
        return _SUPPORTS.get(text)
    low, high = number(ends[1]), number(ends[2])
    if low is None or high is None or low >= high:
        raise SymbpgmError("an interval needs two numbers, the smaller first.")
    return rational(low), rational(high)


def read_parameters(given: object, variables: Iterable[str]) -> dict[Symbol, str]:
    kinds = {}
    taken = {spelling(name): name for name in variables}
    for key, kind in mapping(given, "parameters").items():
        with at(key):
            name = scalar(key, "a parameter's name")
            if not is_word(name) or not name.isidentifier():
                raise SymbpgmError(f"the parameter '{name}' must be a plain word of letters, digits and underscores.")
            if taken.get(spelling(name)) == name:
                raise SymbpgmError(f"'{name}' is both a variable and a parameter. Rename one of them.")
            if kind not in KINDS:
                raise SymbpgmError(f"the parameter {name}: {unknown('kind', str(kind), KINDS)}")
            kinds[key if isinstance(key, Symbol) else Symbol(name)] = str(kind)
    return kinds


def common_cause(first: str, second: str, taken: Collection[str]) -> str:
    """The name of the hidden variable that `first <-> second` stands for."""
    cause = f"U_{first}_{second}"
    while cause in taken:
        cause += "_"
    return cause


def read_graph(given: object, declared: Variables | None) -> tuple[Variables, list[Link], Words]:
    """The variables, the edges, and the hidden variables that it adds."""
    confounded: dict[frozenset[str], tuple[str, str]] = {}
    variables = dict(declared or {})
    vocabulary = Vocabulary(dict(variables))
    links: list[Link] = []
    lines = [given] if isinstance(given, str) else sequence(given, "graph")
    for line in lines:
        with at(line):
            scanner = Scanner(scalar(line, "an edge such as a -> b"))
            pairs: list[tuple[str, str]] = []
            names, found = read_links(scanner, confounded=pairs)
            scanner.finish()
            meant = {}
            for name in names:
                variable = name if declared is None else vocabulary.variable_index.find(name)
                if not variable:
                    raise SymbpgmError(unknown("variable", name, variables))
                meant[name] = variable
                variables.setdefault(variable, BINARY)
            links += [Link(meant[link.tail], meant[link.head], link.directed) for link in found]
            for first, second in pairs:
                confounded.setdefault(frozenset((meant[first], meant[second])), (meant[first], meant[second]))
            is_undirected = bool(links) and not links[0].directed
            if any(link.directed != links[0].directed for link in found) or (confounded and is_undirected):
                raise SymbpgmError("the graph mixes directed (->) and undirected (--) edges. Use one kind.")
    hidden = []
    for first, second in confounded.values():
        hidden.append(common_cause(first, second, variables))
        variables[hidden[-1]] = BINARY
        links += [Link(hidden[-1], first, True), Link(hidden[-1], second, True)]
    return variables, links, tuple(hidden)
