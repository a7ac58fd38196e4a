"""Ruling out the states that zeros and evidence make impossible, before any plan is made."""

from collections import defaultdict, deque
from collections.abc import Sequence

import numpy as np

from symbpgm.model.cells import Array

Mask = tuple[tuple[str, ...], Array]


def possible_states(masks: Sequence[Mask]) -> dict[str, Array] | None:
    """For each variable that loses a state, which ones it keeps. None means that every assignment has weight zero.

    `masks` say where each table is not zero. A state goes when some table is zero wherever the variable has it.
    """
    holders = defaultdict(list)
    for number, (scope, _) in enumerate(masks):
        for name in scope:
            holders[name].append(number)
    alive: dict[str, Array] = {}
    queue, queued = deque(range(len(masks))), set(range(len(masks)))
    while queue:
        queued.remove(number := queue.popleft())
        scope, mask = masks[number]
        for axis, name in enumerate(scope):
            if name in alive:
                mask = mask & alive[name].reshape([-1] + [1] * (len(scope) - axis - 1))
        places = mask.nonzero() if scope else ()
        if not (len(places[0]) if scope else mask):
            return None
        for name, size, place in zip(scope, mask.shape, places, strict=True):
            kept = np.zeros(size, dtype=bool)
            kept[place] = True
            if np.count_nonzero(kept) < (np.count_nonzero(alive[name]) if name in alive else size):
                alive[name] = kept
                fresh = [other for other in holders[name] if other != number and other not in queued]
                queue += fresh
                queued.update(fresh)
    return alive
