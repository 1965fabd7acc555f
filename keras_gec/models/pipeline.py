"""Several correctors as one."""

from collections.abc import Sequence
from typing import Any, Self

import keras
import tensorflow as tf

from keras_gec.errors import InputError
from keras_gec.inference import arrays
from keras_gec.inference.draft import Draft, Edits
from keras_gec.inference.gate import ROUNDING
from keras_gec.inference.protection import WordLists
from keras_gec.models.corrector import Corrector
from keras_gec.text.detection import Word
from keras_gec.text.edit import Edit
from keras_gec.text.interface import Decoding


@keras.saving.register_keras_serializable(package="keras_gec")
class Pipeline(Corrector):
    """Gives each corrector the answer of the one before it. Edits refer to the original text.

    ```python
    Pipeline([spelling, tagger]).correct("She go to scool.")
    ```

    Args:
        stages: Trained correctors. Each keeps its own threshold, passes and protected patterns.
        min_confidence: Drops those of the final edits that are less probable.
        passes: The most times that the whole pipeline is run.
    """

    default_confidence = 0.0

    def __init__(self, stages: Sequence[Corrector], *, passes: int = 1, **kwargs: Any) -> None:
        if not isinstance(stages, list | tuple) or not stages:
            raise InputError("a Pipeline takes a list of one or more correctors")
        for stage in stages:
            if not isinstance(stage, Corrector):
                raise InputError(
                    f"a Pipeline's stages are correctors, not {type(stage).__name__}; "
                    "keras_gec.load opens a preset or a file"
                )
        super().__init__(passes=passes, **kwargs)
        self.stages = list(stages)
        self._traced_for = ""
        self.build()

    def fit(self, *arguments: Any, **options: Any) -> None:
        raise InputError("a Pipeline is not trained as a whole; fit each of its stages")

    def _revise(self, draft: Draft, thresholds: tf.Tensor, words: WordLists) -> Draft:
        before = draft.codes
        for stage in self.stages:
            draft = stage._in_passes(
                draft._replace(unsettled=tf.ones_like(draft.codes, tf.bool)),
                tf.maximum(thresholds, stage.min_confidence),
                words,
                tf.fill(tf.shape(thresholds), stage.passes),
            )
        shared = tf.minimum(tf.size(before), tf.size(draft.codes))
        changed = tf.reduce_any(before[:shared] != draft.codes[:shared])
        return draft._replace(unsettled=tf.fill(tf.shape(draft.codes), changed))

    def _text_to_edits(
        self, texts: tf.Tensor, thresholds: tf.Tensor, words: WordLists, passes: tf.Tensor
    ) -> Edits:
        edits = super()._text_to_edits(texts, tf.zeros_like(thresholds), words, passes)
        sure = arrays.where(edits.confidence >= tf.gather(thresholds, edits.text) - ROUNDING)
        return Edits(*(tf.gather(field, sure) for field in edits))

    def _doubt(self, codes: tf.Tensor) -> tf.Tensor:
        return tf.reduce_max([stage._doubt(codes) for stage in self.stages], 0)

    def _find_edits(self, texts: list[str], decoding: Decoding) -> list[list[Edit]]:
        self._follow_stages()
        return super()._find_edits(texts, decoding)

    def _find_words(self, texts: list[str]) -> list[list[Word]]:
        self._follow_stages()
        return super()._find_words(texts)

    def _follow_stages(self) -> None:
        """The graph holds the stages' settings and networks, which their owner may change."""
        for stage in self.stages:
            if isinstance(stage, Pipeline):
                stage._follow_stages()
        state = repr([(one._revision, one.min_confidence, one.passes) for one in self.stages])
        if state != self._traced_for:
            self._traced_for = state
            self._forget_graph()

    def _portable_copy(self) -> Self:
        stages = [stage._portable_copy() for stage in self.stages]
        return type(self)(stages, min_confidence=self.min_confidence, passes=self.passes)

    def _sample_text(self) -> str:
        return " ".join(stage._sample_text() for stage in self.stages)

    def get_config(self) -> dict[str, Any]:
        stages = [keras.saving.serialize_keras_object(stage) for stage in self.stages]
        return {**super().get_config(), "stages": stages}

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Self:
        stages = [keras.saving.deserialize_keras_object(stage) for stage in config["stages"]]
        return super().from_config({**config, "stages": stages})
