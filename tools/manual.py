"""MkDocs hooks that add the repository's other pages to the manual, so links work in both."""

import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

_ROOT = Path(__file__).parents[1]
_OUTSIDE = (
    "README.md",
    "CONTRIBUTING.md",
    "CITATION.cff",
    "LICENSE",
    "examples/*.py",
    "keras_gec/presets/*.md",
    "serving/**/*",
    "tests/metrics/golden/README.md",
)


def on_files(files: Files, config: Any) -> None:
    for path in (path for pattern in _OUTSIDE for path in _ROOT.glob(pattern) if path.is_file()):
        name = path.relative_to(_ROOT).as_posix()
        files.append(File.generated(config, name, abs_src_path=str(path)))


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    """The site has one folder for `docs/` and the repository's root."""
    if (_ROOT / "docs" / page.file.src_uri).exists():
        return markdown.replace("](../", "](")
    return re.sub(r"(\]\((?:\.\./)*)docs/", r"\1", markdown)
