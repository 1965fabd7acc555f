"""Opening a user's files, with errors that name them, and writing a file whole or not at all."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from keras_gec.errors import InputError


def open_input(path: str | os.PathLike[str]) -> BinaryIO:
    """Opens a file to read its bytes, or raises `InputError`."""
    try:
        return Path(path).open("rb")
    except IsADirectoryError:
        raise InputError(f"{path}: is a folder; name a file in it") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def real(path: str | os.PathLike[str]) -> Path:
    """Where `path` leads. Unlike `Path.resolve`, it leaves a loop of links for `open` to report."""
    return Path(os.path.realpath(path))


def check_writable(path: str | os.PathLike[str], inputs: Iterable[Path | None] = ()) -> None:
    """Raises `InputError` unless `replacing(path)` can write, and would lose none of `inputs`."""
    if not is_stream(path) and real(path) in (real(one) for one in inputs if one):
        raise InputError(f"{path}: is also an input, which would be lost; name another file")
    if Path(path).is_dir():
        raise InputError(f"{path}: is a folder; name a file to write")
    if Path(path).exists() and not os.access(path, os.W_OK):
        raise InputError(f"{path}: cannot be written: the file is read-only")
    if is_stream(path):
        return
    folder = real(path).parent
    if not folder.is_dir():
        raise InputError(f"{path}: cannot be written: there is no folder {Path(path).parent}")
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def check_model_path(path: str | os.PathLike[str]) -> None:
    """Raises `InputError` unless a model can be saved at `path`."""
    if Path(path).suffix != ".keras":
        raise InputError(f"{path}: the name of a model must end in .keras")
    check_writable(path)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields a path to write, which takes the place of `path` if the block ends without error.

    The path lies beside the target and has the same suffix. A file that is replaced keeps its
    mode, and links to it keep working. A device or a pipe is written directly.
    """
    if is_stream(path):
        yield Path(path)
        return
    target = real(path)
    temporary = target.with_name(f".{target.stem[:40]}.{secrets.token_hex(4)}{Path(path).suffix}")
    try:
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def is_stream(path: str | os.PathLike[str]) -> bool:
    """Whether `path` is a device or a pipe, which cannot be read twice or replaced."""
    return Path(path).is_char_device() or Path(path).is_fifo()
