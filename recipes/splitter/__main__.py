"""Learns the tables of srl_plugin/language/tables: `python -m recipes.splitter CORPORA`.

CORPORA holds ewt/, en-silver/ and zh-sources/. A tenth of EWT's training documents is held out,
for `python -m benchmarks.segmenting held-out`.
"""

import argparse
import random
from collections.abc import Iterable
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from recipes.splitter.examples import (
    Example,
    chinese_examples,
    prose_examples,
    speech_examples,
    with_rare_stops,
)
from recipes.splitter.saving import save
from recipes.splitter.texts import ewt_documents, silver_sentences
from recipes.splitter.word_lists import compounds, english_words, foreign_words


def fit(examples: Iterable[Example], strength: float) -> dict[str, int]:
    """Weights in hundredths. The L1 penalty, of which `strength` is the inverse, keeps few."""
    answers = []

    def features_of(example: Example) -> list[str]:
        answers.append(example[1])
        return example[0]

    vectorizer = CountVectorizer(analyzer=features_of, min_df=2)
    matrix = vectorizer.fit_transform(examples)
    model = LogisticRegression(
        l1_ratio=1, C=strength, solver="liblinear", fit_intercept=False, tol=1e-3, random_state=0
    )
    weights = (100 * model.fit(matrix, answers).coef_[0]).round().astype(int).tolist()
    pairs = zip(vectorizer.get_feature_names_out(), weights, strict=True)
    return {feature: weight for feature, weight in pairs if weight}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    corpora = parser.parse_args().corpora
    rng = random.Random(0)
    treebank = ewt_documents(corpora, "train")
    sentences = [sentence for document in treebank for sentence in document]
    web = [sentence.text for sentence in sentences]
    genres = silver_sentences(corpora)
    silver = [text for genre in genres.values() for text in genre]
    save("english_words", english_words(sentences, web + silver))
    save("compounds", compounds(web + silver))
    save("foreign_words", foreign_words())

    edited = rng.sample(silver, 45_000) + [text for text in silver if text.endswith("—")] * 3
    rng.shuffle(edited)
    edited[::3] = [with_rare_stops(text, rng) for text in edited[::3]]
    # Web text counts twice: only it has sentences that end with no stop.
    save("prose", fit(prose_examples(web + web + edited), strength=0.8))

    spoken = genres["everyday"] + genres["speech"][:4000] + genres["oratory"][:2000]
    rng.shuffle(spoken)
    save("speech", fit(speech_examples(spoken + web[-7000:]), strength=0.4))
    save("chinese_speech", fit(chinese_examples(corpora), strength=0.6))


if __name__ == "__main__":
    main()
