"""MaxMatch: reads a hypothesis as the edits that agree best with an annotator's.

The result equals that of the M2 scorer 3.2, down to how it settles ties.
"""

from collections.abc import Sequence
from contextlib import suppress

from keras_gec.data.corpus import GoldEdit
from keras_gec.metrics.costs import TooLarge
from keras_gec.metrics.maxmatch.arcs import Arcs, ListedArcs
from keras_gec.metrics.maxmatch.bounded import SingleAlignment
from keras_gec.metrics.maxmatch.dense import DenseArcs
from keras_gec.metrics.maxmatch.edits import ProposedEdit
from keras_gec.metrics.maxmatch.lattice import Lattice
from keras_gec.metrics.maxmatch.path import shortest_path
from keras_gec.metrics.maxmatch.weights import gold_weights


def propose(
    source: Sequence[str],
    hypothesis: Sequence[str],
    annotators: Sequence[Sequence[GoldEdit]],
    max_keeps: int,
) -> tuple[list[list[ProposedEdit]], bool]:
    """Returns the hypothesis's edits as read for each annotator, and whether they are exact."""
    if source == hypothesis:
        return [[] for _ in annotators], True
    try:
        return best_edits(_arcs(Lattice(source, hypothesis), max_keeps), annotators), True
    except TooLarge:
        alignment = SingleAlignment(source, hypothesis, max_keeps)
        return [alignment.edits(gold) for gold in annotators], False


def best_edits(arcs: Arcs, annotators: Sequence[Sequence[GoldEdit]]) -> list[list[ProposedEdit]]:
    """Returns the edits on each annotator's shortest path."""
    weights = [gold_weights(arcs, gold) for gold in annotators]
    edits: list[list[ProposedEdit]] = []
    for number, own in enumerate(weights):
        if (same := weights.index(own)) < number:
            edits.append(edits[same])
            continue
        path = shortest_path(arcs.entries(own), len(arcs.lattice.points))
        changes = [ends for ends in path if (arc := arcs.get(*ends)) and not arc.idle]
        edits.append([edit for ends in changes if (edit := arcs.edit(*ends))])
    return edits


def _arcs(lattice: Lattice, max_keeps: int) -> Arcs:
    # A level of matrices takes about as long as listing 25 arcs.
    levels = sum(lattice.points[-1])
    if len(lattice.points) <= 5 * levels:
        with suppress(TooLarge):
            return ListedArcs(lattice, max_keeps, max_size=25 * levels)
    return DenseArcs(lattice, max_keeps)
