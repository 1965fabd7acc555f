"""What a word tagger can say about a word."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from keras_gec.inference.edit_labels import RESERVED_LABELS
from keras_gec.inference.vocabulary import Vocabulary

DELETE, SWAP, REPLACE, ENDING, FORM = "delete", "swap", "replace", "ending", "form"
# The case that a word gets: its own, or `Case` plus 1.
SAME_CASE, CASES = 0, 4


class WordTag(NamedTuple):
    """`DELETE` a word, `SWAP` it with the next, `REPLACE` it with `new`, change its `ENDING` from
    `old` to `new`, or put it in the `FORM` that `new` names. The word keeps its letter case."""

    kind: str
    old: str = ""
    new: str = ""


@dataclass(frozen=True)
class Tagset:
    """A tagger's vocabulary. Ids start with `KEEP` and `OTHER`, and only ever grow at the end.

    Attributes:
        known: The characters and words of its language.
        words: The tags for a word.
        gaps: What the gap before a word can become, such as `", "` or `" the "`.
        forms: For each form that a tag names, that form of each word.
    """

    known: Vocabulary = field(default_factory=Vocabulary)
    words: tuple[WordTag, ...] = ()
    gaps: tuple[str, ...] = ()
    forms: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def heads(self) -> tuple[int, int, int, int]:
        """How many choices there are for a word, its gap and its case, and whether it is wrong."""
        return RESERVED_LABELS + len(self.words), RESERVED_LABELS + len(self.gaps), CASES, 2

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        forms = {
            name: dict(pair.split(">") for pair in pairs.split())
            for name, pairs in config["forms"].items()
        }
        words = tuple(WordTag(*tag) for tag in config["words"])
        return cls(Vocabulary.from_config(config["known"]), words, tuple(config["gaps"]), forms)

    def get_config(self) -> dict[str, Any]:
        return {
            "known": self.known.get_config(),
            "words": [list(tag) for tag in self.words],
            "gaps": list(self.gaps),
            "forms": {
                name: " ".join(map(">".join, table.items())) for name, table in self.forms.items()
            },
        }
