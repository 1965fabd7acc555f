"""Correctors that write their answer one step at a time."""

from typing import Any, ClassVar

import keras
import tensorflow as tf
from keras import ops

from keras_gec.inference.actions import align, doubts_from_actions, proposals_from_actions
from keras_gec.inference.proposals import Inputs, Proposals
from keras_gec.inference.search import Answers, Decoder, greedy
from keras_gec.layers.sequences import Tensor
from keras_gec.models.character import CharacterCorrector
from keras_gec.training import targets
from keras_gec.training.character_examples import INPUTS


class GeneratingNetwork(keras.Model):
    """A network that `call` runs on known targets, and a search runs step by step."""

    # Whether its outputs are actions (see `inference.actions`), rather than characters.
    has_pointer: ClassVar[bool] = False

    def decoder(self, inputs: Inputs) -> Decoder:
        """Encodes a batch, and returns the steps that decode it."""
        raise NotImplementedError

    def built_now(self) -> Any:
        """Makes the weights, and returns the network."""
        self({name: ops.ones((1, 2)[: spec.shape.rank], "int32") for name, spec in INPUTS.items()})
        return self


def previous_outputs(inputs: Inputs) -> Tensor:
    """What the decoder has written before each step, starting with `PADDING` as a search does."""
    return ops.pad(inputs["targets"], [[0, 0], [1, 0]])[:, :-1]


class GeneratingCorrector(CharacterCorrector):
    """Decodes greedily, to the end mark or to twice a segment's length."""

    network: GeneratingNetwork

    def _targets(self, examples: targets.Examples) -> targets.Targets:
        return targets.actions(examples) if self.network.has_pointer else targets.answers(examples)

    def _propose(self, inputs: Inputs, first: tf.Tensor) -> Proposals:
        return proposals_from_actions(self._actions(inputs), inputs, first, self.vocabulary)

    def _suspect(self, inputs: Inputs, first: tf.Tensor) -> Proposals:
        return doubts_from_actions(self._actions(inputs), inputs, first)

    def _actions(self, inputs: Inputs) -> Answers:
        # The length includes the segment's two edges, which leaves room to lengthen one letter.
        length = inputs["span"][:, 1] - inputs["span"][:, 0] + 2
        answers = greedy(self.network.decoder(inputs), 2 * length)
        return answers if self.network.has_pointer else align(answers, inputs)
