"""What the thesis's two taggers share."""

from typing import ClassVar

import tensorflow as tf

from keras_gec.inference.proposals import Inputs
from keras_gec.inference.recurrence import fused
from keras_gec.inference.vocabulary import PADDING
from keras_gec.layers import BidirectionalStack, StackedLSTM
from keras_gec.layers.sequences import Tensor
from keras_gec.models.tagging import TaggingCorrector


class RecurrentTagger(TaggingCorrector):
    """Has one recurrent stack between the features and the labels."""

    _both_ways: ClassVar[bool]

    def encode(self, features: Tensor, mask: Tensor, seeds: Tensor) -> Tensor:
        settings = self.settings
        stack = (BidirectionalStack if self._both_ways else StackedLSTM)(
            settings.units, settings.num_layers, settings.cell, not self.paper, settings.dropout
        )
        # Padding comes last, so only reading backwards needs a mask, which costs time.
        return stack(features, mask=mask if self._both_ways else None, seeds=seeds)

    def _predict(self, inputs: Inputs) -> tf.Tensor:
        if type(self).encode is not RecurrentTagger.encode:
            return super()._predict(inputs)
        features, stack, output = (layer for layer in self.network.layers if layer.weights)
        characters = inputs["characters"]
        return output(fused(stack, features(characters, inputs["words"]), characters != PADDING))
