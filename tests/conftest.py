import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data_dir():
    """The folder of public corpora, which are not in the repository."""
    folder = Path(os.environ.get("KERAS_GEC_DATA", ""))
    if not (folder / "zaebuc").is_dir():
        pytest.skip("KERAS_GEC_DATA does not name a folder of the public corpora")
    return folder
