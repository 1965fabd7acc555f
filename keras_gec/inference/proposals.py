"""What a network suggests, before the gate."""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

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

    def take(self, indices: tf.Tensor) -> "Proposals":
        return Proposals(*(tf.gather(field, indices) for field in self))

    def in_order(self) -> "Proposals":
        """Sorted by position. Insertions keep their order, before a replacement at their place."""
        return self.take(tf.argsort(self.start + self.end, stable=True))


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
    widths = segments.last - segments.first
    order = tf.argsort(widths, direction="DESCENDING", stable=True)

    def run_batch(done: tf.Tensor, count: tf.Tensor, found: list[tf.TensorArray]) -> Any:
        width = widths[order[done]]
        rows = order[done : done + tf.maximum(_POSITIONS_IN_A_BATCH // width, 1)]
        first, start, end, last = (tf.gather(field, rows)[:, None] for field in segments)
        positions = first + tf.range(width)
        inputs = {
            name: tf.where(positions < last, tf.gather(ids, tf.minimum(positions, last - 1)), 0)
            for name, ids in features.items()
        }
        inputs["span"] = tf.concat([start, end], 1) - first
        proposals = propose(inputs, first[:, 0])
        found = [array.write(count, field) for array, field in zip(found, proposals, strict=True)]
        return done + tf.size(rows), count + 1, found

    *_, found = tf.while_loop(
        lambda done, *_: done < tf.size(order),
        run_batch,
        (0, 1, [growing(dtype) for dtype in (tf.int32, tf.int32, tf.string, tf.float32)]),
        # One batch at a time, which bounds the memory.
        parallel_iterations=1,
    )
    return Proposals(*(array.concat() for array in found)).in_order()
