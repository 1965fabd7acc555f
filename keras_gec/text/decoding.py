"""The lines of a stream of bytes."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from keras_gec.errors import InputError
from keras_gec.text.interface import MAX_TEXT_BYTES

BOM = "\ufeff"
# What `surrogateescape` makes of a byte that is no text. Only UTF-16 and binary files have NUL.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def decoded_lines(
    stream: BinaryIO, name: str, encoding: str = "utf-8", advice: str = ""
) -> Iterator[str]:
    """Yields each line with its LF, CRLF or CR, as soon as it is there, or raises `InputError`.

    Args:
        stream: It is left open.
        name: What messages call it.
        encoding: That of its bytes.
        advice: What else mends a wrong encoding.
    """
    reader = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
    fault = f"is not {encoding.upper()} text; save the file as UTF-8{advice}"
    try:
        for number, line in enumerate(iter(lambda: reader.readline(MAX_TEXT_BYTES + 1), ""), 1):
            if bad := _NOT_TEXT.search(line):
                raise InputError(f"{name}:{number}: byte 0x{ord(bad[0]) & 255:02x} {fault}")
            if len(line.encode()) > MAX_TEXT_BYTES:
                raise InputError(
                    f"{name}:{number}: the line is over the limit of {MAX_TEXT_BYTES >> 20} MiB; "
                    "break it into paragraphs"
                )
            yield line
    except UnicodeError:
        raise InputError(f"{name}: {fault}") from None
    finally:
        if not reader.closed:
            reader.detach()
