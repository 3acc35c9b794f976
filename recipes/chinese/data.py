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
from srl_plugin.joint.characters import spelling
from srl_plugin.language.table import CHINESE

WRITTEN = Path(__file__).with_name("sentences")
WRITTEN_TEXT = Path(__file__).with_name("text")
# The sources that hold subtitles and essays. The others are news and Wikipedia.
_EVERYDAY_SOURCES = ("hk", "cfl")
_TEXT_LENGTHS = range(4, 91)
# A sentence that shares this many characters in a row with held-out data is left out.
_SHARED_CHARACTERS = 10


def corpus(folder: Path, split: str) -> list[Sentence]:
    """A split of what `srl corpus zh` wrote, in which each character is a word."""
    return list(formats.read(folder / f"{split}.jsonl", "srl_jsonl"))


def written_sentences() -> list[Sentence]:
    """The model-written everyday sentences, with their roles."""
    return list(notation.read(WRITTEN))


def overlap_filter(held_out: Iterable[Sentence]) -> OverlapFilter:
    """It compares the two scripts as one."""
    return OverlapFilter(held_out, _characters, _SHARED_CHARACTERS)


def _characters(sentence: Sentence) -> list[str]:
    return characters_of(folded_text(sentence.text))


def distillation_text(
    labelled: Iterable[Sentence],
    sources: Path | None,
    paths: Sequence[Path],
    without_overlap: OverlapFilter,
) -> list[Sentence]:
    """Unlabelled sentences, in which each folded character is a word.

    Those that have labels behind them, or are nearest to users' text, come twice.
    """

    def usable(sentences: Iterable[Sentence], known: Sequence[Sentence]) -> list[Sentence]:
        spelled = (_unlabelled(_characters(sentence)) for sentence in without_overlap(sentences))
        return list(corpora.usable(spelled, _TEXT_LENGTHS, known))

    everyday = corpora.unlabelled([WRITTEN_TEXT], CHINESE, characters_of)
    other = corpora.unlabelled(paths, CHINESE, characters_of)
    if sources:
        everyday = chain(everyday, _source_text(sources, _EVERYDAY_SOURCES))
        other_names = [name for name in SOURCES if name not in _EVERYDAY_SOURCES]
        other = chain(other, _source_text(sources, other_names))
    core = [_unlabelled(spelling(sentence.words)) for sentence in labelled]
    core += usable(everyday, known=core)
    return [*core, *core, *usable(other, known=core)]


def _unlabelled(characters: Iterable[str]) -> Sentence:
    return Sentence(tuple(characters), complete=False)


def _source_text(folder: Path, names: Iterable[str]) -> Iterator[Sentence]:
    for source in (SOURCES[name] for name in names):
        for passage in source.passages_in(source.find(folder, source.text_paths)).values():
            yield from corpora.split_text(passage, CHINESE, characters_of)
