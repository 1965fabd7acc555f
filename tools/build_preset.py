"""Trains a preset and packs it into the package. If it is stopped, run it again.

    python tools/build_preset.py NAME CLEAN [--resume-preset] [--minutes M]

CLEAN is a folder of the clean Arabic texts that the presets' cards name, one text a line.
"""

import argparse
import io
import json
import random
import sys
import zipfile
from pathlib import Path

import h5py
import numpy as np

from keras_gec.cli.main import main as keras_gec
from keras_gec.data import read_clean
from keras_gec.files import replacing
from keras_gec.inference.protection import DEFAULT_PATTERNS

PRESETS = Path(__file__).parents[1] / "keras_gec" / "presets"
WORK = Path("build", "presets")
# How often each text is read in an epoch. Wikipedia lacks the first and second person, which the
# short everyday sentences have. FLORES is left out, to measure the damage to clean text on.
REPEATS = {"wikipedia": 1, "tatoeba": 5, "common-voice": 5, "tico19": 2, "ud-pud": 3}
SHORT = ("tatoeba", "common-voice")
FATHATAN = "\u064b"
# Latin words, and words with any diacritic but the fathatan that plain text often has.
PROTECTED = [*DEFAULT_PATTERNS, r"\p{Latin}+", r"[\x{64c}-\x{65f}\x{670}\x{671}\x{6d6}-\x{6ed}]"]
SHARED = {"words": 80_000, "dropout": 0.05, "batch_size": 64, "protected_patterns": PROTECTED}
RECIPES = {
    "ar": ("birnn", {"units": 128, "min_confidence": 0.7}),
    "attention_ar": ("attention", {"units": 96, "words": 50_000, "min_confidence": 0.7}),
}


def training_text(folder: Path) -> list[str]:
    """Short sentences are joined, so that there are full stops to lose inside a text."""
    generator = random.Random(0)
    texts = []
    for name, repeats in REPEATS.items():
        lines = read_clean(*folder.glob(f"{name}.txt*"))
        for _ in range(repeats):
            left = generator.sample(lines, len(lines))
            while left:
                count = generator.randint(1, 6) if name in SHORT else 1
                texts.append(" ".join(left[-count:]))
                del left[-count:]
    return [text.replace(FATHATAN, "") if generator.random() < 0.6 else text for text in texts]


def pack(model: Path, preset: Path, settings: dict) -> None:
    """Stores the weights in 16 bits, without the optimizer. Keras reads that as it is."""
    with zipfile.ZipFile(model) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    config = json.loads(files["config.json"])
    del config["compile_config"]
    config["config"] |= {name: settings[name] for name in ("min_confidence", "protected_patterns")}
    weights = io.BytesIO()
    with h5py.File(io.BytesIO(files["model.weights.h5"])) as old, h5py.File(weights, "w") as new:

        def copy(name: str, item: h5py.HLObject) -> None:
            if name.startswith("optimizer"):
                return
            if isinstance(item, h5py.Group):
                new.require_group(name).attrs.update(item.attrs)
            else:
                new[name] = item[()].astype(np.float16) if item.dtype == np.float32 else item[()]

        old.visititems(copy)
    files["config.json"] = json.dumps(config, ensure_ascii=False).encode()
    files["model.weights.h5"] = weights.getvalue()
    with replacing(preset) as path, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("name", choices=RECIPES)
    parser.add_argument("clean", type=Path)
    parser.add_argument("--minutes", help="how long to train; by default, one epoch")
    parser.add_argument("--resume-preset", action="store_true", help="train the preset further")
    arguments = parser.parse_args()
    architecture, own = RECIPES[arguments.name]
    settings = SHARED | own
    WORK.mkdir(parents=True, exist_ok=True)
    text, model = WORK / f"{arguments.name}.txt", WORK / f"{arguments.name}.keras"
    preset = PRESETS / model.name
    text.write_text("\n".join(training_text(arguments.clean)), encoding="utf-8")
    command = ["train", str(text), "--errors", "ar", "-o", str(model)]
    command += ["--minutes", arguments.minutes] if arguments.minutes else ["--epochs", "1"]
    command += [f"--set={name}={json.dumps(value)}" for name, value in settings.items()]
    if arguments.resume_preset:
        command += ["--from", str(preset), "--learning-rate", "0.002"]
    else:
        command += ["--arch", architecture, "--seed", "1"]
    if status := keras_gec(command):
        sys.exit(status)
    pack(model, preset, settings)


if __name__ == "__main__":
    main()
