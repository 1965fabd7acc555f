"""Tables of least alignment costs, which M2 and the I-measure both trace back through."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Prefix

MAX_CELLS = 16_000_000
"""The largest table that is built: 64 MB, for two texts of 4,000 tokens."""


class TooLarge(Exception):
    """The exact method would exceed a limit on its work.

    Limits count operations and never seconds, so every machine gives the same score.
    """


def shared_prefix(*texts: Sequence[str]) -> int:
    """Returns the number of tokens with which all the texts begin."""
    return min(Prefix.similarity(texts[0], text) for text in texts[1:])


def differences(x: Sequence[str], y: Sequence[str]) -> np.ndarray:
    """Returns whether `x[i] != y[j]`, `(len(x), len(y))`."""
    if len(x) * len(y) > MAX_CELLS:
        raise TooLarge
    ids = {token: number for number, token in enumerate(x)}
    return np.not_equal.outer([ids[token] for token in x], [ids.get(token, -1) for token in y])


def least_costs(differs: np.ndarray, substitution: int, gap: int) -> np.ndarray:
    """Returns the least cost of aligning `x[:i]` with `y[:j]`, `(len(x) + 1, len(y) + 1)`."""
    rows, columns = differs.shape
    # Counted as a saving on all gaps, the dependency along a row is a running maximum.
    gains = np.where(differs, np.int8(2 * gap - substitution), np.int8(2 * gap))
    savings = np.zeros((rows + 1, columns + 1), np.int32)
    for gain, diagonal, above, row in zip(
        gains, savings[:, :-1], savings[:, 1:], savings[1:, 1:], strict=False
    ):
        np.maximum.accumulate(np.maximum(diagonal + gain, above), out=row)
    savings -= gap * np.arange(rows + 1, dtype=np.int32)[:, None]
    return gap * np.arange(columns + 1, dtype=np.int32) - savings
