"""M2 and the I-measure's alignment as they are defined, slowly and without any shortcut."""

from functools import cache
from itertools import combinations, product
from math import inf


def m2_edits(source, hypothesis, gold, max_keeps):
    """Returns the proposed edits, and the length of the list of arcs."""
    entries, arcs = _arcs(source, hypothesis, max_keeps)

    def edit(ends):
        (i, j), (next_i, next_j) = ends
        start = j if i == 0 and arcs[ends][2] else i
        end = next_i if next_i else next_j - 1
        return start, end, " ".join(source[i:next_i]), " ".join(hypothesis[j:next_j])

    def fits(ends, own):
        original = " ".join(source[own.start : own.end])
        return edit(ends) in [(own.start, own.end, original, text) for text in own.corrections]

    weights = {ends: arcs[ends][0] for ends in entries}
    rows = {}
    for ends in sorted(entries):
        start, end = edit(ends)[:2]
        if start == end:
            rows.setdefault(start, []).append(ends)
        elif any(fits(ends, own) for own in gold):
            weights[ends] = -len(entries)
        elif arcs[ends][0] != arcs[ends][1]:
            weights[ends] += 0.001
    for position, row in rows.items():
        wanted = [own for own in gold if own.start == own.end == position]
        outermost, side = [0, len(row) - 1], 0
        while outermost[0] <= outermost[1]:
            side = 0 if outermost[0] == outermost[1] else side
            inward, ends = (1, -1)[side], row[outermost[side]]
            outermost[side] += inward
            hit = next((k for k, own in enumerate(wanted[::inward]) if fits(ends, own)), None)
            if hit is None:
                weights[ends] += 0.001
                side = 1 - side
                continue
            weights[ends], wanted = -len(entries), wanted[::inward][hit + 1 :][::inward]
            while 0 <= outermost[side] < len(row) and row[outermost[side]][side] != ends[1 - side]:
                weights[row[outermost[side]]] += 0.001
                outermost[side] += inward

    distances, previous, before = {(0, 0): 0}, {}, None
    while distances != before:
        before = dict(distances)
        for tail, head in entries:
            if distances.get(tail, inf) + weights[tail, head] < distances.get(head, inf):
                distances[head], previous[head] = distances[tail] + weights[tail, head], tail
    edits, head = [], (len(source), len(hypothesis))
    while head in previous:
        ends, head = (previous[head], head), previous[head]
        if arcs[ends][0] != arcs[ends][1]:
            edits.insert(0, edit(ends))
    return edits, len(entries)


def _arcs(source, hypothesis, max_keeps):
    steps = sorted(_steps(source, hypothesis, 1) + _steps(source, hypothesis, 2))
    arcs = {(u, v): (1, keeps, u[0] == v[0]) for u, v, keeps in steps}
    offers = []
    for tail in sorted({u for u, _, _ in steps}):
        for via, head, keeps in sorted(set(steps), key=lambda step: (step[1], step[0])):
            if arc := arcs.get((tail, via)):
                offer = arc[0] + 1, arc[1] + keeps, arc[2]
                if offer[1] <= max_keeps and offer[0] < arcs.get((tail, head), [inf])[0]:
                    arcs[tail, head] = offer
                    offers.append((via, tail, head))
    entries = [step[:2] for step in steps] + [offer[1:] for offer in sorted(offers)]
    for ends in entries:  # Removing while iterating, as the official scorer does.
        if arcs[ends][0] == arcs[ends][1] > 1:
            entries.remove(ends)
    return entries, arcs


def _steps(x, y, substitution):
    @cache
    def cost(a, b):
        if not a or not b:
            return len(a) + len(b)
        diagonal = cost(a[1:], b[1:]) + substitution * (a[0] != b[0])
        return min(diagonal, cost(a[1:], b) + 1, cost(a, b[1:]) + 1)

    x, y, steps = tuple(x), tuple(y), []
    for i, j in product(range(len(x) + 1), range(len(y) + 1)):
        for a, b in (i + 1, j + 1), (i + 1, j), (i, j + 1):
            if a <= len(x) and b <= len(y):
                keeps = x[i:a] == y[j:b]
                price = 0 if keeps else substitution if a > i and b > j else 1
                if cost(x[:i], y[:j]) + price + cost(x[a:], y[b:]) == cost(x, y):
                    steps.append(((i, j), (a, b), keeps))
    return steps


def columns(source, hypothesis, reference):
    """Returns the I-measure's columns, last first."""
    if source == hypothesis:
        return [(a, a, c) for a, c in _align(tuple(source), tuple(reference))[1]]
    if source == reference:
        return [(a, b, a) for a, b in _align(tuple(source), tuple(hypothesis))[1]]
    return list(_align(tuple(source), tuple(hypothesis), tuple(reference))[1])


@cache
def _align(*texts):
    options = []
    for size in range(len(texts), 0, -1):
        for givers in combinations([k for k, text in enumerate(texts) if text], size):
            column = tuple(text[-1] if k in givers else None for k, text in enumerate(texts))
            cost, rest = _align(
                *(text[:-1] if k in givers else text for k, text in enumerate(texts))
            )
            cost += sum(0 if a == b else 3 if a and b else 2 for a, b in combinations(column, 2))
            options.append((cost, (column, *rest)))
    return min(options, key=lambda option: option[0], default=(0, ()))
