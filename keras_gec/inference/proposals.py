"""What a network suggests, before the gate."""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from keras_gec.inference import arrays
from keras_gec.inference.segments import Segments, growing

# The probability of a proposal that no threshold may accept.
NEVER = -1.0
_POSITIONS_IN_A_BATCH = 16_384


class Proposals(NamedTuple):
    """Spans that do not overlap, each with a replacement and its probability."""

    start: tf.Tensor
    end: tf.Tensor
    replacement: tf.Tensor
    probability: tf.Tensor

    @classmethod
    def joined(cls, *parts: "Proposals") -> "Proposals":
        return cls(*(tf.concat(fields, 0) for fields in zip(*parts, strict=True)))

    @classmethod
    def doubts(cls, positions: tf.Tensor, probability: tf.Tensor) -> "Proposals":
        """The probability of an error at each of `positions`, with no remedy."""
        return cls(positions, positions, tf.fill(tf.shape(positions), ""), probability)

    def take(self, indices: tf.Tensor) -> "Proposals":
        return Proposals(*(tf.gather(field, indices) for field in self))

    def in_order(self) -> "Proposals":
        """Sorted by position. Insertions keep their order, before a replacement at their place."""
        return self.take(tf.argsort(self.start + self.end, stable=True))

    def apart(self) -> "Proposals":
        """In order, and without those that overlap a likelier one."""
        ranked = self.take(tf.argsort(self.probability, stable=True))
        # At twice the scale, spans that only touch are apart, and an empty span is a point.
        inset = tf.cast(ranked.end > ranked.start, tf.int32)
        cells = tf.ragged.range(2 * ranked.start + inset, 2 * ranked.end - inset + 1)
        rank = cells.value_rowids()
        unique, cell = tf.unique(cells.values)
        best = tf.gather(tf.math.unsorted_segment_max(rank, cell, tf.size(unique)), cell)
        beaten = tf.math.segment_max(best - rank, rank) > 0
        return ranked.take(arrays.where(~beaten)).in_order()


Inputs = dict[str, tf.Tensor]


def propose_in_batches(
    propose: Callable[[Inputs, tf.Tensor], Proposals], features: Inputs, segments: Segments
) -> Proposals:
    """Runs `propose` on batches of segments of like length, and gathers what it returns.

    Args:
        propose: Takes a network's inputs and the position in the view of each row's first entry.
        features: An id for each position of the view, by name.
        segments: What to correct.
    """

    def run(rows: tf.Tensor, width: tf.Tensor) -> Proposals:
        first, start, end, last = (tf.gather(field, rows)[:, None] for field in segments)
        inputs = {name: arrays.rows(ids, first, last, width) for name, ids in features.items()}
        inputs["span"] = tf.concat([start, end], 1) - first
        return propose(inputs, first[:, 0])

    return in_batches(run, segments.last - segments.first, _POSITIONS_IN_A_BATCH)


def in_batches(
    run: Callable[[tf.Tensor, tf.Tensor], Proposals], widths: tf.Tensor, room: int
) -> Proposals:
    """Calls `run` with the indices of rows of like width, and the greatest of those widths.

    A batch has as many rows as fit in `room`, or else one.
    """
    order = tf.argsort(widths, direction="DESCENDING", stable=True)

    def run_batch(done: tf.Tensor, count: tf.Tensor, found: list[tf.TensorArray]) -> Any:
        width = widths[order[done]]
        rows = order[done : done + tf.maximum(room // width, 1)]
        found = [
            array.write(count, field) for array, field in zip(found, run(rows, width), strict=True)
        ]
        return done + tf.size(rows), count + 1, found

    *_, found = tf.while_loop(
        lambda done, *_: done < tf.size(order),
        run_batch,
        (0, 1, [growing(dtype) for dtype in (tf.int32, tf.int32, tf.string, tf.float32)]),
        # One batch at a time, which bounds the memory.
        parallel_iterations=1,
    )
    return Proposals(*(array.concat() for array in found)).in_order()
