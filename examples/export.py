"""Exports a trained model for TF Serving, and asks the export as a check.

python examples/export.py gec.keras models/gec "Tihs is a tset."
"""

import sys

import tensorflow as tf

from keras_gec import load

model_file, folder, text = sys.argv[1:]
model = load(model_file)

# An export keeps the model's settings, so this is the place to change them.
model.passes = 2

# Each call writes the next version, and a server that watches the folder moves to it.
version = model.export(folder)
print(f"wrote {version}")

# The export is a SavedModel that goes from text to text.
exported = tf.saved_model.load(str(version))
answer = exported.signatures["serving_default"](text=tf.constant([text]))
print(answer["corrected"].numpy()[0].decode())
