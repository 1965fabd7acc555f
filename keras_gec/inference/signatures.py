"""The functions that a server calls. Every input and output is dense, with a row for each text."""

from collections.abc import Callable
from typing import Any, TypeAlias

import tensorflow as tf

from keras_gec.inference import arrays
from keras_gec.inference.characters import decode
from keras_gec.inference.draft import Edits
from keras_gec.inference.protection import WordLists
from keras_gec.text.interface import MAX_PASSES, MAX_TEXT_BYTES

# From texts, and each one's threshold, protected words and number of passes, to their edits.
TextToEdits: TypeAlias = Callable[[tf.Tensor, tf.Tensor, WordLists, tf.Tensor], Edits]

# Rows times the most edits in a row. Without it one long text would pad a large batch to gigabytes.
_MOST_CELLS = 2**24
_DTYPES = {
    "text": tf.string,
    "min_confidence": tf.float32,
    "protect": tf.string,
    "passes": tf.int32,
}


def signatures(path: TextToEdits, own_confidence: float, own_passes: int) -> dict[str, Any]:
    """Traces each signature around `path`, which they share."""

    def find(text: tf.Tensor, min_confidence: Any, protect: Any, passes: Any) -> Edits:
        return path(
            text,
            tf.where(min_confidence >= 0, min_confidence, float(own_confidence)),
            WordLists(*tf.unique(protect)),
            tf.where(passes > 0, passes, own_passes),
        )

    def greedy_decode(text: tf.Tensor) -> dict[str, tf.Tensor]:
        own = tf.fill([tf.size(text)], -1)
        inputs = _checked(text, tf.cast(own, tf.float32), tf.fill(tf.shape(own), ""), own)
        return {"corrected": _applied(inputs[0], find(*inputs))}

    def edits_in_passes(
        text: Any, min_confidence: Any, protect: Any, passes: Any
    ) -> dict[str, tf.Tensor]:
        return _padded(find(*_checked(text, min_confidence, protect, passes)), tf.size(text))

    def edits(text: Any, min_confidence: Any, protect: Any) -> dict[str, tf.Tensor]:
        return edits_in_passes(text, min_confidence, protect, tf.fill([tf.size(text)], -1))

    specs = [tf.TensorSpec([None], dtype, name) for name, dtype in _DTYPES.items()]
    traced = {
        function.__name__: tf.function(function, autograph=False).get_concrete_function(
            *specs[:count]
        )
        for function, count in ((greedy_decode, 1), (edits, 3), (edits_in_passes, 4))
    }
    return {"serving_default": traced["greedy_decode"], **traced}


def _checked(*inputs: tf.Tensor) -> list[tf.Tensor]:
    """The four inputs, which flow on only if they keep every rule, so a refusal costs no work."""
    # TF Serving does not compare a request's shapes with the signature's.
    columns = [tf.ensure_shape(column, [None]) for column in inputs]
    text, _, protect, passes = columns
    sizes = tf.strings.length(tf.concat([text, protect], 0))
    checks = {
        "every input needs one entry for each text": [tf.size(c) == tf.size(text) for c in columns],
        f"a text or word list is over the limit of {MAX_TEXT_BYTES >> 20} MiB": (
            sizes <= MAX_TEXT_BYTES
        ),
        f"passes is at most {MAX_PASSES}": passes <= MAX_PASSES,
    }
    with tf.control_dependencies([_check(holds, rule) for rule, holds in checks.items()]):
        return [tf.identity(column) for column in columns]


def _check(holds: Any, rule: str) -> tf.Operation:
    return tf.debugging.Assert(tf.reduce_all(holds), [rule])


def _applied(texts: tf.Tensor, edits: Edits) -> tf.Tensor:
    """The texts with their edits made. It cuts bytes, so all else comes back exactly."""
    count = tf.size(texts)
    _, splits = decode(texts)
    joined = tf.strings.reduce_join(texts)
    starts_character = tf.io.decode_raw(joined + " ", tf.uint8) // 64 != 2
    # An empty edit at the end of each text brings in what follows its last real one.
    owner = tf.concat([edits.text, tf.range(count)], 0)
    order = tf.argsort(owner, stable=True)
    start, end = (
        tf.gather(
            arrays.where(starts_character),
            tf.gather(tf.concat([tf.gather(splits, edits.text) + at, splits[1:]], 0), order),
        )
        for at in (edits.start, edits.end)
    )
    kept = tf.strings.substr(joined, arrays.previous(end), start - arrays.previous(end))
    replacement = tf.gather(tf.concat([edits.replacement, tf.zeros_like(texts)], 0), order)
    return tf.strings.unsorted_segment_join(kept + replacement, tf.gather(owner, order), count)


def _padded(edits: Edits, count: tf.Tensor) -> dict[str, tf.Tensor]:
    counts = tf.math.unsorted_segment_sum(tf.ones_like(edits.text), edits.text, count)
    width = tf.maximum(tf.reduce_max(counts), 0)
    rule = "the padded answer would be too large; send long texts in batches of their own"
    with tf.control_dependencies([_check(width <= _MOST_CELLS // tf.maximum(count, 1), rule)]):
        columns = tf.range(width)
    # Index 0 is the padding.
    index = tf.where(
        columns < counts[:, None], arrays.sums_before(counts)[:-1, None] + columns + 1, 0
    )
    fields = {name: getattr(edits, name) for name in ("start", "end", "replacement", "confidence")}
    outputs = {
        name: tf.gather(tf.concat([tf.zeros([1], field.dtype), field], 0), index)
        for name, field in fields.items()
    }
    return {**outputs, "count": counts}
