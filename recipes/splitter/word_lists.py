"""The tables that are counted: English words, compounds and other languages' stop words."""

import importlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from srl_plugin.annotation.sentence import Sentence

# Those of spaCy's languages in Latin script whose stop words tell them from English.
OTHER_LANGUAGES = "af ca cs da de es et fi fr hr hu id it nb nl pl pt ro sk sv tl tr vi".split()
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_COMPOUND = re.compile(r"\b([a-z]+)-(?=([a-z]+)\b)")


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
            word_tags = tags.get(word) or tags.get(re.sub("n't$|'.*", "", word))
            words[word] = f"{grade}{word_tags.most_common(1)[0][0] if word_tags else '?'}"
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
