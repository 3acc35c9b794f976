"""Reads the corpora and the unlabelled text that a recipe is given."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from recipes.common.stages import logger
from srl_plugin import Sentence, formats
from srl_plugin.documents import passages
from srl_plugin.errors import SrlError
from srl_plugin.language import Language
from srl_plugin.language.tokenizing import Splitter, tokenize
from srl_plugin.storage import files


def labelled(paths: Iterable[Path]) -> Iterator[Sentence]:
    """The sentences of files or folders, in the formats that the files' endings name."""
    endings = [ending for name in formats.READABLE for ending in formats.FORMATS[name].endings]
    for path in paths:
        for file in files.expand(str(path), endings):
            format_name = formats.told_format(file)
            if format_name is None:
                raise SrlError(f"{file}: its ending names no format; use srl convert to get .jsonl")
            yield from formats.read(file, format_name)


def unlabelled(paths: Iterable[Path], language: Language, split: Splitter) -> Iterator[Sentence]:
    """The sentences of .txt files, and those of .jsonl files in their own words, without labels."""
    for path in paths:
        for file in files.expand(str(path), (".txt", ".jsonl")):
            if formats.told_format(file) == "srl_jsonl":
                for sentence in formats.read(file, "srl_jsonl"):
                    yield Sentence(sentence.words, text=sentence.text, complete=False)
            else:
                yield from split_text(files.whole_text(file), language, split)


def split_text(text: str, language: Language, split: Splitter) -> Iterator[Sentence]:
    for passage in passages.of_text(text, language):
        cleaned = passage.cleaned.text
        words = tuple(cleaned[start:end] for start, end in tokenize(cleaned, split))
        yield Sentence(words, text=cleaned, complete=False)


def usable(
    sentences: Iterable[Sentence], lengths: range, known: Iterable[Sentence] = ()
) -> Iterator[Sentence]:
    """Each sentence once, if its number of words is in `lengths` and it is not among `known`."""
    seen = {sentence.words for sentence in known}
    left_out = 0
    for sentence in sentences:
        if len(sentence.words) in lengths and sentence.words not in seen:
            seen.add(sentence.words)
            yield sentence
        else:
            left_out += 1
    if left_out:
        message = "Left out %d sentences that are repeated, or not of %d to %d words"
        logger.info(message, left_out, lengths[0], lengths[-1])
