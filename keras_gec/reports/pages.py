"""Self-contained pages, with no script. The template engine escapes every text."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from keras_gec.documents.correction import Correction
from keras_gec.text.edit import Edit


def page(template: str, **values: Any) -> Iterator[str]:
    """Yields a page in parts, as it reads `values`."""
    import jinja2

    loader = jinja2.PackageLoader("keras_gec.reports")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    return environment.get_template(f"{template}.html").generate(values)


def as_html(corrections: Iterable[Correction]) -> Iterator[str]:
    """Yields one page with every file, and its edits in colour."""
    files = groupby(corrections, lambda correction: correction.piece.file)
    return page("corrections", files=((file, _parts(own)) for file, own in files))


def _parts(corrections: Iterable[Correction]) -> Iterator[tuple[str, Edit | None]]:
    """Yields each stretch that stays, and the edit after it."""
    for correction in corrections:
        piece, position = correction.piece, 0
        for edit in correction.edits:
            yield piece.text[position : edit.start], edit
            position = edit.end
        yield piece.text[position:] + piece.after, None
