"""Choosing the order of elimination, which decides how large the factors grow.

Two variables are neighbours if a factor holds both. Eliminating a variable makes one factor over
its neighbours, so they all become neighbours. The best order is NP-hard to find, but greedy rules
come close. See Koller and Friedman, Probabilistic Graphical Models, section 9.4.3.
"""

from collections.abc import Collection, Iterable, Sequence
from heapq import heapify, heappop, heappush
from math import inf, prod
from typing import NamedTuple

from probtext import limits

WIDEST = 40  # a factor over more variables than this could never be held


class Step(NamedTuple):
    variable: int
    neighbours: tuple[int, ...]
    cells: int


def plan(
    scopes: Sequence[Sequence[int]],
    keep: Collection[int],
    sizes: Sequence[int],
    reused: bool = False,
) -> list[Step]:
    """An order for all variables but `keep`. A second rule is tried if the work is worth it."""
    steps = _greedy(scopes, keep, sizes, by_fill=False)
    if cost(steps) > (500 if reused else 20_000) * len(steps):
        steps = min(steps, _greedy(scopes, keep, sizes, by_fill=True), key=cost)
    return steps


def cost(steps: Iterable[Step]) -> int:
    return sum([step.cells for step in steps])


def _greedy(
    scopes: Sequence[Sequence[int]], keep: Collection[int], sizes: Sequence[int], by_fill: bool
) -> list[Step]:
    """Always take the variable that makes the smallest factor, or that adds the fewest links.

    It stops early at a step that is past the limit.
    """
    around: dict[int, set[int]] = {}  # each variable's neighbours, and itself
    for scope in scopes:
        for v in scope:
            if v in around:
                around[v].update(scope)
            else:
                around[v] = set(scope)
    size_of = sizes.__getitem__

    def cells(v: int) -> float:
        return prod(map(size_of, around[v])) if len(around[v]) <= WIDEST else inf

    def fill(v: int) -> float:
        near = around[v]
        if len(near) > WIDEST:
            return inf
        return sum([sizes[u] * sum(map(size_of, near - around[u])) for u in near]) - 1 / cells(v)

    score = fill if by_fill else cells
    scores = {v: score(v) for v in around if v not in keep}
    heap = [(s, v) for v, s in scores.items()]
    heapify(heap)
    steps = []
    while scores:
        s, v = heappop(heap)
        if scores.get(v) != s:  # out of date
            continue
        del scores[v]
        near = around.pop(v)
        size = prod(map(size_of, near))
        near.remove(v)
        steps.append(Step(v, tuple(near), size))
        if size > limits.TABLE_CELLS:
            break
        changed = near
        if by_fill and s > 0:  # new links also change the scores of the neighbours' neighbours
            changed = near | {
                w for u in near for w in around[u] if w != v and len(around[w] & near) > 1
            }
        for u in near:
            around[u] |= near
            around[u].remove(v)
        for u in changed:
            if u in scores and scores[u] != (s := score(u)):
                scores[u] = s
                heappush(heap, (s, u))
    return steps
