"""Times one way of calling the package that is on the path: `python calls.py WAY TEXTS_FILE`.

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


def pipe_to_events() -> Way:
    import srl_plugin

    label = srl_plugin.load()
    return lambda texts: [result.events() for result in label.pipe(texts)]


def spacy_pipe() -> Way:
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("srl")
    return lambda texts: sum(len(doc._.srl) for doc in nlp.pipe(texts))


def arrow_table() -> Way:
    import srl_plugin

    return srl_plugin.load().table


WAYS = {"pipe, to events": pipe_to_events, "nlp.pipe": spacy_pipe, "label.table": arrow_table}


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main() -> None:
    # As in the base install.
    sys.modules.update(torch=None)
    warnings.simplefilter("ignore")
    way, texts = WAYS[sys.argv[1]](), Path(sys.argv[2]).read_text("utf-8").split("\n\n")
    way(["Ana sold her bike."])
    cpu_start, seconds = time.process_time(), seconds_of(way, texts)
    cpu_seconds = time.process_time() - cpu_start
    singles = (seconds_of(way, [text]) for text in texts[:: len(texts) // NUM_SINGLES])
    print(json.dumps([statistics.median(singles), seconds, cpu_seconds]))


if __name__ == "__main__":
    main()
