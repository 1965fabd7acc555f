"""The thesis's first model."""

import keras

from keras_gec.layers import StackedLSTM
from keras_gec.layers.sequences import Tensor
from keras_gec.models.settings import Settings
from keras_gec.models.tagging import TaggingCorrector


@keras.saving.register_keras_serializable(package="keras_gec")
class RNNCorrector(TaggingCorrector):
    """Reads left to right. By default it sees three characters ahead, and the word it is in.

    `from_paper()` is two layers of 80 that output a character at each position.
    """

    default_settings = Settings(units=128)
    paper_settings = Settings.of_thesis(units=80, num_layers=2, epochs=20)
    _is_one_stack = True

    def encode(self, features: Tensor, mask: Tensor, seeds: Tensor) -> Tensor:
        settings = self.settings
        stack = StackedLSTM(
            settings.units, settings.num_layers, settings.cell, not self.paper, settings.dropout
        )
        # Padding comes last, so it cannot reach a position that counts, and masks cost time.
        return stack(features, seeds=seeds)
