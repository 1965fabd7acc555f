"""Makes the package's table of English inflections.

    python tools/build_inflections.py CLEAN

CLEAN is a folder of clean English texts. Spelling rules propose each word's forms, the texts say
which of them exist, and the word's neighbours say whether it is a noun, a verb or an adjective.
"""

import argparse
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from keras_gec.data.inflections import TABLE
from keras_gec.data.lines import read_lines

MOST = {"noun": 4_000, "verb": 2_200, "adjective": 1_500}
# Of a word's uses. A verb has three attested forms to vouch for it, so it needs less.
LEAST_SHARE = {"noun": 0.03, "verb": 0.005, "adjective": 0.3}
CUES = {
    "determiner": "the a an my your his their our its every another",
    "preposition": "of in for with on from about without by",
    "verbal": "will would can could should must may might don't didn't doesn't can't I we they",
    "to": "to",
    "degree": "very too quite extremely relatively pretty fairly so more most less how",
    "copula": "is are was were be become seems",
}
PHRASE_ENDS = ". , ? ! ; of in to for with on that is was has and at from which"
ADJECTIVE_NOUNS = "ent:ence ant:ance ent:ency y:iness :ness ble:bility e:ity :ity ful:"
VERB_NOUNS = "ate:ation ute:ution ize:ization :ment ct:ction"
HEADER = "# Made by tools/build_inflections.py. inflections.py describes the columns.\n"

LISTS = tomllib.loads(Path(__file__).with_name("english_irregulars.toml").read_text("utf-8"))
Counts = dict[str, Counter[str]]


def listed(name: str) -> dict[str, list[str]]:
    entries = (entry.split() for entry in LISTS[name].split(","))
    return {word: ["" if form == "-" else form for form in forms] for word, *forms in entries}


VERBS, NOUNS, ADJECTIVES, DERIVED = map(listed, ("verbs", "nouns", "adjectives", "derived"))
MASS, UNDERIVED, UNLISTED = (set(LISTS[name].split()) for name in ("mass", "underived", "unlisted"))


def count(folder: Path) -> Counts:
    """Counts each word: in all, after each kind of cue, and as the end of a phrase after one."""
    cues = {word: name for name, words in CUES.items() for word in words.split()}
    ends = set(PHRASE_ENDS.split())
    counts: Counts = defaultdict(Counter)
    for path in sorted(folder.glob("*.txt*")):
        tokens = re.findall(r"[\w'-]+|[^\w ]", "\n".join(read_lines(path)))
        counts["all"].update(tokens)
        for before, word, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if cue := cues.get(before):
                counts[cue][word] += 1
                if after in ends:
                    counts[f"{cue} end"][word] += 1
    return counts


def with_s(word: str) -> list[str]:
    if re.search("[^aeiou]y$", word):
        return [word[:-1] + "ies"]
    if re.search("([sxz]|sh)$", word):
        return [word + "es"]
    return [word + "es", word + "s"] if word.endswith(("o", "ch")) else [word + "s"]


def with_ending(word: str, ending: str) -> list[str]:
    """The ways to add an ending that starts with a vowel. Stress decides between two."""
    if ending == "ing" and word.endswith("ie"):
        return [word[:-2] + "ying"]
    if word.endswith("e"):
        return [word + ending if ending == "ing" and word[-2] in "eoy" else word[:-1] + ending]
    if ending != "ing" and re.search("[^aeiou]y$", word):
        return [word[:-1] + "i" + ending]
    if re.search("([^aeiou]|qu)[aeiou][^aeiouwxy]$", word):
        doubled = word + word[-1].replace("c", "k") + ending
        return [doubled] if re.fullmatch("(qu|[^aeiou])*..", word) else [word + ending, doubled]
    return [word + ending]


def with_ly(word: str) -> str:
    for ending, adverb in (
        ("(?<=[^aeiou])le", "ly"),
        ("(?<=..[^aeiou])y", "ily"),
        ("ic", "ically"),
    ):
        if re.search(f"{ending}$", word):
            return re.sub(f"{ending}$", adverb, word)
    return word + "ly"


def attested(forms: list[str], seen: Counter[str], least: int = 2) -> str:
    """The commonest of the forms. A verb's final l may be doubled or not, so both stay."""
    forms = sorted(forms, key=lambda form: -seen[form])
    if seen[forms[0]] < least:
        return ""
    either = len(forms) == 2 and re.search("[^l]l(ed|ing)$", forms[0])
    return "/".join(forms) if either else forms[0]


def derived(word: str, rules: str, counts: Counts) -> str:
    pairs = (rule.split(":") for rule in rules.split())
    nouns = [word.removesuffix(old) + new for old, new in pairs if word.endswith(old)]
    heads = counts["determiner end"] if word.endswith("ful") else counts["all"]
    nouns = [noun for noun in nouns if heads[noun] >= 15 and not {word, noun} & UNDERIVED]
    return DERIVED.get(word, nouns or [""])[0]


