"""The classic baseline: logistic regression over designed features of a parsed sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import SGDClassifier

from srl_plugin import Predicate, Sentence
from srl_plugin.annotation import trees
from srl_plugin.annotation.head_spans import with_heads
from srl_plugin.decoding import Constraints, TagSet
from srl_plugin.decoding.heads import HeadDecoder
from srl_plugin.language.table import ENGLISH

HASHER = FeatureHasher(2**19, input_type="string", alternate_sign=False)


class Features:
    def __init__(self, sentence: Sentence) -> None:
        self.words = [word.lower() for word in sentence.words]
        self.lemmas = list(map(ENGLISH.lemmatize, self.words))
        self.tags, self.heads, self.deps = sentence.pos, sentence.heads, sentence.deps
        self.children = trees.children_of(self.heads)
        self.ancestors = [trees.path_to_root(self.heads, word) for word in range(len(self.words))]

    def of_word(self, word: int) -> list[str]:
        lemma, tag, dep, head = (
            self.lemmas[word],
            self.tags[word],
            self.deps[word],
            self.heads[word],
        )
        return [
            *(f"word {self.words[word]}", f"lemma {lemma}", f"tag {tag}", f"dep {dep}"),
            *(f"lemma-tag {lemma} {tag}", f"lemma-dep {lemma} {dep}", f"tag-dep {tag} {dep}"),
            *(f"parent {self.lemmas[head]}", f"parent-tag {self.tags[head]}") * (head >= 0),
            *(f"before {self.tags[word - 1 : word]}", f"after {self.tags[word + 1 : word + 2]}"),
            *(f"child {self.deps[child]}" for child in self.children[word]),
        ]

    def candidates(self, predicate: int) -> list[int]:
        """Xue and Palmer's pruning: the predicate's ancestors, and its and their children."""
        above = self.ancestors[predicate]
        near = {*above, *(child for word in above for child in self.children[word])}
        return sorted(near - {predicate})

    def of_pair(self, predicate: int, word: int) -> list[str]:
        meeting = next((w for w in self.ancestors[predicate] if w in self.ancestors[word]), None)
        up, down = (
            climb[: climb.index(meeting)] if meeting in climb else climb
            for climb in (self.ancestors[predicate], self.ancestors[word])
        )
        path, tag_path = (
            "↑".join(column[w] for w in up) + "|" + "↓".join(column[w] for w in down[::-1])
            for column in (self.deps, self.tags)
        )
        children = [self.deps[child] for child in self.children[predicate]]
        voice, side = any("pass" in dep for dep in children), word < predicate
        markers = [self.words[c] for c in self.children[word] if self.deps[c] in ("case", "mark")]
        lemma, tag = self.lemmas[predicate], self.tags[predicate]
        return self.of_word(word) + [
            *(f"path {path}", f"tag-path {tag_path}", f"length {len(up)} {len(down)}"),
            *(f"path-lemma {path} {lemma}", f"path-word {path} {self.lemmas[word]}"),
            *(f"path-tags {path} {tag} {self.tags[word]}", f"path-voice {path} {voice} {side}"),
            *(f"path-frame {path} {children}", f"path-subject {path} {'nsubj' in children}"),
            *(
                f"predicate {lemma}",
                f"predicate-tag {tag}",
                f"predicate-dep {self.deps[predicate]}",
            ),
            *(
                f"pair {lemma} {self.lemmas[word]}",
                f"lemma-voice {lemma} {self.deps[word]} {voice}",
            ),
            *(f"marker {markers} {path}", f"marker-lemma {markers} {lemma} {len(up)}"),
            f"distance {np.clip(word - predicate, -8, 8)}",
        ]


def fitted(examples: Iterable[tuple[list[str], int]]) -> SGDClassifier:
    labels: list[int] = []

    def rows() -> Iterator[list[str]]:
        for features, label in examples:
            labels.append(label)
            yield features

    matrix = HASHER.transform(rows())
    model = SGDClassifier(
        "log_loss",
        alpha=1e-7,
        learning_rate="constant",
        eta0=0.1,
        average=True,
        max_iter=6,
        tol=None,
        random_state=0,
    ).fit(matrix, labels)
    # Prediction multiplies by the transpose, and would otherwise copy it on every call.
    model.coef_ = np.asfortranarray(model.coef_)
    return model


class MaximumEntropy:
    """Each role is scored against the rest. Decoding is the same as for the neural model."""

    def __init__(self, train: Sequence[Sentence]) -> None:
        train = list(map(with_heads, train))
        self._tag_set = TagSet(a.role for s in train for p in s.predicates for a in p.arguments)
        self._finder = fitted(self._word_examples(train))
        self._labeller = fitted(self._pair_examples(train))

    def _word_examples(self, train: Sequence[Sentence]) -> Iterator[tuple[list[str], int]]:
        for sentence in train:
            features = Features(sentence)
            gold = {predicate.index for predicate in sentence.predicates}
            yield from ((features.of_word(w), w in gold) for w in range(len(sentence.words)))

    def _pair_examples(self, train: Sequence[Sentence]) -> Iterator[tuple[list[str], int]]:
        for sentence in train:
            features = Features(sentence)
            for predicate in sentence.predicates:
                gold = {
                    head: argument.role
                    for argument in predicate.arguments
                    for head in argument.heads
                }
                for word in features.candidates(predicate.index):
                    yield (
                        features.of_pair(predicate.index, word),
                        self._tag_set.roles.index(gold.get(word, "")),
                    )

    def label(self, sentence: Sentence, find_predicates: bool) -> Sentence:
        features, size = Features(sentence), len(sentence.words)
        indices: Any = [predicate.index for predicate in sentence.predicates]
        if find_predicates:
            is_found = self._finder.predict(HASHER.transform(map(features.of_word, range(size))))
            indices = np.flatnonzero(is_found).tolist()
        scores = np.full((len(indices), size, len(self._tag_set.roles)), -1e4)
        for role_scores, index in zip(scores, indices, strict=True):
            role_scores[:, 0] = 0
            if words := features.candidates(index):
                matrix = HASHER.transform(features.of_pair(index, word) for word in words)
                role_scores[np.ix_(words, self._labeller.classes_)] = np.log(
                    self._labeller.predict_proba(matrix) + 1e-30
                )
        decoder = HeadDecoder(self._tag_set, Constraints())
        return replace(
            sentence,
            predicates=tuple(decoder.label(sentence, list(map(Predicate, indices)), scores)),
        )
