"""Asking a served corrector over gRPC."""

from keras_gec.serving.client import Client, ServingError

__all__ = ["Client", "ServingError"]
