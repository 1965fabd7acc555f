"""The sizes of a network, and how it is trained."""

from dataclasses import dataclass, fields

from keras_gec.errors import InputError
from keras_gec.layers.recurrent_stack import CELLS


@dataclass(frozen=True)
class Settings:
    """Each field is an argument of a corrector's constructor. Each class has its own defaults.

    Attributes:
        units: The width of each recurrent layer.
        num_layers: The depth of each recurrent stack.
        embedding_dim: The width of the embeddings.
        cell: `"lstm"` or `"gru"`.
        words: The most words that get an embedding; 0 for none.
        segment_length: The most characters that are corrected at a time.
        dropout: The dropout rate, on features and on words.
        variation: The share of pairs that get a new source in each epoch: the reference itself,
            or the reference with the corpus's errors in new places.
        learning_rate: The rate of the optimizer that `fit` makes.
        decay: That rate is divided by `1 + decay * epoch`.
        batch_size: The default for `fit`, in segments.
        epochs: The default for `fit`.
    """

    units: int = 96
    num_layers: int = 2
    embedding_dim: int = 32
    cell: str = "lstm"
    words: int = 20_000
    segment_length: int = 80
    dropout: float = 0.2
    variation: float = 0.6
    learning_rate: float = 0.004
    decay: float = 0.0
    batch_size: int = 48
    epochs: int = 20

    def __post_init__(self) -> None:
        for field in fields(self):
            name, value = field.name, getattr(self, field.name)
            number = isinstance(value, int | float) and not isinstance(value, bool)
            if name == "cell":
                valid, expected = value in tuple(CELLS), "'lstm' or 'gru'"
            elif name == "learning_rate":
                valid, expected = number and value > 0, "a number above 0"
            elif field.type is float:
                valid, expected = number and 0 <= value < 1, "a number from 0 to below 1"
            else:
                least = 0 if name == "words" else 1
                valid = number and isinstance(value, int) and value >= least
                expected = f"a whole number from {least} up"
            if not valid:
                raise InputError(f"{name} must be {expected}, not {value!r}")


def thesis_settings(units: int, num_layers: int, epochs: int) -> Settings:
    """The thesis's choices, and its toolkit's: one whole text in each step of SGD at 0.1."""
    return Settings(
        units=units,
        num_layers=num_layers,
        embedding_dim=50,
        words=0,
        segment_length=1024,
        dropout=0.0,
        variation=0.0,
        learning_rate=0.1,
        batch_size=1,
        epochs=epochs,
    )
