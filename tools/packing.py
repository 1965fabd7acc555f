"""Storing a model compactly, as a preset that Keras reads as it is."""

import io
import json
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import h5py
import numpy as np

from keras_gec.files import replacing

PRESETS = Path(__file__).parents[1] / "keras_gec" / "presets"
WORK = Path("build", "presets")
_LARGE = 100_000
# A large matrix is rounded to steps of at most this share of its deviation: about 8 bits each.
_STEP = 1 / 16


def pack(model: Any, name: str) -> None:
    """Writes the preset `name`, with rounded 16-bit weights and without an optimizer."""
    with TemporaryDirectory() as folder:
        model._portable_copy().save(Path(folder, "model.keras"))
        with zipfile.ZipFile(Path(folder, "model.keras")) as archive:
            files = {entry: archive.read(entry) for entry in archive.namelist()}
    weights = io.BytesIO()
    with h5py.File(io.BytesIO(files["model.weights.h5"])) as old, h5py.File(weights, "w") as new:

        def copy(path: str, item: h5py.HLObject) -> None:
            if isinstance(item, h5py.Group):
                new.require_group(path).attrs.update(item.attrs)
            elif item.size < _LARGE:
                new[path] = item[()].astype(np.float16) if item.dtype == np.float32 else item[()]
            else:
                values = _rounded(item[()]) if item.dtype == np.float32 else item[()]
                new.create_dataset(path, data=values, compression="gzip", compression_opts=9)

        old.visititems(copy)
    files["model.weights.h5"] = weights.getvalue()
    files["config.json"] = json.dumps(json.loads(files["config.json"]), ensure_ascii=False).encode()
    with (
        replacing(PRESETS / f"{name}.keras") as path,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for entry, content in files.items():
            archive.writestr(entry, content)


def _rounded(weights: np.ndarray) -> np.ndarray:
    """Multiples of a power of two are exact in float16, and few, so they compress well."""
    step = 2 ** np.floor(np.log2(max(weights.std() * _STEP, 1e-7)))
    return (np.round(weights / step) * step + 0.0).astype(np.float16)
