"""Each way of calling the bundled models, on one sentence and on many. Needs an idle machine."""

import statistics
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import spacy
from allennlp.models import load_archive
from allennlp.predictors import Predictor

import srl_plugin
from benchmarks import serving, stock_speed
from benchmarks.labelling_speed import raw_sentences
from benchmarks.reporting import CORPORA, print_table
from recipes.chinese.data import corpus
from srl_plugin import pretrained
from srl_plugin.plugin.compat.predicting import BATCH_SIZE

Way = Callable[[Sequence[str]], object]


def ways(language: str, port: int) -> Iterator[tuple[str, Way]]:
    label, predictor = srl_plugin.load(), srl_plugin.Predictor.from_path(language)
    nlp = spacy.blank(language)
    nlp.add_pipe("srl")
    allennlp = Predictor.from_archive(load_archive(pretrained.resolve(language)))

    def records(texts: Sequence[str]) -> list[dict[str, str]]:
        return [{"sentence": text} for text in texts]

    yield "pipe", lambda texts: [result.verbs for result in label.pipe(records(texts))]
    yield (
        "pipe, to events",
        lambda texts: [result.events() for result in label.pipe(records(texts))],
    )
    yield "a loop of calls", lambda texts: [label(record).verbs for record in records(texts)]
    yield "nlp.pipe", lambda texts: [doc._.srl for doc in nlp.pipe(texts)]
    yield "predict_batch_json", lambda texts: predictor.predict_batch_json(records(texts))
    yield "the server, 32 clients", partial(serving.latencies_of, port, num_clients=32)
    yield "allennlp predict", partial(stock_speed.predict_file, allennlp, batch_size=BATCH_SIZE)


def seconds(way: Way, texts: Sequence[str]) -> float:
    start = time.perf_counter()
    way(texts)
    return time.perf_counter() - start


def main() -> None:
    warnings.simplefilter("ignore")
    folder = CORPORA / "zh-roles"
    chinese = [sentence.text for split in ("dev", "test") for sentence in corpus(folder, split)]
    rows: dict[str, list[str]] = {}
    with serving.server() as (port, _):
        for language, texts in (("en", raw_sentences()), ("zh", chinese)):
            for name, way in ways(language, port):
                if name == "the server, 32 clients":
                    one = statistics.median(serving.latencies_of(port, texts[::20], 1))
                else:
                    one = statistics.median(seconds(way, [text]) for text in texts[::20])
                rate = len(texts) / seconds(way, texts)
                rows.setdefault(name, []).extend([f"{1000 * one:.1f}", f"{rate:.0f}"])
    print_table(
        (
            "",
            "English: ms for one",
            "sentences a second",
            "Chinese: ms for one",
            "sentences a second",
        ),
        ([name, *figures] for name, figures in rows.items()),
    )


if __name__ == "__main__":
    main()
