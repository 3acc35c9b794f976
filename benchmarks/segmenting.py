"""Sentence splitting beside pySBD and spaCy's sentencizer, and the check for other languages.

EWT's documents are each typed as one paragraph. GUM's have their paragraph breaks.
"""

import argparse
import itertools
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import pysbd
import spacy

import srl_plugin
from benchmarks.reporting import CORPORA, percent, print_table
from recipes.splitter.examples import as_spoken
from recipes.splitter.texts import ewt_documents
from srl_plugin.annotation.sentence import Span
from srl_plugin.documents import passages
from srl_plugin.language import identifying, named
from srl_plugin.scoring.tally import Tally

ENGLISH = named("en")
SENTENCIZER = spacy.blank("en")
SENTENCIZER.add_pipe("sentencizer")

Splitter = Callable[[str], Iterable[Span]]


class Document(NamedTuple):
    text: str
    sentences: list[Span]


def typed(paragraphs: Iterable[Sequence[str]]) -> Document:
    text, spans = "", []
    for paragraph in paragraphs:
        for sentence in paragraph:
            spans.append((len(text), len(text) + len(sentence)))
            text += sentence + " "
        text = text.rstrip() + "\n\n" if paragraph else text
    return Document(text, spans)


def documents(name: str) -> list[Document]:
    if name != "gum":
        found = ewt_documents(CORPORA, name)
        return [typed([[sentence.text for sentence in document]]) for document in found]
    content = (CORPORA / "segmentation/en_gum-ud-dev.conllu").read_text("utf-8")
    texts = partial(re.findall, "^# text = (.*)", flags=re.MULTILINE)
    return [
        typed(map(texts, re.split("^# newpar$", document, flags=re.MULTILINE)))
        for document in content.split("# newdoc ")[1:]
    ]


def ours(text: str) -> list[Span]:
    return [(passage.start, passage.end) for passage in passages.of_text(text, ENGLISH)]


def by_paragraph(split: Splitter, text: str) -> Iterator[Span]:
    """The other splitters are told of the paragraphs, and forgiven white space at the edges."""
    for paragraph in re.finditer(".+", text):
        for start, end in split(paragraph[0]):
            yield (
                paragraph.start() + start,
                paragraph.start() + start + len(paragraph[0][start:end].rstrip()),
            )


def with_pysbd(text: str) -> list[Span]:
    return [(span.start, span.end) for span in pysbd.Segmenter(char_span=True).segment(text)]


def with_sentencizer(text: str) -> list[Span]:
    return [(sentence.start_char, sentence.end_char) for sentence in SENTENCIZER(text).sents]


def f1_of(split: Splitter, gold: Iterable[Document]) -> float:
    tally = Tally()
    for text, sentences in gold:
        tally.compare(sentences, split(text))
    return tally.f1


def compare_boundaries(tally: Tally, transcript: Document) -> None:
    found = ours(transcript.text)
    tally.compare((end for _, end in transcript.sentences[:-1]), (end for _, end in found[:-1]))


def report_transcripts(name: str) -> None:
    tally = Tally()
    for text, sentences in documents(name):
        spoken = [as_spoken(text[start:end]) for start, end in sentences]
        transcript = typed([list(filter(None, spoken))])
        if len(transcript.text.split()) >= 100:
            compare_boundaries(tally, transcript)
    print(f"{name} in lower case, with no punctuation: the F1 of boundaries is {percent(tally.f1)}")


def report_short_transcripts(name: str) -> None:
    """Those of 31 to 99 words are the hardest to tell from one long sentence."""
    tally = Tally()
    for text, sentences in documents(name):
        spoken = filter(None, (as_spoken(text[start:end]) for start, end in sentences))
        for run in runs_of(spoken, itertools.cycle((31, 45, 60, 75))):
            transcript = typed([run])
            if len(run) > 1 and len(transcript.text.split()) < 100:
                compare_boundaries(tally, transcript)
    print(f"{name} likewise, in runs of 31 to 99 words: {percent(tally.f1)}")


def runs_of(sentences: Iterable[str], lengths: Iterator[int]) -> Iterator[list[str]]:
    """Sentences that follow each other, until they have the next of these numbers of words."""
    run, missing = [], next(lengths)
    for sentence in sentences:
        run.append(sentence)
        missing -= len(sentence.split())
        if missing <= 0:
            yield run
            run, missing = [], next(lengths)


def report_unstopped(names: Sequence[str]) -> None:
    """How many single sentences of over 30 words are cut, once their final stop is taken away."""
    sentences = [
        text[start:end].removesuffix(".")
        for name in names
        for text, spans in documents(name)
        for start, end in spans
        if len(text[start:end].split()) > 30 and text[end - 1] == "."
    ]
    bare = [re.sub(r"[,;:.!?](?!\w)", "", sentence) for sentence in sentences]
    forms = {
        "as written": sentences,
        "with no punctuation": bare,
        "also in lower case": [sentence.lower() for sentence in bare],
    }
    for form, texts in forms.items():
        share = sum(len(ours(text)) > 1 for text in texts) / len(texts)
        print(f"Of {len(texts)} long sentences with no stop, {form}, {percent(share)}% are cut")


def report_language_check() -> None:
    for split in ("train", "held-out", "dev", "test"):
        sentences = list(itertools.chain.from_iterable(ewt_documents(CORPORA, split)))
        mismatches = [identifying.mismatch_of(sentence.words, ENGLISH) for sentence in sentences]
        caught = sum(mismatch is not None and mismatch.is_certain for mismatch in mismatches)
        print(f"EWT {split}: {caught} of {len(sentences):,} sentences pass for another language")


def report_time() -> None:
    """In CPU seconds, once everything is loaded."""
    texts = [document.text for document in documents("dev")]
    label = srl_plugin.load(threads=1)
    label("Dogs bark. Cats sleep.")
    start = time.process_time()
    for text in texts:
        ours(text)
    splitting = time.process_time() - start
    for result in label.pipe(texts):
        result.to_json()
    labelling = time.process_time() - start - splitting
    print(f"Cleaning and splitting take {percent(splitting / labelling)}% of labelling's time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["gum", "dev"], help="gum, or a split of EWT")
    splitters = {
        "ours": ours,
        "pySBD": partial(by_paragraph, with_pysbd),
        "sentencizer": partial(by_paragraph, with_sentencizer),
    }
    sets = parser.parse_args().sets
    report_time()
    scores = {
        name: [f1_of(split, documents(name)) for split in splitters.values()] for name in sets
    }
    print_table(("", *splitters), [(name, *map(percent, row)) for name, row in scores.items()])
    for name in sets:
        report_transcripts(name)
        report_short_transcripts(name)
    report_unstopped(sets)
    report_language_check()


if __name__ == "__main__":
    main()
