"""The thesis's second model."""

import keras

from keras_gec.layers import BidirectionalStack
from keras_gec.layers.sequences import Tensor
from keras_gec.models.settings import Settings
from keras_gec.models.tagging import TaggingCorrector


@keras.saving.register_keras_serializable(package="keras_gec")
class BiRNNCorrector(TaggingCorrector):
    """Reads in both directions, through residual layers. The one to try first.

    `from_paper()` is four layers of 90 that output a character at each position.
    """

    paper_settings = Settings.of_thesis(units=90, num_layers=4, epochs=20)
    _is_one_stack = True

    def encode(self, features: Tensor, mask: Tensor, seeds: Tensor) -> Tensor:
        settings = self.settings
        stack = BidirectionalStack(
            settings.units, settings.num_layers, settings.cell, not self.paper, settings.dropout
        )
        return stack(features, mask=mask, seeds=seeds)
