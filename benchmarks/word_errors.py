"""Counts the word errors that models leave, and the correct words that they change.

    python benchmarks/word_errors.py CORPUS MODEL...

Word errors are the Levenshtein distance between an answer's and its first reference's tokens.
"""

import sys

from rapidfuzz.distance import Levenshtein

from keras_gec import data, load


def distance(texts: list[str], others: list[str]) -> int:
    pairs = zip(texts, others, strict=True)
    return sum(Levenshtein.distance(text.split(), other.split()) for text, other in pairs)


corpus = data.read_corpus(sys.argv[1])
sources, references = list(corpus.sources), [entry[0] for entry in corpus.references]
before, words = distance(sources, references), len(" ".join(references).split())
for path in sys.argv[2:]:
    model = load(path)
    answers = model.correct(sources, tokenized=corpus.tokenized)
    after = distance(answers, references)
    damage = distance(model.correct(references, tokenized=corpus.tokenized), references)
    settled = sum(map(str.__eq__, model.correct(answers, tokenized=corpus.tokenized), answers))
    print(
        f"{path}: {before} word errors become {after}, {1 - after / before:.1%} fewer; "
        f"{damage / words:.2%} of correct words change; {settled} of {len(answers)} answers settle"
    )
