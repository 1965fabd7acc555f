"""Reading a corpus that has one JSON object a line."""

import json

from keras_gec.data.columns import Columns
from keras_gec.data.corpus import Corpus
from keras_gec.errors import InputError

_EXAMPLE = 'each line is one object, such as {"source": "teh", "reference": "the"}'


def parse_json_lines(lines: list[str], name: str) -> Corpus:
    """Reads the lines of a file that messages call `name`."""
    if "".join(lines[:5]).lstrip().startswith("["):
        raise InputError(f"{name}:1: is a JSON array; {_EXAMPLE}")
    entries = [_entry(line, f"{name}:{n}") for n, line in enumerate(lines, 1) if line.strip()]
    return Corpus.from_texts([e[0] for e in entries], [e[1:] for e in entries], name=name)


def _entry(line: str, where: str) -> list[str]:
    """Returns a line's source, followed by its references."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{where}: not JSON ({getattr(error, 'msg', error)}); {_EXAMPLE}"
        ) from None
    if not isinstance(record, dict):
        raise InputError(f"{where}: not a JSON object; {_EXAMPLE}")
    keys = tuple(record)
    columns = Columns.of(keys, [[str(value) for value in record.values()]])
    columns.check(keys, where)
    texts: list[str] = []
    for index in columns.sources + columns.references:
        key, value = keys[index], record[keys[index]]
        if texts and value is None:
            continue
        for text in value if texts and isinstance(value, list) else [value]:
            if not isinstance(text, str):
                raise InputError(f"{where}: {key!r} must be text, not {json.dumps(text)[:30]}")
            try:
                text.encode()
            except UnicodeEncodeError:
                raise InputError(f"{where}: {key!r} has half of a surrogate pair") from None
            texts.append(text)
    return [texts[0], *([text for text in texts[1:] if text.strip()] or [""])]
