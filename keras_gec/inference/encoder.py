"""A pretrained encoder's description, and its tokenizer."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import keras
import tensorflow as tf
import tensorflow_text

from keras_gec.errors import InputError, cause_of


@dataclass(frozen=True)
class Encoder:
    """All that it takes to make a KerasHub backbone again, and to feed it, without a hub.

    Attributes:
        backbone: The registered name of its class.
        arguments: Those of its constructor.
        pieces: Its WordPiece vocabulary, one a line.
        uncased: Whether it reads lower case without accents.
        unknown: The piece for what it cannot spell.
        start_id: The id of the piece that opens a text.
        end_id: And of the one that closes it.
    """

    backbone: str
    arguments: dict[str, Any]
    pieces: str
    uncased: bool
    unknown: str
    start_id: int
    end_id: int

    @classmethod
    def fetch(cls, name: str | os.PathLike[str]) -> tuple[Self, list[Any]]:
        """The encoder of a KerasHub preset or folder, and its weights."""
        import keras_hub

        try:
            tokenizer = keras_hub.tokenizers.Tokenizer.from_preset(os.fspath(name))
            if isinstance(tokenizer, keras_hub.tokenizers.WordPieceTokenizer):
                backbone = keras_hub.models.Backbone.from_preset(os.fspath(name))
        # Each hub has its own errors.
        except Exception as error:
            cause = cause_of(error)
            raise InputError(
                f"the encoder {name} cannot be loaded: its hub is out of reach, or has no such "
                f"model. Give hf://OWNER/MODEL or a folder ({cause})"
            ) from error
        if not isinstance(tokenizer, keras_hub.tokenizers.WordPieceTokenizer):
            raise InputError(f"the encoder {name} is not of BERT's family, which reads WordPieces")
        arguments = {k: v for k, v in backbone.get_config().items() if k not in ("name", "dtype")}
        encoder = cls(
            keras.saving.get_registered_name(type(backbone)),
            arguments,
            "\n".join(tokenizer.get_vocabulary()),
            tokenizer.lowercase,
            tokenizer.oov_token,
            tokenizer.start_token_id,
            tokenizer.end_token_id,
        )
        return encoder, backbone.get_weights()

    def new_backbone(self, dropout: float) -> keras.Model:
        """With random weights."""
        import keras_hub

        backbone = keras.saving.get_registered_object(self.backbone)
        if not (isinstance(backbone, type) and issubclass(backbone, keras_hub.models.Backbone)):
            raise InputError(f"{self.backbone} is not an encoder of KerasHub")
        return backbone(**self.arguments | {"dropout": dropout})

    @property
    def longest(self) -> int:
        """The most pieces that it reads."""
        return self.arguments["max_sequence_length"]

    def split(self, words: tf.Tensor) -> tf.RaggedTensor:
        """The ids of each word's pieces."""
        if self.uncased:
            plain = tensorflow_text.normalize_utf8(tf.strings.lower(words, "utf-8"), "NFD")
            words = tf.strings.regex_replace(plain, r"\p{Mn}", "")
        return self._tokenizer.tokenize(words).with_row_splits_dtype(tf.int32)

    @cached_property
    def _tokenizer(self) -> tensorflow_text.FastWordpieceTokenizer:
        # Unlike KerasHub's own tokenizer, it holds no table that a server would have to fill.
        with tf.init_scope():
            return tensorflow_text.FastWordpieceTokenizer(
                self.pieces.split("\n"),
                token_out_type=tf.int32,
                unknown_token=self.unknown,
            )
