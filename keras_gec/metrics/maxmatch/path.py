"""The shortest path through the arcs, with ties settled as the official scorer settles them."""

from math import inf

from keras_gec.metrics.maxmatch.arcs import PENALTY, Ends, Entry


def shortest_path(entries: list[Entry], vertices: int) -> list[Ends]:
    """Returns the arcs from the first vertex to the last.

    Which of several equal paths wins depends on the order of the Bellman-Ford sweeps and on their
    rounding, so they are replayed, over the only entries that can win.
    """
    distances = [0.0] + [inf] * (vertices - 1)
    for tail, head, weight in sorted(entries):
        if distances[tail] + weight < distances[head]:
            distances[head] = distances[tail] + weight
    entries = [
        (tail, head, weight)
        for tail, head, weight in entries
        if distances[tail] + weight < distances[head] + PENALTY / 2
    ]

    distances = [0.0] + [inf] * (vertices - 1)
    previous = [0] * vertices
    changed = True
    while changed:
        changed = False
        for tail, head, weight in entries:
            if distances[tail] + weight < distances[head]:
                distances[head], previous[head], changed = distances[tail] + weight, tail, True
    path = []
    head = vertices - 1
    while head:
        path.append((previous[head], head))
        head = previous[head]
    return path[::-1]
