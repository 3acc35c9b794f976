"""Learns the tables of srl_plugin/language/tables: `python -m recipes.splitter CORPORA`.

CORPORA holds ewt/, en-silver/ and zh-sources/. A tenth of EWT's training documents is held out,
for `python -m benchmarks.segmenting held-out`.
"""

import argparse
import gzip
import importlib
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from srl_plugin import formats
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.documents import boundaries
from srl_plugin.language import abbreviations, learned

# The features of a gap, and whether a sentence ends there.
Example = tuple[list[str], bool]

# Those of spaCy's languages in Latin script whose stop words tell them from English.
OTHER_LANGUAGES = "af ca cs da de es et fi fr hr hu id it nb nl pl pt ro sk sv tl tr vi".split()
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
# A dash ends a sentence that was broken off.
_WELL_FORMED = re.compile(r"[\"“(]?[A-Z].*(?:[.!?][\"”)]?| —)")
# Much of the text was split by a pattern, which left some sentences and headings joined.
_JOINED = re.compile(
    r"(?:[a-z]{5}|\b[a-z]{2,4}(?<!al)(?<!vs)|\d{4})[.!?][\"”)]?\d* ?[\"“]?[A-Z]"
    r"|[a-z] (?:The|We|This|In|It|They) [a-z]"
)
_COMPOUND = re.compile(r"\b([a-z]+)-(?=([a-z]+)\b)")


def ewt_documents(corpora: Path, split: str) -> list[list[Sentence]]:
    """The split "held-out" is every tenth training document, and "train" is the others."""
    name = "train" if split == "held-out" else split
    sentences = formats.read(corpora / f"ewt/conllu/{name}.conllu", "conllu_srl")
    by_document = groupby(sentences, key=lambda sentence: sentence.id.rpartition("-")[0])
    documents = [list(group) for _, group in by_document]
    if split == "train":
        return [document for number, document in enumerate(documents) if number % 10]
    return documents[::10] if split == "held-out" else documents


def silver_sentences(corpora: Path) -> dict[str, list[str]]:
    """By genre. PropBank's examples have no text as it was typed."""
    genres = {}
    for path in sorted((corpora / "en-silver").glob("*.jsonl")):
        with path.open(encoding="utf-8") as lines:
            texts = (json.loads(line).get("sentence", "") for line in lines)
            genres[path.stem] = [
                text for text in texts if _WELL_FORMED.fullmatch(text) and not _JOINED.search(text)
            ]
    return genres


def english_words(treebank: Sequence[Sentence], texts: Iterable[str]) -> dict[str, str]:
    """Each frequent word's grade of capitals, followed by its tag. See `learned`."""
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in treebank:
        for word, tag in zip(sentence.words, sentence.pos or (), strict=True):
            tags[word.lower()][tag] += 1
    counts: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    for text in texts:
        for word in _WORD.findall(text.replace("’", "'"))[1:]:
            counts[word.lower()] += 1
            capitals[word.lower()] += word[0].isupper()
    words = {}
    for word, count in counts.items():
        if count >= 5:
            grade = sum(capitals[word] / count > step for step in (0.03, 0.2, 0.6, 0.95))
            # "we're" has the tag of "we".
            own_tags = tags.get(word) or tags.get(re.sub("n't$|'.*", "", word))
            words[word] = f"{grade}{own_tags.most_common(1)[0][0] if own_tags else '?'}"
    return words


def compounds(texts: Sequence[str]) -> dict[str, int]:
    """Those that are written with a hyphen more often than without, and how often."""
    whole = " ".join(texts).lower()
    closed = Counter(_WORD.findall(whole))
    return {
        f"{left}-{right}": count
        for (left, right), count in Counter(_COMPOUND.findall(whole)).items()
        if count > max(closed[left + right], 1)
    }


def foreign_words() -> dict[str, str]:
    """Each language's stop words, with spaces between them."""
    lists = {}
    for code in OTHER_LANGUAGES:
        stop_words = importlib.import_module(f"spacy.lang.{code}.stop_words").STOP_WORDS
        lists[code] = " ".join(sorted(word for word in stop_words if word.isalpha()))
    return lists


def with_rare_stops(text: str, chance: random.Random) -> str:
    """The sentence with a made-up abbreviation, a name such as "Yahoo!", or a final letter."""
    words = text.split()
    if len(words) < 5:
        return text
    at = chance.randrange(len(words) - 2)
    word, following = words[at], words[at + 1]
    kind = chance.random()
    if kind < 0.1 and words[-1][:-1].islower() and learned.tag_of(words[-1][:-1]) == "NN":
        words[-1] = f"{words[-1][:-1]} {chance.choice('ABCDEIKXYZ')}."
    elif kind < 0.14 and words[-1].endswith("."):
        words[-1] = chance.choice(["U.S.", "U.K.", "p.m.", "a.m.", "Inc.", "Ltd.", "etc.", "D.C."])
    elif not word.isalpha() or learned.is_function_word(word):
        return text
    elif kind < 0.4 and word.istitle() and following.islower():
        words[at] = word + "!"
    elif len(word) > 5:
        short = word[: chance.randint(3, 5)].rstrip("aeiou")
        if chance.random() < 0.3:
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


def save(name: str, table: Mapping[str, object]) -> None:
    content = json.dumps(table, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    (learned.FOLDER / f"{name}.json.gz").write_bytes(gzip.compress(content.encode(), mtime=0))
    print(f"{name}: {len(table):,} entries", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    corpora = parser.parse_args().corpora
    chance = random.Random(0)
    treebank = ewt_documents(corpora, "train")
    sentences = [sentence for document in treebank for sentence in document]
    web = [sentence.text for sentence in sentences]
    genres = silver_sentences(corpora)
    silver = [text for genre in genres.values() for text in genre]
    save("english_words", english_words(sentences, web + silver))
    save("compounds", compounds(web + silver))
    save("foreign_words", foreign_words())

    edited = chance.sample(silver, 45_000) + [text for text in silver if text.endswith("—")] * 3
    chance.shuffle(edited)
    edited[::3] = [with_rare_stops(text, chance) for text in edited[::3]]
    # Web text counts twice: only it has sentences that end with no stop.
    save("prose", fit(prose_examples(web + web + edited), strength=0.8))

    spoken = genres["everyday"] + genres["speech"][:4000] + genres["oratory"][:2000]
    chance.shuffle(spoken)
    save("speech", fit(speech_examples(spoken + web[-7000:]), strength=0.4))
    save("chinese_speech", fit(chinese_examples(corpora), strength=0.6))


if __name__ == "__main__":
    main()
