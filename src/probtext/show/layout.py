"""Where nodes and edges go: in layers for a network, or round a ring for a chain."""

import math
from collections import defaultdict
from collections.abc import Sequence
from graphlib import TopologicalSorter
from itertools import combinations, pairwise
from typing import NamedTuple

Point = complex
"""x + iy, so that points add, scale and turn by plain arithmetic."""

GAP = 14
LAYER_GAP = 44


class Box(NamedTuple):
    centre: Point
    width: float
    height: float

    def contains(self, point: Point, margin: float = 0) -> bool:
        offset = point - self.centre
        return (
            abs(offset.real) < self.width / 2 + margin
            and abs(offset.imag) < self.height / 2 + margin
        )

    def overlaps(self, other: "Box") -> bool:
        return Box(self.centre, self.width + other.width, self.height + other.height).contains(
            other.centre, 2
        )


class Layout(NamedTuple):
    boxes: list[Box]
    curves: list[list[Point]]
    """Each edge as cubic Bézier curves: a start, then three points for each curve."""


def on_curve(curve: Sequence[Point], t: float) -> Point:
    a, b, c, d = curve
    return (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d


def layered(sizes: Sequence[tuple[float, float]], edges: Sequence[tuple[int, int]]) -> Layout:
    """Parents above children. An edge that skips layers gets a lane of its own through each."""
    depth = _depths(len(sizes), edges)
    widths, routes = [width for width, _ in sizes], []
    for source, target in edges:
        lanes = range(len(depth), len(depth) + depth[target] - depth[source] - 1)
        depth += range(depth[source] + 1, depth[target])
        widths += [0] * len(lanes)
        routes.append([source, *lanes, target])
    links = [pair for route in routes for pair in pairwise(route)]
    layers = _untangled(
        [[v for v, d in enumerate(depth) if d == k] for k in range(max(depth) + 1)], links
    )
    x = _spread(layers, links, widths)
    heights = [max([sizes[v][1] for v in layer if v < len(sizes)], default=0) for layer in layers]
    tops = [sum(heights[:k]) + k * LAYER_GAP for k in range(len(layers))]
    boxes = [
        Box(complex(x[v], tops[depth[v]] + heights[depth[v]] / 2), *size)
        for v, size in enumerate(sizes)
    ]

    def port(node: int, other: int, others: list[int]) -> float:
        """Edges meet a node side by side, in the order of their far ends."""
        order = sorted(others, key=x.__getitem__)
        return x[node] + (order.index(other) - (len(order) - 1) / 2) * min(
            14, widths[node] / (len(order) + 1)
        )

    curves = []
    for route in routes:
        xs = [x[v] for v in route]
        xs[0] = port(route[0], route[1], [b for a, b in links if a == route[0]])
        xs[-1] = port(route[-1], route[-2], [a for a, b in links if b == route[-1]])
        points = [complex(xs[0], boxes[route[0]].centre.imag + sizes[route[0]][1] / 2)]
        for v, across in zip(route, xs):
            top, bottom = tops[depth[v]], tops[depth[v]] + heights[depth[v]]
            if v != route[0]:  # bend only between layers, where there are no nodes
                here, there = points[-1], complex(across, top - 8 * (v == route[-1]))
                points += [here + 20j, there - 20j, there]
            end = complex(
                across, boxes[v].centre.imag - sizes[v][1] / 2 if v == route[-1] else bottom
            )
            points += [points[-1], points[-1], end]
        curves.append(points)
    return Layout(boxes, curves)


def _depths(size: int, edges: Sequence[tuple[int, int]]) -> list[int]:
    parents = {v: [a for a, b in edges if b == v] for v in range(size)}
    order, depth = list(TopologicalSorter(parents).static_order()), [0] * size
    for v in order:
        depth[v] = max((depth[parent] + 1 for parent in parents[v]), default=0)
    for v in reversed(order):  # slide nodes down towards their children, where that shortens edges
        below = [depth[b] for a, b in edges if a == v]
        if len(below) > len(parents[v]):
            depth[v] = min(below) - 1
    return [d - min(depth) for d in depth]


def _neighbours(
    links: Sequence[tuple[int, int]],
) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
    above, below = defaultdict(list), defaultdict(list)
    for a, b in links:
        above[b].append(a)
        below[a].append(b)
    return above, below


def _untangled(layers: list[list[int]], links: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Sort each layer by where its neighbours are, down and up, and keep the fewest crossings."""
    above, below = _neighbours(links)
    place = {v: (i + 0.5) / len(layer) for layer in layers for i, v in enumerate(layer)}
    best, fewest = layers, math.inf
    for sweep in range(12):
        side = below if sweep % 2 else above
        for layer in layers[:: -1 if sweep % 2 else 1]:
            layer.sort(key=lambda v: _mean([place[u] for u in side[v]] or [place[v]]))
            place |= {v: (i + 0.5) / len(layer) for i, v in enumerate(layer)}
        crossings = sum(
            place[c] > place[d]
            for layer in layers
            for a, b in combinations(layer, 2)
            for c in below[a]
            for d in below[b]
        )
        if crossings < fewest:
            best, fewest = [list(layer) for layer in layers], crossings
    return best


def _spread(
    layers: list[list[int]], links: Sequence[tuple[int, int]], widths: Sequence[float]
) -> list[float]:
    """Draw each node towards its neighbours, as far as the others in its layer leave room."""
    above, below = _neighbours(links)
    x = [0.0] * len(widths)
    for _ in range(30):
        for layer in filter(None, layers):
            offsets = [0.0]
            for a, b in pairwise(layer):
                offsets.append(offsets[-1] + (widths[a] + widths[b]) / 2 + GAP)
            groups: list[list[float]] = []  # nodes that would collide move as one group
            for v, offset in zip(layer, offsets):
                groups.append([_mean([x[u] for u in above[v] + below[v]] or [x[v]]) - offset])
                while len(groups) > 1 and _mean(groups[-2]) > _mean(groups[-1]):
                    groups[-2:] = [groups[-2] + groups[-1]]
            shifts = [_mean(group) for group in groups for _ in group]
            for v, offset, shift in zip(layer, offsets, shifts):
                x[v] = offset + shift
    return x


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)


def ring(sizes: Sequence[tuple[float, float]], edges: Sequence[tuple[int, int]]) -> Layout:
    """Nodes round a circle. Opposite edges bow apart, and loops point outwards."""
    size = len(sizes)
    side = max(width for width, _ in sizes) + 80 + 3 * len(edges)
    radius = side / (2 * math.sin(math.pi / size)) if size > 1 else 0
    first = math.pi if size == 2 else -math.pi / 2
    angles = [first + 2 * math.pi * v / size for v in range(size)]
    outward = [complex(math.cos(angle), math.sin(angle)) for angle in angles]
    boxes = [Box(radius * way, *dimensions) for way, dimensions in zip(outward, sizes)]
    curves = []
    for source, target in edges:
        a, b = boxes[source], boxes[target]
        if source == target:
            way = outward[source]
            start, end = (_edge_of(a, a.centre + way + 0.5j * turn * way) for turn in (-1, 1))
            curves.append([start, start + 40 * way - 20j * way, end + 40 * way + 20j * way, end])
        else:
            bow = -0.14j * (b.centre - a.centre) * ((target, source) in edges)
            middle = (a.centre + b.centre) / 2 + bow
            start, end = _edge_of(a, middle), _edge_of(b, middle)
            curves.append([start, (start + 2 * middle) / 3, (end + 2 * middle) / 3, end])
    return Layout(boxes, curves)


def _edge_of(box: Box, towards: Point) -> Point:
    way = towards - box.centre
    return box.centre + way / max(
        abs(way.real) / (box.width / 2 + 1), abs(way.imag) / (box.height / 2 + 1)
    )


def place_labels(layout: Layout, sizes: Sequence[tuple[float, float]]) -> list[Box]:
    """A place beside each edge for its label, clear of nodes, labels and, at best, edges."""
    dots = [on_curve(curve, t / 40) for curve in layout.curves for t in range(41)]
    placed: list[Box] = []
    for curve, (width, height) in zip(layout.curves, sizes):
        options = []
        for turn in (-1j, 1j):
            for t in (0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78, 0.15):
                along = on_curve(curve, t + 0.01) - on_curve(curve, t - 0.01)
                way = turn * along / abs(along)
                clearance = abs(way.real) * width / 2 + abs(way.imag) * height / 2 + 3
                options.append(Box(on_curve(curve, t) + clearance * way, width, height))
        taken = layout.boxes + placed
        placed.append(
            min(
                options,
                key=lambda box: 100 * sum(map(box.overlaps, taken)) + sum(map(box.contains, dots)),
            )
        )
    return placed
