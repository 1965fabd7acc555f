"""Reading the lines of a UTF-8 file, compressed or not."""

import bz2
import codecs
import gzip
import lzma
import zlib
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from keras_gec.errors import InputError
from keras_gec.files import decode, open_input

DECOMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
}


def read_lines(path: str | PathLike[str]) -> list[str]:
    """Returns a file's lines without their ends. Only LF, CRLF and CR end a line."""
    with open_input(path) as file:
        content = file.read()
    suffix = Path(path).suffix.lower()
    if suffix in DECOMPRESSORS:
        try:
            content = DECOMPRESSORS[suffix](content)
        except (OSError, EOFError, ValueError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"{path}: damaged, or not a {suffix} file ({error})") from None
    # Files that were joined keep their byte-order marks.
    lines = (line.removeprefix(codecs.BOM_UTF8) for line in content.splitlines())
    return [decode(line, path, number) for number, line in enumerate(lines, 1)]


def uncompressed(path: str | PathLike[str]) -> Path:
    """Returns `path` without its `.gz`, `.bz2` or `.xz`."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path
