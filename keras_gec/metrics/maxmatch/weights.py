"""The weights by which one annotator's edits draw the shortest path towards themselves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from keras_gec.data.corpus import GoldEdit
from keras_gec.metrics.costs import TooLarge
from keras_gec.metrics.maxmatch.arcs import Arcs, Ends, penalised

MAX_INSERTIONS = 300_000


def gold_weights(arcs: Arcs, gold: Sequence[GoldEdit]) -> dict[Ends, float]:
    """Returns the weight of every arc that these gold edits give an unusual one."""
    weights = {}
    insertions: dict[int, dict[int, GoldEdit]] = defaultdict(dict)
    fitting: dict[Ends, set[int]] = defaultdict(set)
    contested = set()
    for number, edit in enumerate(gold):
        if edit.start == edit.end:
            insertions[edit.start][number] = edit
        for ends in _fitting_arcs(arcs, edit):
            if edit.start == edit.end:
                fitting[ends].add(number)
                contested.add(edit.start)
            else:
                weights[ends] = float(-arcs.size)
    work = 0
    for position in contested:
        row = []
        for entry in _insertion_entries(arcs, position):
            row.append(entry)
            if (work := work + 1) > MAX_INSERTIONS:
                raise TooLarge
        weights.update(_insertion_weights(arcs, row, list(insertions[position]), fitting))
    return weights


def _fitting_arcs(arcs: Arcs, gold: GoldEdit) -> Iterator[Ends]:
    lattice = arcs.lattice
    tails = list(lattice.rows[gold.start])
    if gold.start == gold.end != 0 and (misplaced := lattice.vertices.get((0, gold.start))):
        tails.append(misplaced)
    for correction in gold.corrections:
        tokens = correction.split()
        for tail in tails:
            i, j = lattice.points[tail]
            head = lattice.vertices.get((i + gold.end - gold.start, j + len(tokens)))
            if head and list(lattice.hypothesis[j : j + len(tokens)]) == tokens:
                edit = arcs.edit(tail, head)
                if edit and edit.fits(gold, lattice.source):
                    yield tail, head


def _insertion_entries(arcs: Arcs, position: int) -> Iterator[Ends]:
    """Yields the entries whose span is empty at this position, sorted."""
    lattice = arcs.lattice
    row = lattice.rows[position]
    # `Arcs.edit` gives this span to some arcs that start before the first token.
    tail = lattice.vertices.get((0, position))
    if tail is not None:
        for head in [tail + 1, *row] if position else [1]:
            arc = arcs.get(tail, head)
            if arc and arc.inserts_first:
                yield from [(tail, head)] * arc.entries
    for tail in row if position else ():
        if tail < row[-1] and (step := arcs.get(tail, tail + 1)):
            yield from [(tail, tail + 1)] * step.entries
            for head in range(tail + 2, row[-1] + 1):
                if not _inserts(arcs, head - 1):
                    break
                yield tail, head


def _inserts(arcs: Arcs, vertex: int) -> bool:
    """Whether a step leads to the next vertex, which is in the same row."""
    return arcs.lattice.steps[vertex][0].head == vertex + 1


def _insertion_weights(
    arcs: Arcs, row: list[Ends], gold: list[int], fitting: dict[Ends, set[int]]
) -> dict[Ends, float]:
    """Rewards one arc for each gold insertion at a position, as the official scorer picks it.

    It consumes the row of entries from both ends, and changes ends after each that fits nothing.
    """
    penalties = dict.fromkeys(row, 0)
    rewarded = set()
    front, back, at_front = 0, len(row) - 1, True
    while front <= back:
        at_front = at_front or front == back
        index, inward = (front, 1) if at_front else (back, -1)
        ends = row[index]
        index += inward
        found = (
            [k for k, edit in enumerate(gold) if edit in fitting[ends]] if ends in fitting else []
        )
        if found:
            gold = gold[found[0] + 1 :] if at_front else gold[: found[-1]]
            rewarded.add(ends)
            penalties[ends] = 0
            # This may run on through entries that the other end has already penalised.
            near, far = (0, 1) if at_front else (1, 0)
            while 0 <= index < len(row) and row[index][near] != ends[far]:
                penalties[row[index]] += 1
                index += inward
        else:
            penalties[ends] += 1
        front, back = (index, back) if at_front else (front, index)
        at_front = at_front == bool(found)

    weights = {}
    for ends, count in penalties.items():
        # An arc that is penalised once has one entry, and so its usual weight.
        if (count != 1 or ends in rewarded) and (arc := arcs.get(*ends)):
            weights[ends] = penalised(-arcs.size if ends in rewarded else arc.length, count)
    return weights
