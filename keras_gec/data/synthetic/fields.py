"""Reading the values of a TOML table, with errors that say where they are."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import regex  # type: ignore[import-untyped]

from keras_gec.errors import InputError

_NAME = regex.compile(r"(?<!\\[pPN]?)\{([^\W\d][\w-]*)\}")
_KINDS = {str: "a string", list: "a list", dict: "a table", bool: "true or false"}


@dataclass(frozen=True)
class Fields:
    """A table of a language file, and what messages call it."""

    values: dict[str, Any]
    where: str

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def fail(self, problem: str) -> NoReturn:
        raise InputError(f"{self.where}: {problem}")

    def allow(self, *keys: str) -> None:
        """Fails if the table has any other key."""
        for key in self.values:
            if key not in keys:
                self.fail(f"unknown key {key!r}; choose from {', '.join(keys)}")

    def get(self, key: str, kind: type) -> Any:
        """Returns a value of type `kind`, an empty one if the key is missing."""
        value = self.values.get(key, kind())
        if not isinstance(value, kind):
            self.fail(f"{key!r} must be {_KINDS[kind]}, not {value!r:.60}")
        return value

    def strings(self, key: str) -> list[str]:
        """Returns a list of strings, which may be written as one string."""
        value = self.values.get(key, [])
        strings = value if isinstance(value, list) else [value]
        if not all(isinstance(string, str) for string in strings):
            self.fail(f"{key!r} must be a string or a list of strings, not {value!r:.60}")
        return strings

    def share(self, key: str, default: float | None = None) -> float:
        """Returns a number from 0 to 1."""
        value = self.values.get(key, default)
        if value is None:
            self.fail(f"{key!r} is missing; give a number from 0 to 1")
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
            self.fail(f"{key!r} must be a number from 0 to 1, not {value!r:.60}")
        return float(value)

    def written(self, key: str) -> list[str]:
        """Returns the texts that a rule may write."""
        texts = self.strings(key)
        if not texts:
            self.fail(f'{key!r} is an empty list; to write nothing, give ""')
        if regex.search(r"[\p{Cc}\p{Zl}\p{Zp}]", "".join(texts)):
            self.fail(f"{key!r} holds a line break or another control character")
        return texts

    def expanded(self, key: str, source: str, names: Mapping[str, str]) -> str:
        """Returns the value `source` of `key`, with one of `names` put in for each `{name}`."""

        def defined(match: regex.Match) -> str:
            if match[1] not in names:
                self.fail(f"{key!r} uses {match[0]}, which [define] does not give before it")
            return f"(?:{names[match[1]]})"

        if "\b" in source:
            self.fail(f"{key!r} holds a backspace; put a pattern with \\b in 'single quotes'")
        return _NAME.sub(defined, source)

    def pattern(self, key: str, source: str, names: Mapping[str, str]) -> regex.Pattern:
        """Compiles the value `source` of `key`, in which `{name}` stands for one of `names`."""
        try:
            return regex.compile(self.expanded(key, source, names), regex.MULTILINE)
        except regex.error as error:
            self.fail(f"{key!r} is not a regular expression: {error.msg}")
