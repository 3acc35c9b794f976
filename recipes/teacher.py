"""Labels a folder of English text with a large teacher, which it trains unless it is given one."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import srl_plugin
from benchmarks.reporting import CORPORA
from recipes import english_data
from recipes.stages import stage, written
from srl_plugin import Sentence, formats
from srl_plugin.loading import Labeller
from srl_plugin.plugin.export.exporting import export

_SHORTEST, _LONGEST = 4, 60
# A sentence that shares this many words in a row with test data is left out.
_SHARED_WORDS = 8
# The teacher learns from the short examples of rolesets that EWT has fewer times than this.
_RARE, _SHORT_EXAMPLE = 20, 25


def trained_teacher() -> Path:
    def with_examples() -> Iterable[Sentence]:
        gold = list(english_data.ewt("train"))
        counts = Counter(predicate.sense for each in gold for predicate in each.predicates)
        return gold * 3 + [
            example
            for example in english_data.propbank_examples()
            if len(example.words) <= _SHORT_EXAMPLE
            and any(counts[predicate.sense] < _RARE for predicate in example.predicates)
        ]

    first = stage("teacher_examples", written("with-examples", with_examples))
    second = stage("teacher_gold", written("ewt", lambda: english_data.ewt("train")), start=first)
    exported = second.with_name("export.tar.gz")
    if not exported.exists():
        export(str(second), str(exported))
    return exported


def word_runs(sentence: Sentence) -> set[tuple[str, ...]]:
    """Each run of `_SHARED_WORDS` words, or the whole of a shorter sentence."""
    words = tuple(word.lower() for word in sentence.words if word.isalnum())
    starts = range(max(len(words) - _SHARED_WORDS, 0) + 1)
    return {words[start : start + _SHARED_WORDS] for start in starts}


def labelled_text(teacher: Labeller, folder: Path) -> Iterator[Sentence]:
    """Each sentence of a usable length once, unless it overlaps the data that is measured on."""
    masc = formats.read(CORPORA / "masc/half.gold_conll", "conll2012")
    tests = chain(english_data.ewt("dev"), english_data.ewt("test"), masc)
    held_out = {run for sentence in tests for run in word_runs(sentence)}
    seen = set()
    for result in teacher.pipe(
        path.read_text("utf-8-sig") for path in sorted(folder.rglob("*.txt"))
    ):
        for sentence in result.sentences:
            is_new = sentence.words not in seen and held_out.isdisjoint(word_runs(sentence))
            if is_new and _SHORTEST <= len(sentence.words) <= _LONGEST:
                seen.add(sentence.words)
                yield sentence


def completed_examples(teacher: Labeller) -> Iterator[Sentence]:
    """PropBank's examples, with the teacher's labels for the predicates that they leave out."""
    examples = list(english_data.propbank_examples())
    for example, result in zip(examples, teacher.pipe(examples, find_predicates=True), strict=True):
        predicates = {predicate.index: predicate for predicate in result.sentences[0].predicates}
        predicates |= {predicate.index: predicate for predicate in example.predicates}
        yield Sentence(example.words, tuple(predicates[index] for index in sorted(predicates)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a folder of .txt files")
    parser.add_argument("output", type=Path, help="the srl_jsonl file to write")
    parser.add_argument("--teacher", help="a model to label with")
    options = parser.parse_args()
    if options.output.exists():
        parser.error(f"{options.output} exists")
    model = options.teacher or trained_teacher()
    teacher = srl_plugin.load(model, auxiliaries=True, constraints={"confidence": 0})
    sentences = chain(labelled_text(teacher, options.text), completed_examples(teacher))
    formats.write(sentences, options.output, "srl_jsonl")


if __name__ == "__main__":
    main()
