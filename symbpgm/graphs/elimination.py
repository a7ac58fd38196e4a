"""Greedy elimination orders."""

import heapq
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence

HEURISTICS = ("min-fill", "min-degree", "min-weight")


def greedy_order(
    scopes: Iterable[Iterable[str]],
    stages: Sequence[Sequence[str]],
    sizes: Mapping[str, int],
    heuristic: str = "min-fill",
) -> list[str]:
    """An order for the variables of each stage in turn, in the graph whose cliques are `scopes`.

    Each step takes the variable that adds the fewest edges, has the fewest neighbours or makes the smallest table.

    >>> greedy_order(["ab", "ac"], ["abc"], dict.fromkeys("abc", 2))
    ['b', 'a', 'c']
    """
    return [name for name, _ in greedy_steps(scopes, stages, sizes, heuristic)]


def greedy_steps(
    scopes: Iterable[Iterable[str]],
    stages: Sequence[Sequence[str]],
    sizes: Mapping[str, int],
    heuristic: str,
    chance: random.Random | None = None,
) -> Iterator[tuple[str, int]]:
    """Each variable of `greedy_order` with the cells of its table. `chance` shakes the scores, to try other orders."""
    # Nodes are numbered, with the variables to eliminate first, so that a tie goes to the earliest of them.
    index = {name: i for i, name in enumerate([name for stage in stages for name in stage])}
    groups = [[index.setdefault(name, len(index)) for name in scope] for scope in scopes]
    names = list(index)
    size = [sizes[name] or 1 for name in names]  # a continuous variable has no states
    neighbours: list[set[int]] = [set() for _ in names]
    for group in groups:
        for node in group:
            neighbours[node].update(group)
    for node, around in enumerate(neighbours):
        around.discard(node)

    # For each node, the pairs of its neighbours that are not joined, and the cells of its table. Both are kept up to date.
    missing, cells = [], []
    for table_cells, around in zip(size, neighbours, strict=True):
        ordered_pairs = len(around) * (len(around) - 1)
        for other in around:
            table_cells *= size[other]
            ordered_pairs -= len(around & neighbours[other])
        missing.append(ordered_pairs // 2)
        cells.append(table_cells)

    def score(node: int) -> tuple[int, int, int]:
        shake = 64 + int(36 * chance.random()) if chance else 1
        if heuristic == "min-fill":
            return missing[node] * shake, cells[node], node
        if heuristic == "min-weight":
            return cells[node] * shake, missing[node], node
        return len(neighbours[node]), 0, node

    def join(around: set[int]) -> set[int]:
        """Make the nodes a clique, and give all whose counts change."""
        touched = set(around)
        for a in around:
            for b in around - neighbours[a] - {a}:
                common = neighbours[a] & neighbours[b]
                touched |= common
                for other in common:
                    missing[other] -= 1
                for end, far in (a, b), (b, a):
                    missing[end] += len(neighbours[end]) - len(common)
                    cells[end] *= size[far]
                    neighbours[end].add(far)
        return touched

    for stage in stages:
        waiting = {node: score(node) for node in map(index.__getitem__, stage)}
        heap = sorted(waiting.values())
        while waiting:
            best = heapq.heappop(heap)
            _, _, node = best
            if waiting.get(node) is not best:  # the node is gone, or has been scored again since
                continue
            del waiting[node]
            yield names[node], cells[node]
            around = neighbours[node]
            touched = join(around) if missing[node] else around
            for other in around:
                missing[other] -= len(neighbours[other]) - len(around)
                cells[other] //= size[node]
                neighbours[other].remove(node)
            for other in touched:
                if other in waiting:
                    waiting[other] = value = score(other)
                    heapq.heappush(heap, value)
