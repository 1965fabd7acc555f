"""Correctors that are a network over characters."""

from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from typing import Any, ClassVar, Self

import keras
import numpy as np
import tensorflow as tf

from keras_gec.errors import InputError
from keras_gec.inference.draft import Draft
from keras_gec.inference.gate import gate
from keras_gec.inference.proposals import Inputs, Proposals, propose_in_batches
from keras_gec.inference.protection import WordLists, protected
from keras_gec.inference.segments import cut
from keras_gec.inference.view import View
from keras_gec.inference.vocabulary import UNKNOWN, Vocabulary
from keras_gec.models.corrector import Corrector
from keras_gec.models.settings import Settings
from keras_gec.training.batches import Recipe
from keras_gec.training.targets import Examples, Targets
from keras_gec.training.trainer import Trainer

SETTINGS = [field.name for field in fields(Settings)]


class NeuralCorrector(Trainer, Corrector):
    """A corrector that reads segments of characters with a network, and learns by `fit`.

    Args:
        paper: Whether to build the thesis's network. Use `from_paper` to set it.
        seed: Decides the order of the examples, their variation and the dropout. By default it
            is drawn from the generator that `keras.utils.set_random_seed` seeds.
        vocabulary: Learned by `fit`, and given only when a model is loaded.
        **kwargs: The fields of `Settings`, and the arguments of `Corrector`.

    Attributes:
        network: The Keras model that gives each output's probability, once there is a vocabulary.
    """

    default_settings: ClassVar[Settings] = Settings()
    paper_settings: ClassVar[Settings | None] = None
    # How many characters on each side of a segment the default network reads.
    context: ClassVar[int] = 4

    def __init__(
        self,
        *,
        paper: bool = False,
        seed: int | None = None,
        vocabulary: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        base = self.paper_settings if paper else self.default_settings
        if base is None:
            raise InputError(f"{type(self).__name__} is not one of the thesis's models")
        settings = replace(base, **{name: kwargs.pop(name) for name in SETTINGS if name in kwargs})
        super().__init__(**kwargs)
        self.paper = paper
        self.settings = settings
        if seed is not None and not (isinstance(seed, int) and 0 <= seed < 2**31):
            raise InputError(f"seed must be a whole number from 0 to {2**31 - 1}, not {seed!r}")
        self.seed = int(np.random.randint(2**31)) if seed is None else seed
        self.vocabulary = Vocabulary()
        self.network: keras.Model = None
        if vocabulary is not None:
            self._adopt(Vocabulary.from_config(vocabulary))

    @classmethod
    def from_paper(cls, **kwargs: Any) -> Self:
        """The model as the thesis describes it. It makes every edit, however unsure."""
        return cls(
            paper=True, **{"min_confidence": 0.0, "passes": 1, "protected_patterns": (), **kwargs}
        )

    def _make_network(self) -> keras.Model:
        """A built model from `training.batches.INPUTS` to `(batch, steps, choices)`."""
        raise NotImplementedError

    def _targets(self, examples: Examples) -> Targets:
        """What the network should output."""
        raise NotImplementedError

    def _propose(self, inputs: Inputs, first: tf.Tensor) -> Proposals:
        """What the network makes of a batch; see `propose_in_batches`."""
        raise NotImplementedError

    def call(self, inputs: Inputs, training: bool = False) -> tf.Tensor:
        if not isinstance(inputs, dict):
            raise InputError("a corrector takes text through its methods correct and edits")
        return self.network(inputs, training=training)

    def build(self, input_shape: Any = None) -> None:
        """Does nothing: the network is built when the vocabulary is known."""

    def _revise(self, draft: Draft, thresholds: tf.Tensor, words: WordLists) -> Draft:
        if self.network is None:
            raise InputError("the model is not trained; call fit, or load a trained one")
        view = View.of(draft.codes)
        features = self.vocabulary.look_up(view)
        wanted = tf.gather(draft.unsettled, view.offsets[:-1])
        segments = cut(view, self.settings.segment_length, self._context, wanted)
        proposals = propose_in_batches(self._propose, features, segments)
        start, end = (tf.gather(view.offsets, at) for at in (proposals.start, proposals.end))
        unknown = features["characters"] == UNKNOWN
        barred = protected(draft.codes, view, unknown, self.protected_patterns, words)
        return gate(draft, proposals._replace(start=start, end=end), barred, thresholds)

    def _sample_text(self) -> str:
        return " ".join([*self.vocabulary.words[:30], *self.vocabulary.characters[:30]])

    @property
    def _context(self) -> int:
        return 1 if self.paper else self.context

    def _recipe(self) -> Recipe:
        return Recipe(
            self.vocabulary,
            self.settings.segment_length,
            self._context,
            self._targets,
            word_dropout=self.settings.dropout,
            sum_over_text=self.paper,
        )

    def _grown_vocabulary(self, sources: Sequence[str], references: Sequence[str]) -> Vocabulary:
        return self.vocabulary.grown(sources, references, self.settings.words)

    def _learn_vocabulary(self, sources: Sequence[str], references: Sequence[str]) -> bool:
        vocabulary = self._grown_vocabulary(sources, references)
        if vocabulary == self.vocabulary:
            return False
        self._adopt(vocabulary)
        return True

    def _adopt(self, vocabulary: Vocabulary) -> None:
        """Makes a network for `vocabulary`, which starts with what the present one has learned."""
        old = self.network
        self.vocabulary = vocabulary
        with self.distribute_strategy.scope():
            network = self._make_network()
        if self.paper:
            for weight in network.trainable_weights:
                weight.assign(keras.random.uniform(weight.shape, -0.1, 0.1))
        if old is not None:
            for weight, learned in zip(network.weights, old.get_weights(), strict=True):
                # Only output biases are vectors that grow, and a new output starts unlikely.
                values = (
                    np.full(weight.shape, learned.min()) if weight.ndim == 1 else weight.numpy()
                )
                values[tuple(map(slice, learned.shape))] = learned
                weight.assign(values)
        # Keras has no public way to replace a layer of a built model.
        self._tracker.unlock()
        self._tracker.untrack(old)
        self.network = network
        self.build()
        self._forget_graph()

    def get_config(self) -> dict[str, Any]:
        vocabulary = None if self.network is None else self.vocabulary.get_config()
        return {
            **super().get_config(),
            **asdict(self.settings),
            "paper": self.paper,
            "seed": self.seed,
            "vocabulary": vocabulary,
        }
