"""Joining loose segments into loops and open chains."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from models3d.geometry.placements import Floats
from models3d.geometry.topology import Indices, connected_labels
from models3d.geometry.weld import weld


def trace(segments: Floats, gap: float, *, grazing: bool) -> tuple[list[Floats], list[Floats]]:
    """Loops and open chains from (k, 2, 2) segments. A loop runs the way that most of its segments do.

    `grazing`: the plane has nothing on one side, so segments that cancel are a ridge and not a two-sided surface.
    """
    if not len(segments):
        return [], []
    points, numbers = weld(segments.reshape(-1, 2))
    links = numbers.reshape(-1, 2)
    links = links[links[:, 0] != links[:, 1]]
    following = np.full(len(points), -1)
    following[links[:, 0]] = links[:, 1]
    is_sound = len(links) == len(points) and following.min() >= 0 and np.bincount(following).max() == 1
    if is_sound and (following[following] != np.arange(len(points))).all():
        return [points.take(cycle, axis=0) for cycle in _cycles(following.tolist())], []
    return _walked(points, _distinct(_bridged(points, links, gap), grazing))


def _cycles(following: list[int]) -> Iterator[list[int]]:
    """The usual case, in which one segment leaves each point and one arrives."""
    for node in range(len(following)):
        if following[node] >= 0:
            cycle = []
            while (after := following[node]) >= 0:
                cycle.append(node)
                following[node], node = -1, after
            yield cycle


def _walked(points: Floats, links: Indices) -> tuple[list[Floats], list[Floats]]:
    # End `2 * i` is where link i starts and `2 * i + 1` where it stops. At a point, those that leave are taken first.
    nodes: list[int] = links.ravel().tolist()
    ends_at: list[list[int]] = [[] for _ in points]
    for end in (*range(1, len(nodes), 2), *range(0, len(nodes), 2)):
        ends_at[nodes[end]].append(end)
    loops, chains = [], []
    odd = [node for node, ends in enumerate(ends_at) if len(ends) % 2]
    starts = [(node, True) for node in odd] + [(node, False) for node in nodes[::2]]
    for node, only_if_odd in starts:
        if not ends_at[node] or (only_if_odd and not len(ends_at[node]) % 2):
            continue
        path, backwards, visited = [node], list[int](), {node: 0}
        while ends_at[node]:
            end = ends_at[node].pop()
            node = nodes[end ^ 1]
            ends_at[node].remove(end ^ 1)
            backwards.append(end & 1)
            if node not in visited:
                visited[node] = len(path)
                path.append(node)
                continue
            first = visited[node]
            loop = path[first:]
            loops.append(points[loop[::-1] if 2 * sum(backwards[first:]) > len(loop) else loop])
            for passed in loop[1:]:
                del visited[passed]
            del path[first + 1 :], backwards[first:]
        if len(path) > 1:
            chains.append(points[path])
    return loops, chains


def _bridged(points: Floats, links: Indices, gap: float) -> Indices:
    """Joins loose ends within `gap`: faces that were meshed apart need not agree in their last digits."""
    loose = np.flatnonzero(np.bincount(links.ravel(), minlength=len(points)) % 2)
    if not len(loose):
        return links
    pairs = KDTree(points[loose]).query_pairs(gap, output_type="ndarray").astype(np.int32)
    labels = connected_labels(len(loose), pairs[:, 0], pairs[:, 1])
    renumbered = np.arange(len(points), dtype=np.int32)
    renumbered[loose] = loose[np.unique(labels, return_index=True)[1]][labels]
    return renumbered[links]


def _distinct(links: Indices, grazing: bool) -> Indices:
    """Each link once. Opposite ones cancel, as between two shells that touch, unless all do: a two-sided surface."""
    links = links[links[:, 0] != links[:, 1]]
    pairs, which = weld(np.sort(links, axis=1))
    net = np.bincount(which, np.where(links[:, 0] < links[:, 1], 1, -1), len(pairs))
    return np.where(net[:, None] > 0, pairs, pairs[:, ::-1])[net != 0] if grazing or net.any() else pairs
