"""A pretrained encoder that tags words with edits."""

import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

import keras
import tensorflow as tf

from keras_gec.inference.encoder import Encoder
from keras_gec.inference.proposals import Proposals, in_batches
from keras_gec.inference.search import Search
from keras_gec.inference.sentences import Sentences
from keras_gec.inference.tag_proposals import TagReader
from keras_gec.inference.view import View
from keras_gec.inference.vocabulary import UNKNOWN
from keras_gec.inference.word_tags import Tagset
from keras_gec.inference.words import COMMON_WORDS, Words, straightened
from keras_gec.models.neural import NeuralCorrector
from keras_gec.models.settings import WordTagSettings
from keras_gec.models.word_network import TagLoss, WordTagNetwork
from keras_gec.training import word_labels
from keras_gec.training.word_examples import WordRecipe

# Small batches have little padding, and stay in a CPU's cache.
_PIECES_IN_A_BATCH = 768
# In a paragraph with code, the odds of an error must be so many times those of `min_error`.
_TECHNICAL = 10.0


@dataclass
class _Pretrained:
    """Holds an encoder's weights, out of Keras's sight, until there is a network for them."""

    weights: list[Any]


@keras.saving.register_keras_serializable(package="keras_gec")
class WordTagCorrector(NeuralCorrector):
    """Tags each word with what becomes of it, of its letter case, and of the gap before it.

    A word is kept, deleted, swapped with the next, replaced, inflected or given another ending.
    A gap gets words or marks, or loses its space. One more head says whether the word is wrong.

    ```python
    model = WordTagCorrector("hf://distilbert/distilbert-base-uncased")
    model.fit(data.read_clean("clean.txt"), errors="en", epochs=1)
    model.fit(data.read_corpus("train.m2"))
    ```

    Args:
        encoder: A KerasHub preset of BERT's family, or a folder with one. A saved model holds
            it whole.
        vocabulary: Learned by `fit`, and given only when a model is loaded.
        **kwargs: The fields of `WordTagSettings`, and the arguments of `NeuralCorrector`.
    """

    settings: WordTagSettings
    vocabulary: Tagset
    default_settings: ClassVar[WordTagSettings] = WordTagSettings()
    _default_loss = TagLoss()

    def __init__(
        self,
        encoder: str | os.PathLike[str] | Encoder = "hf://sentence-transformers/all-MiniLM-L6-v2",
        *,
        vocabulary: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(self.default_settings, **kwargs)
        self._encoder, weights = (
            (encoder, []) if isinstance(encoder, Encoder) else Encoder.fetch(encoder)
        )
        self._pretrained = _Pretrained(weights)
        self.vocabulary = Tagset()
        if vocabulary is not None:
            self._adopt(Tagset.from_config(vocabulary))

    def _grown_vocabulary(self, sources: Sequence[str], references: Sequence[str]) -> Tagset:
        settings = self.settings
        return word_labels.grown(
            self.vocabulary, sources, references, settings.words, settings.tags
        )

    def _new_network(self) -> keras.Model:
        self._reader = TagReader(self.vocabulary, self.settings.keep_bias)
        backbone = self._encoder.new_backbone(self.settings.dropout)
        if self._pretrained.weights:
            backbone.set_weights(self._pretrained.weights)
            self._pretrained.weights = []
        return WordTagNetwork(backbone, self.vocabulary.heads)

    def _recipe(self) -> WordRecipe:
        settings = self.settings
        return WordRecipe(
            self.vocabulary, self._encoder, settings.segment_length, settings.edit_weight
        )

    def _proposals(self, view: View, wanted: tf.Tensor, search: Search) -> Proposals:
        return self._on_sentences(
            self._reader.proposals, view, wanted, self.settings.min_error
        ).apart()

    def _doubts(self, view: View) -> Proposals:
        def doubts(words: Words, at: tf.Tensor, probabilities: tf.Tensor) -> Proposals:
            # What is missing at a paragraph's end counts against its last word.
            at -= tf.cast(tf.gather(words.is_edge, at), tf.int32)
            return Proposals.doubts(tf.gather(words.start, at), probabilities[:, -1])

        return self._on_sentences(doubts, view, None)

    def _on_sentences(
        self,
        read: Callable[[Words, tf.Tensor, tf.Tensor], Proposals],
        view: View,
        wanted: tf.Tensor | None,
        min_error: float = 0.0,
    ) -> Proposals:
        words = view.words
        sentences = Sentences.of(view, words, self._encoder, self.settings.segment_length, wanted)

        odds = tf.where(tf.gather(words.technical, sentences.segments.start), _TECHNICAL, 1.0)
        least = min_error * odds / (min_error * odds + 1 - min_error)

        def run(rows: tf.Tensor, width: tf.Tensor) -> Proposals:
            inputs = sentences.inputs(rows, self._encoder)
            probabilities, filled = self.network.infer(inputs), inputs["shapes"] > 0
            doubt = tf.reduce_max(tf.where(filled, probabilities[..., -1], 0.0), 1, keepdims=True)
            cells = tf.cast(tf.where(filled & (doubt >= tf.gather(least, rows)[:, None])), tf.int32)
            at = tf.gather(sentences.segments.start, tf.gather(rows, cells[:, 0])) + cells[:, 1]
            return read(words, at, tf.gather_nd(probabilities, cells))

        return in_batches(run, sentences.widths, _PIECES_IN_A_BATCH)

    def _unknown(self, view: View) -> tf.Tensor:
        words = view.words
        ids = self._reader.ids(words.lower)
        unseen = self.vocabulary.known.character_ids(straightened(view.codes)) == UNKNOWN
        new = (ids < 0) & ~tf.gather(unseen, words.start)
        foreign = words.foreign(new, (ids >= 0) & (ids < COMMON_WORDS))
        return unseen | words.positions(foreign, view.codes)

    def _sample_text(self) -> str:
        return " ".join(self.vocabulary.known.words[:30])

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "encoder": asdict(self._encoder)}

    def save(self, filepath: str | os.PathLike[str], overwrite: bool = True, **kwargs: Any) -> None:
        self._check_trained()  # Before that, the encoder's weights are not yet the model's.
        super().save(filepath, overwrite, **kwargs)

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Self:
        return super().from_config({**config, "encoder": Encoder(**config["encoder"])})
