"""Sentence splitting on EWT documents, each typed as one paragraph, beside the sentencizer."""

import argparse
from collections.abc import Iterator
from itertools import accumulate, groupby

import spacy

from benchmarks.reporting import CORPORA, percent, print_table, print_target
from srl_plugin import formats
from srl_plugin.labelling.queries import text_requests
from srl_plugin.language import named
from srl_plugin.scoring.tally import Tally


def documents(split: str) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    sentences = formats.read(CORPORA / f"ewt/conllu/{split}.conllu", "conllu_srl")
    for _, group in groupby(sentences, key=lambda each: each.id.rpartition("-")[0]):
        texts = [each.text for each in group]
        starts = accumulate((len(text) + 1 for text in texts), initial=0)
        yield " ".join(texts), [(at, at + len(t)) for at, t in zip(starts, texts, strict=False)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", nargs="?", default="dev")
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    ours, theirs = Tally(), Tally()
    for text, gold in documents(parser.parse_args().split):
        found = [request.sentence for request in text_requests(text, named("en").split)]
        ours.compare(gold, ((s.char_start, s.char_end) for s in found))
        theirs.compare(gold, ((each.start_char, each.end_char) for each in nlp(text).sents))
    print_table(("ours", "sentencizer"), [(percent(ours.f1), percent(theirs.f1))])
    print_target("the F1 of whole sentences", 100 * ours.f1, 100 * theirs.f1)


if __name__ == "__main__":
    main()
