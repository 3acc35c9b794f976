"""The training data of the Chinese model."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from recipes.chinese.script import folded_text
from recipes.common import corpora, notation
from recipes.common.overlap import OverlapFilter
from srl_plugin import Sentence, formats
from srl_plugin.annotation.text import characters_of
from srl_plugin.corpus.zh.sources import SOURCES
from srl_plugin.language.table import CHINESE

WRITTEN = Path(__file__).with_name("labels") / "written"
WRITTEN_TEXT = Path(__file__).with_name("text")
_TEXT_LENGTHS = range(4, 121)
# A sentence that shares this many characters in a row with held-out data is left out.
_SHARED_CHARACTERS = 10


def corpus(folder: Path, split: str) -> list[Sentence]:
    """A split of what `srl corpus zh` wrote, in which each character is a word."""
    return list(formats.read(folder / f"{split}.jsonl", "srl_jsonl"))


def merged(
    train: Iterable[Sentence], further: Iterable[Sentence], without_overlap: OverlapFilter
) -> list[Sentence]:
    """A further sentence with the id of one of the corpus's takes its place."""
    by_id = {sentence.id or number: sentence for number, sentence in enumerate(train)}
    new = []
    for sentence in further:
        if sentence.id in by_id:
            by_id[sentence.id] = sentence
        else:
            new.append(sentence)
    return [*by_id.values(), *without_overlap(new)]


def written_sentences() -> list[Sentence]:
    """The model-written sentences, with their labels."""
    return list(notation.read(WRITTEN))


def overlap_filter(held_out: Iterable[Sentence]) -> OverlapFilter:
    """It compares the two scripts as one."""
    return OverlapFilter(held_out, _characters, _SHARED_CHARACTERS)


def _characters(sentence: Sentence) -> list[str]:
    return characters_of(folded_text(sentence.text))


def text(
    sources: Path | None,
    paths: Sequence[Path],
    without_overlap: OverlapFilter,
    known: Sequence[Sentence],
) -> list[Sentence]:
    """The unlabelled sentences that are not `known`, with each folded character as a word."""
    sentences = corpora.unlabelled([WRITTEN_TEXT, *paths], CHINESE, characters_of)
    if sources:
        sentences = chain(sentences, _source_text(sources))
    spelled = (_unlabelled(_characters(sentence)) for sentence in without_overlap(sentences))
    return list(corpora.usable(spelled, _TEXT_LENGTHS, known))


def _unlabelled(characters: Iterable[str]) -> Sentence:
    return Sentence(tuple(characters), complete=False)


def _source_text(folder: Path) -> Iterator[Sentence]:
    for source in SOURCES.values():
        for passage in source.passages_in(source.find(folder, source.text_paths)).values():
            yield from corpora.split_text(passage, CHINESE, characters_of)
