from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import srl_plugin
from srl_plugin import Predicate, Sentence, formats
from srl_plugin.backends.jobs import jobs_of
from srl_plugin.joint import characters
from srl_plugin.joint.characters import INSIDE, WordNetwork
from srl_plugin.joint.potential_complements import with_potential_complement
from srl_plugin.joint.task import LATER, NOTHING, START
from tests.support import CORPORA, predicate


def allowed(sentence):
    return [set(np.flatnonzero(row)) for row in characters.finder_targets(sentence)]


def test_a_corpus_of_words_settles_every_character():
    sentence = Sentence(("小王", "交给", "他"), (Predicate(1),))
    assert allowed(sentence) == [{NOTHING}, {INSIDE}, {START}, {LATER}, {NOTHING}]


def test_a_corpus_of_characters_shows_words_only_at_the_edges_of_spans():
    sentence = Sentence(tuple("小王交给张三"), (predicate(2, ("ARG0", 0, 2), pieces=((2, 4),)),))
    either = {NOTHING, INSIDE}
    assert allowed(sentence) == [{NOTHING}, either, {START}, {LATER}, {NOTHING}, either]


def test_a_sentence_that_may_lack_predicates_rules_none_out():
    sentence = Sentence(("小王", "来"), (Predicate(1),), complete=False)
    assert allowed(sentence) == [{NOTHING, START}, {LATER, INSIDE}, {START}]


class RandomNetwork:
    def __init__(self, choices):
        self.choices, self.scores = choices, None

    def finder_probabilities(self):
        return np.eye(4)[self.choices]

    def role_scores(self, jobs):
        size, noise = len(self.choices), np.random.default_rng(0)
        shapes = (size, 5), (size, size), (size,), (3,)
        self.scores = [np.log(noise.dirichlet(np.ones(s[-1]), s[:-1])) for s in shapes]
        return [self.scores]


def test_a_words_scores_are_the_sums_over_its_characters():
    inner = RandomNetwork([NOTHING, INSIDE, START, LATER, NOTHING, INSIDE, INSIDE])
    words = WordNetwork(
        inner, [Sentence(tuple("甲乙丙丁戊己庚"), (Predicate(2, pieces=((2, 4),)),))]
    )
    assert words.sentences[0].words == ("甲乙", "丙丁", "戊己庚")
    [(openings, ends, heads, _)] = words.role_scores(jobs_of(words.sentences))
    extents = list(pairwise([0, 2, 4, 7]))
    for word, (start, end) in enumerate(extents):
        opener = min(range(start, end), key=lambda character: inner.scores[0][character, 0])
        assert openings[word] == pytest.approx(inner.scores[0][opener])
        assert np.exp(heads[word]) == pytest.approx(np.exp(inner.scores[2][start:end]).sum())
        sums = [np.exp(inner.scores[1][opener, left:right]).sum() for left, right in extents]
        assert np.exp(ends[word]) == pytest.approx([0, 1, 0] if word == 1 else sums)


@pytest.mark.parametrize("kind", ["archive", "export"])
def test_a_trained_model_finds_the_words_and_roles_of_raw_text(trained, exported, kind):
    path = exported("joint_zh") if kind == "export" else trained("joint_zh") / "model.tar.gz"
    labeller = srl_plugin.load(path)
    for gold in formats.read(CORPORA / "chinese.jsonl", "srl_jsonl"):
        [answer] = labeller({"sentence": gold.text}).sentences
        assert answer.words == gold.words
        assert tuple(replace(own, lemma=None) for own in answer.predicates) == gold.predicates


def test_words_that_are_joined_across_a_space_have_offsets():
    sentence = Sentence(("交", "给", "他"), text="交 给他")
    [grouped] = WordNetwork(RandomNetwork([START, LATER, NOTHING]), [sentence]).sentences
    assert [grouped.text[start:end] for start, end in grouped.offsets] == ["交给", "他"]


@pytest.mark.parametrize(
    ("words", "spans", "lemma"),
    [
        ("我 看 不 懂", [("ARGM-NEG", 2, 3)], "看懂"),
        ("我 看 得 懂", [], "看懂"),
        ("我 受 不 了", [], "受"),
        ("它 好 不 好", [], "好"),
        ("我 睡 得 好", [("ARGM-EXT", 3, 4)], "睡"),
    ],
)
def test_a_potential_complement_is_part_of_its_verb(words, spans, lemma):
    sentence = Sentence(tuple(words.split()))
    verb = with_potential_complement(predicate(1, *spans, lemma=sentence.words[1]), sentence)
    assert verb.lemma == "".join(sentence.words[index] for index in verb.word_indices) == lemma
