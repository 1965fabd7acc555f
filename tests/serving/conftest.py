import io
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from keras_gec.cli.main import main
from keras_gec.serving import Client
from tests import toy
from tests.serving.servers import KINDS, PATIENCE, Served


@pytest.fixture(scope="session")
def model():
    return toy.trained("birnn")


@pytest.fixture(scope="session")
def model_file(model, tmp_path_factory):
    file = tmp_path_factory.mktemp("model") / "gec.keras"
    model.save(file)
    return file


@pytest.fixture(scope="session")
def export(model_file):
    """The one version that all tests share, at the path that `keras-gec export` printed."""
    with redirect_stdout(io.StringIO()) as printed:
        assert main(["export", str(model_file), str(model_file.with_suffix(""))]) == 0
    return Path(printed.getvalue().removesuffix("\n"))


@pytest.fixture(scope="session", params=KINDS)
def server(request, export, tmp_path_factory):
    with Served(request.param, export.parent, tmp_path_factory.mktemp("server")) as served:
        yield served


@pytest.fixture
def client(server):
    with Client(server.address, timeout=PATIENCE, retries=0) as client:
        yield client
