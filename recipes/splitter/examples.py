"""The training examples of the classifiers that find where a sentence ends."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from srl_plugin.documents import boundaries
from srl_plugin.language import abbreviations, learned

# The features of a gap, and whether a sentence ends there.
Example = tuple[list[str], bool]


def with_rare_stops(text: str, rng: random.Random) -> str:
    """The sentence with a made-up abbreviation, a name such as "Yahoo!", or a final letter."""
    words = text.split()
    if len(words) < 5:
        return text
    at = rng.randrange(len(words) - 2)
    word, following = words[at], words[at + 1]
    kind = rng.random()
    if kind < 0.1 and words[-1][:-1].islower() and learned.tag_of(words[-1][:-1]) == "NN":
        words[-1] = f"{words[-1][:-1]} {rng.choice('ABCDEIKXYZ')}."
    elif kind < 0.14 and words[-1].endswith("."):
        words[-1] = rng.choice(["U.S.", "U.K.", "p.m.", "a.m.", "Inc.", "Ltd.", "etc.", "D.C."])
    elif not word.isalpha() or learned.is_function_word(word):
        return text
    elif kind < 0.4 and word.istitle() and following.islower():
        words[at] = word + "!"
    elif len(word) > 5:
        short = word[: rng.randint(3, 5)].rstrip("aeiou")
        if rng.random() < 0.3:
            short = word[0] + re.sub("[aeiou]", "", word[1:])[:2] + word[-1]
        is_new = learned.capital_grade(short) is None or short.lower() in abbreviations.OTHERS
        if len(short) > 1 and is_new:
            words[at] = short + "."
    return " ".join(words)


def _chunks(sentences: Sequence[str]) -> tuple[list[boundaries.Chunk], set[int]]:
    """The chunks of sentences that follow each other, and those that begin one."""
    split = [sentence.split() for sentence in sentences]
    chunks = [boundaries.describe(chunk) for sentence in split for chunk in sentence]
    return chunks, set(accumulate(map(len, split)))


def prose_examples(sentences: Sequence[str]) -> Iterator[Example]:
    chunks, starts = _chunks(sentences)
    first = 0
    for gap in range(1, len(chunks)):
        if boundaries.is_candidate(chunks[gap - 1], chunks[gap]):
            yield boundaries.prose_features(chunks, gap, first), gap in starts
        if gap in starts:
            first = gap


def as_spoken(sentence: str) -> str:
    return " ".join(re.findall(r"\w+(?:['’-]\w+)*", sentence.lower()))


def speech_examples(sentences: Sequence[str]) -> Iterator[Example]:
    chunks, starts = _chunks([as_spoken(sentence) for sentence in sentences])
    for gap in range(1, len(chunks)):
        yield boundaries.speech_features(chunks, gap), gap in starts


def chinese_examples(corpora: Path) -> Iterator[Example]:
    """A boundary is where a comma or a stop was, since either ends a clause."""
    sources = corpora / "zh-sources"
    texts = [path.read_text("utf-8")[:70_000] for path in sorted(sources.glob("ntrex/*.txt"))]
    texts.append((sources / "cmrc2018/cmrc2018_dev.txt").read_text("utf-8")[:50_000])
    for path in sorted(sources.glob("ud-*/*.conllu")):
        texts += re.findall("^# text = (.*)", path.read_text("utf-8"), re.MULTILINE)
    clauses = [re.sub(r"\W", "", clause) for clause in re.split("[，。！？；\n]", "\n".join(texts))]
    text, starts = "".join(clauses), set(accumulate(map(len, clauses)))
    for gap in range(1, len(text)):
        yield boundaries.chinese_features(text, gap), gap in starts
