"""The examples, and a client that we did not write."""

import base64
import json
import re
import runpy
import shutil
import subprocess
import sys

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from tensorflow_serving.apis import prediction_service_pb2

from tests.serving.servers import ROOT

pytestmark = pytest.mark.xdist_group("serving")


@pytest.fixture
def run_example(monkeypatch, capsys):
    """Runs it in this process, which has TensorFlow already, and returns the lines it printed."""

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
        return capsys.readouterr().out.splitlines()

    return run


def with_imports(file):
    """A .proto file and all that it needs, by name."""
    files = {file.name: file}
    for imported in file.dependencies:
        files |= with_imports(imported)
    return files


def test_the_export_example_writes_a_version_that_corrects(run_example, model_file, tmp_path):
    lines = run_example("export.py", model_file, tmp_path / "gec", "teh dog")
    assert lines == [f"wrote {tmp_path / 'gec' / '1'}", "the dog"]


def test_the_grpc_example_gets_corrections_without_our_package(run_example, server):
    source = (ROOT / "examples" / "grpc_client.py").read_text()
    imported = re.findall(r"(?m)^\s*(?:from|import) (\w+)", source)
    assert set(imported) == {"sys", "grpc", "tensorflow_serving"}
    lines = run_example("grpc_client.py", server.address, "😀 teh dog", "a smal recieve")
    assert [line.partition(" (")[0] for line in lines] == [
        "😀 the dog",
        "a small receive",
        "teh -> the",
        "smal -> small",
        "recieve -> receive",
    ]


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="no grpcurl on PATH")
def test_grpcurl_gets_a_correction(server, tmp_path):
    files = with_imports(prediction_service_pb2.DESCRIPTOR).values()
    protos = FileDescriptorSet()
    for file in files:
        file.CopyToProto(protos.file.add())
    (tmp_path / "protos").write_bytes(protos.SerializeToString())
    text = {
        "dtype": "DT_STRING",
        "tensor_shape": {"dim": [{"size": 1}]},
        "string_val": [base64.b64encode(b"teh smal recieve").decode()],
    }
    request = json.dumps({"model_spec": {"name": "gec"}, "inputs": {"text": text}})
    command = ["grpcurl", "-plaintext", "-protoset", tmp_path / "protos", "-d", request]
    method = "tensorflow.serving.PredictionService/Predict"
    reply = json.loads(subprocess.check_output([*command, server.address, method]))
    (answer,) = reply["outputs"]["corrected"]["string_val"]
    assert base64.b64decode(answer) == b"the small receive"