def verb(word: str, counts: Counts) -> list[str] | None:
    seen = counts["all"]
    ing, past = (attested(with_ending(word, ending), seen, 1) for ending in ("ing", "ed"))
    third = "has" if word == "have" else max(with_s(word), key=lambda form: seen[form])
    if word in VERBS:
        forms = VERBS[word] or [word]
        ing = ing or with_ending(word, "ing")[-1]
    elif (
        ing and past and counts["verbal"][word] and counts["verbal"][word] + counts["to"][word] > 2
    ):
        forms = [past]
    else:
        return None
    pasts = f"{forms[0]}/{forms[-1]}".split("/")
    regular = [form for form in with_ending(word, "ed") if form not in pasts and seen[form] < 3]
    wrong = regular[0] if word in VERBS and regular else ""
    action = "" if word in ADJECTIVES else derived(word, VERB_NOUNS, counts)
    return [word, third, ing, forms[0], forms[-1], action, wrong]


def noun(word: str, counts: Counts) -> list[str] | None:
    seen = counts["all"]
    if word in MASS:
        return [word, "", with_s(word)[0]]
    if word in NOUNS:
        plural = NOUNS[word][0]
        wrong = plural.split("/")[0] + "s" if plural[-1] != "s" or "/" in plural else word + "s"
        return [word, plural, "" if wrong.endswith("ss") or wrong in plural.split("/") else wrong]
    plural = attested(with_s(word), seen)
    plural_cues = counts["determiner"][plural] + counts["preposition"][plural]
    heads = counts["determiner end"][word] + counts["preposition end"][word]
    if not plural_cues or heads < 2 or plural in UNLISTED:
        return None
    return [word, plural, ""]


def adjective(word: str, counts: Counts) -> list[str] | None:
    seen = counts["all"]
    if word in VERBS:
        return None
    forms = ADJECTIVES.get(word)
    if forms is None:
        graded = counts["degree end"][word] + counts["copula end"][word]
        heads = counts["determiner end"][word] + counts["preposition end"][word]
        adverb = attested([with_ly(word)], seen)
        suffixed = re.search("(al|ic|ous|ive|ful|less|[ai]ble)$", word) and seen[word] > 8 * heads
        stems = (word[:-1], word[:-2], word[:-3], word[:-3] + "y")
        compared = word.endswith("er") and any(
            word in with_ending(stem, "er") and attested(with_ending(stem, "est"), seen)
            for stem in stems
            if len(stem) > 2
        )
        if (
            compared
            or word.endswith(("ly", "ing", "ed"))
            or not (
                (suffixed and (adverb or graded))
                or (graded > max(heads, 1) and counts["degree"][word])
            )
        ):
            return None
        degrees = [attested(with_ending(word, ending), seen, 1) for ending in ("er", "est")]
        forms = [adverb, *(degrees if all(degrees) else ["", ""])]
    return [word, *forms, derived(word, ADJECTIVE_NOUNS, counts)]


def shares(word: str, kinds: set[str], counts: Counts) -> dict[str, float]:
    """Roughly how often the word is of each of the kinds that it may be."""
    evidence = {
        "noun": counts["determiner end"][word] + counts["preposition end"][word],
        "verb": 2 * counts["verbal"][word],
        "adjective": 3 * (counts["degree"][word] + counts["copula"][word]),
    }
    total = sum(evidence[kind] + 1 for kind in kinds)
    return {kind: (evidence[kind] + 1) / total for kind in kinds}


def traits(kind: str, word: str, share: float, counts: Counts) -> str:
    found = ["usual"] if share >= 0.75 else []
    bare, determined = counts["preposition end"][word], counts["determiner end"][word]
    if kind == "noun" and (word in MASS or bare > 0.8 * determined):
        found.append("mass")
    elif kind == "noun" and bare < 0.2 * determined:
        found.append("count")
    return " ".join(found)


def rows(counts: Counts) -> Iterator[list[str]]:
    """Yields the commonest words first, since a form of two words is taken for the first's."""
    seen = counts["all"]
    yield ["verb", "usual", "be", "is", "being", "was/were", "been", "", "", "am/are"]
    inflected = {form for forms in VERBS.values() for form in "/".join(forms).split("/")}
    inflected = (inflected - set(VERBS)) | {forms[0].split("/")[0] for forms in NOUNS.values()}
    words = {word for word in seen if seen[word] >= 8 and re.fullmatch("[a-z]{3,}", word)}
    words = (words - UNLISTED) | {*VERBS, *NOUNS, *MASS, *ADJECTIVES}
    left = dict(MOST)
    for word in sorted(words, key=lambda word: (-seen[word] - seen[with_s(word)[0]], word)):
        found = {make.__name__: make(word, counts) for make in (verb, noun, adjective)}
        kinds = {kind for kind, forms in found.items() if forms}
        if word in inflected:
            kinds &= {"noun"} if counts["determiner end"][word] > seen[word] / 10 else set()
        share = shares(word, kinds, counts)
        for kind, forms in found.items():
            irregular = word in {"verb": VERBS, "noun": NOUNS, "adjective": ADJECTIVES}[kind]
            common = share.get(kind, 0) >= LEAST_SHARE[kind] and left[kind] > 0
            if forms and kind in kinds and (common or irregular):
                left[kind] -= 1
                yield [kind, traits(kind, word, share[kind], counts), *forms]


def write(counts: Counts) -> None:
    lines = ("\t".join(row).rstrip("\t") + "\n" for row in rows(counts))
    TABLE.write_text(HEADER + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clean", type=Path)
    write(count(parser.parse_args().clean))
