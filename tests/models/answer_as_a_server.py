"""Loads exports as TF Serving does, without keras-gec. Each line of input has a path and texts."""

import gc
import json
import sys

import tensorflow as tf
import tensorflow_text  # noqa: F401 (the server links its operations)

gc.disable()
for path, texts, optimised in map(json.loads, sys.stdin):
    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": not optimised})
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        graph = tf.compat.v1.saved_model.load(session, ["serve"], path)
        signature = graph.signature_def["serving_default"]
        answers = session.run(
            signature.outputs["corrected"].name,
            {signature.inputs["text"].name: [text.encode() for text in texts]},
        )
    assert "keras_gec" not in sys.modules
    print(json.dumps([answer.decode() for answer in answers]), flush=True)
