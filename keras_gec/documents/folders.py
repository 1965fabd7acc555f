"""The documents in a folder."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from keras_gec.errors import InputError
from keras_gec.files import real

MARKDOWN = (".md", ".markdown", ".mdx")
_SUFFIXES = (".md", ".markdown", ".txt")
# These end in `.txt`, but programs read them.
_NOT_PROSE = re.compile(
    r"(?i)((\w+[-.])?(requirements|constraints)([-._]\w+)?|cmakelists|robots)\.txt"
)


def files_in(paths: Iterable[Path]) -> list[Path]:
    """The files that `paths` name, each once, with the documents in each folder."""
    found: dict[Path, Path] = {}
    for path in paths:
        files = list(_documents(path)) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path}: has no file that ends in {', '.join(_SUFFIXES)}")
        for file in files:
            found.setdefault(real(file), file)
    return list(found.values())


def _documents(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if _is_the_writers(Path(parent, name)))
        for name in sorted(names):
            file = Path(parent, name)
            is_prose = file.suffix.lower() in _SUFFIXES and not _NOT_PROSE.fullmatch(name)
            if is_prose and name[0] != "." and file.is_file():
                yield file


def _is_the_writers(folder: Path) -> bool:
    installed = folder.name == "node_modules" or folder.suffix == ".egg-info"
    return not (folder.name[0] == "." or installed or any(folder.glob("pyvenv.cfg")))
