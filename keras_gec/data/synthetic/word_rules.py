"""The ways to write a rule that matches whole words."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import regex  # type: ignore[import-untyped]

from keras_gec.data.inflections import inflections, paradigms
from keras_gec.data.synthetic.fields import Fields
from keras_gec.data.synthetic.language import Rule
from keras_gec.data.synthetic.word_classes import WORD, WordClasses, class_names, plain

_Spellings = Callable[[Sequence[str]], Sequence[str]]
_GROUP = regex.compile(r"\\([0-9])(?::([a-z]+))?")
_PHRASE = regex.compile(f"{WORD}(?: {WORD})*")


def read_word_rule(rule: Fields, names: Mapping[str, str], word_classes: WordClasses) -> Rule:
    """Checks and compiles a rule whose `words` are a pattern or a table."""

    def translated(key: str, source: str) -> str:
        try:
            return word_classes.translate(rule.expanded(key, source, names))
        except KeyError as error:
            classes = ", ".join(class_names())
            rule.fail(f"{key!r} holds {error}; write words in lower case, or choose from {classes}")

    if isinstance(rule.values["words"], dict):
        rule.allow("words", "before", "after", "rate")
        table = _table(rule)
        source = "|".join(sorted(table, key=len, reverse=True))
        find = rule.pattern("words", translated("words", source), {})
        spellings = _looked_up(table)
    else:
        rule.allow("words", "write", "before", "after", "rate")
        if "write" not in rule:
            rule.fail("give 'write' for these 'words', or make them a table")
        find = rule.pattern("words", translated("words", rule.get("words", str)), {})
        if find.match(""):
            rule.fail("'words' must match at least one word; to insert x before it, write 'x \\0'")
        if "(?<=" in find.pattern:
            rule.fail("'words' cannot look behind itself; put that part in 'before'")
        spellings = _templates(rule, find.groups)
    before, after = (translated(key, rule.get(key, str)) for key in ("before", "after"))
    whole = f"{before and f'(?<={before})'}(?:{find.pattern}){after and f'(?={after})'}"
    in_context = rule.pattern("before' or 'after", whole, {})
    if in_context.groups != find.groups:
        rule.fail("'before' and 'after' cannot capture; write (?:...) for (...)")
    return Rule(find, in_context, spellings, rule.share("rate"), on_words=True)


def _table(rule: Fields) -> dict[str, list[str]]:
    table = Fields(rule.get("words", dict), rule.where)
    if not table.values or not all(map(_PHRASE.fullmatch, table.values)):
        rule.fail("""the keys of 'words' must be lower-case words, as in { their = "there" }""")
    return {correct: table.written(correct) for correct in table.values}


def _looked_up(table: Mapping[str, Sequence[str]]) -> _Spellings:
    return lambda groups: table.get(plain(groups[0]), [])


@cache
def _forms() -> dict[str, dict[str, str]]:
    """The inflections, and the wrong forms that are made by rule."""
    overregular = {
        word: paradigm.forms["overregular"][0]
        for paradigm in paradigms()
        if "overregular" in paradigm.forms
        for form in (("past", "participle") if paradigm.kind == "verb" else ("singular", "plural"))
        for word in paradigm.forms.get(form, [])
    }
    return inflections() | {"overregular": overregular}


def _templates(rule: Fields, groups: int) -> _Spellings:
    texts = rule.written("write")
    for number, form in _GROUP.findall(" ".join(texts)):
        if int(number) > groups:
            rule.fail(f"'write' uses \\{number}, but 'words' has no such group")
        if form and form not in _forms():
            rule.fail(f"'write' asks for the form {form!r}; choose from {', '.join(_forms())}")
    parts = {text: _GROUP.split(text) for text in texts}

    def filled(pieces: list[str], groups: Sequence[str]) -> str | None:
        text = pieces[0]
        for index in range(1, len(pieces), 3):
            number, form, rest = pieces[index : index + 3]
            word = groups[int(number)]
            inflected = _forms()[form].get(word) if form else word
            if inflected is None:
                return None
            text += inflected + rest
        return text

    def spellings(groups: Sequence[str]) -> Sequence[str]:
        made = {text: filled(pieces, groups) for text, pieces in parts.items()}
        return [each for text in texts if (each := made[text]) is not None and each != groups[0]]

    return spellings
