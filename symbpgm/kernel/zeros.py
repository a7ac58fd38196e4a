"""Ruling out the states that zeros and evidence make impossible, before any plan is made."""

import itertools
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from symbpgm.model.cells import Array
from symbpgm.model.factor import Factor
from symbpgm.notation.names import Words

Mask = tuple[tuple[str, ...], Array]


def possible_states(masks: Sequence[Mask]) -> dict[str, Array] | None:
    """For each variable that loses a state, which ones it keeps. None means that every assignment has weight zero.

    This is arc consistency. `masks` say where each table is not zero. A state goes when some table is zero wherever
    the variable has it, and then the other tables of that variable are looked at again.

    >>> a_is_first = (("a",), np.array([True, False]))
    >>> b_equals_a = (("a", "b"), np.eye(2, dtype=bool))
    >>> possible_states([a_is_first, b_equals_a])["b"].tolist()
    [True, False]
    """
    holders = defaultdict(list)
    for number, (scope, _) in enumerate(masks):
        for name in scope:
            holders[name].append(number)
    alive: dict[str, Array] = {}
    queue = deque(range(len(masks)))
    queued = set(queue)
    while queue:
        number = queue.popleft()
        queued.remove(number)
        scope, mask = masks[number]
        for axis, name in enumerate(scope):
            if name in alive:
                along_axis = (-1,) + (1,) * len(scope[axis + 1 :])
                mask = mask & alive[name].reshape(along_axis)
        if not scope:
            if not mask:
                return None
            continue
        if not mask.any():
            return None
        for name, kept in zip(scope, _states_in(mask), strict=True):
            states_before = np.count_nonzero(alive[name]) if name in alive else len(kept)
            if np.count_nonzero(kept) < states_before:
                alive[name] = kept
                fresh = [other for other in holders[name] if other != number and other not in queued]
                queue += fresh
                queued.update(fresh)
    return alive


def _states_in(mask: Array) -> Iterator[Array]:
    """For each axis, the states at which some cell is true. Each is folded away in turn, so the later ones cost little."""
    for size in mask.shape:
        rows = mask.reshape(size, -1)
        yield np.logical_or.reduce(rows, 1)
        mask = np.logical_or.reduce(rows, 0)


def states_from_the_roots(conditionals: Mapping[str, Factor]) -> dict[str, Words]:
    """The states that are left when those of probability 0 at a root are followed down. Parents must come first."""
    states: dict[str, Words] = {}
    narrowed: set[str] = set()
    for name, factor in conditionals.items():
        states[name] = factor.variables[name]
        may_lose_some = not factor.parents or not narrowed.isdisjoint(factor.parents)
        if may_lose_some and factor.entries.has_zero:
            parents = {parent: states[parent] for parent in factor.parents}
            rows = only_states(factor.entries.nonzero, factor, parents).reshape(-1, len(states[name]))
            states[name] = tuple(itertools.compress(states[name], np.any(rows, axis=0).tolist()))
        if states[name] != factor.variables[name]:
            narrowed.add(name)
    return states


def only_states(cells: Array, factor: Factor, states: Mapping[str, Words]) -> Array:
    """The part of a factor's table in which its variables have those states."""
    for axis, (name, declared) in enumerate(factor.variables.items()):
        if len(kept := states.get(name, declared)) < len(declared):
            cells = cells.take([declared.index(state) for state in kept], axis)
    return cells
