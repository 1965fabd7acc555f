"""Loads an export as TF Serving does, without keras-gec, and answers the JSON texts on stdin."""

import json
import sys

import tensorflow as tf
import tensorflow_text  # noqa: F401 (the server links its operations)

texts = json.load(sys.stdin)
with tf.Graph().as_default(), tf.compat.v1.Session() as session:
    graph = tf.compat.v1.saved_model.load(session, ["serve"], sys.argv[1])
    signature = graph.signature_def["serving_default"]
    answers = session.run(
        signature.outputs["corrected"].name,
        {signature.inputs["text"].name: [text.encode() for text in texts]},
    )
assert "keras_gec" not in sys.modules
json.dump([answer.decode() for answer in answers], sys.stdout)
