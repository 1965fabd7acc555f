"""Writing a SavedModel as the next version in a server's folder."""

import errno
import secrets
import shutil
from pathlib import Path
from typing import Any

import tensorflow as tf
from tensorflow_serving.apis import prediction_log_pb2

from keras_gec.errors import InputError

WARM_UP_FILE = Path("assets.extra", "tf_serving_warmup_requests")


def versions_in(folder: Path) -> dict[int, Path]:
    """The numbered folders, which are all that a server looks at."""
    return {
        int(path.name): path
        for path in folder.iterdir()
        if path.name.isascii() and path.name.isdigit()
    }


def write_version(folder: Path, signatures: dict[str, Any], sample: str) -> Path:
    """Writes the next version, whole or not at all, and returns its path.

    Args:
        folder: The model's folder, which is made if need be.
        signatures: Traced functions, by name.
        sample: A text for the requests that warm a server up.
    """
    temporary = folder / f".export-{secrets.token_hex(4)}"
    try:
        temporary.mkdir(parents=True)
        root = tf.Module()
        root.weights = list(signatures["serving_default"].variables)
        tf.saved_model.save(root, str(temporary), signatures)
        _write_warm_up(temporary / WARM_UP_FILE, signatures, sample)
        while True:
            target = folder / str(max(versions_in(folder), default=0) + 1)
            try:
                return temporary.rename(target)
            except OSError as error:
                if error.errno != errno.ENOTEMPTY:  # Unless another export took the number.
                    raise
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
    except tf.errors.OpError as error:
        raise InputError(f"{folder}: cannot be written: {error.message}") from None
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


def _write_warm_up(path: Path, signatures: dict[str, Any], sample: str) -> None:
    values = {"text": sample, "min_confidence": -1.0, "protect": "word", "passes": 1}
    path.parent.mkdir()
    with tf.io.TFRecordWriter(str(path)) as writer:
        for name, function in signatures.items():
            log = prediction_log_pb2.PredictionLog()
            request = log.predict_log.request
            request.model_spec.signature_name = name
            for spec in tf.nest.flatten(function.structured_input_signature):
                request.inputs[spec.name].CopyFrom(
                    tf.make_tensor_proto([values[spec.name]], spec.dtype)
                )
            writer.write(log.SerializeToString())
