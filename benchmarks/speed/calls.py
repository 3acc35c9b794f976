"""Times one way of calling the package on the path: `python calls.py WAY LANGUAGE TEXTS_FILE`.

It imports nothing else of this checkout, so it runs on an earlier one too.
"""

import json
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

Way = Callable[[Sequence[str]], object]
# Timed one at a time, after all the others.
NUM_SINGLES = 30
ONE = {"en": "Ana sold her bike.", "zh": "他昨天把书交给了张三。"}


def pipe_to_events(language: str) -> Way:
    import srl_plugin

    label = srl_plugin.load()
    return lambda texts: [result.events() for result in label.pipe(texts)]


def spacy_pipe(language: str) -> Way:
    import spacy

    nlp = spacy.blank(language)
    nlp.add_pipe("srl")
    return lambda texts: sum(len(doc._.srl) for doc in nlp.pipe(texts))


def arrow_table(language: str) -> Way:
    import srl_plugin

    return srl_plugin.load().table


def predictor(language: str) -> Way:
    import srl_plugin

    predict = srl_plugin.Predictor.from_path(language).predict_batch_json
    return lambda texts: predict([{"sentence": text} for text in texts])


WAYS = {
    "pipe, to events": pipe_to_events,
    "nlp.pipe": spacy_pipe,
    "Predictor": predictor,
    "label.table": arrow_table,
}


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main() -> None:
    # As in the base install.
    sys.modules.update(torch=None)
    warnings.simplefilter("ignore")
    name, language, path = sys.argv[1:]
    way, texts = WAYS[name](language), Path(path).read_text("utf-8").split("\n\n")
    way([ONE[language]])
    cpu_start, seconds = time.process_time(), seconds_of(way, texts)
    cpu_seconds = time.process_time() - cpu_start
    singles = (seconds_of(way, [text]) for text in texts[:: len(texts) // NUM_SINGLES])
    print(json.dumps([statistics.median(singles), seconds, cpu_seconds]))


if __name__ == "__main__":
    main()
