"""Asks a served model for corrections, with nothing but `pip install tensorflow-serving-api`.

python examples/grpc_client.py localhost:8500 "Tihs is a tset." "And tihs."
"""

import sys

import grpc
from tensorflow_serving.apis.predict_pb2 import PredictRequest
from tensorflow_serving.apis.prediction_service_pb2_grpc import PredictionServiceStub

address, *texts = sys.argv[1:]

# Every input has one entry for each text.
batch = {"dim": [{"size": len(texts)}]}
text = {"dtype": "DT_STRING", "tensor_shape": batch, "string_val": [t.encode() for t in texts]}
# No protected words, and a negative threshold, which stands for the model's own.
protect = {"dtype": "DT_STRING", "tensor_shape": batch, "string_val": [b""] * len(texts)}
threshold = {"dtype": "DT_FLOAT", "tensor_shape": batch, "float_val": [-1.0] * len(texts)}

# Without this option, gRPC refuses a reply of over 4 MiB.
with grpc.insecure_channel(address, [("grpc.max_receive_message_length", -1)]) as channel:
    server = PredictionServiceStub(channel)

    request = PredictRequest(model_spec={"name": "gec"}, inputs={"text": text})
    for corrected in server.Predict(request, timeout=30).outputs["corrected"].string_val:
        print(corrected.decode())

    request = PredictRequest(
        model_spec={"name": "gec", "signature_name": "edits"},
        inputs={"text": text, "protect": protect, "min_confidence": threshold},
    )
    edits = server.Predict(request, timeout=30).outputs

# Each text has a row of edits, padded to one width. Offsets count code points, as Python does.
width = edits["start"].tensor_shape.dim[1].size
for row, count in enumerate(edits["count"].int_val):
    for cell in range(row * width, row * width + count):
        original = texts[row][edits["start"].int_val[cell] : edits["end"].int_val[cell]]
        replacement = edits["replacement"].string_val[cell].decode()
        print(f"{original} -> {replacement} ({edits['confidence'].float_val[cell]:.0%})")
