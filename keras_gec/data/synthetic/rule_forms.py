"""The ways to write a rule in a language file."""

from collections.abc import Callable, Mapping, Sequence

import regex  # type: ignore[import-untyped]

from keras_gec.data.synthetic.fields import Fields
from keras_gec.data.synthetic.language import Rule
from keras_gec.data.synthetic.word_classes import WordClasses
from keras_gec.data.synthetic.word_rules import read_word_rule

_Spellings = Callable[[regex.Match], Sequence[str]]
_FORMS = ("write", "recase", "table", "keyboard")
_GROUP = regex.compile(r"\\([0-9])")
# A pattern is asked whether it can begin with a character alone, with nothing before it.
_LOOKS_BACK = regex.compile(r"\(\?<=|\\[BK]")


def read_rule(rule: Fields, names: Mapping[str, str], word_classes: WordClasses) -> Rule:
    """Checks and compiles a rule, in whose patterns `{name}` stands for one of `names`."""
    rule.allow("find", "words", *_FORMS, "before", "after", "rate")
    if "words" in rule:
        return read_word_rule(rule, names, word_classes)
    forms = [form for form in _FORMS if rule.values.get(form, False) is not False]
    if len(forms) != 1 or ("find" in rule) != (forms[0] in ("write", "recase")):
        rule.fail(
            "give one of: 'find' and 'write', 'find' and 'recase', 'table', 'keyboard', 'words'"
        )
    if "find" in rule:
        find = _find(rule, names)
        spellings = _recased if rule.get("recase", bool) else _templates(rule, find.groups)
    else:
        table = _table(rule) if "table" in rule else _keyboard(rule)
        find = regex.compile("|".join(map(regex.escape, sorted(table, key=len, reverse=True))))

        def spellings(match: regex.Match) -> Sequence[str]:
            return table[match[0]]

    before, after = (_context(rule, key, names) for key in ("before", "after"))
    whole = f"(?:{find.pattern}){after and f'(?={after})'}"
    if before:
        # Most places fail on what lies ahead, which is the quicker to test.
        whole = f"{'' if find.groups else f'(?={whole})'}(?<={before}){whole}"
    try:
        return Rule(find, regex.compile(whole, regex.MULTILINE), spellings, rule.share("rate"))
    except regex.error as error:
        rule.fail(f"a pattern cannot be part of a longer one ({error.msg}); drop its comment")


def _find(rule: Fields, names: Mapping[str, str]) -> regex.Pattern:
    find = rule.pattern("find", rule.get("find", str), names)
    if find.match(""):
        rule.fail("'find' must match at least one character; to insert x after it, write '\\0x'")
    if _LOOKS_BACK.search(find.pattern):
        rule.fail("'find' cannot look behind itself; put that part in 'before'")
    return find


def _context(rule: Fields, key: str, names: Mapping[str, str]) -> str:
    context = rule.pattern(key, rule.get(key, str), names)
    if context.groups:
        rule.fail(f"{key!r} cannot capture; write (?:...) for (...)")
    return context.pattern


def _recased(match: regex.Match) -> Sequence[str]:
    return [match[0].swapcase()]


def _templates(rule: Fields, groups: int) -> _Spellings:
    texts = rule.written("write")
    if any("\\g<" in text for text in texts):
        rule.fail("'write' names a group by its number, as in \\1")
    used = [int(number) for text in texts for number in _GROUP.findall(text)]
    if not used:
        return lambda match: texts
    if max(used) > groups:
        rule.fail(f"'write' uses \\{max(used)}, but 'find' has no such group")
    # `str.format` is several times quicker than `Match.expand`.
    formats = [_GROUP.sub(r"{\1}", text.replace("{", "{{").replace("}", "}}")) for text in texts]
    return lambda match: [text.format(match[0], *match.groups("")) for text in formats]


def _table(rule: Fields) -> dict[str, list[str]]:
    table = Fields(rule.get("table", dict), rule.where)
    if not table.values or "" in table:
        rule.fail("""'table' must give what is written for each text, as in { ie = "ei" }""")
    return {correct: table.written(correct) for correct in table.values}


def _keyboard(rule: Fields) -> dict[str, list[str]]:
    """A neighbour is struck instead of a key, or less often beside it."""
    rows = rule.written("keyboard")
    keys = {(y, x): key for y, row in enumerate(rows) for x, key in enumerate(row) if key != " "}
    table: dict[str, list[str]] = {}
    # Fingers slip along a row more than between rows, each of which lies half a key further right.
    steps = [(0, -1), (0, 1)] * 3 + [(-1, 0), (-1, 1), (1, -1), (1, 0)]
    for (y, x), key in keys.items():
        for near in filter(None, (keys.get((y + down, x + right)) for down, right in steps)):
            table.setdefault(key, []).extend([near, near, near, key + near, near + key])
    if not table:
        rule.fail("""'keyboard' must list rows of keys, as in ["qwerty", "asdfgh"]""")
    return table
